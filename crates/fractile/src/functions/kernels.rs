//! Running typed generators on the evaluator's planes.

use std::cell::RefCell;
use std::sync::Arc;

use fractile_fields::engine::{Axes, Kernel, Samples, Values, find_runs, widen, widen_one};
use fractile_fields::{Point, Points};

use crate::graph::Kernels;

/// The singles in a cache line. They start on one, so that no vector straddles two.
const LINE: usize = 16;

thread_local! {
    static SINGLES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
    static RUN_STARTS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
    static COORDINATES: RefCell<[Vec<f64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// The kernels of a generator of f32, for buffers of f32 and of f64.
pub(super) fn number_kernels(generator: &(impl Kernel<Sample = f32> + Clone + 'static)) -> Kernels {
    Kernels {
        singles: Some(Arc::new(generator.clone())),
        doubles: Some(Arc::new(Widened(generator.clone()))),
        ids: None,
    }
}

/// A generator of f32, as one of f64.
struct Widened<K>(K);

impl<K: Kernel<Sample = f32>> Kernel for Widened<K> {
    type Sample = f64;

    fn one(&self, point: Point) -> f64 {
        widen_one(self.0.one(point))
    }

    fn scattered(&self, points: Points<'_>, out: &mut [f64]) {
        fill_numbers(&self.0, Samples::Points(points), out);
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f64], stride: usize) {
        /// Their singles stay in the second-level cache.
        const ROWS: usize = 64;
        let columns = axes.x.len();
        for (y, out) in axes.y.chunks(ROWS).zip(out.chunks_mut(ROWS * stride)) {
            with_singles(y.len() * columns, |singles| {
                self.0.block(Axes { y, ..axes }, singles, columns);
                singles.chunks(columns).zip(out.chunks_mut(stride)).for_each(|(row, out)| widen(row, out));
            });
        }
    }
}

pub(super) fn with_singles(len: usize, work: impl FnOnce(&mut [f32])) {
    SINGLES.with_borrow_mut(|singles| {
        singles.resize(singles.len().max(len + LINE), 0.0);
        let start = singles.as_ptr().align_offset(64).min(LINE);
        work(&mut singles[start..][..len]);
    });
}

/// Fills a plane from a generator of f32.
pub(super) fn fill_numbers(kernel: &dyn Kernel<Sample = f32>, at: Samples<'_>, out: &mut [f64]) {
    if let (Samples::Points(points), [out]) = (at, &mut *out) {
        *out = widen_one(kernel.one(points.get(0)));
        return;
    }
    with_singles(out.len(), |singles| {
        match at {
            Samples::Points(points) if often_repeat(points) => fill_runs(kernel, points, singles),
            Samples::Points(points) => kernel.scattered(points, singles),
            Samples::Axes(axes) => kernel.block(axes, singles, axes.x.len()),
        }
        widen(singles, out);
    });
}

fn is_repeat(points: Points<'_>, index: usize) -> bool {
    [points.x, points.y].iter().all(|axis| axis[index].to_bits() == axis[index - 1].to_bits())
}

/// A quick guess at whether most points repeat the one before, as they do in `noise.at(cells.site_x, cells.site_y)`.
fn often_repeat(points: Points<'_>) -> bool {
    let count = points.len();
    matches!((points.z, points.t), (Values::Same(_), Values::Same(_)))
        && count >= 64
        && [1, count / 3, count / 2 + 1, count - 1]
            .into_iter()
            .filter(|&index| is_repeat(points, index))
            .count()
            >= 3
}

/// Samples only the first of each run of equal points.
fn fill_runs(kernel: &dyn Kernel<Sample = f32>, points: Points<'_>, out: &mut [f32]) {
    let [mut x, mut y] = COORDINATES.take();
    x.clear();
    y.clear();
    let mut starts = RUN_STARTS.take();
    find_runs(points.x, points.y, &mut starts);
    x.extend(starts.iter().map(|&start| points.x[start]));
    y.extend(starts.iter().map(|&start| points.y[start]));
    let mut firsts = Points::new(&x, &y).pixel(points.pixel);
    (firsts.z, firsts.t) = (points.z, points.t);
    kernel.scattered(firsts, &mut out[..starts.len()]);
    // From the last run back, no sample is overwritten before it has been read.
    let mut end = out.len();
    for (run, &start) in starts.iter().enumerate().rev() {
        let sample = out[run];
        out[start..end].fill(sample);
        end = start;
    }
    COORDINATES.set([x, y]);
    RUN_STARTS.set(starts);
}

/// Lends the samples as a batch, for work that a grid cannot share.
pub(super) fn as_points<T>(at: Samples<'_>, work: impl FnOnce(Points<'_>) -> T) -> T {
    let axes = match at {
        Samples::Points(points) => return work(points),
        Samples::Axes(axes) => axes,
    };
    // Taken out rather than borrowed, in case `work` comes here again.
    let [mut x, mut y] = COORDINATES.take();
    x.clear();
    y.clear();
    for &row in axes.y {
        x.extend_from_slice(axes.x);
        y.resize(x.len(), row);
    }
    let mut points = Points::new(&x, &y).time(axes.t).pixel(axes.pixel);
    points.z = Values::Same(axes.z);
    let result = work(points);
    COORDINATES.set([x, y]);
    result
}
