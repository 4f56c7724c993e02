//! Ways to get more from the processor. None changes any result.

/// The actors in one piece of work for a thread. A smaller crowd stays on one thread, since waking another would take
/// longer than its whole tick.
pub const BATCH: usize = 1024;

/// Runs `work` with the processor's wider vector instructions, if it has any. `work` must be `#[inline(always)]`.
///
/// Every set of instructions rounds alike, and Rust never fuses a multiplication with an addition. This picks from
/// two sets where `fearless_simd::dispatch!` would pick from four, which for a large loop halves the time to compile.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Starts to bring `item` into the cache, and does not wait for it. The pointer is never read, so it may lead anywhere.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        const CACHE_LINE: usize = 64;
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch_line(sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
            prefetch_line(sse2, item.cast::<i8>().wrapping_add(line * CACHE_LINE));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// The indexes of the bits that are set, lowest first.
#[inline(always)]
pub fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(index)
    })
}

/// Some of the indexes of a [`BATCH`], in order.
pub struct Shortlist {
    indexes: [u16; BATCH],
    count: usize,
}

impl Shortlist {
    /// The indexes of those who are `picked`.
    #[inline(always)]
    pub fn of(picked: impl Iterator<Item = bool>) -> Self {
        let mut indexes = [0; BATCH];
        let mut count = 0;
        // Every index is written and only some are kept, since a branch here could not be predicted.
        for (index, is_picked) in picked.enumerate() {
            indexes[count] = index as u16;
            count += usize::from(is_picked);
        }
        Self { indexes, count }
    }

    #[inline(always)]
    pub fn indexes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.indexes[..self.count].iter().map(|&index| index.into())
    }
}
