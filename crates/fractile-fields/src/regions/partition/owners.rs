//! The region of each sample of a tile, whether a grid or scattered points.
//!
//! Windows of labels are refined over the tile's bounding box for as long as they have not many more
//! cells than it has samples. Most samples then lie where the cells around them agree. The rest
//! climb from the finest layer as far as the last window. A large grid is quartered on the way down.

use std::cell::RefCell;

use super::climb::PARTY;
use super::stack::{Party, Stack};
use super::window::{APRON, Area, Window, Workshop, list_mixed};
use crate::points::Values;
use crate::regions::canvas::{Canvas, Label, Labels, Legend, Palette};
use crate::regions::kernel::Samples;
use crate::regions::tile::Tile;

use crate::regions::ruler::{NO_CELL, Readings, extent};
use crate::regions::site::Cell;
use crate::simd::MAX_LANES;

/// The side of a tile: its windows fit the first two levels of cache, and its apron is thin.
const TILE: usize = 128;

/// A large grid is taken in blocks of this side. Where a block has so few regions that listing them
/// costs nothing, it is quartered down to leaves, with windows of a bounded size on the way.
const BLOCK: usize = 512;
const FEW_REGIONS: usize = 14 * 14;
const LEAF: usize = 64;
const SHARED_CELLS: usize = 24 * 24;

/// Listed sites are compared in f64, which is too coarse for a window's reasoning past this cell.
const SHARP_CELLS: i64 = 1 << 44;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) workshop: Workshop,
    pub(super) window: Window,
    spare: Window,
    /// Kept for their memory.
    spares: Vec<Window>,
    readings: [Readings; 2],
    /// What the labels stand for.
    pub(super) cells: Vec<Cell>,
    labels: Vec<Label>,
    undecided: Vec<u32>,
    columns: Vec<u32>,
    palette: Palette,
}

thread_local! {
    pub(super) static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A window with more cells than this would take longer than its tile's samples do to climb.
fn most_cells(tile: &Tile<'_>) -> usize {
    tile.len() * 3 / 2
}

impl Stack<'_> {
    pub(super) fn paint(self, whole: Tile<'_>, canvas: &mut Canvas<'_>, scratch: &mut Scratch) {
        let is_grid = matches!(whole.at, Samples::Axes(_)) && whole.len() > LEAF * LEAF;
        for block in whole.pieces(if is_grid { BLOCK } else { TILE }) {
            if is_grid
                && let Some(layer) = self.descend_over(&block, SHARED_CELLS, scratch)
                && scratch.cells.len() <= FEW_REGIONS
            {
                self.divide(&block, layer, canvas, scratch);
                continue;
            }
            for tile in block.pieces(TILE) {
                let layer = self.descend_over(&tile, most_cells(&tile), scratch);
                self.finish(&tile, layer, canvas, scratch);
            }
        }
    }

    /// Paints a part of a grid, given a window in `layer`. Its quarters go on from that window, and only
    /// those that a border crosses get far.
    fn divide(self, tile: &Tile<'_>, layer: usize, canvas: &mut Canvas<'_>, scratch: &mut Scratch) {
        if tile.len() <= LEAF * LEAF || scratch.window.sole_label().is_some() {
            return self.finish(tile, Some(layer), canvas, scratch);
        }
        let mut shared = scratch.spares.pop().unwrap_or_default();
        std::mem::swap(&mut shared, &mut scratch.window);
        for quarter in tile.halves().iter().flat_map(Tile::halves) {
            scratch.window.copy(&shared);
            let most = if quarter.len() <= LEAF * LEAF { most_cells(&quarter) } else { SHARED_CELLS };
            let [low, high] = self.bounds(&quarter, scratch).expect("the whole's samples all had cells");
            let layer = self.refine(layer, low, high, most, scratch);
            self.divide(&quarter, layer, canvas, scratch);
        }
        scratch.spares.push(shared);
    }

    /// Paints a tile whose samples were the last to be read, given a window in `layer` if there is one.
    fn finish(self, tile: &Tile<'_>, layer: Option<usize>, canvas: &mut Canvas<'_>, scratch: &mut Scratch) {
        let labels = match layer {
            Some(layer) => match scratch.window.sole_label() {
                Some(label) => Labels::All(label),
                None => {
                    self.look_up(tile, layer, scratch);
                    Labels::Each(&scratch.labels[..tile.len()])
                }
            },
            None => {
                scratch.cells.clear();
                scratch.undecided.clear();
                scratch.undecided.extend(0..tile.len() as u32);
                let Scratch { workshop, undecided, cells, .. } = scratch;
                self.climb(tile, undecided, self.level, workshop, |samples, party| {
                    cells.extend((0..samples.len()).map(|climber| party.cell(climber)));
                });
                Labels::Own
            }
        };
        let legend =
            Legend { naming: self.naming(self.level), cells: &scratch.cells, times: Values::Same(self.t) };
        canvas.paint(tile.frame(), labels, legend, &mut scratch.palette);
    }

    /// [`Self::descend`] over the tile's bounding box, if every sample has a cell.
    fn descend_over(self, tile: &Tile<'_>, most: usize, scratch: &mut Scratch) -> Option<usize> {
        Area::around([0; 2], [0; 2], most)?;
        let [low, high] = self.bounds(tile, scratch)?;
        self.descend(low, high, most, scratch)
    }

    /// Reads the samples, and gives the least and the greatest of their finest cells if all have one.
    fn bounds(self, tile: &Tile<'_>, scratch: &mut Scratch) -> Option<[[i64; 2]; 2]> {
        let [x, y] = [0, 1].map(|axis| {
            let readings = &mut scratch.readings[axis];
            self.layers[self.depth].rulers[axis].read_all(tile.axes()[axis], readings);
            dispatch!(_simd => extent(&readings.cells))
        });
        (x[0] != NO_CELL && y[0] != NO_CELL).then_some([[x[0], y[0]], [x[1], y[1]]])
    }

    /// Refines `scratch.window` around the finest cells from `low` to `high`, until it has one label,
    /// or would have more than `most` cells, or is in the finest layer. Returns its layer.
    pub(super) fn descend(
        self,
        low: [i64; 2],
        high: [i64; 2],
        most: usize,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let Scratch { workshop, window, cells, .. } = scratch;
        workshop.start(self, self.area(self.first_layer(), low, high, most)?, window);
        cells.clear();
        cells.extend(window.area.cells());
        Some(self.refine(self.first_layer(), low, high, most, scratch))
    }

    /// [`Self::descend`], from a window in `layer` that is there already.
    fn refine(
        self,
        mut layer: usize,
        low: [i64; 2],
        high: [i64; 2],
        most: usize,
        scratch: &mut Scratch,
    ) -> usize {
        let Scratch { workshop, window, spare, .. } = scratch;
        while layer < self.depth && window.sole_label().is_none() {
            let Some(area) = self.area(layer + 1, low, high, most) else { break };
            workshop.refine(self, layer + 1, window, area, spare);
            std::mem::swap(window, spare);
            layer += 1;
        }
        layer
    }

    /// The window of `layer` around the finest cells from `low` to `high`, if it can be used.
    fn area(self, layer: usize, low: [i64; 2], high: [i64; 2], most: usize) -> Option<Area> {
        let [low, high] = [low, high].map(|corner| corner.map(|cell| cell >> (self.depth - layer)));
        let blurred = self.tree.is_some() && low.iter().chain(&high).any(|cell| cell.abs() > SHARP_CELLS);
        Area::around(low, high, most).filter(|_| !blurred)
    }

    /// Sets `scratch.labels`, given a window in `layer`.
    fn look_up(self, tile: &Tile<'_>, layer: usize, scratch: &mut Scratch) {
        let Scratch { workshop, window, readings: [x, y], labels, undecided, columns, .. } = scratch;
        // In the finest layer only the nearest site matters, and that is within two cells.
        let radius = if layer == self.depth { 2 } else { APRON };
        workshop.agree(window, 2 * radius + 1);
        let (area, agreed, shift) = (window.area, &workshop.agreed[..], self.depth - layer);
        let offset = |cell: i64, axis: usize| ((cell >> shift) - area.corner[axis]) as usize - radius;
        labels.resize(labels.len().max(tile.len() + MAX_LANES), 0);
        labels[tile.len()..][..MAX_LANES].fill(0);
        if let Samples::Points(_) = tile.at {
            for (label, (&x, &y)) in labels.iter_mut().zip(x.cells.iter().zip(&y.cells)) {
                *label = agreed[offset(y, 1) * area.width + offset(x, 0)];
            }
        } else {
            columns.clear();
            columns.extend(x.cells.iter().map(|&x| offset(x, 0) as u32));
            let width = columns.len();
            let in_step = columns.iter().zip(columns[0]..).all(|(&column, next)| column == next);
            for (row, &cell) in y.cells.iter().enumerate() {
                let (agreed, start) = (&agreed[offset(cell, 1) * area.width..], row * width);
                if in_step {
                    labels[start..start + width].copy_from_slice(&agreed[columns[0] as usize..][..width]);
                } else if row > 0 && y.cells[row - 1] >> shift == cell >> shift {
                    labels.copy_within(start - width..start, start);
                } else {
                    let row = labels[start..].iter_mut().zip(&*columns);
                    row.for_each(|(label, &column)| *label = agreed[column as usize]);
                }
            }
        }
        undecided.resize(undecided.len().max(labels.len()), 0);
        let count = dispatch!(simd => list_mixed(simd, labels, tile.len(), undecided));
        self.climb(tile, &undecided[..count], layer, workshop, |samples, party| {
            party.copy_labels(window, samples, labels);
        });
    }

    /// Takes these samples of a tile, which are in order, up to layer `top` a party at a time.
    fn climb(
        self,
        tile: &Tile<'_>,
        samples: &[u32],
        top: usize,
        workshop: &mut Workshop,
        mut arrive: impl FnMut(&[u32], &mut Party),
    ) {
        let ([all_x, all_y], Workshop { party, positions: [x, y], .. }) = (tile.axes(), workshop);
        // Multiplying by this and shifting divides by the width, exactly for a tile's few samples.
        let reciprocal = (1_u64 << 32).div_ceil(all_x.len() as u64);
        let row = |sample: u32| ((u64::from(sample) * reciprocal) >> 32) as usize;
        for samples in samples.chunks(PARTY) {
            x.clear();
            y.clear();
            x.extend(samples.iter().map(|&sample| all_x[sample as usize - row(sample) * all_x.len()]));
            match tile.at {
                Samples::Points(_) => y.extend(samples.iter().map(|&sample| all_y[sample as usize])),
                Samples::Axes(_) => y.extend(samples.iter().map(|&sample| all_y[row(sample)])),
            }
            self.find_ancestors([x, y], top, party);
            arrive(samples, party);
        }
    }
}
