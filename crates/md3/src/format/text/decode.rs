//! Bytes to text, however an editor saved them.

use super::{Lexer, quoted};
use crate::{Error, limits::MAX_TEXT_BYTES};

/// What is left in text of a byte that is not UTF-8, and of UTF-16 that lacks its byte order mark.
const UNDECODED: [char; 2] = [char::REPLACEMENT_CHARACTER, '\0'];
/// The lines round text that was pasted from Markdown start with one of these.
const FENCES: [&str; 2] = ["```", "~~~"];

/// Decodes UTF-8, or UTF-16 that has its byte order mark, and tidies what pasting and other systems leave.
///
/// Lines end in `\n`, quotes are straight, and Markdown's fences become empty lines. Bytes that cannot be decoded
/// do no harm in a comment; [`check_word`] refuses them anywhere else.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    Error::check_size(bytes.len() as u64, MAX_TEXT_BYTES)?;
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Some tools end a file as C ends a string.
    Ok(without_fences(tidy(text.trim_end_matches('\0'))))
}

/// Refuses a word that holds bytes which could not be decoded.
pub(crate) fn check_word(word: &str, line: usize) -> Result<(), Error> {
    if !word.contains(UNDECODED) {
        return Ok(());
    }
    let shown = quoted(&word.replace('\0', ""));
    Err(Error::on_line(line, format!("{shown} is in another encoding; save it as UTF-8")))
}

/// Refuses the first of `tokens` that holds bytes which could not be decoded.
pub(crate) fn check_words(mut tokens: Lexer<'_>) -> Result<(), Error> {
    // Nearly every file passes, so it is split into words only if it may not.
    if !tokens.rest().contains(UNDECODED) {
        return Ok(());
    }
    tokens.try_for_each(|token| check_word(token.text, token.line))
}

fn without_fences(text: String) -> String {
    if !FENCES.iter().any(|fence| text.contains(fence)) {
        return text;
    }
    let is_fence = |line: &str| FENCES.iter().any(|fence| line.trim_start().starts_with(fence));
    text.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line }).collect()
}

fn tidy(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    loop {
        let plain = rest.bytes().take_while(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')).count();
        text.push_str(&rest[..plain]);
        let mut chars = rest[plain..].chars();
        let Some(c) = chars.next() else { return text };
        rest = chars.as_str();
        match c {
            // CR CR LF is what a CRLF file becomes when it is converted once too often.
            '\r' if rest.starts_with('\n') || rest.starts_with("\r\n") => {}
            '\r' | '\u{2028}' | '\u{2029}' => text.push('\n'),
            // Spaces of no width.
            '\u{feff}' | '\u{200b}' => {}
            '\u{201c}' | '\u{201d}' => text.push('"'),
            '\u{2018}' | '\u{2019}' => text.push('\''),
            '\u{2212}' => text.push('-'),
            '\0' => text.push(c),
            c if c.is_control() || c.is_whitespace() => text.push(' '),
            c => text.push(c),
        }
    }
}
