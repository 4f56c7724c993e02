//! `list`: what the assets hold.

use std::io;

use serde::Serialize;

use super::Outcome;
use super::flags::AssetFlags;
use crate::platform::terminal::{self, Lines};

#[derive(clap::Args)]
pub(super) struct Command {
    #[command(flatten)]
    assets: AssetFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    players: Vec<Player>,
    /// Every MD3 that is not a part of a player.
    models: Vec<&'a str>,
}

#[derive(Serialize)]
struct Player {
    name: String,
    skins: Vec<String>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let assets = self.assets.open()?;
        let with_skins = |name: String| Player { skins: assets.files.skins(&name), name };
        let listing = Listing {
            players: assets.files.players().into_iter().map(with_skins).collect(),
            models: assets.single_models().collect(),
        };
        if self.json {
            terminal::print_json(&listing)?;
        } else {
            terminal::print(|out| listing.write(out))?;
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn write(&self, out: &mut Lines) -> io::Result<()> {
        let width = self.players.iter().map(|player| player.name.len()).max().unwrap_or(0);
        writeln!(out, "Players and their skins ({})", self.players.len())?;
        for Player { name, skins } in &self.players {
            writeln!(out, "  {name:width$}  {}", skins.join(", "))?;
        }
        writeln!(out)?;
        writeln!(out, "Other models ({})", self.models.len())?;
        for model in &self.models {
            writeln!(out, "  {model}")?;
        }
        Ok(())
    }
}
