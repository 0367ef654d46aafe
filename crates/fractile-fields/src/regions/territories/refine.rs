//! A finer layer, which moves the borders of the layer above onto the dearest ground nearby.
//!
//! 1. Each node takes the owner of its parent, which is the node of the layer above on it or to its south-west.
//! 2. Nodes away from the borders are *firm*. They spread into the band between them for a few steps. Each node of the band
//!    is *claimed* by the owner that reaches it most cheaply.
//! 3. A claimed node changes hands only if its new owner is beside it, and its old owner stays in one piece without it.
//! 4. Where the cost is uneven, nodes that jut out are trimmed, under the same condition.
//!
//! Every step reads only nearby nodes, and runs a fixed number of times. So a tile that is computed with a margin has the
//! owners of the whole plane.

use super::capitals::Capital;
use super::cascade::Cascade;
use super::model::is_uneven;
use super::patch::{NO_OWNER, Patch};
use crate::tiles::area::Area;

/// How many steps firm nodes spread.
pub(super) const SWEEPS: usize = 6;

/// How often each node of the band is offered to its claimant. A round has four turns, for nodes that are not neighbours.
pub(super) const ROUNDS: usize = 3;

/// How often nodes that jut out are trimmed, in rounds of four turns too.
pub(super) const TRIMMINGS: usize = 2;

const MARGIN: usize = SWEEPS + 4 * (ROUNDS + TRIMMINGS) + 1;

/// The label of a node whose country has changed, until a province of its new country takes it.
const VACANT: u16 = u16::MAX;

/// A claim has its cost in the high half, and a label in the low half. This one is dearer than any that the sweeps can add up to.
const UNCLAIMED: u32 = 1 << 31;

/// What the claims of a narrow part of a territory start from. With less, every bump would swell at each layer.
pub(super) const NARROW_COST: u32 = 14;

impl Cascade<'_> {
    /// The owners of an area of a layer below a level's top.
    pub(super) fn refine(&self, level: u32, layer: u32, area: Area) -> Patch {
        let (model, window) = (self.model, area.grown(MARGIN));
        let outer = level.checked_sub(1).map(|above| self.patch(above, layer, window));
        // A listed capital that shared its node with another may get one of its own in this layer.
        let mut newcomers = match &outer {
            Some(outer) => outer.capitals.iter().map(|capital| model.as_province_capital(capital)).collect(),
            None => model.listed_capitals(layer, window),
        };
        if outer.is_none() {
            let mut is_taken = vec![false; if newcomers.is_empty() { 0 } else { window.len() }];
            newcomers
                .retain(|capital| !std::mem::replace(&mut is_taken[window.index(capital.node(layer))], true));
        }
        let coarse = self.patch_with(level, layer - 1, window.parents().grown(2), &newcomers);
        if let Some(owner) = coarse.sole_owner()
            && outer.as_ref().map_or_else(
                || newcomers.iter().all(|capital| capital.site.cell == owner.site.cell),
                |outer| outer.sole_owner().is_some_and(|country| country.site.cell == owner.parent.0),
            )
        {
            return Patch::uniform(area, *owner);
        }

        let mut nodes = Nodes::below(&coarse, layer, window);
        if let Some(outer) = &outer {
            nodes.vacate(&coarse.capitals, outer);
        }
        let countries = outer.as_ref().map(|outer| &outer.labels[..]);
        let band = nodes.band();
        let mut steps = vec![0; window.len()];
        for (&index, cost) in band.iter().zip(model.costs(layer, window, &band, self.time, self.context)) {
            steps[index as usize] = cost << 16;
        }
        nodes.spread(&steps, countries);
        let arrivals = nodes.keep_capitals(&coarse, layer, if outer.is_none() { &newcomers } else { &[] });
        nodes.hand_over(&band, &arrivals, countries);
        if model.settings.cost.is_some() {
            nodes.trim(&band, &steps, countries, &|label, node| {
                coarse.capitals[usize::from(label)].node(layer) == node
            });
        }

        let mut labels = window.crop(&nodes.labels, area);
        if let Some(outer) = &outer {
            for (label, index) in
                labels.iter_mut().zip(window.rows(area).flatten()).filter(|(label, _)| **label == VACANT)
            {
                *label = coarse
                    .label_of(newcomers[usize::from(outer.labels[index])].site.cell)
                    .unwrap_or(NO_OWNER);
            }
        }
        Patch::new(area, &coarse.capitals, &labels)
    }
}

/// The nodes of a tile and its margin.
struct Nodes {
    window: Area,
    labels: Vec<u16>,
    claims: Vec<u32>,
}

impl Nodes {
    /// Takes over the owners of `coarse`. A node is firm if its one, two or four parents are, and have one owner.
    fn below(coarse: &Patch, layer: u32, window: Area) -> Self {
        let firm = firm_claims(coarse, layer - 1);
        let (width, parents) = (coarse.area.width, coarse.area);
        let mut nodes =
            Self { window, labels: vec![NO_OWNER; window.len()], claims: vec![UNCLAIMED; window.len()] };
        // A row is made from its first even node on, and then cut to the window.
        let (skipped, pairs) = ((window.corner[0] & 1) as usize, window.parents().width);
        let (mut labels, mut claims) = (vec![[0; 2]; pairs], vec![[0; 2]; pairs]);
        let joined = |a: u32, b: u32| if a as u16 == b as u16 { a.max(b) } else { UNCLAIMED };
        dispatch!(large _simd => for (y, row) in (window.corner[1]..).zip(window.rows(window)) {
            let first = parents.index([window.corner[0] >> 1, y >> 1]);
            let (south, north) = (&firm[first..][..=pairs], &firm[first + (y & 1) as usize * width..][..=pairs]);
            let (owners, labels, claims) = (&coarse.labels[first..][..pairs], &mut labels[..pairs], &mut claims[..pairs]);
            for pair in 0..pairs {
                let west = joined(south[pair], north[pair]);
                claims[pair] = [west, joined(west, joined(south[pair + 1], north[pair + 1]))];
                labels[pair] = [owners[pair]; 2];
            }
            nodes.labels[row.clone()].copy_from_slice(&labels.as_flattened()[skipped..][..window.width]);
            nodes.claims[row].copy_from_slice(&claims.as_flattened()[skipped..][..window.width]);
        });
        nodes
    }

    /// Takes each node from its province if its country has changed.
    fn vacate(&mut self, provinces: &[Capital], outer: &Patch) {
        let homes: Vec<u16> =
            provinces.iter().map(|province| outer.label_of(province.parent.0).unwrap_or(VACANT)).collect();
        for ((label, claim), &country) in self.labels.iter_mut().zip(&mut self.claims).zip(&outer.labels) {
            if homes[usize::from(*label)] != country {
                (*label, *claim) =
                    if country == NO_OWNER { (NO_OWNER, NO_OWNER.into()) } else { (VACANT, UNCLAIMED) };
            }
        }
    }

    /// The indices of the nodes that are not firm, apart from those on the rim.
    fn band(&self) -> Vec<u32> {
        let mut band = Vec::new();
        for row in self.window.rows(self.window.shrunk(1)) {
            for (first, claims) in row.clone().step_by(16).zip(self.claims[row].chunks(16)) {
                if claims.iter().fold(0, |any, claim| any | claim) >= UNCLAIMED {
                    band.extend(
                        (first as u32..)
                            .zip(claims)
                            .filter(|(_, claim)| **claim >= UNCLAIMED)
                            .map(|(index, _)| index),
                    );
                }
            }
        }
        band
    }

    /// Gives each node of the band its cheapest claim. `steps` are their costs, and are 0 for all other nodes.
    fn spread(&mut self, steps: &[u32], countries: Option<&[u16]>) {
        let (width, mut next) = (self.window.width, self.claims.clone());
        let len = self.window.len() - 2 * width;
        let firsts = [0, width - 1, width + 1, 2 * width];
        // A step from another country costs more than any claim.
        let walls: [Vec<u32>; 4] = firsts.map(|first| match countries {
            Some(countries) => {
                let pairs = countries[width..].iter().zip(&countries[first..][..len]);
                pairs.map(|(own, other)| if own == other { 0 } else { UNCLAIMED }).collect()
            }
            None => Vec::new(),
        });
        let cheapest = |own: u32, beside: u32, step: u32| {
            own.min(if (step == 0) | (beside >= UNCLAIMED) { u32::MAX } else { beside.wrapping_add(step) })
        };
        for _ in 0..SWEEPS {
            // The loops have no branch and no bounds check, so that they are vectorised.
            dispatch!(large _simd => {
                let from = |first: usize| self.claims[first..].iter().copied();
                let sides = from(firsts[0]).zip(from(firsts[1])).zip(from(firsts[2]).zip(from(firsts[3])));
                let nodes = next[width..][..len].iter_mut().zip(from(width).zip(&steps[width..])).zip(sides);
                if countries.is_none() {
                    for ((out, (own, &step)), ((south, west), (east, north))) in nodes {
                        *out = cheapest(own, south.min(west).min(east.min(north)), step);
                    }
                } else {
                    let walls = walls[0].iter().zip(&walls[1]).zip(walls[2].iter().zip(&walls[3]));
                    for (((out, (own, &step)), ((south, west), (east, north))), ((s, w), (e, n))) in nodes.zip(walls) {
                        *out = cheapest(own, (south | s).min(west | w).min((east | e).min(north | n)), step);
                    }
                }
            });
            std::mem::swap(&mut self.claims, &mut next);
        }
    }

    /// Lets no other owner claim the node of a capital. It gives the nodes that `newcomers` claim from other owners.
    fn keep_capitals(&mut self, coarse: &Patch, layer: u32, newcomers: &[Capital]) -> Vec<u32> {
        let inside = self.window.shrunk(1);
        let index_of = |capital: &Capital| {
            capital.index_in(inside, layer).map(|_| self.window.index(capital.node(layer)))
        };
        let mut arrivals = Vec::new();
        for capital in newcomers {
            if let (Some(index), Some(label)) = (index_of(capital), coarse.label_of(capital.site.cell)) {
                self.claims[index] = label.into();
                arrivals.push(index as u32);
            }
        }
        for (capital, label) in coarse.capitals.iter().zip(0..) {
            if let Some(index) = index_of(capital).filter(|&index| self.labels[index] == label) {
                self.claims[index] = label.into();
            }
        }
        arrivals.retain(|&index| self.claims[index as usize] as u16 != self.labels[index as usize]);
        arrivals
    }

    /// A node's place, and which of a round's four turns it has.
    fn turn_of(&self, index: u32) -> ([i64; 2], usize) {
        let width = self.window.width as u32;
        let node @ [x, y] = self.window.node([(index % width) as i32, (index / width) as i32]);
        (node, (2 * (y & 1) + (x & 1)) as usize)
    }

    /// The indices of the eight nodes around one, anticlockwise from the east.
    #[inline(always)]
    fn around(&self, index: usize) -> [usize; 8] {
        let width = self.window.width;
        let (north, south) = (index + width, index - width);
        [index + 1, north + 1, north, north - 1, index - 1, south - 1, south, south + 1]
    }

    /// On uneven ground, gives each node that juts out to the owner that has five of its eight neighbours. A border would
    /// otherwise grow a lobe round every small valley. `is_capital` says whether a label's capital is on a node.
    fn trim(
        &mut self,
        band: &[u32],
        steps: &[u32],
        countries: Option<&[u16]>,
        is_capital: &dyn Fn(u16, [i64; 2]) -> bool,
    ) {
        let mut turns: [Vec<_>; 4] = Default::default();
        for &index in band {
            let costs = self.around(index as usize).map(|beside| steps[beside] >> 16);
            // A firm node has no cost.
            let least = costs
                .iter()
                .fold(u32::from(u16::MAX), |least, &cost| if cost == 0 { least } else { least.min(cost) });
            if is_uneven(least, costs.into_iter().fold(0, u32::max)) {
                let (node, turn) = self.turn_of(index);
                turns[turn].push((index as usize, node));
            }
        }
        for &(index, node) in turns.iter().cycle().take(4 * TRIMMINGS).flatten() {
            let (own, around) = (self.labels[index], self.around(index));
            let owners = around.map(|beside| self.labels[beside]);
            let count = |label: u16| owners.iter().filter(|&&owner| owner == label).count();
            if own == VACANT
                || count(own) > 3
                || !can_spare(owners.map(|owner| owner == own))
                || is_capital(own, node)
            {
                continue;
            }
            let is_taker = |&side: &usize| {
                owners[side] != VACANT
                    && count(owners[side]) >= 5
                    && countries.is_none_or(|of| of[around[side]] == of[index])
            };
            self.labels[index] = [0, 2, 4, 6].into_iter().find(is_taker).map_or(own, |side| owners[side]);
        }
    }

    /// Gives claimed nodes to their claimants, as far as each territory stays in one piece.
    fn hand_over(&mut self, band: &[u32], arrivals: &[u32], countries: Option<&[u16]>) {
        let mut turns: [Vec<usize>; 4] = Default::default();
        for &index in band.iter().chain(arrivals) {
            let (claim, label) = (self.claims[index as usize], self.labels[index as usize]);
            if label == VACANT || claim < UNCLAIMED && claim as u16 != label {
                turns[self.turn_of(index).1].push(index as usize);
            }
        }
        for turn in (0..4).cycle().take(4 * ROUNDS) {
            turns[turn].retain(|&index| {
                let taker = self.taker(index, arrivals.contains(&(index as u32)), countries);
                self.labels[index] = taker.unwrap_or(self.labels[index]);
                taker.is_none()
            });
        }
    }

    /// The owner that takes a claimed or vacant node now, if any does. A capital that arrives needs no land beside it.
    fn taker(&self, index: usize, is_arrival: bool, countries: Option<&[u16]>) -> Option<u16> {
        let (labels, claim, around) = (&self.labels, self.claims[index], self.around(index));
        let (own, sides) = (labels[index], [0, 2, 4, 6].map(|side| around[side]));
        let is_beside = is_arrival || sides.iter().any(|&side| labels[side] == claim as u16);
        let claimant = (claim < UNCLAIMED && is_beside).then_some(claim as u16);
        if own != VACANT {
            return claimant.filter(|_| can_spare(around.map(|beside| labels[beside] == own)));
        }
        let is_in_country =
            |&side: &usize| countries.is_some_and(|of| of[side] == of[index]) && labels[side] != VACANT;
        claimant.or_else(|| sides.into_iter().find(is_in_country).map(|side| labels[side]))
    }
}

/// The claims that the nodes of a coarse patch start with. Those of its two outer rings mean nothing.
///
/// A node is *inner* if its eight neighbours have its owner. It is *narrow* if no neighbour of its owner is inner, or if
/// it holds its capital. Both kinds are firm.
fn firm_claims(coarse: &Patch, layer: u32) -> Vec<u32> {
    let (labels, width) = (&coarse.labels[..], coarse.area.width);
    let len = labels.len() - 2 * (width + 1);
    let firsts = [0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2];
    let (mut is_inner, mut is_by_inner) = (vec![1_u16; labels.len()], vec![0_u16; labels.len()]);
    let mut claims = vec![0; labels.len()];
    dispatch!(large _simd => {
        for first in firsts {
            let pairs = labels[width + 1..].iter().zip(&labels[first..][..len]);
            is_inner[width + 1..].iter_mut().zip(pairs).for_each(|(is_inner, (own, other))| *is_inner &= u16::from(own == other));
        }
        // An inner node has the owner of each of its neighbours.
        for first in firsts {
            is_by_inner[width + 1..].iter_mut().zip(&is_inner[first..][..len]).for_each(|(is_by, is_inner)| *is_by |= is_inner);
        }
        for ((claim, &label), (&is_inner, &is_by_inner)) in claims.iter_mut().zip(labels).zip(is_inner.iter().zip(&is_by_inner)) {
            let cost = if is_inner == 1 { 0 } else if is_by_inner == 0 { NARROW_COST << 16 } else { UNCLAIMED };
            *claim = cost | u32::from(label);
        }
    });
    for (capital, label) in coarse.capitals.iter().zip(0..) {
        if let Some(index) = capital.index_in(coarse.area, layer).filter(|&index| labels[index] == label) {
            claims[index] = label.into();
        }
    }
    claims
}

/// Whether a territory stays in one piece without a node, given which of the eight around it, from the east on, it has.
/// That is so if all those at the node's sides are joined by way of its corners.
fn can_spare(has: [bool; 8]) -> bool {
    let starts_piece = |side: &usize| has[*side] && !(has[(side + 7) % 8] && has[(side + 6) % 8]);
    [0, 2, 4, 6].iter().filter(|side| starts_piece(side)).count() <= 1
}
