//! What each mover leans or stands on, from step to step.

use alloc::vec::Vec;

use super::member::Member;
use crate::mover::Step;
use crate::slide::skin_of;
use crate::world::{BodyId, World};

/// A touch lasts until the gap is wider than this many skins, so that rounding cannot end it.
const MAX_GAP_SKINS: f64 = 8.0;

/// The result of [`Movers::touch_changes`](super::Movers::touch_changes). Each touch is `[mover, body]`, and each list is
/// sorted.
///
/// A touch begins when the body stops, turns, bears or pushes the mover, or is pushed by it. It ends when they part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TouchChanges<'a> {
    /// The touches after the last step.
    pub touches: &'a [[BodyId; 2]],
    /// The touches that the step before did not have.
    pub began: &'a [[BodyId; 2]],
    /// The touches that the step before had and the last has not. Their movers and bodies may have been removed.
    pub ended: &'a [[BodyId; 2]],
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct Touches {
    now: Vec<[BodyId; 2]>,
    began: Vec<[BodyId; 2]>,
    ended: Vec<[BodyId; 2]>,
    /// The touches of the step before.
    #[cfg_attr(feature = "serde", serde(skip))]
    before: Vec<[BodyId; 2]>,
    /// The touches that the last step made, some of them again. Each is its two slots in one number, which is quick to sort.
    #[cfg_attr(feature = "serde", serde(skip))]
    made: Vec<u64>,
}

impl Touches {
    /// Takes the touches from the members' last steps, and from the movers that were `pressing` on others.
    pub fn advance(&mut self, world: &World, members: &[Member], pressing: &[[BodyId; 2]]) {
        let Self { now, began, ended, before, made } = self;
        made.clear();
        let packed = |[mover, body]: [BodyId; 2]| (mover.index() as u64) << 32 | body.index() as u64;
        made.extend(pressing.iter().copied().map(packed));
        for member in members {
            for surface in member.last_step.iter().flat_map(Step::listed) {
                made.push(packed([member.body, surface.body]));
            }
        }
        made.sort_unstable();
        made.dedup();

        core::mem::swap(now, before);
        now.clear();
        began.clear();
        ended.clear();
        // Both lists are sorted, so one pass over them finds the differences. Only a touch that was not made again is measured.
        let unpacked =
            |slots: &u64| [slots >> 32, slots & u64::from(u32::MAX)].map(|slot| world.id(slot as usize));
        let mut made = made.iter().map(unpacked).peekable();
        for &old in &*before {
            while let Some(new) = made.next_if(|new| *new < old) {
                began.push(new);
                now.push(new);
            }
            if made.next_if_eq(&old).is_some() || still_holds(world, old) {
                now.push(old);
            } else {
                ended.push(old);
            }
        }
        began.extend(made.clone());
        now.extend(made);
    }

    pub fn changes(&self) -> TouchChanges<'_> {
        TouchChanges { touches: &self.now, began: &self.began, ended: &self.ended }
    }
}

/// Whether the two are still surface to surface. A mover that has sunk into a one-way body has let go of it.
fn still_holds(world: &World, [mover, body]: [BodyId; 2]) -> bool {
    let Some((mover, body)) = world.shape(mover).zip(world.shape(body)) else { return false };
    f64::from(mover.signed_distance(&body).abs()) <= skin_of(&mover.bounds()).max_element() * MAX_GAP_SKINS
}
