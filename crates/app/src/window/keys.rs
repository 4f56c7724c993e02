//! The arena's keys. They are known by position, so WASD sits in the same place on any layout.

use arena::Input;
use glam::Vec2;
use winit::keyboard::KeyCode;

use crate::play::Command;
use crate::play::editor::{Edit, Kind};

impl Command {
    pub fn of(key: KeyCode, shift: bool) -> Option<Self> {
        Some(match key {
            KeyCode::KeyB => Self::NextBounds,
            KeyCode::KeyX => Self::ToggleSolid,
            KeyCode::KeyE => Self::ToggleExplanation,
            KeyCode::KeyK => Self::ToggleGhosts,
            KeyCode::KeyI => Self::ToggleInterpolation,
            KeyCode::KeyT => Self::ToggleCamera,
            KeyCode::Equal | KeyCode::NumpadAdd => Self::ZoomIn,
            KeyCode::Minus | KeyCode::NumpadSubtract => Self::ZoomOut,
            KeyCode::KeyP => Self::TogglePause,
            KeyCode::Period => Self::Step,
            KeyCode::KeyO => Self::ToggleSlowMotion,
            KeyCode::KeyM => Self::NextModel,
            KeyCode::KeyN => Self::NextSkin,
            KeyCode::BracketRight => Self::AddBots,
            KeyCode::BracketLeft => Self::RemoveBots,
            KeyCode::KeyH => Self::ToggleKeyList,
            KeyCode::KeyV => Self::OpenViewer,
            KeyCode::Tab => Self::ToggleMenu,
            KeyCode::KeyR => Self::ToggleBuilding,
            KeyCode::F11 => Self::ToggleFullScreen,
            KeyCode::F3 => Self::ToggleFrameGraph,
            KeyCode::KeyL if shift => Self::PreviousLesson,
            KeyCode::KeyL => Self::NextLesson,
            KeyCode::Escape => Self::Back,
            _ => return None,
        })
    }

    /// The further keys of building. Those with Ctrl go by the `letter` on the key, as they do in other programs.
    pub fn of_builder(key: KeyCode, letter: Option<&str>, shift: bool) -> Option<Self> {
        let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5];
        Some(Self::Edit(match (key, letter.map(str::to_lowercase).as_deref()) {
            (_, Some("z")) if shift => Edit::Redo,
            (_, Some("z")) => Edit::Undo,
            (_, Some("y")) => Edit::Redo,
            (_, Some("s")) => Edit::Save,
            (KeyCode::Delete | KeyCode::Backspace, _) => Edit::Delete,
            _ => Edit::Add(Kind::ALL[digits.iter().position(|&digit| digit == key)?]),
        }))
    }

    /// Whether holding the key does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(
            self,
            Self::ZoomIn
                | Self::ZoomOut
                | Self::Step
                | Self::AddBots
                | Self::RemoveBots
                | Self::Edit(Edit::Undo | Edit::Redo)
        )
    }
}

fn input_of(key: KeyCode) -> Input {
    match key {
        KeyCode::KeyW | KeyCode::ArrowUp => Input::UP,
        KeyCode::KeyS | KeyCode::ArrowDown => Input::DOWN,
        KeyCode::KeyA | KeyCode::ArrowLeft => Input::LEFT,
        KeyCode::KeyD | KeyCode::ArrowRight => Input::RIGHT,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Input::WALK,
        KeyCode::KeyC => Input::CROUCH,
        KeyCode::Space => Input::JUMP,
        KeyCode::ControlLeft | KeyCode::ControlRight | KeyCode::KeyQ => Input::STRAFE,
        KeyCode::KeyF | KeyCode::Enter => Input::FIRE,
        KeyCode::KeyG => Input::GESTURE,
        _ => Input::NONE,
    }
}

/// The way that the direction keys in `held` point.
pub(super) fn direction_of(held: Input) -> Vec2 {
    let axis = |plus, minus| f32::from(i8::from(held.contains(plus)) - i8::from(held.contains(minus)));
    Vec2::new(axis(Input::RIGHT, Input::LEFT), axis(Input::UP, Input::DOWN))
}

/// The keys that the menu takes while it is open. The others play on.
pub(super) fn is_for_menu(key: KeyCode) -> bool {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space};
    matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Enter | Space)
}

/// The keys that move the player.
#[derive(Default)]
pub(crate) struct HeldKeys {
    down: Vec<KeyCode>,
    /// Pressed since the last tick: a tap shorter than a frame still counts.
    tapped: Vec<KeyCode>,
}

impl HeldKeys {
    pub fn set(&mut self, key: KeyCode, pressed: bool) {
        self.down.retain(|&held| held != key);
        if pressed {
            self.down.push(key);
            self.tapped.retain(|&tapped| tapped != key);
            self.tapped.push(key);
        }
    }

    /// A window that loses focus never hears the releases.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    pub fn is_any_down(&self) -> bool {
        !self.down.is_empty()
    }

    pub fn next_input(&mut self) -> Input {
        self.tapped
            .drain(..)
            .chain(self.down.iter().copied())
            .fold(Input::NONE, |input, key| input | input_of(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_lasts_one_tick() {
        let mut keys = HeldKeys::default();
        keys.set(KeyCode::KeyF, true);
        keys.set(KeyCode::KeyF, false);
        assert_eq!([keys.next_input(), keys.next_input()], [Input::FIRE, Input::NONE]);
    }

    #[test]
    fn a_direction_is_held_until_both_its_keys_are_up() {
        let mut keys = HeldKeys::default();
        keys.set(KeyCode::KeyD, true);
        keys.set(KeyCode::ArrowRight, true);
        keys.next_input();
        keys.set(KeyCode::KeyD, false);
        assert_eq!(keys.next_input(), Input::RIGHT);
        keys.release_all();
        assert_eq!(keys.next_input(), Input::NONE);
    }
}
