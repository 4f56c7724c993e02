#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod deform;
mod drawable;
mod error;
mod gpu;
mod instances;
mod loader;
mod lod;
mod material;
mod mesh;
mod texture;
mod view;

pub use drawable::Drawable;
pub use error::{Error, Warning};
pub use gpu::{Filter, Options, Prepared, Renderer};
pub use instances::{Instances, Speck};
pub use loader::Loader;
pub use md3;
pub use mesh::Mesh;
pub use texture::Texture;
pub use view::View;
pub use wgpu;
