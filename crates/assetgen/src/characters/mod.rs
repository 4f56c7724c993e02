//! The characters. Each has proportions for the rig, lofts for its three parts, a painter for each loft, and palettes.

mod bastion;
mod hand;
mod vanguard;
mod wisp;

use crate::mesh::Loft;
use crate::paint::Palette;
use crate::rig::Proportions;

/// All that a player folder is made from.
pub struct Character {
    pub name: &'static str,
    /// The keywords at the top of `animation.cfg`.
    pub keywords: &'static str,
    pub proportions: Proportions,
    /// The lofts of the legs, of the torso and of the head.
    pub parts: [Vec<Loft>; 3],
    pub skins: [Skin; 3],
}

/// A character's skins differ only in their colours.
pub struct Skin {
    pub name: &'static str,
    pub palette: Palette,
}

pub fn all() -> [Character; 3] {
    [vanguard::character(), bastion::character(), wisp::character()]
}
