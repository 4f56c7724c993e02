//! Triangles and keyframes to an MD3 that is within the game's limits.

use std::collections::{BTreeMap, BTreeSet};

use md3::glam::{Affine3A, Vec2, Vec3};
use md3::{Model, ModelBuilder, Vertex};

use crate::error::{Result, invalid, too_large};
use crate::layout::Skin;
use crate::limits::MAX_STORED_VERTICES;
use crate::mesh::{Batch, Corner, Face};
use crate::pose::{Pose, Skinner};
use crate::scene::Scene;
use crate::texture::Textures;

const MAX_TAG_BYTES: usize = 63;
const MOST_VERTICES: usize = 999;
const MOST_TRIANGLES: usize = 1999;

/// One MD3's contents.
#[derive(Default)]
pub struct Geometry {
    /// Anticlockwise from the front.
    pub triangles: Vec<(Batch, [u32; 3])>,
    pub uvs: Vec<Vec2>,
    /// For each frame, each vertex.
    pub frames: Vec<Vec<Vertex>>,
}

/// A tag's name, and its transform in each frame.
pub type Tags = Vec<(String, Vec<Affine3A>)>;

pub struct Built {
    pub model: Model,
    /// Each surface's name, and its material among the baked ones.
    pub materials: Vec<(String, usize)>,
}

pub fn check_size(vertices: usize, frames: usize) -> Result<()> {
    if vertices.saturating_mul(frames) <= MAX_STORED_VERTICES {
        return Ok(());
    }
    let advice = "lower `triangles` in a recipe, or export fewer clips";
    Err(too_large(format!(
        "{frames} frames of {vertices} vertices pass the limit of {MAX_STORED_VERTICES}; {advice}"
    )))
}

impl Geometry {
    /// Faces as they are in each pose, with their vertices in the scene's order.
    pub fn of_faces(
        scene: &Scene,
        faces: &[Face],
        poses: impl ExactSizeIterator<Item = Pose>,
    ) -> Result<Self> {
        let mut corners: Vec<_> = faces.iter().flat_map(|face| face.corners).collect();
        corners.sort_by_key(Corner::key);
        corners.dedup_by_key(|corner| corner.key());
        check_size(corners.len(), poses.len())?;
        let index = |corner: Corner| corners.partition_point(|other| other.key() < corner.key()) as u32;
        let frame = |pose: Pose| {
            let skinner = Skinner::new(scene, &pose);
            corners
                .iter()
                .map(|corner| Vertex::new(skinner.position(corner.position), skinner.normal(corner.shading)))
                .collect()
        };
        Ok(Self {
            triangles: faces.iter().map(|face| (face.batch, face.corners.map(index))).collect(),
            uvs: corners.iter().map(|corner| corner.uv).collect(),
            frames: poses.map(frame).collect(),
        })
    }

    /// `prefix` starts the name of each surface that has none from the file.
    pub fn build(
        &self,
        path: &str,
        prefix: &str,
        tags: &Tags,
        scene: &Scene,
        textures: &Textures,
    ) -> Result<Built> {
        let mut builder = ModelBuilder::new(path, self.frames.len());
        for (name, frames) in tags {
            if name.len() > MAX_TAG_BYTES {
                let cause = format!(
                    "has {} bytes, over the {MAX_TAG_BYTES} that an MD3 holds; shorten it",
                    name.len()
                );
                return Err(invalid(format!("nodes: the name of the tag `{name:.80}` {cause}")));
            }
            builder = builder.tag(name, frames);
        }
        let mut batches = BTreeMap::<Batch, Vec<[u32; 3]>>::new();
        self.triangles.iter().for_each(|&(batch, triangle)| batches.entry(batch).or_default().push(triangle));
        let (mut materials, mut taken) = (Vec::new(), BTreeSet::new());
        for (batch, triangles) in batches {
            let own =
                batch.primitive.and_then(|primitive| scene.primitives[primitive as usize].surface.as_deref());
            // The game drops an ending such as `_1`, so numbers follow a dash.
            let stem = own.and_then(plain_name).unwrap_or_else(|| {
                let primitive = batch.primitive.map_or(String::new(), |primitive| format!("-{primitive}"));
                format!("{prefix}{}{primitive}", textures.name(batch.material))
            });
            for (vertices, triangles) in split(&triangles) {
                let mut names =
                    (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
                let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
                let index = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
                // MD3's front faces are clockwise.
                let triangles = triangles.iter().map(|&[a, b, c]| [a, c, b].map(index)).collect();
                let uvs = vertices.iter().map(|&vertex| self.uvs[vertex as usize].to_array()).collect();
                let frames = self
                    .frames
                    .iter()
                    .flat_map(|frame| vertices.iter().map(|&vertex| frame[vertex as usize]));
                builder = builder.surface(
                    &name,
                    &textures.path(batch.material, Skin::Default),
                    triangles,
                    uvs,
                    frames.collect(),
                );
                materials.push((name, batch.material));
            }
        }
        let mut model = builder.build()?;
        // glTF viewers light both sides of a face and forgive such normals. The game draws them black.
        if !scene.is_export && self.has_bad_normals(&model) {
            model = model.with_recomputed_normals();
        }
        Ok(Built { model, materials })
    }

    fn has_bad_normals(&self, model: &Model) -> bool {
        /// A little under what `md3::check` reports.
        const MOST_MEAN_DEGREES: f32 = 42.0;
        let mut faces = vec![Vec3::ZERO; self.uvs.len()];
        for (_, triangle) in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.frames[0][vertex as usize].position());
            triangle.iter().for_each(|&vertex| faces[vertex as usize] += (b - a).cross(c - a));
        }
        let angles = faces
            .iter()
            .zip(&self.frames[0])
            .filter_map(|(face, vertex)| Some(face.try_normalize()?.angle_between(vertex.normal())));
        let (sum, count) =
            angles.fold((0.0, 0.0), |(sum, count), angle| (sum + angle.to_degrees(), count + 1.0));
        sum > MOST_MEAN_DEGREES * count || model.surfaces().iter().any(md3::Surface::is_wound_backwards)
    }
}

/// A surface's name as a skin file can hold it.
fn plain_name(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let name = match name.as_bytes() {
        [_, .., b'_', _] => &name[..name.len() - 2],
        _ => &name,
    };
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    (is_plain && (1..50).contains(&name.len()) && !name.contains("tag_")).then(|| name.into())
}

/// Runs of triangles that each fit a surface, with their vertices in order.
fn split(triangles: &[[u32; 3]]) -> Vec<(Vec<u32>, &[[u32; 3]])> {
    let (mut runs, mut start, mut vertices) = (Vec::new(), 0, BTreeSet::new());
    for (at, triangle) in triangles.iter().enumerate() {
        let new = triangle.iter().filter(|vertex| !vertices.contains(*vertex)).count();
        if vertices.len() + new > MOST_VERTICES || at - start == MOST_TRIANGLES {
            runs.push((std::mem::take(&mut vertices).into_iter().collect(), &triangles[start..at]));
            start = at;
        }
        vertices.extend(triangle);
    }
    runs.push((vertices.into_iter().collect(), &triangles[start..]));
    runs
}
