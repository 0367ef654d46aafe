//! Inverse trigonometric functions, all from the angle of a point.

use fearless_simd::prelude::*;

use super::exact::{polynomial, splat};
use super::trig::HALF_PI;
use crate::simd::F64s;

/// (atan t - t) / t³ in powers of t², to 4e-18 for `|t| <= 1/2`.
const ARCTANGENT: [f64; 13] = [
    -0.3333333333333333,
    0.19999999999999488,
    -0.14285714285599188,
    0.11111111100917376,
    -0.09090908620322523,
    0.07692294712540285,
    -0.06666435677235948,
    0.05879578429582425,
    -0.05240099507994713,
    0.04628024868570153,
    -0.03806653672057366,
    0.025006503566489507,
    -0.009215792047089858,
];

/// The angle of `(x, y)` from the x axis, in -π..π, within 2 ulp.
#[inline(always)]
pub(crate) fn atan2<S: Simd>(simd: S, y: F64s<S>, x: F64s<S>) -> F64s<S> {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let steep = y.abs().simd_gt(x.abs());
    let (short, long) = (steep.select(x.abs(), y.abs()), steep.select(y.abs(), x.abs()));

    // Measure from the nearest axis, or from the diagonal: the angle is `eighths * π/4 + atan t`.
    let diagonal = (short * 2.0).simd_gt(long) | short.simd_eq(f64::INFINITY);
    let shrink = long.simd_gt(1.0).select(splat(simd, 0.5), one);
    let (across, along) = (short * shrink - long * shrink, short * shrink + long * shrink);
    let t = short.simd_eq(long).select(zero, diagonal.select(across, short) / diagonal.select(along, long));
    let eighths = diagonal.select(one, zero);

    // Mirror that first octant into place.
    let (eighths, t) = (steep.select(-eighths + 2.0, eighths), steep.select(-t, t));
    let west = x.is_sign_negative();
    let (eighths, t) = (west.select(-eighths + 4.0, eighths), west.select(-t, t));

    let square = t * t;
    let small = t * square * polynomial(simd, square, ARCTANGENT) + eighths * (HALF_PI[1] / 2.0);
    (eighths * (HALF_PI[0] / 2.0) + (t + small)).copysign(y)
}

/// The arcsine, within 3 ulp.
#[inline(always)]
pub(crate) fn asin<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    atan2(simd, x, other_leg(simd, x))
}

/// The arccosine, within 3 ulp.
#[inline(always)]
pub(crate) fn acos<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    atan2(simd, other_leg(simd, x), x)
}

/// sqrt(1 - x²), without cancellation near ±1.
#[inline(always)]
fn other_leg<S: Simd>(simd: S, x: F64s<S>) -> F64s<S> {
    ((splat(simd, 1.0) - x) * (x + 1.0)).sqrt()
}
