//! Finds the ancestors of a group of samples or sites, by walking them up through the layers.

use super::cell_rect::CellRect;
use super::lattice_walk::LatticeWalk;
use super::listed_walk::ListedWalk;
use super::stack::LayerStack;
use super::window::LabelWindow;
use crate::regions::label::Label;
use crate::regions::lattice::Layer;
use crate::regions::site::{Cell, NOWHERE};

/// Walks up to [`MAX_WALKERS`](super::lattice_walk::MAX_WALKERS) positions at once, and holds the sites
/// that they reached. The *walkers* are numbered in the order in which they were given.
#[derive(Debug, Default)]
pub(super) struct AncestorSearch {
    lattice: LatticeWalk,
    listed: ListedWalk,
    /// Whether the last search had listed sites. If it did not, `listed` is out of date.
    has_list: bool,
}

impl AncestorSearch {
    /// Takes samples to their nearest sites in the finest layer, and from there up to layer `top`.
    pub(super) fn find_ancestors(&mut self, stack: LayerStack<'_>, [x, y]: [&[f64]; 2], top: usize) {
        self.lattice.start_at_positions(stack.finest(), [x, y]);
        self.has_list = stack.tree.is_some();
        if self.has_list {
            self.listed.start(x.iter().zip(y).map(|(&x, &y)| [x, y]));
        }
        self.walk_up(stack, &stack.layers[top..=stack.depth]);
    }

    /// Takes sites of `layer` to their parents. The sites are given by the numbers of their cells in `rect`.
    pub(super) fn find_parents(
        &mut self,
        stack: LayerStack<'_>,
        layer: usize,
        rect: CellRect,
        cells: &[u32],
    ) {
        let own = &stack.layers[layer];
        self.lattice.start_at_sites(own, rect, cells);
        self.has_list = stack.tree.is_some();
        if self.has_list {
            let lattice = &self.lattice;
            self.listed.start(
                (0..cells.len())
                    .filter_map(|walker| Some(lattice.position(own, lattice.cell(walker)?, walker))),
            );
        }
        self.walk_up(stack, &stack.layers[layer - 1..layer]);
    }

    /// Takes one step in each of these layers, from the finest to the coarsest.
    fn walk_up(&mut self, stack: LayerStack<'_>, layers: &[Layer]) {
        for layer in layers.iter().rev() {
            match stack.tree {
                Some(tree) => self.listed.step(tree, layer, &mut self.lattice),
                None => self.lattice.step(layer),
            }
        }
    }

    /// The site that a walker reached, or [`NOWHERE`] if it has no region.
    #[inline]
    pub(super) fn cell(&self, walker: usize) -> Cell {
        if self.has_list
            && let Some(cell) = self.listed.stopped_at(walker)
        {
            return cell;
        }
        self.lattice.cell(walker).unwrap_or(NOWHERE)
    }

    /// Writes the label of each walker's site to `labels[indices[walker]]`. The window must hold all those
    /// sites.
    pub(super) fn write_labels(&mut self, window: &LabelWindow, indices: &[u32], labels: &mut [Label]) {
        if self.has_list {
            for (walker, &index) in indices.iter().enumerate() {
                labels[index as usize] = window.label(self.cell(walker));
            }
        } else {
            for (&cell, &index) in self.lattice.cell_numbers(window.rect).iter().zip(indices) {
                labels[index as usize] = window.labels[cell as usize];
            }
        }
    }
}
