//! A box in a strip: its index, and a flag for each axis on which it began in an earlier strip.
//!
//! Two boxes may share several strips. Their pair is reported in the first, the only one where they have no
//! flag in common.

use crate::index::MAX_SHAPES;

pub(super) type Member = u32;

/// The bits of a [`Member`] that hold its index.
pub(super) const INDEX: u32 = MAX_SHAPES as u32 - 1;

#[inline(always)]
pub(super) fn index(member: Member) -> usize {
    (member & INDEX) as usize
}

/// The flag of a box that began in an earlier strip along `axis`.
#[inline(always)]
pub(super) fn continued(axis: usize) -> u32 {
    (MAX_SHAPES as u32) << axis
}
