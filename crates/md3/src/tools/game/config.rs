//! `animation.cfg` as the game reads it: keywords up to the first digit, then every word as a number.

use super::{
    Effect, Fault,
    words::{Ending, Words, text_of},
};
use crate::{
    Animation, Code,
    format::{
        animation::{
            game_rows,
            rows::{MAX_ROWS, REQUIRED_ROWS, Rows},
        },
        text::{Token, leading_number, quoted},
    },
};

const MOST_BYTES: usize = 19_998;
const WRONG_FRAMES: Effect = Effect::degraded("plays the wrong frames");

/// Why the game would not play the rows that the loader read, which are `None` if it failed.
pub(crate) fn fault(bytes: &[u8], meant: Option<&Rows>) -> Option<Fault> {
    if bytes.len() > MOST_BYTES {
        let cause = format!("is {} bytes long, over the limit of {MOST_BYTES}", bytes.len());
        return Some(Fault::new(Code::OverLimit, cause, Effect::FALLBACK).advising("Shorten its comments."));
    }
    let syntax = |cause: String, effect| Fault::new(Code::AnimationSyntax, cause, effect);
    let text = text_of(bytes);
    let Some(words) = row_words(&text) else {
        let effect = if bytes.is_empty() { Effect::FALLBACK } else { Effect::HANG };
        return Some(syntax("no word outside a comment starts with a digit".into(), effect));
    };
    // A word that is no number reads as 0.
    let value = |index: usize, number: f32| if index % 4 == 3 { number } else { number.trunc() };
    let read =
        |index: usize| words.get(index).map(|word| value(index, leading_number(word.text).unwrap_or(0.0)));
    let mut numbers = meant.into_iter().flat_map(game_rows).flat_map(|row| row.numbers).enumerate();
    let first_wrong =
        numbers.find(|&(index, number)| read(index) != Some(value(index, number))).map(|found| found.0);
    let is_cut_short = words.len() < 4 * REQUIRED_ROWS || words.len() % 4 != 0;
    if !is_cut_short && first_wrong.is_none() && meant.is_some() {
        return None;
    }
    let effect = if is_cut_short { Effect::FALLBACK } else { WRONG_FRAMES };
    if let Some(rows) = meant.filter(|rows| rows.goes_by_name()) {
        let fault =
            syntax("its rows go by their names, as in other games, and not by their order".into(), effect);
        let advice = "`pack` writes them in Quake 3's order. For another game, check with `--engine any`.";
        return Some(fault.on_line(rows.list[0].line).advising(advice));
    }
    let stray = words.iter().position(|word| leading_number(word.text).is_none());
    let index = stray.into_iter().chain(first_wrong).min().unwrap_or(words.len());
    let row = Animation::ALL[(index / 4).min(MAX_ROWS - 1)];
    Some(match words.get(index) {
        Some(word) => {
            syntax(format!("{} is read as a number of {row}", quoted(word.text)), effect).on_line(word.line)
        }
        None => syntax(format!("the numbers run out in {row}"), effect).on_line(words[words.len() - 1].line),
    })
}

/// The words that the game takes for rows; `None` if it never finds the first.
fn row_words(text: &str) -> Option<Vec<Token<'_>>> {
    let mut words = Words::new(text, 1, Ending::Space);
    loop {
        let word = words.next()?;
        let values = match &*word.text.to_ascii_lowercase() {
            "sex" | "footsteps" => 1,
            "headoffset" => 3,
            other if other.starts_with(|c: char| c.is_ascii_digit()) => {
                return Some([word].into_iter().chain(words).take(4 * MAX_ROWS).collect());
            }
            _ => 0,
        };
        words.by_ref().take(values).for_each(drop);
    }
}
