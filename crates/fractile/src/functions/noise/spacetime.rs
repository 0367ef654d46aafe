//! Noise with `dims: 4`, as a source.

use fractile_fields::Style;
use fractile_fields::engine::{Context, LayerPlan, Samples, SpacetimeNoise, Values, widen};

use crate::functions::kernels::{as_points, with_singles};
use crate::graph::{Input, Interval, Outputs, Source};
use crate::wgsl::{Arguments, NoShader, Shader, Template, float, vector, words};

#[derive(Debug)]
pub(super) struct SpacetimeSource {
    /// The function that made it.
    pub(super) name: &'static str,
    pub(super) noise: SpacetimeNoise,
    pub(super) style: Style,
    pub(super) auto: bool,
}

impl Source for SpacetimeSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, _: &Context) {
        let out = out.unwrap_or_default();
        with_singles(out.len(), |singles| {
            as_points(at, |points| self.noise.fill(points, singles));
            widen(singles, out);
        });
    }

    fn range(&self, _: usize) -> Interval {
        Interval::SIGNED_UNIT
    }

    fn reads(&self, input: Input) -> bool {
        input != Input::Pixel || self.auto
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let [space, time] = self.noise.plans();
        let mut template = Template::new(include_str!("spacetime.wgsl"));
        template.flag(self.name, true).flag("auto", self.auto).set("last", space.layers.len() - 1);
        template.flag("ridged", self.style == Style::Ridged).flag("billow", self.style == Style::Billow);
        let periods = [space.periods[0], space.periods[1], space.periods[2], time.periods[0]];
        template
            .set("skew", float(space.skew))
            .flag("periodic", periods != [0.0; 4])
            .set("period", vector(periods));
        template.set("rate", vector(periods.map(|period| if period > 0.0 { 1.0 / period } else { 0.0 })));
        // Each row joins an octave's three axes of space to its axis of time.
        let mut table = |name: &str, word: &dyn Fn(&LayerPlan, usize) -> u32| {
            let row = |(space, time)| words([word(space, 0), word(space, 1), word(space, 2), word(time, 0)]);
            template.table(name, "vec4<u32>", space.layers.iter().zip(&time.layers).map(row));
        };
        table("low_keys", &|layer, axis| layer.key[axis][0]);
        table("high_keys", &|layer, axis| layer.key[axis][1]);
        table("shifts", &|layer, axis| layer.words[axis]);
        table("periods", &|layer, axis| u32::try_from(layer.periods[axis]).unwrap_or(0));
        let scales =
            |layer: &LayerPlan| vector([layer.size, layer.heights[0].into(), layer.heights[1].into()]);
        template.table("scales", "vec3<f32>", space.layers.iter().map(scales));
        Ok(Shader::new(self.name, template, Arguments::Inputs(&[&[0, 1, 2, 3], &[4]])))
    }
}
