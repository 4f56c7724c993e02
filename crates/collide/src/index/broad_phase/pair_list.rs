use alloc::vec::Vec;

/// The pairs found so far, with room after them to write pairs that may not count. Writing always and counting
/// sometimes is much quicker than a branch that cannot be predicted.
#[derive(Clone, Default)]
pub(super) struct PairList {
    /// The first `count` of these are the pairs.
    pub slots: Vec<[u32; 2]>,
    pub count: usize,
    /// Whether the slots ran out since the last [`finish`](Self::finish).
    has_grown: bool,
}

impl PairList {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, pair: [u32; 2]) {
        if self.count >= self.slots.len() {
            self.grow();
        }
        self.slots[self.count] = pair;
        self.count += usize::from(wanted);
    }

    /// Makes an eighth more room, and at least a few hundred slots.
    #[cold]
    pub fn grow(&mut self) {
        self.resize_for(self.slots.len());
        self.has_grown = true;
    }

    fn resize_for(&mut self, count: usize) {
        let len = (count + count / 8 + 256).max(self.slots.len());
        self.slots.reserve_exact(len - self.slots.len());
        self.slots.resize(len, [0; 2]);
    }

    /// The pairs, once all have been added.
    pub fn finish(&mut self) -> &[[u32; 2]] {
        // Leave a margin now, so that a few more pairs on the next tick need no allocation.
        if core::mem::take(&mut self.has_grown) {
            self.resize_for(self.count);
        }
        &self.slots[..self.count]
    }
}
