//! One run of a batch's points, and the memory that is needed to locate it.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::cell_box::{BoundingBox, CellSpan};
use super::hash_table::{capacity, locate_with_table};
use crate::Points;
use crate::noise::basis::Basis;
use crate::noise::locate::{
    AxisPosition, CellRun, MAX_RUN, PositionRun, Term, locate_run, low_fixed, wrap_and_pad,
};
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::points::Values;
use crate::simd::{F64s, U32s, has_fast_paths, prefetch_items};

/// The working memory of the batch path, which each thread allocates once.
#[repr(C, align(64))]
pub(crate) struct BatchBuffers {
    /// Takes the output of a run that is not a whole number of vectors.
    pub(crate) samples: [f32; MAX_RUN],
    /// Holds the coordinates of a [`PointRun`], if they had to be changed.
    pub(crate) coordinates: [[f64; MAX_RUN]; 3],
    pub(crate) located: LocatedRun,
}

impl BatchBuffers {
    /// Lends this thread's buffers to `work`.
    #[inline]
    pub(crate) fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static BUFFERS: RefCell<Box<BatchBuffers>> = RefCell::new(BatchBuffers::new()));
        BUFFERS.with_borrow_mut(|buffers| work(buffers));
    }

    #[cold]
    fn new() -> Box<Self> {
        let located = LocatedRun { axes: [PositionRun::EMPTY; _], cells: CellRun::EMPTY };
        Box::new(Self { samples: [0.0; _], coordinates: [[0.0; _]; _], located })
    }
}

/// Evaluates `$body` with `$terms` as the array of the terms of a run's lattice coordinate along an axis.
macro_rules! with_terms {
    ($basis:ident, $run:expr, $octave:expr, $axis:expr, $terms:ident => $body:expr) => {{
        let term = |along: usize| $run.term::<$basis>($octave, $axis, along);
        if const { $basis::SKEW == 0.0 } {
            let $terms = [term($axis)];
            $body
        } else if const { $basis::DIMS == 2 } {
            let $terms = [term(0), term(1)];
            $body
        } else {
            let $terms = [term(0), term(1), term(2)];
            $body
        }
    }};
}

/// Up to [`MAX_RUN`] points, moved into their period and padded to whole vectors.
#[derive(Clone, Copy)]
pub(crate) struct PointRun<'a> {
    /// The x, y and z of each point. In 2D the last is empty.
    coordinates: [&'a [f64]; 3],
}

impl<'a> PointRun<'a> {
    pub(crate) fn new(sum: &OctaveSum, points: Points<'a>, [x, y, z]: &'a mut [[f64; MAX_RUN]; 3]) -> Self {
        let count = points.len();
        let x = wrap_and_pad(Values::Each(points.x), count, sum.wraps[0], x);
        let y = wrap_and_pad(Values::Each(points.y), count, sum.wraps[1], y);
        let z = if sum.dims == 3 { wrap_and_pad(points.z, count, sum.wraps[2], z) } else { &[] };
        Self { coordinates: [x, y, z] }
    }

    /// The term that world axis `along` adds to the lattice coordinate along `axis`.
    #[inline(always)]
    fn term<B: Basis>(&self, octave: &Octave, axis: usize, along: usize) -> Term<'a> {
        Term { coordinates: self.coordinates[along], weight: octave.weights(B::SKEW, axis)[along] }
    }

    /// [`low_fixed`] of the lattice coordinate along `axis`.
    #[inline(always)]
    pub(super) fn low_fixed<S: Simd, B: Basis>(
        &self,
        simd: S,
        octave: &Octave,
        axis: usize,
        shift: u32,
        start: usize,
    ) -> U32s<S> {
        with_terms!(B, self, octave, axis, terms => low_fixed(simd, shift, terms, start))
    }

    /// Asks for the coordinates of the vector at `start` in the run after this one. Locating does too little arithmetic
    /// to hide the wait for them.
    #[inline(always)]
    pub(super) fn prefetch_next<S: Simd>(&self, simd: S, dims: usize, start: usize) {
        for coordinates in &self.coordinates[..dims] {
            prefetch_items(simd, coordinates, start + MAX_RUN, U32s::<S>::LEN);
        }
    }

    /// Whether the first and the last point are less than `distance` apart along every axis.
    pub(super) fn ends_are_within(&self, dims: usize, distance: f64) -> bool {
        self.coordinates[..dims].iter().all(|axis| (axis[0] - axis[axis.len() - 1]).abs() < distance)
    }

    /// The least and the greatest corner of the box around the points, or `None` if one is not finite.
    #[inline(always)]
    pub(super) fn bounding_box<S: Simd>(&self, simd: S, dims: usize) -> Option<BoundingBox> {
        outline!(simd, {
            let mut corners = [[0.0; 3]; 2];
            // A finite number times 0 is a zero, and any other gives NaN, whose bits survive an or.
            let mut zero_or_nan = F64s::<S>::splat(simd, 0.0).to_bits();
            for (axis, coordinates) in self.coordinates[..dims].iter().enumerate() {
                let mut least = F64s::<S>::splat(simd, coordinates[0]);
                let mut greatest = least;
                for vector in coordinates.chunks_exact(F64s::<S>::LEN) {
                    let vector = F64s::<S>::from_slice(simd, vector);
                    least = least.min(vector);
                    greatest = greatest.max(vector);
                    zero_or_nan |= (vector * 0.0).to_bits();
                }
                corners[0][axis] = least.reduce_min();
                corners[1][axis] = greatest.reduce_max();
            }
            zero_or_nan.bitcast::<F64s<S>>().simd_eq(0.0).all_true().then_some(corners)
        })
    }
}

/// Where the points of a run lie on the lattice of one octave.
pub(crate) struct LocatedRun {
    pub(crate) axes: [PositionRun; 3],
    /// Room for [`locate_run`] to work in.
    pub(crate) cells: CellRun,
}

impl LocatedRun {
    /// Locates a run along every axis. `spans` are its cells, if they are known. Returns whether its points were all near.
    pub(crate) fn locate<S: Simd, B: Basis>(
        &mut self,
        simd: S,
        run: &PointRun<'_>,
        octave: &Octave,
        spans: Option<&[CellSpan; 3]>,
    ) -> bool {
        let mut all_near = true;
        for (axis, out) in self.axes[..B::DIMS].iter_mut().enumerate() {
            with_terms!(B, run, octave, axis, terms => {
                if const { has_fast_paths::<S>() }
                    && let Some(spans) = spans
                    && spans[axis].sides as usize <= capacity::<S>()
                {
                    locate_with_table(simd, octave, axis, terms, spans[axis], out);
                } else {
                    all_near &= locate_run(simd, octave, axis, terms, &mut self.cells, out);
                }
            });
        }
        all_near
    }

    /// The vector of points that begins at `start`.
    #[inline(always)]
    pub(crate) fn vector<S: Simd, B: Basis>(&self, simd: S, start: usize) -> [AxisPosition<S>; 3] {
        let x = self.axes[0].vector(simd, start);
        let y = self.axes[1].vector(simd, start);
        [x, y, if const { B::DIMS == 3 } { self.axes[2].vector(simd, start) } else { x }]
    }
}
