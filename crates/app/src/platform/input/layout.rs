//! What the user's keys type.

use std::collections::BTreeMap;

use super::KeyCode::{self, *};
use crate::platform::system;

/// The keys that layouts differ in, row by row.
#[rustfmt::skip]
pub(in crate::platform) const WRITING_KEYS: [KeyCode; 48] = [
    KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight,
    KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backslash,
    KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash,
    Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal,
    IntlBackslash,
];
/// What those keys have on them in the US, as far as it has them.
const US_SYMBOLS: &str = "QWERTYUIOP[]ASDFGHJKL;'\\ZXCVBNM,./`1234567890-=";

/// Where a US keyboard has a symbol.
pub(super) fn us_position(symbol: char) -> Option<KeyCode> {
    let unshifted = if symbol == '+' { '=' } else { symbol };
    US_SYMBOLS.find(unshifted).map(|index| WRITING_KEYS[index])
}

fn us_symbol(position: KeyCode) -> Option<char> {
    US_SYMBOLS.chars().nth(WRITING_KEYS.iter().position(|&key| key == position)?)
}

/// A symbol as it is printed on a key. Turkish `ı` and `i` are both `I`, and German `ß` stays as it is.
pub(super) fn capital(symbol: char) -> char {
    let mut capitals = symbol.to_uppercase();
    if capitals.len() == 1 { capitals.next().unwrap_or(symbol) } else { symbol }
}

/// What one key types, in capitals.
#[derive(Clone, Debug, Default, PartialEq)]
struct Legend {
    /// `None` for a dead key, which types nothing by itself.
    plain: Option<char>,
    /// With Shift or AltGr.
    modified: Vec<char>,
}

/// A keyboard's layout, as far as it is known. Where the system does not tell, it is learnt from the keys pressed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    legends: BTreeMap<KeyCode, Legend>,
    /// Whether the system has told of every key.
    is_complete: bool,
}

impl Layout {
    /// Each key comes with what it types at each level, the plain one first.
    #[cfg(any(test, target_os = "linux"))]
    pub(in crate::platform) fn complete(
        keys: impl IntoIterator<Item = (KeyCode, Vec<Option<char>>)>,
    ) -> Self {
        let mut legends = BTreeMap::new();
        for (position, levels) in keys.into_iter().filter(|(position, _)| WRITING_KEYS.contains(position)) {
            let mut levels = levels.into_iter().map(|symbol| symbol.map(capital));
            legends.insert(
                position,
                Legend { plain: levels.next().flatten(), modified: levels.flatten().collect() },
            );
        }
        Self { legends, is_complete: true }
    }

    /// Notes what a key has just typed. If that is not what it was known to type, the user has switched layouts.
    pub(in crate::platform) fn learn(
        &mut self,
        position: KeyCode,
        plain: char,
        ask_the_system: impl FnOnce() -> Self,
    ) {
        if !WRITING_KEYS.contains(&position) {
            return;
        }
        let plain = capital(plain);
        let is_wrong = |layout: &Self| layout.plain(position).is_some_and(|known| known != plain);
        if is_wrong(self) {
            *self = Some(ask_the_system()).filter(|told| !is_wrong(told)).unwrap_or_default();
        }
        self.legends.entry(position).or_default().plain = Some(plain);
    }

    /// Takes up a layout that was switched to while another window had the keys.
    pub(in crate::platform) fn refresh(&mut self) {
        let told = system::keys::layout();
        if !told.legends.is_empty() {
            *self = told;
        }
    }

    pub(super) fn plain(&self, position: KeyCode) -> Option<char> {
        self.legends.get(&position)?.plain
    }

    /// The keys that are known to type a symbol. A letter counts only if it needs no modifier.
    pub(super) fn positions_of(&self, symbol: char) -> impl Iterator<Item = KeyCode> {
        let types_it = move |legend: &Legend| {
            legend.plain == Some(symbol) || (!symbol.is_alphabetic() && legend.modified.contains(&symbol))
        };
        self.legends.iter().filter(move |(_, legend)| types_it(legend)).map(|(&position, _)| position)
    }

    /// Whether a symbol that no key is known to type should be taken to be missing. While keys are still being
    /// learnt, the sign of that is another alphabet's letter in its place.
    pub(super) fn seems_to_lack(&self, symbol: char) -> bool {
        let in_its_place = us_position(symbol).and_then(|position| self.plain(position));
        self.is_complete || in_its_place.is_some_and(|other| !other.is_ascii())
    }

    /// What to call a run of keys on the screen, such as `ZQSD`; `None` until all are known.
    ///
    /// A keyboard for another alphabet has the US symbols on it too, and Russian `К` looks like a key that it is not.
    /// So such keys get both names, as in `R/К`.
    pub fn name(&self, positions: &[KeyCode]) -> Option<String> {
        const FIRST_NOT_LATIN: char = '\u{370}';
        /// The interface's font has Greek and Cyrillic, and no alphabet after them.
        const LAST_IN_THE_FONT: char = '\u{4ff}';

        let own: String = positions.iter().map(|&position| self.plain(position)).collect::<Option<_>>()?;
        let in_the_us: String = positions.iter().filter_map(|&position| us_symbol(position)).collect();
        Some(match own.chars().max()? {
            ..FIRST_NOT_LATIN => own,
            FIRST_NOT_LATIN..=LAST_IN_THE_FONT => format!("{in_the_us}/{own}"),
            _ => in_the_us,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_layouts::{FRENCH, RUSSIAN, US};
    use super::*;

    const WASD: [KeyCode; 4] = [KeyW, KeyA, KeyS, KeyD];

    #[test]
    fn keys_are_named_once_they_have_been_pressed() {
        let mut layout = Layout::default();
        for (position, plain) in WASD.into_iter().zip("zqsd".chars()) {
            assert_eq!(layout.name(&WASD), None);
            layout.learn(position, plain, Layout::default);
        }
        assert_eq!(layout.name(&WASD).unwrap(), "ZQSD");
    }

    #[test]
    fn a_key_that_types_something_new_shows_that_the_layout_was_switched() {
        let mut layout = US.layout();
        layout.learn(KeyR, 'к', || RUSSIAN.layout());
        assert_eq!(layout.name(&WASD).unwrap(), "WASD/ЦФЫВ");

        // The system's answer is not believed against the keys themselves.
        layout.learn(KeyW, 'w', || FRENCH.layout());
        assert_eq!([layout.name(&[KeyW]), layout.name(&[KeyA])], [Some("W".into()), None]);
    }
}
