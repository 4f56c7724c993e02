//! Tells palettes from pictures.
//!
//! A palette is a grid of swatches, each a flat colour or an even gradient, and a face takes its colour from
//! inside one swatch. Filtering only blurs a picture, but it mixes a palette's swatches into wrong colours.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use md3::glam::{Vec2, vec2};
use md3::material::Image;

use super::color::{Pixel, difference, pixels, texel};
use crate::mesh::Face;
use crate::scene::Texture;

/// Texture coordinates that differ by less than this many texels are in one place.
const SAME_PLACE: f32 = 0.02;
/// Faces that overlap on an image read it this many times over before the search for flat ones gives up.
const MAX_PASSES: usize = 8;
/// This many faces are enough to tell a palette by.
const MAX_SAMPLED_FACES: usize = 512;
/// The share of the faces that must lie in swatches. The rest may show a decal, such as the eyes.
const PALETTE_SHARE: f32 = 0.9;
/// How much a swatch may vary across its gradient, and how far the gradient may be from even, of 255.
const MAX_NOISE: u8 = 3;
const MAX_UNEVENNESS: u8 = 32;

/// A texture, with its image at full size.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub image: &'a Image,
    pub texture: Texture,
}

impl Sampler<'_> {
    fn size(&self) -> Vec2 {
        vec2(self.image.width as f32, self.image.height as f32)
    }

    fn color(&self, uv: Vec2) -> Pixel {
        texel(self.image, self.texture.wrap, uv)
    }

    /// Whether all of a face's corners are in one place on the image, which is how most palettes are used.
    pub fn is_one_spot(&self, face: &Face) -> bool {
        let [min, max] = face.uv_bounds();
        ((max - min) * self.size()).max_element() < SAME_PLACE
    }

    /// Whether the image has several colours, and each face shows just one of them.
    pub fn is_flat_on_each<'a>(&self, faces: impl Iterator<Item = &'a Face>) -> bool {
        let all = pixels(self.image);
        let mut texels_left = MAX_PASSES * all.len().max(1 << 16);
        let mut seen = HashSet::new();
        for face in faces.filter(|face| !self.is_one_spot(face)) {
            let [columns, rows] = self.footprint(face);
            if !seen.insert([columns.clone(), rows.clone()]) {
                continue;
            }
            let color = self.color(face.uv_center());
            for row in rows {
                for column in columns.clone() {
                    let middle = (vec2(column as f32, row as f32) + 0.5) / self.size();
                    if texels_left == 0 || self.color(middle) != color {
                        return false;
                    }
                    texels_left -= 1;
                }
            }
        }
        all.iter().any(|&pixel| pixel != all[0])
    }

    /// The columns and the rows that colour a face, before they are wrapped.
    fn footprint(&self, face: &Face) -> [RangeInclusive<i32>; 2] {
        // Linear filtering reaches half a texel farther.
        let reach = if self.texture.is_nearest { 0.0 } else { 0.5 } - SAME_PLACE;
        let [min, max] = face.uv_bounds();
        let first = (min * self.size() - reach).floor();
        let last = (max * self.size() + reach).floor().max(first);
        [0, 1].map(|axis| first[axis] as i32..=last[axis] as i32)
    }

    /// Whether nearly every face lies in a swatch.
    pub fn is_palette(&self, faces: &[&Face]) -> bool {
        let sampled = faces.iter().step_by(faces.len().div_ceil(MAX_SAMPLED_FACES).max(1));
        let in_swatches = sampled.clone().filter(|face| self.is_in_a_swatch(face)).count();
        in_swatches as f32 >= PALETTE_SHARE * sampled.count() as f32
    }

    /// Whether a face's colour changes along one axis of the image at most, and evenly.
    fn is_in_a_swatch(&self, face: &Face) -> bool {
        let center = face.uv_center();
        // A corner may lie on the very edge of its swatch.
        let [a, b, c] = face.corners.map(|corner| corner.uv.lerp(center, 0.02));
        let edges = [(a, b), (b, c), (c, a)];
        let is_even = |(from, to): (Vec2, Vec2)| {
            [0.25, 0.5, 0.75].into_iter().all(|along| {
                let even = mix(self.color(from), self.color(to), along);
                difference(self.color(from.lerp(to, along)), even) <= MAX_UNEVENNESS
            })
        };
        let is_constant_along = |axis: usize| {
            edges.into_iter().flat_map(|(from, to)| [from, from.lerp(to, 0.5)]).all(|spot| {
                let mut moved = spot;
                moved[axis] = center[axis];
                difference(self.color(spot), self.color(moved)) <= MAX_NOISE
            })
        };
        edges.into_iter().all(is_even) && (is_constant_along(0) || is_constant_along(1))
    }
}

fn mix(from: Pixel, to: Pixel, amount: f32) -> Pixel {
    std::array::from_fn(|lane| (f32::from(from[lane]) * (1.0 - amount) + f32::from(to[lane]) * amount) as u8)
}
