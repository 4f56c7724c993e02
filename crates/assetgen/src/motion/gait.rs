//! Walks and runs. A planted foot moves back by exactly the ground's travel in each frame, and MD3 blends
//! positions linearly, so it keeps its place on the floor between keyframes too.

use glam::{Vec3, vec3};
use md3::Animation;

use super::{Sequence, ready};
use crate::math::{Key, cos_turns, sin_turns, spline};
use crate::rig::{Control::*, Pose, Proportions, Side};

/// One way of going on foot. Lengths are in units, and angles in degrees.
pub struct Gait {
    animation: Animation,
    /// The frames in a cycle of two steps. The number is even, so that both feet land on a keyframe.
    frames: u32,
    fps: u32,
    /// The speed over the ground, in units a second. It is negative for going backwards.
    speed: f32,
    /// How far ahead of the origin the ball of the foot lands.
    foot_strike: f32,
    /// How far the heel is raised, in each frame that the foot is planted.
    heel_angles: &'static [f32],
    /// The way of the foot through the air.
    swing: &'static [SwingKey],
    /// How far the hips are from their standing place, on average.
    hips: [f32; 3],
    /// How far the hips rise and fall with each step.
    bounce: f32,
    /// The forward tilt of the pelvis.
    pelvis_lean: f32,
    /// The forward tilt of the torso.
    torso_lean: f32,
    /// How far the pelvis yaws with each step.
    twist: f32,
    /// How far outward of the character's stance the feet fall.
    foot_spread: f32,
    /// How far the feet turn out.
    toe_out: f32,
}

/// A place that a swinging foot passes through.
struct SwingKey {
    /// How much of the swing has passed, from 0 to 1.
    time: f32,
    /// Where the ball of the foot is.
    x: f32,
    z: f32,
    /// How far the foot points down.
    pitch: f32,
}

pub const RUN: Gait = Gait {
    animation: Animation::LegsRun,
    frames: 16,
    fps: 30,
    speed: 320.0,
    foot_strike: 15.5,
    heel_angles: &[3.0, 4.0, 20.0, 58.0],
    swing: &[
        SwingKey { time: 0.1, x: -22.5, z: 7.5, pitch: 100.0 },
        SwingKey { time: 0.28, x: -20.0, z: 14.5, pitch: 130.0 },
        SwingKey { time: 0.48, x: -7.0, z: 12.0, pitch: 95.0 },
        SwingKey { time: 0.68, x: 10.0, z: 10.0, pitch: 30.0 },
        SwingKey { time: 0.87, x: 20.0, z: 5.5, pitch: -10.0 },
    ],
    hips: [0.5, 0.0, -2.4],
    bounce: 1.3,
    pelvis_lean: 16.0,
    torso_lean: 10.0,
    twist: 11.0,
    foot_spread: -0.7,
    toe_out: 2.0,
};

pub const BACK: Gait = Gait {
    animation: Animation::LegsBack,
    frames: 14,
    fps: 30,
    speed: -320.0,
    foot_strike: -15.5,
    heel_angles: &[50.0, 16.0, 2.0, 0.0],
    swing: &[
        SwingKey { time: 0.14, x: 20.0, z: 4.5, pitch: -14.0 },
        SwingKey { time: 0.42, x: 8.0, z: 7.5, pitch: 25.0 },
        SwingKey { time: 0.68, x: -11.0, z: 10.0, pitch: 85.0 },
        SwingKey { time: 0.88, x: -20.0, z: 6.6, pitch: 80.0 },
    ],
    hips: [0.0, 0.0, -3.0],
    bounce: 0.9,
    pelvis_lean: 4.0,
    torso_lean: -3.0,
    twist: -8.0,
    foot_spread: 0.0,
    toe_out: 3.0,
};

pub const WALK: Gait = Gait {
    animation: Animation::LegsWalk,
    frames: 14,
    fps: 25,
    speed: 160.0,
    foot_strike: 16.5,
    heel_angles: &[0.0, 0.0, 0.0, 6.0, 24.0, 52.0],
    swing: &[
        SwingKey { time: 0.13, x: -18.5, z: 4.4, pitch: 66.0 },
        SwingKey { time: 0.42, x: -5.5, z: 5.0, pitch: 48.0 },
        SwingKey { time: 0.68, x: 10.0, z: 3.2, pitch: 8.0 },
        SwingKey { time: 0.88, x: 18.0, z: 3.0, pitch: -14.0 },
    ],
    hips: [0.3, 0.0, -1.9],
    bounce: 0.2,
    pelvis_lean: 6.0,
    torso_lean: 3.0,
    twist: 9.0,
    foot_spread: -0.3,
    toe_out: 4.0,
};

pub const CROUCH: Gait = Gait {
    animation: Animation::LegsWalkCr,
    frames: 12,
    fps: 18,
    speed: 80.0,
    foot_strike: 15.0,
    heel_angles: &[0.0, 0.0, 0.0, 8.0, 24.0, 42.0, 58.0],
    swing: &[
        SwingKey { time: 0.2, x: -10.0, z: 2.6, pitch: 56.0 },
        SwingKey { time: 0.55, x: 3.5, z: 3.4, pitch: 22.0 },
        SwingKey { time: 0.82, x: 13.5, z: 2.4, pitch: -8.0 },
    ],
    hips: [-2.5, 0.0, -10.4],
    bounce: 0.4,
    pelvis_lean: 28.0,
    torso_lean: 11.0,
    twist: 8.0,
    foot_spread: 1.2,
    toe_out: 12.0,
};

impl Gait {
    pub fn sequence(&self, proportions: &Proportions) -> Sequence {
        let poses = (0..self.frames).map(|frame| self.pose(proportions, frame)).collect();
        Sequence::looping(self.animation, self.fps, poses)
    }

    fn pose(&self, proportions: &Proportions, frame: u32) -> Pose {
        let mut pose = self.trunk(proportions.swagger, frame);
        for side in Side::BOTH {
            // The right foot is half a cycle from the left.
            let since_landing = (frame + side as u32 * self.frames / 2) % self.frames;
            let [x, z, pitch] = self.foot(since_landing as usize).to_array();
            // Planted toes lie flat, and straighten soon after they leave the floor.
            let toe_pitch = -pitch.max(0.0) * (1.0 - z / 7.0).max(0.0);
            pose = pose
                .set(Foot(side), [x, self.foot_spread, z])
                .set(FootTurn(side), [0.0, pitch, self.toe_out])
                .set(ToeTurn(side), [0.0, toe_pitch, 0.0]);
        }
        pose
    }

    /// The hips roll and yaw with the steps, and the waist turns against them, which keeps the torso steady.
    fn trunk(&self, swagger: f32, frame: u32) -> Pose {
        // The phase is 0 with the weight square over the left foot.
        let mid_stance = (self.heel_angles.len() - 1) as f32 / 2.0;
        let phase = (frame as f32 - mid_stance) / self.frames as f32;
        let over_left = cos_turns(phase);
        let yaw = self.twist * sin_turns(phase);
        let sway = vec3(0.0, 0.12 * swagger * over_left, -self.bounce * cos_turns(2.0 * phase));
        let nod = 1.2 * self.bounce * cos_turns(2.0 * phase - 0.1);
        let waist_roll = -(3.0 + swagger * 0.6) * over_left;
        let waist_pitch = self.torso_lean - self.pelvis_lean + nod;
        ready()
            .set(Hips, Vec3::from(self.hips) + sway)
            .set(HipsTurn, [3.0 * over_left, self.pelvis_lean, yaw])
            .set(WaistTurn, [waist_roll, waist_pitch, -1.35 * yaw])
    }

    /// The ball's x and z and the foot's pitch, so many frames after it lands.
    fn foot(&self, since_landing: usize) -> Vec3 {
        let travel_per_frame = self.speed / self.fps as f32;
        let planted = |frame: usize| {
            vec3(self.foot_strike - travel_per_frame * frame as f32, 0.0, self.heel_angles[frame])
        };
        let last_planted = self.heel_angles.len() - 1;
        if since_landing <= last_planted {
            return planted(since_landing);
        }
        let mut keys = vec![Key { time: 0.0, value: planted(last_planted) }];
        keys.extend(
            self.swing.iter().map(|key| Key { time: key.time, value: vec3(key.x, key.z, key.pitch) }),
        );
        keys.push(Key { time: 1.0, value: planted(0) });
        let swing_frames = self.frames as usize - last_planted;
        spline(&keys, (since_landing - last_planted) as f32 / swing_frames as f32)
    }
}
