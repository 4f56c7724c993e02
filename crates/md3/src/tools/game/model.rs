//! What the game minds in an MD3.

use super::{Effect, Fault, InGame};
pub(crate) use crate::format::model::game::END_OFFSET;
use crate::{
    Code, Error, Model,
    format::{
        model::game::{MAX_TRIANGLES, MAX_VERTICES, WrongEnd, notices, wrong_end},
        text::quoted,
    },
};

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
    if notices(error) { refusal } else { GARBLED }
}

pub(crate) fn faults(bytes: &[u8], model: &Model, refusal: Effect) -> Vec<Fault> {
    let mut faults = Vec::from_iter(end_offset(bytes, model, refusal));
    for surface in model.surfaces() {
        let counts = [
            (surface.vertex_count(), "vertices", MAX_VERTICES),
            (surface.triangles().len(), "triangles", MAX_TRIANGLES),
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
    let (end, wrong) = wrong_end(bytes, model)?;
    let effect = match wrong {
        WrongEnd::Crashes => Effect::CRASH,
        WrongEnd::Refused => refusal,
        WrongEnd::Garbled => Effect(InGame::Degraded, "copies only that much, and garbles the rest"),
    };
    let cause = format!(
        "header, end offset at offset {END_OFFSET}: says {end}, but the file has {} bytes",
        bytes.len()
    );
    Some(Fault::new(Code::EndOffset, cause, effect))
}
