//! The materials that a painter can lay on, and their colours.

use glam::Vec3;

/// What a spot is made of. A [`Palette`] gives each its colour.
#[derive(Clone, Copy)]
pub enum Paint {
    /// Painted plate, in the main colour.
    Armour,
    /// Painted plate, in the second colour.
    Trim,
    /// The cloth or cabling under the plates.
    Suit,
    /// Bare metal, which also shows where paint has chipped.
    Metal,
    Rubber,
    /// Leather and webbing, and the arena's painted markings.
    Strap,
    Flesh,
    Hair,
    /// A lamp, which no shadow darkens.
    Glow,
}

impl Paint {
    pub const COUNT: usize = 9;

    /// Every paint. `paint as usize` is its index here.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Armour,
        Self::Trim,
        Self::Suit,
        Self::Metal,
        Self::Rubber,
        Self::Strap,
        Self::Flesh,
        Self::Hair,
        Self::Glow,
    ];
}

/// The colour of each [`Paint`], as `0xRRGGBB`.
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
    /// The palette that the others start from.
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

    /// The colours in the order of [`Paint::ALL`], with channels from 0 to 1.
    pub fn colors(&self) -> [Vec3; Paint::COUNT] {
        let Self { armour, trim, suit, metal, rubber, strap, flesh, hair, glow } = *self;
        [armour, trim, suit, metal, rubber, strap, flesh, hair, glow].map(|hex| {
            let [_, red, green, blue] = hex.to_be_bytes().map(f32::from);
            Vec3::new(red, green, blue) / 255.0
        })
    }
}
