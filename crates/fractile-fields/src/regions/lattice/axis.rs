//! One axis of a lattice, which turns a world coordinate into a cell and a fixed-point fraction of it.

use fearless_simd::prelude::*;

use crate::generator::IndexSet;
use crate::lattice::{CELL_LIMIT, Cells, Wrap};
use crate::math::has_exact_reciprocal;
use crate::regions::site::NO_CELL;
use crate::simd::{
    F64s, MAX_LANES, Mask32s, U32s, has_fast_paths, load, load_wide, low_words, quotient, store_wide,
};

/// How many bits of a fixed-point number lie below the cell.
pub(crate) const FRACTION_BITS: u32 = 24;

/// The width of a cell, in fixed point.
pub(crate) const ONE_CELL: u32 = 1 << FRACTION_BITS;

/// The spacing and the period of a lattice along x, y or z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LatticeAxis {
    /// The width of a cell.
    pub(crate) size: f64,
    /// The period, counted in these cells.
    pub(crate) wrap: Option<Wrap>,
    /// One over the size, if multiplying by that gives the same bits as dividing, which is slower.
    reciprocal: Option<f64>,
}

/// Where a vector of samples lies along one axis.
#[derive(Clone, Copy)]
pub(crate) struct LocatedVector<S: Simd> {
    /// The cells that are hashed. With a period they lie within the first one. A sample with no cell has 0.
    pub(crate) cells: Cells<S>,
    /// The way through the cell, from 0 up to [`ONE_CELL`].
    pub(crate) fraction: U32s<S>,
    /// The cells as they were before a period moved them, in two halves. A sample with no cell has
    /// [`NO_CELL`].
    pub(crate) unwrapped: [S::i64s; 2],
    pub(crate) has_cell: Mask32s<S>,
}

/// Where any number of samples lie along one axis.
#[derive(Debug, Default)]
pub(crate) struct LocatedAxis {
    /// The cell of each sample, not wrapped by a period, or [`NO_CELL`].
    pub(crate) cells: Vec<i64>,
    /// The fraction of each sample, with the low 8 bits of its cell above it. The difference of two such
    /// numbers is right if they are less than 128 cells apart.
    pub(crate) fixed: Vec<u32>,
}

impl LocatedAxis {
    /// The least and the greatest of the cells. The least is [`NO_CELL`] if some sample has none.
    pub(crate) fn extent(&self) -> [i64; 2] {
        dispatch!(_simd => extent(&self.cells))
    }

    /// [`Self::extent`] for a few of the samples.
    #[inline(always)]
    pub(crate) fn extent_of(&self, samples: std::ops::Range<usize>) -> [i64; 2] {
        extent(&self.cells[samples])
    }
}

#[inline(always)]
fn extent(cells: &[i64]) -> [i64; 2] {
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    for &cell in cells {
        least = least.min(cell);
        greatest = greatest.max(cell);
    }
    [least, greatest]
}

/// World coordinates as a real number of cells. Both numbers are 0 for a sample that has no cell.
pub(crate) struct InCells<S: Simd> {
    /// Moved into the first period, if there is one.
    pub(crate) cells: F64s<S>,
    /// How many periods that move was.
    periods: F64s<S>,
    pub(crate) has_cell: S::mask64s,
}

/// Half of a [`LocatedVector`], in 64-bit lanes.
struct LocatedHalf<S: Simd> {
    cells: S::u64s,
    /// Only the low word of each lane counts.
    fraction: S::u64s,
    unwrapped: S::i64s,
    has_cell: S::mask64s,
}

impl LatticeAxis {
    pub(crate) fn new(size: f64, wrap: Option<Wrap>) -> Self {
        // A period need only be close to a multiple of the size, but its cells must fill it exactly.
        Self::of_size(wrap.map_or(size, |wrap| wrap.length / wrap.cells as f64), wrap)
    }

    fn of_size(size: f64, wrap: Option<Wrap>) -> Self {
        Self { size, wrap, reciprocal: has_exact_reciprocal(size).then(|| 1.0 / size) }
    }

    /// The axis whose cells are these, halved so many times.
    pub(super) fn finer(self, halvings: u32) -> Self {
        let wrap = self.wrap.map(|wrap| Wrap { cells: wrap.cells << halvings, ..wrap });
        Self::of_size(self.size / (1_u64 << halvings) as f64, wrap)
    }

    /// The world length of one step in fixed point.
    #[inline(always)]
    pub(crate) fn fixed_unit(self) -> f64 {
        self.size * (1.0 / f64::from(ONE_CELL))
    }

    /// The cell that is hashed in place of `cell`.
    #[inline(always)]
    pub(crate) fn wrapped(self, cell: i64) -> i64 {
        self.wrap.map_or(cell, |wrap| cell.rem_euclid(wrap.cells))
    }

    /// [`Self::wrapped`] for a vector of cells that are within a few of the first period.
    #[inline(always)]
    pub(super) fn wrapped_vector<S: Simd>(self, cells: Cells<S>) -> Cells<S> {
        match self.wrap {
            Some(wrap) => cells.wrapped(wrap.cells),
            None => cells,
        }
    }

    /// The wrapped cells that lie so many `steps` after `first`. There must be fewer than 2^20 steps.
    #[inline(always)]
    pub(crate) fn wrapped_after<S: Simd>(self, simd: S, first: i64, mut steps: U32s<S>) -> Cells<S> {
        // Wrapping a vector takes a turn for each period, so short periods are taken off the steps first.
        if let Some(Wrap { cells: period @ ..0x10_0000, .. }) = self.wrap {
            steps -= quotient::<S>(steps, period as u32) * period as u32;
        }
        let steps = Cells { low: steps, high: U32s::<S>::splat(simd, 0) };
        self.wrapped_vector(Cells::splat(simd, self.wrapped(first)).plus(steps))
    }

    /// The world coordinate that is `fraction` of the way through `cell`.
    #[inline(always)]
    pub(crate) fn position(self, cell: i64, fraction: u32) -> f64 {
        (cell as f64 + f64::from(fraction) / f64::from(ONE_CELL)) * self.size
    }

    /// The cell of a world coordinate. With a period, it may be out by one.
    pub(crate) fn rough_cell(self, position: f64) -> i64 {
        (position / self.size).floor() as i64
    }

    #[inline(always)]
    pub(crate) fn in_cells<S: Simd>(self, simd: S, position: F64s<S>) -> InCells<S> {
        let zero = F64s::<S>::splat(simd, 0.0);
        let Some(wrap) = self.wrap else {
            let cells = self.divide::<S>(position);
            let has_cell = cells.abs().simd_lt(CELL_LIMIT);
            return InCells { cells: has_cell.select(cells, zero), periods: zero, has_cell };
        };
        let mut has_cell = position.abs().simd_lt(wrap.length);
        let mut periods = position.simd_lt(0.0).select(zero - 1.0, zero);
        let is_far = has_cell.any_false();
        if is_far {
            has_cell = (position / self.size).abs().simd_lt(CELL_LIMIT);
        }
        let position = has_cell.select(position, zero);
        let reduced = wrap.reduce(simd, position);
        if is_far {
            periods = ((position - reduced) / wrap.length).round_ties_even();
        }
        InCells { cells: self.divide::<S>(reduced), periods, has_cell }
    }

    #[inline(always)]
    fn divide<S: Simd>(self, position: F64s<S>) -> F64s<S> {
        if let Some(reciprocal) = self.reciprocal { position * reciprocal } else { position / self.size }
    }

    /// Locates as many world coordinates as there are 32-bit lanes.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(self, simd: S, positions: [F64s<S>; 2]) -> LocatedVector<S> {
        let first = self.locate_half(simd, positions[0]);
        let second = self.locate_half(simd, positions[1]);
        LocatedVector {
            cells: Cells::from_words([first.cells, second.cells]),
            // A tiny negative coordinate rounds to a whole cell past its floor.
            fraction: low_words::<S>(first.fraction, second.fraction).min(ONE_CELL - 1),
            unwrapped: [first.unwrapped, second.unwrapped],
            has_cell: first.has_cell.narrow(second.has_cell),
        }
    }

    #[inline(always)]
    fn locate_half<S: Simd>(self, simd: S, position: F64s<S>) -> LocatedHalf<S> {
        let InCells { cells, periods, has_cell } = self.in_cells(simd, position);
        let floor = cells.floor();
        let cell = floor.to_int::<S::i64s>();
        // Adding 2^52 leaves a whole number in the low bits of an f64.
        let fraction = (((cells - floor) * f64::from(ONE_CELL)).floor() + (1_u64 << 52) as f64).bitcast();
        let unwrapped = match self.wrap {
            Some(wrap) => cell + periods.to_int::<S::i64s>() * wrap.cells,
            None => cell,
        };
        let unwrapped = has_cell.select(unwrapped, S::i64s::splat(simd, NO_CELL));
        LocatedHalf { cells: cell.cast_unsigned(), fraction, unwrapped, has_cell }
    }

    /// The cells and fractions of [`Self::locate`], for an axis with no period. They are right only if the mask is
    /// all true, and the samples are then within 2^30 cells of the origin.
    #[inline(always)]
    pub(crate) fn locate_near<S: Simd>(self, positions: [F64s<S>; 2]) -> (S::i32s, U32s<S>, S::mask64s) {
        // Adding this leaves a whole number in the low bits of an f64, even a negative one.
        const TO_BITS: f64 = (3_u64 << 51) as f64;
        let cells = [self.divide::<S>(positions[0]), self.divide::<S>(positions[1])];
        let floors = [cells[0].floor(), cells[1].floor()];
        let mut fractions = cells;
        for half in 0..2 {
            fractions[half] = ((cells[half] - floors[half]) * f64::from(ONE_CELL)).floor() + TO_BITS;
        }
        (
            low_words::<S>((floors[0] + TO_BITS).to_bits(), (floors[1] + TO_BITS).to_bits()).cast_signed(),
            low_words::<S>(fractions[0].to_bits(), fractions[1].to_bits()).min(ONE_CELL - 1),
            (cells[0].abs() + cells[1].abs()).simd_lt(f64::from(1 << 30)),
        )
    }

    /// The ranges within which the cell or the fraction may change. Each range of coordinates is given by its two `ends`.
    pub(crate) fn unsteady(self, ends: [&[f64]; 2]) -> IndexSet {
        dispatch!(large simd => self.unsteady_lanes(simd, ends))
    }

    #[inline(always)]
    fn unsteady_lanes<S: Simd>(self, simd: S, [firsts, seconds]: [&[f64]; 2]) -> IndexSet {
        let mut set = 0;
        for start in (0..firsts.len()).step_by(F64s::<S>::LEN) {
            let first = self.locate_half(simd, load(simd, &firsts[start..]));
            let second = self.locate_half(simd, load(simd, &seconds[start..]));
            let are_alike =
                first.unwrapped.simd_eq(second.unwrapped) & first.fraction.simd_eq(second.fraction);
            // Two ends that have no cell look alike, though all the world may lie between them.
            set |= (!(are_alike & first.has_cell & second.has_cell)).to_bitmask() << start;
        }
        set
    }

    /// Replaces what `out` holds with the places of these world coordinates.
    pub(crate) fn locate_all(self, positions: &[f64], out: &mut LocatedAxis) {
        let (count, padded) = (positions.len(), positions.len().next_multiple_of(MAX_LANES));
        out.cells.resize(padded, 0);
        out.fixed.resize(padded, 0);
        let (whole, rest) = positions.split_at(count - count % MAX_LANES);
        if !whole.is_empty() {
            self.locate_vectors(whole, &mut out.cells, &mut out.fixed);
        }
        if let Some(&last) = rest.last() {
            let mut vector = [last; MAX_LANES];
            vector[..rest.len()].copy_from_slice(rest);
            self.locate_vectors(&vector, &mut out.cells[whole.len()..], &mut out.fixed[whole.len()..]);
        }
        out.cells.truncate(count);
        out.fixed.truncate(count);
    }

    /// There must be a whole number of vectors.
    fn locate_vectors(self, positions: &[f64], cells: &mut [i64], fixed: &mut [u32]) {
        dispatch!(simd => self.choose_loop(simd, positions, cells, fixed));
    }

    /// The usual axis, which has no period, gets a loop with no test of that.
    #[inline(always)]
    fn choose_loop<S: Simd>(self, simd: S, positions: &[f64], cells: &mut [i64], fixed: &mut [u32]) {
        if const { has_fast_paths::<S>() } && self.wrap.is_none() {
            Self { wrap: None, ..self }.locate_each(simd, positions, cells, fixed);
        } else {
            self.locate_each(simd, positions, cells, fixed);
        }
    }

    #[inline(always)]
    fn locate_each<S: Simd>(self, simd: S, positions: &[f64], cells: &mut [i64], fixed: &mut [u32]) {
        let lanes = U32s::<S>::LEN;
        let outputs = cells.chunks_exact_mut(lanes).zip(fixed.chunks_exact_mut(lanes));
        for (positions, (cells, fixed)) in positions.chunks_exact(lanes).zip(outputs) {
            let located = self.locate(simd, load_wide(simd, positions));
            let [first, second] = located.unwrapped;
            store_wide([first, second], cells);
            let low_words = low_words::<S>(first.cast_unsigned(), second.cast_unsigned());
            ((low_words << FRACTION_BITS) + located.fraction).store_slice(fixed);
        }
    }
}
