//! A partition's border, in quadtrees that are opened only as searches come near.
//!
//! A patch is 8x8 cells of one layer. Patches are remembered from one request to the next, but they
//! are a function of the partition alone. Lengths here are in finest cells.

use std::collections::HashMap;
use std::ops::Range;

use super::border::{CELL_RADIUS, Segment, Tracer};
use super::stack::Stack;
use super::window::{APRON, Area, MIXED, Window, Workshop};
use crate::regions::bounds::{bounds_of, union};

const PATCH: usize = 8;
const WINDOW: usize = PATCH + 2 * APRON;

/// An atlas is full once it holds this many patches, which take about 20 MB.
const MAX_PATCHES: usize = 1 << 15;

/// Past this cell, f64 can hardly tell the sites of a finer layer apart, so the border is traced here.
const LAST_SPLIT_CELL: i64 = 1 << 48;

#[derive(Debug)]
pub(super) struct Patch {
    /// Holds all the segments below it.
    pub(super) bounds: [f64; 4],
    pub(super) contents: Contents,
    pub(super) layer: usize,
    corner: [i64; 2],
    /// The window of the patch above. A root has none.
    above: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Unopened,
    Patches(Range<usize>),
    Segments(Range<usize>),
}

/// What is known of one partition's border.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub(super) patches: Vec<Patch>,
    pub(super) segments: Vec<Segment>,
    roots: HashMap<[i64; 2], usize>,
    /// The first `windows_used` belong to patches. The others are kept for their memory.
    windows: Vec<Window>,
    windows_used: usize,
}

/// Room to open patches in.
#[derive(Debug, Default)]
pub(super) struct Opener {
    workshop: Workshop,
    tracer: Tracer,
}

impl Stack<'_> {
    /// In finest cells.
    pub(super) fn cell_width(self, layer: usize) -> f64 {
        (1_u64 << (self.depth - layer)) as f64
    }

    pub(super) fn patch_width(self, layer: usize) -> f64 {
        PATCH as f64 * self.cell_width(layer)
    }

    /// A box around the Voronoi cells of all the finest sites in some cells of a layer.
    fn bounds_of_cells(self, layer: usize, low: [i64; 2], high: [i64; 2]) -> [f64; 4] {
        // Far from the origin, the Voronoi cells are those of a coarser layer, and their ends are rounded.
        let farthest = (low[0].abs().max(low[1].abs()) + PATCH as i64) as f64 * self.cell_width(layer);
        let margin = CELL_RADIUS + 2.0 * farthest / LAST_SPLIT_CELL as f64;
        let side = |cell: i64, outwards: f64| cell as f64 * self.cell_width(layer) + outwards * margin;
        [side(low[0], -1.0), side(low[1], -1.0), side(high[0] + 1, 1.0), side(high[1] + 1, 1.0)]
    }
}

impl Atlas {
    /// Forgets everything if there is too much, and says whether it did.
    pub(super) fn make_room(&mut self) -> bool {
        let full = self.patches.len() > MAX_PATCHES;
        if full {
            self.patches.clear();
            self.segments.clear();
            self.roots.clear();
            self.windows_used = 0;
        }
        full
    }

    /// Replaces `out` with the roots whose segments can come within `reach` of a box.
    pub(super) fn roots_near(
        &mut self,
        stack: Stack<'_>,
        bounds: [f64; 4],
        reach: f64,
        out: &mut Vec<usize>,
    ) {
        let layer = stack.first_layer();
        let margin = reach + 2.0 * CELL_RADIUS * stack.cell_width(layer);
        let root = |position: f64| (position / stack.patch_width(layer)).floor() as i64;
        out.clear();
        for row in root(bounds[1] - margin)..=root(bounds[3] + margin) {
            for column in root(bounds[0] - margin)..=root(bounds[2] + margin) {
                let corner = [column * PATCH as i64, row * PATCH as i64];
                out.push(*self.roots.entry(corner).or_insert_with(|| {
                    let bounds =
                        stack.bounds_of_cells(layer, corner, corner.map(|cell| cell + PATCH as i64 - 1));
                    self.patches.push(Patch {
                        bounds,
                        contents: Contents::Unopened,
                        layer,
                        corner,
                        above: None,
                    });
                    self.patches.len() - 1
                }));
            }
        }
    }

    /// Works out a patch's contents, and draws its bounds in around them.
    #[inline(never)]
    pub(super) fn open(&mut self, stack: Stack<'_>, index: usize, Opener { workshop, tracer }: &mut Opener) {
        let Patch { corner, layer, above, .. } = self.patches[index];
        let area = Area { corner: corner.map(|cell| cell - APRON as i64), width: WINDOW, height: WINDOW };
        self.windows.resize_with(self.windows.len().max(self.windows_used + 1), Window::default);
        let (earlier, later) = self.windows.split_at_mut(self.windows_used);
        let window = &mut later[0];
        match above {
            Some(above) => workshop.refine(stack, layer, &earlier[above], area, window),
            None => workshop.start(stack, area, window),
        }
        let is_leaf = layer == stack.depth || corner.iter().any(|cell| cell.abs() >= LAST_SPLIT_CELL);
        let (bounds, contents) = if is_leaf {
            let first = self.segments.len();
            tracer.trace(&stack.layers[layer], stack.tree, window, &mut self.segments);
            self.segments[first..].iter_mut().for_each(|segment| segment.magnify(stack.cell_width(layer)));
            let ends = self.segments[first..]
                .iter()
                .flat_map(|&Segment { start: [x, y], along: [dx, dy], .. }| [[x, y], [x + dx, y + dy]]);
            (bounds_of(ends), Contents::Segments(first..self.segments.len()))
        } else {
            let first = self.patches.len();
            workshop.agree(window, 2 * APRON + 1);
            self.add_quarters(stack, layer, corner, &workshop.agreed);
            let bounds = union(self.patches[first..].iter().map(|patch| patch.bounds));
            (bounds, Contents::Patches(first..self.patches.len()))
        };
        (self.patches[index].bounds, self.patches[index].contents) = (bounds, contents);
    }

    /// Adds a patch of the next layer for each quarter that has cells whose surroundings disagree.
    fn add_quarters(&mut self, stack: Stack<'_>, layer: usize, [x, y]: [i64; 2], agreed: &[u32]) {
        const HALF: usize = PATCH / 2;
        for [left, bottom] in [[0, 0], [HALF, 0], [0, HALF], [HALF, HALF]] {
            // One bit for each column, and each row, that has a mixed cell.
            let (mut columns, mut rows) = (0_u32, 0_u32);
            for row in bottom..bottom + HALF {
                for column in left..left + HALF {
                    let mixed = u32::from(agreed[row * WINDOW + column] == MIXED);
                    (columns, rows) = (columns | mixed << column, rows | mixed << row);
                }
            }
            if columns != 0 {
                let low = [x + i64::from(columns.trailing_zeros()), y + i64::from(rows.trailing_zeros())];
                let high = [x + i64::from(columns.ilog2()), y + i64::from(rows.ilog2())];
                self.patches.push(Patch {
                    bounds: stack.bounds_of_cells(layer, low, high),
                    contents: Contents::Unopened,
                    layer: layer + 1,
                    corner: [2 * (x + left as i64), 2 * (y + bottom as i64)],
                    above: Some(self.windows_used),
                });
            }
        }
        self.windows_used += 1;
    }
}
