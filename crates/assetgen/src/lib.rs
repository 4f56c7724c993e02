//! Makes the art bundled with MD3 Arena: three players, a weapon and the arena's textures.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `error`, `math`, `output` | Small tools, and the game folder that is filled in memory |
//! | `rig` | The bones that every player shares, and the inverse kinematics that pose them |
//! | `paint` | Brushes that lay materials and relief on a surface |
//! | `mesh` | Lofts of cross-sections, and the UV-mapped meshes that they become |
//! | `bake` | Runs the painters over every texel, and lights the result |
//! | `motion` | The 25 animations, as poses of the rig |
//! | `characters` | Each player's proportions, lofts, painters and palettes |
//! | `player`, `weapon`, `flash`, `arena` | Write the files |

mod arena;
mod bake;
mod characters;
mod error;
mod flash;
mod math;
mod mesh;
mod motion;
mod output;
mod paint;
mod player;
mod rig;
mod weapon;

pub use error::Error;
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
/// If a model does not fit the MD3 format, or an image cannot be encoded.
pub fn generate() -> Result<Assets, Error> {
    let mut assets = Assets::default();
    assets.add("LICENSE".into(), LICENSE);
    for character in characters::all() {
        player::write(&mut assets, character)?;
    }
    weapon::write(&mut assets)?;
    flash::write(&mut assets)?;
    arena::write(&mut assets)?;
    Ok(assets)
}
