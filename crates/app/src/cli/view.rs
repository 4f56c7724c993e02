//! `view`: the model viewer in a window.

use super::Outcome;
use super::flags::{AssetFlags, MODEL_HELP, OutfitFlags, PictureFlags};
use crate::content::{DEFAULT_PLAYER, DEFAULT_WEAPON};
use crate::viewer::Viewer;
use crate::window::{self, Opening};

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: Option<String>,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    outfit: OutfitFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Command {
    pub fn run(self) -> Outcome {
        let mut choice = self.outfit.on(self.model.as_deref().unwrap_or(DEFAULT_PLAYER));
        if self.model.is_none() {
            choice.weapon.get_or_insert(DEFAULT_WEAPON.into());
        }
        let viewer = Viewer::open(self.assets.open()?, choice)?;
        Ok(window::run(Opening::Viewer(viewer.into()), self.picture.window())?)
    }
}
