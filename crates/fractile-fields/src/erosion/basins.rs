//! Drainage basins: for each node, the mouth or the sink that its water reaches.
//!
//! A node's water is followed only until it joins a stream. That stream came from a node of the layer above,
//! whose basin is known there. So a basin is named after the node at which it ends, in the coarsest layer that has it.

use super::cascade::{Cascade, Land, Pyramid};
use super::interpolation::Interpolation;
use super::model::{Layer, TOP_LAYER};
use super::nodes::{APRON, STREAM, owner_of};
use crate::NO_REGION;
use crate::context::Tile;
use crate::tiles::area::{Area, SINK, STEPS};
use crate::tiles::spots::Run;

/// How far water is followed in the top layer: four times `size`. A river that goes on has no basin.
const TOP_STEPS: usize = 128;

/// How far it is followed in a finer layer. Water that has met no stream by then takes the basin of the coarse node where it is.
const FINER_STEPS: usize = 16;

#[derive(Debug)]
pub(super) struct BasinTile {
    area: Area,
    ids: Vec<i64>,
}

impl Tile for BasinTile {
    fn heap_bytes(&self) -> usize {
        size_of_val(&self.ids[..])
    }
}

pub(super) struct BasinIds;

impl BasinIds {
    /// Writes the id at the samples of one tile. Each has that of its nearest node.
    pub(super) fn sample(cascade: &Cascade<'_>, layer: u32, square: Area, runs: &[Run<'_>], out: &mut [f64]) {
        let (tile, nodes) = (cascade.tile(&Self, layer, square), cascade.tile(&Land, layer, square));
        for spot in runs.iter().flat_map(Run::spots) {
            let nearest = Interpolation::new(tile.area, &spot).nearest();
            if nodes.surface[nearest] > cascade.model.sea
                && !nodes.input[nearest].is_nan()
                && tile.ids[nearest] != NO_REGION
            {
                out[spot.sample] = tile.ids[nearest] as f64;
            }
        }
    }
}

impl Pyramid for BasinIds {
    type Tile = BasinTile;

    fn kind(&self) -> u64 {
        2
    }

    fn first_layer(&self) -> u32 {
        TOP_LAYER
    }

    fn parents_needed(&self, _: &Layer<'_>, square: Area) -> Area {
        square.grown(APRON + FINER_STEPS + 1).parents().grown(1)
    }

    fn compute(&self, cascade: &Cascade<'_>, layer: u32, square: Area, parents: &[&BasinTile]) -> BasinTile {
        let (wanted, is_top) = (square.grown(APRON), parents.is_empty());
        let steps = if is_top { TOP_STEPS } else { FINER_STEPS };
        let (nodes, names) = (cascade.nodes_of(layer, wanted.grown(steps)), cascade.model.layer(layer));
        let above = self.parents_needed(&cascade.model.layer(layer), square);
        let mut inherited = vec![NO_REGION; above.len()];
        parents
            .iter()
            .for_each(|tile| above.copy(&mut inherited, tile.area, &tile.ids, above.overlap(tile.area)));

        let basin = |start: [i64; 2]| {
            let mut node = start;
            for _ in 0..=steps {
                let index = nodes.area.index(node);
                let is_in_sea = nodes.surface[index] <= cascade.model.sea;
                if !is_top && !is_in_sea && nodes.flags[index] & STREAM != 0 {
                    return inherited[above.index(owner_of(node, nodes.flags[index]))];
                }
                if is_in_sea || nodes.receiver[index] == SINK {
                    return names.id(node);
                }
                let [east, north] = STEPS[usize::from(nodes.receiver[index])];
                node = [node[0] + i64::from(east), node[1] + i64::from(north)];
            }
            inherited[above.index(node.map(|at| at >> 1))]
        };
        let rows = wanted.corner[1]..wanted.end()[1];
        let ids =
            rows.flat_map(|y| (wanted.corner[0]..wanted.end()[0]).map(move |x| [x, y])).map(basin).collect();
        BasinTile { area: wanted, ids }
    }
}
