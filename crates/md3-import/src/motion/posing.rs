//! Moving a rig by hand: turning its segments, and reaching with its limbs.

use md3::glam::{Affine3A, Quat, Vec3};

use crate::math::{about, frame, range};
use crate::pose::{Pose, Skinner};
use crate::rig::{Limb, LimbKind, Rig, Segment, Side};
use crate::scene::{Scene, Triangle};

/// Enough vertices to find the floor by.
const MOST_SUPPORTS: usize = 2500;
/// How far from straight each bone of a finger points in a fist, in degrees.
const FIST: [f32; 3] = [55.0, 130.0, 175.0];

/// A rig that can be posed and stood on the floor.
pub struct Puppet<'a> {
    pub scene: &'a Scene,
    pub rig: &'a Rig,
    /// Vertices that can bear weight: none of the arms', and none of hair or a cape on bones of its own.
    supports: Vec<u32>,
}

impl<'a> Puppet<'a> {
    pub fn new(scene: &'a Scene, rig: &'a Rig, triangles: &[Triangle]) -> Self {
        let mut supports: Vec<_> = triangles.iter().flat_map(|triangle| triangle.vertices).collect();
        supports.sort_unstable();
        supports.dedup();
        supports.retain(|&vertex| {
            let node = scene.main_node(vertex);
            !rig.is_trimming[node] && !matches!(rig.segments[node], Segment::Limb(LimbKind::Arm, ..))
        });
        let step = supports.len().div_ceil(MOST_SUPPORTS).max(1);
        Self { scene, rig, supports: supports.into_iter().step_by(step).collect() }
    }

    fn heights(&self, pose: &Pose, wanted: impl Fn(Segment) -> bool) -> Vec<f32> {
        let skinner = Skinner::new(self.scene, pose);
        let chosen =
            self.supports.iter().filter(|&&vertex| wanted(self.rig.segments[self.scene.main_node(vertex)]));
        let heights: Vec<_> = chosen.map(|&vertex| skinner.position(vertex).z).collect();
        if heights.is_empty() { vec![0.0] } else { heights }
    }

    /// The height of the legs' lowest point.
    pub fn soles(&self, pose: &Pose) -> f32 {
        range(self.heights(pose, |segment| matches!(segment, Segment::Limb(..))))[0]
    }

    /// The height of the floor that the body would lie on. A crest or a spur sinks in a little, as it would give.
    pub fn bed(&self, pose: &Pose) -> f32 {
        const MOST_SINKING: f32 = 1.5;
        let mut heights = self.heights(pose, |_| true);
        heights.sort_by(f32::total_cmp);
        heights[heights.len() / 30].min(heights[0] + MOST_SINKING)
    }

    /// The height of the body's lowest point.
    pub fn lowest(&self, pose: &Pose) -> f32 {
        range(self.heights(pose, |_| true))[0]
    }

    /// About where a body's weight is.
    pub fn center_of_mass(&self, pose: &Pose) -> Vec3 {
        let [left, right] = Side::BOTH.map(|side| self.rig.end(pose, self.rig.leg(side)));
        0.4 * self.rig.hips(pose) + 0.4 * self.rig.shoulders(pose) + 0.1 * (left + right)
    }

    pub fn move_segments(&self, pose: &mut Pose, by: Affine3A, wanted: impl Fn(Segment) -> bool) {
        let nodes = pose.nodes.iter_mut().zip(&self.rig.segments);
        nodes.filter(|(_, segment)| wanted(**segment)).for_each(|(node, _)| *node = by * *node);
    }

    pub fn turn_hips(&self, pose: &mut Pose, turn: Quat) {
        pose.transform(about(self.rig.hips(pose), turn));
    }

    pub fn turn_waist(&self, pose: &mut Pose, turn: Quat) {
        self.move_segments(pose, about(pose.origin(self.rig.spine), turn), Segment::is_above_waist);
    }

    /// A figure with one spine bone turns at the waist.
    pub fn turn_chest(&self, pose: &mut Pose, turn: Quat) {
        let is_one = self.rig.chest == self.rig.spine;
        let wanted = |segment: Segment| segment.is_above_waist() && (is_one || segment != Segment::Belly);
        self.move_segments(pose, about(pose.origin(self.rig.chest), turn), wanted);
    }

    pub fn turn_head(&self, pose: &mut Pose, turn: Quat) {
        if let Some(head) = self.rig.head() {
            self.move_segments(pose, about(pose.origin(head), turn), |segment| segment == Segment::Head);
        }
    }

    /// Swings a whole arm about its shoulder.
    pub fn turn_arm(&self, pose: &mut Pose, side: Side, turn: Quat) {
        let by = about(pose.origin(self.rig.arm(side).root()), turn);
        self.move_segments(
            pose,
            by,
            |segment| matches!(segment, Segment::Limb(LimbKind::Arm, own, _) if own == side),
        );
    }

    /// Puts a wrist or an ankle as near `target` as the limb allows, with the middle joint towards `pole`: two-bone
    /// inverse kinematics by the law of cosines. A limb of one bone only points there. `end_turn` is the hand's or
    /// the foot's turn from rest; without one it follows the bone before.
    pub fn reach(&self, pose: &mut Pose, limb: &Limb, target: Vec3, pole: Vec3, end_turn: Option<Quat>) {
        let (start, rest) = (pose.origin(limb.root()), limb.joints);
        let (first, second) = (rest[0].distance(rest[1]), rest[1].distance(rest[2]));
        let direction = (target - start).try_normalize().unwrap_or(Vec3::NEG_Z);
        let whole = limb.length();
        let shortest = ((first - second).abs() + 0.2 * whole).min(0.99 * whole);
        let distance = if limb.bones[1].is_some() {
            start.distance(target).max(shortest).min(0.995 * whole)
        } else {
            whole
        };
        let along = (first * first - second * second + distance * distance) / (2.0 * distance);
        let aside = pole.reject_from_normalized(direction).normalize_or_zero()
            * (first * first - along * along).max(0.0).sqrt();
        let joints = [start, start + direction * along + aside, start + direction * distance];

        let hinge = pole.cross(direction);
        let turn = |at: usize| {
            frame(joints[at + 1] - joints[at], hinge) * frame(rest[at + 1] - rest[at], limb.hinge()).inverse()
        };
        let turns = [turn(0), turn(1), end_turn.unwrap_or_else(|| turn(1))];
        for (node, segment) in self.rig.segments.iter().enumerate() {
            if let Segment::Limb(kind, side, at) = *segment
                && (kind, side) == (limb.kind, limb.side)
            {
                let motion =
                    Affine3A::from_rotation_translation(turns[at], joints[at] - turns[at] * rest[at]);
                pose.nodes[node] = motion * self.rig.rest.nodes[node];
            }
        }
    }

    /// Puts an ankle at `target`, with the foot turned from rest by `turn` and the knee over it.
    pub fn step(&self, pose: &mut Pose, side: Side, target: Vec3, turn: Quat) {
        let leg = self.rig.leg(side);
        // The knee bends about the foot's own crosswise axis, which pitching the foot leaves alone.
        let pole = (target - pose.origin(leg.root())).cross(turn * Vec3::Y) * leg.pole.x;
        self.reach(pose, leg, target, pole, Some(turn));
    }

    /// Closes a hand that [`reach`](Self::reach) has just placed, by `amount` from 0 to 1.
    pub fn close_hand(&self, pose: &mut Pose, side: Side, amount: f32) {
        let arm = self.rig.arm(side);
        let (along, palm) = (arm.grip_axes * Vec3::X, arm.palm());
        let axis = self.rig.turn(pose, arm.last()) * along.cross(palm);
        for finger in &arm.fingers {
            let mut so_far = 0.0;
            for (&(bone, pointing), wanted) in finger.iter().zip(FIST) {
                let at_rest = pointing.dot(palm).atan2(pointing.dot(along));
                let more = (wanted.to_radians() * amount - at_rest - so_far).clamp(0.0, 1.5);
                let by = about(pose.origin(bone), Quat::from_axis_angle(axis.normalize(), more));
                pose.nodes[self.scene.subtree(bone)].iter_mut().for_each(|node| *node = by * *node);
                so_far += more;
            }
        }
    }
}
