//! An endless lattice with one hashed site in each cell.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use super::axis::{LatticeAxis, ONE_CELL};
use crate::hash::{Key, Kind, NearAxis, finish, finish_one, mix, unit};
use crate::lattice::Cells;
use crate::math::sin_cos;
use crate::plan::{LayerPlan, Plan, lengths};
use crate::regions::site::{Cell, lattice_id};
use crate::regions::site_box::SiteBox;
use crate::simd::{F32s, F64s, U32s, scalar};
use crate::{Error, Seed};

/// How far a drifting site may go from the middle of its cell, in fixed point. It stays short of the cell's
/// side, so that the bounds on a search hold with room for rounding.
const MAX_DRIFT_RADIUS: f32 = (ONE_CELL / 2 - 128) as f32;

/// The cosine and the sine of the angle that drifting sites have turned through.
pub(crate) type Turn<S> = [F32s<S>; 2];

/// How sites are placed in their cells. The fields are those of [`VoronoiBuilder`](crate::VoronoiBuilder).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) dims: usize,
    pub(crate) jitter: f32,
    pub(crate) drift: f32,
}

impl Placement {
    /// Each site is anywhere in its square, and stands still.
    pub(crate) const PLAIN: Self = Self { dims: 2, jitter: 1.0, drift: 0.0 };
}

/// One lattice of sites. A Voronoi diagram has only layer 0, and each further layer of a partition has
/// cells half as wide as the one before.
///
/// Methods that take `joined` want the xor of a cell's [axis hashes](Self::axis_hash).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub(crate) number: u32,
    pub(crate) axes: [LatticeAxis; 3],
    pub(crate) placement: Placement,
    key: Key,
    /// The key of each axis again, prepared for cells near the origin, which are quicker to hash.
    pub(crate) near_axes: [NearAxis; 3],
    /// Each of these is xored into `joined` to get another random number from the same cell. They give a
    /// site's z, the start and direction of its drift, and its region's random number.
    height_salt: u32,
    drift_salt: u32,
    random_salt: u32,
}

impl Layer {
    /// Layer `number`, given the axes of layer 0.
    pub(crate) fn new(
        seed: Seed,
        kind: Kind,
        number: u32,
        axes: [LatticeAxis; 3],
        placement: Placement,
    ) -> Self {
        let key = Key::new(seed, kind, number);
        Self {
            number,
            axes: axes.map(|axis| axis.finer(number)),
            placement,
            key,
            near_axes: [key.near_axis(0), key.near_axis(1), key.near_axis(2)],
            height_salt: key.word(0),
            drift_salt: key.word(1),
            random_salt: key.word(2),
        }
    }

    /// The plan of a generator that has these layers.
    pub(crate) fn plan(layers: &[Self], stops_at_pixel: bool) -> Plan {
        let layer_plan = |layer: &Self| {
            let periods = layer.axes.map(|axis| axis.wrap.map(|wrap| wrap.cells));
            LayerPlan::new(&layer.key, periods, layer.cell_size(), [0.0; 2])
        };
        Plan {
            skew: 0.0,
            dims: layers[0].placement.dims,
            layers: layers.iter().map(layer_plan).collect(),
            stops_at_pixel,
            periods: lengths(layers[0].axes.map(|axis| axis.wrap)),
        }
    }

    /// The width of a cell along x, which is the unit of every distance.
    #[inline(always)]
    pub(crate) fn cell_size(&self) -> f64 {
        self.axes[0].size
    }

    /// One axis's part of the hash of some cells. The cells must be wrapped already.
    #[inline(always)]
    pub(crate) fn axis_hash<S: Simd>(&self, axis: usize, cells: Cells<S>) -> U32s<S> {
        self.key.axis(axis, cells)
    }

    /// The fixed-point x, y and z of sites within their cells. In 2D, z is to be ignored.
    ///
    /// `placement` must be the layer's own. A caller that knows it passes a constant, and the compiler then
    /// drops the cases that do not apply.
    #[inline(always)]
    pub(crate) fn place_sites<S: Simd>(
        &self,
        placement: Placement,
        joined: U32s<S>,
        turn: Turn<S>,
    ) -> [U32s<S>; 3] {
        let Placement { dims, jitter, drift } = placement;
        let [x, y] = random_fractions::<S>(joined);
        let z = if dims == 3 { random_fractions::<S>(joined ^ self.height_salt)[0] } else { x };
        if jitter == 1.0 && drift == 0.0 {
            return [x, y, z];
        }
        // Jitter moves the centre of a site's circle within the room that the circle leaves.
        let spread = jitter * (1.0 - drift);
        let mut x = from_middle::<S>(x) * spread;
        let mut y = from_middle::<S>(y) * spread;
        if drift != 0.0 {
            let [east, north] = self.drift_offsets::<S>(drift, joined, turn);
            x += east;
            y += north;
        }
        [to_fraction::<S>(x), to_fraction::<S>(y), to_fraction::<S>(from_middle::<S>(z) * jitter)]
    }

    /// [`Self::place_sites`] for [`Placement::PLAIN`].
    #[inline(always)]
    pub(crate) fn place_plain_sites<S: Simd>(joined: U32s<S>) -> [U32s<S>; 2] {
        random_fractions::<S>(joined)
    }

    /// The same for sites that are anywhere in their cubes.
    #[inline(always)]
    pub(crate) fn place_solid_sites<S: Simd>(&self, joined: U32s<S>) -> [U32s<S>; 3] {
        let [x, y] = random_fractions::<S>(joined);
        [x, y, random_fractions::<S>(joined ^ self.height_salt)[0]]
    }

    /// How far drifting sites are from the centres of their circles, in fixed point.
    #[inline(always)]
    fn drift_offsets<S: Simd>(&self, drift: f32, joined: U32s<S>, [cos, sin]: Turn<S>) -> [F32s<S>; 2] {
        // A random vector gives the direction at time 0, and one more bit says which way the site goes round.
        let [east, north] = random_fractions::<S>(joined ^ self.drift_salt);
        let east = from_middle::<S>(east);
        let north = from_middle::<S>(north);
        let sin = (finish::<S>(joined ^ self.drift_salt) & 1).simd_eq(0).select(sin, -sin);
        let scale =
            F32s::<S>::splat(joined.token(), drift * MAX_DRIFT_RADIUS) / (east * east + north * north).sqrt();
        [(east * cos - north * sin) * scale, (east * sin + north * cos) * scale]
    }

    /// How far drifting sites have turned at each of these times.
    #[inline(always)]
    pub(crate) fn turn<S: Simd>(simd: S, times: [F64s<S>; 2]) -> Turn<S> {
        let (first_sin, first_cos) = sin_cos_of_turns(simd, times[0]);
        let (second_sin, second_cos) = sin_cos_of_turns(simd, times[1]);
        [first_cos.narrow(second_cos), first_sin.narrow(second_sin)]
    }

    /// [`Self::turn`] at one time.
    pub(crate) fn turn_at(&self, t: f64) -> [f32; 2] {
        if self.placement.drift == 0.0 {
            return [1.0, 0.0];
        }
        let (sin, cos) = sin_cos_of_turns(scalar(), SimdBase::splat(scalar(), t));
        [cos[0] as f32, sin[0] as f32]
    }

    /// The xor of the axis hashes of one cell, which need not be wrapped.
    #[inline(always)]
    fn joined(&self, cell: Cell) -> u32 {
        let hash = |axis: usize| self.key.axis_one(axis, self.axes[axis].wrapped(cell[axis]));
        hash(0) ^ hash(1) ^ if self.placement.dims == 3 { hash(2) } else { 0 }
    }

    /// [`Self::place_sites`] for one cell.
    pub(crate) fn place_site(&self, cell: Cell, t: f64) -> [u32; 3] {
        let [cos, sin] = self.turn_at(t);
        let turn = [SimdBase::splat(scalar(), cos), SimdBase::splat(scalar(), sin)];
        let joined = SimdBase::splat(scalar(), self.joined(cell));
        let [x, y, z] = self.place_sites::<Fallback>(self.placement, joined, turn);
        [x[0], y[0], z[0]]
    }

    /// The world position of a cell's site.
    pub(crate) fn position(&self, cell: Cell, t: f64) -> [f64; 3] {
        let place = self.place_site(cell, t);
        let along = |axis: usize| self.axes[axis].position(cell[axis], place[axis]);
        [along(0), along(1), if self.placement.dims == 3 { along(2) } else { 0.0 }]
    }

    /// The id of a cell's site.
    #[inline(always)]
    pub(crate) fn id(&self, cell: Cell) -> i64 {
        let wrapped = |axis: usize| self.axes[axis].wrapped(cell[axis]);
        match self.placement.dims {
            2 => lattice_id([wrapped(0), wrapped(1), 0], 2),
            _ => lattice_id([wrapped(0), wrapped(1), wrapped(2)], 3),
        }
    }

    /// The random number of a cell's region, from 0 up to 1.
    #[inline]
    pub(crate) fn random(&self, cell: Cell) -> f64 {
        unit(finish_one(self.joined(cell) ^ self.random_salt))
    }

    /// The cells whose sites lie in a box, row by row from the south-west, and slice by slice from the lowest.
    pub(crate) fn cells_in(&self, area: SiteBox, t: f64) -> Result<impl Iterator<Item = Cell>, Error> {
        let area = SiteBox { heights: area.heights.filter(|_| self.placement.dims == 3), ..area };
        let sizes = self.axes.map(|axis| axis.size);
        area.check_cells(sizes)?;
        let [columns, rows, slices] = area.cells(sizes)?;
        let rows = slices.flat_map(move |slice| rows.clone().map(move |row| (row, slice)));
        let cells =
            rows.flat_map(move |(row, slice)| columns.clone().map(move |column| [column, row, slice]));
        Ok(cells.filter(move |&cell| area.holds(self.position(cell, t))))
    }
}

/// The sine and cosine of an angle of `turns` whole turns. A number that is not finite counts as 0.
#[inline(always)]
fn sin_cos_of_turns<S: Simd>(simd: S, turns: F64s<S>) -> (F64s<S>, F64s<S>) {
    outline!(simd, {
        let part = turns.is_finite().select(turns - turns.floor(), F64s::<S>::splat(simd, 0.0));
        sin_cos(simd, part * std::f64::consts::TAU)
    })
}

/// Two random fractions of a cell, from the low and the high half of the finished hash. Each is the middle
/// of one of 65,536 equal steps.
#[inline(always)]
fn random_fractions<S: Simd>(joined: U32s<S>) -> [U32s<S>; 2] {
    let hash = mix(joined);
    let high = ((hash >> 8) & 0x00ff_ff00) | 128;
    // The xor is the last step of `finish`, and it also sets the bit that stands for half a step.
    [((hash << 8) & 0x00ff_ff00) ^ high, high]
}

/// How far a fraction is past the middle of its cell.
#[inline(always)]
fn from_middle<S: Simd>(fraction: U32s<S>) -> F32s<S> {
    (fraction - ONE_CELL / 2).cast_signed().to_float()
}

/// Undoes [`from_middle`].
#[inline(always)]
fn to_fraction<S: Simd>(offset: F32s<S>) -> U32s<S> {
    offset.to_int::<S::i32s>().cast_unsigned() + ONE_CELL / 2
}
