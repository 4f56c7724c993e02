//! What Quake 3 minds in an MD3 that this crate reads. The loader asks, to pick the file that the game would, and
//! `check` reports it.

use super::{
    Model, Surface,
    layout::{FRAME, HEADER, SURFACE, TAG, TRIANGLE, UV, VERTEX},
};
use crate::Error;

/// The most vertices in one surface that the game loads.
pub(crate) const MAX_VERTICES: usize = 999;
/// The most triangles in one surface that the game loads.
pub(crate) const MAX_TRIANGLES: usize = 1999;
/// The game sets aside as much memory as the header says, from a store that has about this much to spare.
const MAX_BYTES: i64 = 96 << 20;

// Where fields are in the file's header.
const FRAME_COUNT: usize = 76;
const FRAMES_OFFSET: usize = 92;
const TAGS_OFFSET: usize = 96;
const SURFACES_OFFSET: usize = 100;
/// Where the end offset is, in the file's header and in a surface's.
pub(crate) const END_OFFSET: usize = 104;
// Where fields are in a surface's header.
const TRIANGLES_OFFSET: usize = 88;
const UVS_OFFSET: usize = 96;
const VERTICES_OFFSET: usize = 100;

/// What a wrong end offset does. The game copies that many bytes, and reads the model from the copy.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WrongEnd {
    /// The offset is negative, or more than the game has room for.
    Crashes,
    /// The offset cuts off a header, so the game refuses the model.
    Refused,
    /// The offset cuts off some of the data.
    Garbled,
}

/// Whether the game notices the fault that stopped a model parsing. It checks only the magic, the version and the
/// frame count.
pub(crate) fn notices(error: &Error) -> bool {
    error.offset().is_none_or(|offset| offset <= FRAME_COUNT)
}

/// Whether the game refuses a file, and is none the worse for having tried it.
pub(crate) fn refuses(file: &[u8]) -> bool {
    let model = match Model::parse(file) {
        Ok(model) => model,
        Err(error) => return notices(&error),
    };
    let is_too_large = |surface: &Surface| {
        surface.vertex_count() > MAX_VERTICES || surface.triangles().len() > MAX_TRIANGLES
    };
    match wrong_end(file, &model) {
        Some((_, WrongEnd::Crashes)) => false,
        Some((_, WrongEnd::Refused)) => true,
        _ => model.surfaces().iter().any(is_too_large),
    }
}

/// The end offset in the `file` of `model` and what it does, if it is wrong enough to matter.
pub(crate) fn wrong_end(file: &[u8], model: &Model) -> Option<(i64, WrongEnd)> {
    let field = |at: usize| Some(i64::from(i32::from_le_bytes(*file.get(at..)?.first_chunk()?)));
    let end_of = |start: i64, length: usize| if length == 0 { 0 } else { start + length as i64 };
    let frames = model.frame_count();

    let mut headers_end = HEADER as i64;
    let frames_end = end_of(field(FRAMES_OFFSET)?, FRAME * frames);
    let tags_end = end_of(field(TAGS_OFFSET)?, TAG * frames * model.tag_names().len());
    let mut data_end = frames_end.max(tags_end);
    let mut start = field(SURFACES_OFFSET)?;
    for surface in model.surfaces() {
        let offset = |at: usize| Some(start + field(usize::try_from(start).ok()? + at)?);
        headers_end = start + SURFACE as i64;
        data_end = data_end
            .max(end_of(offset(TRIANGLES_OFFSET)?, TRIANGLE * surface.triangles().len()))
            .max(end_of(offset(UVS_OFFSET)?, UV * surface.vertex_count()))
            .max(end_of(offset(VERTICES_OFFSET)?, VERTEX * surface.vertex_count() * frames));
        start = offset(END_OFFSET)?;
    }

    let end = field(END_OFFSET)?;
    let effect = match end {
        _ if end < 0 || end > MAX_BYTES.max(file.len() as i64) => WrongEnd::Crashes,
        _ if end < headers_end => WrongEnd::Refused,
        _ if end < data_end => WrongEnd::Garbled,
        _ => return None,
    };
    Some((end, effect))
}
