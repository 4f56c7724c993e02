//! The one way out of the program. However it ends, short of being killed outright, what is unsaved is saved
//! first, and no set of files is left half-written.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::error::Result;
use super::terminal;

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
            // On a new thread, since this one's locals may be gone.
            let _ = std::thread::Builder::new().spawn(save_or_tell).map(|thread| thread.join());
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

fn interrupted(end_process: impl FnOnce()) {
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
    INSTALLED.call_once(install_handlers);
}

#[cfg(unix)]
fn install_handlers() {
    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
    };

    let ending = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    let ignored = ignored_signals();
    let wanted = ending.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        // Once it is caught, SIGXFSZ is only a write that fails, and the writer reports that.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            interrupted(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
}

/// The signals that the parent had ignored, as `nohup` does, with bit 0 for signal 1. They stay ignored.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:")) {
        return u64::from_str_radix(mask.trim(), 16).unwrap_or(0);
    }
    // Only Linux lists them. Elsewhere, having no terminal is the sign of `nohup`.
    let on_terminal = std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    if on_terminal { 0 } else { 1 << (signal_hook::consts::SIGHUP - 1) }
}

#[cfg(windows)]
fn install_handlers() {
    /// What Windows itself ends a program with on Ctrl+C.
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    // It fails only if a handler has been set already.
    let _ = ctrlc::set_handler(|| interrupted(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())));
}
