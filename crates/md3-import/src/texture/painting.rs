//! The one image that stands for a textured glTF material.

use std::borrow::Cow;

use md3::glam::{Vec2, Vec3, Vec4, vec2};
use md3::material::Image;

use super::color::{pixels, shade, texel_index};
use super::glow;
use super::resize::{MAX_SIDE, enlarged, fitted};
use crate::mesh::Face;
use crate::scene::{Alpha, Material, Texture, Wrap};

/// Texture coordinates may pass the image's edge by this much and still count as inside it.
const EDGE_TOLERANCE: f32 = 0.01;
/// The game always filters, so pixel art is enlarged until only a sliver of each texel is blurred.
const PIXEL_ART_FACTOR: u32 = 8;
/// The game shrinks a side to a power of two, which would mix a palette's swatches, so it is enlarged to one.
const PALETTE_FACTOR: u32 = 4;

/// All that decides an image's pixels, so that equal paintings are made once.
#[derive(Clone, PartialEq)]
pub struct Painting {
    /// The material with no name, and with its vertex colour multiplied in.
    material: Material,
    /// The largest of the material's textures, which gives the image its size.
    texture: Texture,
    /// The texture coordinates at the image's first corner.
    origin: Vec2,
    /// How many of the texture's widths and heights the image spans.
    tiles: Vec2,
    /// How many times each texel is repeated along each side, if the sides are to be powers of two.
    enlargement: Option<u32>,
    /// Whether the game is to clamp the image.
    pub is_clamped: bool,
}

impl Painting {
    /// The painting for `faces`, which have the vertex colour `tint`.
    ///
    /// The game repeats an image, or clamps it on both axes. Any other wrapping is painted into the image.
    pub fn new(material: &Material, texture: Texture, tint: Vec4, faces: &[&Face]) -> Self {
        let uvs = faces.iter().flat_map(|face| face.corners).map(|corner| corner.uv);
        let min = uvs.clone().fold(Vec2::ZERO, Vec2::min) + EDGE_TOLERANCE;
        let max = uvs.fold(Vec2::ONE, Vec2::max) - EDGE_TOLERANCE;
        let mut painting = Self {
            material: Material { name: String::new(), color: material.color * tint, ..material.clone() },
            texture,
            origin: Vec2::ZERO,
            tiles: Vec2::ONE,
            enlargement: texture.is_nearest.then_some(PIXEL_ART_FACTOR),
            is_clamped: material.textures().all(|texture| texture.wrap == [Wrap::Clamp; 2]),
        };
        for axis in [0, 1] {
            let is_inside = min[axis] >= 0.0 && max[axis] <= 1.0;
            let wraps_alike = material.textures().all(|other| other.wrap[axis] == texture.wrap[axis]);
            match texture.wrap[axis] {
                _ if is_inside || painting.is_clamped => {}
                Wrap::Repeat if wraps_alike => {}
                Wrap::Mirror if wraps_alike => painting.tiles[axis] = 2.0,
                _ => {
                    painting.origin[axis] = min[axis].floor();
                    painting.tiles[axis] = max[axis].ceil() - min[axis].floor();
                }
            }
        }
        painting
    }

    /// Keeps the game from resampling a palette of this size.
    pub fn keep_swatches(&mut self, image: &Image) {
        if !(image.width.is_power_of_two() && image.height.is_power_of_two()) {
            self.enlargement.get_or_insert(PALETTE_FACTOR);
        }
    }

    /// The same painting of nothing but the material's glow, if it has one.
    pub fn of_glow(&self) -> Option<Self> {
        Some(Self { material: glow::alone(&self.material)?, ..self.clone() })
    }

    /// Takes the scene's texture coordinates to the image's.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        (uv - self.origin) / self.tiles
    }

    /// `images` are the scene's, each [`fitted`].
    pub fn paint(&self, images: &[Cow<'_, Image>]) -> Image {
        let tile = self.paint_tile(images);
        let spanned = vec2(tile.width as f32, tile.height as f32) * self.tiles;
        let size = spanned.to_array().map(|side| (side as u32).min(MAX_SIDE));
        let size = self.enlargement.map_or(size, |factor| enlarged(size, factor));
        if size == [tile.width, tile.height] && self.tiles == Vec2::ONE {
            return tile;
        }
        let wraps_alike = self.material.textures().all(|other| other.wrap == self.texture.wrap);
        let whole = if wraps_alike {
            self.spread(&tile, size)
        } else {
            self.shade_over(images, size, self.origin, self.tiles)
        };
        fitted(Cow::Owned(whole)).into_owned()
    }

    /// The texture's image, with the material's factors and its glow painted in.
    fn paint_tile(&self, images: &[Cow<'_, Image>]) -> Image {
        let material = &self.material;
        let source: &Image = &images[self.texture.image];
        let is_plain = material.color == Vec4::ONE && material.emissive == Vec3::ZERO;
        match material.alpha {
            Alpha::Blend if is_plain => source.clone(),
            Alpha::Opaque if is_plain => {
                let mut image = source.clone();
                for [.., alpha] in image.rgba.as_chunks_mut::<4>().0 {
                    *alpha = u8::MAX;
                }
                image
            }
            _ => self.shade_over(images, [source.width, source.height], Vec2::ZERO, Vec2::ONE),
        }
    }

    /// What the material shows from the texture coordinates `origin` on, over `tiles` widths and heights.
    fn shade_over(
        &self,
        images: &[Cow<'_, Image>],
        [width, height]: [u32; 2],
        origin: Vec2,
        tiles: Vec2,
    ) -> Image {
        let size = vec2(width as f32, height as f32);
        let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
        for y in 0..height {
            for x in 0..width {
                let uv = origin + tiles * (vec2(x as f32, y as f32) + 0.5) / size;
                rgba.extend(shade(images, &self.material, uv, Vec4::ONE));
            }
        }
        Image { width, height, rgba }
    }

    /// Wraps and stretches `tile` over an image of another size.
    fn spread(&self, tile: &Image, [width, height]: [u32; 2]) -> Image {
        let sources = |axis: usize, count: u32, tile_side: u32| -> Vec<usize> {
            let coordinate =
                |pixel: u32| self.origin[axis] + self.tiles[axis] * (pixel as f32 + 0.5) / count as f32;
            (0..count)
                .map(|pixel| texel_index(coordinate(pixel), self.texture.wrap[axis], tile_side))
                .collect()
        };
        let columns = sources(0, width, tile.width);
        let mut rgba = Vec::new();
        for row in sources(1, height, tile.height) {
            let row = &pixels(tile)[row * tile.width as usize..];
            rgba.extend(columns.iter().flat_map(|&column| row[column]));
        }
        Image { width, height, rgba }
    }
}
