//! Powers, as `e^(y ln x)` with the exponent carried in twice the usual precision.

use fearless_simd::prelude::*;

use super::exact::{Pair, limit, splat};
use super::exp::{Exponential, SATURATED};
use super::log::{ReducedLog, precise_log, with_special_values};
use crate::simd::{F64s, load, pipelined, store};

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

/// Fills `out` with each of `bases` to one `power`, with the bits of [`pow`].
///
/// One power is a chain of some 80 dependent operations, and a processor cannot look far enough ahead to overlap two of
/// them. So this takes a run of samples through one short stage at a time.
#[inline(always)]
pub(super) fn raise_all<S: Simd>(simd: S, bases: &[f64], power: f64, out: &mut [f64]) {
    const RUN: usize = 32;
    let (lanes, y) = (F64s::<S>::LEN, splat(simd, power));
    let mut logs = [ReducedLog::of(simd, splat(simd, 1.0)); RUN];
    let mut pairs = [Pair::<S> { high: y, low: y }; RUN];
    for (bases, out) in bases.chunks(RUN * lanes).zip(out.chunks_mut(RUN * lanes)) {
        let count = out.len().div_ceil(lanes);
        let (logs, pairs) = (&mut logs[..count], &mut pairs[..count]);
        for (log, x) in logs.iter_mut().zip(bases.chunks(lanes)) {
            *log = ReducedLog::of(simd, load::<S, F64s<S>>(simd, x).abs());
        }
        for (tail, log) in pairs.iter_mut().zip(&*logs) {
            *tail = log.tail(simd);
        }
        for ((pair, log), x) in pairs.iter_mut().zip(&*logs).zip(bases.chunks(lanes)) {
            *pair = exponent(simd, load(simd, x), log.sum(*pair), y);
        }
        pipelined(
            0..count,
            #[inline(always)]
            |vector| Exponential::of_pair(simd, pairs[vector]),
            #[inline(always)]
            |vector, size| {
                let start = vector * lanes;
                store(signed_power(simd, size, load(simd, &bases[start..]), y), &mut out[start..]);
            },
        );
    }
}

/// Whether [`pow`] has a formula of its own for this power.
pub(super) fn is_common(power: f64) -> bool {
    [0.5, 2.0, 3.0, 4.0].contains(&power)
}

#[inline(always)]
fn general<S: Simd>(simd: S, x: F64s<S>, y: F64s<S>) -> F64s<S> {
    let exponent = exponent(simd, x, precise_log(simd, x.abs()), y);
    signed_power(simd, Exponential::of_pair(simd, exponent), x, y)
}

/// `y ln |x|`, held to the sizes that an exponential takes. `log` is the [`precise_log`] of `|x|`.
#[inline(always)]
fn exponent<S: Simd>(simd: S, x: F64s<S>, log: Pair<S>, y: F64s<S>) -> Pair<S> {
    let log = Pair::<S> { high: with_special_values(simd, x.abs(), log.high), low: log.low };
    let zero = splat(simd, 0.0);
    // An exponent this large already saturates every base but 1, and splits without overflow.
    let exponent = log.times(Pair { high: limit(simd, y, -1e30, 1e30), low: zero });
    let low = exponent.high.abs().simd_lt(SATURATED).select(exponent.low, zero);
    Pair { high: limit(simd, exponent.high, -SATURATED, SATURATED), low }
}

/// x^y, given its `size`.
#[inline(always)]
fn signed_power<S: Simd>(simd: S, size: Exponential<S>, x: F64s<S>, y: F64s<S>) -> F64s<S> {
    let (power, one) = (size.value(simd), splat(simd, 1.0));
    let whole = y.floor().simd_eq(y);
    let odd = whole & !(y * 0.5).floor().simd_eq(y * 0.5);
    let undefined = x.simd_lt(0.0) & x.simd_gt(f64::NEG_INFINITY) & !whole;
    let signed = undefined.select(splat(simd, f64::NAN), odd.select(power.copysign(x), power));
    (y.simd_eq(0.0) | x.simd_eq(1.0)).select(one, signed)
}
