//! The heights that a layer inherits: the ground of the layer above, interpolated, with the detail that its own input adds.

use fearless_simd::prelude::*;

use super::inputs::Reader;
use super::lanes::{read, read_or, splat, vector_starts, write};
use super::model::Layer;
use super::nodes::Nodes;
use super::upsample::upsample;
use crate::simd::F32s;
use crate::tiles::plane::Plane;

/// The most that the edge of a stratum is raised or lowered in one layer, in cells.
pub(super) const CLIFF_CELLS: f32 = 0.4;

/// Sediment fills a dip of the input that is up to this many times as deep as the sediment.
pub(super) const DIP_FILLING: f32 = 8.0;

#[derive(Debug, Default)]
pub(super) struct Inheritance {
    pub(super) heights: Plane<f32>,
    /// The input of the layer above, interpolated. What a layer's own input adds to this is its detail.
    coarse_input: Plane<f32>,
    /// How much harder the rock is below the ground than above it. It is empty if there are no strata.
    harder_below: Vec<f32>,
    spare: Plane<f32>,
}

impl Inheritance {
    /// Also sets the input, the hardness and the valley floors of `nodes`. Their ground is left without detail.
    pub(super) fn take(&mut self, reader: &Reader<'_>, parents: &Nodes, nodes: &mut Nodes) {
        let area = nodes.area;
        upsample(parents.area, &parents.ground, area, &mut nodes.ground, &mut self.spare);
        upsample(parents.area, &parents.input, area, self.coarse_input.reset(area.len()), &mut self.spare);
        if !parents.valley_floor.is_empty() {
            upsample(
                parents.area,
                &parents.valley_floor,
                area,
                nodes.valley_floor.reset(area.len()),
                &mut self.spare,
            );
        }
        reader.heights(area, &mut nodes.input, &mut self.spare);
        reader.hardness(area, &nodes.ground, &mut nodes.hardness, &mut self.harder_below);
        dispatch!(large simd => self.add_detail(simd, &reader.layer, nodes));
    }

    #[inline(always)]
    fn add_detail<S: Simd>(&mut self, simd: S, layer: &Layer<'_>, nodes: &mut Nodes) {
        let (ground, input, on_floors) = (&*nodes.ground, &*nodes.input, &mut *nodes.valley_floor);
        let (coarse_input, heights) = (&*self.coarse_input, self.heights.reset(ground.len()));
        let cliff = layer.smoothness.sqrt() * (CLIFF_CELLS * layer.cell);
        // An area's sides are multiples of 4, so no vector overlaps the one before.
        for at in vector_starts(ground.len(), F32s::<S>::LEN) {
            let on_floor = read_or(simd, on_floors, at, 0.0).max(0.0).min(1.0) + 0.0;
            let (ground, coarse_input): (F32s<S>, F32s<S>) =
                (read(simd, ground, at), read(simd, coarse_input, at));
            let detail = read::<S, F32s<S>>(simd, input, at) - coarse_input;
            let is_void = detail.is_nan();

            // Sediment buries the input's detail, except for what sticks out of it.
            let buried = is_void.select(splat(simd, 0.0), ground - coarse_input).max(0.0);
            let detail = is_void.select(splat(simd, 0.0), detail);
            let mut detail = (detail - buried).max(0.0) + (detail + buried * DIP_FILLING).min(0.0);
            // The top of a hard stratum is raised and its foot is lowered, which makes it a cliff between two terraces.
            if !self.harder_below.is_empty() {
                detail += read::<S, F32s<S>>(simd, &self.harder_below, at) * cliff;
            }
            write(ground + (-on_floor + 1.0) * detail, heights, at);
            if !on_floors.is_empty() {
                write(on_floor, on_floors, at);
            }
        }
    }
}
