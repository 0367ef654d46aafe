//! The two ways in which a function brings its own code into a graph.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use fractile_fields::engine::{Context, IndexSet, Kernel, RoundingRanges, Samples, Values};

use super::{Input, Interval};
use crate::wgsl::{NoShader, Shader};

/// The most outputs that one [`Source`] or [`Lookup`] has.
pub(crate) const MAX_OUTPUTS: usize = 8;

/// A source's node starts with x, y, z, t and pixel. Any further inputs are its extras.
pub(crate) const POSITION_INPUTS: usize = 5;

/// A plane for each output that is wanted, with one item for each sample.
pub(crate) type Outputs<'a> = [Option<&'a mut [f64]>; MAX_OUTPUTS];

/// Typed generators that give one output of a [`Source`], for each type of sample that has one.
#[derive(Clone, Default)]
pub(crate) struct Kernels {
    pub(crate) singles: Option<Arc<dyn Kernel<Sample = f32>>>,
    pub(crate) doubles: Option<Arc<dyn Kernel<Sample = f64>>>,
    pub(crate) ids: Option<Arc<dyn Kernel<Sample = i64>>>,
}

impl Debug for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernels").finish_non_exhaustive()
    }
}

/// How a source is about to be sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spacing {
    /// About how far apart the samples are.
    pub(crate) step: f64,
    /// Whether the source's time differs from sample to sample.
    pub(crate) time_varies: bool,
}

/// A generator: outputs that depend on a position. Each output is known by its *slot*, a number from 0.
///
/// A source must be lazy. A recipe is checked on every keystroke in the playground, so making a source,
/// and every method but `fill`, must be quick and must sample nothing. A source that reads a field over
/// an area owns it as a `SubField`, and computes its tiles in `fill`, through [`Context::tile`].
pub(crate) trait Source: Any + Debug + Send + Sync {
    /// Computes the outputs that are wanted.
    ///
    /// An extra is a further input: one number for all samples, or a plane like the outputs. If the
    /// context says to stop, the outputs may be left unfinished.
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], out: Outputs<'_>, context: &Context);

    /// Bounds that hold every value of an output but NaN.
    fn range(&self, slot: usize) -> Interval;

    /// Which of z, t and pixel the outputs depend on.
    fn reads(&self, input: Input) -> bool;

    /// The indices of the `ranges` within which an output may change, for the same extras. In the other columns or rows,
    /// a shade or an outline can copy its neighbours at any step, and not only at a power of two.
    fn unsteady(&self, _slot: usize, _ranges: RoundingRanges<'_>) -> IndexSet {
        IndexSet::MAX
    }

    /// A quicker source with the same outputs, except that this one is never more than `cap`.
    fn capped(&self, _slot: usize, _cap: f64) -> Option<Shared<dyn Source>> {
        None
    }

    /// Whether the outputs are the same at every y, as those of a skyline are.
    fn ignores_y(&self) -> bool {
        false
    }

    /// How the source is written in WGSL, or what keeps it from being so.
    fn shader(&self) -> Result<Shader, NoShader>;

    /// The index of the param that this stands for, if it does.
    fn param(&self) -> Option<usize> {
        None
    }

    /// The outputs that hold the exact derivatives of `slot` along x, y and z, if any do.
    fn gradient(&self, _slot: usize) -> Option<[usize; 3]> {
        None
    }

    /// Whether an output tells regions apart.
    fn names_regions(&self, _slot: usize) -> bool {
        false
    }

    /// Whether an output never has a fraction.
    fn is_whole(&self, _slot: usize) -> bool {
        false
    }

    /// The output that is like `slot` but has no jumps, for normals to be taken from.
    fn smooth(&self, slot: usize) -> usize {
        slot
    }

    /// The kernels that write this output straight into a caller's buffer, when it is the whole field.
    /// They get no context, so a source that has tiles offers none.
    fn kernels(&self, _slot: usize) -> Kernels {
        Kernels::default()
    }

    /// Whether its arithmetic tells apart two positions that are `step` apart, `radius` from its origin.
    fn resolves(&self, _radius: f64, _step: f64) -> bool {
        true
    }

    /// Why an output is far slower than usual at this spacing, if it is, and what would cure that.
    fn slowness(&self, _slot: usize, _spacing: Spacing) -> Option<&'static str> {
        None
    }

    /// Whether an output never overstates the distance to where it is 0.
    fn is_distance(&self, _slot: usize) -> bool {
        false
    }

    /// How often one sample can go round its longest loop.
    fn iterations(&self) -> u32 {
        1
    }

    /// How many programs deep this source runs others.
    fn nesting(&self) -> usize {
        0
    }
}

/// A table: outputs that depend on one number.
pub(crate) trait Lookup: Debug + Send + Sync {
    fn map(&self, input: &[f64], out: Outputs<'_>);

    fn range(&self, slot: usize) -> Interval;

    /// Bounds on an output for the inputs in a finite interval, rounding included. It is `None` if one may be NaN.
    fn range_over(&self, _slot: usize, _inputs: Interval) -> Option<Interval> {
        None
    }

    fn shader(&self) -> Result<Shader, NoShader>;
}

/// An `Arc` that is equal only to its own clones.
#[derive(Debug)]
pub(crate) struct Shared<T: ?Sized>(pub(crate) Arc<T>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for Shared<T> {}

impl<T: ?Sized> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).cast::<()>().hash(state);
    }
}
