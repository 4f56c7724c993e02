//! Finds the intersecting pairs among many boxes.

use alloc::vec::Vec;

use crate::{Aabb, Obstacles};

/// Finds the intersecting pairs among moving boxes. It holds only scratch space: keep one and reuse it.
#[derive(Clone, Debug, Default)]
pub struct BroadPhase {
    sorted: Vec<(Aabb, u32)>,
    pairs: Vec<[u32; 2]>,
}

impl BroadPhase {
    /// A broad phase that has not yet allocated.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each pair of intersecting boxes once, as indices with the lower first, in a repeatable order.
    pub fn pairs(&mut self, boxes: &[Aabb]) -> &[[u32; 2]] {
        self.sorted.clear();
        self.pairs.clear();
        self.sorted.extend(boxes.iter().copied().zip(0..).filter(|(aabb, _)| !aabb.is_empty()));
        self.sorted.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x).then(a.1.cmp(&b.1)));
        for (at, (a, i)) in self.sorted.iter().enumerate() {
            for (b, j) in self.sorted[at + 1..].iter().take_while(|(b, _)| b.min.x <= a.max.x) {
                if a.intersects(b) {
                    self.pairs.push([*i.min(j), *i.max(j)]);
                }
            }
        }
        &self.pairs
    }

    /// `[box, obstacle]` for each obstacle whose bounds a box intersects, in a repeatable order.
    pub fn pairs_with(&mut self, boxes: &[Aabb], fixed: &Obstacles) -> &[[u32; 2]] {
        self.pairs.clear();
        for (aabb, index) in boxes.iter().zip(0..) {
            fixed.for_each_near(aabb, |obstacle| self.pairs.push([index, obstacle as u32]));
        }
        &self.pairs
    }
}
