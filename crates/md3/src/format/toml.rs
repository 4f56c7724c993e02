//! Reads typed values from TOML that people write by hand, such as scenes and import recipes.
//!
//! Every error names the line, the column and the cause. It suggests the nearest key or choice for a mistyped one,
//! and names what a web page or a chat slips in: curly quotes, no-break spaces and Markdown fences.
//!
//! ```
//! use md3::toml::Source;
//!
//! let source = Source::new("height = 56\nfacing = “+x”", "knight.toml", 0);
//! let error = source.parse().unwrap_err();
//! assert_eq!(error.place(), Some((2, 10)));
//! assert!(error.cause().contains("a curly quote"));
//!
//! let source = Source::new("height = 56", "knight.toml", 0);
//! let document = source.parse()?;
//! let root = document.root("recipe").allow(&["height", "facing"], &[])?;
//! assert_eq!(root.require("height")?.number(1.0..=100.0)?, 56.0);
//! # Ok::<(), md3::toml::Error>(())
//! ```

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::suggest::nearest;

/// A value, or why the file does not give one.
pub type Result<T> = std::result::Result<T, Error>;

/// A longer value is not repeated in an error.
const MAX_QUOTED_BYTES: usize = 48;

/// Why a TOML file cannot be read. Displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: String,
    place: Option<(usize, usize)>,
    cause: String,
}

impl Error {
    /// An error at `place`, which is a line and a column, each counted from 1.
    pub fn new(file: &str, place: Option<(usize, usize)>, cause: impl Display) -> Self {
        Self { file: file.into(), place, cause: cause.to_string() }
    }

    /// The label that the file was read under.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line and the column, each counted from 1, unless the fault is the whole file's.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }

    /// What is wrong, without the file and the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The same fault as the error that the rest of this crate gives, which has a line and no column.
    pub fn into_md3_error(self) -> super::error::Error {
        let error = match self.place {
            Some((line, _)) => super::error::Error::on_line(line, self.cause),
            None => super::error::Error::invalid(self.cause),
        };
        error.in_file(self.file)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// The text of a file in UTF-8, or in UTF-16 with its byte order mark. `label` names the file in errors.
///
/// # Errors
///
/// If the file is in any other encoding. The error gives the place of the first byte that shows it.
pub fn decode<'a>(bytes: &'a [u8], label: &str) -> Result<Cow<'a, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 with no mark is valid UTF-8, but full of NULs.
    let sign = if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' };
    let Some(offset) = text.find(sign) else { return Ok(text) };
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let place = (1 + before.matches('\n').count(), 1 + before[line_start..].chars().count());
    Err(Error::new(label, Some(place), "this byte is not UTF-8 text, which TOML must be: save it as UTF-8"))
}

/// `text` as a TOML string, with its quotes.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// The text of a file, which turns offsets into lines and columns.
#[derive(Debug)]
pub struct Source<'a> {
    text: &'a str,
    label: &'a str,
    earlier_lines: usize,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    /// `label` names the file in errors. `text` may be a piece of it, which follows `earlier_lines` lines.
    pub fn new(text: &'a str, label: &'a str, earlier_lines: usize) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let later_starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
        Self { text, label, earlier_lines, line_starts: std::iter::once(0).chain(later_starts).collect() }
    }

    /// Parses the text.
    ///
    /// # Errors
    ///
    /// If it is not TOML. Where the cause is a character that only looks like TOML's, the error names it.
    pub fn parse(&self) -> Result<Document<'_>> {
        let error = match DeTable::parse(self.text) {
            Ok(entries) => return Ok(Document { source: self, entries: entries.into_inner() }),
            Err(error) => error,
        };
        let offset = error.span().map_or(0, |span| span.start);
        let line_start = self.line_start(offset);
        let line = self.text[line_start..].lines().next().unwrap_or("");
        Err(match pasted_character(line) {
            Some((column, cause)) => self.error(line_start + column, format!("not valid TOML: {cause}")),
            None => self.error(offset, format!("not valid TOML: {}", error.message())),
        })
    }

    /// An error at a byte of the text.
    pub fn error(&self, offset: usize, cause: impl Display) -> Error {
        let before = self.text.get(self.line_start(offset)..offset).unwrap_or("");
        Error::new(self.label, Some((self.line(offset), 1 + before.chars().count())), cause)
    }

    fn lines_up_to(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn line(&self, offset: usize) -> usize {
        self.earlier_lines + self.lines_up_to(offset)
    }

    fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.lines_up_to(offset) - 1]
    }
}

/// The first thing on a line that looks like TOML but is not: its offset, and what to do about it.
fn pasted_character(line: &str) -> Option<(usize, String)> {
    if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
        return Some((0, "this line is a Markdown fence; delete it".into()));
    }
    let mut characters = line.char_indices();
    while let Some((offset, character)) = characters.next() {
        let is_quote = matches!(character, '"' | '\'');
        if character == '#' {
            break;
        } else if is_quote && line[offset + 1..].contains(character) {
            // A string may hold anything. One that is never closed may have been closed by a curly quote.
            characters.find(|&(_, other)| other == character);
        } else if let Some((what, plain)) = look_alike(character) {
            let code = u32::from(character);
            return Some((offset, format!("this is {what} (U+{code:04X}); replace it with {plain}")));
        }
    }
    None
}

/// What a character is, and what to type in its place, if it only looks like one of TOML's.
fn look_alike(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{202f}' => ("a non-breaking space", "a plain space"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "nothing"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "`-`"),
        _ if character.is_whitespace() && !character.is_ascii() => ("an unusual space", "a plain space"),
        _ => return None,
    })
}

/// What to try in place of `given`.
fn advice(given: &str, known: &[&str]) -> String {
    match nearest(given, known) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

/// A parsed [`Source`].
#[derive(Debug)]
pub struct Document<'a> {
    source: &'a Source<'a>,
    entries: DeTable<'a>,
}

impl Document<'_> {
    /// The top-level table. Errors call it "the `name`".
    pub fn root<'a>(&'a self, name: &'a str) -> Table<'a> {
        Table { source: self.source, entries: &self.entries, name, offset: 0 }
    }
}

/// Keys and their values.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    source: &'a Source<'a>,
    entries: &'a DeTable<'a>,
    /// What errors call the table.
    name: &'a str,
    offset: usize,
}

impl<'a> Table<'a> {
    /// The line that the table starts on.
    pub fn line(&self) -> usize {
        self.source.line(self.offset)
    }

    /// An error at the table's start.
    pub fn error(&self, cause: impl Display) -> Error {
        self.source.error(self.offset, cause)
    }

    /// Returns the table if all its keys are `known`.
    ///
    /// # Errors
    ///
    /// At the first other key. If that is among `top_level`, the error says that it was put too far down.
    pub fn allow(self, known: &[&str], top_level: &[&str]) -> Result<Self> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(self) };
        let name: &str = key.get_ref();
        let advice = if top_level.contains(&name) {
            "it belongs at the top of the file, before any table".into()
        } else {
            advice(name, known)
        };
        let cause = format!("unknown key `{}` in the {}; {advice}", name.escape_debug(), self.name);
        Err(self.source.error(key.span().start, cause))
    }

    /// The value under `key`, if there is one.
    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        self.entries.get(key).map(|value| Field { source: self.source, key, value })
    }

    /// The value under `key`.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn require(&self, key: &'a str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("the {} needs `{key}`", self.name)))
    }

    /// Reads the value under `key`, if there is one.
    ///
    /// # Errors
    ///
    /// If `read` fails.
    pub fn optional<T>(&self, key: &'a str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each `[[key]]` row.
    ///
    /// # Errors
    ///
    /// If `key` holds anything but rows, or `read` fails.
    pub fn rows<T>(&self, key: &'a str, mut read: impl FnMut(Table<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Some(field) = self.get(key) else { return Ok(Vec::new()) };
        let not_rows = |_| field.error(format!("must be rows that each start with `[[{key}]]`"));
        field.items().map_err(not_rows)?.map(|row| read(row.table()?)).collect()
    }
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    source: &'a Source<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    /// An error at the value. `cause` goes on from the key's name.
    pub fn error(&self, cause: impl Display) -> Error {
        self.plain_error(format!("`{}` {cause}", self.key))
    }

    /// An error at the value that does not name the key.
    pub fn plain_error(&self, cause: impl Display) -> Error {
        self.source.error(self.value.span().start, cause)
    }

    /// An error that says what the value must be, and what it is.
    pub fn must_be(&self, wanted: impl Display) -> Error {
        let is_short = |text: &&str| text.len() <= MAX_QUOTED_BYTES && !text.contains('\n');
        match self.source.text.get(self.value.span()).filter(is_short) {
            Some(text) if !self.is_table() => self.error(format!("must be {wanted}, not {text}")),
            _ => self.error(format!("must be {wanted}, not this {}", self.value.get_ref().type_str())),
        }
    }

    /// The line that the value starts on.
    pub fn line(&self) -> usize {
        self.source.line(self.value.span().start)
    }

    /// Whether the value is a table.
    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The value as a table.
    ///
    /// # Errors
    ///
    /// If it is of another type.
    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(Table { source: self.source, entries, name: self.key, offset: self.value.span().start })
    }

    /// The items of a list.
    ///
    /// # Errors
    ///
    /// If the value is of another type.
    pub fn items(self) -> Result<impl ExactSizeIterator<Item = Field<'a>>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.must_be("a list in [brackets]"))?;
        Ok(items.iter().map(move |value| Field { value, ..self }))
    }

    /// The value as `true` or `false`.
    ///
    /// # Errors
    ///
    /// If it is of another type.
    pub fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    /// The value as a string.
    ///
    /// # Errors
    ///
    /// If it is of another type.
    pub fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// The value as a whole number.
    ///
    /// # Errors
    ///
    /// If it is of another type, or outside `range`.
    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64> {
        let integer = self.value.get_ref().as_integer();
        let value = integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| match range.into_inner() {
            (least, u64::MAX) => self.must_be(format!("a whole number, {least} or more")),
            (least, most) => self.must_be(format!("a whole number from {least} to the limit of {most}")),
        })
    }

    /// The value as a number, written with a point or without.
    ///
    /// # Errors
    ///
    /// If it is of another type, not finite, or outside `range`.
    pub fn number(self, range: RangeInclusive<f32>) -> Result<f32> {
        let value = match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse::<f32>().ok(),
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|whole| whole as f32)
            }
            _ => return Err(self.must_be("a number")),
        };
        match value.filter(|value| value.is_finite()) {
            None => Err(self.must_be("a finite number")),
            Some(value) if range.contains(&value) => Ok(value),
            Some(_) => Err(self.must_be(format!("from {} to {}", range.start(), range.end()))),
        }
    }

    /// The value as a list of `N` numbers.
    ///
    /// # Errors
    ///
    /// If it is anything else, or a number is outside `range`.
    pub fn numbers<const N: usize>(self, range: RangeInclusive<f32>) -> Result<[f32; N]> {
        let items = self.items().ok().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| self.must_be(format!("{N} numbers, as in {:?}", [0; N])))?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number(range.clone())?;
        }
        Ok(numbers)
    }

    /// One of `choices`, by its name in any case.
    ///
    /// # Errors
    ///
    /// If the value names none of them.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.text()?;
        if let Some(&(_, choice)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)) {
            return Ok(choice);
        }
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Err(self.error(format!("cannot be {given:?}; {}", advice(given, &names))))
    }
}
