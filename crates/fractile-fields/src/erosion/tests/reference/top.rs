//! The top layer.

use super::{
    Law, Node, Place, Torus, gather, least, lowest_neighbour, read, relax, rounded, square, steepest_descent,
    step,
};
use crate::erosion::inputs::Reader;
use crate::erosion::model::{LEAST_SLOPE, TOP_LAYER, signed_byte};
use crate::erosion::nodes::FAR_FROM_BANK;
use crate::erosion::top::*;
use crate::tiles::area::SINK;

const SIDE: i64 = 1 << TOP_LAYER;

pub(super) fn top_layer(reader: &Reader<'_>) -> Torus<Node> {
    let (layer, model) = (&reader.layer, reader.layer.model);
    let random = |at: Place, byte: u32| signed_byte(layer.hash(at), byte);
    let input = read(SIDE, |area, out, spare| reader.heights(area, out, spare));
    let rain = read(SIDE, |area, out, spare| reader.rain(area, out, spare));
    let lowest = |at: Place, reach: i64| least(square(at, reach).map(|near| input[near]));
    let ground = Torus::new(SIDE, |at| {
        [input[at], lowest(at, 1), lowest(at, RADIUS as i64)]
            .into_iter()
            .find(|height| height.is_finite())
            .unwrap_or(model.sea)
    });
    let hardness = read(SIDE, |area, out, _| reader.hardness(area, &ground.values, out, &mut Vec::new()));
    let holds_lakes = |at: Place| {
        let district = model.layer(TOP_LAYER - DISTRICT_SHIFT).hash(at.map(|at| at >> DISTRICT_SHIFT));
        0.5 + 0.5 * signed_byte(district, 0) < model.lakes
    };
    let start = Torus::new(SIDE, |at| {
        let (height, lowest) = (ground[at], lowest(at, RADIUS as i64));
        let highest = -least(square(at, RADIUS as i64).map(|near| -input[near]));
        let depth = 0.03 * (highest - lowest) + LEAST_SLOPE * layer.cell * (9.0 + 8.0 * random(at, 2));
        let raised = height + (FILL * (height - lowest) + depth + 1e-4 * height.abs());
        if height > model.sea { rounded(raised, LAKE_BITS) } else { height }
    });

    let round = |flows: &Torus<(f32, usize)>, (relax_sweeps, gather_sweeps): (usize, usize)| {
        let laws = Torus::new(SIDE, |at| {
            let node =
                Node { input: ground[at], ground: ground[at], hardness: hardness[at], ..Node::default() };
            let law =
                Law::new(layer, at, &node, 0.0, flows[at].0.max(1.0).sqrt(), hardness[at] * model.talus);
            if holds_lakes(at) { Law { least: 0.0, ..law } } else { law }
        });
        let surface = relax(start.clone(), &laws, relax_sweeps, LAKE_BITS);
        let receivers = Torus::new(SIDE, |at| steepest_descent(layer, &surface, at));
        (gather(&receivers, &rain, gather_sweeps), receivers, surface)
    };
    let (flows, receivers, surface) = round(&round(&Torus::new(SIDE, |_| (2.0, 0)), ROUNDS[0]).0, ROUNDS[1]);
    let surface = Torus::new(SIDE, |at| rounded(surface[at], LAKE_BITS));

    let next = |at: Place| (receivers[at] != SINK).then(|| step(at, receivers[at]));
    let is_dam = |at: Place| 0.5 + 0.5 * random(at, 3) < DAM_CHANCE * model.lakes && surface[at] > model.sea;
    let is_river = |at: Place| flows[at].0 >= LEAST_DAMMED_FLOW * rain[at];
    let dammed_level = |at: Place| {
        let first = next(at).filter(|_| is_river(at) && !is_dam(at))?;
        let is_long = |&dam: &Place| is_dam(dam) && layer.hash(dam) & 1 == 0 && is_river(first);
        let dam = if is_dam(first) { first } else { next(first).filter(is_long)? };
        Some(surface[dam]).filter(|level| surface[at] - level < GREATEST_DROP * layer.cell)
    };
    let levels = Torus::new(SIDE, |at| dammed_level(at).unwrap_or(surface[at]));

    Torus::new(SIDE, |at| {
        let (surface, receiver, (flow, length)) = (levels[at], receivers[at], flows[at]);
        let dug = dammed_level(at).map(|level| level - layer.cell * LAKE_DEPTH * (1.0 + 0.5 * random(at, 2)));
        let bed = ground[at].min(dug.unwrap_or(f32::INFINITY));
        let is_still = (holds_lakes(at) || dug.is_some()) && lowest_neighbour(&levels, at) >= surface;
        let is_lake = bed < surface && surface > model.sea && (receiver == SINK || is_still);
        let is_stream = receiver == SINK || length >= 3;
        let eighth_power = (0..3).fold(length as f32 / LONGEST_PATH as f32, |power, _| power * power);
        Node {
            surface,
            ground: if is_lake { bed } else { surface },
            input: input[at],
            hardness: hardness[at],
            flow: flow.max(GREATEST_FLOW * eighth_power).min(GREATEST_FLOW),
            inside_bank: FAR_FROM_BANK,
            receiver,
            is_stream,
            is_handed_down: is_stream,
            is_lake,
            ..Node::default()
        }
    })
}
