//! How a position is rounded to a lattice coordinate. This is part of the noise's definition.
//!
//! A *lattice coordinate* counts cells along one axis of an octave's lattice. It is the octave's random
//! shift plus one or more *terms*, each of which is a world coordinate times a weight. Square cells have
//! one term. The skewed cells of simplex noise have a term for each of x, y and z.
//!
//! Each term is rounded to 2^-23 of a cell, with ties to even. Sums of such numbers are exact, so a grid
//! may add a column's part to a row's part and still get the bits that a single point gets.
//!
//! Adding [`ROUNDER`] to a term does that rounding, and leaves the result in the bits of the f64:
//!
//! ```text
//! | sign and exponent: 12 bits | cell + 2^28: 29 bits | fraction: 23 bits |
//! ```
//!
//! A term is *near* if it is small enough for that, and most are. A larger term has its whole cells set
//! aside first, which is slower but gives the same result. Only a sample that is not near can lack a cell.

use fearless_simd::prelude::*;

use crate::simd::{F32s, U32s};

/// How many bits of a fixed-point number lie below the cell. It is as many as an f32 has for a fraction.
pub(super) const FRACTION_BITS: u32 = 23;
pub(super) const FRACTION_MASK: u32 = (1 << FRACTION_BITS) - 1;

/// The last bit of this f64 is worth 2^-23. The factor 1.5 keeps its exponent when a negative term is added.
pub(super) const ROUNDER: f64 = 1.5 * (1 << (52 - FRACTION_BITS)) as f64;

/// A term that is smaller than this is sure to keep the exponent of [`ROUNDER`].
pub(super) const NEAR: f64 = (1 << 27) as f64;

/// Rounds a term that is near to fixed point.
#[inline(always)]
pub(super) fn to_fixed(term: f64) -> i64 {
    (term + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
}

/// The fraction of each fixed-point number, from 0 up to 1. The conversion is exact.
#[inline(always)]
pub(super) fn fraction<S: Simd>(fixed: U32s<S>) -> F32s<S> {
    ((fixed & FRACTION_MASK) | 1.0_f32.to_bits()).bitcast::<F32s<S>>() - 1.0
}
