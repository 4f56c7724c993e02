//! What to draw: a player or a model with the material of every surface, and its pieces in a pose.

use std::sync::Arc;

use glam::Affine3A;

use crate::{
    Asset, Blend, GameFiles, Materials, Model, Part, Player, Pose, Skin, Surface, Weapon, WeaponState,
    material::Material,
};

/// A player and what it holds, or a single model, with every material found. It draws nothing itself.
///
/// ```no_run
/// let files = md3::GameFiles::open("baseoa")?;
/// let (sarge, materials) = (md3::Player::load(&files, "sarge")?, md3::Materials::new(&files));
/// let shotgun = md3::Weapon::load(&files, "models/weapons2/shotgun/shotgun.md3")?;
/// let figure = md3::Figure::new(&materials, &files, &sarge).holding(&materials, &files, Some(&shotgun));
/// for draw in figure.draw_list(&sarge.pose(&sarge.animator())) {
///     println!("{} at {} wears {}", draw.surface.name(), draw.transform.translation, draw.material.source);
/// }
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Figure {
    player: Player,
    pieces: Vec<Piece>,
}

/// Which of a [`Figure`]'s models a [`Piece`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PieceKind {
    /// A player's legs, torso or head.
    Part(Part),
    /// What a player holds.
    Weapon,
    /// A model that is not a player's.
    Model,
    /// What hangs from the weapon's or the model's `tag_barrel`.
    Barrel,
    /// What hangs from its `tag_flash`, while it fires.
    Flash,
}

impl PieceKind {
    /// `legs`, `torso`, `head`, `weapon`, `model`, `barrel` or `flash`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Part(part) => ["legs", "torso", "head"][part as usize],
            Self::Weapon => "weapon",
            Self::Model => "model",
            Self::Barrel => "barrel",
            Self::Flash => "flash",
        }
    }
}

/// One MD3 of a [`Figure`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Which it is.
    pub kind: PieceKind,
    /// The model in full detail, then its simpler files.
    pub lods: Vec<Arc<Model>>,
    /// For each of `lods`, the material of each surface.
    pub materials: Vec<Vec<Material>>,
    /// For a barrel or a flash, the index of the tag that it hangs from.
    tag: usize,
}

/// A [`Piece`] in a pose.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed<'a> {
    /// Its index in [`Figure::pieces`].
    pub index: usize,
    /// The piece.
    pub piece: &'a Piece,
    /// From the piece's space to the one that the pose stands in.
    pub transform: Affine3A,
    /// In range for the piece in full detail.
    pub frames: Blend,
}

/// One surface in a pose.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The piece that it belongs to.
    pub kind: PieceKind,
    /// Its triangles and keyframes.
    pub surface: &'a Surface,
    /// From the surface's space to the one that the pose stands in.
    pub transform: Affine3A,
    /// The keyframes to blend.
    pub frames: Blend,
    /// What it wears.
    pub material: &'a Material,
}

/// Where the materials of some pieces are sought.
struct Lookup<'a> {
    materials: &'a Materials,
    files: &'a GameFiles,
    folder: &'a str,
}

impl Lookup<'_> {
    fn piece(&self, kind: PieceKind, lods: &[Arc<Model>], skin: &Skin) -> Piece {
        let resolve = |surface| self.materials.resolve(self.files, self.folder, skin, surface);
        let materials = lods.iter().map(|model| model.surfaces().iter().map(resolve).collect()).collect();
        Piece { kind, lods: lods.to_vec(), materials, tag: usize::MAX }
    }

    /// The model as `kind`, then its barrel and its flash.
    fn with_attachments(&self, kind: PieceKind, weapon: &Weapon) -> Vec<Piece> {
        let attachments = [
            (PieceKind::Barrel, weapon.barrel(), "tag_barrel"),
            (PieceKind::Flash, weapon.flash(), "tag_flash"),
        ];
        let attachments = attachments.into_iter().filter_map(|(kind, model, tag)| {
            let piece = self.piece(kind, std::slice::from_ref(model?), weapon.skin());
            Some(Piece { tag: weapon.model().tag_index(tag).unwrap_or(usize::MAX), ..piece })
        });
        [self.piece(kind, weapon.lods(), weapon.skin())].into_iter().chain(attachments).collect()
    }
}

impl Figure {
    /// A player in its skin, holding the weapon that its text file names, if any. `files` are those that it
    /// was loaded from. What is missing becomes a placeholder: see each [`Material::warnings`].
    pub fn new(materials: &Materials, files: &GameFiles, player: &Player) -> Self {
        let lookup = Lookup { materials, files, folder: player.folder() };
        let parts =
            Part::ALL.map(|part| lookup.piece(PieceKind::Part(part), player.lods(part), player.skin(part)));
        Self { player: player.clone(), pieces: parts.into() }.holding(materials, files, player.weapon())
    }

    /// A single model, with its barrel and flash. It takes the legs' frames of a pose of [`player`](Self::player).
    pub fn of_model(materials: &Materials, files: &GameFiles, model: &Weapon) -> Self {
        let lookup = Lookup { materials, files, folder: model.folder() };
        Self { player: Player::stand_in(model), pieces: lookup.with_attachments(PieceKind::Model, model) }
    }

    /// [`new`](Self::new) or [`of_model`](Self::of_model), whichever fits.
    pub fn of_asset(materials: &Materials, asset: &Asset) -> Self {
        match asset.weapon() {
            Some(model) => Self::of_model(materials, asset.files(), model),
            None => Self::new(materials, asset.files(), &asset.to_player()),
        }
    }

    /// The same player with another weapon, from `files`, or with none. A single model holds nothing.
    #[must_use]
    pub fn holding(mut self, materials: &Materials, files: &GameFiles, weapon: Option<&Weapon>) -> Self {
        if self.pieces[0].kind != PieceKind::Model {
            self.pieces.truncate(Part::ALL.len());
            self.pieces.extend(weapon.into_iter().flat_map(|weapon| {
                Lookup { materials, files, folder: weapon.folder() }
                    .with_attachments(PieceKind::Weapon, weapon)
            }));
        }
        self
    }

    /// The player to pose. For a single model it is the stand-in of [`Asset::to_player`].
    #[inline]
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Every piece, parents first.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The pieces that show in a pose of its [`player`](Self::player), in the order of [`pieces`](Self::pieces).
    #[inline]
    pub fn place<'a>(&'a self, pose: &Pose<'a>) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let (pose, torso) = (*pose, pose.transform(Part::Torso));
        let mut parent: Option<Placed<'a>> = None;
        self.pieces.iter().enumerate().filter_map(move |(index, piece)| {
            let (transform, frames) = match (piece.kind, pose.weapon_state()) {
                (PieceKind::Part(Part::Legs) | PieceKind::Model, _) => {
                    (pose.transform(Part::Legs), pose.frames(Part::Legs))
                }
                (PieceKind::Part(Part::Torso), _) => (torso, pose.frames(Part::Torso)),
                (PieceKind::Part(Part::Head), _) => (pose.head_on(torso), Blend::default()),
                (_, WeaponState::Hidden) | (PieceKind::Flash, WeaponState::Held) => return None,
                (PieceKind::Weapon, _) => (pose.weapon_on(torso), Blend::default()),
                (PieceKind::Barrel | PieceKind::Flash, _) => {
                    let parent = parent?;
                    (
                        parent.transform * parent.piece.lods[0].tag_at(piece.tag, parent.frames),
                        Blend::default(),
                    )
                }
            };
            let placed = Placed { index, piece, transform, frames };
            if matches!(piece.kind, PieceKind::Weapon | PieceKind::Model) {
                parent = Some(placed);
            }
            Some(placed)
        })
    }

    /// Each surface that shows in a pose, in full detail. Those with no triangles or no stages are left out.
    pub fn draw_list<'a>(&'a self, pose: &Pose<'a>) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        self.place(pose).flat_map(|Placed { piece, transform, frames, .. }| {
            (piece.lods[0].surfaces().iter().zip(&piece.materials[0]))
                .filter(|(surface, material)| !surface.triangles().is_empty() && !material.stages.is_empty())
                .map(move |(surface, material)| Draw {
                    kind: piece.kind,
                    surface,
                    transform,
                    frames,
                    material,
                })
        })
    }
}
