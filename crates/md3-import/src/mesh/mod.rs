//! Triangles at some level of detail. They only refer to the scene's vertices, so any level can be skinned exactly.

mod face;
mod simplify;
mod weld;

pub use self::face::{Batch, Corner, CornerKey, Face};
pub use self::simplify::{SamplePoses, levels_of_detail, within_budget};
pub use self::weld::faces;
