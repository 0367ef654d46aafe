//! The layers that one request uses, and the way up through them.

use super::climb::Climbers;
use super::listed::Escort;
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

    /// Finds the ancestor in layer `top` of each of a party of positions, in order.
    #[inline]
    pub(super) fn find_ancestors(
        self,
        positions: [&[f64]; 2],
        top: usize,
        climbers: &mut Climbers,
        escort: &mut Escort,
        found: impl FnMut(usize, Cell),
    ) {
        climbers.start_at(&self.layers[self.depth], positions);
        if self.tree.is_some() {
            escort.start(positions[0].iter().zip(positions[1]).map(|(&x, &y)| [x, y]));
        }
        self.ascend(&self.layers[top..=self.depth], positions[0].len(), climbers, escort, found);
    }

    /// Finds the parents of `count` climbers that have just started at sites of `layer`, in order.
    #[inline]
    pub(super) fn find_parents(
        self,
        layer: usize,
        count: usize,
        climbers: &mut Climbers,
        escort: &mut Escort,
        found: impl FnMut(usize, Cell),
    ) {
        if self.tree.is_some() {
            let position = |climber| {
                climbers.cell(climber).map(|cell| climbers.position(&self.layers[layer], cell, climber))
            };
            escort.start((0..count).filter_map(position));
        }
        self.ascend(&self.layers[layer - 1..layer], count, climbers, escort, found);
    }

    #[inline]
    fn ascend(
        self,
        layers: &[Layer],
        count: usize,
        climbers: &mut Climbers,
        escort: &mut Escort,
        mut found: impl FnMut(usize, Cell),
    ) {
        match self.tree {
            Some(tree) => {
                layers.iter().rev().for_each(|layer| escort.step(tree, layer, climbers));
                (0..count).for_each(|climber| found(climber, escort.cell(climbers, climber)));
            }
            None => {
                layers.iter().rev().for_each(|layer| climbers.step(layer));
                (0..count).for_each(|climber| found(climber, climbers.cell(climber).unwrap_or(NOWHERE)));
            }
        }
    }
}
