//! MD3 Arena.
