//! What the game minds in an MD3.

use super::{Effect, Fault};
use crate::{
    Code, Error, Model, Surface,
    format::{
        model::game::{END_OFFSET, MAX_TRIANGLES, MAX_VERTICES, WrongEnd, notices, wrong_end},
        text::quoted,
    },
};

/// What the game does when it refuses a model. It loads the simplest level of detail first, and goes on with
/// half a model if it has one of those already.
pub(crate) fn refusal(is_player: bool, has_simpler_level: bool) -> Effect {
    match (has_simpler_level, is_player) {
        (true, _) => Effect::CRASH,
        (false, true) => Effect::FALLBACK,
        (false, false) => Effect::degraded("does not draw the model"),
    }
}

/// What the game does with a model that does not parse.
pub(crate) fn effect_of(error: &Error, refusal: Effect) -> Effect {
    if notices(error) {
        refusal
    } else {
        Effect::degraded("reads past the model's end, and garbles it or crashes")
    }
}

/// `model` is what `bytes` parse to.
pub(crate) fn faults(bytes: &[u8], model: &Model, refusal: Effect) -> Vec<Fault> {
    let mut faults = Vec::from_iter(end_offset_fault(bytes, model, refusal));
    for surface in model.surfaces() {
        let mut excesses = Vec::new();
        if surface.vertex_count() > MAX_VERTICES {
            excesses.push(format!("{} vertices, over the limit of {MAX_VERTICES}", surface.vertex_count()));
        }
        if surface.triangles().len() > MAX_TRIANGLES {
            excesses
                .push(format!("{} triangles, over the limit of {MAX_TRIANGLES}", surface.triangles().len()));
        }
        if !excesses.is_empty() {
            let cause = format!("surface {} has {}", quoted(surface.name()), excesses.join(", and "));
            faults.push(Fault::new(Code::OverLimit, cause, refusal));
        }
    }
    faults
}

/// Whether a surface can be a sprite. The game takes each four vertices in turn for a quad of two triangles.
pub(crate) fn is_made_of_quads(surface: &Surface) -> bool {
    let is_in_one_quad = |&[a, b, c]: &[u32; 3]| a / 4 == b / 4 && b / 4 == c / 4;
    surface.vertex_count().is_multiple_of(4)
        && surface.triangles().len() == surface.vertex_count() / 2
        && surface.triangles().iter().all(is_in_one_quad)
}

fn end_offset_fault(bytes: &[u8], model: &Model, refusal: Effect) -> Option<Fault> {
    let (end, wrong) = wrong_end(bytes, model)?;
    let effect = match wrong {
        WrongEnd::Crashes => Effect::CRASH,
        WrongEnd::Refused => refusal,
        WrongEnd::Garbled => Effect::degraded("copies only that much, and garbles the rest"),
    };
    let cause = format!(
        "header, end offset at offset {END_OFFSET}: says {end}, but the file has {} bytes",
        bytes.len()
    );
    Some(Fault::new(Code::EndOffset, cause, effect))
}
