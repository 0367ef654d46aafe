//! A part of a request, and its place in the outputs.

use std::ops::Range;

use super::samples::Samples;
use crate::generator::Axes;
use crate::points::Values;

/// Some of the samples of a request. It is a rectangle of a grid, or a run of points, which counts as one
/// row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<'a> {
    pub(crate) samples: Samples<'a>,
    /// The index of its first sample in the outputs.
    pub(crate) start: usize,
    /// How far apart the rows of the outputs are.
    pub(crate) stride: usize,
}

impl<'a> Block<'a> {
    /// All the samples of a request.
    pub(crate) fn whole(samples: Samples<'a>, stride: usize) -> Self {
        Self { samples, start: 0, stride }
    }

    pub(crate) fn is_grid(&self) -> bool {
        matches!(self.samples, Samples::Axes(_))
    }

    /// On a grid, these are the x of each column and the y of each row. Otherwise they are the x and y of
    /// each point.
    pub(crate) fn coordinates(&self) -> [&'a [f64]; 2] {
        match self.samples {
            Samples::Points(points) => [points.x, points.y],
            Samples::Axes(axes) => [axes.x, axes.y],
        }
    }

    pub(crate) fn columns(&self) -> usize {
        self.samples.columns()
    }

    pub(crate) fn rows(&self) -> usize {
        match self.samples {
            Samples::Points(_) => 1,
            Samples::Axes(axes) => axes.y.len(),
        }
    }

    /// The number of samples.
    pub(crate) fn len(&self) -> usize {
        self.columns() * self.rows()
    }

    /// The step that automatic detail stops at.
    pub(crate) fn pixel(&self) -> f64 {
        match self.samples {
            Samples::Points(points) => points.pixel,
            Samples::Axes(axes) => axes.pixel,
        }
    }

    /// The time of each sample of a row.
    pub(crate) fn times(&self) -> Values<'a> {
        match self.samples {
            Samples::Points(points) => points.t,
            Samples::Axes(axes) => Values::Same(axes.t),
        }
    }

    /// The z of each sample of a row.
    pub(crate) fn z_values(&self) -> Values<'a> {
        match self.samples {
            Samples::Points(points) => points.z,
            Samples::Axes(axes) => Values::Same(axes.z),
        }
    }

    /// The y of each sample of one row.
    #[inline(always)]
    pub(crate) fn row_y(&self, row: usize) -> Values<'a> {
        match self.samples {
            Samples::Points(points) => Values::Each(points.y),
            Samples::Axes(axes) => Values::Same(axes.y[row]),
        }
    }

    #[inline(always)]
    pub(crate) fn position(&self, column: usize, row: usize) -> [f64; 2] {
        [self.coordinates()[0][column], self.row_y(row).get(column)]
    }

    /// Where one sample is in the outputs.
    #[inline(always)]
    pub(crate) fn index(&self, column: usize, row: usize) -> usize {
        self.start + row * self.stride + column
    }

    /// Where all its samples are in the outputs.
    pub(crate) fn rect(&self) -> OutputRect {
        OutputRect { start: self.start, columns: self.columns(), rows: self.rows(), stride: self.stride }
    }

    fn crop(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let start = self.index(columns.start, rows.start);
        let samples = match self.samples {
            Samples::Points(points) => Samples::Points(points.slice(columns)),
            Samples::Axes(axes) => Samples::Axes(Axes { x: &axes.x[columns], y: &axes.y[rows], ..axes }),
        };
        Self { samples, start, stride: self.stride }
    }

    /// Cuts the block into pieces of at most `side` by `side` samples, row by row. A block of one row is
    /// cut into runs of `side * side`.
    pub(crate) fn pieces(self, side: usize) -> Pieces<'a> {
        let width = if self.rows() == 1 { side * side } else { side };
        Pieces { whole: self, width, height: side, left: 0, top: 0 }
    }

    /// Cuts the longer side in two.
    pub(crate) fn halves(&self) -> [Self; 2] {
        self.halves_along(usize::from(self.columns() < self.rows()))
    }

    /// Cuts the columns in two if `axis` is 0, and otherwise the rows. Where there are more than 16, the
    /// cut comes after a multiple of 16, which keeps vectors whole.
    pub(crate) fn halves_along(&self, axis: usize) -> [Self; 2] {
        let columns = self.columns();
        let rows = self.rows();
        let middle = |count: usize| if count > 16 { (count / 2).next_multiple_of(16) } else { count / 2 };
        if axis == 0 {
            [self.crop(0..middle(columns), 0..rows), self.crop(middle(columns)..columns, 0..rows)]
        } else {
            [self.crop(0..columns, 0..middle(rows)), self.crop(0..columns, middle(rows)..rows)]
        }
    }

    /// Visits each longest run of samples that are at one time, with that time.
    pub(crate) fn for_each_time(&self, visit: &mut dyn FnMut(Self, f64)) {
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
}

/// The iterator of [`Block::pieces`].
pub(crate) struct Pieces<'a> {
    whole: Block<'a>,
    width: usize,
    height: usize,
    /// The first column and row of the next piece.
    left: usize,
    top: usize,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        let columns = self.left..self.whole.columns().min(self.left + self.width);
        let rows = self.top..self.whole.rows().min(self.top + self.height);
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        self.left = columns.end;
        if self.left == self.whole.columns() {
            self.left = 0;
            self.top = rows.end;
        }
        Some(self.whole.crop(columns, rows))
    }
}

/// A rectangle of samples in an output buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutputRect {
    /// The index of its first sample.
    pub(crate) start: usize,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    /// How far apart its rows are. With only one row, it may be anything.
    pub(crate) stride: usize,
}

impl OutputRect {
    /// A single row of `columns` samples.
    #[inline(always)]
    pub(crate) fn row(start: usize, columns: usize) -> Self {
        Self { start, columns, rows: 1, stride: columns }
    }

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
