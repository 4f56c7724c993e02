//! Everything that is wrong with files, folders and pk3s.
//!
//! An [error](Severity::Error) is something that cannot load. A [warning](Severity::Warning) loads here, but
//! will misbehave here or in the game. Without the feature `images`, images are found but not decoded.
//!
//! ```no_run
//! let base = md3::GameFiles::open("baseq3")?;
//! for finding in md3::check::check_paths(&base, &["my-player.pk3"], |_| {}) {
//!     println!("{finding}\n  {}", finding.advice());
//! }
//! # Ok::<(), md3::Error>(())
//! ```

mod checker;
mod geometry;
mod plan;

use std::{fmt, path::Path};

use self::{checker::Checker, plan::Plan};
use crate::{Asset, Code, GameFiles};

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It cannot load.
    Error,
    /// It loads, but will misbehave.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The file. A pk3's entry is `archive.pk3:entry`.
    pub file: String,
    /// How bad it is.
    pub severity: Severity,
    /// What kind of thing it is.
    pub code: Code,
    /// The place and the cause.
    pub message: String,
}

impl Finding {
    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        self.code.advice()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]: {}", self.file, self.severity, self.code, self.message)
    }
}

/// How far a check has come. It is reported before each file, and once at the end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The number of files checked.
    pub done: usize,
    /// The number of files in all.
    pub total: usize,
    /// The name of the next; empty at the end.
    pub file: &'a str,
}

/// Checks files, folders and pk3s on disk. Findings are sorted by file, and none is repeated.
///
/// What they refer to is sought in their own game folder, then in `base`, which is not itself checked.
pub fn check_paths(
    base: &GameFiles,
    paths: &[impl AsRef<Path>],
    progress: impl FnMut(Progress<'_>),
) -> Vec<Finding> {
    let mut plan = Plan::default();
    for path in paths {
        plan.add_path(base, path.as_ref());
    }
    run(base, plan, progress)
}

/// Checks everything in `files`, except what a later file of the same name hides.
pub fn check_files(files: &GameFiles, progress: impl FnMut(Progress<'_>)) -> Vec<Finding> {
    let mut plan = Plan::default();
    plan.add_files(files);
    run(files, plan, progress)
}

/// Checks one asset as it was opened: its models, its current skin, and the materials that those use.
pub fn check_asset(asset: &Asset) -> Vec<Finding> {
    let mut checker = Checker::new(asset.files());
    checker.asset(asset);
    checker.finish()
}

fn run(base: &GameFiles, plan: Plan, mut progress: impl FnMut(Progress<'_>)) -> Vec<Finding> {
    let mut checker = Checker::new(base);
    plan.errors.iter().for_each(|(code, error)| checker.error(*code, error));
    plan.archive_faults.iter().for_each(|warning| checker.warning(warning, ""));
    let total = plan.jobs.len();
    for (done, job) in plan.jobs.iter().enumerate() {
        progress(Progress { done, total, file: &job.name });
        checker.job(job);
    }
    progress(Progress { done: total, total, file: "" });
    checker.finish()
}
