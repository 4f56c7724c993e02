//! The page as a process: its log, its id, and its end.

use wasm_bindgen::prelude::*;

use crate::platform::exit::interrupted;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = whenClosed)]
    fn when_closed(callback: &JsValue);
}

/// Writes one line to the browser's console.
pub fn log(line: &str) {
    // As the first argument, the line would be read as a format.
    web_sys::console::log_2(&"%s".into(), &line.into());
}

/// A number that tells this page from any other that is open.
pub fn id() -> u32 {
    (js_sys::Math::random() * f64::from(u32::MAX)) as u32
}

pub fn at_the_very_end(work: fn()) {
    work();
}

/// From now on, closing the page or loading it again leads to [`interrupted`].
pub fn handle_endings() {
    when_closed(&Closure::<dyn Fn()>::new(|| interrupted(|| {})).into_js_value());
}
