//! Wisp: a slender android in a porcelain shell, with a swept crest, vanes on its back and bladed feet.

mod paint;

use super::{Character, hand};
use crate::mesh::loft::*;
use crate::paint::Palette;
use crate::rig::{Bone, Bone::*, Build};
use glam::vec3;

const HAND: [f32; 3] = [0.74, 0.78, 0.88];

pub fn character() -> Character {
    let skin = |armour, trim, suit, glow| Palette { armour, trim, suit, glow, ..Palette::STEEL };
    Character {
        name: "wisp",
        keywords: "sex n\nfootsteps energy",
        build: Build {
            hip: vec3(0.0, 2.8, 32.2),
            knee_height: 19.6,
            ankle_height: 6.0,
            ball: 3.2,
            waist_height: 37.0,
            shoulder: vec3(-0.3, 5.2, 46.6),
            upper_arm: 8.8,
            forearm: 8.4,
            fist: hand::fist(HAND),
            neck: vec3(0.3, 0.0, 50.8),
            hold: vec3(6.0, -4.4, 2.2),
            straddle: -0.2,
            swagger: 0.5,
        },
        parts: [legs(), torso(), head()],
        skins: [
            ("default", skin(0xe8e4ee, 0x9462dc, 0x767090, 0xb8ff48)),
            ("gold", skin(0xe6c260, 0xf0ead8, 0x78727c, 0xb890ff)),
            ("green", skin(0x58b874, 0xe2ecd0, 0x62787a, 0xfff060)),
        ],
    }
}

/// A flat, pointed blade that grows along +Z and is broad along X.
fn blade(bone: Bone, length: f32, breadth: f32) -> Loft {
    Loft::pair(bone, DIAMOND, paint::blade)
        .limb([0.0, 0.0, 0.0], [0.5, 0.5, 0.45, 0.45])
        .limb([0.0, 0.0, 3.2], [1.0, 1.7, 0.6, 0.6])
        .limb([0.2, 0.0, 7.0], [0.7, 1.0, 0.4, 0.4])
        .tip([0.9, 0.0, 11.0])
        .scale([breadth, 1.0, length / 11.0])
        .crease(70.0)
        .detail(0.9)
}

fn legs() -> Vec<Loft> {
    let pelvis = Loft::centre(Pelvis, DOME, paint::pelvis)
        .tip([0.2, 0.0, 29.0])
        .ring(30.0, [2.2, 2.5, 1.3])
        .ring(33.0, [3.0, 3.7, 3.9])
        .ring(36.0, [2.8, 3.0, 3.9])
        .pull(0, [0.0, 0.0, -1.0])
        .ring(37.3, [2.3, 2.4, 2.5])
        .plug([0.0, 0.0, 37.4]);
    let leg = Loft::pair(Pelvis, ROUND, paint::leg)
        .limb([0.0, -0.4, 35.0], [1.7, 2.0, 1.7, 1.4])
        .shared(Hip, Thigh, 0.3)
        .limb([0.0, 0.1, 31.6], [2.9, 3.2, 2.8, 2.3])
        .tilt(18.0, 0.0)
        .on(Thigh)
        .limb([0.2, 0.2, 27.4], [3.1, 2.6, 2.6, 2.2])
        .limb([0.1, 0.0, 21.8], [1.9, 1.5, 1.6, 1.5])
        .on(Knee)
        .limb([0.0, 0.0, 19.6], [1.5, 1.3, 1.35, 1.3])
        .on(Shin)
        .limb([0.0, 0.0, 17.6], [1.8, 1.7, 1.6, 1.5])
        .limb([-0.1, 0.1, 14.6], [1.7, 2.9, 2.0, 1.7])
        .limb([0.0, 0.0, 8.6], [1.1, 1.1, 1.0, 0.95])
        .shared(Shin, Foot, 0.5)
        .limb([0.0, 0.0, 6.0], [1.2, 1.5, 1.15, 1.1])
        .tilt(0.0, -15.0)
        .plug([0.3, 0.0, 5.0]);
    let foot = Loft::pair(Foot, SOLE, paint::foot)
        .tip([-2.6, 0.0, 5.2])
        .across(-0.5, [3.2, 6.9, 1.4])
        .tilt(0.0, 20.0)
        .across(1.7, [0.0, 4.9, 1.5])
        .shared(Foot, Toe, 0.5)
        .across(3.2, [0.0, 2.9, 1.75])
        .on(Toe)
        .across(5.6, [0.0, 1.4, 1.15])
        .tip([7.4, 0.0, 0.1]);
    let knee = blade(Knee, 7.0, 0.9).place([0.0, 13.0, 0.0], [0.3, 0.0, 17.2]);
    let spur = blade(Shin, 8.0, 0.8).place([0.0, -30.0, 0.0], [-0.6, 0.0, 7.0]);
    let skirt = blade(Hip, 9.5, 1.5).place([-156.0, 12.0, 0.0], [-0.2, 1.2, 36.0]);
    vec![pelvis, leg, foot, knee, spur, skirt]
}

fn torso() -> Vec<Loft> {
    let trunk = Loft::centre(Waist, BARREL, paint::trunk)
        .plug([0.0, 0.0, 35.4])
        .ring(36.6, [2.1, 2.1, 2.2])
        .shared(Waist, Chest, 0.5)
        .ring(39.2, [2.1, 1.8, 2.3])
        .on(Chest)
        .ring(41.8, [2.9, 2.5, 3.5])
        .pull(0, [0.0, 0.0, -0.9])
        .ring(44.4, [4.3, 3.1, 4.5])
        .pull(0, [0.4, 0.0, -0.4])
        .ring(47.2, [3.0, 3.1, 4.9])
        .ring(48.7, [1.5, 2.1, 2.4])
        .tilt(0.0, 12.0)
        .tip([0.0, 0.0, 49.2])
        .detail(1.15);
    let shoulder = Loft::pair(Shoulder, ROUND, paint::shoulder)
        .plug([0.0, 0.0, -2.2])
        .ring(-0.9, [2.1, 2.1, 1.6])
        .ring(1.4, [2.3, 2.3, 1.9])
        .limb([-0.2, -0.5, 3.2], [1.1, 1.1, 0.8, 0.8])
        .tip([-0.6, -1.3, 5.4])
        .place([-84.0, 0.0, 0.0], [0.0, 0.2, 0.6])
        .crease(70.0);
    let arm = Loft::pair(UpperArm, ROUND, paint::arm)
        .limb([0.0, 0.0, 0.4], [1.3, 1.3, 1.1, 1.2])
        .limb([0.0, 0.0, -4.0], [1.7, 1.6, 1.35, 1.25])
        .limb([0.0, 0.0, -7.3], [1.2, 1.2, 1.0, 1.0])
        .on(Elbow)
        .limb([0.0, 0.0, -8.8], [1.0, 1.4, 1.05, 1.0])
        .on(Forearm)
        .limb([0.0, 0.0, -11.4], [1.7, 1.9, 1.6, 1.35])
        .limb([0.0, 0.0, -16.9], [1.05, 1.05, 0.9, 0.85])
        .plug([0.0, 0.0, -17.0])
        .crease(80.0);
    let elbow = blade(Forearm, 8.5, 0.8).place([-8.0, -14.0, 0.0], [-0.7, 0.6, -14.4]);
    let upper_vane = blade(Wing, 14.5, 1.9).place([0.0, 48.0, 128.0], [0.0; 3]);
    let lower_vane = blade(Wing, 11.5, 1.4).place([0.0, 116.0, 132.0], [0.0; 3]);
    let parts = [trunk, shoulder, arm, elbow, upper_vane, lower_vane];
    parts.into_iter().chain(hand::lofts(HAND)).collect()
}

fn head() -> Vec<Loft> {
    // The sections lean back more and more, from the neck and the chin to the end of the long skull.
    let skull = Loft::centre(Head, BARREL, paint::skull)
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
        .detail(1.7);
    let antenna = blade(Head, 8.5, 0.75).place([-16.0, -52.0, 0.0], [0.5, 2.1, 2.3]).detail(1.3);
    vec![skull, antenna]
}
