//! `pack`: a folder as a pk3 that the game takes.

use std::path::PathBuf;

use md3::check::Finding;
use serde_json::json;

use super::flags::AssetFlags;
use super::report::{self, AllowFlags};
use super::{Failure, Outcome, counted};
use crate::platform::error::Error;
use crate::platform::files;
use crate::platform::output::{Kind, Output, Replace};
use crate::platform::terminal::{self, Tone};

#[derive(clap::Args)]
pub(super) struct Command {
    /// A game folder, or a player's folder. It is never changed
    folder: PathBuf,
    /// The pk3 to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    allow: AllowFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        if files::extension(&self.out) != "pk3" {
            return Err(Failure::Usage(format!("{}: --out must end in .pk3", self.out.display())));
        }
        let mut file = Output::open(&self.out, Replace::Older(Kind::PK3))?;
        let mut pack = md3::pack::pack(&self.assets.open()?.files, &self.folder)?;
        self.allow.remove_from(&mut pack.findings);
        let failures = pack.findings.iter().filter(|finding| Finding::is_failure(finding)).count();
        if failures == 0 {
            file.write(&pack.pk3)?;
        }

        if self.json {
            let changes = pack
                .changes
                .iter()
                .map(|change| json!({ "file": change.name, "change": change.description }));
            terminal::print_json(&json!({
                "written": failures == 0,
                "files": pack.names,
                "changes": changes.collect::<Vec<_>>(),
                "findings": pack.findings.iter().map(report::to_json).collect::<Vec<_>>(),
            }))?;
        } else {
            terminal::print(|out| {
                let heading =
                    if failures == 0 { "Changed in the pk3" } else { "Would be changed in the pk3" };
                report::write_changes(out, heading, &pack.changes)?;
                report::write_findings(out, &pack.findings)?;
                let size =
                    format!("{}, {} KiB.", counted(pack.names.len(), "file"), pack.pk3.len().div_ceil(1024));
                let wrote = format!("Wrote {}:", self.out.display());
                if failures == 0 {
                    out.paragraph([0, 2], &[(Tone::Good, &wrote), (Tone::Plain, &size)])
                } else {
                    Ok(())
                }
            })?;
        }
        if failures > 0 {
            let cause =
                format!("was not written: {} would still fail in the game", counted(failures, "thing"));
            let advice = "If the game has what is missing, give its folder with --assets. --allow CODE packs it as it is.";
            return Err(Error::in_file(&self.out, cause).with_advice(advice).into());
        }
        Ok(())
    }
}
