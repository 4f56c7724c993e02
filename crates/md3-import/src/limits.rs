//! The most that is read or made. Each is checked before memory is set aside, and passing one is an error of the
//! kind [`TooLarge`](md3::ErrorKind::TooLarge).

/// Bytes in a glTF file, and in all the buffers and images that it names: 256 MiB each.
pub const MAX_FILE_BYTES: u64 = md3::limits::MAX_FILE_BYTES;

/// Bytes of JSON in a file, apart from `data:` URIs: 32 MiB.
pub const MAX_JSON_BYTES: usize = 32 << 20;

/// Nodes in a file.
pub const MAX_NODES: usize = 8192;

/// Vertices in a scene, and triangles too, counting each use of a mesh.
pub const MAX_VERTICES: usize = 2_000_000;

/// Morph targets in a scene, counting each use of a mesh.
pub const MAX_MORPH_TARGETS: usize = 16_384;

/// Images that are made. Flat colours share one.
pub const MAX_IMAGES: usize = 256;

/// Numbers taken from a file's accessors, counting each use of one. A sparse accessor stores few and gives many.
pub const MAX_NUMBERS: usize = 1 << 27;

/// Pixels in all the images that a file's materials use.
pub const MAX_PIXELS: usize = 1 << 28;

/// Vertices in all the frames of one MD3 that is made.
pub const MAX_STORED_VERTICES: usize = 24_000_000;
