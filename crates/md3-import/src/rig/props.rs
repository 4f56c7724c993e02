//! What a character holds or has lying about. The game gives it a gun, so these are left out.

use std::collections::BTreeMap;

use md3::glam::Vec3;

use super::{HEIGHT, LimbKind, Rig, Segment};
use crate::math::bounds;
use crate::pose::Skinner;
use crate::scene::{Primitive, Scene, Triangle};
use crate::words::Words;

const WEAPONS: &str = "*sword* shield* *axe* gun shotgun rifle pistol revolver *bow staff wand spear dagger knife mace \
    hammer weapon* katana blade blaster launcher club torch";
/// A thing in the hand that is over this many units across is no glove or ring.
const LARGEST_GLOVE: f32 = 9.0;

/// A skinned mesh, or all the meshes that hang together from a joint.
struct Object {
    bounds: [Vec3; 2],
    /// The node that moves its first vertex, and whether all the rest move with that one.
    carrier: usize,
    is_rigid: bool,
    is_skinned: bool,
}

/// The triangles that remain without some nodes: their meshes, and what they move most if they are bones.
pub fn without(scene: &Scene, nodes: &[usize]) -> Vec<Triangle> {
    let mut is_out = vec![false; scene.nodes.len()];
    nodes.iter().for_each(|&node| is_out[node] = true);
    for (index, node) in scene.nodes.iter().enumerate() {
        is_out[index] |= node.parent.is_some_and(|parent| is_out[parent]);
    }
    let is_kept = |triangle: &&Triangle| {
        !is_out[scene.owner(triangle)]
            && !triangle.vertices.iter().all(|&vertex| is_out[scene.main_node(vertex)])
    };
    scene.triangles.iter().filter(is_kept).copied().collect()
}

fn objects(scene: &Scene, positions: &[Vec3], has_skin: bool) -> BTreeMap<usize, Object> {
    let top = |primitive: &Primitive| {
        let mut lineage = std::iter::once(primitive.node).chain(scene.ancestors(primitive.node));
        let is_on_joint =
            |&node: &usize| scene.nodes[node].parent.is_some_and(|parent| scene.nodes[parent].is_joint);
        lineage.find(is_on_joint).filter(|_| has_skin && !primitive.is_skinned).unwrap_or(primitive.node)
    };
    let (tops, mut objects): (Vec<_>, _) = (scene.primitives.iter().map(top).collect(), BTreeMap::new());
    for triangle in &scene.triangles {
        let (node, is_skinned) =
            (tops[triangle.primitive as usize], scene.primitives[triangle.primitive as usize].is_skinned);
        for vertex in triangle.vertices {
            let (point, carrier) =
                (positions[vertex as usize], if is_skinned { scene.main_node(vertex) } else { node });
            let object = objects.entry(node).or_insert(Object {
                bounds: [point; 2],
                carrier,
                is_rigid: true,
                is_skinned,
            });
            object.bounds = bounds([object.bounds[0], object.bounds[1], point]);
            object.is_rigid &= object.carrier == carrier;
        }
    }
    objects
}

/// Whether the body is mostly a skin, and not rigid pieces hung from bones.
fn has_skinned_body(scene: &Scene) -> bool {
    let skinned =
        scene.triangles.iter().filter(|triangle| scene.primitives[triangle.primitive as usize].is_skinned);
    10 * skinned.count() > 3 * scene.triangles.len()
}

/// What may be a prop, before the bones are known. It would spoil the measurements that find them.
pub fn suspects(scene: &Scene) -> Vec<usize> {
    let has_skin = has_skinned_body(scene);
    let is_leaf = |node: usize| scene.subtree(node).len() == 1;
    let mut nodes: Vec<_> =
        (0..scene.nodes.len()).filter(|&node| is_leaf(node) && is_weapon(scene, node)).collect();
    let rigid = scene.primitives.iter().filter(|primitive| has_skin && !primitive.is_skinned);
    nodes.extend(rigid.map(|primitive| primitive.node).filter(|&node| is_leaf(node)));
    nodes
}

fn is_weapon(scene: &Scene, node: usize) -> bool {
    let words = Words::of(&scene.nodes[node].name);
    words.has(WEAPONS) && !words.has("elbow shoulder") && scene.tag_name(node).is_none()
}

/// The nodes to leave out, each with the reason.
pub fn find(scene: &Scene, rig: &Rig) -> Vec<(usize, &'static str)> {
    let has_skin = has_skinned_body(scene);
    let objects = objects(scene, &Skinner::new(scene, &rig.rest).positions(), has_skin);
    let body = bounds(objects.values().filter(|object| object.is_skinned).flat_map(|object| object.bounds));
    let is_in_hand = |node: usize| match rig.segments[node] {
        Segment::Limb(LimbKind::Arm, side, bone) => bone == 2 || rig.arm(side).bones[bone + 1].is_none(),
        _ => false,
    };
    let is_limb_bone = |node: usize| rig.roles.contains(node);
    let mut is_weighted = vec![false; scene.nodes.len()];
    (0..scene.vertices.len() as u32).for_each(|vertex| is_weighted[scene.main_node(vertex)] = true);
    let mut props = Vec::new();
    for (&node, object) in &objects {
        // A gun with a sliding bolt is a prop all the same, but a body that is named for its gun is not.
        let is_thing = object.is_rigid
            || (is_weapon(scene, node) && object.bounds[1].z - object.bounds[0].z < 0.5 * HEIGHT);
        if !is_thing || scene.subtree(node).any(is_limb_bone) {
            continue;
        }
        let carrier = object.carrier;
        let joint = scene.ancestors(carrier).find(|&node| scene.nodes[node].is_joint);
        let is_in_socket =
            !object.is_skinned && joint.is_some_and(|joint| !is_weighted[joint] && !is_limb_bone(joint));
        let is_large = object.bounds[0].distance(object.bounds[1]) > LARGEST_GLOVE;
        let is_on_rig =
            std::iter::once(carrier).chain(scene.ancestors(carrier)).any(|node| scene.nodes[node].is_joint);
        let is_inside =
            (object.bounds[0] + 4.0).cmpge(body[0]).all() && (object.bounds[1] - 4.0).cmple(body[1]).all();
        let is_the_hand = Words::of(&scene.nodes[node].name).has("hand* glove* fist* gauntlet* claw* arm")
            || is_limb_bone(carrier) && object.is_skinned;
        let is_on_arm = matches!(rig.segments[carrier], Segment::Limb(LimbKind::Arm, _, 1 | 2));
        if has_skin && !is_on_rig && (!is_inside || is_weapon(scene, node)) {
            props.push((node, "it is not on the skeleton"));
        } else if (is_weapon(scene, node) && (is_on_arm || is_in_hand(carrier)))
            || (has_skin && (is_large || is_in_socket) && is_in_hand(carrier) && !is_the_hand)
        {
            props.push((node, "it is held in a hand"));
        }
    }
    // A weapon may be part of the body's mesh, on a bone of its own.
    let bones = (0..scene.nodes.len()).filter(|&node| scene.nodes[node].is_joint && is_weighted[node]);
    let held = bones.filter(|&node| is_in_hand(node) && is_weapon(scene, node) && !is_limb_bone(node));
    props.extend(held.map(|node| (node, "it is a weapon's bone")));
    props
}
