//! Reading a tile's planes between its nodes.

use std::ops::{Add, Mul, Sub};

use super::model::{greater, mix};
use super::nodes::{LAKE, Nodes};
use crate::tiles::area::Area;
use crate::tiles::spots::Spot;

/// The nodes around one sample.
#[derive(Clone, Copy)]
pub(super) struct Interpolation {
    /// The index of the node to its south-west.
    index: usize,
    width: usize,
    fraction: [f32; 2],
    is_on_node: bool,
}

impl Interpolation {
    #[inline(always)]
    pub(super) fn new(area: Area, spot: &Spot) -> Self {
        let index = spot.place[1] as usize * area.width + spot.place[0] as usize;
        Self { index, width: area.width, fraction: spot.fraction, is_on_node: spot.fraction == [0.0; 2] }
    }

    /// The index of the nearest node.
    #[inline(always)]
    pub(super) fn nearest(self) -> usize {
        self.index + usize::from(self.fraction[0] >= 0.5) + self.width * usize::from(self.fraction[1] >= 0.5)
    }

    /// The indices of the nodes that have a weight in [`linear`](Self::linear). Some may be repeated.
    #[inline(always)]
    fn corners(self) -> [usize; 4] {
        let (east, north) =
            (usize::from(self.fraction[0] > 0.0), self.width * usize::from(self.fraction[1] > 0.0));
        [self.index, self.index + east, self.index + north, self.index + north + east]
    }

    #[inline(always)]
    pub(super) fn linear(self, plane: &[f32]) -> f32 {
        let ([a, b, c, d], [east, north]) = (self.corners().map(|corner| plane[corner]), self.fraction);
        mix(mix(a, b, east), mix(c, d, east), north)
    }

    #[inline(always)]
    pub(super) fn cubic(self, plane: &[f32]) -> f32 {
        if self.is_on_node {
            return plane[self.index];
        }
        let row = |step: usize| &plane[self.index + step * self.width - self.width - 1..][..4];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        let column = |at: usize| spline([a[at], b[at], c[at], d[at]], self.fraction[1]);
        spline([column(0), column(1), column(2), column(3)], self.fraction[0])
    }

    #[inline(always)]
    pub(super) fn touches_void(self, nodes: &Nodes) -> bool {
        if self.is_on_node { nodes.input[self.index].is_nan() } else { self.linear(&nodes.input).is_nan() }
    }

    /// The level of a lake that covers one of the corners, or else minus infinity.
    #[inline(always)]
    pub(super) fn lake_level(self, nodes: &Nodes) -> f32 {
        let level = |corner: usize| {
            if nodes.flags[corner] & LAKE != 0 { nodes.surface[corner] } else { f32::NEG_INFINITY }
        };
        if self.is_on_node {
            return level(self.index);
        }
        let [a, b, c, d] = self.corners();
        greater(greater(level(a), level(b)), greater(level(c), level(d)))
    }
}

/// The Catmull-Rom spline through four values, `along` of the way from the second to the third.
#[inline(always)]
pub(super) fn spline<T>([a, b, c, d]: [T; 4], along: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Mul<f32, Output = T>,
{
    let [a, c, d] = [a - b, c - b, d - b];
    b + along * 0.5 * (c - a + along * (a * 2.0 + c * 4.0 - d + along * (d - a - c * 3.0)))
}
