//! Vanguard: an athletic trooper in plate armour, with a visored helmet and a jump pack.

mod paint;

use glam::vec3;

use super::{Character, Skin, hand};
use crate::mesh::loft::*;
use crate::paint::Palette;
use crate::rig::{Bone::*, Proportions};

/// The size of the shared fist, along each axis.
const HAND_SCALE: [f32; 3] = [1.0; 3];

const SKINS: [Skin; 3] = [
    Skin {
        name: "default",
        palette: Palette {
            armour: 0x3c6cc8,
            trim: 0xe6e2d6,
            suit: 0x6a7384,
            glow: 0xffb420,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "green",
        palette: Palette {
            armour: 0x6c9440,
            trim: 0xdcd0a4,
            suit: 0x707260,
            glow: 0xffe060,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "white",
        palette: Palette {
            armour: 0xe8e9ec,
            trim: 0xb4bccb,
            suit: 0x565a66,
            glow: 0xb08cff,
            ..Palette::STEEL
        },
    },
];

pub fn character() -> Character {
    Character {
        name: "vanguard",
        keywords: "sex m\nfootsteps boot",
        proportions: Proportions {
            hip: vec3(0.0, 3.3, 29.5),
            knee_height: 16.5,
            ankle_height: 3.6,
            ankle_to_ball: 4.0,
            waist_height: 34.0,
            shoulder: vec3(-0.4, 7.7, 45.6),
            upper_arm_length: 9.2,
            forearm_length: 8.4,
            fist: hand::fist(HAND_SCALE),
            neck: vec3(0.3, 0.0, 49.7),
            weapon_grip: vec3(6.3, -5.9, 3.5),
            straddle: 0.0,
            swagger: 2.0,
        },
        parts: [legs(), torso(), head()],
        skins: SKINS,
    }
}

fn legs() -> Vec<Loft> {
    let pelvis = Loft::centered(Pelvis, BARREL, paint::pelvis)
        .tip([0.0, 0.0, 26.2])
        .ring(27.0, [2.9, 3.0, 1.7])
        .ring(30.0, [4.1, 4.6, 5.3])
        .ring(32.6, [4.4, 4.3, 5.9])
        .pull(0, [0.2, 0.0, -0.7])
        .ring(34.5, [4.2, 4.0, 5.3])
        .pull(0, [0.2, 0.0, -0.3])
        .hidden_tip([0.0, 0.0, 34.6]);
    let leg = Loft::mirrored(Pelvis, ROUND, paint::leg)
        .limb([0.0, -0.5, 32.4], [3.1, 3.2, 2.9, 2.0])
        .bound_between(Hip, Thigh, 0.3)
        .limb([0.0, 0.0, 28.6], [3.5, 3.9, 3.2, 2.8])
        .tilt(18.0, 0.0)
        .bound_to(Thigh)
        .limb([0.2, 0.2, 24.6], [3.9, 3.4, 3.5, 2.9])
        .limb([0.1, 0.0, 19.2], [2.9, 2.4, 2.6, 2.3])
        .bound_to(Knee)
        .limb([0.0, 0.0, 16.5], [2.3, 2.0, 2.1, 2.0])
        .bound_to(Shin)
        .limb([0.0, 0.0, 14.0], [2.6, 2.6, 2.5, 2.3])
        .tilt(0.0, -14.0)
        .limb([-0.1, 0.1, 11.0], [2.7, 3.7, 3.0, 2.6])
        .pull(0, [0.3, 0.0, 0.0])
        .limb([0.0, 0.0, 6.2], [2.1, 2.1, 1.9, 1.8])
        .bound_between(Shin, Foot, 0.4)
        .limb([0.1, 0.0, 3.7], [2.9, 2.8, 2.5, 2.3])
        .tilt(0.0, -10.0)
        .hidden_tip([0.0, 0.0, 3.0]);
    let hip_plate = Loft::mirrored(Thigh, SQUARE, paint::hip_plate)
        .tip([-0.6, 0.0, 3.9])
        .ring(2.8, [0.5, 1.2, 2.1])
        .ring(-1.4, [0.8, 1.2, 2.3])
        .tip([-0.1, 0.0, -4.2])
        .place([0.0, 3.0, 80.0], [0.5, 3.4, 26.4])
        .crease(45.0);
    let knee = Loft::mirrored(Knee, HEXAGON, paint::knee)
        .limb([0.0, 0.0, -1.6], [2.9, 2.6, 2.3, 2.3])
        .limb([0.0, 0.0, 0.7], [2.3, 2.0, 1.55, 1.55])
        .tip([0.2, 0.0, 1.4])
        .place([0.0, -90.0, 180.0], [2.7, 0.0, 16.7])
        .crease(35.0);
    let boot = Loft::mirrored(Foot, SOLE, paint::boot)
        .tip([-3.2, 0.0, 1.4])
        .across(-2.8, [0.0, 4.0, 1.9])
        .across(1.4, [0.0, 4.9, 2.35])
        .bound_between(Foot, Toe, 0.5)
        .across(4.0, [0.0, 3.0, 2.5])
        .bound_to(Toe)
        .across(6.7, [0.0, 2.2, 1.7])
        .tip([7.4, 0.0, 0.7]);
    let pouch = Loft::mirrored(Pelvis, SQUARE, paint::pouch)
        .tip([0.0, 0.0, 1.7])
        .ring(1.5, [0.9, 0.9, 1.35])
        .ring(-1.5, [0.8, 0.9, 1.25])
        .tip([0.0, 0.0, -1.6])
        .place([0.0, -6.0, 140.0], [-3.7, 3.9, 32.4]);
    vec![pelvis, leg, hip_plate, knee, boot, pouch]
}

fn torso() -> Vec<Loft> {
    let trunk = Loft::centered(Waist, BARREL, paint::trunk)
        .hidden_tip([0.0, 0.0, 31.8])
        .ring(33.4, [3.6, 3.5, 4.1])
        .bound_between(Waist, Chest, 0.4)
        .ring(36.3, [3.8, 3.2, 4.6])
        .bound_to(Chest)
        .ring(39.2, [4.2, 3.7, 5.4])
        .pull(0, [0.0, 0.0, 1.0])
        .ring(38.8, [4.9, 4.2, 6.0])
        .pull(0, [0.3, 0.0, 1.3])
        .pull(1, [0.0, 0.0, 0.5])
        .ring(42.8, [6.2, 4.9, 7.1])
        .ring(45.8, [5.4, 4.9, 7.4])
        .ring(48.2, [3.4, 4.0, 5.6])
        .tilt(0.0, 9.0)
        .ring(49.7, [3.3, 3.9, 3.7])
        .tilt(0.0, 17.0)
        .hidden_tip([0.0, 0.0, 48.2])
        .texel_density(1.1);
    let pack = Loft::centered(Chest, SLAB, paint::pack)
        .tip([0.0, 0.0, 38.4])
        .ring(38.8, [1.5, 1.0, 2.4])
        .ring(42.5, [1.5, 2.3, 3.6])
        .ring(47.2, [1.5, 2.0, 3.8])
        .tip([0.6, 0.0, 48.7])
        .place([0.0; 3], [-5.3, 0.0, 0.0])
        .crease(32.0);
    let jet = Loft::mirrored(Chest, HEXAGON, paint::jet)
        .tip([0.0, 0.0, 5.2])
        .ring(4.2, [1.45, 1.45, 1.25])
        .ring(-2.2, [1.7, 1.7, 1.5])
        .ring(-4.0, [1.3, 1.3, 1.1])
        .tip([0.0, 0.0, -3.2])
        .place([-8.0, 4.0, 0.0], [-6.2, 4.0, 44.6])
        .crease(70.0);
    let shoulder_plate = Loft::mirrored(Shoulder, DOME, paint::shoulder_plate)
        .tip([0.0, 0.4, 3.7])
        .limb([0.0, 0.7, 2.9], [2.7, 2.7, 2.2, 2.3])
        .tilt(-12.0, 0.0)
        .limb([0.0, 0.9, 0.9], [3.8, 3.8, 3.2, 2.9])
        .tilt(-20.0, 0.0)
        .limb([0.0, 1.0, -0.8], [3.7, 3.7, 3.6, 2.7])
        .tilt(-24.0, 0.0)
        .hidden_tip([0.0, 0.3, 0.0]);
    let arm_plate = Loft::mirrored(UpperArm, ROUND, paint::arm_plate)
        .limb([0.0, 0.1, -0.6], [2.5, 2.5, 2.6, 1.2])
        .limb([0.0, 0.3, -3.4], [3.05, 2.95, 3.0, 1.6])
        .tilt(-20.0, 0.0)
        .hidden_tip([0.0, 0.0, -2.8]);
    let arm = Loft::mirrored(UpperArm, ROUND, paint::arm)
        .limb([0.0, 0.0, 1.0], [2.0, 2.0, 1.9, 2.0])
        .limb([0.0, 0.0, -4.6], [2.7, 2.5, 2.3, 2.1])
        .limb([0.0, 0.0, -7.4], [1.9, 2.0, 1.8, 1.7])
        .bound_to(Elbow)
        .limb([0.0, 0.0, -9.2], [1.6, 2.3, 1.8, 1.7])
        .bound_to(Forearm)
        .limb([0.0, 0.0, -11.4], [2.2, 2.6, 2.5, 2.1])
        .tilt(0.0, 18.0)
        .limb([0.0, 0.0, -17.2], [1.7, 1.7, 1.65, 1.55])
        .hidden_tip([0.0, 0.0, -17.4]);
    [trunk, pack, jet, shoulder_plate, arm_plate, arm].into_iter().chain(hand::lofts(HAND_SCALE)).collect()
}

#[rustfmt::skip]
fn head() -> Vec<Loft> {
    // Each line is a section from the nose round to the nape: neck, jaw, cheek, visor, brow and crown.
    let helmet = Loft::centered(Head, BARREL, paint::helmet)
        .ring(-2.4, [1.7, 2.1, 1.9])
        .ring(0.9, [1.8, 2.0, 1.9])
        .outline(&[[3.9, 0.0, -0.7], [3.5, 0.85, -0.6], [1.7, 1.9, 0.1], [-0.2, 2.45, 0.7], [-1.9, 2.3, 1.0], [-2.9, 1.2, 1.1], [-3.1, 0.0, 1.1]])
        .outline(&[[4.5, 0.0, 1.3], [4.0, 1.1, 1.3], [2.2, 2.5, 1.8], [-0.1, 2.95, 2.0], [-2.0, 2.6, 2.2], [-3.1, 1.4, 2.2], [-3.4, 0.0, 2.2]])
        .outline(&[[4.1, 0.0, 2.4], [3.6, 1.4, 2.7], [2.1, 2.7, 3.2], [-0.1, 3.05, 3.5], [-2.1, 2.6, 3.5], [-3.2, 1.4, 3.5], [-3.5, 0.0, 3.5]])
        .outline(&[[3.8, 0.0, 4.1], [3.3, 1.4, 4.3], [1.9, 2.6, 4.6], [-0.1, 3.0, 4.6], [-2.1, 2.6, 4.4], [-3.2, 1.4, 4.3], [-3.5, 0.0, 4.3]])
        .outline(&[[4.7, 0.0, 4.15], [4.0, 1.65, 4.45], [2.3, 2.95, 4.8], [-0.1, 3.2, 5.0], [-2.1, 2.7, 4.9], [-3.3, 1.45, 4.8], [-3.6, 0.0, 4.8]])
        .ring(6.5, [3.2, 3.1, 2.6])
        .ring(7.4, [1.7, 2.0, 1.5])
        .tip([-0.2, 0.0, 7.7])
        .texel_density(1.7);
    let crest = Loft::centered(Head, HEXAGON, paint::crest)
        .tip([4.3, 0.0, 5.3])
        .across(2.6, [5.8, 7.6, 0.55])
        .across(-1.2, [6.5, 8.5, 0.6])
        .across(-3.6, [5.0, 7.8, 0.5])
        .tip([-4.4, 0.0, 7.2])
        .crease(40.0)
        .texel_density(1.3);
    let ear = Loft::mirrored(Head, HEXAGON, paint::ear)
        .ring(-0.6, [1.7, 1.7, 1.5])
        .ring(0.6, [1.25, 1.25, 1.1])
        .tip([0.0, 0.0, 0.75])
        .place([-90.0, 0.0, 0.0], [-0.5, 3.0, 3.2])
        .texel_density(1.5);
    vec![helmet, crest, ear]
}
