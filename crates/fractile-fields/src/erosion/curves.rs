//! The smooth line along the middle of a river, and the distance from nodes to it.
//!
//! Each step of a stream gives one curve. It starts halfway along that step, is drawn towards the step's
//! end, and stops halfway along the next step. Together these make a quadratic B-spline, which a
//! tributary joins at a tangent.

use std::ops::Range;

use super::model::{clamp, greater, lesser, mix};
use super::streams::{StreamNode, Streams};
use crate::tiles::area::SINK;

/// The straight segments that stand for one curve.
pub(super) const SEGMENTS: usize = 3;

/// The curve of one step of a stream, in cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    /// The column and row of the node that the step ends at. The points are measured from it.
    pub(super) place: [i32; 2],
    pub(super) points: [[f32; 2]; SEGMENTS + 1],
    /// One over the square of each segment's length.
    per_squares: [f32; SEGMENTS],
    /// The height of the water at its start and at its end.
    pub(super) heights: [f32; 2],
    pub(super) flow: f32,
}

impl Curve {
    /// The curve of the step from `node`, unless that is a sink.
    pub(super) fn of(streams: &Streams, node: &StreamNode) -> Option<Self> {
        if node.direction == SINK {
            return None;
        }
        let (corner, after) = (streams.next(node), streams.next(streams.next(node)));
        let halfway = |other: [f32; 2]| [0, 1].map(|axis| 0.5 * (other[axis] + corner.offset[axis]));
        let (start, end) = (halfway(node.seen_from_receiver()), halfway(corner.ahead(after.offset)));
        let points: [[f32; 2]; SEGMENTS + 1] = std::array::from_fn(|point| {
            let along = point as f32 / SEGMENTS as f32;
            let weights = [(1.0 - along) * (1.0 - along), 2.0 * along * (1.0 - along), along * along];
            [0, 1].map(|axis| {
                weights[0] * start[axis] + weights[1] * corner.offset[axis] + weights[2] * end[axis]
            })
        });
        let heights = [node, after].map(|other| 0.5 * (other.height + corner.height));
        let per_squares = std::array::from_fn(|segment| {
            let [east, north] = [0, 1].map(|axis| points[segment + 1][axis] - points[segment][axis]);
            1.0 / (east * east + north * north + 1e-12)
        });
        Some(Self { place: corner.place(), points, per_squares, heights, flow: node.flow })
    }

    /// The distance to the curve from a position that lies `fraction` past the node at `place`.
    #[inline(always)]
    pub(super) fn distance(&self, place: [i32; 2], fraction: [f32; 2]) -> f32 {
        let [x, y] = [0, 1].map(|axis| (place[axis] - self.place[axis]) as f32 + fraction[axis]);
        self.distances_and_heights([x], y).0[0]
    }

    /// The distances to the curve from some points of one row, which are measured from its `place`, and the height
    /// of the water at the nearest points of the curve. The compiler does the points side by side.
    #[inline(always)]
    pub(super) fn distances_and_heights<const N: usize>(&self, x: [f32; N], y: f32) -> ([f32; N], [f32; N]) {
        let (mut least, mut way) = ([f32::INFINITY; N], [0.0; N]);
        for segment in 0..SEGMENTS {
            let ([x0, y0], [x1, y1]) = (self.points[segment], self.points[segment + 1]);
            let (y, east, north) = (y - y0, x1 - x0, y1 - y0);
            for point in 0..N {
                let x = x[point] - x0;
                let along = clamp((x * east + y * north) * self.per_squares[segment], 0.0, 1.0);
                let (x, y) = (x - along * east, y - along * north);
                let square = x * x + y * y;
                way[point] = if square < least[point] { segment as f32 + along } else { way[point] };
                least[point] = lesser(square, least[point]);
            }
        }
        (
            least.map(f32::sqrt),
            way.map(|way| mix(self.heights[0], self.heights[1], way * (1.0 / SEGMENTS as f32))),
        )
    }

    /// The columns and the rows of the cells that have a point within `reach` of the curve, and a few more.
    /// A cell is known by its south-west node, so these include every node within `reach`.
    #[inline(always)]
    pub(super) fn cells_near(&self, sides: [usize; 2], reach: f32) -> [Range<usize>; 2] {
        /// Cutting off the fraction rounds a number down only if it is above 0. No reach is this long.
        const LIFT: i32 = 64;
        let cell_of = |axis: usize, cells: f32| self.place[axis] + (cells + LIFT as f32) as i32 - LIFT;
        [0, 1].map(|axis| {
            let [a, b, c, d] = self.points.map(|point| point[axis]);
            let (low, high) = (lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d)));
            let within = |cell: i32| cell.clamp(0, sides[axis] as i32) as usize;
            within(cell_of(axis, low - reach))..within(cell_of(axis, high + reach) + 1)
        })
    }

    /// Visits the index of each node of [`cells_near`](Self::cells_near), with its distance and the height of the water.
    #[inline(always)]
    pub(super) fn for_each_node_near(
        &self,
        sides: [usize; 2],
        reach: f32,
        mut visit: impl FnMut(usize, f32, f32),
    ) {
        let [columns, rows] = self.cells_near(sides, reach);
        for row in rows {
            for first in columns.clone().step_by(4) {
                let x = [0, 1, 2, 3].map(|ahead| (first as i32 + ahead - self.place[0]) as f32);
                let (distances, heights) = self.distances_and_heights(x, (row as i32 - self.place[1]) as f32);
                for ahead in 0..(columns.end - first).min(4) {
                    visit(row * sides[0] + first + ahead, distances[ahead], heights[ahead]);
                }
            }
        }
    }
}
