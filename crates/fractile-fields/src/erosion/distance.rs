//! The distance to the nearest river of some size.
//!
//! Near a river it is measured to the finest layer's curves. Farther away it comes from a coarser layer,
//! whose cells are a half to a sixth of the distance, so a long reach costs no more than a short one.

use super::cascade::{Cascade, Pyramid};
use super::channels::{CurveIndex, river_curves};
use super::curves::Curve;
use super::interpolation::Interpolation;
use super::model::{Layer, Model, TOP_LAYER, clamp, greater, lesser, mix};
use super::nodes::APRON;
use super::upsample::upsample;
use crate::context::Tile;
use crate::tiles::area::Area;
use crate::tiles::plane::Plane;
use crate::tiles::spots::Run;

/// A layer measures the distance itself up to this many cells, and fades to its parent's over the last one.
const MEASURED_CELLS: f32 = 3.0;

/// A sample does the same up to this many cells.
const SAMPLED_CELLS: f32 = 1.75;

/// A whole view often lies in one tile of land, at this layer and those above it.
const LAST_COARSE_LAYER: u32 = 8;

/// The distances from the nodes of an area, in its cells.
#[derive(Debug)]
pub(super) struct DistanceTile {
    area: Area,
    cells: Vec<f32>,
    /// The input at each node, if it is NaN at any.
    input_with_voids: Option<Plane<f32>>,
}

impl Tile for DistanceTile {
    fn heap_bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + self.input_with_voids.as_ref().map_or(0, Plane::heap_bytes)
    }
}

/// The rivers that drain at least an area, in world units.
#[derive(Clone, Copy, Debug)]
pub(super) struct RiverDistance {
    least: f64,
    pub(super) reach: f64,
    first_layer: u32,
}

impl RiverDistance {
    /// `least` is at least 64 cells of the finest layer.
    pub(super) fn new(model: &Model, least: f64) -> Self {
        let reach = (least.sqrt() / 2.0).min(model.size / 8.0);
        // Here the reach is four to eight cells, and the rivers have all become streams.
        let first_layer =
            (TOP_LAYER..).find(|&layer| 4.0 * model.cell(layer) <= reach * (1.0 + 1e-9)).unwrap_or(TOP_LAYER);
        Self { least, reach, first_layer }
    }

    fn least_cells(&self, model: &Model, layer: u32) -> f32 {
        (self.least / (model.cell(layer) * model.cell(layer))) as f32
    }

    /// Writes the distance at the samples of one tile.
    pub(super) fn sample(
        &self,
        cascade: &Cascade<'_>,
        layer: u32,
        square: Area,
        runs: &[Run<'_>],
        out: &mut [f64],
    ) {
        let (model, tile) = (cascade.model, cascade.tile(self, layer, square));
        // The sign bit tells this kind of tile from that of the distances.
        let index = cascade.context.tile(cascade.key((-self.least).to_bits(), layer, square), || {
            // A curve comes from stream nodes up to five steps from a sample, which is past the apron.
            let margin = 2;
            let mut curves = river_curves(
                &cascade.nodes_of(layer, tile.area.grown(margin)),
                self.least_cells(model, layer),
                model.sea,
            );
            curves.iter_mut().for_each(|curve| curve.place = curve.place.map(|place| place - margin as i32));
            CurveIndex::new(curves, [tile.area.width, tile.area.height], |_| SAMPLED_CELLS)
        });
        for spot in runs.iter().flat_map(Run::spots) {
            let at = Interpolation::new(tile.area, &spot);
            if tile.input_with_voids.as_ref().is_none_or(|input| !at.linear(input).is_nan()) {
                let measure =
                    |least: f32, curve: &Curve| lesser(least, curve.distance(spot.place, spot.fraction));
                let cells = faded(
                    index.near(&spot).fold(SAMPLED_CELLS, measure),
                    SAMPLED_CELLS,
                    at.linear(&tile.cells),
                );
                out[spot.sample] = (f64::from(cells) * model.cell(layer)).min(self.reach);
            }
        }
    }
}

/// `measured` is a distance that stops at `limit`. Over the last cell before that, it fades to a `coarse` one.
#[inline(always)]
fn faded(measured: f32, limit: f32, coarse: f32) -> f32 {
    mix(measured, greater(coarse, limit), clamp(measured - (limit - 1.0), 0.0, 1.0))
}

impl Pyramid for RiverDistance {
    type Tile = DistanceTile;

    fn kind(&self) -> u64 {
        self.least.to_bits()
    }

    /// A tile reads the land a little past its own edges. If it were as large as a tile of land, it would need nine of those.
    fn side(&self, model: &Model, layer: u32) -> usize {
        (model.tile_side / if layer <= LAST_COARSE_LAYER { 4 } else { 2 }).next_multiple_of(4)
    }

    fn first_layer(&self) -> u32 {
        self.first_layer
    }

    fn parents_needed(&self, _: &Layer<'_>, square: Area) -> Area {
        square.grown(APRON).parents().grown(2)
    }

    fn compute(
        &self,
        cascade: &Cascade<'_>,
        layer: u32,
        square: Area,
        parents: &[&DistanceTile],
    ) -> DistanceTile {
        let (model, wanted) = (cascade.model, square.grown(APRON));
        // The first layer measures a little past the reach, so that interpolation rounds off no value short of it.
        let limit =
            if parents.is_empty() { (self.reach / model.cell(layer)) as f32 + 2.0 } else { MEASURED_CELLS };
        let margin = limit as usize + APRON;
        let nodes = cascade.nodes_of(layer, wanted.grown(margin));
        let mut cells = vec![limit; wanted.len()];
        for mut curve in river_curves(&nodes, self.least_cells(model, layer), model.sea) {
            curve.place = curve.place.map(|place| place - margin as i32);
            curve.for_each_node_near([wanted.width, wanted.height], limit, |index, distance, _| {
                cells[index] = lesser(cells[index], distance);
            });
        }
        if !parents.is_empty() {
            let area = self.parents_needed(&cascade.model.layer(layer), square);
            let (mut coarse, mut fine) = (vec![0.0; area.len()], vec![0.0; wanted.len()]);
            parents
                .iter()
                .for_each(|tile| area.copy(&mut coarse, tile.area, &tile.cells, area.overlap(tile.area)));
            upsample(area, &coarse, wanted, &mut fine, &mut Plane::default());
            cells
                .iter_mut()
                .zip(fine)
                .for_each(|(cells, coarse)| *cells = faded(*cells, limit, 2.0 * coarse));
        }
        let has_voids = nodes.input.iter().fold(false, |any, input| any | input.is_nan());
        DistanceTile {
            area: wanted,
            cells,
            input_with_voids: has_voids.then(|| nodes.area.crop(&nodes.input, wanted)),
        }
    }
}
