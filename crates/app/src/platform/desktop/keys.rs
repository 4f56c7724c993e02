//! What a desktop tells of the keyboard.

use winit::event::KeyEvent;
use winit::keyboard::Key;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::platform::input::Layout;

/// Whether the program hears Ctrl with this letter or, for `None`, with any key, so that it can be held to play.
pub fn owns_control(_letter: Option<char>) -> bool {
    true
}

/// What the key would type with no modifier held.
pub fn without_modifiers(event: &KeyEvent) -> Key {
    event.key_without_modifiers()
}

/// The layout in use. Only an X server, or a Wayland desktop's stand-in for one, can be asked in safe Rust.
pub fn layout() -> Layout {
    #[cfg(target_os = "linux")]
    if let Some(keys) = super::x11::keys() {
        return Layout::complete(keys);
    }
    Layout::default()
}
