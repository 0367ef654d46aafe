//! Logarithms, from `x = 2^k * m` and `ln m = 2 atanh(s)`, where `s = (m - 1) / (m + 1)`.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

use fearless_simd::prelude::*;

use super::exact::{Pair, decompose, polynomial, splat};
use super::exp::LN_2_PARTS;
use crate::simd::F64s;

/// (2 atanh(s) - 2s - 2s³/3) / s⁵ in powers of s², to 2e-18.
const SERIES: [f64; 8] = [
    0.4,
    0.2857142857142937,
    0.22222222221655138,
    0.18181818335562422,
    0.1538459494439715,
    0.13334805679298412,
    0.11706209953550312,
    0.11723454509771844,
];

const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700743415417188e-17];
const LOG10_E_PAIR: [f64; 2] = [LOG10_E, 1.098319650216765e-17];

/// The natural logarithm, within 1 ulp.
#[inline(always)]
pub(crate) fn log<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    with_special_values(simd, x, corrected_log(simd, x, splat(simd, -0.0)))
}

/// ln(1 + x), within 1 ulp, also near 0.
#[inline(always)]
pub(crate) fn log1p<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let rounded = x + 1.0;
    let log = corrected_log(simd, rounded, (x - (rounded - 1.0)) / rounded);
    with_special_values(simd, rounded, log.copysign(x))
}

/// The logarithm to base 2, within 2 ulp, and exact for powers of 2.
#[inline(always)]
pub(crate) fn log2<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let (m, k) = decompose(simd, x, FRAC_1_SQRT_2);
    let f = m - 1.0;
    with_special_values(simd, x, k + (f - shortfall(simd, f)) * LOG2_E)
}

/// The logarithm to base 10, within 1 ulp, and exact for powers of 10.
#[inline(always)]
pub(crate) fn log10<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let log = precise_log(simd, x).times(Pair::constant(simd, LOG10_E_PAIR));
    with_special_values(simd, x, log.high + log.low)
}

/// The natural logarithm of a positive, finite `x`, to about 64 bits.
#[inline(always)]
pub(super) fn precise_log<S: Simd>(simd: S, x: F64s<S>) -> Pair<S> {
    let reduced = ReducedLog::of(simd, x);
    reduced.sum(reduced.tail(simd))
}

/// The `k` and `s` of a [`precise_log`], which is computed in three stages.
#[derive(Clone, Copy)]
pub(super) struct ReducedLog<S: Simd> {
    k: F64s<S>,
    s: Pair<S>,
}

impl<S: Simd> ReducedLog<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, x: F64s<S>) -> Self {
        let (m, k) = decompose(simd, x, FRAC_1_SQRT_2);
        let f = m - 1.0;
        let divisor = Pair::<S>::sum(splat(simd, 2.0), f);
        let reciprocal = splat(simd, 1.0) / divisor.high;
        let high = f * reciprocal;
        let back = Pair::<S>::product(high, divisor.high);
        Self { k, s: Pair { high, low: ((f - back.high) - back.low - high * divisor.low) * reciprocal } }
    }

    /// `2 atanh(s) - 2s`.
    #[inline(always)]
    pub(super) fn tail(self, simd: S) -> Pair<S> {
        let square = self.s.times(self.s);
        let mut factor =
            Pair::sum(splat(simd, TWO_THIRDS[0]), square.high * polynomial(simd, square.high, SERIES));
        factor.low += square.low * SERIES[0] + TWO_THIRDS[1];
        square.times(self.s).times(factor)
    }

    /// The logarithm, given its [`tail`](Self::tail).
    #[inline(always)]
    pub(super) fn sum(self, tail: Pair<S>) -> Pair<S> {
        let Self { k, s } = self;
        let log_m = Pair::<S>::sum(s.high * 2.0, tail.high);
        let whole = Pair::<S>::sum(k * LN_2_PARTS[0], log_m.high);
        Pair::sum(whole.high, whole.low + (log_m.low + (s.low * 2.0 + tail.low) + k * LN_2_PARTS[1]))
    }
}

/// `ln x + correction`, rounded once.
#[inline(always)]
fn corrected_log<S: Simd>(simd: S, x: F64s<S>, correction: F64s<S>) -> F64s<S> {
    let (m, k) = decompose(simd, x, FRAC_1_SQRT_2);
    let f = m - 1.0;
    k * LN_2_PARTS[0] + (f - (shortfall(simd, f) - (k * LN_2_PARTS[1] + correction)))
}

/// `f - ln(1 + f)`. Since `2s = f - sf`, the exact `f` can carry most of the logarithm.
#[inline(always)]
fn shortfall<S: Simd>(simd: S, f: F64s<S>) -> F64s<S> {
    let s = f / (f + 2.0);
    let (square, half_f_squared) = (s * s, f * f * 0.5);
    let series = square * (square * polynomial(simd, square, SERIES) + TWO_THIRDS[0]);
    half_f_squared - s * (half_f_squared + series)
}

/// `log` where `x` is positive and finite, and elsewhere what any logarithm of `x` is.
#[inline(always)]
pub(super) fn with_special_values<S: Simd>(simd: S, x: F64s<S>, log: F64s<S>) -> F64s<S> {
    let not_positive = x.simd_eq(0.0).select(splat(simd, f64::NEG_INFINITY), splat(simd, f64::NAN));
    x.simd_gt(0.0).select(x.simd_lt(f64::INFINITY).select(log, x), not_positive)
}
