//! One MD3 among those that make up a model.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use glam::{Affine3A, Vec3};

use crate::{Blend, Bounds, Model, NamedClip, Skin};

/// One of a player's three models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// `lower.md3`, at the player's origin.
    Legs,
    /// `upper.md3`, on the legs' `tag_torso`.
    Torso,
    /// `head.md3`, on the torso's `tag_head`.
    Head,
}

impl Part {
    /// All three, from the ground up; `part as usize` is a part's index here.
    pub const ALL: [Part; 3] = [Part::Legs, Part::Torso, Part::Head];

    /// How the part's files are named: `lower`, `upper` or `head`.
    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Legs => "lower",
            Self::Torso => "upper",
            Self::Head => "head",
        }
    }
}

/// The tags that carry a player's torso, head and weapon, each with the part that has the tag.
pub(crate) const JOINTS: [(Part, &str); 3] =
    [(Part::Legs, "tag_torso"), (Part::Torso, "tag_head"), (Part::Torso, "tag_weapon")];

/// What a [`Piece`] is to the model that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PieceKind {
    /// A player's legs, torso or head.
    Part(Part),
    /// What a player holds.
    Weapon,
    /// The first piece of a model that is not a player in three parts.
    Model,
    /// What hangs from the weapon's or the model's `tag_barrel`.
    Barrel,
    /// What hangs from the weapon's or the model's `tag_flash`, and shows while it fires.
    Flash,
    /// A model that hangs from any tag, or one of that model's own pieces. Each has a number of its own.
    Attachment(u32),
}

impl PieceKind {
    /// `legs`, `torso`, `head`, `weapon`, `model`, `barrel`, `flash` or `attachment`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Part(Part::Legs) => "legs",
            Self::Part(Part::Torso) => "torso",
            Self::Part(Part::Head) => "head",
            Self::Weapon => "weapon",
            Self::Model => "model",
            Self::Barrel => "barrel",
            Self::Flash => "flash",
            Self::Attachment(_) => "attachment",
        }
    }
}

/// One MD3 of an [`Assembly`](crate::Assembly), with its skin and its place in the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// What the piece is. No other piece of the assembly has the same kind.
    pub kind: PieceKind,
    /// The [name](PieceKind::name) of the piece's kind or, for an attachment, of its model.
    pub name: String,
    /// The model in full detail, then its simpler versions. Their frame counts can differ.
    pub lods: Vec<Arc<Model>>,
    /// The skin that the piece wears. An empty one leaves each surface its own shader name.
    pub skin: Arc<Skin>,
    /// The piece's folder among the game files, where its images are also sought.
    pub folder: String,
    /// What the piece hangs from. Only the first piece hangs from nothing.
    pub link: Option<Link>,
    /// Whether the piece is the weapon or hangs from it, and so is hidden with it.
    pub(crate) is_held: bool,
    /// Whether the piece shows only while the weapon fires.
    pub(crate) is_flash: bool,
    /// The piece's own clips, which it plays once it is attached to a model with clips of the same names.
    pub(super) clips: Arc<[NamedClip]>,
    /// The frame that the piece shows when it is attached and has nothing to play.
    pub(super) rest_frame: u32,
    /// An attachment's frame for each frame of the first piece. The last serves for all after it.
    pub(crate) frames: Vec<u32>,
    /// The box of each frame, found when a footprint first needs it.
    boxes: Arc<OnceLock<Vec<Bounds>>>,
}

/// The tag that a [`Piece`] hangs from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The index among the [pieces](crate::Assembly::pieces) of the one that has the tag. Parents come first.
    pub parent: usize,
    /// The tag's name. If the parent lacks the tag, the piece sits at the parent's origin.
    pub tag: String,
    /// The way from the tag to the piece's origin, in the tag's space.
    pub offset: Vec3,
    /// The tag's index in the parent's model. It is out of range if the model lacks the tag.
    pub(super) tag_index: usize,
}

/// A [`Piece`] in a pose.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed<'a> {
    /// The piece's index among the [pieces](crate::Assembly::pieces).
    pub index: usize,
    /// The piece.
    pub piece: &'a Piece,
    /// The transform from the piece's space to the one that the pose stands in.
    pub transform: Affine3A,
    /// The keyframes to blend, in range for the piece in full detail.
    pub frames: Blend,
}

impl Piece {
    /// A piece in no skin that hangs from nothing. `lods` is not empty.
    pub(crate) fn new(kind: PieceKind, lods: Vec<Arc<Model>>) -> Self {
        Self {
            kind,
            name: kind.name().into(),
            lods,
            skin: Arc::default(),
            folder: String::new(),
            link: None,
            is_held: false,
            is_flash: kind == PieceKind::Flash,
            clips: Arc::default(),
            rest_frame: 0,
            frames: Vec::new(),
            boxes: Arc::default(),
        }
    }

    /// The model in full detail. Tags always come from this one.
    #[inline]
    pub fn model(&self) -> &Arc<Model> {
        &self.lods[0]
    }

    /// Whether the piece counts in a pose's bounds and footprint. All do but the held weapon and muzzle flashes.
    #[inline]
    pub fn is_body(&self) -> bool {
        !self.is_held && !self.is_flash
    }

    /// Whether the piece is of the body, but is neither the first piece nor one of a player's three parts.
    pub(super) fn is_extra(&self) -> bool {
        self.is_body() && !matches!(self.kind, PieceKind::Part(_) | PieceKind::Model)
    }

    /// An attachment's frames while the first piece is at `leader`.
    #[inline]
    pub(crate) fn frames_at(&self, leader: Blend) -> Blend {
        let own = |frame: u32| self.frames.get(frame as usize).or(self.frames.last()).copied().unwrap_or(0);
        Blend::between(own(leader.from), own(leader.to), leader.weight)
    }

    /// Has the piece play its own clips along with the clips of the same names in `leader`, a model of
    /// `frame_count` frames. At each of the leader's frames, it shows the one as far through its own clip.
    pub(super) fn follow(&mut self, leader: &[NamedClip], frame_count: usize) {
        let own_clips: HashMap<String, _> =
            self.clips.iter().map(|own| (own.name.to_ascii_lowercase(), own.clip)).collect();
        let mut frames = vec![self.rest_frame];
        // Where clips share frames, the first wins.
        for led in leader.iter().rev().filter(|led| led.moves_legs) {
            let Some(own) = own_clips.get(&led.name.to_ascii_lowercase()) else { continue };
            frames.resize(frame_count, self.rest_frame);
            for step in 0..led.clip.count {
                let Some(frame) = frames.get_mut(led.clip.frame(step) as usize) else { continue };
                let own_step = u64::from(step) * u64::from(own.count) / u64::from(led.clip.count);
                *frame = own.frame(own_step as u32);
            }
        }
        self.frames = frames.into_iter().map(|frame| self.model().clamp(frame).from).collect();
    }

    /// The box of each frame's vertices. There are none if the model has no vertices.
    pub(super) fn boxes(&self) -> &[Bounds] {
        self.boxes.get_or_init(|| {
            let surfaces = self.model().surfaces_with_vertices();
            let box_of = |frame: usize| {
                let vertices = surfaces.iter().flat_map(|surface| surface.frame(frame));
                Bounds::of(vertices.map(|vertex| vertex.position()))
            };
            (0..self.model().frame_count()).filter_map(box_of).collect()
        })
    }
}

impl<'a> Placed<'a> {
    /// Every vertex of the piece in full detail, where the pose puts it.
    pub fn positions(self) -> impl Iterator<Item = Vec3> + use<'a> {
        let positions = self.piece.model().positions(self.frames);
        positions.map(move |position| self.transform.transform_point3(position))
    }
}
