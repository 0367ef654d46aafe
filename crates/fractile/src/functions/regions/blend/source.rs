//! Running a blend: the weights of the regions nearby, and a program for each of them.

use std::cell::RefCell;

use fractile_fields::BlendLayers;
use fractile_fields::engine::{ClassBlend, Context, Samples, Values};

use crate::eval::{Block, Machine, Program, Shape, SubField};
use crate::functions::regions::RegionSource;
use crate::graph::{Input, Interval, Outputs, Shared, Source};
use crate::wgsl::{NoShader, Shader};

/// What finds the regions near each sample, and their weights.
#[derive(Debug)]
pub(super) enum Weigher {
    Cells { generator: Shared<RegionSource>, width: f64 },
    Classes { blend: ClassBlend, class: Box<SubField> },
}

impl Weigher {
    /// Gives back the extra inputs that are not its own. Classes take one: the class of each sample.
    fn fill<'e, 'v>(
        &self,
        at: Samples<'_>,
        extras: &'e [Values<'v>],
        layers: &mut BlendLayers,
        context: &Context,
    ) -> &'e [Values<'v>] {
        match self {
            Self::Cells { generator, width } => {
                generator.kernel().blend(at, *width, layers);
                extras
            }
            Self::Classes { blend, class } => {
                blend.fill(at, extras[0], &|points, out| class.batch(points, out, context), layers);
                &extras[1..]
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
            Self::Cells { .. } => 0,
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

thread_local! {
    /// One for each blend that is running inside another.
    static IDLE_LAYERS: RefCell<Vec<BlendLayers>> = const { RefCell::new(Vec::new()) };
}

impl Source for Blend {
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], mut out: Outputs<'_>, context: &Context) {
        let mut layers = IDLE_LAYERS.with_borrow_mut(Vec::pop).unwrap_or_default();
        let extras = self.weigher.fill(at, extras, &mut layers, context);
        Machine::with(&self.program, |machine| {
            for (index, extra) in extras.iter().enumerate() {
                machine.set_input(self.members.len() + index, Shape::FULL, *extra);
            }
            for (depth, layer) in layers.layers().iter().enumerate() {
                machine.start(Block::row(layer.weight.len()));
                let members = [&layer.id_number, &layer.random, &layer.site_x, &layer.site_y, &layer.site_z];
                for (index, &member) in self.members.iter().enumerate() {
                    machine.set_input(index, Shape::FULL, Values::Each(members[member]));
                }
                for (sums, values) in out.iter_mut().zip(machine.run(&self.program, context)) {
                    for ((sum, value), &weight) in
                        sums.as_deref_mut().unwrap_or_default().iter_mut().zip(values).zip(&layer.weight)
                    {
                        // How many layers there are depends on the block, so an empty one must change no bit.
                        let more = if weight > 0.0 { *sum + weight * value } else { *sum };
                        *sum = if depth == 0 { weight * value } else { more };
                    }
                }
            }
        });
        IDLE_LAYERS.with_borrow_mut(|idle| idle.push(layers));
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
