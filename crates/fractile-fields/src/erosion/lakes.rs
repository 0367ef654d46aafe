//! Handing a layer's lakes down to the next, whose finer ground gives them new shores.

use super::drainage::has_lower_neighbour;
use super::lanes::interior;
use super::model::{Layer, greater, lesser, signed_byte};
use super::nodes::{LAKE, Nodes};
use super::relax::Slopes;
use crate::tiles::area::{Area, SINK};

/// A fine node may be flooded if the share of lakes among the coarse nodes around it passes a random threshold.
/// These are the mean of that threshold, and its greatest distance from the mean.
pub(super) const WET_SHARE: [f32; 2] = [0.4375, 0.3125];

/// The mean depth of water that a carved layer silts up, in cells.
pub(super) const SILT: f32 = 0.015;

#[derive(Debug, Default)]
pub(super) struct Lakes {
    /// The level of the lake that may flood each fine node, or minus infinity. It is empty if there is no lake near.
    pub(super) levels: Vec<f32>,
    wet_shares: Vec<f32>,
}

impl Lakes {
    /// A lake may flood the fine nodes next to its coarse ones. Those, and the ring of nodes around them, get a
    /// `lower_bound` of its level or more, so that the water has a rim.
    ///
    /// At the shore, some of them are left dry at random. Otherwise a lake on a plain would have the square outline of its coarse nodes.
    pub(super) fn spread(&mut self, layer: &Layer<'_>, parents: &Nodes, area: Area, lower_bound: &mut [f32]) {
        self.levels.clear();
        self.wet_shares.clear();
        let near = area.parents().grown(1);
        for (y, row) in (near.corner[1]..).zip(parents.area.rows(near)) {
            if parents.flags[row.clone()].iter().fold(0, |all, flags| all | flags) & LAKE == 0 {
                continue;
            }
            self.levels.resize(area.len(), f32::NEG_INFINITY);
            self.wet_shares.resize(area.len(), 0.0);
            for (x, index) in
                (near.corner[0]..).zip(row).filter(|&(_, index)| parents.flags[index] & LAKE != 0)
            {
                self.spread_one(area, [2 * x, 2 * y], parents.surface[index], lower_bound);
            }
        }
        for (index, &share) in
            self.wet_shares.iter().enumerate().filter(|&(_, &share)| 0.0 < share && share < 1.0)
        {
            let node = area.node([index % area.width, index / area.width].map(|place| place as i32));
            if share < WET_SHARE[0] + WET_SHARE[1] * signed_byte(layer.hash(node), 2) {
                self.levels[index] = f32::NEG_INFINITY;
            }
        }
    }

    fn spread_one(&mut self, area: Area, centre: [i64; 2], level: f32, lower_bound: &mut [f32]) {
        for row in area.rows(Area::square(centre, 1).grown(2).overlap(area)) {
            lower_bound[row].iter_mut().for_each(|bound| *bound = greater(*bound, level));
        }
        let ring = Area::square(centre, 1).grown(1).overlap(area);
        let weight = |axis: usize, node: i64| if node == centre[axis] { 1.0 } else { 0.5 };
        for (y, row) in (ring.corner[1]..).zip(area.rows(ring)) {
            for (x, index) in (ring.corner[0]..).zip(row) {
                self.levels[index] = greater(self.levels[index], level);
                self.wet_shares[index] += weight(0, x) * weight(1, y);
            }
        }
    }

    /// Takes the slope from the nodes of a carved layer whose `beds` lie under a lake. Shallows silt up instead,
    /// or a level plain would be flooded from end to end.
    pub(super) fn flatten(&self, slopes: &mut Slopes, beds: &[f32], cell: f32, random: &[u32]) {
        let terms = slopes.least.iter_mut().zip(&mut *slopes.target).zip(&mut *slopes.lower_bound);
        for (((((least, target), bound), &level), &bed), &random) in
            terms.zip(&self.levels).zip(beds).zip(random)
        {
            if bed + cell * SILT * (1.0 + signed_byte(random, 3)) < level {
                (*least, *target, *bound) = (0.0, bed, level);
            }
        }
    }

    pub(super) fn are_near(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Flags the nodes that lakes cover, and writes the ground. It does neither if no lake is near.
    pub(super) fn flood(&self, nodes: &mut Nodes, beds: &[f32]) {
        if !self.are_near() {
            return;
        }
        let (area, surface, receivers) = (nodes.area, &*nodes.surface, &*nodes.receiver);
        let (ground, flags) = (&mut *nodes.ground, &mut *nodes.flags);
        ground.copy_from_slice(surface);
        for at in interior(area, 1).filter(|&at| surface[at] == self.levels[at]) {
            if receivers[at] == SINK || beds[at] < surface[at] && !has_lower_neighbour(area, surface, at) {
                flags[at] |= LAKE;
                ground[at] = lesser(beds[at], surface[at].next_down());
            }
        }
    }
}
