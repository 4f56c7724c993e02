//! The token stream of `animation.cfg` and shader scripts.

/// A word, a brace, or a quoted string without its quotes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
}

/// Splits [decoded](super::decode) text at white space and braces. `//` and `/* */` comments may touch a token.
#[derive(Clone, Debug)]
pub(crate) struct Lexer<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the beginning of `text`, which is line `line` of its file.
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { rest: text, line }
    }

    /// The text that has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Takes the next token only if it is `wanted`.
    pub fn next_if(&mut self, wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        let mut ahead = self.clone();
        let token = ahead.next().filter(wanted)?;
        *self = ahead;
        Some(token)
    }

    fn skip_blanks(&mut self) {
        loop {
            let length = match self.rest.as_bytes() {
                [b' ' | b'\t', ..] => 1,
                [b'\n', ..] => {
                    self.line += 1;
                    1
                }
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => {
                    let length = self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4);
                    self.line += self.rest[..length].matches('\n').count();
                    length
                }
                _ => return,
            };
            self.rest = &self.rest[length..];
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let bytes = self.rest.as_bytes();
        let (text, rest) = match *bytes.first()? {
            b'{' | b'}' => self.rest.split_at(1),
            b'"' => {
                // A quote that is never closed costs only its line.
                let inside = &self.rest[1..];
                let (text, rest) = inside.split_at(inside.find(['"', '\n']).unwrap_or(inside.len()));
                (text, rest.strip_prefix('"').unwrap_or(rest))
            }
            _ => {
                let ends_word = |&at: &usize| {
                    matches!(bytes[at..], [b' ' | b'\t' | b'\n' | b'{' | b'}', ..] | [b'/', b'/' | b'*', ..])
                };
                let end = (1..bytes.len()).find(ends_word).unwrap_or(bytes.len());
                let (word, rest) = self.rest.split_at(end);
                (super::unquote(word), rest)
            }
        };
        self.rest = rest;
        Some(Token { text, line: self.line })
    }
}
