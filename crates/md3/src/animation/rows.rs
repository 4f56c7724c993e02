//! The syntax of `animation.cfg`: keywords, and rows of four numbers.

use crate::{
    Code, Error, Warning,
    text::{Lexer, Token, leading_number, quoted},
};

pub(crate) const REQUIRED_ROWS: usize = 25;
pub(crate) const MOST_ROWS: usize = 31;
const COLUMNS: [&str; 4] = ["first frame", "frame count", "looping frames", "fps"];

/// What the file says, before the game's rules are applied to it.
#[derive(Default)]
pub(crate) struct Rows {
    /// Each number with its line. Whole rows only, and at least the required ones.
    numbers: Vec<(f32, usize)>,
    pub fixed_legs: bool,
    pub fixed_torso: bool,
    pub warnings: Vec<Warning>,
}

impl Rows {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut rows = Self::default();
        let mut tokens = Lexer::new(text, 1);
        while let Some(token) = tokens.next() {
            let full = rows.numbers.len() >= 4 * MOST_ROWS;
            match number(token.text) {
                Some(_) if full => {}
                Some(value) => rows.numbers.push((value, token.line)),
                None if matches!(token.text, "," | ";") => {}
                None => rows.word(token, &mut tokens)?,
            }
        }
        rows.check_alignment()?;

        let count = rows.numbers.len() / 4;
        if count < REQUIRED_ROWS {
            let line = rows.numbers.last().map_or(1, |number| number.1);
            let missing = super::Animation::ALL[count];
            let cause =
                format!("the file ends after {count} rows, before {missing}; a player needs {REQUIRED_ROWS}");
            return Err(Error::on_line(line, cause));
        }
        rows.numbers.truncate(4 * count);
        Ok(rows)
    }

    /// Each row's first frame, count, loop and fps, with its line.
    pub fn iter(&self) -> impl Iterator<Item = ([f32; 4], usize)> {
        self.numbers.as_chunks::<4>().0.iter().map(|row| (row.map(|number| number.0), row[0].1))
    }

    fn word(&mut self, word: Token<'_>, tokens: &mut Lexer<'_>) -> Result<(), Error> {
        let column = self.numbers.len() % 4;
        let looks_numeric = word.text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if (column != 0 || looks_numeric) && self.numbers.len() < 4 * REQUIRED_ROWS {
            self.check_alignment()?;
            let (row, found) = (super::Animation::ALL[self.numbers.len() / 4], quoted(word.text));
            let cause = format!("expected a number for the {} of {row}, found {found}", COLUMNS[column]);
            return Err(Error::on_line(word.line, cause));
        }
        let is_number = |token: &Token<'_>| number(token.text).is_some();
        match word.text.to_ascii_lowercase().as_str() {
            "fixedlegs" => self.fixed_legs = true,
            "fixedtorso" => self.fixed_torso = true,
            "sex" | "footsteps" => drop(tokens.next_if(|token| !is_number(token) || token.line == word.line)),
            // It places the portrait on the game's HUD, and never moves the head.
            "headoffset" => (0..3).for_each(|_| _ = tokens.next_if(is_number)),
            other => {
                if (1..4 * REQUIRED_ROWS).contains(&self.numbers.len()) {
                    let cause =
                        format!("skipped {}, which the game would read as a number", quoted(word.text));
                    Warning::on_line(Code::AnimationSyntax, word.line, cause).add_to(&mut self.warnings);
                }
                // What follows on the line is a remark or the keyword's values, unless it makes a row.
                let on_line = |token: &Token<'_>| token.line == word.line;
                let values = tokens.clone().take(4).take_while(on_line).take_while(is_number).count();
                let is_remark = other.starts_with(['#', ';', '\\', '/']);
                while tokens.next_if(|t| on_line(t) && (is_remark || (values < 4 && is_number(t)))).is_some()
                {
                }
            }
        }
        Ok(())
    }

    /// Rows are known only by position, so one number too few or too many would shift all that follow.
    fn check_alignment(&mut self) -> Result<(), Error> {
        let lines: Vec<_> = self.numbers.chunk_by(|a, b| a.1 == b.1).collect();
        let one_row_a_line = 2 * lines.iter().filter(|line| line.len() == 4).count() > lines.len();
        let (mut seen, mut last_aligned) = (0, (0, 0, 0));
        for line in lines {
            if seen % 4 == 0 {
                last_aligned = (seen, line[0].1, line.len());
            } else if line.len() == 4 && one_row_a_line {
                let (kept, line, count) = last_aligned;
                let cause =
                    format!("found {count} numbers, but a row has 4: first frame, count, loop and fps");
                if kept < 4 * REQUIRED_ROWS {
                    return Err(Error::on_line(line, cause));
                }
                Warning::on_line(Code::AnimationSyntax, line, cause).add_to(&mut self.warnings);
                self.numbers.truncate(kept);
                break;
            }
            seen += line.len();
        }
        Ok(())
    }
}

/// As in the game, what follows the digits is ignored. Numbers joined by commas are refused: that would lose some.
fn number(text: &str) -> Option<f32> {
    leading_number(text).filter(|_| {
        !text.split(['/', '\\', '#', ';']).take(1).any(|digits| digits.trim_end_matches(',').contains(','))
    })
}
