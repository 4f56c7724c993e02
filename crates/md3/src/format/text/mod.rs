//! What the text formats share: decoding, tokens, quotes and numbers.

mod decode;
mod lexer;

pub(crate) use decode::{check_word, check_words, decode};
pub(crate) use lexer::{Lexer, Token};

pub(crate) use super::suggest::{did_you_mean, nearest};

/// Removes white space, then one pair of quotes.
pub(crate) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(text, str::trim)
}

/// Quotes text from a file for a message, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 100;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// As much of the start of `word` as is a finite number, which is how the game reads one: `-.1.1` is -0.1.
pub(crate) fn leading_number(word: &str) -> Option<f32> {
    const MAX_BYTES: usize = 48;
    let could_be = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    let longest = word.bytes().take(MAX_BYTES).take_while(could_be).count();
    let value: f32 = (1..=longest).rev().find_map(|length| word[..length].parse().ok())?;
    value.is_finite().then_some(value)
}
