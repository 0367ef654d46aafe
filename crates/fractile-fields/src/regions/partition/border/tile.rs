//! One node of the quadtree that holds a partition's border.
//!
//! A tile covers 8x8 cells of one layer. A tile of the finest layer holds the border's segments.
//! Any other lists those of its four quarters that the border may cross, each of which is a tile
//! of the next layer. Tiles never change, and are kept in the tile cache.

use super::segment::Segment;
use super::trace::{CELL_RADIUS, Tracer};
use crate::context::Tile;
use crate::regions::partition::cell_rect::{APRON, CellRect};
use crate::regions::partition::refine::WindowBuilder;
use crate::regions::partition::stack::LayerStack;
use crate::regions::partition::window::{LabelWindow, MIXED};
use crate::regions::plane::{bounds_of, union};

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
    pub(super) fn root(stack: LayerStack<'_>, corner: [i64; 2]) -> Self {
        let layer = stack.first_layer();
        let last = corner.map(|cell| cell + TILE_SIDE as i64 - 1);
        Self { layer, corner, bounds: bounds_of_cells(stack, layer, corner, last) }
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
    window: LabelWindow,
}

impl Tile for BorderTile {
    fn heap_bytes(&self) -> usize {
        let LabelWindow { labels, contested, .. } = &self.window;
        let window = size_of_val(&labels[..]) + size_of_val(&contested[..]);
        size_of_val(&self.segments[..]) + size_of_val(&self.quarters[..]) + window
    }
}

/// Computes tiles, in memory that it uses again. A tile gets exact copies of what it keeps.
#[derive(Debug, Default)]
pub(super) struct BorderTileBuilder {
    windows: WindowBuilder,
    tracer: Tracer,
    window: LabelWindow,
    segments: Vec<Segment>,
    quarters: Vec<TilePlace>,
}

impl BorderTileBuilder {
    /// `parent` is the tile that lists `place` among its quarters, or `None` for a root.
    #[inline(never)]
    pub(super) fn build(
        &mut self,
        stack: LayerStack<'_>,
        place: TilePlace,
        parent: Option<&BorderTile>,
    ) -> BorderTile {
        let TilePlace { layer, corner, .. } = place;
        let rect = CellRect {
            corner: corner.map(|cell| cell - APRON as i64),
            width: WINDOW_SIDE,
            height: WINDOW_SIDE,
        };
        match parent {
            Some(parent) => self.windows.refine(stack, layer, &parent.window, rect, &mut self.window),
            None => self.windows.start(stack, rect, &mut self.window),
        }
        let is_leaf = layer == stack.depth || corner.iter().any(|cell| cell.abs() >= LAST_SPLIT_CELL);
        if is_leaf { self.leaf(stack, layer) } else { self.branch(stack, layer, corner) }
    }

    fn leaf(&mut self, stack: LayerStack<'_>, layer: usize) -> BorderTile {
        self.segments.clear();
        self.tracer.trace(&stack.layers[layer], stack.tree, &self.window, &mut self.segments);
        self.segments.iter_mut().for_each(|segment| segment.magnify(stack.cell_width(layer)));
        let bounds = bounds_of(self.segments.iter().flat_map(Segment::ends));
        BorderTile { bounds, segments: self.segments.clone(), ..BorderTile::default() }
    }

    /// A quarter is listed if it has a cell whose surroundings lie in more than one region.
    fn branch(&mut self, stack: LayerStack<'_>, layer: usize, [x, y]: [i64; 2]) -> BorderTile {
        const HALF: usize = TILE_SIDE / 2;
        let agreed = self.windows.agreement.of_squares(&self.window, 2 * APRON + 1);
        self.quarters.clear();
        for [left, bottom] in [[0, 0], [HALF, 0], [0, HALF], [HALF, HALF]] {
            // These have one bit for each column, and each row, that holds such a cell.
            let mut columns = 0_u32;
            let mut rows = 0_u32;
            for row in bottom..bottom + HALF {
                for column in left..left + HALF {
                    let is_mixed = u32::from(agreed[row * WINDOW_SIDE + column] == MIXED);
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
                    bounds: bounds_of_cells(stack, layer, low, high),
                });
            }
        }
        BorderTile {
            bounds: union(self.quarters.iter().map(|quarter| quarter.bounds)),
            segments: Vec::new(),
            quarters: self.quarters.clone(),
            window: if self.quarters.is_empty() { LabelWindow::default() } else { self.window.clone() },
        }
    }
}

/// The width of a border tile of `layer`.
pub(super) fn tile_width(stack: LayerStack<'_>, layer: usize) -> f64 {
    TILE_SIDE as f64 * stack.cell_width(layer)
}

/// A box around the Voronoi cells of all the finest sites in some cells of a layer.
fn bounds_of_cells(stack: LayerStack<'_>, layer: usize, low: [i64; 2], high: [i64; 2]) -> [f64; 4] {
    // Far from the origin, the Voronoi cells are those of a coarser layer, and their ends are rounded.
    let farthest = (low[0].abs().max(low[1].abs()) + TILE_SIDE as i64) as f64 * stack.cell_width(layer);
    let margin = CELL_RADIUS + 2.0 * farthest / LAST_SPLIT_CELL as f64;
    let side = |cell: i64, outwards: f64| cell as f64 * stack.cell_width(layer) + outwards * margin;
    [side(low[0], -1.0), side(low[1], -1.0), side(high[0] + 1, 1.0), side(high[1] + 1, 1.0)]
}
