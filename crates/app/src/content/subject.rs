//! One model on its own, as `render` and the viewer show it.

use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3};
use md3::material::Material;
use md3::{Asset, Blend, Clip, Part};

use super::look::{Prop, paint_parts, rest_frames};
use super::{Assets, Held, Painter, Piece};
use crate::error::Result;

/// The speed of a model that has no `animation.cfg`.
const PLAIN_FPS: f32 = 15.0;

/// What the user asked to see.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Choice {
    pub model: String,
    /// In place of the skin that `model` gives.
    pub skin: Option<String>,
    pub texture: Option<PathBuf>,
    pub weapon: Option<String>,
}

pub(crate) struct Subject {
    pub asset: Asset,
    pub held: Option<Held>,
    /// A player's.
    parts: Option<[Piece; 3]>,
    /// The model itself, or a player's weapon.
    prop: Option<Prop>,
}

/// A piece in a pose.
pub(crate) struct Placed<'a> {
    pub name: &'static str,
    pub piece: &'a Piece,
    pub transform: Affine3A,
    pub at: Blend,
}

impl Placed<'_> {
    /// The file nearest to `lod` that this piece has.
    pub fn lod(&self, lod: usize) -> usize {
        lod.min(self.piece.geometry.lods.len() - 1)
    }
}

impl Choice {
    /// Reads the models, but no material or image.
    pub fn open(&self, assets: &Assets) -> Result<(Asset, Option<Held>)> {
        let mut asset = assets.model(&self.model, Path::new(""), self.texture.as_deref())?;
        if let Some(skin) = &self.skin {
            asset = asset.with_skin_named(skin)?;
        }
        let held = assets.weapon(&asset, self.weapon.as_deref(), None, Path::new(""))?;
        Ok((asset, held))
    }
}

impl Subject {
    pub fn load(choice: &Choice, assets: &Assets, painter: &Painter) -> Result<Self> {
        let (asset, held) = choice.open(assets)?;
        let single = asset.weapon().map(|weapon| Held::new(&asset, weapon));
        let parts = asset.player().map(|player| paint_parts(&asset, player, painter));
        let prop = single.as_ref().or(held.as_ref()).map(|held| Prop::new(held, painter));
        Ok(Self { asset, held, parts, prop })
    }

    /// The frames of the legs and the torso at rest. A single model goes by the first alone.
    pub fn rest(&self) -> [Blend; 2] {
        self.asset.player().map_or([0.0.into(); 2], rest_frames)
    }

    /// Every frame of a player's part, or of the single model, as a loop.
    pub fn all_frames(&self, part: Part) -> Clip {
        let model = self.asset.player().map(|player| player.model(part)).or(self.asset.lods().first());
        let count = model.map_or(1, |model| model.frame_count() as u32);
        Clip { first: 0, count, looping: count, fps: PLAIN_FPS, reversed: false }
    }

    /// Every vertex.
    pub fn positions(&self, frames: [Blend; 2], firing: bool) -> impl Iterator<Item = Vec3> + use<'_> {
        self.placed(frames, firing).into_iter().flat_map(|Placed { piece, transform, at, .. }| {
            let positions =
                piece.geometry.lods[0].surfaces().iter().flat_map(move |surface| surface.iter_positions(at));
            positions.map(move |position| transform.transform_point3(position))
        })
    }

    /// The files on disk that its models, skins, animations, scripts and images come from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let pieces = self.placed(self.rest(), true).into_iter().map(|placed| placed.piece);
        let materials =
            pieces.flat_map(|piece| piece.paints.iter().flatten()).flat_map(|paint| &paint.material);
        let models =
            self.asset.sources().iter().chain(self.held.iter().flat_map(|held| held.weapon.sources()));
        models.cloned().chain(materials.flat_map(Material::sources)).collect()
    }

    /// The pieces that show, always in the same order; the flash, if `firing`, comes last.
    pub fn placed(&self, [legs, torso]: [Blend; 2], firing: bool) -> Vec<Placed<'_>> {
        let mut placed = Vec::new();
        let (mut hand, mut at) = (Affine3A::IDENTITY, legs);
        if let (Some(player), Some(parts)) = (self.asset.player(), &self.parts) {
            let pose = player.pose_at(legs, torso);
            for ((part, piece), name) in Part::ALL.into_iter().zip(parts).zip(["legs", "torso", "head"]) {
                placed.push(Placed { name, piece, transform: pose.transform(part), at: pose.frames(part) });
            }
            (hand, at) = (pose.weapon_transform(), 0.0.into());
        }
        for (name, piece, on_body) in self.prop.iter().flat_map(|prop| prop.pieces(at, firing)) {
            let name = if name == "model" && self.parts.is_some() { "weapon" } else { name };
            let at = if name == "model" { piece.geometry.lods[0].clamp(at) } else { 0.0.into() };
            placed.push(Placed { name, piece, transform: hand * on_body, at });
        }
        placed
    }
}
