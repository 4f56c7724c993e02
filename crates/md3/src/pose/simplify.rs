//! Derives coarser triangle lists over a model's own keyframes.
//!
//! It collapses the cheapest edge again and again, moving one end onto the other, so no new positions
//! are needed. The cost is the quadric error (Garland and Heckbert, "Surface simplification using quadric
//! error metrics", 1997), summed over several frames: simplifiers that look at one pose flatten a straight
//! knee, which then cannot bend.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::{Mat4, Vec3, Vec4};

use crate::Model;

/// The error is summed over this many frames, spread through the model.
const SAMPLED_FRAMES: usize = 4;
/// How much more it costs to move an open edge, such as a cape's hem, than a face.
const BORDER_WEIGHT: f32 = 2.0;
/// Among collapses that change no shape, prefers short edges, which distort the texture least.
const LENGTH_WEIGHT: f32 = 0.002;
/// A collapse that would gather more faces than this at one point waits for all others. Each costs as much as
/// its point has faces, so a growing hub would make the whole quadratic.
const MAX_FACES_AT_A_POINT: usize = 32;

/// A triangle's corner. It may take its position from another vertex than its texture coordinates,
/// which lets an edge collapse across a seam without smearing the skin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Corner {
    /// A vertex of the triangle's own surface.
    pub uv: u32,
    /// A surface, and one of its vertices.
    pub position: (u32, u32),
}

/// The triangles of each surface.
pub type Triangles = Vec<Vec<[Corner; 3]>>;

/// The model as it is stored.
pub fn all_triangles(model: &Model) -> Triangles {
    let mut triangles = Vec::new();
    for (index, surface) in (0..).zip(model.surfaces()) {
        let corner = |vertex| Corner { uv: vertex, position: (index, vertex) };
        triangles.push(surface.triangles().iter().map(|triangle| triangle.map(corner)).collect());
    }
    triangles
}

/// The model with at most `budget` triangles, where it can be brought that low.
pub fn simplified(model: &Model, budget: usize) -> Triangles {
    simplified_by(model, budget, |_, _| ())
}

/// As [`simplified`], but the lines where surfaces meet or texture coordinates jump keep their place, as open edges
/// do. That keeps the borders between flat colours, which the shape alone does not show.
pub fn simplified_keeping_seams(model: &Model, budget: usize) -> Triangles {
    let paint = |surface: usize, vertex: u32| (surface, model.surfaces()[surface].uvs()[vertex as usize]);
    simplified_by(model, budget, paint)
}

/// An edge is a seam if `paint`, of a surface and one of its vertices, differs on its two sides.
fn simplified_by<T: PartialEq>(model: &Model, budget: usize, paint: impl Fn(usize, u32) -> T) -> Triangles {
    let mut mesh = Mesh::weld(model);
    mesh.add_quadrics(&mesh.borders(paint));
    mesh.collapse_to(budget);
    let mut triangles = vec![Vec::new(); model.surfaces().len()];
    for face in mesh.faces.iter().filter(|face| face.alive) {
        triangles[face.surface].push(face.corners);
    }
    triangles
}

/// Vertices that coincide in every sampled frame.
struct Point {
    at: [Vec3; SAMPLED_FRAMES],
    quadrics: [Mat4; SAMPLED_FRAMES],
    vertex: (u32, u32),
    faces: Vec<usize>,
    /// Counts changes, so that queued collapses can tell when they are out of date.
    revision: u32,
}

struct Face {
    surface: usize,
    points: [usize; 3],
    corners: [Corner; 3],
    alive: bool,
}

/// A move of one point onto another. The least is made first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Collapse {
    makes_a_hub: bool,
    /// The bits of a non-negative float, which sort as it does.
    cost: u32,
    from: usize,
    onto: usize,
    revisions: (u32, u32),
}

/// The model as one mesh, whose surfaces are welded where they meet.
struct Mesh {
    points: Vec<Point>,
    faces: Vec<Face>,
}

impl Mesh {
    fn weld(model: &Model) -> Self {
        let frames: [usize; SAMPLED_FRAMES] =
            std::array::from_fn(|i| model.frame_count() * (2 * i + 1) / (2 * SAMPLED_FRAMES));
        let mut mesh = Self { points: Vec::new(), faces: Vec::new() };
        let mut known = HashMap::new();
        for (surface, triangles) in all_triangles(model).into_iter().enumerate() {
            for corners in triangles {
                let points = corners.map(|corner| {
                    let samples =
                        frames.map(|frame| model.surfaces()[surface].frame(frame)[corner.uv as usize]);
                    *known.entry(samples.map(|vertex| vertex.position)).or_insert_with(|| {
                        mesh.points.push(Point {
                            at: samples.map(|vertex| vertex.position()),
                            quadrics: [Mat4::ZERO; SAMPLED_FRAMES],
                            vertex: corner.position,
                            faces: Vec::new(),
                            revision: 0,
                        });
                        mesh.points.len() - 1
                    })
                });
                let [a, b, c] = points;
                if a != b && b != c && c != a {
                    for point in points {
                        mesh.points[point].faces.push(mesh.faces.len());
                    }
                    mesh.faces.push(Face { surface, points, corners, alive: true });
                }
            }
        }
        mesh
    }

    /// The edges that are open or are seams, each as its lesser point and its greater.
    fn borders<T: PartialEq>(&self, paint: impl Fn(usize, u32) -> T) -> HashSet<(usize, usize)> {
        // Each edge has the paint at its ends on the first face that uses it, and whether it is a border so far.
        let mut known: HashMap<(usize, usize), ([T; 2], bool)> = HashMap::new();
        for face in &self.faces {
            for mut ends in [[0, 1], [1, 2], [2, 0]] {
                ends.sort_by_key(|&end| face.points[end]);
                let edge = (face.points[ends[0]], face.points[ends[1]]);
                let paints = ends.map(|end| paint(face.surface, face.corners[end].uv));
                known
                    .entry(edge)
                    .and_modify(|(first, is_border)| *is_border = *first != paints)
                    .or_insert((paints, true));
            }
        }
        known.into_iter().filter(|(_, (_, is_border))| *is_border).map(|(edge, _)| edge).collect()
    }

    /// Gives each point the planes of its faces, and a fence along each of the `borders` that it is on.
    fn add_quadrics(&mut self, borders: &HashSet<(usize, usize)>) {
        for face in &self.faces {
            for frame in 0..SAMPLED_FRAMES {
                let [a, b, c] = face.points.map(|point| self.points[point].at[frame]);
                let normal = (b - a).cross(c - a);
                let plane = quadric(a, normal, normal.length());
                for (start, end) in edges(face.points) {
                    self.points[start].quadrics[frame] += plane;
                    if borders.contains(&(start.min(end), start.max(end))) {
                        let origin = self.points[start].at[frame];
                        let edge = self.points[end].at[frame] - origin;
                        let fence =
                            quadric(origin, edge.cross(normal), edge.length_squared() * BORDER_WEIGHT);
                        self.points[start].quadrics[frame] += fence;
                        self.points[end].quadrics[frame] += fence;
                    }
                }
            }
        }
    }

    fn collapse_to(&mut self, budget: usize) {
        let mut queue: BinaryHeap<_> = (self.faces.iter().flat_map(|face| edges(face.points)))
            .map(|(a, b)| Reverse(self.cheaper_collapse(a, b)))
            .collect();
        let mut alive = self.faces.len();
        while alive > budget
            && let Some(Reverse(Collapse { from, onto, revisions, .. })) = queue.pop()
        {
            if revisions != (self.points[from].revision, self.points[onto].revision) {
                continue;
            }
            alive -= self.collapse(from, onto);
            let mut neighbours: Vec<_> =
                self.points[onto].faces.iter().flat_map(|&face| self.faces[face].points).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            for neighbour in neighbours.into_iter().filter(|&neighbour| neighbour != onto) {
                queue.push(Reverse(self.cheaper_collapse(onto, neighbour)));
            }
        }
    }

    fn cheaper_collapse(&self, a: usize, b: usize) -> Collapse {
        let price = |from: usize, onto: usize| {
            let moved = &self.points[from];
            let kept = &self.points[onto];
            let error = |frame: usize| {
                let at = kept.at[frame].extend(1.0);
                let length_squared = moved.at[frame].distance_squared(kept.at[frame]);
                // `Vec4::dot` would add the lanes in an order that differs between processors.
                let terms = at * ((moved.quadrics[frame] + kept.quadrics[frame]) * at);
                ((terms.x + terms.z) + (terms.y + terms.w)).abs()
                    + LENGTH_WEIGHT * length_squared * length_squared
            };
            let cost = (0..SAMPLED_FRAMES).map(error).sum::<f32>().to_bits();
            let makes_a_hub = moved.faces.len() + kept.faces.len() > MAX_FACES_AT_A_POINT;
            Collapse { makes_a_hub, cost, from, onto, revisions: (moved.revision, kept.revision) }
        };
        price(a, b).min(price(b, a))
    }

    /// Moves one point onto another, and returns how many faces that removed.
    fn collapse(&mut self, from: usize, onto: usize) -> usize {
        let faces = std::mem::take(&mut self.points[from].faces);
        // A vanishing face shows which corner at `onto` continues the texture of a corner at `from`.
        let mut successors = Vec::new();
        for &index in &faces {
            let face = &mut self.faces[index];
            if face.alive
                && let Some(old) = face.slot_of(from)
                && let Some(new) = face.slot_of(onto)
            {
                successors.push(((face.surface, face.corners[old].uv), face.corners[new]));
                face.alive = false;
            }
        }
        for &index in &faces {
            let face = &mut self.faces[index];
            if face.alive
                && let Some(slot) = face.slot_of(from)
            {
                let uv = face.corners[slot].uv;
                let successor = successors.iter().find(|(old, _)| *old == (face.surface, uv));
                face.corners[slot] = match successor {
                    Some(&(_, corner)) => corner,
                    None => Corner { uv, position: self.points[onto].vertex },
                };
                face.points[slot] = onto;
                self.points[onto].faces.push(index);
            }
        }
        let quadrics = self.points[from].quadrics;
        self.points[from].revision += 1;
        let kept = &mut self.points[onto];
        for (sum, quadric) in kept.quadrics.iter_mut().zip(quadrics) {
            *sum += quadric;
        }
        kept.faces.retain(|&face| self.faces[face].alive);
        kept.revision += 1;
        successors.len()
    }
}

impl Face {
    fn slot_of(&self, point: usize) -> Option<usize> {
        self.points.iter().position(|&p| p == point)
    }
}

fn edges([a, b, c]: [usize; 3]) -> [(usize, usize); 3] {
    [(a, b), (b, c), (c, a)]
}

/// The matrix Q for which p·Qp is `weight` times p's squared distance from a plane.
fn quadric(on_plane: Vec3, normal: Vec3, weight: f32) -> Mat4 {
    let normal = normal.normalize_or_zero();
    let plane: Vec4 = normal.extend(-normal.dot(on_plane));
    Mat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w) * weight
}
