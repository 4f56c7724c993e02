//! What a browser tells of the keyboard, and which keys it keeps.

use wasm_bindgen::prelude::*;
use winit::event::KeyEvent;
use winit::keyboard::{Key, NativeKey};

use crate::platform::input::{Layout, WRITING_KEYS};

/// The letters that the page takes with Ctrl or Cmd: to save, open, undo and redo. All others stay the browser's.
const CONTROL_LETTERS: &str = "SOZY";

#[wasm_bindgen(module = "/src/platform/web/keys.js")]
extern "C" {
    #[wasm_bindgen(js_name = shareKeys)]
    async fn share_keys(control_letters: &str);
    #[wasm_bindgen(js_name = isLastKeyPlain)]
    fn is_last_key_plain() -> bool;
    #[wasm_bindgen(js_name = symbolAt)]
    fn symbol_at(code: &str) -> Option<String>;
}

/// From now on, the window does not hear the browser's own shortcuts.
pub(super) async fn start() {
    share_keys(CONTROL_LETTERS).await;
}

/// Whether the program hears Ctrl with this letter or, for `None`, with any key, so that it can be held to play.
/// Here Ctrl and W would close the tab, which no page can prevent.
pub fn owns_control(letter: Option<char>) -> bool {
    letter.is_some_and(|letter| CONTROL_LETTERS.contains(letter))
}

/// What the key would type with no modifier held, if that can be told.
pub fn without_modifiers(event: &KeyEvent) -> Key {
    match &event.logical_key {
        Key::Character(_) if !is_last_key_plain() => Key::Unidentified(NativeKey::Unidentified),
        key => key.clone(),
    }
}

/// What each key types by itself, in the browsers that tell.
pub fn layout() -> Layout {
    let mut layout = Layout::default();
    for position in WRITING_KEYS {
        // winit names the positions as browsers do.
        if let Some(symbol) = symbol_at(&format!("{position:?}")).and_then(|text| text.chars().next()) {
            layout.learn(position, symbol, Layout::default);
        }
    }
    layout
}
