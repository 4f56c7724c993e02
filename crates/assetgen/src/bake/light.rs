//! The light that is painted into a texture: warm from above, cool in the shadows, with a sheen on hard things.

use glam::{Vec3, vec3};

use crate::math::{lerp, smoothstep};
use crate::paint::{Layers, Paint, noise};

/// A direction that catches a highlight.
struct Highlight {
    normal: Vec3,
    strength: f32,
}

/// One each for the front, the back and the side, all a little above level.
const HIGHLIGHTS: [Highlight; 3] = [
    Highlight { normal: vec3(0.81, 0.38, 0.45), strength: 1.0 },
    Highlight { normal: vec3(-0.79, 0.38, 0.48), strength: 0.9 },
    Highlight { normal: vec3(0.05, 0.7, 0.71), strength: 0.7 },
];

const SHADOW_TINT: Vec3 = vec3(0.9, 0.97, 1.12);
const LIGHT_TINT: Vec3 = vec3(1.02, 1.01, 0.97);

/// How shiny a paint is.
fn gloss(paint: Paint) -> f32 {
    match paint {
        Paint::Metal => 0.75,
        Paint::Armour => 0.7,
        Paint::Trim => 0.55,
        Paint::Suit | Paint::Rubber | Paint::Flesh => 0.25,
        Paint::Strap => 0.15,
        Paint::Hair => 0.1,
        Paint::Glow => 0.0,
    }
}

/// How readily a paint chips to bare metal.
fn brittleness(paint: Paint) -> f32 {
    match paint {
        Paint::Armour => 1.0,
        Paint::Trim => 0.8,
        _ => 0.0,
    }
}

/// The strongest highlight on a surface with this `normal`. Each rises as the cosine to it goes `from` one value `to`
/// another.
fn highlight(normal: Vec3, from: f32, to: f32) -> f32 {
    let strengths = HIGHLIGHTS.map(|light| light.strength * smoothstep(from, to, normal.dot(light.normal)));
    strengths.into_iter().fold(0.0, f32::max)
}

/// A lit texel, which lacks only a palette.
#[derive(Clone, Copy, Default)]
pub struct Texel {
    /// The share of each [`Paint`].
    paints: [f32; Paint::COUNT],
    /// The light that takes the paint's colour.
    diffuse: f32,
    /// The light that is reflected nearly white.
    sheen: f32,
    /// How much light is spilt here from something that glows.
    halo: f32,
    core: f32,
}

impl Texel {
    /// A texel at a place on a model. `normal` includes the relief, and `openness` is the share of the light that
    /// reaches it.
    pub fn on_model(layers: &Layers, at: Vec3, normal: Vec3, openness: f32) -> Self {
        let mottle = 0.6 * noise(at * 0.7) + 0.4 * noise(at * vec3(2.6, 2.6, 1.1));
        let shadow = lerp(0.34, 1.0, smoothstep(0.1, 0.95, openness)) * layers.tone;
        let edge = layers.edge.min(1.0);

        // Dirt gathers in sheltered places, and runs downward.
        let streaks = noise(at * vec3(1.5, 1.5, 0.45) + 3.0) + 0.4 * noise(at * 4.0);
        let grime = smoothstep(0.0, 0.9, streaks + 0.7 - openness);
        let broad_highlight = highlight(normal, 0.45, 1.05);
        let light = 0.73 + 0.17 * normal.z + 0.32 * broad_highlight + 0.1 * mottle;
        let diffuse = light * shadow * (1.0 - 0.2 * grime);

        // Edges shine the most where they face up.
        let edge_light = edge * (0.6 + 0.4 * normal.z);
        let tight_highlight = highlight(normal, 0.88, 1.02);
        let reflection = 0.36 * tight_highlight * (1.0 + 0.5 * mottle) + 0.36 * edge_light;
        let sheen = layers.mean_over_paints(gloss) * reflection * shadow;

        // Paint chips off in patches, and above all on edges.
        let wear = noise(at * 2.9) * 0.55 + noise(at * 0.8 + 7.0) * 0.4 + 0.5 * edge;
        let chipped = 0.7 * layers.mean_over_paints(brittleness) * smoothstep(0.62, 0.78, wear);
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

    /// The texel's colour, given that of each [`Paint`]. What glows takes no light, and gives its own.
    pub fn color(&self, colors: &[Vec3; Paint::COUNT]) -> Vec3 {
        let glow_color = colors[Paint::Glow as usize];
        let glow_share = self.paints[Paint::Glow as usize];
        let mixed: Vec3 = colors.iter().zip(self.paints).map(|(&color, share)| color * share).sum();
        let albedo = mixed - glow_color * glow_share;

        let tint = SHADOW_TINT.lerp(LIGHT_TINT, smoothstep(0.2, 1.1, self.diffuse));
        let lit = albedo * tint * self.diffuse + albedo.lerp(Vec3::ONE, 0.65) * self.sheen;
        let lamp = glow_color * 0.95 + (glow_color * 0.3 + 0.1) * self.core.min(1.0);
        let spill = glow_color * (0.3 * self.halo.min(1.0) * (1.0 - glow_share));
        lit + lamp * glow_share + spill
    }
}
