//! From a model's name to what the simulation and the renderer need of it.

mod assets;
mod cast;
mod look;
mod mesh;
mod paint;
mod painter;
mod picture;
mod piece;
mod scenery;
mod scenes;
mod simplify;
mod subject;

pub(crate) use assets::{
    Assets, DEFAULT_PLAYER, DEFAULT_WEAPON, Held, NO_WEAPON, bundled_files, name_of_dropped,
};
pub(crate) use cast::{Character, Content};
pub(crate) use look::{Look, ORIGIN_HEIGHT, rest_frames};
pub use mesh::Mesh;
pub(crate) use mesh::MeshVertex;
pub(crate) use paint::{LAYERS_PER_PASS, Layer, Paint, Pass, Sprite};
pub(crate) use painter::Painter;
pub(crate) use picture::Picture;
pub(crate) use piece::{Detail, Geometry, Piece, triangle_count};
pub(crate) use scenery::{Patch, SUN, Scenery, SceneryVertex, height_of};
pub(crate) use scenes::open_scene;
pub(crate) use subject::{Choice, Placed, Subject};
