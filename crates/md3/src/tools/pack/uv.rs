//! UV templates: where a model's triangles lie on an image.

use glam::{Vec2, vec2};

use crate::{PieceKind, Surface, material::Image};

/// For the legs, the torso and the head. Each shows on white, on black and on most paint.
const COLOURS: [[u8; 3]; 3] = [[0x20, 0xb0, 0x50], [0x30, 0x90, 0xff], [0xff, 0x80, 0x10]];

/// The edges of the surfaces' triangles on a transparent image of this size, to lay over a painting. A player's
/// legs, torso and head each have a colour.
pub fn uv_template<'a>(
    size: [u32; 2],
    surfaces: impl IntoIterator<Item = (PieceKind, &'a Surface)>,
) -> Image {
    let [width, height] = size.map(|side| side.max(1));
    let mut rgba = vec![0; 4 * width as usize * height as usize];
    let size = vec2(width as f32, height as f32);
    for (kind, surface) in surfaces {
        let [red, green, blue] = COLOURS[if let PieceKind::Part(part) = kind { part as usize } else { 0 }];
        for triangle in surface.triangles() {
            let [a, b, c] = triangle.map(|index| Vec2::from(surface.uvs()[index as usize]) * size);
            // An edge on the image's border belongs on its triangle's side of it.
            let inward = |corner: Vec2| corner + ((a + b + c) / 3.0 - corner).clamp_length_max(0.01);
            for (from, to) in [(a, b), (b, c), (c, a)].map(|(from, to)| (inward(from), inward(to))) {
                let steps = (to - from).abs().max_element().ceil().clamp(1.0, 2.0 * size.max_element());
                for step in 0..=steps as u32 {
                    // Images repeat.
                    let at = from.lerp(to, step as f32 / steps).rem_euclid(size).min(size - 1.0);
                    let pixel = at.y as usize * width as usize + at.x as usize;
                    rgba.as_chunks_mut().0[pixel] = [red, green, blue, u8::MAX];
                }
            }
        }
    }
    Image { width, height, rgba }
}
