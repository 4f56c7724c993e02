//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use crate::content::{Assets, Choice, NO_WEAPON};
use crate::platform::error::Result;
use crate::platform::terminal;
use crate::play::game::Setup;
use crate::render::Antialias;
use crate::window::WindowOptions;

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
const MAX_SIDE: u32 = 16_384;

pub(super) const MODEL_HELP: &str = "A player's name, a path inside the assets, or on disk: \
    an MD3, a player folder, a pk3, a player text file or glTF. MODEL/SKIN picks a skin";

#[derive(Args)]
pub(super) struct AssetFlags {
    /// A game folder or a pk3, laid over the bundled assets; repeat it, and the later wins
    #[arg(long = "assets", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

impl AssetFlags {
    pub fn open(&self) -> Result<Assets> {
        Assets::open(&self.paths)
    }
}

/// What a model wears and holds.
#[derive(Args)]
pub(super) struct OutfitFlags {
    /// For every surface: an image, a .skin file, or a material's name such as powerups/quad
    #[arg(long, value_name = "IMAGE")]
    texture: Option<PathBuf>,
    /// An MD3 for a player to hold, or "none"
    #[arg(long, value_name = "MODEL")]
    weapon: Option<String>,
    /// Hang a model from a tag, even from one of an earlier attachment; repeat it for more
    #[arg(long, value_name = "TAG=MODEL", value_parser = parse_attachment)]
    attach: Vec<(String, String)>,
    /// Let a plain image's alpha cut holes or blend, as in GZDoom, Cube and the Quake ports
    #[arg(long)]
    image_alpha: bool,
    /// An import recipe for a glTF MODEL [default: MODEL.recipe.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
}

impl OutfitFlags {
    pub fn on(&self, model: &str) -> Choice {
        Choice {
            model: model.into(),
            skin: None,
            texture: self.texture.clone(),
            weapon: self.weapon.clone(),
            recipe: self.recipe.clone(),
            attachments: self.attach.clone(),
            image_alpha: self.image_alpha,
            insists_on_weapon: true,
            ..Choice::default()
        }
    }

    /// For a command that has no use for any of them.
    pub fn first_given(&self) -> Option<&'static str> {
        first_given(&[
            (self.texture.is_some(), "--texture"),
            (self.weapon.as_ref().is_some_and(|name| !name.eq_ignore_ascii_case(NO_WEAPON)), "--weapon"),
            (!self.attach.is_empty(), "--attach"),
            (self.image_alpha, "--image-alpha"),
        ])
    }
}

/// The first of some flags that was given.
pub(super) fn first_given(flags: &[(bool, &'static str)]) -> Option<&'static str> {
    flags.iter().find(|(given, _)| *given).map(|(_, flag)| *flag)
}

fn parse_attachment(text: &str) -> Result<(String, String), String> {
    let parts =
        text.split_once('=').filter(|(tag, model)| !tag.trim().is_empty() && !model.trim().is_empty());
    let (tag, model) = parts.ok_or("write it as TAG=MODEL, such as tag_weapon=gun.md3")?;
    Ok((tag.into(), model.into()))
}

#[derive(Args)]
pub(super) struct ArenaFlags {
    #[command(flatten)]
    assets: AssetFlags,
    /// The model to play as
    #[arg(long, value_name = "MODEL", long_help = MODEL_HELP)]
    player: Option<String>,
    /// For every surface of the player: an image, a .skin file, or a material's name
    #[arg(long, value_name = "IMAGE")]
    texture: Option<PathBuf>,
    /// The number of wandering actors
    #[arg(long, value_name = "N")]
    bots: Option<u32>,
    /// Decides where bots start and what they do
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to simulate on; the result is the same with any [default, and at most: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ArenaFlags {
    pub fn setup(&self, scene: Option<PathBuf>) -> Setup {
        Setup {
            scene,
            assets: self.assets.paths.clone(),
            player: self.player.clone(),
            texture: self.texture.clone(),
            bots: self.bots,
            seed: self.seed,
        }
    }

    /// The first that is given of those that mean nothing to the viewer.
    pub fn first_for_the_arena(&self) -> Option<&'static str> {
        first_given(&[
            (self.player.is_some(), "--player"),
            (self.bots.is_some(), "--bots"),
            (self.seed.is_some(), "--seed"),
            (self.threads.is_some(), "--threads"),
        ])
    }

    /// Sizes the thread pool of the whole process.
    pub fn start_threads(&self) {
        // More threads than cores only wait for each other.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if let Some(threads) = self.threads
            && let Err(error) =
                rayon::ThreadPoolBuilder::new().num_threads(cores.min(threads.into())).build_global()
        {
            terminal::warn(format_args!("--threads {threads}: {error}"));
        }
    }
}

#[derive(Args)]
pub(super) struct PictureFlags {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Smooth the edges
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    pub antialias: Antialias,
}

impl PictureFlags {
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub fn window(&self) -> WindowOptions {
        WindowOptions { size: self.size, antialias: self.antialias }
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write it as 1280x720, with each side from 1 to {MAX_SIDE}"))
}

pub(super) fn parse_number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "expected a number such as 2.4".into())
}
