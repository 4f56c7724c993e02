//! The format's constants, and the size in bytes of each record.

pub(super) const MAGIC: [u8; 4] = *b"IDP3";
pub(super) const VERSION: i32 = 15;

pub(super) const HEADER: usize = 108;
pub(super) const FRAME: usize = 56;
pub(super) const TAG: usize = 112;
pub(super) const SURFACE: usize = 108;
pub(super) const SHADER: usize = 68;
pub(super) const TRIANGLE: usize = 12;
pub(super) const UV: usize = 8;
pub(super) const VERTEX: usize = 8;
