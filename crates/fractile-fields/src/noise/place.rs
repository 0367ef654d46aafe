//! From positions to places on an octave's lattice.
//!
//! A lattice coordinate is the octave's shift plus a term for each axis that it depends on. Each
//! term is rounded to 2^-23 of a cell, ties to even, so their sum is exact and a grid may form it
//! in any order. Adding [`FIXED_POINT`] does that rounding, and leaves the fraction in the low 23
//! bits with the cell above it. A term too large for that has its whole cells set aside first.
//!
//! The loops over a run are not inlined, so that every basis shares them.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::lookup::permute;
use crate::lattice::{CELL_LIMIT, Cells};
use crate::simd::{F32s, F64s, U32s, low_words, scalar};

/// The most samples that are placed at once.
pub(super) const RUN: usize = 512;

pub(super) const FRACTION_BITS: u32 = 23;
pub(super) const FRACTION: u32 = (1 << FRACTION_BITS) - 1;
pub(super) const FIXED_POINT: f64 = 1.5 * (1 << (52 - FRACTION_BITS)) as f64;

/// Terms below this keep the exponent of [`FIXED_POINT`].
pub(super) const NEAR: f64 = (1 << 27) as f64;

/// A shift of up to a cell, in fixed point.
pub(super) fn shift(random: u32) -> u32 {
    random >> (32 - FRACTION_BITS)
}

/// A term that is near, in fixed point.
#[inline(always)]
fn to_fixed(term: f64) -> i64 {
    (term + FIXED_POINT).to_bits() as i64 - FIXED_POINT.to_bits() as i64
}

/// Coordinates, in whole vectors, and the cells that each unit of them adds.
pub(super) type Term<'a> = (&'a [f64], f64);

/// Where a vector of samples lies along one axis of the lattice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place<S: Simd> {
    /// The way through the cell, from 0 up to 1. NaN where there is no cell.
    pub(super) fraction: F32s<S>,
    /// The axis hashes of the cell's low and high side.
    pub(super) hashes: [U32s<S>; 2],
}

impl Place<Fallback> {
    /// The place of one sample, in every lane.
    #[inline(always)]
    pub(super) fn of_point(octave: &Octave, axis: usize, terms: &[f64]) -> Option<Self> {
        let (mut whole, mut fixed) = (0_i64, i64::from(octave.shifts[axis]));
        for &(mut term) in terms {
            if !(-NEAR..NEAR).contains(&term) {
                let cells = (term.abs() < CELL_LIMIT).then_some(term as i64)?;
                (whole, term) = (whole.wrapping_add(cells), term - cells as f64);
            }
            fixed += to_fixed(term);
        }
        let cell = whole.wrapping_add(fixed >> FRACTION_BITS);
        let mut sides = [cell, cell.wrapping_add(1)];
        if let Some(period) = octave.periods[axis] {
            sides = sides.map(|side| side.rem_euclid(period));
        }
        let hash = |side: usize| octave.key.axis(axis, Cells::splat(scalar(), sides[side]));
        let fraction = fraction::<Fallback>(U32s::<Fallback>::splat(scalar(), fixed as u32));
        Some(Self { fraction, hashes: [hash(0), hash(1)] })
    }
}

/// The cell of a position along an endless `axis`, if its terms are all near.
#[inline(always)]
pub(super) fn near_cell<B: Basis>(octave: &Octave, axis: usize, position: [f64; 3]) -> Option<i32> {
    let (weights, mut fixed) = (octave.weights::<B>(axis), i64::from(octave.shifts[axis]));
    for along in if B::SKEW == 0.0 { axis..axis + 1 } else { 0..B::DIMS } {
        let term = Some(position[along] * weights[along]).filter(|term| term.abs() < NEAR)?;
        fixed += to_fixed(term);
    }
    Some((fixed >> FRACTION_BITS) as i32)
}

/// The places of a run of samples along one axis.
#[repr(C, align(64))]
pub(super) struct Places {
    pub(super) fractions: [f32; RUN],
    /// The low and high words of the cells once they are [`cut`], and then their [`hash`]es.
    pub(super) words: [[u32; RUN]; 2],
}

/// The cells that a run lies in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) first: i64,
    /// How far the last is past the first.
    pub(super) span: u64,
    /// If not, some sample may have no cell.
    pub(super) is_near: bool,
}

impl Places {
    pub(super) const EMPTY: Self = Self { fractions: [0.0; RUN], words: [[0; RUN]; 2] };

    /// The vector of samples that begins at `start`.
    #[inline(always)]
    pub(super) fn vector<S: Simd>(&self, simd: S, start: usize) -> Place<S> {
        let lanes = start..start + F32s::<S>::LEN;
        let low = U32s::<S>::from_slice(simd, &self.words[0][lanes.clone()]);
        let high = U32s::<S>::from_slice(simd, &self.words[1][lanes.clone()]);
        Place { fraction: F32s::<S>::from_slice(simd, &self.fractions[lanes]), hashes: [low, high] }
    }

    /// One sample, in every lane.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S, index: usize) -> Place<S> {
        let hashes =
            [U32s::<S>::splat(simd, self.words[0][index]), U32s::<S>::splat(simd, self.words[1][index])];
        Place { fraction: F32s::<S>::splat(simd, self.fractions[index]), hashes }
    }

    #[inline(always)]
    fn set_words<S: Simd>(&mut self, start: usize, [first, second]: [U32s<S>; 2]) {
        first.store_slice(&mut self.words[0][start..][..U32s::<S>::LEN]);
        second.store_slice(&mut self.words[1][start..][..U32s::<S>::LEN]);
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, start: usize, words: [U32s<S>; 2], fraction: F32s<S>) {
        self.set_words::<S>(start, words);
        fraction.store_slice(&mut self.fractions[start..][..F32s::<S>::LEN]);
    }
}

impl<S: Simd> Place<S> {
    /// The cells of places that have been [`cut`] but not hashed.
    #[inline(always)]
    pub(super) fn cells(&self) -> Cells<S> {
        Cells { low: self.hashes[0], high: self.hashes[1] }
    }
}

/// Finds the places of a sum of terms along `axis`, and says whether they are all near.
#[inline(always)]
pub(super) fn locate<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    terms: [Term<'_>; N],
    out: &mut Places,
) -> bool {
    if octave.periods[axis].is_none() && starts_near(terms[0]) && locate_near(simd, octave, axis, terms, out)
    {
        return true;
    }
    let extent = cut(simd, octave.shifts[axis], terms, out);
    hash(simd, octave, axis, extent, terms[0].0.len(), out);
    extent.is_near
}

/// [`locate`] in one pass, along an endless axis. If it says no, `out` holds nothing of use.
#[inline(never)]
fn locate_near<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    terms: [Term<'_>; N],
    out: &mut Places,
) -> bool {
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut cutter, shift, key) =
                (NearCutter::new(simd), octave.shifts[axis], octave.near_axes[axis]);
            for start in starts::<S>(terms[0]) {
                let (cells, fraction) = cutter.cut(shift, terms, start);
                out.set::<S>(start, [key.hash::<S>(cells), key.hash::<S>(cells + 1)], fraction);
            }
            cutter.held()
        },
    )
}

/// If not, the rest of the term is probably far too, and not worth trying as near.
#[inline(always)]
fn starts_near((coordinates, weight): Term<'_>) -> bool {
    coordinates[0].abs() * weight < NEAR
}

/// Where each vector of a term begins.
#[inline(always)]
fn starts<S: Simd>((coordinates, _): Term<'_>) -> impl Iterator<Item = usize> + use<S> {
    (0..coordinates.len().min(RUN) / F32s::<S>::LEN).map(|vector| vector * F32s::<S>::LEN)
}

/// Cuts sums of terms as if they were all near, and finds out afterwards whether they were.
pub(super) struct NearCutter<S: Simd> {
    changed_bits: S::u64s,
}

impl<S: Simd> NearCutter<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { changed_bits: S::u64s::splat(simd, 0) }
    }

    /// The cells and fractions of the vector that begins at `start`.
    #[inline(always)]
    pub(super) fn cut<const N: usize>(
        &mut self,
        shift: u32,
        terms: [Term<'_>; N],
        start: usize,
    ) -> (S::i32s, F32s<S>) {
        let (simd, half_lanes) = (self.changed_bits.token(), F64s::<S>::LEN);
        let start_of_sum = u64::from(shift).wrapping_sub(FIXED_POINT.to_bits().wrapping_mul(N as u64));
        let mut sums = [S::u64s::splat(simd, start_of_sum); 2];
        for (coordinates, weight) in terms {
            let coordinates = &coordinates[start..][..2 * half_lanes];
            for half in 0..2 {
                let coordinate = F64s::<S>::from_slice(simd, &coordinates[half * half_lanes..][..half_lanes]);
                let fixed = (coordinate * weight + FIXED_POINT).to_bits();
                self.changed_bits |= fixed ^ FIXED_POINT.to_bits();
                sums[half] += fixed;
            }
        }
        let cells = low_words::<S>(sums[0] >> FRACTION_BITS, sums[1] >> FRACTION_BITS);
        (cells.cast_signed(), fraction::<S>(low_words::<S>(sums[0], sums[1])))
    }

    /// Whether all that it has cut was near.
    #[inline(always)]
    pub(super) fn held(&self) -> bool {
        (self.changed_bits >> 52).simd_eq(0).all_true()
    }
}

/// Splits a sum of terms into cells and fractions.
#[inline(never)]
pub(super) fn cut<S: Simd, const N: usize>(
    simd: S,
    shift: u32,
    terms: [Term<'_>; N],
    out: &mut Places,
) -> Extent {
    simd.vectorize(
        #[inline(always)]
        || match cut_near(simd, shift, terms, out) {
            Some(extent) => extent,
            None => cut_anywhere(simd, shift, &terms, out),
        },
    )
}

#[inline(always)]
fn cut_near<S: Simd, const N: usize>(
    simd: S,
    shift: u32,
    terms: [Term<'_>; N],
    out: &mut Places,
) -> Option<Extent> {
    let mut cutter = starts_near(terms[0]).then_some(NearCutter::new(simd))?;
    let (mut first, mut last) = (S::i32s::splat(simd, i32::MAX), S::i32s::splat(simd, i32::MIN));
    for start in starts::<S>(terms[0]) {
        let (cells, fraction) = cutter.cut(shift, terms, start);
        (first, last) = (first.min(cells), last.max(cells));
        out.set::<S>(start, [cells.cast_unsigned(), (cells >> 31).cast_unsigned()], fraction);
    }
    let (first, last) = (i64::from(first.reduce_min()), i64::from(last.reduce_max()));
    cutter.held().then_some(Extent { first, span: last.abs_diff(first), is_near: true })
}

#[inline(never)]
fn cut_anywhere<S: Simd>(simd: S, shift: u32, terms: &[Term<'_>], out: &mut Places) -> Extent {
    simd.vectorize(
        #[inline(always)]
        || {
            let (half_lanes, zero) = (F64s::<S>::LEN, F64s::<S>::splat(simd, 0.0));
            let (mut first, mut last) = (S::i64s::splat(simd, i64::MAX), S::i64s::splat(simd, i64::MIN));
            for start in (0..terms[0].0.len()).step_by(2 * half_lanes) {
                let (mut cells, mut sums) =
                    ([S::i64s::splat(simd, 0); 2], [S::i64s::splat(simd, shift.into()); 2]);
                let mut has_cell = [S::mask64s::splat(simd, true); 2];
                for half in 0..2 {
                    for &(coordinates, weight) in terms {
                        let term = F64s::<S>::from_slice(
                            simd,
                            &coordinates[start + half * half_lanes..][..half_lanes],
                        ) * weight;
                        has_cell[half] &= term.abs().simd_lt(CELL_LIMIT);
                        let term = has_cell[half].select(term, zero);
                        cells[half] += term.trunc().to_int::<S::i64s>();
                        sums[half] += ((term - term.trunc() + FIXED_POINT).to_bits() - FIXED_POINT.to_bits())
                            .cast_signed();
                    }
                    cells[half] += sums[half] >> FRACTION_BITS;
                    (first, last) = (first.min(cells[half]), last.max(cells[half]));
                }
                let fraction =
                    fraction::<S>(low_words::<S>(sums[0].cast_unsigned(), sums[1].cast_unsigned()));
                let fraction =
                    has_cell[0].narrow(has_cell[1]).select(fraction, F32s::<S>::splat(simd, f32::NAN));
                let Cells { low, high } =
                    Cells::<S>::from_words([cells[0].cast_unsigned(), cells[1].cast_unsigned()]);
                out.set::<S>(start, [low, high], fraction);
            }
            let (first, last) = (first.reduce_min(), last.reduce_max());
            Extent { first, span: last.abs_diff(first), is_near: false }
        },
    )
}

/// Replaces the first `count` cells by the hashes of their sides.
#[inline(never)]
fn hash<S: Simd>(simd: S, octave: &Octave, axis: usize, extent: Extent, count: usize, places: &mut Places) {
    simd.vectorize(
        #[inline(always)]
        || {
            let lanes = U32s::<S>::LEN;
            let starts = (0..count.min(RUN) / lanes).map(|vector| vector * lanes);
            if extent.span < lanes as u64 - 1 {
                // Neighbouring samples share a few cells, so hash each of those once.
                let table = octave.hashes(axis, Cells::counting(simd, extent.first));
                for start in starts {
                    let lane = places.vector(simd, start).cells().low - extent.first as u32;
                    places
                        .set_words::<S>(start, [permute(simd, table, lane), permute(simd, table, lane + 1)]);
                }
            } else {
                let octave = *octave;
                for start in starts {
                    let cells = places.vector(simd, start).cells();
                    places.set_words::<S>(
                        start,
                        [octave.hashes(axis, cells), octave.hashes(axis, cells.offset(1))],
                    );
                }
            }
        },
    );
}

#[inline(always)]
pub(super) fn fraction<S: Simd>(fixed: U32s<S>) -> F32s<S> {
    ((fixed & FRACTION) | 1.0_f32.to_bits()).bitcast::<F32s<S>>() - 1.0
}
