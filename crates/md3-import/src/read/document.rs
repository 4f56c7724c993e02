//! The container: a GLB's chunks or a plain JSON file, and the extensions that it requires.

use gltf::json::{self, Index, root::Get};
use serde_json::Value;

use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_JSON_BYTES;

const GLB_HEADER: usize = 12;

/// Extensions that may be required: those that are read, and those that change only what an MD3 cannot show.
const UNDERSTOOD: [&str; 7] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_lights_punctual",
    "VRM",
];

pub struct Document {
    pub root: json::Root,
    /// The same JSON untyped, for extensions and extras.
    pub raw: Value,
    pub binary: Option<Vec<u8>>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(b"glTF") {
            return Self::from_json(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None);
        }
        let word =
            |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word));
        match (word(4), word(8)) {
            (Some(1), _) => return Err(invalid("offset 4: is glTF 1.0; export it again as glTF 2.0")),
            (_, Some(length)) if (GLB_HEADER..=bytes.len()).contains(&(length as usize)) => {}
            (_, length) => {
                let (claimed, found) = (length.unwrap_or(GLB_HEADER as u32), bytes.len());
                return Err(invalid(format!(
                    "offset 8: the header gives a length of {claimed} bytes, and the file has {found}; \
                     it is cut short or damaged"
                )));
            }
        }
        let length = word(8).unwrap_or(0) as usize;
        let glb = gltf::Glb::from_slice(&bytes[..length])
            .map_err(|error| invalid(format!("the GLB container is damaged: {error}")))?;
        Self::from_json(&glb.json, glb.bin.map(|binary| binary.into_owned()))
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
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let mut raw: Value =
            serde_json::from_slice(text).map_err(|error| invalid(format!("JSON: {error}")))?;
        if raw["asset"]["version"].as_str().is_some_and(|version| !version.starts_with("2.")) {
            return Err(invalid("asset.version: is not 2; export it again as glTF 2.0"));
        }
        raw["extensionsRequired"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(Value::as_str)
            .try_for_each(require)?;
        let root = if fill_gaps(&mut raw) {
            serde_json::from_value(raw.clone())
        } else {
            // The text gives a fault its line and column.
            json::deserialize::from_slice(text)
        };
        Ok(Self { root: root.map_err(|error| invalid(format!("JSON: {error}")))?, raw, binary })
    }

    /// What an index names. `place` is where the index is.
    pub fn get<T>(&self, index: Index<T>, place: impl std::fmt::Display) -> Result<&T>
    where
        json::Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| invalid(format!("{place}: there is no number {}", index.value())))
    }
}

/// Mends what glTF allows and the `gltf` crate does not: a scene with no nodes, and a channel that targets no
/// node. Returns whether there was any.
fn fill_gaps(raw: &mut Value) -> bool {
    fn items<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    let mut changed = false;
    for scene in
        items(raw, "scenes").flat_map(Value::as_object_mut).filter(|scene| !scene.contains_key("nodes"))
    {
        scene.insert("nodes".into(), Value::Array(Vec::new()));
        changed = true;
    }
    for channels in
        items(raw, "animations").flat_map(|animation| animation.get_mut("channels")?.as_array_mut())
    {
        let count = channels.len();
        channels.retain(|channel| !channel["target"]["node"].is_null());
        changed |= channels.len() < count;
    }
    changed
}

fn require(extension: &str) -> Result<()> {
    if UNDERSTOOD.contains(&extension) || extension.starts_with("VRMC_") {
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
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => {
            "Export it again with PNG or JPEG images (in Blender, Data > Material > Images)"
        }
        _ => "Export it again as plain glTF 2.0, without that extension",
    };
    Err(invalid(format!("extensionsRequired: needs {extension}, which is not read. {cure}")))
}
