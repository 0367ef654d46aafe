//! What the shaders of all generators on hashed lattices share. It fills in the holes of `lattice.wgsl`.

use fractile_fields::engine::{LayerPlan, Plan};

use super::text::{float, vector, words};
use super::{Far, Origin, Template};

/// The lattices of one generator, and how its function is called.
#[derive(Debug)]
pub(crate) struct Lattice {
    pub(crate) plan: Plan,
    /// Whether `--gpu` may pass positions relative to a tile's anchor. A finite square needs absolute ones.
    pub(crate) is_endless: bool,
    /// A point whose place relative to the anchor the function also needs, such as the middle of a site list.
    /// It is the origin after those of the layers.
    pub(crate) landmark: Option<[f64; 3]>,
    /// Generators with equal words here differ only in their layers, and share their code and their tables. Their
    /// function also takes its first and its last layer, after `pixel`.
    pub(crate) kinship: Option<String>,
}

impl Lattice {
    pub(crate) fn new(plan: Plan) -> Self {
        Self { plan, is_endless: true, landmark: None, kinship: None }
    }

    /// The template of `file`, in which the keys, scales and periods of every layer are filled in.
    pub(crate) fn template(&self, file: &'static str) -> Template {
        let Plan { dims, ref layers, stops_at_pixel, periods, skew } = self.plan;
        let last = layers.len() - 1;
        let mut template = Template::new(file);
        template.flag("solid", dims == 3).flag("periodic", periods != [0.0; 3]).flag("skewed", skew != 0.0);
        template.set("skew", float(skew)).set("unskew", float(skew / (1.0 + dims as f64 * skew)));
        template.set("axes", vector([1.0, 1.0, f64::from(dims == 3)])).set("size", float(layers[0].size));
        // `$level` is the coarsest layer that automatic detail may stop at.
        template.set("level", 0).set("last", last);
        template
            .set("depth", if stops_at_pixel { "$name_depth(pixel)".to_owned() } else { last.to_string() });
        template.set("period", vector(periods));
        template.set("rate", vector(periods.map(|period| if period > 0.0 { 1.0 / period } else { 0.0 })));

        let period_words = |layer: &LayerPlan| {
            [0, 32].map(|shift| words(layer.periods.map(|cells| (cells >> shift) as u32)))
        };
        let scales = |layer: &LayerPlan| {
            vector([1.0 / layer.size, layer.size, layer.heights[0].into(), layer.heights[1].into()])
        };
        template.table("keys", "vec3<u32>", layers.iter().flat_map(|layer| key_words(layer.key)));
        template.table("words", "vec3<u32>", layers.iter().map(|layer| words(layer.words)));
        template.table("periods", "vec3<u32>", layers.iter().flat_map(period_words));
        template.table("scales", "vec4<f32>", layers.iter().map(scales));
        template
    }

    /// The origins that one call reads with `--gpu`: one for each layer, and then the landmark's.
    pub(crate) fn origins(&self, position: [Far; 3]) -> impl Iterator<Item = Origin> {
        let Plan { ref layers, periods, skew, .. } = self.plan;
        let root = layers[0];
        let on_lattice = move |layer: &LayerPlan| {
            // A period need only be close to a multiple of the size, but its cells fill it exactly.
            let frequency = |axis: usize| match periods[axis] {
                0.0 => 1.0 / layer.size,
                period => root.periods[axis] as f64 / period * (root.size / layer.size),
            };
            Origin { position, periods, frequencies: Some([0, 1, 2].map(frequency)), skew }
        };
        let from_landmark = move |landmark: [f64; 3]| {
            Origin::plain([0, 1, 2].map(|axis| position[axis].plus(Far::constant(landmark[axis]), -1.0)), 0.0)
        };
        layers.iter().map(on_lattice).chain(self.landmark.map(from_landmark))
    }
}

/// A hash key as two WGSL vectors: what the low words of a cell are hashed with, and what the high ones are.
pub(crate) fn key_words(key: [[u32; 2]; 3]) -> [String; 2] {
    [0, 1].map(|word| words(key.map(|axis| axis[word])))
}
