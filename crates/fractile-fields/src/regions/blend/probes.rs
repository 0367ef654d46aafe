//! The points that a blend weighs. They are the sites of a lattice of their own, each labelled with the
//! region that owns it.

use std::ops::Range;

use super::blendable::Blendable;
use crate::Points;
use crate::generator::{IndexSet, RoundingRanges};
use crate::hash::Kind;
use crate::lattice::Wrap;
use crate::regions::label::Label;
use crate::regions::lattice::{FRACTION_BITS, LatticeAxis, Layer, ONE_CELL, Placement};
use crate::regions::site::{Cell, NOWHERE};

/// How many cells of probes fit in the blend's width. More would follow a border more closely, at a cost
/// that grows as the square of this number.
const CELLS_IN_WIDTH: f64 = 3.0;

/// This is enough jitter to hide the lattice, and little enough to keep the probes evenly spread.
const JITTER: f32 = 0.5;

/// The endless lattice of probes, for some regions and one width.
pub(super) struct ProbeLattice<'a> {
    pub(super) regions: &'a dyn Blendable,
    pub(super) layer: Layer,
    /// How many cells the width reaches along each axis. It is 0 along an axis that is not used.
    pub(super) radii: [i64; 3],
    /// What a fixed-point length is multiplied by to be measured in widths. It is 0 along an axis that is
    /// not used.
    pub(super) scales: [f32; 3],
}

impl<'a> ProbeLattice<'a> {
    pub(super) fn new(regions: &'a dyn Blendable, width: f64) -> Self {
        let dims = regions.dims();
        let spacing = width / CELLS_IN_WIDTH;
        let mut axes = [LatticeAxis::new(spacing, None); 3];
        let mut radii = [0; 3];
        let mut scales = [0.0; 3];
        for axis in 0..dims {
            radii[axis] = CELLS_IN_WIDTH as i64;
            if let Some(Wrap { length, .. }) = regions.wrap(axis) {
                // Whole cells must fill the period. That makes them up to a quarter smaller, so the width
                // reaches one more.
                axes[axis] =
                    LatticeAxis::new(spacing, Some(Wrap { length, cells: (length / spacing).ceil() as i64 }));
                radii[axis] += 1;
            }
            scales[axis] = (axes[axis].size / width) as f32 / ONE_CELL as f32;
        }
        let layer =
            Layer::new(regions.seed(), Kind::Blend, 0, axes, Placement { dims, jitter: JITTER, drift: 0.0 });
        Self { regions, layer, radii, scales }
    }
}

/// The indices of the `ranges` within which a blend's weights may change. They depend on a sample only through its place on
/// the lattice of probes.
pub(crate) fn unsteady_weights(regions: &dyn Blendable, width: f64, ranges: RoundingRanges<'_>) -> IndexSet {
    if regions.check_width(width).is_err() {
        return IndexSet::MAX;
    }
    ProbeLattice::new(regions, width).layer.axes[ranges.axis].unsteady(ranges.ends)
}

/// Some of the columns, rows and slices of a [`ProbeBox`].
pub(super) type ProbeRanges = [Range<usize>; 3];

/// The probes of a box of cells. They are stored along x first, then y and then z.
#[derive(Debug, Default)]
pub(super) struct ProbeBox {
    pub(super) corner: Cell,
    /// The number of cells along each axis.
    pub(super) sides: [usize; 3],
    /// The x, y and z of each probe in fixed point, with the low bits of its cell above the fraction.
    pub(super) fixed: Vec<[u32; 3]>,
    /// The region of each probe.
    pub(super) labels: Vec<Label>,
    /// The world x, y and z of the probes.
    positions: [Vec<f64>; 3],
    owners: Vec<Cell>,
    /// Each region that owns a probe, once, in the order of their labels.
    regions: Vec<RegionKey>,
    /// The answers that [`Self::sole_label`] gave last. The rows of a grid ask it the same, one after another.
    recent: Vec<(ProbeRanges, Option<Label>)>,
}

/// Puts regions in order of their [sort keys](Blendable::sort_key). The copies that a period makes of one
/// region share a sort key, and are in order of z, y and x.
type RegionKey = (i64, [i64; 3]);

impl ProbeBox {
    /// Places the probes of the box and finds their regions, which get the labels from `first_label` on.
    pub(super) fn fill(&mut self, lattice: &ProbeLattice<'_>, t: f64, pixel: f64, first_label: Label) {
        self.recent.clear();
        self.place(&lattice.layer);
        let [x, y, z] = &self.positions;
        self.owners.resize(x.len(), NOWHERE);
        lattice.regions.find_owners(Points::new(x, y).z(z).time(t).pixel(pixel), &mut self.owners);

        // Neighbouring probes mostly share a region, so they are taken in runs.
        let key = |[x, y, z]: Cell| (lattice.regions.sort_key([x, y, z]), [z, y, x]);
        self.regions.clear();
        self.regions.extend(self.owners.chunk_by(|a, b| a == b).map(|run| key(run[0])));
        self.regions.sort_unstable();
        self.regions.dedup();
        self.labels.clear();
        for run in self.owners.chunk_by(|a, b| a == b) {
            let own = key(run[0]);
            let label = first_label + self.regions.partition_point(|other| *other < own) as Label;
            self.labels.extend(std::iter::repeat_n(label, run.len()));
        }
    }

    fn place(&mut self, layer: &Layer) {
        let [columns, rows, slices] = self.sides;
        self.fixed.clear();
        self.positions.iter_mut().for_each(Vec::clear);
        for slice in 0..slices as i64 {
            for row in 0..rows as i64 {
                for column in 0..columns as i64 {
                    let cell = [self.corner[0] + column, self.corner[1] + row, self.corner[2] + slice];
                    let mut fixed = layer.place_site(cell, 0.0);
                    for axis in 0..3 {
                        self.positions[axis].push(layer.axes[axis].position(cell[axis], fixed[axis]));
                        fixed[axis] |= (cell[axis] as u32) << FRACTION_BITS;
                    }
                    self.fixed.push(fixed);
                }
            }
        }
    }

    /// The region that each label of the box names, in order.
    pub(super) fn regions(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.regions.iter().map(|&(_, [z, y, x])| [x, y, z])
    }

    /// The indices of the probes in one row of `ranges`.
    #[inline(always)]
    pub(super) fn row(&self, ranges: &ProbeRanges, row: usize, slice: usize) -> Range<usize> {
        let start = (slice * self.sides[1] + row) * self.sides[0];
        start + ranges[0].start..start + ranges[0].end
    }

    /// The label that all the probes in `ranges` have, if there is one.
    pub(super) fn sole_label(&mut self, ranges: &ProbeRanges) -> Option<Label> {
        /// A row of a block has no more runs than this, unless its samples are far apart.
        const REMEMBERED: usize = 8;
        if let Some(&(_, label)) = self.recent.iter().rfind(|(known, _)| known == ranges) {
            return label;
        }
        if self.recent.len() == REMEMBERED {
            self.recent.clear();
        }
        let label = self.find_sole_label(ranges);
        self.recent.push((ranges.clone(), label));
        label
    }

    fn find_sole_label(&self, ranges: &ProbeRanges) -> Option<Label> {
        let first = self.labels[self.row(ranges, ranges[1].start, ranges[2].start).start];
        for slice in ranges[2].clone() {
            for row in ranges[1].clone() {
                if self.labels[self.row(ranges, row, slice)].iter().any(|&label| label != first) {
                    return None;
                }
            }
        }
        Some(first)
    }
}
