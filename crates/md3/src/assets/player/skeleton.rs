//! The joints of a player, and the tables that its footprints come from.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use super::{JOINTS, Player, joint::Joint};
use crate::{Model, pose::footprint::Tables};

pub(crate) struct Skeleton {
    pub waist: Joint,
    pub neck: Joint,
    pub hand: Joint,
    /// Built on first use, since that reads every vertex of every frame.
    footprints: OnceLock<Tables>,
}

impl Skeleton {
    pub fn new(lods: &[Vec<Arc<Model>>; 3]) -> Self {
        let [waist, neck, hand] = JOINTS.map(|(part, tag)| Joint::new(&lods[part as usize][0], tag));
        Self { waist, neck, hand, footprints: OnceLock::new() }
    }

    /// For a model that is not a player: its tags join nothing, whatever their names.
    pub fn jointless(lods: &[Vec<Arc<Model>>; 3]) -> Self {
        let [waist, neck, hand] = JOINTS.map(|(part, _)| Joint::missing(&lods[part as usize][0]));
        Self { waist, neck, hand, footprints: OnceLock::new() }
    }

    /// In the order of [`JOINTS`].
    pub fn joints(&self) -> [&Joint; 3] {
        [&self.waist, &self.neck, &self.hand]
    }
}

impl Player {
    #[inline]
    pub(crate) fn footprint_tables(&self) -> &Tables {
        let skeleton = self.skeleton();
        skeleton.footprints.get_or_init(|| Tables::new(self, &skeleton.neck))
    }

    /// Every number that its poses and footprints take from its models. Skins play no part.
    ///
    /// Hash them to learn whether a replay or a peer has the same player. They hold for one version of this crate.
    pub fn shape_numbers(&self) -> impl Iterator<Item = f32> {
        let joints = self.skeleton().joints().into_iter().flat_map(Joint::vectors).copied();
        joints.chain(self.footprint_tables().vectors()).flat_map(|vector| vector.to_array())
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skeleton").finish_non_exhaustive()
    }
}
