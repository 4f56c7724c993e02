//! Meshes, skins and morph targets.

use std::collections::HashMap;
use std::ops::Range;

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use md3::glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::accessor::{Data, valid};
use super::materials::Materials;
use super::nodes::Order;
use crate::error::{Result, invalid, too_large};
use crate::limits::{MAX_MORPH_TARGETS, MAX_VERTICES};
use crate::scene::{Binding, Influence, Morph, Primitive, Scene, Triangle, Vertex};

/// What each primitive and each morph target counts as against the file's limit, however empty it is.
const OVERHEAD: usize = 256;
/// Sets of four joints and weights that a vertex may have.
const MOST_WEIGHT_SETS: u32 = 4;

pub struct MeshReader<'a, 'b> {
    pub data: &'a Data,
    pub order: &'a Order,
    pub materials: Materials<'a, 'b>,
    pub scene: &'a mut Scene,
    /// Each skin's part of the scene's bindings.
    pub skins: HashMap<usize, Range<u32>>,
    /// Whether vertex colours are meant to be seen.
    pub reads_colors: bool,
}

/// One primitive's attributes.
struct Attributes<'a> {
    data: &'a Data,
    primitive: &'a json::mesh::Primitive,
    place: String,
    count: usize,
}

impl MeshReader<'_, '_> {
    /// Adds the mesh of one of the scene's nodes, if it has one.
    pub fn add(&mut self, node: usize) -> Result<()> {
        let (data, at) = (self.data, self.order.origin[node].0);
        let given = &data.document.root.nodes[at];
        let Some(index) = given.mesh else { return Ok(()) };
        let mesh = data.document.get(index, format_args!("nodes[{at}].mesh"))?;
        let targets = mesh.primitives.iter().flat_map(|primitive| &primitive.targets).map(Vec::len).max();
        let targets = targets.unwrap_or(0);
        if self.scene.weights.len() + targets > MAX_MORPH_TARGETS {
            return Err(too_large(format!(
                "nodes[{at}].mesh: takes the scene past the limit of {MAX_MORPH_TARGETS} morph targets"
            )));
        }
        data.spend(OVERHEAD * (targets + mesh.primitives.len()), &format!("nodes[{at}].mesh"))?;
        let weights = given.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten();
        let first = self.scene.weights.len();
        self.scene.weights.extend(weights.copied().chain(std::iter::repeat(0.0)).take(targets));
        self.scene.nodes[node].weights = first..first + targets;

        let skin = given.skin.map(|skin| self.skin(skin, at)).transpose()?;
        self.scene.bindings.push(Binding { node, skin: None, inverse_bind: Affine3A::IDENTITY });
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let place = format!("meshes[{index}].primitives[{number}]");
            let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
                continue;
            };
            let count = data.shape(positions, &place)?.0;
            check_vertices(count, &place)?;
            let extras = &data.document.raw["meshes"][index.value()]["primitives"][number]["extras"];
            let surface = extras["name"].as_str().map(String::from);
            self.primitive(node, &Attributes { data, primitive, place, count }, skin.clone(), surface)?;
        }
        Ok(())
    }

    fn skin(&mut self, index: Index<json::Skin>, node: usize) -> Result<Range<u32>> {
        if let Some(bindings) = self.skins.get(&index.value()) {
            return Ok(bindings.clone());
        }
        let skin = self.data.document.get(index, format_args!("nodes[{node}].skin"))?;
        let place = format!("skins[{index}].inverseBindMatrices");
        self.data.spend(OVERHEAD * skin.joints.len(), &place)?;
        let matrices =
            skin.inverse_bind_matrices.map(|matrices| self.data.floats(matrices, 16, &place)).transpose()?;
        if matrices.as_ref().is_some_and(|numbers| numbers.len() < 16 * skin.joints.len()) {
            return Err(invalid(format!(
                "{place}: has fewer matrices than the skin's {} joints",
                skin.joints.len()
            )));
        }
        let first = self.scene.bindings.len() as u32;
        for (number, &joint) in skin.joints.iter().enumerate() {
            let matrix =
                matrices.as_ref().map_or(Mat4::IDENTITY, |all| Mat4::from_cols_slice(&all[16 * number..]));
            let (node, inverse_bind) = (self.order.get(joint, &place)?, Affine3A::from_mat4(matrix));
            self.scene.bindings.push(Binding { node, skin: Some(index.value()), inverse_bind });
        }
        let bindings = first..self.scene.bindings.len() as u32;
        self.skins.insert(index.value(), bindings.clone());
        Ok(bindings)
    }

    fn primitive(
        &mut self,
        node: usize,
        attributes: &Attributes<'_>,
        skin: Option<Range<u32>>,
        surface: Option<String>,
    ) -> Result<()> {
        let Attributes { primitive, place, .. } = attributes;
        let triangles = attributes.triangles(MAX_VERTICES - self.scene.triangles.len())?;
        if triangles.is_empty() {
            return Ok(());
        }
        // A VRM's hundred locks of hair may all index one list of vertices, so each takes only those that it uses.
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        check_vertices(self.scene.vertices.len() + used.len(), place)?;
        let (material, mapping) = self.materials.get(primitive.material, place, self.scene)?;
        let positions = vectors(attributes.floats(Semantic::Positions, 3)?.unwrap_or_default());
        let normals = attributes.floats(Semantic::Normals, 3)?.map(vectors);
        let normals = normals.unwrap_or_else(|| face_normals(&positions, &triangles));
        let uvs = attributes.floats(Semantic::TexCoords(mapping.set), 2)?;
        let colors = if self.reads_colors { attributes.colors()? } else { None };
        let sets = if skin.is_some() { attributes.weight_sets()? } else { Vec::new() };
        let skin = skin.filter(|skin| !sets.is_empty() && !skin.is_empty());

        let first = self.scene.vertices.len() as u32;
        for vertex in used.iter().map(|&vertex| vertex as usize) {
            let influences = self.influences(skin.as_ref(), &sets, vertex, place)?;
            let uv = uvs.as_ref().map_or(Vec2::ZERO, |uvs| Vec2::from_slice(&uvs[2 * vertex..]));
            let uv = mapping.transform.transform_point2(uv);
            self.scene.vertices.push(Vertex {
                position: positions[vertex],
                normal: normals[vertex],
                uv: if uv.abs().max_element() < 1e9 && uv.is_finite() { uv } else { Vec2::ZERO },
                color: colors.as_ref().map_or(Vec4::ONE, |colors| colors[vertex]),
                influences,
            });
        }
        let number = self.scene.primitives.len() as u32;
        let placed = |corners: [u32; 3]| Triangle {
            vertices: corners.map(|corner| first + used.partition_point(|&other| other < corner) as u32),
            primitive: number,
        };
        self.scene.triangles.extend(triangles.into_iter().map(placed));
        self.scene.primitives.push(Primitive { node, material, is_skinned: skin.is_some(), surface });

        for (target, weight) in primitive.targets.iter().flatten().zip(self.scene.nodes[node].weights.clone())
        {
            self.data.spend(OVERHEAD + 4 * used.len(), place)?;
            let [moves, turns] =
                [target.positions, target.normals].map(|index| attributes.read(index, 3, "targets"));
            let (moves, turns) = (moves?.map(vectors), turns?.map(vectors));
            let at =
                |all: &Option<Vec<Vec3>>, vertex: usize| all.as_ref().map_or(Vec3::ZERO, |all| all[vertex]);
            let offsets = (first..)
                .zip(&used)
                .map(|(index, &vertex)| (index, at(&moves, vertex as usize), at(&turns, vertex as usize)));
            let offsets = offsets.filter(|&(_, moved, turned)| moved != Vec3::ZERO || turned != Vec3::ZERO);
            self.scene.morphs.push(Morph { weight, offsets: offsets.collect() });
        }
        Ok(())
    }

    /// Adds a vertex's influences, which real files seldom sum to 1.
    fn influences(
        &mut self,
        skin: Option<&Range<u32>>,
        sets: &[(Vec<u32>, Vec<f32>)],
        vertex: usize,
        place: &str,
    ) -> Result<Range<u32>> {
        let all = &mut self.scene.influences;
        let first = all.len();
        let Some(skin) = skin else {
            all.push(Influence { binding: self.scene.bindings.len() as u32 - 1, weight: 1.0 });
            return Ok(first as u32..all.len() as u32);
        };
        let lanes = || 4 * vertex..4 * vertex + 4;
        let pairs =
            sets.iter().flat_map(|(joints, weights)| lanes().map(|lane| (joints[lane], weights[lane])));
        for (joint, weight) in pairs.filter(|&(_, weight)| weight > 1e-6) {
            if joint as usize >= skin.len() {
                return Err(invalid(format!(
                    "{place}: vertex {vertex} uses joint {joint} of {}",
                    skin.len()
                )));
            }
            all.push(Influence { binding: skin.start + joint, weight: weight.min(1e6) });
        }
        if all.len() == first {
            all.push(Influence {
                binding: skin.start + sets[0].0[4 * vertex].min(skin.len() as u32 - 1),
                weight: 1.0,
            });
        }
        let total: f32 = all[first..].iter().map(|influence| influence.weight).sum();
        all[first..].iter_mut().for_each(|influence| influence.weight /= total);
        all[first..].sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Ok(first as u32..all.len() as u32)
    }
}

impl Attributes<'_> {
    fn index(&self, semantic: Semantic) -> Option<Index<json::Accessor>> {
        self.primitive.attributes.get(&Checked::Valid(semantic)).copied()
    }

    /// The place of an accessor that must have an element for each vertex.
    fn checked(&self, index: Index<json::Accessor>, name: &str) -> Result<String> {
        let place = format!("{}.{name}", self.place);
        match self.data.shape(index, &place)?.0 {
            found if found == self.count => Ok(place),
            found => Err(invalid(format!("{place}: has {found} elements for {} vertices", self.count))),
        }
    }

    fn read(
        &self,
        index: Option<Index<json::Accessor>>,
        width: usize,
        name: &str,
    ) -> Result<Option<Vec<f32>>> {
        index.map(|index| self.data.floats(index, width, &self.checked(index, name)?)).transpose()
    }

    fn floats(&self, semantic: Semantic, width: usize) -> Result<Option<Vec<f32>>> {
        let name = semantic.to_string();
        self.read(self.index(semantic), width, &name)
    }

    fn colors(&self) -> Result<Option<Vec<Vec4>>> {
        let Some(index) = self.index(Semantic::Colors(0)) else { return Ok(None) };
        let width = self.data.shape(index, &self.place)?.1.clamp(3, 4);
        let color = |lanes: &[f32]| Vec3::from_slice(lanes).extend(lanes.get(3).copied().unwrap_or(1.0));
        Ok(self.floats(Semantic::Colors(0), width)?.map(|numbers| numbers.chunks(width).map(color).collect()))
    }

    fn weight_sets(&self) -> Result<Vec<(Vec<u32>, Vec<f32>)>> {
        let mut sets = Vec::new();
        for set in 0..MOST_WEIGHT_SETS {
            if let (Some(joints), Some(weights)) =
                (self.index(Semantic::Joints(set)), self.floats(Semantic::Weights(set), 4)?)
            {
                sets.push((self.data.integers(joints, 4, &self.checked(joints, "JOINTS")?)?, weights));
            }
        }
        Ok(sets)
    }

    /// Points and lines give none.
    fn triangles(&self, room: usize) -> Result<Vec<[u32; 3]>> {
        let place = format!("{}.indices", self.place);
        let mode = valid(&self.primitive.mode, format_args!("{}.mode", self.place))?;
        let corners =
            self.primitive.indices.map_or(Ok(self.count), |index| Ok(self.data.shape(index, &place)?.0))?;
        let count = match mode {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            _ => return Ok(Vec::new()),
        };
        if count > room {
            return Err(too_large(format!(
                "{place}: takes the scene past the limit of {MAX_VERTICES} triangles"
            )));
        }
        let indices = match self.primitive.indices {
            Some(index) => self.data.integers(index, 1, &place)?,
            None => (0..corners as u32).collect(),
        };
        if let Some(bad) = indices.iter().find(|&&index| index as usize >= self.count) {
            return Err(invalid(format!("{place}: index {bad} is past the {} vertices", self.count)));
        }
        let corners = |at: usize| match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let triangles = (0..count).map(|at| corners(at).map(|corner| indices[corner]));
        Ok(triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect())
    }
}

fn check_vertices(count: usize, place: &str) -> Result<()> {
    if count <= MAX_VERTICES {
        return Ok(());
    }
    Err(too_large(format!("{place}: takes the scene past the limit of {MAX_VERTICES} vertices")))
}

fn vectors(numbers: Vec<f32>) -> Vec<Vec3> {
    numbers.chunks_exact(3).map(Vec3::from_slice).collect()
}

/// For each vertex, the mean by area of its triangles' normals.
fn face_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        triangle.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}
