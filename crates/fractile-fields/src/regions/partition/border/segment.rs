//! One straight piece of a border.

use crate::regions::plane::{dot, xy};

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) start: [f64; 2],
    /// The way from its start to its end.
    pub(super) along: [f64; 2],
    /// One over the square of its length, or 0 if it is a single point.
    pub(super) inverse_length_squared: f64,
}

impl Segment {
    /// The square of the distance from a point.
    pub(super) fn distance_squared(&self, point: [f64; 2]) -> f64 {
        let offset = xy(|axis| point[axis] - self.start[axis]);
        let share = (dot(offset, self.along) * self.inverse_length_squared).clamp(0.0, 1.0);
        let gap = xy(|axis| offset[axis] - share * self.along[axis]);
        dot(gap, gap)
    }

    pub(super) fn new(start: [f64; 2], end: [f64; 2]) -> Self {
        let along = xy(|axis| end[axis] - start[axis]);
        let inverse = 1.0 / dot(along, along);
        Self { start, along, inverse_length_squared: if inverse.is_finite() { inverse } else { 0.0 } }
    }

    pub(super) fn ends(&self) -> [[f64; 2]; 2] {
        [self.start, xy(|axis| self.start[axis] + self.along[axis])]
    }

    /// Scales it about the origin by a power of two, which is exact.
    pub(super) fn magnify(&mut self, factor: f64) {
        self.start = xy(|axis| self.start[axis] * factor);
        self.along = xy(|axis| self.along[axis] * factor);
        self.inverse_length_squared /= factor * factor;
    }
}
