//! The result of a blend, while its regions are still labels.

use crate::regions::label::Label;
use crate::regions::request::OutputRect;

/// The label of a sample in a layer that the sample does not need.
pub(super) const UNUSED: Label = Label::MAX;

/// One region for each sample.
#[derive(Debug, Default)]
pub(super) struct LabelLayer {
    pub(super) labels: Vec<Label>,
    pub(super) weights: Vec<f64>,
}

/// As many layers as the most regions that have weight at one sample. Each sample fills them from the first
/// on.
#[derive(Debug, Default)]
pub(super) struct LabelLayers {
    /// The first `used` are in use. The others are kept for their memory.
    layers: Vec<LabelLayer>,
    used: usize,
    /// The length of each layer.
    samples: usize,
}

impl LabelLayers {
    /// Starts again with no layers, for this many samples.
    pub(super) fn reset(&mut self, samples: usize) {
        self.used = 0;
        self.samples = samples;
    }

    pub(super) fn as_slice(&self) -> &[LabelLayer] {
        &self.layers[..self.used]
    }

    /// A layer that is in use, or the next one, which is then added.
    #[inline(always)]
    pub(super) fn layer(&mut self, index: usize) -> &mut LabelLayer {
        if index == self.used {
            self.add_layer();
        }
        &mut self.layers[index]
    }

    #[cold]
    fn add_layer(&mut self) {
        self.used += 1;
        self.layers.resize_with(self.layers.len().max(self.used), LabelLayer::default);
        let LabelLayer { labels, weights } = &mut self.layers[self.used - 1];
        labels.clear();
        labels.resize(self.samples, UNUSED);
        weights.clear();
        weights.resize(self.samples, 0.0);
    }

    /// Gives all the weight of some samples to one region.
    #[inline(always)]
    pub(super) fn give_all_weight(&mut self, rect: OutputRect, label: Label) {
        let layer = self.layer(0);
        rect.fill(&mut layer.labels, label);
        rect.fill(&mut layer.weights, 1.0);
    }

    /// Replaces each [`UNUSED`] with the sample's label in the first layer. The weight there stays 0.
    pub(super) fn fill_unused(&mut self) {
        let Some((first, others)) = self.layers[..self.used].split_first_mut() else { return };
        for layer in others {
            for (label, &first) in layer.labels.iter_mut().zip(&first.labels) {
                *label = if *label == UNUSED { first } else { *label };
            }
        }
    }
}
