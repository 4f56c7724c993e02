//! Bytes to text, however an editor saved them.

use std::borrow::Cow;

use crate::{Error, limits::MAX_TEXT_BYTES};

/// Decodes UTF-8, UTF-16 or Latin-1 to text whose lines end in `\n`, whose quotes are straight, and whose
/// only other control character is the tab. The fences of text pasted from Markdown become empty lines.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    Error::check_size(bytes.len() as u64, MAX_TEXT_BYTES)?;
    let text = match utf16_order(bytes) {
        Some(unit) => {
            let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
            char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        }
        None => decode_name(bytes),
    };
    Ok(without_fences(tidy(&text)))
}

fn without_fences(text: String) -> String {
    const FENCES: [&str; 2] = ["```", "~~~"];
    if !FENCES.iter().any(|fence| text.contains(fence)) {
        return text;
    }
    let is_fence = |line: &str| FENCES.iter().any(|fence| line.trim_start().starts_with(fence));
    text.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line }).collect()
}

/// UTF-8 where it is valid and Latin-1 where it is not, so that one stray byte spoils nothing else.
pub(crate) fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text.into()
}

/// Knows UTF-16 by its byte order mark or, without one, by the zero half of each ASCII character.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let sample = bytes[..bytes.len().min(256)].as_chunks::<2>().0;
    let mostly_zero = |half: usize| {
        2 * sample.iter().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count() > sample.len()
    };
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if mostly_zero(1) => Some(u16::from_le_bytes),
        _ if mostly_zero(0) => Some(u16::from_be_bytes),
        _ => None,
    }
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
            '\u{feff}' | '\u{200b}' => {}
            // The second pair of each is Windows-1252's.
            '\u{201c}' | '\u{201d}' | '\u{93}' | '\u{94}' => text.push('"'),
            '\u{2018}' | '\u{2019}' | '\u{91}' | '\u{92}' => text.push('\''),
            '\u{2212}' => text.push('-'),
            c if c.is_control() || c.is_whitespace() => text.push(' '),
            c => text.push(c),
        }
    }
}
