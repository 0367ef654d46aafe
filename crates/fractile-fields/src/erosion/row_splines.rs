//! [`Interpolation::cubic`] for the rows of a grid.
//!
//! Each sample reads four splines along y, and its neighbours mostly need the same ones. So those are read once for a row.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::interpolation::{Interpolation, spline};
use crate::lookup::lookup_32;
use crate::simd::{F32s, MAX_LANES, U32s};
use crate::tiles::area::Area;
use crate::tiles::spots::{Coordinate, Run};

/// Samples share their splines if they are at most this many cells apart.
const CELLS_A_SAMPLE: usize = 8;

/// A vector of samples picks its splines from this many at once, where it can.
const WINDOW: usize = 32;

/// The working memory for the runs of one tile.
#[derive(Debug, Default)]
pub(super) struct RowSplines<'a> {
    /// The columns of samples that the next three fields describe. All runs of a grid's tile have the same.
    columns: &'a [Coordinate],
    /// The columns of nodes that they read.
    nodes: Range<usize>,
    /// For each sample, the first of its four among those, and its fraction. They are padded to whole vectors.
    firsts: Vec<u32>,
    fractions: Vec<f32>,
    /// The spline through each of those columns of nodes, at the present row.
    along_y: Vec<f32>,
}

impl<'a> RowSplines<'a> {
    /// Replaces `out` with the value of `plane` at each sample of the `run`. It becomes empty if the plane is.
    pub(super) fn read(&mut self, area: Area, plane: &[f32], run: &Run<'a>, out: &mut Vec<f32>) {
        out.clear();
        if plane.is_empty() {
            return;
        }
        if run.columns.len() > 1 && !std::ptr::eq(self.columns, run.columns) {
            self.prepare(run.columns);
        }
        if run.columns.len() == 1 || self.nodes.len() > CELLS_A_SAMPLE * run.columns.len() {
            return out.extend(run.spots().map(|spot| Interpolation::new(area, &spot).cubic(plane)));
        }
        let row = run.row.place as usize;
        let rows = [row - 1, row, row + 1, row + 2].map(|row| &plane[row * area.width..][self.nodes.clone()]);
        out.resize(self.firsts.len(), 0.0);
        dispatch!(large simd => self.interpolate(simd, rows, run.row.fraction, out));
        out.truncate(run.columns.len());
        if run.row.fraction == 0.0 {
            for (sample, value) in
                out.iter_mut().enumerate().filter(|&(sample, _)| self.fractions[sample] == 0.0)
            {
                *value = rows[1][self.firsts[sample] as usize + 1];
            }
        }
    }

    fn prepare(&mut self, columns: &'a [Coordinate]) {
        let places = || columns.iter().map(|column| column.place as usize);
        self.columns = columns;
        self.nodes = places().min().unwrap_or(1) - 1..places().max().unwrap_or(0) + 3;
        self.along_y.resize(self.nodes.len() + WINDOW, 0.0);
        let padded =
            (0..columns.len().next_multiple_of(MAX_LANES)).map(|index| columns[index.min(columns.len() - 1)]);
        (self.firsts, self.fractions) = padded
            .map(|column| ((column.place as usize - 1 - self.nodes.start) as u32, column.fraction))
            .unzip();
    }

    #[inline(always)]
    fn interpolate<S: Simd>(&mut self, simd: S, [a, b, c, d]: [&[f32]; 4], north: f32, out: &mut [f32]) {
        for (value, ((&a, &b), (&c, &d))) in self.along_y.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d)))
        {
            *value = spline([a, b, c, d], north);
        }
        let lanes = U32s::<S>::LEN;
        let samples = self.firsts.chunks_exact(lanes).zip(self.fractions.chunks_exact(lanes));
        for ((firsts, fractions), out) in samples.zip(out.chunks_exact_mut(lanes)) {
            let steps = U32s::<S>::from_slice(simd, firsts) - firsts[0];
            let is_in_window = steps.simd_lt(WINDOW as u32).all_true();
            let mut near = [F32s::<S>::splat(simd, 0.0); 4];
            for (step, near) in near.iter_mut().enumerate() {
                *near = if is_in_window {
                    lookup_32(simd, &self.along_y[firsts[0] as usize + step..].as_chunks().0[0], steps)
                } else {
                    F32s::<S>::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| self.along_y[firsts[lane] as usize + step],
                    )
                };
            }
            spline(near, F32s::<S>::from_slice(simd, fractions)).store_slice(out);
        }
    }
}
