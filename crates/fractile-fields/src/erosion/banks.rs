//! Holding the land beside each stream above it, so that the stream runs in a bed and never along an embankment.

use fearless_simd::prelude::*;

use super::lanes::{Extremes, Neighbourhood, interior, read, read_or, splat, vector_starts, write};
use super::paths::UNOWNED_RINGS;
use super::relax::next_above;
use crate::simd::F32s;
use crate::tiles::area::Area;

/// What tells whether a node lies under still water.
pub(super) struct StillWater<'a> {
    pub(super) beds: &'a [f32],
    pub(super) sea: f32,
    /// It is empty if there is no lake.
    pub(super) lake_levels: &'a [f32],
}

/// Raises the `lower_bound` of each stream's neighbours above it. The stream nodes themselves, which alone have
/// finite `heights`, are held where they are.
///
/// A bank under still water would be a square jetty. So a node there is raised only if it lies between two stream nodes,
/// in the corner of a diagonal step. It may have to drain into that step, since it must not cross it.
pub(super) fn hold_banks(area: Area, heights: &[f32], water: &StillWater<'_>, lower_bound: &mut [f32]) {
    #[inline(always)]
    fn hold<S: Simd>(simd: S, area: Area, heights: &[f32], water: &StillWater<'_>, bounds: &mut [f32]) {
        let run = interior(area, UNOWNED_RINGS + 1);
        let (heights, bounds) = (Neighbourhood::new(area, heights, &run), &mut bounds[run.clone()]);
        let beds = &water.beds[run.clone()];
        // The last vector may repeat some nodes, which changes nothing.
        for at in vector_starts(run.len(), F32s::<S>::LEN) {
            let (here, mut streams) = heights.read::<S, F32s<S>>(simd, at);
            for height in &mut streams {
                *height = height.simd_lt(f32::INFINITY).select(*height, splat(simd, f32::MIN));
            }
            let [east, north_east, north, north_west, west, south_west, south, south_east] = streams;
            let (along_x, along_y) = (east.greater(west), north.greater(south));
            let highest = along_x
                .greater(along_y)
                .greater(north_east.greater(north_west).greater(south_west.greater(south_east)));

            let level =
                read_or(simd, water.lake_levels, run.start + at, f32::NEG_INFINITY).greater(water.sea);
            let is_submerged = read::<S, F32s<S>>(simd, beds, at).simd_lt(level);
            let bank = next_above::<S>(is_submerged.select(along_x.lesser(along_y), highest));
            let bound = bank.greater(read::<S, F32s<S>>(simd, bounds, at));
            write(here.simd_lt(f32::INFINITY).select(here, bound), bounds, at);
        }
    }
    dispatch!(large simd => hold(simd, area, heights, water, lower_bound));
}
