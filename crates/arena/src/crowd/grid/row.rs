//! One row of the grid: its entries in order of their left sides, and the sweep along them that finds their pairs
//! (sweep and prune: Baraff, "Dynamic simulation of non-penetrating rigid bodies", 1992).

use fearless_simd::{Level, dispatch, i32x8, prelude::*};

use super::pile::{Cluster, Pile};
use crate::crowd::{Roster, Slot};

/// A row in which more entries than this start within the width of one holds a pile, whose pairs are too many to list.
const MAX_FOLLOWERS: usize = 128;
/// A row shorter than this is sorted and swept in the plain way, which has nothing to set up.
const MIN_LONG_ROW: usize = 48;
/// A row notes the left side of one entry in this many.
const ENTRIES_PER_SIGNPOST: usize = 16;

const LANES: usize = 8;
/// The sweep takes this many entries at a time, in columns that fit the fastest cache.
const BLOCK: usize = 384;
const COLUMN_LENGTH: usize = BLOCK + MAX_FOLLOWERS + LANES;

/// An actor's envelope, in the ruler's steps. Each corner is one word, since an entry that was written in smaller
/// pieces would stall the processor when it is copied.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    low_corner: u32,
    high_corner: u32,
    pub slot: Slot,
}

impl Entry {
    #[inline(always)]
    pub fn new([left, bottom, right, top]: [u16; 4], slot: Slot) -> Self {
        let corner = |x: u16, y: u16| u32::from(x) | u32::from(y) << 16;
        Self { low_corner: corner(left, bottom), high_corner: corner(right, top), slot }
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        let along_x = (self.left() <= other.right()) & (other.left() <= self.right());
        along_x & (self.bottom() <= other.top()) & (other.bottom() <= self.top())
    }

    #[inline(always)]
    fn left(&self) -> u16 {
        self.low_corner as u16
    }

    #[inline(always)]
    pub fn bottom(&self) -> u16 {
        (self.low_corner >> 16) as u16
    }

    #[inline(always)]
    fn right(&self) -> u16 {
        self.high_corner as u16
    }

    #[inline(always)]
    pub fn top(&self) -> u16 {
        (self.high_corner >> 16) as u16
    }
}

#[derive(Clone, Default)]
pub struct Row {
    /// The lowest step that is in the row.
    floor: u16,
    /// The entries in order of their left sides, or in a pile's own order.
    entries: Vec<Entry>,
    /// The left sides of evenly spaced entries. A search through these few reads far less memory than one through all.
    signposts: Vec<u16>,
    /// The greatest width among the entries.
    widest: u16,
    /// This is empty unless the row holds a pile.
    pile: Pile,
}

impl Row {
    /// Makes this the row that starts at the step `floor`. The `dealt` entries must come in order of their slots.
    pub(super) fn fill<'a>(
        &mut self,
        floor: u16,
        dealt: impl Iterator<Item = &'a [Entry]>,
        spare: &mut Vec<Entry>,
        roster: &Roster,
    ) {
        self.floor = floor;
        self.entries.clear();
        for entries in dealt {
            self.entries.extend_from_slice(entries);
        }
        if self.entries.len() < MIN_LONG_ROW {
            sort_plainly(&mut self.entries);
        } else {
            sort_by_digits(&mut self.entries, spare);
        }
        self.signposts.clear();
        self.signposts.extend(self.entries.iter().step_by(ENTRIES_PER_SIGNPOST).map(Entry::left));
        self.widest = self.entries.iter().map(|entry| entry.right() - entry.left()).max().unwrap_or(0);

        self.pile.clear();
        if self.entries.windows(MAX_FOLLOWERS + 1).any(|run| run[MAX_FOLLOWERS].left() <= run[0].right()) {
            self.pile.build(&mut self.entries, roster);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The actor that the entry at `index` is of.
    #[inline(always)]
    pub fn slot(&self, index: usize) -> Slot {
        self.entries[index].slot
    }

    /// The actors of the entries, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.entries.iter().map(|entry| entry.slot)
    }

    /// The actors that are listed in no lower row.
    pub(super) fn own_slots(&self) -> impl Iterator<Item = Slot> {
        self.entries.iter().filter(|entry| entry.bottom() >= self.floor).map(|entry| entry.slot)
    }

    pub fn holds_a_pile(&self) -> bool {
        !self.pile.is_empty()
    }

    /// Whether two entries meet, and first do so in this row. That is true of one row for each pair.
    #[inline]
    fn is_where_they_meet(&self, a: &Entry, b: &Entry) -> bool {
        a.meets(b) & (a.bottom().max(b.bottom()) >= self.floor)
    }

    /// See [`Grid::any_near`](super::Grid::any_near).
    #[inline]
    pub(super) fn any_meeting(
        &self,
        sought: &Entry,
        matters: &impl Fn(&Cluster) -> bool,
        test: &mut impl FnMut(Slot) -> bool,
    ) -> bool {
        let mut test_entry = |entry: &Entry| self.is_where_they_meet(entry, sought) && test(entry.slot);
        if self.holds_a_pile() {
            return self.pile.any(0, matters, &mut |index| test_entry(&self.entries[index]));
        }
        let least_left = sought.left().saturating_sub(self.widest);
        let signposts_before = self.signposts.partition_point(|&left| left < least_left);
        let rest = &self.entries[signposts_before.saturating_sub(1) * ENTRIES_PER_SIGNPOST..];
        let first = rest.iter().take(ENTRIES_PER_SIGNPOST).filter(|entry| entry.left() < least_left).count();
        rest[first..].iter().take_while(|entry| entry.left() <= sought.right()).any(test_entry)
    }

    /// In a row that holds a pile, whether `test` holds for any actor but that of the entry at `index`. The nearest
    /// in the row's order come first, and the clusters for which `matters` is false are passed over.
    pub fn any_in_pile(
        &self,
        index: usize,
        matters: impl Fn(&Cluster) -> bool,
        mut test: impl FnMut(Slot) -> bool,
    ) -> bool {
        self.pile.any(index, &matters, &mut |other| other != index && test(self.slot(other)))
    }

    /// In a row that holds no pile, visits the indexes of each pair of entries that first meet here.
    #[inline(always)]
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        if self.entries.len() < MIN_LONG_ROW {
            self.sweep_plainly(&mut visit);
        } else {
            dispatch!(Level::new(), simd => self.sweep_in_lanes(simd, &mut visit));
        }
    }

    fn sweep_plainly(&self, visit: &mut impl FnMut(usize, usize)) {
        for (first, entry) in self.entries.iter().enumerate() {
            for (second, follower) in self.entries.iter().enumerate().skip(first + 1) {
                if follower.left() > entry.right() {
                    break;
                }
                if self.is_where_they_meet(entry, follower) {
                    visit(first, second);
                }
            }
        }
    }

    /// Gives the same pairs as [`sweep_plainly`](Self::sweep_plainly), in the same order. It tests each entry against
    /// eight followers at once, which is nearly always all of them, and packs the pairs into a list with no branch.
    #[inline(always)]
    fn sweep_in_lanes<S: Simd>(&self, simd: S, visit: &mut impl FnMut(usize, usize)) {
        /// A listed pair is the first entry's index in its block, above this many bits for the second's.
        const INDEX_BITS: u32 = 16;
        const MAX_PAIRS_WAITING: usize = 256;
        let lane_numbers = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut lefts = [0; COLUMN_LENGTH];
        let mut bottoms = [0; COLUMN_LENGTH];
        let mut tops = [0; COLUMN_LENGTH];
        let mut pairs = [0; MAX_PAIRS_WAITING + MAX_FOLLOWERS + LANES];

        for start in (0..self.entries.len()).step_by(BLOCK) {
            let rest = &self.entries[start..];
            let listed = &rest[..rest.len().min(BLOCK + MAX_FOLLOWERS)];
            for (index, entry) in listed.iter().enumerate() {
                lefts[index] = entry.left().into();
                bottoms[index] = entry.bottom().into();
                tops[index] = entry.top().into();
            }
            lefts[listed.len()..][..LANES].fill(i32::MAX);

            let mut block = listed.iter().take(BLOCK).enumerate().peekable();
            while block.peek().is_some() {
                let mut count = 0;
                for (first, entry) in &mut block {
                    // An entry that is also in the row below has met there whoever else is.
                    let least_bottom = if entry.bottom() >= self.floor { 0 } else { i32::from(self.floor) };
                    let mut second = first + 1;
                    loop {
                        let left = i32x8::from_slice(simd, &lefts[second..second + LANES]);
                        let bottom = i32x8::from_slice(simd, &bottoms[second..second + LANES]);
                        let top = i32x8::from_slice(simd, &tops[second..second + LANES]);
                        let misses = left.simd_gt(i32::from(entry.right()))
                            | bottom.simd_gt(i32::from(entry.top()))
                            | top.simd_lt(i32::from(entry.bottom()))
                            | bottom.simd_lt(least_bottom);
                        let meets = !misses;
                        let found = lane_numbers.compress(meets) + (first << INDEX_BITS | second) as i32;
                        found.store_slice(&mut pairs[count..count + LANES]);
                        count += meets.to_bitmask().count_ones() as usize;
                        second += LANES;
                        if lefts[second - 1] > i32::from(entry.right()) {
                            break;
                        }
                    }
                    if count >= MAX_PAIRS_WAITING {
                        break;
                    }
                }
                for &pair in &pairs[..count] {
                    visit(start + (pair >> INDEX_BITS) as usize, start + usize::from(pair as u16));
                }
            }
        }
    }
}

fn sort_plainly(entries: &mut [Entry]) {
    entries.sort_unstable_by_key(|entry| (entry.left(), entry.slot));
}

/// Gives the same order as [`sort_plainly`] to entries that are in order of their slots. It is a radix sort: by the
/// low byte of the left side, and then by the high byte, keeping the order of equals.
fn sort_by_digits(entries: &mut [Entry], spare: &mut Vec<Entry>) {
    let mut starts = [[0u32; 256]; 2];
    for entry in entries.iter() {
        let [low, high] = entry.left().to_le_bytes();
        starts[0][usize::from(low)] += 1;
        starts[1][usize::from(high)] += 1;
    }
    let mut deal = |from: &[Entry], to: &mut [Entry], byte: usize| {
        let starts = &mut starts[byte];
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for &entry in from {
            let start = &mut starts[usize::from((entry.left() >> (8 * byte)) as u8)];
            to[*start as usize] = entry;
            *start += 1;
        }
    };
    if spare.len() < entries.len() {
        spare.resize(entries.len(), Entry::default());
    }
    let spare = &mut spare[..entries.len()];
    deal(entries, spare, 0);
    deal(spare, entries, 1);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Entries about a row that starts at step 500, from sparse to nearly a pile.
    fn random_entries(random: &mut Rng) -> Vec<Entry> {
        let count = random.u32(..1500);
        let length = (count * random.u32(1..40)).clamp(1, 65_000) as u16;
        let entry = |slot: Slot| {
            let left = random.u16(..length);
            let bottom = random.u16(440..756);
            Entry::new([left, bottom, left + random.u16(..100), bottom + random.u16(60..120)], slot)
        };
        Slot::all(count as usize).map(entry).collect()
    }

    #[test]
    fn the_radix_sort_gives_the_plain_order() {
        let random = &mut Rng::with_seed(1);
        let mut spare = Vec::new();
        for _ in 0..100 {
            let mut by_digits = random_entries(random);
            let mut plainly = by_digits.clone();
            sort_by_digits(&mut by_digits, &mut spare);
            sort_plainly(&mut plainly);
            assert_eq!(by_digits, plainly);
        }
    }

    #[test]
    fn the_sweep_in_lanes_gives_the_plain_pairs_with_any_instructions() {
        let random = &mut Rng::with_seed(1);
        let mut pair_count = 0;
        for _ in 0..100 {
            let mut row = Row { floor: 500, entries: random_entries(random), ..Row::default() };
            sort_plainly(&mut row.entries);
            if row.entries.windows(MAX_FOLLOWERS + 1).any(|run| run[MAX_FOLLOWERS].left() <= run[0].right()) {
                continue;
            }
            let mut expected = Vec::new();
            row.sweep_plainly(&mut |first, second| expected.push([first, second]));
            pair_count += expected.len();

            let mut found = Vec::new();
            row.for_each_pair(|first, second| found.push([first, second]));
            assert_eq!(found, expected);
            found.clear();
            let mut visit = |first, second| found.push([first, second]);
            dispatch!(Level::baseline(), simd => row.sweep_in_lanes(simd, &mut visit));
            assert_eq!(found, expected);
        }
        assert!(pair_count > 10_000, "{pair_count}");
    }
}
