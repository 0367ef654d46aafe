//! The public result of a blend, which holds the members of the regions that have weight.

use super::blendable::{Blendable, SiteRegions};
use super::weights::Weights;
use crate::points::Values;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{
    Block, LabelTable, Labels, MemberBuffers, OutputRect, Outputs, RegionPlanes, Samples,
};
use crate::regions::site::{Cell, NO_REGION, NOWHERE, Site};

/// The regions near each sample, as layers that each hold one region for every sample. Keep one and
/// use it again, and it allocates nothing once it is large enough.
///
/// At each sample the regions that have weight come first, in order of id. The layers after them
/// have weight 0 there, and repeat the members of the first. Where there is no region, the first
/// layer has weight 1, id -1 and NaN for the rest.
#[derive(Debug, Default)]
pub struct BlendLayers {
    /// The first `count` are in use. The others are kept for their memory.
    pub(super) layers: Vec<BlendLayer>,
    count: usize,
    pub(super) weights: Weights,
    members: MemberBuffers,
    /// The memory in which a [`ClassBlend`](super::ClassBlend) receives the classes of its probes.
    pub(super) classes: Vec<f64>,
    /// Which of `id_number`, `random`, `site_x`, `site_y` and `site_z` a recipe reads. With `None`, all members are set.
    wanted: Option<[bool; 5]>,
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
        &self.layers[..self.count]
    }

    /// Lets later blends leave out `id`, and those of `id_number`, `random`, `site_x`, `site_y` and `site_z` whose
    /// places in that list are not among `members`.
    #[doc(hidden)]
    pub fn want_only(&mut self, members: &[usize]) {
        self.wanted = Some(std::array::from_fn(|member| members.contains(&member)));
    }

    /// Becomes a rectangle of the `whole` blend of a grid, whose rows are `stride` long. It has no `id`, and those of the
    /// other members that `whole` was asked for.
    #[doc(hidden)]
    pub fn crop_from(
        &mut self,
        whole: &Self,
        stride: usize,
        [left, top]: [usize; 2],
        [columns, rows]: [usize; 2],
    ) {
        let crop = |from: &[f64], to: &mut Vec<f64>| {
            to.clear();
            (top..top + rows).for_each(|row| to.extend_from_slice(&from[row * stride + left..][..columns]));
        };
        self.count = whole.count;
        self.layers.resize_with(self.layers.len().max(self.count), BlendLayer::default);
        for (layer, from) in self.layers.iter_mut().zip(whole.layers()) {
            crop(&from.weight, &mut layer.weight);
            let BlendLayer { id_number, random, site_x, site_y, site_z, .. } = layer;
            let members = [&from.id_number, &from.random, &from.site_x, &from.site_y, &from.site_z];
            let pairs = members.into_iter().zip([id_number, random, site_x, site_y, site_z]);
            for ((from, to), _) in
                pairs.zip(whole.wanted.unwrap_or([true; 5])).filter(|&(_, is_wanted)| is_wanted)
            {
                crop(from, to);
            }
        }
    }

    /// Becomes the blend of some regions that have sites.
    pub(crate) fn fill(&mut self, regions: &dyn Regions, width: f64, samples: Samples<'_>) {
        self.weigh(&SiteRegions(regions), width, samples);
        self.write_members(regions);
    }

    /// Becomes the blend of regions that leave gaps between them. Probes in a gap count for nothing.
    pub(crate) fn fill_sparse(
        &mut self,
        regions: &dyn Blendable,
        site_of: &dyn Fn(Cell) -> Site,
        width: f64,
        samples: Samples<'_>,
    ) {
        self.weigh(regions, width, samples);
        self.copy_weights();
        let sites: Vec<_> =
            self.weights.cells.iter().map(|&cell| (cell != NOWHERE).then(|| site_of(cell))).collect();
        let found = self.weights.layers.as_slice();
        for (layer, found) in self.layers.iter_mut().zip(found) {
            let BlendLayer { id_number, random, site_x, site_y, site_z, .. } = layer;
            let mut planes =
                [id_number, random, site_x, site_y, site_z].map(|plane| resized(plane, found.labels.len()));
            for (sample, &label) in found.labels.iter().enumerate() {
                let members = |site: Site| [site.id as f64, site.random, site.x, site.y, site.z];
                for (plane, member) in
                    planes.iter_mut().zip(sites[label as usize].map_or([f64::NAN; 5], members))
                {
                    plane[sample] = member;
                }
            }
        }
        if sites.contains(&None) {
            leave_out_unowned(&mut self.layers[..found.len()]);
            self.layers[0]
                .id_number
                .iter_mut()
                .filter(|id| id.is_nan())
                .for_each(|id| *id = NO_REGION as f64);
        }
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
        self.count = found.len();
        self.layers.resize_with(self.layers.len().max(found.len()), BlendLayer::default);
        for (layer, found) in self.layers.iter_mut().zip(found) {
            layer.weight.clone_from(&found.weights);
        }
    }

    /// Sets the wanted fields of every layer from `weights`.
    pub(super) fn write_members(&mut self, regions: &dyn Regions) {
        self.copy_weights();
        let Weights { layers: found, cells, times, .. } = &self.weights;
        let table = LabelTable { sites: regions.site_set(), cells, times: Values::Each(times) };
        for (layer, found) in self.layers.iter_mut().zip(found.as_slice()) {
            let len = found.labels.len();
            let BlendLayer { id: ids, id_number, random, site_x, site_y, site_z, .. } = layer;
            let mut is_wanted = self.wanted.unwrap_or([true; 5]).into_iter();
            let [id, random, site_x, site_y, site_z] = [id_number, random, site_x, site_y, site_z]
                .map(|plane| (is_wanted.next() == Some(true)).then(|| resized(plane, len)));
            let planes = RegionPlanes { id, random, site_x, site_y, site_z, ..RegionPlanes::default() };
            let ids = self.wanted.is_none().then(|| resized(ids, len));
            let mut outputs = Outputs { ids, planes, ..Outputs::default() };
            let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(&found.labels) };
            outputs.write_members(OutputRect::row(0, len), labels, table, &mut self.members);
        }
    }
}

/// Takes the weight of "no region" away, and shares it among a sample's real regions. They are all in earlier
/// layers, because "no region" sorts last. Its `id_number` must be NaN.
pub(super) fn leave_out_unowned(layers: &mut [BlendLayer]) {
    for last in 1..layers.len() {
        let (owned, rest) = layers.split_at_mut(last);
        let BlendLayer { weight, id_number, .. } = &mut rest[0];
        for (sample, (weight, id)) in weight.iter_mut().zip(id_number).enumerate() {
            if *weight > 0.0 && id.is_nan() {
                let total: f64 = owned.iter().map(|layer| layer.weight[sample]).sum();
                owned.iter_mut().for_each(|layer| layer.weight[sample] /= total);
                *weight = 0.0;
            }
        }
    }
}

fn resized<T: Clone + Default>(plane: &mut Vec<T>, len: usize) -> &mut [T] {
    plane.resize(len, T::default());
    plane
}
