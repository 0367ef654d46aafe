//! The public result of a blend, which holds the members of the regions that have weight.

use super::blendable::{Blendable, SiteRegions};
use super::weights::Weights;
use crate::points::Values;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{
    Block, LabelTable, Labels, MemberBuffers, OutputRect, Outputs, RegionPlanes, Samples,
};

/// The regions near each sample, as layers that each hold one region for every sample. Keep one and
/// use it again, and it allocates nothing once it is large enough.
///
/// At each sample the regions that have weight come first, in order of id. The layers after them
/// have weight 0 there, and repeat the members of the first. Where there is no region, the first
/// layer has weight 1, id -1 and NaN for the rest.
#[derive(Debug, Default)]
pub struct BlendLayers {
    /// There may be more than are in use, which are kept for their memory.
    pub(super) layers: Vec<BlendLayer>,
    pub(super) weights: Weights,
    members: MemberBuffers,
    /// The memory in which a [`ClassBlend`](super::ClassBlend) receives the classes of its probes.
    pub(super) classes: Vec<f64>,
}

/// One region for each sample. The members are those of [`Site`](crate::Site).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BlendLayer {
    /// From 0 to 1.
    pub weight: Vec<f64>,
    /// The region's id.
    pub id: Vec<i64>,
    /// The same, as a recipe computes with it.
    #[doc(hidden)]
    pub id_number: Vec<f64>,
    /// The region's random number.
    pub random: Vec<f64>,
    /// The x of the region's site.
    pub site_x: Vec<f64>,
    /// The y of the region's site.
    pub site_y: Vec<f64>,
    /// The z of the region's site.
    pub site_z: Vec<f64>,
}

impl BlendLayers {
    /// As many layers as the most regions that have weight at any one sample.
    pub fn layers(&self) -> &[BlendLayer] {
        &self.layers[..self.weights.layers.as_slice().len()]
    }

    /// Becomes the blend of some regions that have sites.
    pub(crate) fn fill(&mut self, regions: &dyn Regions, width: f64, samples: Samples<'_>) {
        self.weigh(&SiteRegions(regions), width, samples);
        self.write_members(regions);
    }

    /// Sets `weights` for a whole request.
    pub(super) fn weigh(&mut self, regions: &dyn Blendable, width: f64, samples: Samples<'_>) {
        let block = Block::whole(samples, samples.columns());
        self.weights.reset(block.len());
        self.weights.add(regions, width, block);
    }

    /// Makes a layer for each of those in `weights`, and sets only its `weight`.
    pub(super) fn copy_weights(&mut self) {
        self.weights.layers.fill_unused();
        let found = self.weights.layers.as_slice();
        self.layers.resize_with(self.layers.len().max(found.len()), BlendLayer::default);
        for (layer, found) in self.layers.iter_mut().zip(found) {
            layer.weight.clone_from(&found.weights);
        }
    }

    /// Sets every field of every layer from `weights`.
    pub(super) fn write_members(&mut self, regions: &dyn Regions) {
        self.copy_weights();
        let Weights { layers: found, cells, times, .. } = &self.weights;
        let table = LabelTable { sites: regions.site_set(), cells, times: Values::Each(times) };
        for (layer, found) in self.layers.iter_mut().zip(found.as_slice()) {
            let len = found.labels.len();
            let planes = RegionPlanes {
                id: Some(resized(&mut layer.id_number, len)),
                random: Some(resized(&mut layer.random, len)),
                site_x: Some(resized(&mut layer.site_x, len)),
                site_y: Some(resized(&mut layer.site_y, len)),
                site_z: Some(resized(&mut layer.site_z, len)),
                ..RegionPlanes::default()
            };
            let mut outputs =
                Outputs { ids: Some(resized(&mut layer.id, len)), planes, ..Outputs::default() };
            let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(&found.labels) };
            outputs.write_members(OutputRect::row(0, len), labels, table, &mut self.members);
        }
    }
}

fn resized<T: Clone + Default>(plane: &mut Vec<T>, len: usize) -> &mut [T] {
    plane.resize(len, T::default());
    plane
}
