//! Carries many positions up through the lattices at once, each from site to nearest site, with a walker in
//! each lane.
//!
//! A walker's position is a cell and a fixed-point fraction, so going up a layer is a shift by one bit.
//!
//! With a period, the cell that a walker hashes is a wrapped one, but the site that it reports must be the
//! copy near where it started. So it also follows the *anchor*, which is the cell that its starting point
//! lies in. The distance from the anchor to the walker is the same whether or not both are wrapped:
//!
//! ```text
//!   unwrapped cell = (unwrapped starting cell >> layers risen) + (cell - anchor)
//! ```

use fearless_simd::prelude::*;

use super::cell_rect::CellRect;
use crate::lattice::Cells;
use crate::regions::lattice::{FRACTION_BITS, Layer, Query, Search, step_along};
use crate::regions::site::{Cell, NO_CELL};
use crate::simd::{F32s, U32s, load, load_wide, low_words, quotient, store_wide};

/// How many walk together. They are enough to hide the latency of a step, and few enough to stay in the
/// cache.
pub(super) const MAX_WALKERS: usize = 256;

/// Where a vector of walkers is along one axis, in the layer that they have reached.
#[derive(Clone, Copy)]
struct WalkerVector<S: Simd> {
    /// With a period, these are within a few cells of the first one.
    cells: Cells<S>,
    fraction: U32s<S>,
    /// The low word of the anchor, which is wrapped as `cells` is.
    anchor: U32s<S>,
}

impl<S: Simd> WalkerVector<S> {
    /// The same positions, measured in the layer above.
    #[inline(always)]
    fn in_layer_above(self) -> Self {
        let Cells { low, high } = self.cells;
        let cells =
            Cells::<S> { low: (low >> 1) | (high << 31), high: (high.cast_signed() >> 1).cast_unsigned() };
        // The bit that leaves the cell becomes the top bit of the fraction.
        let fraction = ((low & 1) << (FRACTION_BITS - 1)) | (self.fraction >> 1);
        // The anchor has no high word to shift from, so it is halved as a distance from the even cell at or
        // before the walker.
        let to_anchor = (self.anchor - low + (low & 1)).cast_signed() >> 1;
        Self { cells, fraction, anchor: cells.low + to_anchor.cast_unsigned() }
    }
}

/// The x or the y of every walker. The first four fields are those of a [`WalkerVector`].
#[derive(Debug)]
struct WalkerAxis {
    low: [u32; MAX_WALKERS],
    high: [u32; MAX_WALKERS],
    fraction: [u32; MAX_WALKERS],
    anchor: [u32; MAX_WALKERS],
    /// The unwrapped cell in the layer that the walk started in, or [`NO_CELL`].
    start: [i64; MAX_WALKERS],
}

impl WalkerAxis {
    const EMPTY: Self = Self { low: [0; _], high: [0; _], fraction: [0; _], anchor: [0; _], start: [0; _] };

    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, first: usize) -> WalkerVector<S> {
        let lanes = first..first + U32s::<S>::LEN;
        let low = U32s::<S>::from_slice(simd, &self.low[lanes.clone()]);
        let high = U32s::<S>::from_slice(simd, &self.high[lanes.clone()]);
        let fraction = U32s::<S>::from_slice(simd, &self.fraction[lanes.clone()]);
        WalkerVector {
            cells: Cells { low, high },
            fraction,
            anchor: U32s::<S>::from_slice(simd, &self.anchor[lanes]),
        }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, first: usize, walkers: WalkerVector<S>) {
        let lanes = first..first + U32s::<S>::LEN;
        walkers.cells.low.store_slice(&mut self.low[lanes.clone()]);
        walkers.cells.high.store_slice(&mut self.high[lanes.clone()]);
        walkers.fraction.store_slice(&mut self.fraction[lanes.clone()]);
        walkers.anchor.store_slice(&mut self.anchor[lanes]);
    }

    /// The low words of the unwrapped cells of a vector of walkers, which have risen this many layers.
    #[inline(always)]
    fn unwrapped_low_words<S: Simd>(&self, simd: S, first: usize, risen: u32) -> U32s<S> {
        let walkers = self.get(simd, first);
        let (low_half, high_half) = self.start[first..][..U32s::<S>::LEN].split_at(S::i64s::LEN);
        let low_half = (S::i64s::from_slice(simd, low_half) >> risen).cast_unsigned();
        let high_half = (S::i64s::from_slice(simd, high_half) >> risen).cast_unsigned();
        low_words::<S>(low_half, high_half) + (walkers.cells.low - walkers.anchor)
    }
}

/// Up to [`MAX_WALKERS`] positions on their way up.
#[derive(Debug)]
pub(super) struct LatticeWalk {
    axes: [WalkerAxis; 2],
    /// The square of the length of each walker's last step, in the fixed point of the current layer.
    step_ranks: [f32; MAX_WALKERS],
    /// The result of [`Self::cell_numbers`].
    numbers: [u32; MAX_WALKERS],
    count: usize,
    start_layer: u32,
    /// The layer that the positions are measured in.
    layer: u32,
}

impl Default for LatticeWalk {
    fn default() -> Self {
        Self {
            axes: [WalkerAxis::EMPTY; 2],
            step_ranks: [0.0; _],
            numbers: [0; _],
            count: 0,
            start_layer: 0,
            layer: 0,
        }
    }
}

impl LatticeWalk {
    fn reset(&mut self, layer: &Layer, count: usize) {
        self.count = count;
        self.start_layer = layer.number;
        self.layer = layer.number;
    }

    /// Starts from the x and y of some world positions, and measures them in `layer`.
    pub(super) fn start_at_positions(&mut self, layer: &Layer, positions: [&[f64]; 2]) {
        self.reset(layer, positions[0].len());
        dispatch!(simd => self.locate_positions(simd, layer, positions));
    }

    #[inline(always)]
    fn locate_positions<S: Simd>(&mut self, simd: S, layer: &Layer, positions: [&[f64]; 2]) {
        for ((walkers, axis), positions) in self.axes.iter_mut().zip(layer.axes).zip(positions) {
            for first in (0..self.count).step_by(U32s::<S>::LEN) {
                let located = axis.locate(simd, load_wide(simd, &positions[first..]));
                walkers.set(
                    first,
                    WalkerVector {
                        cells: located.cells,
                        fraction: located.fraction,
                        anchor: located.cells.low,
                    },
                );
                store_wide(located.unwrapped, &mut walkers.start[first..]);
            }
        }
    }

    /// Starts from some sites of `layer`, which are given by the numbers of their cells in `rect`.
    pub(super) fn start_at_sites(&mut self, layer: &Layer, rect: CellRect, numbers: &[u32]) {
        self.reset(layer, numbers.len());
        dispatch!(simd => self.place_sites(simd, layer, rect, numbers));
    }

    #[inline(always)]
    fn place_sites<S: Simd>(&mut self, simd: S, layer: &Layer, rect: CellRect, numbers: &[u32]) {
        let width = rect.width as u32;
        for first in (0..self.count).step_by(U32s::<S>::LEN) {
            let numbers: U32s<S> = load(simd, &numbers[first..]);
            let rows = quotient::<S>(numbers, width);
            let steps = [numbers - rows * width, rows];
            let x = layer.axes[0].wrapped_after(simd, rect.corner[0], steps[0]);
            let y = layer.axes[1].wrapped_after(simd, rect.corner[1], steps[1]);
            let place = Layer::place_plain_sites::<S>(layer.axis_hash(0, x) ^ layer.axis_hash(1, y));
            for (axis, cells) in [x, y].into_iter().enumerate() {
                let walkers = &mut self.axes[axis];
                walkers.set(first, WalkerVector { cells, fraction: place[axis], anchor: cells.low });
                let (low, high) = steps[axis].widen();
                let unwrapped =
                    [low.cast_signed() + rect.corner[axis], high.cast_signed() + rect.corner[axis]];
                store_wide(unwrapped, &mut walkers.start[first..]);
            }
        }
    }

    /// Moves each walker to the nearest site of `layer`, which must be the layer that they are in or the
    /// one above.
    pub(super) fn step(&mut self, layer: &Layer) {
        let rises = self.layer != layer.number;
        self.layer = layer.number;
        dispatch!(simd => self.step_vectors(simd, layer, rises));
    }

    #[inline(always)]
    fn step_vectors<S: Simd>(&mut self, simd: S, layer: &Layer, rises: bool) {
        let turn = [F32s::<S>::splat(simd, 0.0); 2];
        for first in (0..self.count).step_by(U32s::<S>::LEN) {
            let mut x = self.axes[0].get(simd, first);
            let mut y = self.axes[1].get(simd, first);
            if rises {
                x = x.in_layer_above();
                y = y.in_layer_above();
            }
            let query = Query {
                cells: [x.cells, y.cells, x.cells],
                fractions: [x.fraction, y.fraction, x.fraction],
                turn,
            };
            let nearest = Search::PLAIN.nearest_inlined(simd, layer, &query);
            let place = Layer::place_plain_sites::<S>(nearest.joined);
            for (axis, from) in [x, y].into_iter().enumerate() {
                let cells = from.cells.plus(Cells::from_signed(step_along::<S>(nearest.steps, axis)));
                self.axes[axis]
                    .set(first, WalkerVector { cells, fraction: place[axis], anchor: from.anchor });
            }
            nearest.first.store_slice(&mut self.step_ranks[first..first + U32s::<S>::LEN]);
        }
    }

    /// The number of each walker's cell, in a rectangle that holds them all.
    pub(super) fn cell_numbers(&mut self, rect: CellRect) -> &[u32] {
        dispatch!(simd => self.number_cells(simd, rect));
        &self.numbers[..self.count]
    }

    #[inline(always)]
    fn number_cells<S: Simd>(&mut self, simd: S, rect: CellRect) {
        let risen = self.start_layer - self.layer;
        for first in (0..self.count).step_by(U32s::<S>::LEN) {
            let columns = self.axes[0].unwrapped_low_words(simd, first, risen) - rect.corner[0] as u32;
            let rows = self.axes[1].unwrapped_low_words(simd, first, risen) - rect.corner[1] as u32;
            (rows * rect.width as u32 + columns)
                .store_slice(&mut self.numbers[first..first + U32s::<S>::LEN]);
        }
    }

    /// The square of the length of a walker's last step, in world units. `layer` is the one that it stepped
    /// in.
    #[inline]
    pub(super) fn step_squared(&self, layer: &Layer, walker: usize) -> f64 {
        let unit = layer.axes[0].fixed_unit();
        f64::from(self.step_ranks[walker]) * (unit * unit)
    }

    /// The world position of a walker, given its layer and its [cell](Self::cell).
    #[inline]
    pub(super) fn position(&self, layer: &Layer, cell: Cell, walker: usize) -> [f64; 2] {
        let along = |axis: usize| layer.axes[axis].position(cell[axis], self.axes[axis].fraction[walker]);
        [along(0), along(1)]
    }

    /// The unwrapped cell that a walker has reached. It is `None` if the walker had no cell to start from.
    #[inline]
    pub(super) fn cell(&self, walker: usize) -> Option<Cell> {
        let [x, y] = &self.axes;
        let along = |axis: &WalkerAxis| {
            let past_anchor = axis.low[walker].wrapping_sub(axis.anchor[walker]) as i32;
            (axis.start[walker] >> (self.start_layer - self.layer)) + i64::from(past_anchor)
        };
        (x.start[walker] != NO_CELL && y.start[walker] != NO_CELL).then(|| [along(x), along(y), 0])
    }
}
