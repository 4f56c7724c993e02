//! From a model's name to what the simulation and the renderer need of it.

mod art;
mod assets;
mod cast;
mod choice;
mod imported;
mod scenery_images;
mod subject;

pub(crate) use art::Art;
pub(crate) use assets::{
    Assets, DEFAULT_PLAYER, DEFAULT_WEAPON, Held, NO_WEAPON, anchored, bundled_files, game_folder_of,
    name_of_dropped,
};
pub(crate) use cast::{Character, Content};
pub(crate) use choice::{Choice, Models, read_skin};
pub(crate) use imported::{import_with_progress, open_model, recipe_beside};
pub(crate) use scenery_images::SceneryImages;
pub(crate) use subject::Subject;
