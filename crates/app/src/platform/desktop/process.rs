//! The process: its log, its id, and the signals that end it.

use std::io::Write;
pub use std::process::id;

use crate::platform::exit::interrupted;

/// Writes one line to stderr. If that is closed, there is nobody left to tell.
pub fn log(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Does `work` on a new thread, since this one's locals may be gone.
pub fn at_the_very_end(work: fn()) {
    let _ = std::thread::Builder::new().spawn(work).map(|thread| thread.join());
}

/// From now on, Ctrl+C and the like lead to [`interrupted`].
#[cfg(unix)]
pub fn handle_endings() {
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
pub fn handle_endings() {
    /// What Windows itself ends a program with on Ctrl+C.
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    // It fails only if a handler has been set already.
    let _ = ctrlc::set_handler(|| interrupted(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())));
}
