//! The layers that one request uses.

use crate::regions::lattice::Layer;
use crate::regions::list::{SiteList, SiteTree};
use crate::regions::site_set::SiteSet;

/// A partition at one depth and one time.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerStack<'a> {
    /// Every layer that there can be, from layer 0 on.
    pub(super) layers: &'a [Layer],
    /// Listed sites replace the lattice in layer 0, and are added to every other layer.
    pub(super) list: Option<&'a SiteList>,
    /// The tree of the list's sites at time `t`. There is one whenever there is a list.
    pub(super) tree: Option<&'a SiteTree>,
    pub(super) t: f64,
    /// The layer whose sites own the regions.
    pub(super) level: usize,
    /// The finest layer, which gives the borders their smallest bends.
    pub(super) depth: usize,
}

impl<'a> LayerStack<'a> {
    /// The sites that own the regions.
    pub(super) fn owners(self) -> SiteSet<'a> {
        SiteSet { layer: &self.layers[self.level], list: self.list }
    }

    pub(super) fn finest(self) -> &'a Layer {
        &self.layers[self.depth]
    }

    /// The layer of the first window, which is the coarsest whose lattice matters. That is `level`, except
    /// that a list leaves layer 0 with no lattice.
    pub(super) fn first_layer(self) -> usize {
        self.level.max(usize::from(self.list.is_some()))
    }

    /// The width of a cell of `layer`, in cells of the finest layer.
    pub(super) fn cell_width(self, layer: usize) -> f64 {
        (1_u64 << (self.depth - layer)) as f64
    }
}
