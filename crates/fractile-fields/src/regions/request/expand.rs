//! Looks up the value of each sample's label. For a large grid of ids, this is much of the work.

use fearless_simd::prelude::*;

use super::block::OutputRect;
use crate::lookup::lookup_32;
use crate::regions::label::Label;
use crate::regions::site::{Cell, Site};
use crate::simd::U32s;

/// A type that an output holds for each sample. Numbers get vector loops, and the others plain ones.
pub(super) trait Member: Copy {
    /// Writes one value to the whole rectangle.
    fn fill(rect: OutputRect, value: Self, plane: &mut [Self]) {
        rect.fill(plane, value);
    }

    /// Writes `values[label]` for each label. The labels have no gaps between their rows.
    fn expand(rect: OutputRect, labels: &[Label], values: &[Self], plane: &mut [Self]) {
        for (row, labels) in rect.rows_of(plane).zip(labels.chunks(rect.columns)) {
            expand_one_by_one(labels, values, row);
        }
    }
}

impl Member for Option<Site> {}

impl Member for Cell {}

impl Member for f32 {
    fn expand(rect: OutputRect, labels: &[Label], values: &[Self], plane: &mut [Self]) {
        dispatch!(large simd => expand_singles(simd, rect, labels, values, plane));
    }
}

/// A block of a grid seldom has more than 64 regions, and so their values fit two tables in registers.
#[inline(always)]
fn expand_singles<S: Simd>(simd: S, rect: OutputRect, labels: &[Label], values: &[f32], plane: &mut [f32]) {
    let (lanes, mut tables) = (U32s::<S>::LEN, [[0.0; 32]; 2]);
    let in_whole_vectors = if lanes == 16 && values.len() <= 64 { rect.columns / lanes * lanes } else { 0 };
    tables.as_flattened_mut().iter_mut().zip(values).for_each(|(item, &value)| *item = value);
    for (row, labels) in rect.rows_of(plane).zip(labels.chunks(rect.columns)) {
        for (out, labels) in row[..in_whole_vectors].chunks_exact_mut(lanes).zip(labels.chunks_exact(lanes)) {
            let labels = U32s::<S>::from_slice(simd, labels);
            let from_first = lookup_32(simd, &tables[0], labels);
            labels.simd_lt(32).select(from_first, lookup_32(simd, &tables[1], labels)).store_slice(out);
        }
        expand_one_by_one(&labels[in_whole_vectors..], values, &mut row[in_whole_vectors..]);
    }
}

/// Implements [`Member`] for a 64-bit number, given the name of its vector type.
macro_rules! number_member {
    ($number:ty, $vector:ident) => {
        impl Member for $number {
            fn fill(rect: OutputRect, value: Self, plane: &mut [Self]) {
                // Wide stores keep more of a large output's memory on its way.
                dispatch!(_simd => rect.fill(plane, value));
            }

            fn expand(rect: OutputRect, labels: &[Label], values: &[Self], plane: &mut [Self]) {
                #[inline(always)]
                fn expand<S: Simd>(
                    simd: S,
                    rect: OutputRect,
                    labels: &[Label],
                    values: &[$number],
                    plane: &mut [$number],
                ) {
                    expand_vectors::<S, S::$vector>(simd, rect, labels, values, plane);
                }
                dispatch!(simd => expand(simd, rect, labels, values, plane));
            }
        }
    };
}

number_member!(i64, i64s);
number_member!(f64, f64s);

#[inline(always)]
fn expand_one_by_one<T: Copy>(labels: &[Label], values: &[T], out: &mut [T]) {
    for (out, &label) in out.iter_mut().zip(labels) {
        *out = values[label as usize];
    }
}

/// A vector seldom crosses two borders. So each of its lanes usually has the label of its first or its
/// last, and the vector is a choice between two values.
#[inline(always)]
fn expand_vectors<S: Simd, V: SimdBase<S>>(
    simd: S,
    rect: OutputRect,
    labels: &[Label],
    values: &[V::Element],
    plane: &mut [V::Element],
) where
    S::mask64s: Select<V>,
{
    // One vector of labels fills two vectors of values.
    let lanes = V::LEN;
    let in_whole_vectors = rect.columns / (2 * lanes) * (2 * lanes);
    for (row, labels) in rect.rows_of(plane).zip(labels.chunks(rect.columns)) {
        for (out, labels) in row.chunks_exact_mut(2 * lanes).zip(labels.chunks_exact(2 * lanes)) {
            let (low, high) = U32s::<S>::from_slice(simd, labels).widen();
            for (half, wide_labels) in [low, high].into_iter().enumerate() {
                let labels = &labels[half * lanes..][..lanes];
                let out = &mut out[half * lanes..][..lanes];
                let first = labels[0];
                let last = labels[lanes - 1];
                let is_first = wide_labels.simd_eq(u64::from(first));
                if (is_first | wide_labels.simd_eq(u64::from(last))).all_true() {
                    let first_value = V::splat(simd, values[first as usize]);
                    is_first.select(first_value, V::splat(simd, values[last as usize])).store_slice(out);
                } else {
                    expand_one_by_one(labels, values, out);
                }
            }
        }
        expand_one_by_one(&labels[in_whole_vectors..], values, &mut row[in_whole_vectors..]);
    }
}
