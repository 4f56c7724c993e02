//! All text that leaves the program. Names come from other people's files, so every line is made safe here.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::Mutex;

use console::{Style, Term, measure_text_width};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::platform::error::{Error, Result};

/// Whether a character could drive a terminal, start a line, or reorder the text around it.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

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
        let width = Term::stdout()
            .size_checked()
            .map_or(usize::MAX, |(_, columns)| usize::from(columns).max(rest + 8));
        let parts: Vec<_> = parts.iter().map(|&(tone, text)| (tone, printable(text))).collect();
        for (index, line) in wrap(&parts, [width - first, width - rest]).iter().enumerate() {
            let spans: Vec<_> =
                line.iter().map(|(tone, text)| tone.style().apply_to(text).to_string()).collect();
            writeln!(
                self.0,
                "{:indent$}{}",
                "",
                spans.join(" "),
                indent = if index == 0 { first } else { rest }
            )?;
        }
        Ok(())
    }
}

/// Breaks at spaces, and inside a word only if it is longer than a line. `widths` are the first line's and the rest's.
fn wrap(parts: &[(Tone, String)], widths: [usize; 2]) -> Vec<Vec<(Tone, String)>> {
    let (mut lines, mut line, mut used) = (Vec::new(), Vec::<(Tone, String)>::new(), 0);
    for (tone, text) in parts {
        let mut is_new_span = true;
        for mut word in text.split(' ') {
            loop {
                let room =
                    widths[usize::from(!lines.is_empty())].saturating_sub(used + usize::from(used > 0));
                let fits = measure_text_width(word) <= room;
                if fits || used == 0 {
                    let ends = word.char_indices().map(|(at, c)| at + c.len_utf8());
                    let end = if fits {
                        word.len()
                    } else {
                        ends.take_while(|&end| measure_text_width(&word[..end]) <= room)
                            .last()
                            .unwrap_or(word.len())
                    };
                    // A path reads best broken after a slash.
                    let end = word[..end].rfind('/').filter(|_| !fits).map_or(end, |slash| slash + 1);
                    match line.last_mut().filter(|_| !is_new_span) {
                        Some((_, span)) => span.extend([" ", &word[..end]]),
                        None => line.push((*tone, word[..end].into())),
                    }
                    used += usize::from(used > 0) + measure_text_width(&word[..end]);
                    (word, is_new_span) = (&word[end..], false);
                    if word.is_empty() {
                        break;
                    }
                }
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
        }
    }
    lines.push(line);
    lines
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
        fragment.split_inclusive(is_unsafe).try_for_each(|part| match part.strip_suffix(is_unsafe) {
            Some(safe) => part[safe.len()..]
                .chars()
                .try_for_each(|last| write!(out, "{safe}\\u{:04x}", u32::from(last))),
            None => out.write_all(part.as_bytes()),
        })
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(|Lines(out)| {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
        writeln!(out)
    })
}

/// Writes one line to stderr. If that is closed, there is nobody left to tell.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub(crate) fn error(error: &Error) {
    note(format_args!("error: {}", error.message()));
    error.advice().lines().for_each(note);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_breaks_at_spaces_then_at_slashes_and_loses_nothing() {
        let parts = [
            (Tone::Bad, "crash".into()),
            (Tone::Plain, "in models/players/ada/x.tga 0123456789abcdef".into()),
        ];
        let text =
            |line: &Vec<(Tone, String)>| line.iter().map(|span| &*span.1).collect::<Vec<_>>().join(" ");
        let lines: Vec<_> = wrap(&parts, [12, 10]).iter().map(text).collect();
        assert_eq!(lines, ["crash in", "models/", "players/", "ada/x.tga", "0123456789", "abcdef"]);
    }
}
