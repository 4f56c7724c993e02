//! Turns lofts into UV-mapped triangle meshes.

mod atlas;
pub mod loft;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use md3::ModelBuilder;

use self::atlas::Island;
pub use self::loft::Loft;
use self::loft::Point;
use crate::rig::{Binding, Side, Skeleton};

/// The indexes of three of a mesh's vertices, counter-clockwise from outside.
pub type Triangle = [usize; 3];

pub struct Vertex {
    /// The position in the space that its bones are modelled in.
    pub position: Vec3,
    /// Where the painter sees the vertex.
    pub paint_position: Vec3,
    pub binding: Binding,
    pub side: Side,
    pub texel: Vec2,
    /// The distance from the start of its loft.
    pub along: f32,
    /// The index of the first vertex at this point. That is this one, except on a texture seam.
    pub welded_to: usize,
}

/// A loft's share of a mesh.
pub struct Piece {
    pub loft: Loft,
    /// The distance of each section from the start of the loft.
    pub section_distances: Vec<f32>,
    /// The left half's triangles, which are the ones that are painted.
    pub left: Vec<Triangle>,
    right: Vec<Triangle>,
}

impl Piece {
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.left.iter().chain(&self.right).copied()
    }
}

/// What becomes one MD3 surface.
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub pieces: Vec<Piece>,
    pub texture_size: usize,
}

impl Mesh {
    /// A mesh for each group of lofts, all sharing one texture.
    pub fn sharing_texture<const N: usize>(groups: [Vec<Loft>; N], texture_size: usize) -> [Self; N] {
        let lofts: Vec<&Loft> = groups.iter().flatten().collect();
        let mut islands = atlas::pack(&lofts, texture_size).into_iter();
        groups.map(|group| {
            let mut mesh = Self { vertices: Vec::new(), pieces: Vec::new(), texture_size };
            for (loft, island) in group.into_iter().zip(&mut islands) {
                mesh.add(loft, island);
            }
            mesh
        })
    }

    /// Adds both halves of a loft.
    fn add(&mut self, loft: Loft, island: Island) {
        let faces = triangulate(&loft);
        let mut indexer = VertexIndexer {
            loft: &loft,
            island: &island,
            vertices: &mut self.vertices,
            indexes: BTreeMap::new(),
            first_at_point: BTreeMap::new(),
        };
        let left = faces.iter().map(|face| face.map(|corner| indexer.index(corner, Side::Left))).collect();
        // Mirroring turns a triangle inside out, so two of its corners change places.
        let mirrored = faces.iter().map(|&[a, b, c]| [a, c, b]);
        let right = mirrored.map(|face| face.map(|corner| indexer.index(corner, Side::Right))).collect();
        self.pieces.push(Piece { loft, section_distances: island.section_distances, left, right });
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.pieces.iter().flat_map(Piece::triangles)
    }

    /// The positions as they were modelled, for a mesh with no skeleton.
    pub fn positions(&self) -> Vec<Vec3> {
        self.vertices.iter().map(|vertex| vertex.position).collect()
    }

    /// The positions in the world, when the mesh is worn by `skeleton`.
    pub fn skinned(&self, skeleton: &Skeleton) -> Vec<Vec3> {
        self.vertices
            .iter()
            .map(|vertex| skeleton.skin(vertex.position, vertex.binding, vertex.side))
            .collect()
    }

    /// Smooth normals, weighted by area, for the mesh with its vertices at `positions`.
    fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; positions.len()];
        for triangle in self.triangles() {
            let normal = face_normal(triangle.map(|index| positions[index]));
            for index in triangle {
                sums[self.vertices[index].welded_to] += normal;
            }
        }
        self.vertices.iter().map(|vertex| sums[vertex.welded_to].normalize_or(Vec3::Z)).collect()
    }

    /// Adds the mesh to `model` as a surface. `frames` hold the positions in each keyframe.
    pub fn add_as_surface(
        &self,
        model: ModelBuilder,
        name: &str,
        shader: &str,
        frames: &[Vec<Vec3>],
    ) -> ModelBuilder {
        // An MD3's front faces are clockwise.
        let triangles = self.triangles().map(|[a, b, c]| [a as u32, c as u32, b as u32]).collect();
        let uvs =
            self.vertices.iter().map(|vertex| (vertex.texel / self.texture_size as f32).to_array()).collect();
        let mut vertices = Vec::new();
        for positions in frames {
            for (&position, normal) in positions.iter().zip(self.normals(positions)) {
                vertices.push(md3::Vertex::new(position, normal));
            }
        }
        model.surface(name, shader, triangles, uvs, vertices)
    }
}

/// The outward normal of a counter-clockwise triangle. Its length is twice the area.
pub fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// One point of a loft. A tip is in column 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    row: usize,
    column: usize,
}

/// The triangles of a loft's left half, facing outward whichever way its sections run.
fn triangulate(loft: &Loft) -> Vec<[Corner; 3]> {
    let corner = |row: usize, column: usize| Corner { row, column: column.min(loft.rows[row].len() - 1) };
    let position = |corner: Corner| loft.point(corner.row, corner.column).position;
    let mut faces = Vec::new();
    for row in 1..loft.rows.len() {
        for column in 1..loft.column_count() {
            let a = corner(row - 1, column - 1);
            let b = corner(row - 1, column);
            let c = corner(row, column);
            let d = corner(row, column - 1);
            // A quad is cut along its shorter diagonal. The margin keeps rounding from deciding a tie.
            let is_cut_from_a = position(a).distance(position(c)) <= position(b).distance(position(d)) + 0.01;
            let halves = if is_cut_from_a { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            // At a tip, one of the halves has no area.
            faces.extend(halves.into_iter().filter(|[a, b, c]| a != b && b != c && a != c));
        }
    }

    // Faces that point inward enclose a negative volume.
    let middle = faces.iter().map(|face| position(face[0])).sum::<Vec3>() / faces.len() as f32;
    let volume_under = |face: &[Corner; 3]| face_normal(face.map(position)).dot(position(face[0]) - middle);
    if faces.iter().map(volume_under).sum::<f32>() < 0.0 {
        for face in &mut faces {
            face.swap(1, 2);
        }
    }
    faces
}

/// Makes a vertex for each corner of one loft, when it is first asked for.
struct VertexIndexer<'a> {
    loft: &'a Loft,
    island: &'a Island,
    vertices: &'a mut Vec<Vertex>,
    indexes: BTreeMap<(Corner, Side), usize>,
    /// The first vertex at each corner, with the two ends of a closed ring counted as one corner.
    first_at_point: BTreeMap<(Corner, Side), usize>,
}

impl VertexIndexer<'_> {
    fn index(&mut self, corner: Corner, side: Side) -> usize {
        let Corner { row, column } = corner;
        let last_column = self.loft.column_count() - 1;
        let is_tip = self.loft.rows[row].len() == 1;
        // The two halves of a centred loft share the vertices where they meet.
        let is_on_mirror = self.loft.is_centered && (is_tip || column == 0 || column == last_column);
        let side = if is_on_mirror { Side::Left } else { side };
        if let Some(&index) = self.indexes.get(&(corner, side)) {
            return index;
        }

        let index = self.vertices.len();
        let point = Corner { row, column: if self.loft.is_centered { column } else { column % last_column } };
        let Point { position, paint_position, binding } = *self.loft.point(row, column);
        self.vertices.push(Vertex {
            position: side.mirror(position),
            paint_position,
            binding,
            side,
            texel: self.island.texel(row, (!is_tip).then_some(column)),
            along: self.island.section_distances[row],
            welded_to: *self.first_at_point.entry((point, side)).or_insert(index),
        });
        self.indexes.insert((corner, side), index);
        index
    }
}
