//! `pack`: a folder as a pk3 that the game takes.

use std::io;
use std::path::PathBuf;

use md3::ReadLog;
use md3::pack::{Change, ChangeKind, Options};
use serde_json::{Value, json};

use super::flags::AssetFlags;
use super::report::{self, AllowFlags};
use super::{Failure, Outcome, counted};
use crate::content::{Assets, PackJob, Packed};
use crate::platform::error::Error;
use crate::platform::files;
use crate::platform::terminal::{self, Lines, Tone};

#[derive(clap::Args)]
pub(super) struct Command {
    /// A game folder, or a player's folder. Only what games load is packed, with readmes and licences
    folder: PathBuf,
    /// The pk3 to write. An older copy of it in --assets is not counted on
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Also pack what matches, such as '*.ase' or 'cfg/**'; repeat it for more
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// The player's name in the game, where the folder does not settle it
    #[arg(long)]
    name: Option<String>,
    /// Replace a pk3 in --assets even if it is no older copy of this one
    #[arg(long)]
    overwrite: bool,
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
        let reads = ReadLog::new();
        let job = PackJob::open(&self.out, self.overwrite, &reads)?;
        let assets = Assets::open_noting(&self.assets.paths, &reads)?;
        let packed = job.run(&self.folder, &assets.files, self.options(), &self.allow.codes)?;
        if self.json {
            terminal::print_json(&to_json(&packed))?;
        } else {
            terminal::print(|out| write_report(out, &packed))?;
        }
        match packed.failure_count() {
            0 => Ok(()),
            count => {
                let cause =
                    format!("was not written: {} would still fail in the game", counted(count, "thing"));
                let advice = "If the game has what is missing, give its folder with --assets. --allow CODE packs it as it is.";
                Err(Error::in_file(&self.out, cause).with_advice(advice).into())
            }
        }
    }

    fn options(&self) -> Options {
        let options = self.include.iter().fold(Options::default(), Options::including);
        match &self.name {
            Some(name) => options.with_player_name(name),
            None => options,
        }
    }
}

fn to_json(packed: &Packed) -> Value {
    let pack = &packed.pack;
    let change_to_json = |change: &Change| json!({ "file": change.name, "kind": change.kind.name(), "change": change.description });
    json!({
        "written": packed.failure_count() == 0,
        "files": pack.names,
        "skins": pack.skins,
        "changes": pack.changes.iter().map(change_to_json).collect::<Value>(),
        "findings": pack.findings.iter().map(report::to_json).collect::<Value>(),
        "notes": pack.notes.iter().map(report::note_to_json).collect::<Value>(),
    })
}

fn write_report(out: &mut Lines, packed: &Packed) -> io::Result<()> {
    let pack = &packed.pack;
    let is_written = packed.failure_count() == 0;
    let (left_out, changed): (Vec<&Change>, Vec<&Change>) =
        pack.changes.iter().partition(|change| change.kind == ChangeKind::LeftOut);
    report::write_changes(
        out,
        if is_written { "Changed in the pk3" } else { "Would be changed in the pk3" },
        &changed,
    )?;
    report::write_changes(out, "Not in the pk3 (--include GLOB takes a file)", &left_out)?;
    report::write_findings(out, &pack.findings)?;
    report::write_notes(out, &pack.notes)?;
    if is_written {
        let wrote = format!("Wrote {}:", packed.path.display());
        let size = format!("{}, {} KiB.", counted(pack.names.len(), "file"), pack.pk3.len().div_ceil(1024));
        out.paragraph([0, 2], &[(Tone::Good, &wrote), (Tone::Plain, &size)])?;
        out.paragraph([0, 0], &[(Tone::Plain, &packed.how_to_install())])?;
    }
    Ok(())
}
