//! Waits for a file that another program holds.
//!
//! On Windows, a virus scanner, an indexer or a sync client opens each file that is written, and until it lets go,
//! the file can be neither renamed nor replaced.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(10);
/// Each pause is twice the last, so all of them come to about two and a half seconds.
const MAX_PAUSES: u32 = 8;

// Windows's codes for a file that is held. A rename also gets the first, when its target is open.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

pub fn open(path: &Path) -> io::Result<File> {
    while_held(|| File::open(path), &[SHARING_VIOLATION, LOCK_VIOLATION])
}

pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    while_held(|| fs::copy(from, to).map(drop), &[SHARING_VIOLATION, LOCK_VIOLATION])
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    while_held(|| fs::rename(from, to), &[ACCESS_DENIED, SHARING_VIOLATION, LOCK_VIOLATION])
}

fn while_held<T>(operation: impl FnMut() -> io::Result<T>, windows_codes: &[i32]) -> io::Result<T> {
    retry(operation, if cfg!(windows) { windows_codes } else { &[] }, std::thread::sleep)
}

/// Does `operation`, and tries it again for a while if it fails with one of the system's `codes`.
fn retry<T>(
    mut operation: impl FnMut() -> io::Result<T>,
    codes: &[i32],
    mut pause: impl FnMut(Duration),
) -> io::Result<T> {
    for pauses_so_far in 0..MAX_PAUSES {
        match operation() {
            Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                pause(FIRST_PAUSE * (1 << pauses_so_far))
            }
            outcome => return outcome,
        }
    }
    operation()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Whether an operation that fails with `code` for that many seconds succeeds, and how long that took.
    fn outcome(code: i32, fails_for: f32) -> (bool, f32) {
        let waited = Cell::new(0.0);
        let operation =
            || if waited.get() < fails_for { Err(io::Error::from_raw_os_error(code)) } else { Ok(()) };
        let pause = |pause: Duration| waited.set(waited.get() + pause.as_secs_f32());
        (retry(operation, &[SHARING_VIOLATION], pause).is_ok(), waited.get())
    }

    #[test]
    fn a_held_file_is_waited_for_but_not_for_ever() {
        assert_eq!(outcome(SHARING_VIOLATION, 0.0), (true, 0.0));
        assert!(matches!(outcome(SHARING_VIOLATION, 1.0), (true, 1.0..2.0)));
        assert!(matches!(outcome(SHARING_VIOLATION, 60.0), (false, 2.0..3.0)));
    }

    #[test]
    fn a_full_disk_is_reported_at_once() {
        const DISK_FULL: i32 = 112;
        assert_eq!(outcome(DISK_FULL, 1.0), (false, 0.0));
    }
}
