//! What the simulation takes from models, and who supplies them.

use std::collections::HashMap;

use md3::glam::Vec3;
use md3::{Animation, AnimationConfig, Assembly, Pose};

use crate::random::StateHasher;

/// A muzzle is kept within this distance of the hand, so that no shot starts across the arena.
const FARTHEST_MUZZLE: f32 = 65_536.0;

/// A model with one skin and one weapon. A [`ModelSource`] numbers them as it likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharacterId(pub u32);

/// Loads characters for the simulation. Asking for one twice must be cheap.
pub trait ModelSource {
    /// The character with this model and weapon, as a scene names them. `None` is the default.
    fn character(&mut self, model: Option<&str>, weapon: Option<&str>) -> Result<(CharacterId, Rig), String>;

    /// The models that bots take in turn, always in the same order. With none, they take the default.
    fn bot_models(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The character for one of the [`bot_models`](Self::bot_models). One that fails to load is passed over.
    fn bot(&mut self, model: &str) -> Result<(CharacterId, Rig), String> {
        self.character(Some(model), None)
    }
}

/// A player model and its muzzle, ready to simulate. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Rig {
    player: Assembly,
    muzzle: Option<Vec3>,
    /// The same for two rigs that behave alike, such as those of one model's skins.
    fingerprint: u64,
}

impl Rig {
    /// Prepares `player`, which takes a few milliseconds. `muzzle` is where shots start, in its weapon's
    /// space; with `None` it is unarmed.
    pub fn new(player: &Assembly, muzzle: Option<Vec3>) -> Self {
        let muzzle = muzzle.map(|muzzle| {
            if muzzle.is_finite() { muzzle.clamp_length_max(FARTHEST_MUZZLE) } else { Vec3::ZERO }
        });
        let (mut hasher, config) = (StateHasher::default(), player.config());
        for &animation in Animation::ALL.iter() {
            let clip = config.clip(animation);
            [clip.first, clip.count, clip.looping, clip.reversed.into()]
                .into_iter()
                .for_each(|word| hasher.word(word));
            hasher.floats(&[clip.fps]);
        }
        [config.fixed_legs(), config.fixed_torso(), muzzle.is_some()]
            .into_iter()
            .for_each(|flag| hasher.word(flag));
        hasher.floats(&muzzle.unwrap_or_default().to_array());
        player.shape_numbers().for_each(|number| hasher.floats(&[number]));
        Self { player: player.clone(), muzzle, fingerprint: hasher.finish() }
    }

    #[inline]
    pub(crate) fn player(&self) -> &Assembly {
        &self.player
    }

    #[inline]
    pub(crate) fn config(&self) -> &AnimationConfig {
        self.player.config()
    }

    #[inline]
    pub(crate) fn armed(&self) -> bool {
        self.muzzle.is_some()
    }

    /// Where a shot leaves the weapon.
    pub(crate) fn muzzle(&self, pose: &Pose<'_>) -> Vec3 {
        pose.weapon_transform().transform_point3(self.muzzle.unwrap_or_default())
    }
}

/// An actor's character, and where to find its rig.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Avatar {
    pub character: CharacterId,
    rig: u32,
}

/// The rigs in use. Skins of one model share one entry, which keeps its tables in the cache.
#[derive(Default)]
pub(crate) struct Rigs {
    list: Vec<Rig>,
    by_fingerprint: HashMap<u64, u32>,
}

impl Rigs {
    pub fn add(&mut self, (character, rig): (CharacterId, Rig)) -> Avatar {
        let rig = *self.by_fingerprint.entry(rig.fingerprint).or_insert_with(|| {
            self.list.push(rig);
            self.list.len() as u32 - 1
        });
        Avatar { character, rig }
    }

    #[inline]
    pub fn of(&self, avatar: Avatar) -> &Rig {
        &self.list[avatar.rig as usize]
    }

    /// A hash of all that the simulation has taken from models so far.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.list.iter().for_each(|rig| hasher.word(rig.fingerprint));
        hasher.finish()
    }
}
