//! Running a blend: the weights of the regions nearby, and a program for each of them.

use std::cell::RefCell;
use std::ops::Range;

use fractile_fields::engine::{ClassBlend, Context, LayerMean, Samples, Values, are_all_same, count_true};
use fractile_fields::{BlendLayer, BlendLayers};

use super::recent_weights::{RecentWeights, Request};
use crate::eval::{Block, Machine, Program, Shape, SubField};
use crate::functions::regions::RegionSource;
use crate::graph::{Input, Interval, Outputs, Shared, Source, Spacing};
use crate::wgsl::{NoShader, Shader};

/// The layers are averaged this many samples at a time, so that all they need stays in the first-level cache.
const STRIP: usize = 512;

/// What finds the regions near each sample, and their weights.
#[derive(Debug)]
pub(super) enum Weigher {
    Cells { generator: Shared<RegionSource>, width: f64 },
    Classes { blend: ClassBlend, class: Box<SubField> },
}

impl Weigher {
    /// Gives the layers, with at least these `members`, and the extra inputs that are not its own. Classes take one: the
    /// class of each sample.
    fn weigh<'w, 'e, 'v>(
        &self,
        at: Samples<'_>,
        extras: &'e [Values<'v>],
        members: &[usize],
        weights: &'w mut RecentWeights,
        context: &Context,
    ) -> (&'w BlendLayers, &'e [Values<'v>]) {
        match self {
            Self::Cells { generator, width } => {
                (weights.layers(Request { regions: generator, width: *width, members, context }, at), extras)
            }
            Self::Classes { blend, class } => {
                let layers = weights.spare();
                blend.fill(at, extras[0], &|points, out| class.batch(points, out, context), layers);
                (layers, &extras[1..])
            }
        }
    }

    fn reads(&self, input: Input) -> bool {
        match self {
            Self::Cells { generator, .. } => generator.reads(input),
            Self::Classes { class, .. } => class.reads(input),
        }
    }

    pub(super) fn nesting(&self) -> usize {
        match self {
            Self::Cells { generator, .. } => generator.nesting(),
            Self::Classes { class, .. } => class.nesting(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Blend {
    pub(super) weigher: Weigher,
    pub(super) program: Program,
    /// The place in [`Member::IDENTIFYING`](super::Member::IDENTIFYING) of each of the program's first inputs.
    pub(super) members: Vec<usize>,
    pub(super) ranges: Vec<Interval>,
    pub(super) nesting: usize,
}

/// The memory of a blend that is running.
#[derive(Default)]
struct Scratch {
    weights: RecentWeights,
    means: [LayerMean; 4],
}

thread_local! {
    /// One for each blend that is running inside another.
    static IDLE: RefCell<Vec<Scratch>> = const { RefCell::new(Vec::new()) };
}

impl Blend {
    /// Runs the program on one strip of each layer, and takes the mean. The machine has the strip's extras.
    fn average(
        &self,
        machine: &mut Machine,
        layers: &[BlendLayer],
        strip: Range<usize>,
        means: &mut [LayerMean; 4],
        mut out: Outputs<'_>,
        context: &Context,
    ) {
        let has_weight = |layer: &&BlendLayer| count_true(&layer.weight[strip.clone()]) > 0;
        let count = 1 + layers[1..].iter().take_while(has_weight).count();
        for (depth, layer) in layers[..count].iter().enumerate() {
            let members = [&layer.id_number, &layer.random, &layer.site_x, &layer.site_y, &layer.site_z];
            for (index, &member) in self.members.iter().enumerate() {
                let member = &members[member][strip.clone()];
                let values =
                    if are_all_same(member) { Values::Same(member[0]) } else { Values::Each(member) };
                machine.set_input(index, Shape::Full, values);
            }
            let weights = &layer.weight[strip.clone()];
            for ((sums, values), mean) in
                out.iter_mut().zip(machine.run(&self.program, context)).zip(&mut *means)
            {
                let Some(sums) = sums else { continue };
                match depth {
                    // The only layer has all the weight.
                    0 if count == 1 => sums.copy_from_slice(values),
                    0 => mean.start(sums, values, weights),
                    _ => mean.add(sums, values, weights),
                }
                if depth > 0 && depth + 1 == count {
                    mean.finish(sums);
                }
            }
        }
    }
}

impl Source for Blend {
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], mut out: Outputs<'_>, context: &Context) {
        let mut scratch = IDLE.with_borrow_mut(Vec::pop).unwrap_or_default();
        let Scratch { weights, means } = &mut scratch;
        let (layers, extras) = self.weigher.weigh(at, extras, &self.members, weights, context);
        let samples = layers.layers().first().map_or(0, |layer| layer.weight.len());
        Machine::with(|machine| {
            for start in (0..samples).step_by(STRIP) {
                let strip = start..samples.min(start + STRIP);
                machine.start(&self.program, Block::row(strip.len()));
                for (index, extra) in extras.iter().enumerate() {
                    machine.set_input(self.members.len() + index, Shape::Full, extra.slice(strip.clone()));
                }
                let out = out.each_mut().map(|sums| sums.as_mut().map(|sums| &mut sums[strip.clone()]));
                self.average(machine, layers.layers(), strip, means, out, context);
            }
        });
        IDLE.with_borrow_mut(|idle| idle.push(scratch));
    }

    fn slowness(&self, _: usize, spacing: Spacing) -> Option<&'static str> {
        let (Weigher::Cells { width, .. } | Weigher::Classes { blend: ClassBlend { width, .. }, .. }) =
            self.weigher;
        (self.reads(Input::Z) && spacing.step > width).then_some(
            "a `.blend` in three dimensions is narrower than the step between these samples, so they share no work; \
             from this far, the field looks the same without it",
        )
    }

    fn range(&self, slot: usize) -> Interval {
        self.ranges[slot]
    }

    fn reads(&self, input: Input) -> bool {
        self.weigher.reads(input)
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function(".blend"))
    }
}
