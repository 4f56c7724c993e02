//! `animation.cfg` as the game reads it: keywords up to the first digit, then every word as a number.

use super::{
    Effect, Fault,
    words::{Ending, Words, text_of},
};
use crate::{
    Animation, Code,
    format::animation::{
        game_rows,
        rows::{MAX_ROWS, REQUIRED_ROWS, Rows},
    },
    format::text::{Token, leading_number, quoted},
};

const MAX_BYTES: usize = 19_998;
/// The first frame, the count, the looping frames and the fps.
const ROW_LENGTH: usize = 4;

/// Why the game would not play the rows that the loader read, which are `None` if it failed.
pub(crate) fn fault(bytes: &[u8], meant: Option<&Rows>) -> Option<Fault> {
    if bytes.len() > MAX_BYTES {
        let cause = format!("is {} bytes long, over the limit of {MAX_BYTES}", bytes.len());
        return Some(Fault::new(Code::OverLimit, cause, Effect::FALLBACK).advising("Shorten its comments."));
    }
    let text = text_of(bytes);
    let Some(words) = row_words(&text) else {
        let effect = if bytes.is_empty() { Effect::FALLBACK } else { Effect::HANG };
        return Some(Fault::new(
            Code::AnimationSyntax,
            "no word outside a comment starts with a digit",
            effect,
        ));
    };
    let first_wrong = meant.and_then(|rows| first_wrong_number(&words, rows));
    let is_cut_short = words.len() < ROW_LENGTH * REQUIRED_ROWS || !words.len().is_multiple_of(ROW_LENGTH);
    if meant.is_some() && first_wrong.is_none() && !is_cut_short {
        return None;
    }
    let effect = if is_cut_short { Effect::FALLBACK } else { Effect::degraded("plays the wrong frames") };
    let fault = |cause: &str, line: usize| Fault::new(Code::AnimationSyntax, cause, effect).on_line(line);
    if let Some(rows) = meant.filter(|rows| rows.goes_by_name()) {
        let cause = "its rows go by their names, as in other games, and not by their order";
        let advice = "`pack` writes them in Quake 3's order. For another game, check with `--engine any`.";
        return Some(fault(cause, rows.list[0].line).advising(advice));
    }
    let first_stray = words.iter().position(|word| leading_number(word.text).is_none());
    let index = first_stray.into_iter().chain(first_wrong).min().unwrap_or(words.len());
    let row = Animation::ALL[(index / ROW_LENGTH).min(MAX_ROWS - 1)];
    Some(match words.get(index) {
        Some(word) => fault(&format!("{} is read as a number of {row}", quoted(word.text)), word.line),
        None => fault(&format!("the numbers run out in {row}"), words[words.len() - 1].line),
    })
}

/// The number of values that follow a keyword, which is in lower case.
pub(crate) fn value_count(keyword: &str) -> Option<usize> {
    match keyword {
        "fixedlegs" | "fixedtorso" => Some(0),
        "sex" | "footsteps" => Some(1),
        "headoffset" => Some(3),
        _ => None,
    }
}

/// The words that the game takes for rows; `None` if it never finds the first.
fn row_words(text: &str) -> Option<Vec<Token<'_>>> {
    let mut words = Words::new(text, 1, Ending::Space);
    loop {
        let word = words.next()?;
        if word.text.starts_with(|first: char| first.is_ascii_digit()) {
            return Some([word].into_iter().chain(words).take(ROW_LENGTH * MAX_ROWS).collect());
        }
        for _ in 0..value_count(&word.text.to_ascii_lowercase()).unwrap_or(0) {
            words.next();
        }
    }
}

/// The index of the first word that the game does not read as the number that was meant there.
fn first_wrong_number(words: &[Token<'_>], meant: &Rows) -> Option<usize> {
    let meant_numbers = game_rows(meant).into_iter().flat_map(|row| row.numbers);
    meant_numbers.enumerate().position(|(index, meant)| {
        // Only the fps may have a fraction, and a word that is no number reads as 0.
        let is_fps = index % ROW_LENGTH == ROW_LENGTH - 1;
        let as_kept = |number: f32| if is_fps { number } else { number.trunc() };
        let read = words.get(index).map(|word| leading_number(word.text).unwrap_or(0.0));
        read.map(as_kept) != Some(as_kept(meant))
    })
}
