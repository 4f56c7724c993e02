//! A model made ready to draw: its triangles, grouped by what they are painted with.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use image::RgbaImage;
use md3::{Model, Surface};

use super::simplify::{Corner, Triangles, all_triangles};
use super::{Paint, Picture, Sprite};

/// An MD3 model with its materials. Its keyframes go to the GPU once, when it is first drawn.
pub struct Mesh {
    pub(crate) id: u64,
    pub(crate) model: Arc<Model>,
    pub(crate) vertices: Vec<MeshVertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) groups: Vec<Group>,
}

/// Triangles that are drawn together.
pub(crate) struct Group {
    pub paint: Arc<Paint>,
    pub indices: Range<u32>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MeshVertex {
    pub uv: [f32; 2],
    /// Where its first keyframe is among all the surfaces' vertices, laid end to end.
    first: u32,
    /// From one of its keyframes to the next.
    stride: u32,
}

impl Mesh {
    /// The model with one image on every surface.
    pub fn textured(model: Model, texture: RgbaImage) -> Arc<Self> {
        let paints =
            vec![Some(Arc::new(Paint::plain(Arc::new(Picture::new(texture))))); model.surfaces().len()];
        let model = Arc::new(model);
        Self::new(&model, &all_triangles(&model), &paints)
    }

    /// `paints` has an entry for each surface; `None` hides it.
    pub(crate) fn new(model: &Arc<Model>, triangles: &Triangles, paints: &[Option<Arc<Paint>>]) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut mesh = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            model: Arc::clone(model),
            vertices: Vec::new(),
            indices: Vec::new(),
            groups: Vec::new(),
        };
        let firsts: Vec<u32> = (model.surfaces().iter())
            .scan(0, |next, surface| Some(std::mem::replace(next, *next + surface.vertices().len() as u32)))
            .collect();

        let mut surfaces_by_paint: Vec<(&Arc<Paint>, Vec<usize>)> = Vec::new();
        for (surface, paint) in paints.iter().enumerate() {
            let Some(paint) = paint else { continue };
            match surfaces_by_paint.iter_mut().find(|(known, _)| Arc::ptr_eq(known, paint)) {
                Some((_, surfaces)) => surfaces.push(surface),
                None => surfaces_by_paint.push((paint, vec![surface])),
            }
        }
        for (paint, surfaces) in surfaces_by_paint {
            let start = mesh.indices.len() as u32;
            for index in surfaces {
                match paint.sprite {
                    None => mesh.add_triangles(&model.surfaces()[index], &triangles[index], &firsts),
                    Some(sprite) => mesh.add_sprites(&model.surfaces()[index], sprite, firsts[index]),
                }
            }
            let indices = start..mesh.indices.len() as u32;
            if !indices.is_empty() && !paint.passes.is_empty() {
                mesh.groups.push(Group { paint: Arc::clone(paint), indices });
            }
        }
        Arc::new(mesh)
    }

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
    pub(crate) fn average_color(&self) -> Option<Vec3> {
        let (mut sum, mut area) = (Vec3::ZERO, 0.0);
        for group in &self.groups {
            let picture = &group.paint.passes[0].layers[0].pictures[0];
            for triangle in self.indices[group.indices.start as usize..group.indices.end as usize].chunks(3) {
                let [a, b, c] =
                    [0, 1, 2].map(|corner| Vec2::from(self.vertices[triangle[corner] as usize].uv));
                // Artists give the most image to what shows the most.
                let weight = (b - a).perp_dot(c - a).abs().clamp(1e-6, 1.0);
                let [red, green, blue, _] = picture.at(((a + b + c) / 3.0).into()).map(f32::from);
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
