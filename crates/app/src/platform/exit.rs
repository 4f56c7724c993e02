//! The one way out of the program. However it ends, short of being killed outright, what is unsaved is saved
//! first, and no file is left half-written.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::platform::error::Result;
use crate::platform::terminal;

type Save = Box<dyn FnOnce() -> Result<()> + Send>;
/// Returns whether the program will now end by itself.
type Stop = Box<dyn FnOnce() -> bool + Send>;

static SAVE: Mutex<Option<Save>> = Mutex::new(None);
static STOP: Mutex<Option<Stop>> = Mutex::new(None);
static WRITING: Mutex<()> = Mutex::new(());

/// A panic elsewhere must not keep anything from being saved.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A signal that comes during `work` waits for it to end.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _writing = lock(&WRITING);
    work()
}

/// Saves when it is dropped, unless that has been done.
pub(crate) struct Unsaved(());

impl Unsaved {
    /// `save` runs once, on any thread: by [`save`], on a signal, on a panic, or when a library ends the process.
    pub fn new(save: impl FnOnce() -> Result<()> + Send + 'static) -> Self {
        // Xlib calls `exit` when the display dies. That unwinds nothing, but it does drop the calling thread's locals.
        thread_local!(static AT_EXIT: Unsaved = const { Unsaved(()) });
        AT_EXIT.with(|_| {});
        *lock(&SAVE) = Some(Box::new(save));
        handle_signals();
        Self(())
    }
}

impl Drop for Unsaved {
    fn drop(&mut self) {
        if lock(&SAVE).is_some() {
            // On a new thread, since this one's locals may be gone.
            let _ = std::thread::Builder::new().spawn(save_or_tell).map(|thread| thread.join());
        }
    }
}

/// Saves what is unsaved, or waits for another thread that is doing so.
pub(crate) fn save() -> Result<()> {
    let mut unsaved = lock(&SAVE);
    unsaved.take().map_or(Ok(()), |save| save())
}

fn save_or_tell() -> bool {
    save().inspect_err(terminal::error).is_ok()
}

/// Has the first signal call `stop`, once all is saved. A second one ends the program regardless.
pub(crate) fn on_signal(stop: impl FnOnce() -> bool + Send + 'static) {
    *lock(&STOP) = Some(Box::new(stop));
    handle_signals();
}

fn interrupted(end_process: impl FnOnce()) {
    if !(save_or_tell() && lock(&STOP).take().is_some_and(|stop| stop())) {
        uninterrupted(end_process);
    }
}

/// From now on, Ctrl+C and the like come through here.
pub(crate) fn handle_signals() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(install_handlers);
}

#[cfg(unix)]
fn install_handlers() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use std::io::IsTerminal;

    // A signal that the parent had ignored, as `nohup` does, stays ignored. Only Linux lists those; elsewhere,
    // having no terminal is the sign of `nohup`.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listed =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let on_terminal = std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    let ignored = listed.unwrap_or(u64::from(!on_terminal) << (SIGHUP - 1));
    let wanted =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            interrupted(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
}

#[cfg(windows)]
fn install_handlers() {
    /// What Windows itself ends a program with on Ctrl+C.
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    // It fails only if a host program has a handler already.
    let _ = ctrlc::set_handler(|| interrupted(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())));
}
