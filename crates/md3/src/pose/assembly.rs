//! The one owner of a model: its tree of pieces, its clips and its skin.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use glam::Vec3;

use super::{piece::JOINTS, skeleton::Skeleton};
use crate::{
    Animation, AnimationConfig, Animator, Error, Link, Model, NamedClip, Part, Piece, PieceKind, Skin,
    Warning,
    format::{skin::DEFAULT_SKIN, text::quoted},
    suggest::did_you_mean,
};

/// The height of a standing player's origin above its feet.
pub(super) const PLAYER_ORIGIN_HEIGHT: f32 = 24.0;
/// An error lists at most this many tags.
const MAX_TAGS_LISTED: usize = 64;

/// A whole model: a tree of MD3s that hang from one another's tags, with its clips and its skin.
///
/// A player, a gun, a flag and a tank with a turret are each an `Assembly`, and are all posed, bounded and drawn in
/// the same way. [`Player`](crate::Player) and [`Weapon`](crate::Weapon) are views that add what only those have.
/// An assembly is plain data: it holds no file, and no material. Clones are cheap.
///
/// `Asset::open` gives one from files. This one is made from bytes:
///
/// ```no_run
/// use md3::{Assembly, Model};
///
/// let hull = Assembly::new("tank", Model::parse(&std::fs::read("hull.md3")?)?, Vec::new());
/// let turret = Assembly::new("turret", Model::parse(&std::fs::read("turret.md3")?)?, Vec::new());
/// let tank = hull.attaching("tag_turret", &turret)?;
///
/// let pose = tank.pose_at_frame(2.5);
/// for placed in pose.placed() {
///     println!("the {} is at {}", placed.piece.name, placed.transform.translation);
/// }
/// println!("together they cover {:?}", pose.footprint());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembly(Arc<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    name: String,
    /// Parents come before their children. A player's three parts are first, in the order of [`Part::ALL`].
    pieces: Vec<Piece>,
    /// Whether any piece [is extra](Piece::is_extra). Every footprint asks, so the answer is kept.
    has_extras: bool,
    config: Arc<AnimationConfig>,
    skeleton: Arc<Skeleton>,
    origin_height: f32,
    skin_name: String,
    skin_names: Vec<String>,
    warnings: Vec<Warning>,
    sources: Vec<PathBuf>,
}

/// Making and changing an assembly.
impl Assembly {
    /// An assembly of one model, which has no skin yet. `clips` may be empty.
    ///
    /// Each of Quake 3's [`Animation`]s is played by the clip whose name is nearest in meaning, such as `walk` for
    /// `LEGS_RUN`. With no clips, every animation loops all the frames at 15 fps.
    pub fn new(name: &str, model: impl Into<Arc<Model>>, clips: Vec<NamedClip>) -> Self {
        Self::of_model(name, Piece::new(PieceKind::Model, vec![model.into()]), clips)
    }

    pub(crate) fn of_model(name: &str, mut piece: Piece, clips: Vec<NamedClip>) -> Self {
        let model = piece.model().clone();
        let config = AnimationConfig::of_model(&clips, model.frame_count());
        piece.rest_frame = config.clip(Animation::LegsIdle).frame(0);
        // Other games have other heights, so a model with clips to play stands on its lowest point.
        let origin_height = match model.bounds(piece.rest_frame) {
            Some(at_rest) if !clips.is_empty() => -at_rest.min.z,
            _ => PLAYER_ORIGIN_HEIGHT,
        };
        piece.clips = clips.into();
        Self::of_root(name, piece, config, Skeleton::jointless(model), origin_height)
    }

    pub(super) fn of_parts(name: &str, parts: [Piece; 3], config: AnimationConfig) -> Self {
        let skeleton = Skeleton::new(parts.each_ref().map(|part| part.model().clone()));
        let [mut legs, mut torso, head] = parts;
        legs.rest_frame = config.clip(Animation::LegsIdle).frame(0);
        torso.rest_frame = config.clip(Animation::TorsoStand).frame(0);
        Self::of_root(name, legs, config, skeleton, PLAYER_ORIGIN_HEIGHT).changed(|contents| {
            for (piece, (parent, tag)) in [torso, head].into_iter().zip(JOINTS) {
                let link = contents.link(parent as usize, tag, Vec3::ZERO);
                contents.add(piece, link);
            }
        })
    }

    fn of_root(
        name: &str,
        root: Piece,
        config: AnimationConfig,
        skeleton: Skeleton,
        origin_height: f32,
    ) -> Self {
        Self(Arc::new(Contents {
            name: name.into(),
            pieces: vec![root],
            has_extras: false,
            config: config.into(),
            skeleton: skeleton.into(),
            origin_height,
            skin_name: DEFAULT_SKIN.into(),
            skin_names: vec![DEFAULT_SKIN.into()],
            warnings: Vec::new(),
            sources: Vec::new(),
        }))
    }

    /// The same models with `skin` on every piece but a weapon that is held.
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        let skin = Arc::new(skin.clone());
        self.with_skins_from(|piece| (!piece.is_held).then(|| skin.clone()))
    }

    /// The same models, with `other` hung from a tag of any piece, even of an earlier attachment.
    ///
    /// Of several pieces that have the tag, the first is meant; `PIECE:TAG` picks another by its
    /// [name](Piece::name). `other` plays its clips along with this model's clips of the same names, and otherwise
    /// rests. A player always rests.
    ///
    /// # Errors
    /// If there is no such tag. The error lists those that there are.
    pub fn attaching(&self, tag: &str, other: &Assembly) -> Result<Self, Error> {
        let (parent, tag) = self.find_tag(tag.trim())?;
        Ok(self.linking(parent, tag, Vec3::ZERO, other))
    }

    /// The same models, with `other` attached at an offset from a tag of the piece at `parent`.
    pub(crate) fn linking(&self, parent: usize, tag: &str, offset: Vec3, other: &Assembly) -> Self {
        self.clone().changed(|contents| {
            let link = contents.link(parent, tag, offset);
            contents.graft(other, link, |piece| {
                piece.name = match piece.kind {
                    PieceKind::Model => other.name().into(),
                    PieceKind::Attachment(_) if !other.is_in_parts() => piece.name.clone(),
                    _ => format!("{}_{}", other.name(), piece.name),
                };
                piece.kind = PieceKind::Attachment(0);
                piece.is_held = false;
            });
        })
    }

    /// The same player with `weapon` in its hand, or with none. What was attached to the old weapon goes with it.
    /// A model that is not in three parts has no hand, and stays as it is.
    pub(crate) fn with_weapon(&self, weapon: Option<&Assembly>) -> Self {
        if !self.is_in_parts() {
            return self.clone();
        }
        self.clone().changed(|contents| {
            contents.remove_held_pieces();
            let Some(weapon) = weapon else { return };
            let [.., (torso, hand)] = JOINTS;
            let link = contents.link(torso as usize, hand, Vec3::ZERO);
            contents.graft(weapon, link, |piece| {
                piece.is_held = true;
                if piece.kind == PieceKind::Model {
                    piece.kind = PieceKind::Weapon;
                    piece.name = piece.kind.name().into();
                }
            });
        })
    }

    /// The same models, each in the skin that `skin_for` gives it, if it gives one.
    pub(crate) fn with_skins_from(&self, skin_for: impl Fn(&Piece) -> Option<Arc<Skin>>) -> Self {
        self.clone().changed(|contents| {
            for piece in &mut contents.pieces {
                if let Some(skin) = skin_for(piece) {
                    piece.skin = skin;
                }
            }
        })
    }

    fn changed(mut self, change: impl FnOnce(&mut Contents)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// The index of the piece that has a tag, and the tag's name as that piece spells it.
    fn find_tag(&self, wanted: &str) -> Result<(usize, &str), Error> {
        let mut tags = Vec::new();
        for (index, piece) in self.pieces().iter().enumerate() {
            tags.extend(piece.model().tag_names().map(|tag| (index, tag)));
        }
        // Legs may carry a stray copy of a joint of the torso's, so those are tried last.
        let is_stray = |&(index, tag): &(usize, &str)| {
            self.pieces()[index].kind == PieceKind::Part(Part::Legs) && JOINTS.contains(&(Part::Torso, tag))
        };
        tags.sort_by_key(is_stray);

        let is_meant = |&&(index, tag): &&(usize, &str)| {
            let in_full = format!("{}:{tag}", self.pieces()[index].name);
            tag.eq_ignore_ascii_case(wanted) || in_full.eq_ignore_ascii_case(wanted)
        };
        let exact = tags.iter().find(|(_, tag)| *tag == wanted);
        exact.or_else(|| tags.iter().find(is_meant)).copied().ok_or_else(|| {
            let names: BTreeSet<&str> = tags.iter().map(|(_, tag)| *tag).collect();
            let listed: Vec<&str> = names.iter().copied().take(MAX_TAGS_LISTED).collect();
            let known = if listed.is_empty() { "none".into() } else { listed.join(", ") };
            let hint = did_you_mean(wanted, names);
            Error::not_found(format!("there is no tag {} (it has {known}){hint}", quoted(wanted)))
        })
    }
}

/// What a loader adds.
impl Assembly {
    pub(crate) fn named(self, name: &str) -> Self {
        self.changed(|contents| contents.name = name.into())
    }

    /// The same models, with a barrel or a flash on a tag of the first piece.
    pub(crate) fn with_fitting(self, piece: Piece, tag: &str) -> Self {
        self.changed(|contents| {
            let link = contents.link(0, tag, Vec3::ZERO);
            contents.add(piece, link);
        })
    }

    pub(crate) fn with_skin_names(self, worn: &str, all: Vec<String>) -> Self {
        self.changed(|contents| {
            contents.skin_name = worn.into();
            contents.skin_names = all;
        })
    }

    pub(crate) fn with_record(self, warnings: Vec<Warning>, sources: Vec<PathBuf>) -> Self {
        self.changed(|contents| {
            contents.warnings = warnings;
            contents.sources = sources;
        })
    }
}

/// What an assembly holds. Its poses are under [`pose`](Self::pose).
impl Assembly {
    /// A short name for titles: the player's, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Every piece, parents first.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The piece that all the others hang from: a player's legs, or the model itself.
    #[inline]
    pub fn root(&self) -> &Piece {
        &self.0.pieces[0]
    }

    /// The piece of one kind, such as [`PieceKind::Weapon`], if there is one.
    pub fn piece(&self, kind: PieceKind) -> Option<&Piece> {
        self.pieces().iter().find(|piece| piece.kind == kind)
    }

    /// Whether this is a player in three parts, whose legs and torso play apart, and who can hold a weapon.
    #[inline]
    pub fn is_in_parts(&self) -> bool {
        self.root().kind == PieceKind::Part(Part::Legs)
    }

    /// Where shots leave the weapon that is held, in the weapon's space: its `tag_flash`, or else its origin.
    /// `None` if no weapon is held.
    pub fn muzzle(&self) -> Option<Vec3> {
        let flash = self.piece(PieceKind::Weapon)?.model().tag("tag_flash", 0);
        Some(flash.unwrap_or_default().translation.into())
    }

    /// The height of the origin above the feet. It is 24 units, as for Quake 3's players, but a model with clips of
    /// its own stands on its lowest point.
    #[inline]
    pub fn origin_height(&self) -> f32 {
        self.0.origin_height
    }

    /// The frames that each of Quake 3's animations plays.
    #[inline]
    pub fn config(&self) -> &AnimationConfig {
        &self.0.config
    }

    /// The model's own animations, in the order of the file that names them. A model may have none.
    pub fn clips(&self) -> &[NamedClip] {
        self.config().clips()
    }

    /// A new animator, standing.
    pub fn animator(&self) -> Animator {
        Animator::new(self.0.config.clone())
    }

    /// The name of the skin that the model was loaded in; `default` if it has no skin files.
    pub fn skin_name(&self) -> &str {
        &self.0.skin_name
    }

    /// The names of the skins that its files offer, in lower case.
    pub fn skins(&self) -> &[String] {
        &self.0.skin_names
    }

    /// What was wrong with its files, but did not stop them loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The files on disk that its models, skins and animations were read from: loose files, and pk3s.
    pub fn sources(&self) -> &[PathBuf] {
        &self.0.sources
    }

    #[inline]
    pub(super) fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    #[inline]
    pub(super) fn has_extras(&self) -> bool {
        self.0.has_extras
    }
}

impl Contents {
    fn link(&self, parent: usize, tag: &str, offset: Vec3) -> Link {
        let tag_index = self.pieces[parent].model().tag_index(tag).unwrap_or(usize::MAX);
        Link { parent, tag: tag.into(), offset, tag_index }
    }

    /// Hangs one piece. It is hidden whenever its parent is, and an attachment gets the next number.
    fn add(&mut self, mut piece: Piece, link: Link) {
        let parent = &self.pieces[link.parent];
        piece.is_held |= parent.is_held;
        piece.is_flash |= parent.is_flash;
        piece.link = Some(link);
        if let PieceKind::Attachment(_) = piece.kind {
            piece.kind = PieceKind::Attachment(self.next_attachment_number());
            piece.follow(self.config.clips(), self.pieces[0].model().frame_count());
        }
        self.has_extras |= piece.is_extra();
        self.pieces.push(piece);
    }

    /// Hangs the whole tree of `other` from `root_link`. `adapt` gives each piece its role here.
    fn graft(&mut self, other: &Assembly, root_link: Link, adapt: impl Fn(&mut Piece)) {
        let first = self.pieces.len();
        for mut piece in other.pieces().iter().cloned() {
            let link = match piece.link.take() {
                Some(own) => Link { parent: first + own.parent, ..own },
                None => root_link.clone(),
            };
            adapt(&mut piece);
            self.add(piece, link);
        }
    }

    fn next_attachment_number(&self) -> u32 {
        let last = self.pieces.iter().rev().find_map(|piece| match piece.kind {
            PieceKind::Attachment(number) => Some(number),
            _ => None,
        });
        last.map_or(0, |last| last + 1)
    }

    fn remove_held_pieces(&mut self) {
        let mut new_indexes = Vec::new();
        for mut piece in std::mem::take(&mut self.pieces) {
            new_indexes.push(self.pieces.len());
            if piece.is_held {
                continue;
            }
            // The parent of a piece that stays is never held, so it has stayed too.
            if let Some(link) = &mut piece.link {
                link.parent = new_indexes[link.parent];
            }
            self.pieces.push(piece);
        }
    }
}
