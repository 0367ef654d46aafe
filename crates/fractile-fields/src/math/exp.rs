//! Exponentials and hyperbolic functions, all from `e^x = 2^k * e^r` with `|r| <= ln(2) / 2`.

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;

use super::exact::{Pair, limit, nearest, polynomial, power_of_two, scale, splat};
use crate::simd::F64s;

/// ln 2 in two parts. The first has 40 bits, so its product with any exponent is exact.
pub(super) const LN_2_PARTS: [f64; 2] = [0.6931471805592082, 7.371002565167799e-13];

/// (e^r - 1 - r) / r², to 2e-18.
const CURVE: [f64; 11] = [
    0.5,
    0.1666666666666667,
    0.04166666666666667,
    0.00833333333332612,
    0.0013888888888883737,
    0.00019841269874873975,
    2.480158732558584e-5,
    2.755725533255441e-6,
    2.7557273594799413e-7,
    2.510524515390137e-8,
    2.0914707069612355e-9,
];

/// Every result has overflowed or vanished by here.
pub(super) const SATURATED: f64 = 800.0;

/// Beyond this, `e^-x` is lost in rounding beside 1.
const NEGLIGIBLE: f64 = 40.0;

/// The number `2^k * (1 + r + rest)`.
#[derive(Clone, Copy)]
pub(super) struct Exponential<S: Simd> {
    k: F64s<S>,
    r: F64s<S>,
    rest: F64s<S>,
}

impl<S: Simd> Exponential<S> {
    #[inline(always)]
    fn of(simd: S, x: F64s<S>) -> Self {
        Self::of_pair(simd, Pair { high: limit(simd, x, -SATURATED, SATURATED), low: splat(simd, -0.0) })
    }

    /// e to a power no larger in size than [`SATURATED`].
    #[inline(always)]
    pub(super) fn of_pair(simd: S, x: Pair<S>) -> Self {
        let k = nearest(simd, x.high * LOG2_E);
        Self::reduced(simd, k, Pair::sum(x.high - k * LN_2_PARTS[0], x.low - k * LN_2_PARTS[1]))
    }

    #[inline(always)]
    fn reduced(simd: S, k: F64s<S>, Pair { high: r, low }: Pair<S>) -> Self {
        Self { k, r, rest: r * r * polynomial(simd, r, CURVE) + low * (r + 1.0) }
    }

    /// The error before the last rounding is a fraction of an ulp, so a result that is an f64 is hit.
    #[inline(always)]
    pub(super) fn value(self, simd: S) -> F64s<S> {
        let sum = Pair::<S>::sum(splat(simd, 1.0), self.r);
        scale(simd, sum.high + (sum.low + self.rest), self.k)
    }

    #[inline(always)]
    fn half(self, simd: S) -> F64s<S> {
        Self { k: self.k - 1.0, ..self }.value(simd)
    }

    /// The value less 1, for a power no larger in size than [`NEGLIGIBLE`].
    #[inline(always)]
    fn less_one(self, simd: S) -> F64s<S> {
        let factor = power_of_two(simd, self.k);
        ((factor - 1.0) + factor * self.r) + factor * self.rest
    }
}

/// e^x, within 1 ulp.
#[inline(always)]
pub(crate) fn exp<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    Exponential::of(simd, x).value(simd)
}

/// 2^x, within 1 ulp, and exact for whole numbers.
#[inline(always)]
pub(crate) fn exp2<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let x = limit(simd, x, -1100.0, 1100.0);
    let k = nearest(simd, x);
    Exponential::reduced(simd, k, Pair { high: (x - k) * LN_2, low: splat(simd, 0.0) }).value(simd)
}

/// e^x - 1, within 2 ulp, also near 0.
#[inline(always)]
pub(crate) fn expm1<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let power = Exponential::of(simd, limit(simd, x, -NEGLIGIBLE, SATURATED));
    x.simd_gt(NEGLIGIBLE).select(power.value(simd), power.less_one(simd)).copysign(x)
}

/// The hyperbolic sine, within 3 ulp.
#[inline(always)]
pub(crate) fn sinh<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let power = Exponential::of(simd, x.abs());
    let excess = power.less_one(simd);
    let near = (excess + excess / (excess + 1.0)) * 0.5;
    x.abs().simd_gt(NEGLIGIBLE).select(power.half(simd), near).copysign(x)
}

/// The hyperbolic cosine, within 2 ulp and never below 1.
#[inline(always)]
pub(crate) fn cosh<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let half = Exponential::of(simd, x.abs()).half(simd);
    limit(simd, half + splat(simd, 0.25) / half, 1.0, f64::INFINITY)
}

/// The hyperbolic tangent, within 3 ulp and never outside -1..1.
#[inline(always)]
pub(crate) fn tanh<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    let excess = Exponential::of(simd, limit(simd, x.abs() * 2.0, 0.0, NEGLIGIBLE)).less_one(simd);
    (excess / (excess + 2.0)).copysign(x)
}
