//! Whether a shape that could be a biped is one. Seen from some side, so is a table or a stack of crates.

use super::search::{ARM_WORDS, Anatomy, LEG_WORDS};
use super::skeleton::Skeleton;
use crate::math::Quat;
use crate::scene::{Channel, Interpolation, LimbKind, Property, Scene};

/// Words for what a body has and an armchair lacks.
const BODY_WORDS: &str = "head neck torso spine chest hips pelvis";
/// A limb that a clip rotates by less than this is held still.
const MIN_SWING_DEGREES: f32 = 5.0;

/// Whether the file shows that these limbs are limbs: by a skin, by their names, or by clips that swing the legs.
pub fn has_real_limbs(scene: &Scene, skeleton: &Skeleton, anatomy: &Anatomy) -> bool {
    let Some(legs) = anatomy.roles.limb_roots(LimbKind::Leg) else { return false };
    let Some(arms) = anatomy.roles.limb_roots(LimbKind::Arm) else { return false };
    // A limb's mesh may hang from the node that has its name.
    let is_named = |limb: usize, words: &str| {
        let parent = scene.nodes[limb].parent;
        skeleton.subtree(limb).into_iter().chain(parent).any(|node| skeleton.words[node].has(words))
    };
    if legs.iter().chain(&arms).all(|&bone| scene.nodes[bone].is_joint) {
        return true;
    }
    // A table on its side has two legs for arms.
    if arms.iter().all(|&arm| skeleton.words[arm].has(LEG_WORDS)) {
        return false;
    }
    let has_a_bodys_names = legs.iter().all(|&leg| is_named(leg, LEG_WORDS))
        && arms.iter().all(|&arm| is_named(arm, ARM_WORDS))
        && skeleton.words.iter().any(|words| words.has(BODY_WORDS));
    let [left, right] = legs;
    has_a_bodys_names || (swings_apart(scene, left, right) && swings_apart(scene, right, left))
}

/// Whether a clip rotates a node that carries one leg and not the other.
fn swings_apart(scene: &Scene, leg: usize, other_leg: usize) -> bool {
    let carries = |channel: &Channel, leg: usize| scene.subtree(channel.node).contains(&leg);
    let mut channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    channels.any(|channel| carries(channel, leg) && !carries(channel, other_leg) && swings(channel))
}

fn swings(channel: &Channel) -> bool {
    if channel.property != Property::Rotation {
        return false;
    }
    // A cubic key's value lies between its two tangents.
    let is_cubic = channel.interpolation == Interpolation::Cubic;
    let values = channel.values.chunks(4).skip(usize::from(is_cubic)).step_by(if is_cubic { 3 } else { 1 });
    let mut rotations = values.map(Quat::from_numbers);
    let first = rotations.next().unwrap_or(Quat::IDENTITY);
    rotations.any(|rotation| rotation.angle_between(first) > MIN_SWING_DEGREES.to_radians())
}
