//! Why the simulation refuses something.

use std::fmt;

/// Why a scene cannot start, or an event cannot happen. A refused event changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SimError(pub(crate) String);

impl fmt::Display for SimError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SimError {}
