//! The light that is painted into a texture: warm from above, cool in the shadows, with a sheen on hard things.

use super::brush::Layers;
use super::{Paint, noise};
use crate::math::{mix, ramp};
use glam::{Vec3, vec3};

/// How shiny each [`Paint`] is.
const GLOSS: [f32; Paint::COUNT] = [0.7, 0.55, 0.25, 0.75, 0.25, 0.15, 0.25, 0.1, 0.0];
/// How readily each [`Paint`] chips to bare metal.
const CHIPS: [f32; Paint::COUNT] = [1.0, 0.8, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Normals that catch a highlight, with its strength: front, back and side, all a little above level.
const HIGHLIGHTS: [(Vec3, f32); 3] =
    [(vec3(0.81, 0.38, 0.45), 1.0), (vec3(-0.79, 0.38, 0.48), 0.9), (vec3(0.05, 0.7, 0.71), 0.7)];

/// A texel with everything but its palette.
#[derive(Clone, Copy, Default)]
pub struct Texel {
    paints: [f32; Paint::COUNT],
    diffuse: f32,
    sheen: f32,
    halo: f32,
    core: f32,
}

impl Texel {
    /// A texel of a model, whose `normal` includes the relief.
    pub fn sculpted(layers: &Layers, at: Vec3, normal: Vec3, openness: f32) -> Self {
        let share = |of: [f32; Paint::COUNT]| layers.paints.iter().zip(of).map(|(a, b)| a * b).sum::<f32>();
        let lobes = HIGHLIGHTS.map(|(direction, strength)| (normal.dot(direction), strength));
        let broad = lobes.iter().map(|&(facing, k)| k * ramp(0.45, 1.05, facing)).fold(0.0, f32::max);
        let tight = lobes.iter().map(|&(facing, k)| k * ramp(0.88, 1.02, facing)).fold(0.0, f32::max);
        let mottle = 0.6 * noise(at * 0.7) + 0.4 * noise(at * vec3(2.6, 2.6, 1.1));
        let shadow = mix(0.34, 1.0, ramp(0.1, 0.95, openness)) * layers.tone;
        // Dirt gathers in sheltered places, and runs downward.
        let grime =
            ramp(0.0, 0.9, noise(at * vec3(1.5, 1.5, 0.45) + 3.0) + 0.4 * noise(at * 4.0) + 0.7 - openness);
        let diffuse = (0.73 + 0.17 * normal.z + 0.32 * broad + 0.1 * mottle) * shadow * (1.0 - 0.2 * grime);
        let edge = layers.edge.min(1.0) * (0.6 + 0.4 * normal.z);
        let sheen = share(GLOSS) * (0.36 * tight * (1.0 + 0.5 * mottle) + 0.36 * edge) * shadow;

        let wear = noise(at * 2.9) * 0.55 + noise(at * 0.8 + 7.0) * 0.4 + 0.5 * layers.edge.min(1.0);
        let chipped = 0.7 * share(CHIPS) * ramp(0.62, 0.78, wear);
        let mut paints = layers.paints.map(|share| share * (1.0 - chipped));
        paints[Paint::Metal as usize] += chipped;
        Self { paints, diffuse, sheen, halo: layers.halo, core: layers.core }
    }

    /// A texel of a flat texture, whose relief faces the light by `slope`.
    pub fn flat(layers: &Layers, slope: f32) -> Self {
        let diffuse = (1.0 + 0.3 * slope.clamp(-1.0, 1.0)) * layers.tone;
        Self {
            paints: layers.paints,
            diffuse,
            sheen: 0.05 * layers.edge,
            halo: layers.halo,
            core: layers.core,
        }
    }

    pub fn colour(&self, colours: &[Vec3; Paint::COUNT]) -> Vec3 {
        let (glow, glowing) = (colours[Paint::Glow as usize], self.paints[Paint::Glow as usize]);
        let albedo = colours.iter().zip(self.paints).map(|(colour, share)| *colour * share).sum::<Vec3>()
            - glow * glowing;
        let tint = vec3(0.9, 0.97, 1.12).lerp(vec3(1.02, 1.01, 0.97), ramp(0.2, 1.1, self.diffuse));
        let lit = albedo * tint * self.diffuse + albedo.lerp(Vec3::ONE, 0.65) * self.sheen;
        let lamp = glow * 0.95 + (glow * 0.3 + 0.1) * self.core.min(1.0);
        lit + lamp * glowing + glow * (0.3 * self.halo.min(1.0) * (1.0 - glowing))
    }
}
