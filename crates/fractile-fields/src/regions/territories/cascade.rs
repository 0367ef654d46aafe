//! The tiles of every level and layer.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::capitals::Capital;
use super::model::Model;
use super::patch::Patch;
use crate::context::{Context, TileKey};
use crate::regions::border_distance::{Crossings, Distances, with_overlap};
use crate::tiles::area::Area;

/// Some territories at one time, while the tile of some samples is fetched.
pub(super) struct Cascade<'a> {
    pub(super) model: &'a Model,
    pub(super) time: f64,
    pub(super) context: &'a Context,
    /// Every tile that has been used. So none is computed twice, even if the cache keeps nothing.
    held: RefCell<HashMap<TileKey, Arc<Patch>>>,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(model: &'a Model, time: f64, context: &'a Context) -> Self {
        Self { model, time: if model.reads_time() { time } else { 0.0 }, context, held: RefCell::default() }
    }

    fn key(&self, level: u32, layer: u32, square: Area, is_distance: bool) -> TileKey {
        let variant = [self.time.to_bits(), u64::from(2 * level + u32::from(is_distance))];
        TileKey { generator: self.model.id, variant, layer, corner: square.corner }
    }

    /// The owners of a square and of its overlap.
    pub(super) fn tile(&self, level: u32, layer: u32, square: Area) -> Arc<Patch> {
        let (key, area) = (self.key(level, layer, square, false), with_overlap(square));
        if let Some(tile) = self.held.borrow().get(&key) {
            return tile.clone();
        }
        let tile = self.context.tile(key, || {
            if self.context.should_stop() {
                // Nothing of a stopped request is kept or used, so any owners will do.
                Patch::uniform(area, Capital::NONE)
            } else if layer == self.model.top + level {
                self.grow(level, area)
            } else {
                self.refine(level, layer, area)
            }
        });
        self.held.borrow_mut().insert(key, tile.clone());
        tile
    }

    /// The owners of any area, with a label for each node.
    pub(super) fn patch(&self, level: u32, layer: u32, area: Area) -> Patch {
        self.patch_with(level, layer, area, &[])
    }

    /// The same, with labels for some `others` too.
    pub(super) fn patch_with(&self, level: u32, layer: u32, area: Area, others: &[Capital]) -> Patch {
        let tiles: Vec<_> = area
            .tiles(self.model.side_of_tiles(level, layer))
            .map(|square| self.tile(level, layer, square))
            .collect();
        Patch::assemble(area, &tiles.iter().map(|tile| &**tile).collect::<Vec<_>>(), others)
    }

    /// The distances to the nearest border, up to `reach` cells.
    pub(super) fn distances(&self, level: u32, layer: u32, square: Area, reach: usize) -> Arc<Distances> {
        self.context.tile(self.key(level, layer, square, true), || {
            let crossings = |other: Area| match &self.tile(level, layer, other).labels[..] {
                [_] => (other, Crossings::default()),
                labels => (other, Crossings::between(other, labels)),
            };
            let around: Vec<_> = Distances::squares_needed(square, reach).map(crossings).collect();
            Distances::measure(
                square,
                reach,
                &around.iter().map(|(other, crossings)| (*other, crossings)).collect::<Vec<_>>(),
            )
        })
    }
}
