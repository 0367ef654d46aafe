//! Visits the sites in the cells around some positions, with one position in each lane.
//!
//! There are two ways to do it. [`for_each_adjacent_site`] is unrolled and keeps its hashes in registers,
//! which is fast but takes much code. [`for_each_site_within`] is a loop, for any radius.

use fearless_simd::prelude::*;

use super::axis::{FRACTION_BITS, ONE_CELL};
use super::layer::{Layer, Placement, Turn};
use crate::lattice::Cells;
use crate::simd::{F32s, U32s};

/// No search goes farther than this many cells from a position's own.
pub(crate) const MAX_RADIUS: i32 = 4;
const MAX_SIDE: usize = 2 * MAX_RADIUS as usize + 1;

/// A vector of positions to search around. In 2D the third axis is ignored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query<S: Simd> {
    /// With a period, these must be within a few cells of the first one.
    pub(crate) cells: [Cells<S>; 3],
    /// The way through those cells, in fixed point.
    pub(crate) fractions: [U32s<S>; 3],
    /// It is read only if the sites drift.
    pub(crate) turn: Turn<S>,
}

/// For each axis, the axis hashes of the cell before a position's own, of its own, and of the one after.
pub(crate) type AdjacentHashes<S> = [[U32s<S>; 3]; 3];

impl<S: Simd> Query<S> {
    #[inline(always)]
    pub(crate) fn adjacent_hashes(&self, simd: S, layer: &Layer, dims: usize) -> AdjacentHashes<S> {
        let x = three_hashes(simd, layer, 0, self.cells[0]);
        let y = three_hashes(simd, layer, 1, self.cells[1]);
        [x, y, if dims == 3 { three_hashes(simd, layer, 2, self.cells[2]) } else { x }]
    }

    /// The fixed-point distance to the nearest cell that is more than `radius` cells away. A search of that
    /// radius has seen every site that is nearer than this.
    #[inline(always)]
    pub(crate) fn clearance(&self, dims: usize, radius: i32) -> F32s<S> {
        let mut to_side = self.fractions[0];
        for &fraction in &self.fractions[..dims] {
            to_side = to_side.min(fraction).min(fraction ^ (ONE_CELL - 1));
        }
        (to_side + radius as u32 * ONE_CELL).cast_signed().to_float()
    }
}

/// One site for each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour<S: Simd> {
    /// The xor of its cell's axis hashes.
    pub(crate) joined: U32s<S>,
    /// How many cells it is from the position's own, with a byte for each axis. [`step_along`] reads them.
    pub(crate) steps: U32s<S>,
    /// The way from the position to the site, in fixed point.
    pub(crate) offset: [S::i32s; 3],
}

/// Unpacks one axis of [`Neighbour::steps`].
#[inline(always)]
pub(crate) fn step_along<S: Simd>(steps: U32s<S>, axis: usize) -> S::i32s {
    ((steps >> (8 * axis as u32)) & 0xff).cast_signed() - MAX_RADIUS
}

/// Visits the sites of the 3x3 or 3x3x3 cells around each position, in the order that breaks ties.
#[inline(always)]
pub(super) fn for_each_adjacent_site<S: Simd>(
    simd: S,
    layer: &Layer,
    placement: Placement,
    query: &Query<S>,
    [x, y, z]: &AdjacentHashes<S>,
    visit: impl FnMut(Neighbour<S>),
) {
    for_each_site(simd, layer, placement, query, [x, y, z], 1, visit);
}

/// Visits the sites of the cells within `radius` of each position's own, in the order that breaks ties.
#[inline(always)]
pub(crate) fn for_each_site_within<S: Simd>(
    simd: S,
    layer: &Layer,
    query: &Query<S>,
    radius: i32,
    visit: impl FnMut(Neighbour<S>),
) {
    let mut hashes = [[U32s::<S>::splat(simd, 0); MAX_SIDE]; 3];
    for (axis, hashes) in hashes[..layer.placement.dims].iter_mut().enumerate() {
        hash_around(simd, layer, axis, query.cells[axis], &mut hashes[..2 * radius as usize + 1]);
    }
    // If the compiler could see the lengths of these slices, it would unroll the loops 9 by 9 by 9 times.
    let hashes = std::hint::black_box([&hashes[0][..], &hashes[1], &hashes[2]]);
    for_each_site(simd, layer, layer.placement, query, hashes, radius, visit);
}

/// Visits cells from the lowest, southmost and westmost on, given the hashes of the cells in range along
/// each axis.
#[inline(always)]
fn for_each_site<S: Simd>(
    simd: S,
    layer: &Layer,
    placement: Placement,
    query: &Query<S>,
    hashes: [&[U32s<S>]; 3],
    radius: i32,
    mut visit: impl FnMut(Neighbour<S>),
) {
    let is_solid = placement.dims == 3;
    let side = 2 * radius as usize + 1;
    for slice in 0..if is_solid { side } else { 1 } {
        let z_hash = if is_solid { hashes[2][slice] } else { U32s::<S>::splat(simd, 0) };
        let z_step = if is_solid { slice as i32 - radius } else { 0 };
        for row in 0..side {
            let row_hash = hashes[1][row] ^ z_hash;
            for (column, &column_hash) in hashes[0][..side].iter().enumerate() {
                let joined = column_hash ^ row_hash;
                let place = layer.place_sites::<S>(placement, joined, query.turn);
                let steps = [column as i32 - radius, row as i32 - radius, z_step];
                let offset = [
                    (place[0] - (query.fractions[0] - (steps[0] << FRACTION_BITS) as u32)).cast_signed(),
                    (place[1] - (query.fractions[1] - (steps[1] << FRACTION_BITS) as u32)).cast_signed(),
                    (place[2] - (query.fractions[2] - (steps[2] << FRACTION_BITS) as u32)).cast_signed(),
                ];
                let packed =
                    (steps[0] + MAX_RADIUS) | (steps[1] + MAX_RADIUS) << 8 | (steps[2] + MAX_RADIUS) << 16;
                visit(Neighbour { joined, steps: U32s::<S>::splat(simd, packed as u32), offset });
            }
        }
    }
}

/// The axis hashes of the cell before each of `cells`, of the cell itself, and of the one after.
#[inline(always)]
fn three_hashes<S: Simd>(simd: S, layer: &Layer, axis: usize, cells: Cells<S>) -> [U32s<S>; 3] {
    if is_near(layer, axis, cells) {
        return layer.near_axes[axis].hash_around::<S>(cells.low.cast_signed());
    }
    if layer.axes[axis].wrap.is_none() {
        return [
            layer.axis_hash(axis, cells.offset(-1)),
            layer.axis_hash(axis, cells),
            layer.axis_hash(axis, cells.offset(1)),
        ];
    }
    let [before, own, after] = three_wrapped_hashes(simd, layer, axis, cells);
    [before, own, after]
}

/// Wrapping takes much code, so it is a call. It is cold so that the other cases do not save their
/// registers for it.
#[cold]
#[inline(never)]
fn three_wrapped_hashes<S: Simd>(simd: S, layer: &Layer, axis: usize, cells: Cells<S>) -> [U32s<S>; 3] {
    let mut hashes = [cells.low; 3];
    hash_around(simd, layer, axis, cells, &mut hashes);
    hashes
}

/// Fills `out` with the axis hashes of consecutive cells, with those of `cells` in the middle.
#[inline(always)]
fn hash_around<S: Simd>(simd: S, layer: &Layer, axis: usize, cells: Cells<S>, out: &mut [U32s<S>]) {
    outline!(simd, {
        let steps = -(out.len() as i32 / 2)..;
        if is_near(layer, axis, cells) {
            for (hash, step) in out.iter_mut().zip(steps) {
                *hash = layer.near_axes[axis].hash::<S>(cells.low.cast_signed() + step);
            }
        } else {
            for (hash, step) in out.iter_mut().zip(steps) {
                *hash = layer.axis_hash(axis, layer.axes[axis].wrapped_vector(cells.offset(step.into())));
            }
        }
    });
}

/// Whether the quick hash serves these cells and their neighbours. It does if there is no period, and they
/// are all within 2^30 of the origin.
#[inline(always)]
fn is_near<S: Simd>(layer: &Layer, axis: usize, cells: Cells<S>) -> bool {
    let sign = (cells.low.cast_signed() >> 31).cast_unsigned();
    let is_small = ((cells.high ^ sign) | ((cells.low + (1 << 30)) >> 31)).simd_eq(0);
    layer.axes[axis].wrap.is_none() && is_small.all_true()
}
