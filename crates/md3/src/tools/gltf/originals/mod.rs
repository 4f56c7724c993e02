//! The model's own files, carried inside its export, so that an importer can change in them only what was edited.
//!
//! glTF has no place for frame names, flags, skins or shader scripts, and by default Blender drops every `extras`,
//! merges surfaces, renumbers vertices and resamples clips. What it does keep are names, texture coordinates, and the
//! bytes of each image that was not painted. So:
//!
//! - The files and a [`Manifest`] are zipped into private chunks of a PNG of one white pixel. That is the occlusion
//!   texture of each lit material, where it changes nothing.
//! - The manifest names the node, the morph target and the material that each part of those files became.
//! - Each vertex has its [`VertexId`] as its second pair of texture coordinates.

mod carrier;
mod gather;
mod manifest;

use std::collections::BTreeMap;

pub(super) use self::gather::Gatherer;
pub use self::manifest::{
    ClipRecord, Look, Manifest, MaterialRecord, PieceRecord, Placement, SurfaceRecord, TagRecord,
};
use crate::{Error, format::text::quoted};

/// The name of the image that carries the originals. An export with no lit material also has a triangle of no size
/// to wear it, whose node and material have this name.
pub const CARRIER_NAME: &str = "md3_originals";

/// The files that an export was made from, and what became of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Originals {
    /// What each part of the files became in the glTF.
    pub manifest: Manifest,
    /// The contents of each of [`Manifest::files`], by its path in the game.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Originals {
    /// The contents of a file that the manifest names.
    ///
    /// # Errors
    /// If there is no such file, as there is in all originals that are not damaged.
    pub fn file(&self, path: &str) -> Result<&[u8], Error> {
        let lacks_it = || Error::invalid(format!("its originals are damaged: they lack {}", quoted(path)));
        self.files.get(path).map(Vec::as_slice).ok_or_else(lacks_it)
    }
}

/// Which vertex of the originals a glTF's vertex was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexId {
    /// The [`SurfaceRecord::number`] of the vertex's surface.
    pub surface: u32,
    /// The vertex's index in its surface.
    pub vertex: u32,
}

impl VertexId {
    /// The check digit counts in these steps, which a float holds exactly.
    const CHECK_STEPS: f32 = 256.0;

    /// The id as texture coordinates.
    ///
    /// An editor gives a new vertex a blend of its neighbours' coordinates, which may be whole numbers again. So the
    /// fraction of the second is a check digit, which a blend does not keep.
    pub fn to_uv(self) -> [f32; 2] {
        let check = 1 + (self.vertex % 251).pow(2) % 251;
        [self.vertex as f32, self.surface as f32 + check as f32 / Self::CHECK_STEPS]
    }

    /// The id that these texture coordinates hold, if they hold one.
    pub fn from_uv([u, v]: [f32; 2]) -> Option<Self> {
        const TOLERANCE: f32 = 0.1 / VertexId::CHECK_STEPS;
        let id = Self { surface: v as u32, vertex: u.round() as u32 };
        let [own_u, own_v] = id.to_uv();
        ((own_u - u).abs() < TOLERANCE && (own_v - v).abs() < TOLERANCE).then_some(id)
    }
}

/// The CRC-32 of an image's file, as in [`Look::texture`].
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
