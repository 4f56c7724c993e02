//! The painter's tools. A painter is a function that is called for each spot of a surface, and lays strokes on
//! it in order. A stroke's `shape` is the spot's signed distance to it, as in [`super::shapes`].

use super::{Paint, noise};
use crate::math::{cowave, mix, ramp};
use glam::{Vec2, Vec3, vec2, vec3};

/// Half the width of a stroke's anti-aliased edge, in units.
const SOFTNESS: f32 = 0.03;

/// What has been laid on a spot.
#[derive(Clone, Copy, Default)]
pub struct Layers {
    /// The share of each [`Paint`].
    pub paints: [f32; Paint::COUNT],
    /// Relief, in units.
    pub height: f32,
    /// Multiplies the brightness.
    pub tone: f32,
    /// How much of an exposed edge this is: edges catch light and lose paint.
    pub edge: f32,
    /// Light spilt from something that glows.
    pub halo: f32,
    /// The white-hot middle of something that glows.
    pub core: f32,
}

pub struct Brush<'a> {
    /// The spot, where it was modelled.
    pub at: Vec3,
    pub(super) layers: Layers,
    along: f32,
    sections: &'a [f32],
    mask: f32,
}

impl<'a> Brush<'a> {
    pub(super) fn new(at: Vec3, along: f32, sections: &'a [f32]) -> Self {
        Self { at, layers: Layers { tone: 1.0, ..Layers::default() }, along, sections, mask: 1.0 }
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

    /// The spot on an unrolled cylinder: the way round from the front, positive outward, and z.
    pub fn unrolled(&self, radius: f32) -> Vec2 {
        vec2(libm::atan2f(self.at.y, self.at.x) * radius, self.at.z)
    }

    /// The shape of everything before section `index` of the loft.
    pub fn before(&self, index: usize) -> f32 {
        self.along - self.sections[index]
    }

    /// The shape of everything between two sections of the loft.
    pub fn span(&self, from: usize, to: usize) -> f32 {
        self.before(to).max(-self.before(from))
    }

    fn cover(&self, shape: f32) -> f32 {
        ramp(SOFTNESS, -SOFTNESS, shape) * self.mask
    }

    /// Confines `strokes` to a shape.
    pub fn within(&mut self, shape: f32, strokes: impl FnOnce(&mut Self)) {
        let outer = self.mask;
        self.mask = self.cover(shape);
        if self.mask > 0.0 {
            strokes(self);
        }
        self.mask = outer;
    }

    /// Mixes `paint` in by `amount`.
    pub fn wash(&mut self, amount: f32, paint: Paint) {
        let amount = amount * self.mask;
        self.layers.paints.iter_mut().for_each(|share| *share *= 1.0 - amount);
        self.layers.paints[paint as usize] += amount;
    }

    pub fn fill(&mut self, paint: Paint) {
        self.wash(1.0, paint);
    }

    /// Recolours a shape, and keeps its relief.
    pub fn coat(&mut self, shape: f32, paint: Paint) {
        self.wash(ramp(SOFTNESS, -SOFTNESS, shape), paint);
    }

    /// Multiplies the brightness by `tone`, as far as `amount` says.
    pub fn shade(&mut self, amount: f32, tone: f32) {
        self.layers.tone *= mix(1.0, tone, amount * self.mask);
    }

    /// Adds relief.
    pub fn raise(&mut self, height: f32) {
        self.layers.height += height * self.mask;
    }

    /// Replaces whatever is in a shape with bare `paint`.
    fn clear(&mut self, shape: f32, paint: Paint) {
        let cover = self.cover(shape);
        self.coat(shape, paint);
        self.layers.tone = mix(self.layers.tone, 1.0, cover);
        self.layers.height *= 1.0 - cover;
        self.layers.edge *= 1.0 - cover;
        self.layers.halo *= 1.0 - cover;
    }

    /// A raised plate with a bright bevel and a slight crown, which casts a shadow round itself.
    pub fn plate(&mut self, shape: f32, paint: Paint) {
        self.shade(ramp(0.55, 0.0, shape), 0.72);
        self.shade(ramp(0.2, 0.04, shape), 0.5);
        self.clear(shape, paint);
        self.raise(0.13 * ramp(0.08, -0.24, shape) + 0.16 * ramp(0.4, -1.4, shape));
        self.layers.edge += self.cover(shape) * ramp(-0.28, -0.08, shape);
    }

    /// A recess with a bright lip.
    pub fn inset(&mut self, shape: f32, paint: Paint) {
        self.layers.edge += 0.6 * self.mask * ramp(0.2, 0.05, shape);
        self.clear(shape, paint);
        self.raise(-0.12 * ramp(0.12, -0.12, shape));
        self.shade(ramp(SOFTNESS, -SOFTNESS, shape) * ramp(-0.35, 0.0, shape), 0.5);
    }

    /// A panel line along a shape's outline.
    pub fn seam(&mut self, shape: f32) {
        self.raise(-0.06 * ramp(0.17, 0.0, shape.abs()));
        self.shade(ramp(0.11, 0.03, shape.abs()), 0.42);
    }

    /// A lamp.
    pub fn glow(&mut self, shape: f32) {
        self.inset(shape - 0.1, Paint::Rubber);
        self.clear(shape, Paint::Glow);
        self.layers.halo += self.mask * ramp(0.8, -0.1, shape);
        self.layers.core += self.mask * ramp(0.0, -0.4, shape);
    }

    pub fn rivet(&mut self, view: Vec2, centre: [f32; 2]) {
        let distance = view.distance(centre.into());
        self.shade(ramp(0.36, 0.18, distance), 0.5);
        self.clear(distance - 0.19, Paint::Metal);
        self.raise(0.14 * ramp(0.27, 0.0, distance));
    }

    /// A rounded form such as a muscle, fullest `depth` inside its shape, with a shadow along its outline.
    pub fn swell(&mut self, shape: f32, depth: f32) {
        let inside = (-shape / depth).clamp(0.0, 1.0);
        self.raise(0.32 * depth * inside * (2.0 - inside));
        self.shade(ramp(0.35, 0.0, shape.abs()), 0.78);
    }

    /// Ridges across `coordinate`, as on a flexible joint or a grille.
    pub fn ribs(&mut self, coordinate: f32, period: f32) {
        let crest = cowave(coordinate / period / 2.0).abs();
        self.raise(0.2 * period * crest);
        self.shade(ramp(0.55, 0.0, crest), 0.55);
    }

    /// The sole of a boot whose bottom is at z = 0. It is pale, since a runner is mostly seen from behind.
    pub fn sole(&mut self, thickness: f32) {
        self.plate(self.at.z - thickness, Paint::Rubber);
        self.within(self.at.z - 0.6 * thickness, |b| {
            b.coat(b.at.z - 0.03, Paint::Metal);
            b.ribs(b.at.x - 0.4 * b.at.y.abs(), 1.6 * thickness);
        });
    }

    /// Creases in cloth, running round a limb.
    pub fn folds(&mut self, amount: f32) {
        let slanted = self.at + Vec3::Z * (0.3 * self.at.x + 0.5 * noise(self.at * 0.5));
        let ridge = 1.0 - 2.0 * noise(slanted * vec3(0.28, 0.28, 1.05)).abs();
        self.raise(0.13 * amount * ridge);
        self.shade(amount * ramp(0.6, -0.6, ridge), 0.8);
    }
}
