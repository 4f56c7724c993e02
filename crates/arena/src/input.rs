//! What reaches the simulation from outside: held keys, and events.

use std::ops::{BitOr, BitOrAssign};

use md3::Angle;

use crate::BoundsMode;

/// The set of controls held during one tick. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input(u16);

impl Input {
    /// Nothing held.
    pub const NONE: Self = Self(0);
    /// Move along +Y.
    pub const UP: Self = Self(1);
    /// Move along −Y.
    pub const DOWN: Self = Self(1 << 1);
    /// Move along −X.
    pub const LEFT: Self = Self(1 << 2);
    /// Move along +X.
    pub const RIGHT: Self = Self(1 << 3);
    /// Move at half speed.
    pub const WALK: Self = Self(1 << 4);
    /// Crouch, and move at a quarter of the speed.
    pub const CROUCH: Self = Self(1 << 5);
    /// Jump once.
    pub const JUMP: Self = Self(1 << 6);
    /// Keep the aim while moving.
    pub const STRAFE: Self = Self(1 << 7);
    /// Fire for as long as it is held.
    pub const FIRE: Self = Self(1 << 8);
    /// Play the gesture.
    pub const GESTURE: Self = Self(1 << 9);

    /// Each control under its name in a scene.
    pub(crate) const NAMED: [(&str, Self); 10] = [
        ("up", Self::UP),
        ("down", Self::DOWN),
        ("left", Self::LEFT),
        ("right", Self::RIGHT),
        ("walk", Self::WALK),
        ("crouch", Self::CROUCH),
        ("jump", Self::JUMP),
        ("strafe", Self::STRAFE),
        ("fire", Self::FIRE),
        ("gesture", Self::GESTURE),
    ];

    /// Whether every control of `other` is held.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn bits(self) -> u16 {
        self.0
    }

    /// Where the direction keys point. Opposite keys cancel.
    pub(crate) fn heading(self) -> Option<Angle> {
        let axis = |plus, minus| i8::from(self.contains(plus)) - i8::from(self.contains(minus));
        let eighths: u32 = match (axis(Self::RIGHT, Self::LEFT), axis(Self::UP, Self::DOWN)) {
            (1, 0) => 0,
            (1, 1) => 1,
            (0, 1) => 2,
            (-1, 1) => 3,
            (-1, 0) => 4,
            (-1, -1) => 5,
            (0, -1) => 6,
            (1, -1) => 7,
            _ => return None,
        };
        Some(Angle::from_steps(eighths << 29))
    }
}

impl BitOr for Input {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Input {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A change made between two ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Shows other bounds, and pairs them as that mode does.
    SetBounds(BoundsMode),
    /// Makes bodies block movement, or not.
    SetSolid(bool),
    /// Gives the player another model or skin. With no player, one joins.
    SetPlayerModel(String),
    /// Adds this many bots, in free places.
    AddBots(u32),
    /// Removes the newest bots: this many, or all that there are.
    RemoveBots(u32),
}
