use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Items that keep their index, and whose places are used again.
#[derive(Clone, Debug)]
pub(super) struct Pool<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Pool<T> {
    pub fn add(&mut self, item: T) -> u32 {
        let Some(index) = self.free.pop() else {
            self.items.push(item);
            return self.items.len() as u32 - 1;
        };
        self[index] = item;
        index
    }

    /// Lets a later item have this index.
    pub fn release(&mut self, index: u32) {
        self.free.push(index);
    }

    pub fn is_empty(&self) -> bool {
        self.items.len() == self.free.len()
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}
