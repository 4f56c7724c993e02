//! Fewer faces, by `md3`'s simplifier.

use std::collections::{BTreeMap, HashMap, HashSet};

use md3::glam::{Vec2, Vec3};
use md3::{Model, ModelBuilder, Vertex};

use super::{Batch, Corner, CornerKey, Face};
use crate::error::Result;
use crate::math::bounds;
use crate::scene::{Pose, Scene, Skinner};

/// No level of detail is made coarser than a box.
const MIN_TRIANGLES: usize = 12;
/// The simplifier reads an MD3, whose grid is used best by a model of this many units across.
const SAMPLE_MODEL_SIZE: f32 = 1000.0;

/// Every vertex in each of four poses. Simplifying weighs them all, so that joints survive.
pub struct SamplePoses([Vec<Vec3>; 4]);

impl SamplePoses {
    pub fn new(scene: &Scene, poses: [&Pose; 4]) -> Self {
        Self(poses.map(|pose| Skinner::new(scene, pose).positions()))
    }

    /// Every vertex in the first pose.
    pub fn first(&self) -> &[Vec3] {
        &self.0[0]
    }
}

/// At most `budget` faces, and fewer if they would need many more vertices than that, as faceted models do: every
/// vertex is stored in every frame.
pub fn within_budget(
    scene: &Scene,
    faces: Vec<Face>,
    samples: &SamplePoses,
    budget: usize,
) -> Result<Vec<Face>> {
    let faces = simplified(scene, faces, samples, budget)?;
    // A face whose vertex colours vary will have three vertices of its own.
    let (unshared, shared): (Vec<&Face>, Vec<&Face>) =
        faces.iter().partition(|face| face.has_gradient(scene));
    let shared: HashSet<CornerKey> = shared.iter().flat_map(|face| &face.corners).map(Corner::key).collect();
    let vertices = shared.len() + 3 * unshared.len();
    let vertex_budget = budget * 3 / 2;
    let affordable = faces.len() * vertex_budget / vertices.max(1);
    simplified(scene, faces, samples, affordable)
}

/// The faces, then about a half and a quarter as many for the `_1` and `_2` files. The game turns to `_1` within a
/// few paces, so a model that is coarse already loses less.
pub fn levels_of_detail(scene: &Scene, faces: Vec<Face>, samples: &SamplePoses) -> Result<[Vec<Face>; 3]> {
    let count = faces.len();
    let middle_budget = (count / 2).max((count * 4 / 5).min(1500)).max(MIN_TRIANGLES);
    let coarse_budget = (count / 4).max((count * 11 / 20).min(700)).max(MIN_TRIANGLES);
    let middle = simplified(scene, faces.clone(), samples, middle_budget)?;
    let coarse = simplified(scene, middle.clone(), samples, coarse_budget)?;
    Ok([faces, middle, coarse])
}

/// The faces of one batch, as indices into a list of their corners.
struct IndexedBatch {
    batch: Batch,
    corners: Vec<Corner>,
    /// For each corner, a number that two share only if they are coloured alike.
    paints: Vec<usize>,
    triangles: Vec<[u32; 3]>,
}

fn simplified(scene: &Scene, faces: Vec<Face>, samples: &SamplePoses, budget: usize) -> Result<Vec<Face>> {
    if faces.len() <= budget {
        return Ok(faces);
    }
    let surfaces = indexed(scene, &faces);
    let model = sample_model(&surfaces, samples)?;
    let mut coarse = Vec::new();
    for (surface, triangles) in surfaces.iter().zip(md3::simplify::simplified_keeping_seams(&model, budget)) {
        let corner = |corner: md3::simplify::Corner| {
            let (other_surface, vertex) = corner.position;
            let position = surfaces[other_surface as usize].corners[vertex as usize].position;
            Corner { position, ..surface.corners[corner.uv as usize] }
        };
        coarse.extend(
            triangles
                .into_iter()
                .map(|triangle| Face { batch: surface.batch, corners: triangle.map(corner) }),
        );
    }
    Ok(if coarse.is_empty() { faces } else { coarse })
}

fn indexed(scene: &Scene, faces: &[Face]) -> Vec<IndexedBatch> {
    let mut batches = BTreeMap::new();
    let mut indices: HashMap<(Batch, CornerKey), u32> = HashMap::new();
    let mut paints: HashMap<[u32; 6], usize> = HashMap::new();
    for face @ &Face { batch, corners } in faces {
        let indexed = batches.entry(batch).or_insert(IndexedBatch {
            batch,
            corners: Vec::new(),
            paints: Vec::new(),
            triangles: Vec::new(),
        });
        let triangle = corners.map(|corner| {
            *indices.entry((batch, corner.key())).or_insert_with(|| {
                let next = paints.len();
                indexed.paints.push(*paints.entry(paint(scene, face, corner)).or_insert(next));
                indexed.corners.push(corner);
                indexed.corners.len() as u32 - 1
            })
        });
        indexed.triangles.push(triangle);
    }
    batches.into_values().collect()
}

/// The bits of what colours a face at one corner: its texture coordinates and its vertex colour.
fn paint(scene: &Scene, face: &Face, corner: Corner) -> [u32; 6] {
    // Each gradient is baked to a place of its own, but its colours go on into the next.
    let uv = if face.has_gradient(scene) { Vec2::ZERO } else { corner.uv };
    let color = scene.vertices[corner.shading as usize].color;
    [uv.x, uv.y, color.x, color.y, color.z, color.w].map(f32::to_bits)
}

/// An MD3 with a surface for each batch, and a frame for each sample pose. Its texture coordinates jump just where
/// the colours do.
fn sample_model(surfaces: &[IndexedBatch], SamplePoses(poses): &SamplePoses) -> Result<Model> {
    let points = |surface: &IndexedBatch| -> Vec<Vec3> {
        poses
            .iter()
            .flat_map(|pose| surface.corners.iter().map(|corner| pose[corner.position as usize]))
            .collect()
    };
    let points: Vec<Vec<Vec3>> = surfaces.iter().map(points).collect();
    let [min, max] = bounds(points.iter().flatten().copied());
    let center = min.lerp(max, 0.5);
    let scale = SAMPLE_MODEL_SIZE / (max - min).max_element();
    // The simplifier reads no normals, and packing them would take as long as the rest.
    let packed = |&point: &Vec3| Vertex {
        position: ((point - center) * scale * 64.0).round().to_array().map(|steps| steps as i16),
        normal: [0; 2],
    };
    let mut builder = ModelBuilder::new("samples", poses.len());
    for (surface, points) in surfaces.iter().zip(&points) {
        let uvs = surface.paints.iter().map(|&paint| [paint as f32, 0.0]).collect();
        builder =
            builder.surface("", "", surface.triangles.clone(), uvs, points.iter().map(packed).collect());
    }
    builder.build()
}
