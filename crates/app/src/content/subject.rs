//! One model on its own, as `render` and the viewer show it.

use std::path::PathBuf;

use glam::Vec3;
use md3::material::Material;
use md3::{Animation, Assembly, Asset, Blend, Clip, Part, Piece, Placed, WeaponState};
use md3_wgpu::{Drawable, Mesh};

use super::art::warn_of;
use super::{Art, Assets, Choice, Shot};
use crate::platform::error::Result;

/// The speed of a model that has no `animation.cfg`.
const PLAIN_FPS: f32 = 15.0;

pub(crate) struct Subject {
    pub asset: Asset,
    model_sources: Vec<PathBuf>,
    pub drawable: Drawable,
}

/// The frames of the legs and torso that a player rests in.
pub(crate) fn rest_frames(player: &Assembly) -> [Blend; 2] {
    [Animation::LegsIdle, Animation::TorsoStand].map(|animation| player.config().clip(animation).at(0.0))
}

impl Subject {
    pub fn load(choice: &Choice, assets: &Assets) -> Result<Self> {
        let models = choice.open(assets)?;
        let mut art = Art::new(&assets.files);
        art.materials = art.materials.with_image_alpha(choice.image_alpha);
        let drawable = art.loader.load(models.figure(&art.materials)?);
        warn_of(&drawable, models.asset.name());
        Ok(Self { model_sources: models.sources().cloned().collect(), asset: models.asset, drawable })
    }

    pub fn pieces(&self) -> &[Piece] {
        self.drawable.figure().pieces()
    }

    /// The frames of the legs and the torso at rest. A single model goes by the first alone.
    pub fn rest(&self) -> [Blend; 2] {
        rest_frames(self.drawable.figure().assembly())
    }

    /// Every frame of a player's part, or of the single model, as a loop.
    pub fn all_frames(&self, part: Part) -> Clip {
        let model = self
            .asset
            .player()
            .map(|player| player.model(part))
            .unwrap_or(self.asset.assembly().root().model());
        let count = model.frame_count() as u32;
        Clip { first: 0, count, looping: count, fps: PLAIN_FPS, reversed: false }
    }

    /// Every vertex, where it is drawn.
    pub fn positions(&self, shot: Shot, firing: bool) -> impl Iterator<Item = Vec3> + use<'_> {
        self.placed(shot.frames, firing).flat_map(
            move |Placed { index, piece, transform, frames, .. }| {
                let surfaces =
                    piece.lods[0].surfaces().iter().zip(self.drawable.figure().materials(index, 0));
                let positions = surfaces
                    .flat_map(move |(surface, material)| material.positions(surface, frames, shot.seconds));
                positions.map(move |position| transform.transform_point3(position))
            },
        )
    }

    /// The files on disk that its models, skins, animations, scripts and images come from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let materials = self.drawable.figure().all_materials();
        self.model_sources.iter().cloned().chain(materials.flat_map(Material::sources)).collect()
    }

    /// The pieces that show, always in the same order. A flash shows only if `firing`.
    pub fn placed(
        &self,
        [legs, torso]: [Blend; 2],
        firing: bool,
    ) -> impl Iterator<Item = Placed<'_>> + use<'_> {
        let (figure, weapon) =
            (self.drawable.figure(), if firing { WeaponState::Firing } else { WeaponState::Held });
        figure.place(&figure.assembly().pose_at(legs, torso).with_weapon(weapon))
    }

    /// A new mesh of a piece, from its file nearest to `lod`, with only the surfaces that are `shown`.
    pub fn mesh(&self, placed: &Placed<'_>, lod: usize, shown: impl Fn(usize) -> bool) -> Option<Mesh> {
        self.drawable.mesh(placed.index, nearest_lod(placed.piece, lod), shown)
    }
}

/// The file nearest to `lod` that a piece has.
pub(crate) fn nearest_lod(piece: &Piece, lod: usize) -> usize {
    lod.min(piece.lods.len() - 1)
}
