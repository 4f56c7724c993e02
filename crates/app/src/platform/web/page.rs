//! The page round the window: how the program starts in it, and the words that it shows when there is no picture.

use wasm_bindgen::prelude::*;

use super::{keys, storage};
use crate::platform::error::{Error, Result};
use crate::platform::terminal;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    /// Shows text in place of the picture.
    pub fn tell(text: &str);
    /// The part of the page's address after `?`.
    fn link() -> String;
}

/// Runs `program` with the page's link, once the files of earlier visits are back.
pub fn start(program: impl AsyncFnOnce(&str) -> Result<()> + 'static) {
    std::panic::set_hook(Box::new(|info| {
        fail(&Error::new(info).with_advice("That is a fault in MD3 Arena. Load the page again to go on."));
    }));
    wasm_bindgen_futures::spawn_local(async move {
        storage::restore().await;
        keys::start().await;
        if let Err(error) = program(&link()).await {
            fail(&error);
        }
    });
}

/// Lets the browser draw the page, in the midst of long work.
pub async fn let_draw() {
    super::tasks::pause().await;
}

pub(super) fn fail(error: &Error) {
    terminal::error(error);
    tell(&format!("Error: {error}"));
}

/// The words of what a browser has thrown.
pub(super) fn message_of(thrown: &JsValue) -> String {
    js_sys::Error::unchecked_from_js_ref(thrown).to_string().into()
}
