//! glTF to a [`Scene`].
//!
//! The `gltf` crate parses the container and the JSON. Its own readers and validator trust indices and counts,
//! so the buffers are read here.

mod accessor;
mod animations;
mod document;
mod materials;
mod meshes;
mod nodes;
mod uri;

use std::collections::HashMap;

use serde_json::Value;

use self::accessor::Data;
pub use self::animations::DEBRIS;
use self::document::Document;
use self::materials::Materials;
use self::meshes::MeshReader;
pub use self::uri::{Resolver, read_file};
use crate::error::{Result, invalid};
use crate::rig::{Role, Roles};
use crate::scene::Scene;

/// The model in a file, with its clips.
pub fn scene(
    bytes: &[u8],
    stem: &str,
    resolver: &mut Resolver<'_>,
    warnings: &mut Vec<String>,
) -> Result<Scene> {
    let data = Data::load(Document::parse(bytes)?, resolver)?;
    let raw = &data.document.raw;
    let (nodes, order) = nodes::read(&data.document)?;
    let humanoid = vrm_bones(&raw["extensions"], &order.index);
    // VRM's toon shader ignores vertex colours, and files keep masks in them.
    let reads_colors = humanoid == Roles::default();
    let faces_z = raw["scenes"][0]["extras"]["front"].as_str().map(|front| front == "+Z");
    let mut scene = Scene { nodes, humanoid, is_export: is_export(raw), faces_z, ..Scene::default() };
    let materials = Materials::new(&data, resolver, warnings);
    let mut meshes = MeshReader {
        data: &data,
        order: &order,
        materials,
        scene: &mut scene,
        skins: HashMap::new(),
        reads_colors,
    };
    (0..order.origin.len()).filter(|&node| order.origin[node].1).try_for_each(|node| meshes.add(node))?;
    let clips = animations::read(&data, &order, |node| Some((node, scene.nodes[node].weights.len())))?;
    animations::add(&mut scene, clips, stem);
    Ok(scene)
}

/// Adds the clips of another file, whose nodes have the same names.
pub fn further_clips(scene: &mut Scene, bytes: &[u8], stem: &str, resolver: &mut Resolver<'_>) -> Result<()> {
    let data = Data::load(Document::parse(bytes)?, resolver)?;
    let root = &data.document.root;
    if root.animations.is_empty() {
        return Err(invalid("has no animations, and only those are taken from a further file"));
    }
    let (nodes, order) = nodes::read(&data.document)?;
    let matches = animations::matching(scene, &nodes);
    let target = |node: usize| {
        let (ours, mesh) =
            (matches[node]?, root.nodes[order.origin[node].0].mesh.and_then(|mesh| root.get(mesh)));
        let theirs = mesh.and_then(|mesh| mesh.primitives.first()?.targets.as_ref()).map(Vec::len);
        let targets = scene.nodes[ours].weights.len();
        Some((ours, if theirs.is_none_or(|theirs| theirs == targets) { targets } else { 0 }))
    };
    let mut clips = animations::read(&data, &order, target)?;
    if clips.is_empty() {
        return Err(invalid(
            "animations: none moves a node that the model has; export both from the same rig",
        ));
    }
    animations::retarget(scene, &nodes, &matches, &mut clips);
    animations::add(scene, clips, stem);
    Ok(())
}

/// Whether `md3` wrote it. An editor puts its own name on the file, but keeps the names of the morph targets.
fn is_export(raw: &Value) -> bool {
    let names = raw["meshes"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|mesh| mesh["extras"]["targetNames"].as_array());
    let is_frame = |name: &Value| {
        name.as_str().and_then(|name| name.strip_prefix("frame_")?.parse::<u32>().ok()).is_some()
    };
    let mut names = names.flatten().peekable();
    raw["asset"]["generator"] == "md3" || (names.peek().is_some() && names.all(is_frame))
}

/// The bones that VRM 0 lists in an array, or VRM 1 in an object.
fn vrm_bones(extensions: &Value, index: &[usize]) -> Roles {
    let listed = extensions["VRM"]["humanoid"]["humanBones"].as_array();
    let mut roles = Roles::default();
    for role in Role::ALL {
        let old = listed.and_then(|bones| bones.iter().find(|bone| bone["bone"] == role.vrm_name()));
        let bone = old.unwrap_or(&extensions["VRMC_vrm"]["humanoid"]["humanBones"][role.vrm_name()]);
        roles[role] = bone["node"].as_u64().and_then(|node| index.get(node as usize)).copied();
    }
    roles
}
