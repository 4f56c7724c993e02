//! Triangles and keyframes to an MD3 that is within the game's limits.

use std::collections::{BTreeMap, BTreeSet};

use md3::glam::{Affine3A, Vec2, Vec3};
use md3::{Model, ModelBuilder, Surface, Vertex};

use crate::error::{Result, invalid, too_large};
use crate::layout::Skin;
use crate::limits::MAX_STORED_VERTICES;
use crate::math::summed_normals;
use crate::mesh::{Batch, Corner, Face};
use crate::scene::{Pose, Scene, Skinner};
use crate::texture::Textures;

/// The farthest that an MD3's vertex can safely be from its origin, along each axis.
pub const MAX_REACH: f32 = 511.0;
/// The game refuses a surface with more vertices or triangles than these.
const MAX_SURFACE_VERTICES: usize = 999;
const MAX_SURFACE_TRIANGLES: usize = 1999;
const MAX_TAG_NAME_BYTES: usize = 63;
/// The longest of a file's own surface names that is kept. It leaves room for a number.
const MAX_SURFACE_NAME_BYTES: usize = 49;
/// Normals that are on average farther than this from their faces' are made anew. It is a little under what
/// `md3::check` reports.
const MAX_MEAN_NORMAL_DEGREES: f32 = 42.0;

/// One MD3's triangles and vertices.
pub struct Geometry {
    /// Each triangle's batch, and its vertices, anticlockwise from the front.
    pub triangles: Vec<(Batch, [u32; 3])>,
    pub uvs: Vec<Vec2>,
    /// The vertices of each frame.
    pub frames: Vec<Vec<Vertex>>,
}

pub struct Tag {
    pub name: String,
    /// The tag's transform in each frame.
    pub frames: Vec<Affine3A>,
}

/// What an MD3 is made with, apart from its geometry.
pub struct ModelParts<'a> {
    /// The MD3's path in the game.
    pub path: &'a str,
    /// What starts the name of each surface that has none from the file.
    pub surface_prefix: &'a str,
    pub tags: &'a [Tag],
    pub scene: &'a Scene,
    pub textures: &'a Textures,
}

pub struct BuiltModel {
    pub model: Model,
    /// Each surface's name, and its index among the baked materials.
    pub materials: Vec<(String, usize)>,
}

/// Triangles that fit in one surface.
pub struct Run<'a> {
    pub triangles: &'a [[u32; 3]],
    /// The vertices that the triangles use, in order.
    pub vertices: Vec<u32>,
}

/// Refuses an MD3 that would be too large, before it is skinned.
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
    pub fn of_faces<'a>(
        scene: &Scene,
        faces: &[Face],
        poses: impl ExactSizeIterator<Item = &'a Pose>,
    ) -> Result<Self> {
        let mut corners: Vec<Corner> = faces.iter().flat_map(|face| face.corners).collect();
        corners.sort_by_key(Corner::key);
        corners.dedup_by_key(|corner| corner.key());
        check_size(corners.len(), poses.len())?;
        let index = |corner: Corner| corners.partition_point(|other| other.key() < corner.key()) as u32;
        let frame = |pose: &Pose| {
            let skinner = Skinner::new(scene, pose);
            let vertex = |corner: &Corner| {
                let (position, normal) = skinner.position_and_normal(corner.position, corner.shading);
                Vertex::new(position, normal)
            };
            corners.iter().map(vertex).collect()
        };
        Ok(Self {
            triangles: faces.iter().map(|face| (face.batch, face.corners.map(index))).collect(),
            uvs: corners.iter().map(|corner| corner.uv).collect(),
            frames: poses.map(frame).collect(),
        })
    }

    /// Whether a vertex lies at an end of the MD3's grid, where one that was beyond it would have been held.
    pub fn is_at_end_of_reach(&self) -> bool {
        let mut coordinates = self.frames.iter().flatten().flat_map(|vertex| vertex.position);
        coordinates.any(|coordinate| coordinate == i16::MIN || coordinate == i16::MAX)
    }

    /// An MD3 with a surface for each batch, or several if the game would refuse one so large.
    pub fn build(&self, parts: &ModelParts<'_>) -> Result<BuiltModel> {
        let mut builder = ModelBuilder::new(parts.path, self.frames.len());
        for Tag { name, frames } in parts.tags {
            check_tag_name(name)?;
            builder = builder.tag(name, frames);
        }
        let mut batches: BTreeMap<Batch, Vec<[u32; 3]>> = BTreeMap::new();
        for &(batch, triangle) in &self.triangles {
            batches.entry(batch).or_default().push(triangle);
        }
        let mut materials = Vec::new();
        let mut taken_names = BTreeSet::new();
        for (batch, triangles) in batches {
            let stem = surface_name(batch, parts);
            let shader = parts.textures.path(batch.material, Skin::Default);
            for run in split(&triangles) {
                let name = take_name(&stem, &mut taken_names);
                builder = self.add_surface(builder, &name, &shader, &run);
                materials.push((name, batch.material));
            }
        }
        let mut model = builder.build()?;
        // glTF viewers light both sides of a face and forgive such normals. The game draws them black.
        if !parts.scene.is_export && self.has_bad_normals(&model) {
            model = model.with_recomputed_normals();
        }
        Ok(BuiltModel { model, materials })
    }

    fn add_surface(&self, builder: ModelBuilder, name: &str, shader: &str, run: &Run<'_>) -> ModelBuilder {
        let index = |vertex: u32| run.vertices.partition_point(|&other| other < vertex) as u32;
        // MD3's front faces are clockwise.
        let triangles = run.triangles.iter().map(|&[a, b, c]| [a, c, b].map(index)).collect();
        let uvs = run.vertices.iter().map(|&vertex| self.uvs[vertex as usize].to_array()).collect();
        let vertices =
            self.frames.iter().flat_map(|frame| run.vertices.iter().map(|&vertex| frame[vertex as usize]));
        builder.surface(name, shader, triangles, uvs, vertices.collect())
    }

    /// `model` is this geometry, built.
    fn has_bad_normals(&self, model: &Model) -> bool {
        let vertices = &self.frames[0];
        let positions: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position()).collect();
        let face_normals = summed_normals(&positions, self.triangles.iter().map(|&(_, triangle)| triangle));
        let degrees_off = |(face_normal, vertex): (&Vec3, &Vertex)| {
            let cosine = face_normal.try_normalize()?.dot(vertex.normal());
            Some(libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees())
        };
        let degrees: Vec<f32> = face_normals.iter().zip(vertices).filter_map(degrees_off).collect();
        degrees.iter().sum::<f32>() > MAX_MEAN_NORMAL_DEGREES * degrees.len() as f32
            || model.surfaces().iter().any(Surface::is_wound_backwards)
    }
}

fn check_tag_name(name: &str) -> Result<()> {
    if name.len() <= MAX_TAG_NAME_BYTES {
        return Ok(());
    }
    let cause =
        format!("has {} bytes, over the {MAX_TAG_NAME_BYTES} that an MD3 holds; shorten it", name.len());
    Err(invalid(format!("nodes: the name of the tag `{name:.80}` {cause}")))
}

/// The name that an exported surface had, or else one from its material's.
fn surface_name(batch: Batch, parts: &ModelParts<'_>) -> String {
    let from_material = format!("{}{}", parts.surface_prefix, parts.textures.name(batch.material));
    let Some(primitive) = batch.primitive else { return from_material };
    let own = parts.scene.primitives[primitive as usize].surface.as_deref();
    own.and_then(plain_surface_name).unwrap_or_else(|| format!("{from_material}-{primitive}"))
}

/// A surface's name as the game sees it, if a skin file can hold that.
pub fn plain_surface_name(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    // The game drops an ending such as `_1`.
    let name = match name.as_bytes() {
        [_, .., b'_', _] => &name[..name.len() - 2],
        _ => &name,
    };
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    (is_plain && (1..=MAX_SURFACE_NAME_BYTES).contains(&name.len()) && !name.contains("tag_"))
        .then(|| name.into())
}

/// `stem`, or if that is taken, `stem-2` and so on. The game would drop a number after an underscore.
pub fn take_name(stem: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = String::from(stem);
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

/// Whether the game takes a surface of this size.
pub fn fits_a_surface(vertices: usize, triangles: usize) -> bool {
    vertices <= MAX_SURFACE_VERTICES && triangles <= MAX_SURFACE_TRIANGLES
}

/// Cuts a list of triangles wherever the next would not fit in a surface.
pub fn split(triangles: &[[u32; 3]]) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    let mut start = 0;
    let mut vertices = BTreeSet::new();
    for (at, triangle) in triangles.iter().enumerate() {
        let new_vertices = triangle.iter().filter(|vertex| !vertices.contains(*vertex)).count();
        if !fits_a_surface(vertices.len() + new_vertices, at - start + 1) {
            let vertices = std::mem::take(&mut vertices).into_iter().collect();
            runs.push(Run { triangles: &triangles[start..at], vertices });
            start = at;
        }
        vertices.extend(triangle);
    }
    runs.push(Run { triangles: &triangles[start..], vertices: vertices.into_iter().collect() });
    runs
}
