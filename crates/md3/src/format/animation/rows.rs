//! The syntax of `animation.cfg`: keywords, and rows of four numbers with a name before or after them.

use std::collections::HashMap;

use super::{Animation, Clip};
use crate::{
    Code, Error, Warning,
    format::text::{Lexer, Token, check_word, leading_number, quoted},
};

pub(crate) const REQUIRED_ROWS: usize = 25;
/// The most that Quake 3 reads.
pub(crate) const MOST_ROWS: usize = 31;
const COLUMNS: [&str; 4] = ["first frame", "frame count", "looping frames", "fps"];

/// One row, as written.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// The first frame, the count, the looping frames and the fps.
    pub numbers: [f32; 4],
    pub line: usize,
    /// The word before it, or else the remark after it.
    pub name: Option<String>,
}

impl Row {
    /// Its frames, less `skipped` frames before them that its model does not hold.
    pub fn clip(&self, skipped: f32) -> Clip {
        let [first, count, looping, fps] = self.numbers;
        Clip::from_numbers(first.trunc() - skipped, count, looping, fps)
    }

    /// Whether its name says that it moves the legs and the torso; `None` if the name does not say.
    pub fn parts(&self) -> Option<[bool; 2]> {
        parts_of(self.name.as_deref()?)
    }
}

fn parts_of(name: &str) -> Option<[bool; 2]> {
    match &*name.split_once('_')?.0.to_ascii_uppercase() {
        "BOTH" => Some([true, true]),
        "LEGS" => Some([true, false]),
        "TORSO" => Some([false, true]),
        _ => None,
    }
}

/// What the file says, before any game's rules are applied to it.
#[derive(Default)]
pub(crate) struct Rows {
    pub list: Vec<Row>,
    /// Whether every row starts with its name.
    pub names_lead: bool,
    pub fixed_legs: bool,
    pub fixed_torso: bool,
    /// Tremulous's keyword for a player in one piece.
    pub nonsegmented: bool,
    pub warnings: Vec<Warning>,
}

impl Rows {
    /// The file of a player in three parts.
    pub fn of_player(text: &str) -> Result<Self, Error> {
        let rows = Reader { is_player: true, ..Reader::default() }.read(text)?;
        let (count, line) = (rows.list.len(), rows.list.last().map_or(1, |row| row.line));
        if !rows.names_lead && count < REQUIRED_ROWS {
            let missing = Animation::ALL[count];
            let cause =
                format!("the file ends after {count} rows, before {missing}; a player needs {REQUIRED_ROWS}");
            return Err(Error::on_line(line, cause));
        }
        Ok(rows)
    }

    /// The file of a single model, which may have any number of rows.
    pub fn of_model(text: &str) -> Result<Self, Error> {
        let rows = Reader::default().read(text)?;
        if rows.list.is_empty() {
            return Err(Error::on_line(1, "the file has no row of first frame, count, loop and fps"));
        }
        Ok(rows)
    }

    /// Whether a player's rows are known by their names. Quake 3 goes by position and ignores the remarks, which
    /// are often wrong, so those count only where a row of another game has pushed the rest down.
    pub fn goes_by_name(&self) -> bool {
        let is = |row: &Row, animation: Animation| {
            row.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(animation.name()))
        };
        let idle = self.list.iter().position(|row| is(row, Animation::LegsIdle));
        let is_foreign = |row: &Row| row.name.as_deref().and_then(Animation::named).is_none();
        self.names_lead
            || (self.list.len() > REQUIRED_ROWS
                && self.list.iter().all(|row| row.parts().is_some())
                && idle.is_some_and(|idle| {
                    idle > Animation::LegsIdle as usize && self.list[..idle].iter().any(is_foreign)
                }))
    }
}

#[derive(Default)]
struct Reader<'a> {
    is_player: bool,
    /// Each number with its line.
    numbers: Vec<(f32, usize)>,
    /// By the index of a row: the word before it, and the word after it.
    before: HashMap<usize, &'a str>,
    after: HashMap<usize, &'a str>,
    rows: Rows,
}

impl<'a> Reader<'a> {
    fn read(mut self, text: &'a str) -> Result<Rows, Error> {
        let mut tokens = Lexer::new(text, 1);
        while let Some(token) = tokens.next() {
            match number(token.text) {
                // In UTF-16 that lacks its mark, `30` would read as 3.
                Some(_) if token.text.contains('\0') => check_word(token.text, token.line)?,
                Some(_) if self.numbers.len() >= 4 * Clip::MOST_IN_A_FILE => {
                    return Err(Clip::too_many(token.line));
                }
                Some(value) => self.numbers.push((value, token.line)),
                None if matches!(token.text, "," | ";") => {}
                None => self.word(token, &mut tokens)?,
            }
        }
        self.check_alignment()?;
        if let Some(&(_, line)) = self.numbers.last().filter(|_| self.is_needed(self.numbers.len()))
            && let count @ 1.. = self.numbers.len() % 4
            && (!self.is_player || !self.before.is_empty())
        {
            return Err(Error::on_line(line, wrong_length(count)));
        }
        self.finish(text)
    }

    /// Whether a slip at this number spoils the file. Quake 3's later rows are optional.
    fn is_needed(&self, index: usize) -> bool {
        !self.is_player || index < 4 * REQUIRED_ROWS
    }

    fn word(&mut self, word: Token<'a>, tokens: &mut Lexer<'a>) -> Result<(), Error> {
        let is_remark = word.text.starts_with(['#', ';', '\\', '/']);
        if !is_remark {
            check_word(word.text, word.line)?;
        }
        let (row, column) = (self.numbers.len() / 4, self.numbers.len() % 4);
        let looks_numeric = word.text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if (column != 0 || looks_numeric) && self.is_needed(self.numbers.len()) {
            if self.is_player {
                self.check_alignment()?;
            }
            let row = match self.before.get(&row) {
                Some(name) => quoted(name),
                None if self.is_player => Animation::ALL[row].to_string(),
                None => format!("row {}", row + 1),
            };
            let cause = format!(
                "expected a number for the {} of {row}, found {}",
                COLUMNS[column],
                quoted(word.text)
            );
            return Err(Error::on_line(word.line, cause));
        }
        let is_number = |token: &Token<'_>| number(token.text).is_some();
        let on_line = |token: &Token<'_>| token.line == word.line;
        let values = tokens.clone().take(8).take_while(on_line).take_while(is_number).count();
        match word.text.to_ascii_lowercase().as_str() {
            // Turtle Arena gives these a value.
            keyword @ ("fixedlegs" | "fixedtorso") => {
                let is_value = |token: &Token<'_>| values == 1 || matches!(token.text, "true" | "false");
                let value = tokens.next_if(|token| on_line(token) && is_value(token));
                let rows = &mut self.rows;
                let flag = if keyword == "fixedlegs" { &mut rows.fixed_legs } else { &mut rows.fixed_torso };
                *flag = value.is_none_or(|value| !matches!(value.text, "0" | "false"));
            }
            "nonsegmented" => self.rows.nonsegmented = true,
            "sex" | "footsteps" => drop(tokens.next_if(|token| !is_number(token) || on_line(token))),
            // It places the portrait on the game's HUD, and never moves the head.
            "headoffset" => (0..3).for_each(|_| _ = tokens.next_if(is_number)),
            other => {
                let ends_row = self.numbers.last().is_some_and(|last| last.1 == word.line);
                if !is_remark && !ends_row {
                    if values == 4 {
                        self.before.insert(row, word.text);
                        return Ok(());
                    } else if (parts_of(other).is_some() || (!self.is_player && self.before.len() > 1))
                        && (1..8).contains(&values)
                    {
                        return Err(Error::on_line(word.line, wrong_length(values)));
                    }
                } else if ends_row && row > 0 {
                    self.after.entry(row - 1).or_insert(word.text);
                }
                if self.is_player
                    && self.before.is_empty()
                    && (1..4 * REQUIRED_ROWS).contains(&self.numbers.len())
                {
                    let cause =
                        format!("skipped {}, which the game would read as a number", quoted(word.text));
                    Warning::on_line(Code::AnimationSyntax, word.line, cause).add_to(&mut self.rows.warnings);
                }
                // What follows on the line is a remark or the keyword's values, unless it makes rows.
                let is_skipped = |token: &Token<'_>| is_remark || (values % 4 != 0 && is_number(token));
                while tokens.next_if(|token| on_line(token) && is_skipped(token)).is_some() {}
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
            }
            // Nothing but its line tells where a single model's row ends.
            let is_amiss = if self.is_player {
                seen % 4 != 0 && line.len() == 4 && one_row_a_line
            } else {
                line.len() % 4 != 0
            };
            if is_amiss {
                let (kept, line, count) = last_aligned;
                if self.is_needed(kept) {
                    return Err(Error::on_line(line, wrong_length(count)));
                }
                Warning::on_line(Code::AnimationSyntax, line, wrong_length(count))
                    .add_to(&mut self.rows.warnings);
                self.numbers.truncate(kept);
                break;
            }
            seen += line.len();
        }
        Ok(())
    }

    fn finish(self, text: &str) -> Result<Rows, Error> {
        let Self { numbers, before, after, mut rows, .. } = self;
        let whole = numbers.as_chunks::<4>().0;
        let mostly_lead = 2 * before.len() > whole.len();
        let any_names_part = before.values().any(|word| parts_of(word).is_some());
        let (mut lines, mut remark) = (text.lines().zip(1..), None);
        for (index, row) in whole.iter().enumerate() {
            let (line, leading) = (row[0].1, before.get(&index));
            // A keyword can have four values too. It comes before the rows, and is no animation's name.
            let is_keyword = |word: &&str| parts_of(word).is_none() && (!mostly_lead || any_names_part);
            if rows.list.is_empty() && leading.is_some_and(is_keyword) {
                continue;
            }
            if whole.get(index + 1).is_none_or(|next| next[0].1 > row[3].1) {
                remark = lines.find(|&(_, number)| number == row[3].1).map(|(text, _)| text);
            }
            let name = (leading.map(|word| word.trim_end_matches(':').into()))
                .or_else(|| name_in_remark(after.get(&index)?))
                .or_else(|| name_after(remark.take()?));
            rows.list.push(Row { numbers: row.map(|number| number.0), line, name });
        }
        rows.names_lead =
            mostly_lead && !rows.list.is_empty() && rows.list.iter().all(|row| row.name.is_some());
        // Elite Force writes -1 for a row that plays once, and 0 for one that loops.
        let loops = || rows.list.iter().map(|row| row.numbers[2]);
        if loops().any(|looping| looping == -1.0) && loops().all(|looping| looping <= 0.0) {
            for Row { numbers: [_, count, looping, _], .. } in &mut rows.list {
                *looping = if *looping == 0.0 { count.abs() } else { 0.0 };
            }
        }
        Ok(rows)
    }
}

fn wrong_length(count: usize) -> String {
    format!("found {count} numbers, but a row has 4: first frame, count, loop and fps")
}

/// The name in the comment that ends a line.
pub(crate) fn name_after(line: &str) -> Option<String> {
    let start = ["//", "/*", "#", ";"].iter().filter_map(|mark| line.find(mark)).min()?;
    name_in_remark(line[start..].trim_start_matches(['/', '*', '#', ';']))
}

/// `ATTACK1` in `ATTACK1 (shrink)` and in `ATTACK1 is fast`, but `walk_left` in `walk left`.
fn name_in_remark(remark: &str) -> Option<String> {
    const MOST_WORDS: usize = 3;
    let remark = remark.split(|c: char| !(c.is_alphanumeric() || " \t_-".contains(c))).next()?;
    let words: Vec<_> = remark.split_whitespace().take_while(|word| !word.starts_with('-')).collect();
    let first = words.first().filter(|first| first.starts_with(char::is_alphabetic))?;
    let is_constant = !first.contains(char::is_lowercase) && remark.contains(char::is_lowercase);
    let stands_alone = is_constant || parts_of(first).is_some() || words.len() > MOST_WORDS;
    Some(if stands_alone { (*first).into() } else { words.join("_") })
}

/// As in the game, what follows the digits is ignored. Numbers joined by commas are refused: that would lose some.
fn number(text: &str) -> Option<f32> {
    leading_number(text).filter(|_| {
        !text.split(['/', '\\', '#', ';']).take(1).any(|digits| digits.trim_end_matches(',').contains(','))
    })
}
