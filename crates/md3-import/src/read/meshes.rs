//! Meshes, skins and morph targets.

use std::collections::HashMap;
use std::ops::Range;

use gltf::json::mesh::Semantic;
use gltf::json::{self, Index};
use md3::glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use md3::gltf::originals::CARRIER_NAME;

use super::accessor::Data;
use super::attributes::{Attributes, WeightSet, accessor_of};
use super::instances;
use super::materials::MaterialReader;
use super::nodes::NodeMap;
use super::vertex_list::VertexList;
use crate::error::{Result, invalid, too_large};
use crate::limits::{MAX_MORPH_TARGETS, MAX_VERTICES};
use crate::scene::{Binding, Influence, Morph, Offset, Primitive, Scene, Triangle, Vertex};
use crate::words::without_copy_number;

/// The numbers that each primitive, joint and morph target counts as against the file's limit, however empty it is.
const OVERHEAD: usize = 256;

/// Adds meshes to a scene that has its nodes.
pub struct MeshReader<'a, 'b> {
    data: &'a Data,
    node_map: &'a NodeMap,
    materials: MaterialReader<'a, 'b>,
    scene: &'a mut Scene,
    /// Each skin's part of the scene's bindings, by the skin's index in the file.
    skins: HashMap<usize, Range<u32>>,
    has_skipped_lines: bool,
}

/// One copy of a mesh: the node that draws it, and what moves its vertices.
struct Instance {
    node: usize,
    /// The binding that follows the node itself.
    own_binding: u32,
    /// The bindings of the node's skin, if it has one.
    skin: Option<Range<u32>>,
}

/// The joints of a skin, and how they move a primitive's vertices.
struct Skinning {
    bindings: Range<u32>,
    sets: Vec<WeightSet>,
}

impl<'a, 'b> MeshReader<'a, 'b> {
    pub fn new(
        data: &'a Data,
        node_map: &'a NodeMap,
        materials: MaterialReader<'a, 'b>,
        scene: &'a mut Scene,
    ) -> Self {
        Self { data, node_map, materials, scene, skins: HashMap::new(), has_skipped_lines: false }
    }

    /// Adds the mesh of one of the scene's nodes, if it has one.
    pub fn add(&mut self, node: usize) -> Result<()> {
        let data = self.data;
        let file_index = self.node_map.file_index(node);
        let file_node = &data.document.root.nodes[file_index];
        let Some(index) = file_node.mesh else { return Ok(()) };
        let place = format!("nodes[{file_index}].mesh");
        let mesh = data.document.get(index, &place)?;
        if mesh.name.as_deref().map(without_copy_number) == Some(CARRIER_NAME) {
            return Ok(());
        }
        self.add_morph_weights(node, file_node, mesh, &place)?;
        let names = &data.document.raw["meshes"][index.value()]["extras"]["targetNames"];
        let frame_of = |target: usize| names[target].as_str()?.strip_prefix("frame_")?.parse().ok();
        self.scene.target_frames.extend((0..self.scene.nodes[node].weights.len()).map(frame_of));

        let skin = file_node.skin.map(|skin| self.skin(skin, file_index)).transpose()?;
        for transform in instances::transforms(data, file_index)? {
            data.spend(OVERHEAD * mesh.primitives.len(), &place)?;
            let instance =
                Instance { node, own_binding: self.scene.bindings.len() as u32, skin: skin.clone() };
            self.scene.bindings.push(Binding { node, skin: None, inverse_bind: transform });
            self.add_instance(&instance, index, mesh)?;
        }
        Ok(())
    }

    fn add_instance(
        &mut self,
        instance: &Instance,
        index: Index<json::Mesh>,
        mesh: &json::Mesh,
    ) -> Result<()> {
        let data = self.data;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let Some(positions) = accessor_of(primitive, Semantic::Positions) else { continue };
            let place = format!("meshes[{index}].primitives[{number}]");
            let vertex_count = data.count(positions, &place)?;
            check_vertices(vertex_count, &place)?;
            let surface =
                data.document.raw["meshes"][index.value()]["primitives"][number]["extras"]["name"].as_str();
            self.add_primitive(instance, &Attributes { data, primitive, place, vertex_count }, surface)?;
        }
        Ok(())
    }

    /// Gives a node a weight for each of its mesh's morph targets.
    fn add_morph_weights(
        &mut self,
        node: usize,
        file_node: &json::Node,
        mesh: &json::Mesh,
        place: &str,
    ) -> Result<()> {
        let counts = mesh.primitives.iter().flat_map(|primitive| &primitive.targets).map(Vec::len);
        let count = counts.max().unwrap_or(0);
        let first = self.scene.weights.len();
        if first + count > MAX_MORPH_TARGETS {
            let cause = format!("takes the scene past the limit of {MAX_MORPH_TARGETS} morph targets");
            return Err(too_large(format!("{place}: {cause}")));
        }
        self.data.spend(OVERHEAD * count, place)?;
        let given = file_node.weights.as_ref().or(mesh.weights.as_ref());
        self.scene.weights.extend(given.into_iter().flatten().take(count));
        self.scene.weights.resize(first + count, 0.0);
        self.scene.nodes[node].weights = first..first + count;
        Ok(())
    }

    /// A skin's part of the scene's bindings, which are added at its first use, by the file's node `user`.
    fn skin(&mut self, index: Index<json::Skin>, user: usize) -> Result<Range<u32>> {
        if let Some(bindings) = self.skins.get(&index.value()) {
            return Ok(bindings.clone());
        }
        let skin = self.data.document.get(index, format_args!("nodes[{user}].skin"))?;
        let count = skin.joints.len();
        let place = format!("skins[{index}].inverseBindMatrices");
        self.data.spend(OVERHEAD * count, &place)?;
        let matrices: Vec<Mat4> = match skin.inverse_bind_matrices {
            Some(accessor) => {
                self.data.floats(accessor, 16, &place)?.chunks(16).map(Mat4::from_cols_slice).collect()
            }
            None => vec![Mat4::IDENTITY; count],
        };
        if matrices.len() < count {
            return Err(invalid(format!("{place}: has fewer matrices than the skin's {count} joints")));
        }
        let first = self.scene.bindings.len() as u32;
        for (&joint, matrix) in skin.joints.iter().zip(matrices) {
            self.scene.bindings.push(Binding {
                node: self.node_map.get(joint, &place)?,
                skin: Some(index.value()),
                inverse_bind: Affine3A::from_mat4(matrix),
            });
        }
        let bindings = first..self.scene.bindings.len() as u32;
        self.skins.insert(index.value(), bindings.clone());
        Ok(bindings)
    }

    fn add_primitive(
        &mut self,
        instance: &Instance,
        attributes: &Attributes<'_>,
        surface: Option<&str>,
    ) -> Result<()> {
        let place = &attributes.place;
        let Some(triangles) = attributes.triangles(MAX_VERTICES - self.scene.triangles.len())? else {
            if !std::mem::replace(&mut self.has_skipped_lines, true) {
                self.materials
                    .warn(format!("{place}: points and lines are left out, since an MD3 has only triangles"));
            }
            return Ok(());
        };
        if triangles.is_empty() {
            return Ok(());
        }
        let positions = attributes.positions()?;
        let is_morphed = attributes.primitive.targets.is_some();
        let list = VertexList::new(&triangles, &positions, attributes.normals()?, is_morphed);
        check_vertices(self.scene.vertices.len() + list.sources.len(), place)?;

        let (material, mapping) = self.materials.get(attributes.primitive.material, place, self.scene)?;
        let uvs = attributes.uvs(mapping.set)?;
        if uvs.is_none() && self.scene.materials[material].is_textured() {
            let set = mapping.set;
            self.materials
                .warn(format!("{place}: has no TEXCOORD_{set}, so it shows one colour of its texture"));
        }
        let ids = attributes.ids();
        let colors =
            if self.scene.materials[material].has_vertex_colors { attributes.colors()? } else { None };
        let skinning = Skinning::of(instance, attributes)?;
        let first_vertex = self.scene.vertices.len() as u32;
        for (&source, &normal) in list.sources.iter().zip(&list.normals) {
            let influences = &mut self.scene.influences;
            let first_influence = influences.len() as u32;
            match &skinning {
                Some(skinning) => influences.extend(skinning.influences(source, place)?),
                None => influences.push(Influence { binding: instance.own_binding, weight: 1.0 }),
            }
            self.scene.vertices.push(Vertex {
                position: positions[source as usize],
                normal,
                uv: mapping.apply(uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[source as usize])),
                color: colors.as_ref().map_or(Vec4::ONE, |colors| colors[source as usize]),
                influences: first_influence..influences.len() as u32,
                id: ids.get(source as usize).copied().flatten(),
            });
        }

        let primitive = self.scene.primitives.len() as u32;
        for corners in &list.triangles {
            self.scene
                .triangles
                .push(Triangle { vertices: corners.map(|corner| first_vertex + corner), primitive });
        }
        self.scene.primitives.push(Primitive {
            node: instance.node,
            material,
            is_skinned: skinning.is_some(),
            surface: surface.map(String::from),
        });
        self.add_morphs(instance.node, attributes, &list, &positions, first_vertex)
    }

    /// Adds a primitive's morph targets. The vertices of its `list` lie in the scene from `first_vertex` on.
    fn add_morphs(
        &mut self,
        node: usize,
        attributes: &Attributes<'_>,
        list: &VertexList,
        at_rest: &[Vec3],
        first_vertex: u32,
    ) -> Result<()> {
        let used = &list.sources;
        let targets = attributes.primitive.targets.iter().flatten();
        for (target, weight) in targets.zip(self.scene.nodes[node].weights.clone()) {
            self.data.spend(OVERHEAD + 4 * used.len(), &attributes.place)?;
            let positions = attributes.offsets(target.positions)?;
            let normals = attributes.offsets(target.normals)?;
            let derived = positions
                .as_ref()
                .filter(|_| list.has_derived_normals)
                .map(|offsets| list.normal_offsets(at_rest, offsets));
            let offset = |(index, &source): (usize, &u32)| Offset {
                position: positions.as_ref().map_or(Vec3::ZERO, |all| all[source as usize]),
                normal: match &derived {
                    Some(derived) => derived[index],
                    None => normals.as_ref().map_or(Vec3::ZERO, |all| all[source as usize]),
                },
            };
            let offsets = (first_vertex..).zip(used.iter().enumerate().map(offset));
            let offsets = offsets.filter(|(_, offset)| *offset != Offset::default()).collect();
            self.scene.morphs.push(Morph { weight, offsets });
        }
        Ok(())
    }
}

impl Skinning {
    /// `None` unless the node has a skin with joints, and the primitive has weights.
    fn of(instance: &Instance, attributes: &Attributes<'_>) -> Result<Option<Self>> {
        let Some(bindings) = instance.skin.clone() else { return Ok(None) };
        let sets = attributes.weight_sets()?;
        Ok((!bindings.is_empty() && !sets.is_empty()).then_some(Self { bindings, sets }))
    }

    /// A vertex's influences, heaviest first. They are made to sum to 1, which those of real files seldom do.
    fn influences(&self, vertex: u32, place: &str) -> Result<Vec<Influence>> {
        let joint_count = self.bindings.len() as u32;
        let given = || self.sets.iter().flat_map(|set| set.of(vertex as usize));
        let mut influences = Vec::new();
        for (joint, weight) in given().filter(|&(_, weight)| weight > 1e-6) {
            if joint >= joint_count {
                return Err(invalid(format!("{place}: vertex {vertex} uses joint {joint} of {joint_count}")));
            }
            influences.push(Influence { binding: self.bindings.start + joint, weight: weight.min(1e6) });
        }
        if influences.is_empty() {
            // A vertex with no weight follows the first joint that it lists.
            let joint = given().next().map_or(0, |(joint, _)| joint.min(joint_count - 1));
            influences.push(Influence { binding: self.bindings.start + joint, weight: 1.0 });
        }
        let total: f32 = influences.iter().map(|influence| influence.weight).sum();
        for influence in &mut influences {
            influence.weight /= total;
        }
        influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Ok(influences)
    }
}

fn check_vertices(count: usize, place: &str) -> Result<()> {
    if count > MAX_VERTICES {
        return Err(too_large(format!("{place}: takes the scene past the limit of {MAX_VERTICES} vertices")));
    }
    Ok(())
}
