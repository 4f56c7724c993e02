//! Arithmetic that knows nothing of shapes.

mod convert;
mod dvec2;
pub(crate) mod exact;
pub(crate) mod lanes;
mod scalar;

pub(crate) use convert::{FAR, narrow, narrow_length, narrow_outwards, widen, widen_radius};
pub(crate) use dvec2::{DVec2, ToF64};
pub(crate) use scalar::{cosine, max, min, sqrt};
