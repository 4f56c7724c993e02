//! Keeps what was uploaded for as long as its source is alive.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// The GPU's copy of each shared `Source`, keyed by the source's address. The weak pointer that goes with a copy
/// keeps that address from being used again.
pub(super) struct Cache<Source, Uploaded>(HashMap<usize, (Weak<Source>, Uploaded)>);

impl<Source, Uploaded> Default for Cache<Source, Uploaded> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Source, Uploaded> Cache<Source, Uploaded> {
    /// The copy of `source`, which `upload` makes the first time.
    pub fn get(&mut self, source: &Arc<Source>, upload: impl FnOnce() -> Uploaded) -> &mut Uploaded {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        let (_, uploaded) = entry.or_insert_with(|| (Arc::downgrade(source), upload()));
        uploaded
    }

    /// Frees the copies whose sources have been dropped.
    pub fn free_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }

    /// Frees the copies that no longer match their sources, and returns whether there were any.
    pub fn free_stale(&mut self, is_stale: impl Fn(&Source, &Uploaded) -> bool) -> bool {
        let count_before = self.0.len();
        self.0.retain(|_, (source, uploaded)| !source.upgrade().is_some_and(|now| is_stale(&now, uploaded)));
        self.0.len() < count_before
    }
}
