//! A `.skin` file as the game reads it: words in pairs, with no regard for lines.

use super::words::{Ending, Words, text_of};

/// A surface and its material.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pair {
    /// The surface's name, in lower case.
    pub surface: String,
    pub material: String,
    pub line: usize,
    /// Whether the material was taken from a later line.
    pub runs_on: bool,
}

impl Pair {
    pub fn words(&self) -> [&str; 2] {
        [&self.surface, &self.material]
    }

    /// Whether the pair's material is `path`, which has forward slashes.
    pub fn names(&self, path: &str) -> bool {
        self.material.replace('\\', "/") == path
    }
}

/// The pairs in a skin file. With none, the game refuses the skin.
pub(crate) fn read(bytes: &[u8]) -> Vec<Pair> {
    let text = text_of(bytes);
    let mut words = Words::new(&text, 1, Ending::Comma);
    let mut pairs = Vec::new();
    while let Some(surface) = words.next().filter(|word| !word.text.is_empty()) {
        words.skip_comma();
        if !surface.text.contains("tag_") {
            let material = words.next();
            pairs.push(Pair {
                surface: surface.text.to_lowercase(),
                material: material.map_or("", |word| word.text).into(),
                line: surface.line,
                runs_on: material.is_some_and(|word| word.line != surface.line),
            });
        }
    }
    pairs
}

/// What a skin must call a model's surface: its name in lower case, without a final `_1` or the like.
pub(crate) fn surface_name(in_model: &str) -> String {
    let name = in_model.to_lowercase();
    match name.as_bytes() {
        [_, .., b'_', _] => name[..name.len() - 2].into(),
        _ => name,
    }
}
