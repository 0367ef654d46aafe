//! Splits the lattice coordinates of a run of samples into cells and fractions.
//!
//! The loops over a run are outlined, so that every basis shares them.

use fearless_simd::prelude::*;

use super::position::{CellPosition, CellRun, vector_starts};
use crate::lattice::{CELL_LIMIT, Cells};
use crate::noise::fixed_point::{FRACTION_BITS, NEAR, ROUNDER, fraction};
use crate::simd::{F32s, F64s, U32s, low_words};

/// One term of a lattice coordinate, for each sample of a run.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    /// The x, y or z of each sample, padded to whole vectors.
    pub(crate) coordinates: &'a [f64],
    /// The cells that one world unit adds.
    pub(crate) weight: f64,
}

impl Term<'_> {
    /// Whether the first sample is near. If it is not, the others are probably far too, and the quick way
    /// is not worth trying.
    #[inline(always)]
    pub(super) fn starts_near(self) -> bool {
        self.coordinates[0].abs() * self.weight < NEAR
    }
}

/// The cells that the samples of a run lie in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellRange {
    /// The least cell.
    pub(crate) first: i64,
    /// How far the greatest cell is past the least.
    pub(crate) span: u64,
    /// Whether every term was near. If not, some sample may have no cell.
    pub(crate) is_near: bool,
}

/// Splits lattice coordinates as if all their terms were near, and finds out afterwards whether they were.
/// That keeps the test out of the loop.
pub(crate) struct NearSplitter<S: Simd> {
    /// Every bit in which some rounded term differed from [`ROUNDER`]. A term that is too large shows in the
    /// sign or the exponent.
    changed_bits: S::u64s,
}

impl<S: Simd> NearSplitter<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { changed_bits: S::u64s::splat(simd, 0) }
    }

    /// The cells and fractions of `shift` plus the `terms`, for the vector that begins at `start`.
    #[inline(always)]
    pub(crate) fn split<const N: usize>(
        &mut self,
        shift: u32,
        terms: [Term<'_>; N],
        start: usize,
    ) -> (S::i32s, F32s<S>) {
        let simd = self.changed_bits.token();
        // A vector of f64 has half as many lanes as one of f32, so the work is done in two halves.
        let half_lanes = F64s::<S>::LEN;
        // Each term brings the bits of the rounder into the sum, so they are taken off beforehand.
        let start_of_sum = u64::from(shift).wrapping_sub(ROUNDER.to_bits().wrapping_mul(N as u64));
        let mut sums = [S::u64s::splat(simd, start_of_sum); 2];
        for Term { coordinates, weight } in terms {
            let coordinates = &coordinates[start..][..2 * half_lanes];
            for half in 0..2 {
                let coordinate = F64s::<S>::from_slice(simd, &coordinates[half * half_lanes..][..half_lanes]);
                let fixed = (coordinate * weight + ROUNDER).to_bits();
                self.changed_bits |= fixed ^ ROUNDER.to_bits();
                sums[half] += fixed;
            }
        }
        let cells = low_words::<S>(sums[0] >> FRACTION_BITS, sums[1] >> FRACTION_BITS);
        (cells.cast_signed(), fraction::<S>(low_words::<S>(sums[0], sums[1])))
    }

    /// Whether every term so far was near. If not, the results must be thrown away.
    #[inline(always)]
    pub(crate) fn were_all_near(&self) -> bool {
        (self.changed_bits >> 52).simd_eq(0).all_true()
    }
}

/// The low 32 bits of `shift` plus the `terms` in fixed point, for the vector that begins at `start`. They hold the
/// fraction and 9 bits of the cell. The terms must be near.
#[inline(always)]
pub(crate) fn low_fixed<S: Simd, const N: usize>(
    simd: S,
    shift: u32,
    terms: [Term<'_>; N],
    start: usize,
) -> U32s<S> {
    let half_lanes = F64s::<S>::LEN;
    let mut sums = [S::u64s::splat(simd, 0); 2];
    for Term { coordinates, weight } in terms {
        let coordinates = &coordinates[start..][..2 * half_lanes];
        for half in 0..2 {
            let coordinate = F64s::<S>::from_slice(simd, &coordinates[half * half_lanes..][..half_lanes]);
            // The rounder has no bits in its low word.
            sums[half] += (coordinate * weight + ROUNDER).to_bits();
        }
    }
    low_words::<S>(sums[0], sums[1]) + shift
}

/// Splits `shift` plus the `terms` into cells and fractions, wherever the samples are.
#[inline(always)]
pub(crate) fn split_run<S: Simd, const N: usize>(
    simd: S,
    shift: u32,
    terms: [Term<'_>; N],
    out: &mut CellRun,
) -> CellRange {
    outline!(
        simd,
        match split_near(simd, shift, terms, out) {
            Some(range) => range,
            None => split_far(simd, shift, &terms, out),
        }
    )
}

/// The quick way. It gives `None` if some term is not near.
#[inline(always)]
fn split_near<S: Simd, const N: usize>(
    simd: S,
    shift: u32,
    terms: [Term<'_>; N],
    out: &mut CellRun,
) -> Option<CellRange> {
    if !terms[0].starts_near() {
        return None;
    }
    let mut splitter = NearSplitter::new(simd);
    let mut least = S::i32s::splat(simd, i32::MAX);
    let mut greatest = S::i32s::splat(simd, i32::MIN);
    for start in vector_starts::<S>(terms[0].coordinates.len()) {
        let (cells, fraction) = splitter.split(shift, terms, start);
        least = least.min(cells);
        greatest = greatest.max(cells);
        out.set::<S>(start, CellPosition { fraction, cells: Cells::from_signed(cells) });
    }
    let first = i64::from(least.reduce_min());
    let span = i64::from(greatest.reduce_max()).abs_diff(first);
    splitter.were_all_near().then_some(CellRange { first, span, is_near: true })
}

/// The general way, which sets the whole cells of each term aside before it rounds the rest.
#[inline(always)]
fn split_far<S: Simd>(simd: S, shift: u32, terms: &[Term<'_>], out: &mut CellRun) -> CellRange {
    outline!(simd, {
        let half_lanes = F64s::<S>::LEN;
        let mut least = S::i64s::splat(simd, i64::MAX);
        let mut greatest = S::i64s::splat(simd, i64::MIN);
        for start in vector_starts::<S>(terms[0].coordinates.len()) {
            let mut cells = [S::i64s::splat(simd, 0); 2];
            let mut sums = [S::i64s::splat(simd, shift.into()); 2];
            let mut has_cell = [S::mask64s::splat(simd, true); 2];
            for half in 0..2 {
                for &Term { coordinates, weight } in terms {
                    let coordinates = &coordinates[start + half * half_lanes..][..half_lanes];
                    let term = F64s::<S>::from_slice(simd, coordinates) * weight;
                    has_cell[half] &= term.abs().simd_lt(CELL_LIMIT);
                    let term = has_cell[half].select(term, F64s::<S>::splat(simd, 0.0));
                    let whole = term.trunc();
                    cells[half] += whole.to_int::<S::i64s>();
                    sums[half] += ((term - whole + ROUNDER).to_bits() - ROUNDER.to_bits()).cast_signed();
                }
                cells[half] += sums[half] >> FRACTION_BITS;
                least = least.min(cells[half]);
                greatest = greatest.max(cells[half]);
            }
            let fraction = fraction::<S>(low_words::<S>(sums[0].cast_unsigned(), sums[1].cast_unsigned()));
            let fraction = has_cell[0].narrow(has_cell[1]).select(fraction, F32s::<S>::splat(simd, f32::NAN));
            let cells = Cells::from_words([cells[0].cast_unsigned(), cells[1].cast_unsigned()]);
            out.set::<S>(start, CellPosition { fraction, cells });
        }
        let first = least.reduce_min();
        CellRange { first, span: greatest.reduce_max().abs_diff(first), is_near: false }
    })
}
