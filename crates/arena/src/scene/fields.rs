//! Reads typed values out of parsed TOML. Every error names the key and its place.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SceneError;

pub type Result<T> = std::result::Result<T, SceneError>;

/// The name in `known` that `given` may be a slip for.
fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let shares_a_part = given.len() >= 3 && (name.contains(&given) || given.contains(&name));
        strsim::normalized_damerau_levenshtein(&given, &name) + if shares_a_part { 0.3 } else { 0.0 }
    };
    let best = known.into_iter().map(|name| (likeness(name), name)).min_by(|a, b| b.0.total_cmp(&a.0));
    best.filter(|best| best.0 >= 0.4).map(|best| best.1)
}

/// What to try in place of `given`.
fn advice(given: &str, known: &[&str]) -> String {
    match nearest(given, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

/// The first thing on a line, outside quotes and comments, that looks like TOML but is not; and what to do.
fn pasted_character(line: &str) -> Option<(usize, String)> {
    if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
        return Some((0, "this line is a Markdown fence; delete it".into()));
    }
    let mut quote = None;
    for (offset, character) in line.char_indices() {
        let (what, plain) = match (quote, character) {
            (None, '#') => break,
            (None, '"' | '\'') => {
                quote = Some(character);
                continue;
            }
            (Some(open), _) => {
                quote = quote.filter(|_| character != open);
                continue;
            }
            (_, '\u{a0}' | '\u{202f}') => ("a non-breaking space", "a plain space"),
            (_, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}') => ("an invisible character", "nothing"),
            (_, '\u{2018}'..='\u{201f}') => ("a curly quote", "a straight one"),
            (_, '\u{2010}'..='\u{2015}' | '\u{2212}') => ("a typographic dash", "`-`"),
            _ if character.is_whitespace() && !character.is_ascii() => ("an unusual space", "a plain space"),
            _ => continue,
        };
        return Some((
            offset,
            format!("this is {what} (U+{:04X}); replace it with {plain}", u32::from(character)),
        ));
    }
    None
}

/// The text of a file, to turn offsets into lines.
pub struct Source<'a> {
    text: &'a str,
    label: &'a str,
    /// The number of lines in the file before `text`.
    earlier_lines: usize,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, label: &'a str, earlier_lines: usize) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, label, earlier_lines, line_starts }
    }

    fn line(&self, offset: usize) -> usize {
        self.earlier_lines + self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Parses the text. Where that fails on something pasted from a web page or a chat, the error names it.
    pub fn parse(&self) -> Result<Spanned<DeTable<'a>>> {
        DeTable::parse(self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = self.line_starts[self.line(offset) - self.earlier_lines - 1];
            let line = self.text[start..].lines().next().unwrap_or("");
            match pasted_character(line) {
                Some((column, cause)) => self.error(start + column, format!("not valid TOML: {cause}")),
                None => self.error(offset, format!("not valid TOML: {}", error.message())),
            }
        })
    }

    pub fn error(&self, offset: usize, cause: impl Display) -> SceneError {
        let line = self.line(offset);
        let column = self
            .text
            .get(self.line_starts[line - self.earlier_lines - 1]..offset)
            .map_or(0, |text| text.chars().count())
            + 1;
        SceneError { file: self.label.into(), place: Some((line, column)), cause: cause.to_string() }
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    source: &'a Source<'a>,
    entries: &'a DeTable<'a>,
    /// What errors call it.
    name: &'a str,
    offset: usize,
}

impl<'a> Table<'a> {
    pub fn root(source: &'a Source<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { source, entries, name: "scene", offset: 0 }
    }

    pub fn line(&self) -> usize {
        self.source.line(self.offset)
    }

    pub fn error(&self, cause: impl Display) -> SceneError {
        self.source.error(self.offset, cause)
    }

    /// Refuses the first key that is not `known`. One that is among `top_level` was put too far down.
    pub fn allow(self, known: &[&str], top_level: &[&str]) -> Result<Self> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(self) };
        let name: &str = key.get_ref();
        let advice = match top_level.contains(&name) {
            true => "it belongs at the top of the file, before any table".into(),
            false => advice(name, known),
        };
        Err(self.source.error(
            key.span().start,
            format!("unknown key `{}` in the {}; {advice}", name.escape_debug(), self.name),
        ))
    }

    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        self.entries.get(key).map(|value| Field { source: self.source, key, value })
    }

    pub fn require(&self, key: &'a str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("the {} needs `{key}`", self.name)))
    }

    pub fn optional<T>(&self, key: &'a str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each `[[key]]` row.
    pub fn rows<T>(&self, key: &'a str, mut read: impl FnMut(Table<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Some(field) = self.get(key) else { return Ok(Vec::new()) };
        let rows = field
            .items()
            .map_err(|_| field.error(format!("must be rows that each start with `[[{key}]]`")))?;
        rows.map(|row| read(row.table()?)).collect()
    }
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    source: &'a Source<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    /// `cause` goes on from the key's name.
    pub fn error(&self, cause: impl Display) -> SceneError {
        self.plain_error(format!("`{}` {cause}", self.key))
    }

    pub fn plain_error(&self, cause: impl Display) -> SceneError {
        self.source.error(self.value.span().start, cause)
    }

    /// Says what the value must be, and what it is.
    pub fn must_be(&self, wanted: impl Display) -> SceneError {
        let written = self.source.text.get(self.value.span());
        let short = written.filter(|text| text.len() <= 48 && !text.contains('\n') && !self.is_table());
        self.error(match short {
            Some(text) => format!("must be {wanted}, not {text}"),
            None => format!("must be {wanted}, not this {}", self.value.get_ref().type_str()),
        })
    }

    pub fn line(&self) -> usize {
        self.source.line(self.value.span().start)
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(Table { source: self.source, entries, name: self.key, offset: self.value.span().start })
    }

    pub fn items(self) -> Result<impl ExactSizeIterator<Item = Field<'a>>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.must_be("a list in [brackets]"))?;
        Ok(items.iter().map(move |value| Field { value, ..self }))
    }

    pub fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64> {
        let integer = self.value.get_ref().as_integer();
        let value = integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| match range.into_inner() {
            (least, u64::MAX) => self.must_be(format!("a whole number, {least} or more")),
            (least, most) => self.must_be(format!("a whole number from {least} to the limit of {most}")),
        })
    }

    /// A finite number, written with a point or without.
    pub fn number(self, range: RangeInclusive<f32>) -> Result<f32> {
        let value = match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse::<f32>().ok(),
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f32)
            }
            _ => return Err(self.must_be("a number")),
        };
        match value.filter(|value| value.is_finite()) {
            None => Err(self.must_be("a finite number")),
            Some(value) if range.contains(&value) => Ok(value),
            Some(_) => Err(self.must_be(format!("from {} to {}", range.start(), range.end()))),
        }
    }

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
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.text()?;
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(given)).map(|choice| choice.1).ok_or_else(
            || {
                let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
                self.error(format!("cannot be {given:?}; {}", advice(given, &names)))
            },
        )
    }
}
