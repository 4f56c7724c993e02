//! The one owner of what is held on the keyboard.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};

use super::{KeyCode, Layout};
use crate::platform::system;

/// A key that has gone down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Press {
    /// `None` for a key that the system cannot place.
    pub position: Option<KeyCode>,
    /// The symbol that it types with the modifiers that are held.
    pub typed: Option<char>,
    /// The symbol that it types with none.
    pub plain: Option<char>,
    pub shift: bool,
    /// Whether Ctrl is held, or Cmd.
    pub control: bool,
    /// Whether the key was down already, and the system is repeating it.
    pub is_repeat: bool,
}

/// It hears every key, whichever screen is shown, so no release is missed.
#[derive(Default)]
pub(crate) struct Keyboard {
    pub layout: Layout,
    modifiers: ModifiersState,
    down: Vec<KeyCode>,
    /// The keys held since they were last taken, so that a tap shorter than a tick still counts.
    tapped: Vec<KeyCode>,
}

impl Keyboard {
    /// Counts a key as held until it is released.
    pub fn hold(&mut self, key: KeyCode) {
        for keys in [&mut self.down, &mut self.tapped] {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
    }

    pub fn release(&mut self, key: KeyCode) {
        self.down.retain(|&held| held != key);
    }

    /// A key counts again only once it is pressed again.
    pub fn release_all(&mut self) {
        self.down.clear();
        self.tapped.clear();
    }

    pub fn is_any_held(&self) -> bool {
        !self.down.is_empty()
    }

    /// The keys that are held, or have been since the last call. One may come twice.
    pub fn take_held(&mut self) -> impl Iterator<Item = KeyCode> {
        self.tapped.drain(..).chain(self.down.iter().copied())
    }

    pub(in crate::platform) fn set_modifiers(&mut self, modifiers: ModifiersState) {
        self.modifiers = modifiers;
    }

    /// The press that `event` is, if it is no release. Each press teaches the layout one key.
    pub(in crate::platform) fn hear(&mut self, event: &KeyEvent) -> Option<Press> {
        let plain_key = system::keys::without_modifiers(event);
        let position = position_of(event.physical_key, &plain_key);
        if !event.state.is_pressed() {
            self.release(position?);
            return None;
        }
        let plain = symbol_of(&plain_key);
        if let Some((position, plain)) = position.zip(plain) {
            self.layout.learn(position, plain, system::keys::layout);
        }
        Some(Press {
            position,
            typed: symbol_of(&event.logical_key),
            plain,
            shift: self.modifiers.shift_key(),
            control: self.modifiers.control_key() || self.modifiers.super_key(),
            is_repeat: event.repeat,
        })
    }
}

fn position_of(physical: PhysicalKey, plain: &Key) -> Option<KeyCode> {
    match (plain, physical) {
        // People move these, often to Caps Lock, and the number pad has an Enter of its own.
        (Key::Named(NamedKey::Escape), _) => Some(KeyCode::Escape),
        (Key::Named(NamedKey::Backspace), _) => Some(KeyCode::Backspace),
        (Key::Named(NamedKey::Enter), _) => Some(KeyCode::Enter),
        (_, PhysicalKey::Code(position)) => Some(position),
        (_, PhysicalKey::Unidentified(_)) => None,
    }
}

fn symbol_of(key: &Key) -> Option<char> {
    let Key::Character(text) = key else { return None };
    text.chars().next()
}
