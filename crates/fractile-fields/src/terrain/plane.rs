//! Rectangles of heights with a fixed stride, so that one bounds check covers a whole stencil.

use fearless_simd::prelude::*;

use crate::simd::F32s;

/// The most columns and rows that a plane has: enough for 256 samples and their apron.
pub(super) const SIDE: usize = 288;

/// Rows above and below, for vectors and stencils to overhang into. What they find there, or past
/// the end of a row, only reaches lanes that nothing uses.
const MARGIN: usize = 3;
const ORIGIN: usize = MARGIN * SIDE;

pub(super) struct Plane {
    heights: Vec<f32>,
    /// Where column 0 of row 0 is: on a cache line's boundary.
    origin: usize,
}

/// The heights around one vector of a plane.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood<'a>(&'a [f32; 2 * ORIGIN]);

impl Plane {
    pub(super) fn new(rows: usize) -> Self {
        let heights = vec![0.0; (rows + 2 * MARGIN + 1) * SIDE];
        let origin = ORIGIN + heights.as_ptr().align_offset(64) % 16;
        Self { heights, origin }
    }

    /// Everything from this column of this row on.
    #[inline(always)]
    pub(super) fn at(&self, column: usize, row: usize) -> &[f32] {
        &self.heights[self.origin + row * SIDE + column..]
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, column: usize, row: usize) -> &mut [f32] {
        &mut self.heights[self.origin + row * SIDE + column..]
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, column: usize, row: usize, heights: F32s<S>) {
        heights.store_slice(&mut self.at_mut(column, row)[..F32s::<S>::LEN]);
    }

    #[inline(always)]
    pub(super) fn around(&self, column: usize, row: usize) -> Neighbourhood<'_> {
        let start = self.origin - ORIGIN + row * SIDE + column;
        Neighbourhood(self.heights[start..].first_chunk().expect("a plane has margins"))
    }
}

impl Neighbourhood<'_> {
    /// The vector that is so many columns and rows further on.
    #[inline(always)]
    pub(super) fn get<S: Simd>(self, simd: S, columns: isize, rows: isize) -> F32s<S> {
        let start = ORIGIN.wrapping_add_signed(rows * SIDE as isize + columns);
        F32s::<S>::from_slice(simd, &self.0[start..][..F32s::<S>::LEN])
    }
}
