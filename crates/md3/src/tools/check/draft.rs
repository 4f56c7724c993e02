//! Findings while they are being put together, and the list that keeps each cause once.

use std::{
    collections::{BTreeMap, HashMap, btree_map::Entry},
    fmt::Display,
};

use super::{Finding, Severity};
use crate::{
    Code, Error, ErrorKind, Warning,
    assets::files::WrongChecksum,
    format::error::printable,
    tools::game::{Effect, Fault},
};

/// A finding that is still being put together.
#[derive(Clone)]
pub(super) struct Draft {
    pub code: Code,
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
    pub effect: Option<Effect>,
    pub only_ioquake3: bool,
    /// Advice to give in place of the code's own.
    advice: Option<&'static str>,
    /// Drafts with one code and one origin become one finding, in several places.
    origin: Option<String>,
    /// Whether the game cannot notice the fault, and so loads the file all the same.
    is_unnoticed: bool,
}

impl Draft {
    /// Something that any engine would mind.
    pub fn new(code: Code, file: impl Display, cause: impl Into<String>) -> Self {
        Self {
            code,
            file: file.to_string(),
            line: None,
            cause: cause.into(),
            effect: None,
            only_ioquake3: false,
            advice: None,
            origin: None,
            is_unnoticed: false,
        }
    }

    /// Something that only the game minds.
    pub fn of_fault(fault: Fault, file: impl Display) -> Self {
        let draft = Self::new(fault.code, file, fault.cause).on_line(fault.line).only_in_game(fault.effect);
        Self { advice: fault.advice, ..draft }
    }

    /// A file that cannot load. `code` is for its contents; trouble in reading it has codes of its own.
    pub fn of_error(code: Code, error: &Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Archive => Code::BadArchive,
            ErrorKind::Io => Code::Unreadable,
            _ => code,
        };
        let draft = Self::of_warning(&error.clone().into_warning(code));
        Self { is_unnoticed: WrongChecksum::of(error).is_some(), ..draft }
    }

    pub fn of_warning(warning: &Warning) -> Self {
        let after_line = warning.line().and_then(|_| warning.message().split_once(": "));
        let cause = after_line.map_or(warning.message(), |(_, cause)| cause);
        Self::new(warning.code(), warning.file(), cause).on_line(warning.line())
    }

    /// Names the file, unless the draft has one already.
    pub fn in_file(self, file: impl Display) -> Self {
        if self.file.is_empty() { Self { file: file.to_string(), ..self } } else { self }
    }

    pub fn on_line(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    pub fn in_game(self, effect: impl Into<Option<Effect>>) -> Self {
        Self { effect: effect.into().filter(|_| !self.is_unnoticed), ..self }
    }

    /// [`in_game`](Self::in_game), for a rule that other engines may not have.
    pub fn only_in_game(self, effect: Effect) -> Self {
        self.in_game(effect).only_ioquake3_if(true)
    }

    pub fn only_ioquake3_if(self, only_ioquake3: bool) -> Self {
        Self { only_ioquake3, ..self }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub fn with_origin(self, origin: String) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The finding, filed under `model`.
    pub fn finish(self, model: &str) -> Finding {
        let mut message = match self.line {
            Some(line) => format!("line {line}: {}", self.cause),
            None => self.cause.clone(),
        };
        if let Some(effect) = self.effect {
            let stop = if message.ends_with('?') { "" } else { "." };
            message += &format!("{stop} The game {}.", effect.words);
        }
        Finding {
            file: printable(&self.file),
            severity: if self.code.is_error() { Severity::Error } else { Severity::Warning },
            code: self.code,
            message: printable(&message),
            line: self.line,
            in_game: self.effect.map(|effect| effect.verdict),
            only_ioquake3: self.only_ioquake3,
            model: printable(model),
            also: Vec::new(),
            advice: self.advice.unwrap_or(self.code.advice()),
            cause: printable(&self.cause),
        }
    }
}

/// What makes two drafts the same fault. The order of the fields is that of the findings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    file: String,
    line: Option<usize>,
    code: Code,
    cause: String,
}

/// A fault is met once for each model and skin that leads to it. It is kept once, with the first model and the
/// worst effect.
#[derive(Default)]
pub(super) struct Drafts(BTreeMap<Identity, (Draft, String)>);

impl Drafts {
    pub fn add(&mut self, draft: Draft, model: &str) {
        let identity = Identity {
            file: draft.file.clone(),
            line: draft.line,
            code: draft.code,
            cause: draft.cause.clone(),
        };
        match self.0.entry(identity) {
            Entry::Vacant(entry) => {
                entry.insert((draft, model.into()));
            }
            Entry::Occupied(mut entry) => {
                let (known, _) = entry.get_mut();
                let effects = known.effect.into_iter().chain(draft.effect);
                known.effect = effects.min_by_key(|effect| effect.verdict);
            }
        }
    }

    /// The findings, sorted by file.
    pub fn finish(self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut first_with_origin: HashMap<(Code, String), usize> = HashMap::new();
        for (draft, model) in self.0.into_values() {
            let first = match &draft.origin {
                Some(origin) => {
                    *first_with_origin.entry((draft.code, origin.clone())).or_insert(findings.len())
                }
                None => findings.len(),
            };
            let finding = draft.finish(&model);
            match findings.get_mut(first) {
                Some(first) => first.also.push((finding.file, finding.line)),
                None => findings.push(finding),
            }
        }
        findings
    }
}
