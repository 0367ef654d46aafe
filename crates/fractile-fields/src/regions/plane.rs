//! Vectors and boxes in the plane. A box is `[x0, y0, x1, y1]`.

use crate::Error;

/// A value for x and one for y. It stands in for `[0, 1].map`, which is not always inlined, and then slows an
/// inner loop.
#[inline(always)]
pub(crate) fn xy<T>(mut along: impl FnMut(usize) -> T) -> [T; 2] {
    [along(0), along(1)]
}

#[inline]
pub(crate) fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Passes a box whose corners are finite and in order.
pub(crate) fn check_bounds(bounds: [f64; 4]) -> Result<[f64; 4], Error> {
    let [x0, y0, x1, y1] = bounds;
    if bounds.iter().all(|side| side.is_finite()) && x0 <= x1 && y0 <= y1 {
        return Ok(bounds);
    }
    let problem = format!("must be finite x0, y0, x1, y1 with x0 <= x1 and y0 <= y1, not {bounds:?}");
    Err(Error::argument("bounds", problem))
}

/// Whether `x0 <= x < x1` and `y0 <= y < y1`.
pub(crate) fn holds([x0, y0, x1, y1]: [f64; 4], [x, y]: [f64; 2]) -> bool {
    (x0..x1).contains(&x) && (y0..y1).contains(&y)
}

/// The least box that holds some points.
pub(crate) fn bounds_of(points: impl Iterator<Item = [f64; 2]>) -> [f64; 4] {
    union(points.map(|[x, y]| [x, y, x, y]))
}

/// The least box that holds some others. With no boxes it is inside out, and so holds nothing.
pub(crate) fn union(boxes: impl Iterator<Item = [f64; 4]>) -> [f64; 4] {
    let nothing = [f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY];
    boxes.fold(nothing, |a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
