//! Computing a tile of one layer from the layer above it.

use super::banks::{StillWater, hold_banks};
use super::courses::{COURSE_REACH, Courses};
use super::creep::{SMOOTH_CREEP, creep};
use super::drainage::Drainage;
use super::flows::{FlowCounter, RECOUNTED_STEPS, ceiling_steps};
use super::gates::Gates;
use super::incision::{CUTTING_PASSES, Incision};
use super::inherit::Inheritance;
use super::inputs::Reader;
use super::lakes::Lakes;
use super::law::fill_random;
use super::model::{Layer, greater, lesser};
use super::nodes::{APRON, FAR_FROM_BANK, HANDED_DOWN, Nodes, STREAM};
use super::paths::{Paths, UNOWNED_RINGS};
use super::relax::{Slopes, round_all_down};
use super::rills::cut_rills;
use super::smoothing::{SMOOTHING_SWEEPS, lower_to_floors, route_level_steps, set_ceilings};
use super::streams::Streams;
use super::upsample::upsample;
use super::valleys::{FLOOR_REACH, Valleys};
use crate::tiles::area::Area;
use crate::tiles::plane::Plane;

/// This many sweeps of a carved layer reach every node from a stream. A fine node is at most one step from a coarse one.
/// That is at most three coarse steps from a coarse stream, which passes within one fine step of its node.
pub(super) const RELAX_SWEEPS: usize = 1 + 2 * 3 + 1;

/// Heights are rounded by this many bits, which is enough to count a layer's sweeps.
pub(super) const SPARE_BITS: u32 = 4;

/// The rings of fine nodes that are wrong before the sweeps. Holding up the streams' banks spoils one.
const WRONG_AT_START: usize = UNOWNED_RINGS + 1;

/// The rings of fine nodes whose heights are wrong after them.
fn wrong_rings(layer: &Layer<'_>) -> usize {
    WRONG_AT_START + if layer.is_carved() { RELAX_SWEEPS } else { SMOOTHING_SWEEPS }
}

/// The fine nodes that are computed for a tile. Routing spoils one more ring, which leaves the apron right.
/// Gathering spoils four more, so the apron's inflow is wrong, and so is the flow of its outer nodes that are on no stream.
fn work_area(layer: &Layer<'_>, square: Area) -> Area {
    square.grown(wrong_rings(layer) + 1 + APRON)
}

/// The coarse nodes that the tile of a square depends on.
pub(super) fn parents_needed(layer: &Layer<'_>, square: Area) -> Area {
    // A stream's height depends on the ground beside the nodes below it, and that on the valleys of streams further off.
    let for_heights = CUTTING_PASSES + 1 + FLOOR_REACH + COURSE_REACH;
    // Its flow depends on the steps below it, and on those above them.
    let for_flows = if layer.is_carved() { ceiling_steps(layer.model) + RECOUNTED_STEPS } else { 0 };
    work_area(layer, square).parents().grown(for_heights.max(for_flows))
}

/// Computes tiles, in memory that it uses again.
#[derive(Debug, Default)]
pub(super) struct Refiner {
    parents: Nodes,
    nodes: Nodes,
    streams: Streams,
    /// The numbers of the streams that are near enough for their heights and gates to matter.
    near: Vec<u32>,
    courses: Courses,
    valleys: Valleys,
    incision: Incision,
    gates: Gates,
    flows: FlowCounter,
    paths: Paths,
    inheritance: Inheritance,
    lakes: Lakes,
    slopes: Slopes,
    drainage: Drainage,
    rain: Plane<f32>,
    random: Plane<u32>,
    spare: Plane<f32>,
}

impl Refiner {
    /// The tile of a square, whose corner is even and whose side is a multiple of 4. `parents` cover [`parents_needed`].
    pub(super) fn refine(&mut self, reader: &Reader<'_>, square: Area, parents: &[&Nodes]) -> Nodes {
        let (layer, area) = (&reader.layer, work_area(&reader.layer, square));
        self.parents.assemble(parents_needed(layer, square), parents);
        self.nodes.reset(area);
        self.hand_down_streams(layer);
        self.inheritance.take(reader, &self.parents, &mut self.nodes);
        if layer.is_carved() {
            self.carve(reader);
        } else {
            self.smooth(layer);
        }
        round_all_down(&mut self.nodes.surface, SPARE_BITS);
        self.tile(square.grown(APRON))
    }

    fn hand_down_streams(&mut self, layer: &Layer<'_>) {
        let Self { parents, streams, .. } = self;
        let coarser = &layer.coarser();
        if layer.is_carved() {
            streams.collect(parents, HANDED_DOWN, 0.0);
        } else {
            streams.collect(parents, STREAM, coarser.least_smooth_river());
        }
        streams.link_main_donors();
        self.courses.shape(coarser, streams, parents);
        if layer.is_carved() {
            creep(coarser.smoothness, parents, &mut self.spare);
        } else {
            cut_rills(layer.model.sea, parents, &mut self.drainage, &mut self.spare);
            creep(SMOOTH_CREEP, parents, &mut self.spare);
            // A river carries off the soil that reaches it. Otherwise it would run in a slot.
            for river in &streams.nodes {
                let ground = &mut parents.ground[river.index as usize];
                *ground = lesser(*ground, river.height);
            }
        }
        self.valleys.mark(coarser, streams, parents);
        streams.numbers_in(self.nodes.area.parents().grown(CUTTING_PASSES + 1), &mut self.near);
        self.incision.cut(coarser, streams, &self.near, parents);
        self.gates.choose(streams, &self.near);
        // This comes last. If the passes above read its flows, their margins would add to its own.
        self.flows.recount(coarser, streams, parents);
        self.paths.lay(streams, &self.gates, parents, &mut self.nodes);
    }

    /// Raises the land from the streams by the stream-power law, and finds the new streams on it.
    fn carve(&mut self, reader: &Reader<'_>) {
        let Self { parents, nodes, slopes, lakes, drainage, rain, random, spare, .. } = self;
        let (layer, area, inherited) = (&reader.layer, nodes.area, &*self.inheritance.heights);
        fill_random(layer, area, random.reset(area.len()));
        slopes.set_for_finer(layer, nodes, inherited, random);
        lakes.spread(layer, parents, area, &mut slopes.lower_bound);
        lakes.flatten(slopes, inherited, layer.cell, random);
        let water = StillWater { beds: inherited, sea: layer.model.sea, lake_levels: &lakes.levels };
        hold_banks(area, &nodes.surface, &water, &mut slopes.lower_bound);
        slopes.relax::<0>(area, WRONG_AT_START, RELAX_SWEEPS, &mut nodes.surface, spare);

        drainage.route_between_streams(nodes, wrong_rings(layer), random);
        reader.rain(area, rain.reset(area.len()), spare);
        drainage.gather_between_streams(nodes, wrong_rings(layer) + 1, rain, layer.hands_down_streams());
    }

    /// Keeps the inherited land, as far as it drains.
    fn smooth(&mut self, layer: &Layer<'_>) {
        let Self { parents, nodes, .. } = self;
        let floors = self.slopes.lower_bound.reset(nodes.area.len());
        floors.copy_from_slice(&self.inheritance.heights);
        self.lakes.spread(layer, parents, nodes.area, floors);
        let water = StillWater {
            beds: &self.inheritance.heights,
            sea: layer.model.sea,
            lake_levels: &self.lakes.levels,
        };
        hold_banks(nodes.area, &nodes.surface, &water, floors);
        set_ceilings(parents, layer.coarser().least_smooth_river(), nodes);
        lower_to_floors(nodes.area, WRONG_AT_START, floors, &mut nodes.surface, &mut self.spare);
        // Sampling needs only the rivers' receivers, and to know where a lake ends in a sink.
        if layer.number < layer.model.last_layer || self.lakes.are_near() {
            fill_random(layer, nodes.area, self.random.reset(nodes.area.len()));
            self.drainage.route_between_streams(nodes, wrong_rings(layer), &self.random);
            route_level_steps(parents, nodes);
        }
    }

    /// Copies out the nodes of `kept`.
    fn tile(&mut self, kept: Area) -> Nodes {
        let Self { parents, nodes, .. } = self;
        self.lakes.flood(nodes, &self.inheritance.heights);
        let crop =
            |plane: &[f32]| if plane.is_empty() { Plane::default() } else { nodes.area.crop(plane, kept) };
        let differs =
            |plane: &[f32], default: f32| plane.iter().fold(false, |any, &value| any | (value != default));
        let mut inside_bank = Plane::default();
        if differs(&parents.inside_bank, FAR_FROM_BANK) {
            upsample(
                parents.area,
                &parents.inside_bank,
                kept,
                inside_bank.reset(kept.len()),
                &mut self.spare,
            );
            inside_bank.iter_mut().for_each(|cells| *cells = greater(2.0 * *cells, FAR_FROM_BANK));
        }
        Nodes {
            area: kept,
            surface: crop(&nodes.surface),
            ground: crop(if self.lakes.are_near() { &nodes.ground } else { &[] }),
            input: crop(&nodes.input),
            hardness: crop(&nodes.hardness),
            flow: crop(&nodes.flow),
            inflow: crop(&nodes.inflow),
            valley_floor: crop(if differs(&parents.valley_floor, 0.0) { &nodes.valley_floor } else { &[] }),
            inside_bank,
            offset: nodes.area.crop(&nodes.offset, kept),
            receiver: nodes.area.crop(&nodes.receiver, kept),
            flags: nodes.area.crop(&nodes.flags, kept),
        }
    }
}
