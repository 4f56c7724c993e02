//! From a model's name to what the simulation and the renderer need of it.

mod art;
mod assets;
mod cast;
mod scenery;
mod scenes;
mod subject;

pub(crate) use art::Art;
pub(crate) use assets::{
    Assets, DEFAULT_PLAYER, DEFAULT_WEAPON, Held, NO_WEAPON, absolute_name, anchored, bundled_files,
    name_of_dropped, read_skin,
};
pub(crate) use cast::{Character, Content};
pub(crate) use scenery::{Patch, Placement, Prop, SUN, Scenery, SceneryVertex, height_of};
pub(crate) use scenes::open_scene;
pub(crate) use subject::{Choice, Subject, nearest_lod, rest_frames};
