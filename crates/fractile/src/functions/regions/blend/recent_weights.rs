//! Lets blends of the same regions share their weights.
//!
//! A height and its colour usually ask for the same grid. At an uneven step, a shade also asks for that grid moved one
//! sample to each side. The weights are then found once, for a grid with a margin, and each request gets a part of that.

use std::sync::{Arc, Weak};

use fractile_fields::BlendLayers;
use fractile_fields::engine::{Axes, Context, IndexSet, RoundingRanges, Samples};

use crate::functions::regions::RegionSource;
use crate::graph::Shared;

/// The margin, in samples. The east and the west side of a shade are this far apart.
const MARGIN: usize = 2;

/// What a blend of regions needs the weights of.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) regions: &'a Shared<RegionSource>,
    pub(super) width: f64,
    /// As [`BlendLayers::want_only`].
    pub(super) members: &'a [usize],
    pub(super) context: &'a Context,
}

impl Request<'_> {
    fn compute(self, at: Samples<'_>, out: &mut BlendLayers) {
        out.want_only(self.members);
        self.regions.kernel().blend(at, self.width, out, self.context);
    }

    /// Where the `wanted` coordinates begin among the `known` ones, if they are sure to have the same weights there.
    fn find(self, axis: usize, wanted: &[f64], known: &[f64], pixel: f64) -> Option<usize> {
        let gap = |start: &usize| (known[*start] - wanted[0]).abs();
        let start = (0..=known.len().checked_sub(wanted.len())?).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let known = &known[start..][..wanted.len()];
        let is_steady = || {
            let unsteady = self
                .regions
                .kernel()
                .unsteady_weights(self.width, RoundingRanges { axis, ends: [wanted, known], pixel });
            unsteady.trailing_zeros() as usize >= wanted.len()
        };
        let is_exact = wanted.iter().zip(known).all(|(wanted, known)| wanted.to_bits() == known.to_bits());
        (is_exact || wanted.len() <= IndexSet::BITS as usize && is_steady()).then_some(start)
    }
}

/// The weights of the last grid that a thread has blended.
#[derive(Debug, Default)]
pub(super) struct RecentWeights {
    /// While this points at the regions, no others can get their address.
    regions: Weak<RegionSource>,
    /// A bit for each member that the layers have.
    members: u8,
    /// The bits of the width, z, t and the pixel.
    settings: [u64; 4],
    /// The grid's x and y, with any margin.
    axes: [Vec<f64>; 2],
    has_margin: bool,
    /// Whether a request has been a little beside that grid. The next grid then gets a margin from the start.
    saw_neighbour: bool,
    grid: BlendLayers,
    /// The answer to any request but for the whole of that grid.
    other: BlendLayers,
}

impl RecentWeights {
    /// Layers that a caller may fill in its own way.
    pub(super) fn spare(&mut self) -> &mut BlendLayers {
        &mut self.other
    }

    pub(super) fn layers(&mut self, request: Request<'_>, at: Samples<'_>) -> &BlendLayers {
        let Samples::Axes(axes) = at else {
            request.compute(at, &mut self.other);
            return &self.other;
        };
        let members = request.members.iter().fold(0, |bits, member| bits | 1 << member);
        let settings = [request.width, axes.z, axes.t, axes.pixel].map(f64::to_bits);
        let is_same = self.regions.as_ptr() == Arc::as_ptr(&request.regions.0)
            && members & !self.members == 0
            && settings == self.settings;
        let is_beside = is_same && self.is_beside(axes);
        self.saw_neighbour |= is_beside;
        let find = |axis: usize, wanted| request.find(axis, wanted, &self.axes[axis], axes.pixel);
        let corner = match is_same.then(|| find(0, axes.x).zip(find(1, axes.y))).flatten() {
            Some((left, top)) => [left, top],
            None if is_beside && self.has_margin => {
                request.compute(at, &mut self.other);
                return &self.other;
            }
            None => {
                (self.regions, self.members, self.settings) =
                    (Arc::downgrade(&request.regions.0), members, settings);
                [self.replace_grid(request, axes); 2]
            }
        };
        let size = [axes.x.len(), axes.y.len()];
        if size == self.axes.each_ref().map(Vec::len) {
            return &self.grid;
        }
        self.other.crop_from(&self.grid, self.axes[0].len(), corner, size);
        &self.other
    }

    /// Whether a grid of about the known size begins near the known one, but not at it.
    fn is_beside(&self, axes: Axes<'_>) -> bool {
        let margin = if self.has_margin { MARGIN } else { 0 };
        let steps = |axis: usize, wanted: &[f64]| match wanted {
            [first, second, ..] if wanted.len() + 2 * margin == self.axes[axis].len() => {
                ((first - self.axes[axis][margin]) / (second - first)).abs()
            }
            _ => f64::NAN,
        };
        (0.5..MARGIN as f64 + 0.5).contains(&(steps(0, axes.x) + steps(1, axes.y)))
    }

    /// Finds the weights of a new grid, and returns the width of its margin.
    fn replace_grid(&mut self, request: Request<'_>, axes: Axes<'_>) -> usize {
        self.has_margin = std::mem::take(&mut self.saw_neighbour) && axes.x.len() > 1 && axes.y.len() > 1;
        let margin = if self.has_margin { MARGIN } else { 0 };
        for (known, wanted) in self.axes.iter_mut().zip([axes.x, axes.y]) {
            let beyond = |end: usize, steps: f64| wanted[end] + steps * (wanted[1] - wanted[0]);
            known.clear();
            known.extend((1..=margin).rev().map(|steps| beyond(0, -(steps as f64))));
            known.extend_from_slice(wanted);
            known.extend((1..=margin).map(|steps| beyond(wanted.len() - 1, steps as f64)));
        }
        request.compute(Samples::Axes(Axes { x: &self.axes[0], y: &self.axes[1], ..axes }), &mut self.grid);
        if request.context.has_stopped() {
            self.regions = Weak::new();
        }
        margin
    }
}
