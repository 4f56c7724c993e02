//! Finds the command that a press means, on any layout, and the true name of each command's key.

use std::fmt;

use super::layout::{WRITING_KEYS, capital, us_position};
use super::{KeyCode, Layout, Press};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    /// Whichever key types this. A letter is a capital.
    Symbol(char),
    /// A key that is the same on every layout, such as Tab.
    Named(KeyCode),
}

/// A key, and the modifiers that it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortcut {
    key: Key,
    shift: bool,
    control: bool,
}

impl Shortcut {
    pub const fn symbol(symbol: char) -> Self {
        Self { key: Key::Symbol(symbol), shift: false, control: false }
    }

    pub const fn named(position: KeyCode) -> Self {
        Self { key: Key::Named(position), shift: false, control: false }
    }

    /// With Ctrl, or Cmd.
    pub const fn control(letter: char) -> Self {
        Self { control: true, ..Self::symbol(letter) }
    }

    pub const fn with_shift(self) -> Self {
        Self { shift: true, ..self }
    }

    /// Whether the program hears it. A browser keeps most of its own.
    pub fn is_heard(&self) -> bool {
        match self.key {
            Key::Symbol(letter) if self.control => super::owns_control(Some(letter)),
            _ => true,
        }
    }
}

/// As menus write it, whatever the layout: `Ctrl+Shift+S`.
impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.control {
            f.write_str(if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" })?;
        }
        if self.shift {
            f.write_str("Shift+")?;
        }
        match self.key {
            Key::Symbol(symbol) => write!(f, "{symbol}"),
            Key::Named(position) => write!(f, "{position:?}"),
        }
    }
}

/// A screen's commands, placed on the user's layout.
///
/// A command is on the key that types its symbol. If no key does, or only one that is held to play, another key
/// stands in: the one where a US keyboard has the symbol, or else the first that is free.
pub(crate) struct Keymap<Command: 'static> {
    /// Where a key has two, the one with Shift comes first.
    bindings: &'static [(Shortcut, Command)],
    /// The keys that are held to play.
    controls: Vec<KeyCode>,
    layout: Layout,
    /// Each symbol that has a stand-in, and that key.
    stand_ins: Vec<(char, KeyCode)>,
}

impl<Command> Keymap<Command> {
    pub fn new(bindings: &'static [(Shortcut, Command)], controls: &[KeyCode]) -> Self {
        let mut keymap =
            Self { bindings, controls: controls.into(), layout: Layout::default(), stand_ins: Vec::new() };
        keymap.place_stand_ins();
        keymap
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Places the commands again, if the layout has changed or more of it is known.
    pub fn follow(&mut self, layout: &Layout) {
        if self.layout != *layout {
            self.layout = layout.clone();
            self.place_stand_ins();
        }
    }

    pub fn command(&self, press: &Press) -> Option<&'static Command> {
        if press.control {
            let shortcut = self.with_control(press);
            // Where Ctrl is held to play, the other keys must go on working meanwhile.
            if shortcut.is_some() || !self.controls.contains(&KeyCode::ControlLeft) {
                return shortcut;
            }
        }
        if press.position.is_some_and(|position| self.controls.contains(&position)) {
            return None;
        }
        let stood_for = self.stand_ins.iter().find(|(_, key)| Some(*key) == press.position);
        let symbols = [press.typed, press.plain, stood_for.map(|&(symbol, _)| symbol)];
        let symbols = symbols.into_iter().flatten().map(|symbol| Key::Symbol(capital(symbol)));
        symbols.chain(press.position.map(Key::Named)).find_map(|key| self.bound_to(key, press.shift, false))
    }

    /// As in other programs: by the letter, and by its US position on a layout that has no such letter.
    fn with_control(&self, press: &Press) -> Option<&'static Command> {
        let in_the_us = ('A'..='Z').find(|&letter| us_position(letter) == press.position);
        let letters = [press.plain.map(capital), in_the_us.filter(|&letter| self.is_missing(letter))];
        letters.into_iter().flatten().find_map(|letter| self.bound_to(Key::Symbol(letter), press.shift, true))
    }

    fn bound_to(&self, key: Key, shift: bool, control: bool) -> Option<&'static Command> {
        let fits = |bound: &Shortcut| bound.key == key && bound.control == control && (shift || !bound.shift);
        self.bindings.iter().find(|(bound, _)| fits(bound)).map(|(_, command)| command)
    }

    /// What to call the key of the command that is bound to `symbol`.
    pub fn name(&self, symbol: char) -> String {
        let stand_in = self.stand_ins.iter().find(|&&(other, _)| other == symbol && !symbol.is_ascii_digit());
        stand_in.and_then(|&(_, key)| self.layout.name(&[key])).unwrap_or_else(|| symbol.into())
    }

    fn is_missing(&self, symbol: char) -> bool {
        self.layout.positions_of(symbol).next().is_none() && self.layout.seems_to_lack(symbol)
    }

    fn is_under_a_control(&self, symbol: char) -> bool {
        let positions: Vec<KeyCode> = self.layout.positions_of(symbol).collect();
        !positions.is_empty() && positions.iter().all(|position| self.controls.contains(position))
    }

    /// The symbols that are bound with no Ctrl, each once.
    fn plain_symbols(&self) -> Vec<char> {
        let mut symbols = Vec::new();
        for (shortcut, _) in self.bindings {
            if let Shortcut { key: Key::Symbol(symbol), control: false, .. } = *shortcut
                && !symbols.contains(&symbol)
            {
                symbols.push(symbol);
            }
        }
        symbols
    }

    fn place_stand_ins(&mut self) {
        let symbols = self.plain_symbols();
        let is_free = |key: &KeyCode| {
            let is_unbound = self.layout.plain(*key).is_some_and(|plain| !symbols.contains(&plain));
            is_unbound && !self.controls.contains(key)
        };
        let mut free: Vec<KeyCode> = WRITING_KEYS.into_iter().filter(is_free).collect();
        let mut stand_ins = Vec::new();
        let mut homeless = Vec::new();
        for &symbol in &symbols {
            // The digits are printed on their row even where they need Shift, as in France.
            let is_digit = symbol.is_ascii_digit();
            if !is_digit && !self.is_missing(symbol) && !self.is_under_a_control(symbol) {
                continue;
            }
            match us_position(symbol).filter(|key| is_digit || free.contains(key)) {
                Some(key) => {
                    free.retain(|&other| other != key);
                    stand_ins.push((symbol, key));
                }
                None => homeless.push(symbol),
            }
        }
        stand_ins.extend(homeless.into_iter().zip(free));
        self.stand_ins = stand_ins;
    }
}
