//! `new-skin`: a working copy of a player's skin, ready to paint.

use std::path::{Path, PathBuf};

use super::flags::AssetFlags;
use super::{Outcome, report};
use crate::content::game_folder_of;
use crate::platform::output::{FileSet, Replace};
use crate::platform::terminal::{self, Tone};

#[derive(clap::Args)]
pub(super) struct Command {
    /// The player, and the skin to start from: name, name/skin, a player folder or a pk3
    player: String,
    /// The new skin's name
    name: String,
    /// The folder to make it in. No file there is replaced
    #[arg(long, short, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    assets: AssetFlags,
}

impl Command {
    pub fn run(self) -> Outcome {
        let asset = crate::content::Choice::of(&self.player).open(&self.assets.open()?)?.asset;
        let copy = md3::pack::new_skin(&asset, &self.name)?;
        if asset
            .player()
            .is_some_and(|player| player.skins().iter().any(|skin| skin.eq_ignore_ascii_case(&self.name)))
        {
            terminal::warn(format_args!(
                "{} exists, and the new skin will replace it in the game",
                copy.model
            ));
        }
        let mut set = FileSet::default();
        for (name, bytes) in &copy.files {
            set.add_inside(&self.out, name, bytes, Replace::Nothing { advice: "name another folder" })?;
        }
        let written = set.write()?;

        let own = game_folder_of(&asset);
        let assets: String = self
            .assets
            .paths
            .iter()
            .chain(&own)
            .map(|path| format!(" --assets {}", for_shell(path)))
            .collect();
        let (folder, pk3) = (for_shell(&self.out), copy.model.replace('/', "-"));
        Ok(terminal::print(|out| {
            report::write_files(out, &written)?;
            report::write_changes(out, "Changed in the copy", &copy.changes)?;
            out.paragraph(
                [0, 2],
                &[
                    (Tone::Good, &format!("Made {}", copy.model)),
                    (Tone::Plain, &format!("in {folder}. Paint these:")),
                ],
            )?;
            for (image, template) in &copy.images {
                let (image, template) = (self.out.join(image), format!("(UV template: {template})"));
                out.paragraph([2, 4], &[(Tone::Plain, &image.to_string_lossy()), (Tone::Dim, &template)])?;
            }
            writeln!(out)?;
            out.paragraph([0, 0], &[(Tone::Plain, "Watch it as you save, then pack it. Delete the icon first to have it drawn in your paint.")])?;
            writeln!(out, "  md3-arena view {}{assets} --assets {folder}", copy.model)?;
            writeln!(out, "  md3-arena pack {folder}{assets} --out {pk3}.pk3")
        })?)
    }
}

/// A path to paste into a command.
fn for_shell(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => ".".into(),
        text if text.contains([' ', '&', '(', ')', '\'']) => format!("\"{text}\""),
        text => text.into(),
    }
}
