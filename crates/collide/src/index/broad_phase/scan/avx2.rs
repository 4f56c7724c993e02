//! The scan in AVX2, which also writes the pairs out with no branch. It is the crate's only unsafe code:
//! instructions that need a check of the CPU, and casts between plain arrays and vectors. Every index is still
//! checked.
#![allow(unsafe_code)]

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{Columns, INDEX, LANES, Member, PADDING, PairList};

/// For each set of lanes, the shuffle that brings them to the front. The slots are filled in the order that
/// unpacking, which works on each half of a vector alone, reads them.
static PACKED_LANES: [[u32; LANES]; 256] = {
    const SLOTS: [usize; LANES] = [0, 1, 4, 5, 2, 3, 6, 7];
    let mut table = [[0; LANES]; 256];
    let mut lanes = 0;
    while lanes < 256 {
        let mut left = lanes as u32;
        let mut packed = 0;
        while left != 0 {
            table[lanes][SLOTS[packed]] = left.trailing_zeros();
            left &= left - 1;
            packed += 1;
        }
        lanes += 1;
    }
    table
};

/// Proof that the CPU has AVX2. Its methods are always inlined, which those with `target_feature` cannot be.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn scan(self, row: &Columns, pairs: &mut PairList) {
        let mut from = 0;
        // SAFETY: `self` proves that the CPU has the features.
        while let Err(unfinished) = unsafe { scan_from(self, from, row, pairs) } {
            pairs.grow();
            from = unfinished;
        }
    }

    /// A bit for each of the eight boxes from `next` that makes a new pair with the one `at`.
    #[inline(always)]
    fn step(
        self,
        [min_x, min_y, max_x, max_y]: [&[f32]; 4],
        members: &[Member],
        at: usize,
        next: usize,
    ) -> u8 {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let x = _mm256_and_ps(
                _mm256_cmp_ps::<_CMP_GE_OQ>(_mm256_set1_ps(max_x[at]), floats(min_x, next)),
                _mm256_cmp_ps::<_CMP_LE_OQ>(_mm256_set1_ps(min_x[at]), floats(max_x, next)),
            );
            let y = _mm256_and_ps(
                _mm256_cmp_ps::<_CMP_GE_OQ>(_mm256_set1_ps(max_y[at]), floats(min_y, next)),
                _mm256_cmp_ps::<_CMP_LE_OQ>(_mm256_set1_ps(min_y[at]), floats(max_y, next)),
            );
            // The flags are the top two bits of a member, and only each lane's top bit is taken.
            let shared =
                _mm256_and_si256(integers(eight(members, next)), _mm256_set1_epi32(members[at] as i32));
            let seen = _mm256_castsi256_ps(_mm256_or_si256(shared, _mm256_add_epi32(shared, shared)));
            _mm256_movemask_ps(_mm256_andnot_ps(seen, _mm256_and_ps(x, y))) as u8
        }
    }

    /// The pairs that a [`step`](Self::step) found, followed by rubbish.
    #[inline(always)]
    fn pairs(self, members: &[Member], at: usize, next: usize, lanes: u8) -> [[u32; 2]; LANES] {
        // SAFETY: `self` proves that the CPU has AVX2. The cast is between 64 bytes of integers and the same.
        unsafe {
            let index_bits = _mm256_set1_epi32(INDEX as i32);
            let own = _mm256_and_si256(_mm256_set1_epi32(members[at] as i32), index_bits);
            let others = _mm256_and_si256(integers(eight(members, next)), index_bits);
            let found = _mm256_permutevar8x32_epi32(others, integers(PACKED_LANES[usize::from(lanes)]));
            let lower = _mm256_min_epu32(found, own);
            let higher = _mm256_max_epu32(found, own);
            transmute([_mm256_unpacklo_epi32(lower, higher), _mm256_unpackhi_epi32(lower, higher)])
        }
    }
}

/// Scans from the `from`th group of four boxes. If the pairs run out of room, returns the group to go on from.
#[target_feature(enable = "avx2,popcnt")]
fn scan_from(cpu: Avx2, from: usize, row: &Columns, pairs: &mut PairList) -> Result<(), usize> {
    let members = row.members;
    let sides = windows(row.sides, 0, members.len());
    let slots = &mut pairs.slots[..];
    let mut count = pairs.count;

    for (four, ends) in row.ends.as_chunks::<4>().0.iter().enumerate().skip(from) {
        // Most boxes need one step. Taking four boxes' first steps together needs one check of the indices, and
        // keeps their reads from waiting for each other's writes.
        let first = four * 4;
        let near_sides = windows(sides, first, PADDING);
        let near_members = &members[first..first + PADDING];
        let first_steps = [
            cpu.step(near_sides, near_members, 0, 1),
            cpu.step(near_sides, near_members, 1, 2),
            cpu.step(near_sides, near_members, 2, 3),
            cpu.step(near_sides, near_members, 3, 4),
        ];
        macro_rules! add_pairs {
            ($members:expr, $at:expr, $next:expr, $lanes:expr) => {
                let lanes = $lanes;
                let room = slots.get_mut(count..).and_then(|room| room.first_chunk_mut()).ok_or(four)?;
                *room = cpu.pairs($members, $at, $next, lanes);
                count += lanes.count_ones() as usize;
            };
        }
        // Written out four times, since the compiler will not unroll a loop that holds another.
        macro_rules! finish {
            ($($lane:literal),*) => {$(
                add_pairs!(near_members, $lane, $lane + 1, first_steps[$lane]);
                let at = first + $lane;
                let mut next = at + 1 + LANES;
                while next < ends[$lane] as usize {
                    add_pairs!(members, at, next, cpu.step(sides, members, at, next));
                    next += LANES;
                }
            )*};
        }
        finish!(0, 1, 2, 3);
        pairs.count = count;
    }
    Ok(())
}

/// The same stretch of four columns. It is written out because `array::map` is not inlined into code with other CPU
/// features.
#[inline(always)]
fn windows([a, b, c, d]: [&[f32]; 4], from: usize, len: usize) -> [&[f32]; 4] {
    let range = || from..from + len;
    [&a[range()], &b[range()], &c[range()], &d[range()]]
}

#[inline(always)]
fn eight<T: Copy>(values: &[T], from: usize) -> [T; LANES] {
    values[from..from + LANES].try_into().expect("the range is eight long")
}

#[inline(always)]
fn floats(values: &[f32], from: usize) -> __m256 {
    // SAFETY: both are 32 bytes, and any bytes are valid in either.
    unsafe { transmute(eight(values, from)) }
}

#[inline(always)]
fn integers(values: [u32; LANES]) -> __m256i {
    // SAFETY: both are 32 bytes, and any bytes are valid in either.
    unsafe { transmute(values) }
}
