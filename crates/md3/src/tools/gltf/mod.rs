//! Export to binary glTF 2.0. Needs the feature `gltf`.
//!
//! The file is self-contained, with Y up. Unless the [`Options`] say otherwise it is unscaled, and Quake's
//! `(x, y, z)` becomes `(x, z, -y)`. Keyframes are morph targets, tags are animated nodes with the parts hung
//! from them, and each of the model's clips is an animation under its own name.
//!
//! ```no_run
//! let sarge = md3::Asset::open(&md3::GameFiles::open("baseoa")?, "sarge")?;
//! std::fs::write("sarge.glb", md3::gltf::export(&sarge, None)?.glb)?;
//!
//! let mut options = md3::gltf::Options::default();
//! options.face_z = true;
//! options.metres = true;
//! options.clips = vec!["LEGS_RUN".into()];
//! let figure = md3::Figure::of_asset(&md3::Materials::new(sarge.files()), &sarge);
//! std::fs::write("running.glb", md3::gltf::export_figure(&figure, "sarge", &options)?.glb)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod clips;
mod document;
mod materials;
mod mesh;
mod piece;
mod scene;
mod space;
mod stages;
mod textures;

use crate::{Asset, Blend, Error, Figure, Materials, Warning};

/// The result of [`export`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The contents of a `.glb` file.
    pub glb: Vec<u8>,
    /// What was missing or could not be carried over, such as textures, each once.
    pub warnings: Vec<Warning>,
}

/// What [`export_figure`] writes. The default is what [`export`] does.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Face +Z, which is glTF's own front, and not +X.
    pub face_z: bool,
    /// Scale to glTF's metres, at 32 units to one, which makes a player 1.75 m tall.
    pub metres: bool,
    /// The names of the clips to write, in this order. With none, all are written, the standing one first.
    pub clips: Vec<String>,
    /// Have each of a player's clips also hold its other half at rest, for programs that play one clip at a time.
    pub whole_body: bool,
    /// Write these frames of the legs and the torso as a still model, with no morph targets and no clips. A single
    /// model goes by the first.
    pub pose: Option<[Blend; 2]>,
}

/// Exports a player or a single model.
///
/// A player holds `weapon`, or else the weapon that its text file names, if there is one.
///
/// # Errors
/// If `weapon` is a player, a clip has over 65,535 frames, or the result would pass 1 GiB.
pub fn export(asset: &Asset, weapon: Option<&Asset>) -> Result<Export, Error> {
    let materials = Materials::new(asset.files());
    let mut figure = Figure::of_asset(&materials, asset);
    if let Some(weapon) = weapon {
        figure = figure.holding(&materials, weapon.files(), Some(&weapon.to_weapon()?));
    }
    export_figure(&figure, asset.name(), &Options::default())
}

/// Exports a figure with all that it holds and all that is attached to it, but for muzzle flashes.
///
/// # Errors
/// If one of [`Options::clips`] does not exist, a clip has over 65,535 frames, or the result would pass 1 GiB.
pub fn export_figure(figure: &Figure, name: &str, options: &Options) -> Result<Export, Error> {
    scene::export(figure, name, options).map_err(|error| error.in_file(name))
}
