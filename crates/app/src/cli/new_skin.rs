//! `new-skin`: a working copy of a player's skin, ready to paint.

use std::io;
use std::path::{Path, PathBuf};

use super::flags::AssetFlags;
use super::{Outcome, report};
use crate::content::{Choice, NewSkin, game_folder_of};
use crate::platform::terminal::{self, Lines, Tone};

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
        let asset = Choice::of(&self.player).open(&self.assets.open()?)?.asset;
        let skin = NewSkin::write(&asset, &self.name, &self.out)?;
        if let Some(warning) = &skin.warning {
            terminal::warn(warning);
        }
        // The copy holds no models, so the next commands need the player's own folder or pk3 too.
        let games: Vec<PathBuf> = self.assets.paths.iter().cloned().chain(game_folder_of(&asset)).collect();
        Ok(terminal::print(|out| self.write_report(out, &skin, &games))?)
    }

    fn write_report(&self, out: &mut Lines, skin: &NewSkin, games: &[PathBuf]) -> io::Result<()> {
        let copy = &skin.copy;
        report::write_files(out, &skin.written)?;
        writeln!(out)?;
        report::write_changes(out, "Changed in the copy", &Vec::from_iter(&copy.changes))?;
        let made = format!("Made {}", copy.model);
        let place = format!("in {}. Paint these:", self.out.display());
        out.paragraph([0, 2], &[(Tone::Good, &made), (Tone::Plain, &place)])?;
        for (image, template) in &copy.images {
            let image = self.out.join(image).display().to_string();
            out.paragraph(
                [2, 4],
                &[(Tone::Plain, &image), (Tone::Dim, &format!("(UV template: {template})"))],
            )?;
        }
        writeln!(out)?;

        let next =
            "Watch it as you save, then pack it. Delete the icon first to have it drawn in your paint.";
        out.paragraph([0, 0], &[(Tone::Plain, next)])?;
        let assets: String = games.iter().map(|game| format!(" --assets {}", path_for_shell(game))).collect();
        let folder = path_for_shell(&self.out);
        let pk3 = path_for_shell(format!("{}.pk3", copy.model.replace('/', "-")).as_ref());
        writeln!(out, "  md3-arena view {}{assets} --assets {folder}", for_shell(&copy.model))?;
        writeln!(out, "  md3-arena pack {folder}{assets} --out {pk3}")
    }
}

/// A word to paste into a command.
fn for_shell(word: &str) -> String {
    // Only a NUL cannot be quoted, and no path holds one.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// A path to paste into a command, where it must be neither empty nor taken for a flag.
fn path_for_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.is_empty() || text.starts_with('-') { for_shell(&format!("./{text}")) } else { for_shell(&text) }
}
