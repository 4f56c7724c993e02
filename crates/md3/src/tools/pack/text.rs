//! Names, paths and lines as the game's text files can hold them.

use crate::{format::text::Lexer, limits::MAX_GAME_PATH_BYTES};

/// Whether a name can be a player's or a skin's, and be typed in the game's console as it is.
pub(super) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// A name in lower case, with `_` for each character that is not [plain](is_plain_name).
pub(super) fn made_plain(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_")
}

/// Whether a path fits the game, and can stand in a skin or a script without quotes.
pub(super) fn is_plain_path(path: &str) -> bool {
    path.len() <= MAX_GAME_PATH_BYTES && is_one_word(path)
}

fn is_one_word(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic() && !b",\"".contains(&byte))
}

/// A line of a skin, without its line end.
pub(super) fn skin_line(surface: &str, material: &str) -> String {
    let word = |text: &str| if is_one_word(text) { text.into() } else { format!("\"{text}\"") };
    format!("{},{}", word(surface), word(material))
}

/// A material that draws nothing. `nodraw` does too, but makes the game print a warning.
pub(super) fn hidden_material(name: &str) -> String {
    format!("{name}\n{{\n\t{{\n\t\tmap $whiteimage\n\t\tblendFunc GL_ZERO GL_ONE\n\t}}\n}}\n")
}

/// A plain path `folder/STEM` that `is_taken` allows. `stem` is cut short, to leave room for an extension of
/// `extension_length`, and numbered, as need be.
pub(super) fn free_stem(
    folder: &str,
    stem: &str,
    extension_length: usize,
    is_taken: impl Fn(&str) -> bool,
) -> Option<String> {
    const MAX_NUMBER: usize = 999;
    let stem = made_plain(stem);
    (1..=MAX_NUMBER).find_map(|number| {
        let ending = if number == 1 { String::new() } else { number.to_string() };
        let fixed_length = folder.len() + "/".len() + ending.len() + ".".len() + extension_length;
        let room = MAX_GAME_PATH_BYTES.checked_sub(fixed_length).filter(|&room| room > 0)?;
        let path = format!("{folder}/{}{ending}", &stem[..stem.len().min(room)]);
        (!is_taken(&path)).then_some(path)
    })
}

/// The bytes to save for text that was decoded, unless that would spoil a word.
///
/// Decoding turns each byte that is not UTF-8 into U+FFFD, which must never be written back. In a comment it
/// becomes `?`. In a word, only the file's author knows what was meant.
pub(super) fn to_bytes(text: &str) -> Option<Vec<u8>> {
    let is_spoilt = Lexer::new(text, 1).any(|word| word.text.contains(char::REPLACEMENT_CHARACTER));
    (!is_spoilt).then(|| text.replace(char::REPLACEMENT_CHARACTER, "?").into_bytes())
}
