//! The `TORSO_` animations.

use md3::Animation;

use super::{Sequence, ready};
use crate::math::{cos_turns, sin_turns};
use crate::rig::{Control::*, Pose, Side::*};

pub fn all() -> Vec<Sequence> {
    vec![
        gesture(),
        attack(),
        strike(),
        Sequence::keyed(Animation::TorsoDrop, 16, &[(0.0, ready()), (3.0, lowered())]),
        Sequence::keyed(Animation::TorsoRaise, 16, &[(0.0, lowered()), (3.0, ready())]),
        Sequence::cycle(Animation::TorsoStand, 20, 12, |phase| breathe(ready(), phase)),
        Sequence::cycle(Animation::TorsoStand2, 6, 4, |phase| breathe(one_handed(), phase)),
    ]
}

/// `pose` at a `phase` of one breath. The head and the weapon trail the chest a little.
fn breathe(pose: Pose, phase: f32) -> Pose {
    pose.nudge(ChestTurn, [0.0, -1.8 * sin_turns(phase), 0.8 * (cos_turns(phase) - 1.0)])
        .nudge(WingTurn, [3.0 * sin_turns(phase - 0.15), 0.0, 5.0 * sin_turns(phase - 0.25)])
        .nudge(HeadTurn, [0.0, 1.6 * sin_turns(phase - 0.08), 0.0])
        .nudge(Weapon, [-0.12 * sin_turns(phase), 0.0, 0.28 * sin_turns(phase - 0.1)])
        .nudge(WeaponTurn, [0.0, -0.8 * sin_turns(phase - 0.2), 0.0])
}

/// The stance while weapons are changed, with the muzzle down and across the body.
fn lowered() -> Pose {
    ready()
        .nudge(ChestTurn, [0.0, 7.0, -4.0])
        .nudge(HeadTurn, [0.0, 10.0, 0.0])
        .nudge(Weapon, [-0.5, 0.0, -1.5])
        .set(WeaponTurn, [0.0, 38.0, 30.0])
}

/// The stance for a close-quarters weapon, with the left fist up as a guard.
fn one_handed() -> Pose {
    ready()
        .set(ChestTurn, [0.0, 4.0, -10.0])
        .nudge(Weapon, [0.5, -3.0, -0.5])
        .set(WeaponTurn, [0.0, -14.0, 0.0])
        .let_go(Left)
        .set(Hand(Left), [0.52, 0.0, -0.18])
}

/// The recoil of a shot. The first frame is the shot itself, so the muzzle is still on its line for the flash.
fn attack() -> Sequence {
    let kicked = |force: f32| {
        ready()
            .nudge(ChestTurn, [0.0, -5.0 * force, -5.0 * force])
            .nudge(WingTurn, [0.0, 0.0, -14.0 * force])
            .nudge(HeadTurn, [0.0, 5.0 * force, 0.0])
            .nudge(Weapon, [-2.4 * force, 0.0, 0.6 * force])
            .nudge(WeaponTurn, [0.0, -7.0 * force, 0.0])
    };
    let keys = [(0.0, kicked(0.15)), (1.0, kicked(1.0)), (4.0, kicked(-0.08)), (5.0, ready())];
    Sequence::keyed(Animation::TorsoAttack, 20, &keys)
}

/// Draws the weapon back, and thrusts it forward.
fn strike() -> Sequence {
    let guard = one_handed();
    let drawn_back = guard.set(ChestTurn, [0.0, -2.0, -30.0]).nudge(Weapon, [-4.0, -1.0, 2.0]);
    let thrust = guard
        .set(ChestTurn, [0.0, 10.0, 26.0])
        .nudge(Weapon, [12.0, 3.0, 4.0])
        .set(WeaponTurn, [0.0; 3])
        .set(Hand(Left), [0.25, 0.1, -0.45]);
    Sequence::keyed(Animation::TorsoAttack2, 15, &[(0.0, drawn_back), (2.0, thrust), (5.0, guard)])
}

/// Shoulders the weapon, and pumps the left fist in the air twice.
fn gesture() -> Sequence {
    let open = ready()
        .let_go(Left)
        .set(ElbowAim(Left), [0.3, 1.0, -0.6])
        .nudge(Weapon, [-0.5, -5.5, 3.5])
        .set(WeaponTurn, [0.0, -54.0, -38.0]);
    let coiled = open
        .set(ChestTurn, [-3.0, 7.0, -10.0])
        .set(HeadTurn, [0.0, 4.0, 8.0])
        .set(Hand(Left), [0.45, 0.25, 0.0]);
    let high = open
        .set(ChestTurn, [7.0, -8.0, -4.0])
        .set(HeadTurn, [-4.0, -14.0, 12.0])
        .set(WingTurn, [10.0, 0.0, -26.0])
        .set(Hand(Left), [0.3, 0.5, 0.66])
        .nudge(Weapon, [-1.0, -0.5, 1.0]);
    let keys = [
        (0.0, ready()),
        (3.0, coiled),
        (5.0, high),
        (6.0, high),
        (8.0, coiled),
        (10.0, high),
        (12.0, high),
        (15.0, coiled),
        (17.0, ready()),
    ];
    Sequence::keyed(Animation::TorsoGesture, 11, &keys)
}
