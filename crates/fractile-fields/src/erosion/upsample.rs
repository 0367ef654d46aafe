//! Interpolating a plane of one layer at the nodes of the next, by Catmull-Rom splines.

use crate::tiles::area::Area;
use crate::tiles::plane::Plane;

/// The value halfway between `b` and `c`. It is exact where all four are equal.
#[inline(always)]
fn halfway(a: f32, b: f32, c: f32, d: f32) -> f32 {
    (b + c) * 0.5 + ((b - a) + (c - d)) * 0.0625
}

/// Fills a plane of `area` from a plane of `parents`, which reaches at least two nodes past it on every side.
/// The area's corner and sides must be even.
pub(super) fn upsample(
    parents: Area,
    values: &[f32],
    area: Area,
    out: &mut [f32],
    between_rows: &mut Plane<f32>,
) {
    let half = area.width / 2;
    let between_rows = between_rows.reset(half + 3);
    let first = parents.index([area.corner[0] / 2 - 1, area.corner[1] / 2 - 1]);
    dispatch!(large _simd => {
        for (row, out) in out.chunks_exact_mut(2 * area.width).enumerate() {
            let line = |step: usize| &values[first + (row + step) * parents.width..][..half + 3];
            let (a, b, c, d) = (line(0), line(1), line(2), line(3));
            let between_rows = &mut between_rows[..half + 3];
            for at in 0..half + 3 {
                between_rows[at] = halfway(a[at], b[at], c[at], d[at]);
            }
            let (even, odd) = out.split_at_mut(area.width);
            widen_row(b, even);
            widen_row(between_rows, odd);
        }
    });
}

#[inline(always)]
fn widen_row(values: &[f32], out: &mut [f32]) {
    let pairs = out.as_chunks_mut::<2>().0;
    let len = pairs.len();
    let (a, b, c, d) = (&values[..len], &values[1..][..len], &values[2..][..len], &values[3..][..len]);
    for at in 0..len {
        pairs[at] = [b[at], halfway(a[at], b[at], c[at], d[at])];
    }
}
