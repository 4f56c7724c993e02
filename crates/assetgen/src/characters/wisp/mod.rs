//! Wisp: a slender android in a porcelain shell, with a swept crest, vanes on its back and bladed feet.

mod paint;

use glam::vec3;

use super::{Character, Skin, hand};
use crate::mesh::loft::*;
use crate::paint::Palette;
use crate::rig::{Bone, Bone::*, Proportions};

/// The size of the shared fist, along each axis.
const HAND_SCALE: [f32; 3] = [0.74, 0.78, 0.88];

const SKINS: [Skin; 3] = [
    Skin {
        name: "default",
        palette: Palette {
            armour: 0xe8e4ee,
            trim: 0x9462dc,
            suit: 0x767090,
            glow: 0xb8ff48,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "gold",
        palette: Palette {
            armour: 0xe6c260,
            trim: 0xf0ead8,
            suit: 0x78727c,
            glow: 0xb890ff,
            ..Palette::STEEL
        },
    },
    Skin {
        name: "green",
        palette: Palette {
            armour: 0x58b874,
            trim: 0xe2ecd0,
            suit: 0x62787a,
            glow: 0xfff060,
            ..Palette::STEEL
        },
    },
];

pub fn character() -> Character {
    Character {
        name: "wisp",
        keywords: "sex n\nfootsteps energy",
        proportions: Proportions {
            hip: vec3(0.0, 2.8, 32.2),
            knee_height: 19.6,
            ankle_height: 6.0,
            ankle_to_ball: 3.2,
            waist_height: 37.0,
            shoulder: vec3(-0.3, 5.2, 46.6),
            upper_arm_length: 8.8,
            forearm_length: 8.4,
            fist: hand::fist(HAND_SCALE),
            neck: vec3(0.3, 0.0, 50.8),
            weapon_grip: vec3(6.0, -4.4, 2.2),
            straddle: -0.2,
            swagger: 0.5,
        },
        parts: [legs(), torso(), head()],
        skins: SKINS,
    }
}

/// A flat, pointed blade that grows along +Z and is broad along X.
fn blade(bone: Bone, length: f32, breadth: f32) -> Loft {
    Loft::mirrored(bone, DIAMOND, paint::blade)
        .limb([0.0, 0.0, 0.0], [0.5, 0.5, 0.45, 0.45])
        .limb([0.0, 0.0, 3.2], [1.0, 1.7, 0.6, 0.6])
        .limb([0.2, 0.0, 7.0], [0.7, 1.0, 0.4, 0.4])
        .tip([0.9, 0.0, 11.0])
        .scale([breadth, 1.0, length / 11.0])
        .crease(70.0)
        .texel_density(0.9)
}

fn legs() -> Vec<Loft> {
    let pelvis = Loft::centered(Pelvis, DOME, paint::pelvis)
        .tip([0.2, 0.0, 29.0])
        .ring(30.0, [2.2, 2.5, 1.3])
        .ring(33.0, [3.0, 3.7, 3.9])
        .ring(36.0, [2.8, 3.0, 3.9])
        .pull(0, [0.0, 0.0, -1.0])
        .ring(37.3, [2.3, 2.4, 2.5])
        .hidden_tip([0.0, 0.0, 37.4]);
    let leg = Loft::mirrored(Pelvis, ROUND, paint::leg)
        .limb([0.0, -0.4, 35.0], [1.7, 2.0, 1.7, 1.4])
        .bound_between(Hip, Thigh, 0.3)
        .limb([0.0, 0.1, 31.6], [2.9, 3.2, 2.8, 2.3])
        .tilt(18.0, 0.0)
        .bound_to(Thigh)
        .limb([0.2, 0.2, 27.4], [3.1, 2.6, 2.6, 2.2])
        .limb([0.1, 0.0, 21.8], [1.9, 1.5, 1.6, 1.5])
        .bound_to(Knee)
        .limb([0.0, 0.0, 19.6], [1.5, 1.3, 1.35, 1.3])
        .bound_to(Shin)
        .limb([0.0, 0.0, 17.6], [1.8, 1.7, 1.6, 1.5])
        .limb([-0.1, 0.1, 14.6], [1.7, 2.9, 2.0, 1.7])
        .limb([0.0, 0.0, 8.6], [1.1, 1.1, 1.0, 0.95])
        .bound_between(Shin, Foot, 0.5)
        .limb([0.0, 0.0, 6.0], [1.2, 1.5, 1.15, 1.1])
        .tilt(0.0, -15.0)
        .hidden_tip([0.3, 0.0, 5.0]);
    let foot = Loft::mirrored(Foot, SOLE, paint::foot)
        .tip([-2.6, 0.0, 5.2])
        .across(-0.5, [3.2, 6.9, 1.4])
        .tilt(0.0, 20.0)
        .across(1.7, [0.0, 4.9, 1.5])
        .bound_between(Foot, Toe, 0.5)
        .across(3.2, [0.0, 2.9, 1.75])
        .bound_to(Toe)
        .across(5.6, [0.0, 1.4, 1.15])
        .tip([7.4, 0.0, 0.1]);
    let knee = blade(Knee, 7.0, 0.9).place([0.0, 13.0, 0.0], [0.3, 0.0, 17.2]);
    let spur = blade(Shin, 8.0, 0.8).place([0.0, -30.0, 0.0], [-0.6, 0.0, 7.0]);
    let skirt = blade(Hip, 9.5, 1.5).place([-156.0, 12.0, 0.0], [-0.2, 1.2, 36.0]);
    vec![pelvis, leg, foot, knee, spur, skirt]
}

fn torso() -> Vec<Loft> {
    let trunk = Loft::centered(Waist, BARREL, paint::trunk)
        .hidden_tip([0.0, 0.0, 35.4])
        .ring(36.6, [2.1, 2.1, 2.2])
        .bound_between(Waist, Chest, 0.5)
        .ring(39.2, [2.1, 1.8, 2.3])
        .bound_to(Chest)
        .ring(41.8, [2.9, 2.5, 3.5])
        .pull(0, [0.0, 0.0, -0.9])
        .ring(44.4, [4.3, 3.1, 4.5])
        .pull(0, [0.4, 0.0, -0.4])
        .ring(47.2, [3.0, 3.1, 4.9])
        .ring(48.7, [1.5, 2.1, 2.4])
        .tilt(0.0, 12.0)
        .tip([0.0, 0.0, 49.2])
        .texel_density(1.15);
    let shoulder = Loft::mirrored(Shoulder, ROUND, paint::shoulder)
        .hidden_tip([0.0, 0.0, -2.2])
        .ring(-0.9, [2.1, 2.1, 1.6])
        .ring(1.4, [2.3, 2.3, 1.9])
        .limb([-0.2, -0.5, 3.2], [1.1, 1.1, 0.8, 0.8])
        .tip([-0.6, -1.3, 5.4])
        .place([-84.0, 0.0, 0.0], [0.0, 0.2, 0.6])
        .crease(70.0);
    let arm = Loft::mirrored(UpperArm, ROUND, paint::arm)
        .limb([0.0, 0.0, 0.4], [1.3, 1.3, 1.1, 1.2])
        .limb([0.0, 0.0, -4.0], [1.7, 1.6, 1.35, 1.25])
        .limb([0.0, 0.0, -7.3], [1.2, 1.2, 1.0, 1.0])
        .bound_to(Elbow)
        .limb([0.0, 0.0, -8.8], [1.0, 1.4, 1.05, 1.0])
        .bound_to(Forearm)
        .limb([0.0, 0.0, -11.4], [1.7, 1.9, 1.6, 1.35])
        .limb([0.0, 0.0, -16.9], [1.05, 1.05, 0.9, 0.85])
        .hidden_tip([0.0, 0.0, -17.0])
        .crease(80.0);
    let elbow = blade(Forearm, 8.5, 0.8).place([-8.0, -14.0, 0.0], [-0.7, 0.6, -14.4]);
    let upper_vane = blade(Wing, 14.5, 1.9).place([0.0, 48.0, 128.0], [0.0; 3]);
    let lower_vane = blade(Wing, 11.5, 1.4).place([0.0, 116.0, 132.0], [0.0; 3]);
    let parts = [trunk, shoulder, arm, elbow, upper_vane, lower_vane];
    parts.into_iter().chain(hand::lofts(HAND_SCALE)).collect()
}

fn head() -> Vec<Loft> {
    // The sections lean back more and more, from the neck and the chin to the end of the long skull.
    let skull = Loft::centered(Head, BARREL, paint::skull)
        .ring(-2.8, [1.1, 1.3, 1.15])
        .ring(0.6, [1.0, 1.1, 0.95])
        .ring(0.5, [2.8, 1.3, 1.3])
        .tilt(0.0, 24.0)
        .pull(0, [0.3, 0.0, -0.3])
        .ring(1.8, [3.1, 1.9, 2.05])
        .tilt(0.0, 8.0)
        .pull(0, [0.2, 0.0, 0.0])
        .ring(3.1, [3.2, 2.6, 2.45])
        .tilt(0.0, -6.0)
        .pull(0, [0.2, 0.0, -0.2])
        .ring(4.2, [2.9, 3.3, 2.5])
        .tilt(0.0, -22.0)
        .ring(5.0, [1.2, 4.4, 2.25])
        .tilt(0.0, -44.0)
        .ring(5.5, [-2.2, 5.6, 1.45])
        .tilt(0.0, -68.0)
        .tip([-7.4, 0.0, 5.6])
        .crease(75.0)
        .texel_density(1.7);
    let antenna = blade(Head, 8.5, 0.75).place([-16.0, -52.0, 0.0], [0.5, 2.1, 2.3]).texel_density(1.3);
    vec![skull, antenna]
}
