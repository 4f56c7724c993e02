//! The painter's tools.
//!
//! A [`Painter`] is called for each spot of a surface, and lays strokes on it in order, later ones over earlier. Wherever
//! a stroke takes a `shape`, that is the spot's signed distance to the shape: see [`super::shapes`].

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Layers, Paint, noise};
use crate::math::{cos_turns, lerp, smoothstep};

/// Half the width of a stroke's anti-aliased edge, in units.
const SOFTNESS: f32 = 0.03;

/// Paints one spot of a loft or of a flat texture.
pub type Painter = fn(&mut Brush);

/// One spot of a surface, and what has been laid on it so far.
pub struct Brush<'a> {
    /// The spot, where it was modelled.
    pub at: Vec3,
    layers: Layers,
    /// The spot's distance from the start of its loft.
    along: f32,
    /// The distance of each of the loft's sections from its start.
    section_distances: &'a [f32],
    /// How much of any stroke lands, from 0 to 1. [`within`](Self::within) sets it.
    mask: f32,
}

/// # Where the spot is
impl<'a> Brush<'a> {
    /// What `painter` lays on the spot `at`. A flat texture is no loft, and has no distances to give.
    pub fn run(painter: Painter, at: Vec3, along: f32, section_distances: &'a [f32]) -> Layers {
        let mut brush = Self { at, layers: Layers::BLANK, along, section_distances, mask: 1.0 };
        painter(&mut brush);
        brush.layers
    }

    /// The spot seen from the front or the back: y and z.
    pub fn front(&self) -> Vec2 {
        vec2(self.at.y, self.at.z)
    }

    /// The spot seen from the side: x and z.
    pub fn side(&self) -> Vec2 {
        vec2(self.at.x, self.at.z)
    }

    /// The spot seen from above: x and y.
    pub fn top(&self) -> Vec2 {
        vec2(self.at.x, self.at.y)
    }

    /// The spot on an unrolled cylinder: the way round from the front, positive outward, and z. A shape that is drawn
    /// on its `abs()` shows on both sides.
    pub fn unrolled(&self, radius: f32) -> Vec2 {
        vec2(libm::atan2f(self.at.y, self.at.x) * radius, self.at.z)
    }

    /// The shape of all that comes before section `index` of the loft. Sections count from 0, tips included.
    pub fn before(&self, index: usize) -> f32 {
        self.along - self.section_distances[index]
    }

    /// The shape of everything between two sections of the loft.
    pub fn span(&self, from: usize, to: usize) -> f32 {
        self.before(to).max(-self.before(from))
    }
}

/// # Plain strokes
impl Brush<'_> {
    /// How much of a stroke of this shape lands on the spot, from 0 to 1.
    fn cover(&self, shape: f32) -> f32 {
        smoothstep(SOFTNESS, -SOFTNESS, shape) * self.mask
    }

    /// Confines `strokes` to a shape.
    pub fn within(&mut self, shape: f32, strokes: impl FnOnce(&mut Self)) {
        let outer_mask = self.mask;
        self.mask = self.cover(shape);
        if self.mask > 0.0 {
            strokes(self);
        }
        self.mask = outer_mask;
    }

    /// Mixes `paint` in by `amount`.
    pub fn wash(&mut self, amount: f32, paint: Paint) {
        let amount = amount * self.mask;
        for share in &mut self.layers.paints {
            *share *= 1.0 - amount;
        }
        self.layers.paints[paint as usize] += amount;
    }

    /// Covers everything with `paint`, and keeps the relief.
    pub fn fill(&mut self, paint: Paint) {
        self.wash(1.0, paint);
    }

    /// Recolours a shape, and keeps its relief.
    pub fn coat(&mut self, shape: f32, paint: Paint) {
        self.wash(smoothstep(SOFTNESS, -SOFTNESS, shape), paint);
    }

    /// Multiplies the brightness by `tone`, as far as `amount` says.
    pub fn shade(&mut self, amount: f32, tone: f32) {
        self.layers.tone *= lerp(1.0, tone, amount * self.mask);
    }

    /// Adds relief.
    pub fn raise(&mut self, height: f32) {
        self.layers.height += height * self.mask;
    }

    /// Replaces whatever is in a shape with bare `paint`.
    fn clear(&mut self, shape: f32, paint: Paint) {
        let cover = self.cover(shape);
        self.coat(shape, paint);
        self.layers.tone = lerp(self.layers.tone, 1.0, cover);
        self.layers.height *= 1.0 - cover;
        self.layers.edge *= 1.0 - cover;
        self.layers.halo *= 1.0 - cover;
    }
}

/// # Details
impl Brush<'_> {
    /// A raised plate with a bright bevel and a slight crown, which casts a shadow round itself.
    pub fn plate(&mut self, shape: f32, paint: Paint) {
        self.shade(smoothstep(0.55, 0.0, shape), 0.72);
        self.shade(smoothstep(0.2, 0.04, shape), 0.5);
        self.clear(shape, paint);
        self.raise(0.13 * smoothstep(0.08, -0.24, shape) + 0.16 * smoothstep(0.4, -1.4, shape));
        self.layers.edge += self.cover(shape) * smoothstep(-0.28, -0.08, shape);
    }

    /// A recess with a bright lip.
    pub fn inset(&mut self, shape: f32, paint: Paint) {
        self.layers.edge += 0.6 * self.mask * smoothstep(0.2, 0.05, shape);
        self.clear(shape, paint);
        self.raise(-0.12 * smoothstep(0.12, -0.12, shape));
        self.shade(smoothstep(SOFTNESS, -SOFTNESS, shape) * smoothstep(-0.35, 0.0, shape), 0.5);
    }

    /// A panel line along a shape's outline.
    pub fn seam(&mut self, shape: f32) {
        self.raise(-0.06 * smoothstep(0.17, 0.0, shape.abs()));
        self.shade(smoothstep(0.11, 0.03, shape.abs()), 0.42);
    }

    /// A lamp in a dark rim, which spills light round itself.
    pub fn glow(&mut self, shape: f32) {
        self.inset(shape - 0.1, Paint::Rubber);
        self.clear(shape, Paint::Glow);
        self.layers.halo += self.mask * smoothstep(0.8, -0.1, shape);
        self.layers.core += self.mask * smoothstep(0.0, -0.4, shape);
    }

    /// A metal stud at `center`. `at` is the spot in the same view.
    pub fn rivet(&mut self, at: Vec2, center: [f32; 2]) {
        let distance = at.distance(center.into());
        self.shade(smoothstep(0.36, 0.18, distance), 0.5);
        self.clear(distance - 0.19, Paint::Metal);
        self.raise(0.14 * smoothstep(0.27, 0.0, distance));
    }

    /// A rounded form such as a muscle, fullest `depth` inside its shape, with a shadow along its outline.
    pub fn swell(&mut self, shape: f32, depth: f32) {
        let inside = (-shape / depth).clamp(0.0, 1.0);
        self.raise(0.32 * depth * inside * (2.0 - inside));
        self.shade(smoothstep(0.35, 0.0, shape.abs()), 0.78);
    }

    /// Ridges across `coordinate`, as on a flexible joint or a grille.
    pub fn ribs(&mut self, coordinate: f32, period: f32) {
        let crest = cos_turns(coordinate / period / 2.0).abs();
        self.raise(0.2 * period * crest);
        self.shade(smoothstep(0.55, 0.0, crest), 0.55);
    }

    /// The sole of a boot whose bottom is at z = 0. It is pale, since a runner is mostly seen from behind.
    pub fn sole(&mut self, thickness: f32) {
        self.plate(self.at.z - thickness, Paint::Rubber);
        self.within(self.at.z - 0.6 * thickness, |brush| {
            brush.coat(brush.at.z - 0.03, Paint::Metal);
            brush.ribs(brush.at.x - 0.4 * brush.at.y.abs(), 1.6 * thickness);
        });
    }

    /// Creases in cloth, running round a limb.
    pub fn folds(&mut self, amount: f32) {
        let slanted = self.at + Vec3::Z * (0.3 * self.at.x + 0.5 * noise(self.at * 0.5));
        let ridge = 1.0 - 2.0 * noise(slanted * vec3(0.28, 0.28, 1.05)).abs();
        self.raise(0.13 * amount * ridge);
        self.shade(amount * smoothstep(0.6, -0.6, ridge), 0.8);
    }
}
