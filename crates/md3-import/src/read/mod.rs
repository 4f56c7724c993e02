//! glTF to a [`Scene`].
//!
//! The `gltf` crate parses the JSON. Its own readers and validator trust indices and counts,
//! so the buffers are read here. Each error starts with its place in the JSON, such as `meshes[0].primitives[1]`.

mod accessor;
mod animations;
mod attributes;
mod document;
mod instances;
mod materials;
mod meshes;
mod nodes;
mod originals;
mod retarget;
mod unread;
mod uri;
mod vertex_list;

use serde_json::Value;

use self::accessor::Data;
use self::animations::Target;
use self::document::Document;
use self::materials::MaterialReader;
use self::meshes::MeshReader;
use self::nodes::NodeMap;
pub use self::uri::{Resolver, read_file};
use crate::error::{Result, invalid};
use crate::scene::{Node, Role, Roles, Scene};

/// The model in a file, with its clips. A clip that has no name of its own may take `file_stem`.
pub fn scene(
    bytes: &[u8],
    file_stem: &str,
    resolver: &mut Resolver<'_>,
    warnings: &mut Vec<String>,
) -> Result<Scene> {
    let data = Data::load(Document::parse(bytes)?, resolver)?;
    let raw = &data.document.raw;
    let (nodes, node_map) = nodes::read(&data.document)?;
    let mut scene = Scene {
        nodes,
        humanoid: vrm_bones(&raw["extensions"], &node_map),
        is_saved_by_md3: raw["asset"]["generator"] == "md3",
        originals: originals::find(&data, resolver)?,
        faces_z: raw["scenes"][0]["extras"]["front"].as_str().map(|front| front == "+Z"),
        ..Scene::default()
    };

    let mut meshes =
        MeshReader::new(&data, &node_map, MaterialReader::new(&data, resolver, warnings), &mut scene);
    for node in node_map.shown_nodes() {
        meshes.add(node)?;
    }

    scene.is_export = is_export(&scene);

    take_in_joints(&mut scene);
    let target = |node: usize| {
        let Node { is_in_scene, weights, .. } = &scene.nodes[node];
        is_in_scene.then_some(Target { node, morph_targets: weights.len() })
    };
    let clips = animations::read(&data, &node_map, target)?;
    // An export's clips are known by their names.
    let file_stem = if scene.originals.is_some() { "" } else { file_stem };
    animations::add(&mut scene, clips, file_stem);
    scene.unread = unread::needless(&data.document, &scene, &node_map);
    warnings.extend(unread::warnings(&data.document, &scene));
    Ok(scene)
}

/// Adds the clips of another file, whose nodes have the same names as the scene's.
pub fn further_clips(
    scene: &mut Scene,
    bytes: &[u8],
    file_stem: &str,
    resolver: &mut Resolver<'_>,
) -> Result<()> {
    let data = Data::load(Document::parse(bytes)?, resolver)?;
    let root = &data.document.root;
    if root.animations.is_empty() {
        return Err(invalid("has no animations, and only those are taken from a further file"));
    }
    let (their_nodes, node_map) = nodes::read(&data.document)?;
    let matches = retarget::match_nodes(scene, &their_nodes);
    let target = |theirs: usize| {
        let node = matches[theirs]?;
        let our_count = scene.nodes[node].weights.len();
        let their_mesh = root.nodes[node_map.file_index(theirs)].mesh.and_then(|mesh| root.get(mesh));
        let their_targets = their_mesh.and_then(|mesh| mesh.primitives.first()?.targets.as_ref());
        let weights_fit = their_targets.is_none_or(|targets| targets.len() == our_count);
        Some(Target { node, morph_targets: if weights_fit { our_count } else { 0 } })
    };
    let mut clips = animations::read(&data, &node_map, target)?;
    if clips.is_empty() {
        return Err(invalid(
            "animations: none moves a node that the model has; export both from the same rig",
        ));
    }
    retarget::fit_clips(scene, &their_nodes, &matches, &mut clips);
    animations::add(scene, clips, file_stem);
    Ok(())
}

/// Adds the joints of the scene's skins to it, with the nodes above them. Some exporters list only the meshes.
fn take_in_joints(scene: &mut Scene) {
    for binding in &scene.bindings {
        let mut next = Some(binding.node);
        while let Some(node) = next.map(|node| &mut scene.nodes[node]).filter(|node| !node.is_in_scene) {
            node.is_in_scene = true;
            next = node.parent;
        }
    }
    // A tag that hangs from such a joint comes with it. Parents lie before their children.
    for node in 0..scene.nodes.len() {
        let has_parent_in_scene =
            scene.nodes[node].parent.is_some_and(|parent| scene.nodes[parent].is_in_scene);
        scene.nodes[node].is_in_scene |= has_parent_in_scene;
    }
}

/// Whether `md3` wrote the file. An editor puts its own name on it, but keeps the names of the morph targets.
fn is_export(scene: &Scene) -> bool {
    let has_only_frames = !scene.target_frames.is_empty() && scene.target_frames.iter().all(Option::is_some);
    scene.is_saved_by_md3 || has_only_frames || scene.originals.is_some() || scene.has_vertex_ids()
}

/// The bones that VRM 0 lists in an array, or VRM 1 in an object.
fn vrm_bones(extensions: &Value, node_map: &NodeMap) -> Roles {
    let mut roles = Roles::default();
    for role in Role::all() {
        let mut in_version_0 = document::items(&extensions["VRM"]["humanoid"]["humanBones"]);
        let in_version_1 = &extensions["VRMC_vrm"]["humanoid"]["humanBones"][role.vrm_name()];
        let bone = in_version_0.find(|bone| bone["bone"] == role.vrm_name()).unwrap_or(in_version_1);
        roles[role] = bone["node"].as_u64().and_then(|node| node_map.scene_index(node as usize));
    }
    roles
}
