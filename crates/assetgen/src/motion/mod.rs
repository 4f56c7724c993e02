//! The 25 animations, as poses of the shared rig.

mod death;
mod floor;
mod gait;
mod legs;
mod torso;

use crate::rig::{Build, Control::*, Pose, Side::*};
pub use floor::settle;
use md3::Animation;

/// An animation's keyframes.
pub struct Motion {
    pub animation: Animation,
    pub fps: u32,
    pub looping: bool,
    pub poses: Vec<Pose>,
}

impl Motion {
    /// A loop, from a function of the phase, which runs from 0 to 1.
    fn cycle(animation: Animation, frames: u32, fps: u32, pose: impl Fn(f32) -> Pose) -> Self {
        let poses = (0..frames).map(|frame| pose(frame as f32 / frames as f32)).collect();
        Self { animation, fps, looping: true, poses }
    }

    /// An animation that plays once, through `(frame, pose)` keys.
    fn keyed(animation: Animation, fps: u32, keys: &[(f32, Pose)]) -> Self {
        let last = keys[keys.len() - 1].0 as u32;
        let poses = (0..=last).map(|frame| Pose::along(keys, frame as f32)).collect();
        Self { animation, fps, looping: false, poses }
    }
}

/// The three groups of `animation.cfg`, each in the file's order.
pub struct Motions {
    /// Each is followed in the file by its last frame, as the matching `BOTH_DEAD`.
    pub deaths: Vec<Motion>,
    pub torso: Vec<Motion>,
    pub legs: Vec<Motion>,
}

impl Motions {
    pub fn new(build: &Build) -> Self {
        Self { deaths: death::all(), torso: torso::all(), legs: legs::all(build) }
    }
}

/// On guard, left foot and shoulder forward, with both hands on the weapon. Every animation starts from this.
fn ready() -> Pose {
    Pose::default()
        .set(Hips, [-0.3, 0.0, -1.7])
        .set(HipsTurn, [0.0, 3.0, -16.0])
        .set(WaistTurn, [-0.8, -2.9, 16.0])
        .set(ChestTurn, [0.0, 6.0, -24.0])
        .set(HeadTurn, [-2.4, -5.5, 0.0])
        .set(Foot(Left), [7.2, 2.8, 0.0])
        .set(FootTurn(Left), [0.0, 0.0, 9.0])
        .set(Foot(Right), [-1.4, 5.0, 0.0])
        .set(FootTurn(Right), [0.0, 0.0, 36.0])
        .set(Hand(Left), [0.6, 0.0, -0.5])
        .set(Hand(Right), [0.6, 0.0, -0.5])
        .set(ElbowAim(Left), [-0.1, 0.8, -1.0])
        .set(ElbowAim(Right), [-0.6, 0.9, -0.7])
}

/// Limbs apart, so that the shadows baked into a skin suit every other pose.
pub fn spread() -> Pose {
    [Left, Right].into_iter().fold(Pose::default(), |pose, side| {
        pose.set(Foot(side), [4.0, 4.0, 0.0])
            .set(Release(side), [1.0, 0.0, 0.0])
            .set(Hand(side), [0.2, 0.55, -0.78])
            .set(ElbowAim(side), [-1.0, 0.3, -0.3])
    })
}
