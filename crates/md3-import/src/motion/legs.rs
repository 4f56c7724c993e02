//! `LEGS_` rows posed on the skeleton. Lengths are in legs, so they suit any build.

use std::f32::consts::{PI, TAU};

use md3::glam::{Quat, Vec3, vec3};

use super::posing::Puppet;
use super::{Motion, ease};
use crate::math::{smoothstep, turn};
use crate::pose::Pose;
use crate::rig::Side;

/// A way of walking.
pub struct Gait {
    frames: usize,
    fps: f32,
    /// How far ahead of the hips a foot lands.
    stride: f32,
    /// The share of the cycle that a foot is on the floor.
    duty: f32,
    /// How high a foot swings, and how far past its stride.
    lift: f32,
    overshoot: f32,
    /// How far the hips sink, and bounce.
    sink: f32,
    bounce: f32,
    /// Degrees that the pelvis leans forward, and that a foot pitches as it leaves the floor.
    lean: f32,
    push: f32,
}

pub const RUN: Gait = Gait {
    frames: 14,
    fps: 24.0,
    stride: 0.42,
    duty: 0.32,
    lift: 0.44,
    overshoot: 0.3,
    sink: 0.1,
    bounce: 0.035,
    lean: 12.0,
    push: 60.0,
};
pub const WALK: Gait = Gait {
    frames: 14,
    fps: 18.0,
    stride: 0.36,
    duty: 0.55,
    lift: 0.12,
    overshoot: 0.05,
    sink: 0.06,
    bounce: -0.015,
    lean: 4.0,
    push: 35.0,
};
pub const CROUCH_WALK: Gait = Gait {
    frames: 12,
    fps: 15.0,
    stride: 0.3,
    duty: 0.58,
    lift: 0.1,
    overshoot: 0.03,
    sink: CROUCH,
    bounce: 0.01,
    lean: 24.0,
    push: 35.0,
};

const CROUCH: f32 = 0.45;

impl Puppet<'_> {
    fn leg_length(&self) -> f32 {
        self.rig.leg(Side::Left).length()
    }

    /// At rest, with the hips `sink` lower than on straight legs, and turned by roll, pitch and yaw.
    pub(super) fn carried(&self, sink: f32, degrees: [f32; 3]) -> Pose {
        let (mut pose, leg) = (self.rig.rest.clone(), self.rig.leg(Side::Left));
        // A figure that is modelled with bent knees stands so.
        let slack = (leg.joints[2].z + leg.length() - leg.joints[0].z).min(0.03 * leg.length());
        pose.translate(Vec3::Z * (slack - sink * (leg.joints[0].z - leg.joints[2].z)));
        self.turn_hips(&mut pose, turn(degrees));
        pose
    }

    /// Puts a foot forward, outward and up from its place under the hip, and pitches it down.
    pub(super) fn place_foot(&self, pose: &mut Pose, side: Side, [ahead, out, up]: [f32; 3], pitch: f32) {
        let leg = self.rig.leg(side);
        let track = leg.joints[2].y.abs().min(leg.joints[0].y.abs() + 0.06 * leg.length());
        // A pitched foot stands on its toes, and a cartoon's long one would be a stilt.
        let pitch = pitch * (0.35 * leg.length() / leg.end_length).min(1.0);
        let (sin, cos) = pitch.clamp(0.0, 90.0).to_radians().sin_cos();
        let ankle = (leg.joints[2].z * cos + leg.end_length * sin).max(leg.joints[2].z);
        let ankle = if leg.bones[2].is_some() { ankle } else { leg.joints[2].z };
        let height = (ankle + 0.3 * up * leg.length()).max(leg.joints[2].z + up * leg.length());
        let target = vec3(ahead * leg.length(), side.sign() * (track + out * leg.length()), height);
        self.step(pose, side, target, turn([0.0, pitch, side.sign() * out * 120.0]));
    }

    /// Legs that cannot bend far enough would sink through the floor, or leave it.
    fn grounded(&self, mut pose: Pose, may_fly: bool) -> Pose {
        let (soles, has_knees) = (self.soles(&pose), self.rig.leg(Side::Left).bones[1].is_some());
        pose.translate(Vec3::Z * -(if may_fly && has_knees { soles.min(0.0) } else { soles }));
        pose
    }

    pub fn gait(&self, gait: &Gait) -> Motion {
        Motion::cycle(gait.frames, gait.fps, |phase| {
            // The weight is over a foot half way through its time on the floor.
            let over_foot = (2.0 * TAU * (phase - gait.duty / 2.0)).cos();
            let twist = -8.0 * (TAU * phase).cos();
            let mut pose = self.carried(gait.sink + gait.bounce * over_foot, [0.0, gait.lean, twist]);
            self.turn_waist(&mut pose, turn([0.0, -0.3 * gait.lean, -twist]));
            for (side, phase) in [(Side::Left, phase), (Side::Right, (phase + 0.5).fract())] {
                let (ahead, up, pitch) = gait.foot(phase);
                self.place_foot(&mut pose, side, [ahead - 0.004 * gait.lean, 0.1 * gait.sink, up], pitch);
            }
            self.grounded(pose, gait.duty < 0.5)
        })
    }

    fn stance(&self, sink: f32, lean: f32, spread: f32, sway: f32) -> Pose {
        let mut pose = self.carried(sink, [0.0, lean, -6.0]);
        pose.translate(vec3(-0.25 * sink, 0.012 * sway, 0.0) * self.leg_length());
        self.turn_waist(&mut pose, turn([0.0, -0.4 * lean, 6.0]));
        self.place_foot(&mut pose, Side::Left, [spread, 0.05, 0.0], 0.0);
        self.place_foot(
            &mut pose,
            Side::Right,
            [-spread - 0.2 * sink, 0.09, 0.0],
            70.0 * (sink - 0.1).max(0.0),
        );
        self.grounded(pose, false)
    }

    pub fn idle(&self) -> Motion {
        Motion::cycle(16, 10.0, |phase| {
            self.stance(0.028 + 0.006 * (TAU * phase).cos(), 2.0, 0.11, (TAU * phase).sin())
        })
    }

    pub fn crouch(&self) -> Motion {
        // A leg with no knee can lower the hips only by spreading.
        let spread = if self.rig.leg(Side::Left).bones[1].is_some() { 0.16 } else { 0.6 };
        Motion::cycle(10, 10.0, |phase| self.stance(CROUCH + 0.008 * (TAU * phase).cos(), 24.0, spread, 0.0))
    }

    pub fn swim(&self) -> Motion {
        Motion::cycle(10, 12.0, |phase| {
            let mut pose = self.carried(0.0, [0.0, 40.0, 0.0]);
            self.turn_waist(&mut pose, turn([0.0, -18.0, 0.0]));
            for (side, phase) in [(Side::Left, phase), (Side::Right, phase + 0.5)] {
                let (kick, bend) = (TAU * phase).sin_cos();
                let along = turn([0.0, 48.0 + 20.0 * kick, 0.0]) * Vec3::NEG_Z * (0.9 - 0.07 * bend);
                let target = pose.origin(self.rig.leg(side).root()) + along * self.leg_length();
                self.step(&mut pose, side, target, turn([0.0, 100.0 + 22.0 * kick, 0.0]));
            }
            pose
        })
    }

    /// The game lifts the player, so only the legs move: they push off, tuck, and reach for the floor.
    pub fn jump(&self, is_forward: bool) -> Motion {
        const FORWARD: [[f32; 7]; 3] = [
            [8.0, 0.2, 0.15, 20.0, -0.25, 0.0, 50.0],
            [2.0, 0.32, 0.46, 28.0, -0.45, 0.3, 90.0],
            [6.0, 0.3, 0.16, 14.0, -0.24, 0.16, 55.0],
        ];
        const BACKWARD: [[f32; 7]; 3] = [
            [0.0, 0.3, 0.0, 25.0, 0.02, 0.08, 30.0],
            [-8.0, 0.48, 0.36, 10.0, 0.1, 0.42, 40.0],
            [4.0, 0.26, 0.14, 18.0, -0.16, 0.1, 45.0],
        ];
        let keys = if is_forward { FORWARD } else { BACKWARD };
        Motion::once(8, 15.0, |time| {
            let [lean, feet @ ..] = ease(&[(0.0, keys[0]), (0.45, keys[1]), (1.0, keys[2])], time);
            let mut pose = self.carried(0.02, [0.0, lean, 0.0]);
            for (side, foot) in Side::BOTH.into_iter().zip(feet.chunks(3)) {
                self.place_foot(&mut pose, side, [foot[0], 0.03, foot[1]], foot[2]);
            }
            pose
        })
    }

    /// `standing` with its hips moved, and each foot raised from where it is. Lengths are in legs.
    fn shifted(&self, standing: &Pose, hips: Vec3, hips_turn: Quat, lifts: [f32; 2]) -> Pose {
        let mut pose = standing.clone();
        pose.translate(hips * self.leg_length());
        self.turn_hips(&mut pose, hips_turn);
        for (side, lift) in Side::BOTH.into_iter().zip(lifts) {
            let leg = self.rig.leg(side);
            let raised = Vec3::Z * lift * leg.length();
            // A leg with no knee kicks forward instead.
            let raised = if leg.bones[1].is_some() { raised } else { Vec3::X * 3.0 * raised.z };
            self.step(
                &mut pose,
                side,
                self.rig.end(standing, leg) + raised,
                self.rig.turn(standing, leg.last()),
            );
        }
        self.grounded(pose, false)
    }

    /// Takes the weight in the knees, and ends in `standing`.
    pub fn land(&self, standing: &Pose) -> Motion {
        Motion::once(5, 20.0, |time| {
            let [depth] = ease(&[(0.0, [0.6]), (0.25, [1.0]), (1.0, [0.0])], time);
            self.shifted(standing, vec3(-0.05, 0.0, -0.24) * depth, turn([0.0, 14.0 * depth, 0.0]), [0.0; 2])
        })
    }

    /// Shuffles on the spot.
    pub fn shuffle(&self, standing: &Pose) -> Motion {
        Motion::cycle(8, 16.0, |phase| {
            let wave = (TAU * phase).sin();
            let lifts = [wave, -wave].map(|wave| 0.1 * wave.max(0.0));
            self.shifted(standing, vec3(0.0, -0.025 * wave, 0.0), turn([0.0, 0.0, 5.0 * wave]), lifts)
        })
    }
}

impl Gait {
    /// How far ahead and how high a foot is, and its pitch, `phase` of a cycle after it lands.
    fn foot(&self, phase: f32) -> (f32, f32, f32) {
        if phase < self.duty {
            let along = phase / self.duty;
            return (self.stride * (1.0 - 2.0 * along), 0.0, self.push * smoothstep(0.5, 1.1, along));
        }
        let swing = (phase - self.duty) / (1.0 - self.duty);
        let ahead =
            -self.stride * (PI * swing).cos() - self.overshoot * (TAU * swing).sin() * (1.0 - 0.5 * swing);
        let [pitch] =
            ease(&[(0.0, [self.push]), (0.25, [1.6 * self.push]), (0.85, [-10.0]), (1.0, [0.0])], swing);
        (ahead, self.lift * (PI * swing.powf(0.75)).sin(), pitch)
    }
}
