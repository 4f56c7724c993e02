//! What is made once for a figure: its images, materials and meshes. None of it needs a GPU.

mod budget;
mod drawable;
mod geometry;
mod level;
mod loader;
mod lods;
mod material;
mod mesh;
mod mesh_builder;
mod speck;
mod texture;
mod warning;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use drawable::Drawable;
pub(crate) use level::Level;
pub use loader::Loader;
pub(crate) use material::{Layer, MAX_LAYERS_PER_PASS, Material, Pass};
pub use mesh::Mesh;
pub(crate) use mesh::{Group, MeshData, MeshVertex};
pub use speck::Speck;
pub use texture::Texture;
pub(crate) use texture::TextureData;
pub use warning::Warning;

/// Locks a cache. What a panicking thread left in one is still whole, so poison is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
