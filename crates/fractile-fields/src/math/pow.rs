//! Powers, as `e^(y ln x)` with the exponent carried in twice the usual precision.

use fearless_simd::prelude::*;

use super::exact::{Pair, limit, splat};
use super::exp::{Exponential, SATURATED};
use super::log::{precise_log, with_special_values};
use crate::simd::F64s;

/// x^y, within 2 ulp, and exact where the result is an f64. A negative `x` needs a whole `y`.
///
/// The powers 2, 3 and 4 are `x*x`, `x*x*x` and `(x*x)*(x*x)`, and 0.5 is the square root.
#[inline(always)]
pub(crate) fn pow<S: Simd>(simd: S, x: F64s<S>, y: F64s<S>) -> F64s<S> {
    let square = x * x;
    let (two, three, root) = (y.simd_eq(2.0), y.simd_eq(3.0), y.simd_eq(0.5));
    let common = two | three | y.simd_eq(4.0) | root;
    let mut power = two.select(square, square * three.select(x, square));
    if root.any_true() {
        let x = x.simd_eq(f64::NEG_INFINITY).select(-x, x + 0.0);
        power = root.select(x.sqrt(), power);
    }
    if common.all_true() { power } else { common.select(power, general(simd, x, y)) }
}

#[inline(always)]
fn general<S: Simd>(simd: S, x: F64s<S>, y: F64s<S>) -> F64s<S> {
    let (size, zero, one) = (x.abs(), splat(simd, 0.0), splat(simd, 1.0));
    let log = precise_log(simd, size);
    let log = Pair::<S> { high: with_special_values(simd, size, log.high), low: log.low };

    // An exponent this large already saturates every base but 1, and splits without overflow.
    let exponent = log.times(Pair { high: limit(simd, y, -1e30, 1e30), low: zero });
    let low = exponent.high.abs().simd_lt(SATURATED).select(exponent.low, zero);
    let high = limit(simd, exponent.high, -SATURATED, SATURATED);
    let power = Exponential::of_pair(simd, Pair { high, low }).value(simd);

    let whole = y.floor().simd_eq(y);
    let odd = whole & !(y * 0.5).floor().simd_eq(y * 0.5);
    let undefined = x.simd_lt(0.0) & x.simd_gt(f64::NEG_INFINITY) & !whole;
    let signed = undefined.select(splat(simd, f64::NAN), odd.select(power.copysign(x), power));
    (y.simd_eq(0.0) | x.simd_eq(1.0)).select(one, signed)
}
