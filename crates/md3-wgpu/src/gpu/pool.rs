//! Buffers and textures that are filled for one picture, and used again once the GPU has drawn it.
//!
//! A great crowd takes megabytes, which cost more to allocate than to fill.

use std::sync::{Arc, Weak};

/// What no picture has wanted for this many pictures is freed.
const MAX_IDLE_PICTURES: u32 = 16;

/// A picture's hold on what it took from pools. That is free again when every clone is dropped.
#[derive(Clone, Debug, Default)]
pub(super) struct Lease(Arc<()>);

impl Lease {
    /// The host may drop a picture before it submits the pass, and the queue's later writes would then come first.
    pub fn extend_until_drawn(&self, pass: &wgpu::RenderPass<'_>) {
        let lease = self.clone();
        pass.on_submitted_work_done(move || drop(lease));
    }
}

pub(super) struct Pool<T> {
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    item: T,
    capacity: usize,
    lease: Weak<()>,
    idle_pictures: u32,
}

impl<T: Clone> Pool<T> {
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// An item with room for `size`, which is at most `max_size`. If none is free, `make` is given the capacity of a new one.
    pub fn take(&mut self, size: usize, max_size: usize, lease: &Lease, make: impl FnOnce(usize) -> T) -> T {
        // Rounded up, the capacity seldom changes from one picture to the next.
        let capacity = size.next_power_of_two().min(max_size);
        let is_suitable = |entry: &Entry<T>| entry.capacity == capacity && entry.lease.strong_count() == 0;
        let item = match self.entries.iter().position(is_suitable) {
            Some(index) => self.entries.remove(index).item,
            None => make(capacity),
        };
        let lease = Arc::downgrade(&lease.0);
        self.entries.push(Entry { item: item.clone(), capacity, lease, idle_pictures: 0 });
        item
    }

    /// Call once for each picture.
    pub fn free_unused(&mut self) {
        for entry in &mut self.entries {
            entry.idle_pictures += 1;
        }
        self.entries.retain(|entry| entry.idle_pictures <= MAX_IDLE_PICTURES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_used_again_only_when_its_lease_has_ended_and_is_freed_when_idle() {
        let mut pool: Pool<&str> = Pool::new();
        let first = Lease::default();
        assert_eq!(pool.take(100, 1000, &first, |_| "first"), "first");
        let second = Lease::default();
        assert_eq!(pool.take(100, 1000, &second, |_| "second"), "second");

        drop(first);
        assert_eq!(pool.take(129, 1000, &Lease::default(), |_| "larger"), "larger");
        assert_eq!(pool.take(128, 1000, &Lease::default(), |_| "new"), "first");

        for _ in 0..=MAX_IDLE_PICTURES {
            pool.free_unused();
        }
        assert_eq!(pool.take(128, 1000, &Lease::default(), |_| "new"), "new");
    }
}
