//! A few samples that search for the border together, one in each lane.

use fearless_simd::prelude::*;

use super::border::Segment;
use crate::simd::F64s;

/// On a grid, a packet is a square of this side.
pub(super) const PACKET_SIDE: usize = 4;
pub(super) const PACKET: usize = PACKET_SIDE * PACKET_SIDE;

/// Far more than the rounding of a distance to a segment: a length, and a factor on its square.
const PADDING: f64 = 1e-6;
const SHRINK: f64 = 1.0 - 1e-14;

/// Positions that search together, and the square of the least distance that each has found.
pub(super) struct Packet {
    pub(super) at: [[f64; PACKET]; 2],
    pub(super) least: [f64; PACKET],
}

impl Packet {
    /// Every lane at one point, and looking no farther than `limit`.
    #[inline(always)]
    pub(super) fn at([x, y]: [f64; 2], limit: f64) -> Self {
        Self { at: [[x; PACKET], [y; PACKET]], least: [limit * limit; PACKET] }
    }

    /// What was found, in world units: `reach` where it was nothing.
    #[inline(always)]
    pub(super) fn distances<S: Simd>(
        &self,
        simd: S,
        limit: f64,
        cell_size: f64,
        reach: f64,
    ) -> [f64; PACKET] {
        let (mut distances, reach) = ([0.0; PACKET], F64s::<S>::splat(simd, reach));
        for (start, out) in (0..).step_by(F64s::<S>::LEN).zip(distances.chunks_exact_mut(F64s::<S>::LEN)) {
            let [_, _, least] = self.lanes(simd, start);
            let distance = least.sqrt() * cell_size;
            (least.simd_lt(limit * limit) & distance.simd_lt(reach)).select(distance, reach).store_slice(out);
        }
        distances
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, start: usize) -> [F64s<S>; 3] {
        let lanes = start..start + F64s::<S>::LEN;
        let x = F64s::<S>::from_slice(simd, &self.at[0][lanes.clone()]);
        let y = F64s::<S>::from_slice(simd, &self.at[1][lanes.clone()]);
        [x, y, F64s::<S>::from_slice(simd, &self.least[lanes])]
    }

    /// The least square of the distance to a box, among the samples that could find something
    /// nearer in it. Infinite if there are none.
    #[inline(always)]
    pub(super) fn gap<S: Simd>(&self, simd: S, [x0, y0, x1, y1]: [f64; 4]) -> f64 {
        let mut gap = F64s::<S>::splat(simd, f64::INFINITY);
        for start in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, least] = self.lanes(simd, start);
            let dx = ((-x + x0).max(x - x1) - PADDING).max(0.0);
            let dy = ((-y + y0).max(y - y1) - PADDING).max(0.0);
            let square = (dx * dx + dy * dy) * SHRINK;
            gap = square.simd_lt(least).select(gap.min(square), gap);
        }
        gap.reduce_min()
    }

    #[inline(always)]
    pub(super) fn approach<S: Simd>(&mut self, simd: S, segments: &[Segment]) {
        for start in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, mut least] = self.lanes(simd, start);
            for &Segment { start, along, scale } in segments {
                let (x, y) = (x - start[0], y - start[1]);
                // The sign of a zero share is lost when the difference is squared.
                let share = ((x * along[0] + y * along[1]) * scale).max(0.0).min(1.0);
                let (dx, dy) = (x - share * along[0], y - share * along[1]);
                least = least.min(dx * dx + dy * dy);
            }
            least.store_slice(&mut self.least[start..start + F64s::<S>::LEN]);
        }
    }
}
