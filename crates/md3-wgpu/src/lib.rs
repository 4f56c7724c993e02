#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// The layers. Each uses only those before it, and only the last one needs a device.

// The host's camera.
mod view;

// Once: a figure's images, materials and meshes.
mod load;

// Each frame: what to draw, and where.
mod frame;

// Uploads, pipelines and draw calls.
mod gpu;

pub use frame::Instances;
pub use gpu::{Error, Filter, Options, Prepared, Renderer};
pub use load::{Drawable, Loader, Mesh, Speck, Texture, Warning};
pub use md3;
pub use view::View;
pub use wgpu;
