//! One Voronoi cell as a polygon.

use super::label::Label;
use super::plane::{dot, xy};

/// A Voronoi cell, which starts as a square and is cut down by one neighbouring site at a time. All positions
/// are relative to its own site.
#[derive(Debug, Default)]
pub struct CellPolygon {
    corners: Vec<([f64; 2], Label)>,
    /// A cut builds the new corners here.
    next_corners: Vec<([f64; 2], Label)>,
    /// The square of the distance beyond which a neighbour cuts nothing.
    range_squared: f64,
}

impl CellPolygon {
    /// Becomes the square that reaches `radius` from the site, with `label` across every edge.
    #[inline]
    pub fn reset(&mut self, radius: f64, label: Label) {
        self.corners.clear();
        for corner in [[-radius, -radius], [radius, -radius], [radius, radius], [-radius, radius]] {
            self.corners.push((corner, label));
        }
        self.range_squared = f64::INFINITY;
    }

    /// Each corner, with the label of the site across the edge that starts there.
    #[inline]
    pub fn corners(&self) -> &[([f64; 2], Label)] {
        &self.corners
    }

    /// Whether a neighbour at this distance could cut the polygon.
    #[inline]
    pub(crate) fn is_in_range(&self, distance_squared: f64) -> bool {
        distance_squared < self.range_squared
    }

    /// Keeps the part that is nearer to the site than to this neighbour. The new edge gets `label`.
    #[inline]
    pub fn cut(&mut self, neighbour: [f64; 2], label: Label) {
        let distance_squared = dot(neighbour, neighbour);
        // This is positive for a corner that is past the bisector of the two sites.
        let excess = |corner: [f64; 2]| dot(corner, neighbour) - distance_squared / 2.0;
        if !self.is_in_range(distance_squared)
            || self.corners.iter().all(|&(corner, _)| excess(corner) <= 0.0)
        {
            return;
        }
        self.next_corners.clear();
        for (index, &(from, across)) in self.corners.iter().enumerate() {
            let (to, _) = self.corners[if index + 1 == self.corners.len() { 0 } else { index + 1 }];
            let from_excess = excess(from);
            let to_excess = excess(to);
            let keeps_from = from_excess <= 0.0;
            if keeps_from {
                self.next_corners.push((from, across));
            }
            if keeps_from != (to_excess <= 0.0) {
                let share = from_excess / (from_excess - to_excess);
                let crossing = xy(|axis| from[axis] + (to[axis] - from[axis]) * share);
                self.next_corners.push((crossing, if keeps_from { label } else { across }));
            }
        }
        std::mem::swap(&mut self.corners, &mut self.next_corners);
        // A bisector is half as far away as its neighbour, so the range is twice the farthest corner.
        let farthest_squared =
            self.corners.iter().map(|&(corner, _)| dot(corner, corner)).fold(0.0, f64::max);
        self.range_squared = 4.0 * farthest_squared;
    }
}
