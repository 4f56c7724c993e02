//! What the game minds in a file, and what it then does.

use std::fmt;

use crate::Code;

/// What the game does about a finding. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InGame {
    /// The game leaves the map with an error, or dies.
    Crash,
    /// The game never finishes loading.
    Hang,
    /// The game puts on its default player.
    Fallback,
    /// The game goes on, but an image, a material, a surface or a frame fails.
    Degraded,
}

impl InGame {
    /// `crash`, `hang`, `fallback` or `degraded`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Fallback => "fallback",
            Self::Degraded => "degraded",
        }
    }
}

impl fmt::Display for InGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What the game does about a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effect {
    pub verdict: InGame,
    /// The words that follow "The game" in a message.
    pub words: &'static str,
}

impl Effect {
    pub const CRASH: Self = Self::new(InGame::Crash, "crashes");
    pub const HANG: Self = Self::new(InGame::Hang, "hangs");
    pub const FALLBACK: Self = Self::new(InGame::Fallback, "puts on its default player");
    pub const UNSEEN_PACK: Self =
        Self::new(InGame::Fallback, "finds no player in it, and puts on its default one");
    pub const INVISIBLE: Self = Self::degraded("leaves the surface invisible");
    pub const DARK: Self = Self::degraded("draws the surface in its dark default texture");
    pub const IGNORED_SCRIPT: Self = Self::degraded("ignores the whole script");

    pub const fn new(verdict: InGame, words: &'static str) -> Self {
        Self { verdict, words }
    }

    pub const fn degraded(words: &'static str) -> Self {
        Self::new(InGame::Degraded, words)
    }
}

/// Something in a file that the game minds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub code: Code,
    pub line: Option<usize>,
    pub cause: String,
    pub effect: Effect,
    /// Advice to give in place of the code's own.
    pub advice: Option<&'static str>,
}

impl Fault {
    pub fn new(code: Code, cause: impl Into<String>, effect: Effect) -> Self {
        Self { code, line: None, cause: cause.into(), effect, advice: None }
    }

    /// For a file that the game would read once it had been [decoded](crate::format::text::decode).
    pub fn of_encoding(bytes: &[u8], effect: Effect) -> Self {
        let is_lone_cr = |pair: &[u8]| pair[0] == b'\r' && !matches!(pair[1], b'\r' | b'\n');
        let cause = if bytes.contains(&0) {
            "is UTF-16, or holds zero bytes"
        } else if bytes.windows(2).any(is_lone_cr) {
            "ends its lines with CR alone"
        } else {
            "holds characters from a web page or a word processor, such as curly quotes or Markdown fences"
        };
        Self::new(Code::Encoding, cause, effect)
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }
}
