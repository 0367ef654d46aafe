//! Finds the band of nodes along the borders, and the cheapest claim to each of them.

use super::{NARROW_COST, Nodes, SWEEPS, UNCLAIMED, VACANT};
use crate::regions::territories::capitals::Capital;
use crate::regions::territories::patch::{NO_OWNER, Patch};
use crate::tiles::area::Area;

/// Stands in the claim of a spur, until it is known whether the spur is firm. It is above the cost of any firm node.
const SPUR: u32 = UNCLAIMED >> 1;

impl Nodes {
    /// Takes over the owners of `coarse`. A node is firm if the coarse nodes that it lies on or between are firm, and have one owner.
    ///
    /// With no cost field the ground is even everywhere, so there is no need to look for spurs.
    pub(super) fn from_parents(coarse: &Patch, layer: u32, window: Area, finds_spurs: bool) -> Self {
        let firm = firm_claims(coarse, layer - 1, finds_spurs);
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
    pub(super) fn vacate(&mut self, provinces: &[Capital], outer: &Patch) {
        let homes: Vec<u16> =
            provinces.iter().map(|province| outer.label_of(province.parent.0).unwrap_or(VACANT)).collect();
        for ((label, claim), &country) in self.labels.iter_mut().zip(&mut self.claims).zip(&outer.labels) {
            if homes[usize::from(*label)] != country {
                (*label, *claim) =
                    if country == NO_OWNER { (NO_OWNER, NO_OWNER.into()) } else { (VACANT, UNCLAIMED) };
            }
        }
    }

    /// The indices of the spurs and of the nodes that are not firm, apart from those on the rim.
    pub(super) fn band(&self) -> Vec<u32> {
        let mut band = Vec::new();
        for row in self.window.rows(self.window.shrunk(1)) {
            for (first, claims) in row.clone().step_by(16).zip(self.claims[row].chunks(16)) {
                if claims.iter().fold(0, |any, claim| any | claim) >= SPUR {
                    band.extend(
                        (first as u32..)
                            .zip(claims)
                            .filter(|(_, claim)| **claim >= SPUR)
                            .map(|(index, _)| index),
                    );
                }
            }
        }
        band
    }

    /// Decides which spurs are firm, and takes those out of the `band` and the `step_costs`.
    ///
    /// On even ground, spurs are what makes a border ragged, so they are kept. On uneven ground, a spur often lies just
    /// across a ridge or a river. If it were firm, it would hold the border there in every finer layer.
    pub(super) fn keep_spurs_on_even_ground(&mut self, band: &mut Vec<u32>, step_costs: &mut [u32]) {
        let mut kept = Vec::new();
        band.retain(|&index| {
            let index = index as usize;
            if self.claims[index] < UNCLAIMED && !self.is_on_uneven_ground(index, step_costs) {
                kept.push(index);
                return false;
            }
            self.claims[index] = UNCLAIMED;
            true
        });
        for index in kept {
            self.claims[index] = NARROW_COST << 16 | u32::from(self.labels[index]);
            step_costs[index] = 0;
        }
    }

    /// Gives each node of the band its cheapest claim. `step_costs` are their costs, and are 0 for all other nodes.
    pub(super) fn spread(&mut self, step_costs: &[u32], countries: Option<&[u16]>) {
        let (width, mut next) = (self.window.width, self.claims.clone());
        let len = self.window.len() - 2 * width;
        let neighbour_starts = [0, width - 1, width + 1, 2 * width];
        // A step from another country costs more than any claim.
        let walls: [Vec<u32>; 4] = neighbour_starts.map(|first| match countries {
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
                let sides = from(neighbour_starts[0]).zip(from(neighbour_starts[1])).zip(from(neighbour_starts[2]).zip(from(neighbour_starts[3])));
                let nodes = next[width..][..len].iter_mut().zip(from(width).zip(&step_costs[width..])).zip(sides);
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
}

/// The claims that the nodes of a coarse patch start with. Those of its three outer rings mean nothing.
///
/// A node is *inner* if its eight neighbours have its owner. It is *narrow* if no neighbour of its owner is inner. Both
/// kinds are firm, and so is the node of a capital.
///
/// A narrow node is a *spur* if it only just juts out, so that a node of its owner at its side is not narrow.
/// A spur stays firm only on even ground, which is decided once the costs are known.
fn firm_claims(coarse: &Patch, layer: u32, finds_spurs: bool) -> Vec<u32> {
    let (labels, width) = (&coarse.labels[..], coarse.area.width);
    let len = labels.len() - 2 * (width + 1);
    let neighbour_starts = [0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2];
    let (mut is_inner, mut is_by_inner) = (vec![1_u16; labels.len()], vec![0_u16; labels.len()]);
    let mut claims = vec![0; labels.len()];
    dispatch!(large _simd => {
        for first in neighbour_starts {
            let pairs = labels[width + 1..].iter().zip(&labels[first..][..len]);
            is_inner[width + 1..].iter_mut().zip(pairs).for_each(|(is_inner, (own, other))| *is_inner &= u16::from(own == other));
        }
        // An inner node has the owner of each of its neighbours.
        for first in neighbour_starts {
            is_by_inner[width + 1..].iter_mut().zip(&is_inner[first..][..len]).for_each(|(is_by, is_inner)| *is_by |= is_inner);
        }
        for ((claim, &label), (&is_inner, &is_by_inner)) in claims.iter_mut().zip(labels).zip(is_inner.iter().zip(&is_by_inner)) {
            let cost = if is_inner == 1 { 0 } else if is_by_inner == 0 { NARROW_COST << 16 } else { UNCLAIMED };
            *claim = cost | u32::from(label);
        }
    });
    if finds_spurs {
        for index in (width..labels.len() - width).filter(|&index| is_inner[index] | is_by_inner[index] == 0)
        {
            let sides = [index - width, index - 1, index + 1, index + width];
            if sides.into_iter().any(|side| labels[side] == labels[index] && is_by_inner[side] == 1) {
                claims[index] = SPUR | u32::from(labels[index]);
            }
        }
    }
    for (capital, label) in coarse.capitals.iter().zip(0..) {
        if let Some(index) = capital.index_in(coarse.area, layer).filter(|&index| labels[index] == label) {
            claims[index] = label.into();
        }
    }
    claims
}
