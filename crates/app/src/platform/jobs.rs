//! Work that goes on beside the window: it tells how far it is, and can be cancelled.

use std::future::poll_fn;
use std::panic;
use std::pin::pin;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use super::clock::Instant;
use super::error::{Error, Result};
use super::exit::lock;
use super::system::tasks;
pub(crate) use super::system::tasks::repeat;

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Status {
    /// What it is doing, such as `skinning`.
    pub stage: &'static str,
    /// The share of the work that is done, from 0 to 1.
    pub fraction: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Running,
    Cancelled,
    /// It is writing its files or has ended, so it can no longer be cancelled.
    Committed,
}

#[derive(Default)]
struct State {
    status: Option<Status>,
    phase: Phase,
}

/// What a cancelled job unwinds with.
struct Cancelled;

/// The work's side of a [`Job`]. Clones share it. The default one belongs to no job, and is never cancelled.
///
/// A cancelled job stops where it is awaiting, or else by unwinding from its next call here. So the libraries' callbacks
/// need no way to fail, and whatever the work holds is dropped as usual. A browser cannot unwind, and never needs to:
/// nothing can cancel a job there but while it awaits.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<State>>);

impl Progress {
    pub fn report(&self, stage: &'static str, fraction: f32) {
        self.update(|state| state.status = Some(Status { stage, fraction }));
    }

    /// Call this before writing anything. A job that returns from it runs to its end.
    pub fn commit(&self) {
        self.update(|state| state.phase = Phase::Committed);
    }

    async fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        poll_fn(|context| {
            let is_cancelled = lock(&self.0).phase == Phase::Cancelled;
            if is_cancelled { Poll::Ready(None) } else { work.as_mut().poll(context).map(Some) }
        })
        .await
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.0);
        if state.phase == Phase::Cancelled {
            drop(state);
            panic::resume_unwind(Box::new(Cancelled));
        }
        change(&mut state);
    }
}

/// What a [`Job`] can do: `async move |progress| { … }`.
pub(crate) trait Work<T>: AsyncFnOnce(&Progress) -> Result<T> + Send + 'static {}

impl<T, F: AsyncFnOnce(&Progress) -> Result<T> + Send + 'static> Work<T> for F {}

/// Work that is running. Dropping a job cancels it or, if it is too late for that, waits for its end.
pub(crate) struct Job<T> {
    /// What the job is doing, such as "Writing ada.gif".
    pub title: String,
    started: Instant,
    progress: Progress,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// `work` may await the GPU. In a browser, the page goes on only while it does.
    pub fn start(title: String, work: impl Work<T>) -> Self {
        let (sender, outcome) = mpsc::channel();
        let progress = Progress::default();
        let works_progress = progress.clone();
        // Work that cannot start, or that panics, drops the sender, and `wait` reports that.
        tasks::spawn(&title, async move || {
            let Some(outcome) = works_progress.unless_cancelled(work(&works_progress)).await else { return };
            // What the work has made may keep a clone of its progress, and must not be cancelled through it.
            works_progress.commit();
            let _ = sender.send(outcome);
        });
        Self { title, started: Instant::now(), progress, outcome }
    }
}

impl<T> Job<T> {
    /// The outcome, if the job ends within that time. After that, the job is of no more use. A browser never waits.
    pub fn wait(&self, patience: Duration) -> Option<Result<T>> {
        match tasks::receive(&self.outcome, patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::new(format!("{} failed", self.title)))),
        }
    }

    /// [`wait`](Self::wait), and go on waiting for as long as there is no progress to show.
    pub fn wait_until_slow(&self, patience: Duration) -> Option<Result<T>> {
        loop {
            let outcome = self.wait(patience);
            if outcome.is_some() || self.status().is_some() || !tasks::CAN_WAIT {
                return outcome;
            }
        }
    }

    /// [`wait`](Self::wait), with no waiting.
    pub fn poll(&self) -> Option<Result<T>> {
        self.wait(Duration::ZERO)
    }

    /// `None` until the work first reports.
    pub fn status(&self) -> Option<Status> {
        lock(&self.progress.0).status
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Returns whether it was in time. If so, the job writes nothing and has no outcome.
    pub fn cancel(&self) -> bool {
        let mut state = lock(&self.progress.0);
        if state.phase == Phase::Running {
            state.phase = Phase::Cancelled;
        }
        state.phase == Phase::Cancelled
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        if !self.cancel() {
            let _ = tasks::receive(&self.outcome, Duration::MAX);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn a_cancelled_job_stops_at_its_next_report_and_writes_nothing() {
        let (to_test, from_work) = mpsc::channel();
        let (to_work, from_test) = mpsc::channel();
        let job = Job::start("Counting".into(), async move |progress| {
            progress.report("counting", 0.5);
            to_test.send("half way").unwrap();
            let () = from_test.recv().unwrap();
            progress.report("counting", 1.0);
            to_test.send("written").unwrap();
            Ok(())
        });
        assert_eq!(from_work.recv(), Ok("half way"));
        assert_eq!(job.status(), Some(Status { stage: "counting", fraction: 0.5 }));
        assert!(job.poll().is_none());
        drop(job);
        to_work.send(()).unwrap();
        assert!(from_work.recv().is_err());
    }

    #[test]
    fn a_job_that_has_begun_to_write_is_waited_for() {
        let (to_test, from_work) = mpsc::channel();
        let job = Job::start("Writing".into(), async move |progress| {
            progress.commit();
            to_test.send("begun").unwrap();
            std::thread::sleep(Duration::from_millis(50));
            progress.report("writing", 1.0);
            to_test.send("written").unwrap();
            Ok(())
        });
        assert_eq!(from_work.recv(), Ok("begun"));
        assert!(!job.cancel());
        drop(job);
        assert_eq!(from_work.try_recv(), Ok("written"));
    }

    #[test]
    fn a_progress_that_outlives_its_job_cancels_nothing() {
        let job = Job::start("Opening".into(), async |progress| Ok(progress.clone()));
        let kept = job.wait(PATIENCE).unwrap().unwrap();
        drop(job);
        assert!(panic::catch_unwind(|| kept.report("reading", 0.0)).is_ok());
    }

    #[test]
    fn a_panic_is_an_error_that_names_the_job() {
        let job =
            Job::<()>::start("Opening a.glb".into(), async |_| panic::resume_unwind(Box::new("a fault")));
        assert_eq!(job.wait(PATIENCE), Some(Err(Error::new("Opening a.glb failed"))));
    }
}
