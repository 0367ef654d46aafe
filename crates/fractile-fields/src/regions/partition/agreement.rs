//! Finds the squares of cells in a window that lie wholly in one region.

use fearless_simd::prelude::*;

use super::window::{LabelWindow, MIXED, SLACK};
use crate::regions::label::Label;
use crate::simd::{MAX_LANES, U32s, lane_numbers};

/// The working memory for [`Self::of_squares`].
#[derive(Debug, Default)]
pub(super) struct Agreement {
    /// The label of the column of cells that goes north from each cell.
    columns: Vec<Label>,
    /// The label of the square of cells that goes north and east from each cell.
    squares: Vec<Label>,
}

impl Agreement {
    /// For each cell, the label of the square of `side` by `side` cells that has it as its south-west
    /// corner. That is [`MIXED`] unless all the square's cells have the same label.
    ///
    /// The result is numbered as the window's cells are. An item whose square sticks out of the window
    /// means nothing.
    pub(super) fn of_squares(&mut self, window: &LabelWindow, side: usize) -> &[Label] {
        let len = window.rect.len();
        let width = window.rect.width;
        for buffer in [&mut self.squares, &mut self.columns] {
            buffer.resize(buffer.len().max(len + 2 * SLACK), MIXED);
        }
        let mut labels = &window.labels[..];
        if !window.contested.is_empty() {
            // The window must stay as it is, so its contested cells are marked in a copy.
            self.squares[..len].copy_from_slice(&labels[..len]);
            for &index in &window.contested {
                self.squares[index as usize] = MIXED;
            }
            labels = &self.squares;
        }
        let corners = (len - (side - 1) * width).next_multiple_of(MAX_LANES);
        keep_repeated(labels, side, width, &mut self.columns[..corners]);
        keep_repeated(&self.columns, side, 1, &mut self.squares[..corners]);
        &self.squares
    }
}

/// Copies each label to `out` if it is the first of `count` equal labels that lie `step` apart. Any other
/// becomes [`MIXED`].
#[inline(always)]
fn keep_repeated(labels: &[Label], count: usize, step: usize, out: &mut [Label]) {
    dispatch!(simd => keep_repeated_vectors(simd, labels, count, step, out));
}

#[inline(always)]
fn keep_repeated_vectors<S: Simd>(simd: S, labels: &[Label], count: usize, step: usize, out: &mut [Label]) {
    let lanes = U32s::<S>::LEN;
    for (start, out) in (0..).step_by(lanes).zip(out.chunks_exact_mut(lanes)) {
        let first = U32s::<S>::from_slice(simd, &labels[start..][..lanes]);
        let mut differences = U32s::<S>::splat(simd, 0);
        for other in 1..count {
            differences |= first ^ U32s::<S>::from_slice(simd, &labels[start + other * step..][..lanes]);
        }
        differences.simd_eq(0).select(first, U32s::<S>::splat(simd, MIXED)).store_slice(out);
    }
}

/// The indices of those of the first `len` labels that are [`MIXED`], in order. They are written to `buffer`.
///
/// `labels` must have room for a vector more than `len`, which this overwrites.
pub(super) fn list_mixed<'a>(labels: &mut [Label], len: usize, buffer: &'a mut Vec<u32>) -> &'a [u32] {
    labels[len..][..MAX_LANES].fill(0);
    buffer.resize(buffer.len().max(len + MAX_LANES), 0);
    let count = dispatch!(simd => list_mixed_vectors(simd, labels, len, buffer));
    &buffer[..count]
}

#[inline(always)]
fn list_mixed_vectors<S: Simd>(simd: S, labels: &[Label], len: usize, out: &mut [u32]) -> usize {
    let lanes = U32s::<S>::LEN;
    let mut count = 0;
    for start in (0..len).step_by(lanes) {
        let is_mixed = U32s::<S>::from_slice(simd, &labels[start..start + lanes]).simd_eq(MIXED);
        if is_mixed.any_true() {
            (lane_numbers(simd) + start as u32)
                .compress(is_mixed)
                .store_slice(&mut out[count..count + lanes]);
            count += is_mixed.to_bitmask().count_ones() as usize;
        }
    }
    count
}
