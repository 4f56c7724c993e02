//! What the browser keeps from one visit to the next: the program's own files, and the newest uploads, which an
//! unsaved level may name.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use js_sys::Array;
use md3::disk;
use wasm_bindgen::prelude::*;

use super::files::STATE_FOLDER;
use super::page::message_of;
use super::uploads;
use crate::platform::terminal;

#[wasm_bindgen(module = "/src/platform/web/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = followState)]
    fn follow_state(folder: &str, callback: &JsValue);
    #[wasm_bindgen(js_name = keepState, catch)]
    fn keep_text(path: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = forgetState)]
    fn forget_text(path: &str);
    /// Keeps a drop in place of any of that name, if there is room.
    #[wasm_bindgen(js_name = keepUploads)]
    pub(super) fn keep_uploads(name: &str, uploads: &Array);
    #[wasm_bindgen(js_name = keptUploads)]
    async fn kept_uploads() -> JsValue;
}

/// Puts all that was kept back on the page's disk, and from then on follows what other tabs keep.
pub(super) async fn restore() {
    let take_up = |path: String, text: Option<String>, milliseconds: f64| match text {
        Some(text) => {
            disk::put(path, text.into(), SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64))
        }
        None => disk::remove(path),
    };
    follow_state(STATE_FOLDER, &Closure::<dyn Fn(String, Option<String>, f64)>::new(take_up).into_js_value());
    for drop in kept_uploads().await.unchecked_into::<Array>() {
        if let Err(error) = uploads::copy_to_disk(drop.unchecked_ref()).await {
            terminal::warn(error);
        }
    }
}

/// The program's own files are all text.
pub(super) fn keep_state(path: &Path, contents: &[u8]) -> io::Result<()> {
    let text = str::from_utf8(contents).map_err(io::Error::other)?;
    keep_text(&path.to_string_lossy(), text).map_err(|thrown| io::Error::other(message_of(&thrown)))
}

pub(super) fn forget_state(path: &Path) {
    forget_text(&path.to_string_lossy());
}
