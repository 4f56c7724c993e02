//! As much of CubeScript as it takes to split a program into commands and words.

/// One command, such as `md3skin body skin.png`.
pub(super) struct Command<'a> {
    /// The verb and its values, without their quotes. A blank line has none.
    pub words: Vec<&'a str>,
    pub line: usize,
    /// Whether running it takes more of CubeScript than words: a variable, an expression or a block.
    pub is_computed: bool,
}

/// The commands of a program. They end at a line's end or a `;`, outside quotes and brackets.
pub(super) struct Commands<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Commands<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }
}

impl<'a> Iterator for Commands<'a> {
    type Item = Command<'a>;

    fn next(&mut self) -> Option<Command<'a>> {
        let mut command = Command { words: Vec::new(), line: self.line, is_computed: false };
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t']);
            let length = match self.rest.as_bytes() {
                [] => return (!command.words.is_empty()).then_some(command),
                [b'/', b'/', ..] => {
                    self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
                    continue;
                }
                [b'\n' | b';', ..] => {
                    self.take(1);
                    return Some(command);
                }
                [b'"', ..] => quoted_length(self.rest),
                [b'[' | b'(', ..] => bracketed_length(self.rest),
                _ => word_length(self.rest),
            };
            let word = self.take(length);
            command.is_computed |= word.starts_with(['[', '(', '$', '@']);
            command.words.push(word.trim_matches('"'));
        }
    }
}

/// The length of the string that `text` starts with. A quote that is never closed costs only its line.
fn quoted_length(text: &str) -> usize {
    let inside = &text[1..];
    match inside.find(['"', '\n']) {
        Some(end) if inside[end..].starts_with('"') => end + 2,
        Some(end) => end + 1,
        None => text.len(),
    }
}

/// The length of the block or expression that `text` starts with, including all that is nested in it.
fn bracketed_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth == 1 => return at + 1,
            b']' | b')' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

fn word_length(text: &str) -> usize {
    let word = &text[..text.find([' ', '\t', '\n', ';']).unwrap_or(text.len())];
    word.find("//").unwrap_or(word.len())
}
