//! What a file has that no MD3 or shader script can show, so that the import can name it.

use md3::glam::{Mat3, Mat4};
use serde_json::Value;

use super::attributes::MAX_WEIGHT_SETS;
use super::document::{Document, is_understood, items};
use super::nodes::NodeMap;
use crate::scene::{Property, Scene, Unread};

const NO_SUCH_MAPS: &str = "the game has none";
const ONE_SCENE: &str = "only the file's default scene is read";
/// What a channel may move. The last is `KHR_animation_pointer`'s, which has a warning of its own.
const PATHS: [&str; 5] = ["translation", "rotation", "scale", "weights", "pointer"];

/// What the game has no use for. The model has its shape and its colours without these.
pub fn needless(document: &Document, scene: &Scene, node_map: &NodeMap) -> Vec<Unread> {
    let raw = &document.raw;
    let has_map = |map: &str| items(&raw["materials"]).any(|material| !material[map].is_null());
    // An export's own maps and metal only stand for stages of its scripts, or carry its originals.
    let is_foreign = !scene.is_export;
    let scene_count = document.root.scenes.len();
    let has_stray_mesh = node_map.outside_nodes().any(|node| document.root.nodes[node].mesh.is_some());
    let kinds = [
        (has_map("normalTexture"), "normal maps", NO_SUCH_MAPS),
        (is_foreign && has_map("occlusionTexture"), "occlusion maps", NO_SUCH_MAPS),
        (
            is_foreign && items(&raw["materials"]).any(shines),
            "metal and gloss",
            "the game lights all as matt paint",
        ),
        (!document.root.cameras.is_empty(), "cameras", "an MD3 has none"),
        (raw["extensions"]["KHR_lights_punctual"].is_object(), "lights", "an MD3 has none"),
        (scene_count > 1, "other scenes", ONE_SCENE),
        (scene_count == 1 && has_stray_mesh, "meshes in no scene", ONE_SCENE),
    ];
    let found = kinds.into_iter().filter(|(is_there, ..)| *is_there);
    let mut unread: Vec<Unread> =
        found.map(|(_, subject, reason)| Unread { subject: subject.into(), reason }).collect();
    if let Some(notice) = document.root.asset.copyright.as_deref().filter(|notice| !notice.trim().is_empty())
    {
        unread.push(Unread {
            subject: format!("the copyright notice `{notice:.1000}`"),
            reason: "an MD3 has no place for it; give the credit wherever you share the model",
        });
    }
    for extension in unread_extensions(raw).filter(|extension| !changes_the_look(extension)) {
        unread.push(Unread { subject: extension.into(), reason: "this extension is not read" });
    }
    unread
}

/// What is left out, though the model then looks or moves otherwise than its author meant.
pub fn warnings(document: &Document, scene: &Scene) -> Vec<String> {
    let raw = &document.raw;
    let mut warnings = Vec::new();
    for extension in unread_extensions(raw).filter(|extension| changes_the_look(extension)) {
        warnings.push(format!("extensionsUsed: what {extension} adds is left out, since it is not read"));
    }
    let primitives = || items(&raw["meshes"]).flat_map(|mesh| items(&mesh["primitives"]));
    let targets = primitives().flat_map(|primitive| items(&primitive["targets"]));
    let mut morphed = targets.filter_map(Value::as_object).flat_map(|target| target.keys());
    if morphed.any(|attribute| attribute.starts_with("TEXCOORD_") || attribute == "COLOR_0") {
        let cause = "an MD3's texture coordinates and colours are the same in every frame";
        warnings.push(format!("meshes: morph targets change only positions and normals, since {cause}"));
    }
    let one_set_more = format!("WEIGHTS_{MAX_WEIGHT_SETS}");
    if primitives().any(|primitive| !primitive["attributes"][&one_set_more].is_null()) {
        warnings
            .push(format!("meshes: only the first {} weights of each vertex are read", 4 * MAX_WEIGHT_SETS));
    }
    if let Some(node) = document.root.nodes.iter().position(|node| node.matrix.is_some_and(shears)) {
        warnings.push(format!("nodes[{node}].matrix: its shear is left out, since glTF allows none"));
    }
    let channels = items(&raw["animations"]).flat_map(|animation| items(&animation["channels"]));
    let mut paths = channels.filter_map(|channel| channel["target"]["path"].as_str());
    if let Some(path) = paths.find(|path| !PATHS.contains(path)) {
        warnings.push(format!(
            "animations: channels of `{path:.40}` are left out, since a node has no such property"
        ));
    }
    if let Some(node) = mirrored_by_a_clip(scene).filter(|_| !scene.is_export) {
        let cause = "an MD3's faces are wound one way in every frame, so they are then inside out";
        warnings.push(format!("animations: a clip mirrors `{}`, and {cause}", scene.nodes[node].label));
    }
    warnings
}

/// Whether a material is lit as anything but matt paint. By default it is all metal, and wholly rough.
fn shines(material: &Value) -> bool {
    let pbr = &material["pbrMetallicRoughness"];
    let factor = |name: &str| pbr[name].as_f64().unwrap_or(1.0);
    let has_shine = factor("metallicFactor") > 0.0
        || factor("roughnessFactor") < 1.0
        || !pbr["metallicRoughnessTexture"].is_null()
        || !material["extensions"]["KHR_materials_pbrSpecularGlossiness"].is_null();
    has_shine && material["extensions"]["KHR_materials_unlit"].is_null()
}

/// Whether a matrix's axes are off their right angles by more than about half a degree.
fn shears(matrix: [f32; 16]) -> bool {
    let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_mat4(Mat4::from_cols_array(&matrix));
    let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis.normalize_or_zero());
    [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > 0.01)
}

fn unread_extensions(raw: &Value) -> impl Iterator<Item = &str> {
    items(&raw["extensionsUsed"]).filter_map(Value::as_str).filter(|extension| !is_understood(extension))
}

/// Most extensions only refine a material's shine, or hold data for other programs.
fn changes_the_look(extension: &str) -> bool {
    matches!(extension, "KHR_animation_pointer" | "KHR_materials_transmission" | "KHR_materials_variants")
}

/// A node whose scale has one sign at rest, and the other at some key.
fn mirrored_by_a_clip(scene: &Scene) -> Option<usize> {
    let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    let mut scales = channels.filter(|channel| channel.property == Property::Scale);
    let mirroring = scales.find(|channel| {
        let at_rest = scene.nodes[channel.node].rest.scale.element_product();
        channel.times.iter().any(|&time| channel.vector(time).element_product() * at_rest < 0.0)
    });
    mirroring.map(|channel| channel.node)
}
