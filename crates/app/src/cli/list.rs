//! `list`: what the assets hold.

use serde::Serialize;

use super::Outcome;
use super::flags::AssetFlags;
use crate::platform::terminal;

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
        let players =
            assets.files.players().into_iter().map(|name| Player { skins: assets.files.skins(&name), name });
        let listing = Listing { players: players.collect(), models: assets.single_models().collect() };
        if self.json {
            return Ok(terminal::print_json(&listing)?);
        }
        let width = listing.players.iter().map(|player| player.name.len()).max().unwrap_or(0);
        Ok(terminal::print(|out| {
            writeln!(out, "Players and their skins ({})", listing.players.len())?;
            for Player { name, skins } in &listing.players {
                writeln!(out, "  {:width$}  {}", name, skins.join(", "))?;
            }
            writeln!(out)?;
            writeln!(out, "Other models ({})", listing.models.len())?;
            listing.models.iter().try_for_each(|model| writeln!(out, "  {model}"))
        })?)
    }
}
