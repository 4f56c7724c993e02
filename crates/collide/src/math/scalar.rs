//! Functions of f64 that give the same bits on every platform, with or without std.

/// The lesser value. This is one instruction, where `f64::min` takes several to deal with NaN.
#[inline(always)]
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater value, in one instruction.
#[inline(always)]
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The cosine by Taylor's series, to within 10⁻⁸ up to a right angle. `core` has none, and platforms' differ.
#[inline]
pub(crate) fn cosine(angle: f64) -> f64 {
    let mut sum = 1.0;
    for divisor in [132.0, 90.0, 56.0, 30.0, 12.0, 2.0] {
        sum = 1.0 - angle * angle * (1.0 / divisor) * sum;
    }
    sum
}

#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn sqrt(value: f64) -> f64 {
    value.sqrt()
}

#[cfg(not(feature = "std"))]
pub(crate) use portable_sqrt as sqrt;

/// The correctly rounded square root, as the CPU gives it. `core` has only the integer one.
#[cfg(any(not(feature = "std"), test))]
pub(crate) fn portable_sqrt(value: f64) -> f64 {
    if !(value > 0.0 && value.is_finite()) {
        return if value < 0.0 { f64::NAN } else { value };
    }
    // The value is `digits` times two to the `exponent`.
    let fraction = value.to_bits() & ((1 << 52) - 1);
    let (digits, exponent) = match (value.to_bits() >> 52) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    };
    // Shift the digits so that the exponent is even and the root has digits to spare.
    let shift = u128::from(digits).leading_zeros() as i32 - 8;
    let shift = shift + ((exponent - shift) & 1);
    let square = u128::from(digits) << shift;
    let root = square.isqrt();
    // The last bit stands for any remainder, so that the conversion rounds as the true root would.
    let root = (root as u64 | u64::from(root * root != square)) as f64;
    root * f64::from_bits((((exponent - shift) / 2 + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::portable_sqrt;

    #[test]
    fn the_portable_root_is_the_cpus() {
        let spread =
            (0..200_000u64).map(|at| f64::from_bits(at.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (1 + at % 14)));
        let whole = (0..2000).map(f64::from);
        let edges = [0.0, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, 1f64.next_down(), 1f64.next_up()];
        for value in spread.chain(whole).chain(edges).filter(|value| !value.is_nan()) {
            assert_eq!(portable_sqrt(value).to_bits(), value.sqrt().to_bits(), "{value:e}");
        }
    }
}
