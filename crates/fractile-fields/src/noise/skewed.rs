//! A skewed lattice on a grid. Its coordinates are split, and hashed where that pays, once for each
//! column and row rather than for each sample.

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::lookup::permute;
use super::place::{Extent, Place, Places, cut};
use super::tile::{Tile, pour};
use crate::lattice::Cells;
use crate::simd::{F32s, MAX_LANES, U32s};

/// [`Basis::add_to_tile`] for a basis with a skew.
#[inline(always)]
pub(super) fn add_to_tile<S: Simd, B: Basis>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
    let [a, b, c, d, e, f] = &mut *tile.places;
    let mut axes = [TileAxis::new(a, b), TileAxis::new(c, d), TileAxis::new(e, f)];
    let mut all_near = true;
    for (index, axis) in axes[..B::DIMS].iter_mut().enumerate() {
        let [x, y, z] = octave.weights::<B>(index);
        let columns = cut(simd, octave.shifts[index], [(tile.x, x)], axis.columns);
        let rows = match B::DIMS {
            2 => cut(simd, 0, [(tile.y, y)], axis.rows),
            _ => cut(simd, 0, [(tile.y, y), (tile.z, z)], axis.rows),
        };
        axis.tabulate(simd, octave, index, columns, rows);
        all_near &= columns.is_near && rows.is_near;
    }

    let (stride, style) = (tile.sink.stride, tile.sink.style);
    for (left, _) in tile.sink.strips::<S>(1) {
        let strips =
            [axes[0].strip(simd, left), axes[1].strip(simd, left), axes[B::DIMS - 1].strip(simd, left)];
        macro_rules! pour_rows {
            ($place:ident) => {
                for row in 0..tile.rows {
                    let (x, y) =
                        (strips[0].$place(simd, octave, 0, row), strips[1].$place(simd, octave, 1, row));
                    let z = if B::DIMS == 3 { strips[2].$place(simd, octave, 2, row) } else { x };
                    let value = B::value(simd, &[x, y, z], octave.amplitude);
                    pour(simd, octave, style, value, &mut tile.sink.samples[row * stride + left..]);
                }
            };
        }
        if strips.iter().all(|strip| strip.table_start.is_some()) {
            pour_rows!(look_up);
        } else {
            pour_rows!(hash);
        }
    }
    all_near
}

/// The most cells along one axis of a tile whose hashes are tabulated.
const TABLE: usize = 192;

/// One skewed axis of a tile: a sample's coordinate is its column's part plus its row's.
struct TileAxis<'a> {
    columns: &'a mut Places,
    rows: &'a mut Places,
    /// The low word of the first cell in `table`, if the cells are few enough to be there.
    first: Option<u32>,
    table: [u32; TABLE + 2 * MAX_LANES],
}

/// One vector of the columns of a [`TileAxis`].
struct Strip<'a, S: Simd> {
    axis: &'a TileAxis<'a>,
    columns: Place<S>,
    /// How many cells each column is past the least.
    lanes: U32s<S>,
    /// Added to a row's cell, the index in the table of the least column's. None if one vector of
    /// the table does not reach all the columns.
    table_start: Option<u32>,
}

impl<'a> TileAxis<'a> {
    #[inline(always)]
    fn new(columns: &'a mut Places, rows: &'a mut Places) -> Self {
        Self { columns, rows, first: None, table: [0; _] }
    }

    #[inline(always)]
    fn tabulate<S: Simd>(&mut self, simd: S, octave: &Octave, axis: usize, columns: Extent, rows: Extent) {
        let (first, span) = (columns.first.wrapping_add(rows.first), columns.span.saturating_add(rows.span));
        if span < TABLE as u64 {
            self.first = Some(first as u32);
            // The far side of the last cell is one further, and a carry from the fractions another.
            for start in (0..span as usize + 3).step_by(U32s::<S>::LEN) {
                let hashes = octave.key.axis(axis, Cells::counting(simd, first.wrapping_add(start as i64)));
                hashes.store_slice(&mut self.table[start..][..U32s::<S>::LEN]);
            }
        }
    }

    #[inline(always)]
    fn strip<S: Simd>(&self, simd: S, left: usize) -> Strip<'_, S> {
        let columns = self.columns.vector(simd, left);
        let (cells, first) = (columns.cells().low, columns.cells().low[0]);
        let least = first.wrapping_add_signed((cells - first).cast_signed().reduce_min());
        let lanes = cells - least;
        let fits = lanes.simd_lt(U32s::<S>::LEN as u32 - 1).all_true();
        Strip {
            axis: self,
            columns,
            lanes,
            table_start: self.first.filter(|_| fits).map(|first| least.wrapping_sub(first)),
        }
    }
}

impl<S: Simd> Strip<'_, S> {
    /// The fractions of a row, and where they carry into the next cell. Their sum is exact.
    #[inline(always)]
    fn fractions(&self, row: usize) -> (F32s<S>, S::mask32s) {
        let sum = self.columns.fraction + self.axis.rows.fractions[row];
        let carry = sum.simd_ge(1.0);
        (carry.select(sum - 1.0, sum), carry)
    }

    #[inline(always)]
    fn look_up(&self, simd: S, _: &Octave, _: usize, row: usize) -> Place<S> {
        let ((fraction, carry), count) = (self.fractions(row), U32s::<S>::LEN);
        let start = self.table_start.unwrap_or(0).wrapping_add(self.axis.rows.words[0][row]);
        let table = &self.axis.table[start as usize..][..count + 1];
        let (low, high) =
            (U32s::<S>::from_slice(simd, &table[..count]), U32s::<S>::from_slice(simd, &table[1..]));
        let lanes = carry.select(self.lanes + 1, self.lanes);
        Place { fraction, hashes: [permute(simd, low, lanes), permute(simd, high, lanes)] }
    }

    #[inline(always)]
    fn hash(&self, simd: S, octave: &Octave, axis: usize, row: usize) -> Place<S> {
        let (fraction, carry) = self.fractions(row);
        let cells = self.columns.cells().plus(self.axis.rows.splat(simd, row).cells());
        let cells = Cells::select(carry, cells.offset(1), cells);
        Place { fraction, hashes: [octave.key.axis(axis, cells), octave.key.axis(axis, cells.offset(1))] }
    }
}
