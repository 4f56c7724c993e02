//! An arm or a leg, measured at rest in character space.

use md3::glam::Vec3;

use super::limb_bones::last_bone;
use super::skeleton::Skeleton;
use crate::math::{Quat, greatest, max_by_score, rotation_from_axes};
use crate::scene::{END, LOWER, LimbBones, LimbKind, Side, UPPER};

/// Bent by less than this share of its length, a limb at rest does not show which way it bends.
const MIN_BEND: f32 = 0.1;
const MAX_DIGITS: usize = 8;
const MAX_BONES_IN_A_DIGIT: usize = 6;

#[derive(Clone)]
pub struct Limb {
    pub kind: LimbKind,
    pub side: Side,
    pub bones: LimbBones,
    /// The shoulder, the elbow and the wrist, or the hip, the knee and the ankle. One that has no bone is estimated.
    pub joints: [Vec3; 3],
    /// The way that the elbow or the knee points.
    pub pole: Vec3,
    /// The length from the ankle forward to the toes, or from the wrist to the fingertips.
    pub end_length: f32,
    /// A hand's axes: X along the fingers, and Z to the thumb. They are a held gun's too.
    pub grip_axes: Quat,
    /// The middle of the fist.
    pub grip: Vec3,
    /// The bones of each finger but the thumb, from its knuckle out.
    pub fingers: Vec<Vec<FingerBone>>,
}

#[derive(Clone, Copy)]
pub struct FingerBone {
    pub node: usize,
    /// The way that the bone points at rest.
    pub direction: Vec3,
}

impl Limb {
    /// `skeleton` is in character space.
    pub fn new(skeleton: &Skeleton, kind: LimbKind, side: Side, bones: LimbBones) -> Self {
        let [start, middle, end] = bones.map(|bone| bone.map(|bone| skeleton.joints[bone]));
        let start = start.unwrap_or_default();
        let end = end.unwrap_or_else(|| estimated_end(skeleton, kind, last_bone(&bones)));
        let joints = [start, middle.unwrap_or(start.lerp(end, 0.5)), end];
        let mut limb = Self {
            kind,
            side,
            bones,
            joints,
            pole: pole(kind, joints),
            end_length: 0.0,
            grip_axes: Quat::IDENTITY,
            grip: end,
            fingers: Vec::new(),
        };
        match kind {
            LimbKind::Arm => limb.measure_hand(skeleton),
            LimbKind::Leg => {
                limb.end_length =
                    greatest(skeleton.points_under(limb.last()).map(|point| point.x - end.x)).max(0.0);
            }
        }
        limb
    }

    /// The upper arm or the thigh.
    pub fn root(&self) -> usize {
        self.bones[UPPER].unwrap_or_default()
    }

    /// The bone that carries the hand or the foot.
    pub fn last(&self) -> usize {
        last_bone(&self.bones)
    }

    /// Whether the limb has an elbow or a knee.
    pub fn can_bend(&self) -> bool {
        self.bones[LOWER].is_some()
    }

    /// The length from the shoulder to the wrist, or from the hip to the ankle, when straight.
    pub fn length(&self) -> f32 {
        let [start, middle, end] = self.joints;
        (start.distance(middle) + middle.distance(end)).max(0.01)
    }

    /// The axis that the middle joint bends about.
    pub fn hinge(&self) -> Vec3 {
        self.pole.cross(self.joints[END] - self.joints[UPPER]).normalize_or_zero()
    }

    /// The way that the palm faces.
    pub fn palm(&self) -> Vec3 {
        self.grip_axes * Vec3::Y * -self.side.sign()
    }

    /// The bones at the wrist or the ankle: the end bone, and any that start beside it, as the bones of a palm do.
    pub fn end_bones(&self, skeleton: &Skeleton) -> Vec<usize> {
        let Some(end) = self.bones[END] else { return Vec::new() };
        let is_beside = |bone: usize| skeleton.joints[bone].distance(self.joints[END]) < 0.15 * self.length();
        let siblings =
            skeleton.parent[end].into_iter().flat_map(|parent| &skeleton.children[parent]).copied();
        siblings.filter(|&bone| bone != end && is_beside(bone)).chain([end]).collect()
    }

    /// Goes by the surface and the knuckles, never by the bone's axes, whose roll differs from rig to rig.
    fn measure_hand(&mut self, skeleton: &Skeleton) {
        let wrist = self.joints[END];
        let hand_bones = self.end_bones(skeleton);
        let along = self.hand_direction(skeleton, &hand_bones);
        let from_wrist = |point: Vec3| (point - wrist).dot(along);
        let points = hand_bones.iter().flat_map(|&bone| skeleton.points_under(bone));
        self.end_length = greatest(points.map(from_wrist)).clamp(0.0, 0.7 * self.length());

        // The thumb is the digit that is named so, or else the one that reaches least far.
        let mut fingers = digits(skeleton, &hand_bones);
        let thumb_score = |&at: &usize| {
            let first = fingers[at][0];
            f32::from(skeleton.words[first].has("thumb")) * self.end_length
                - from_wrist(skeleton.under[first].center())
        };
        let thumb = max_by_score(0..fingers.len(), thumb_score).filter(|_| fingers.len() > 1);
        let thumb = thumb.map(|at| fingers.remove(at));
        // An arm that hangs or is held out naturally has its thumb on the inside of the elbow's bend.
        let to_thumb = thumb.and_then(|thumb| across_fingers(skeleton, &fingers, thumb[0], along));
        let to_thumb = to_thumb.unwrap_or(self.hinge().cross(along));
        self.grip_axes = rotation_from_axes(along, to_thumb.cross(along));

        // A bone that starts near the wrist is in the palm, and does not bend.
        let bends = |&node: &usize| {
            from_wrist(skeleton.joints[node]) > 0.3 * self.end_length && skeleton.own[node].area > 0.0
        };
        let measured =
            |node: usize| FingerBone { node, direction: skeleton.own[node].center() - skeleton.joints[node] };
        let finger_bones =
            |finger: Vec<usize>| finger.into_iter().filter(bends).map(measured).take(3).collect();
        self.fingers = fingers.into_iter().map(finger_bones).collect();
        let hollow = if self.fingers.is_empty() { 0.0 } else { 0.16 };
        self.grip = wrist + (along * 0.48 + self.palm() * hollow) * self.end_length;
    }

    /// The way that the fingers point: between the forearm's line and the way to the hand's surface.
    fn hand_direction(&self, skeleton: &Skeleton, hand_bones: &[usize]) -> Vec3 {
        let [_, elbow, wrist] = self.joints;
        let forearm = (wrist - elbow).try_normalize().unwrap_or(Vec3::X);
        let pull = |&bone: &usize| (skeleton.under[bone].center() - wrist) * skeleton.under[bone].area;
        match hand_bones.iter().map(pull).sum::<Vec3>().try_normalize() {
            Some(to_surface) if to_surface.dot(forearm) > 0.5 => (to_surface + forearm).normalize(),
            _ => forearm,
        }
    }
}

/// The way that a limb's elbow or knee points: as it is bent at rest, or else as a human's does.
fn pole(kind: LimbKind, [start, middle, end]: [Vec3; 3]) -> Vec3 {
    let along = (end - start).try_normalize().unwrap_or(Vec3::NEG_Z);
    let bulge = (middle - start).reject_from_normalized(along);
    let is_bent = bulge.length() > MIN_BEND * start.distance(end);
    match kind {
        LimbKind::Leg if is_bent && bulge.x < 0.0 => Vec3::NEG_X,
        LimbKind::Leg => Vec3::X,
        LimbKind::Arm if is_bent => bulge.normalize(),
        LimbKind::Arm if along.x > 0.8 => Vec3::NEG_Z,
        LimbKind::Arm => Vec3::NEG_X,
    }
}

/// Where the wrist or the ankle would be, on a limb whose last bone is `bone` and that has no hand or foot.
fn estimated_end(skeleton: &Skeleton, kind: LimbKind, bone: usize) -> Vec3 {
    let joint = skeleton.joints[bone];
    let along = match kind {
        LimbKind::Arm => (skeleton.under[bone].center() - joint).normalize_or_zero(),
        LimbKind::Leg => Vec3::NEG_Z,
    };
    let length = greatest(skeleton.points_under(bone).map(|point| (point - joint).dot(along)));
    joint + along * 0.85 * length.max(0.0)
}

/// The chains that branch from a hand, or from the wrist if the hand is several bones.
fn digits(skeleton: &Skeleton, hand_bones: &[usize]) -> Vec<Vec<usize>> {
    let mut starts = hand_bones;
    while let [only] = starts {
        starts = &skeleton.children[*only];
    }
    let chain = |&start: &usize| {
        let bones = std::iter::successors(Some(start), |&bone| skeleton.children[bone].first().copied());
        bones.take(MAX_BONES_IN_A_DIGIT).collect()
    };
    starts.iter().take(MAX_DIGITS).map(chain).collect()
}

/// The direction from the little finger to the index finger, if there are fingers enough to tell.
fn across_fingers(skeleton: &Skeleton, fingers: &[Vec<usize>], thumb: usize, along: Vec3) -> Option<Vec3> {
    if fingers.len() < 3 {
        return None;
    }
    let thumb = skeleton.under[thumb].center();
    let centers = || fingers.iter().map(|finger| skeleton.under[finger[0]].center());
    let index = max_by_score(centers(), |center| -center.distance(thumb))?;
    let little = max_by_score(centers(), |center| center.distance(thumb))?;
    (index - little).reject_from_normalized(along).try_normalize()
}
