//! Bytes to a [`Model`].
//!
//! Vertices are nearly all of a file, and stay packed as they are there, so parsing is little more than a copy.

use std::collections::HashMap;

use glam::Vec3;

use super::{
    Bounds, Frame, Model, Surface, Vertex,
    cursor::{Blocks, Cursor, Field},
    layout::{FRAME, HEADER, MAGIC, SHADER, SURFACE, TAG, TRIANGLE, UV, VERSION, VERTEX},
    name::{NAME_BYTES, Name, padded, until_nul},
    tag::Tag,
};
use crate::{Code, Error, Warning, format::text::quoted, limits::MAX_FILE_BYTES};

pub(super) fn model(file: &[u8]) -> Result<Model, Error> {
    Error::check_size(file.len() as u64, MAX_FILE_BYTES)?;
    let mut header = Cursor::new(file, 0, None);
    check_format(&mut header)?;
    let name = Name::read(header.bytes::<NAME_BYTES>("name")?);
    let flags = header.field("flags")?.value as u32;
    let frame_count = header.field("frame count")?;
    let tag_count = header.field("tag count")?;
    let surface_count = header.field("surface count")?;
    header.field("skin count")?;
    let frames_at = header.field("frames offset")?;
    let tags_at = header.field("tags offset")?;
    let surfaces_at = header.field("surfaces offset")?;
    // The end offset is not needed, and not always right: each block is checked against the file's real length.
    header.field("end offset")?;
    if frame_count.value == 0 {
        return Err(frame_count.error("a model needs at least one frame"));
    }

    let mut blocks = Blocks::new(file, HEADER);
    let frames: Box<[Frame]> = blocks.take(frame_count, 1, 0, frames_at)?.iter().map(frame).collect();
    let mut reader = Reader { file, blocks, frame_count: frames.len(), warnings: Vec::new() };
    let (tag_names, tags) = reader.tags(tag_count, tags_at)?;
    let surfaces = reader.surfaces(surface_count, surfaces_at)?;
    Ok(Model {
        name,
        flags,
        frames,
        tag_names: tag_names.into(),
        tags: tags.into(),
        surfaces,
        warnings: reader.warnings.into(),
    })
}

fn check_format(header: &mut Cursor<'_>) -> Result<(), Error> {
    let magic = header.field("magic")?;
    let found = magic.value.to_le_bytes();
    if found != MAGIC {
        let hint = match &found {
            b"IDPO" => " (a Quake MDL)",
            b"IDP2" => " (a Quake 2 MD2)",
            b"IDPC" => " (a Wolfenstein MDC)",
            b"RDM5" => " (an Elite Force or Ravensoft model)",
            b"INTE" => " (an IQM)",
            b"PK\x03\x04" => " (a zip or pk3)",
            _ => "",
        };
        return Err(
            magic.error(format_args!("not an MD3: found `{}`{hint}, not `IDP3`", found.escape_ascii()))
        );
    }
    let version = header.field("version")?;
    if version.value != VERSION {
        return Err(version.error(format_args!("found {}, but MD3 is version {VERSION}", version.value)));
    }
    Ok(())
}

struct Reader<'a> {
    file: &'a [u8],
    blocks: Blocks<'a>,
    frame_count: usize,
    warnings: Vec<Warning>,
}

impl Reader<'_> {
    fn tags(&mut self, count: Field, offset: Field) -> Result<(Vec<Name>, Vec<Tag>), Error> {
        let records = self.blocks.take::<TAG>(count, self.frame_count, 0, offset)?;
        let count = count.size()?;
        let first_frame = &records[..count];
        let names: Vec<Name> = first_frame.iter().map(|record| Name::read(&record[..NAME_BYTES])).collect();
        let mut tags: Vec<Tag> = records.iter().map(tag).collect();
        if count > 1 {
            for (records, tags) in records.chunks(count).zip(tags.chunks_mut(count)) {
                match_tags_by_name(first_frame, records, tags);
            }
        }

        if let Some(first) = tags.iter().position(|tag| !tag.is_usable()) {
            let offset = offset.size()? + first * TAG;
            let message = format!(
                "tag {} in frame {}, at offset {offset}, holds NaN or a huge number; such tags keep their last good value",
                quoted(names[first % count].as_str()),
                first / count,
            );
            self.warnings.push(Warning::new(Code::BadNumber, message).at_offset(offset));
            for index in first..tags.len() {
                if !tags[index].is_usable() {
                    tags[index] = index.checked_sub(count).map_or(Tag::IDENTITY, |before| tags[before]);
                }
            }
        }
        Ok((names, tags))
    }

    /// `step` is the way to the first surface. The way to each later one is the end offset of the one before.
    fn surfaces(&mut self, count: Field, mut step: Field) -> Result<Box<[Surface]>, Error> {
        self.blocks.claim(count, 1, SURFACE)?;
        let mut surfaces = Vec::new();
        let mut start = 0;
        for index in 0..count.size()? {
            if step.size()? < SURFACE {
                return Err(step.error(format_args!("{} puts surface {index} inside a header", step.value)));
            }
            start += step.size()?;
            if start >= self.file.len() {
                let held = self.file.len();
                return Err(step.error(format_args!("puts surface {index} past the file's {held} bytes")));
            }
            let (surface, end) = self.surface(index, start)?;
            surfaces.push(surface);
            step = end;
        }
        Ok(surfaces.into())
    }

    /// Returns the surface and its end offset.
    fn surface(&mut self, index: usize, start: usize) -> Result<(Surface, Field), Error> {
        let mut header = Cursor::new(self.file, start, Some(index));
        // The game never looks at a surface's magic, so exporters get away with anything.
        header.field("magic")?;
        let name = Name::read(header.bytes::<NAME_BYTES>("name")?);
        let flags = header.field("flags")?.value as u32;
        let frame_count = header.field("frame count")?;
        let shader_count = header.field("shader count")?;
        let vertex_count = header.field("vertex count")?;
        let triangle_count = header.field("triangle count")?;
        let triangles_at = header.field("triangles offset")?;
        let shaders_at = header.field("shaders offset")?;
        let uvs_at = header.field("UVs offset")?;
        let vertices_at = header.field("vertices offset")?;
        let end = header.field("end offset")?;

        let frames = self.frame_count;
        if frame_count.size()? != frames && vertex_count.size()? > 0 {
            let cause = format!("the surface has {} frames, but the model has {frames}", frame_count.value);
            let room = end.size()?.saturating_sub(vertices_at.size()?) / VERTEX / vertex_count.size()?;
            if frame_count.size()?.max(room) < frames {
                return Err(frame_count.error(cause));
            }
            frame_count.error(cause).into_warning(Code::SurfaceFrames).add_to(&mut self.warnings);
        }

        let shaders = self.blocks.take::<SHADER>(shader_count, 1, start, shaders_at)?;
        let triangles = self.blocks.take::<TRIANGLE>(triangle_count, 1, start, triangles_at)?;
        let uvs = self.blocks.take::<UV>(vertex_count, 1, start, uvs_at)?;
        let vertices = self.blocks.take::<VERTEX>(vertex_count, frames, start, vertices_at)?;
        let mut surface = Surface {
            index,
            name,
            flags,
            frame_count: frames as u32,
            shaders: shaders.iter().map(|record| Name::read(&record[..NAME_BYTES])).collect(),
            triangles: triangles.iter().map(|record| words(record)).collect(),
            uvs: uvs.iter().map(|record| floats(record)).collect(),
            vertices: copy_vertices(vertices),
        };

        if let Some((corner, vertex)) = surface.first_bad_index() {
            let offset = start + triangles_at.size()? + 4 * corner;
            return Err(Error::invalid(format!(
                "surface {index}, triangle {} at offset {offset}: vertex index {} is out of range; there are {} vertices",
                corner / 3,
                vertex as i32,
                vertex_count.value,
            )).at_offset(offset));
        }
        if !surface.has_finite_uvs() {
            for coordinate in surface.uvs.as_flattened_mut().iter_mut().filter(|x| !x.is_finite()) {
                *coordinate = 0.0;
            }
            let error = uvs_at.error("some UVs are NaN or infinite, and were set to 0");
            error.into_warning(Code::BadNumber).add_to(&mut self.warnings);
        }
        Ok((surface, end))
    }
}

impl Surface {
    /// The position among all corners, and the value, of the first vertex index that is out of range.
    pub(super) fn first_bad_index(&self) -> Option<(usize, u32)> {
        let corners = self.triangles.as_flattened();
        let count = self.vertex_count() as u32;
        // A fold has no early exit, so it vectorises; only a broken file pays for the search.
        let any_bad = corners.iter().fold(false, |bad, &vertex| bad | (vertex >= count));
        any_bad.then(|| corners.iter().copied().enumerate().find(|&(_, vertex)| vertex >= count))?
    }

    pub(super) fn has_finite_uvs(&self) -> bool {
        self.uvs.as_flattened().iter().fold(true, |finite, x| finite & x.is_finite())
    }
}

/// The game finds a tag by its name in each frame, so a frame may list them in another order than the first.
fn match_tags_by_name(first_frame: &[[u8; TAG]], records: &[[u8; TAG]], tags: &mut [Tag]) {
    fn name(record: &[u8; TAG]) -> &[u8] {
        until_nul(&record[..NAME_BYTES])
    }
    let same_name =
        |(a, b): (&[u8; TAG], &[u8; TAG])| a[..NAME_BYTES] == b[..NAME_BYTES] || name(a) == name(b);
    if first_frame.iter().zip(records).all(same_name) {
        return;
    }
    let by_name: HashMap<_, _> = records.iter().rev().map(|record| (name(record), record)).collect();
    for (wanted, slot) in first_frame.iter().zip(tags) {
        if let Some(record) = by_name.get(name(wanted)) {
            *slot = tag(record);
        }
    }
}

fn copy_vertices(records: &[[u8; VERTEX]]) -> Box<[Vertex]> {
    match bytemuck::try_cast_slice::<_, Vertex>(records) {
        Ok(vertices) if cfg!(target_endian = "little") => vertices.into(),
        _ => records.iter().map(vertex).collect(),
    }
}

fn vertex(&[x0, x1, y0, y1, z0, z1, polar, azimuth]: &[u8; VERTEX]) -> Vertex {
    Vertex { position: [[x0, x1], [y0, y1], [z0, z1]].map(i16::from_le_bytes), normal: [polar, azimuth] }
}

fn frame(record: &[u8; FRAME]) -> Frame {
    let numbers: [f32; 10] = floats(record);
    let vector = |index: usize| Vec3::from_slice(&numbers[3 * index..]);
    let bounds = Bounds { min: vector(0), max: vector(1) };
    Frame { bounds, origin: vector(2), radius: numbers[9], name: padded(&record[40..]) }
}

#[inline]
fn tag(record: &[u8; TAG]) -> Tag {
    Tag(floats(&record[NAME_BYTES..]))
}

/// The first `N` words of a record that is known to hold them.
#[inline]
fn words<const N: usize>(record: &[u8]) -> [u32; N] {
    let words = record.as_chunks().0;
    std::array::from_fn(|index| u32::from_le_bytes(words[index]))
}

#[inline]
fn floats<const N: usize>(record: &[u8]) -> [f32; N] {
    words(record).map(f32::from_bits)
}
