//! The keyboard and the mouse.
//!
//! A control that is held, such as moving, goes by the key's position. A command goes by the symbol on the key: see
//! [`Keymap`].

mod keyboard;
mod keymap;
mod layout;
mod pointer;
#[cfg(test)]
pub(crate) mod test_layouts;

pub(crate) use keyboard::{Keyboard, Press};
pub(crate) use keymap::{Keymap, Shortcut};
pub(crate) use layout::Layout;
#[cfg(target_family = "wasm")]
pub(super) use layout::WRITING_KEYS;
pub(crate) use pointer::Pointer;
/// A key's position, by the name that it has on a US keyboard.
pub(crate) use winit::keyboard::KeyCode;

pub(crate) use super::system::keys::owns_control;
