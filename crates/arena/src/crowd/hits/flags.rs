//! What the search for hits finds out about one actor, in one byte.

use std::ops::BitOrAssign;

/// Whether a box is hit and whether a circle is, in the two lowest bits. The bits above hold an actor's
/// [`clearance`](Self::clearance).
#[derive(Clone, Copy, Default)]
pub struct HitFlags(u8);

impl HitFlags {
    const BOX: u8 = 1;
    const CIRCLE: u8 = 2;
    const CLEARANCE_SHIFT: u32 = 2;

    /// No hit, and no clearance.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(box_hit: bool, circle_hit: bool) -> Self {
        Self(u8::from(box_hit) * Self::BOX + u8::from(circle_hit) * Self::CIRCLE)
    }

    /// No hit, and this clearance, which must be under 64. It is rounded down, and a negative one counts as none.
    #[inline(always)]
    pub fn with_clearance(units: f32) -> Self {
        Self((units as u8) << Self::CLEARANCE_SHIFT)
    }

    #[inline(always)]
    pub fn box_hit(self) -> bool {
        self.0 & Self::BOX != 0
    }

    #[inline(always)]
    pub fn circle_hit(self) -> bool {
        self.0 & Self::CIRCLE != 0
    }

    /// Whether any bound is hit that is also hit in `kinds`.
    #[inline(always)]
    pub fn any_of(self, kinds: Self) -> bool {
        self.0 & kinds.0 & (Self::BOX | Self::CIRCLE) != 0
    }

    /// How far the actor can go in any direction on the next tick, and be sure to meet no blocker.
    #[inline(always)]
    pub fn clearance(self) -> f32 {
        f32::from(self.0 >> Self::CLEARANCE_SHIFT)
    }
}

impl BitOrAssign for HitFlags {
    /// Adds hits. At most one of the two may have a clearance.
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
