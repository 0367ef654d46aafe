//! Sine and cosine, from `|x| = quadrant * π/2 + r` with `|r| <= π/4`.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use fearless_simd::prelude::*;

use super::exact::{Pair, ROUNDER, polynomial, splat, two_to};
use crate::simd::{F64s, scalar};

pub(super) const HALF_PI: [f64; 2] = [FRAC_PI_2, 6.123233995736766e-17];

/// π/2 in four parts. The first three have 30 bits, so their products with a count below
/// [`LARGE`] are exact.
const HALF_PI_PARTS: [f64; 4] =
    [1.570796325802803, 9.920935791635221e-10, 5.17018297889025e-19, 2.9038559739793605e-28];
const LARGE: f64 = two_to(23);

/// 2/π in binary: 64 bits before the point, and after it as many as the largest f64 needs.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 20] = [
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
];

/// (sin r - r) / r³ in powers of r², to 2e-20.
const SINE: [f64; 7] = [
    -0.16666666666666666,
    0.008333333333333331,
    -0.00019841269841265017,
    2.755731921930192e-6,
    -2.5052106219521895e-8,
    1.6058529572267877e-10,
    -7.586576588171073e-13,
];

/// (cos r - 1 + r²/2) / r⁴ in powers of r², to 2e-18.
const COSINE: [f64; 6] = [
    0.041666666666666664,
    -0.0013888888888887382,
    2.480158729874307e-5,
    -2.7557317260008837e-7,
    2.0876143827993133e-9,
    -1.1382456778061306e-11,
];

const SIGN: u64 = 1 << 63;

/// The sine, within 1 ulp at any size of `x`, and never outside -1..1.
#[inline(always)]
pub(crate) fn sin<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    sin_cos(simd, x).0
}

/// The cosine, within 1 ulp at any size of `x`, and never outside -1..1.
#[inline(always)]
pub(crate) fn cos<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    sin_cos(simd, x).1
}

/// [`sin`] and [`cos`], for little more than the cost of one.
#[inline(always)]
pub(crate) fn sin_cos<S: Simd>(simd: S, x: F64s<S>) -> (F64s<S>, F64s<S>) {
    let (quadrant, Pair { high: r, low }) = reduce::<S>(x.abs());
    let square = r * r;
    let sine = r + (r * square * polynomial(simd, square, SINE) + low);
    let cosine =
        splat(simd, 1.0) - (square * 0.5 - (square * square * polynomial(simd, square, COSINE) - r * low));

    let even = (quadrant & 1).simd_eq(0);
    let sine_sign = ((quadrant << 62) ^ x.to_bits()) & SIGN;
    let cosine_sign = ((quadrant + 1) << 62) & SIGN;
    (
        (even.select(sine, cosine).to_bits() ^ sine_sign).bitcast(),
        (even.select(cosine, sine).to_bits() ^ cosine_sign).bitcast(),
    )
}

/// The quadrant, in the low two bits, and what is left of the angle.
#[inline(always)]
fn reduce<S: Simd>(angle: F64s<S>) -> (S::u64s, Pair<S>) {
    let rounded = angle * FRAC_2_PI + ROUNDER;
    let (mut quadrant, count) = (rounded.to_bits(), rounded - ROUNDER);
    let first = Pair::<S>::sum(angle - count * HALF_PI_PARTS[0], count * -HALF_PI_PARTS[1]);
    let mut rest = Pair::<S>::sum(first.high, count * -HALF_PI_PARTS[2]);
    rest.low += first.low - count * HALF_PI_PARTS[3];

    if angle.simd_ge(LARGE).any_true() {
        let (mut quadrants, mut high, mut low) = (quadrant, rest.high, rest.low);
        reduce_large(angle.as_slice(), quadrants.as_mut_slice(), high.as_mut_slice(), low.as_mut_slice());
        (quadrant, rest) = (quadrants, Pair { high, low });
    }
    (quadrant, rest)
}

/// Redoes the large lanes in integers (Payne and Hanek 1983). Bits of 2/π that would only add
/// whole turns are skipped, and the next 192 are enough for the worst cancellation.
#[cold]
fn reduce_large(angles: &[f64], quadrants: &mut [u64], high: &mut [f64], low: &mut [f64]) {
    for (lane, angle) in angles.iter().enumerate().filter(|(_, angle)| (LARGE..=f64::MAX).contains(*angle)) {
        let mantissa = u128::from(angle.to_bits() & ((1 << 52) - 1) | (1 << 52));
        let first_bit = (angle.to_bits() >> 52) as usize + 62 - 1075;
        let [a, b, c] = [0, 1, 2].map(|word| {
            let words = &TWO_OVER_PI[first_bit / 64 + word..];
            mantissa * (((u128::from(words[0]) << 64 | u128::from(words[1])) << (first_bit % 64)) >> 64)
        });
        let turns = (a << 64).wrapping_add(b).wrapping_add(c >> 64);
        quadrants[lane] = (turns.wrapping_add(1 << 125) >> 126) as u64;

        let fraction = (turns << 2) as i128;
        let leading = fraction as f64;
        let parts = [leading, (fraction - leading as i128) as f64].map(|part| part * two_to(-128));
        let rest = Pair::constant(scalar(), parts).times(Pair::constant(scalar(), HALF_PI));
        (high[lane], low[lane]) = (rest.high[0], rest.low[0]);
    }
}
