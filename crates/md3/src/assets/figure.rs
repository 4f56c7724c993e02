//! What to draw: a player or a model with the material of every surface, and its pieces in a pose.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec3};

use crate::{
    Animation, Asset, Blend, Error, GameFiles, Materials, Model, NamedClip, Part, Player, Pose, Skin,
    Surface, Weapon, WeaponState,
    assets::player::JOINTS,
    format::text::{did_you_mean, quoted},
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
    /// A model that hangs from any tag, or one of that model's own pieces. Each has a number of its own.
    Attachment(u32),
}

impl PieceKind {
    /// `legs`, `torso`, `head`, `weapon`, `model`, `barrel`, `flash` or `attachment`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Part(part) => ["legs", "torso", "head"][part as usize],
            Self::Weapon => "weapon",
            Self::Model => "model",
            Self::Barrel => "barrel",
            Self::Flash => "flash",
            Self::Attachment(_) => "attachment",
        }
    }
}

/// One MD3 of a [`Figure`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Which it is. No other piece of the figure has the same kind.
    pub kind: PieceKind,
    /// The [name](PieceKind::name) of its kind or, for an attachment, of its model.
    pub name: String,
    /// The model in full detail, then its simpler files.
    pub lods: Vec<Arc<Model>>,
    /// For each of `lods`, the material of each surface.
    pub materials: Vec<Vec<Material>>,
    /// What it hangs from, unless it is the legs or the single model.
    pub hanger: Option<Hanger>,
    /// Whether it shows only while the weapon fires.
    pub(crate) is_flash: bool,
    /// For an attachment: its frame for each frame of the legs. The last serves for all after it.
    pub(crate) frames: Vec<u32>,
}

/// The tag that a [`Piece`] hangs from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hanger {
    /// The index in [`Figure::pieces`] of the piece that has the tag. It comes before the one that hangs.
    pub parent: usize,
    /// The tag's name. If the parent lacks it, the piece sits at the parent's origin.
    pub tag: String,
    /// From the tag to the piece's origin, in the tag's space.
    pub offset: Vec3,
    /// Of the tag in the parent's model; out of range if that lacks it.
    pub(crate) index: usize,
}

impl Piece {
    /// An attachment's frames while the legs or the single model are at `legs`.
    #[inline]
    pub(crate) fn frames_at(&self, legs: Blend) -> Blend {
        let own = |frame: u32| self.frames.get(frame as usize).or(self.frames.last()).copied().unwrap_or(0);
        let (from, to) = (own(legs.from), own(legs.to));
        Blend::new(from, to, if from == to { 0.0 } else { legs.weight })
    }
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
#[derive(Clone, Copy)]
struct Lookup<'a> {
    materials: &'a Materials,
    files: &'a GameFiles,
    folder: &'a str,
}

impl Lookup<'_> {
    fn piece(self, kind: PieceKind, lods: &[Arc<Model>], skin: &Skin) -> Piece {
        let resolve = |surface| self.materials.resolve(self.files, self.folder, skin, surface);
        let materials = lods.iter().map(|model| model.surfaces().iter().map(resolve).collect()).collect();
        let (name, is_flash) = (kind.name().into(), kind == PieceKind::Flash);
        Piece { kind, name, lods: lods.to_vec(), materials, hanger: None, is_flash, frames: Vec::new() }
    }
}

/// For each frame of `leader`'s clips, the frame as far through `own`'s clip of the same name; else `rest`.
fn following(leader: &[NamedClip], frame_count: usize, own: &[NamedClip], rest: u32) -> Vec<u32> {
    let mut frames = vec![rest];
    // Where clips share frames, the first wins.
    for led in leader.iter().rev().filter(|led| led.moves_legs) {
        let Some(own) = own.iter().find(|own| own.name.eq_ignore_ascii_case(&led.name)) else { continue };
        frames.resize(frame_count, rest);
        for step in 0..led.clip.count {
            if let Some(frame) = frames.get_mut(led.clip.frame(step) as usize) {
                *frame = own.clip.frame(step * own.clip.count / led.clip.count);
            }
        }
    }
    frames
}

impl Figure {
    /// A player in its skin, holding the weapon that its text file names, if any. `files` are those that it
    /// was loaded from. What is missing becomes a placeholder: see each [`Material::warnings`].
    pub fn new(materials: &Materials, files: &GameFiles, player: &Player) -> Self {
        let lookup = Lookup { materials, files, folder: player.folder() };
        let mut figure = Self { player: player.clone(), pieces: Vec::new() };
        for (part, hanger) in Part::ALL.into_iter().zip([None, Some(JOINTS[0]), Some(JOINTS[1])]) {
            let piece = lookup.piece(PieceKind::Part(part), player.lods(part), player.skin(part));
            figure.add(piece, hanger.map(|(parent, tag)| (parent as usize, tag, Vec3::ZERO)));
        }
        figure.holding(materials, files, player.weapon())
    }

    /// A single model, with its barrel, its flash, and whatever its own files hang from it. It takes the legs'
    /// frames of a pose of [`player`](Self::player).
    pub fn of_model(materials: &Materials, files: &GameFiles, model: &Weapon) -> Self {
        let mut figure = Self { player: Player::stand_in(model), pieces: Vec::new() };
        figure.add_model(materials, files, PieceKind::Model, model, None);
        figure
    }

    /// Adds a piece, hung from a tag of an earlier one at an offset, and returns its index.
    fn add(&mut self, piece: Piece, hanger: Option<(usize, &str, Vec3)>) -> usize {
        let hanger = hanger.map(|(parent, tag, offset)| {
            let index = self.pieces[parent].lods[0].tag_index(tag).unwrap_or(usize::MAX);
            Hanger { parent, tag: tag.into(), offset, index }
        });
        self.pieces.push(Piece { hanger, ..piece });
        self.pieces.len() - 1
    }

    fn add_model(
        &mut self,
        materials: &Materials,
        files: &GameFiles,
        kind: PieceKind,
        model: &Weapon,
        hanger: Option<(usize, &str, Vec3)>,
    ) {
        let lookup = Lookup { materials, files, folder: model.folder() };
        let mut piece = lookup.piece(kind, model.lods(), model.skin());
        let is_attached = matches!(kind, PieceKind::Attachment(_));
        if is_attached {
            let rest = Player::stand_in(model).config().clip(Animation::LegsIdle).frame(0);
            let (leader, frames) = (self.player.config().clips(), self.pieces[0].lods[0].frame_count());
            let frames = following(leader, frames, model.clips(), rest);
            piece.frames = frames.into_iter().map(|frame| model.model().clamp(frame).from).collect();
            piece.name = model.stem().into();
        }
        let parent = self.add(piece, hanger);
        for link in &model.links {
            let hanger = Some((parent, &*link.tag, link.offset));
            self.add_model(materials, files, self.next_attachment(), &link.model, hanger);
        }
        let own = [
            (PieceKind::Barrel, model.barrel(), "tag_barrel"),
            (PieceKind::Flash, model.flash(), "tag_flash"),
        ];
        for (kind, own, tag) in own {
            let Some(own) = own else { continue };
            let mut piece = lookup.piece(kind, std::slice::from_ref(own), model.skin());
            if is_attached {
                (piece.kind, piece.name) =
                    (self.next_attachment(), format!("{}_{}", model.stem(), piece.name));
            }
            self.add(piece, Some((parent, tag, Vec3::ZERO)));
        }
    }

    fn next_attachment(&self) -> PieceKind {
        let last = self.pieces.iter().rev().find_map(|piece| match piece.kind {
            PieceKind::Attachment(number) => Some(number),
            _ => None,
        });
        PieceKind::Attachment(last.map_or(0, |last| last + 1))
    }

    /// [`new`](Self::new) or [`of_model`](Self::of_model), whichever fits.
    pub fn of_asset(materials: &Materials, asset: &Asset) -> Self {
        match asset.weapon() {
            Some(model) => Self::of_model(materials, asset.files(), model),
            None => Self::new(materials, asset.files(), &asset.to_player()),
        }
    }

    /// The same player with another weapon, from `files`, or with none. What was attached to the old one goes with
    /// it. A single model holds nothing.
    #[must_use]
    pub fn holding(mut self, materials: &Materials, files: &GameFiles, weapon: Option<&Weapon>) -> Self {
        if self.pieces[0].kind == PieceKind::Model {
            return self;
        }
        let mut new_indexes = Vec::new();
        for mut piece in std::mem::take(&mut self.pieces) {
            let parent = piece.hanger.as_ref().map_or(Some(0), |hanger| new_indexes[hanger.parent]);
            let parent = parent.filter(|_| piece.kind != PieceKind::Weapon);
            new_indexes.push(parent.map(|parent| {
                piece.hanger.iter_mut().for_each(|hanger| hanger.parent = parent);
                self.pieces.push(piece);
                self.pieces.len() - 1
            }));
        }
        if let Some(weapon) = weapon {
            let (torso, tag) = JOINTS[2];
            self.add_model(
                materials,
                files,
                PieceKind::Weapon,
                weapon,
                Some((torso as usize, tag, Vec3::ZERO)),
            );
        }
        self
    }

    /// With `asset` hung from a tag of any piece, even of an earlier attachment.
    ///
    /// Of several pieces that have the tag, the first is meant; `PIECE:TAG` picks another by its
    /// [name](Piece::name). A single model plays its clips along with the figure's of the same names, and otherwise
    /// rests, as a player does.
    ///
    /// # Errors
    /// If there is no such tag. The error lists those that there are.
    pub fn attaching(mut self, materials: &Materials, tag: &str, asset: &Asset) -> Result<Self, Error> {
        let (parent, tag) = self.find_tag(tag.trim())?;
        let (files, hanger) = (asset.files(), Some((parent, &*tag, Vec3::ZERO)));
        let Some(player) = asset.player() else {
            let first = self.pieces.len();
            asset
                .weapon()
                .inspect(|model| self.add_model(materials, files, self.next_attachment(), model, hanger));
            self.pieces[first].name = asset.name().into();
            return Ok(self);
        };
        let [legs, torso] =
            [Animation::LegsIdle, Animation::TorsoStand].map(|rest| player.config().clip(rest).frame(0));
        let (pose, first) = (player.pose_at(legs, torso), self.pieces.len());
        for mut piece in Self::new(materials, files, player).pieces {
            if let PieceKind::Part(part) = piece.kind {
                piece.frames = vec![pose.frames(part).from];
            }
            (piece.kind, piece.name) = (self.next_attachment(), format!("{}_{}", asset.name(), piece.name));
            let own = piece.hanger.take();
            self.add(piece, own.as_ref().map(|own| (first + own.parent, &*own.tag, own.offset)).or(hanger));
        }
        Ok(self)
    }

    /// The piece that has a tag, and the tag's name as that spells it.
    fn find_tag(&self, wanted: &str) -> Result<(usize, String), Error> {
        let mut tags = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            tags.extend(piece.lods[0].tag_names().map(|tag| (index, tag)));
        }
        // Legs may carry a stray copy of a torso's joint.
        let is_stray = |&(index, tag): &(usize, &str)| {
            self.pieces[index].kind == PieceKind::Part(Part::Legs)
                && JOINTS[1..].iter().any(|joint| joint.1 == tag)
        };
        tags.sort_by_key(is_stray);
        let in_full = |&(index, tag): &(usize, &str)| format!("{}:{tag}", self.pieces[index].name);
        let is_near =
            |tag: &&(usize, &str)| [tag.1, &in_full(tag)].iter().any(|n| n.eq_ignore_ascii_case(wanted));
        let found = tags.iter().find(|(_, tag)| *tag == wanted).or_else(|| tags.iter().find(is_near));
        found.map(|&(index, tag)| (index, tag.into())).ok_or_else(|| {
            let names: BTreeSet<_> = tags.iter().map(|(_, tag)| *tag).collect();
            let known = Vec::from_iter(names.iter().copied().take(64)).join(", ");
            let (known, hint) = (if known.is_empty() { "none" } else { &known }, did_you_mean(wanted, names));
            Error::not_found(format!("there is no tag {} (it has {known}){hint}", quoted(wanted)))
        })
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
        self.pieces.iter().enumerate().filter_map(move |(index, piece)| {
            let (transform, frames) = self.placement(piece, &pose, torso)?;
            Some(Placed { index, piece, transform, frames })
        })
    }

    /// `None` if it does not show.
    #[inline]
    fn placement(&self, piece: &Piece, pose: &Pose<'_>, torso: Affine3A) -> Option<(Affine3A, Blend)> {
        Some(match (piece.kind, pose.weapon_state()) {
            (PieceKind::Part(Part::Legs) | PieceKind::Model, _) => {
                (pose.transform(Part::Legs), pose.frames(Part::Legs))
            }
            (PieceKind::Part(Part::Torso), _) => (torso, pose.frames(Part::Torso)),
            (PieceKind::Part(Part::Head), _) => (pose.head_on(torso), Blend::default()),
            (PieceKind::Weapon | PieceKind::Barrel, WeaponState::Hidden) => return None,
            (_, WeaponState::Hidden | WeaponState::Held) if piece.is_flash => return None,
            (PieceKind::Weapon, _) => (pose.weapon_on(torso), Blend::default()),
            _ => (self.hung(piece.hanger.as_ref()?, pose, torso)?, piece.frames_at(pose.frames(Part::Legs))),
        })
    }

    /// Kept out of line, so that the parts' own placing can be inlined despite the recursion.
    #[inline(never)]
    fn hung(&self, hanger: &Hanger, pose: &Pose<'_>, torso: Affine3A) -> Option<Affine3A> {
        let parent = &self.pieces[hanger.parent];
        let (transform, frames) = self.placement(parent, pose, torso)?;
        Some(
            transform
                * parent.lods[0].tag_at(hanger.index, frames)
                * Affine3A::from_translation(hanger.offset),
        )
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
