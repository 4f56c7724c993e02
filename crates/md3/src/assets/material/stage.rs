//! One pass over a surface.

use super::{ImageRef, Wave};

/// One pass over a surface: its image times its colour, combined with what is drawn already.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The image.
    pub map: Map,
    /// Whether a [`Map::Animated`] stops at its last image, instead of starting over.
    pub holds_last_image: bool,
    /// Whether the image's edge is held instead of repeated.
    pub clamp: bool,
    /// The factors of the new colour and of the old, which are then added. `None` replaces the old.
    pub blend: Option<(Factor, Factor)>,
    /// Which pixels are kept.
    pub alpha_test: Option<AlphaTest>,
    /// Whether the stage writes depth.
    pub depth_write: bool,
    /// Whether the stage draws only where the depth is equal, as over an alpha-tested stage.
    pub depth_equal: bool,
    /// Where texture coordinates come from.
    pub tc_gen: TcGen,
    /// Changes to the texture coordinates, in order.
    pub tc_mods: Vec<TcMod>,
    /// The colour that multiplies the image.
    pub rgb_gen: RgbGen,
    /// The alpha that multiplies the image's.
    pub alpha_gen: AlphaGen,
}

impl Stage {
    pub(super) fn new(map: Map) -> Self {
        Self {
            map,
            holds_last_image: false,
            clamp: false,
            blend: None,
            alpha_test: None,
            depth_write: true,
            depth_equal: false,
            tc_gen: TcGen::Base,
            tc_mods: Vec::new(),
            rgb_gen: RgbGen::Identity,
            alpha_gen: AlphaGen::Identity,
        }
    }
}

/// A stage's image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Map {
    /// One image.
    Image(ImageRef),
    /// Images shown in turn.
    Animated {
        /// Images per second.
        fps: f32,
        /// The images, of which there is at least one.
        images: Vec<ImageRef>,
    },
    /// Plain white: `$whiteimage`, or `$lightmap`, which models do not have.
    White,
    /// The image is missing; draw something that says so.
    Placeholder,
}

impl Map {
    /// Every image that it shows.
    pub fn images(&self) -> &[ImageRef] {
        match self {
            Self::Image(image) => std::slice::from_ref(image),
            Self::Animated { images, .. } => images,
            Self::White | Self::Placeholder => &[],
        }
    }
}

/// What a colour is multiplied by in a blend. The names are OpenGL's: `Src` is the stage, `Dst` the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is OpenGL's factor of the same name")]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    SrcAlphaSaturate,
}

/// Which pixels a stage keeps, by their alpha out of 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaTest {
    /// Above 0.
    Gt0,
    /// Below 128.
    Lt128,
    /// 128 or above.
    Ge128,
    /// 192 or above, as in Jedi Academy.
    Ge192,
}

/// Where a stage's texture coordinates come from. Positions and directions are in the model's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TcGen {
    /// The surface's own texture coordinates.
    Base,
    /// With `r` the direction to the viewer reflected about the normal: `(0.5 + r.y / 2, 0.5 - r.z / 2)`.
    Environment,
    /// The position's dot product with each of two vectors.
    Vector([f32; 3], [f32; 3]),
    /// With `d` the dot product of the normal and the direction to the light: `(0.5 + d / 2, 0.5)`. Turtle Arena
    /// looks its shades up so.
    Cel,
}

/// A change to the texture coordinates `(s, t)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TcMod {
    /// Adds this much a second.
    Scroll([f32; 2]),
    /// Multiplies by this much.
    Scale([f32; 2]),
    /// Turns about (0.5, 0.5) by minus this many degrees a second.
    Rotate(f32),
    /// Divides by the wave, about (0.5, 0.5).
    Stretch(Wave),
    /// Adds the wave's amplitude times its sine, with the phase moved on by `(x + z) / 1024` for `s` and by
    /// `y / 1024` for `t`. The base is unused.
    Turbulent(Wave),
    /// Gives `s * rows[0] + t * rows[1] + rows[2]`.
    Transform([[f32; 2]; 3]),
}

/// The colour that multiplies a stage's image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RgbGen {
    /// White: the stage is unlit.
    Identity,
    /// The light that falls on the surface.
    LightingDiffuse,
    /// A fixed colour.
    Constant([f32; 3]),
    /// A grey, clamped to `0..=1`.
    Wave(Wave),
    /// The colour that the game gives the object.
    Entity,
    /// One minus the colour that the game gives the object.
    OneMinusEntity,
    /// The light that the map compiler bakes into a placed model. An MD3 has none: use the scene's.
    Vertex,
    /// One minus the baked light.
    OneMinusVertex,
}

/// The alpha that multiplies a stage's image's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaGen {
    /// 1. Vertex and portal alpha, which models lack, are this too.
    Identity,
    /// The strength of the light's highlight.
    LightingSpecular,
    /// A fixed value.
    Constant(f32),
    /// A wave, clamped to `0..=1`.
    Wave(Wave),
    /// The alpha that the game gives the object.
    Entity,
    /// One minus the alpha that the game gives the object.
    OneMinusEntity,
}
