//! Legs, torso and head, joined by tags.

use std::{ops::Deref, sync::Arc};

use super::assembly::PLAYER_ORIGIN_HEIGHT;
use crate::{AnimationConfig, Assembly, Model, Part, Piece, PieceKind, Skin, Weapon};

/// An [`Assembly`] seen as a character, with legs, a torso and a head. Clones are cheap.
///
/// It dereferences to its assembly, which animates and poses it. Some games make a character in one piece: that
/// model counts as the legs, and the torso and the head are empty.
///
/// ```no_run
/// use md3::{Animation, AnimationConfig, Model, Part, Player};
///
/// let legs = Model::parse(&std::fs::read("lower.md3")?)?;
/// let torso = Model::parse(&std::fs::read("upper.md3")?)?;
/// let head = Model::parse(&std::fs::read("head.md3")?)?;
/// let config = AnimationConfig::parse(std::fs::read("animation.cfg")?)?;
/// let sarge = Player::new("sarge", [legs, torso, head], config);
///
/// let mut animator = sarge.animator();
/// animator.play(Animation::LegsRun);
/// animator.advance(0.25);
/// let pose = sarge.pose(&animator);
/// println!("the head is at {}", pose.transform(Part::Head).translation);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player(pub(crate) Assembly);

impl Player {
    /// The height of a standing player's origin above its feet.
    pub const ORIGIN_HEIGHT: f32 = PLAYER_ORIGIN_HEIGHT;

    /// Joins legs, a torso and a head, in that order. They have no skins yet.
    pub fn new(name: &str, parts: [impl Into<Arc<Model>>; 3], config: AnimationConfig) -> Self {
        let models = parts.map(Into::into);
        let piece = |part: Part| Piece::new(PieceKind::Part(part), vec![models[part as usize].clone()]);
        Self::of_pieces(name, Part::ALL.map(piece), config)
    }

    pub(crate) fn of_pieces(name: &str, parts: [Piece; 3], config: AnimationConfig) -> Self {
        Self(Assembly::of_parts(name, parts, config))
    }

    /// The same player with every part in `skin`.
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        Self(self.0.with_skin(skin))
    }

    /// The same player with another weapon in its hand, or with none. What was attached to the old weapon goes with
    /// it. A player in one piece holds nothing.
    #[must_use]
    pub fn holding(&self, weapon: Option<&Weapon>) -> Self {
        Self(self.0.with_weapon(weapon.map(Deref::deref)))
    }

    /// A part in full detail. Tags always come from this one.
    #[inline]
    pub fn model(&self, part: Part) -> &Arc<Model> {
        &self.0.skeleton().parts[part as usize]
    }

    /// A part in full detail, then its `_1` and `_2` files if it has them. Their frame counts can differ.
    pub fn lods(&self, part: Part) -> &[Arc<Model>] {
        self.part(part).map_or(std::slice::from_ref(self.model(part)), |piece| &piece.lods)
    }

    /// The skin that a part wears.
    pub fn skin(&self, part: Part) -> &Skin {
        &self.part(part).unwrap_or(self.root()).skin
    }

    /// The names of the skins that the player's files offer, in order.
    pub fn skins(&self) -> &[String] {
        self.0.skins()
    }

    /// The player's folder among the game files, where its images are also sought.
    pub fn folder(&self) -> &str {
        &self.root().folder
    }

    fn part(&self, part: Part) -> Option<&Piece> {
        if part == Part::Legs { Some(self.root()) } else { self.piece(PieceKind::Part(part)) }
    }
}

impl Deref for Player {
    type Target = Assembly;

    #[inline]
    fn deref(&self) -> &Assembly {
        &self.0
    }
}

impl From<Player> for Assembly {
    fn from(player: Player) -> Self {
        player.0
    }
}
