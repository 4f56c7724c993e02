//! Putting right what exporters get wrong.

use std::collections::HashMap;

use glam::Vec3;

use super::{Bounds, Model, Surface, Vertex};

impl Model {
    /// Gives each tag that is called `old` the name `new`, which fits in a name's field.
    #[cfg(feature = "images")]
    pub(crate) fn rename_tag(&mut self, old: &str, new: &str) {
        for name in self.tag_names.iter_mut().filter(|name| name.as_str() == old) {
            *name = super::name::Name::read(new.as_bytes());
        }
    }

    /// Replaces each shader name for which `new_name` gives another, which fits in a name's field.
    #[cfg(feature = "images")]
    pub(crate) fn rename_shaders<'a>(&mut self, new_name: impl Fn(&str) -> Option<&'a str>) {
        for shader in self.surfaces.iter_mut().flat_map(|surface| &mut surface.shaders) {
            if let Some(new) = new_name(shader.as_str()) {
                *shader = super::name::Name::read(new.as_bytes());
            }
        }
    }

    /// A copy whose stored boxes fit the vertices exactly, and whose stored spheres hold them.
    ///
    /// Spheres are centred on the model's origin, as id's tools make them.
    #[must_use]
    pub fn with_fitted_bounds(&self) -> Self {
        let mut fitted = self.clone();
        let solid = self.surfaces_with_vertices();
        for (index, frame) in fitted.frames.iter_mut().enumerate() {
            let points = || solid.iter().flat_map(|surface| surface.frame(index)).map(|v| v.position());
            frame.bounds = Bounds::of(points()).unwrap_or_default();
            frame.origin = Vec3::ZERO;
            let farthest = points().map(Vec3::length).fold(0.0, f32::max);
            // One step up, so that rounding in another program never finds a vertex outside.
            frame.radius = if farthest > 0.0 { farthest.next_up() } else { 0.0 };
        }
        fitted
    }

    /// A copy whose normals come from the faces, in every frame.
    ///
    /// Vertices that share a place and a stored normal, as along a UV seam, are smoothed together; hard
    /// edges stay hard. A vertex that no face gives a direction keeps its normal.
    #[must_use]
    pub fn with_recomputed_normals(&self) -> Self {
        let mut repaired = self.clone();
        for (surface, old) in repaired.surfaces.iter_mut().zip(&self.surfaces) {
            if old.triangles.is_empty() {
                continue;
            }
            let groups = old.smoothing_groups();
            for (index, frame) in surface.vertices.chunks_mut(old.vertex_count()).enumerate() {
                for (vertex, normal) in frame.iter_mut().zip(old.face_normals(index, &groups)) {
                    if let Some(normal) = normal {
                        vertex.normal = Vertex::new(Vec3::ZERO, normal).normal;
                    }
                }
            }
        }
        repaired
    }

    /// A copy in which each surface that [is wound backwards](Surface::is_wound_backwards) is turned round.
    #[must_use]
    pub fn with_fixed_winding(&self) -> Self {
        let mut repaired = self.clone();
        for surface in repaired.surfaces.iter_mut().filter(|surface| surface.is_wound_backwards()) {
            for triangle in &mut surface.triangles {
                triangle.swap(1, 2);
            }
        }
        repaired
    }

    /// The surfaces that have any vertices. Loops over frames use these, or a file of many frames and many empty surfaces would take for ever.
    pub(crate) fn surfaces_with_vertices(&self) -> Vec<&Surface> {
        self.surfaces.iter().filter(|surface| surface.vertex_count() > 0).collect()
    }
}

impl Surface {
    /// Whether, in frame 0, its faces are anticlockwise, so that the game shows its inside.
    ///
    /// That is so when they oppose their normals, unless they enclose a volume the right way out: then it is
    /// the normals that are wrong.
    pub fn is_wound_backwards(&self) -> bool {
        let vertices = self.frame(0);
        let center = vertices.iter().map(|vertex| vertex.position()).sum::<Vec3>() / vertices.len() as f32;
        // Three sums over the faces: their area, how far they agree with the normals, and the volume inside them.
        let mut area = 0.0;
        let mut agreement = 0.0;
        let mut volume = 0.0;
        for triangle in &self.triangles {
            let corners = triangle.map(|index| vertices[index as usize]);
            let [a, b, c] = corners.map(|vertex| vertex.position() - center);
            let face = (c - a).cross(b - a);
            area += face.length();
            agreement +=
                face.dot(corners.map(|vertex| vertex.normal()).iter().sum::<Vec3>().normalize_or_zero());
            volume += face.dot(a);
        }
        // Rounding alone gives a flat surface a little volume.
        let is_right_way_out = volume > 0.02 * area * area.sqrt();
        agreement < -0.5 * area && !is_right_way_out
    }

    /// The group of each vertex: the first vertex that equals it in both the first and the last frame.
    pub(crate) fn smoothing_groups(&self) -> Vec<usize> {
        let mut first_seen = HashMap::new();
        let ends = self.frame(0).iter().zip(self.frame(usize::MAX));
        ends.enumerate().map(|(index, key)| *first_seen.entry(key).or_insert(index)).collect()
    }

    /// The normal of each vertex: the mean, by area, of the normals of the faces around its group.
    pub(crate) fn face_normals(&self, frame: usize, groups: &[usize]) -> Vec<Option<Vec3>> {
        let vertices = self.frame(frame);
        let mut sums = vec![Vec3::ZERO; vertices.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].position());
            // Front faces are clockwise.
            let normal = (c - a).cross(b - a);
            for &index in triangle {
                sums[groups[index as usize]] += normal;
            }
        }
        groups.iter().map(|&group| sums[group].try_normalize()).collect()
    }
}
