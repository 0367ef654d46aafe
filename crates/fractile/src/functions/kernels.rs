//! Running typed generators on the evaluator's planes.

use std::cell::RefCell;

use fractile_fields::Points;
use fractile_fields::engine::{Kernel, Samples, Values};

thread_local! {
    static SINGLES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
    static COORDINATES: RefCell<[Vec<f64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// Fills a plane from a generator of f32.
pub(super) fn fill_numbers(kernel: &dyn Kernel<Sample = f32>, at: Samples<'_>, out: &mut [f64]) {
    SINGLES.with_borrow_mut(|singles| {
        singles.resize(singles.len().max(out.len()), 0.0);
        let singles = &mut singles[..out.len()];
        match at {
            Samples::Points(points) => kernel.scattered(points, singles),
            Samples::Axes(axes) => kernel.block(axes, singles, axes.x.len()),
        }
        out.iter_mut().zip(singles).for_each(|(out, single)| *out = f64::from(*single));
    });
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
