//! The coarsest layer, which inherits nothing, and decides where the largest rivers and the lakes are.

use super::drainage::{Drainage, STREAM_LENGTH, has_lower_neighbour};
use super::inputs::Reader;
use super::lanes::interior;
use super::law::fill_random;
use super::model::{LEAST_SLOPE, Layer, TOP_LAYER, greater, lesser, signed_byte};
use super::nodes::{HANDED_DOWN, LAKE, Nodes, STREAM};
use super::relax::{Slopes, round_all_down, round_down};
use crate::tiles::area::{Area, SINK};
use crate::tiles::plane::Plane;

/// A hollow is compared with the lowest land within this many nodes.
pub(super) const RADIUS: usize = 8;

/// A hollow may fill by this many times its height above that lowest land. If it does not spill
/// by then, it is a sink.
pub(super) const FILL: f32 = 2.0;

/// The sweeps that relax the land and that gather its water, in each round. An early round only
/// estimates the flow, so that the next can cut deeper where there is more.
pub(super) const ROUNDS: [(usize, usize); 2] = [(12, 8), (28, LONGEST_PATH)];

/// Flow is counted along this many steps, which is one and a quarter times `size`.
pub(super) const LONGEST_PATH: usize = 40;

/// The flow of a river that is longer than that, in cells: the square of `size`.
pub(super) const GREATEST_FLOW: f32 = (1 << (2 * TOP_LAYER)) as f32;

/// The share of a river's nodes that are dams, when `lakes` is 1.
pub(super) const DAM_CHANCE: f32 = 0.25;

/// A dam floods a river that drains at least this many cells, and that lies at most this many cells above it.
pub(super) const LEAST_DAMMED_FLOW: f32 = 6.0;
pub(super) const GREATEST_DROP: f32 = 0.08;

/// The mean depth of such a lake, in cells.
pub(super) const LAKE_DEPTH: f32 = 0.07;

/// Whether hollows hold lakes is chosen for districts of 2^3 nodes a side, which is a quarter of `size`.
pub(super) const DISTRICT_SHIFT: u32 = 3;

/// Enough to count the steps across a lake.
pub(super) const LAKE_BITS: u32 = 6;

/// The rings of nodes that all the passes leave wrong.
const MARGIN: usize = 4 + RADIUS + (ROUNDS[0].0 + 1 + ROUNDS[0].1) + (ROUNDS[1].0 + 1 + ROUNDS[1].1);

pub(super) fn top_layer(reader: &Reader<'_>, wanted: Area) -> Nodes {
    let (layer, area) = (&reader.layer, wanted.grown(MARGIN));
    let plane = |value: f32| Plane::filled(area.len(), value);
    let mut work = Nodes { area, input: plane(0.0), flow: plane(2.0), ..Nodes::default() };
    let (mut rain, mut spare) = (plane(0.0), Plane::default());
    let (mut random, mut receivers) = (Plane::filled(area.len(), 0), Plane::filled(area.len(), SINK));
    fill_random(layer, area, &mut random);
    reader.heights(area, &mut work.input, &mut spare);
    let (ground, start) = starting_heights(layer, area, &work.input, &random);
    work.ground = ground.into();
    reader.hardness(area, &work.ground, &mut work.hardness, &mut Vec::new());
    reader.rain(area, &mut rain, &mut spare);
    let mut holds_lakes = lake_districts(layer, area);

    let (mut slopes, mut drainage) = (Slopes::default(), Drainage::default());
    let mut margin = RADIUS;
    for (relax_sweeps, gather_sweeps) in ROUNDS {
        slopes.set_for_top(layer, &work, &random);
        for (least, &holds_lakes) in slopes.least.iter_mut().zip(&holds_lakes) {
            *least = if holds_lakes { 0.0 } else { *least };
        }
        work.surface.reset(area.len()).copy_from_slice(&start);
        slopes.relax::<LAKE_BITS>(area, margin, relax_sweeps, &mut work.surface, &mut spare);
        drainage.route(area, margin + relax_sweeps, &work.surface, &random, &mut receivers);
        margin += relax_sweeps + 1;
        drainage.gather(area, margin, &receivers, &rain, gather_sweeps);
        std::mem::swap(&mut work.flow, &mut drainage.flows);
        margin += gather_sweeps;
    }
    drainage.measure(area, margin - LONGEST_PATH, LONGEST_PATH);
    round_all_down(&mut work.surface, LAKE_BITS);

    dam_valleys(layer, &mut work, &rain, &receivers, &random, &mut holds_lakes);

    let mut nodes = Nodes::default();
    nodes.reset(wanted);
    if !work.hardness.is_empty() {
        nodes.hardness = area.crop(&work.hardness, wanted);
    }
    let rows = (0..wanted.height).map(|row| (row + MARGIN) * area.width + MARGIN);
    for (index, at) in rows.flat_map(|start| start..start + wanted.width).enumerate() {
        let (surface, bed, receiver) = (work.surface[at], work.ground[at], receivers[at]);
        let is_flooded = bed < surface && surface > layer.model.sea;
        let is_lake = is_flooded
            && (receiver == SINK || holds_lakes[at] && !has_lower_neighbour(area, &work.surface, at));
        let is_stream = receiver == SINK || drainage.lengths[at] >= STREAM_LENGTH;
        nodes.surface[index] = surface;
        nodes.ground[index] = if is_lake { bed } else { surface };
        nodes.input[index] = work.input[at];
        nodes.flow[index] = saturated(work.flow[at], drainage.lengths[at]);
        nodes.receiver[index] = receiver;
        nodes.flags[index] =
            if is_stream { STREAM | HANDED_DOWN } else { 0 } | if is_lake { LAKE } else { 0 };
    }
    nodes
}

/// Rivers breach most hollows, so a worn land would have hardly a lake. Real ones have basins that ice or a
/// landslide has left. This floods the river above some nodes, by lowering one or two nodes to their level.
fn dam_valleys(
    layer: &Layer<'_>,
    work: &mut Nodes,
    rain: &[f32],
    receivers: &[u8],
    random: &[u32],
    holds_lakes: &mut [bool],
) {
    let area = work.area;
    let next = |at: usize| (receivers[at] != SINK).then(|| area.neighbour(at, receivers[at]));
    let is_dam = |at: usize| {
        0.5 + 0.5 * signed_byte(random[at], 3) < DAM_CHANCE * layer.model.lakes
            && work.surface[at] > layer.model.sea
    };
    let is_river = |at: usize| work.flow[at] >= LEAST_DAMMED_FLOW * rain[at];
    let flooded = |at: usize| {
        let first = next(at)?;
        let is_long = |&dam: &usize| is_dam(dam) && random[dam] & 1 == 0 && is_river(first);
        let dam = if is_dam(first) { first } else { next(first).filter(is_long)? };
        let level = work.surface[dam];
        (work.surface[at] - level < GREATEST_DROP * layer.cell && !is_dam(at)).then_some((at, level))
    };
    let rivers = interior(area, MARGIN - 1).filter(|&at| is_river(at));
    for (at, level) in rivers.filter_map(flooded).collect::<Vec<_>>() {
        work.surface[at] = level;
        work.ground[at] = lesser(
            work.ground[at],
            level - layer.cell * LAKE_DEPTH * (1.0 + 0.5 * signed_byte(random[at], 2)),
        );
        holds_lakes[at] = true;
    }
}

/// A count over a limited number of steps would shrink where a large tributary drops out of reach.
/// So as a river's length nears that limit, its flow rises to the greatest that there is, and stays there.
fn saturated(flow: f32, length: u8) -> f32 {
    let share = f32::from(length) / LONGEST_PATH as f32;
    let fourth_power = (share * share) * (share * share);
    lesser(greater(flow, GREATEST_FLOW * (fourth_power * fourth_power)), GREATEST_FLOW)
}

/// The input with its voids filled in, and the height from which each node is lowered.
fn starting_heights(layer: &Layer<'_>, area: Area, input: &[f32], random: &[u32]) -> (Vec<f32>, Vec<f32>) {
    let or_infinity = |height: f32| if height.is_nan() { f32::INFINITY } else { height };
    let lowest_beside = least_within(area, input.iter().map(|&height| or_infinity(height)).collect(), &[1]);
    let lowest = least_within(area, lowest_beside.clone(), &[3, 4]);
    let negated_highest =
        least_within(area, input.iter().map(|&height| or_infinity(-height)).collect(), &[1, 3, 4]);

    let sea = layer.model.sea;
    // A void is as low as the land around it, so water leaves a height file at its edges.
    let filled = |((&own, &beside), &near): ((&f32, &f32), &f32)| {
        let stand_in = if beside < f32::INFINITY {
            beside
        } else if near < f32::INFINITY {
            near
        } else {
            sea
        };
        if own.is_nan() { stand_in } else { own }
    };
    let heights: Vec<f32> = input.iter().zip(&lowest_beside).zip(&lowest).map(filled).collect();
    let start = |(((&height, &lowest), &negated_highest), &random): (((&f32, &f32), &f32), &u32)| {
        // Even the lowest hollow holds a lake. The random part gives level land a few sinks, and not one at every node.
        let depth = 0.03 * (-negated_highest - lowest)
            + LEAST_SLOPE * layer.cell * (9.0 + 8.0 * signed_byte(random, 2));
        let raised = round_down(height + (FILL * (height - lowest) + depth + 1e-4 * height.abs()), LAKE_BITS);
        if height > sea { raised } else { height }
    };
    let start = heights.iter().zip(&lowest).zip(&negated_highest).zip(random).map(start).collect();
    (heights, start)
}

/// The least value within some columns and rows of each node. Each of `steps` widens that square by so many
/// nodes on every side, and is at most as wide as the square before it.
fn least_within(area: Area, mut least: Vec<f32>, steps: &[usize]) -> Vec<f32> {
    let mut before = least.clone();
    for shift in steps.iter().flat_map(|step| [*step, step * area.width]) {
        std::mem::swap(&mut least, &mut before);
        let around = before.iter().zip(&before[shift..]).zip(&before[2 * shift..]);
        for (least, ((&back, &here), &ahead)) in least[shift..].iter_mut().zip(around) {
            *least = lesser(lesser(back, here), ahead);
        }
    }
    least
}

/// Whether a hollow at each node holds a lake rather than sediment.
fn lake_districts(layer: &Layer<'_>, area: Area) -> Vec<bool> {
    let districts = layer.model.layer(TOP_LAYER - DISTRICT_SHIFT);
    let holds_lakes = |x: i64, y: i64| {
        0.5 + 0.5 * signed_byte(districts.hash([x >> DISTRICT_SHIFT, y >> DISTRICT_SHIFT]), 0)
            < layer.model.lakes
    };
    let mut plane = Vec::with_capacity(area.len());
    for y in area.corner[1]..area.end()[1] {
        if plane.is_empty() || y % (1 << DISTRICT_SHIFT) == 0 {
            plane.extend((area.corner[0]..area.end()[0]).map(|x| holds_lakes(x, y)));
        } else {
            plane.extend_from_within(plane.len() - area.width..);
        }
    }
    plane
}
