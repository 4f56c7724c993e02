//! The one grid of actors, which finds both the pairs that may meet and whoever is near a place.
//!
//! The floor is cut into rows a few actors high. Each actor's envelope is listed in every row that it reaches, and each
//! row is sorted along its length. So the grid has no columns to tune, and a crowd in one corner of a vast floor costs
//! no more than one that fills a small floor. It is built anew on every tick, and whoever is moved in between is kept
//! aside as a *stray*.

mod pile;
mod row;

use std::collections::HashMap;

use collide::Aabb;
use md3::glam::{Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;

pub use self::pile::Cluster;
use self::row::Entry;
pub use self::row::Row;
use super::{BATCH, Roster, Slot};
use crate::cpu::vectorized;
use crate::level::rounding_at;

/// In thinner rows too many actors would be listed twice, and in thicker ones too many would lie side by side.
const MIN_ROW_HEIGHT: f32 = 128.0;
/// A ruler has no finer steps than this, in units.
const MIN_STEP: f32 = 0.25;

/// Measures the floor in whole steps that fit 16 bits, which can be sorted without comparing any two.
#[derive(Clone, Copy, Default)]
struct Ruler {
    /// Half the floor's size, twice over.
    half_floor: Vec4,
    steps_per_unit: f32,
    /// The last step along each axis, twice over.
    last_steps: Vec4,
}

impl Ruler {
    fn new(floor: Vec2) -> Self {
        let mut step = MIN_STEP;
        while floor.max_element() > step * f32::from(u16::MAX) {
            step *= 2.0;
        }
        let floor = Vec4::from((floor, floor));
        Self { half_floor: floor / 2.0, steps_per_unit: 1.0 / step, last_steps: (floor / step).floor() }
    }

    /// A greater coordinate never gets a lesser step, so the entries of two boxes that meet also meet.
    #[inline(always)]
    fn entry(&self, area: Aabb, slot: Slot) -> Entry {
        /// Adding this rounds a number and leaves it in the low bits, which is far cheaper than a cast.
        const NO_FRACTION: f32 = (1 << 23) as f32;
        let steps = (Vec4::from((area.min, area.max)) + self.half_floor) * self.steps_per_unit;
        let rounded = steps.max(Vec4::ZERO).min(self.last_steps) + NO_FRACTION;
        Entry::new(rounded.to_array().map(|steps| steps.to_bits() as u16), slot)
    }
}

#[derive(Clone, Default)]
pub struct Grid {
    ruler: Ruler,
    /// A row is 2 to the power of this many steps high.
    row_shift: u32,
    rows: Vec<Row>,
    strays: Strays,

    // These are kept so that building allocates nothing.
    /// Each actor's entry, by slot.
    entries: Vec<Entry>,
    /// For each thread, the entries that it has dealt out to each row.
    hands: Vec<Vec<Vec<Entry>>>,
    /// For each thread, room to sort a row in.
    spare_rows: Vec<Vec<Entry>>,
}

impl Grid {
    pub fn rebuild(&mut self, floor: Vec2, roster: &Roster) {
        self.strays.clear();
        self.ruler = Ruler::new(floor);
        let total_height = self.measure_envelopes(roster, rounding_at(floor));
        self.lay_out_rows(total_height);
        let threads = rayon::current_num_threads().min(roster.len().div_ceil(BATCH)).max(1);
        self.deal_to_rows(threads);
        self.sort_rows(threads, roster);
    }

    /// Makes each actor's entry, and returns the sum of their heights.
    fn measure_envelopes(&mut self, roster: &Roster, rounding: f32) -> u64 {
        let ruler = self.ruler;
        self.entries.resize(roster.len(), Entry::default());
        let batches = (
            self.entries.par_chunks_mut(BATCH),
            roster.bodies.par_chunks(BATCH),
            roster.bounds.par_chunks(BATCH),
        );
        let heights = batches.into_par_iter().enumerate().map(|(batch, (entries, bodies, bounds))| {
            let actors = ((batch * BATCH) as u32..).map(Slot).zip(bodies.iter().zip(bounds));
            vectorized(
                #[inline(always)]
                || {
                    let mut height: u64 = 0;
                    for (entry, (slot, (body, bounds))) in entries.iter_mut().zip(actors) {
                        *entry = ruler.entry(bounds.envelope(body, rounding), slot);
                        height += u64::from(entry.top() - entry.bottom());
                    }
                    height
                },
            )
        });
        heights.sum()
    }

    /// Rows are no lower than the mean actor and no more than the actors, so the grid's size follows the crowd's.
    fn lay_out_rows(&mut self, total_height: u64) {
        let count = self.entries.len().max(1) as u64;
        let last_step = self.ruler.last_steps.y as u64;
        let min_height = (MIN_ROW_HEIGHT * self.ruler.steps_per_unit) as u64;
        let height = min_height.max(total_height / count).max(last_step / count);
        self.row_shift = height.next_power_of_two().ilog2();
        self.rows.resize_with((last_step >> self.row_shift) as usize + 1, Row::default);
    }

    /// Each thread deals out one run of slots. Taken in turn, their hands are the same however many there are.
    fn deal_to_rows(&mut self, threads: usize) {
        let Self { entries, hands, rows, row_shift, .. } = self;
        hands.resize_with(threads, Vec::new);
        let row_shift = *row_shift;
        hands.par_iter_mut().enumerate().for_each(|(thread, hand)| {
            hand.resize_with(rows.len(), Vec::new);
            let hand = &mut hand[..];
            let row_of = move |steps: u16| usize::from(steps) >> row_shift;
            for dealt in hand.iter_mut() {
                dealt.clear();
            }
            let share = &entries[entries.len() * thread / threads..entries.len() * (thread + 1) / threads];
            for &entry in share {
                let first = row_of(entry.bottom());
                let last = row_of(entry.top());
                hand[first].push(entry);
                // The second copy is written and then taken back, since a branch here could not be predicted.
                let dealt = &mut hand[last];
                dealt.push(entry);
                dealt.truncate(dealt.len() - usize::from(last == first));
                for dealt in hand.get_mut(first + 1..last).unwrap_or_default() {
                    dealt.push(entry);
                }
            }
        });
    }

    fn sort_rows(&mut self, threads: usize, roster: &Roster) {
        let Self { rows, hands, spare_rows, row_shift, .. } = self;
        spare_rows.resize_with(threads, Vec::new);
        let share = rows.len().div_ceil(threads);
        rows.par_chunks_mut(share).zip(spare_rows).enumerate().for_each(|(thread, (rows, spare))| {
            for (index, row) in (thread * share..).zip(rows) {
                let dealt = hands.iter().map(|hand| &hand[index][..]);
                row.fill((index << *row_shift) as u16, dealt, spare, roster);
            }
        });
    }

    /// The rows as they were built. They do not know of any strays.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// How many rows hold about a [`BATCH`] of actors.
    pub fn rows_per_batch(&self) -> usize {
        (self.rows.len() * BATCH).div_ceil(self.entries.len().max(1))
    }

    /// Every slot that the grid was built with, row by row and along each.
    pub fn order_by_place(&self) -> impl Iterator<Item = Slot> {
        self.rows.iter().flat_map(Row::own_slots)
    }

    /// Whether `test` holds for any actor whose bounds meet `area`. It is also given some that are only near, but
    /// nobody twice. Within a pile, it is spared the clusters for which `matters` is false.
    #[inline]
    pub fn any_near(
        &self,
        area: Aabb,
        matters: impl Fn(&Cluster) -> bool,
        mut test: impl FnMut(Slot) -> bool,
    ) -> bool {
        if area.is_empty() || self.rows.is_empty() {
            return false;
        }
        let sought = self.ruler.entry(area, Slot::default());
        let matters = |cluster: &Cluster| cluster.may_meet(&area) && matters(cluster);
        let first = usize::from(sought.bottom()) >> self.row_shift;
        let last = usize::from(sought.top()) >> self.row_shift;
        let mut test_listed = |slot: Slot| !self.strays.contains(slot) && test(slot);
        self.rows[first..=last].iter().any(|row| row.any_meeting(&sought, &matters, &mut test_listed))
            || self.strays.any_near(area, test)
    }

    /// The actors that [`any_near`](Self::any_near) would test, in order of their slots. For a large part of the floor
    /// it is faster to look at everyone than to sort.
    pub fn slots_near(&self, area: Aabb) -> Vec<Slot> {
        let share_of_floor =
            (area.size() / (2.0 * self.ruler.half_floor.xy())).min(Vec2::ONE).element_product();
        if share_of_floor > 0.05 && self.stray_count() == 0 && !area.is_empty() {
            let sought = self.ruler.entry(area, Slot::default());
            return self
                .entries
                .iter()
                .filter(|entry| entry.meets(&sought))
                .map(|entry| entry.slot)
                .collect();
        }
        let mut slots: Vec<Slot> = Vec::new();
        let collect = |slot: Slot| {
            slots.push(slot);
            false
        };
        self.any_near(area, |_| true, collect);
        slots.sort_unstable();
        slots
    }

    /// Call when a slot holds another actor than the grid knows of, or the same with another `envelope`.
    pub fn note_moved(&mut self, slot: Slot, envelope: Aabb) {
        self.strays.add(slot, envelope);
    }

    /// Call when a slot no longer holds an actor.
    pub fn note_empty(&mut self, slot: Slot) {
        self.strays.add(slot, Aabb::EMPTY);
    }

    /// How many changes have been noted since the grid was built.
    pub fn stray_count(&self) -> usize {
        self.strays.list.len()
    }
}

/// The slots that have changed since the rows were sorted, hashed by square. Each square's are a linked list, so that
/// adding one allocates nothing.
#[derive(Clone, Default)]
struct Strays {
    list: Vec<Stray>,
    newest_in_square: HashMap<[i32; 2], u32>,
    newest_of_slot: Vec<Option<u32>>,
    /// The size of the largest envelope.
    max_size: Vec2,
}

#[derive(Clone)]
struct Stray {
    slot: Slot,
    /// The lowest corner of this decides the square.
    envelope: Aabb,
    previous_in_square: Option<u32>,
}

impl Strays {
    fn square_of(point: Vec2) -> [i32; 2] {
        (point / MIN_ROW_HEIGHT).floor().as_ivec2().to_array()
    }

    fn clear(&mut self) {
        for stray in self.list.drain(..) {
            self.newest_of_slot[stray.slot] = None;
        }
        self.newest_in_square.clear();
        self.max_size = Vec2::ZERO;
    }

    fn add(&mut self, slot: Slot, envelope: Aabb) {
        let index = self.list.len() as u32;
        let previous_in_square = self.newest_in_square.insert(Self::square_of(envelope.min), index);
        self.list.push(Stray { slot, envelope, previous_in_square });
        if self.newest_of_slot.len() <= slot.index() {
            self.newest_of_slot.resize(slot.index() + 1, None);
        }
        self.newest_of_slot[slot] = Some(index);
        self.max_size = self.max_size.max(envelope.max - envelope.min);
    }

    #[inline]
    fn contains(&self, slot: Slot) -> bool {
        !self.list.is_empty() && self.newest_of_slot.get(slot.index()).is_some_and(Option::is_some)
    }

    fn any_near(&self, area: Aabb, mut test: impl FnMut(Slot) -> bool) -> bool {
        /// Looking a square up costs about as much as testing this many strays.
        const STRAYS_PER_LOOK_UP: f32 = 16.0;
        let test_stray = |index: u32| {
            let Stray { slot, envelope, .. } = self.list[index as usize];
            envelope.intersects(&area) && self.newest_of_slot[slot] == Some(index) && test(slot)
        };
        let lowest = area.min - self.max_size - 1.0;
        let squares = ((area.max - lowest) / MIN_ROW_HEIGHT + 1.0).element_product();
        if squares.is_nan() || squares * STRAYS_PER_LOOK_UP > self.list.len() as f32 {
            return (0..self.list.len() as u32).any(test_stray);
        }
        let [left, bottom] = Self::square_of(lowest);
        let [right, top] = Self::square_of(area.max);
        let squares = (bottom..=top).flat_map(|y| (left..=right).map(move |x| [x, y]));
        squares.flat_map(|square| self.in_square(square)).any(test_stray)
    }

    fn in_square(&self, square: [i32; 2]) -> impl Iterator<Item = u32> {
        let newest = self.newest_in_square.get(&square).copied();
        std::iter::successors(newest, |&index| self.list[index as usize].previous_in_square)
    }
}
