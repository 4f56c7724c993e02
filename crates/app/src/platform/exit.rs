//! The one way out of the program. However it ends, short of being killed outright, what is unsaved is saved
//! first, and no set of files is left half-written.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::error::Result;
pub(crate) use super::system::process::id as process_id;
use super::{system, terminal};

type Save = Box<dyn FnOnce() -> Result<()> + Send>;
/// Returns whether the program will now end by itself.
type Stop = Box<dyn FnOnce() -> bool + Send>;

// A signal is the whole process's, and so is what it acts on.
static SAVE: Mutex<Option<Save>> = Mutex::new(None);
static STOP: Mutex<Option<Stop>> = Mutex::new(None);
static WRITING: Mutex<()> = Mutex::new(());

/// Locks even after a panic elsewhere, which must not keep anything from being saved.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work`. A signal that comes meanwhile waits for it to end.
pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    handle_signals();
    let _writing = lock(&WRITING);
    work()
}

/// Saves when it is dropped, unless that has been done.
pub(crate) struct SaveOnExit(());

impl SaveOnExit {
    /// `save` runs once, on any thread: by [`save`], on a signal, on a panic, or when a library ends the process.
    pub fn new(save: impl FnOnce() -> Result<()> + Send + 'static) -> Self {
        // Xlib calls `exit` when the display dies. That unwinds nothing, but it does drop the calling thread's locals.
        thread_local!(static AT_EXIT: SaveOnExit = const { SaveOnExit(()) });
        AT_EXIT.with(|_| {});
        *lock(&SAVE) = Some(Box::new(save));
        handle_signals();
        Self(())
    }
}

impl Drop for SaveOnExit {
    fn drop(&mut self) {
        if lock(&SAVE).is_some() {
            system::process::at_the_very_end(|| _ = save_or_tell());
        }
    }
}

/// Saves what is unsaved, or waits for another thread that is doing so.
pub(crate) fn save() -> Result<()> {
    let mut pending = lock(&SAVE);
    pending.take().map_or(Ok(()), |save| save())
}

/// Returns whether all was saved.
fn save_or_tell() -> bool {
    save().inspect_err(terminal::error).is_ok()
}

/// Has the first signal call `stop`, once all is saved. A second one ends the program regardless.
pub(crate) fn on_signal(stop: impl FnOnce() -> bool + Send + 'static) {
    *lock(&STOP) = Some(Box::new(stop));
    handle_signals();
}

/// Saves, and then ends the program: by its own way out if it has one, or else by `end_process`.
pub(super) fn interrupted(end_process: impl FnOnce()) {
    let is_saved = save_or_tell();
    let ends_by_itself = is_saved && lock(&STOP).take().is_some_and(|stop| stop());
    if !ends_by_itself {
        let _writing = lock(&WRITING);
        end_process();
    }
}

/// From now on, Ctrl+C and the like come through here.
fn handle_signals() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(system::process::handle_endings);
}
