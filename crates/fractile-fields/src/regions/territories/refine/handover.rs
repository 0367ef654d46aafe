//! Moves nodes from one owner to another, and keeps each territory in one piece.

use super::{Nodes, ROUNDS, TRIMMINGS, UNCLAIMED, VACANT};
use crate::regions::territories::capitals::Capital;
use crate::regions::territories::model::border_weight;
use crate::regions::territories::patch::Patch;

impl Nodes {
    /// Lets no other owner claim the node of a capital. It returns the nodes that `newcomers` claim from other owners.
    pub(super) fn keep_capitals(&mut self, coarse: &Patch, layer: u32, newcomers: &[Capital]) -> Vec<u32> {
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

    /// Gives claimed nodes to their claimants, as far as each territory stays in one piece.
    pub(super) fn hand_over(&mut self, band: &[u32], arrivals: &[u32], countries: Option<&[u16]>) {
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

    /// On uneven ground, gives each node to a neighbour if that lowers the border's [weight](border_weight). A border would
    /// otherwise grow a lobe round every small valley. `is_capital` says whether a label's capital is on a node.
    pub(super) fn trim(
        &mut self,
        band: &[u32],
        step_costs: &[u32],
        countries: Option<&[u16]>,
        is_capital: &dyn Fn(u16, [i64; 2]) -> bool,
    ) {
        let mut turns: [Vec<_>; 4] = Default::default();
        for &index in band.iter().filter(|&&index| self.is_on_uneven_ground(index as usize, step_costs)) {
            let (node, turn) = self.turn_of(index);
            turns[turn].push((index as usize, node));
        }
        for &(index, node) in turns.iter().cycle().take(4 * TRIMMINGS).flatten() {
            let own = self.labels[index];
            let around = self.around(index);
            let sides = [around[0], around[2], around[4], around[6]];
            let owners = sides.map(|side| self.labels[side]);
            if own == VACANT || owners.iter().fold(0, |differs, owner| differs | (owner ^ own)) == 0 {
                continue;
            }
            // The cost of a firm node was never read, so it counts as 0.
            let weights = sides.map(|side| border_weight(step_costs[index] >> 16, step_costs[side] >> 16));
            // Giving the node to an owner removes the pieces of border between it and that owner's nodes.
            let saving = |label: u16| -> u32 {
                owners
                    .iter()
                    .zip(weights)
                    .filter(|(owner, _)| **owner == label)
                    .map(|(_, weight)| weight)
                    .sum()
            };
            let mut taker = own;
            for (side, owner) in sides.into_iter().zip(owners) {
                if owner != VACANT
                    && countries.is_none_or(|of| of[side] == of[index])
                    && saving(owner) > saving(taker)
                {
                    taker = owner;
                }
            }
            if taker != own
                && can_spare(around.map(|beside| self.labels[beside] == own))
                && !is_capital(own, node)
            {
                self.labels[index] = taker;
            }
        }
    }
}

/// Whether a territory stays in one piece without a node, given which of the eight around it, from the east on, it has.
/// That is so if all those at the node's sides are joined by way of its corners.
fn can_spare(has: [bool; 8]) -> bool {
    let starts_piece = |side: &usize| has[*side] && !(has[(side + 7) % 8] && has[(side + 6) % 8]);
    [0, 2, 4, 6].iter().filter(|side| starts_piece(side)).count() <= 1
}
