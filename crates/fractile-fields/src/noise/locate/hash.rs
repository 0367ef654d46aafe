//! Finds the fractions and axis hashes of a run of samples.
//!
//! The loops over a run are outlined, so that every basis shares them.

use fearless_simd::prelude::*;

use super::position::{AxisPosition, CellPosition, CellRun, PositionRun, vector_count, vector_starts};
use super::split::{CellRange, NearSplitter, Term, split_run};
use crate::lattice::Cells;
use crate::lookup::permute;
use crate::noise::octave::Octave;
use crate::simd::{U32s, pipelined};

/// Locates a run along one `axis` of an octave's lattice, whose coordinate has these `terms`. Returns
/// whether they were all near.
///
/// Samples that are far away or periodic take two passes, and their cells are kept in `cells` in between.
#[inline(always)]
pub(crate) fn locate_run<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    terms: [Term<'_>; N],
    cells: &mut CellRun,
    out: &mut PositionRun,
) -> bool {
    if octave.periods[axis].is_none() && terms[0].starts_near() && locate_near(simd, octave, axis, terms, out)
    {
        return true;
    }
    let range = split_run(simd, octave.shifts[axis], terms, cells);
    hash_cells(simd, octave, axis, cells, range, terms[0].coordinates.len(), out);
    range.is_near
}

/// Splits and hashes in one pass, along an axis that has no period. Returns whether the terms were all
/// near. If they were not, `out` holds nothing of use.
#[inline(always)]
fn locate_near<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    terms: [Term<'_>; N],
    out: &mut PositionRun,
) -> bool {
    outline!(simd, {
        // The compiler keeps copies in registers, since it can see that no store changes them.
        let shift = octave.shifts[axis];
        let key = octave.near_axes[axis];
        let terms = { terms };
        let lanes = U32s::<S>::LEN;
        let mut splitter = NearSplitter::new(simd);
        pipelined(
            0..vector_count::<S>(terms[0].coordinates.len()),
            #[inline(always)]
            |vector| splitter.split(shift, terms, vector * lanes),
            #[inline(always)]
            |vector, (cells, fraction)| {
                out.set::<S>(vector * lanes, AxisPosition { fraction, sides: key.hash_sides::<S>(cells) });
            },
        );
        splitter.were_all_near()
    })
}

/// Hashes both sides of the first `count` cells of a run, which lie in `range`.
#[inline(always)]
fn hash_cells<S: Simd>(
    simd: S,
    octave: &Octave,
    axis: usize,
    run: &CellRun,
    range: CellRange,
    count: usize,
    out: &mut PositionRun,
) {
    outline!(simd, {
        if range.span < U32s::<S>::LEN as u64 - 1 {
            // The samples share so few cells that one vector holds the hashes of all their sides.
            let table = octave.axis_hashes(axis, Cells::counting(simd, range.first));
            for start in vector_starts::<S>(count) {
                let CellPosition { fraction, cells } = run.vector(simd, start);
                let lane = cells.low - range.first as u32;
                let sides = [permute(simd, table, lane), permute(simd, table, lane + 1)];
                out.set::<S>(start, AxisPosition { fraction, sides });
            }
        } else {
            let octave = *octave;
            for start in vector_starts::<S>(count) {
                let CellPosition { fraction, cells } = run.vector(simd, start);
                let sides = [octave.axis_hashes(axis, cells), octave.axis_hashes(axis, cells.offset(1))];
                out.set::<S>(start, AxisPosition { fraction, sides });
            }
        }
    });
}
