//! The values that follow a keyword on its line.

use crate::{
    Code, Warning,
    format::text::{Lexer, Token, leading_number, quoted},
    material::{Wave, WaveShape},
};

/// Why a keyword was skipped.
pub(super) type Fault = String;

pub(super) struct Arguments<'a, 'b> {
    tokens: &'b mut Lexer<'a>,
    pub keyword: Token<'a>,
}

impl<'a, 'b> Arguments<'a, 'b> {
    pub fn new(tokens: &'b mut Lexer<'a>, keyword: Token<'a>) -> Self {
        Self { tokens, keyword }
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
                *slot = number(word).ok_or_else(|| format!("{} is not a number", quoted(word)))?;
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
            other => return Err(unknown(other)),
        };
        self.wave_of(shape)
    }

    pub fn wave_of(&mut self, shape: WaveShape) -> Result<Wave, Fault> {
        let [base, amplitude, phase, frequency] = self.numbers()?;
        Ok(Wave { shape, base, amplitude, phase, frequency })
    }

    pub fn skip_line(&mut self) {
        while self.optional_word().is_some() {}
    }

    /// Ends the keyword. A fault costs its line; spare numbers are dropped without a word.
    pub fn finish(mut self, outcome: Result<(), Fault>, warnings: &mut Vec<Warning>) {
        if let Err(fault) = outcome {
            let cause = format!("skipped {}: {fault}", quoted(self.keyword.text));
            Warning::on_line(Code::ScriptSyntax, self.keyword.line, cause).add_to(warnings);
            self.skip_line();
        }
        while self.word_if(|word| number(word).is_some()).is_some() {}
    }

    /// Takes the next word on the keyword's line, if it is `wanted`.
    pub fn word_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let line = self.keyword.line;
        let is_value = |token: &Token<'_>| token.line == line && !matches!(token.text, "{" | "}");
        Some(self.tokens.next_if(|token| is_value(token) && wanted(token.text))?.text)
    }
}

pub(super) fn unknown(value: &str) -> Fault {
    format!("{} is not a known value", quoted(value))
}

/// The number in a word. It is bounded, so that no product of a script's numbers and a time reaches infinity.
pub(super) fn number(word: &str) -> Option<f32> {
    leading_number(word.trim_start_matches('(')).filter(|value| value.abs() <= 1e9)
}
