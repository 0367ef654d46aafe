//! The smooth line along the middle of a river, and the distance from nodes to it.
//!
//! Each step of a stream gives one curve. It starts halfway along that step, is drawn towards the step's
//! end, and stops halfway along the next step. Together these make a quadratic B-spline, which a
//! tributary joins at a tangent.

use super::model::{clamp, lesser, mix};
use super::streams::{StreamNode, Streams};

/// The straight segments that stand for one curve.
pub(super) const SEGMENTS: usize = 3;

/// The curve of one step of a stream, in cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    /// The column and row of the node that the step ends at. The points are measured from it.
    pub(super) place: [i32; 2],
    pub(super) points: [[f32; 2]; SEGMENTS + 1],
    /// The height of the water at its start and at its end.
    pub(super) heights: [f32; 2],
    pub(super) flow: f32,
}

impl Curve {
    /// The curve of the step from `node`, unless that is a sink.
    pub(super) fn of(streams: &Streams, node: &StreamNode) -> Option<Self> {
        let corner = streams.get(node.next)?;
        let halfway =
            |other: &StreamNode| [0, 1].map(|axis| 0.5 * (corner.way_to(other)[axis] + corner.offset[axis]));
        let (start, end) = (halfway(node), streams.get(corner.next).map_or(corner.offset, halfway));
        let points = std::array::from_fn(|point| {
            let along = point as f32 / SEGMENTS as f32;
            let weights = [(1.0 - along) * (1.0 - along), 2.0 * along * (1.0 - along), along * along];
            [0, 1].map(|axis| {
                weights[0] * start[axis] + weights[1] * corner.offset[axis] + weights[2] * end[axis]
            })
        });
        let heights = [node, streams.get(corner.next).unwrap_or(corner)]
            .map(|other| 0.5 * (other.height + corner.height));
        Some(Self { place: corner.place, points, heights, flow: node.flow })
    }

    /// The distance to the curve from a position that lies `fraction` past the node at `place`.
    #[inline(always)]
    pub(super) fn distance_and_height(&self, place: [i32; 2], fraction: [f32; 2]) -> (f32, f32) {
        let x = (place[0] - self.place[0]) as f32 + fraction[0];
        let y = (place[1] - self.place[1]) as f32 + fraction[1];
        let (mut least, mut way) = (f32::INFINITY, 0.0);
        for segment in 0..SEGMENTS {
            let ([x0, y0], [x1, y1]) = (self.points[segment], self.points[segment + 1]);
            let (x, y, east, north) = (x - x0, y - y0, x1 - x0, y1 - y0);
            let along = clamp((x * east + y * north) / (east * east + north * north + 1e-12), 0.0, 1.0);
            let (x, y) = (x - along * east, y - along * north);
            let square = x * x + y * y;
            way = if square < least { segment as f32 + along } else { way };
            least = lesser(square, least);
        }
        (least.sqrt(), mix(self.heights[0], self.heights[1], way / SEGMENTS as f32))
    }

    /// Visits the column and row of every cell of the area that has a point within `reach` of the curve, and a few more.
    /// A cell is known by its south-west node, so this includes every node within `reach`.
    #[inline(always)]
    pub(super) fn for_each_near(
        &self,
        [width, height]: [usize; 2],
        reach: f32,
        mut visit: impl FnMut([i32; 2], usize),
    ) {
        let span = |axis: usize, side: usize| {
            let along = self.points.map(|point| point[axis]);
            let low = along.into_iter().fold(f32::INFINITY, f32::min) - reach;
            let high = along.into_iter().fold(f32::NEG_INFINITY, f32::max) + reach;
            (self.place[axis] + low.floor() as i32).max(0)
                ..(self.place[axis] + high.floor() as i32 + 1).min(side as i32)
        };
        let columns = span(0, width);
        for row in span(1, height) {
            for column in columns.clone() {
                visit([column, row], row as usize * width + column as usize);
            }
        }
    }
}
