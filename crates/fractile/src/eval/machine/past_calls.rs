//! Copies the results of a warped generator from an earlier call at the neighbouring samples.
//!
//! At an uneven step, a shade of `perlin(90).at(x + w, y)` calls the noise five times. The position that one call has at a
//! sample differs only by a rounding error from that of another at the next sample, and the noise is too coarse to notice
//! that. So a later call copies the results of the first. It computes only these samples:
//!
//! - Those whose position is not within a *tolerance* of the first call's, as along the edges of the block.
//! - The *fragile* ones, whose result may change within that tolerance.
//!
//! Nothing is assumed of the two calls. Each copied sample is checked, so a wrong guess costs only time.

use std::ops::Range;

use fractile_fields::Points;
use fractile_fields::engine::{Context, IndexSet, RoundingRanges, Samples, Values, find_apart, indices};

use crate::graph::{MAX_OUTPUTS, Outputs, Source};

/// No more generators than this are remembered in one block, which bounds the memory.
const MAX_CALLS: usize = 16;

/// Two calls may be up to this many columns and rows apart. The east and the west side of a shade are two apart.
const REACH: isize = 2;

/// One call of each generator in the present block. It is the first, until a later one lies too far from that.
#[derive(Debug, Default)]
pub(in crate::eval) struct PastCalls {
    /// Whether this block's calls are worth remembering.
    pub(in crate::eval) are_wanted: bool,
    /// The first `used` are of this block. The others are kept for their memory.
    calls: Vec<PastCall>,
    used: usize,
    missing: MissingSamples,
}

/// All that two calls must share, apart from x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct CallKey {
    /// The address of the generator, which the running program keeps alive.
    source: usize,
    /// The bits of z, t and the pixel.
    settings: [u64; 3],
    is_wanted: [bool; MAX_OUTPUTS],
}

#[derive(Debug, Default)]
struct PastCall {
    key: CallKey,
    /// The x and y of each sample.
    positions: [Vec<f64>; 2],
    outputs: [Vec<f64>; MAX_OUTPUTS],
    tolerance: f64,
    /// The fragile samples. They are found when the call is first copied.
    fragile: Vec<usize>,
    knows_fragile: bool,
}

/// The samples that cannot be copied, and the memory in which they are computed.
#[derive(Debug, Default)]
struct MissingSamples {
    samples: Vec<usize>,
    positions: [Vec<f64>; 2],
    outputs: [Vec<f64>; MAX_OUTPUTS],
}

impl PastCalls {
    /// Forgets the last block.
    pub(super) fn clear(&mut self) {
        self.are_wanted = false;
        self.used = 0;
    }

    /// As [`Source::fill`] with no extras, for `points` that stand for a whole block with this many `columns`.
    pub(super) fn fill(
        &mut self,
        source: &dyn Source,
        points: Points<'_>,
        columns: usize,
        mut out: Outputs<'_>,
        context: &Context,
    ) {
        let (Values::Same(z), Values::Same(t)) = (points.z, points.t) else {
            return source.fill(Samples::Points(points), &[], out, context);
        };
        let key = CallKey {
            source: std::ptr::from_ref(source).addr(),
            settings: [z, t, points.pixel].map(f64::to_bits),
            is_wanted: out.each_ref().map(Option::is_some),
        };
        let index = self.calls[..self.used].iter().position(|call| call.key == key).unwrap_or(self.used);
        let middle = points.len() / columns / 2 * columns + columns / 2;
        if let Some(call) = self.calls[..self.used].get_mut(index)
            && let Some(distance) = call.distance_from(points, middle, columns)
        {
            if !call.find_missing(source, points, distance, &mut self.missing.samples) {
                return source.fill(Samples::Points(points), &[], out, context);
            }
            call.copy(distance, &mut out);
            return self.missing.compute(source, points, out, context);
        }
        source.fill(Samples::Points(points), &[], out.each_mut().map(|plane| plane.as_deref_mut()), context);
        if index < MAX_CALLS {
            self.used = self.used.max(index + 1);
            self.calls.resize_with(self.calls.len().max(self.used), PastCall::default);
            self.calls[index].remember(key, points, middle, &out);
        }
    }
}

impl PastCall {
    fn remember(&mut self, key: CallKey, points: Points<'_>, middle: usize, out: &Outputs<'_>) {
        /// A view's origin may be thousands of steps from the block, and its rounding errors are of that size.
        const STEPS_TO_ORIGIN: f64 = 4096.0;
        let (x, y) = (points.x, points.y);
        let step = (x[middle - 1] - x[middle]).abs() + (y[middle - 1] - y[middle]).abs();
        self.tolerance = 4.0 * f64::EPSILON * (x[middle].abs() + y[middle].abs() + STEPS_TO_ORIGIN * step);
        self.key = key;
        self.knows_fragile = false;
        x.clone_into(&mut self.positions[0]);
        y.clone_into(&mut self.positions[1]);
        for (kept, plane) in self.outputs.iter_mut().zip(out) {
            plane.as_deref().unwrap_or_default().clone_into(kept);
        }
    }

    /// How many samples further on this call was at the positions of `points`. It is a guess from the `middle` one alone.
    fn distance_from(&self, points: Points<'_>, middle: usize, columns: usize) -> Option<isize> {
        let is_near = |distance: &isize| {
            self.positions.iter().zip([points.x, points.y]).all(|(past, own)| {
                let past = past.get(middle.wrapping_add_signed(*distance));
                past.is_some_and(|past| (past - own[middle]).abs() < self.tolerance)
            })
        };
        let steps = || -REACH..=REACH;
        steps().flat_map(|south| steps().map(move |east| south * columns.cast_signed() + east)).find(is_near)
    }

    /// Lists the samples whose results may differ from those that this call had `distance` further on.
    /// Returns false if they are too many for copying to be worth it, as they are for a generator that is never steady.
    fn find_missing(
        &mut self,
        source: &dyn Source,
        points: Points<'_>,
        distance: isize,
        missing: &mut Vec<usize>,
    ) -> bool {
        if !std::mem::replace(&mut self.knows_fragile, true) {
            self.find_fragile(source, points.pixel);
        }
        let most = points.len() / 2;
        if self.fragile.len() > most {
            return false;
        }
        let (own, past) = overlap(points.len(), distance);
        let own_positions = [points.x, points.y].map(|axis| &axis[own.clone()]);
        find_apart(
            own_positions,
            self.positions.each_ref().map(|axis| &axis[past.clone()]),
            self.tolerance,
            missing,
        );
        missing.iter_mut().for_each(|sample| *sample += own.start);
        missing.extend((0..own.start).chain(own.end..points.len()));
        let fragile = self.fragile.iter().filter(|sample| past.contains(sample));
        missing.extend(fragile.map(|sample| sample - past.start + own.start));
        missing.len() <= most
    }

    fn find_fragile(&mut self, source: &dyn Source, pixel: f64) {
        const RUN: usize = IndexSet::BITS as usize;
        self.fragile.clear();
        let [x, y] = &self.positions;
        for (first, runs) in (0..).step_by(RUN).zip(x.chunks(RUN).zip(y.chunks(RUN))) {
            let (len, mut unsteady) = (runs.0.len(), 0);
            for (axis, run) in [runs.0, runs.1].into_iter().enumerate() {
                let [mut lows, mut highs] = [[0.0; RUN]; 2];
                for ((low, high), position) in lows.iter_mut().zip(&mut highs).zip(run) {
                    // Twice the tolerance leaves room for the rounding of these sums.
                    (*low, *high) = (position - 2.0 * self.tolerance, position + 2.0 * self.tolerance);
                }
                let ranges = RoundingRanges { axis, ends: [&lows[..len], &highs[..len]], pixel };
                for slot in (0..MAX_OUTPUTS).filter(|&slot| self.key.is_wanted[slot]) {
                    unsteady |= source.unsteady(slot, ranges);
                }
            }
            self.fragile
                .extend(indices(unsteady).take_while(|&index| index < len).map(|index| first + index));
        }
    }

    fn copy(&self, distance: isize, out: &mut Outputs<'_>) {
        for (kept, plane) in self.outputs.iter().zip(out) {
            if let Some(plane) = plane {
                let (own, past) = overlap(plane.len(), distance);
                plane[own].copy_from_slice(&kept[past]);
            }
        }
    }
}

impl MissingSamples {
    /// Computes these samples of the `points`, and puts them into their places in `out`.
    fn compute(&mut self, source: &dyn Source, points: Points<'_>, out: Outputs<'_>, context: &Context) {
        if self.samples.is_empty() {
            return;
        }
        for (gathered, all) in self.positions.iter_mut().zip([points.x, points.y]) {
            gathered.clear();
            gathered.extend(self.samples.iter().map(|&sample| all[sample]));
        }
        let mut results: Outputs<'_> = Default::default();
        for ((result, memory), plane) in results.iter_mut().zip(&mut self.outputs).zip(&out) {
            memory.resize(if plane.is_some() { self.samples.len() } else { 0 }, 0.0);
            *result = plane.is_some().then_some(memory);
        }
        let mut gathered = Points::new(&self.positions[0], &self.positions[1]).pixel(points.pixel);
        (gathered.z, gathered.t) = (points.z, points.t);
        source.fill(Samples::Points(gathered), &[], results, context);
        for (results, plane) in self.outputs.iter().zip(out) {
            let plane = plane.unwrap_or_default();
            results.iter().zip(&self.samples).for_each(|(&result, &sample)| plane[sample] = result);
        }
    }
}

/// Those of `count` samples that have another `distance` further on, and those others.
fn overlap(count: usize, distance: isize) -> (Range<usize>, Range<usize>) {
    let [before, after] = [-distance, distance].map(|gap| gap.max(0).cast_unsigned());
    (before..count - after, after..count - before)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::graph::{Input, Interval};
    use crate::wgsl::{NoShader, Shader};

    /// Gives the whole part of x, and counts the samples that it computes.
    #[derive(Debug, Default)]
    struct Stairs(AtomicUsize);

    impl Source for Stairs {
        fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, _: &Context) {
            let Samples::Points(points) = at else { unreachable!("the test has no grid") };
            self.0.fetch_add(points.len(), Ordering::Relaxed);
            out.unwrap().iter_mut().zip(points.x).for_each(|(out, x)| *out = x.floor());
        }

        fn unsteady(
            &self,
            _: usize,
            RoundingRanges { axis, ends: [lows, highs], .. }: RoundingRanges<'_>,
        ) -> IndexSet {
            let steps =
                (0..lows.len()).filter(|&index| axis == 0 && lows[index].floor() != highs[index].floor());
            steps.map(|index| 1 << index).sum()
        }

        fn range(&self, _: usize) -> Interval {
            Interval::ALL
        }

        fn reads(&self, _: Input) -> bool {
            false
        }

        fn shader(&self) -> Result<Shader, NoShader> {
            Err(NoShader::function("stairs"))
        }
    }

    #[test]
    fn a_neighbouring_call_computes_only_its_new_column_and_the_fragile_one() {
        let (stairs, mut calls) = (Stairs::default(), PastCalls::default());
        // The fourth column of the first call is at exactly 1. The second call gets there from just below.
        for (first, error, computed) in [(0.25, 0.0, 6 * 5), (0.5, -1e-15, 2 * 5)] {
            let (x, y): (Vec<f64>, Vec<f64>) = (0..30)
                .map(|index| (first + 0.25 * f64::from(index % 6) + error, f64::from(index / 6)))
                .unzip();
            let (mut values, mut out) = ([f64::NAN; 30], Outputs::default());
            out[0] = Some(&mut values);
            calls.fill(&stairs, Points::new(&x, &y), 6, out, &Context::default());
            assert_eq!(values.to_vec(), x.iter().map(|x| x.floor()).collect::<Vec<_>>());
            assert_eq!(stairs.0.swap(0, Ordering::Relaxed), computed);
        }
    }
}
