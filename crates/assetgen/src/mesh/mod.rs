//! Turns lofts into UV-mapped triangle meshes.

mod atlas;
pub mod loft;

use crate::rig::Side;
use atlas::Island;
use glam::{Vec2, Vec3};
pub use loft::Loft;
use loft::{Binding, Point};
use md3::ModelBuilder;
use std::collections::BTreeMap;

pub struct Vertex {
    /// In the space that its bones are modelled in.
    pub position: Vec3,
    pub canvas: Vec3,
    pub binding: Binding,
    pub side: Side,
    pub texel: Vec2,
    /// The distance from the start of its loft.
    pub along: f32,
    /// The first vertex at this point: itself, except on a texture seam.
    pub weld: usize,
}

/// A loft's share of a mesh.
pub struct Piece {
    pub loft: Loft,
    /// The distance of each section from the start of the loft.
    pub sections: Vec<f32>,
    /// The left half's triangles, which are the ones painted.
    pub left: Vec<[usize; 3]>,
    right: Vec<[usize; 3]>,
}

impl Piece {
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.left.iter().chain(&self.right).copied()
    }
}

/// One MD3 surface. Its triangles are counter-clockwise until they are written.
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub pieces: Vec<Piece>,
    pub texture_size: usize,
}

impl Mesh {
    /// A mesh for each group of lofts, all sharing one texture.
    pub fn sharing_texture<const N: usize>(groups: [Vec<Loft>; N], texture_size: usize) -> [Self; N] {
        let lofts: Vec<_> = groups.iter().flatten().collect();
        let mut islands = atlas::pack(&lofts, texture_size).into_iter();
        groups.map(|group| {
            let mut mesh = Self { vertices: Vec::new(), pieces: Vec::new(), texture_size };
            group.into_iter().zip(&mut islands).for_each(|(loft, island)| mesh.add(loft, island));
            mesh
        })
    }

    fn add(&mut self, loft: Loft, island: Island) {
        let faces = faces(&loft);
        let mut known = BTreeMap::new();
        let mut welds = BTreeMap::new();
        let last = loft.columns() - 1;
        let mut index = |(row, column): Corner, side: Side| {
            let tip = loft.rows[row].len() == 1;
            let on_mirror = loft.centred && (tip || column == 0 || column == last);
            let side = if on_mirror { Side::Left } else { side };
            *known.entry((row, column, side)).or_insert_with(|| {
                let Point { position, canvas, binding } = *loft.point(row, column);
                let seam = if loft.centred { column } else { column % last };
                self.vertices.push(Vertex {
                    position: side.mirror(position),
                    canvas,
                    binding,
                    side,
                    texel: island.texel(row, (!tip).then_some(column)),
                    along: island.sections[row],
                    weld: *welds.entry((row, seam, side)).or_insert(self.vertices.len()),
                });
                self.vertices.len() - 1
            })
        };
        let left = faces.iter().map(|face| face.map(|corner| index(corner, Side::Left))).collect();
        let right =
            faces.iter().map(|&[a, b, c]| [a, c, b].map(|corner| index(corner, Side::Right))).collect();
        self.pieces.push(Piece { loft, sections: island.sections, left, right });
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.pieces.iter().flat_map(Piece::triangles)
    }

    /// The positions as modelled, for a mesh with no skeleton.
    pub fn positions(&self) -> Vec<Vec3> {
        self.vertices.iter().map(|vertex| vertex.position).collect()
    }

    /// Smooth normals of the mesh with its vertices at `positions`.
    pub fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; positions.len()];
        for triangle in self.triangles() {
            let normal = face_normal(triangle.map(|i| positions[i]));
            triangle.iter().for_each(|&i| sums[self.vertices[i].weld] += normal);
        }
        self.vertices.iter().map(|vertex| sums[vertex.weld].normalize_or(Vec3::Z)).collect()
    }

    /// Adds the mesh to `model` as a surface, with one list of positions a frame.
    pub fn write(&self, model: ModelBuilder, name: &str, shader: &str, frames: &[Vec<Vec3>]) -> ModelBuilder {
        let clockwise = self.triangles().map(|[a, b, c]| [a, c, b].map(|i| i as u32)).collect();
        let uvs = self.vertices.iter().map(|v| (v.texel / self.texture_size as f32).to_array()).collect();
        let vertices = frames
            .iter()
            .flat_map(|positions| positions.iter().zip(self.normals(positions)))
            .map(|(&position, normal)| md3::Vertex::new(position, normal))
            .collect();
        model.surface(name, shader, clockwise, uvs, vertices)
    }
}

/// The outward normal of a counter-clockwise triangle, twice its area long.
pub fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// A row and a column of a loft.
type Corner = (usize, usize);

/// The loft's triangles, facing outward whichever way its sections run.
fn faces(loft: &Loft) -> Vec<[Corner; 3]> {
    let at = |(row, column): Corner| loft.point(row, column).position;
    let corner = |row: usize, column: usize| (row, column.min(loft.rows[row].len() - 1));
    let mut faces = Vec::new();
    for row in 1..loft.rows.len() {
        for column in 1..loft.columns() {
            let (a, b) = (corner(row - 1, column - 1), corner(row - 1, column));
            let (c, d) = (corner(row, column), corner(row, column - 1));
            let cut_from_a = at(a).distance(at(c)) <= at(b).distance(at(d)) + 0.01;
            let halves = if cut_from_a { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            faces.extend(halves.into_iter().filter(|[a, b, c]| a != b && b != c && a != c));
        }
    }
    let middle = faces.iter().map(|face| at(face[0])).sum::<Vec3>() / faces.len() as f32;
    let volume: f32 = faces.iter().map(|face| face_normal(face.map(at)).dot(at(face[0]) - middle)).sum();
    if volume < 0.0 {
        faces.iter_mut().for_each(|face| face.swap(1, 2));
    }
    faces
}
