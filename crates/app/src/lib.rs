//! MD3 Arena.

mod sim;

/// What the benchmarks and integration tests reach. It is unstable: any release may change it.
#[doc(hidden)]
pub mod internals {
    pub use crate::sim::*;
}
