//! Turns instances into draw calls, on the host's device.

mod cache;
mod deform;
mod device;
mod error;
mod layouts;
mod materials;
mod meshes;
mod options;
mod passes;
mod pipelines;
mod pool;
mod prepared;
mod renderer;
mod specks;
mod textures;

pub use error::Error;
pub use options::{Filter, Options};
pub use prepared::Prepared;
pub use renderer::Renderer;
