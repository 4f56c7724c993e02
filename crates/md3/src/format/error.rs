//! Errors and warnings. Both name the file, the place in it, and the cause.

use std::{fmt, io, panic::AssertUnwindSafe, path::Path, sync::Arc};

use crate::Code;

/// Why something could not be loaded. Displays as `file: place: cause`.
///
/// ```
/// let error = md3::AnimationConfig::parse("0 30 0 25\n29 one 0 25").unwrap_err();
/// assert_eq!((error.kind(), error.line()), (md3::ErrorKind::Invalid, Some(2)));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    report: Report,
    /// The error beneath. It is only ever read, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such file, player, skin or animation.
    NotFound,
    /// The system could not read the file.
    Io,
    /// A pk3, or an entry in it, cannot be unpacked.
    Archive,
    /// The contents are wrong.
    Invalid,
    /// Something is over one of the [`limits`](crate::limits).
    TooLarge,
}

/// Trouble that was worked around while loading. Displays as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    code: Code,
    report: Report,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Report {
    file: String,
    message: String,
    line: Option<usize>,
    offset: Option<usize>,
}

impl Report {
    fn new(message: &str) -> Self {
        Self { message: printable(message), ..Self::default() }
    }

    fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(&format!("line {line}: {cause}")) }
    }

    /// Names the file, unless it has a name. The innermost caller that knows a file name has the right one.
    fn name_file(&mut self, file: impl fmt::Display) {
        if self.file.is_empty() {
            self.file = file.to_string();
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "{}: ", printable(&self.file))?;
        }
        f.write_str(&self.message)
    }
}

/// Messages quote names from files, which must not be able to drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

impl Error {
    /// An error of your own, for code that makes models from other formats. `message` is the place and the cause.
    pub fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self(Box::new(Details { kind, report: Report::new(message.as_ref()), source: None }))
    }

    pub(crate) fn invalid(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn not_found(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub(crate) fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind: ErrorKind::Invalid,
            report: Report::on_line(line, cause),
            source: None,
        }))
    }

    pub(crate) fn io(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::not_found("no such file or folder"),
            _ => Self::new(ErrorKind::Io, error.to_string()),
        }
        .caused_by(error)
        .in_file(path.display())
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Records the offset for code to read. The message should give it too.
    pub(crate) fn at_offset(mut self, offset: usize) -> Self {
        self.0.report.offset = Some(offset);
        self
    }

    pub(crate) fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(Box::new(source))));
        self
    }

    /// Refuses `size` bytes if they are over `limit`.
    pub(crate) fn check_size(size: u64, limit: u64) -> Result<(), Self> {
        if size <= limit {
            return Ok(());
        }
        Err(Self::new(ErrorKind::TooLarge, format!("{size} bytes is over the limit of {} MiB", limit >> 20)))
    }

    /// Names the file that the error is about, unless it has a name already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.report.name_file(file);
        self
    }

    /// The broad class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file; empty if the bytes came from memory. A pk3's entry is `archive.pk3:entry`.
    pub fn file(&self) -> &str {
        &self.0.report.file
    }

    /// The place and the cause, without the file.
    pub fn message(&self) -> &str {
        &self.0.report.message
    }

    /// The line of a text file at which the fault is, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.report.line
    }

    /// The offset in a binary file at which the fault is, in bytes.
    pub fn offset(&self) -> Option<usize> {
        self.0.report.offset
    }

    /// The same report as a warning, for a failure that costs only a part of what is being loaded.
    pub(crate) fn into_warning(self, code: Code) -> Warning {
        Warning { code, report: self.0.report }
    }
}

impl Warning {
    pub(crate) fn new(code: Code, message: impl AsRef<str>) -> Self {
        Self { code, report: Report::new(message.as_ref()) }
    }

    pub(crate) fn on_line(code: Code, line: usize, cause: impl fmt::Display) -> Self {
        Self { code, report: Report::on_line(line, cause) }
    }

    /// Records the offset for code to read. The message should give it too.
    pub(crate) fn at_offset(mut self, offset: usize) -> Self {
        self.report.offset = Some(offset);
        self
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.report.name_file(file);
        self
    }

    /// Adds this to `list`, unless a file of garbage has filled it already.
    pub(crate) fn add_to(self, list: &mut Vec<Warning>) {
        const MAX_FROM_ONE_FILE: usize = 32;
        if list.len() < MAX_FROM_ONE_FILE {
            list.push(self);
        }
    }

    /// The kind of trouble.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The file; empty if the bytes came from memory.
    pub fn file(&self) -> &str {
        &self.report.file
    }

    /// The place and the cause, without the file.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The line of a text file at which the trouble is, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.report.line
    }

    /// The offset in a binary file at which the trouble is, in bytes.
    pub fn offset(&self) -> Option<usize> {
        self.report.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.report.fmt(f)
    }
}

impl PartialEq for Error {
    /// Compares what the errors say, and not their sources.
    fn eq(&self, other: &Self) -> bool {
        self.0.kind == other.0.kind && self.0.report == other.0.report
    }
}

impl Eq for Error {}

impl std::error::Error for Error {
    /// The error of the system, the zip reader or the image decoder, where one of those failed.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0.source.as_ref()?.0)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}
