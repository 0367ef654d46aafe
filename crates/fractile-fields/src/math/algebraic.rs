//! Roots and remainders.

use fearless_simd::prelude::*;

use super::exact::{Pair, TWO_52, decompose, nearest, polynomial, power_of_two, splat, two_to};
use crate::simd::F64s;

/// The cube root from 1 to 8, to 0.004.
const ROUGH_ROOT: [f64; 5] = [0.653896, 0.412181, -0.0679728, 0.00698917, -0.00028822];

/// The cube root, within 1 ulp, and exact for cubes.
#[inline(always)]
pub(crate) fn cbrt<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let (mantissa, k) = decompose(simd, x.abs(), 1.0);
    let third = nearest(simd, (k - 1.0) * (1.0 / 3.0));
    let m = mantissa * power_of_two(simd, k - third * 3.0);

    // One step of Halley's method, cut to 17 bits so that its cube is exact.
    let rough = polynomial(simd, m, ROUGH_ROOT);
    let cube = rough * rough * rough;
    let near: F64s<S> =
        ((rough * (cube + m * 2.0) / (cube * 2.0 + m)).to_bits() & (u64::MAX << 36)).bitcast();

    // The binomial series of (1 + excess)^(1/3) mends what is left.
    let cube = near * near * near;
    let excess = (m - cube) / cube;
    let root = near + near * excess * polynomial(simd, excess, [1.0 / 3.0, -1.0 / 9.0, 5.0 / 81.0]);
    let ordinary = x.abs().simd_gt(0.0) & x.abs().simd_lt(f64::INFINITY);
    ordinary.select((root * power_of_two(simd, third)).copysign(x), x)
}

/// sqrt(a² + b²), within 1 ulp, with no overflow or underflow on the way.
#[inline(always)]
pub(crate) fn hypot<S: Simd>(simd: S, a: F64s<S>, b: F64s<S>) -> F64s<S> {
    let (a, b) = (a.abs(), b.abs());
    let (huge, tiny) = ((a + b).simd_gt(two_to(400)), (a + b).simd_lt(two_to(-400)));
    let (up, one, down) = (splat(simd, two_to(600)), splat(simd, 1.0), splat(simd, two_to(-600)));
    let (scale, back) = (huge.select(down, tiny.select(up, one)), huge.select(up, tiny.select(down, one)));
    let length = ((a * scale) * (a * scale) + (b * scale) * (b * scale)).sqrt() * back;
    (a.simd_eq(f64::INFINITY) | b.simd_eq(f64::INFINITY)).select(splat(simd, f64::INFINITY), length)
}

/// `a - b * floor(a / b)`, with the sign of `b`, as if worked exactly and rounded once.
#[inline(always)]
pub(crate) fn modulo<S: Simd>(simd: S, a: F64s<S>, b: F64s<S>) -> F64s<S> {
    let (dividend, divisor) = (a.abs(), b.abs());
    let quotient = (dividend / divisor).floor();
    let product = Pair::<S>::product(quotient, divisor);
    // The quotient may have been rounded up to the next whole number.
    let rest = (dividend - product.high) - product.low;
    let mut rest = rest.simd_lt(0.0).select(rest + divisor, rest);
    if (quotient.simd_lt(TWO_52) & divisor.simd_gt(1e-250) & divisor.simd_lt(1e250)).any_false() {
        rest = F64s::<S>::from_fn(simd, |lane| dividend[lane] % divisor[lane]);
    }
    let opposite = (a.is_sign_negative() ^ b.is_sign_negative()) & rest.simd_gt(0.0);
    opposite.select(divisor - rest, rest).copysign(b)
}
