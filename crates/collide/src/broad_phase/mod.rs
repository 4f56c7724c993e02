//! Finds the intersecting pairs among many boxes, from nothing on every call:
//!
//! 1. [`strips`] cuts the world into strips a few boxes high, and lists each box in those that it reaches.
//! 2. [`row`] orders one strip along its length. A strip is small enough to stay in the cache.
//! 3. [`scan`] tests each box against the few that follow it there, eight at a time.
//!
//! A strip that is still crowded, as when far islands share it, is cut up again the other way.

mod counting;
mod member;
mod pair_list;
mod row;
mod scan;
mod strips;

use alloc::vec::Vec;
use core::fmt;

use member::{MAX_BOXES, Member};
use pair_list::PairList;
use row::Row;
use strips::Strips;

use crate::binning::Survey;
use crate::{Aabb, Obstacles};

/// A strip with more candidates than this for each box is cheaper to cut up than to scan.
const CROWDED: usize = 48;

/// A strip that cannot be cut up and has this many is worth a full sort.
const WORTH_SORTING: usize = 256;

/// How many cuts may fail to halve the crowding before it is taken to be real.
const PATIENCE: u32 = 2;

/// Room for each box in the strips, nested ones included.
const MEMBERS_PER_BOX: usize = 4;

/// Finds the intersecting pairs among moving boxes, with nothing to tune.
///
/// It remembers nothing between calls, so boxes may jump, come and go. It holds only scratch space, under 100
/// bytes a box plus the pairs: keep one and reuse it, and it allocates only when the number of boxes or of pairs
/// has clearly grown.
///
/// ```
/// use collide::{Aabb, BroadPhase};
///
/// let boxes = [0.0, 5.0, 0.5].map(|x| Aabb::from_xywh(x, 0.0, 1.0, 1.0));
/// assert_eq!(BroadPhase::new().pairs(&boxes), [[0, 2]]);
/// ```
#[derive(Clone, Default)]
pub struct BroadPhase {
    members: Vec<Member>,
    copies: Vec<Aabb>,
    search: Search,
}

impl BroadPhase {
    /// A broad phase that has not yet allocated.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each pair of boxes that [intersect](Aabb::intersects), once, as indices with the lower first.
    ///
    /// The order depends on `boxes` alone: not on earlier calls, the CPU or the crate's features.
    ///
    /// # Panics
    ///
    /// With more than 2³⁰ boxes, which is 16 GiB of them.
    pub fn pairs(&mut self, boxes: &[Aabb]) -> &[[u32; 2]] {
        self.reserve(boxes.len());
        self.search.pairs.clear();
        if boxes.len() > 1 {
            let survey = Survey::new(boxes.len(), |index| boxes[index]);
            // Few long strips cost less than many short ones.
            let across = survey.boxes_across();
            let cut = Cut {
                axis: usize::from(across.y <= across.x * 2.0),
                crowding: usize::MAX,
                patience: PATIENCE,
            };
            let get = |index: usize| (index as Member, boxes[index]);
            // Only the room that this many boxes call for, or the order would depend on earlier calls.
            let room = &mut self.members[..room_for(boxes.len())];
            let (scratch, copies) = (self.search.row.scratch(), &mut self.copies[..]);
            let strips = Strips::cut(boxes.len(), get, &survey, cut.axis, scratch, room, copies);
            self.search.each_strip(boxes, strips, &survey, cut);
        }
        self.search.pairs.finish()
    }

    /// `[box, obstacle]` for each obstacle whose bounds a box intersects, once, in a repeatable order: all
    /// those of one box come together, and the boxes are in order.
    ///
    /// # Panics
    ///
    /// With more than 2³⁰ boxes, which is 16 GiB of them.
    pub fn pairs_with(&mut self, boxes: &[Aabb], fixed: &Obstacles) -> &[[u32; 2]] {
        check_count(boxes.len());
        let pairs = &mut self.search.pairs;
        pairs.clear();
        fixed.for_each_candidate_pair(boxes, |pair, meets| pairs.push_if(meets, pair));
        pairs.finish()
    }

    /// Makes room for the worst arrangement of `count` boxes, so that moving them never allocates.
    fn reserve(&mut self, count: usize) {
        check_count(count);
        if count > self.search.row.capacity() {
            let count = count + count / 16 + 16;
            renew(&mut self.members, room_for(count));
            self.search.row.reserve(count);
            // With a little extra for boxes that reach three strips or more.
            self.copies = Vec::new();
            self.copies.resize(count + count / 16, Aabb::EMPTY);
        }
    }
}

impl fmt::Debug for BroadPhase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BroadPhase").finish_non_exhaustive()
    }
}

fn room_for(count: usize) -> usize {
    count * MEMBERS_PER_BOX + strips::MIN_ROOM
}

fn check_count(count: usize) {
    assert!(count <= MAX_BOXES, "the broad phase takes at most {MAX_BOXES} boxes, not {count}");
}

/// Replaces scratch space, freeing the old first.
fn renew<T: Clone + Default>(scratch: &mut Vec<T>, len: usize) {
    *scratch = Vec::new();
    *scratch = alloc::vec![T::default(); len];
}

/// How a set of strips came about.
#[derive(Clone, Copy)]
struct Cut {
    /// The axis along which the strips follow one another.
    axis: usize,
    /// The candidates for each box before the cut.
    crowding: usize,
    patience: u32,
}

#[derive(Clone, Default)]
struct Search {
    row: Row,
    pairs: PairList,
}

impl Search {
    fn each_strip(
        &mut self,
        boxes: &[Aabb],
        (strips, room): (Strips, &mut [Member]),
        survey: &Survey,
        cut: Cut,
    ) {
        let along = 1 - cut.axis;
        strips.for_each(|strip| {
            let crowding = self.row.load(boxes, strip, along, survey);
            let strip = strip.members;
            if crowding > CROWDED {
                let patience = cut.patience - u32::from(crowding > cut.crowding / 2);
                if patience > 0 && Strips::fit(strip.len(), room) {
                    let get = |at: usize| (strip[at], boxes[member::index(strip[at])]);
                    let survey = Survey::new(strip.len(), |at| get(at).1);
                    let strips =
                        Strips::cut(strip.len(), get, &survey, along, self.row.scratch(), room, &mut []);
                    return self.each_strip(boxes, strips, &survey, Cut { axis: along, crowding, patience });
                }
                if crowding > WORTH_SORTING {
                    self.row.sort_fully(strip);
                }
            }
            scan::scan(&self.row.columns(), &mut self.pairs);
        });
    }
}
