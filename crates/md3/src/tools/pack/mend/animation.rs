//! An `animation.cfg`, written again as the game needs it.

use crate::{
    Animation, AnimationConfig, Clip,
    format::animation::{
        game_rows,
        rows::{REQUIRED_ROWS, Rows},
    },
    format::text::{Lexer, decode},
    tools::game,
};

/// The decoded text if the game reads that as the loader does; otherwise the keywords and the rows alone.
pub(super) fn mended(bytes: &[u8]) -> Option<String> {
    let text = decode(bytes).ok()?;
    let rows = Rows::of_player(&text).ok()?;
    if game::config::fault(text.as_bytes(), Some(&rows)).is_none() {
        return Some(text);
    }
    let clips = Animation::ALL.into_iter().zip(game_rows(&rows).into_iter().map(|row| row.clip(0.0)));
    let mended = AnimationConfig::write(&keyword_lines(&text), clips, 0);
    // Rows that go by name may be laid out in a way that positions cannot express.
    (required_clips(&mended)? == required_clips(&text)?).then_some(mended)
}

/// Each of the game's keywords that has all its values, on a line of its own.
fn keyword_lines(text: &str) -> String {
    let mut lines = String::new();
    let mut words = Lexer::new(text, 1);
    while let Some(keyword) = words.next() {
        let Some(count) = game::config::value_count(&keyword.text.to_ascii_lowercase()) else { continue };
        let values = words.clone().take(count).filter(|value| value.line == keyword.line);
        let line: Vec<&str> = [keyword].into_iter().chain(values).map(|word| word.text).collect();
        if line.len() == 1 + count {
            lines += &(line.join(" ") + "\n");
        }
    }
    lines
}

fn required_clips(text: &str) -> Option<Vec<Clip>> {
    let config = AnimationConfig::parse(text).ok()?;
    Some(Animation::ALL[..REQUIRED_ROWS].iter().map(|&animation| config.clip(animation)).collect())
}
