//! Makes the art bundled with MD3 Arena: three players, a weapon and the arena's textures.
//!
//! `characters` models each player from `mesh` lofts, `motion` poses the shared `rig`, `paint` bakes the skins,
//! and `player` writes it all with the `md3` crate.

mod arena;
mod characters;
mod flash;
mod math;
mod mesh;
mod motion;
mod output;
mod paint;
mod player;
mod rig;
mod weapon;

pub use output::Assets;

const LICENSE: &str = "\
The models, animations, textures, shader scripts and scenes in this folder are dedicated to the public
domain under CC0 1.0 Universal. You may copy, change and distribute them for any purpose, without asking
and without credit. They come with no warranty.

The legal text is at https://creativecommons.org/publicdomain/zero/1.0/legalcode

SPDX-License-Identifier: CC0-1.0
";

/// Makes every file of `assets/` but the scenes. The result is the same on every run.
///
/// # Errors
///
/// When a model does not fit the MD3 format, or an image cannot be encoded.
pub fn generate() -> Result<Assets, Box<dyn std::error::Error>> {
    let mut assets = Assets::default();
    assets.text("LICENSE".into(), LICENSE);
    for character in characters::ALL {
        player::write(&mut assets, character())?;
    }
    weapon::write(&mut assets)?;
    flash::write(&mut assets)?;
    arena::write(&mut assets)?;
    Ok(assets)
}
