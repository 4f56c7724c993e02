//! One triangle of a mesh, with what baking needs to know of its corners and its neighbours.

use glam::{Vec2, Vec3};

use super::raster;
use crate::mesh::{Mesh, Piece, Triangle, face_normal};

/// Each array has an entry for each corner.
pub struct Face {
    pub texels: [Vec2; 3],
    pub paint_positions: [Vec3; 3],
    /// The positions on the posed model.
    pub positions: [Vec3; 3],
    /// The corners' distances from the start of their loft.
    pub along: Vec3,
    /// The triangle's own normal.
    pub normal: Vec3,
    /// Normals that are smoothed over the neighbouring triangles, but not across the piece's creases.
    pub smooth_normals: [Vec3; 3],
    /// Each corner's distance from the opposite edge, if that is a ridge: a crease that points outward.
    ridge_distances: [Option<f32>; 3],
}

impl Face {
    /// `mesh_positions` are those of all the mesh's vertices, on the posed model.
    pub fn new(mesh: &Mesh, piece: &Piece, triangle: Triangle, mesh_positions: &[Vec3]) -> Self {
        let vertices = triangle.map(|index| &mesh.vertices[index]);
        let positions = triangle.map(|index| mesh_positions[index]);
        let normal = face_normal(positions).normalize();
        let doubled_area = face_normal(positions).length();

        let mut normal_sums = [Vec3::ZERO; 3];
        let mut ridge_distances = [None; 3];
        for other in piece.triangles() {
            let other_points = other.map(|index| mesh.vertices[index].welded_to);
            let is_shared = vertices.map(|vertex| other_points.contains(&vertex.welded_to));
            if is_shared == [false; 3] {
                continue;
            }
            let other_positions = other.map(|index| mesh_positions[index]);
            let other_normal = face_normal(other_positions).normalize();
            let is_smooth = other_normal.dot(normal) > piece.loft.crease_cosine;
            for corner in 0..3 {
                if is_smooth && is_shared[corner] {
                    normal_sums[corner] += other_normal;
                }
                let next = (corner + 1) % 3;
                let last = (corner + 2) % 3;
                let shares_opposite_edge = is_shared[next] && is_shared[last];
                let is_convex = other_normal.dot(positions[corner] - other_positions[0]) < 0.0;
                if !is_smooth && shares_opposite_edge && is_convex {
                    ridge_distances[corner] = Some(doubled_area / positions[next].distance(positions[last]));
                }
            }
        }
        Self {
            texels: vertices.map(|vertex| vertex.texel),
            paint_positions: vertices.map(|vertex| vertex.paint_position),
            positions,
            along: vertices.map(|vertex| vertex.along).into(),
            normal,
            smooth_normals: normal_sums.map(Vec3::normalize),
            ridge_distances,
        }
    }

    /// How far the point with these corner weights is from the nearest ridge. It is huge if there is none.
    pub fn distance_from_ridge(&self, weights: Vec3) -> f32 {
        let distances = (0..3).filter_map(|corner| Some(self.ridge_distances[corner]? * weights[corner]));
        distances.fold(f32::MAX, f32::min)
    }

    /// The gradients of the texture's x and y over the surface. They turn a slope along the texture's axes into one
    /// along the surface, however skewed the mapping is.
    pub fn texel_gradients(&self) -> [Vec3; 2] {
        let on_surface = |step: Vec2| {
            let weights = raster::weights(self.texels, self.texels[0] + step);
            raster::interpolate(self.positions, weights) - self.positions[0]
        };
        let right = on_surface(Vec2::X);
        let down = on_surface(Vec2::Y);
        let normal = right.cross(down);
        [down.cross(normal) / normal.length_squared(), normal.cross(right) / normal.length_squared()]
    }
}
