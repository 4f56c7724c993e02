//! Export to binary glTF 2.0. Needs the feature `gltf`.
//!
//! The file is self-contained and unscaled, with Y up: Quake's `(x, y, z)` becomes `(x, z, -y)`. Keyframes are
//! morph targets, tags are animated nodes with the parts hung from them, and each row of `animation.cfg` is
//! a clip under its own name.
//!
//! ```no_run
//! let sarge = md3::Asset::open(&md3::GameFiles::open("baseoa")?, "sarge")?;
//! std::fs::write("sarge.glb", md3::gltf::export(&sarge, None)?.glb)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clips;
mod document;
mod materials;
mod mesh;
mod scene;

use glam::Vec3;

use self::scene::Scene;
use crate::{Asset, Error, Warning};

/// The result of [`export`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The contents of a `.glb` file.
    pub glb: Vec<u8>,
    /// What was missing or could not be carried over, such as textures, each once.
    pub warnings: Vec<Warning>,
}

/// Exports a player or a single model.
///
/// A player holds `weapon`, or else the weapon that its text file names, if there is one. The only errors
/// are a `weapon` that is a player, a clip of over 65,535 frames, and a result of over 1 GiB.
pub fn export(asset: &Asset, weapon: Option<&Asset>) -> Result<Export, Error> {
    let mut scene = Scene::new(asset.files());
    let held = match weapon {
        Some(weapon) => {
            let not_a_weapon = || Error::invalid("is a player, not a weapon").in_file(weapon.name());
            Some((weapon.files(), weapon.weapon().ok_or_else(not_a_weapon)?))
        }
        None => asset.player().and_then(|player| Some((asset.files(), player.weapon()?))),
    };
    scene.add(asset, held).map_err(|error| error.in_file(asset.name()))?;
    Ok(scene.finish())
}

/// A quarter turn about X, which Blender's importer undoes exactly.
fn y_up(quake: Vec3) -> Vec3 {
    Vec3::new(quake.x, quake.z, -quake.y)
}
