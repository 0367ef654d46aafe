//! Reading the user's height, rain and hardness at the nodes of a layer.

use super::model::{Layer, clamp};
use crate::context::Context;
use crate::tiles::area::Area;
use crate::tiles::plane::Plane;
use crate::{Grid, Points};

/// A height beyond this counts as no data, so that sums and squares of heights stay finite.
pub(super) const GREATEST_HEIGHT: f32 = 1e15;

/// Rain is held between these. Even a desert has a little, so that its valleys are ordered by size.
pub(super) const LEAST_RAIN: f32 = 1.0 / 64.0;
const MOST_RAIN: f32 = 64.0;

/// Hardness is held between these.
const SOFTEST: f32 = 1.0 / 16.0;
const HARDEST: f32 = 16.0;

/// Hardness that varies with z is read at these heights above the ground, in cells. A slope crosses about that
/// much rock from one node to the next, so a single sample would turn thin strata into noise. They are unevenly spaced,
/// so that no thickness of strata falls in step with them all.
const STRATA_SAMPLES: [f64; 8] = [-0.83, -0.57, -0.37, -0.11, 0.11, 0.31, 0.61, 0.79];

/// A field that erosion reads. It must give the same bits for a position however it is asked.
pub trait ErosionInput: Send + Sync {
    /// Writes the samples of `grid`, north row first.
    fn grid(&self, grid: &Grid, out: &mut [f32], context: &Context);

    /// Writes the sample at each of `points`.
    fn batch(&self, points: Points<'_>, out: &mut [f32], context: &Context);

    /// Whether it depends on z.
    fn reads_z(&self) -> bool {
        false
    }

    /// Whether it depends on time.
    fn reads_time(&self) -> bool {
        false
    }
}

/// Where and when a layer reads its inputs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reader<'a> {
    pub(super) layer: Layer<'a>,
    pub(super) time: f64,
    pub(super) context: &'a Context,
}

impl Reader<'_> {
    /// Writes the heights of an area, with NaN for any that is not usable.
    pub(super) fn heights(&self, area: Area, out: &mut [f32], spare: &mut Plane<f32>) {
        self.read(&*self.layer.model.height, area, out, spare);
    }

    pub(super) fn rain(&self, area: Area, out: &mut [f32], spare: &mut Plane<f32>) {
        let Some(rain) = &self.layer.model.rain else { return out.fill(1.0) };
        self.read(&**rain, area, out, spare);
        hold_between(out, LEAST_RAIN, MOST_RAIN);
    }

    /// Writes the hardness of the rock at the `ground` of each node, and how much harder it is just below that than
    /// just above, from -1 to 1. That is left empty if the hardness does not vary with z, and `out` is left alone if none is given.
    pub(super) fn hardness(
        &self,
        area: Area,
        ground: &[f32],
        out: &mut Plane<f32>,
        harder_below: &mut Vec<f32>,
    ) {
        harder_below.clear();
        let Some(hardness) = &self.layer.model.hardness else { return };
        let out = out.reset(area.len());
        if !hardness.reads_z() {
            self.read(&**hardness, area, out, &mut Plane::default());
            return hold_between(out, SOFTEST, HARDEST);
        }
        let cell = self.layer.model.cell(self.layer.number);
        let position = |axis: usize, node: i64| self.layer.wrapped(axis, node) as f64 * cell + 0.0;
        let x: Vec<f64> = (area.corner[0]..area.end()[0]).map(|node| position(0, node)).collect();
        let y = (area.corner[1]..area.end()[1])
            .flat_map(|node| std::iter::repeat_n(position(1, node), area.width));
        let (x, y) = (x.repeat(area.height), y.collect::<Vec<f64>>());
        let (mut z, mut stratum) = (vec![0.0; area.len()], vec![0.0; area.len()]);
        out.fill(0.0);
        harder_below.resize(area.len(), 0.0);
        for above_ground in STRATA_SAMPLES {
            z.iter_mut().zip(ground).for_each(|(z, &ground)| *z = f64::from(ground) + above_ground * cell);
            hardness.batch(Points::new(&x, &y).z(&z).time(self.time).pixel(cell), &mut stratum, self.context);
            hold_between(&mut stratum, SOFTEST, HARDEST);
            for ((sum, below), &hardness) in out.iter_mut().zip(&mut *harder_below).zip(&stratum) {
                *sum += hardness;
                *below += if above_ground < 0.0 { hardness } else { -hardness };
            }
        }
        for (hardness, below) in out.iter_mut().zip(harder_below) {
            *below /= *hardness;
            *hardness /= STRATA_SAMPLES.len() as f32;
        }
    }

    /// With a period, an area is read in parts, each of which lies in the first period.
    fn read(&self, input: &dyn ErosionInput, area: Area, out: &mut [f32], samples: &mut Plane<f32>) {
        let cell = self.layer.model.cell(self.layer.number);
        for (south, height) in self.runs(area, 1) {
            for (west, width) in self.runs(area, 0) {
                let north = self.layer.wrapped(1, south) + height as i64 - 1;
                let grid = Grid::new(width, height).with_step(cell).with_time(self.time);
                samples.reset(grid.len());
                input.grid(&grid.with_offset(self.layer.wrapped(0, west), -north), samples, self.context);
                let rows = area.rows(Area { corner: [west, south], width, height });
                dispatch!(large _simd => for (row, samples) in rows.zip(samples.chunks_exact(width).rev()) {
                    out[row].iter_mut().zip(samples).for_each(|(out, &sample)| *out = usable(sample));
                });
            }
        }
    }

    /// Cuts one axis of an area where the period ends. Each run is its first node and its length.
    fn runs(&self, area: Area, axis: usize) -> impl Iterator<Item = (i64, usize)> {
        let end = area.end()[axis];
        let run_from = move |start: i64| {
            let room = self.layer.periods[axis].map_or(i64::MAX, |period| period - start.rem_euclid(period));
            (start < end).then(|| (start, room.min(end - start) as usize))
        };
        std::iter::successors(run_from(area.corner[axis]), move |&(start, len)| run_from(start + len as i64))
    }
}

#[inline(always)]
fn usable(sample: f32) -> f32 {
    // Adding 0 turns -0 into 0.
    if sample.abs() <= GREATEST_HEIGHT { sample + 0.0 } else { f32::NAN }
}

/// NaN becomes 1, which is the value that a missing field has.
fn hold_between(values: &mut [f32], low: f32, high: f32) {
    for value in values {
        *value = if value.is_nan() { 1.0 } else { clamp(*value, low, high) };
    }
}
