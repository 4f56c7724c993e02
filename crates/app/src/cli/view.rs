//! `view`: the model viewer in a window.

use super::Outcome;
use super::flags::{AssetFlags, MODEL_HELP, OutfitFlags, PictureFlags};
use crate::content::DEFAULT_PLAYER;
use crate::viewer::Viewer;
use crate::window;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP, default_value = DEFAULT_PLAYER)]
    model: String,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    outfit: OutfitFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Command {
    pub fn run(self) -> Outcome {
        let viewer = Viewer::open(self.assets.open()?, self.outfit.on(&self.model))?;
        Ok(window::run(None, Some(viewer), self.picture.window())?)
    }
}
