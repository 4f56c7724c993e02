//! The arena's keys. They are known by position, so WASD sits in the same place on any layout.

use winit::keyboard::KeyCode;

use arena::Input;

/// What a key press asks of the arena, apart from moving the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    NextBounds,
    ToggleSolid,
    ToggleExplanation,
    ToggleGhosts,
    ToggleInterpolation,
    ToggleCamera,
    ZoomIn,
    ZoomOut,
    TogglePause,
    Step,
    ToggleSlowMotion,
    NextModel,
    NextSkin,
    AddBots,
    RemoveBots,
    ToggleKeyList,
    OpenViewer,
    Quit,
}

impl Command {
    pub fn of(key: KeyCode) -> Option<Self> {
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
            KeyCode::Escape => Self::Quit,
            _ => return None,
        })
    }

    /// Whether holding the key does it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::ZoomIn | Self::ZoomOut | Self::Step | Self::AddBots | Self::RemoveBots)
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
