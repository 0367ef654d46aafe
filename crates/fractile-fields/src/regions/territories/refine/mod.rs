//! A finer layer, which moves the borders of the layer above onto the dearest ground nearby.
//!
//! 1. Each node takes the owner of its parent, which is the node of the layer above on it or to its south-west.
//! 2. Nodes away from the borders are *firm*. So are capitals and the narrow parts of a territory, except for small *spurs*
//!    on uneven ground. Firm nodes spread a short way into the band between them. Each node of the band is *claimed* by
//!    the owner that reaches it most cheaply. See [`band`].
//! 3. A claimed node changes hands only if its new owner is beside it, and its old owner stays in one piece without it.
//! 4. Where the cost is uneven, the border is *trimmed*. A node changes hands, under the same conditions, if that makes the
//!    border shorter or moves it onto dearer ground. Steps 3 and 4 are in [`handover`].
//!
//! Every step reads only nearby nodes, and runs a fixed number of times. So a tile that is computed with a margin has the
//! owners of the whole plane.

mod band;
mod handover;

use super::cascade::Cascade;
use super::model::is_uneven;
use super::patch::{NO_OWNER, Patch};
use crate::tiles::area::Area;

/// How many steps firm nodes spread.
pub(super) const SWEEPS: usize = 6;

/// How often each node of the band is offered to its claimant. A round has four turns, for nodes that are not neighbours.
pub(super) const ROUNDS: usize = 3;

/// How often the border is trimmed, in rounds of four turns too.
pub(super) const TRIMMINGS: usize = 2;

const MARGIN: usize = SWEEPS + 4 * (ROUNDS + TRIMMINGS) + 2;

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
        let coarse = self.patch_with(level, layer - 1, window.parents().grown(3), &newcomers);
        if let Some(owner) = coarse.sole_owner()
            && outer.as_ref().map_or_else(
                || newcomers.iter().all(|capital| capital.site.cell == owner.site.cell),
                |outer| outer.sole_owner().is_some_and(|country| country.site.cell == owner.parent.0),
            )
        {
            return Patch::uniform(area, *owner);
        }

        let mut nodes = Nodes::from_parents(&coarse, layer, window, model.settings.cost.is_some());
        if let Some(outer) = &outer {
            nodes.vacate(&coarse.capitals, outer);
        }
        let countries = outer.as_ref().map(|outer| &outer.labels[..]);
        let mut band = nodes.band();
        let mut step_costs = vec![0; window.len()];
        for (&index, cost) in band.iter().zip(model.costs(layer, window, &band, self.time, self.context)) {
            step_costs[index as usize] = cost << 16;
        }
        nodes.keep_spurs_on_even_ground(&mut band, &mut step_costs);
        nodes.spread(&step_costs, countries);
        let arrivals = nodes.keep_capitals(&coarse, layer, if outer.is_none() { &newcomers } else { &[] });
        nodes.hand_over(&band, &arrivals, countries);
        if model.settings.cost.is_some() {
            nodes.trim(&band, &step_costs, countries, &|label, node| {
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
    /// The indices of the eight nodes around one, anticlockwise from the east.
    #[inline(always)]
    fn around(&self, index: usize) -> [usize; 8] {
        let width = self.window.width;
        let (north, south) = (index + width, index - width);
        [index + 1, north + 1, north, north - 1, index - 1, south - 1, south, south + 1]
    }

    /// Whether the costs around a node differ by more than chance explains. Firm nodes have no step, and do not count.
    #[inline(always)]
    fn is_on_uneven_ground(&self, index: usize, step_costs: &[u32]) -> bool {
        let width = self.window.width;
        let [south, middle, north] =
            [index - width, index, index + width].map(|at| &step_costs[at - 1..at + 2]);
        let around = [south[0], south[1], south[2], middle[0], middle[2], north[0], north[1], north[2]];
        // Taking 1 away turns a firm node's 0 into the largest number, which keeps it out of the minimum without a branch.
        let least =
            around.iter().fold(u32::MAX, |least, step| least.min(step.wrapping_sub(1))).wrapping_add(1);
        is_uneven(least >> 16, around.into_iter().fold(0, u32::max) >> 16)
    }
}
