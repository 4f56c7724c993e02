//! One thing that is wrong, and the list that keeps each cause once.

use std::{
    collections::{BTreeMap, HashMap, btree_map::Entry},
    fmt,
};

use crate::{
    Code, Error, ErrorKind, Warning,
    format::error::printable,
    tools::game::{Effect, Fault, InGame},
};

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It cannot load.
    Error,
    /// It loads, but will misbehave.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The file. A pk3's entry is `archive.pk3:entry`.
    pub file: String,
    /// How bad it is here.
    pub severity: Severity,
    /// What kind of thing it is.
    pub code: Code,
    /// The place, the cause, and what the game does about it.
    pub message: String,
    /// The line of a text file, counting from 1.
    pub line: Option<usize>,
    /// What ioquake3 does about it, if it minds.
    pub in_game: Option<InGame>,
    /// Whether it breaks only a rule of ioquake3, so that another engine may not mind.
    pub only_ioquake3: bool,
    /// The player's folder or the model that it spoils; for anything else, the file's own name.
    pub model: String,
    /// Other places with the same cause, each a file and perhaps a line.
    pub also: Vec<(String, Option<usize>)>,
    advice: &'static str,
    /// The message without the line and the effect.
    pub(crate) cause: String,
}

impl Finding {
    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        self.advice
    }

    /// Whether it cannot load here, or the game minds it.
    pub fn is_failure(&self) -> bool {
        self.severity == Severity::Error || self.in_game.is_some()
    }

    /// Whether the model is lost, here or in the game, and not merely spoilt.
    pub fn is_grave(&self) -> bool {
        self.severity == Severity::Error || self.in_game.is_some_and(|does| does < InGame::Degraded)
    }

    /// Sorts the worst first: what stops the game, then what cannot load here, then the rest.
    pub fn rank(&self) -> u8 {
        match (self.in_game, self.severity) {
            (Some(InGame::Crash), _) => 0,
            (Some(InGame::Hang), _) => 1,
            (_, Severity::Error) => 2,
            (Some(InGame::Fallback), _) => 3,
            (Some(InGame::Degraded), _) => 4,
            (None, _) => 5,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]: {}", self.file, self.severity, self.code, self.message)
    }
}

/// A finding that is still being put together.
#[derive(Clone)]
pub(super) struct Draft {
    pub code: Code,
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
    pub effect: Option<Effect>,
    pub only_ioquake3: bool,
    pub advice: Option<&'static str>,
    /// Drafts that share this are one finding, in several places.
    pub origin: Option<String>,
}

impl Draft {
    /// Something that any engine would mind.
    pub fn new(code: Code, file: impl fmt::Display, cause: impl Into<String>) -> Self {
        let (file, cause) = (file.to_string(), cause.into());
        Self { code, file, line: None, cause, effect: None, only_ioquake3: false, advice: None, origin: None }
    }

    /// Something that only the game minds.
    pub fn of_fault(fault: Fault, file: impl fmt::Display) -> Self {
        let Fault { code, line, cause, effect, advice } = fault;
        Self { line, effect: Some(effect), only_ioquake3: true, advice, ..Self::new(code, file, cause) }
    }

    pub fn of_error(code: Code, error: &Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Archive => Code::BadArchive,
            ErrorKind::Io => Code::Unreadable,
            _ => code,
        };
        Self::of_warning(&error.clone().into_warning(code), "")
    }

    /// `file` stands in if the warning names none.
    pub fn of_warning(warning: &Warning, file: impl fmt::Display) -> Self {
        let file = if warning.file().is_empty() { file.to_string() } else { warning.file().into() };
        let after_line = warning.line().and_then(|_| warning.message().split_once(": "));
        let cause = after_line.map_or(warning.message(), |(_, cause)| cause);
        Self::new(warning.code(), file, cause).on_line(warning.line())
    }

    pub fn on_line(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    pub fn in_game(self, effect: impl Into<Option<Effect>>) -> Self {
        Self { effect: effect.into(), ..self }
    }

    pub fn only_in_game(self, effect: Effect) -> Self {
        Self { only_ioquake3: true, ..self.in_game(effect) }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub fn stemming_from(self, origin: String) -> Self {
        Self { origin: Some(origin), ..self }
    }

    fn finish(self, model: String) -> Finding {
        let Self { code, file, line, cause, effect, only_ioquake3, advice, .. } = self;
        let place = line.map_or_else(String::new, |line| format!("line {line}: "));
        let effect_words = effect.map_or_else(String::new, |Effect(_, words)| {
            format!("{} The game {words}.", if cause.ends_with('?') { "" } else { "." })
        });
        Finding {
            file: printable(&file),
            severity: if code.is_error() { Severity::Error } else { Severity::Warning },
            code,
            message: printable(&format!("{place}{cause}{effect_words}")),
            line,
            in_game: effect.map(|effect| effect.0),
            only_ioquake3,
            model: printable(&model),
            also: Vec::new(),
            advice: advice.unwrap_or(code.advice()),
            cause: printable(&cause),
        }
    }
}

/// The file, the line, the code and the cause.
type Key = (String, Option<usize>, Code, String);

/// A fault is met once for each model and skin that leads to it, and is kept once, with the first model.
#[derive(Default)]
pub(super) struct Findings(BTreeMap<Key, (Draft, String)>);

impl Findings {
    pub fn add(&mut self, draft: Draft, model: &str) {
        match self.0.entry((draft.file.clone(), draft.line, draft.code, draft.cause.clone())) {
            Entry::Vacant(entry) => drop(entry.insert((draft, model.into()))),
            Entry::Occupied(mut entry) => {
                let known = &mut entry.get_mut().0;
                known.effect =
                    [known.effect, draft.effect].into_iter().flatten().min_by_key(|effect| effect.0);
            }
        }
    }

    /// Sorted by file.
    pub fn finish(self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut first_with_origin = HashMap::new();
        for (draft, model) in self.0.into_values() {
            let origin = draft.origin.clone().map(|origin| (draft.code, origin));
            let finding = draft.finish(model);
            let first = origin.map(|origin| *first_with_origin.entry(origin).or_insert(findings.len()));
            match first.and_then(|first| findings.get_mut(first)) {
                Some(first) => first.also.push((finding.file, finding.line)),
                None => findings.push(finding),
            }
        }
        findings
    }
}
