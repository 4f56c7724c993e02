//! Cuts a long scene into pieces that are each TOML by themselves.
//!
//! Parsed TOML takes up to 200 times the memory of its text. Read a piece at a time, a scene costs little more than
//! its text and its rows. A cut is made before a `[[row]]`, or between two rows of a `key = [{ … }, { … }]`.

use std::borrow::Cow;

use md3::toml::{Error, Result};
use toml_parser::lexer::{Token, TokenKind};

/// A piece ends at the first chance after this many tokens.
const TOKENS_PER_PIECE: usize = 1 << 17;
/// A piece of this many takes some hundreds of MiB to parse. No real row comes near it.
const MAX_TOKENS: usize = 1 << 20;

/// A stretch of a scene's text.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    text: &'a str,
    /// Where the text starts in the file: how many lines are above it, and how many characters to its left.
    pub earlier_lines: usize,
    earlier_columns: usize,
    /// The `key = [` of the list that the piece starts inside, if it does.
    reopens: Option<&'a str>,
    ends_inside_a_list: bool,
}

impl<'a> Piece<'a> {
    /// The text, with any list that was cut opened again and closed.
    pub fn to_toml(self) -> Cow<'a, str> {
        match (self.reopens, self.ends_inside_a_list) {
            (None, false) => self.text.into(),
            (opening, true) => [opening.unwrap_or(""), self.text, "]"].concat().into(),
            (Some(opening), false) => [opening, self.text].concat().into(),
        }
    }

    /// Gives an error on the piece's first line the column that it has in the file.
    pub fn relocate(self, error: Error) -> Error {
        match (error.place(), self.reopens) {
            (Some((line, column)), Some(opening)) if line == self.earlier_lines + 1 => {
                let column = (self.earlier_columns + column).saturating_sub(opening.chars().count());
                Error::new(error.file(), Some((line, column)), error.cause())
            }
            _ => error,
        }
    }

    /// Ends the piece after `length` bytes, and returns the rest. `list` is the `key = [` that the cut lies inside.
    fn split_off(&mut self, length: usize, list: Option<&'a str>) -> Self {
        let (text, rest) = self.text.split_at(length);
        self.text = text;
        self.ends_inside_a_list = list.is_some();
        let earlier_columns = match text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.earlier_columns + text.chars().count(),
        };
        let earlier_lines = self.earlier_lines + text.matches('\n').count();
        Self { text: rest, earlier_lines, earlier_columns, reopens: list, ends_inside_a_list: false }
    }
}

/// Follows the tokens just far enough to know where the text may be cut.
#[derive(Default)]
struct Scanner<'a> {
    /// How many brackets and braces are open.
    depth: usize,
    /// Where the line of the current key or header starts.
    statement_start: usize,
    /// Whether the statement has had its `=`, so that a bracket opens a list and not a header.
    is_in_value: bool,
    /// After a header, keys belong to a table, and not to the scene itself.
    has_seen_header: bool,
    /// The `key = [` of the scene's own list that is open.
    list: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    /// Returns whether the text may be cut after `token`.
    fn advance(&mut self, token: Token, text: &'a str) -> bool {
        let end = token.span().end();
        match token.kind() {
            TokenKind::Newline if self.depth == 0 => {
                self.statement_start = end;
                self.is_in_value = false;
                return text[end..].trim_start_matches([' ', '\t']).starts_with("[[");
            }
            TokenKind::Comma => return self.depth == 1 && self.list.is_some(),
            TokenKind::Equals => self.is_in_value = true,
            TokenKind::LeftSquareBracket if self.depth == 0 => {
                self.has_seen_header |= !self.is_in_value;
                let opening = &text[self.statement_start..end];
                self.list = (!self.has_seen_header && is_of_rows(opening)).then_some(opening);
                self.depth = 1;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => self.depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                self.depth = self.depth.saturating_sub(1);
                self.list = self.list.filter(|_| self.depth > 0);
            }
            _ => {}
        }
        false
    }
}

/// Whether a `key = [` opens a list of rows. Any other list means nothing in halves.
fn is_of_rows(opening: &str) -> bool {
    let key = opening.trim_matches([' ', '\t', '"', '\'', '=', '[']);
    super::read::ROWS.contains(&key)
}

/// Any text is at least one piece.
pub fn cut<'a>(text: &'a str, label: &str) -> Result<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    let mut piece =
        Piece { text, earlier_lines: 0, earlier_columns: 0, reopens: None, ends_inside_a_list: false };
    let mut scanner = Scanner::default();
    let mut tokens = 0;
    for token in toml_parser::Source::new(text).lex() {
        tokens += 1;
        let piece_start = text.len() - piece.text.len();
        if scanner.advance(token, text) && tokens >= TOKENS_PER_PIECE {
            let rest = piece.split_off(token.span().end() - piece_start, scanner.list);
            pieces.push(std::mem::replace(&mut piece, rest));
            tokens = 0;
        } else if tokens > MAX_TOKENS {
            let line = text[..scanner.statement_start].matches('\n').count() + 1;
            let cause = "this row or setting is too long: it may have about a million words and marks";
            return Err(Error::new(label, Some((line, 1)), cause));
        }
    }
    pieces.push(piece);
    Ok(pieces)
}
