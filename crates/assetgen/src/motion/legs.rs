//! The `LEGS_` animations.

use md3::Animation;

use super::{Sequence, gait, ready};
use crate::math::{cos_turns, sin_turns};
use crate::rig::{Control::*, Pose, Proportions, Side, Side::*};

pub fn all(proportions: &Proportions) -> Vec<Sequence> {
    vec![
        gait::CROUCH.sequence(proportions),
        gait::WALK.sequence(proportions),
        gait::RUN.sequence(proportions),
        gait::BACK.sequence(proportions),
        Sequence::cycle(Animation::LegsSwim, 8, 10, swim),
        jump(),
        land(Animation::LegsLand, 1.0),
        jump_back(),
        land(Animation::LegsLandB, -1.0),
        // A new animation waits for the next keyframe, so even the slow ones have many a second.
        Sequence::cycle(Animation::LegsIdle, 20, 12, |phase| sway(ready(), phase)),
        Sequence::cycle(Animation::LegsIdleCr, 12, 10, |phase| sway(crouched(), phase)),
        Sequence::cycle(Animation::LegsTurn, 8, 18, shuffle),
    ]
}

impl Pose {
    /// Puts the ball of a foot at `at`, with the foot pitched down by `pitch` degrees. On the floor, the toes lie flat.
    pub(super) fn step(self, side: Side, at: [f32; 3], pitch: f32) -> Self {
        let toes = if at[2] == 0.0 { -pitch } else { 0.0 };
        self.set(Foot(side), at)
            .set(FootTurn(side), self.get(FootTurn(side)).with_y(pitch))
            .set(ToeTurn(side), [0.0, toes, 0.0])
    }

    /// Moves the hips, and tilts the pelvis and the torso forward by degrees.
    fn lean(self, hips: [f32; 3], pelvis: f32, torso: f32) -> Self {
        self.set(Hips, hips).set(HipsTurn, [0.0, pelvis, 0.0]).set(WaistTurn, [0.0, torso - pelvis, 0.0])
    }
}

/// `pose` at a `phase` of a slow shift of weight from one foot to the other.
fn sway(pose: Pose, phase: f32) -> Pose {
    pose.nudge(Hips, [0.15 * sin_turns(phase), 0.3 * sin_turns(phase), 0.25 * (cos_turns(phase) - 1.0)])
        .nudge(HipsTurn, [0.8 * sin_turns(phase), 0.0, 0.0])
        .nudge(WaistTurn, [-0.8 * sin_turns(phase), 0.0, 0.0])
}

/// A squat, with the right heel raised.
fn crouched() -> Pose {
    ready()
        .set(Hips, [-3.0, 0.0, -11.4])
        .set(HipsTurn, [0.0, 24.0, -12.0])
        .set(WaistTurn, [-5.0, -13.0, 11.0])
        .set(FootTurn(Right), [0.0, 0.0, 24.0])
        .step(Left, [8.5, 2.0, 0.0], 0.0)
        .step(Right, [-3.5, 2.0, 0.0], 42.0)
}

/// Steps on the spot, one foot after the other, as the legs turn.
fn shuffle(phase: f32) -> Pose {
    let left_lift = sin_turns(phase).max(0.0);
    let right_lift = (-sin_turns(phase)).max(0.0);
    ready()
        .nudge(Hips, [0.0, -0.8 * sin_turns(phase), 0.25 * sin_turns(phase).abs()])
        .nudge(HipsTurn, [0.0, 0.0, 5.0 * sin_turns(phase)])
        .nudge(WaistTurn, [0.0, 0.0, -5.0 * sin_turns(phase)])
        .nudge(Foot(Left), [-left_lift, 0.0, 2.2 * left_lift])
        .nudge(FootTurn(Left), [0.0, 14.0 * left_lift, 10.0 * left_lift])
        .nudge(Foot(Right), [right_lift, 0.0, 2.2 * right_lift])
        .nudge(FootTurn(Right), [0.0, 14.0 * right_lift, -10.0 * right_lift])
}

/// The stance with both feet pointing nearly ahead.
fn square_stance() -> Pose {
    ready().set(FootTurn(Right), [0.0, 0.0, 8.0])
}

/// A flutter kick, with the body leaning far forward.
fn swim(phase: f32) -> Pose {
    let mut pose = square_stance().lean([2.0, 0.0, 0.6 * sin_turns(2.0 * phase)], 48.0, 26.0);
    for (side, phase) in [(Left, phase), (Right, phase + 0.5)] {
        let kick = sin_turns(phase);
        let foot = [-19.0 - 4.0 * kick + 1.5 * cos_turns(phase), 0.0, 10.5 + 6.5 * kick];
        pose = pose.step(side, foot, 112.0 + 26.0 * sin_turns(phase - 0.12));
    }
    pose
}

/// A leap with the left knee up and the right leg trailing.
fn jump() -> Sequence {
    let air = |rise, pelvis, torso| square_stance().lean([0.0, 0.0, rise], pelvis, torso);
    let keys = [
        (0.0, air(-1.0, 10.0, 6.0).step(Left, [8.0, 0.0, 4.0], 20.0).step(Right, [-5.0, 0.0, 0.2], 50.0)),
        (2.0, air(0.5, 2.0, -2.0).step(Left, [9.0, 0.0, 12.0], 30.0).step(Right, [-12.0, 0.0, 3.5], 85.0)),
        (4.0, air(0.5, 6.0, 3.0).step(Left, [9.5, 0.5, 12.5], 22.0).step(Right, [-13.0, 0.5, 10.0], 100.0)),
        (7.0, air(0.0, 8.0, 5.0).step(Left, [11.0, 1.0, 3.0], 14.0).step(Right, [-5.0, 2.0, 3.5], 55.0)),
    ];
    Sequence::keyed(Animation::LegsJump, 13, &keys)
}

/// A hop backwards, with both feet thrown out in front.
fn jump_back() -> Sequence {
    let air = |rise, pelvis, torso| square_stance().lean([-1.0, 0.0, rise], pelvis, torso);
    let keys = [
        (0.0, air(-1.5, 2.0, 0.0).step(Left, [10.0, 0.0, 0.2], 25.0).step(Right, [1.0, 1.0, 2.0], 30.0)),
        (2.0, air(0.5, -8.0, -8.0).step(Left, [16.0, 0.5, 6.0], 20.0).step(Right, [6.0, 1.0, 10.0], 35.0)),
        (4.0, air(0.5, -4.0, -2.0).step(Left, [13.0, 1.0, 11.0], 10.0).step(Right, [2.0, 1.5, 11.5], 45.0)),
        (7.0, air(0.0, 8.0, 4.0).step(Left, [8.0, 1.0, 4.0], 20.0).step(Right, [-6.0, 2.5, 2.0], 45.0)),
    ];
    Sequence::keyed(Animation::LegsJumpB, 13, &keys)
}

/// Takes the weight in the knees; `direction` is 1 after a jump forward and -1 after one back.
fn land(animation: Animation, direction: f32) -> Sequence {
    let sunk = |depth: f32| {
        ready()
            .nudge(Hips, [(direction - 1.5) * depth, 0.0, -7.0 * depth])
            .nudge(HipsTurn, [0.0, 16.0 * depth, 0.0])
            .nudge(WaistTurn, [0.0, (4.0 * direction - 9.0) * depth, 0.0])
    };
    Sequence::keyed(animation, 20, &[(0.0, sunk(0.55)), (1.0, sunk(1.0)), (4.0, ready())])
}
