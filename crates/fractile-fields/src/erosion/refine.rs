//! Computing an area of one layer from the layer above it.

use super::area::{Area, SINK, STEPS};
use super::creep::creep;
use super::drainage::{Drainage, has_lower_neighbour};
use super::flows::{FlowCounter, RECOUNTED_STEPS};
use super::inputs::Reader;
use super::lanes::interior;
use super::law::{SmoothInputs, fill_random};
use super::model::{clamp, greater, lesser, signed_byte};
use super::nodes::{FAR_FROM_BANK, HANDED_DOWN, LAKE, Nodes, STREAM, source_code};
use super::paths::{PathNode, Paths, SPARE_BITS};
use super::relax::{Slopes, next_above, round_down};
use super::streams::{CUTTING_PASSES, Streams};
use super::upsample::upsample;
use super::valleys::Valleys;

/// This many sweeps reach every node from a stream. A fine node is at most one step from a coarse one, and that is at most
/// three coarse steps from a coarse stream, which passes within three fine steps of its node.
const RELAX_SWEEPS: usize = 10;

/// The mean depth of water that a layer silts up at a lake's shore, in cells.
const SILT: f32 = 0.015;

/// Three sweeps find the nodes that are handed down, and a fourth finds their inflow.
const GATHER_SWEEPS: usize = 4;

/// The rings of fine nodes that the passes leave wrong. Setting the streams' banks and routing take one each. It is even.
const FINE_MARGIN: usize = 1 + RELAX_SWEEPS + 1 + GATHER_SWEEPS;

/// The rings of coarse nodes that preparing the streams leaves wrong. A flow depends on the steps below its node and on
/// those above them, and the cut of a stream on the flows below it. Its course and the valleys' marks reach less far.
const STREAM_MARGIN: usize = 2 * RECOUNTED_STEPS + 1 + CUTTING_PASSES + 1;

/// The rings of coarse nodes whose streams can change a fine node's path: by owning nodes, by depositing their flow,
/// and by cutting corners and crossings.
const PATH_MARGIN: usize = 8;

/// The coarse nodes that `wanted` depends on.
pub(super) fn parents_needed(wanted: Area) -> Area {
    wanted.grown(FINE_MARGIN).parents().grown(PATH_MARGIN + STREAM_MARGIN)
}

/// Computes layers, in memory that it uses again.
#[derive(Debug, Default)]
pub(super) struct Refiner {
    /// The caller fills these in with [`parents_needed`].
    pub(super) parents: Nodes,
    nodes: Nodes,
    streams: Streams,
    flows: FlowCounter,
    valleys: Valleys,
    paths: Paths,
    slopes: Slopes,
    drainage: Drainage,
    smooth: SmoothInputs,
    /// The level of the lake that may flood each node, or minus infinity.
    lake_level: Vec<f32>,
    rain: Vec<f32>,
    random: Vec<u32>,
    spare: Vec<f32>,
    /// The fine nodes that streams pass through, each with its index in the planes.
    fixed: Vec<(usize, PathNode)>,
}

impl Refiner {
    /// `wanted` has an even corner and even sides.
    pub(super) fn refine(&mut self, reader: &Reader<'_>, wanted: Area) -> Nodes {
        let (layer, area) = (&reader.layer, wanted.grown(FINE_MARGIN));
        let above = layer.model.layer(layer.number - 1);
        self.streams.prepare(&above, &self.parents);
        creep(&above, &mut self.parents, &mut self.spare);
        self.valleys.mark(&above, &self.streams, &mut self.parents);
        self.flows.settle(&above, &mut self.streams, &self.parents);
        self.streams.cut(&above, &self.parents);
        self.paths.lay(&self.streams, STREAM_MARGIN as i32);

        self.interpolate(area);
        reader.heights(area, &mut self.nodes.input);
        reader.hardness(area, &self.nodes.ground, &mut self.nodes.hardness, &mut self.smooth.harder_below);
        reader.rain(area, &mut self.rain);
        fill_random(layer, area, &mut self.random);
        self.slopes.set_for_finer(layer, &self.nodes, &self.smooth, &self.random);
        self.bound_lakes(layer.cell);
        self.fix_streams();

        self.slopes.relax(area, 0, RELAX_SWEEPS, 0, &mut self.nodes.surface);
        self.drain();
        self.finish(wanted)
    }

    /// Gives the fine nodes what they take from the coarse ones by interpolation.
    fn interpolate(&mut self, area: Area) {
        let Self { parents, nodes, smooth, lake_level, rain, spare, .. } = self;
        nodes.reset(area);
        for plane in [&mut smooth.height, &mut smooth.harder_below, lake_level, rain] {
            plane.resize(area.len(), 0.0);
        }
        for (coarse, fine) in [
            (&parents.ground, &mut nodes.ground),
            (&parents.valley_floor, &mut nodes.valley_floor),
            (&parents.inside_bank, &mut nodes.inside_bank),
            (&parents.input, &mut smooth.height),
        ] {
            upsample(parents.area, coarse, area, fine, spare);
        }
        nodes.valley_floor.iter_mut().for_each(|share| *share = clamp(*share, 0.0, 1.0));
        nodes.inside_bank.iter_mut().for_each(|cells| *cells = greater(2.0 * *cells, FAR_FROM_BANK));
    }

    /// A lake may flood the fine nodes next to its coarse ones. The ring of nodes around those is held at its level
    /// or above, so that the water has a rim.
    fn bound_lakes(&mut self, cell: f32) {
        let Self { parents, nodes, slopes, lake_level, random, .. } = self;
        let area = nodes.area;
        lake_level.fill(f32::NEG_INFINITY);
        let near = area.parents().grown(1);
        for y in near.corner[1]..near.end()[1] {
            let first = parents.area.index([near.corner[0], y]);
            let flags = &parents.flags[first..][..near.width];
            if flags.iter().fold(0, |all, flags| all | flags) & LAKE == 0 {
                continue;
            }
            for column in (0..near.width).filter(|&column| flags[column] & LAKE != 0) {
                let level = parents.surface[first + column];
                let own = Area::square([2 * (near.corner[0] + column as i64), 2 * y], 1);
                for (plane, reach) in [(&mut *lake_level, 1), (&mut slopes.lower_bound, 2)] {
                    let around = own.grown(reach).overlap(area);
                    for y in (around.corner[1]..around.end()[1]).filter(|_| around.width > 0) {
                        let row = &mut plane[area.index([around.corner[0], y])..][..around.width];
                        row.iter_mut().for_each(|value| *value = greater(*value, level));
                    }
                }
            }
        }
        let terms = slopes.least.iter_mut().zip(&mut slopes.target).zip(&mut slopes.lower_bound);
        for (((((least, target), bound), &level), &bed), &random) in
            terms.zip(&*lake_level).zip(&slopes.inherited).zip(&*random)
        {
            // Shallows silt up at random. Otherwise a lake on a plain would have the square outline of its coarse nodes.
            let silt = cell * SILT * (1.0 + signed_byte(random, 2));
            let is_flooded = bed + silt < level;
            (*least, *target, *bound) =
                if is_flooded { (0.0, bed, level) } else { (*least, greater(*target, level), *bound) };
        }
    }

    /// Streams keep their heights, and all other nodes start at infinity. The neighbours of a stream are held above
    /// its next node, so that it runs in a bed and never along an embankment.
    fn fix_streams(&mut self) {
        let Self { nodes, slopes, paths, fixed, .. } = self;
        let area = nodes.area;
        let shift = [0, 1].map(|axis| (paths.area.corner[axis] - area.corner[axis]) as i32);
        fixed.clear();
        for node in paths.nodes.iter().filter(|node| node.flow > 0.0) {
            let index = area.checked_index([node.place[0] + shift[0], node.place[1] + shift[1]]);
            fixed.extend(index.map(|index| (index, *node)));
        }
        let has_neighbours = interior(area, 1);
        for &(index, ref node) in fixed.iter().filter(|(index, _)| has_neighbours.contains(index)) {
            let [east, north] = STEPS[usize::from(node.receiver & 7)];
            let next = if node.receiver == SINK {
                None
            } else {
                paths.at([node.place[0] + east, node.place[1] + north])
            };
            let spill = next.unwrap_or(node).height;
            let bank = next_above(spill + slopes.least[index] * slopes.straight[index]);
            for row in [index - area.width, index, index + area.width] {
                slopes.lower_bound[row - 1..][..3]
                    .iter_mut()
                    .for_each(|bound| *bound = greater(*bound, bank));
            }
        }
        nodes.surface.fill(f32::INFINITY);
        for &(index, ref node) in &*fixed {
            nodes.surface[index] = node.height;
            slopes.lower_bound[index] = node.height;
        }
    }

    /// Routes the water of the nodes that are on no stream, and gathers it.
    fn drain(&mut self) {
        let Self { nodes, drainage, fixed, rain, random, .. } = self;
        let (area, margin) = (nodes.area, RELAX_SWEEPS + 1);
        drainage.route(area, margin, &nodes.surface, random);
        let receivers = &mut drainage.receivers;
        fixed.iter().for_each(|&(index, ref node)| receivers[index] = node.receiver.into());
        // A node that would step across a stream joins it.
        let has_neighbours = interior(area, 1);
        for &(index, ref node) in
            fixed.iter().filter(|(index, node)| node.receiver & 1 == 1 && has_neighbours.contains(index))
        {
            for turn in [1, 7] {
                let beside = area.neighbour(index, node.receiver + turn);
                if receivers[beside] == u32::from(node.receiver + 6 * turn) & 7 {
                    receivers[beside] = u32::from(node.receiver + 7 * turn) & 7;
                }
            }
        }
        drainage.gather(area, margin + 1, rain, GATHER_SWEEPS - 1, &mut nodes.flow);
        fixed.iter().for_each(|&(index, _)| drainage.lengths[index] = 3);
        drainage.gather_from_short(area, margin + GATHER_SWEEPS, rain, &nodes.flow, &mut nodes.inflow);
    }

    /// Makes lakes level, decides which nodes they cover, and copies out the nodes that are wanted.
    fn finish(&mut self, wanted: Area) -> Nodes {
        let Self { nodes, drainage, slopes, fixed, lake_level, streams, .. } = self;
        let area = nodes.area;
        nodes.surface.iter_mut().for_each(|height| *height = round_down(*height, SPARE_BITS));
        nodes.ground.copy_from_slice(&nodes.surface);
        nodes.offset.fill([0.0; 2]);
        nodes.receiver.iter_mut().zip(&drainage.receivers).for_each(|(own, &receiver)| *own = receiver as u8);
        for (flags, &length) in nodes.flags.iter_mut().zip(&drainage.lengths) {
            *flags = if length >= 3 { HANDED_DOWN } else { 0 };
        }
        for &(index, ref node) in &*fixed {
            (nodes.flags[index], nodes.flow[index], nodes.offset[index]) =
                (STREAM | HANDED_DOWN, node.flow, node.offset);
            let source = streams.nodes[node.source as usize].place;
            nodes.source[index] = source_code([0, 1].map(|axis| source[axis] - (node.place[axis] >> 1)));
        }
        for at in interior(area, FINE_MARGIN).filter(|&at| nodes.surface[at] == lake_level[at]) {
            let (surface, bed) = (nodes.surface[at], slopes.target[at]);
            if nodes.receiver[at] == SINK || bed < surface && !has_lower_neighbour(area, &nodes.surface, at) {
                nodes.flags[at] |= LAKE;
                nodes.ground[at] = lesser(bed, surface.next_down());
            }
        }
        nodes.cropped(wanted)
    }
}
