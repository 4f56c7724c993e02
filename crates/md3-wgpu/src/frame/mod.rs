//! What to draw in one picture: plain data, with no GPU in it.

mod batch;
mod instances;

pub(crate) use batch::{Batches, Instance};
pub use instances::Instances;
pub(crate) use instances::SpeckTexels;
