//! How long it takes until moving materials look as they did.

use std::f32::consts::TAU;

use md3::material::{AlphaGen, Deform, Map, Material, RgbGen, Stage, TcMod, Wave};

use crate::platform::pictures::GIF_FPS;

const MIN_SECONDS: u32 = 1;
const MAX_SECONDS: u32 = 10;
/// A loop may jump by this part of a cycle, and nobody will see it.
const UNSEEN_JUMP: f32 = 0.015;

/// The seconds of the shortest GIF that joins up or, if none does, of the one that jumps least; `None` if nothing
/// moves.
pub(super) fn of<'a>(materials: impl Iterator<Item = &'a Material>) -> Option<f32> {
    let mut frequencies = Vec::new();
    for material in materials {
        frequencies.extend(material.deforms.iter().map(deform_frequency));
        frequencies.extend(material.stages.iter().flat_map(stage_frequencies));
    }
    frequencies.retain(|frequency| frequency.is_normal());
    if frequencies.is_empty() {
        return None;
    }
    let lengths =
        (MIN_SECONDS * GIF_FPS..=MAX_SECONDS * GIF_FPS).map(|pictures| pictures as f32 / GIF_FPS as f32);
    lengths.min_by(|&a, &b| jump(&frequencies, a).total_cmp(&jump(&frequencies, b)))
}

/// The greatest part of a cycle by which any motion jumps when a loop of that length starts over. Jumps that are too
/// small to see count as equal.
fn jump(frequencies: &[f32], seconds: f32) -> f32 {
    let cycles = frequencies.iter().map(|frequency| frequency * seconds);
    cycles.map(|cycles| (cycles - cycles.round()).abs()).fold(UNSEEN_JUMP, f32::max)
}

// Each frequency below is in cycles a second, and is 0 for what does not move.

fn wave_frequency(wave: Wave) -> f32 {
    if wave.amplitude == 0.0 { 0.0 } else { wave.frequency }
}

fn deform_frequency(deform: &Deform) -> f32 {
    match *deform {
        Deform::Wave { wave, .. } | Deform::Move { wave, .. } => wave_frequency(wave),
        Deform::Bulge { speed, .. } => speed / TAU,
        Deform::Normal { frequency, .. } => frequency,
        _ => 0.0,
    }
}

fn stage_frequencies(stage: &Stage) -> Vec<f32> {
    let mut frequencies = Vec::new();
    if let Map::Animated { fps, images } = &stage.map
        && images.len() > 1
    {
        frequencies.push(fps / images.len() as f32);
    }
    if let RgbGen::Wave(wave) = stage.rgb_gen {
        frequencies.push(wave_frequency(wave));
    }
    if let AlphaGen::Wave(wave) = stage.alpha_gen {
        frequencies.push(wave_frequency(wave));
    }
    for tc_mod in &stage.tc_mods {
        match *tc_mod {
            TcMod::Scroll(speeds) => frequencies.extend(speeds),
            TcMod::Rotate(degrees_per_second) => frequencies.push(degrees_per_second / 360.0),
            TcMod::Stretch(wave) | TcMod::Turbulent(wave) => frequencies.push(wave_frequency(wave)),
            _ => {}
        }
    }
    frequencies
}
