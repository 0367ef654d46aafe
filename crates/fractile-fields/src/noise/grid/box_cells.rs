//! Adds an octave of Perlin or value noise to a tile.
//!
//! Consecutive rows that lie in one cell form a *group*. Within a group, the noise down a column is one
//! [`CellProfile`], so the corners are hashed and blended once for the whole group. Each sample then costs
//! only [`BoxCells::along_profile`], which is at most three multiplications and three additions.
//!
//! ```text
//!              one strip
//!           |<----------->|
//!   --------+------+------+---   the north side of the cells
//!    row 0  | o o o|o o o |      Each column of the strip has one profile for rows 0 to 2,
//!    row 1  | o o o|o o o |      and keeps it in registers.
//!    row 2  | o o o|o o o |
//!   --------+------+------+---   This side is blended once. It is the south side of one group,
//!    row 3  | o o o|o o o |      and then the north side of the next.
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;

use super::output::{TileOutput, WriteMode};
use super::tile::{BoxCellBuffers, GridBasis, Tile};
use crate::noise::basis::{AxisWeights, BoxCells, CellProfile, Line, fade};
use crate::noise::locate::{PositionRun, Term, locate_run};
use crate::noise::octave::Octave;
use crate::noise::style::Style;
use crate::simd::{F32s, MAX_LANES, U32s, has_fast_paths};

/// Where groups average this many rows, storing the samples takes longer than working out their profiles.
const LONG_GROUP: usize = 8;

/// How many rows [`BoxCells::store_by_rows`] writes side by side. They share each load of a profile, and memory
/// takes a few streams of stores faster than it takes one.
const ROWS_AT_ONCE: usize = 4;

/// Where the samples of a tile lie on one octave's lattice.
#[derive(Clone, Copy)]
struct LocatedTile<'a> {
    octave: &'a Octave,
    columns: &'a PositionRun,
    rows: &'a PositionRun,
    /// Only the first item is used, and only in 3D.
    plane: &'a PositionRun,
    /// The fade of each row's fraction.
    row_fades: &'a [f32],
    /// The row after the last of each group.
    group_ends: &'a [u32],
}

impl<const DIMS: usize, const SLOPED: bool> GridBasis for BoxCells<DIMS, SLOPED> {
    #[inline(always)]
    fn add_octave<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
        let BoxCellBuffers { axes, cells, row_fades, group_ends } = &mut tile.buffers.box_cells;
        let coordinates = [tile.x, tile.y, if DIMS == 3 { &tile.z[..MAX_LANES] } else { &[] }];
        let mut all_near = true;
        for axis in 0..DIMS {
            let term = Term { coordinates: coordinates[axis], weight: octave.frequencies[axis] };
            all_near &= locate_run(simd, octave, axis, [term], cells, &mut axes[axis]);
        }
        let [columns, rows, plane] = &*axes;
        let groups = group_rows(simd, rows, tile.rows, row_fades, group_ends);
        let located =
            LocatedTile { octave, columns, rows, plane, row_fades, group_ends: &group_ends[..groups] };

        let output = &mut tile.output;
        if output.is_wide() && groups * LONG_GROUP <= tile.rows {
            Self::store_by_rows(simd, located, output);
            return all_near;
        }
        // A profile takes four registers, of which AVX-512 has 32 and most other instruction sets have 16.
        let mut done = 0;
        if const { F32s::<S>::LEN == 16 } {
            done = Self::add_wide_strips::<S, 4>(simd, located, output);
        } else if const { has_fast_paths::<S>() } {
            done = Self::add_wide_strips::<S, 2>(simd, located, output);
        }
        for left in output.vectors::<S>(done) {
            Self::add_strip::<S, 1>(simd, located, left, output);
        }
        all_near
    }
}

/// Sets the fade of each of `count` rows, and the end of each group. Returns the number of groups.
///
/// Rows are compared by their axis hashes, which are all that a profile depends on.
#[inline(always)]
fn group_rows<S: Simd>(
    simd: S,
    rows: &PositionRun,
    count: usize,
    fades: &mut [f32],
    ends: &mut [u32],
) -> usize {
    outline!(simd, {
        let lanes = F32s::<S>::LEN;
        let mut groups = 0;
        for start in (0..count).step_by(lanes) {
            let here = rows.vector(simd, start);
            let next = rows.vector(simd, start + 1);
            fade(here.fraction).store_slice(&mut fades[start..][..lanes]);
            let same_cell = here.sides[0].simd_eq(next.sides[0]) & here.sides[1].simd_eq(next.sides[1]);
            let has_next_row = (1 << lanes.min(count - start - 1)) - 1;
            let mut last_rows = (!same_cell).to_bitmask() & has_next_row;
            while last_rows != 0 {
                ends[groups] = start as u32 + last_rows.trailing_zeros() + 1;
                groups += 1;
                last_rows &= last_rows - 1;
            }
        }
        ends[groups] = count as u32;
        groups + 1
    })
}

impl<const DIMS: usize, const SLOPED: bool> BoxCells<DIMS, SLOPED> {
    /// Adds as many strips of `VECTORS` vectors as fit, and returns the number of columns that they cover.
    #[inline(always)]
    fn add_wide_strips<S: Simd, const VECTORS: usize>(
        simd: S,
        tile: LocatedTile<'_>,
        output: &mut TileOutput<'_>,
    ) -> usize {
        let width = VECTORS * F32s::<S>::LEN;
        let strips = output.columns / width;
        for strip in 0..strips {
            Self::add_strip::<S, VECTORS>(simd, tile, strip * width, output);
        }
        strips * width
    }

    /// Runs down the `VECTORS` vectors of columns that begin at `left`, with their profiles in registers.
    #[inline(always)]
    fn add_strip<S: Simd, const VECTORS: usize>(
        simd: S,
        tile: LocatedTile<'_>,
        left: usize,
        output: &mut TileOutput<'_>,
    ) {
        let z = AxisWeights::new(simd, tile.plane.splat(simd, 0), 1.0);
        let mut x = [z; VECTORS];
        for (index, x) in x.iter_mut().enumerate() {
            let columns = tile.columns.vector(simd, left + index * F32s::<S>::LEN);
            *x = AxisWeights::new(simd, columns, tile.octave.amplitude);
        }
        let zero = F32s::<S>::splat(simd, 0.0);
        let unset = Line { height: zero, rise: zero };
        let mut profiles = [CellProfile { south: unset, change: unset }; VECTORS];
        let mut output = output.reborrow();

        let mut top = 0;
        let mut last_south = None;
        for &end in tile.group_ends {
            let south = tile.rows.sides[0][top];
            let north = tile.rows.sides[1][top];
            // Rows usually run south, so the last group's south side is this one's north side. If it is not,
            // the north side is put in its place.
            if last_south != Some(north) {
                for index in 0..VECTORS {
                    profiles[index].south = Self::side(&x[index], U32s::<S>::splat(simd, north), &z);
                }
            }
            for index in 0..VECTORS {
                let north_side = profiles[index].south;
                let south_side = Self::side(&x[index], U32s::<S>::splat(simd, south), &z);
                profiles[index] = Self::profile(south_side, north_side);
            }

            // Each mode is passed as a constant, so that it gets a loop that is little more than its
            // arithmetic.
            let rows = top..end as usize;
            match output.mode {
                WriteMode::Store => {
                    Self::write_rows(tile, &profiles, left, rows, WriteMode::Store, &mut output);
                }
                WriteMode::StoreTotal => {
                    Self::write_rows(tile, &profiles, left, rows, WriteMode::StoreTotal, &mut output);
                }
                WriteMode::Add(Style::Plain) => {
                    Self::write_rows(tile, &profiles, left, rows, WriteMode::Add(Style::Plain), &mut output);
                }
                WriteMode::Add(style) => {
                    Self::write_rows(tile, &profiles, left, rows, WriteMode::Add(style), &mut output);
                }
            }
            top = end as usize;
            last_south = Some(south);
        }
    }

    /// Writes the rows of one group of one strip.
    #[inline(always)]
    fn write_rows<S: Simd, const VECTORS: usize>(
        tile: LocatedTile<'_>,
        profiles: &[CellProfile<S>; VECTORS],
        left: usize,
        rows: Range<usize>,
        mode: WriteMode,
        output: &mut TileOutput<'_>,
    ) {
        let simd = profiles[0].south.height.token();
        let lanes = F32s::<S>::LEN;
        let heights = tile.rows.fractions[rows.clone()].iter().zip(&tile.row_fades[rows.clone()]);
        for (row, (&y, &faded_y)) in rows.zip(heights) {
            let samples = &mut output.samples[row * output.stride + left..][..VECTORS * lanes];
            let earlier_sum = if matches!(mode, WriteMode::StoreTotal) {
                &output.earlier_sum[row * output.columns + left..][..VECTORS * lanes]
            } else {
                &[]
            };
            let y = F32s::<S>::splat(simd, y);
            let faded_y = F32s::<S>::splat(simd, faded_y);
            for (index, &profile) in profiles.iter().enumerate() {
                let value = Self::along_profile(profile, y, faded_y);
                let earlier_sum = earlier_sum.get(index * lanes..).unwrap_or_default();
                mode.write(simd, tile.octave, value, &mut samples[index * lanes..], earlier_sum);
            }
        }
    }

    /// Stores a single octave in a wide tile, a whole row at a time, which is the order that memory is
    /// fastest at. The profiles of a whole row do not fit in registers, so they are kept in the unused
    /// buffer for sums.
    #[inline(always)]
    fn store_by_rows<S: Simd>(simd: S, tile: LocatedTile<'_>, output: &mut TileOutput<'_>) {
        let lanes = F32s::<S>::LEN;
        let TileOutput { samples, earlier_sum, stride, columns, .. } = output.reborrow();
        let last_left = columns - lanes;
        // A single octave has no earlier sum, so that buffer is free to hold the profiles.
        let profiles = &mut earlier_sum[..4 * columns.next_multiple_of(lanes)];
        let z = AxisWeights::new(simd, tile.plane.splat(simd, 0), 1.0);
        let mut top = 0;
        for &end in tile.group_ends {
            let end = end as usize;
            let [south, north] = tile.rows.splat(simd, top).sides;
            for (vector, kept) in profiles.chunks_exact_mut(4 * lanes).enumerate() {
                let columns = tile.columns.vector(simd, last_left.min(vector * lanes));
                let x = AxisWeights::new(simd, columns, tile.octave.amplitude);
                save_profile(Self::profile(Self::side(&x, south, &z), Self::side(&x, north, &z)), kept);
            }
            for first in (top..end).step_by(ROWS_AT_ONCE) {
                let mut starts = [0; ROWS_AT_ONCE];
                let mut y = [F32s::<S>::splat(simd, 0.0); ROWS_AT_ONCE];
                let mut faded_y = y;
                for index in 0..ROWS_AT_ONCE {
                    // Where the group has too few rows left, its last is written more than once.
                    let row = (first + index).min(end - 1);
                    starts[index] = row * stride;
                    y[index] = F32s::<S>::splat(simd, tile.rows.fractions[row]);
                    faded_y[index] = F32s::<S>::splat(simd, tile.row_fades[row]);
                }
                for (vector, kept) in profiles.chunks_exact(4 * lanes).enumerate() {
                    let left = last_left.min(vector * lanes);
                    let profile = load_profile(simd, kept);
                    for index in 0..ROWS_AT_ONCE {
                        let value = Self::along_profile::<S>(profile, y[index], faded_y[index]);
                        value.store_slice(&mut samples[starts[index] + left..][..lanes]);
                    }
                }
            }
            top = end;
        }
    }
}

/// Writes the four vectors of a profile to `kept`.
#[inline(always)]
fn save_profile<S: Simd>(CellProfile { south, change }: CellProfile<S>, kept: &mut [f32]) {
    let parts = [south.height, south.rise, change.height, change.rise];
    for (part, kept) in parts.into_iter().zip(kept.chunks_exact_mut(F32s::<S>::LEN)) {
        part.store_slice(kept);
    }
}

/// Reads what [`save_profile`] wrote.
#[inline(always)]
fn load_profile<S: Simd>(simd: S, kept: &[f32]) -> CellProfile<S> {
    let lanes = F32s::<S>::LEN;
    let height = F32s::<S>::from_slice(simd, &kept[..lanes]);
    let rise = F32s::<S>::from_slice(simd, &kept[lanes..2 * lanes]);
    let south = Line { height, rise };
    let height = F32s::<S>::from_slice(simd, &kept[2 * lanes..3 * lanes]);
    let rise = F32s::<S>::from_slice(simd, &kept[3 * lanes..4 * lanes]);
    CellProfile { south, change: Line { height, rise } }
}
