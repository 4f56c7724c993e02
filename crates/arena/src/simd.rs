//! The crowd's loops, compiled a second time for processors that have AVX2.

/// Runs `work` with AVX2 if the processor has it. `work` must be `#[inline(always)]` to gain anything.
///
/// AVX2's wider vectors and three-operand instructions take a fifth off the time of those loops. They round as
/// SSE2 does, and Rust never fuses a multiplication with an addition, so every bit of the result is the same.
#[inline(always)]
pub fn with_widest_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[allow(unsafe_code, reason = "a function with a target feature is unsafe to call")]
        // SAFETY: the processor has just been found to have the feature.
        return unsafe { with_avx2(work) };
    }
    work()
}
