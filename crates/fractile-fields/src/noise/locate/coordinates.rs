//! Prepares a run of world coordinates, once for all octaves.

use fearless_simd::prelude::*;

use super::position::MAX_RUN;
use crate::lattice::Wrap;
use crate::points::Values;
use crate::simd::{F64s, MAX_LANES};

/// The first `count` of `values`, moved into the first period if there is one.
///
/// The last is repeated up to a multiple of [`MAX_LANES`], so that later loops see only whole vectors.
/// The values are copied to `buffer` only if something must change.
#[inline]
pub(crate) fn wrap_and_pad<'a>(
    values: Values<'a>,
    count: usize,
    wrap: Option<Wrap>,
    buffer: &'a mut [f64; MAX_RUN],
) -> &'a [f64] {
    let padded = &mut buffer[..count.next_multiple_of(MAX_LANES)];
    match values {
        Values::Each(values) if count == padded.len() && wrap.is_none() => return values,
        Values::Each(values) => {
            padded[..count].copy_from_slice(values);
            padded[count..].fill(values[count - 1]);
        }
        Values::Same(value) => padded.fill(value),
    }
    if let Some(wrap) = wrap {
        move_into_period(wrap, padded);
    }
    padded
}

fn move_into_period(wrap: Wrap, coordinates: &mut [f64]) {
    dispatch!(simd => move_vectors(simd, wrap, coordinates));
}

#[inline(always)]
fn move_vectors<S: Simd>(simd: S, wrap: Wrap, coordinates: &mut [f64]) {
    for vector in coordinates.chunks_exact_mut(F64s::<S>::LEN) {
        wrap.reduce(simd, F64s::<S>::from_slice(simd, vector)).store_slice(vector);
    }
}
