//! Makes a mesh's vertices and indices from a model's triangles.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;
use md3::glam::{Vec2, Vec4};
use md3::simplify::{Corner, Triangles};
use md3::{Model, Surface};

use super::material::Sprite;
use super::{Group, Material, Mesh, MeshData, MeshVertex, Texture};

/// Where a triangle's image is sampled for a corner's colour: how far towards each of the other two corners.
const SAMPLES_NEAR_A_CORNER: [[f32; 2]; 4] = [[0.08, 0.08], [0.3, 0.08], [0.08, 0.3], [0.25, 0.25]];
/// A sprite that faces the camera shows its whole image, whatever coordinates the file stores.
const SPRITE_UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
/// The two triangles of a sprite, by its four corners.
const SPRITE_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// Where a mesh's pixels get their colour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coloring {
    Textured,
    /// Plain images become colours at the vertices. Other materials stay textured.
    Baked,
}

pub(super) struct MeshBuilder<'a> {
    model: &'a Arc<Model>,
    triangles: &'a Triangles,
    coloring: Coloring,
    /// For each surface, where its keyframes start among those of all surfaces laid end to end.
    surface_starts: Vec<u32>,
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
}

impl<'a> MeshBuilder<'a> {
    /// `triangles` are the model's own, or fewer over the same vertices.
    pub fn new(model: &'a Arc<Model>, triangles: &'a Triangles, coloring: Coloring) -> Self {
        let mut surface_starts = Vec::new();
        let mut start = 0;
        for surface in model.surfaces() {
            surface_starts.push(start);
            start += surface.vertices().len() as u32;
        }
        Self { model, triangles, coloring, surface_starts, vertices: Vec::new(), indices: Vec::new() }
    }

    /// `surfaces` gives the index of each surface to show, with what it wears.
    pub fn build<'m>(mut self, surfaces: impl Iterator<Item = (usize, &'m Arc<Material>)>) -> Mesh {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut groups = Vec::new();
        for (material, surfaces) in grouped_by_material(surfaces) {
            let group = self.add_group(material, &surfaces);
            if !group.indices.is_empty() && !material.passes.is_empty() {
                groups.push(group);
            }
        }
        let data = MeshData {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            model: Arc::clone(self.model),
            vertices: self.vertices,
            indices: self.indices,
            groups,
        };
        Mesh { data: Arc::new(data) }
    }

    fn add_group(&mut self, material: &Arc<Material>, surfaces: &[usize]) -> Group {
        let start = self.indices.len() as u32;
        let texture_to_bake = material.plain_texture().filter(|_| self.coloring == Coloring::Baked);
        for &surface in surfaces {
            if let Some(sprite) = material.sprite {
                self.add_sprites(surface, sprite);
            } else if let Some(texture) = texture_to_bake {
                self.add_baked(surface, texture);
            } else {
                self.add_textured(surface);
            }
        }
        let indices = start..self.indices.len() as u32;
        Group { material: Arc::clone(material), indices, is_baked: texture_to_bake.is_some() }
    }

    /// Numbers the vertices in the order of first use, which suits vertex caches.
    fn add_textured(&mut self, surface: usize) {
        let mut index_of_corner = HashMap::new();
        for &corner in self.triangles[surface].iter().flatten() {
            let index = *index_of_corner.entry(corner).or_insert_with(|| self.add_vertex(surface, corner));
            self.indices.push(index);
        }
    }

    /// With no texture there are no seams, so corners that stay together share a vertex, which halves their number.
    /// That vertex's colour is the mean of the image near those corners.
    fn add_baked(&mut self, surface: usize, texture: &Texture) {
        let surfaces = self.model.surfaces();
        // Corners stay together if they are in one place in four frames, spread over the animation.
        let frames = [1, 3, 5, 7].map(|eighths| self.model.frame_count() * eighths / 8);
        let mut welded = HashMap::new();
        for triangle in &self.triangles[surface] {
            let uvs = triangle.map(|corner| finite_uv(&surfaces[surface], corner.uv));
            for (which, &corner) in triangle.iter().enumerate() {
                let (owner, vertex) = corner.position;
                let path =
                    frames.map(|frame| surfaces[owner as usize].frame(frame)[vertex as usize].position);
                let (index, sum) =
                    welded.entry(path).or_insert_with(|| (self.add_vertex(surface, corner), Vec4::ZERO));
                *sum += sum_near_corner(texture, uvs, which);
                self.indices.push(*index);
            }
        }
        for (index, sum) in welded.into_values() {
            let mean = sum / sum.w;
            self.vertices[index as usize].color = mean.to_array().map(|channel| channel.round() as u8);
        }
    }

    /// Adds the vertex for a corner of one of `surface`'s triangles, and returns its index.
    fn add_vertex(&mut self, surface: usize, corner: Corner) -> u32 {
        let surfaces = self.model.surfaces();
        // Simplifying may have moved the corner to a vertex of another surface.
        let (owner, vertex) = corner.position;
        self.vertices.push(MeshVertex {
            uv: finite_uv(&surfaces[surface], corner.uv).into(),
            first_keyframe: self.surface_starts[owner as usize] + vertex,
            keyframe_stride: surfaces[owner as usize].vertex_count() as u32,
            color: [0; 4],
        });
        self.vertices.len() as u32 - 1
    }

    /// Adds a surface whose vertices are quads, four by four. Vertices that are left over are dropped.
    fn add_sprites(&mut self, surface_index: usize, sprite: Sprite) {
        // The shader finds a quad's other corners from a vertex's index, so quads start at multiples of four.
        self.vertices.resize(self.vertices.len().next_multiple_of(4), MeshVertex::zeroed());
        let base = self.vertices.len() as u32;

        let surface = &self.model.surfaces()[surface_index];
        let count = surface.vertex_count() as u32 / 4 * 4;
        for vertex in 0..count {
            self.vertices.push(MeshVertex {
                uv: match sprite {
                    Sprite::FacesCamera => SPRITE_UVS[vertex as usize % 4],
                    Sprite::RollsToCamera => finite_uv(surface, vertex).into(),
                },
                first_keyframe: self.surface_starts[surface_index] + vertex,
                keyframe_stride: surface.vertex_count() as u32,
                color: [0; 4],
            });
        }
        match sprite {
            Sprite::FacesCamera => {
                for quad in (0..count).step_by(4) {
                    self.indices.extend(SPRITE_INDICES.map(|corner| base + quad + corner));
                }
            }
            Sprite::RollsToCamera => {
                for triangle in surface.triangles() {
                    if triangle.iter().all(|&vertex| vertex < count) {
                        self.indices.extend(triangle.map(|vertex| base + vertex));
                    }
                }
            }
        }
    }
}

/// Each material, in the order of first use, with the surfaces that wear it.
fn grouped_by_material<'m>(
    surfaces: impl Iterator<Item = (usize, &'m Arc<Material>)>,
) -> Vec<(&'m Arc<Material>, Vec<usize>)> {
    let mut groups = Vec::new();
    let mut group_of_material = HashMap::new();
    for (surface, material) in surfaces {
        let group = *group_of_material.entry(Arc::as_ptr(material)).or_insert(groups.len());
        if group == groups.len() {
            groups.push((material, Vec::new()));
        }
        groups[group].1.push(surface);
    }
    groups
}

/// The sum of some texels near one corner of a triangle: red, green, blue, and how many there are.
fn sum_near_corner(texture: &Texture, uvs: [Vec2; 3], corner: usize) -> Vec4 {
    let to_next = uvs[(corner + 1) % 3] - uvs[corner];
    let to_last = uvs[(corner + 2) % 3] - uvs[corner];
    let mut sum = Vec4::ZERO;
    for [towards_next, towards_last] in SAMPLES_NEAR_A_CORNER {
        let uv = uvs[corner] + to_next * towards_next + to_last * towards_last;
        let [red, green, blue, _] = texture.texel_at(uv).map(f32::from);
        sum += Vec4::new(red, green, blue, 1.0);
    }
    sum
}

/// A vertex's texture coordinates, with 0 for any that is not finite.
fn finite_uv(surface: &Surface, vertex: u32) -> Vec2 {
    surface.uvs()[vertex as usize].map(|value| if value.is_finite() { value } else { 0.0 }).into()
}
