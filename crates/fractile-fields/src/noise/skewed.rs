//! Simplex noise on a grid. Its skewed coordinates are split once for each column and row, and a strip
//! of columns shares as much as its width in cells allows: slopes, axis hashes, or nothing.

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::lookup::permute;
use super::patch::Patch;
use super::place::{Extent, FRACTION, FRACTION_BITS, Place, Places, cut, fraction};
use super::simplex::Simplex;
use super::tile::{MAX_ROWS, Sink, Tile};
use crate::lattice::Cells;
use crate::simd::{F32s, MAX_LANES, U32s};

/// The most cells along one axis of a tile whose hashes are tabulated.
const TABLE: usize = 256;

/// One skewed axis of a tile that is few enough cells across, counted from the least of them.
#[repr(C, align(64))]
pub(super) struct Table {
    hashes: [u32; TABLE + 2 * MAX_LANES],
    /// Each row's part of the coordinate, in fixed point.
    rows: [u32; MAX_ROWS],
}

/// One vector of the columns of a [`Table`].
#[derive(Clone, Copy)]
struct Strip<'a, S: Simd> {
    table: &'a Table,
    /// Each column's part of the coordinate, in fixed point, past `least`.
    columns: U32s<S>,
    least: u32,
    /// The greatest of `columns`.
    width: u32,
}

/// [`Basis::add_to_tile`] for simplex noise.
#[inline(always)]
pub(super) fn add_to_tile<S: Simd, const DIMS: usize>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
    let (mut all_near, mut all_tabulated, mut firsts) = (true, true, [0; 3]);
    for (axis, [columns, rows]) in tile.places.as_chunks_mut().0[..DIMS].iter_mut().enumerate() {
        let [x, y, z] = octave.weights::<Simplex<DIMS>>(axis);
        let across = cut(simd, octave.shifts[axis], [(tile.x, x)], columns);
        let down = match DIMS {
            2 => cut(simd, 0, [(tile.y, y)], rows),
            _ => cut(simd, 0, [(tile.y, y), (tile.z, z)], rows),
        };
        all_near &= across.is_near && down.is_near;
        all_tabulated &= across.span.saturating_add(down.span) < TABLE as u64;
        if all_tabulated {
            tile.tables[axis].fill(simd, (octave, axis), [across, down], rows, tile.rows);
        }
        firsts[axis] = across.first;
    }
    // Fixed point has no way to say that a sample has no cell.
    let coordinates = tile.places[..2 * DIMS].iter().zip([tile.x.len(), tile.rows].into_iter().cycle());
    all_tabulated &= all_near
        || coordinates
            .flat_map(|(part, len)| &part.fractions[..len])
            .fold(true, |all, fraction| all & !fraction.is_nan());

    let mut patch = Patch::<DIMS>::EMPTY;
    for (left, _) in tile.sink.strips::<S>(1) {
        let mut strips = [Strip::new(&tile.tables[0], tile.places[0].vector(simd, left), firsts[0]); 3];
        let mut cells = strips[0].width >> FRACTION_BITS;
        for axis in 1..DIMS {
            strips[axis] =
                Strip::new(&tile.tables[axis], tile.places[2 * axis].vector(simd, left), firsts[axis]);
            cells = cells.max(strips[axis].width >> FRACTION_BITS);
        }
        let mut column = Column { octave, sink: &mut tile.sink, left, rows: tile.rows };
        if const { Patch::<DIMS>::pays::<S>() } && all_tabulated && cells + 1 < Patch::<DIMS>::CELLS {
            column.share_slopes(simd, &strips, &mut patch);
        } else if all_tabulated && cells + 1 < U32s::<S>::LEN as u32 {
            column.share_hashes::<S, DIMS>(simd, &strips);
        } else {
            column.share_nothing::<S, DIMS>(simd, tile.places);
        }
    }
    all_near
}

impl Table {
    pub(super) const EMPTY: Self = Self { hashes: [0; _], rows: [0; _] };

    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        (octave, axis): (&Octave, usize),
        [across, down]: [Extent; 2],
        rows: &Places,
        count: usize,
    ) {
        let (lanes, first) = (U32s::<S>::LEN, across.first.wrapping_add(down.first));
        // The far side of the last cell is one further, and a carry from the fractions another.
        for start in (0..(across.span + down.span) as usize + 3).step_by(lanes) {
            let hashes = octave.key.axis(axis, Cells::counting(simd, first.wrapping_add(start as i64)));
            hashes.store_slice(&mut self.hashes[start..][..lanes]);
        }
        for start in (0..count).step_by(lanes) {
            fixed(rows.vector(simd, start), down.first).store_slice(&mut self.rows[start..][..lanes]);
        }
    }
}

/// Places that have been cut, in fixed point past the start of cell `first`.
#[inline(always)]
fn fixed<S: Simd>(place: Place<S>, first: i64) -> U32s<S> {
    ((place.cells().low - first as u32) << FRACTION_BITS) | ((place.fraction + 1.0).to_bits() & FRACTION)
}

impl<'a, S: Simd> Strip<'a, S> {
    #[inline(always)]
    fn new(table: &'a Table, columns: Place<S>, first: i64) -> Self {
        let columns = fixed(columns, first);
        let least = columns.reduce_min();
        Self { table, columns: columns - least, least, width: columns.reduce_max() - least }
    }

    /// The least coordinate in a row.
    #[inline(always)]
    fn start(&self, row: usize) -> u32 {
        self.least + self.table.rows[row]
    }

    #[inline(always)]
    fn hashed(&self, simd: S, row: usize) -> Place<S> {
        let (start, lanes) = (self.start(row), U32s::<S>::LEN);
        let (fixed, table) = (
            self.columns + (start & FRACTION),
            &self.table.hashes[(start >> FRACTION_BITS) as usize..][..lanes + 1],
        );
        let (low, high) =
            (U32s::<S>::from_slice(simd, &table[..lanes]), U32s::<S>::from_slice(simd, &table[1..]));
        let cells = fixed >> FRACTION_BITS;
        Place {
            fraction: fraction::<S>(fixed),
            hashes: [permute(simd, low, cells), permute(simd, high, cells)],
        }
    }
}

/// Where one strip of one octave goes.
struct Column<'a, 'b> {
    octave: &'a Octave,
    sink: &'a mut Sink<'b>,
    left: usize,
    rows: usize,
}

impl Column<'_, '_> {
    #[inline(always)]
    fn share_slopes<S: Simd, const DIMS: usize>(
        &mut self,
        simd: S,
        strips: &[Strip<'_, S>; 3],
        patch: &mut Patch<DIMS>,
    ) {
        let (mut sink, octave, left) = (self.sink.local(), *self.octave, self.left);
        let (cells, mut row) = (Patch::<DIMS>::CELLS, 0);
        while row < self.rows {
            // Rows usually run south, down both axes, so the strip starts in the patch's last cells.
            let (mut corner, mut hashes, mut columns) = ([0; 3], [&[][..]; 3], [strips[0].columns; 3]);
            for (axis, strip) in strips.iter().enumerate().take(DIMS) {
                let cell = ((strip.start(row) + strip.width) >> FRACTION_BITS).saturating_sub(cells - 1);
                (corner[axis], hashes[axis]) = (cell << FRACTION_BITS, &strip.table.hashes[cell as usize..]);
                columns[axis] = strip.columns + strip.least.wrapping_sub(corner[axis]);
            }
            patch.draw(simd, hashes);
            let is_inside = |axis: usize, row| {
                strips[axis].start(row).wrapping_sub(corner[axis])
                    < (cells << FRACTION_BITS) - strips[axis].width
            };
            while row < self.rows && (0..DIMS).all(|axis| is_inside(axis, row)) {
                let mut places =
                    [Place::<S> { fraction: F32s::<S>::splat(simd, 0.0), hashes: [columns[0]; 2] }; 3];
                for axis in 0..DIMS {
                    let (fixed, stride) =
                        (columns[axis] + strips[axis].table.rows[row], Patch::<DIMS>::STRIDES[axis]);
                    let low = (fixed >> FRACTION_BITS) * stride;
                    places[axis] = Place { fraction: fraction::<S>(fixed), hashes: [low, low + stride] };
                }
                let value = Simplex::<DIMS>::sum(simd, patch, &places, octave.amplitude);
                sink.put(simd, &octave, [left, row], value);
                row += 1;
            }
        }
    }

    #[inline(always)]
    fn share_hashes<S: Simd, const DIMS: usize>(&mut self, simd: S, strips: &[Strip<'_, S>; 3]) {
        let (mut sink, octave, left) = (self.sink.local(), *self.octave, self.left);
        for row in 0..self.rows {
            let places = [
                strips[0].hashed(simd, row),
                strips[1].hashed(simd, row),
                strips[DIMS - 1].hashed(simd, row),
            ];
            let value = Simplex::<DIMS>::value(simd, &places, octave.amplitude);
            sink.put(simd, &octave, [left, row], value);
        }
    }

    #[inline(always)]
    fn share_nothing<S: Simd, const DIMS: usize>(&mut self, simd: S, parts: &[Places; 6]) {
        let octave = self.octave;
        for row in 0..self.rows {
            let mut places = [parts[0].vector(simd, self.left); 3];
            for axis in 0..DIMS {
                let (column, row) =
                    (parts[2 * axis].vector(simd, self.left), parts[2 * axis + 1].splat(simd, row));
                // The sum of two fractions is exact.
                let (sum, cells) = (column.fraction + row.fraction, column.cells().plus(row.cells()));
                let carry = sum.simd_ge(1.0);
                let cells = Cells::select(carry, cells.offset(1), cells);
                let hashes = [octave.key.axis(axis, cells), octave.key.axis(axis, cells.offset(1))];
                places[axis] = Place { fraction: carry.select(sum - 1.0, sum), hashes };
            }
            let value = Simplex::<DIMS>::value(simd, &places, octave.amplitude);
            self.sink.put(simd, octave, [self.left, row], value);
        }
    }
}
