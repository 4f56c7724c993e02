//! A model made ready to draw: its triangles, grouped by material.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use md3::glam::{Vec2, Vec3};
use md3::simplify::{Corner, Triangles, all_triangles};
use md3::{Model, Surface};

use crate::Texture;
use crate::material::{Material, Sprite};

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
}

impl Mesh {
    /// The model with one opaque, lit image on every surface.
    pub fn textured(model: impl Into<Arc<Model>>, texture: Texture) -> Self {
        let (model, material) = (model.into(), Arc::new(Material::plain(texture)));
        Self::new(
            &model,
            &all_triangles(&model),
            (0..model.surfaces().len()).map(|surface| (surface, &material)),
        )
    }

    /// `materials` lists the surfaces to show, by index, with what each wears.
    pub(crate) fn new<'a>(
        model: &Arc<Model>,
        triangles: &Triangles,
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
            for index in surfaces {
                match material.sprite {
                    None => mesh.add_triangles(&model.surfaces()[index], &triangles[index], &firsts),
                    Some(sprite) => mesh.add_sprites(&model.surfaces()[index], sprite, firsts[index]),
                }
            }
            let indices = start..mesh.indices.len() as u32;
            if !indices.is_empty() && !material.passes.is_empty() {
                mesh.groups.push(Group { material: Arc::clone(material), indices });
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
            let index = *numbered.entry(corner).or_insert_with(|| {
                let (home, vertex) = (corner.position.0 as usize, corner.position.1);
                self.vertices.push(MeshVertex {
                    uv: finite(surface.uvs()[corner.uv as usize]),
                    first: firsts[home] + vertex,
                    stride: self.model.surfaces()[home].vertex_count() as u32,
                });
                self.vertices.len() as u32 - 1
            });
            self.indices.push(index);
        }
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
            MeshVertex { uv, first: first + vertex, stride }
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
