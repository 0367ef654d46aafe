//! One node of the quadtree that holds a partition's border.
//!
//! A tile covers 8x8 cells of one layer. A tile of the finest layer holds the border's segments.
//! Any other lists those of its four quarters that the border may cross, each of which is a tile
//! of the next layer. Tiles never change, and are kept in the tile cache.
//!
//! Lengths here are in cells of the finest layer.

use super::border::{CELL_RADIUS, Segment, Tracer};
use super::stack::Stack;
use super::window::{APRON, Area, MIXED, Window, Workshop};
use crate::context::Tile;
use crate::regions::bounds::{bounds_of, union};

/// The cells along one side of a tile.
pub(super) const TILE_SIDE: usize = 8;

/// The cells along one side of the window of labels that a tile is computed from.
const WINDOW_SIDE: usize = TILE_SIDE + 2 * APRON;

/// Past this cell, f64 can hardly tell the sites of a finer layer apart, so the border is traced here.
const LAST_SPLIT_CELL: i64 = 1 << 48;

/// Where a tile lies. This much is known before the tile is computed.
#[derive(Clone, Copy, Debug)]
pub(super) struct TilePlace {
    pub(super) layer: usize,
    /// Its south-west cell.
    pub(super) corner: [i64; 2],
    /// A box that holds all the segments in it and below it.
    pub(super) bounds: [f64; 4],
}

impl TilePlace {
    /// The tile of the coarsest layer that starts at `corner`.
    pub(super) fn root(stack: Stack<'_>, corner: [i64; 2]) -> Self {
        let layer = stack.first_layer();
        let last = corner.map(|cell| cell + TILE_SIDE as i64 - 1);
        Self { layer, corner, bounds: stack.bounds_of_cells(layer, corner, last) }
    }
}

/// A tile has segments or quarters, never both. It has neither if no border comes near it.
#[derive(Debug, Default)]
pub(super) struct BorderTile {
    /// A box that holds all the segments in it and below it, tighter than that of its [`TilePlace`].
    pub(super) bounds: [f64; 4],
    pub(super) segments: Vec<Segment>,
    pub(super) quarters: Vec<TilePlace>,
    /// The region of each site in and around the tile, from which its quarters are computed.
    window: Window,
}

impl Tile for BorderTile {
    fn heap_bytes(&self) -> usize {
        let Window { labels, shared, .. } = &self.window;
        let window = size_of_val(&labels[..]) + size_of_val(&shared[..]);
        size_of_val(&self.segments[..]) + size_of_val(&self.quarters[..]) + window
    }
}

/// Computes tiles, in memory that it uses again. A tile gets exact copies of what it keeps.
#[derive(Debug, Default)]
pub(super) struct BorderTileBuilder {
    workshop: Workshop,
    tracer: Tracer,
    window: Window,
    segments: Vec<Segment>,
    quarters: Vec<TilePlace>,
}

impl BorderTileBuilder {
    /// `parent` is the tile that lists `place` among its quarters, or `None` for a root.
    #[inline(never)]
    pub(super) fn build(
        &mut self,
        stack: Stack<'_>,
        place: TilePlace,
        parent: Option<&BorderTile>,
    ) -> BorderTile {
        let TilePlace { layer, corner, .. } = place;
        let area =
            Area { corner: corner.map(|cell| cell - APRON as i64), width: WINDOW_SIDE, height: WINDOW_SIDE };
        match parent {
            Some(parent) => self.workshop.refine(stack, layer, &parent.window, area, &mut self.window),
            None => self.workshop.start(stack, area, &mut self.window),
        }
        let is_leaf = layer == stack.depth || corner.iter().any(|cell| cell.abs() >= LAST_SPLIT_CELL);
        if is_leaf { self.leaf(stack, layer) } else { self.branch(stack, layer, corner) }
    }

    fn leaf(&mut self, stack: Stack<'_>, layer: usize) -> BorderTile {
        self.segments.clear();
        self.tracer.trace(&stack.layers[layer], stack.tree, &self.window, &mut self.segments);
        self.segments.iter_mut().for_each(|segment| segment.magnify(stack.cell_width(layer)));
        let ends = |&Segment { start: [x, y], along: [dx, dy], .. }: &Segment| [[x, y], [x + dx, y + dy]];
        let bounds = bounds_of(self.segments.iter().flat_map(ends));
        BorderTile { bounds, segments: self.segments.clone(), ..BorderTile::default() }
    }

    /// A quarter is listed if it has a cell whose surroundings lie in more than one region.
    fn branch(&mut self, stack: Stack<'_>, layer: usize, [x, y]: [i64; 2]) -> BorderTile {
        const HALF: usize = TILE_SIDE / 2;
        self.workshop.agree(&self.window, 2 * APRON + 1);
        self.quarters.clear();
        for [left, bottom] in [[0, 0], [HALF, 0], [0, HALF], [HALF, HALF]] {
            // These have one bit for each column, and each row, that holds such a cell.
            let mut columns = 0_u32;
            let mut rows = 0_u32;
            for row in bottom..bottom + HALF {
                for column in left..left + HALF {
                    let is_mixed = u32::from(self.workshop.agreed[row * WINDOW_SIDE + column] == MIXED);
                    columns |= is_mixed << column;
                    rows |= is_mixed << row;
                }
            }
            if columns != 0 {
                let low = [x + i64::from(columns.trailing_zeros()), y + i64::from(rows.trailing_zeros())];
                let high = [x + i64::from(columns.ilog2()), y + i64::from(rows.ilog2())];
                self.quarters.push(TilePlace {
                    layer: layer + 1,
                    corner: [2 * (x + left as i64), 2 * (y + bottom as i64)],
                    bounds: stack.bounds_of_cells(layer, low, high),
                });
            }
        }
        BorderTile {
            bounds: union(self.quarters.iter().map(|quarter| quarter.bounds)),
            segments: Vec::new(),
            quarters: self.quarters.clone(),
            window: if self.quarters.is_empty() { Window::default() } else { self.window.clone() },
        }
    }
}

impl Stack<'_> {
    /// The width of a cell of `layer`, in cells of the finest layer.
    pub(super) fn cell_width(self, layer: usize) -> f64 {
        (1_u64 << (self.depth - layer)) as f64
    }

    /// The width of a border tile of `layer`, in cells of the finest layer.
    pub(super) fn tile_width(self, layer: usize) -> f64 {
        TILE_SIDE as f64 * self.cell_width(layer)
    }

    /// A box around the Voronoi cells of all the finest sites in some cells of a layer.
    fn bounds_of_cells(self, layer: usize, low: [i64; 2], high: [i64; 2]) -> [f64; 4] {
        // Far from the origin, the Voronoi cells are those of a coarser layer, and their ends are rounded.
        let farthest = (low[0].abs().max(low[1].abs()) + TILE_SIDE as i64) as f64 * self.cell_width(layer);
        let margin = CELL_RADIUS + 2.0 * farthest / LAST_SPLIT_CELL as f64;
        let side = |cell: i64, outwards: f64| cell as f64 * self.cell_width(layer) + outwards * margin;
        [side(low[0], -1.0), side(low[1], -1.0), side(high[0] + 1, 1.0), side(high[1] + 1, 1.0)]
    }
}
