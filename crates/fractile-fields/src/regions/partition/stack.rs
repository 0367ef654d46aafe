//! The layers that one request uses, and the way up through them.

use super::climb::Climbers;
use super::listed::Escort;
use super::window::{Area, Window};
use crate::regions::canvas::Label;
use crate::regions::layer::Layer;
use crate::regions::list::{SiteList, Tree};
use crate::regions::naming::Naming;
use crate::regions::site::{Cell, NOWHERE};

/// A partition at one depth and time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stack<'a> {
    pub(super) layers: &'a [Layer],
    pub(super) list: Option<&'a SiteList>,
    /// The index of the list at time `t`.
    pub(super) tree: Option<&'a Tree>,
    pub(super) t: f64,
    pub(super) level: usize,
    pub(super) depth: usize,
}

impl<'a> Stack<'a> {
    pub(super) fn naming(self, layer: usize) -> Naming<'a> {
        Naming { layer: &self.layers[layer], list: self.list }
    }

    /// The coarsest layer with a lattice that matters: a list leaves none in layer 0.
    pub(super) fn first_layer(self) -> usize {
        self.level.max(usize::from(self.list.is_some()))
    }

    /// Takes a party of positions up to their ancestors in layer `top`.
    pub(super) fn find_ancestors(self, positions: [&[f64]; 2], top: usize, party: &mut Party) {
        party.climbers.start_at(&self.layers[self.depth], positions);
        party.listed = self.tree.is_some();
        if party.listed {
            party.escort.start(positions[0].iter().zip(positions[1]).map(|(&x, &y)| [x, y]));
        }
        self.ascend(&self.layers[top..=self.depth], party);
    }

    /// Takes a party of sites of `layer` to their parents. Their cells are numbered row by row in `area`.
    pub(super) fn find_parents(self, layer: usize, area: Area, cells: &[u32], party: &mut Party) {
        let (own, climbers) = (&self.layers[layer], &mut party.climbers);
        climbers.start_at_sites(own, area.corner, area.width, cells);
        party.listed = self.tree.is_some();
        if party.listed {
            let position = |climber| climbers.cell(climber).map(|cell| climbers.position(own, cell, climber));
            party.escort.start((0..cells.len()).filter_map(position));
        }
        self.ascend(&self.layers[layer - 1..layer], party);
    }

    fn ascend(self, layers: &[Layer], Party { climbers, escort, .. }: &mut Party) {
        for layer in layers.iter().rev() {
            match self.tree {
                Some(tree) => escort.step(tree, layer, climbers),
                None => climbers.step(layer),
            }
        }
    }
}

/// At most [`PARTY`](super::climb::PARTY) positions that climb together.
#[derive(Debug, Default)]
pub(super) struct Party {
    climbers: Climbers,
    pub(super) escort: Escort,
    /// Whether the escort went along.
    listed: bool,
}

impl Party {
    /// The site that a climber reached.
    #[inline]
    pub(super) fn cell(&self, climber: usize) -> Cell {
        let stopped = if self.listed { self.escort.stopped_at(climber) } else { None };
        stopped.or_else(|| self.climbers.cell(climber)).unwrap_or(NOWHERE)
    }

    /// Writes each climber's label, from a window that holds them all, to its place in `labels`.
    pub(super) fn copy_labels(&mut self, window: &Window, places: &[u32], labels: &mut [Label]) {
        if self.listed {
            for (climber, &place) in places.iter().enumerate() {
                labels[place as usize] = window.label(self.cell(climber));
            }
        } else {
            for (&index, &place) in self.climbers.indices(window.area).iter().zip(places) {
                labels[place as usize] = window.labels[index as usize];
            }
        }
    }
}
