//! The most that this crate will read. Anything larger is refused before memory is set aside for it.

/// Bytes in a model, an image file, or any pk3 entry as inflated: 256 MiB.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Bytes in an `animation.cfg`, a skin, a shader script or a player text file: 16 MiB.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// Pixels along either side of an image.
pub const MAX_IMAGE_SIDE: u32 = 8192;

/// Bytes in a path that Quake 3 can hold, such as a material's name. This crate reads longer ones.
pub const MAX_GAME_PATH_BYTES: usize = 63;
