//! Ambient occlusion, from depth maps of the model seen from all round.

use glam::{Mat3, Vec3, vec3};

use super::raster;
use crate::math::{basis_from_up, cos_turns, sin_turns};

const VIEW_COUNT: usize = 56;
/// The side of a depth map, in pixels.
const MAP_SIZE: usize = 192;
/// Each view looks at a spot up to this many units aside, which softens the shadows' edges.
const BLUR: f32 = 0.6;
/// The golden angle, in turns. It spreads points most evenly along a spiral.
const GOLDEN_ANGLE: f32 = 0.381_966;

/// The model seen from one direction.
struct View {
    /// The view's axes. Z points at the viewer.
    axes: Mat3,
    /// For each pixel, the Z of the nearest surface.
    depths: Vec<f32>,
}

pub struct Occlusion {
    /// The point that every view is centred on.
    center: Vec3,
    pixels_per_unit: f32,
    views: Vec<View>,
}

impl Occlusion {
    /// Draws `triangles` from every direction.
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        let points = triangles.as_flattened().iter().copied();
        let low = points.clone().fold(Vec3::MAX, Vec3::min);
        let high = points.clone().fold(Vec3::MIN, Vec3::max);
        let center = (low + high) / 2.0;
        let radius = points.map(|point| point.distance(center)).fold(0.0, f32::max) + 1.0;

        let mut occlusion =
            Self { center, pixels_per_unit: MAP_SIZE as f32 / 2.0 / radius, views: Vec::new() };
        occlusion.views =
            (0..VIEW_COUNT).map(|index| occlusion.draw(triangles, view_direction(index))).collect();
        occlusion
    }

    fn draw(&self, triangles: &[[Vec3; 3]], towards_viewer: Vec3) -> View {
        let axes = basis_from_up(towards_viewer, Vec3::Z);
        let mut depths = vec![f32::MIN; MAP_SIZE * MAP_SIZE];
        for triangle in triangles {
            let corners = triangle.map(|corner| self.project(&axes, corner));
            let corner_depths = Vec3::from(corners.map(|corner| corner.z));
            raster::fill(corners.map(Vec3::truncate), MAP_SIZE, |pixel, _, weights| {
                depths[pixel] = depths[pixel].max(weights.dot(corner_depths));
            });
        }
        View { axes, depths }
    }

    /// Where a point is in the depth map of the view with these axes, in pixels.
    fn project(&self, axes: &Mat3, point: Vec3) -> Vec3 {
        let offset = (point - self.center) * self.pixels_per_unit;
        vec3(axes.x_axis.dot(offset), axes.y_axis.dot(offset), axes.z_axis.dot(offset))
            + MAP_SIZE as f32 / 2.0
    }

    /// The share of the light that reaches a point on the surface. Most of the light comes from above.
    pub fn openness(&self, point: Vec3, normal: Vec3) -> f32 {
        // Standing a pixel off the surface keeps it from shadowing itself.
        let point = point + normal / self.pixels_per_unit;
        let mut reaching = 0.0;
        let mut total = 0.0;
        for View { axes, depths } in &self.views {
            let light = axes.z_axis.dot(normal) * (1.3 + axes.z_axis.z);
            if light <= 0.0 {
                continue;
            }
            let aside = axes.x_axis.reject_from_normalized(normal) * BLUR;
            let at = self.project(axes, point + aside);
            let is_in_sight = depths[at.y as usize * MAP_SIZE + at.x as usize] < at.z + 0.5;
            if is_in_sight {
                reaching += light;
            }
            total += light;
        }
        reaching / total
    }
}

/// One of [`VIEW_COUNT`] directions on a Fibonacci spiral, from the top of the sphere to its bottom.
fn view_direction(index: usize) -> Vec3 {
    let z = 1.0 - (2 * index + 1) as f32 / VIEW_COUNT as f32;
    let radius = (1.0 - z * z).sqrt();
    let turns = index as f32 * GOLDEN_ANGLE;
    vec3(radius * cos_turns(turns), radius * sin_turns(turns), z)
}
