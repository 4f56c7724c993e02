//! Paints textures: materials and relief are laid on in 3D, then lit, as if baked from a detailed sculpture.

mod bake;
mod brush;
mod light;
mod noise;
mod occlusion;
mod raster;
pub mod shapes;

pub use bake::Canvas;
pub use brush::Brush;
use glam::Vec3;
pub use noise::noise;

/// What a spot is made of. A [`Palette`] gives each its colour.
#[derive(Clone, Copy)]
pub enum Paint {
    Armour,
    Trim,
    Suit,
    Metal,
    Rubber,
    Strap,
    Flesh,
    Hair,
    Glow,
}

impl Paint {
    const COUNT: usize = Self::Glow as usize + 1;
}

/// Colours as `0xRRGGBB`. A skin is a palette.
#[derive(Clone, Copy)]
pub struct Palette {
    pub armour: u32,
    pub trim: u32,
    pub suit: u32,
    pub metal: u32,
    pub rubber: u32,
    pub strap: u32,
    pub flesh: u32,
    pub hair: u32,
    pub glow: u32,
}

impl Palette {
    pub const STEEL: Self = Self {
        armour: 0x8793a3,
        trim: 0xdedbd0,
        suit: 0x566070,
        metal: 0x8e96a0,
        rubber: 0x30343c,
        strap: 0x7c6a4c,
        flesh: 0xcfa585,
        hair: 0x4a4038,
        glow: 0xffc840,
    };

    /// In the order of [`Paint`].
    fn colours(&self) -> [Vec3; Paint::COUNT] {
        let Self { armour, trim, suit, metal, rubber, strap, flesh, hair, glow } = *self;
        [armour, trim, suit, metal, rubber, strap, flesh, hair, glow]
            .map(|hex| Vec3::from([hex >> 16, hex >> 8, hex].map(|channel| (channel & 255) as f32 / 255.0)))
    }
}
