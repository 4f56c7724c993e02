//! Work beside the window, in turns with it on the page's one thread.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use wasm_bindgen::prelude::*;

/// Whether [`receive`] waits.
pub const CAN_WAIT: bool = false;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = beginBusy)]
    async fn begin_busy(title: &str);
    #[wasm_bindgen(js_name = endBusy)]
    fn end_busy();
    #[wasm_bindgen(js_name = repeat)]
    fn repeat_every(milliseconds: f64, callback: &JsValue);
    /// Lets the page go on for a moment.
    pub(super) async fn pause();
}

/// Starts `work`. Until it first awaits, the window draws nothing, so the browser shows `title` if that takes long.
pub fn spawn(title: &str, work: impl AsyncFnOnce() + 'static) {
    let title = title.to_owned();
    wasm_bindgen_futures::spawn_local(async move {
        begin_busy(&title).await;
        let mut work = pin!(work());
        poll_fn(|context| {
            let state = work.as_mut().poll(context);
            end_busy();
            state
        })
        .await;
    });
}

pub fn receive<T>(receiver: &Receiver<T>, _patience: Duration) -> Result<T, RecvTimeoutError> {
    receiver.try_recv().map_err(|error| match error {
        TryRecvError::Empty => RecvTimeoutError::Timeout,
        TryRecvError::Disconnected => RecvTimeoutError::Disconnected,
    })
}

/// Does `work` after each `interval`, and whenever the page is hidden, since a hidden one may be ended unannounced.
pub fn repeat(interval: Duration, work: impl FnMut() + 'static) {
    repeat_every(interval.as_millis() as f64, &Closure::<dyn FnMut()>::new(work).into_js_value());
}
