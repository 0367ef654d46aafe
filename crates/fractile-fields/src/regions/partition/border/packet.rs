//! A few samples that search for the border together, with one in each lane.

use fearless_simd::prelude::*;

use super::segment::Segment;
use crate::simd::F64s;

/// On a grid, a packet is a square of this side.
pub(super) const PACKET_SIDE: usize = 4;
pub(super) const PACKET: usize = PACKET_SIDE * PACKET_SIDE;

/// The distance to a box is made shorter by this length, and its square is multiplied by this factor. Both
/// are far more than the rounding of a distance to a segment, so a box never seems farther away than a
/// segment in it.
const BOX_PADDING: f64 = 1e-6;
const BOX_SHRINK: f64 = 1.0 - 1e-14;

/// Samples that visit the same nodes.
pub(super) struct Packet {
    pub(super) x: [f64; PACKET],
    pub(super) y: [f64; PACKET],
    /// The square of the least distance that each has found. It starts as the square of how far it looks.
    pub(super) least_squared: [f64; PACKET],
}

impl Packet {
    /// Samples that look no farther than `limit`.
    #[inline(always)]
    pub(super) fn new(x: [f64; PACKET], y: [f64; PACKET], limit: f64) -> Self {
        Self { x, y, least_squared: [limit * limit; PACKET] }
    }

    /// One sample, in every lane.
    #[inline(always)]
    pub(super) fn single([x, y]: [f64; 2], limit: f64) -> Self {
        Self::new([x; PACKET], [y; PACKET], limit)
    }

    /// The x, y and least square of the vector that begins at `start`.
    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, start: usize) -> [F64s<S>; 3] {
        let lanes = start..start + F64s::<S>::LEN;
        let x = F64s::<S>::from_slice(simd, &self.x[lanes.clone()]);
        let y = F64s::<S>::from_slice(simd, &self.y[lanes.clone()]);
        [x, y, F64s::<S>::from_slice(simd, &self.least_squared[lanes])]
    }

    /// The least square of the distance to a box, among the samples that could find something nearer in it.
    /// It is infinite if no sample could.
    #[inline(always)]
    pub(super) fn gap_to<S: Simd>(&self, simd: S, [x0, y0, x1, y1]: [f64; 4]) -> f64 {
        let mut gap = F64s::<S>::splat(simd, f64::INFINITY);
        for start in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, least] = self.vector(simd, start);
            let dx = ((-x + x0).max(x - x1) - BOX_PADDING).max(0.0);
            let dy = ((-y + y0).max(y - y1) - BOX_PADDING).max(0.0);
            let squared = (dx * dx + dy * dy) * BOX_SHRINK;
            gap = squared.simd_lt(least).select(gap.min(squared), gap);
        }
        gap.reduce_min()
    }

    /// Measures every sample's distance to each of the segments, and keeps the least.
    #[inline(always)]
    pub(super) fn try_segments<S: Simd>(&mut self, simd: S, segments: &[Segment]) {
        for first in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, mut least] = self.vector(simd, first);
            for &Segment { start, along, inverse_length_squared } in segments {
                let x = x - start[0];
                let y = y - start[1];
                // This is how far along the segment its nearest point is. Processors disagree on the sign
                // of a zero here, but that is lost when the difference is squared.
                let share = ((x * along[0] + y * along[1]) * inverse_length_squared).max(0.0).min(1.0);
                let dx = x - share * along[0];
                let dy = y - share * along[1];
                least = least.min(dx * dx + dy * dy);
            }
            least.store_slice(&mut self.least_squared[first..first + F64s::<S>::LEN]);
        }
    }

    /// The distances that were found, in world units and at most `reach`. A sample that found nothing
    /// within `limit` gets `reach`.
    #[inline(always)]
    pub(super) fn distances<S: Simd>(
        &self,
        simd: S,
        limit: f64,
        cell_size: f64,
        reach: f64,
    ) -> [f64; PACKET] {
        let mut distances = [0.0; PACKET];
        let reach = F64s::<S>::splat(simd, reach);
        for (out, least) in
            distances.chunks_exact_mut(F64s::<S>::LEN).zip(self.least_squared.chunks_exact(F64s::<S>::LEN))
        {
            let least = F64s::<S>::from_slice(simd, least);
            let distance = least.sqrt() * cell_size;
            (least.simd_lt(limit * limit) & distance.simd_lt(reach)).select(distance, reach).store_slice(out);
        }
        distances
    }
}
