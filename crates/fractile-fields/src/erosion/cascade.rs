//! The tiles of every layer. Each is computed from tiles of the layer above, and kept in the tile cache.

use std::cell::RefCell;
use std::sync::Arc;

use super::inputs::Reader;
use super::model::{Layer, Model, TOP_LAYER};
use super::nodes::{APRON, Nodes};
use super::refine::{Refiner, parents_needed};
use super::top::top_layer;
use crate::context::{Context, Tile, TileKey};
use crate::engine::Samples;
use crate::tiles::area::{Area, SINK};
use crate::tiles::spots::{Run, TiledLattice};

thread_local! {
    /// Those that are not at work. There are several when the input of one erosion holds another.
    static IDLE_REFINERS: RefCell<Vec<Refiner>> = const { RefCell::new(Vec::new()) };
}

/// A kind of tile that is computed from tiles of its own kind in the layer above.
pub(super) trait Pyramid {
    type Tile: Tile;

    /// Tells its tiles from all others of the same square.
    fn kind(&self) -> u64;

    /// The nodes along a side of its tiles.
    fn side(&self, model: &Model, layer: u32) -> usize {
        model.side_of_tiles(layer)
    }

    /// The layer whose tiles have no parents.
    fn first_layer(&self) -> u32;

    /// The nodes of the layer above that the tile of a square is computed from.
    fn parents_needed(&self, layer: &Layer<'_>, square: Area) -> Area;

    /// `parents` cover all that [`parents_needed`](Self::parents_needed) names.
    fn compute(&self, cascade: &Cascade<'_>, layer: u32, square: Area, parents: &[&Self::Tile])
    -> Self::Tile;
}

/// A layer, cut into tiles with this many nodes along a side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub(super) layer: u32,
    pub(super) side: usize,
}

impl Model {
    pub(super) fn land_tiling(&self, layer: u32) -> Tiling {
        Tiling { layer, side: self.side_of_tiles(layer) }
    }

    /// As [`TiledLattice::for_each_tile`].
    pub(super) fn for_each_tile(
        &self,
        Tiling { layer, side }: Tiling,
        at: Samples<'_>,
        context: &Context,
        visit: &mut dyn FnMut(&Cascade<'_>, Area, &[Run<'_>]),
    ) {
        let periods = self.periods.map(|period| period.map(|period| period.length));
        let lattice = TiledLattice {
            cell: self.cell(layer),
            side,
            apron: APRON as i32,
            periods,
            moves: self.reads_time(),
        };
        lattice.for_each_tile(at, &mut |time, square, runs| {
            visit(&Cascade { model: self, time, context }, square, runs);
        });
    }

    /// If no input moves, all times share their tiles.
    pub(super) fn cascade<'a>(&'a self, time: f64, context: &'a Context) -> Cascade<'a> {
        Cascade { model: self, time: if self.reads_time() { time } else { 0.0 }, context }
    }
}

/// One erosion at one time, as one request sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cascade<'a> {
    pub(super) model: &'a Model,
    pub(super) time: f64,
    pub(super) context: &'a Context,
}

impl Cascade<'_> {
    pub(super) fn key(&self, kind: u64, layer: u32, square: Area) -> TileKey {
        TileKey {
            generator: self.model.id,
            variant: [self.time.to_bits(), kind],
            layer,
            corner: square.corner,
        }
    }

    /// The tile of each square, with its apron.
    ///
    /// The parents of all missing tiles are fetched together, and held until those are done. So no tile
    /// is computed twice in one call, even if the cache keeps nothing.
    pub(super) fn tiles<P: Pyramid>(&self, pyramid: &P, layer: u32, squares: &[Area]) -> Vec<Arc<P::Tile>> {
        let key = |square: Area| self.key(pyramid.kind(), layer, square);
        let cached: Vec<_> = squares.iter().map(|&square| self.context.cached_tile(&key(square))).collect();
        let own_layer = self.model.layer(layer);
        let parents_of = |square: Area| {
            pyramid.parents_needed(&own_layer, square).tiles(pyramid.side(self.model, layer - 1))
        };

        let mut parent_squares = Vec::new();
        if layer > pyramid.first_layer() {
            let missing = squares.iter().zip(&cached).filter(|(_, tile)| tile.is_none());
            parent_squares.extend(missing.flat_map(|(&square, _)| parents_of(square)));
            parent_squares.sort_unstable_by_key(|square| square.corner);
            parent_squares.dedup();
        }
        let parents = if parent_squares.is_empty() {
            Vec::new()
        } else {
            self.tiles(pyramid, layer - 1, &parent_squares)
        };

        let compute = |square: Area| {
            let needed = pyramid.parents_needed(&own_layer, square);
            let own =
                parent_squares.iter().zip(&parents).filter(|(parent, _)| parent.overlap(needed).len() > 0);
            let own: Vec<&P::Tile> = own.map(|(_, tile)| &**tile).collect();
            pyramid.compute(self, layer, square, &own)
        };
        let tile = |(&square, cached): (&Area, Option<_>)| {
            cached.unwrap_or_else(|| self.context.tile(key(square), || compute(square)))
        };
        squares.iter().zip(cached).map(tile).collect()
    }

    pub(super) fn tile<P: Pyramid>(&self, pyramid: &P, layer: u32, square: Area) -> Arc<P::Tile> {
        self.tiles(pyramid, layer, &[square]).remove(0)
    }

    /// The nodes of any area, put together from tiles.
    pub(super) fn nodes_of(&self, layer: u32, area: Area) -> Nodes {
        let mut nodes = Nodes::default();
        let tiles =
            self.tiles(&Land, layer, &area.tiles(self.model.side_of_tiles(layer)).collect::<Vec<_>>());
        nodes.assemble(area, &tiles.iter().map(|tile| &**tile).collect::<Vec<_>>());
        nodes
    }
}

/// The eroded land itself.
pub(super) struct Land;

impl Pyramid for Land {
    type Tile = Nodes;

    fn kind(&self) -> u64 {
        0
    }

    fn first_layer(&self) -> u32 {
        TOP_LAYER
    }

    fn parents_needed(&self, layer: &Layer<'_>, square: Area) -> Area {
        parents_needed(layer, square)
    }

    fn compute(&self, cascade: &Cascade<'_>, layer: u32, square: Area, parents: &[&Nodes]) -> Nodes {
        let reader =
            Reader { layer: cascade.model.layer(layer), time: cascade.time, context: cascade.context };
        if cascade.context.should_stop() {
            // Nothing of a stopped request is kept or used, so any land will do.
            let mut blank = Nodes::default();
            blank.reset(square.grown(APRON));
            blank.receiver.fill(SINK);
            return blank;
        }
        if layer == TOP_LAYER {
            return top_layer(&reader, square.grown(APRON));
        }
        let mut refiner = IDLE_REFINERS.with_borrow_mut(Vec::pop).unwrap_or_default();
        let nodes = refiner.refine(&reader, square, parents);
        IDLE_REFINERS.with_borrow_mut(|idle| idle.push(refiner));
        nodes
    }
}
