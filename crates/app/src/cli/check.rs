//! `check`: what is wrong with files, folders and pk3s.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use md3::check::{Finding, Progress, Severity, check_files, check_paths};
use serde_json::json;

use super::flags::AssetFlags;
use super::{Failure, Outcome, counted};
use crate::terminal::{self, Lines};

#[derive(clap::Args)]
pub(super) struct Command {
    /// Files, folders and pk3s. What they refer to is also sought in --assets [default: the assets themselves]
    #[arg(value_name = "PATH")]
    checked: Vec<PathBuf>,
    #[command(flatten)]
    assets: AssetFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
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
        let findings = match self.checked.as_slice() {
            [] => check_files(&assets.files, advance),
            paths => check_paths(&assets.files, paths, advance),
        };
        drop(bar);

        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        if self.json {
            terminal::print_json(&json!({ "findings": findings.iter().map(to_json).collect::<Vec<_>>() }))?;
        } else {
            terminal::print(|out| {
                write_findings(out, &findings)?;
                let (files, warnings) = (counted(files, "file"), counted(findings.len() - errors, "warning"));
                writeln!(out, "Checked {files}: {}, {warnings}.", counted(errors, "error"))
            })?;
        }
        if errors > 0 { Err(Failure::Findings) } else { Ok(()) }
    }
}

fn to_json(finding: &Finding) -> serde_json::Value {
    json!({
        "file": finding.file,
        "severity": finding.severity.name(),
        "code": finding.code.name(),
        "message": finding.message,
        "advice": finding.advice(),
    })
}

/// A line for each finding, then the advice for each code once.
fn write_findings(out: &mut Lines, findings: &[Finding]) -> io::Result<()> {
    if findings.is_empty() {
        return Ok(());
    }
    let mut advice = BTreeMap::new();
    for finding in findings {
        writeln!(out, "{finding}")?;
        advice.entry(finding.code.name()).or_insert((0, finding.advice())).0 += 1;
    }
    writeln!(out)?;
    writeln!(out, "What to do")?;
    advice.iter().try_for_each(|(code, (count, advice))| writeln!(out, "  [{code}] x{count}: {advice}"))?;
    writeln!(out)
}
