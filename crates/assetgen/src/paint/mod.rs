//! The tools that lay materials and relief on a surface. They know no texels, light or colours.

mod brush;
mod layers;
mod noise;
mod palette;
pub mod shapes;

pub use brush::{Brush, Painter};
pub use layers::Layers;
pub use noise::noise;
pub use palette::{Paint, Palette};
