//! How long it takes until moving materials look as they did.

use std::f32::consts::TAU;

use md3::material::{AlphaGen, Deform, Map, Material, RgbGen, TcMod, Wave};

use crate::platform::pictures::GIF_FPS;

const SHORTEST_SECONDS: u32 = 1;
const LONGEST_SECONDS: u32 = 10;
/// A loop may jump by this part of a cycle, and nobody will see it.
const UNSEEN_JUMP: f32 = 0.015;

/// The shortest loop that joins up or, if none does, the one with the least jump. `None` if nothing moves.
pub(super) fn of<'a>(materials: impl Iterator<Item = &'a Material>) -> Option<f32> {
    let mut frequencies: Vec<_> = materials.flat_map(frequencies).collect();
    frequencies.retain(|frequency| frequency.is_normal());
    let jump = |seconds: f32| {
        let cycles = frequencies.iter().map(|frequency| frequency * seconds);
        cycles.map(|cycles| (cycles - cycles.round()).abs()).fold(UNSEEN_JUMP, f32::max)
    };
    let lengths =
        (SHORTEST_SECONDS * GIF_FPS..=LONGEST_SECONDS * GIF_FPS).map(|count| count as f32 / GIF_FPS as f32);
    lengths.min_by(|&a, &b| jump(a).total_cmp(&jump(b))).filter(|_| !frequencies.is_empty())
}

/// Of each of its motions, in cycles a second. Some may be 0.
fn frequencies(material: &Material) -> Vec<f32> {
    let of_wave = |wave: Wave| if wave.amplitude == 0.0 { 0.0 } else { wave.frequency };
    let of_deform = |deform: &Deform| match *deform {
        Deform::Wave { wave, .. } | Deform::Move { wave, .. } => of_wave(wave),
        Deform::Bulge { speed, .. } => speed / TAU,
        Deform::Normal { frequency, .. } => frequency,
        _ => 0.0,
    };
    let mut all: Vec<_> = material.deforms.iter().map(of_deform).collect();
    for stage in &material.stages {
        if let Map::Animated { fps, images } = &stage.map
            && images.len() > 1
        {
            all.push(fps / images.len() as f32);
        }
        if let RgbGen::Wave(wave) = stage.rgb_gen {
            all.push(of_wave(wave));
        }
        if let AlphaGen::Wave(wave) = stage.alpha_gen {
            all.push(of_wave(wave));
        }
        all.extend(stage.tc_mods.iter().flat_map(|tc_mod| match *tc_mod {
            TcMod::Scroll(speeds) => speeds,
            TcMod::Rotate(degrees) => [degrees / 360.0, 0.0],
            TcMod::Stretch(wave) | TcMod::Turbulent(wave) => [of_wave(wave), 0.0],
            _ => [0.0; 2],
        }));
    }
    all
}
