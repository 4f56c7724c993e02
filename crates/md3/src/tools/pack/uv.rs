//! UV templates: where a model's triangles lie on an image.

use glam::{Vec2, vec2};

use crate::{Part, PieceKind, Surface, material::Image};

// Each colour shows on white, on black and on most paint.
const GREEN: [u8; 4] = [0x20, 0xb0, 0x50, 0xff];
const BLUE: [u8; 4] = [0x30, 0x90, 0xff, 0xff];
const ORANGE: [u8; 4] = [0xff, 0x80, 0x10, 0xff];

/// The edges of the surfaces' triangles on a transparent image of this size, to lay over a painting. A player's
/// legs are green, its torso is blue and its head is orange.
pub fn uv_template<'a>(
    size: [u32; 2],
    surfaces: impl IntoIterator<Item = (PieceKind, &'a Surface)>,
) -> Image {
    let [width, height] = size.map(|side| side.max(1));
    let mut template = Image { width, height, rgba: vec![0; 4 * width as usize * height as usize] };
    let size = vec2(width as f32, height as f32);
    for (kind, surface) in surfaces {
        let color = match kind {
            PieceKind::Part(Part::Torso) => BLUE,
            PieceKind::Part(Part::Head) => ORANGE,
            _ => GREEN,
        };
        for triangle in surface.triangles() {
            let [a, b, c] = triangle.map(|index| Vec2::from(surface.uvs()[index as usize]) * size);
            // An edge on the image's border belongs on its triangle's side of it.
            let center = (a + b + c) / 3.0;
            let [a, b, c] = [a, b, c].map(|corner| corner + (center - corner).clamp_length_max(0.01));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                draw_line(&mut template, from, to, color);
            }
        }
    }
    template
}

/// `from` and `to` are in pixels. The image repeats, so a line may leave on one side and come back on the other.
fn draw_line(image: &mut Image, from: Vec2, to: Vec2, color: [u8; 4]) {
    let size = vec2(image.width as f32, image.height as f32);
    let steps = (to - from).abs().max_element().ceil().clamp(1.0, 2.0 * size.max_element());
    for step in 0..=steps as u32 {
        let at = from.lerp(to, step as f32 / steps).rem_euclid(size).min(size - 1.0);
        image.rgba.as_chunks_mut().0[at.y as usize * image.width as usize + at.x as usize] = color;
    }
}
