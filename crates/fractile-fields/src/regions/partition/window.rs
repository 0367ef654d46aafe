//! The regions of every site in a rectangle of cells, worked out from coarse layers to fine.
//!
//! Along each axis, the parents of children `2q - 1` and `2q` are among cells `q - 2 ..= q + 1`:
//!
//! ```text
//! layer above   |  q-2  |  q-1  |   q   |  q+1  |
//! this layer                |2q-1|2q |
//! ```
//!
//! Where those 4x4 cells agree, the children take their label without a search, so the work follows
//! the borders. Repeating the rule, whatever lies in a cell descends from the 7x7 cells around it.

use fearless_simd::prelude::*;

use super::climb::PARTY;
use super::listed::mark_shared;
use super::stack::{Party, Stack};
use crate::regions::canvas::{LISTED, Label};
use crate::regions::site::{Cell, row_of};
use crate::simd::{MAX_LANES, U32s, lane_numbers};

/// The ancestors of whatever lies in a cell are within this many cells of it.
pub(super) const APRON: usize = 3;

/// In place of a label: more than one region.
pub(super) const MIXED: Label = Label::MAX;

/// Lets whole vectors run past the end of a window.
const SLACK: usize = 2 * MAX_LANES;

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Area {
    pub(super) corner: [i64; 2],
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Area {
    /// The cells from `low` to `high` inclusive and an apron, unless there are more than `most`.
    pub(super) fn around(low: [i64; 2], high: [i64; 2], most: usize) -> Option<Self> {
        let side =
            |axis: usize| usize::try_from(high[axis].abs_diff(low[axis])).ok()?.checked_add(1 + 2 * APRON);
        let (width, height) = (side(0)?, side(1)?);
        (width.checked_mul(height)? <= most).then(|| Self {
            corner: low.map(|low| low - APRON as i64),
            width,
            height,
        })
    }

    pub(super) fn without_apron(self) -> Self {
        let corner = self.corner.map(|cell| cell + APRON as i64);
        Self { corner, width: self.width - 2 * APRON, height: self.height - 2 * APRON }
    }

    /// Whether any of the cells from `low` to `high` inclusive is in the area.
    pub(super) fn overlaps(&self, low: Cell, high: Cell) -> bool {
        let sides = [self.width as i64, self.height as i64];
        (0..2).all(|axis| high[axis] >= self.corner[axis] && low[axis] < self.corner[axis] + sides[axis])
    }

    pub(super) fn len(&self) -> usize {
        self.width * self.height
    }

    #[inline(always)]
    pub(super) fn index(&self, [x, y, _]: Cell) -> usize {
        (y - self.corner[1]) as usize * self.width + (x - self.corner[0]) as usize
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let [x, y] = self.corner;
        (y..y + self.height as i64).flat_map(move |y| (x..x + self.width as i64).map(move |x| [x, y, 0]))
    }
}

/// The label of the site in each cell of an area, row by row from the south-west.
#[derive(Clone, Debug, Default)]
pub(super) struct Window {
    pub(super) area: Area,
    pub(super) labels: Vec<Label>,
    /// The indices of cells that also hold a listed site, of another region.
    pub(super) shared: Vec<u32>,
}

/// Room to work in.
#[derive(Debug, Default)]
pub(super) struct Workshop {
    pub(super) party: Party,
    /// Where a party starts from.
    pub(super) positions: [Vec<f64>; 2],
    /// The result of [`Self::agree`].
    pub(super) agreed: Vec<Label>,
    /// The same for columns of cells.
    upright: Vec<Label>,
    undecided: Vec<u32>,
}

impl Window {
    /// Becomes the same as `other`, in the memory that it has.
    pub(super) fn copy(&mut self, other: &Self) {
        let len = other.area.len() + SLACK;
        self.labels.resize(self.labels.len().max(len), MIXED);
        self.labels[..len].copy_from_slice(&other.labels[..len]);
        self.shared.clone_from(&other.shared);
        self.area = other.area;
    }

    /// The label of a site that is in the window, or listed.
    #[inline(always)]
    pub(super) fn label(&self, cell: Cell) -> Label {
        row_of(cell).map_or_else(|| self.labels[self.area.index(cell)], |row| LISTED | row)
    }

    /// The label that every site has, if there is one.
    pub(super) fn sole_label(&self) -> Option<Label> {
        let first = self.labels[0];
        let differs = |run: &[Label]| run.iter().fold(0, |bits, label| bits | (label ^ first)) != 0;
        (self.shared.is_empty() && !self.labels[..self.area.len()].chunks(64).any(differs)).then_some(first)
    }
}

impl Workshop {
    /// Sets `agreed`, for each cell, to the label of the square of `side` cells that has
    /// that cell as its south-west corner, or to [`MIXED`].
    pub(super) fn agree(&mut self, window: &Window, side: usize) {
        let (len, width) = (window.area.len(), window.area.width);
        for plane in [&mut self.agreed, &mut self.upright] {
            plane.resize(plane.len().max(len + 2 * SLACK), MIXED);
        }
        let mut labels = &window.labels[..];
        if !window.shared.is_empty() {
            self.agreed[..len].copy_from_slice(&labels[..len]);
            window.shared.iter().for_each(|&index| self.agreed[index as usize] = MIXED);
            labels = &self.agreed;
        }
        let len = len - (side - 1) * width;
        dispatch!(simd => merge(simd, labels, side, width, &mut self.upright[..len.next_multiple_of(MAX_LANES)]));
        dispatch!(simd => merge(simd, &self.upright, side, 1, &mut self.agreed[..len.next_multiple_of(MAX_LANES)]));
    }

    /// Labels `area` of the stack's [first layer](Stack::first_layer). A lattice site that is a
    /// region of its own is labelled by its index.
    pub(super) fn start(&mut self, stack: Stack<'_>, area: Area, window: &mut Window) {
        let layer = &stack.layers[stack.first_layer()];
        window.area = area;
        window.labels.clear();
        match stack.tree {
            Some(tree) if stack.level == 0 => window.labels.extend(area.cells().map(|cell| {
                let [x, y, _] = layer.position(cell, 0.0);
                LISTED | self.party.escort.nearest(tree, [x, y]).row
            })),
            _ => window.labels.extend(0..area.len() as Label),
        }
        window.labels.resize(area.len() + SLACK, 0);
        mark_shared(stack.tree, layer, window);
    }

    /// Labels `area` of `layer` in `child`, given a window of the layer above that holds all of its
    /// parents.
    pub(super) fn refine(
        &mut self,
        stack: Stack<'_>,
        layer: usize,
        parent: &Window,
        area: Area,
        child: &mut Window,
    ) {
        self.agree(parent, 4);
        child.area = area;
        child.labels.resize(child.labels.len().max(area.len() + SLACK), MIXED);
        self.undecided.resize(self.undecided.len().max(area.len() + SLACK), 0);
        let count = dispatch!(simd => self.inherit(simd, parent.area, child));
        for cells in self.undecided[..count].chunks(PARTY) {
            stack.find_parents(layer, area, cells, &mut self.party);
            self.party.copy_labels(parent, cells, &mut child.labels);
        }
        mark_shared(stack.tree, &stack.layers[layer], child);
    }

    /// Hands the agreed labels down, and lists the children that got none. Returns their number.
    #[inline(always)]
    fn inherit<S: Simd>(&mut self, simd: S, above: Area, child: &mut Window) -> usize {
        let (lanes, area) = (U32s::<S>::LEN, child.area);
        let first_parent = |child: i64| ((child + 1) >> 1) - 2;
        let starts_even = usize::from(area.corner[0] & 1 == 0);
        for row in 0..area.height {
            let from =
                above.index([first_parent(area.corner[0]), first_parent(area.corner[1] + row as i64), 0]);
            for column in (0..area.width).step_by(2 * lanes) {
                let parents = &self.agreed[from + column / 2..];
                let these = U32s::<S>::from_slice(simd, &parents[..lanes]);
                let next = U32s::<S>::from_slice(simd, &parents[starts_even..][..lanes]);
                let out = &mut child.labels[row * area.width + column..][..2 * lanes];
                these.zip_low(next).store_slice(&mut out[..lanes]);
                these.zip_high(next).store_slice(&mut out[lanes..]);
            }
        }
        child.labels[area.len()..][..SLACK].fill(0);
        list_mixed(simd, &child.labels, area.len(), &mut self.undecided)
    }
}

/// Writes the indices of the first `len` labels that are [`MIXED`] to `out`, and counts them. Both
/// slices have room for a whole vector more, which is not mixed.
#[inline(always)]
pub(super) fn list_mixed<S: Simd>(simd: S, labels: &[Label], len: usize, out: &mut [u32]) -> usize {
    let (lanes, mut count) = (U32s::<S>::LEN, 0);
    for at in (0..len).step_by(lanes) {
        let mixed = U32s::<S>::from_slice(simd, &labels[at..at + lanes]).simd_eq(MIXED);
        if mixed.any_true() {
            (lane_numbers(simd) + at as u32).compress(mixed).store_slice(&mut out[count..count + lanes]);
            count += mixed.to_bitmask().count_ones() as usize;
        }
    }
    count
}

/// Keeps each label that the next `count - 1`, `shift` apart, are the same as.
#[inline(always)]
fn merge<S: Simd>(simd: S, labels: &[Label], count: usize, shift: usize, out: &mut [Label]) {
    let (lanes, mixed) = (U32s::<S>::LEN, U32s::<S>::splat(simd, MIXED));
    for (at, out) in (0..).step_by(lanes).zip(out.chunks_exact_mut(lanes)) {
        let here = U32s::<S>::from_slice(simd, &labels[at..][..lanes]);
        let mut differences = U32s::<S>::splat(simd, 0);
        for step in 1..count {
            differences |= here ^ U32s::<S>::from_slice(simd, &labels[at + step * shift..][..lanes]);
        }
        differences.simd_eq(0).select(here, mixed).store_slice(out);
    }
}
