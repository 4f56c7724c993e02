//! `info`: describes a model or a player.

mod description;
mod text;

use description::AssetInfo;

use super::Outcome;
use super::flags::{AssetFlags, MODEL_HELP};
use super::frame_flags::FrameFlags;
use crate::content::Choice;
use crate::platform::terminal;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: String,
    #[command(flatten)]
    frames: FrameFlags,
    /// Also give every vertex's position, normal and texture coordinates
    #[arg(long)]
    vertices: bool,
    #[command(flatten)]
    assets: AssetFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let asset = Choice::of(&self.model).open(&self.assets.open()?)?.asset;
        let frames = self.frames.playback(&asset, &[])?.held;
        let info = AssetInfo::new(&asset, frames, self.vertices);
        if self.json {
            terminal::print_json(&info)?;
        } else {
            terminal::print(|out| text::write(out, &asset, &info))?;
        }
        Ok(())
    }
}
