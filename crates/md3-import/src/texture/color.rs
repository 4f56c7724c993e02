//! glTF multiplies colours in linear light, and images hold sRGB.

use std::sync::LazyLock;

use md3::glam::{Vec2, Vec4};
use md3::material::Image;

use crate::scene::{Alpha, Material, Scene};

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    })
});

pub fn to_linear([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    let linear = |byte: u8| LINEAR[usize::from(byte)];
    Vec4::new(linear(red), linear(green), linear(blue), f32::from(alpha) / 255.0)
}

pub fn to_srgb(color: Vec4) -> [u8; 4] {
    let byte = |light: f32| {
        let above = LINEAR.partition_point(|&level| level < light).clamp(1, 255);
        (above - usize::from(light - LINEAR[above - 1] < LINEAR[above] - light)) as u8
    };
    [byte(color.x), byte(color.y), byte(color.z), (color.w * 255.0).round() as u8]
}

/// The nearest pixel of an image that repeats.
pub fn texel(image: &Image, uv: Vec2) -> [u8; 4] {
    let index =
        |along: f32, side: u32| (((along - along.floor()) * side as f32) as usize).min(side as usize - 1);
    image.rgba.as_chunks::<4>().0[index(uv.y, image.height) * image.width as usize + index(uv.x, image.width)]
}

/// What a material shows at a place on its textures, under a vertex colour. The game has no glow in one pass, so
/// that is painted on.
pub fn shade(scene: &Scene, material: &Material, uv: Vec2, tint: Vec4) -> [u8; 4] {
    let sample =
        |image: Option<usize>| image.map_or(Vec4::ONE, |image| to_linear(texel(&scene.images[image], uv)));
    let base = sample(material.texture.map(|texture| texture.image)) * material.color * tint;
    let alpha = match material.alpha {
        Alpha::Opaque => 1.0,
        // The game's only cut-off is a half.
        Alpha::Mask(cutoff) if base.w >= cutoff => 0.51_f32.max(base.w),
        Alpha::Mask(_) => 0.49_f32.min(base.w),
        Alpha::Blend => base.w,
    };
    to_srgb((base.truncate() + sample(material.emissive_image).truncate() * material.emissive).extend(alpha))
}
