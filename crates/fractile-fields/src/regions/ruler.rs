//! Positions as a cell and a fixed-point fraction of it.
//!
//! Differences of fixed-point numbers are exact, so the distance from a sample to a site is the
//! same number whichever cell, tile or window it is measured from.

use fearless_simd::prelude::*;

use crate::lattice::{CELL_LIMIT, Cells, Wrap};
use crate::simd::{F64s, Mask32s, U32s, load_wide, low_words, quotient, store, store_wide};

pub(crate) const FRACTION_BITS: u32 = 24;

/// The width of a cell in fixed point.
pub(crate) const ONE: u32 = 1 << FRACTION_BITS;

/// Stands for the cell of a position that has none.
pub(crate) const NO_CELL: i64 = i64::MIN;

/// One axis of a lattice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ruler {
    /// The width of a cell.
    pub(crate) size: f64,
    /// The period, counted in these cells.
    pub(crate) wrap: Option<Wrap>,
}

/// Positions along one axis.
#[derive(Clone, Copy)]
pub(crate) struct Reading<S: Simd> {
    /// Within the first period, if there is one. 0 where there is no cell.
    pub(crate) cells: Cells<S>,
    /// From 0 up to [`ONE`].
    pub(crate) fraction: U32s<S>,
    /// The cells before a period moved them, or [`NO_CELL`].
    pub(crate) unwrapped: [S::i64s; 2],
    pub(crate) valid: Mask32s<S>,
}

impl<S: Simd> Reading<S> {
    /// Positions that have no cell.
    #[inline(always)]
    pub(crate) fn none(simd: S) -> Self {
        Self {
            cells: Cells::splat(simd, 0),
            fraction: U32s::<S>::splat(simd, 0),
            unwrapped: [S::i64s::splat(simd, NO_CELL); 2],
            valid: Mask32s::<S>::splat(simd, false),
        }
    }
}

impl Ruler {
    pub(crate) fn new(size: f64, wrap: Option<Wrap>) -> Self {
        // A period need only be close to a multiple of the size, but its cells must fill it exactly.
        Self { size: wrap.map_or(size, |wrap| wrap.length / wrap.cells as f64), wrap }
    }

    /// The ruler whose cells are halved this many times.
    pub(crate) fn finer(self, halvings: u32) -> Self {
        let wrap = self.wrap.map(|wrap| Wrap { cells: wrap.cells << halvings, ..wrap });
        Self { size: self.size / (1_u64 << halvings) as f64, wrap }
    }

    /// The cell that is hashed in place of `cell`.
    #[inline(always)]
    pub(crate) fn wrapped(self, cell: i64) -> i64 {
        self.wrap.map_or(cell, |wrap| cell.rem_euclid(wrap.cells))
    }

    /// [`Self::wrapped`] for cells that are within a few of the first period.
    #[inline(always)]
    pub(crate) fn wrapped_lanes<S: Simd>(self, cells: Cells<S>) -> Cells<S> {
        match self.wrap {
            Some(wrap) => cells.wrapped(wrap.cells),
            None => cells,
        }
    }

    /// The wrapped cells that lie `steps`, fewer than 2^20, after `first`.
    #[inline(always)]
    pub(crate) fn wrapped_run<S: Simd>(self, simd: S, first: i64, mut steps: U32s<S>) -> Cells<S> {
        if let Some(Wrap { cells: count @ ..0x10_0000, .. }) = self.wrap {
            steps -= quotient::<S>(steps, count as u32) * count as u32;
        }
        let steps = Cells { low: steps, high: U32s::<S>::splat(simd, 0) };
        self.wrapped_lanes(Cells::splat(simd, self.wrapped(first)).plus(steps))
    }

    /// The position that is `fraction` through `cell`.
    #[inline(always)]
    pub(crate) fn position(self, cell: i64, fraction: u32) -> f64 {
        (cell as f64 + f64::from(fraction) / f64::from(ONE)) * self.size
    }

    /// The cell of a position, give or take one if there is a period.
    pub(crate) fn rough_cell(self, position: f64) -> i64 {
        (position / self.size).floor() as i64
    }

    /// Positions in cells, moved into the first period, and the number of periods that they were
    /// moved by. Both are 0 where the mask says that there is no cell.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(self, simd: S, position: F64s<S>) -> (F64s<S>, F64s<S>, S::mask64s) {
        let (zero, cells) = (F64s::<S>::splat(simd, 0.0), position / self.size);
        let valid = cells.abs().simd_lt(CELL_LIMIT);
        let Some(wrap) = self.wrap else { return (valid.select(cells, zero), zero, valid) };
        let position = valid.select(position, zero);
        let reduced = wrap.reduce(simd, position);
        (reduced / self.size, ((position - reduced) / wrap.length).round_ties_even(), valid)
    }

    #[inline(always)]
    pub(crate) fn read<S: Simd>(self, simd: S, positions: [F64s<S>; 2]) -> Reading<S> {
        let (first, second) = (self.read_half(simd, positions[0]), self.read_half(simd, positions[1]));
        Reading {
            cells: Cells::from_words([first.0, second.0]),
            fraction: low_words::<S>(first.1, second.1).min(ONE - 1),
            unwrapped: [first.2, second.2],
            valid: first.3.narrow(second.3),
        }
    }

    #[inline(always)]
    fn read_half<S: Simd>(self, simd: S, position: F64s<S>) -> (S::u64s, S::u64s, S::i64s, S::mask64s) {
        let (cells, periods, valid) = self.measure(simd, position);
        let floor = cells.floor();
        let cell = floor.to_int::<S::i64s>();
        // Adding 2^52 leaves a whole number in the low bits.
        let fraction = (((cells - floor) * f64::from(ONE)).floor() + (1_u64 << 52) as f64).bitcast();
        let unwrapped = match self.wrap {
            Some(wrap) => cell + periods.to_int::<S::i64s>() * wrap.cells,
            None => cell,
        };
        (cell.cast_unsigned(), fraction, valid.select(unwrapped, S::i64s::splat(simd, NO_CELL)), valid)
    }

    /// Replaces `out` with a reading of each position.
    pub(crate) fn read_all(self, positions: &[f64], out: &mut Readings) {
        out.cells.resize(positions.len(), 0);
        out.fixed.resize(positions.len(), 0);
        dispatch!(simd => self.read_all_lanes(simd, positions, out));
    }

    #[inline(always)]
    fn read_all_lanes<S: Simd>(self, simd: S, positions: &[f64], out: &mut Readings) {
        for start in (0..positions.len()).step_by(U32s::<S>::LEN) {
            let reading = self.read(simd, load_wide(simd, &positions[start..]));
            let [first, second] = reading.unwrapped;
            store_wide([first, second], &mut out.cells[start..]);
            let cells = low_words::<S>(first.cast_unsigned(), second.cast_unsigned());
            store((cells << FRACTION_BITS) + reading.fraction, &mut out.fixed[start..]);
        }
    }
}

/// A run of positions along one axis.
#[derive(Debug, Default)]
pub(crate) struct Readings {
    /// Unwrapped, or [`NO_CELL`].
    pub(crate) cells: Vec<i64>,
    /// The low 8 bits of the cell above the fraction: good for differences of under 128 cells.
    pub(crate) fixed: Vec<u32>,
}

/// The least and the greatest of `cells`. The least is [`NO_CELL`] if any of them is.
#[inline(always)]
pub(crate) fn extent(cells: &[i64]) -> [i64; 2] {
    cells.iter().fold([i64::MAX, i64::MIN], |[low, high], &cell| [low.min(cell), high.max(cell)])
}
