//! The top layer, where all capitals spread at once and each node goes to the first that arrives.
//!
//! A territory only spreads from nodes that it has won, so it is in one piece whatever its weight.
//!
//! That rule is stated for the whole endless plane. To apply it to a tile, the race is run on the tile and a margin,
//! with one more runner, called *doubt*. It starts from the whole rim, is as fast as any capital can be, and wins every
//! tie. So it reaches each node that anything outside could have changed. If it reaches the tile, the margin is doubled.
//!
//! ```text
//!   ? ? ? ? ? ? ? ? ? ?       ? is doubt, and the letters are capitals' territories.
//!   ? ? a a ? ? b b ? ?
//!   ? a a+-------+b b ?
//!   ? a a|a a b b|b ? ?
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::capitals::Capital;
use super::cascade::Cascade;
use super::model::{COST_PARTS, LEAST_NODE_COST, WEIGHTS};
use super::patch::{NO_OWNER, Patch};
use crate::tiles::area::Area;

/// The time that a capital of weight 1 takes for each part of a node's cost.
const USUAL_PACE: u32 = 64;

/// In a race, this label stands for doubt. It is the lowest, so it wins ties.
const DOUBT: u32 = 0;

const UNREACHED: u64 = u64::MAX;

/// The time that a capital takes for each part of a node's cost. A weight of NaN counts as 1.
pub(super) fn pace_of(weight: f64) -> u32 {
    let weight = if weight.is_nan() { 1.0 } else { weight.clamp(WEIGHTS[0], WEIGHTS[1]) };
    (f64::from(USUAL_PACE) / weight + 0.5) as u32
}

impl Cascade<'_> {
    /// The owners of an area of a level's top layer.
    pub(super) fn grow(&self, level: u32, area: Area) -> Patch {
        let mut margin = 2 << self.model.top;
        loop {
            if let Some(patch) = self.race(level, area, area.grown(margin)) {
                return patch;
            }
            if self.context.should_stop() {
                return Patch::uniform(area, Capital::NONE);
            }
            margin *= 2;
        }
    }

    /// The latest time at which a node can be won. Provinces have all the time that they need to fill their country.
    pub(super) fn deadline(&self, level: u32) -> u32 {
        let nodes = self.model.range / self.model.cell(self.model.top);
        if level == 0 { (nodes * f64::from(COST_PARTS * USUAL_PACE)) as u32 } else { u32::MAX - 1 }
    }

    /// Runs the race on `window`. It gives nothing if doubt reaches `area`.
    fn race(&self, level: u32, area: Area, window: Area) -> Option<Patch> {
        let (model, layer) = (self.model, self.model.top + level);
        let mut capitals = self.capitals(level, window);
        // Provinces all have one pace.
        let mut paces = vec![if level == 0 { USUAL_PACE } else { 1 }; capitals.len() + 1];
        if let Some(weight) = model.settings.weight.as_ref().filter(|_| level == 0) {
            paces = [model.settings.heaviest]
                .into_iter()
                .chain(self.read_at(level, &**weight, &capitals))
                .map(pace_of)
                .collect();
        }
        capitals.insert(0, Capital::NONE);
        let outer = level.checked_sub(1).map(|above| self.patch(above, layer, window));
        let country = |index: usize| outer.as_ref().map_or(1, |outer| outer.labels[index]);

        let mut race = Race {
            best: vec![UNREACHED; window.len()],
            queue: BinaryHeap::new(),
            deadline: self.deadline(level),
        };
        let (width, height) = (window.width, window.height);
        let is_on_rim =
            |[column, row]: [usize; 2]| column == 0 || row == 0 || column == width - 1 || row == height - 1;
        for row in 0..height {
            for column in (0..width).step_by(if is_on_rim([1, row]) { 1 } else { width - 1 }) {
                if country(row * width + column) != NO_OWNER {
                    let nodes =
                        self.nodes_from_outsiders(level, window, window.node([column as i32, row as i32]));
                    race.offer(row * width + column, nodes.saturating_mul(LEAST_NODE_COST * paces[0]), DOUBT);
                }
            }
        }
        for (capital, label) in capitals.iter().zip(0..) {
            if let Some(index) = capital.index_in(window, layer) {
                race.offer(index, 0, label);
            }
        }
        if race.queue.is_empty() {
            return Some(Patch::uniform(area, Capital::NONE));
        }

        let open: Vec<u32> =
            (0..window.len() as u32).filter(|&index| country(index as usize) != NO_OWNER).collect();
        let mut costs = vec![0; window.len()];
        for (&index, cost) in open.iter().zip(model.costs(layer, window, &open, self.time, self.context)) {
            costs[index as usize] = cost;
        }
        let (margin, mut left) = ((width - area.width) / 2, area.len());
        while let Some((index, time, mut label)) = race.next().filter(|_| left > 0) {
            let place @ [column, row] = [index % width, index / width];
            if place.iter().all(|at| (margin..width - margin).contains(at)) {
                if label == DOUBT {
                    return None;
                }
                left -= 1;
            } else if is_on_rim(place) {
                // A runner that leaves the window may come back anywhere.
                label = DOUBT;
            }
            let steps = [
                (column > 0, index.wrapping_sub(1)),
                (column + 1 < width, index + 1),
                (row > 0, index.wrapping_sub(width)),
                (row + 1 < height, index + width),
            ];
            for (is_inside, next) in steps {
                if is_inside && country(next) == country(index) {
                    race.offer(next, time.saturating_add(costs[next] * paces[label as usize]), label);
                }
            }
        }
        let owner = |best: &u64| if *best == UNREACHED { NO_OWNER.into() } else { *best as u32 };
        let labels: Vec<u32> = window.rows(area).flat_map(|row| &race.best[row]).map(owner).collect();
        Some(Patch::new(area, &capitals, &labels))
    }

    /// At least how many steps a capital outside `window` needs to reach one of its nodes.
    fn nodes_from_outsiders(&self, level: u32, window: Area, node: [i64; 2]) -> u32 {
        let model = self.model;
        let Some(list) = model.settings.list.as_ref().filter(|_| level == 0) else { return 0 };
        let [x0, y0, x1, y1] = list.bounds();
        let [low, high] = [[x0, y0], [x1, y1]].map(|corner| model.listed_capital(0, corner));
        if [low, high].iter().all(|corner| corner.index_in(window, model.top).is_some()) {
            return u32::MAX;
        }
        let (low, high) = (low.node(model.top), high.node(model.top));
        let steps: i64 =
            (0..2).map(|axis| (low[axis] - node[axis]).max(node[axis] - high[axis]).max(0)).sum();
        steps.try_into().unwrap_or(u32::MAX)
    }
}

/// Dijkstra's search, from many nodes at once.
struct Race {
    /// The earliest time that each node has been offered, and below it that runner's label.
    best: Vec<u64>,
    /// Times, and below each the index of its node.
    queue: BinaryHeap<Reverse<u64>>,
    deadline: u32,
}

impl Race {
    #[inline(always)]
    fn offer(&mut self, index: usize, time: u32, label: u32) {
        let (time_bits, best) = (u64::from(time) << 32, self.best[index]);
        if time <= self.deadline && time_bits | u64::from(label) < best {
            self.best[index] = time_bits | u64::from(label);
            if best >> 32 != u64::from(time) {
                self.queue.push(Reverse(time_bits | index as u64));
            }
        }
    }

    /// The next node that is won, its time and its winner.
    fn next(&mut self) -> Option<(usize, u32, u32)> {
        loop {
            let Reverse(entry) = self.queue.pop()?;
            let (index, time) = (entry as u32 as usize, entry >> 32);
            if self.best[index] >> 32 == time {
                return Some((index, time as u32, self.best[index] as u32));
            }
        }
    }
}
