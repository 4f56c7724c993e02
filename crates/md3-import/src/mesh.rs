//! Triangles at some level of detail. They only refer to the scene's vertices, so any level can be skinned exactly.

use std::collections::{BTreeMap, HashMap, HashSet};

use md3::glam::{Vec2, Vec3, Vec4};
use md3::{ModelBuilder, Vertex};

use crate::error::Result;
use crate::math::bounds;
use crate::pose::{Pose, Skinner};
use crate::scene::{Scene, Triangle};

#[derive(Clone, Copy)]
pub struct Corner {
    /// The scene's vertex that places it.
    pub position: u32,
    /// The scene's vertex that shades and colours it. It differs where an edge has collapsed across a seam.
    pub shading: u32,
    pub uv: Vec2,
}

/// Faces share a surface if these are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Batch {
    /// The scene's primitive, where it is to stay a surface of its own.
    pub primitive: Option<u32>,
    /// In the scene's materials until the textures are baked, and in the baked ones after.
    pub material: usize,
}

#[derive(Clone, Copy)]
pub struct Face {
    pub batch: Batch,
    /// Anticlockwise from the front.
    pub corners: [Corner; 3],
}

impl Face {
    /// The vertex colour of each corner.
    pub fn colors(&self, scene: &Scene) -> [Vec4; 3] {
        self.corners.map(|corner| scene.vertices[corner.shading as usize].color)
    }

    /// Whether the vertex colours differ enough to be seen.
    pub fn has_gradient(&self, scene: &Scene) -> bool {
        let [a, b, c] = self.colors(scene);
        (a.max(b).max(c) - a.min(b).min(c)).max_element() > 0.01
    }

    pub fn uv_center(&self) -> Vec2 {
        let [a, b, c] = self.corners.map(|corner| corner.uv);
        // Measured from one corner, three equal corners give their own value exactly.
        a + ((b - a) + (c - a)) / 3.0
    }

    /// The least and the greatest texture coordinates.
    pub fn uv_bounds(&self) -> [Vec2; 2] {
        let [a, b, c] = self.corners.map(|corner| corner.uv);
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

impl Corner {
    pub fn key(&self) -> [u32; 4] {
        [self.shading, self.position, self.uv.x.to_bits(), self.uv.y.to_bits()]
    }
}

/// Every vertex in each of four poses. Simplifying weighs them all, so that joints survive.
pub struct Samples(pub [Vec<Vec3>; 4]);

impl Samples {
    pub fn new(scene: &Scene, poses: [&Pose; 4]) -> Self {
        Self(poses.map(|pose| Skinner::new(scene, pose).positions()))
    }
}

/// The faces of some triangles. Those of one material are merged, unless they are an MD3's own.
pub fn faces(scene: &Scene, triangles: &[Triangle], rest: &Pose) -> Vec<Face> {
    let skinner = Skinner::new(scene, rest);
    let alike = if scene.is_export {
        (0..scene.vertices.len() as u32).collect()
    } else {
        first_alike(scene, triangles)
    };
    let face = |triangle: &Triangle| {
        let corner = |vertex: u32| {
            let vertex = alike[vertex as usize];
            Corner { position: vertex, shading: vertex, uv: scene.vertices[vertex as usize].uv }
        };
        let mut corners = triangle.vertices.map(corner);
        if skinner.is_mirrored(triangle.vertices[0]) && !scene.is_export {
            corners.swap(1, 2);
        }
        let material = scene.primitives[triangle.primitive as usize].material;
        Face { batch: Batch { primitive: scene.is_export.then_some(triangle.primitive), material }, corners }
    };
    triangles.iter().map(face).collect()
}

/// For each vertex, the first that looks and moves the same. Exporters split vertices for tangents and for unused
/// texture coordinates, and some index none.
fn first_alike(scene: &Scene, triangles: &[Triangle]) -> Vec<u32> {
    let mut morphs = vec![0_u32; scene.vertices.len()];
    for (morph, &(vertex, offset, _)) in
        scene.morphs.iter().flat_map(|morph| morph.offsets.iter().map(move |offset| (morph, offset)))
    {
        let numbers = offset.to_array().map(f32::to_bits).into_iter().chain([morph.weight as u32]);
        morphs[vertex as usize] =
            numbers.fold(morphs[vertex as usize], |hash, bits| hash.wrapping_mul(0x0100_0193) ^ bits);
    }
    let (mut first, mut known) = (vec![u32::MAX; scene.vertices.len()], HashMap::new());
    for triangle in triangles {
        let material = &scene.materials[scene.primitives[triangle.primitive as usize].material];
        let is_textured = material.is_textured();
        for index in triangle.vertices {
            if first[index as usize] != u32::MAX {
                continue;
            }
            let vertex = &scene.vertices[index as usize];
            let uv = if is_textured { vertex.uv } else { Vec2::ZERO };
            let exact =
                [vertex.position.extend(uv.x), vertex.color].map(|lanes| lanes.to_array().map(f32::to_bits));
            let influences: Vec<_> =
                scene.influences_of(index).iter().map(|it| (it.binding, it.weight.to_bits())).collect();
            let normal = (vertex.normal * 32.0).round().to_array().map(|x| x as i32);
            let key = (triangle.primitive, exact, uv.y.to_bits(), normal, influences, morphs[index as usize]);
            first[index as usize] = *known.entry(key).or_insert(index);
        }
    }
    first
}

/// At most `triangles` faces, and fewer if they would need many more vertices than that, as faceted models do:
/// every vertex is stored in every frame.
pub fn within_budget(
    scene: &Scene,
    faces: Vec<Face>,
    samples: &Samples,
    triangles: usize,
) -> Result<Vec<Face>> {
    let faces = simplified(faces, samples, triangles)?;
    let is_shaded = |face: &&Face| face.has_gradient(scene);
    let shared =
        faces.iter().filter(|face| !is_shaded(face)).flat_map(|face| face.corners.map(|corner| corner.key()));
    let vertices = shared.collect::<HashSet<_>>().len() + 3 * faces.iter().filter(is_shaded).count();
    let affordable = faces.len() * (triangles * 3 / 2) / vertices.max(1);
    simplified(faces, samples, affordable)
}

/// The faces, then those of the `_1` and `_2` files. The game turns to `_1` within a few paces, so a model that is
/// coarse already loses little.
pub fn levels(faces: Vec<Face>, samples: &Samples) -> Result<[Vec<Face>; 3]> {
    let count = faces.len();
    let middle = simplified(faces.clone(), samples, (count / 2).max((count * 4 / 5).min(1500)).max(12))?;
    let coarse = simplified(middle.clone(), samples, (count / 4).max((count * 11 / 20).min(700)).max(12))?;
    Ok([faces, middle, coarse])
}

fn simplified(faces: Vec<Face>, samples: &Samples, budget: usize) -> Result<Vec<Face>> {
    if faces.len() <= budget {
        return Ok(faces);
    }
    let mut batches = BTreeMap::<Batch, (Vec<Corner>, Vec<[u32; 3]>)>::new();
    let mut known = HashMap::new();
    for face in &faces {
        let (corners, triangles) = batches.entry(face.batch).or_default();
        triangles.push(face.corners.map(|corner| {
            *known.entry((face.batch, corner.key())).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })
        }));
    }
    // The simplifier reads an MD3, so the samples are spread over the whole of its grid.
    let used = || faces.iter().flat_map(|face| face.corners).map(|corner| corner.position as usize);
    let [min, max] = bounds(samples.0.iter().flat_map(|sample| used().map(|vertex| sample[vertex])));
    let (center, scale) = (min.lerp(max, 0.5), 1000.0 / (max - min).max_element());
    let mut builder = ModelBuilder::new("samples", samples.0.len());
    for (corners, triangles) in batches.values() {
        let packed = |point: Vec3| Vertex {
            position: ((point - center) * scale * 64.0).round().to_array().map(|x| x as i16),
            normal: [0; 2],
        };
        let frames = samples
            .0
            .iter()
            .flat_map(|sample| corners.iter().map(move |corner| packed(sample[corner.position as usize])));
        builder = builder.surface("", "", triangles.clone(), vec![[0.0; 2]; corners.len()], frames.collect());
    }
    let corners: Vec<_> = batches.values().map(|(corners, _)| corners).collect();
    let mut coarse = Vec::new();
    for (surface, (&batch, triangles)) in
        batches.keys().zip(md3::simplify::simplified(&builder.build()?, budget)).enumerate()
    {
        let corner = |corner: md3::simplify::Corner| Corner {
            position: corners[corner.position.0 as usize][corner.position.1 as usize].position,
            ..corners[surface][corner.uv as usize]
        };
        coarse.extend(triangles.into_iter().map(|triangle| Face { batch, corners: triangle.map(corner) }));
    }
    Ok(if coarse.is_empty() { faces } else { coarse })
}
