//! Closing the cuts. The game turns the torso and the head about their tags, which opens a wedge that no weighting
//! can close. So the part below a cut gets a dome that reaches up inside the part above, as in a ball joint, and
//! the part above gets a floor.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::TAU;

use md3::Part;
use md3::glam::Vec3;

use super::part_mesh::{PartMesh, PartVertex, Pin, Place, Seam};
use crate::math::{DisjointSets, bounds};
use crate::mesh::Batch;

/// A dome's shoulder is this share of the way from its middle to its rim.
const SHOULDER: f32 = 0.84;
/// A dome rises this far for each unit from the tag: enough for a turn of about 35°.
const RISE: f32 = 0.62;
/// An opening that the artist left, such as the top of a pair of trousers, counts as the cut within this many units.
const MAX_SOCKET_DISTANCE: f32 = 5.0;
/// A wider opening at the neck, in units, is a collar or a helmet's brim.
const MAX_NECK_WIDTH: f32 = 6.0;
/// How high the dome of the neck may be and still be hidden in the head, in units.
const NECK_HEADROOM: f32 = 1.6;

/// A cut, as one of its two parts sees it.
#[derive(Clone, Copy)]
struct Opening {
    seam: Seam,
    /// The seam's tag, at rest.
    pivot: Vec3,
    /// Whether the cut is at the part's top, where it gets a dome and not a floor.
    is_top: bool,
    /// How high a dome may be, and still be hidden.
    headroom: f32,
}

/// An edge with a face on one side only, in the direction that the face goes round.
#[derive(Clone, Copy)]
struct Edge {
    batch: Batch,
    ends: [u32; 2],
}

/// Closes a part where it was cut, or was modelled open, at the tags that lie at `waist` and `neck` at rest.
pub fn close(mesh: &mut PartMesh, part: Part, waist: Vec3, neck: Vec3) {
    let at_waist = |is_top| Opening {
        seam: Seam::Waist,
        pivot: waist,
        is_top,
        headroom: 0.55 * (neck.z - waist.z).max(1.0),
    };
    let at_neck = |is_top| Opening { seam: Seam::Neck, pivot: neck, is_top, headroom: NECK_HEADROOM };
    let openings = match part {
        Part::Legs => vec![at_waist(true)],
        Part::Torso => vec![at_waist(false), at_neck(true)],
        Part::Head => vec![at_neck(false)],
    };
    let is_cut =
        |edge: &Edge| edge.ends.iter().all(|&end| matches!(mesh.vertex(end).place, Place::Cut { .. }));
    let (cut, modelled): (Vec<Edge>, Vec<Edge>) = open_edges(mesh).into_iter().partition(is_cut);
    for rim in rims(mesh, cut) {
        let seam = mesh.vertex(rim[0].ends[0]).pin.seam;
        if let Some(opening) = openings.iter().find(|opening| opening.seam == seam) {
            cap(mesh, &rim, opening);
        }
    }
    for rim in rims(mesh, modelled) {
        if let Some(opening) = openings.iter().find(|opening| is_socket(mesh, &rim, opening)) {
            cap(mesh, &rim, opening);
        }
    }
}

fn places(mesh: &PartMesh, edge: &Edge) -> [Place; 2] {
    edge.ends.map(|end| mesh.vertex(end).place)
}

/// The edges that no other runs back along.
fn open_edges(mesh: &PartMesh) -> Vec<Edge> {
    let edges_of =
        |&(batch, [a, b, c]): &(Batch, [u32; 3])| [[a, b], [b, c], [c, a]].map(|ends| Edge { batch, ends });
    let edges = || mesh.triangles.iter().flat_map(edges_of);
    let reversed: HashSet<[Place; 2]> =
        edges().map(|edge| places(mesh, &edge)).map(|[from, to]| [to, from]).collect();
    edges().filter(|edge| !reversed.contains(&places(mesh, edge))).collect()
}

/// Groups the edges that touch.
fn rims(mesh: &PartMesh, edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    let mut numbers: HashMap<Place, u32> = HashMap::new();
    let mut number = |place: Place| {
        let next = numbers.len() as u32;
        *numbers.entry(place).or_insert(next)
    };
    let numbered: Vec<[u32; 2]> = edges.iter().map(|edge| places(mesh, edge).map(&mut number)).collect();
    let mut sets = DisjointSets::new(2 * edges.len());
    for &[from, to] in &numbered {
        sets.join(from, to);
    }
    let mut rims: BTreeMap<u32, Vec<Edge>> = BTreeMap::new();
    for (edge, [from, _]) in edges.into_iter().zip(numbered) {
        rims.entry(sets.find(from)).or_default().push(edge);
    }
    rims.into_values().collect()
}

fn points<'a>(mesh: &'a PartMesh, rim: &'a [Edge]) -> impl Iterator<Item = Vec3> + 'a {
    rim.iter().flat_map(|edge| edge.ends).map(|end| mesh.vertex(end).position)
}

/// How many times a rim goes round a point, anticlockwise from above.
fn winding_number(mesh: &PartMesh, rim: &[Edge], center: Vec3) -> f32 {
    let angle = |edge: &Edge| {
        let [from, to] = edge.ends.map(|end| (mesh.vertex(end).position - center).truncate());
        libm::atan2f(from.perp_dot(to), from.dot(to))
    };
    rim.iter().map(angle).sum::<f32>() / TAU
}

/// Whether as many of a rim's edges leave each place as reach it.
fn is_loop(mesh: &PartMesh, rim: &[Edge]) -> bool {
    let mut balances: HashMap<Place, i32> = HashMap::new();
    for [from, to] in rim.iter().map(|edge| places(mesh, edge)) {
        *balances.entry(from).or_default() += 1;
        *balances.entry(to).or_default() -= 1;
    }
    balances.values().all(|&balance| balance == 0)
}

/// Whether an opening that was modelled lies round the joint, and faces the other part.
fn is_socket(mesh: &PartMesh, rim: &[Edge], opening: &Opening) -> bool {
    let [min, max] = bounds(points(mesh, rim).map(|point| point - opening.pivot));
    let is_narrow = opening.seam == Seam::Waist || (max - min).max_element() < MAX_NECK_WIDTH;
    let is_near = min.z > -MAX_SOCKET_DISTANCE && max.z < MAX_SOCKET_DISTANCE;
    let direction = if opening.is_top { -1.0 } else { 1.0 };
    is_narrow && is_near && winding_number(mesh, rim, opening.pivot) * direction > 0.9
}

/// Gives a rim its dome or its floor.
fn cap(mesh: &mut PartMesh, rim: &[Edge], opening: &Opening) {
    let [min, max] = bounds(points(mesh, rim));
    let center = min.lerp(max, 0.5);
    // A cut through a sheet, such as a coat's tail, has no inside to fill. It only overlaps the part above.
    let has_inside = is_loop(mesh, rim) || winding_number(mesh, rim, center).abs() > 0.85;
    let middle = if has_inside { center } else { opening.pivot };
    let outward = if opening.is_top { Vec3::Z } else { Vec3::NEG_Z };
    let peak = if opening.is_top {
        points(mesh, rim).map(|point| opening.rise(point)).fold(0.0, f32::max)
    } else {
        0.0
    };

    let mut shoulders: HashMap<u32, u32> = HashMap::new();
    for &Edge { batch, ends: [from, to] } in rim {
        let mut inner = [from, to];
        if opening.is_top {
            let shoulder = |end: u32| {
                *shoulders.entry(end).or_insert_with(|| mesh.add(opening.shoulder(mesh.vertex(end), middle)))
            };
            inner = inner.map(shoulder);
            mesh.triangles.push((batch, [to, from, inner[0]]));
            mesh.triangles.push((batch, [to, inner[0], inner[1]]));
        }
        if has_inside {
            // Each slice has its own tip, which takes the colour of its edge.
            let position = middle + outward * peak;
            let tip = mesh.add(PartVertex {
                position,
                normal: outward,
                pin: Pin::full(opening.seam),
                ..*mesh.vertex(from)
            });
            mesh.triangles.push((batch, [inner[1], inner[0], tip]));
        }
    }
}

impl Opening {
    /// How high the dome is over a point of its rim.
    fn rise(&self, point: Vec3) -> f32 {
        (RISE * point.distance(self.pivot)).min(self.headroom)
    }

    /// The vertex of a dome's shoulder that lies above a vertex of its rim, and towards its `middle`.
    fn shoulder(&self, rim: &PartVertex, middle: Vec3) -> PartVertex {
        let rise = self.rise(rim.position);
        let axis = middle.truncate().extend(rim.position.z);
        let raised = rim.position.lerp(axis, 1.0 - SHOULDER) + Vec3::Z * rise;
        // Where the surface slopes in, as from the chest to the neck, the dome must keep under it.
        let normal = rim.normal.normalize_or_zero();
        let protrusion = ((raised - rim.position).dot(normal) + 0.1 * rise).clamp(0.0, rise);
        PartVertex {
            position: raised - normal * protrusion,
            normal: rim.normal + 0.5 * Vec3::Z,
            pin: Pin::full(self.seam),
            ..*rim
        }
    }
}
