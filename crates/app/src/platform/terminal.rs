//! All text that leaves the program. Names come from other people's files, so every line is made safe here.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::Mutex;

use console::{Style, Term};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::error::{Error, Result};
use super::system;

/// However narrow the terminal, a wrapped line has this much room for its text.
const MIN_COLUMNS: usize = 8;

/// Whether a character could drive a terminal, start a line, or reorder the text around it.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text, with each unsafe character shown as U+FFFD.
pub(crate) fn printable(text: &str) -> String {
    text.replace(is_unsafe, "\u{fffd}")
}

/// Standard output, for `writeln!`. Each call writes one line, whatever its arguments hold.
pub(crate) struct Lines(BufWriter<StdoutLock<'static>>);

impl Lines {
    pub fn write_fmt(&mut self, line: fmt::Arguments<'_>) -> io::Result<()> {
        let line = line.to_string();
        writeln!(self.0, "{}", printable(line.strip_suffix('\n').unwrap_or(&line)))
    }
}

/// The colours of a report.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Plain,
    Heading,
    Dim,
    Bad,
    Warning,
    Good,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Heading => Style::new().bold(),
            Self::Dim => Style::new().dim(),
            Self::Bad => Style::new().red().bold(),
            Self::Warning => Style::new().yellow(),
            Self::Good => Style::new().green(),
        }
    }
}

impl Lines {
    /// Writes parts with spaces between them, indented by `first` columns. On a terminal they are coloured, and
    /// wrapped to its width with later lines indented by `rest`. Anywhere else they stay one plain line.
    pub fn paragraph(&mut self, [first, rest]: [usize; 2], parts: &[(Tone, &str)]) -> io::Result<()> {
        let styled = |(tone, text): &(Tone, &str)| tone.style().apply_to(printable(text)).to_string();
        let text = parts.iter().map(styled).collect::<Vec<String>>().join(" ");
        let Some((_, columns)) = Term::stdout().size_checked() else {
            return writeln!(self.0, "{:first$}{text}", "");
        };
        let first_indent = " ".repeat(first);
        let later_indent = " ".repeat(rest);
        let options = textwrap::Options::new(usize::from(columns).max(rest + MIN_COLUMNS))
            .initial_indent(&first_indent)
            .subsequent_indent(&later_indent)
            // A flag or a file's name must stay in one piece, to be copied.
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        writeln!(self.0, "{}", textwrap::fill(&text, options))
    }
}

/// Writes a result to stdout. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(write: impl FnOnce(&mut Lines) -> io::Result<()>) -> Result<()> {
    let mut lines = Lines(BufWriter::new(io::stdout().lock()));
    match write(&mut lines).and_then(|()| lines.0.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// JSON allows some unsafe characters in a string. This escapes them, which changes no value.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        for part in fragment.split_inclusive(is_unsafe) {
            let safe = part.trim_end_matches(is_unsafe);
            out.write_all(safe.as_bytes())?;
            for character in part[safe.len()..].chars() {
                write!(out, "\\u{:04x}", u32::from(character))?;
            }
        }
        Ok(())
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(|Lines(out)| {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
        writeln!(out)
    })
}

/// Writes one line to stderr, or to a browser's console.
pub(crate) fn note(line: impl Display) {
    system::process::log(&printable(&line.to_string()));
}

pub(crate) fn error(error: &Error) {
    note(format_args!("error: {}", error.message()));
    for line in error.advice().lines() {
        note(line);
    }
}

/// Warns once, however many models share the trouble.
pub(crate) fn warn(warning: impl Display) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("warning: {warning}");
    if GIVEN.lock().is_ok_and(|mut given| given.insert(line.clone())) {
        note(line);
    }
}

/// A bar on stderr that shows only on a terminal, and leaves nothing behind.
pub(crate) fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}
