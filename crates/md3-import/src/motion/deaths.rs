//! Deaths posed on the skeleton. Each key is a standing figure that is then tipped over and set on the floor, so
//! any build comes to rest on it.

use md3::glam::{Quat, Vec3};

use super::posing::Puppet;
use super::{Motion, ease};
use crate::math::{about, best, smoothstep, turn};
use crate::pose::Pose;
use crate::rig::Side;

/// How much of the fall is done; the spin, the curl of the back and the head's turn, in degrees; then for the
/// left and right wrist and the left and right ankle, the place forward, outward and up from the limb's root.
type Key = [f32; 16];

const STANDING: Key = [0., 0., 0., 0., 0.5, 0.1, -0.5, 0.6, 0.1, -0.4, 0.1, 0.05, -0.96, -0.1, 0.07, -0.96];

pub struct Death {
    /// 1 to fall on the face, and -1 on the back.
    direction: f32,
    keys: [(f32, Key); 6],
}

#[rustfmt::skip]
pub const THROWN_BACK: Death = Death { direction: -1.0, keys: [
    (0.00, STANDING),
    (0.12, [0.12, 0., -14., 0.,   0.7, 0.4, -0.2,   0.7, 0.45, -0.3,   0.1, 0.05, -0.94,   -0.25, 0.07, -0.9]),
    (0.36, [0.55, 0., 10., 0.,    0.6, 0.65, 0.25,  0.65, 0.6, 0.05,   0.25, 0.1, -0.85,   -0.3, 0.1, -0.7]),
    (0.58, [1.00, 0., 14., 10.,   0.3, 0.8, 0.35,   0.35, 0.8, -0.2,   0.45, 0.15, -0.8,   0.25, 0.12, -0.8]),
    (0.76, [0.96, 0., 4., 25.,    0.1, 0.75, 0.45,  0.1, 0.7, -0.5,    0.15, 0.22, -0.94,  0.05, 0.14, -0.85]),
    (1.00, [1.00, 0., 0., 40.,    -0.1, 0.72, 0.45, -0.1, 0.65, -0.6,  -0.08, 0.25, -0.95,  -0.08, 0.14, -0.9]),
] };

#[rustfmt::skip]
pub const TOPPLE: Death = Death { direction: 1.0, keys: [
    (0.00, STANDING),
    (0.15, [0.10, 0., 24., 0.,    0.45, -0.1, -0.5, 0.3, 0.25, -0.8,   0.15, 0.05, -0.86,  0.0, 0.07, -0.87]),
    (0.40, [0.05, 0., -8., 0.,    0.15, 0.25, -0.9, 0.15, 0.25, -0.9,  -0.48, 0.05, -0.5,  -0.48, 0.08, -0.5]),
    (0.56, [0.25, 0., 14., -10.,  0.35, 0.3, -0.8,  0.5, 0.4, -0.5,    -0.4, 0.05, -0.6,   -0.4, 0.08, -0.6]),
    (0.82, [1.00, 0., -8., -40.,  0.1, 0.45, -0.8,  0.2, 0.65, 0.4,    -0.35, 0.08, -0.85, -0.25, 0.2, -0.9]),
    (1.00, [1.00, 0., 0., -60.,   0.1, 0.45, -0.82, 0.15, 0.62, 0.5,   0.0, 0.08, -1.0,    0.0, 0.28, -0.96]),
] };

#[rustfmt::skip]
pub const SPIN: Death = Death { direction: -1.0, keys: [
    (0.00, STANDING),
    (0.12, [0.05, 20., -10., 30., 0.0, 0.85, 0.2,   0.65, 0.2, -0.3,   0.05, 0.05, -0.95,  -0.1, 0.1, -0.94]),
    (0.34, [0.10, 85., 6., 24.,   0.1, 0.9, -0.1,   0.4, 0.7, 0.1,     -0.1, 0.05, -0.85,  0.25, 0.1, -0.8]),
    (0.54, [0.40, 135., 20., 0.,  0.6, 0.5, 0.1,    0.5, 0.6, -0.2,    -0.2, 0.1, -0.6,    0.1, 0.15, -0.65]),
    (0.80, [1.00, 150., 10., -20., 0.3, 0.7, -0.4,  0.3, 0.75, 0.4,    0.2, 0.15, -0.75,   0.3, 0.3, -0.88]),
    (1.00, [1.00, 150., 0., -45., -0.1, 0.55, -0.75, -0.1, 0.7, 0.55,  -0.08, 0.12, -0.82, -0.08, 0.3, -0.94]),
] };

/// How high a wrist is when its arm lies on the floor.
const WRIST_HEIGHT: f32 = 1.6;

impl Puppet<'_> {
    pub fn die(&self, death: &Death) -> Motion {
        // A big head or a pack keeps a body from lying level, so it tips and nods until it can sink no lower.
        let angles = (12..=21).flat_map(|step| {
            [0.0, -15.0, -30.0].map(|nod| [5.0 * step as f32, nod].map(|angle| angle * death.direction))
        });
        let depth = |&angles: &[f32; 2]| {
            let pose = self.falling(death.keys[5].1, angles);
            self.bed(&pose) - self.center_of_mass(&pose).z - 0.01 * angles[1].abs()
        };
        let angles = best(angles, depth).unwrap_or([90.0, 0.0]);
        Motion::once(18, 15.0, |time| {
            let key = ease(&death.keys, time);
            let mut pose = self.falling(key, angles);
            let travel = turn([0.0, 0.0, key[1]]) * Vec3::X * death.direction * 4.0 * key[0];
            let lowest = self.lowest(&pose);
            pose.translate(travel - Vec3::Z * (lowest + (self.bed(&pose) - lowest) * key[0]));
            Side::BOTH
                .into_iter()
                .for_each(|side| self.drop_arm(&mut pose, side, smoothstep(0.75, 1.0, time)));
            pose
        })
    }

    /// A key, for a fall that ends with the body pitched by `tip` and the head by `nod`.
    fn falling(&self, [fallen, spin, curl, look, limbs @ ..]: Key, [tip, nod]: [f32; 2]) -> Pose {
        let mut pose = self.rig.rest.clone();
        self.turn_waist(&mut pose, turn([0.0, 0.5 * curl, 0.0]));
        self.turn_chest(&mut pose, turn([0.0, 0.5 * curl, 0.0]));
        self.turn_head(&mut pose, turn([0.0, 0.6 * curl + nod * fallen, 0.0]) * turn([0.0, 0.0, look]));
        let places = limbs.as_chunks::<3>().0;
        for side in Side::BOTH {
            self.hold_out(&mut pose, side, places[side as usize], 0.35);
            let (leg, place) = (self.rig.leg(side), places[2 + side as usize]);
            let target = pose.origin(leg.root()) + super::torso::sided(side, place) * leg.length();
            let foot = turn([0.0, (-180.0 * place[0] - 20.0).max(0.0), side.sign() * 120.0 * place[1]]);
            self.step(&mut pose, side, target, foot);
        }
        self.turn_hips(&mut pose, turn([0.0, tip * fallen, spin]));
        pose
    }

    /// Swings an arm out of the floor, and `limpness` of the way down onto it.
    fn drop_arm(&self, pose: &mut Pose, side: Side, limpness: f32) {
        let arm = self.rig.arm(side);
        let fingers = self.rig.motion(pose, arm.last()).transform_point3(2.0 * arm.grip - arm.joints[2]);
        let (shoulder, wrist) = (pose.origin(arm.root()), self.rig.end(pose, arm));
        let wrist = if fingers.z < wrist.z { fingers } else { wrist };
        let (offset, wanted) =
            (wrist - shoulder, (wrist.z + (WRIST_HEIGHT - wrist.z) * limpness).max(WRIST_HEIGHT));
        let rise = ((wanted - shoulder.z) / offset.length().max(0.01)).clamp(-0.8, 0.8);
        let level = offset.truncate().normalize_or_zero() * (1.0 - rise * rise).sqrt();
        if wanted != wrist.z
            && let (Some(from), Some(to)) = (offset.try_normalize(), level.extend(rise).try_normalize())
        {
            self.turn_arm(pose, side, Quat::from_rotation_arc(from, to));
        }
        // The elbow goes round the line from the shoulder to the wrist until it is clear of the floor.
        let (Some(forearm), Some(axis)) =
            (arm.bones[1], (self.rig.end(pose, arm) - shoulder).try_normalize())
        else {
            return;
        };
        let rolls = [0.0, 0.3, -0.3, 0.6, -0.6, 0.9, -0.9, 1.2, -1.2, 1.5, -1.5]
            .map(|angle| Quat::from_axis_angle(axis, angle));
        let height =
            |roll: &Quat| about(shoulder, *roll).transform_point3(pose.origin(forearm)).z.min(WRIST_HEIGHT);
        let roll = best(rolls, height).unwrap_or(Quat::IDENTITY);
        self.turn_arm(pose, side, roll);
    }
}
