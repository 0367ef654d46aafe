//! The part of a partition's border quadtree that one request has visited.
//!
//! The tiles themselves are in the tile cache, which all threads share. A search visits the same
//! few tiles thousands of times, so each request links those that it has opened by plain indices,
//! and goes to the cache only once for each.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::segment::Segment;
use super::tile::{BorderTile, BorderTileBuilder, TILE_SIDE, TilePlace, tile_width};
use super::trace::CELL_RADIUS;
use crate::context::{Context, GeneratorId, TileKey};
use crate::regions::partition::stack::LayerStack;

/// The index starts again once it has this many nodes. It keeps its tiles alive whether or not the
/// cache does, so this bounds the memory of one request at about 4 MB.
const MAX_NODES: usize = 1 << 12;

/// One partition's border, at one depth and time, and where its tiles are kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border<'a> {
    pub(in crate::regions::partition) stack: LayerStack<'a>,
    pub(crate) generator: GeneratorId,
    pub(crate) context: &'a Context,
}

impl Border<'_> {
    fn key(&self, place: TilePlace) -> TileKey {
        let LayerStack { tree, level, depth, .. } = self.stack;
        // Listed sites may move. Each position of theirs has its own tree, with its own serial number.
        let variant = [tree.map_or(0, |tree| tree.serial), (level as u64) << 32 | depth as u64];
        TileKey { generator: self.generator, variant, layer: place.layer as u32, corner: place.corner }
    }
}

/// One tile of the quadtree, which may not have been fetched yet.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) place: TilePlace,
    pub(super) contents: Contents,
    /// The index of the tile that lists this one. A root has none.
    parent: Option<usize>,
}

/// What lies below a [`Node`].
#[derive(Clone, Debug)]
pub(super) enum Contents {
    /// The node's tile has not been fetched yet.
    Unopened,
    /// The indices of the nodes for its quarters.
    Quarters(Range<usize>),
    /// The index of its tile, for [`BorderIndex::segments`].
    Segments(usize),
}

/// The nodes that one request has seen, and the tiles of those that it has opened.
#[derive(Debug, Default)]
pub(super) struct BorderIndex {
    pub(super) nodes: Vec<Node>,
    tiles: Vec<Arc<BorderTile>>,
    /// The node of each root, by its corner.
    roots: FxHashMap<[i64; 2], usize>,
    builder: BorderTileBuilder,
}

impl BorderIndex {
    /// Lets go of every tile, and keeps the index's own memory for the next request.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.tiles.clear();
        self.roots.clear();
    }

    /// Clears the index if it is full, and says whether it did. All indices are then out of date.
    pub(super) fn clear_if_full(&mut self) -> bool {
        let is_full = self.nodes.len() > MAX_NODES;
        if is_full {
            self.clear();
        }
        is_full
    }

    pub(super) fn segments(&self, tile: usize) -> &[Segment] {
        &self.tiles[tile].segments
    }

    /// Replaces `out` with the roots whose segments can come within `reach` of a box.
    pub(super) fn roots_near(
        &mut self,
        stack: LayerStack<'_>,
        bounds: [f64; 4],
        reach: f64,
        out: &mut Vec<usize>,
    ) {
        let layer = stack.first_layer();
        let margin = reach + 2.0 * CELL_RADIUS * stack.cell_width(layer);
        let root = |position: f64| (position / tile_width(stack, layer)).floor() as i64;
        out.clear();
        for row in root(bounds[1] - margin)..=root(bounds[3] + margin) {
            for column in root(bounds[0] - margin)..=root(bounds[2] + margin) {
                let corner = [column * TILE_SIDE as i64, row * TILE_SIDE as i64];
                out.push(*self.roots.entry(corner).or_insert_with(|| {
                    let place = TilePlace::root(stack, corner);
                    self.nodes.push(Node { place, contents: Contents::Unopened, parent: None });
                    self.nodes.len() - 1
                }));
            }
        }
    }

    /// Fetches a node's tile, adds nodes for its quarters, and shrinks its bounds to the tile's.
    #[inline(never)]
    pub(super) fn open(&mut self, border: &Border<'_>, node: usize) {
        let Node { place, parent, .. } = self.nodes[node];
        let parent = parent.map(|parent| &*self.tiles[parent]);
        let tile = border.context.tile(border.key(place), || self.builder.build(border.stack, place, parent));

        let tile_index = self.tiles.len();
        let first_quarter = self.nodes.len();
        let unopened =
            |&place: &TilePlace| Node { place, contents: Contents::Unopened, parent: Some(tile_index) };
        self.nodes.extend(tile.quarters.iter().map(unopened));
        self.nodes[node].place.bounds = tile.bounds;
        self.nodes[node].contents = if tile.quarters.is_empty() {
            Contents::Segments(tile_index)
        } else {
            Contents::Quarters(first_quarter..self.nodes.len())
        };
        self.tiles.push(tile);
    }
}
