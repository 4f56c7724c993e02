//! The two halves of a counting sort.
//!
//! Both work four keys at a time, reading before they write. Some CPUs, and any with speculative store bypass
//! turned off, hold back a read until they know where all earlier writes go; one key at a time, that wait is
//! most of the cost.

/// Adds one to `counts` for each key.
#[inline(always)]
pub(super) fn count(keys: &[u32], counts: &mut [u32]) {
    let (fours, rest) = keys.as_chunks::<4>();
    for &keys in fours {
        for key in keys {
            counts[key as usize] += 1;
        }
    }
    for &key in rest {
        counts[key as usize] += 1;
    }
}

/// Turns counts into where each key's values start.
#[inline(always)]
pub(super) fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += core::mem::replace(count, total);
    }
}

/// Calls `put(place, i)` for each key, where `place` is the cursor of `keys[i]`, and moves that cursor on.
#[inline(always)]
pub(super) fn scatter(keys: &[u32], cursors: &mut [u32], mut put: impl FnMut(usize, usize)) {
    let mut advance = |key: u32| {
        let cursor = &mut cursors[key as usize];
        *cursor += 1;
        *cursor as usize - 1
    };
    let (fours, rest) = keys.as_chunks::<4>();
    for (four, &[a, b, c, d]) in fours.iter().enumerate() {
        let places = [advance(a), advance(b), advance(c), advance(d)];
        for (lane, place) in places.into_iter().enumerate() {
            put(place, four * 4 + lane);
        }
    }
    for (index, &key) in (fours.len() * 4..).zip(rest) {
        put(advance(key), index);
    }
}
