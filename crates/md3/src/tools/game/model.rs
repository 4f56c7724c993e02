//! What the game minds in an MD3.

use super::{Effect, Fault, InGame};
use crate::{
    Code, Error, GameFiles, Model,
    assets::files::{FileRef, name::split_extension},
    format::text::quoted,
};

const MOST_VERTICES: usize = 999;
const MOST_TRIANGLES: usize = 1999;
/// The game sets aside as much memory as the header says, from a store that has about this much to spare.
const MOST_BYTES: i64 = 96 << 20;
const HEADER_BYTES: usize = 108;
pub(crate) const END_OFFSET: usize = 104;

const GARBLED: Effect = Effect::degraded("reads past the model's end, and garbles it or crashes");

/// What the game does when it refuses a model. It loads the simplest level of detail first, and goes on with
/// half a model if it has one of those already.
pub(crate) fn refusal(is_player: bool, has_simpler_level: bool) -> Effect {
    match (has_simpler_level, is_player) {
        (true, _) => Effect::CRASH,
        (false, true) => Effect::FALLBACK,
        (false, false) => Effect::degraded("does not draw the model"),
    }
}

/// For a model that does not parse. The game checks only the magic, the version and the frame count.
pub(crate) fn effect_of(error: &Error, refusal: Effect) -> Effect {
    if error.offset().is_none_or(|offset| offset <= 76) { refusal } else { GARBLED }
}

/// Whether the game refuses a player's part, and is none the worse for having tried it.
pub(crate) fn passes_over(files: &GameFiles, name: &str, file: &FileRef) -> bool {
    let has_level = |end| files.find(&format!("{}{end}.md3", split_extension(name).0)).is_some();
    let refusal = refusal(true, has_level("_1") || has_level("_2"));
    let bytes = file.read().unwrap_or_default();
    let worst = match Model::parse(&bytes) {
        Ok(model) => faults(&bytes, &model, refusal).iter().map(|fault| fault.effect.0).min(),
        Err(error) => Some(effect_of(&error, refusal).0),
    };
    worst == Some(InGame::Fallback)
}

pub(crate) fn faults(bytes: &[u8], model: &Model, refusal: Effect) -> Vec<Fault> {
    let mut faults = Vec::from_iter(end_offset(bytes, model, refusal));
    for surface in model.surfaces() {
        let counts = [
            (surface.vertex_count(), "vertices", MOST_VERTICES),
            (surface.triangles().len(), "triangles", MOST_TRIANGLES),
        ];
        let over: Vec<_> = (counts.iter().filter(|(count, _, most)| count > most))
            .map(|(count, what, most)| format!("{count} {what}, over the limit of {most}"))
            .collect();
        if !over.is_empty() {
            let cause = format!("surface {} has {}", quoted(surface.name()), over.join(", and "));
            faults.push(Fault::new(Code::OverLimit, cause, refusal));
        }
    }
    faults
}

/// The game copies as many bytes as the header's end offset says, and reads the model from the copy.
fn end_offset(bytes: &[u8], model: &Model, refusal: Effect) -> Option<Fault> {
    let field = |at: usize| Some(i64::from(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let end = field(END_OFFSET)?;
    let frames = model.frame_count() as i64;
    let block = |start: i64, length: i64| if length == 0 { 0 } else { start + length };
    let tags = block(field(96)?, 112 * frames * model.tag_names().len() as i64);
    let (mut headers, mut needed) = (HEADER_BYTES as i64, tags.max(block(field(92)?, 56 * frames)));
    let mut start = field(100)?;
    for surface in model.surfaces() {
        let offset = |at: usize| Some(start + field(usize::try_from(start).ok()? + at)?);
        let vertices = surface.vertex_count() as i64;
        headers = start + HEADER_BYTES as i64;
        let triangles = block(offset(88)?, 12 * surface.triangles().len() as i64);
        needed = needed
            .max(triangles)
            .max(block(offset(96)?, 8 * vertices))
            .max(block(offset(100)?, 8 * vertices * frames));
        start = offset(104)?;
    }
    let effect = match end {
        ..0 => Effect::CRASH,
        _ if end > MOST_BYTES.max(bytes.len() as i64) => Effect::CRASH,
        _ if end < headers => refusal,
        _ if end < needed => Effect(InGame::Degraded, "copies only that much, and garbles the rest"),
        _ => return None,
    };
    let cause = format!(
        "header, end offset at offset {END_OFFSET}: says {end}, but the file has {} bytes",
        bytes.len()
    );
    Some(Fault::new(Code::EndOffset, cause, effect))
}
