//! Runs painters over every texel, and turns the result into images.

use super::brush::Layers;
use super::light::Texel;
use super::occlusion::Occlusion;
use super::{Brush, Palette, raster};
use crate::math::ramp;
use crate::mesh::{Mesh, Piece, face_normal};
use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbImage;

/// Where a texel is sampled: left, right, up, down. The four smooth the edges and give the relief's slope.
const SAMPLES: [Vec2; 4] = [vec2(-0.4, 0.0), vec2(0.4, 0.0), vec2(0.0, -0.4), vec2(0.0, 0.4)];

/// How far an island's colour is carried past its edge, for filtering and mipmaps.
const BLEED: usize = 8;

/// A painted texture, waiting for a palette.
pub struct Canvas {
    width: usize,
    texels: Vec<Option<Texel>>,
}

/// The mean of a texel's samples, and how its height changes over a texel to the right and down.
fn sample(paint: impl Fn(Vec2) -> Layers) -> (Layers, Vec2) {
    let samples = SAMPLES.map(paint);
    let mean = |field: &dyn Fn(&Layers) -> f32| samples.iter().map(field).sum::<f32>() / 4.0;
    let layers = Layers {
        paints: std::array::from_fn(|i| mean(&|layers| layers.paints[i])),
        height: mean(&|layers| layers.height),
        tone: mean(&|layers| layers.tone),
        edge: mean(&|layers| layers.edge),
        halo: mean(&|layers| layers.halo),
        core: mean(&|layers| layers.core),
    };
    let [left, right, up, down] = samples.map(|layers| layers.height);
    (layers, vec2(right - left, down - up) / (2.0 * SAMPLES[1].x))
}

fn blend([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

impl Canvas {
    /// Paints a flat picture. The painter finds its units in `brush.top()`, from the centre, with y down.
    pub fn flat([width, height]: [usize; 2], texels_a_unit: f32, painter: fn(&mut Brush)) -> Self {
        let centre = vec2(width as f32 - 1.0, height as f32 - 1.0) / 2.0;
        let texels = (0..width * height).map(|i| {
            let at = vec2((i % width) as f32, (i / width) as f32) - centre;
            let (layers, slope) = sample(|offset| {
                let mut brush = Brush::new(((at + offset) / texels_a_unit).extend(0.0), 0.0, &[]);
                painter(&mut brush);
                brush.layers
            });
            Some(Texel::flat(&layers, slope.dot(vec2(0.4, 1.0)) * texels_a_unit))
        });
        Self { width, texels: texels.collect() }
    }

    /// Paints meshes that share a texture. They shadow each other as they stand in `posed`.
    pub fn model(meshes: &[Mesh], posed: &[Vec<Vec3>]) -> Self {
        let parts = || meshes.iter().zip(posed);
        // Armour that slides over a joint would leave its shadow behind, so it casts none.
        let casters = parts().flat_map(|(mesh, at)| {
            let fixed = mesh.pieces.iter().filter(|piece| !piece.loft.rows[0][0].binding.0.slides());
            fixed.flat_map(Piece::triangles).map(|corners| corners.map(|i| at[i]))
        });
        let occlusion = Occlusion::new(&casters.collect::<Vec<_>>());
        let width = meshes[0].texture_size;
        let mut canvas = Self { width, texels: vec![None; width * width] };
        for (mesh, posed) in parts() {
            for piece in &mesh.pieces {
                for &triangle in &piece.left {
                    canvas.paint(&Face::new(mesh, piece, triangle, posed), piece, &occlusion);
                }
            }
        }
        (0..BLEED).for_each(|_| canvas.bleed());
        canvas
    }

    fn paint(&mut self, face: &Face, piece: &Piece, occlusion: &Occlusion) {
        let step =
            |by: Vec2| blend(face.posed, raster::weights(face.texels, face.texels[0] + by)) - face.posed[0];
        let (right, down) = (step(Vec2::X), step(Vec2::Y));
        // These turn a slope along the texture's axes into one along the surface, however skewed the mapping.
        let area = right.cross(down);
        let (per_right, per_down) =
            (down.cross(area) / area.length_squared(), area.cross(right) / area.length_squared());
        raster::fill(face.texels, self.width, |index, centre, weights| {
            let (mut layers, slope) = sample(|offset| {
                let weights = raster::weights(face.texels, centre + offset);
                let mut brush =
                    Brush::new(blend(face.canvas, weights), face.along.dot(weights), &piece.sections);
                (piece.loft.paint)(&mut brush);
                brush.layers
            });
            let from_ridge =
                (0..3).filter_map(|i| Some(face.ridges[i]? * weights[i])).fold(f32::MAX, f32::min);
            layers.edge += ramp(0.26, 0.04, from_ridge);
            let (at, smooth) = (blend(face.posed, weights), blend(face.normals, weights).normalize());
            let normal = (smooth - per_right * slope.x - per_down * slope.y).normalize();
            let openness = occlusion.openness(at, (smooth + face.normal).normalize());
            self.texels[index] = Some(Texel::sculpted(&layers, at, normal, openness));
        });
    }

    /// Grows every island by a texel.
    fn bleed(&mut self) {
        let before = self.texels.clone();
        for (i, texel) in self.texels.iter_mut().enumerate().filter(|(_, texel)| texel.is_none()) {
            let (row, column) = (i - i % self.width, i % self.width);
            let beside = [column.saturating_sub(1), (column + 1).min(self.width - 1)].map(|x| row + x);
            let mut neighbours = beside.into_iter().chain([i.wrapping_sub(self.width), i + self.width]);
            *texel = neighbours.find_map(|i| *before.get(i)?);
        }
    }

    /// Channels are rounded to multiples of `step`: coarser ones compress better.
    pub fn image(&self, palette: &Palette, step: f32) -> RgbImage {
        let colours = palette.colours();
        RgbImage::from_fn(self.width as u32, (self.texels.len() / self.width) as u32, |x, y| {
            let texel = &self.texels[y as usize * self.width + x as usize];
            let colour = texel.as_ref().map_or(vec3(0.3, 0.32, 0.35), |texel| texel.colour(&colours));
            image::Rgb(colour.to_array().map(|channel| ((channel * 255.0 / step).round() * step) as u8))
        })
    }
}

/// A triangle, with what the painting needs at each corner.
struct Face {
    texels: [Vec2; 3],
    canvas: [Vec3; 3],
    posed: [Vec3; 3],
    along: Vec3,
    normal: Vec3,
    /// Smooth, but not across the piece's creases.
    normals: [Vec3; 3],
    /// Each corner's distance from the opposite edge, if that is a hard, outward one.
    ridges: [Option<f32>; 3],
}

impl Face {
    fn new(mesh: &Mesh, piece: &Piece, triangle: [usize; 3], positions: &[Vec3]) -> Self {
        let vertices = triangle.map(|i| &mesh.vertices[i]);
        let posed = triangle.map(|i| positions[i]);
        let normal = face_normal(posed).normalize();
        let (mut normals, mut ridges) = ([Vec3::ZERO; 3], [None; 3]);
        for other in piece.triangles() {
            let shared = vertices.map(|vertex| other.iter().any(|&i| mesh.vertices[i].weld == vertex.weld));
            if shared == [false; 3] {
                continue;
            }
            let corners = other.map(|i| positions[i]);
            let other_normal = face_normal(corners).normalize();
            let smooth = other_normal.dot(normal) > piece.loft.crease;
            for i in 0..3 {
                let (next, last) = ((i + 1) % 3, (i + 2) % 3);
                if smooth && shared[i] {
                    normals[i] += other_normal;
                }
                if !smooth && shared[next] && shared[last] && other_normal.dot(posed[i] - corners[0]) < 0.0 {
                    ridges[i] = Some(face_normal(posed).length() / posed[next].distance(posed[last]));
                }
            }
        }
        Self {
            texels: vertices.map(|vertex| vertex.texel),
            canvas: vertices.map(|vertex| vertex.canvas),
            posed,
            along: vertices.map(|vertex| vertex.along).into(),
            normal,
            normals: normals.map(Vec3::normalize),
            ridges,
        }
    }
}
