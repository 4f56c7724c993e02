//! Slow work on another thread, and what it has to say when it ends.

use std::thread::JoinHandle;

use md3::check::Finding;

use crate::platform::error::{Error, Result};
use crate::platform::terminal;

/// The slow part of a command.
pub(crate) type Work = Box<dyn FnOnce() -> Result<Report> + Send>;

/// How a command went.
#[derive(Default)]
pub(crate) struct Report {
    pub summary: String,
    pub failed: bool,
    /// What was changed on the way, or is to be minded.
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
}

impl Report {
    /// The report of a success that has nothing more to say.
    pub fn of(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }

    /// The report of a failure, which goes to the terminal too.
    pub fn of_error(error: &Error) -> Self {
        terminal::error(error);
        Self { summary: error.to_string(), failed: true, ..Self::default() }
    }

    /// Whether the report has more to say than fits in the toolbar.
    pub fn needs_reading(&self) -> bool {
        self.failed || !self.notes.is_empty() || !self.findings.is_empty()
    }
}

/// Work that is running. Dropping a job waits for its end, so that quitting loses no file.
pub(crate) struct Job {
    /// What the job is doing, such as "Writing ada.gif…".
    pub doing: String,
    /// The job's thread, until it has been joined.
    thread: Option<JoinHandle<Report>>,
}

impl Job {
    pub fn start(doing: String, work: Work) -> Self {
        let thread = std::thread::spawn(|| work().unwrap_or_else(|error| Report::of_error(&error)));
        Self { doing, thread: Some(thread) }
    }

    /// Gives the report once, when there is one.
    pub fn take_report(&mut self) -> Option<Report> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        let after_a_panic = |_| Report::of_error(&Error::new(format!("{} failed", self.doing)));
        Some(thread.join().unwrap_or_else(after_a_panic))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            // A failure has been printed already, and there is no window left to show it in.
            let _ = thread.join();
        }
    }
}
