//! Stops the walkers that meet a listed site.
//!
//! A listed site is a site of every layer, and is its own parent. So a walker that is ever nearer to one
//! than to any lattice site has found its owner. A listed site wins a tie.
//!
//! Searching the list at every step would be slow. So each walker remembers how far away the nearest listed
//! site was, and searches again only when its steps could have used that distance up.

use super::lattice_walk::LatticeWalk;
use crate::regions::lattice::Layer;
use crate::regions::list::{NearestFinder, SiteTree, is_searchable};
use crate::regions::metric::Metric;
use crate::regions::site::{Cell, NOWHERE, listed_cell};

/// No step is longer than this many cells. It is a little over the diagonal of one.
const LONGEST_STEP: f64 = 1.42;

/// Follows each walker of a [`LatticeWalk`] in world units.
#[derive(Debug, Default)]
pub(super) struct ListedWalk {
    finder: NearestFinder,
    walkers: Vec<Walker>,
}

#[derive(Clone, Copy, Debug)]
enum Walker {
    /// No listed site is nearer to it than `clearance`, so a shorter step needs no search.
    Walking { position: [f64; 2], clearance: f64 },
    /// It has reached a listed site, or [`NOWHERE`].
    Stopped(Cell),
}

impl ListedWalk {
    pub(super) fn start(&mut self, positions: impl Iterator<Item = [f64; 2]>) {
        self.walkers.clear();
        self.walkers.extend(positions.map(|position| {
            if is_searchable(position) {
                Walker::Walking { position, clearance: 0.0 }
            } else {
                Walker::Stopped(NOWHERE)
            }
        }));
    }

    /// Takes the lattice's step in `layer`, and stops each walker that had a listed site at least as near.
    ///
    /// A listed site also wins where there is no lattice, which is in layer 0 and past the last cell.
    pub(super) fn step(&mut self, tree: &SiteTree, layer: &Layer, lattice: &mut LatticeWalk) {
        let has_lattice = layer.number > 0;
        if has_lattice {
            lattice.step(layer);
        }
        let size = layer.cell_size();
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            let Walker::Walking { position, mut clearance } = *walker else { continue };
            let rounding = 1e-5 * size + 1e-14 * (position[0].abs() + position[1].abs() + clearance.abs());
            let longest_step = LONGEST_STEP * size + rounding;
            if layer.number > 1 && clearance > 3.0 * longest_step {
                // Neither this step nor the next, which is twice as long, can meet a listed site. So the
                // next will not search from `position`, and that may be left out of date.
                *walker = Walker::Walking { position, clearance: clearance - longest_step };
                continue;
            }
            let mut find_nearest = || self.finder.find::<false>(tree, Metric::Euclidean, position);
            let Some(cell) = lattice.cell(index).filter(|_| has_lattice) else {
                *walker = Walker::Stopped(listed_cell(find_nearest().site.row));
                continue;
            };
            let step_squared = lattice.step_squared(layer, index);
            let step = step_squared.sqrt() + rounding;
            if clearance <= step {
                let nearest = find_nearest();
                if nearest.rank <= step_squared {
                    *walker = Walker::Stopped(listed_cell(nearest.site.row));
                    continue;
                }
                clearance = nearest.rank.sqrt();
            }
            *walker = Walker::Walking {
                position: lattice.position(layer, cell, index),
                clearance: clearance - step,
            };
        }
    }

    /// Where a walker stopped, or `None` if it is still on the lattice.
    #[inline]
    pub(super) fn stopped_at(&self, walker: usize) -> Option<Cell> {
        match self.walkers[walker] {
            Walker::Walking { .. } => None,
            Walker::Stopped(cell) => Some(cell),
        }
    }
}
