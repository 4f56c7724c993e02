//! Cuts a long scene into pieces that are each TOML by themselves.
//!
//! The TOML parser takes up to 75 bytes of memory for a byte of text. Read a piece at a time, a scene of a million
//! actors costs little more than its text, and a hostile one is refused within 2 GiB.

use super::{Scene, SceneError};

/// A text up to this long is one piece, so that it may be any TOML at all.
const LONGEST_WHOLE: usize = 16 << 20;
const LONGEST_PIECE: usize = 1 << 20;

pub fn check_length(bytes: usize, label: &str) -> Result<(), SceneError> {
    if bytes > Scene::MAX_BYTES {
        return Err(SceneError {
            file: label.into(),
            place: None,
            cause: "a scene may be at most 256 MiB".into(),
        });
    }
    Ok(())
}

/// Each piece, with the number of lines before it. All but the first start with a `[[row]]`.
pub fn cut<'a>(text: &'a str, label: &str) -> Result<Vec<(&'a str, usize)>, SceneError> {
    check_length(text.len(), label)?;
    let (mut pieces, mut rest, mut lines) = (Vec::new(), text, 0);
    while text.len() > LONGEST_WHOLE && rest.len() > LONGEST_PIECE {
        let Some(end) = rest[..rest.floor_char_boundary(LONGEST_PIECE)].rfind("\n[[") else {
            let cause = "a scene of over 16 MiB must be made of `[[rows]]`, each at most 1 MiB long".into();
            return Err(SceneError { file: label.into(), place: Some((lines + 1, 1)), cause });
        };
        let (piece, after) = rest.split_at(end + 1);
        pieces.push((piece, lines));
        (rest, lines) = (after, lines + piece.matches('\n').count());
    }
    pieces.push((rest, lines));
    Ok(pieces)
}
