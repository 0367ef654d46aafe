//! Chooses how much of the work a group of samples shares.

use std::cell::RefCell;
use std::ops::Range;

use super::Terrain;
use super::descent::{Descent, margin};
use super::interpolation::{GridInterpolator, MAX_COLUMNS, Rectangle, bilinear};
use super::level::Scheme;
use super::plane::SIDE;
use super::ticks::Ticks;
use super::window::{HeightWindow, Stretch};
use crate::Points;
use crate::generator::{Axes, IndexSet, RoundingRanges};
use crate::simd::MAX_LANES;

/// A batch is placed this many points at a time: enough for one of the evaluator's blocks.
const RUN: usize = 4608;

/// A group this small is not worth halving to make its window fit.
const SMALL_GROUP: usize = 64;

/// The working memory of a terrain, which each thread allocates once.
struct TerrainBuffers {
    ticks: [Ticks; 2],
    window: HeightWindow,
    descent: Descent,
    interpolator: GridInterpolator,
}

thread_local! {
    static BUFFERS: RefCell<Box<TerrainBuffers>> = RefCell::new(Box::new(TerrainBuffers {
        ticks: Default::default(),
        window: HeightWindow::new(),
        descent: Descent::new(),
        interpolator: GridInterpolator::EMPTY,
    }));
}

pub(super) fn scattered(terrain: &Terrain, points: Points<'_>, out: &mut [f32]) {
    BUFFERS.with_borrow_mut(|buffers| {
        for ((x, y), out) in points.x.chunks(RUN).zip(points.y.chunks(RUN)).zip(out.chunks_mut(RUN)) {
            Sampler::new(terrain, [x, y], points.pixel, buffers).points(0..out.len(), out);
        }
    });
}

pub(super) fn block(terrain: &Terrain, axes: Axes<'_>, out: &mut [f32], stride: usize) {
    let y = if terrain.is_profile { &axes.y[..1] } else { axes.y };
    BUFFERS.with_borrow_mut(|buffers| {
        Sampler::new(terrain, [axes.x, y], axes.pixel, buffers).rectangle(
            [0..axes.x.len(), 0..y.len()],
            out,
            stride,
        );
    });
    for row in y.len()..axes.y.len() {
        out.copy_within(..axes.x.len(), row * stride);
    }
}

/// Heights depend on a coordinate only through its tick, and ticks keep the order of coordinates.
pub(super) fn unsteady(
    terrain: &Terrain,
    RoundingRanges { axis, ends, pixel }: RoundingRanges<'_>,
) -> IndexSet {
    BUFFERS.with_borrow_mut(|buffers| {
        for (ticks, positions) in buffers.ticks.iter_mut().zip(ends) {
            ticks.place(terrain, axis, terrain.depth_for(pixel), positions);
        }
        let [lows, highs] = &buffers.ticks;
        // The ends of a range can also meet because they are whole periods apart.
        let longest = terrain.wraps[axis].map_or(f64::INFINITY, |wrap| 0.5 * wrap.length);
        // An end that has no cell has a fraction of NaN, which differs from all.
        let differ = |index: usize| {
            (lows.cells[index], lows.fractions[index]) != (highs.cells[index], highs.fractions[index])
                || (ends[0][index] - ends[1][index]).abs() >= longest
        };
        (0..ends[0].len()).fold(0, |set, index| set | IndexSet::from(differ(index)) << index)
    })
}

struct Sampler<'a> {
    terrain: &'a Terrain,
    /// The finest level that the samples need, and the one that their ticks are on.
    depth: usize,
    buffers: &'a mut TerrainBuffers,
}

enum Sharing {
    /// The window now holds this level around the samples.
    Level(usize),
    /// The samples are so far apart that each starts from level 0.
    Nothing,
    /// The window that they should share is too large for its planes.
    TooMuch,
}

impl<'a> Sampler<'a> {
    fn new(
        terrain: &'a Terrain,
        positions: [&[f64]; 2],
        pixel: f64,
        buffers: &'a mut TerrainBuffers,
    ) -> Self {
        let depth = terrain.depth_for(pixel);
        let mut spare = depth;
        for (axis, ticks) in buffers.ticks.iter_mut().enumerate() {
            ticks.place(terrain, axis, depth, positions[axis]);
            spare = spare.min(ticks.spare_levels());
        }
        buffers.ticks.iter_mut().for_each(|ticks| ticks.coarsen(spare));
        Self { terrain, depth: depth - spare, buffers }
    }

    /// Fills the window with the finest level that costs `count` samples in these cells less than
    /// each would pay to make its own.
    fn share(&mut self, cells: [Stretch; 2], count: usize) -> Sharing {
        for level in (0..=self.depth).rev() {
            let to_come = self.depth - level;
            let margin = margin(self.terrain.scheme.reach(), to_come) as i64;
            let stretches = cells.map(|cells| Stretch {
                first: (cells.first >> to_come) - margin,
                last: (cells.last >> to_come) + margin + 1,
            });
            let [columns, rows] = stretches.map(Stretch::len);
            let is_too_sparse =
                columns.saturating_mul(rows) > count as u64 * points_a_sample(self.terrain.scheme, to_come);
            if is_too_sparse && !self.buffers.window.holds(self.terrain, level, stretches) {
                continue;
            }
            if columns.max(rows) <= SIDE as u64 {
                self.buffers.window.cover(self.terrain, level, stretches);
                return Sharing::Level(level);
            }
            if count > SMALL_GROUP {
                return Sharing::TooMuch;
            }
        }
        Sharing::Nothing
    }

    fn points(&mut self, samples: Range<usize>, out: &mut [f32]) {
        let cells = self.buffers.ticks.each_ref().map(|ticks| ticks.bounds(samples.clone()));
        match self.share(cells, samples.len()) {
            Sharing::TooMuch => halves(samples).into_iter().for_each(|half| self.points(half, out)),
            Sharing::Level(level) if level == self.depth => {
                let TerrainBuffers { ticks: [x, y], window, .. } = &*self.buffers;
                let (limit, [columns, rows]) = (self.limit(), window.stretches);
                let x = x.cells[samples.clone()].iter().zip(&x.fractions[samples.clone()]);
                let y = y.cells[samples.clone()].iter().zip(&y.fractions[samples.clone()]);
                for (out, ((&column, &x), (&row, &y))) in out[samples].iter_mut().zip(x.zip(y)) {
                    let near = &window.heights.at(columns.index(column), rows.index(row))[..SIDE + 2];
                    *out = bilinear([[near[0], near[1]], [near[SIDE], near[SIDE + 1]]], x, y, limit);
                }
            }
            sharing => self.descend(&sharing, samples.map(|index| [index; 3]), out),
        }
    }

    fn rectangle(&mut self, [columns, rows]: [Range<usize>; 2], out: &mut [f32], stride: usize) {
        let cells =
            [self.buffers.ticks[0].bounds(columns.clone()), self.buffers.ticks[1].bounds(rows.clone())];
        let is_too_wide = columns.len() > MAX_COLUMNS;
        match if is_too_wide { Sharing::TooMuch } else { self.share(cells, columns.len() * rows.len()) } {
            Sharing::TooMuch
                if is_too_wide || cells[0].len() > cells[1].len() && columns.len() > 1 || rows.len() == 1 =>
            {
                halves(columns)
                    .into_iter()
                    .for_each(|half| self.rectangle([half, rows.clone()], out, stride));
            }
            Sharing::TooMuch => {
                halves(rows)
                    .into_iter()
                    .for_each(|half| self.rectangle([columns.clone(), half], out, stride));
            }
            Sharing::Level(level) if level == self.depth => {
                let limit = self.limit();
                let TerrainBuffers { ticks, window, interpolator, .. } = &mut *self.buffers;
                let rectangle = Rectangle { ticks, columns, rows, limit };
                dispatch!(simd => interpolator.fill(simd, window, &rectangle, out, stride));
            }
            sharing => {
                let samples = rows
                    .flat_map(|row| columns.clone().map(move |column| [column, row, row * stride + column]));
                self.descend(&sharing, samples, out);
            }
        }
    }

    /// Takes each sample down alone. A sample is the index of its x, of its y and in `out`.
    fn descend(&mut self, sharing: &Sharing, mut samples: impl Iterator<Item = [usize; 3]>, out: &mut [f32]) {
        let limit = self.limit();
        let TerrainBuffers { ticks: [x, y], window, descent, .. } = &mut *self.buffers;
        let from = if let Sharing::Level(level) = *sharing { Some((&*window, level)) } else { None };
        loop {
            let (mut group, mut count) = ([[0; 3]; MAX_LANES], 0);
            for sample in samples.by_ref().take(MAX_LANES) {
                (descent.cells[0][count], descent.cells[1][count]) = (x.cells[sample[0]], y.cells[sample[1]]);
                (group[count], count) = (sample, count + 1);
            }
            if count == 0 {
                return;
            }
            // Spare lanes are computed too, and a cell left over from another terrain could take
            // for ever to wrap.
            descent.cells.iter_mut().for_each(|cells| cells[count..].fill(0));
            descent.run(self.terrain, count, from, self.depth);
            for (lane, &[column, row, index]) in group[..count].iter().enumerate() {
                out[index] = bilinear(descent.corners(lane), x.fractions[column], y.fractions[row], limit);
            }
        }
    }

    fn limit(&self) -> f32 {
        if self.terrain.scheme == Scheme::Brownian { Terrain::BROWNIAN_LIMIT } else { f32::MAX }
    }
}

/// How many points of a window cost as much as taking one sample down a level alone. The finest
/// level is worth more, since it saves setting up a descent at all.
fn points_a_sample(scheme: Scheme, levels_to_come: usize) -> u64 {
    match (scheme, levels_to_come) {
        (Scheme::Brownian, _) => 128,
        (_, 0) => 64,
        (Scheme::DiamondSquare, _) => 32,
        (Scheme::Midpoint, _) => 12,
    }
}

fn halves(samples: Range<usize>) -> [Range<usize>; 2] {
    let middle = samples.start + samples.len() / 2;
    [samples.start..middle, middle..samples.end]
}
