//! Walks and runs. A planted foot moves back by exactly the ground's travel in each frame, and MD3 blends
//! positions linearly, so it keeps its place on the floor between keyframes too.

use super::{Motion, ready};
use crate::math::{cowave, spline, wave};
use crate::rig::{Build, Control::*, Pose, Side};
use glam::{Vec3, vec3};
use md3::Animation;

pub struct Gait {
    animation: Animation,
    /// Even, so that both feet land on a keyframe.
    frames: u32,
    fps: u32,
    /// Units a second; negative backward.
    speed: f32,
    /// Where the ball of the foot lands, ahead of the origin.
    strike: f32,
    /// How far the heel is raised, in degrees, in each frame that the foot is planted.
    heel: &'static [f32],
    /// The foot in the air: its share of the swing, then the ball's x and z and the foot's pitch.
    swing: &'static [[f32; 4]],
    /// The hips' mean offset.
    hips: [f32; 3],
    bounce: f32,
    /// The forward tilt of the pelvis and of the torso.
    lean: [f32; 2],
    /// How far the pelvis yaws with each step.
    twist: f32,
    /// How far outward of the stance the feet fall, and how far they turn out.
    track: [f32; 2],
}

pub const RUN: Gait = Gait {
    animation: Animation::LegsRun,
    frames: 16,
    fps: 30,
    speed: 320.0,
    strike: 15.5,
    heel: &[3.0, 4.0, 20.0, 58.0],
    swing: &[
        [0.1, -22.5, 7.5, 100.0],
        [0.28, -20.0, 14.5, 130.0],
        [0.48, -7.0, 12.0, 95.0],
        [0.68, 10.0, 10.0, 30.0],
        [0.87, 20.0, 5.5, -10.0],
    ],
    hips: [0.5, 0.0, -2.4],
    bounce: 1.3,
    lean: [16.0, 10.0],
    twist: 11.0,
    track: [-0.7, 2.0],
};

pub const BACK: Gait = Gait {
    animation: Animation::LegsBack,
    frames: 14,
    fps: 30,
    speed: -320.0,
    strike: -15.5,
    heel: &[50.0, 16.0, 2.0, 0.0],
    swing: &[
        [0.14, 20.0, 4.5, -14.0],
        [0.42, 8.0, 7.5, 25.0],
        [0.68, -11.0, 10.0, 85.0],
        [0.88, -20.0, 6.6, 80.0],
    ],
    hips: [0.0, 0.0, -3.0],
    bounce: 0.9,
    lean: [4.0, -3.0],
    twist: -8.0,
    track: [0.0, 3.0],
};

pub const WALK: Gait = Gait {
    animation: Animation::LegsWalk,
    frames: 14,
    fps: 25,
    speed: 160.0,
    strike: 16.5,
    heel: &[0.0, 0.0, 0.0, 6.0, 24.0, 52.0],
    swing: &[
        [0.13, -18.5, 4.4, 66.0],
        [0.42, -5.5, 5.0, 48.0],
        [0.68, 10.0, 3.2, 8.0],
        [0.88, 18.0, 3.0, -14.0],
    ],
    hips: [0.3, 0.0, -1.9],
    bounce: 0.2,
    lean: [6.0, 3.0],
    twist: 9.0,
    track: [-0.3, 4.0],
};

pub const CROUCH: Gait = Gait {
    animation: Animation::LegsWalkCr,
    frames: 12,
    fps: 18,
    speed: 80.0,
    strike: 15.0,
    heel: &[0.0, 0.0, 0.0, 8.0, 24.0, 42.0, 58.0],
    swing: &[[0.2, -10.0, 2.6, 56.0], [0.55, 3.5, 3.4, 22.0], [0.82, 13.5, 2.4, -8.0]],
    hips: [-2.5, 0.0, -10.4],
    bounce: 0.4,
    lean: [28.0, 11.0],
    twist: 8.0,
    track: [1.2, 12.0],
};

impl Gait {
    pub fn motion(&self, build: &Build) -> Motion {
        let poses = (0..self.frames).map(|frame| self.pose(build, frame)).collect();
        Motion { animation: self.animation, fps: self.fps, looping: true, poses }
    }

    fn pose(&self, build: &Build, frame: u32) -> Pose {
        // The phase is 0 with the weight square over the left foot.
        let phase = (frame as f32 - (self.heel.len() - 1) as f32 / 2.0) / self.frames as f32;
        let (over_left, yaw) = (cowave(phase), self.twist * wave(phase));
        let [pelvis, torso] = self.lean;
        let hips = vec3(0.0, 0.12 * build.swagger * over_left, -self.bounce * cowave(2.0 * phase));
        let nod = 1.2 * self.bounce * cowave(2.0 * phase - 0.1);
        let body = ready()
            .set(Hips, Vec3::from(self.hips) + hips)
            .set(HipsTurn, [3.0 * over_left, pelvis, yaw])
            .set(WaistTurn, [-(3.0 + build.swagger * 0.6) * over_left, torso - pelvis + nod, -1.35 * yaw]);
        Side::BOTH.into_iter().fold(body, |pose, side| {
            let step = (frame + side as u32 * self.frames / 2) % self.frames;
            let [x, z, pitch] = self.foot(step as usize).to_array();
            // Planted toes lie flat, and straighten soon after they leave the floor.
            let toes = -pitch.max(0.0) * (1.0 - z / 7.0).max(0.0);
            pose.set(Foot(side), [x, self.track[0], z])
                .set(FootTurn(side), [0.0, pitch, self.track[1]])
                .set(ToeTurn(side), [0.0, toes, 0.0])
        })
    }

    /// The ball's x and z and the foot's pitch, `step` frames after it lands.
    fn foot(&self, step: usize) -> Vec3 {
        let planted = |step: usize| {
            vec3(self.strike - self.speed / self.fps as f32 * step as f32, 0.0, self.heel[step])
        };
        let last = self.heel.len() - 1;
        if step <= last {
            return planted(step);
        }
        let mut keys = vec![(0.0, planted(last))];
        keys.extend(self.swing.iter().map(|&[at, x, z, pitch]| (at, vec3(x, z, pitch))));
        keys.push((1.0, planted(0)));
        spline(&keys, (step - last) as f32 / (self.frames as usize - last) as f32)
    }
}
