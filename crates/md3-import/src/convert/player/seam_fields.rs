//! Which side of the waist and of the neck each point of a body is on.
//!
//! Each seam is the zero contour of a field over the surface: height at the waist, where a level cut can turn
//! without opening, and the head bone's weight at the neck.

use std::collections::HashMap;

use md3::glam::Vec3;

use super::part_mesh::{PartVertex, Pin, Place, Seam};
use crate::math::{DisjointSets, bounds, smoothstep, triangle_area};
use crate::mesh::{Corner, Face};
use crate::rig::{Rig, Segment};
use crate::scene::{Scene, Skinner};

/// A loose piece that is under this many units across, such as a buckle, is not cut.
const MAX_SMALL_PIECE: f32 = 7.0;
/// How far below the waist the pin fades, in units.
const FADE_BELOW: f32 = 4.5;
/// Vertices that round to the same one of this many steps in a unit are in one place.
const WELD_STEPS: f32 = 128.0;

/// Vertices that are in one place and on the same side of both seams.
struct Point {
    /// The position at rest, in character space.
    position: Vec3,
    /// The summed weight of all the bones above the waist.
    upper_weight: f32,
    /// The point's bone, if it has only one.
    only_bone: Option<usize>,
    /// Each seam's field, which is above 0 on its upper side and is never 0.
    fields: [f32; 2],
    pin: Pin,
}

/// Faces that are joined to one another and to no others.
#[derive(Default)]
struct Piece {
    /// The point at each corner of each face.
    points: Vec<usize>,
    area: f32,
    /// For each seam, how much of the area is on its upper side.
    areas_above: [f32; 2],
}

pub struct SeamFields {
    points: Vec<Point>,
    /// The point that each of the scene's vertices is welded into.
    point_of: Vec<u32>,
    /// The normal at rest of each of the scene's vertices.
    normals: Vec<Vec3>,
}

impl SeamFields {
    /// The fields are settled on the finest `faces`, so that every level of detail is cut alike.
    pub fn new(scene: &Scene, rig: &Rig, waist: Vec3, faces: &[Face]) -> Self {
        let skinner = Skinner::new(scene, &rig.rest);
        let fade_above = (0.6 * (rig.shoulders(&rig.rest).z - waist.z)).clamp(2.0, 8.0);
        let mut points = Vec::new();
        let mut point_of = Vec::new();
        let mut known = HashMap::new();
        for vertex in scene.vertex_indices() {
            let position = skinner.position(vertex);
            let weights = Weights::of(scene, rig, vertex);
            let place = (position * WELD_STEPS).round().to_array().map(|steps| steps as i32);
            // Pieces that only touch, such as a hanging hand and a thigh, are kept apart by their weights.
            let sides = [weights.upper, weights.head].map(|weight| (weight * 2.9).round() as u8);
            point_of.push(*known.entry((place, sides)).or_insert_with(|| {
                let height = position.z - waist.z;
                points.push(Point {
                    position,
                    upper_weight: weights.upper,
                    only_bone: scene
                        .nodes_of(vertex)
                        .next()
                        .filter(|&(_, weight)| weight > 0.999)
                        .map(|(node, _)| node),
                    fields: weights.fields(height),
                    pin: weights.pin(height, fade_above),
                });
                points.len() as u32 - 1
            }));
        }
        let normals = scene.vertex_indices().map(|vertex| skinner.normal(vertex)).collect();
        let mut fields = Self { points, point_of, normals };
        for piece in fields.pieces(faces) {
            fields.keep_whole(&piece);
        }
        fields
    }

    /// The welded point at a corner.
    pub fn point_index(&self, corner: Corner) -> u32 {
        self.point_of[corner.position as usize]
    }

    /// A seam's field at a corner, which is above 0 on the seam's upper side.
    pub fn value(&self, seam: Seam, corner: Corner) -> f32 {
        self.points[self.point_index(corner) as usize].fields[seam as usize]
    }

    pub fn vertex(&self, corner: Corner) -> PartVertex {
        let index = self.point_index(corner);
        let Point { position, pin, .. } = self.points[index as usize];
        let normal = self.normals[corner.shading as usize];
        PartVertex { position, normal, uv: corner.uv, corner, pin, place: Place::Point(index) }
    }

    fn pieces(&self, faces: &[Face]) -> Vec<Piece> {
        let triangles = || faces.iter().map(|face| face.corners.map(|corner| self.point_index(corner)));
        let mut sets = DisjointSets::new(self.points.len());
        for [a, b, c] in triangles() {
            sets.join(a, b);
            sets.join(a, c);
        }
        let mut pieces: HashMap<u32, Piece> = HashMap::new();
        for triangle in triangles() {
            let piece = pieces.entry(sets.find(triangle[0])).or_default();
            let corners = triangle.map(|point| &self.points[point as usize]);
            let area = triangle_area(corners.map(|point| point.position));
            piece.points.extend(triangle.map(|point| point as usize));
            piece.area += area;
            for (seam, area_above) in piece.areas_above.iter_mut().enumerate() {
                let corners_above = corners.iter().filter(|point| point.fields[seam] > 0.0).count();
                *area_above += area * (corners_above as f32 / 3.0);
            }
        }
        pieces.into_values().collect()
    }

    /// Puts a loose piece wholly on one side of each seam that need not cut it, as with a skirt, a pack or a
    /// robot's barrel.
    fn keep_whole(&mut self, piece: &Piece) {
        let points = || piece.points.iter().map(|&point| &self.points[point]);
        let [min, max] = bounds(points().map(|point| point.position));
        let is_small = min.distance(max) < MAX_SMALL_PIECE;
        let first_bone = self.points[piece.points[0]].only_bone;
        let is_rigid = first_bone.is_some() && points().all(|point| point.only_bone == first_bone);
        let [area_above_waist, area_on_head] = piece.areas_above;
        let share_above_waist = area_above_waist / piece.area;

        let is_above_waist = if points().all(|point| point.upper_weight > 0.99) {
            Some(true)
        } else if is_small || (is_rigid && share_above_waist > 0.6) {
            Some(share_above_waist > 0.5)
        } else if share_above_waist < 0.6 && points().all(|point| point.upper_weight < 0.01) {
            Some(false)
        } else {
            None
        };
        let is_on_head = is_small.then_some(area_on_head > 0.5 * piece.area);
        // A large rigid piece that is not cut has no seam to close, and pinning would only bend it.
        let is_unpinned = is_rigid && !is_small && is_above_waist.is_some();
        for &index in &piece.points {
            let point = &mut self.points[index];
            for (field, side) in point.fields.iter_mut().zip([is_above_waist, is_on_head]) {
                if let Some(is_above) = side {
                    *field = if is_above { 1.0 } else { -1.0 };
                }
            }
            if is_unpinned && point.pin.seam == Seam::Waist {
                point.pin.weight = 0.0;
            }
        }
    }
}

/// The summed weights of the bones of each part of the body, on one vertex.
struct Weights {
    /// The weight of all the bones above the waist.
    upper: f32,
    /// The chest, the arms and the head, which may never be part of the legs.
    above_belly: f32,
    head: f32,
    legs: f32,
}

impl Weights {
    fn of(scene: &Scene, rig: &Rig, vertex: u32) -> Self {
        let sum = |wanted: fn(Segment) -> bool| {
            scene
                .nodes_of(vertex)
                .filter(|&(node, _)| wanted(rig.segments[node]))
                .map(|(_, weight)| weight)
                .sum()
        };
        Self {
            upper: sum(Segment::is_above_waist),
            above_belly: sum(|segment| segment.is_above_waist() && segment != Segment::Belly),
            head: sum(|segment| segment == Segment::Head),
            legs: sum(Segment::is_leg),
        }
    }

    /// Each seam's field, for a point that is `height` above the waist.
    fn fields(&self, height: f32) -> [f32; 2] {
        // Arms and capes that hang past the waist stay above it, and thighs that rise past it stay below.
        let waist = if self.above_belly > 0.5 {
            height.max(1.0)
        } else if self.legs > 0.5 {
            height.min(-1.0)
        } else {
            height
        };
        // A point that is on a seam counts as just below it.
        [waist, self.head - 0.5].map(|value| if value.abs() < 1e-3 { -1e-3 } else { value })
    }

    /// The pin of a point that is `height` above the waist. The waist's fades out over `fade_above` units upward.
    fn pin(&self, height: f32, fade_above: f32) -> Pin {
        let nearness = smoothstep(if height > 0.0 { fade_above } else { -FADE_BELOW }, 0.0, height);
        let to_waist = nearness * smoothstep(0.6, 0.1, self.legs + self.above_belly);
        let to_neck = (2.0 * self.head).min(1.0);
        if to_neck > to_waist {
            Pin { seam: Seam::Neck, weight: to_neck }
        } else {
            Pin { seam: Seam::Waist, weight: to_waist }
        }
    }
}
