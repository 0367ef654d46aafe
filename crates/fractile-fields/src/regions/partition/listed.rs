//! Listed sites among the lattice's. They are sites of every layer, and each is its own parent.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::climb::Climbers;
use super::window::{Area, Window};
use crate::regions::canvas::LISTED;
use crate::regions::layer::Layer;
use crate::regions::list::{Closest, Hit, Node, Tree};
use crate::regions::metric::Metric;
use crate::regions::site::{Cell, NOWHERE, listed};

/// In cells: a little over the diagonal of one.
const LONGEST_STEP: f64 = 1.42;

/// Goes along with [`Climbers`], and stops those that come nearer to a listed site than to any of
/// the lattice's.
#[derive(Debug, Default)]
pub(super) struct Escort {
    closest: Closest,
    walkers: Vec<Walker>,
}

#[derive(Clone, Copy, Debug)]
enum Walker {
    /// No listed site is nearer than `clearance`, so a shorter step needs no search.
    Climbing {
        at: [f64; 2],
        clearance: f64,
    },
    Stopped(Cell),
}

impl Escort {
    pub(super) fn nearest(&mut self, tree: &Tree, point: [f64; 2]) -> Hit {
        self.closest.find::<false>(tree, Metric::Euclidean, point)
    }

    pub(super) fn start(&mut self, positions: impl Iterator<Item = [f64; 2]>) {
        let walker = |at| {
            if Closest::can_reach(at) {
                Walker::Climbing { at, clearance: 0.0 }
            } else {
                Walker::Stopped(NOWHERE)
            }
        };
        self.walkers.clear();
        self.walkers.extend(positions.map(walker));
    }

    /// [`Climbers::step`], where a listed site wins a tie. It also wins where there is no lattice:
    /// in layer 0, and past the last cell.
    pub(super) fn step(&mut self, tree: &Tree, layer: &Layer, climbers: &mut Climbers) {
        if layer.number > 0 {
            climbers.step(layer);
        }
        for (climber, walker) in self.walkers.iter_mut().enumerate() {
            let Walker::Climbing { at, mut clearance } = *walker else { continue };
            let size = layer.rulers[0].size;
            let rounding = 1e-5 * size + 1e-14 * (at[0].abs() + at[1].abs() + clearance.abs());
            if layer.number > 1 && clearance > 3.0 * (LONGEST_STEP * size + rounding) {
                // Neither this step nor the next can meet a listed site, so `at` may fall behind.
                *walker = Walker::Climbing { at, clearance: clearance - (LONGEST_STEP * size + rounding) };
                continue;
            }
            let mut nearest = || self.closest.find::<false>(tree, Metric::Euclidean, at);
            let Some(cell) = climbers.cell(climber).filter(|_| layer.number > 0) else {
                *walker = Walker::Stopped(listed(nearest().row));
                continue;
            };
            let rank = climbers.stride_squared(layer, climber);
            let stride = rank.sqrt() + rounding;
            if clearance <= stride {
                let hit = nearest();
                if hit.rank <= rank {
                    *walker = Walker::Stopped(listed(hit.row));
                    continue;
                }
                clearance = hit.rank.sqrt();
            }
            *walker = Walker::Climbing {
                at: climbers.position(layer, cell, climber),
                clearance: clearance - stride,
            };
        }
    }

    #[inline]
    pub(super) fn stopped_at(&self, climber: usize) -> Option<Cell> {
        match self.walkers[climber] {
            Walker::Climbing { .. } => None,
            Walker::Stopped(cell) => Some(cell),
        }
    }
}

/// The cell that a listed site is in.
pub(super) fn cell_at(layer: &Layer, [x, y]: [f64; 2]) -> Cell {
    [layer.rulers[0].rough_cell(x), layer.rulers[1].rough_cell(y), 0]
}

/// The first and last cells that a node touches, if any of them is in `area`.
pub(super) fn cells_touched(layer: &Layer, node: &Node, area: Area) -> Option<[Cell; 2]> {
    let [x0, y0, x1, y1] = node.bounds;
    let (low, high) = (cell_at(layer, [x0, y0]), cell_at(layer, [x1, y1]));
    area.overlaps(low, high).then_some([low, high])
}

/// Sets [`Window::shared`].
pub(super) fn mark_shared(tree: Option<&Tree>, layer: &Layer, window: &mut Window) {
    window.shared.clear();
    let Some(tree) = tree else { return };
    let (area, shared) = (window.area, RefCell::new(&mut window.shared));
    let mark = |cell| shared.borrow_mut().push(area.index(cell) as u32);
    let needs_opening = |node: &Node| match cells_touched(layer, node, area) {
        // Several sites in one cell cannot all be of its region, however many there are.
        Some([low, high]) if low == high && node.entries.len() > 1 => {
            mark(low);
            false
        }
        touched => touched.is_some(),
    };
    let _ = tree.sweep(needs_opening, |entry| {
        let cell = cell_at(layer, entry.at);
        if area.overlaps(cell, cell) && window.labels[area.index(cell)] != LISTED | entry.row {
            mark(cell);
        }
        ControlFlow::Continue(())
    });
}
