//! The part of a glTF material that an MD3 and its shader script can show.

use md3::glam::{Vec3, Vec4};

#[derive(Clone, PartialEq)]
pub struct Material {
    pub name: String,
    /// The base colour's factor, in linear light.
    pub color: Vec4,
    pub texture: Option<Texture>,
    /// The factor of the light that the material gives off.
    pub emissive: Vec3,
    pub emissive_texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub is_unlit: bool,
    /// Whether vertex colours are meant to be seen. VRM's toon shader ignores them, and files keep masks in them.
    pub has_vertex_colors: bool,
}

impl Material {
    pub fn is_textured(&self) -> bool {
        self.texture.is_some() || self.emissive_texture.is_some()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Texture {
    /// An index into the scene's images.
    pub image: usize,
    /// What lies beyond the image's edges, along U and along V.
    pub wrap: [Wrap; 2],
    /// Whether the texels show as sharp squares.
    pub is_nearest: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What has less alpha than this is not drawn.
    Mask(f32),
    Blend,
}
