//! An endless lattice with one hashed site in each cell.

use fearless_simd::prelude::*;

use super::bounds::{check_bounds, holds};
use super::ruler::{ONE, Ruler};
use super::site::Cell;
use crate::hash::{Key, Kind, NearAxis, finish, finish_one, mix, unit};
use crate::lattice::{CELL_LIMIT, Cells};
use crate::math::sin_cos;
use crate::plan::{LayerPlan, Plan, lengths};
use crate::simd::{F32s, F64s, U32s, scalar};
use crate::{Error, Seed};

/// The most cells that one listing of sites may cover.
const MAX_LISTED_CELLS: f64 = 1e9;

/// How far a site may be from the middle of its cell. It stays short of the wall, so that the
/// bounds on a search hold with room for rounding.
const HALF: f32 = (ONE / 2 - 128) as f32;

/// The cosine and sine of the angle that drifting sites have turned through.
pub(crate) type Turn<S> = [F32s<S>; 2];

/// Where sites are in their cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) dims: usize,
    pub(crate) jitter: f32,
    pub(crate) drift: f32,
}

impl Placement {
    /// Anywhere in a square, and still.
    pub(crate) const PLAIN: Self = Self { dims: 2, jitter: 1.0, drift: 0.0 };
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub(crate) number: u32,
    pub(crate) rulers: [Ruler; 3],
    pub(crate) placement: Placement,
    key: Key,
    pub(crate) near_axes: [NearAxis; 3],
    height_word: u32,
    orbit_word: u32,
    random_word: u32,
}

impl Layer {
    /// Layer `number`, given the rulers of layer 0.
    pub(crate) fn new(seed: Seed, kind: Kind, number: u32, rulers: [Ruler; 3], placement: Placement) -> Self {
        let key = Key::new(seed, kind, number);
        let rulers = rulers.map(|ruler| ruler.finer(number));
        let near_axes = [0, 1, 2].map(|axis| key.near_axis(axis));
        let [height_word, orbit_word, random_word] = [0, 1, 2].map(|index| key.word(index));
        Self { number, rulers, placement, key, near_axes, height_word, orbit_word, random_word }
    }

    /// The plan of a generator that has these layers.
    pub(crate) fn plan(layers: &[Self], stops_at_pixel: bool) -> Plan {
        let layer = |layer: &Self| {
            let periods = layer.rulers.map(|ruler| ruler.wrap.map(|wrap| wrap.cells));
            LayerPlan::new(&layer.key, periods, layer.rulers[0].size, [0.0; 2])
        };
        let (dims, periods) = (layers[0].placement.dims, lengths(layers[0].rulers.map(|ruler| ruler.wrap)));
        Plan { skew: 0.0, dims, layers: layers.iter().map(layer).collect(), stops_at_pixel, periods }
    }

    /// One axis's share of a cell's hash. The cells must be wrapped already.
    #[inline(always)]
    pub(crate) fn axis_hash<S: Simd>(&self, axis: usize, cells: Cells<S>) -> U32s<S> {
        self.key.axis(axis, cells)
    }

    /// The fixed-point place in its cell of the site whose axis hashes xor to `joined`.
    ///
    /// `placement` is the layer's own; a caller that knows it passes a constant.
    #[inline(always)]
    pub(crate) fn place<S: Simd>(
        &self,
        placement: Placement,
        joined: U32s<S>,
        turn: Turn<S>,
    ) -> [U32s<S>; 3] {
        let [x, y] = fractions::<S>(joined);
        let z = if placement.dims == 3 { fractions::<S>(joined ^ self.height_word)[0] } else { x };
        let Placement { jitter, drift, .. } = placement;
        if jitter == 1.0 && drift == 0.0 {
            return [x, y, z];
        }
        let spread = jitter * (1.0 - drift);
        let (mut x, mut y) = (centered::<S>(x) * spread, centered::<S>(y) * spread);
        if drift != 0.0 {
            let hash = finish::<S>(joined ^ self.orbit_word);
            let [east, north] = fractions::<S>(joined ^ self.orbit_word);
            let (east, north) = (centered::<S>(east), centered::<S>(north));
            let scale = F32s::<S>::splat(joined.token(), drift * HALF) / (east * east + north * north).sqrt();
            let (cos, sin) = (turn[0], (hash & 1).simd_eq(0).select(turn[1], -turn[1]));
            x += (east * cos - north * sin) * scale;
            y += (east * sin + north * cos) * scale;
        }
        [uncentered::<S>(x), uncentered::<S>(y), uncentered::<S>(centered::<S>(z) * jitter)]
    }

    /// How far sites have turned at each of these times.
    #[inline(always)]
    pub(crate) fn turn<S: Simd>(&self, simd: S, times: [F64s<S>; 2]) -> Turn<S> {
        let (first, second) = (turn_half(simd, times[0]), turn_half(simd, times[1]));
        [first.1.narrow(second.1), first.0.narrow(second.0)]
    }

    /// [`Self::turn`] at one time.
    pub(crate) fn turn_one(&self, t: f64) -> [f32; 2] {
        if self.placement.drift == 0.0 {
            return [1.0, 0.0];
        }
        self.turn(scalar(), [SimdBase::splat(scalar(), t); 2]).map(|lanes| lanes[0])
    }

    #[inline(always)]
    fn joined(&self, cell: Cell) -> u32 {
        let share = |axis: usize| self.key.axis_one(axis, self.rulers[axis].wrapped(cell[axis]));
        share(0) ^ share(1) ^ if self.placement.dims == 3 { share(2) } else { 0 }
    }

    /// [`Self::place`] for one cell.
    pub(crate) fn place_one(&self, cell: Cell, t: f64) -> [u32; 3] {
        let simd = scalar();
        let turn = self.turn_one(t).map(|part| SimdBase::splat(simd, part));
        let joined = SimdBase::splat(simd, self.joined(cell));
        self.place::<fearless_simd::Fallback>(self.placement, joined, turn).map(|lanes| lanes[0])
    }

    pub(crate) fn position(&self, cell: Cell, t: f64) -> [f64; 3] {
        let place = self.place_one(cell, t);
        let along = |axis: usize| self.rulers[axis].position(cell[axis], place[axis]);
        [along(0), along(1), if self.placement.dims == 3 { along(2) } else { 0.0 }]
    }

    /// The low bits of the wrapped cell: 26 for each of two axes, or 17 for each of three.
    #[inline(always)]
    pub(crate) fn id(&self, cell: Cell) -> i64 {
        let low = |axis: usize, bits: u32| self.rulers[axis].wrapped(cell[axis]) & ((1 << bits) - 1);
        match self.placement.dims {
            2 => low(0, 26) | low(1, 26) << 26,
            _ => low(0, 17) | low(1, 17) << 17 | low(2, 17) << 34,
        }
    }

    #[inline]
    pub(crate) fn random(&self, cell: Cell) -> f64 {
        unit(finish_one(self.joined(cell) ^ self.random_word))
    }

    /// The cells whose sites have `x0 <= x < x1` and `y0 <= y < y1`, row by row from the south-west.
    /// In three dimensions, those of the cells just above z = 0.
    pub(crate) fn cells_in(&self, bounds: [f64; 4], t: f64) -> Result<impl Iterator<Item = Cell>, Error> {
        let [x0, y0, x1, y1] = check_bounds(bounds)?;
        let [east, north, _] = self.rulers;
        let cells = [x0 / east.size, y0 / north.size, x1 / east.size, y1 / north.size];
        if cells.iter().any(|cell| cell.abs() >= CELL_LIMIT) {
            return Err(Error::argument("bounds", "reach past the last cell, 2^62 cells from the origin"));
        }
        let count = (cells[2] - cells[0] + 1.0) * (cells[3] - cells[1] + 1.0);
        if count > MAX_LISTED_CELLS {
            let problem =
                format!("cover {count:.1e} cells, and at most {MAX_LISTED_CELLS:.0e} can be listed");
            return Err(Error::argument("bounds", problem));
        }
        let columns = east.rough_cell(x0) - 1..=east.rough_cell(x1) + 1;
        let rows = north.rough_cell(y0) - 1..=north.rough_cell(y1) + 1;
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| [column, row, 0]));
        Ok(cells.filter(move |&cell| {
            let [x, y, _] = self.position(cell, t);
            holds(bounds, [x, y])
        }))
    }
}

/// The sine and cosine of whole turns. A time that is not finite counts as 0.
#[inline(always)]
fn turn_half<S: Simd>(simd: S, t: F64s<S>) -> (F64s<S>, F64s<S>) {
    outline!(simd, {
        let part = t.is_finite().select(t - t.floor(), F64s::<S>::splat(simd, 0.0));
        sin_cos(simd, part * std::f64::consts::TAU)
    })
}

/// The low and the high half of a finished hash, each as the middle of one of 65,536 steps across a cell.
#[inline(always)]
fn fractions<S: Simd>(joined: U32s<S>) -> [U32s<S>; 2] {
    let hash = mix(joined);
    let high = ((hash >> 8) & 0x00ff_ff00) | 128;
    [((hash << 8) & 0x00ff_ff00) ^ high, high]
}

#[inline(always)]
fn centered<S: Simd>(fraction: U32s<S>) -> F32s<S> {
    (fraction - ONE / 2).cast_signed().to_float()
}

#[inline(always)]
fn uncentered<S: Simd>(offset: F32s<S>) -> U32s<S> {
    offset.to_int::<S::i32s>().cast_unsigned() + ONE / 2
}
