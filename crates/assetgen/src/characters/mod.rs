//! The characters: for each, a build for the rig, the lofts of its three parts, and its palettes.

mod bastion;
mod hand;
mod vanguard;
mod wisp;

use crate::mesh::Loft;
use crate::paint::Palette;
use crate::rig::Build;

pub struct Character {
    pub name: &'static str,
    /// The keywords at the top of `animation.cfg`.
    pub keywords: &'static str,
    pub build: Build,
    /// Legs, torso and head.
    pub parts: [Vec<Loft>; 3],
    pub skins: [(&'static str, Palette); 3],
}

pub const ALL: [fn() -> Character; 3] = [vanguard::character, bastion::character, wisp::character];
