//! Turns the labels that a search gives its samples into the members that were asked for.

use std::ops::Range;

use super::kernel::{RegionPlanes, Samples};
use super::layer::Layer;
use super::ruler::NO_CELL;
use super::site::{Cell, NO_REGION, Site};
use crate::generator::Axes;
use crate::points::Values;

/// Names a region while a tile is worked on: an index into [`Legend::cells`].
pub(crate) type Label = u32;

/// The cell of no region.
pub(crate) const NOWHERE: Cell = [NO_CELL; 3];

/// Where results go. Every plane has rows `stride` apart.
#[derive(Debug, Default)]
pub(crate) struct Canvas<'a> {
    pub(crate) ids: Option<&'a mut [i64]>,
    pub(crate) sites: Option<&'a mut [Option<Site>]>,
    pub(crate) planes: RegionPlanes<'a>,
    pub(crate) stride: usize,
}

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

    /// The tile's rows of a plane.
    #[inline(always)]
    pub(crate) fn rows_of<'p, T>(
        &self,
        plane: &'p mut [T],
    ) -> impl Iterator<Item = &'p mut [T]> + use<'p, T> {
        let columns = self.columns();
        plane[self.start..]
            .chunks_mut(self.stride.max(columns))
            .take(self.rows())
            .map(move |row| &mut row[..columns])
    }
}

/// What labels stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Legend<'a> {
    pub(crate) layer: &'a Layer,
    pub(crate) cells: &'a [Cell],
    /// The time for each of `cells`.
    pub(crate) times: Values<'a>,
}

/// The label of each sample of a tile, row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Labels<'a> {
    All(Label),
    Each(&'a [Label]),
    /// Each sample's label is its own index.
    Own,
}

/// Room for one member of every region in a legend.
#[derive(Debug, Default)]
pub(crate) struct Palette {
    ids: Vec<i64>,
    numbers: Vec<f64>,
    sites: Vec<Option<Site>>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn of_ids(ids: &'a mut [i64], stride: usize) -> Self {
        Self { ids: Some(ids), stride, ..Self::default() }
    }

    pub(crate) fn of_planes(planes: RegionPlanes<'a>, at: Samples<'_>) -> Self {
        Self { planes, stride: Tile::whole(at, 0).columns(), ..Self::default() }
    }

    /// Whether anything is wanted that depends on which region a sample is in.
    pub(crate) fn wants_owners(&self) -> bool {
        let RegionPlanes { id, random, site_x, site_y, site_z, .. } = &self.planes;
        self.ids.is_some()
            || self.sites.is_some()
            || [id, random, site_x, site_y, site_z].iter().any(|plane| plane.is_some())
    }

    /// Writes the members that depend on the region alone.
    pub(crate) fn paint(
        &mut self,
        tile: &Tile<'_>,
        labels: Labels<'_>,
        legend: Legend<'_>,
        palette: &mut Palette,
    ) {
        let (brush, layer) = (Brush { tile, labels, legend }, legend.layer);
        if let Some(plane) = &mut self.ids {
            brush.paint(plane, &mut palette.ids, NO_REGION, |cell, _| layer.id(cell));
        }
        if let Some(plane) = &mut self.sites {
            brush.paint(plane, &mut palette.sites, None, |cell, t| Some(layer.site(cell, t)));
        }
        let RegionPlanes { id, random, site_x, site_y, site_z, .. } = &mut self.planes;
        if let Some(plane) = id {
            brush.paint(plane, &mut palette.numbers, NO_REGION as f64, |cell, _| layer.id(cell) as f64);
        }
        if let Some(plane) = random {
            brush.paint(plane, &mut palette.numbers, f64::NAN, |cell, _| layer.random(cell));
        }
        for (axis, plane) in [site_x, site_y, site_z].into_iter().enumerate() {
            if let Some(plane) = plane {
                brush.paint(plane, &mut palette.numbers, f64::NAN, |cell, t| layer.position(cell, t)[axis]);
            }
        }
    }
}

struct Brush<'a> {
    tile: &'a Tile<'a>,
    labels: Labels<'a>,
    legend: Legend<'a>,
}

impl Brush<'_> {
    fn paint<T: Copy>(&self, plane: &mut [T], values: &mut Vec<T>, none: T, member: impl Fn(Cell, f64) -> T) {
        let Legend { cells, times, .. } = self.legend;
        let value = |label: usize| {
            if cells[label][0] == NO_CELL { none } else { member(cells[label], times.get(label)) }
        };
        let (rows, columns) = (self.tile.rows_of(plane), self.tile.columns());
        match self.labels {
            Labels::All(label) => {
                let value = value(label as usize);
                rows.for_each(|row| row.fill(value));
            }
            Labels::Own => {
                for (number, row) in rows.enumerate() {
                    row.iter_mut().zip(number * columns..).for_each(|(out, label)| *out = value(label));
                }
            }
            Labels::Each(labels) => {
                values.clear();
                values.extend((0..cells.len()).map(value));
                for (row, labels) in rows.zip(labels.chunks(columns)) {
                    row.iter_mut().zip(labels).for_each(|(out, &label)| *out = values[label as usize]);
                }
            }
        }
    }
}
