//! What a character holds or has lying about. The game gives it a gun, so these are left out.

use std::collections::BTreeMap;

use md3::glam::Vec3;

use super::biped::{HEIGHT, Rig};
use super::segments::Segment;
use crate::math::bounds;
use crate::scene::{END, LOWER, LimbKind, Primitive, Scene, Skinner, Triangle};
use crate::words::Words;

const WEAPON_WORDS: &str = "*sword* shield* *axe* gun shotgun rifle pistol revolver *bow staff wand spear dagger \
    knife mace hammer weapon* katana blade blaster launcher club torch";
const HAND_WORDS: &str = "hand* glove* fist* gauntlet* claw* arm";
/// A thing in the hand that is over this many units across is no glove or ring.
const MAX_GLOVE_SIZE: f32 = 9.0;
/// A loose thing may stick out of the body's box by this many units, and still be worn.
const MAX_OVERHANG: f32 = 4.0;

/// A node to leave out.
pub struct Prop {
    pub node: usize,
    pub reason: &'static str,
}

/// A skinned mesh, or all the meshes that hang together from a joint.
struct Object {
    min: Vec3,
    max: Vec3,
    /// The node that moves the object's first vertex.
    carrier: usize,
    /// Whether the carrier moves all the other vertices too.
    is_rigid: bool,
    is_skinned: bool,
}

/// The triangles that remain without some nodes: their meshes, and what they move most if they are bones.
pub fn triangles_without(scene: &Scene, nodes: &[usize]) -> Vec<Triangle> {
    let mut is_out = vec![false; scene.nodes.len()];
    for &node in nodes {
        is_out[node] = true;
    }
    for (child, parent) in scene.children_and_parents() {
        is_out[child] |= is_out[parent];
    }
    let is_kept = |triangle: &&Triangle| {
        !is_out[scene.primitive_of(triangle).node]
            && !triangle.vertices.iter().all(|&vertex| is_out[scene.main_node(vertex)])
    };
    scene.triangles.iter().filter(is_kept).copied().collect()
}

/// The nodes that may be props, before the bones are known. They would spoil the measurements that find those.
pub fn suspects(scene: &Scene) -> Vec<usize> {
    let mut nodes: Vec<usize> =
        (0..scene.nodes.len()).filter(|&node| is_named_as_weapon(scene, node)).collect();
    if has_skinned_body(scene) {
        let rigid = scene.primitives.iter().filter(|primitive| !primitive.is_skinned);
        nodes.extend(rigid.map(|primitive| primitive.node));
    }
    nodes.retain(|&node| scene.subtree(node).len() == 1);
    nodes
}

/// The props of a character whose bones are known.
pub fn find(scene: &Scene, rig: &Rig) -> Vec<Prop> {
    let has_skin = has_skinned_body(scene);
    let objects = objects(scene, rig, has_skin);
    let skinned = objects.values().filter(|object| object.is_skinned);
    let body = bounds(skinned.flat_map(|object| [object.min, object.max]));
    let mut moves_a_vertex = vec![false; scene.nodes.len()];
    for vertex in scene.vertex_indices() {
        moves_a_vertex[scene.main_node(vertex)] = true;
    }
    let character = Character { scene, rig, has_skin, body, moves_a_vertex };

    let mut props = Vec::new();
    for (&node, object) in &objects {
        props.extend(character.why_a_prop(node, object).map(|reason| Prop { node, reason }));
    }
    // A weapon may be part of the body's mesh, on a bone of its own.
    let weapon_bones = (0..scene.nodes.len()).filter(|&node| character.is_weapon_bone(node));
    props.extend(weapon_bones.map(|node| Prop { node, reason: "it is a weapon's bone" }));
    props
}

/// The facts about a character that tell its props from its body.
struct Character<'a> {
    scene: &'a Scene,
    rig: &'a Rig,
    has_skin: bool,
    /// The corners of the box round the skinned meshes.
    body: [Vec3; 2],
    /// For each node, whether there is a vertex that it moves most.
    moves_a_vertex: Vec<bool>,
}

impl Character<'_> {
    /// `None` if the object that hangs from `node` is part of the character.
    fn why_a_prop(&self, node: usize, object: &Object) -> Option<&'static str> {
        let Self { scene, rig, .. } = *self;
        let is_weapon = is_named_as_weapon(scene, node);
        // A gun with a sliding bolt is a prop all the same, but a body that is named for its gun is not.
        let is_a_thing = object.is_rigid || (is_weapon && object.max.z - object.min.z < 0.5 * HEIGHT);
        if !is_a_thing || scene.subtree(node).any(|node| rig.roles.contains(node)) {
            return None;
        }
        let is_on_skeleton = scene.lineage(object.carrier).any(|node| scene.nodes[node].is_joint);
        let [body_min, body_max] = self.body;
        let is_worn = (object.min + MAX_OVERHANG).cmpge(body_min).all()
            && (object.max - MAX_OVERHANG).cmple(body_max).all();
        if self.has_skin && !is_on_skeleton && (is_weapon || !is_worn) {
            return Some("it is not on the skeleton");
        }
        let is_in_hand = self.is_in_hand(object.carrier);
        let is_on_forearm = matches!(rig.segments[object.carrier], Segment::Limb(LimbKind::Arm, _, LOWER));
        let is_held = (is_weapon && (is_in_hand || is_on_forearm))
            || (self.has_skin && is_in_hand && !self.is_part_of_hand(node, object));
        is_held.then_some("it is held in a hand")
    }

    /// Whether an object in a hand is the hand itself, a glove or a ring.
    fn is_part_of_hand(&self, node: usize, object: &Object) -> bool {
        let Self { scene, rig, .. } = *self;
        let is_the_hand = Words::of(&scene.nodes[node].name).has(HAND_WORDS)
            || (object.is_skinned && rig.roles.contains(object.carrier));
        let joint = scene.ancestors(object.carrier).find(|&node| scene.nodes[node].is_joint);
        let is_empty = |joint: usize| !self.moves_a_vertex[joint] && !rig.roles.contains(joint);
        let is_in_socket = !object.is_skinned && joint.is_some_and(is_empty);
        let is_large = object.min.distance(object.max) > MAX_GLOVE_SIZE;
        is_the_hand || !(is_large || is_in_socket)
    }

    /// Whether a node is on the last bone of an arm.
    fn is_in_hand(&self, node: usize) -> bool {
        match self.rig.segments[node] {
            Segment::Limb(LimbKind::Arm, side, bone) => {
                bone == END || self.rig.arm(side).bones[bone + 1].is_none()
            }
            _ => false,
        }
    }

    fn is_weapon_bone(&self, node: usize) -> bool {
        self.scene.nodes[node].is_joint
            && self.moves_a_vertex[node]
            && self.is_in_hand(node)
            && is_named_as_weapon(self.scene, node)
            && !self.rig.roles.contains(node)
    }
}

/// The scene's objects at rest, each by the node that it hangs from.
fn objects(scene: &Scene, rig: &Rig, has_skin: bool) -> BTreeMap<usize, Object> {
    let hangs_from_a_joint =
        |&node: &usize| scene.nodes[node].parent.is_some_and(|parent| scene.nodes[parent].is_joint);
    let top_node = |primitive: &Primitive| {
        let top = scene.lineage(primitive.node).find(hangs_from_a_joint);
        top.filter(|_| has_skin && !primitive.is_skinned).unwrap_or(primitive.node)
    };
    let top_nodes: Vec<usize> = scene.primitives.iter().map(top_node).collect();
    let positions = Skinner::new(scene, &rig.rest).positions();

    let mut objects = BTreeMap::new();
    for triangle in &scene.triangles {
        let node = top_nodes[triangle.primitive as usize];
        let is_skinned = scene.primitive_of(triangle).is_skinned;
        for vertex in triangle.vertices {
            let point = positions[vertex as usize];
            let carrier = if is_skinned { scene.main_node(vertex) } else { node };
            let object = objects.entry(node).or_insert(Object {
                min: point,
                max: point,
                carrier,
                is_rigid: true,
                is_skinned,
            });
            object.min = object.min.min(point);
            object.max = object.max.max(point);
            object.is_rigid &= object.carrier == carrier;
        }
    }
    objects
}

/// Whether a good part of the body is a skin, and not rigid pieces hung from bones.
fn has_skinned_body(scene: &Scene) -> bool {
    let skinned = scene.triangles.iter().filter(|triangle| scene.primitive_of(triangle).is_skinned).count();
    10 * skinned > 3 * scene.triangles.len()
}

fn is_named_as_weapon(scene: &Scene, node: usize) -> bool {
    let words = Words::of(&scene.nodes[node].name);
    // `*bow` matches an elbow, and `blade` a shoulder blade.
    words.has(WEAPON_WORDS) && !words.has("elbow shoulder") && scene.tag_name(node).is_none()
}
