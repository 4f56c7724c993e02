//! The colour that a glTF material shows. glTF multiplies colours in linear light, and images hold sRGB.

use std::borrow::Borrow;
use std::sync::LazyLock;

use md3::glam::{Vec2, Vec4};
use md3::material::Image;

use crate::scene::{Alpha, Material, Texture, Wrap};

/// Red, green and blue in sRGB, and alpha.
pub type Pixel = [u8; 4];

/// The linear light of each sRGB byte.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    })
});

fn to_linear([red, green, blue, alpha]: Pixel) -> Vec4 {
    let linear = |byte: u8| LINEAR[usize::from(byte)];
    Vec4::new(linear(red), linear(green), linear(blue), f32::from(alpha) / 255.0)
}

fn to_srgb(color: Vec4) -> Pixel {
    let nearest_byte = |light: f32| {
        let above = LINEAR.partition_point(|&level| level < light).clamp(1, 255);
        let is_nearer_below = light - LINEAR[above - 1] < LINEAR[above] - light;
        (above - usize::from(is_nearer_below)) as u8
    };
    [nearest_byte(color.x), nearest_byte(color.y), nearest_byte(color.z), (color.w * 255.0).round() as u8]
}

pub fn pixels(image: &Image) -> &[Pixel] {
    image.rgba.as_chunks().0
}

/// The greatest difference between two pixels in any channel.
pub fn difference(a: Pixel, b: Pixel) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

/// The column or the row that a texture coordinate falls in, of an image's `count`.
pub fn texel_index(coordinate: f32, wrap: Wrap, count: u32) -> usize {
    let inside = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate.clamp(0.0, 1.0),
        Wrap::Mirror => 1.0 - (1.0 - coordinate.rem_euclid(2.0)).abs(),
    };
    ((inside * count as f32) as usize).min(count as usize - 1)
}

/// The pixel that `uv` falls in.
pub fn texel(image: &Image, wrap: [Wrap; 2], uv: Vec2) -> Pixel {
    let column = texel_index(uv.x, wrap[0], image.width);
    let row = texel_index(uv.y, wrap[1], image.height);
    pixels(image)[row * image.width as usize + column]
}

/// What a material shows at a place on its textures, under the vertex colour `tint`. `images` are the scene's, at
/// any size. The game has no glow in one pass, so that is painted on.
pub fn shade(images: &[impl Borrow<Image>], material: &Material, uv: Vec2, tint: Vec4) -> Pixel {
    let sample = |texture: Option<Texture>| match texture {
        Some(texture) => to_linear(texel(images[texture.image].borrow(), texture.wrap, uv)),
        None => Vec4::ONE,
    };
    let base = sample(material.texture) * material.color * tint;
    let glow = sample(material.emissive_texture).truncate() * material.emissive;
    let alpha = match material.alpha {
        Alpha::Opaque => 1.0,
        // The game's only cut-off is a half.
        Alpha::Mask(cutoff) if base.w >= cutoff => base.w.max(0.51),
        Alpha::Mask(_) => base.w.min(0.49),
        Alpha::Blend => base.w,
    };
    to_srgb((base.truncate() + glow).extend(alpha))
}
