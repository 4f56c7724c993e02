//! The container: a GLB's chunks or a plain JSON file, and the extensions that it requires.

use std::fmt::Display;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde_json::Value;

use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_JSON_BYTES;

const GLB_HEADER_BYTES: usize = 12;
const BINARY_CHUNK: &[u8] = b"BIN\0";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The target of a channel that names no node, as one of an extension's does.
pub const NO_NODE: u32 = u32::MAX;

/// Extensions that may be required: those that are read, and those that change only what an MD3 cannot show.
const UNDERSTOOD: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_lights_punctual",
    "KHR_node_visibility",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "VRM",
];

pub struct Document {
    pub root: json::Root,
    /// The same JSON untyped, for extensions and extras.
    pub raw: Value,
    /// A GLB's own buffer.
    pub binary: Option<Vec<u8>>,
}

/// The items of a JSON array, or none if the value is anything else.
pub fn items(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().map(|items| items.iter()).unwrap_or_default()
}

/// One of glTF's enumerated values. `place` is where it is.
pub fn valid<T: Copy>(value: &Checked<T>, place: impl Display) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(invalid(format!("{place}: is not a value that glTF allows"))),
    }
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(b"glTF") {
            return Self::from_json(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes), None);
        }
        let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
        if word(4) == Some(1) {
            return Err(invalid("offset 4: is glTF 1.0; export it again as glTF 2.0"));
        }
        let length = word(8).unwrap_or(GLB_HEADER_BYTES);
        if !(GLB_HEADER_BYTES..=bytes.len()).contains(&length) {
            return Err(invalid(format!(
                "offset 8: the header gives a length of {length} bytes, and the file has {}; it is cut short or damaged",
                bytes.len()
            )));
        }
        if word(4) != Some(2) {
            return Err(invalid(
                "offset 4: is a later container than version 2; export it again as glTF 2.0",
            ));
        }
        let (text, rest) = split_chunk(&bytes[GLB_HEADER_BYTES..length], b"JSON")?;
        // Chunks of any other type are for extensions, and must be ignored.
        let has_binary = rest.get(4..8) == Some(BINARY_CHUNK);
        let binary = has_binary.then(|| split_chunk(rest, BINARY_CHUNK)).transpose()?;
        Self::from_json(text, binary.map(|(binary, _)| binary.into()))
    }

    fn from_json(text: &[u8], binary: Option<Vec<u8>>) -> Result<Self> {
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(invalid("offset 0: is not glTF, which starts with `glTF` or `{`"));
        }
        // Parsed JSON takes many times its length, except for the long strings that hold a file's buffers.
        let pieces = text.split(|&byte| byte == b'"').filter(|piece| !piece.starts_with(b"data:"));
        if pieces.map(|piece| piece.len() + 1).sum::<usize>() > MAX_JSON_BYTES {
            return Err(too_large(format!("its JSON is over the limit of {} MiB", MAX_JSON_BYTES >> 20)));
        }
        // Some exporters pad the JSON with zeros.
        let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
        let text = &text[..text.len() - padding];
        let mut raw: Value =
            serde_json::from_slice(text).map_err(|error| invalid(format!("JSON: {error}")))?;
        if raw["asset"]["version"].as_str().is_some_and(|version| !version.starts_with("2.")) {
            return Err(invalid("asset.version: is not 2; export it again as glTF 2.0"));
        }
        if raw["asset"]["minVersion"].as_str().is_some_and(|version| version != "2.0") {
            return Err(invalid("asset.minVersion: needs more than glTF 2.0; export it again as that"));
        }
        for extension in items(&raw["extensionsRequired"]).filter_map(Value::as_str) {
            check_required(extension)?;
        }
        mend(&mut raw);
        let mut root: json::Root =
            serde_path_to_error::deserialize(&raw).map_err(|error| invalid(error.to_string()))?;
        // A file with no nodes is a library of meshes.
        if root.nodes.is_empty() && root.scenes.is_empty() {
            let node = |mesh: u32| json::Node { mesh: Some(Index::new(mesh)), ..json::Node::default() };
            root.nodes = (0..root.meshes.len() as u32).map(node).collect();
        }
        Ok(Self { root, raw, binary })
    }

    /// What an index names. `place` is where the index is.
    pub fn get<T>(&self, index: Index<T>, place: impl Display) -> Result<&T>
    where
        json::Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| invalid(format!("{place}: there is no number {}", index.value())))
    }
}

/// The data of the chunk of this type that `bytes` start with, and what follows it.
fn split_chunk<'a>(bytes: &'a [u8], kind: &[u8]) -> Result<(&'a [u8], &'a [u8])> {
    let split = || {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
    };
    let name = String::from_utf8_lossy(kind);
    let name = name.trim_end_matches('\0');
    split().ok_or_else(|| {
        invalid(format!("the GLB container is damaged: its {name} chunk is missing or cut short"))
    })
}

/// Rewrites what glTF allows and the `gltf` crate does not, such as a scene that lists no nodes.
fn mend(root: &mut Value) {
    mend_values(root);
    for scene in items_mut(root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channel in items_mut(root, "animations").flat_map(|animation| items_mut(animation, "channels")) {
        if let Some(target) = channel.get_mut("target").and_then(Value::as_object_mut) {
            target.entry("node").or_insert(NO_NODE.into());
        }
    }
}

fn items_mut<'a>(value: &'a mut Value, key: &str) -> std::slice::IterMut<'a, Value> {
    value.get_mut(key).and_then(Value::as_array_mut).map(|items| items.iter_mut()).unwrap_or_default()
}

/// Removes each `extras` that is no object, and makes an integer of each number such as `4.0` or `4e0`.
fn mend_values(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                mend_values(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|key, field| key != "extras" || field.is_object());
            for field in fields.values_mut() {
                mend_values(field);
            }
        }
        _ => {
            let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
            if let Some(number) = value.as_f64().filter(is_whole) {
                *value = Value::from(number as u32);
            }
        }
    }
}

pub fn is_understood(extension: &str) -> bool {
    UNDERSTOOD.contains(&extension) || extension.starts_with("VRMC_")
}

/// Refuses a required extension that is not read, and says how to do without it.
fn check_required(extension: &str) -> Result<()> {
    if is_understood(extension) {
        return Ok(());
    }
    let cure = match extension {
        "KHR_draco_mesh_compression" => {
            "Its meshes are compressed with Draco: export it again without compression (in Blender, untick Data > \
             Compression), or run `gltf-transform copy in.glb out.glb`"
        }
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
            "Its buffers are compressed with meshopt: export it again without compression (with gltfpack, leave \
             out -c and -cc), or run `gltf-transform copy in.glb out.glb`"
        }
        "KHR_texture_basisu" | "EXT_texture_avif" => {
            "Export it again with PNG or JPEG images (in Blender, Data > Material > Images)"
        }
        _ => "Export it again as plain glTF 2.0, without that extension",
    };
    Err(invalid(format!("extensionsRequired: needs {extension}, which is not read. {cure}")))
}
