//! Ambient occlusion, from depth maps of the model seen from all round.

use super::raster;
use crate::math::{cowave, upright, wave};
use glam::{Mat3, Vec3, vec3};

const VIEWS: usize = 56;
const MAP_SIZE: usize = 192;
/// In units.
const BLUR: f32 = 0.6;
/// The share of a turn that spreads points most evenly along a spiral.
const GOLDEN_TURN: f32 = 0.381_966;

pub struct Occlusion {
    centre: Vec3,
    pixels_a_unit: f32,
    /// Each view's rotation, whose Z points at the viewer, and the nearest surface in each pixel.
    views: Vec<(Mat3, Vec<f32>)>,
}

impl Occlusion {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        let points = || triangles.iter().flatten().copied();
        let centre = (points().fold(Vec3::MAX, Vec3::min) + points().fold(Vec3::MIN, Vec3::max)) / 2.0;
        let radius = points().map(|point| point.distance(centre)).fold(0.0, f32::max) + 1.0;
        let mut occlusion = Self { centre, pixels_a_unit: MAP_SIZE as f32 / 2.0 / radius, views: Vec::new() };
        for view in 0..VIEWS {
            let z = 1.0 - (2 * view + 1) as f32 / VIEWS as f32;
            let (round, flat) = (view as f32 * GOLDEN_TURN, (1.0 - z * z).sqrt());
            let rotation = upright(vec3(flat * cowave(round), flat * wave(round), z), Vec3::Z);
            let mut depths = vec![f32::MIN; MAP_SIZE * MAP_SIZE];
            for triangle in triangles {
                let corners = triangle.map(|corner| occlusion.project(&rotation, corner));
                let heights = Vec3::from(corners.map(|corner| corner.z));
                raster::fill(corners.map(Vec3::truncate), MAP_SIZE, |pixel, _, weights| {
                    depths[pixel] = depths[pixel].max(weights.dot(heights));
                });
            }
            occlusion.views.push((rotation, depths));
        }
        occlusion
    }

    fn project(&self, view: &Mat3, point: Vec3) -> Vec3 {
        let offset = (point - self.centre) * self.pixels_a_unit;
        vec3(view.x_axis.dot(offset), view.y_axis.dot(offset), view.z_axis.dot(offset))
            + MAP_SIZE as f32 / 2.0
    }

    /// The share of the light, most of it from above, that reaches a point.
    pub fn openness(&self, point: Vec3, normal: Vec3) -> f32 {
        // Standing a pixel off the surface keeps it from shadowing itself.
        let point = point + normal / self.pixels_a_unit;
        let (mut seen, mut total) = (0.0, 0.0);
        for (view, depths) in &self.views {
            let weight = view.z_axis.dot(normal) * (1.3 + view.z_axis.z);
            if weight > 0.0 {
                // Each view looks at a slightly different spot, which softens the shadows' edges.
                let at = self.project(view, point + view.x_axis.reject_from_normalized(normal) * BLUR);
                let open = depths[at.y as usize * MAP_SIZE + at.x as usize] < at.z + 0.5;
                seen += if open { weight } else { 0.0 };
                total += weight;
            }
        }
        seen / total
    }
}
