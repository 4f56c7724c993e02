//! Finds which bounds are hit, and from the same work, which bodies may meet on the next tick.
//!
//! Listing every overlapping pair is fastest while each actor has few, and `bands` does that. The actors that
//! could have very many are left to `outliers`, which stops at each one's first hit.

mod bands;
mod outliers;

use self::bands::Bands;
use self::outliers::Outliers;
use crate::BoundsMode;
use crate::crowd::Crowd;
use crate::crowd::ids::Slot;
use crate::level::Level;

pub const BOX_HIT: u8 = 1;
pub const CIRCLE_HIT: u8 = 2;
/// The bits above those two hold no hit, but the actor's [`leeway`].
const LEEWAY_SHIFT: u32 = 2;

/// How far an actor with these hits can go in any direction on the next tick, and be sure to meet no blocker.
#[inline(always)]
pub fn leeway(hits: u8) -> f32 {
    f32::from(hits >> LEEWAY_SHIFT)
}

#[inline(always)]
fn hit_bits(aabb: bool, circle: bool) -> u8 {
    u8::from(aabb) * BOX_HIT + u8::from(circle) * CIRCLE_HIT
}

/// What a search reads.
#[derive(Clone, Copy)]
struct Subjects<'a> {
    crowd: &'a Crowd,
    level: &'a Level,
    /// Whether boxes are tested against circles.
    mixed: bool,
}

/// The result of the newest search, and the buffers for the next.
#[derive(Default)]
pub struct Hits {
    pub mode: BoundsMode,
    /// `BOX_HIT`, `CIRCLE_HIT` and the [`leeway`] of each slot.
    pub actors: Vec<u8>,
    /// For each obstacle, which kinds of bound hit it.
    pub obstacles: Vec<u8>,
    bands: Bands,
    outliers: Outliers,
}

impl Hits {
    pub fn new(mode: BoundsMode) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn search(&mut self, crowd: &Crowd, level: &Level) {
        for (hits, count) in
            [(&mut self.actors, crowd.roster.len()), (&mut self.obstacles, level.shapes().len())]
        {
            hits.clear();
            hits.resize(count, 0);
        }
        let subjects = Subjects { crowd, level, mixed: self.mode == BoundsMode::Mixed };
        let reach = self.outliers.select(subjects);
        self.outliers.search(subjects, &mut self.actors, &mut self.obstacles);
        self.bands.search(subjects, reach, self.outliers.flags(), &mut self.actors, &mut self.obstacles);
    }

    /// Lists of the pairs of actors whose bodies may meet on the next tick. Each list is of one part of the arena.
    pub fn neighbours(&self) -> impl Iterator<Item = &[[Slot; 2]]> {
        self.bands.neighbours().chain(self.outliers.neighbours())
    }
}
