//! The top layer, where all capitals spread at once and each node goes to the first that arrives.
//!
//! A territory only spreads from nodes that it has won, so it is in one piece whatever its weight. It spreads no further than
//! the range from its capital.
//!
//! That rule is stated for the whole endless plane. To apply it to a tile, the search is run on the tile and a margin, with
//! one more label, [`UNKNOWN`]. That label starts from the rim, spreads as fast as any capital can, and wins every tie. So it
//! reaches each node that anything outside could have changed. If it reaches the tile, the margin is doubled.
//!
//! ```text
//!   ? ? ? ? ? ? ? ? ? ?       ? is unknown, and the letters are capitals' territories.
//!   ? ? a a ? ? b b ? ?
//!   ? a a+-------+b b ?
//!   ? a a|a a b b|b ? ?
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::capitals::{self, Capital};
use super::cascade::Cascade;
use super::model::WEIGHTS;
use super::patch::{NO_OWNER, Patch};
use crate::tiles::area::Area;

/// The label of a node whose owner depends on what lies outside the search. It is the lowest, so it wins ties.
const UNKNOWN: u32 = 0;

const UNREACHED: u64 = u64::MAX;

/// The time that a capital takes for each part of a node's cost. A weight of NaN counts as 1.
pub(super) fn slowness_of(weight: f64) -> u32 {
    let weight = if weight.is_nan() { 1.0 } else { weight.clamp(WEIGHTS[0], WEIGHTS[1]) };
    (64.0 / weight + 0.5) as u32
}

/// Which capitals have a node in their range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InRangeOf {
    Nothing,
    /// Only some that are in the search.
    Insiders,
    /// Perhaps one that stands outside it.
    Outsiders,
}

impl Cascade<'_> {
    /// The owners of an area of a level's top layer.
    pub(super) fn grow(&self, level: u32, area: Area) -> Patch {
        let first = 2 << self.model.top;
        let mut margin = first;
        loop {
            // Where capitals are everywhere, the first try succeeds without a look at those outside.
            if let Some(patch) = self.search(level, area, area.grown(margin), margin > first) {
                return patch;
            }
            if self.context.should_stop() {
                return Patch::uniform(area, Capital::NONE);
            }
            margin *= 2;
        }
    }

    /// Runs the search on `window`. It gives nothing if a node of `area` is unknown.
    fn search(&self, level: u32, area: Area, window: Area, finds_outsiders: bool) -> Option<Patch> {
        let (model, layer) = (self.model, self.model.top + level);
        let outer = level.checked_sub(1).map(|above| self.patch(above, layer, window));
        let country = |index: usize| outer.as_ref().map_or(1, |outer| outer.labels[index]);
        let mut capitals = self
            .capitals(level, window.grown(if finds_outsiders { model.range_in_nodes() as usize } else { 0 }));
        let in_range = if finds_outsiders {
            self.ranges(&capitals, layer, window)
        } else {
            vec![InRangeOf::Outsiders; window.len()]
        };
        capitals.retain(|capital| capital.index_in(window, layer).is_some());
        // Provinces all have one weight.
        let slownesses = match model.settings.weight.as_ref().filter(|_| level == 0) {
            Some(weight) => [model.settings.heaviest]
                .into_iter()
                .chain(self.read_at(level, &**weight, &capitals))
                .map(slowness_of)
                .collect(),
            None => vec![slowness_of(1.0); capitals.len() + 1],
        };
        capitals.insert(0, Capital::NONE);

        let is_open = |&index: &u32| {
            country(index as usize) != NO_OWNER && in_range[index as usize] != InRangeOf::Nothing
        };
        let open: Vec<u32> = (0..window.len() as u32).filter(is_open).collect();
        // A closed node keeps the cost 0.
        let mut costs = vec![0; window.len()];
        for (&index, cost) in open.iter().zip(model.costs(layer, window, &open, self.time, self.context)) {
            costs[index as usize] = cost;
        }

        let (mut search, side) =
            (Search { best: vec![UNREACHED; window.len()], queue: BinaryHeap::new() }, window.width);
        let is_on_rim = |place: [usize; 2]| place.iter().any(|&at| at == 0 || at == side - 1);
        for index in (0..side)
            .flat_map(|along| [along, along * side, along * side + side - 1, (side - 1) * side + along])
        {
            if costs[index] > 0 && in_range[index] == InRangeOf::Outsiders {
                search.offer(index, 0, UNKNOWN);
            }
        }
        for (capital, label) in capitals.iter().zip(0..) {
            if let Some(index) = capital.index_in(window, layer) {
                search.offer(index, 0, label);
            }
        }
        let (margin, mut left) = ((side - area.width) / 2, area.len());
        while let Some((index, time, mut label)) = search.next().filter(|_| left > 0) {
            let place @ [column, row] = [index % side, index / side];
            if place.iter().all(|at| (margin..side - margin).contains(at)) {
                if label == UNKNOWN {
                    return None;
                }
                left -= 1;
            } else if is_on_rim(place) {
                // A territory that leaves the window may come back anywhere.
                label = UNKNOWN;
            }
            for [column, row] in [
                [column.wrapping_sub(1), row],
                [column + 1, row],
                [column, row.wrapping_sub(1)],
                [column, row + 1],
            ] {
                if column >= side || row >= side {
                    continue;
                }
                let (next, node) = (row * side + column, window.node([column as i32, row as i32]));
                let is_in_range =
                    label == UNKNOWN || model.is_in_range(capitals[label as usize].node(layer), node);
                if costs[next] > 0 && country(next) == country(index) && is_in_range {
                    search.offer(next, time.saturating_add(costs[next] * slownesses[label as usize]), label);
                }
            }
        }

        let owner = |index: usize| match (search.best[index], &outer) {
            (UNREACHED, Some(outer)) => {
                model.as_province_capital(&outer.capitals[usize::from(outer.labels[index])])
            }
            (UNREACHED, None) => Capital::NONE,
            (best, _) => capitals[best as u32 as usize],
        };
        // Neighbouring nodes mostly have one owner, which is then looked up only once.
        let indices: Vec<usize> = window.rows(area).flatten().collect();
        let key = |index: &usize| (search.best[*index] as u32, country(*index));
        let runs: Vec<(Capital, usize)> =
            indices.chunk_by(|a, b| key(a) == key(b)).map(|run| (owner(run[0]), run.len())).collect();
        let mut owners: Vec<Capital> = runs.iter().map(|run| run.0).chain([Capital::NONE]).collect();
        capitals::sort(&mut owners);
        let mut patch = Patch { area, capitals: owners, labels: Vec::new() };
        for (owner, length) in runs {
            let label = patch.label_of(owner.site.cell).unwrap_or(NO_OWNER);
            patch.labels.resize(patch.labels.len() + length, label);
        }
        Some(Patch::new(area, &patch.capitals, &patch.labels))
    }

    /// Which of some capitals have each node of a window in their range.
    fn ranges(&self, capitals: &[Capital], layer: u32, window: Area) -> Vec<InRangeOf> {
        let (mut in_range, range) = (vec![InRangeOf::Nothing; window.len()], self.model.range_in_nodes());
        for capital in capitals {
            let kind = if capital.index_in(window, layer).is_some() {
                InRangeOf::Insiders
            } else {
                InRangeOf::Outsiders
            };
            let [x, y] = capital.node(layer);
            for north in -range..=range {
                let half = (range * range - north * north).isqrt();
                let chord = Area { corner: [x - half, y + north], width: 2 * half as usize + 1, height: 1 };
                for row in window.rows(window.overlap(chord)) {
                    in_range[row].iter_mut().for_each(|known| *known = kind.max(*known));
                }
            }
        }
        in_range
    }
}

/// Dijkstra's search, from many nodes at once.
struct Search {
    /// For each node, the earliest time that it has been offered in the high half, and that offer's label in the low half.
    best: Vec<u64>,
    /// A time in the high half, and the index of its node in the low half.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Search {
    #[inline(always)]
    fn offer(&mut self, index: usize, time: u32, label: u32) {
        let (time_bits, best) = (u64::from(time) << 32, self.best[index]);
        if time < u32::MAX && time_bits | u64::from(label) < best {
            self.best[index] = time_bits | u64::from(label);
            if best >> 32 != u64::from(time) {
                self.queue.push(Reverse(time_bits | index as u64));
            }
        }
    }

    /// The next node that is won, its time and its label.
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
