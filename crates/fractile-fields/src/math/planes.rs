//! The loops over planes of numbers that the evaluator needs besides its arithmetic.

use fearless_simd::prelude::*;

use crate::generator::indices;
use crate::simd::{F64s, load, load_wide};

/// How many of `conditions` are true, which is anything but zero.
pub fn count_true(conditions: &[f64]) -> usize {
    dispatch!(_simd => {
        let mut count = 0;
        for &condition in conditions {
            count += usize::from(condition != 0.0);
        }
        count
    })
}

/// Replaces `out` with the indices of those `conditions` whose truth is `truth`.
pub fn find_where(conditions: &[f64], truth: bool, out: &mut Vec<u32>) {
    out.clear();
    dispatch!(large simd => push_where(simd, conditions, truth, out));
}

#[inline(always)]
fn push_where<S: Simd>(simd: S, conditions: &[f64], truth: bool, out: &mut Vec<u32>) {
    for (first, conditions) in (0..).step_by(F64s::<S>::LEN).zip(conditions.chunks(F64s::<S>::LEN)) {
        let zeros = load::<S, F64s<S>>(simd, conditions).simd_eq(0.0).to_bitmask();
        let found = (if truth { !zeros } else { zeros }) & ((1 << conditions.len()) - 1);
        for lane in indices(found) {
            out.push(first + lane as u32);
        }
    }
}

/// Replaces `out` with the index of the first of each run of points whose `x` and `y` have the same bits.
pub fn find_runs(x: &[f64], y: &[f64], out: &mut Vec<usize>) {
    out.clear();
    if !x.is_empty() {
        out.push(0);
        dispatch!(large simd => push_changes(simd, x, y, out));
    }
}

#[inline(always)]
fn push_changes<S: Simd>(simd: S, x: &[f64], y: &[f64], out: &mut Vec<usize>) {
    for first in (1..x.len()).step_by(F64s::<S>::LEN) {
        let mut changes = S::u64s::splat(simd, 0);
        for axis in [x, y] {
            // Past the end, both of these repeat the last point.
            changes |= load::<S, F64s<S>>(simd, &axis[first..]).to_bits()
                ^ load::<S, F64s<S>>(simd, &axis[first - 1..]).to_bits();
        }
        let found = (!changes.simd_eq(0)).to_bitmask();
        for lane in indices(found) {
            out.push(first + lane);
        }
    }
}

/// Whether all of `values` have the same bits. Where they do not, it usually finds that out at once.
pub fn are_all_same(values: &[f64]) -> bool {
    /// This many are compared between two chances to stop.
    const RUN: usize = 128;
    let [first, .., last] = values else { return true };
    let bits = first.to_bits();
    last.to_bits() == bits
        && dispatch!(_simd => {
            for run in values.chunks(RUN) {
                let mut differences = 0;
                for value in run {
                    differences |= value.to_bits() ^ bits;
                }
                if differences != 0 {
                    return false;
                }
            }
            true
        })
}

/// Replaces `out` with the index of each point of `first` whose x or y is not less than `limit` from that of `second`.
pub fn find_apart(first: [&[f64]; 2], second: [&[f64]; 2], limit: f64, out: &mut Vec<usize>) {
    out.clear();
    dispatch!(large simd => push_apart(simd, first, second, limit, out));
}

#[inline(always)]
fn push_apart<S: Simd>(simd: S, first: [&[f64]; 2], second: [&[f64]; 2], limit: f64, out: &mut Vec<usize>) {
    let count = first[0].len();
    for start in (0..count).step_by(F64s::<S>::LEN) {
        let mut are_near = S::mask64s::splat(simd, true);
        for (first, second) in first.into_iter().zip(second) {
            let gap = load::<S, F64s<S>>(simd, &first[start..]) - load::<S, F64s<S>>(simd, &second[start..]);
            are_near &= gap.abs().simd_lt(limit);
        }
        let found = (!are_near).to_bitmask() & ((1 << F64s::<S>::LEN.min(count - start)) - 1);
        for lane in indices(found) {
            out.push(start + lane);
        }
    }
}

/// The least and the greatest of `values`, if they are all finite and not huge. A zero among them may have either sign.
pub fn extremes(values: &[f64]) -> Option<[f64; 2]> {
    dispatch!(large simd => extremes_of_lanes(simd, values))
}

#[inline(always)]
fn extremes_of_lanes<S: Simd>(simd: S, values: &[f64]) -> Option<[f64; 2]> {
    // Two vectors at a time keep the processor busy while it waits for each comparison.
    let first = F64s::<S>::splat(simd, *values.first()?);
    let (mut least, mut greatest, mut sum) = ([first; 2], [first; 2], [first; 2]);
    for pair in values.chunks(2 * F64s::<S>::LEN) {
        for (half, vector) in load_wide(simd, pair).into_iter().enumerate() {
            least[half] = least[half].min(vector);
            greatest[half] = greatest[half].max(vector);
            // Instruction sets disagree on what `min` does with a NaN, but any NaN or infinity spoils a sum.
            sum[half] += vector;
        }
    }
    let extremes = [least[0].min(least[1]).reduce_min(), greatest[0].max(greatest[1]).reduce_max()];
    (sum[0] + sum[1]).is_finite().all_true().then_some(extremes)
}

/// Fills `out` with copies of one `row`.
pub fn repeat_row(row: &[f64], out: &mut [f64]) {
    out.chunks_exact_mut(row.len()).for_each(|out| out.copy_from_slice(row));
}

/// Fills each row of `out`, which is `width` long, with one item of `column`.
pub fn repeat_column(column: &[f64], width: usize, out: &mut [f64]) {
    dispatch!(simd => fill_rows(simd, column, width, out));
}

#[inline(always)]
fn fill_rows<S: Simd>(simd: S, column: &[f64], width: usize, out: &mut [f64]) {
    for (out, &value) in out.chunks_exact_mut(width).zip(column) {
        let mut vectors = out.chunks_exact_mut(F64s::<S>::LEN);
        for vector in &mut vectors {
            F64s::<S>::splat(simd, value).store_slice(vector);
        }
        vectors.into_remainder().fill(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nan_is_true_and_both_zeros_are_false() {
        let conditions = [0.0, f64::NAN, -0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0];
        let mut found = Vec::new();
        assert_eq!(count_true(&conditions), 3);
        find_where(&conditions, true, &mut found);
        assert_eq!(found, [1, 3, 9]);
        find_where(&conditions, false, &mut found);
        assert_eq!(found, [0, 2, 4, 5, 6, 7, 8, 10]);
    }

    #[test]
    fn a_run_ends_where_either_coordinate_changes() {
        let mut starts = vec![9];
        for count in 2..40 {
            let x: Vec<f64> = (0..count).map(|index| f64::from(index / 11)).collect();
            let mut y = vec![0.0; x.len()];
            y[x.len() - 1] = -0.0;
            find_runs(&x, &y, &mut starts);
            let expected = (0..x.len()).filter(|&index| index % 11 == 0 || index == x.len() - 1);
            assert_eq!(starts, expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn points_are_apart_at_the_limit_and_at_nan() {
        let (zeros, mut x, mut y, mut found) = ([0.0; 11], [0.4; 11], [-0.4; 11], vec![99]);
        (x[1], y[7], y[10]) = (0.5, f64::NAN, -3.0);
        find_apart([&x, &y], [&zeros, &zeros], 0.5, &mut found);
        assert_eq!(found, [1, 7, 10]);
    }

    #[test]
    fn one_other_zero_anywhere_makes_a_plane_differ() {
        assert!(are_all_same(&[f64::NAN; 300]));
        for index in 0..300 {
            let mut values = [0.0; 300];
            values[index] = -0.0;
            assert!(!are_all_same(&values), "{index}");
        }
    }
}
