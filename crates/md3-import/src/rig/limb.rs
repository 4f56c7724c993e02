//! An arm or a leg, measured at rest.

use md3::glam::{Quat, Vec3};

use super::skeleton::Skeleton;
use super::{LimbKind, Side};
use crate::math::{best, frame, range};

/// Bent by less than this share of its length, a limb at rest does not show which way it bends.
const STRAIGHT: f32 = 0.1;

#[derive(Clone)]
pub struct Limb {
    pub kind: LimbKind,
    pub side: Side,
    /// Upper, lower and end. A simple figure lacks the last one or two.
    pub bones: [Option<usize>; 3],
    /// The shoulder, the elbow and the wrist, or the hip, the knee and the ankle. One that has no bone is estimated.
    pub joints: [Vec3; 3],
    /// The way that the elbow or the knee points.
    pub pole: Vec3,
    /// From the ankle forward to the toes, or from the wrist to the fingertips.
    pub end_length: f32,
    /// A hand's axes: X along the fingers, and Z to the thumb. They are a held gun's too.
    pub grip_axes: Quat,
    /// The middle of the fist.
    pub grip: Vec3,
    /// Each finger but the thumb, from its knuckle out: a bone, and the way that it points.
    pub fingers: Vec<Vec<(usize, Vec3)>>,
}

impl Limb {
    /// `skeleton` is in the character's space.
    pub fn new(skeleton: &Skeleton, kind: LimbKind, side: Side, bones: [Option<usize>; 3]) -> Self {
        let root = bones[0].unwrap_or_default();
        let last = bones.into_iter().flatten().next_back().unwrap_or(root);
        let start = skeleton.joints[root];
        let end = bones[2].map_or_else(|| stump(skeleton, kind, last), |bone| skeleton.joints[bone]);
        let middle = bones[1].map_or(start.lerp(end, 0.5), |bone| skeleton.joints[bone]);
        let along = (end - start).try_normalize().unwrap_or(Vec3::NEG_Z);
        let bulge = (middle - start).reject_from_normalized(along);
        let is_bent = bulge.length() > STRAIGHT * start.distance(end);
        let pole = match kind {
            LimbKind::Leg if is_bent && bulge.x < 0.0 => Vec3::NEG_X,
            LimbKind::Leg => Vec3::X,
            LimbKind::Arm if is_bent => bulge.normalize(),
            LimbKind::Arm if along.x > 0.8 => Vec3::NEG_Z,
            LimbKind::Arm => Vec3::NEG_X,
        };
        let (joints, fingers) = ([start, middle, end], Vec::new());
        let mut limb = Self {
            kind,
            side,
            bones,
            joints,
            pole,
            end_length: 0.0,
            grip_axes: Quat::IDENTITY,
            grip: end,
            fingers,
        };
        match kind {
            LimbKind::Arm => limb.measure_hand(skeleton),
            LimbKind::Leg => {
                limb.end_length = range(skeleton.points_under(last).map(|point| point.x - end.x))[1].max(0.0)
            }
        }
        limb
    }

    pub fn root(&self) -> usize {
        self.bones[0].unwrap_or_default()
    }

    /// The bone that carries the hand or the foot.
    pub fn last(&self) -> usize {
        self.bones.into_iter().flatten().next_back().unwrap_or_default()
    }

    pub fn length(&self) -> f32 {
        (self.joints[0].distance(self.joints[1]) + self.joints[1].distance(self.joints[2])).max(0.01)
    }

    /// The axis that the middle joint bends about.
    pub fn hinge(&self) -> Vec3 {
        self.pole.cross(self.joints[2] - self.joints[0]).normalize_or_zero()
    }

    /// The bones at the wrist or the ankle: the end bone, and any that start beside it, as the bones of a palm do.
    pub fn end_bones(&self, skeleton: &Skeleton) -> Vec<usize> {
        let Some(end) = self.bones[2] else { return Vec::new() };
        let is_beside = |&bone: &usize| skeleton.joints[bone].distance(self.joints[2]) < 0.15 * self.length();
        let siblings =
            skeleton.parent[end].into_iter().flat_map(|parent| skeleton.children[parent].iter().copied());
        siblings.filter(|bone| *bone != end && is_beside(bone)).chain([end]).collect()
    }

    /// Goes by the surface and the knuckles, never by the bone's axes, whose roll differs from rig to rig.
    fn measure_hand(&mut self, skeleton: &Skeleton) {
        let (wrist, roots) = (self.joints[2], self.end_bones(skeleton));
        let forearm = (wrist - self.joints[1]).try_normalize().unwrap_or(Vec3::X);
        let mass: Vec3 = roots
            .iter()
            .map(|&bone| (skeleton.under[bone].center() - wrist) * skeleton.under[bone].area)
            .sum();
        let along = mass
            .try_normalize()
            .filter(|along| along.dot(forearm) > 0.5)
            .map_or(forearm, |along| (along + forearm).normalize());
        let points = roots.iter().flat_map(|&bone| skeleton.points_under(bone));
        self.end_length =
            range(points.map(|point| (point - wrist).dot(along)))[1].clamp(0.0, 0.7 * self.length());

        // An arm that hangs or is held out naturally has its thumb on the inside of the elbow's bend.
        let mut thumb = self.hinge().cross(along);
        let mut fingers = digits(skeleton, &roots);
        let shortness = |digit: &Vec<usize>| {
            f32::from(skeleton.words[digit[0]].has("thumb")) * self.end_length
                - (skeleton.under[digit[0]].center() - wrist).dot(along)
        };
        if let Some(at) = best(0..fingers.len(), |&at| shortness(&fingers[at])).filter(|_| fingers.len() > 1)
        {
            let thumb_center = skeleton.under[fingers.remove(at)[0]].center();
            let centers = || fingers.iter().map(|finger| skeleton.under[finger[0]].center());
            let [near, far] =
                [-1.0, 1.0].map(|sign| best(centers(), |center| sign * center.distance(thumb_center)));
            let spread = near
                .zip(far)
                .and_then(|(near, far)| (near - far).reject_from_normalized(along).try_normalize());
            thumb = spread.filter(|_| fingers.len() > 2).unwrap_or(thumb);
        }
        self.grip_axes = frame(along, thumb.cross(along));

        let bends = |&bone: &usize| (skeleton.joints[bone] - wrist).dot(along) > 0.3 * self.end_length;
        let pointing = |bone: usize| (bone, skeleton.own[bone].center() - skeleton.joints[bone]);
        let knuckles = |finger: Vec<usize>| {
            finger
                .into_iter()
                .filter(|bone| bends(bone) && skeleton.own[*bone].area > 0.0)
                .map(pointing)
                .take(3)
                .collect()
        };
        self.fingers = fingers.into_iter().map(knuckles).collect();
        let hollow = if self.fingers.is_empty() { 0.0 } else { 0.16 };
        self.grip = wrist + (along * 0.48 + self.palm() * hollow) * self.end_length;
    }

    /// The way that the palm faces.
    pub fn palm(&self) -> Vec3 {
        self.grip_axes * Vec3::Y * -self.side.sign()
    }
}

/// Where the wrist or the ankle would be, on a limb that has no bone there.
fn stump(skeleton: &Skeleton, kind: LimbKind, bone: usize) -> Vec3 {
    let (joint, flesh) = (skeleton.joints[bone], skeleton.under[bone]);
    let along = match kind {
        LimbKind::Arm => (flesh.center() - joint).normalize_or_zero(),
        LimbKind::Leg => Vec3::NEG_Z,
    };
    let length = range(skeleton.points_under(bone).map(|point| (point - joint).dot(along)))[1];
    joint + along * 0.85 * length.max(0.0)
}

/// The chains that branch from a hand, or from the wrist if it is several bones.
fn digits(skeleton: &Skeleton, roots: &[usize]) -> Vec<Vec<usize>> {
    let mut starts = roots.to_vec();
    while let [only] = starts[..] {
        starts = skeleton.children[only].clone();
    }
    let chain =
        |start| std::iter::successors(Some(start), |&bone: &usize| skeleton.children[bone].first().copied());
    starts.into_iter().take(8).map(|start| chain(start).take(6).collect()).collect()
}
