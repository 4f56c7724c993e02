//! What the text formats share: decoding, tokens, and help with mistyped names.

mod decode;
mod lexer;
mod suggest;

pub(crate) use decode::{decode, decode_name};
pub(crate) use lexer::{Lexer, Token};
pub(crate) use suggest::did_you_mean;

/// Removes white space, then one pair of quotes.
pub(crate) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(text, str::trim)
}

/// Quotes text from a file for a message, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARS: usize = 100;
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
