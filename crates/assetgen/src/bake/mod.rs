//! Runs painters over every texel and lights what they lay on, as if the texture were baked from a detailed sculpture.

mod face;
mod light;
mod occlusion;
mod raster;

use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgb, RgbImage};

use self::face::Face;
use self::light::Texel;
use self::occlusion::Occlusion;
use crate::math::smoothstep;
use crate::mesh::{Mesh, Piece};
use crate::paint::{Brush, Layers, Painter, Palette};

/// A texel is sampled this far to the left, the right, above and below its centre. The four samples smooth the edges,
/// and give the relief's slope.
const SAMPLE_OFFSET: f32 = 0.4;

/// How many texels an island's colour is carried past its edge, for filtering and mipmaps.
const BLEED: usize = 8;

/// The colour of the texels that no island reaches.
const BACKGROUND: Vec3 = vec3(0.3, 0.32, 0.35);

/// A flat texture is lit from the top of the image, and a little from the left.
const FLAT_LIGHT: Vec2 = vec2(0.4, 1.0);

/// A painted and lit texture, waiting for a palette.
pub struct Canvas {
    width: usize,
    /// The texels row by row; `None` where nothing is painted.
    texels: Vec<Option<Texel>>,
}

impl Canvas {
    /// Paints a flat picture. The painter finds its place in `brush.top()`: in units from the centre, with y down.
    pub fn flat([width, height]: [usize; 2], texels_per_unit: f32, painter: Painter) -> Self {
        let middle = vec2(width as f32 - 1.0, height as f32 - 1.0) / 2.0;
        let mut texels = Vec::with_capacity(width * height);
        for y in 0..height {
            for x in 0..width {
                let center = vec2(x as f32, y as f32) - middle;
                let Sample { layers, slope } = Sample::take(|offset| {
                    let at = ((center + offset) / texels_per_unit).extend(0.0);
                    Brush::run(painter, at, 0.0, &[])
                });
                texels.push(Some(Texel::flat(&layers, slope.dot(FLAT_LIGHT) * texels_per_unit)));
            }
        }
        Self { width, texels }
    }

    /// Paints meshes that share a texture. They shadow each other as they stand, with their vertices at `positions`.
    pub fn of_model(meshes: &[Mesh], positions: &[Vec<Vec3>]) -> Self {
        let mut shadow_casters = Vec::new();
        for (mesh, positions) in meshes.iter().zip(positions) {
            // Armour that slides over a joint would leave its shadow behind, so it casts none.
            let fixed = mesh.pieces.iter().filter(|piece| !piece.loft.first_bone().slides());
            for triangle in fixed.flat_map(Piece::triangles) {
                shadow_casters.push(triangle.map(|index| positions[index]));
            }
        }
        let occlusion = Occlusion::new(&shadow_casters);

        let width = meshes[0].texture_size;
        let mut canvas = Self { width, texels: vec![None; width * width] };
        for (mesh, positions) in meshes.iter().zip(positions) {
            for piece in &mesh.pieces {
                for &triangle in &piece.left {
                    canvas.paint(&Face::new(mesh, piece, triangle, positions), piece, &occlusion);
                }
            }
        }
        for _ in 0..BLEED {
            canvas.bleed();
        }
        canvas
    }

    /// Paints and lights the texels of one triangle.
    fn paint(&mut self, face: &Face, piece: &Piece, occlusion: &Occlusion) {
        let [per_texel_right, per_texel_down] = face.texel_gradients();
        raster::fill(face.texels, self.width, |index, center, weights| {
            let Sample { mut layers, slope } = Sample::take(|offset| {
                let weights = raster::weights(face.texels, center + offset);
                let at = raster::interpolate(face.paint_positions, weights);
                Brush::run(piece.loft.painter, at, face.along.dot(weights), &piece.section_distances)
            });
            layers.edge += smoothstep(0.26, 0.04, face.distance_from_ridge(weights));

            let position = raster::interpolate(face.positions, weights);
            let smooth_normal = raster::interpolate(face.smooth_normals, weights).normalize();
            let relief_normal =
                (smooth_normal - per_texel_right * slope.x - per_texel_down * slope.y).normalize();
            let openness = occlusion.openness(position, (smooth_normal + face.normal).normalize());
            self.texels[index] = Some(Texel::on_model(&layers, position, relief_normal, openness));
        });
    }

    /// Grows every island by a texel.
    fn bleed(&mut self) {
        let before = self.texels.clone();
        for (index, texel) in self.texels.iter_mut().enumerate().filter(|(_, texel)| texel.is_none()) {
            let column = index % self.width;
            let left = if column > 0 { index - 1 } else { index };
            let right = if column + 1 < self.width { index + 1 } else { index };
            let above = index.wrapping_sub(self.width);
            let below = index + self.width;
            *texel = [left, right, above, below].into_iter().find_map(|neighbour| *before.get(neighbour)?);
        }
    }

    /// The texture in one palette. Its channels are rounded to multiples of `step`, since coarser ones compress better.
    pub fn image(&self, palette: &Palette, step: f32) -> RgbImage {
        let colors = palette.colors();
        let height = self.texels.len() / self.width;
        RgbImage::from_fn(self.width as u32, height as u32, |x, y| {
            let texel = &self.texels[y as usize * self.width + x as usize];
            let color = texel.as_ref().map_or(BACKGROUND, |texel| texel.color(&colors));
            Rgb(color.to_array().map(|channel| ((channel * 255.0 / step).round() * step) as u8))
        })
    }
}

/// What a painter lays on one texel.
struct Sample {
    layers: Layers,
    /// How much the relief rises over one texel to the right, and over one down.
    slope: Vec2,
}

impl Sample {
    /// `paint` gives the layers at an offset from the texel's centre.
    fn take(paint: impl Fn(Vec2) -> Layers) -> Self {
        let left = paint(vec2(-SAMPLE_OFFSET, 0.0));
        let right = paint(vec2(SAMPLE_OFFSET, 0.0));
        let above = paint(vec2(0.0, -SAMPLE_OFFSET));
        let below = paint(vec2(0.0, SAMPLE_OFFSET));
        Self {
            slope: vec2(right.height - left.height, below.height - above.height) / (2.0 * SAMPLE_OFFSET),
            layers: Layers::mean(&[left, right, above, below]),
        }
    }
}
