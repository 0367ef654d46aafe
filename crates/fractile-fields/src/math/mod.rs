//! Our own elementary functions on f64 lanes, so that no platform or dependency can move a bit.
//!
//! They use only operations that IEEE 754 defines exactly, in a fixed order. Special values follow
//! C's `math.h`. A NaN that comes out may have any sign and payload; those of a NaN that goes in
//! never decide a result. The polynomials are Chebyshev fits, lowest power first.

mod algebraic;
mod arc;
mod chain;
mod colour_ramp;
mod conversions;
mod exact;
mod exp;
mod log;
mod operators;
mod planes;
mod pow;
mod trig;

pub(crate) use algebraic::{cbrt, hypot, modulo};
pub(crate) use arc::{acos, asin, atan2};
pub use chain::{Address, Argument, CHAIN_RUN, Indexing, Link, run_chain};
pub use colour_ramp::{ColourRamp, darken_by_digits};
pub use conversions::{narrow, narrow_to_rgba8, narrow_to_u8, narrow_to_u16, widen, widen_one};
pub(crate) use exact::{limit, splat};
pub(crate) use exp::{cosh, exp, exp2, expm1, sinh, tanh};
pub(crate) use log::{log, log1p, log2, log10};
pub use operators::{Binary, Unary, choose, has_exact_reciprocal};
pub use planes::{
    are_all_same, count_true, extremes, find_apart, find_runs, find_where, repeat_column, repeat_row,
};
pub(crate) use pow::pow;
pub(crate) use trig::{cos, sin, sin_cos};

#[cfg(test)]
mod tests;
