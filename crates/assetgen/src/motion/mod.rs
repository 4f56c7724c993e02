//! The 25 animations, as poses of the shared rig.

mod death;
mod floor;
mod gait;
mod legs;
mod torso;

use md3::Animation;

pub use self::floor::fit_to_floor;
use crate::rig::{Control::*, Pose, Proportions, Side, Side::*};

/// An animation's keyframes.
pub struct Sequence {
    pub animation: Animation,
    pub fps: u32,
    pub looping: bool,
    pub poses: Vec<Pose>,
    /// The animation that is only this one's last frame, as a `BOTH_DEAD` is of its death.
    pub held_after: Option<Animation>,
}

impl Sequence {
    /// A loop through these poses.
    fn looping(animation: Animation, fps: u32, poses: Vec<Pose>) -> Self {
        Self { animation, fps, looping: true, poses, held_after: None }
    }

    /// A loop of so many `frames`. `pose_at` gives the pose at a phase, which runs from 0 to 1.
    fn cycle(animation: Animation, frames: u32, fps: u32, pose_at: impl Fn(f32) -> Pose) -> Self {
        let poses = (0..frames).map(|frame| pose_at(frame as f32 / frames as f32)).collect();
        Self::looping(animation, fps, poses)
    }

    /// An animation that plays once, smoothly through `keys`. Each is a frame's number and the pose there.
    fn keyed(animation: Animation, fps: u32, keys: &[(f32, Pose)]) -> Self {
        let (last_frame, _) = keys[keys.len() - 1];
        let poses = (0..=last_frame as u32).map(|frame| Pose::on_spline(keys, frame as f32)).collect();
        Self { animation, fps, looping: false, poses, held_after: None }
    }

    /// The same sequence, whose last frame is also the animation `held`.
    fn then_holding(self, held: Animation) -> Self {
        Self { held_after: Some(held), ..self }
    }
}

/// The three groups of `animation.cfg`, each in the file's order.
pub struct Sequences {
    pub deaths: Vec<Sequence>,
    pub torso: Vec<Sequence>,
    pub legs: Vec<Sequence>,
}

impl Sequences {
    pub fn new(proportions: &Proportions) -> Self {
        Self { deaths: death::all(), torso: torso::all(), legs: legs::all(proportions) }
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

/// The pose that skins are baked in. Its limbs are apart, so that the baked shadows suit every other pose.
pub fn spread_pose() -> Pose {
    let mut pose = Pose::default();
    for side in Side::BOTH {
        pose = pose
            .set(Foot(side), [4.0, 4.0, 0.0])
            .let_go(side)
            .set(Hand(side), [0.2, 0.55, -0.78])
            .set(ElbowAim(side), [-1.0, 0.3, -0.3]);
    }
    pose
}
