//! The arena's keys. They are known by position, so WASD sits in the same place on any layout.

use arena::Input;
use glam::Vec2;
use winit::keyboard::KeyCode;

use crate::play::Command;
use crate::play::editor::{Edit, Kind};

/// The command of a key, if it has one.
pub(super) fn command(key: KeyCode, shift: bool) -> Option<Command> {
    Some(match key {
        KeyCode::KeyB => Command::NextBounds,
        KeyCode::KeyX => Command::ToggleSolid,
        KeyCode::KeyE => Command::ToggleExplanation,
        KeyCode::KeyK => Command::ToggleGhosts,
        KeyCode::KeyI => Command::ToggleInterpolation,
        KeyCode::KeyT => Command::ToggleCamera,
        KeyCode::Equal | KeyCode::NumpadAdd => Command::ZoomIn,
        KeyCode::Minus | KeyCode::NumpadSubtract => Command::ZoomOut,
        KeyCode::KeyP => Command::TogglePause,
        KeyCode::Period => Command::Step,
        KeyCode::KeyO => Command::ToggleSlowMotion,
        KeyCode::KeyM => Command::NextModel,
        KeyCode::KeyN => Command::NextSkin,
        KeyCode::BracketRight => Command::AddBots,
        KeyCode::BracketLeft => Command::RemoveBots,
        KeyCode::KeyH => Command::ToggleKeyList,
        KeyCode::KeyV => Command::OpenViewer,
        KeyCode::Tab => Command::ToggleMenu,
        KeyCode::KeyR => Command::ToggleBuilding,
        KeyCode::KeyU => Command::OpenOffer,
        KeyCode::F11 => Command::ToggleFullScreen,
        KeyCode::F3 => Command::ToggleFrameGraph,
        KeyCode::KeyL if shift => Command::PreviousLesson,
        KeyCode::KeyL => Command::NextLesson,
        KeyCode::Escape => Command::Back,
        _ => return None,
    })
}

/// The further keys of building. A shortcut with Ctrl goes by the `letter` on the key, as in other programs.
pub(super) fn building_command(key: KeyCode, letter: Option<&str>, shift: bool) -> Option<Command> {
    const DIGITS: [KeyCode; 5] =
        [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5];
    Some(match (key, letter.map(str::to_lowercase).as_deref()) {
        (_, Some("s")) if shift => Command::NameLevel,
        (_, Some("s")) => Command::SaveLevel,
        (_, Some("z")) if shift => Command::Edit(Edit::Redo),
        (_, Some("z")) => Command::Edit(Edit::Undo),
        (_, Some("y")) => Command::Edit(Edit::Redo),
        (KeyCode::Delete | KeyCode::Backspace, _) => Command::Edit(Edit::Delete),
        _ => {
            let digit = DIGITS.iter().position(|&digit| digit == key)?;
            Command::Edit(Edit::Add(Kind::ALL[digit]))
        }
    })
}

/// Whether holding a command's key gives it again and again.
pub(super) fn repeats(command: &Command) -> bool {
    use Command::{AddBots, RemoveBots, Step, ZoomIn, ZoomOut};
    matches!(command, ZoomIn | ZoomOut | Step | AddBots | RemoveBots | Command::Edit(Edit::Undo | Edit::Redo))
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
pub(super) struct HeldKeys {
    down: Vec<KeyCode>,
    /// The keys pressed since the last tick, so that a tap shorter than a frame still counts.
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
