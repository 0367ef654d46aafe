//! Turns the labels that a search gives its samples into the members that were asked for.

use fearless_simd::prelude::*;

use super::kernel::{RegionPlanes, Samples};
use super::naming::Naming;
use super::ruler::NO_CELL;
use super::site::{Cell, NO_REGION, NOWHERE, Site, listed};
use super::tile::{Frame, Tile};
use crate::context::Context;
use crate::points::Values;
use crate::simd::U32s;

/// Names a region while a tile is worked on: an index into [`Legend::cells`], or [`LISTED`] and a row.
pub(crate) type Label = u32;

pub(crate) const LISTED: Label = 1 << 30;

#[inline(always)]
pub(crate) fn cell_of(label: Label, cells: &[Cell]) -> Cell {
    if label & LISTED == 0 { cells[label as usize] } else { listed(label ^ LISTED) }
}

/// Where results go. Every plane has rows `stride` apart.
#[derive(Debug, Default)]
pub(crate) struct Canvas<'a> {
    pub(crate) ids: Option<&'a mut [i64]>,
    pub(crate) sites: Option<&'a mut [Option<Site>]>,
    pub(crate) cells: Option<&'a mut [Cell]>,
    pub(crate) planes: RegionPlanes<'a>,
    /// Rounded to nearest. Only the lattice's Voronoi diagram writes it, and then nothing else.
    pub(crate) f1_singles: Option<&'a mut [f32]>,
    pub(crate) stride: usize,
    /// Holds the tiles of a partition's border.
    pub(crate) context: &'a Context,
}

/// What labels stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Legend<'a> {
    pub(crate) naming: Naming<'a>,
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
    cells: Vec<Cell>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn of_planes(planes: RegionPlanes<'a>, at: Samples<'_>, context: &'a Context) -> Self {
        Self { planes, context, stride: Tile::whole(at, 0).columns(), ..Self::default() }
    }

    /// Whether anything is wanted that depends on which region a sample is in.
    pub(crate) fn wants_owners(&self) -> bool {
        let RegionPlanes { id, random, site_x, site_y, site_z, .. } = &self.planes;
        let typed = self.ids.is_some() || self.sites.is_some() || self.cells.is_some();
        typed || [id, random, site_x, site_y, site_z].iter().any(|plane| plane.is_some())
    }

    /// Writes the members that depend on the region alone.
    pub(crate) fn paint(
        &mut self,
        frame: Frame,
        labels: Labels<'_>,
        legend: Legend<'_>,
        palette: &mut Palette,
    ) {
        let (brush, naming) = (Brush { frame, labels, legend }, legend.naming);
        if let Some(plane) = &mut self.ids {
            brush.paint(plane, &mut palette.ids, NO_REGION, |cell, _| naming.id(cell));
        }
        if let Some(plane) = &mut self.sites {
            brush.paint(plane, &mut palette.sites, None, |cell, t| Some(naming.site(cell, t)));
        }
        if let Some(plane) = &mut self.cells {
            brush.paint(plane, &mut palette.cells, NOWHERE, |cell, _| cell);
        }
        let RegionPlanes { id, random, site_x, site_y, site_z, .. } = &mut self.planes;
        if let Some(plane) = id {
            brush.paint(plane, &mut palette.numbers, NO_REGION as f64, |cell, _| naming.id(cell) as f64);
        }
        if let Some(plane) = random {
            brush.paint(plane, &mut palette.numbers, f64::NAN, |cell, _| naming.layer.random(cell));
        }
        for (axis, plane) in [site_x, site_y, site_z].into_iter().enumerate() {
            if let Some(plane) = plane {
                brush.paint(plane, &mut palette.numbers, f64::NAN, |cell, t| naming.position(cell, t)[axis]);
            }
        }
    }

    /// Gives every sample of a frame no region.
    pub(crate) fn blank(&mut self, frame: Frame) {
        self.ids.iter_mut().for_each(|plane| frame.fill(plane, NO_REGION));
        self.sites.iter_mut().for_each(|plane| frame.fill(plane, None));
        self.cells.iter_mut().for_each(|plane| frame.fill(plane, NOWHERE));
        self.f1_singles.iter_mut().for_each(|plane| frame.fill(plane, f32::NAN));
        let RegionPlanes { id, random, site_x, site_y, site_z, f1, f2, edge } = &mut self.planes;
        id.iter_mut().for_each(|plane| frame.fill(plane, NO_REGION as f64));
        for plane in [random, site_x, site_y, site_z, f1, f2, edge].into_iter().flatten() {
            frame.fill(plane, f64::NAN);
        }
    }
}

struct Brush<'a> {
    frame: Frame,
    labels: Labels<'a>,
    legend: Legend<'a>,
}

impl Brush<'_> {
    fn paint<T: Paint>(
        &self,
        plane: &mut [T],
        values: &mut Vec<T>,
        none: T,
        member: impl Fn(Cell, f64) -> T,
    ) {
        let Legend { cells, times, naming } = self.legend;
        let value = |label: Label| match cell_of(label, cells) {
            [NO_CELL, ..] => none,
            cell => member(cell, times.get(label as usize)),
        };
        let columns = self.frame.columns;
        match self.labels {
            Labels::All(label) => {
                let value = value(label);
                // Wide stores keep more of a large output's memory on its way.
                dispatch!(_simd => self.frame.fill(plane, value));
            }
            Labels::Own => {
                // Neighbouring samples are often in one region, unless their times differ.
                let (mut last, still) = ((NOWHERE, none), matches!(times, Values::Same(_)));
                for (row, first) in self.frame.rows_of(plane).zip((0..).step_by(columns)) {
                    for ((out, &cell), label) in row.iter_mut().zip(&cells[first..]).zip(first..) {
                        if !still || (0..3).any(|axis| cell[axis] != last.0[axis]) {
                            last = (
                                cell,
                                if cell[0] == NO_CELL { none } else { member(cell, times.get(label)) },
                            );
                        }
                        *out = last.1;
                    }
                }
            }
            Labels::Each(labels)
                if naming.list.is_some() && labels.iter().any(|label| label & LISTED != 0) =>
            {
                let mut last = (labels[0], value(labels[0]));
                for (row, labels) in self.frame.rows_of(plane).zip(labels.chunks(columns)) {
                    for (out, &label) in row.iter_mut().zip(labels) {
                        if label != last.0 {
                            last = (label, value(label));
                        }
                        *out = last.1;
                    }
                }
            }
            Labels::Each(labels) => {
                values.clear();
                values.extend((0..cells.len() as Label).map(value));
                T::spread(self.frame, labels, values, plane);
            }
        }
    }
}

/// What a plane holds for a region.
trait Paint: Copy {
    /// Writes the value of each label.
    fn spread(frame: Frame, labels: &[Label], values: &[Self], plane: &mut [Self]) {
        frame
            .rows_of(plane)
            .zip(labels.chunks(frame.columns))
            .for_each(|(row, labels)| one_by_one(labels, values, row));
    }
}

impl Paint for Option<Site> {}

impl Paint for Cell {}

impl Paint for i64 {
    fn spread(frame: Frame, labels: &[Label], values: &[Self], plane: &mut [Self]) {
        #[inline(always)]
        fn on<S: Simd>(simd: S, frame: Frame, labels: &[Label], values: &[i64], plane: &mut [i64]) {
            spread_lanes::<S, S::i64s>(simd, frame, labels, values, plane);
        }
        dispatch!(simd => on(simd, frame, labels, values, plane));
    }
}

impl Paint for f64 {
    fn spread(frame: Frame, labels: &[Label], values: &[Self], plane: &mut [Self]) {
        #[inline(always)]
        fn on<S: Simd>(simd: S, frame: Frame, labels: &[Label], values: &[f64], plane: &mut [f64]) {
            spread_lanes::<S, S::f64s>(simd, frame, labels, values, plane);
        }
        dispatch!(simd => on(simd, frame, labels, values, plane));
    }
}

#[inline(always)]
fn one_by_one<T: Copy>(labels: &[Label], values: &[T], out: &mut [T]) {
    out.iter_mut().zip(labels).for_each(|(out, &label)| *out = values[label as usize]);
}

/// A vector seldom crosses two borders, so it is usually a blend of the values at its ends.
#[inline(always)]
fn spread_lanes<S: Simd, V: SimdBase<S>>(
    simd: S,
    frame: Frame,
    labels: &[Label],
    values: &[V::Element],
    plane: &mut [V::Element],
) where
    S::mask64s: Select<V>,
{
    let (lanes, whole) = (V::LEN, frame.columns / (2 * V::LEN) * (2 * V::LEN));
    for (row, labels) in frame.rows_of(plane).zip(labels.chunks(frame.columns)) {
        for (out, labels) in row.chunks_exact_mut(2 * lanes).zip(labels.chunks_exact(2 * lanes)) {
            let wide = U32s::<S>::from_slice(simd, labels).widen();
            for (half, wide) in [wide.0, wide.1].into_iter().enumerate() {
                let (labels, out) = (&labels[half * lanes..][..lanes], &mut out[half * lanes..][..lanes]);
                let (first, last) = (labels[0], labels[lanes - 1]);
                let is_first = wide.simd_eq(u64::from(first));
                if (is_first | wide.simd_eq(u64::from(last))).all_true() {
                    is_first
                        .select(V::splat(simd, values[first as usize]), V::splat(simd, values[last as usize]))
                        .store_slice(out);
                } else {
                    one_by_one(labels, values, out);
                }
            }
        }
        one_by_one(&labels[whole..], values, &mut row[whole..]);
    }
}
