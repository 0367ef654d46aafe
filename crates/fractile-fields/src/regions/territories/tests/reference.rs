//! The whole cascade in plain code. It has no tiles, no unknown label and no bands: each step runs on every node of one large
//! square, whose rim is wrong and is never compared.

use std::collections::{BTreeMap, BTreeSet};

use super::super::capitals::Capital;
use super::super::cascade::Cascade;
use super::super::growth::slowness_of;
use super::super::model::{border_weight, is_uneven, node_cost};
use super::super::refine::{NARROW_COST, ROUNDS, SWEEPS, TRIMMINGS};
use crate::Points;
use crate::hash::{Key, Kind};
use crate::regions::site::{Cell, NOWHERE};
use crate::tiles::area::{Area, STEPS};

pub(super) type Node = [i64; 2];

/// The cell of each node's capital.
pub(super) type Owners = BTreeMap<Node, Cell>;

fn nodes(area: Area) -> impl Iterator<Item = Node> {
    (area.corner[1]..area.end()[1]).flat_map(move |y| (area.corner[0]..area.end()[0]).map(move |x| [x, y]))
}

/// The eight nodes around one, anticlockwise from the east.
fn around([x, y]: Node) -> [Node; 8] {
    std::array::from_fn(|direction| [x + i64::from(STEPS[direction][0]), y + i64::from(STEPS[direction][1])])
}

pub(super) fn sides(node: Node) -> [Node; 4] {
    [0, 2, 4, 6].map(|direction| around(node)[direction])
}

/// The nodes that can be reached from `start` by steps to the sides, without leaving `inside`.
pub(super) fn piece(start: Node, inside: impl Fn(Node) -> bool) -> BTreeSet<Node> {
    let (mut found, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(node) = pending.pop() {
        pending.extend(sides(node).into_iter().filter(|&side| inside(side) && found.insert(side)));
    }
    found
}

/// Whether the nodes of a node's owner at its sides are joined among the eight around it.
fn can_spare(owners: &BTreeMap<Node, Option<Cell>>, node: Node) -> bool {
    let is_own = |other: Node| around(node).contains(&other) && owners[&other] == owners[&node];
    let own_sides: Vec<Node> = sides(node).into_iter().filter(|&side| is_own(side)).collect();
    own_sides.iter().all(|side| piece(own_sides[0], is_own).contains(side))
}

fn cost(cascade: &Cascade<'_>, layer: u32, node: Node) -> u32 {
    let model = cascade.model;
    let node = [0, 1].map(|axis| model.wrapped(layer, axis, node[axis]));
    let ([x, y], mut given) = (node.map(|node| [node as f64 * model.cell(layer)]), [1.0]);
    if let Some(cost) = &model.settings.cost {
        cost.batch(Points::new(&x, &y).pixel(model.cell(layer)), &mut given, cascade.context);
    }
    node_cost(given[0], Key::new(model.settings.seed, Kind::Travel, layer).cell(node))
}

/// The owners of a level's top layer. `countries` are those of the level above, on the same nodes.
pub(super) fn grow(cascade: &Cascade<'_>, level: u32, area: Area, countries: Option<&Owners>) -> Owners {
    let (layer, capitals) = (cascade.model.top + level, cascade.capitals(level, area));
    let weights =
        cascade.model.settings.weight.as_ref().map(|weight| cascade.read_at(0, &**weight, &capitals));
    let slowness = |index: usize| {
        slowness_of(weights.as_ref().filter(|_| level == 0).map_or(1.0, |weights| weights[index]))
    };
    let mut owners: Owners = nodes(area).map(|node| (node, NOWHERE)).collect();
    let mut arrivals: BTreeSet<(u32, usize, Node)> =
        capitals.iter().enumerate().map(|(index, capital)| (0, index, capital.node(layer))).collect();
    while let Some((time, index, node)) = arrivals.pop_first() {
        if cascade.model.is_in_range(capitals[index].node(layer), node) && owners[&node] == NOWHERE {
            owners.insert(node, capitals[index].site.cell);
            let is_open = |side: &Node| {
                owners.get(side) == Some(&NOWHERE) && countries.is_none_or(|of| of[side] == of[&node])
            };
            let offers = sides(node).into_iter().filter(is_open);
            arrivals.extend(
                offers.map(|side| (time + cost(cascade, layer, side) * slowness(index), index, side)),
            );
        }
    }
    for (&node, owner) in owners
        .iter_mut()
        .filter(|(node, owner)| **owner == NOWHERE && countries.is_some_and(|of| of[*node] != NOWHERE))
    {
        *owner = main_province(cascade, level, layer, node);
    }
    owners
}

/// The province of the capital of the country that a node lies in. It gets what no province has reached.
fn main_province(cascade: &Cascade<'_>, level: u32, layer: u32, node: Node) -> Cell {
    let country = cascade.patch(level - 1, layer, Area::square(node, 1));
    cascade.model.as_province_capital(country.sole_owner().expect("a node has one owner")).site.cell
}

/// The owners of `area` in a layer, from those of the layer above. `capitals` are all that the level has, by their cells.
pub(super) fn refine(
    cascade: &Cascade<'_>,
    layer: u32,
    area: Area,
    coarse: &Owners,
    capitals: &BTreeMap<Cell, Capital>,
    countries: Option<&Owners>,
) -> Owners {
    let holds_capital = |owner: Cell, node: Node, layer: u32| {
        capitals.get(&owner).is_some_and(|capital| capital.node(layer) == node)
    };
    let is_inner = |node: Node| around(node).iter().all(|other| coarse[other] == coarse[&node]);
    let is_by_inner = |node: Node| around(node).into_iter().any(is_inner);
    let starting_cost = |parent: Node| {
        if is_inner(parent) || holds_capital(coarse[&parent], parent, layer - 1) {
            return Some(0);
        }
        (!is_by_inner(parent)).then_some(NARROW_COST)
    };
    let is_spur = |parent: &Node| {
        starting_cost(*parent) == Some(NARROW_COST)
            && sides(*parent).into_iter().any(|side| coarse[&side] == coarse[parent] && is_by_inner(side))
    };
    let is_on_uneven_ground = |node: Node, counted: &BTreeSet<Node>| {
        let others = around(node).into_iter().filter(|other| counted.contains(other));
        let costs: Vec<u32> = others.map(|other| cost(cascade, layer, other)).collect();
        costs.iter().min().zip(costs.iter().max()).is_some_and(|(&least, &most)| is_uneven(least, most))
    };
    let country = |node: Node| countries.and_then(|countries| countries.get(&node));

    // A node's owner is `None` while it is vacant. A claim is a cost and a claimant.
    let (mut owners, mut claims) = (BTreeMap::new(), BTreeMap::new());
    let mut spurs = BTreeSet::new();
    for node @ [x, y] in nodes(area) {
        let parents = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|near| near.map(|at| at >> 1));
        let owner = coarse[&parents[0]];
        let costs: Option<Vec<u32>> = parents
            .iter()
            .map(|&parent| starting_cost(parent).filter(|_| coarse[&parent] == owner))
            .collect();
        let home = capitals.get(&owner).map_or(NOWHERE, |capital| capital.parent.0);
        let (owner, claim) = match country(node) {
            Some(&NOWHERE) if home != NOWHERE => (Some(NOWHERE), Some((0, NOWHERE))),
            Some(&country) if country != home => (None, None),
            _ => {
                spurs.extend((costs.is_some() && parents.iter().any(is_spur)).then_some(node));
                (Some(owner), costs.and_then(|costs| Some((costs.into_iter().max()?, owner))))
            }
        };
        owners.insert(node, owner);
        claims.extend(claim.map(|claim| (node, claim)));
    }

    let doubtful = nodes(area).filter(|node| spurs.contains(node) || !claims.contains_key(node)).collect();
    claims.retain(|&node, _| !(spurs.contains(&node) && is_on_uneven_ground(node, &doubtful)));

    let band: BTreeSet<Node> = nodes(area.shrunk(1)).filter(|node| !claims.contains_key(node)).collect();
    for _ in 0..SWEEPS {
        let before = claims.clone();
        for &node in &band {
            let offers = sides(node)
                .into_iter()
                .filter(|&side| country(side) == country(node))
                .filter_map(|side| before.get(&side));
            let offers = offers.map(|&(so_far, claimant)| (so_far + cost(cascade, layer, node), claimant));
            claims.extend(offers.chain(before.get(&node).copied()).min().map(|claim| (node, claim)));
        }
    }
    // Of the listed capitals on one node, the first claims it.
    let mut newcomers = BTreeMap::new();
    for (&cell, capital) in
        capitals.iter().rev().filter(|_| countries.is_none() && cascade.model.settings.list.is_some())
    {
        newcomers.insert(capital.node(layer), cell);
    }
    claims.extend(newcomers.iter().map(|(&node, &cell)| (node, (0, cell))));

    for turn in (0..4).cycle().take(4 * ROUNDS) {
        for node in nodes(area.shrunk(1)).filter(|[x, y]| 2 * (y & 1) + (x & 1) == turn) {
            let is_beside = |claimant: &Cell| {
                newcomers.contains_key(&node)
                    || sides(node).iter().any(|side| owners[side] == Some(*claimant))
            };
            let claimant = claims.get(&node).map(|claim| claim.1).filter(is_beside);
            let taker = match owners[&node] {
                None => claimant.or_else(|| {
                    sides(node)
                        .iter()
                        .filter(|&&side| country(side) == country(node))
                        .find_map(|side| owners[side])
                }),
                Some(own)
                    if holds_capital(own, node, layer) || claimant.is_none_or(|claimant| claimant == own) =>
                {
                    None
                }
                Some(_) => claimant.filter(|_| can_spare(&owners, node)),
            };
            if taker.is_some() {
                owners.insert(node, taker);
                claims.remove(&node);
            }
        }
    }
    let uneven: Vec<Node> = band.iter().copied().filter(|&node| is_on_uneven_ground(node, &band)).collect();
    let cost_in_band = |node: Node| if band.contains(&node) { cost(cascade, layer, node) } else { 0 };
    for turn in (0..4).cycle().take(4 * TRIMMINGS) {
        for &node in uneven.iter().filter(|[x, y]| 2 * (y & 1) + (x & 1) == turn) {
            let weight_with = |owner: &Option<Cell>| -> u32 {
                let foreign = sides(node).into_iter().filter(|side| owners[side] != *owner);
                foreign.map(|side| border_weight(cost_in_band(node), cost_in_band(side))).sum()
            };
            let in_country = sides(node).into_iter().filter(|&side| country(side) == country(node));
            let rivals = in_country.map(|side| owners[&side]).filter(Option::is_some);
            // The first of equals wins, so a tie changes nothing.
            let taker = [owners[&node]].into_iter().chain(rivals).min_by_key(weight_with).flatten();
            if taker.is_some()
                && owners[&node].is_some_and(|own| !holds_capital(own, node, layer))
                && can_spare(&owners, node)
            {
                owners.insert(node, taker);
            }
        }
    }
    let level = capitals.values().next().map_or(0, |capital| capital.site.layer);
    owners
        .into_iter()
        .map(|(node, owner)| (node, owner.unwrap_or_else(|| main_province(cascade, level, layer, node))))
        .collect()
}
