//! Cutting a body into legs, torso and head.
//!
//! Each cut is the zero contour of a field over the surface: height at the waist, where a level cut can turn
//! without opening, and the head bone's weight at the neck. Both parts get the vertices on the contour, *pinned*
//! to the tag that joins them, so they meet whatever frames they show. The pin fades out over the skin nearby.

use std::collections::HashMap;

use md3::Part;
use md3::glam::{Vec2, Vec3};

use crate::math::{Sets, area, bounds, smoothstep};
use crate::mesh::{Batch, Corner, Face};
use crate::pose::Skinner;
use crate::rig::{LimbKind, Rig, Segment};
use crate::scene::Scene;

/// A loose piece that is under this many units across, such as a buckle, is not cut.
const SMALL_PIECE: f32 = 7.0;
/// How far below the waist the pin fades, in units.
const FADE_BELOW: f32 = 4.5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seam {
    Waist,
    Neck,
}

/// A place on the surface: a welded point twice, or the two ends of an edge that was cut.
pub type Place = (u32, u32);

/// A vertex of a part.
#[derive(Clone, Copy)]
pub struct Knot {
    /// In character space.
    pub rest: Vec3,
    pub rest_normal: Vec3,
    pub uv: Vec2,
    /// Unless it is fully pinned, it follows this corner.
    pub corner: Corner,
    pub seam: Seam,
    /// From 0, skinned, to 1, fixed to the seam's tag.
    pub pin: f32,
    pub place: Place,
}

/// One part's surface.
#[derive(Default)]
pub struct Shell {
    pub knots: Vec<Knot>,
    pub triangles: Vec<(Batch, [u32; 3])>,
}

/// Vertices that are in one place and on the same side of both cuts.
#[derive(Clone, Copy)]
struct Point {
    rest: Vec3,
    /// The weights of the bones above the waist, of the head's, of the legs', and of all that must be in the torso.
    upper: f32,
    head: f32,
    legs: f32,
    lofty: f32,
    /// Its one bone, if it has only one.
    bone: Option<usize>,
}

pub struct Cutter<'a> {
    rig: &'a Rig,
    waist: Vec3,
    normals: Vec<Vec3>,
    points: Vec<Point>,
    /// For each of the scene's vertices.
    point_of: Vec<u32>,
    /// For each point, above 0 on the upper side of each seam.
    fields: [Vec<f32>; 2],
    pins: Vec<(Seam, f32)>,
}

impl<'a> Cutter<'a> {
    /// The fields are settled on the full `faces`, so that every level of detail is cut alike.
    pub fn new(scene: &Scene, rig: &'a Rig, waist: Vec3, faces: &[Face]) -> Self {
        let skinner = Skinner::new(scene, &rig.rest);
        let (mut points, mut known) = (Vec::new(), HashMap::new());
        let vertices = 0..scene.vertices.len() as u32;
        let weld = |vertex: u32| {
            let point = Point::new(scene, rig, vertex, skinner.position(vertex));
            let sides = [point.upper, point.head].map(|weight| (weight * 2.9).round() as u8);
            *known.entry(((point.rest * 128.0).round().to_array().map(|x| x as i32), sides)).or_insert_with(
                || {
                    points.push(point);
                    points.len() as u32 - 1
                },
            )
        };
        let point_of = vertices.clone().map(weld).collect();
        let normals = vertices.map(|vertex| skinner.normal(vertex)).collect();
        let mut cutter =
            Self { rig, waist, normals, points, point_of, fields: Default::default(), pins: Vec::new() };
        cutter.lay_fields();
        cutter.keep_pieces_whole(faces);
        cutter
    }

    fn lay_fields(&mut self) {
        let fade_above = (0.6 * (self.rig.shoulders(&self.rig.rest).z - self.waist.z)).clamp(2.0, 8.0);
        for point in &self.points {
            let height = point.rest.z - self.waist.z;
            // Arms and capes that hang past the waist stay above it, and thighs that rise past it stay below.
            let waist = match height {
                _ if point.lofty > 0.5 => height.max(1.0),
                _ if point.legs > 0.5 => height.min(-1.0),
                _ => height,
            };
            for (field, value) in self.fields.iter_mut().zip([waist, point.head - 0.5]) {
                field.push(if value.abs() < 1e-3 { -1e-3 } else { value });
            }
            let near = smoothstep(if height > 0.0 { fade_above } else { -FADE_BELOW }, 0.0, height);
            let on_waist = near * smoothstep(0.6, 0.1, point.legs + point.lofty);
            let on_neck = (2.0 * point.head).min(1.0);
            self.pins.push(if on_neck > on_waist { (Seam::Neck, on_neck) } else { (Seam::Waist, on_waist) });
        }
    }

    /// Puts each loose piece that need not be cut on one side, such as a skirt, a pack or a robot's barrel.
    fn keep_pieces_whole(&mut self, faces: &[Face]) {
        #[derive(Default)]
        struct Piece {
            points: Vec<usize>,
            area: f32,
            area_above: f32,
            area_on_head: f32,
        }
        let corners = |face: &Face| face.corners.map(|corner| self.point_of[corner.position as usize]);
        let (mut sets, mut pieces) = (Sets::new(self.points.len()), HashMap::<u32, Piece>::new());
        faces
            .iter()
            .map(corners)
            .for_each(|[a, b, c]| [b, c].into_iter().for_each(|other| sets.join(a, other)));
        for corners in faces.iter().map(corners) {
            let piece = pieces.entry(sets.find(corners[0])).or_default();
            let corners = corners.map(|point| point as usize);
            let area = area(corners.map(|point| self.points[point].rest));
            let share = |seam: Seam| {
                corners.iter().filter(|&&point| self.fields[seam as usize][point] > 0.0).count() as f32 / 3.0
            };
            piece.area += area;
            piece.area_above += area * share(Seam::Waist);
            piece.area_on_head += area * share(Seam::Neck);
            piece.points.extend(corners);
        }
        for piece in pieces.values() {
            let points = || piece.points.iter().map(|&point| self.points[point]);
            let [min, max] = bounds(points().map(|point| point.rest));
            let is_small = min.distance(max) < SMALL_PIECE;
            let first = self.points[piece.points[0]].bone;
            let is_rigid = first.is_some() && points().all(|point| point.bone == first);
            let is_above = match piece.area_above / piece.area {
                _ if points().all(|point| point.upper > 0.99) => Some(true),
                share if is_small || (is_rigid && share > 0.6) => Some(share > 0.5),
                share if share < 0.6 && points().all(|point| point.upper < 0.01) => Some(false),
                _ => None,
            };
            let is_on_head = is_small.then_some(piece.area_on_head > 0.5 * piece.area);
            for &point in &piece.points {
                for (field, side) in self.fields.iter_mut().zip([is_above, is_on_head]) {
                    field[point] = side.map_or(field[point], |is_upper| if is_upper { 1.0 } else { -1.0 });
                }
                if is_rigid && !is_small && is_above.is_some() && self.pins[point].0 == Seam::Waist {
                    self.pins[point].1 = 0.0;
                }
            }
        }
    }

    /// The legs, the torso and the head.
    pub fn cut(&self, faces: &[Face]) -> [Shell; 3] {
        let mut shells: [Shell; 3] = Default::default();
        let mut known = HashMap::new();
        for face in faces {
            let value = |seam: Seam, corner: Corner| {
                self.fields[seam as usize][self.point_of[corner.position as usize] as usize]
            };
            let touches_head = face.corners.iter().any(|&corner| value(Seam::Neck, corner) > 0.0);
            let (seam, parts) = if touches_head {
                (Seam::Neck, [Part::Torso, Part::Head])
            } else {
                (Seam::Waist, [Part::Legs, Part::Torso])
            };
            // Sutherland and Hodgman's clipping, keeping both sides.
            let mut polygons = [Vec::new(), Vec::new()];
            for (from, to) in
                [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (face.corners[from], face.corners[to]))
            {
                let is_upper = value(seam, from) > 0.0;
                polygons[usize::from(is_upper)].push(([from.key(); 2], self.knot(from)));
                if is_upper != (value(seam, to) > 0.0) {
                    let [low, high] = if is_upper { [to, from] } else { [from, to] };
                    let knot = self.crossing(
                        seam,
                        low,
                        high,
                        value(seam, low) / (value(seam, low) - value(seam, high)),
                    );
                    polygons.iter_mut().for_each(|polygon| polygon.push(([low.key(), high.key()], knot)));
                }
            }
            for (part, polygon) in parts.into_iter().zip(polygons) {
                let shell = &mut shells[part as usize];
                let index = |(key, knot)| *known.entry((part, key)).or_insert_with(|| shell.add(knot));
                let corners: Vec<_> = polygon.into_iter().map(index).collect();
                shell.triangles.extend(
                    (2..corners.len()).map(|at| (face.batch, [corners[0], corners[at - 1], corners[at]])),
                );
            }
        }
        shells
    }

    fn knot(&self, corner: Corner) -> Knot {
        let point = self.point_of[corner.position as usize];
        let ((seam, pin), rest) = (self.pins[point as usize], self.points[point as usize].rest);
        Knot {
            rest,
            rest_normal: self.normals[corner.shading as usize],
            uv: corner.uv,
            corner,
            seam,
            pin,
            place: (point, point),
        }
    }

    fn crossing(&self, seam: Seam, low: Corner, high: Corner, along: f32) -> Knot {
        let (low, high) = (self.knot(low), self.knot(high));
        Knot {
            rest: low.rest.lerp(high.rest, along),
            rest_normal: low.rest_normal.lerp(high.rest_normal, along),
            uv: low.uv.lerp(high.uv, along),
            seam,
            pin: 1.0,
            place: (low.place.0, high.place.0),
            ..low
        }
    }
}

impl Point {
    fn new(scene: &Scene, rig: &Rig, vertex: u32, rest: Vec3) -> Self {
        let weight = |wanted: fn(Segment) -> bool| {
            scene
                .nodes_of(vertex)
                .filter(|&(node, _)| wanted(rig.segments[node]))
                .map(|(_, weight)| weight)
                .sum()
        };
        Self {
            rest,
            upper: weight(Segment::is_above_waist),
            head: weight(|segment| segment == Segment::Head),
            legs: weight(|segment| matches!(segment, Segment::Limb(LimbKind::Leg, ..))),
            lofty: weight(|segment| segment.is_above_waist() && segment != Segment::Belly),
            bone: scene.nodes_of(vertex).next().filter(|&(_, weight)| weight > 0.999).map(|(node, _)| node),
        }
    }
}

impl Shell {
    pub fn add(&mut self, knot: Knot) -> u32 {
        self.knots.push(knot);
        self.knots.len() as u32 - 1
    }
}
