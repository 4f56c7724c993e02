//! Whether an image is a palette whose colours mix when the game halves it.
//!
//! Low-poly art often gives each face one flat colour, by putting all its corners on one texel of a tiny image.
//! At `r_picmip 1` that texel is averaged with its neighbours, and the face changes colour.

use glam::{Vec2, Vec3};

use crate::{Surface, assets::files::FileRef, material::Image};

/// A larger image has room for swatches of many texels.
const MAX_SIDE: u32 = 256;
/// A face that spans no more texels than this shows one colour.
const MAX_FLAT_SPAN: f32 = 1.0;
/// How far a channel may move, out of 255, before the face is plainly another colour.
const MAX_CHANGE: f32 = 24.0;
/// The part of a surface's faces that must change. Painted skins have a few tiny faces too.
const MIN_SHARE: f32 = 0.25;

/// The image's width and height, if it is small enough to be such a palette.
pub(super) fn size_if_small(bytes: &[u8]) -> Option<[u32; 2]> {
    Image::size_of(bytes).ok().filter(|size| size.iter().all(|&side| side <= MAX_SIDE))
}

pub(super) fn bleeds(file: &FileRef, [width, height]: [u32; 2], surface: &Surface) -> bool {
    let size = Vec2::new(width as f32, height as f32);
    let centre_if_flat = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vec2::from(surface.uvs()[index as usize]) * size);
        let span = a.max(b).max(c) - a.min(b).min(c);
        (span.max_element() <= MAX_FLAT_SPAN).then(|| ((a + b + c) / 3.0).rem_euclid(size))
    };
    let centres: Vec<Vec2> = surface.triangles().iter().filter_map(centre_if_flat).collect();
    let is_enough = |count: usize| count > 0 && count as f32 >= MIN_SHARE * surface.triangles().len() as f32;
    if !is_enough(centres.len()) {
        return false;
    }
    let Ok(image) = file.read().and_then(|bytes| Image::decode(&bytes)) else { return false };
    let changes = |&&centre: &&Vec2| {
        let whole = bilinear(centre, |at| texel(&image, at));
        let halved = bilinear(centre / 2.0, |at| halved_texel(&image, at));
        (whole - halved).abs().max_element() > MAX_CHANGE
    };
    is_enough(centres.iter().filter(changes).count())
}

/// The colour at a point, in texels from the top left, as a GPU filters it.
fn bilinear(point: Vec2, texel: impl Fn(Vec2) -> Vec3) -> Vec3 {
    let from_centres = point - 0.5;
    let corner = from_centres.floor();
    let weight = from_centres - corner;
    let row = |y: f32| {
        let left = corner + Vec2::new(0.0, y);
        texel(left).lerp(texel(left + Vec2::X), weight.x)
    };
    row(0.0).lerp(row(1.0), weight.y)
}

/// A texel of the image at half its size: the mean of four.
fn halved_texel(image: &Image, at: Vec2) -> Vec3 {
    let four = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|offset| texel(image, 2.0 * at + offset));
    four.into_iter().sum::<Vec3>() / 4.0
}

/// The texel at whole coordinates. The image repeats both ways.
fn texel(image: &Image, at: Vec2) -> Vec3 {
    let x = (at.x as i32).rem_euclid(image.width as i32) as usize;
    let y = (at.y as i32).rem_euclid(image.height as i32) as usize;
    let [red, green, blue, _] = image.rgba.as_chunks::<4>().0[y * image.width as usize + x];
    Vec3::new(red.into(), green.into(), blue.into())
}
