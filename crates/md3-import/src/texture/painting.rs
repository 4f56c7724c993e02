//! The one image that stands for a glTF material, and how see-through that is.

use md3::glam::{Vec2, Vec3, Vec4, vec2};
use md3::material::Image;

use super::color::{shade, texel};
use super::is_textured;
use crate::mesh::Face;
use crate::scene::{Alpha, Material, Scene, Wrap};

/// A larger image is halved until it fits. A player is seldom this many pixels tall.
const LARGEST_SIDE: u32 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Opacity {
    Solid,
    Holes,
    Glass,
}

/// What an image is made from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Atlas,
    Painted { material: usize, tint: Vec4, mirrored: [bool; 2] },
}

/// Halves an image until it fits.
pub fn fitted(mut image: Image) -> Image {
    while image.width.max(image.height) > LARGEST_SIDE {
        let (pixels, [width, height]) =
            (image.rgba.as_chunks::<4>().0, [image.width, image.height].map(|side| side as usize));
        let pixel = |(x, y): (usize, usize)| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
                pixels[(2 * y + down).min(height - 1) * width + (2 * x + right).min(width - 1)]
            });
            [0, 1, 2, 3]
                .map(|lane| ((four.iter().map(|pixel| u16::from(pixel[lane])).sum::<u16>() + 2) / 4) as u8)
        };
        let places = (0..height.div_ceil(2)).flat_map(|y| (0..width.div_ceil(2)).map(move |x| (x, y)));
        image = Image {
            width: image.width.div_ceil(2),
            height: image.height.div_ceil(2),
            rgba: places.flat_map(pixel).collect(),
        };
    }
    image
}

/// Where a material's image comes from, and whether it must be clamped.
pub fn plan<'a>(scene: &Scene, material: usize, faces: impl Iterator<Item = &'a Face>) -> (Source, bool) {
    let (mut colors, mut uvs) = ([Vec4::MAX, Vec4::MIN], [Vec2::ZERO, Vec2::ONE]);
    for corner in faces.flat_map(|face| face.corners) {
        let color = scene.vertices[corner.shading as usize].color;
        (colors, uvs) =
            ([colors[0].min(color), colors[1].max(color)], [uvs[0].min(corner.uv), uvs[1].max(corner.uv)]);
    }
    if !is_textured(&scene.materials[material]) || (colors[1] - colors[0]).max_element() > 0.05 {
        return (Source::Atlas, false);
    }
    let wrap = scene.materials[material].texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap);
    let outside = [0, 1].map(|axis| (uvs[0][axis] < -0.01 || uvs[1][axis] > 1.01).then_some(wrap[axis]));
    let is_clamped =
        outside.contains(&Some(Wrap::Clamp)) && outside.iter().flatten().all(|&wrap| wrap == Wrap::Clamp);
    (
        Source::Painted {
            material,
            tint: colors[1],
            mirrored: outside.map(|wrap| wrap == Some(Wrap::Mirror)),
        },
        is_clamped,
    )
}

pub fn is_same(scene: &Scene, a: Source, b: Source) -> bool {
    let look = |source| match source {
        Source::Atlas => None,
        Source::Painted { material, tint, mirrored } => {
            let Material { color, texture, emissive, emissive_image, alpha, .. } = scene.materials[material];
            Some((
                color * tint,
                texture.map(|texture| texture.image),
                emissive,
                emissive_image,
                alpha,
                mirrored,
            ))
        }
    };
    look(a) == look(b)
}

/// A material's image, with its factors multiplied in. The game cannot mirror one, so it gets both ways round.
pub fn paint(scene: &Scene, material: &Material, tint: Vec4, mirrored: [bool; 2]) -> Image {
    let source =
        &scene.images[material.texture.map(|texture| texture.image).or(material.emissive_image).unwrap_or(0)];
    let is_plain =
        material.color * tint == Vec4::ONE && material.emissive == Vec3::ZERO && mirrored == [false; 2];
    if is_plain && !matches!(material.alpha, Alpha::Mask(_)) {
        let mut image = source.clone();
        if material.alpha == Alpha::Opaque {
            image.rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        return image;
    }
    let [width, height] = [source.width << u32::from(mirrored[0]), source.height << u32::from(mirrored[1])];
    let along = |at: u32, side: u32| 1.0 - (1.0 - (at as f32 + 0.5) / side as f32).abs();
    let uvs = (0..height)
        .flat_map(|y| (0..width).map(move |x| vec2(along(x, source.width), along(y, source.height))));
    fitted(Image { width, height, rgba: uvs.flat_map(|uv| shade(scene, material, uv, tint)).collect() })
}

/// Exporters mark whole bodies as blended. The game does not sort triangles, so that is kept only for what is
/// mostly see-through.
pub fn opacity<'a>(material: &Material, image: &Image, faces: impl Iterator<Item = &'a Face>) -> Opacity {
    const SPOTS: [[f32; 3]; 4] = [[1.0, 1.0, 1.0], [2.6, 0.2, 0.2], [0.2, 2.6, 0.2], [0.2, 0.2, 2.6]];
    let spot =
        |face: &Face, weights: [f32; 3]| (0..3).map(|at| face.corners[at].uv * weights[at] / 3.0).sum();
    let alphas: Vec<_> =
        faces.flat_map(|face| SPOTS.map(|weights| texel(image, spot(face, weights))[3])).collect();
    let count =
        |range: std::ops::RangeInclusive<u8>| alphas.iter().filter(|alpha| range.contains(alpha)).count();
    let has_holes =
        || count(0..=127) > 0 || (is_textured(material) && image.rgba.chunks(4).any(|pixel| pixel[3] < 128));
    match material.alpha {
        Alpha::Opaque => Opacity::Solid,
        Alpha::Blend if count(8..=239) > count(240..=255) / 2 => Opacity::Glass,
        _ if has_holes() => Opacity::Holes,
        _ => Opacity::Solid,
    }
}
