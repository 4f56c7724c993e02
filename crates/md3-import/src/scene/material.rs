//! The part of a glTF material that an MD3 and its shader script can show.

use md3::glam::{Vec3, Vec4};
use md3::limits::MAX_GAME_PATH_BYTES;

use crate::words::without_copy_number;

/// The folders that games keep a model's materials in.
const GAME_FOLDERS: [&str; 5] = ["models", "textures", "gfx", "sprites", "progs"];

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
    pub fn textures(&self) -> impl Iterator<Item = Texture> + use<> {
        [self.texture, self.emissive_texture].into_iter().flatten()
    }

    pub fn is_textured(&self) -> bool {
        self.textures().next().is_some()
    }

    /// The material's name if that is a path in a game, such as `models/mapobjects/lamp/glow`. Artists name materials
    /// so because Blender's MD3 add-ons take the name for the shader's.
    pub fn game_path(&self) -> Option<String> {
        let path = without_copy_number(&self.name).replace('\\', "/");
        let (top, rest) = path.split_once('/')?;
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c != '.')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        };
        let stem =
            path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(&*path, |(stem, _)| stem);
        let fits = path.len().max(stem.len() + ".tga".len()) <= MAX_GAME_PATH_BYTES;
        let is_in_a_game = GAME_FOLDERS.iter().any(|folder| top.eq_ignore_ascii_case(folder));
        (is_in_a_game && fits && rest.split('/').all(is_plain)).then_some(path)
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
    /// Whether smaller copies of the image are to be drawn at a distance.
    pub is_mipmapped: bool,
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
