//! Work beside the window, on threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

/// Whether [`receive`] waits.
pub const CAN_WAIT: bool = true;
/// A task gets as much stack as a main thread usually has, since the commands do the same work there.
const STACK_BYTES: usize = 8 << 20;

/// Starts `work`. If it cannot start, or if it unwinds, it is dropped.
pub fn spawn(_title: &str, work: impl AsyncFnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let _ = thread.spawn(move || panic::catch_unwind(AssertUnwindSafe(|| pollster::block_on(work()))));
}

pub fn receive<T>(receiver: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(patience)
}

/// Does `work` after each `interval`, beside the window, for as long as the program runs.
pub fn repeat(interval: Duration, mut work: impl FnMut() + Send + 'static) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(interval);
            work();
        }
    });
}
