//! Noise on a grid: one tile at a time, and in it one octave at a time.
//!
//! The running sum stays on the stack, in the fastest cache. Only the last octave writes the output.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::batch::{canonical, reduced};
use super::place::{Reach, Wide};
use super::{Noise, Style};
use crate::generator::Axes;
use crate::simd::{F32s, MAX_LANES, load_wide, store};

const SIDE: usize = 64;

/// The last tile of a row or column may be this large, which spares the evaluator's blocks of 66 a
/// second tile.
pub(super) const MAX_ROWS: usize = SIDE + MAX_LANES;

#[repr(align(64))]
struct Sums([f32; MAX_ROWS * MAX_ROWS]);

/// The samples being worked on, and where the current octave goes.
pub(super) struct Tile<'a> {
    pub(super) x: &'a [f64],
    pub(super) y: &'a [f64],
    pub(super) z: f64,
    pub(super) reach: Reach,
    style: Style,
    is_first: bool,
    is_last: bool,
    sums: &'a mut [f32],
    out: &'a mut [f32],
    stride: usize,
}

/// Some whole vectors of a tile's columns, from top to bottom.
pub(super) struct Strip<'a> {
    style: Style,
    is_first: bool,
    is_last: bool,
    sums: &'a mut [f32],
    out: &'a mut [f32],
    stride: usize,
    columns: usize,
}

impl Tile<'_> {
    /// The x of one vector of columns.
    #[inline(always)]
    pub(super) fn x<S: Simd>(&self, simd: S, vector: usize) -> Wide<S> {
        load_wide(simd, &self.x[self.first_column::<S>(vector)..])
    }

    #[inline(always)]
    pub(super) fn strip<S: Simd>(&mut self, first_vector: usize, vectors: usize) -> Strip<'_> {
        let (lanes, left) = (F32s::<S>::LEN, self.first_column::<S>(first_vector));
        let Self { style, is_first, is_last, stride, .. } = *self;
        let sums = self.sums.get_mut(first_vector * lanes * self.y.len()..).unwrap_or_default();
        Strip {
            style,
            is_first,
            is_last,
            sums,
            out: &mut self.out[left..],
            stride,
            columns: self.x.len().min(vectors * lanes),
        }
    }

    /// A last vector that would stick out overlaps the one before instead.
    #[inline(always)]
    fn first_column<S: Simd>(&self, vector: usize) -> usize {
        (vector * F32s::<S>::LEN).min(self.x.len().saturating_sub(F32s::<S>::LEN))
    }
}

impl Strip<'_> {
    /// Adds one row of `octave`'s basis.
    #[inline(always)]
    pub(super) fn add<S: Simd, const VECTORS: usize>(
        &mut self,
        simd: S,
        octave: &Octave,
        row: usize,
        mut values: [F32s<S>; VECTORS],
    ) {
        let (lanes, width) = (F32s::<S>::LEN, VECTORS * F32s::<S>::LEN);
        if self.style != Style::Plain {
            for value in &mut values {
                *value = octave.styled::<S>(self.style, *value);
            }
        }
        if !self.is_first {
            let sums = &self.sums[row * width..][..width];
            for (index, value) in values.iter_mut().enumerate() {
                *value += F32s::<S>::from_slice(simd, &sums[index * lanes..][..lanes]);
            }
        }
        if VECTORS == 1 && self.is_last && self.columns < lanes {
            return store(values[0], &mut self.out[row * self.stride..][..self.columns]);
        }
        let to = if self.is_last {
            &mut self.out[row * self.stride..][..width]
        } else {
            &mut self.sums[row * width..][..width]
        };
        for (index, value) in values.iter().enumerate() {
            value.store_slice(&mut to[index * lanes..][..lanes]);
        }
    }
}

pub(super) fn block<B: Basis>(noise: &Noise, axes: Axes<'_>, out: &mut [f32], stride: usize) {
    dispatch!(simd => block_lanes::<_, B>(simd, noise, axes, out, stride));
}

#[inline(always)]
fn block_lanes<S: Simd, B: Basis>(simd: S, noise: &Noise, axes: Axes<'_>, out: &mut [f32], stride: usize) {
    let octaves = noise.octaves_for(axes.pixel);
    let mut storage;
    let sums: &mut [f32] = if octaves.len() > 1 {
        storage = Sums([0.0; _]);
        &mut storage.0
    } else {
        &mut []
    };
    let (mut x_room, mut y_room, mut z_room) = ([0.0; MAX_ROWS], [0.0; MAX_ROWS], [0.0]);
    let z = if B::DIMS == 3 {
        reduced(noise.wraps[2], std::slice::from_ref(&axes.z), &mut z_room)[0]
    } else {
        0.0
    };
    let reach = Reach::default().including(axes.x).including(axes.y).including(&[z]);
    for rows in stretches(axes.y.len()) {
        let y = reduced(noise.wraps[1], &axes.y[rows.clone()], &mut y_room);
        for columns in stretches(axes.x.len()) {
            let x = reduced(noise.wraps[0], &axes.x[columns.clone()], &mut x_room);
            let out = &mut out[rows.start * stride + columns.start..];
            let mut tile = Tile {
                x,
                y,
                z,
                reach,
                style: noise.style,
                is_first: true,
                is_last: false,
                sums,
                out,
                stride,
            };
            for (index, octave) in octaves.iter().enumerate() {
                (tile.is_first, tile.is_last) = (index == 0, index + 1 == octaves.len());
                B::add_to_tile(simd, &mut tile, octave);
            }
            if !reach.is_near(&octaves[octaves.len() - 1]) {
                for row in 0..y.len() {
                    canonical(&mut out[row * stride..][..x.len()]);
                }
            }
        }
    }
}

/// Cuts an axis of `count` samples into the sides of tiles.
#[inline(always)]
fn stretches(count: usize) -> impl Iterator<Item = Range<usize>> {
    let tiles = count.saturating_sub(MAX_ROWS - SIDE).div_ceil(SIDE).max(1);
    (0..tiles).map(move |tile| tile * SIDE..if tile + 1 == tiles { count } else { (tile + 1) * SIDE })
}
