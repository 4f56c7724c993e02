//! A [`Model`] to bytes, with the blocks in the order that id's own tools use.

use super::{
    Model, Surface,
    layout::{FRAME, HEADER, MAGIC, SHADER, SURFACE, TAG, TRIANGLE, UV, VERSION, VERTEX},
    name::{padded, until_nul},
};

pub(super) fn model(model: &Model) -> Vec<u8> {
    let offsets = ModelOffsets::of(model);
    let mut out = Vec::with_capacity(offsets.end);
    out.extend(MAGIC);
    out.extend(VERSION.to_le_bytes());
    out.extend(model.name.to_field());
    out.extend(model.flags.to_le_bytes());
    put_sizes(&mut out, [model.frames.len(), model.tag_names.len(), model.surfaces.len(), 0]);
    put_sizes(&mut out, [HEADER, offsets.tags, offsets.surfaces, offsets.end]);

    for frame in &model.frames {
        put_floats(&mut out, &frame.numbers());
        out.extend(padded::<16>(until_nul(&frame.name)));
    }
    for (tag, name) in model.tags.iter().zip(model.tag_names.iter().cycle()) {
        out.extend(name.to_field());
        put_floats(&mut out, &tag.0);
    }
    for surface in &model.surfaces {
        put_surface(&mut out, surface);
    }
    out
}

/// Where the blocks of a model fall in its file. The frames come straight after the header.
pub(super) struct ModelOffsets {
    tags: usize,
    surfaces: usize,
    pub end: usize,
}

impl ModelOffsets {
    pub fn of(model: &Model) -> Self {
        let tags = HEADER + FRAME * model.frames.len();
        let surfaces = tags + TAG * model.tags.len();
        let surface_bytes: usize = model.surfaces.iter().map(|surface| SurfaceOffsets::of(surface).end).sum();
        Self { tags, surfaces, end: surfaces + surface_bytes }
    }
}

/// Where the blocks of a surface fall, from its start. The shaders come straight after its header.
struct SurfaceOffsets {
    triangles: usize,
    uvs: usize,
    vertices: usize,
    end: usize,
}

impl SurfaceOffsets {
    fn of(surface: &Surface) -> Self {
        let triangles = SURFACE + SHADER * surface.shaders.len();
        let uvs = triangles + TRIANGLE * surface.triangles.len();
        let vertices = uvs + UV * surface.uvs.len();
        Self { triangles, uvs, vertices, end: vertices + VERTEX * surface.vertices.len() }
    }
}

fn put_surface(out: &mut Vec<u8>, surface: &Surface) {
    out.extend(MAGIC);
    out.extend(surface.name.to_field());
    out.extend(surface.flags.to_le_bytes());
    out.extend(surface.frame_count.to_le_bytes());
    put_sizes(out, [surface.shaders.len(), surface.vertex_count(), surface.triangles.len()]);
    let offsets = SurfaceOffsets::of(surface);
    put_sizes(out, [offsets.triangles, SURFACE, offsets.uvs, offsets.vertices, offsets.end]);

    for shader in &surface.shaders {
        out.extend(shader.to_field());
        // An index that the game fills in when it loads the model.
        put_sizes(out, [0]);
    }
    out.extend(surface.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()));
    put_floats(out, surface.uvs.as_flattened());
    for vertex in &surface.vertices {
        out.extend_from_slice(vertex.position.map(i16::to_le_bytes).as_flattened());
        out.extend(vertex.normal);
    }
}

/// Every size fits, since no model is over the file limit.
fn put_sizes<const N: usize>(out: &mut Vec<u8>, sizes: [usize; N]) {
    out.extend_from_slice(sizes.map(|size| (size as u32).to_le_bytes()).as_flattened());
}

fn put_floats(out: &mut Vec<u8>, floats: &[f32]) {
    out.extend(floats.iter().flat_map(|x| x.to_le_bytes()));
}
