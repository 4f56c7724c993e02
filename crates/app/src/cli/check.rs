//! `check`: what is wrong with files, folders and pk3s, and what the game will do about it.

use std::path::{Path, PathBuf};

use md3::Code;
use md3::check::{Finding, Progress, Report, Severity, check_asset};
use serde_json::{Value, json};

use super::flags::AssetFlags;
use super::report::{self, AllowFlags};
use super::{Failure, Outcome, counted};
use crate::content::{Assets, Choice};
use crate::platform::terminal;

#[derive(clap::Args)]
pub(super) struct Command {
    /// Files, folders and pk3s. What they refer to is also sought in --assets [default: the assets themselves]
    #[arg(value_name = "PATH")]
    paths_to_check: Vec<PathBuf>,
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
        let (Report { mut findings, mut notes, .. }, file_count) = self.check(&self.assets.open()?);
        if self.engine == Engine::Any {
            findings.retain(|finding| !finding.only_ioquake3);
            notes.clear();
        }
        let allowed_count =
            findings.extract_if(.., |finding| self.allow.codes.contains(&finding.code)).count();

        if self.json {
            terminal::print_json(&json!({
                "findings": findings.iter().map(report::to_json).collect::<Value>(),
                "notes": notes.iter().map(report::note_to_json).collect::<Value>(),
            }))?;
        } else {
            let checked = format!("Checked {}:", counted(file_count, "file"));
            terminal::print(|out| {
                report::write_findings(out, &findings)?;
                report::write_notes(out, &notes)?;
                report::write_totals(out, &checked, &findings, allowed_count)
            })?;
        }
        let fails = findings.iter().any(|finding| self.strict || finding.severity == Severity::Error);
        if fails { Err(Failure::Findings) } else { Ok(()) }
    }

    /// The report, and the number of files that it covers.
    fn check(&self, assets: &Assets) -> (Report, usize) {
        let (gltfs, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
            self.paths_to_check.iter().partition(|path| md3_import::is_gltf(path) && path.is_file());
        let bar = terminal::progress(0, "files");
        let mut file_count = 0;
        let advance = |progress: Progress<'_>| {
            file_count = progress.total;
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
        };
        let mut report = if self.paths_to_check.is_empty() {
            Report::of_files(&assets.files, advance)
        } else {
            Report::of_paths(&assets.files, &others, advance)
        };
        drop(bar);
        report.findings.extend(gltfs.iter().flat_map(|path| check_gltf(assets, path)));
        (report, file_count + gltfs.len())
    }
}

/// Checks what a glTF file imports as. One that cannot be imported is a finding like any other.
fn check_gltf(assets: &Assets, path: &Path) -> Vec<Finding> {
    let name = path.to_string_lossy();
    match Choice::of(&name).open(assets) {
        Ok(subject) => check_asset(&subject.asset),
        Err(error) => {
            let advice = "Export it again as glTF 2.0, or correct its recipe.";
            let cause = error.message().strip_prefix(&format!("{name}: ")).unwrap_or(error.message());
            vec![Finding::new(Code::BadModel, &name, cause, advice)]
        }
    }
}
