//! `check`: what is wrong with files, folders and pk3s, and what the game will do about it.

use std::path::PathBuf;

use md3::check::{Progress, Severity, check_asset, check_files, check_paths};
use serde_json::json;

use super::flags::AssetFlags;
use super::report::{self, AllowFlags};
use super::{Failure, Outcome, counted};
use crate::platform::terminal;

#[derive(clap::Args)]
pub(super) struct Command {
    /// Files, folders and pk3s. What they refer to is also sought in --assets [default: the assets themselves]
    #[arg(value_name = "PATH")]
    checked: Vec<PathBuf>,
    #[command(flatten)]
    assets: AssetFlags,
    /// Exit with 1 on any finding, and not only on an error
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    allow: AllowFlags,
    /// The engine that the files are for
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Engine {
    /// Quake 3 and OpenArena
    #[default]
    Ioquake3,
    /// Leave out what only ioquake3 minds
    Any,
}

impl Command {
    pub fn run(self) -> Outcome {
        let assets = self.assets.open()?;
        let (bar, mut files) = (terminal::progress(0, "files"), 0);
        let advance = |progress: Progress<'_>| {
            files = progress.total;
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
        };
        let (imports, paths): (Vec<_>, Vec<_>) =
            self.checked.iter().partition(|path| md3_import::is_gltf(path) && path.is_file());
        let mut findings = match self.checked.as_slice() {
            [] => check_files(&assets.files, advance),
            _ => check_paths(&assets.files, &paths, advance),
        };
        drop(bar);
        for path in imports {
            findings.extend(check_asset(
                &crate::content::Choice::of(&path.to_string_lossy()).open(&assets)?.asset,
            ));
            files += 1;
        }
        findings.retain(|finding| self.engine == Engine::Ioquake3 || !finding.only_ioquake3);
        let allowed = self.allow.remove_from(&mut findings);

        if self.json {
            terminal::print_json(
                &json!({ "findings": findings.iter().map(report::to_json).collect::<Vec<_>>() }),
            )?;
        } else {
            let checked = format!("Checked {}:", counted(files, "file"));
            terminal::print(|out| {
                report::write_findings(out, &findings)?;
                report::write_totals(out, &checked, &findings, allowed)
            })?;
        }
        let fails = findings.iter().any(|finding| self.strict || finding.severity == Severity::Error);
        if fails { Err(Failure::Findings) } else { Ok(()) }
    }
}
