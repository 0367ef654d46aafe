//! Part of a request, and its place in the output.

use std::ops::Range;

use super::kernel::Samples;
use crate::generator::Axes;
use crate::points::Values;

/// Some of the samples, and where they are on the canvas. Scattered points are one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile<'a> {
    pub(crate) at: Samples<'a>,
    pub(crate) start: usize,
    pub(crate) stride: usize,
}

impl<'a> Tile<'a> {
    pub(crate) fn whole(at: Samples<'a>, stride: usize) -> Self {
        Self { at, start: 0, stride }
    }

    pub(crate) fn axes(&self) -> [&'a [f64]; 2] {
        match self.at {
            Samples::Points(points) => [points.x, points.y],
            Samples::Axes(axes) => [axes.x, axes.y],
        }
    }

    pub(crate) fn columns(&self) -> usize {
        self.axes()[0].len()
    }

    pub(crate) fn rows(&self) -> usize {
        match self.at {
            Samples::Points(_) => 1,
            Samples::Axes(axes) => axes.y.len(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.columns() * self.rows()
    }

    pub(crate) fn pixel(&self) -> f64 {
        match self.at {
            Samples::Points(points) => points.pixel,
            Samples::Axes(axes) => axes.pixel,
        }
    }

    pub(crate) fn crop(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let start = self.start + rows.start * self.stride + columns.start;
        let at = match self.at {
            Samples::Points(points) => Samples::Points(points.slice(columns)),
            Samples::Axes(axes) => Samples::Axes(Axes { x: &axes.x[columns], y: &axes.y[rows], ..axes }),
        };
        Self { at, start, stride: self.stride }
    }

    /// Cuts the tile into pieces of at most `side` by `side` samples, or as many points.
    pub(crate) fn pieces(self, side: usize) -> impl Iterator<Item = Self> {
        let (columns, rows) = (self.columns(), self.rows());
        let width = if rows == 1 { side * side } else { side };
        (0..rows).step_by(side).flat_map(move |top| {
            let piece =
                move |left: usize| self.crop(left..columns.min(left + width), top..rows.min(top + side));
            (0..columns).step_by(width).map(piece)
        })
    }

    /// Cuts the longer side in two, after a multiple of 16 samples where it has more than that.
    pub(crate) fn halves(&self) -> [Self; 2] {
        self.cut(self.columns() >= self.rows())
    }

    /// [`Self::halves`], for the columns or else the rows.
    pub(crate) fn cut(&self, across: bool) -> [Self; 2] {
        let (columns, rows) = (self.columns(), self.rows());
        let middle = |count: usize| if count > 16 { (count / 2).next_multiple_of(16) } else { count / 2 };
        if across {
            [self.crop(0..middle(columns), 0..rows), self.crop(middle(columns)..columns, 0..rows)]
        } else {
            [self.crop(0..columns, 0..middle(rows)), self.crop(0..columns, middle(rows)..rows)]
        }
    }

    /// Visits the longest runs of samples that are at one time.
    pub(crate) fn for_each_moment(&self, mut visit: impl FnMut(Self, f64)) {
        match self.times() {
            Values::Same(t) => visit(*self, t),
            Values::Each(times) => {
                let mut start = 0;
                for run in times.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
                    visit(self.crop(start..start + run.len(), 0..1), run[0]);
                    start += run.len();
                }
            }
        }
    }

    pub(crate) fn times(&self) -> Values<'a> {
        match self.at {
            Samples::Points(points) => points.t,
            Samples::Axes(axes) => Values::Same(axes.t),
        }
    }

    pub(crate) fn heights(&self) -> Values<'a> {
        match self.at {
            Samples::Points(points) => points.z,
            Samples::Axes(axes) => Values::Same(axes.z),
        }
    }

    /// The y of each sample of a row.
    #[inline(always)]
    pub(crate) fn row_y(&self, row: usize) -> Values<'a> {
        match self.at {
            Samples::Points(points) => Values::Each(points.y),
            Samples::Axes(axes) => Values::Same(axes.y[row]),
        }
    }

    #[inline(always)]
    pub(crate) fn position(&self, column: usize, row: usize) -> [f64; 2] {
        [self.axes()[0][column], self.row_y(row).get(column)]
    }

    /// Where a sample is in the output.
    #[inline(always)]
    pub(crate) fn index(&self, column: usize, row: usize) -> usize {
        self.start + row * self.stride + column
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame { start: self.start, columns: self.columns(), rows: self.rows(), stride: self.stride }
    }
}

/// A rectangle of the output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) start: usize,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) stride: usize,
}

impl Frame {
    #[inline(always)]
    pub(crate) fn rows_of<T>(self, plane: &mut [T]) -> impl Iterator<Item = &mut [T]> {
        let rows = plane[self.start..].chunks_mut(self.stride.max(self.columns));
        rows.take(self.rows).map(move |row| &mut row[..self.columns])
    }

    #[inline(always)]
    pub(crate) fn fill<T: Copy>(self, plane: &mut [T], value: T) {
        for row in self.rows_of(plane) {
            for out in row {
                *out = value;
            }
        }
    }
}
