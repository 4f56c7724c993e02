//! Where each of a piece's vertices is in each frame, and which way it faces.
//!
//! Positions are rounded to the MD3's grid, which undoes an editor's rounding. Normals cannot be trusted so: Blender
//! works out those of every morph target anew. So a vertex keeps its old normal unless there is a reason to change it.

use std::collections::HashMap;

use md3::Vertex;
use md3::glam::Vec3;

use super::materials::EditedFace;
use super::origins::{Origin, Origins};
use super::piece::{Frame, Piece};
use crate::convert::geometry::check_size;
use crate::error::{Result, invalid};
use crate::scene::Skinner;

/// The cosine of 3°, which is two steps of an MD3's normals. Directions that are nearer than this are the same.
const SAME_DIRECTION: f32 = 0.998_63;
/// If over this share of a surface's normals have turned at rest, they were edited. Fewer are an editor's slips.
const EDITED_NORMALS_SHARE: f32 = 0.25;
/// Moving a vertex among flat faces has an editor turn the normals of its neighbours, which are fewer than this.
const MAX_NEIGHBOURS: usize = 16;

/// A piece's vertices in all its frames.
pub struct Shapes {
    /// The scene's vertices that the piece's faces use, in order.
    vertices: Vec<u32>,
    /// For each of `vertices`, its value in each frame.
    frames: Vec<Vec<Vertex>>,
    /// For each of `vertices`, whether a transform mirrors it, which turns its faces inside out.
    is_mirrored: Vec<bool>,
}

impl Shapes {
    fn index(&self, vertex: u32) -> usize {
        self.vertices.partition_point(|&other| other < vertex)
    }

    /// One of the scene's vertices in each frame.
    pub fn frames_of(&self, vertex: u32) -> &[Vertex] {
        &self.frames[self.index(vertex)]
    }

    pub fn is_mirrored(&self, vertex: u32) -> bool {
        self.is_mirrored[self.index(vertex)]
    }
}

/// How many of a surface's vertices there are at rest, how many have moved, and how many face another way.
#[derive(Clone, Copy, Default)]
struct Counts {
    all: usize,
    moved: usize,
    turned: usize,
}

struct Tracer<'a> {
    piece: &'a Piece<'a>,
    origins: &'a Origins,
    vertices: &'a [u32],
    /// For each of `vertices`, the node whose mesh it is in.
    nodes: Vec<usize>,
    /// The faces, as indices into `vertices`.
    triangles: Vec<[usize; 3]>,
    /// For each of `vertices`, whether the scene's normal is the one that its author means.
    has_own_normal: Vec<bool>,
}

pub fn trace(piece: &Piece<'_>, faces: &[EditedFace], origins: &Origins) -> Result<Shapes> {
    let mut vertices: Vec<u32> =
        faces.iter().flat_map(|face| face.corners).map(|corner| corner.position).collect();
    vertices.sort_unstable();
    vertices.dedup();
    check_size(vertices.len(), piece.frames.len())?;

    let rest = Frame { number: piece.record.rest_frame, edited: None, is_reshaped: false };
    let at_rest = Skinner::new(piece.scene, &piece.pose(&rest));
    let mut shapes = Shapes {
        frames: vec![Vec::with_capacity(piece.frames.len()); vertices.len()],
        is_mirrored: vertices.iter().map(|&vertex| at_rest.is_mirrored(vertex)).collect(),
        vertices: vertices.clone(),
    };
    let mut tracer = Tracer {
        piece,
        origins,
        vertices: &vertices,
        nodes: vec![0; vertices.len()],
        triangles: Vec::new(),
        has_own_normal: Vec::new(),
    };
    for face in faces {
        let triangle = face.corners.map(|corner| shapes.index(corner.position));
        for index in triangle {
            tracer.nodes[index] = face.node;
        }
        tracer.triangles.push(triangle);
    }
    tracer.has_own_normal = tracer.edited_normals(&at_rest);

    for frame in &piece.frames {
        for (frames, vertex) in shapes.frames.iter_mut().zip(tracer.frame(frame)?) {
            frames.push(vertex);
        }
    }
    Ok(shapes)
}

impl Tracer<'_> {
    fn original(&self, origin: Origin, frame: u32) -> Vertex {
        self.piece.original.surfaces()[origin.surface].frame(frame as usize)[origin.vertex as usize]
    }

    /// For each vertex, whether it is in a surface whose normals were edited.
    fn edited_normals(&self, at_rest: &Skinner<'_>) -> Vec<bool> {
        if self.piece.scene.is_saved_by_md3 {
            return vec![true; self.vertices.len()];
        }
        let mut counts: HashMap<usize, Counts> = HashMap::new();
        for &vertex in self.vertices {
            let Some(origin) = self.origins.own(vertex) else { continue };
            let old = self.original(origin, self.piece.record.rest_frame);
            let counts = counts.entry(origin.surface).or_default();
            counts.all += 1;
            counts.moved += usize::from(on_grid(at_rest.position(vertex)) != Some(old.position));
            counts.turned += usize::from(old.normal().dot(at_rest.normal(vertex)) < SAME_DIRECTION);
        }
        let is_edited = |origin: Origin| {
            let Counts { all, moved, turned } = counts[&origin.surface];
            turned as f32 > EDITED_NORMALS_SHARE * all as f32 && turned > moved * MAX_NEIGHBOURS
        };
        self.vertices.iter().map(|&vertex| self.origins.own(vertex).is_some_and(is_edited)).collect()
    }

    fn frame(&self, frame: &Frame) -> Result<Vec<Vertex>> {
        let piece = self.piece;
        let skinner = Skinner::new(piece.scene, &piece.pose(frame));
        let rest_frame = piece.record.rest_frame;
        let targets = piece.targets_of(frame.number);
        // No morph target shows a frame that no clip plays, or any of a mesh that has lost its targets.
        let is_shown = |index: usize| {
            frame.is_reshaped
                || frame.number == rest_frame
                || targets.iter().any(|&(node, _)| node == self.nodes[index])
        };
        let as_edited =
            |vertex: u32, quake: Vec3| skinner.direction(vertex, piece.space.vector_in_file(quake));

        let mut old: Vec<Option<Vertex>> = Vec::with_capacity(self.vertices.len());
        let mut new: Vec<Vertex> = Vec::with_capacity(self.vertices.len());
        for (index, &vertex) in self.vertices.iter().enumerate() {
            let mut position = skinner.position(vertex);
            if let Some(origin) = self.origins.nearest(vertex).filter(|_| !is_shown(index)) {
                let [now, at_rest] = [frame.number, rest_frame].map(|frame| self.original(origin, frame));
                position += as_edited(vertex, now.position() - at_rest.position());
            }
            let position = on_grid(position).ok_or_else(|| self.out_of_reach(index, position))?;
            let original = self.origins.own(vertex).map(|origin| self.original(origin, frame.number));
            new.push(Vertex { position, ..original.unwrap_or_default() });
            old.push(original);
        }

        let has_turned = self.in_turned_faces(&old, &new);
        for (index, &vertex) in self.vertices.iter().enumerate() {
            let may_turn = frame.is_reshaped || has_turned[index] || self.has_own_normal[index];
            let normal = match old[index] {
                Some(_) if !may_turn => continue,
                Some(old) if !is_shown(index) => as_edited(vertex, old.normal()).normalize_or_zero(),
                _ => skinner.normal(vertex),
            };
            if old[index].is_none_or(|old| old.normal().dot(normal) < SAME_DIRECTION) {
                new[index].normal = Vertex::new(Vec3::ZERO, normal).normal;
            }
        }
        Ok(new)
    }

    /// For each vertex, whether a face of its has moved as a whole, and now faces another way.
    fn in_turned_faces(&self, old: &[Option<Vertex>], new: &[Vertex]) -> Vec<bool> {
        let facing = |[a, b, c]: [Vertex; 3]| {
            (b.position() - a.position()).cross(c.position() - a.position()).try_normalize()
        };
        let mut has_turned = vec![false; new.len()];
        if old.iter().zip(new).all(|(old, new)| old.is_none_or(|old| old == *new)) {
            return has_turned;
        }
        for &triangle in &self.triangles {
            let moved_from = |index: usize| old[index].filter(|old| old.position != new[index].position);
            if let [Some(a), Some(b), Some(c)] = triangle.map(moved_from)
                && let Some(before) = facing([a, b, c])
                && facing(triangle.map(|index| new[index]))
                    .is_some_and(|now| now.dot(before) < SAME_DIRECTION)
            {
                for index in triangle {
                    has_turned[index] = true;
                }
            }
        }
        has_turned
    }

    fn out_of_reach(&self, index: usize, position: Vec3) -> md3::Error {
        let mesh = &self.piece.scene.nodes[self.nodes[index]].label;
        let distance = position.abs().max_element();
        invalid(format!(
            "meshes: `{mesh}` goes {distance:.0} units from its origin, and an MD3 reaches only 512; make it smaller"
        ))
    }
}

/// A position in an MD3's steps of 1/64, if it is within their reach.
fn on_grid(position: Vec3) -> Option<[i16; 3]> {
    let steps = (position * 64.0).round();
    let is_in_reach = steps.cmpge(Vec3::splat(i16::MIN.into())) & steps.cmple(Vec3::splat(i16::MAX.into()));
    is_in_reach.all().then(|| steps.to_array().map(|steps| steps as i16))
}
