//! The surface that is selected, and which one lies under the pointer.

use glam::{Vec2, Vec3};
use md3::material::{Cull, Material};
use md3::{Figure, Surface};

use crate::content::{Shot, Subject, nearest_lod};
use crate::render::{Color, Ray};

pub(super) const SELECTED: Color = [0xff, 0xcf, 0x70, 255];
/// The very triangle that was clicked.
pub(super) const CLICKED: Color = [0xff, 0x50, 0xd0, 255];

/// By index, in the level of detail that is in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SurfaceId {
    pub piece: usize,
    pub surface: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Selection {
    pub id: SurfaceId,
    /// `None` if it was chosen from the list.
    pub triangle: Option<usize>,
}

/// The surfaces of a piece's file nearest to `lod`, with what they wear.
pub(super) fn surfaces_of(
    figure: &Figure,
    piece: usize,
    lod: usize,
) -> impl Iterator<Item = (SurfaceId, &Surface, &Material)> {
    let pieces = figure.pieces();
    let lod = nearest_lod(&pieces[piece], lod);
    let surfaces = pieces[piece].lods[lod].surfaces().iter().zip(figure.materials(piece, lod));
    surfaces
        .enumerate()
        .map(move |(index, (surface, material))| (SurfaceId { piece, surface: index }, surface, material))
}

/// The nearest triangle that is drawn along a line of sight.
pub(super) fn along(
    Ray { start, direction }: Ray,
    subject: &Subject,
    (shot, firing, lod): (Shot, bool, usize),
    is_shown: impl Fn(SurfaceId) -> bool,
) -> Option<Selection> {
    let mut nearest = (f32::INFINITY, None);
    for placed in subject.placed(shot.frames, firing) {
        let surfaces = surfaces_of(subject.drawable.figure(), placed.index, lod);
        for (id, surface, material) in
            surfaces.filter(|(id, _, material)| is_shown(*id) && !material.stages.is_empty())
        {
            let positions = material.positions(surface, placed.frames, shot.seconds);
            for (index, triangle) in surface.triangles().iter().enumerate() {
                let corners =
                    triangle.map(|corner| placed.transform.transform_point3(positions[corner as usize]));
                if let Some(distance) =
                    hit(start, direction, corners, material.cull).filter(|&at| at < nearest.0)
                {
                    nearest = (distance, Some(Selection { id, triangle: Some(index) }));
                }
            }
        }
    }
    nearest.1
}

/// How many `direction`s from `start` the ray meets a side that is not culled. Möller and Trumbore, "Fast, minimum
/// storage ray-triangle intersection", 1997.
fn hit(start: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3], cull: Cull) -> Option<f32> {
    let (first, second, offset) = (b - a, c - a, start - a);
    let (across, along) = (direction.cross(second), offset.cross(first));
    let determinant = first.dot(across);
    // It is negative from the front, where the corners go clockwise.
    let is_culled = cull == if determinant < 0.0 { Cull::Front } else { Cull::Back };
    let [u, v, distance] =
        [offset.dot(across), direction.dot(along), second.dot(along)].map(|n| n / determinant);
    (!is_culled && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}

/// Whether a point is in a flat triangle of either winding.
pub(super) fn contains([a, b, c]: [Vec2; 3], point: Vec2) -> bool {
    hit(point.extend(1.0), Vec3::NEG_Z, [a, b, c].map(|corner| corner.extend(0.0)), Cull::None).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_meets_only_the_side_that_is_drawn() {
        // Clockwise as seen from +X.
        let corners = [Vec3::new(0.0, -1.0, 1.0), Vec3::new(0.0, 1.0, 1.0), Vec3::new(0.0, 0.0, -1.0)];
        let from = |x: f32, cull| hit(Vec3::X * x, Vec3::X * -x.signum(), corners, cull);
        assert_eq!([from(5.0, Cull::Back), from(-3.0, Cull::Back)], [Some(5.0), None]);
        assert_eq!([from(5.0, Cull::Front), from(-3.0, Cull::None)], [None, Some(3.0)]);
        assert_eq!(hit(Vec3::new(5.0, 0.9, -0.9), Vec3::NEG_X, corners, Cull::None), None);
        assert!(!contains([Vec2::ZERO; 3], Vec2::ZERO));
    }
}
