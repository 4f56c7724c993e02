//! The values that follow a keyword on its line.

use std::{iter::Peekable, vec};

use super::{report::Report, template::has_parameter};
use crate::{
    Code,
    format::text::{Token, leading_number, quoted},
    material::{Wave, WaveShape},
};

pub(super) type Tokens<'a> = Peekable<vec::IntoIter<Token<'a>>>;

/// Why the rest of a keyword's line was skipped.
pub(super) enum Fault {
    /// No engine would read the line, for this reason.
    Wrong(String),
    /// The keyword's own engine draws it, and this one does not.
    NotDrawn,
}

impl From<&str> for Fault {
    fn from(reason: &str) -> Self {
        Self::Wrong(reason.into())
    }
}

pub(super) struct Arguments<'a, 'b> {
    tokens: &'b mut Tokens<'a>,
    pub keyword: Token<'a>,
    /// The line that messages give for the keyword.
    pub line: usize,
    /// The first value, which tells the kind of an `rgbGen` or a `tcGen`.
    first_value: Option<&'a str>,
    has_parameter: bool,
}

impl<'a, 'b> Arguments<'a, 'b> {
    pub fn new(tokens: &'b mut Tokens<'a>, keyword: Token<'a>, report: &Report) -> Self {
        let line = report.own_line(keyword.line);
        Self { tokens, keyword, line, first_value: None, has_parameter: has_parameter(keyword.text) }
    }

    pub fn optional_word(&mut self) -> Option<&'a str> {
        self.word_if(|_| true)
    }

    pub fn word(&mut self) -> Result<&'a str, Fault> {
        self.optional_word().ok_or_else(|| "a value is missing".into())
    }

    pub fn lower_word(&mut self) -> Result<String, Fault> {
        Ok(self.word()?.to_ascii_lowercase())
    }

    pub fn number(&mut self) -> Result<f32, Fault> {
        let [number] = self.numbers()?;
        Ok(number)
    }

    /// Numbers, with or without parentheses. As in the game, those missing from the end are 0.
    pub fn numbers<const N: usize>(&mut self) -> Result<[f32; N], Fault> {
        let is_parenthesis = |word: &str| matches!(word, "(" | ")");
        let mut numbers = [0.0; N];
        for (index, slot) in numbers.iter_mut().enumerate() {
            while self.word_if(is_parenthesis).is_some() {}
            let word = if index == 0 { Some(self.word()?) } else { self.optional_word() };
            if let Some(word) = word {
                *slot =
                    number(word).ok_or_else(|| Fault::Wrong(format!("{} is not a number", quoted(word))))?;
            }
        }
        self.word_if(|word| word == ")");
        Ok(numbers)
    }

    pub fn wave(&mut self) -> Result<Wave, Fault> {
        let shape = match self.lower_word()?.as_str() {
            "sin" => WaveShape::Sin,
            "triangle" => WaveShape::Triangle,
            "square" => WaveShape::Square,
            "sawtooth" => WaveShape::Sawtooth,
            "inversesawtooth" => WaveShape::InverseSawtooth,
            "noise" | "random" => WaveShape::Noise,
            "distanceramp" => return Err(Fault::NotDrawn),
            other => return Err(unknown(other)),
        };
        self.wave_of(shape)
    }

    pub fn wave_of(&mut self, shape: WaveShape) -> Result<Wave, Fault> {
        let [base, amplitude, phase, frequency] = self.numbers()?;
        Ok(Wave { shape, base, amplitude, phase, frequency })
    }

    /// All the words that are left on the line.
    pub fn rest(&mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| self.optional_word()).collect()
    }

    pub fn skip_line(&mut self) {
        while self.optional_word().is_some() {}
    }

    /// Ends the keyword. A fault costs its line; spare numbers are dropped without a word.
    pub fn finish(mut self, outcome: Result<(), Fault>, report: &mut Report) {
        let Err(fault) = outcome else {
            while self.word_if(|word| number(word).is_some()).is_some() {}
            return;
        };
        self.skip_line();
        match fault {
            // What a template's line means is not known until the template is called.
            _ if self.has_parameter && report.template.is_none() => {}
            Fault::Wrong(reason) => {
                report.add(
                    Code::ScriptSyntax,
                    self.line,
                    format!("skipped {}: {reason}", quoted(self.keyword.text)),
                );
            }
            Fault::NotDrawn => {
                let words = format!("{} {}", self.keyword.text, self.first_value.unwrap_or_default());
                report.add(Code::NotDrawn, self.line, format!("{} is not drawn", quoted(words.trim_end())));
            }
        }
    }

    /// Takes the next word on the keyword's line, if it is `wanted`.
    pub fn word_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let line = self.keyword.line;
        let is_value = |token: &Token<'_>| token.line == line && !matches!(token.text, "{" | "}");
        let word = self.tokens.next_if(|token| is_value(token) && wanted(token.text))?.text;
        self.first_value.get_or_insert(word);
        self.has_parameter |= has_parameter(word);
        Some(word)
    }
}

pub(super) fn unknown(value: &str) -> Fault {
    Fault::Wrong(format!("{} is not a known value", quoted(value)))
}

/// The number in a word. It is bounded, so that no product of a script's numbers and a time reaches infinity.
pub(super) fn number(word: &str) -> Option<f32> {
    leading_number(word.trim_start_matches('(')).filter(|value| value.abs() <= 1e9)
}
