//! Everything that is wrong with files, folders and pk3s.
//!
//! An [error](Severity::Error) is something that cannot load. A [warning](Severity::Warning) loads here, but
//! will misbehave here or in the game. Each file is also read by the rules of the real game, OpenArena on
//! ioquake3, and [`Finding::in_game`] says what that will do. Without the feature `images`, images are found but not decoded.
//!
//! ```no_run
//! let base = md3::GameFiles::open("baseq3")?;
//! for finding in md3::check::check_paths(&base, &["my-player.pk3"], |_| {}) {
//!     println!("{finding}\n  {}", finding.advice());
//! }
//! # Ok::<(), md3::Error>(())
//! ```

mod archives;
mod checker;
mod finding;
mod foreign;
mod geometry;
mod images;
mod models;
mod plan;
mod players;
mod scripts;
mod skins;

use std::path::Path;

pub use self::finding::{Finding, Severity};
#[cfg(feature = "images")]
pub(crate) use self::players::near_miss;
use self::{
    checker::Checker,
    finding::Draft,
    plan::{Kind, Plan},
};
pub use crate::tools::game::InGame;
use crate::{Asset, ErrorKind, GameFiles, tools::game::Effect};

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
/// What they refer to is sought in their own game folder, then in `base`, which is not itself checked. Skins
/// for a player that is in neither are tried on the one in another of the paths.
pub fn check_paths(
    base: &GameFiles,
    paths: &[impl AsRef<Path>],
    progress: impl FnMut(Progress<'_>),
) -> Vec<Finding> {
    let mut plan = Plan::default();
    for path in paths {
        plan.add_path(base, path.as_ref(), paths.iter().map(AsRef::as_ref));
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

/// Checks what was mounted last in `files`, seeking what it refers to in all of them.
#[cfg(feature = "images")]
pub(crate) fn check_top(files: &GameFiles) -> Vec<Finding> {
    let mut plan = Plan::default();
    plan.add_names(files.clone().into(), files.top().names());
    run(files, plan, |_| {})
}

fn run(base: &GameFiles, mut plan: Plan, mut progress: impl FnMut(Progress<'_>)) -> Vec<Finding> {
    let mut checker = Checker::new(base);
    for (code, error) in &plan.errors {
        let effect = (error.kind() == ErrorKind::Archive).then_some(Effect::UNSEEN_PACK);
        checker.add(Draft::of_error(*code, error).in_game(effect));
    }
    plan.archive_faults.iter().for_each(|warning| checker.archive_warning(warning));
    plan.archives.iter().for_each(|archive| checker.archive(archive));
    checker
        .own_scripts
        .extend(plan.jobs.iter().filter(|job| job.kind == Kind::Script).map(|job| job.file.clone()));
    // Scripts and images come last, when it is known which of them the models use.
    plan.jobs.sort_by_key(|job| matches!(job.kind, Kind::Script | Kind::Image));
    let total = plan.jobs.len();
    for (done, job) in plan.jobs.iter().enumerate() {
        progress(Progress { done, total, file: &job.name });
        checker.job(job);
    }
    progress(Progress { done: total, total, file: "" });
    checker.finish()
}
