//! The surface that is selected, and which one lies under the pointer.

use glam::{Vec2, Vec3};
use md3::material::Cull;

use crate::render::{Color, Ray};
use crate::viewer::preview::{Playhead, Preview, SurfaceId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Selection {
    pub id: SurfaceId,
    /// The index of the triangle that was clicked; `None` if the surface was chosen from the list.
    pub triangle: Option<usize>,
}

impl Selection {
    pub const SURFACE_COLOR: Color = [0xff, 0xcf, 0x70, 255];
    pub const TRIANGLE_COLOR: Color = [0xff, 0x50, 0xd0, 255];

    /// The nearest triangle that is drawn along a line of sight.
    pub(super) fn along(ray: Ray, preview: &Preview, at: Playhead) -> Option<Self> {
        let mut nearest = None;
        let mut nearest_distance = f32::INFINITY;
        for posed in preview.placed(at).flat_map(|placed| preview.posed_surfaces(placed, at)) {
            if !preview.is_shown(posed.id) || posed.material.stages.is_empty() {
                continue;
            }
            let positions = posed.positions();
            for (index, triangle) in posed.surface.triangles().iter().enumerate() {
                let corners = triangle.map(|corner| positions[corner as usize]);
                if let Some(distance) = ray_meets_triangle(ray, corners, posed.material.cull)
                    && distance < nearest_distance
                {
                    nearest = Some(Self { id: posed.id, triangle: Some(index) });
                    nearest_distance = distance;
                }
            }
        }
        nearest
    }
}

/// How many of its `direction`s along a ray meets a side of a triangle that is not culled. See Möller and Trumbore,
/// "Fast, minimum storage ray-triangle intersection", 1997.
fn ray_meets_triangle(ray: Ray, [a, b, c]: [Vec3; 3], cull: Cull) -> Option<f32> {
    let first_edge = b - a;
    let second_edge = c - a;
    let from_corner = ray.start - a;
    let across_second = ray.direction.cross(second_edge);
    let across_first = from_corner.cross(first_edge);

    // The determinant is negative from the front, where the corners go clockwise.
    let determinant = first_edge.dot(across_second);
    let side_seen = if determinant < 0.0 { Cull::Front } else { Cull::Back };
    if cull == side_seen {
        return None;
    }
    // Cramer's rule gives how far the point is along each edge, and along the ray.
    let u = from_corner.dot(across_second) / determinant;
    let v = ray.direction.dot(across_first) / determinant;
    let distance = second_edge.dot(across_first) / determinant;
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}

/// Whether a point is in a flat triangle of either winding.
pub(crate) fn triangle_contains(corners: [Vec2; 3], point: Vec2) -> bool {
    let from_above = Ray { start: point.extend(1.0), direction: Vec3::NEG_Z };
    ray_meets_triangle(from_above, corners.map(|corner| corner.extend(0.0)), Cull::None).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_meets_only_the_side_that_is_drawn() {
        // The corners go clockwise as seen from +X.
        let corners = [Vec3::new(0.0, -1.0, 1.0), Vec3::new(0.0, 1.0, 1.0), Vec3::new(0.0, 0.0, -1.0)];
        let from = |x: f32, cull| {
            ray_meets_triangle(Ray { start: Vec3::X * x, direction: Vec3::X * -x.signum() }, corners, cull)
        };
        assert_eq!([from(5.0, Cull::Back), from(-3.0, Cull::Back)], [Some(5.0), None]);
        assert_eq!([from(5.0, Cull::Front), from(-3.0, Cull::None)], [None, Some(3.0)]);
        let past_a_corner = Ray { start: Vec3::new(5.0, 0.9, -0.9), direction: Vec3::NEG_X };
        assert_eq!(ray_meets_triangle(past_a_corner, corners, Cull::None), None);
        assert!(!triangle_contains([Vec2::ZERO; 3], Vec2::ZERO));
    }
}
