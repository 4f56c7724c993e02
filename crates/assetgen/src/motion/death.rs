//! The three deaths. Their last keys sink into the floor on purpose: `fit_to_floor` lifts the trunk and each
//! limb until it rests there, whatever the character's proportions.

use md3::Animation;

use super::{Sequence, ready};
use crate::rig::{Control::*, Pose, Side, Side::*};

const FPS: u32 = 14;

/// The turn that spreads the wings sideways, so that they do not prop the body up.
const WINGS_FLAT: [f32; 3] = [0.0, 0.0, -36.0];

pub fn all() -> Vec<Sequence> {
    vec![thrown_back(), kneel_and_topple(), spin()]
}

impl Pose {
    /// Lets go of the weapon, and throws a hand to `to`, with the elbow pointing along `elbow`.
    fn fling(self, side: Side, to: [f32; 3], elbow: [f32; 3]) -> Self {
        self.let_go(side).set(Hand(side), to).set(ElbowAim(side), elbow)
    }

    /// Moves and turns the pelvis, and lays the wings flat.
    fn trunk(self, hips: [f32; 3], turn: [f32; 3]) -> Self {
        self.set(Hips, hips).set(HipsTurn, turn).set(WingTurn, WINGS_FLAT)
    }

    /// Curls the waist, the chest and the neck forward by degrees, and turns the head aside.
    fn curl(self, [waist, chest, neck]: [f32; 3], look: f32) -> Self {
        self.set(WaistTurn, [0.0, waist, 0.0])
            .set(ChestTurn, [0.0, chest, 0.0])
            .set(HeadTurn, [0.0, neck, look])
    }

    /// Places and turns a foot, with its toes straight.
    fn limp_foot(self, side: Side, at: [f32; 3], turn: [f32; 3]) -> Self {
        self.set(Foot(side), at).set(FootTurn(side), turn).set(ToeTurn(side), [0.0; 3])
    }
}

/// Is knocked off both feet, and ends on the back.
fn thrown_back() -> Sequence {
    let hit = ready()
        .trunk([-2.0, 0.0, -1.5], [0.0, -12.0, -8.0])
        .curl([-6.0, -10.0, 16.0], 0.0)
        .fling(Left, [0.75, 0.35, -0.2], [-0.3, 1.0, -0.6])
        .fling(Right, [0.7, 0.4, -0.3], [-0.3, 1.0, -0.6]);
    let flying = hit
        .trunk([-3.0, 0.0, -5.0], [0.0, -52.0, 0.0])
        .curl([-6.0, -8.0, -14.0], 0.0)
        .fling(Left, [0.55, 0.65, 0.3], [-0.3, 0.6, -1.0])
        .fling(Right, [0.65, 0.6, 0.05], [-0.3, 0.6, -1.0])
        .limp_foot(Left, [19.0, 1.5, 12.0], [0.0, -35.0, 8.0])
        .limp_foot(Right, [12.0, 3.0, 4.0], [0.0, 0.0, 18.0]);
    let impact = flying
        .trunk([-2.0, 0.0, -27.0], [0.0, -84.0, 4.0])
        .curl([4.0, 6.0, 18.0], 0.0)
        .limp_foot(Left, [22.0, 2.5, 19.0], [0.0, -75.0, 8.0])
        .limp_foot(Right, [20.0, 4.0, 13.0], [0.0, -50.0, 18.0]);
    let rest = impact
        .trunk([-2.0, 0.0, -30.0], [0.0, -82.0, 5.0])
        .curl([0.0, -6.0, -24.0], 38.0)
        .fling(Left, [-0.45, 0.68, 0.42], [0.0, 0.6, -1.0])
        .fling(Right, [-0.5, 0.62, -0.52], [0.0, 1.0, 0.4])
        .limp_foot(Left, [29.0, 5.5, 1.0], [0.0, -62.0, 30.0])
        .limp_foot(Right, [21.0, 4.0, 0.5], [40.0, -30.0, 24.0]);
    let bounce = rest
        .trunk([-2.0, 0.0, -22.5], [0.0, -85.0, 5.0])
        .curl([4.0, 0.0, -10.0], 12.0)
        .nudge(Hand(Left), [0.3, 0.0, 0.0])
        .nudge(Hand(Right), [0.4, 0.1, 0.2])
        .nudge(Foot(Left), [0.0, -1.0, 8.0]);
    let keys = [
        (0.0, ready()),
        (1.5, hit),
        (4.5, flying),
        (8.0, impact),
        (10.0, bounce),
        (12.0, rest),
        (13.0, rest),
    ];
    Sequence::keyed(Animation::BothDeath1, FPS, &keys).then_holding(Animation::BothDead1)
}

/// Clutches the wound, sinks to the knees, and ends face down.
fn kneel_and_topple() -> Sequence {
    let clutch = ready()
        .trunk([-3.5, 0.0, -4.0], [0.0, 14.0, -8.0])
        .curl([10.0, 14.0, 14.0], 0.0)
        .fling(Left, [0.42, -0.2, -0.5], [0.0, 1.0, -0.3])
        .fling(Right, [0.3, 0.25, -0.8], [-1.0, 0.6, 0.0])
        .step(Left, [3.0, 1.5, 1.0], 20.0);
    let kneeling = clutch
        .trunk([-5.0, 0.0, -15.5], [0.0, 2.0, 0.0])
        .curl([0.0, -4.0, -22.0], 0.0)
        .fling(Left, [0.15, 0.25, -0.9], [-1.0, 0.6, 0.0])
        .limp_foot(Left, [-15.0, 1.0, 0.3], [0.0, 85.0, 4.0])
        .limp_foot(Right, [-16.0, 1.5, 0.3], [0.0, 85.0, 6.0]);
    let swaying = kneeling.trunk([-2.5, 0.0, -15.5], [3.0, 20.0, 0.0]).curl([6.0, 10.0, 18.0], 0.0);
    let rest = swaying
        .trunk([3.0, 0.0, -30.0], [0.0, 86.0, -4.0])
        .curl([-2.0, 4.0, 14.0], -62.0)
        .fling(Left, [0.42, 0.3, -0.82], [0.0, 1.0, 0.0])
        .fling(Right, [0.45, 0.5, 0.5], [-0.1, 1.0, -0.6])
        .limp_foot(Left, [-32.0, 1.5, 0.3], [65.0, 120.0, 4.0])
        .limp_foot(Right, [-29.0, 9.0, 0.3], [60.0, 120.0, -8.0]);
    let impact = rest.curl([-2.0, -2.0, -16.0], -25.0).nudge(Foot(Left), [2.0, 0.0, 4.0]);
    let bounce = rest
        .curl([-6.0, -2.0, 4.0], -45.0)
        .nudge(Foot(Left), [3.0, 0.0, 8.0])
        .nudge(Foot(Right), [1.0, 0.0, 4.0]);
    let keys = [
        (0.0, ready()),
        (2.0, clutch),
        (5.5, kneeling),
        (8.5, swaying),
        (12.0, impact),
        (13.0, bounce),
        (15.0, rest),
    ];
    Sequence::keyed(Animation::BothDeath2, FPS, &keys).then_holding(Animation::BothDead2)
}

/// Is spun half round, and ends on one side.
fn spin() -> Sequence {
    let hit = ready()
        .trunk([-1.0, 0.0, -1.5], [0.0, -6.0, 15.0])
        .curl([-4.0, -8.0, -14.0], 30.0)
        .fling(Left, [0.0, 0.85, 0.2], [-1.0, 0.2, -0.6])
        .fling(Right, [0.65, 0.2, -0.3], [-0.3, 1.0, -0.6]);
    let reeling = hit
        .trunk([0.0, 0.0, -4.5], [-6.0, -4.0, 85.0])
        .curl([0.0, 6.0, -10.0], 24.0)
        .fling(Right, [0.4, 0.7, 0.1], [-0.6, 0.4, -0.8])
        .limp_foot(Left, [-2.0, 3.0, 0.3], [0.0, 10.0, 95.0])
        .limp_foot(Right, [9.0, -7.0, 3.0], [0.0, 30.0, -65.0]);
    let buckling = reeling
        .trunk([0.0, 0.0, -13.0], [-32.0, 10.0, 155.0])
        .curl([8.0, 12.0, 16.0], 10.0)
        .fling(Left, [0.6, 0.5, 0.1], [-0.4, 0.4, -1.0])
        .limp_foot(Left, [-1.0, 8.0, 0.3], [-25.0, 15.0, 160.0])
        .limp_foot(Right, [0.0, -21.0, 2.0], [20.0, 25.0, -150.0]);
    let rest = buckling
        .trunk([0.0, 0.0, -30.0], [-88.0, 28.0, 180.0])
        .curl([6.0, 8.0, 10.0], 0.0)
        .set(HeadTurn, [-26.0, 14.0, 10.0])
        .set(WingTurn, [0.0, 0.0, 25.0])
        .fling(Left, [0.75, 0.35, 0.35], [0.2, 0.0, -1.0])
        .fling(Right, [0.6, -0.5, -0.4], [0.3, 1.0, -0.5])
        .limp_foot(Left, [4.0, 24.0, 0.3], [-88.0, 10.0, 160.0])
        .limp_foot(Right, [-7.0, -24.0, 0.3], [80.0, 25.0, -170.0]);
    let impact = rest
        .set(HeadTurn, [16.0, 6.0, 0.0])
        .fling(Right, [0.6, 0.55, -0.2], [-0.3, 0.6, -1.0])
        .nudge(Foot(Right), [3.0, -2.0, 11.0]);
    let keys = [(0.0, ready()), (1.5, hit), (4.5, reeling), (7.5, buckling), (11.0, impact), (14.0, rest)];
    Sequence::keyed(Animation::BothDeath3, FPS, &keys).then_holding(Animation::BothDead3)
}
