//! What each body has done lately, so that a mover can be pushed by all of it since its own last step.
//!
//! A body's moves are added up into one leg until any mover steps, and its trail has its last few legs. A world that no
//! mover has stepped in keeps none.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;

use super::motion::Motion;

/// A mover that steps less often than others learns of a body's moves between this many of their steps.
const MAX_LEGS: usize = 8;

/// The moves that a body made between two steps.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct Leg {
    /// The world's time after the last of the moves; zero if there are none.
    pub time: u64,
    pub motion: Motion,
}

/// A body's last legs, the oldest first.
type Trail = [Leg; MAX_LEGS];

#[derive(Debug, Default)]
pub(super) struct Trails {
    /// Whether a mover has stepped since the last move. A step only borrows the world, so this is the one thing that it
    /// writes, and no query's answer depends on it.
    has_stepped: AtomicBool,
    /// The world's time when a mover last stepped before a move.
    stepped_at: Option<u64>,
    /// No leg since then has had a greater [length](Motion::length).
    longest_leg: f32,
    by_slot: Vec<Option<Box<Trail>>>,
}

impl Trails {
    /// Ends the leg that each body is on.
    #[inline]
    pub fn note_step(&self) {
        // Reading first keeps movers on several threads from fighting over the memory.
        if !self.has_stepped.load(Ordering::Relaxed) {
            self.has_stepped.store(true, Ordering::Relaxed);
        }
    }

    /// Whether there is any mover to keep trails for.
    #[inline(always)]
    pub fn are_kept(&mut self) -> bool {
        *self.has_stepped.get_mut() | self.stepped_at.is_some()
    }

    /// Adds the move of the body in `slot` that brings the world to `time`.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, time: u64, motion: Motion) {
        if core::mem::take(self.has_stepped.get_mut()) {
            self.stepped_at = Some(time.wrapping_sub(1));
            self.longest_leg = 0.0;
        }
        let stepped_at = self.stepped_at.unwrap_or(0);
        let [.., newest] = self.trail_mut(slot);
        let goes_on = newest.time > stepped_at;
        let motion = if goes_on { newest.motion.then(&motion) } else { motion };
        if goes_on {
            *newest = Leg { time, motion };
        } else {
            self.push(slot, Leg { time, motion });
        }
        self.longest_leg = self.longest_leg.max(motion.length());
    }

    /// No body has gone farther than this along an axis between `time` and `now`.
    #[inline]
    pub fn longest_move(&self, time: u64, now: u64) -> f32 {
        match self.stepped_at {
            _ if time >= now => 0.0,
            Some(stepped_at) if time >= stepped_at => self.longest_leg,
            _ => f32::INFINITY,
        }
    }

    /// Gives the body in `slot` a new leg, in place of its oldest.
    pub fn push(&mut self, slot: usize, leg: Leg) {
        let trail = self.trail_mut(slot);
        trail.copy_within(1.., 0);
        trail[MAX_LEGS - 1] = leg;
    }

    pub fn forget(&mut self, slot: usize) {
        if let Some(trail) = self.by_slot.get_mut(slot) {
            *trail = None;
        }
    }

    #[inline(always)]
    pub fn has_moved_since(&self, slot: usize, time: u64) -> bool {
        self.by_slot.get(slot).and_then(Option::as_deref).is_some_and(|[.., newest]| newest.time > time)
    }

    /// All that the body in `slot` has done after `time`, if anything.
    #[inline]
    pub fn since(&self, slot: usize, time: u64) -> Option<Motion> {
        self.legs(slot, time).map(|leg| leg.motion).reduce(|earlier, later| earlier.then(&later))
    }

    /// The legs of the body in `slot` that ended after `time`.
    #[inline]
    pub fn legs(&self, slot: usize, time: u64) -> impl Iterator<Item = &Leg> {
        let trail = self.by_slot.get(slot).and_then(Option::as_deref).map_or(&[][..], |trail| trail);
        trail.iter().filter(move |leg| leg.time > time)
    }

    /// When a mover last stepped, in a world whose time is `now`.
    #[cfg(feature = "serde")]
    pub fn last_step(&self, now: u64) -> Option<u64> {
        if self.has_stepped.load(Ordering::Relaxed) { Some(now) } else { self.stepped_at }
    }

    /// No trails yet, in a world where a mover [last stepped](Self::last_step) at that time.
    #[cfg(feature = "serde")]
    pub fn after_step(stepped_at: Option<u64>) -> Self {
        Self { stepped_at, longest_leg: f32::INFINITY, ..Self::default() }
    }

    #[inline(always)]
    fn trail_mut(&mut self, slot: usize) -> &mut Trail {
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot]
            .get_or_insert_with(|| Box::new([Leg { time: 0, motion: Motion::shift(Vec2::ZERO) }; _]))
    }
}

impl Clone for Trails {
    fn clone(&self) -> Self {
        let has_stepped = AtomicBool::new(self.has_stepped.load(Ordering::Relaxed));
        Self { has_stepped, by_slot: self.by_slot.clone(), ..*self }
    }
}
