//! One Voronoi cell as a polygon.

use super::canvas::Label;
use super::xy;

/// A Voronoi cell, relative to its site, as it is cut down by its neighbours.
#[derive(Debug, Default)]
pub struct CellPolygon {
    corners: Vec<([f64; 2], Label)>,
    spare: Vec<([f64; 2], Label)>,
    /// The square of the distance beyond which a neighbour cuts nothing.
    range: f64,
}

impl CellPolygon {
    /// Becomes the square that reaches `radius` from the site, with `label` across every edge.
    #[inline]
    pub fn reset(&mut self, radius: f64, label: Label) {
        self.corners.clear();
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        self.corners.extend(square.map(|corner| (corner.map(|side| side * radius), label)));
        self.range = f64::INFINITY;
    }

    /// Each corner, and the label across the edge that starts there.
    #[inline]
    pub fn corners(&self) -> &[([f64; 2], Label)] {
        &self.corners
    }

    /// Whether a neighbour could cut it, given the square of its distance.
    #[inline]
    pub(crate) fn is_in_range(&self, square: f64) -> bool {
        square < self.range
    }

    /// Keeps what is nearer to the site than to this neighbour.
    #[inline]
    pub fn cut(&mut self, neighbour: [f64; 2], label: Label) {
        let apart = dot(neighbour, neighbour);
        let beyond = |corner: [f64; 2]| dot(corner, neighbour) - apart / 2.0;
        if !self.is_in_range(apart) || self.corners.iter().all(|&(corner, _)| beyond(corner) <= 0.0) {
            return;
        }
        self.spare.clear();
        for (index, &(from, across)) in self.corners.iter().enumerate() {
            let (to, _) = self.corners[if index + 1 == self.corners.len() { 0 } else { index + 1 }];
            let (before, after) = (beyond(from), beyond(to));
            if before <= 0.0 {
                self.spare.push((from, across));
            }
            if (before <= 0.0) != (after <= 0.0) {
                let crossing = xy(|axis| from[axis] + (to[axis] - from[axis]) * (before / (before - after)));
                self.spare.push((crossing, if before <= 0.0 { label } else { across }));
            }
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
        self.range =
            4.0 * self.corners.iter().fold(0.0, |most: f64, &(corner, _)| most.max(dot(corner, corner)));
    }
}

#[inline]
pub(crate) fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
