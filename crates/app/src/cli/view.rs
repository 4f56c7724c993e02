//! `view`: the model viewer in a window.

use super::Outcome;
use super::flags::{AssetFlags, MODEL_HELP, OutfitFlags, PictureFlags};
use crate::content::DEFAULT_PLAYER;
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
        let model = self.model.as_deref().unwrap_or(DEFAULT_PLAYER);
        let choice = self.outfit.on(model);
        let assets = self.assets.open()?;
        Ok(window::run(self.picture.window(), model.as_ref(), async move |progress| {
            Ok(Opening::Viewer(Viewer::open(assets, choice, progress)?.into()))
        })?)
    }
}
