//! A model made ready to draw: its triangles, grouped by material.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use md3::glam::{Vec2, Vec3, Vec4};
use md3::simplify::{Corner, Triangles, all_triangles};
use md3::{Model, Surface};

use crate::Texture;
use crate::material::{Material, Sprite};

/// Where a triangle's image is sampled for a corner's colour: how far towards each of the other two corners.
const NEAR_A_CORNER: [[f32; 2]; 4] = [[0.08, 0.08], [0.3, 0.08], [0.08, 0.3], [0.25, 0.25]];

/// One MD3 at one level of detail, with its materials. Clones share it. Its keyframes go to the GPU when it
/// is first drawn, and are freed with the last clone.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<MeshData>);

pub(crate) struct MeshData {
    pub id: u64,
    pub model: Arc<Model>,
    pub vertices: Vec<MeshVertex>,
    pub indices: Vec<u32>,
    pub groups: Vec<Group>,
}

/// Triangles that are drawn together.
pub(crate) struct Group {
    pub material: Arc<Material>,
    pub indices: Range<u32>,
    /// Whether its vertices' colours stand in for the material.
    pub is_baked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coloring {
    Textured,
    /// Plain images become colours at the vertices. Other materials stay as they are.
    Baked,
}

/// `MeshVertex` in `keyframes.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MeshVertex {
    uv: [f32; 2],
    /// Where its first keyframe is among all the surfaces' vertices, laid end to end.
    first: u32,
    /// From one of its keyframes to the next.
    stride: u32,
    /// Only in a baked group.
    color: [u8; 4],
}

impl Mesh {
    /// The model with one opaque, lit image on every surface.
    pub fn textured(model: impl Into<Arc<Model>>, texture: Texture) -> Self {
        let (model, material) = (model.into(), Arc::new(Material::plain(texture)));
        Self::new(
            &model,
            &all_triangles(&model),
            Coloring::Textured,
            (0..model.surfaces().len()).map(|surface| (surface, &material)),
        )
    }

    /// `materials` lists the surfaces to show, by index, with what each wears.
    pub(crate) fn new<'a>(
        model: &Arc<Model>,
        triangles: &Triangles,
        coloring: Coloring,
        materials: impl Iterator<Item = (usize, &'a Arc<Material>)>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut mesh = MeshData {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            model: Arc::clone(model),
            vertices: Vec::new(),
            indices: Vec::new(),
            groups: Vec::new(),
        };
        let firsts: Vec<u32> = (model.surfaces().iter())
            .scan(0, |next, surface| Some(std::mem::replace(next, *next + surface.vertices().len() as u32)))
            .collect();

        let (mut groups, mut group_of) = (Vec::new(), HashMap::new());
        for (surface, material) in materials {
            let group = *group_of.entry(Arc::as_ptr(material)).or_insert_with(|| {
                groups.push((material, Vec::new()));
                groups.len() - 1
            });
            groups[group].1.push(surface);
        }
        for (material, surfaces) in groups {
            let start = mesh.indices.len() as u32;
            let baked = material.plain_texture().filter(|_| coloring == Coloring::Baked);
            for index in surfaces {
                let (surface, triangles) = (&model.surfaces()[index], &triangles[index]);
                match (material.sprite, baked) {
                    (Some(sprite), _) => mesh.add_sprites(surface, sprite, firsts[index]),
                    (None, Some(texture)) => mesh.add_baked(surface, triangles, &firsts, texture),
                    (None, None) => mesh.add_triangles(surface, triangles, &firsts),
                }
            }
            let indices = start..mesh.indices.len() as u32;
            if !indices.is_empty() && !material.passes.is_empty() {
                mesh.groups.push(Group {
                    material: Arc::clone(material),
                    indices,
                    is_baked: baked.is_some(),
                });
            }
        }
        Self(Arc::new(mesh))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({:?}, {} triangles)", self.0.model.name(), self.0.indices.len() / 3)
    }
}

impl MeshData {
    /// Numbers the vertices in the order of first use, which suits vertex caches.
    fn add_triangles(&mut self, surface: &Surface, triangles: &[[Corner; 3]], firsts: &[u32]) {
        let mut numbered = HashMap::new();
        for &corner in triangles.iter().flatten() {
            let index = *numbered.entry(corner).or_insert_with(|| self.add_vertex(surface, corner, firsts));
            self.indices.push(index);
        }
    }

    /// With no texture there are no seams, so corners that stay together share a vertex, which halves their number.
    /// Its colour is the mean of the image near those corners.
    fn add_baked(&mut self, surface: &Surface, triangles: &[[Corner; 3]], firsts: &[u32], texture: &Texture) {
        let (mut welded, model) = (HashMap::new(), Arc::clone(&self.model));
        let frames = [0, 1, 2, 3].map(|part| model.frame_count() * (2 * part + 1) / 8);
        for triangle in triangles {
            let uvs = triangle.map(|corner| Vec2::from(finite(surface.uvs()[corner.uv as usize])));
            for (at, &corner) in triangle.iter().enumerate() {
                let (home, vertex) =
                    (&model.surfaces()[corner.position.0 as usize], corner.position.1 as usize);
                let path = frames.map(|frame| home.frame(frame)[vertex].position);
                let (index, sum) = welded
                    .entry(path)
                    .or_insert_with(|| (self.add_vertex(surface, corner, firsts), Vec4::ZERO));
                for [next, last] in NEAR_A_CORNER {
                    let uv =
                        uvs[at] + (uvs[(at + 1) % 3] - uvs[at]) * next + (uvs[(at + 2) % 3] - uvs[at]) * last;
                    *sum += Vec4::from(texture.at(uv.into()).map(f32::from)).with_w(1.0);
                }
                self.indices.push(*index);
            }
        }
        for (index, sum) in welded.into_values() {
            self.vertices[index as usize].color =
                (sum / sum.w).to_array().map(|channel| channel.round() as u8);
        }
    }

    /// Returns its index.
    fn add_vertex(&mut self, surface: &Surface, corner: Corner, firsts: &[u32]) -> u32 {
        let (home, vertex) = (corner.position.0 as usize, corner.position.1);
        self.vertices.push(MeshVertex {
            uv: finite(surface.uvs()[corner.uv as usize]),
            first: firsts[home] + vertex,
            stride: self.model.surfaces()[home].vertex_count() as u32,
            color: [0; 4],
        });
        self.vertices.len() as u32 - 1
    }

    /// The shader finds a quad's other corners from a vertex's index, so quads start at multiples of four.
    fn add_sprites(&mut self, surface: &Surface, sprite: Sprite, first: u32) {
        const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let base = self.vertices.len().next_multiple_of(4);
        self.vertices.resize(base, MeshVertex::zeroed());
        let (base, stride) = (base as u32, surface.vertex_count() as u32);
        let count = stride / 4 * 4;
        self.vertices.extend((0..count).map(|vertex| {
            let uv = match sprite {
                Sprite::FacesCamera => CORNER_UVS[vertex as usize % 4],
                Sprite::RollsToCamera => finite(surface.uvs()[vertex as usize]),
            };
            MeshVertex { uv, first: first + vertex, stride, color: [0; 4] }
        }));
        match sprite {
            Sprite::FacesCamera => {
                self.indices
                    .extend((0..count).step_by(4).flat_map(|v| [0, 1, 2, 0, 2, 3].map(|i| base + v + i)));
            }
            Sprite::RollsToCamera => {
                let whole = surface.triangles().iter().filter(|triangle| triangle.iter().all(|&v| v < count));
                self.indices.extend(whole.flatten().map(|v| base + v));
            }
        }
    }

    /// The colour that it blurs to from far away, if it shows any.
    pub fn average_color(&self) -> Option<Vec3> {
        let (mut sum, mut area) = (Vec3::ZERO, 0.0);
        for group in &self.groups {
            let texture = &group.material.passes[0].layers[0].textures[0];
            for triangle in self.indices[group.indices.start as usize..group.indices.end as usize].chunks(3) {
                let [a, b, c] =
                    [0, 1, 2].map(|corner| Vec2::from(self.vertices[triangle[corner] as usize].uv));
                // Artists give the most image to what shows the most.
                let weight = (b - a).perp_dot(c - a).abs().clamp(1e-6, 1.0);
                let [red, green, blue, _] = texture.at(((a + b + c) / 3.0).into()).map(f32::from);
                sum += Vec3::new(red, green, blue) * weight;
                area += weight;
            }
        }
        (area > 0.0).then(|| sum / area)
    }
}

fn finite(uv: [f32; 2]) -> [f32; 2] {
    uv.map(|value| if value.is_finite() { value } else { 0.0 })
}
