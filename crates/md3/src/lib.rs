//! Quake 3 MD3 models.
