//! The points that a blend weighs: the sites of a lattice of their own, each with the region that owns it.

use super::territory::Territory;
use crate::Points;
use crate::hash::Kind;
use crate::lattice::Wrap;
use crate::regions::canvas::Label;
use crate::regions::layer::{Layer, Placement};
use crate::regions::ruler::{FRACTION_BITS, ONE, Ruler};
use crate::regions::site::{Cell, NOWHERE};

/// The width, in cells. More would follow the border more closely, at a cost that is its square.
const CELLS_IN_WIDTH: f64 = 3.0;

/// Enough to hide the lattice, and little enough to keep the points evenly spread.
const JITTER: f32 = 0.5;

/// The scattered points of a box of cells, row by row and then slice by slice.
#[derive(Debug, Default)]
pub(super) struct Window {
    pub(super) corner: Cell,
    pub(super) sides: [usize; 3],
    pub(super) fixed: Vec<[u32; 3]>,
    positions: [Vec<f64>; 3],
    owners: Vec<Cell>,
    pub(super) distinct: Vec<(i64, Cell)>,
    pub(super) labels: Vec<Label>,
}

/// One request.
pub(super) struct Mixer<'a> {
    pub(super) regions: &'a dyn Territory,
    pub(super) points: Layer,
    /// How many cells the width reaches along each axis.
    pub(super) radii: [i64; 3],
    /// From fixed point to widths.
    pub(super) scales: [f32; 3],
}

/// Columns, rows and slices of a window.
pub(super) type Box3 = [std::ops::Range<usize>; 3];

impl Window {
    /// Places the points and finds their regions, which are labelled from `first` in order of rank. The
    /// copies that a period makes are in order of place.
    pub(super) fn scatter(&mut self, mixer: &Mixer<'_>, t: f64, pixel: f64, first: Label) {
        let [columns, rows, slices] = self.sides;
        self.fixed.clear();
        self.positions.iter_mut().for_each(Vec::clear);
        for steps in
            (0..slices).flat_map(|z| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, z])))
        {
            let cell = [0, 1, 2].map(|axis| self.corner[axis] + steps[axis] as i64);
            let place = mixer.points.place_one(cell, 0.0);
            self.fixed.push([0, 1, 2].map(|axis| (cell[axis] as u32) << FRACTION_BITS | place[axis]));
            for (axis, positions) in self.positions.iter_mut().enumerate() {
                positions.push(mixer.points.rulers[axis].position(cell[axis], place[axis]));
            }
        }
        let [x, y, z] = &self.positions;
        self.owners.resize(x.len(), NOWHERE);
        let points = Points::new(x, y).z(z).time(t).pixel(pixel);
        mixer.regions.find_owners(points, &mut self.owners);
        let key = |[x, y, z]: Cell| (mixer.regions.rank([x, y, z]), [z, y, x]);
        self.distinct.clear();
        self.distinct.extend(self.owners.chunk_by(|a, b| a == b).map(|run| key(run[0])));
        self.distinct.sort_unstable();
        self.distinct.dedup();
        self.labels.clear();
        for run in self.owners.chunk_by(|a, b| a == b) {
            let own = key(run[0]);
            let label = first + self.distinct.partition_point(|other| *other < own) as Label;
            self.labels.extend(std::iter::repeat_n(label, run.len()));
        }
    }

    /// The indices of each row of a box.
    #[inline(always)]
    pub(super) fn rows(
        &self,
        [columns, rows, slices]: &Box3,
    ) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let ([width, depth, _], columns, rows) = (self.sides, columns.clone(), rows.clone());
        let starts =
            slices.clone().flat_map(move |slice| rows.clone().map(move |row| (slice * depth + row) * width));
        starts.map(move |start| start + columns.start..start + columns.end)
    }

    #[inline(always)]
    pub(super) fn sole_label(&self, cells: &Box3) -> Option<Label> {
        let first = self.labels[self.rows(cells).next()?.start];
        self.rows(cells).all(|row| self.labels[row].iter().all(|&label| label == first)).then_some(first)
    }
}

impl<'a> Mixer<'a> {
    pub(super) fn new(regions: &'a dyn Territory, width: f64) -> Self {
        let (dims, spacing) = (regions.dims(), width / CELLS_IN_WIDTH);
        let rulers = [0, 1, 2].map(|axis| {
            let wrap = regions.wrap(axis).filter(|_| axis < dims);
            Ruler::new(
                spacing,
                wrap.map(|wrap| Wrap { cells: (wrap.length / spacing).ceil() as i64, ..wrap }),
            )
        });
        // A period makes cells up to a quarter smaller. An axis that is not used has no extent.
        let radius = |axis: usize| CELLS_IN_WIDTH as i64 + i64::from(rulers[axis].wrap.is_some());
        let radii = [0, 1, 2].map(|axis| if axis < dims { radius(axis) } else { 0 });
        let scales = [0, 1, 2]
            .map(|axis| if axis < dims { (rulers[axis].size / width) as f32 / ONE as f32 } else { 0.0 });
        let points = Layer::new(
            regions.seed(),
            Kind::Blend,
            0,
            rulers,
            Placement { dims, jitter: JITTER, drift: 0.0 },
        );
        Self { regions, points, radii, scales }
    }
}
