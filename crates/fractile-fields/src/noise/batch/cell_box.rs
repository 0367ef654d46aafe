//! The cells around a run of points that lie close together.

use crate::noise::fixed_point::FRACTION_BITS;
use crate::noise::locate::near_cell;
use crate::noise::octave::Octave;

/// The least and the greatest x, y and z of some points.
pub(super) type BoundingBox = [[f64; 3]; 2];

/// The cells of one octave that a run's points lie in, along one axis of its lattice.
#[derive(Clone, Copy)]
pub(crate) struct CellSpan {
    pub(super) first: i32,
    /// How many sides those cells have, which is one more than there are cells.
    pub(super) sides: u32,
}

impl CellSpan {
    /// The span along each axis. Gives `None` if the box is not near.
    #[inline(always)]
    pub(super) fn of_box(
        octave: &Octave,
        skew: f64,
        dims: usize,
        [least, greatest]: &BoundingBox,
    ) -> Option<[Self; 3]> {
        let mut spans = [Self { first: 0, sides: 1 }; 3];
        for (axis, span) in spans[..dims].iter_mut().enumerate() {
            // The box's corners have the least and the greatest cell, because no weight is negative and rounding keeps
            // numbers in order.
            let first = near_cell(octave, skew, axis, &least[..dims])?;
            let last = near_cell(octave, skew, axis, &greatest[..dims])?;
            *span = Self { first, sides: last.abs_diff(first) + 2 };
        }
        Some(spans)
    }

    /// The shift that makes a fixed-point coordinate count from the first cell, given the octave's own.
    #[inline(always)]
    pub(super) fn shift(self, octave_shift: u32) -> u32 {
        octave_shift.wrapping_sub(self.first.cast_unsigned() << FRACTION_BITS)
    }
}
