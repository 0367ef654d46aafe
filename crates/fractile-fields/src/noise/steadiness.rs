//! Whether a noise can tell some nearby positions apart.

use fearless_simd::prelude::*;

use super::basis::Basis;
use super::family::with_basis;
use super::fixed_point::{NEAR, ROUNDER};
use super::generator::Noise;
use super::octave_sum::OctaveSum;
use crate::generator::{IndexSet, RoundingRanges};
use crate::simd::{F64s, load};

impl Noise {
    /// The indices of the `ranges` within which the noise or its gradient may change.
    ///
    /// They depend on a coordinate only through its rounded terms. Rounding keeps numbers in order, so it is enough that
    /// the two ends of a range give the same terms.
    #[doc(hidden)]
    pub fn unsteady(&self, ranges: RoundingRanges<'_>) -> IndexSet {
        let skew = with_basis!(&self.sum, B => B::SKEW);
        dispatch!(large simd => unsteady_lanes(simd, &self.sum, skew, ranges))
    }
}

#[inline(always)]
fn unsteady_lanes<S: Simd>(simd: S, sum: &OctaveSum, skew: f64, ranges: RoundingRanges<'_>) -> IndexSet {
    /// This many vectors of ranges share each weight.
    const GROUP: usize = 4;
    let (RoundingRanges { axis, ends, pixel }, lanes) = (ranges, F64s::<S>::LEN);
    // With square cells, a coordinate has no weight along the other axes of the lattice.
    let lattice_axes = if skew == 0.0 { axis..axis + 1 } else { 0..sum.dims as usize };
    let mut set = 0;
    for first in (0..ends[0].len()).step_by(GROUP * lanes) {
        let mut group = [[F64s::<S>::splat(simd, 0.0); 2]; GROUP];
        for (vector, pair) in group.iter_mut().enumerate() {
            for (end, all) in pair.iter_mut().zip(ends) {
                *end = load(simd, &all[(first + vector * lanes).min(all.len() - 1)..]);
            }
            if let Some(wrap) = sum.wraps[axis] {
                // The ends of a range can also meet because they are whole periods apart.
                set |= (pair[0] - pair[1]).abs().simd_ge(0.5 * wrap.length).to_bitmask()
                    << (first + vector * lanes);
                *pair = [wrap.reduce(simd, pair[0]), wrap.reduce(simd, pair[1])];
            }
        }
        let (mut changes, mut heaviest) = ([S::u64s::splat(simd, 0); GROUP], 0.0_f64);
        for octave in sum.octaves_for(pixel) {
            for along in lattice_axes.clone() {
                let weight = octave.weights(skew, along)[axis];
                heaviest = heaviest.max(weight.abs());
                for (changes, [low, high]) in changes.iter_mut().zip(group) {
                    *changes |= (low * weight + ROUNDER).to_bits() ^ (high * weight + ROUNDER).to_bits();
                }
            }
        }
        for (vector, (changes, [low, high])) in changes.into_iter().zip(group).enumerate() {
            let are_near = (low.abs() * heaviest).simd_lt(NEAR) & (high.abs() * heaviest).simd_lt(NEAR);
            set |= (!(changes.simd_eq(0) & are_near)).to_bitmask() << (first + vector * lanes);
        }
    }
    set
}
