//! Bastion: a bearded veteran in a massive powered suit, with a reactor on his back.

mod face;
mod paint;

use glam::vec3;

use super::{Character, Skin, hand};
use crate::mesh::loft::*;
use crate::paint::Palette;
use crate::rig::{Bone::*, Proportions};

/// The size of the shared fist, along each axis.
const HAND_SCALE: [f32; 3] = [1.3, 1.35, 1.2];

const SKINS: [Skin; 3] = [
    Skin {
        name: "default",
        palette: Palette {
            armour: 0xdcac30,
            trim: 0x858d9a,
            glow: 0x9cf060,
            flesh: 0xd0a684,
            hair: 0xd8d6d0,
            suit: 0x646c7a,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "green",
        palette: Palette {
            armour: 0x62a068,
            trim: 0xc9c4a8,
            glow: 0xffd048,
            flesh: 0x9c7858,
            hair: 0x585250,
            suit: 0x646c7a,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "blue",
        palette: Palette {
            armour: 0x9db8d8,
            trim: 0x44588c,
            glow: 0xffe070,
            flesh: 0xd8b496,
            hair: 0xc8a850,
            suit: 0x646c7a,
            ..Palette::STEEL
        },
    },
];

pub fn character() -> Character {
    Character {
        name: "bastion",
        keywords: "sex m\nfootsteps mech",
        proportions: Proportions {
            hip: vec3(0.0, 4.5, 28.0),
            knee_height: 15.6,
            ankle_height: 3.8,
            ankle_to_ball: 4.4,
            waist_height: 32.0,
            shoulder: vec3(-0.6, 9.6, 44.8),
            upper_arm_length: 10.2,
            forearm_length: 10.0,
            fist: hand::fist(HAND_SCALE),
            neck: vec3(1.7, 0.0, 50.2),
            weapon_grip: vec3(6.1, -6.6, 2.4),
            straddle: 1.0,
            swagger: 5.5,
        },
        parts: [legs(), torso(), face::lofts()],
        skins: SKINS,
    }
}

fn legs() -> Vec<Loft> {
    let pelvis = Loft::centered(Pelvis, BARREL, paint::pelvis)
        .tip([0.5, 0.0, 23.4])
        .ring(24.4, [4.2, 3.8, 2.2])
        .ring(29.4, [5.9, 5.6, 7.3])
        .ring(32.6, [6.0, 5.7, 7.0])
        .hidden_tip([0.0, 0.0, 32.9]);
    let thigh = Loft::mirrored(Pelvis, ROUND, paint::thigh)
        .limb([0.0, -1.0, 30.6], [3.6, 3.8, 3.4, 2.6])
        .bound_between(Hip, Thigh, 0.3)
        .limb([0.0, 0.0, 26.4], [5.0, 5.1, 4.5, 3.9])
        .tilt(14.0, 0.0)
        .bound_to(Thigh)
        .limb([0.2, 0.1, 20.0], [4.6, 4.2, 4.3, 3.8])
        .bound_to(Knee)
        .limb([0.0, 0.0, 15.6], [3.2, 3.0, 3.2, 3.1])
        .bound_to(Shin)
        .limb([0.0, 0.0, 12.0], [2.8, 2.8, 2.8, 2.7]);
    let shin_guard = Loft::mirrored(Shin, CHAMFER, paint::shin_guard)
        .hidden_tip([0.0, 0.0, 13.0])
        .limb([0.0, 0.0, 14.0], [3.6, 3.5, 3.5, 3.2])
        .tilt(0.0, -16.0)
        .limb([0.0, 0.1, 9.5], [3.6, 4.7, 4.0, 3.5])
        .bound_between(Shin, Foot, 0.35)
        .limb([0.2, 0.1, 4.2], [4.4, 4.5, 4.2, 3.7])
        .tilt(0.0, -6.0)
        .hidden_tip([0.0, 0.0, 4.4])
        .crease(36.0);
    let knee = Loft::mirrored(Knee, HEXAGON, paint::knee)
        .limb([0.0, 0.0, -2.0], [3.9, 3.0, 3.1, 3.1])
        .limb([0.0, 0.0, 1.0], [3.3, 2.3, 2.3, 2.3])
        .tip([0.3, 0.0, 1.9])
        .place([0.0, -90.0, 180.0], [3.7, 0.0, 15.9])
        .crease(35.0);
    let boot = Loft::mirrored(Foot, SOLE, paint::boot)
        .tip([-4.2, 0.0, 1.6])
        .across(-3.9, [0.0, 4.4, 3.0])
        .across(1.8, [0.0, 5.6, 3.5])
        .bound_between(Foot, Toe, 0.5)
        .across(4.4, [0.0, 4.1, 3.6])
        .bound_to(Toe)
        .across(7.6, [0.0, 2.9, 2.9])
        .tip([8.0, 0.0, 1.0])
        .crease(42.0);
    let hip_plate = Loft::mirrored(Hip, SQUARE, paint::hip_plate)
        .tip([0.0, 0.0, 3.6])
        .ring(3.2, [0.7, 1.0, 3.0])
        .ring(-1.0, [1.1, 0.8, 3.7])
        .ring(-4.2, [0.6, 0.6, 2.4])
        .tip([0.0, 0.0, -4.3])
        .place([0.0, -16.0, 90.0], [0.0, 4.0, 27.6]);
    vec![pelvis, thigh, shin_guard, knee, boot, hip_plate]
}

fn torso() -> Vec<Loft> {
    let trunk = Loft::centered(Waist, BARREL, paint::trunk)
        .hidden_tip([0.0, 0.0, 29.6])
        .ring(31.4, [5.2, 5.0, 5.6])
        .bound_between(Waist, Chest, 0.7)
        .ring(37.0, [6.0, 5.2, 7.0])
        .bound_to(Chest)
        .ring(36.6, [6.7, 6.0, 7.8])
        .ring(42.2, [8.0, 7.0, 9.3])
        .pull(0, [0.5, 0.0, 0.0])
        .ring(47.2, [6.9, 6.9, 9.3])
        .tilt(0.0, 6.0)
        .ring(50.9, [6.8, 4.6, 5.5])
        .tilt(0.0, 28.0)
        .ring(50.7, [6.1, 3.3, 4.5])
        .tilt(0.0, 29.0)
        .hidden_tip([1.5, 0.0, 48.0])
        .crease(50.0);
    let reactor = Loft::centered(Chest, BARREL, paint::reactor)
        .ring(-2.0, [5.2, 5.2, 5.2])
        .ring(1.7, [4.4, 4.4, 4.4])
        .ring(2.1, [3.2, 3.2, 3.2])
        .tip([0.0, 0.0, 1.6])
        .place([0.0, -84.0, 0.0], [-7.4, 0.0, 43.2])
        .crease(38.0);
    let breastplate = Loft::centered(Chest, SLAB, paint::breastplate)
        .tip([0.0, 0.0, 38.2])
        .ring(39.2, [1.0, 1.5, 1.8])
        .ring(42.4, [2.0, 1.5, 3.1])
        .ring(46.2, [1.2, 1.5, 3.3])
        .tip([-1.0, 0.0, 47.4])
        .place([0.0; 3], [7.0, 0.0, 0.0])
        .crease(35.0);
    let exhaust = Loft::mirrored(Chest, ROUND, paint::exhaust)
        .tip([0.0, 0.0, -7.6])
        .ring(-6.0, [1.9, 1.9, 1.9])
        .ring(2.6, [1.6, 1.6, 1.6])
        .ring(5.4, [2.1, 2.1, 2.1])
        .tilt(0.0, -24.0)
        .tip([0.0, 0.0, 4.2])
        .place([-9.0, -5.0, 0.0], [-6.6, 5.5, 49.0])
        .crease(70.0);
    let shoulder_plate = Loft::mirrored(Shoulder, BARREL, paint::shoulder_plate)
        .tip([0.0, 0.4, 7.2])
        .limb([0.0, 0.6, 6.1], [3.8, 3.8, 3.2, 3.2])
        .tilt(-10.0, 0.0)
        .limb([0.0, 0.8, 2.9], [5.7, 5.7, 4.7, 4.2])
        .tilt(-16.0, 0.0)
        .limb([0.0, 0.8, -0.7], [5.8, 5.8, 4.9, 3.6])
        .tilt(-18.0, 0.0)
        .hidden_tip([0.0, 0.3, 0.0]);
    let arm = Loft::mirrored(UpperArm, ROUND, paint::arm)
        .limb([0.0, 0.0, 0.8], [2.8, 2.8, 2.6, 2.7])
        .limb([0.0, 0.0, -5.8], [3.5, 3.2, 3.0, 2.8])
        .bound_to(Elbow)
        .limb([0.0, 0.0, -10.2], [2.2, 2.9, 2.4, 2.3])
        .bound_to(Forearm)
        .limb([0.0, 0.0, -12.0], [3.0, 3.8, 3.5, 2.9])
        .tilt(0.0, 20.0)
        .limb([0.0, 0.0, -17.0], [3.1, 3.3, 3.4, 2.8])
        .limb([0.0, 0.0, -19.8], [2.5, 2.5, 2.4, 2.2])
        .hidden_tip([0.0, 0.0, -19.6]);
    [trunk, breastplate, reactor, exhaust, shoulder_plate, arm]
        .into_iter()
        .chain(hand::lofts(HAND_SCALE))
        .collect()
}
