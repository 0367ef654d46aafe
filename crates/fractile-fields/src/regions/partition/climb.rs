//! Carries many positions up through the layers at once, from site to nearest site.

use fearless_simd::prelude::*;

use super::window::Area;
use crate::lattice::Cells;
use crate::regions::layer::{Layer, Placement};
use crate::regions::ruler::{FRACTION_BITS, NO_CELL, ONE};
use crate::regions::search::{Search, Spot, step_along};
use crate::regions::site::Cell;
use crate::simd::{F32s, U32s, load, load_wide, quotient, store_wide};

/// How many climb together: enough to hide the latency of a step, few enough to stay in cache.
pub(super) const PARTY: usize = 256;

/// One coordinate of each climber.
#[derive(Debug)]
struct Track {
    /// The two words of a cell within a few of the first period.
    low: [u32; PARTY],
    high: [u32; PARTY],
    fraction: [u32; PARTY],
    /// The unwrapped cell in the starting layer, or [`NO_CELL`].
    start: [i64; PARTY],
    /// The low word of the cell that it would be in now, had it never moved.
    home: [u32; PARTY],
}

/// Positions on their way up.
#[derive(Debug)]
pub(super) struct Climbers {
    tracks: [Track; 2],
    /// The squared length of the last step, in the fixed point of its layer.
    ranks: [f32; PARTY],
    indices: [u32; PARTY],
    count: usize,
    first_layer: u32,
    layer: u32,
}

impl Default for Climbers {
    fn default() -> Self {
        let words = [0; PARTY];
        let track = || Track { low: words, high: words, fraction: words, start: [0; PARTY], home: words };
        Self {
            tracks: [track(), track()],
            ranks: [0.0; PARTY],
            indices: words,
            count: 0,
            first_layer: 0,
            layer: 0,
        }
    }
}

impl Climbers {
    /// Starts from at most [`PARTY`] positions, measured in `layer`.
    pub(super) fn start_at(&mut self, layer: &Layer, positions: [&[f64]; 2]) {
        self.begin(layer, positions[0].len());
        dispatch!(simd => self.read(simd, layer, positions));
    }

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, layer: &Layer, positions: [&[f64]; 2]) {
        for ((track, ruler), positions) in self.tracks.iter_mut().zip(layer.rulers).zip(positions) {
            for at in (0..self.count).step_by(U32s::<S>::LEN) {
                let reading = ruler.read(simd, load_wide(simd, &positions[at..]));
                track.set(at, reading.cells, reading.fraction, reading.cells.low);
                store_wide(reading.unwrapped, &mut track.start[at..]);
            }
        }
    }

    /// Starts from the sites of at most [`PARTY`] cells, which are numbered row by row from `corner`.
    pub(super) fn start_at_sites(&mut self, layer: &Layer, corner: [i64; 2], width: usize, cells: &[u32]) {
        self.begin(layer, cells.len());
        dispatch!(simd => self.place(simd, layer, corner, width as u32, cells));
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, layer: &Layer, corner: [i64; 2], width: u32, cells: &[u32]) {
        for at in (0..self.count).step_by(U32s::<S>::LEN) {
            let numbers: U32s<S> = load(simd, &cells[at..]);
            let rows = quotient::<S>(numbers, width);
            let steps = [numbers - rows * width, rows];
            let x = layer.rulers[0].wrapped_run(simd, corner[0], steps[0]);
            let y = layer.rulers[1].wrapped_run(simd, corner[1], steps[1]);
            let joined = layer.axis_hash(0, x) ^ layer.axis_hash(1, y);
            let place = layer.place::<S>(Placement::PLAIN, joined, [F32s::<S>::splat(simd, 0.0); 2]);
            for (axis, cells) in [x, y].into_iter().enumerate() {
                let track = &mut self.tracks[axis];
                track.set(at, cells, place[axis], cells.low);
                let (first, second) = steps[axis].widen();
                let start = [first.cast_signed() + corner[axis], second.cast_signed() + corner[axis]];
                store_wide(start, &mut track.start[at..]);
            }
        }
    }

    fn begin(&mut self, layer: &Layer, count: usize) {
        (self.count, self.first_layer, self.layer) = (count, layer.number, layer.number);
    }

    /// Moves each climber to the nearest site of `layer`: the one that it is in, or the one above.
    pub(super) fn step(&mut self, layer: &Layer) {
        let rise = self.layer != layer.number;
        self.layer = layer.number;
        dispatch!(simd => self.step_lanes(simd, layer, rise));
    }

    #[inline(always)]
    fn step_lanes<S: Simd>(&mut self, simd: S, layer: &Layer, rise: bool) {
        let turn = [F32s::<S>::splat(simd, 0.0); 2];
        for at in (0..self.count).step_by(U32s::<S>::LEN) {
            let (x, y) = (self.tracks[0].get(simd, at, rise), self.tracks[1].get(simd, at, rise));
            let spot = Spot { cells: [x.0, y.0, x.0], fractions: [x.1, y.1, x.1], turn };
            let nearest = Search::PLAIN.nearest_inlined(simd, layer, &spot);
            let place = layer.place::<S>(Placement::PLAIN, nearest.joined, turn);
            for (axis, (cells, _, home)) in [x, y].into_iter().enumerate() {
                let step = step_along::<S>(nearest.steps, axis as u32);
                let step = Cells { low: step.cast_unsigned(), high: (step >> 31).cast_unsigned() };
                self.tracks[axis].set(at, cells.plus(step), place[axis], home);
            }
            nearest.first.store_slice(&mut self.ranks[at..at + U32s::<S>::LEN]);
        }
    }

    /// Each climber's index in an area that holds them all.
    pub(super) fn indices(&mut self, area: Area) -> &[u32] {
        dispatch!(simd => self.index_lanes(simd, area));
        &self.indices[..self.count]
    }

    #[inline(always)]
    fn index_lanes<S: Simd>(&mut self, simd: S, area: Area) {
        let risen = self.first_layer - self.layer;
        for at in (0..self.count).step_by(U32s::<S>::LEN) {
            let (x, y) = (self.tracks[0].low_word(simd, at, risen), self.tracks[1].low_word(simd, at, risen));
            let indices = (y - area.corner[1] as u32) * area.width as u32 + (x - area.corner[0] as u32);
            indices.store_slice(&mut self.indices[at..at + U32s::<S>::LEN]);
        }
    }

    /// The square of a climber's last step, in world units.
    #[inline]
    pub(super) fn stride_squared(&self, layer: &Layer, climber: usize) -> f64 {
        let unit = layer.rulers[0].size * (1.0 / f64::from(ONE));
        f64::from(self.ranks[climber]) * (unit * unit)
    }

    /// The position of a climber that is in `cell` of `layer`.
    #[inline]
    pub(super) fn position(&self, layer: &Layer, cell: Cell, climber: usize) -> [f64; 2] {
        let along =
            |axis: usize| layer.rulers[axis].position(cell[axis], self.tracks[axis].fraction[climber]);
        [along(0), along(1)]
    }

    /// The unwrapped cell that a climber has reached, if it had one to start from.
    #[inline]
    pub(super) fn cell(&self, climber: usize) -> Option<Cell> {
        let [x, y] = &self.tracks;
        let along = |track: &Track| {
            let strayed = track.low[climber].wrapping_sub(track.home[climber]) as i32;
            (track.start[climber] >> (self.first_layer - self.layer)) + i64::from(strayed)
        };
        (x.start[climber] != NO_CELL && y.start[climber] != NO_CELL).then(|| [along(x), along(y), 0])
    }
}

impl Track {
    /// The low words of the unwrapped cells, this many layers above the start.
    #[inline(always)]
    fn low_word<S: Simd>(&self, simd: S, at: usize, risen: u32) -> U32s<S> {
        let (cells, _, home) = self.get(simd, at, false);
        let first = load::<S, S::i64s>(simd, &self.start[at..]) >> risen;
        let second = load::<S, S::i64s>(simd, &self.start[at + S::i64s::LEN..]) >> risen;
        first.cast_unsigned().narrow(second.cast_unsigned()) + (cells.low - home)
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, at: usize, cells: Cells<S>, fraction: U32s<S>, home: U32s<S>) {
        let lanes = at..at + U32s::<S>::LEN;
        cells.low.store_slice(&mut self.low[lanes.clone()]);
        cells.high.store_slice(&mut self.high[lanes.clone()]);
        fraction.store_slice(&mut self.fraction[lanes.clone()]);
        home.store_slice(&mut self.home[lanes]);
    }

    /// The cells, fractions and homes, measured in the layer above if `rise` is set.
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, at: usize, rise: bool) -> (Cells<S>, U32s<S>, U32s<S>) {
        let lanes = at..at + U32s::<S>::LEN;
        let low = U32s::<S>::from_slice(simd, &self.low[lanes.clone()]);
        let high = U32s::<S>::from_slice(simd, &self.high[lanes.clone()]);
        let fraction = U32s::<S>::from_slice(simd, &self.fraction[lanes.clone()]);
        let home = U32s::<S>::from_slice(simd, &self.home[lanes]);
        if !rise {
            return (Cells { low, high }, fraction, home);
        }
        let above = Cells { low: (low >> 1) | (high << 31), high: (high.cast_signed() >> 1).cast_unsigned() };
        let back = (home - low + (low & 1)).cast_signed() >> 1;
        (above, ((low & 1) << (FRACTION_BITS - 1)) | (fraction >> 1), above.low + back.cast_unsigned())
    }
}
