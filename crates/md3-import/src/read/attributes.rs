//! The vertex attributes and the triangles of one primitive.

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use md3::glam::{Vec2, Vec3, Vec4};
use md3::gltf::originals::VertexId;

use super::accessor::Data;
use super::document::valid;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_VERTICES;

/// How many sets of four joints and weights a vertex may have.
pub const MAX_WEIGHT_SETS: u32 = 4;

/// Reads a primitive's accessors. Each list that it gives has an item for every vertex.
pub struct Attributes<'a> {
    pub data: &'a Data,
    pub primitive: &'a json::mesh::Primitive,
    /// Where the primitive is in the JSON.
    pub place: String,
    pub vertex_count: usize,
}

/// Four joints for each vertex, and their weights.
pub struct WeightSet {
    joints: Vec<u32>,
    weights: Vec<f32>,
}

impl WeightSet {
    /// A vertex's joints, by their place in its skin, each with its weight.
    pub fn of(&self, vertex: usize) -> impl Iterator<Item = (u32, f32)> + '_ {
        (4 * vertex..4 * vertex + 4).map(|lane| (self.joints[lane], self.weights[lane]))
    }
}

/// The accessor that holds one of a primitive's attributes.
pub fn accessor_of(primitive: &json::mesh::Primitive, semantic: Semantic) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

impl Attributes<'_> {
    /// Checks that an accessor has an element for each vertex. Returns the place of the attribute `name`.
    fn check_count(&self, accessor: Index<json::Accessor>, name: &str) -> Result<String> {
        let place = format!("{}.{name}", self.place);
        let found = self.data.count(accessor, &place)?;
        if found != self.vertex_count {
            return Err(invalid(format!("{place}: has {found} elements for {} vertices", self.vertex_count)));
        }
        Ok(place)
    }

    fn floats(&self, accessor: Index<json::Accessor>, width: usize, name: &str) -> Result<Vec<f32>> {
        self.data.floats(accessor, width, &self.check_count(accessor, name)?)
    }

    /// The attribute of that meaning, if the primitive has it. `item` makes each of its items from `width` numbers.
    fn attribute<T>(
        &self,
        semantic: Semantic,
        width: usize,
        item: fn(&[f32]) -> T,
    ) -> Result<Option<Vec<T>>> {
        let name = semantic.to_string();
        let Some(accessor) = accessor_of(self.primitive, semantic) else { return Ok(None) };
        Ok(Some(self.floats(accessor, width, &name)?.chunks_exact(width).map(item).collect()))
    }

    pub fn positions(&self) -> Result<Vec<Vec3>> {
        Ok(self.attribute(Semantic::Positions, 3, Vec3::from_slice)?.unwrap_or_default())
    }

    pub fn normals(&self) -> Result<Option<Vec<Vec3>>> {
        self.attribute(Semantic::Normals, 3, Vec3::from_slice)
    }

    pub fn uvs(&self, set: u32) -> Result<Option<Vec<Vec2>>> {
        self.attribute(Semantic::TexCoords(set), 2, Vec2::from_slice)
    }

    /// The id of each vertex that has one. Any other file may have anything in this attribute, or may lack it.
    pub fn ids(&self) -> Vec<Option<VertexId>> {
        let id = |uv: &[f32]| VertexId::from_uv([uv[0], uv[1]]);
        self.attribute(Semantic::TexCoords(1), 2, id).ok().flatten().unwrap_or_default()
    }

    /// The vertex colours, which a file may give with alpha or without.
    pub fn colors(&self) -> Result<Option<Vec<Vec4>>> {
        let Some(accessor) = accessor_of(self.primitive, Semantic::Colors(0)) else { return Ok(None) };
        let width = self.data.width(accessor, &self.place)?.clamp(3, 4);
        let color =
            |numbers: &[f32]| Vec3::from_slice(numbers).extend(numbers.get(3).copied().unwrap_or(1.0));
        let numbers = self.data.fractions(accessor, width, &self.check_count(accessor, "COLOR_0")?)?;
        Ok(Some(numbers.chunks_exact(width).map(color).collect()))
    }

    /// A morph target's change to each position or each normal, if it has any.
    pub fn offsets(&self, accessor: Option<Index<json::Accessor>>) -> Result<Option<Vec<Vec3>>> {
        let Some(accessor) = accessor else { return Ok(None) };
        Ok(Some(self.floats(accessor, 3, "targets")?.chunks_exact(3).map(Vec3::from_slice).collect()))
    }

    pub fn weight_sets(&self) -> Result<Vec<WeightSet>> {
        let mut sets = Vec::new();
        for set in 0..MAX_WEIGHT_SETS {
            if let Some(joints) = accessor_of(self.primitive, Semantic::Joints(set))
                && let Some(weights) = accessor_of(self.primitive, Semantic::Weights(set))
            {
                let weights = self.floats(weights, 4, &format!("WEIGHTS_{set}"))?;
                let joints =
                    self.data.integers(joints, 4, &self.check_count(joints, &format!("JOINTS_{set}"))?)?;
                sets.push(WeightSet { joints, weights });
            }
        }
        Ok(sets)
    }

    /// The triangles that have three different corners. `None` for points and lines. More than `room` are refused.
    pub fn triangles(&self, room: usize) -> Result<Option<Vec<[u32; 3]>>> {
        let place = format!("{}.indices", self.place);
        let mode = valid(&self.primitive.mode, format_args!("{}.mode", self.place))?;
        let index_count = match self.primitive.indices {
            Some(accessor) => self.data.count(accessor, &place)?,
            None => self.vertex_count,
        };
        let count = match mode {
            Mode::Triangles => index_count / 3,
            Mode::TriangleStrip | Mode::TriangleFan => index_count.saturating_sub(2),
            _ => return Ok(None),
        };
        if count > room {
            return Err(too_large(format!(
                "{place}: takes the scene past the limit of {MAX_VERTICES} triangles"
            )));
        }
        let indices = match self.primitive.indices {
            Some(accessor) => self.data.integers(accessor, 1, &place)?,
            None => (0..index_count as u32).collect(),
        };
        if let Some(bad) = indices.iter().find(|&&index| index as usize >= self.vertex_count) {
            return Err(invalid(format!("{place}: index {bad} is past the {} vertices", self.vertex_count)));
        }
        let corners = |at: usize| match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let triangles = (0..count).map(|at| corners(at).map(|corner| indices[corner]));
        Ok(Some(triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect()))
    }
}
