//! Text as the game splits it into words.

use crate::format::text::Token;

/// Where a word ends, besides at white space.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// Nowhere: a brace or a comment that touches a word is part of it.
    Space,
    /// At a comma, as in a skin.
    Comma,
    /// At the start of a comment, as inside a material.
    Comment,
}

/// The text of a file as the game sees it. A zero byte ends it, and any byte outside printable ASCII is white
/// space, which is why a UTF-8 byte order mark is harmless.
pub(super) fn text_of(bytes: &[u8]) -> String {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into_owned()
}

#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    line: usize,
    ending: Ending,
}

fn is_space(byte: u8) -> bool {
    !matches!(byte, b'!'..=0x7f)
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, line: usize, ending: Ending) -> Self {
        Self { rest: text, line, ending }
    }

    /// The number of bytes not yet read.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// The next word, if it is on the line of the last.
    pub fn next_on_line(&mut self) -> Option<Token<'a>> {
        let mut ahead = self.clone();
        let word = ahead.next().filter(|word| word.line == self.line)?;
        *self = ahead;
        Some(word)
    }

    /// The next word on the line of the last, which is left to be read.
    pub fn peek_on_line(&self) -> Option<&'a str> {
        self.clone().next_on_line().map(|word| word.text)
    }

    /// Passes a comma that touches the last word.
    pub fn skip_comma(&mut self) {
        self.rest = self.rest.strip_prefix(',').unwrap_or(self.rest);
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        // CR alone ends a line between words, though it does not end a comment.
        let is_cr_alone = !taken.contains('\n') && taken.trim().is_empty();
        self.line += taken.matches(if is_cr_alone { '\r' } else { '\n' }).count();
        self.rest = rest;
        taken
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take(self.rest.bytes().take_while(|&byte| is_space(byte)).count());
            let Self { rest, line, .. } = *self;
            match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => self.take(rest.find('\n').unwrap_or(rest.len())),
                [b'/', b'*', ..] => self.take(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
                [b'"', ..] => {
                    let quoted = self.take(rest[1..].find('"').map_or(rest.len(), |end| end + 2));
                    return Some(Token { text: quoted[1..].strip_suffix('"').unwrap_or(&quoted[1..]), line });
                }
                bytes => {
                    let ends = |&at: &usize| match (&bytes[at..], self.ending) {
                        ([b',', ..], Ending::Comma) | ([b'/', b'/' | b'*', ..], Ending::Comment) => true,
                        _ => is_space(bytes[at]),
                    };
                    let length = (1..bytes.len()).find(ends).unwrap_or(bytes.len());
                    return Some(Token { text: self.take(length), line });
                }
            };
        }
    }
}
