//! Noise on a grid: one tile at a time, and in it one octave at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::place::{Places, RUN};
use super::scratch::{Scratch, prepared};
use super::skewed::Table;
use super::{Noise, Style, canonical};
use crate::generator::Axes;
use crate::points::Values;
use crate::simd::{F32s, MAX_LANES};

/// The sum of a tile's octaves stays in the fastest cache.
const SIDE: usize = 64;

/// The last tile of a row or column may be this large, which spares the evaluator's blocks of 66 a
/// second tile.
pub(super) const MAX_SIDE: usize = SIDE + MAX_LANES;

/// A lone octave's tiles may be this tall.
pub(super) const MAX_ROWS: usize = 2 * SIDE + MAX_LANES;

/// The samples being worked on. The coordinates are [`prepared`].
pub(super) struct Tile<'a> {
    pub(super) x: &'a [f64],
    pub(super) y: &'a [f64],
    /// As long as `y` in 3D.
    pub(super) z: &'a [f64],
    pub(super) rows: usize,
    pub(super) places: &'a mut [Places; 6],
    pub(super) tables: &'a mut [Table; 3],
    pub(super) sink: Sink<'a>,
}

/// Where an octave goes.
pub(super) struct Sink<'a> {
    pub(super) samples: &'a mut [f32],
    pub(super) stride: usize,
    pub(super) columns: usize,
    /// The sum so far for [`Pour::Finish`], in rows of `columns`. Room to work in for a lone octave.
    pub(super) spare: &'a mut [f32],
    pub(super) pour: Pour,
}

/// What is done with an octave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pour {
    Store,
    Add(Style),
    /// The last of a plain sum goes to the output, whose slow stores then overlap its arithmetic.
    Finish,
}

impl Sink<'_> {
    /// Whether it is the output itself, in rows too long to be stored a strip at a time.
    #[inline(always)]
    pub(super) fn is_wide(&self) -> bool {
        self.columns > MAX_SIDE
    }

    /// [`pour`]s the vector at `left` in a row.
    #[inline(always)]
    pub(super) fn put<S: Simd>(&mut self, simd: S, octave: &Octave, [left, row]: [usize; 2], value: F32s<S>) {
        let spare = if self.pour == Pour::Finish { &self.spare[row * self.columns + left..] } else { &[] };
        pour(simd, octave, self.pour, value, &mut self.samples[row * self.stride + left..], spare);
    }

    /// A copy that the compiler can keep in registers.
    #[inline(always)]
    pub(super) fn local(&mut self) -> Sink<'_> {
        Sink { samples: self.samples, spare: self.spare, ..*self }
    }

    /// The first column of each strip, and its width: `vectors`, or 1 where that many do not fit.
    /// A last vector that would stick out overlaps the one before instead.
    #[inline(always)]
    pub(super) fn strips<S: Simd>(&self, vectors: usize) -> impl Iterator<Item = (usize, usize)> + use<S> {
        let (lanes, columns) = (F32s::<S>::LEN, self.columns);
        let groups = columns / (vectors * lanes);
        let singles = (groups * vectors..columns.div_ceil(lanes))
            .map(move |vector| ((vector * lanes).min(columns - lanes), 1));
        (0..groups).map(move |group| (group * vectors * lanes, vectors)).chain(singles)
    }
}

/// Puts one vector of `octave`'s basis into `samples` and, for [`Pour::Finish`], takes the sum so far from `spare`.
#[inline(always)]
pub(super) fn pour<S: Simd>(
    simd: S,
    octave: &Octave,
    how: Pour,
    value: F32s<S>,
    samples: &mut [f32],
    spare: &[f32],
) {
    let to = &mut samples[..F32s::<S>::LEN];
    match how {
        Pour::Store => value,
        Pour::Add(style) => octave.styled::<S>(style, value) + F32s::<S>::from_slice(simd, to),
        Pour::Finish => value + F32s::<S>::from_slice(simd, &spare[..F32s::<S>::LEN]),
    }
    .store_slice(to);
}

pub(super) fn block<B: Basis>(
    noise: &Noise,
    axes: Axes<'_>,
    out: &mut [f32],
    stride: usize,
    scratch: &mut Scratch,
) {
    block_with(
        noise,
        axes,
        out,
        stride,
        scratch,
        |tile, octave| dispatch!(simd => B::add_to_tile(simd, tile, octave)),
    );
}

fn block_with(
    noise: &Noise,
    axes: Axes<'_>,
    out: &mut [f32],
    stride: usize,
    Scratch { sums, rooms: [x_room, y_room, z_room], places, tables }: &mut Scratch,
    add_to_tile: fn(&mut Tile<'_>, &Octave) -> bool,
) {
    let (octaves, is_plain) = (noise.octaves_for(axes.pixel), noise.style == Style::Plain);
    // A lone octave has no sum to keep, so it goes straight to the output, in tiles as wide as can be.
    let is_lone = octaves.len() == 1 && is_plain && axes.x.len() >= MAX_LANES;
    let width = if is_lone { RUN - MAX_LANES } else { SIDE };
    for rows in stretches(axes.y.len(), if is_lone { 2 * SIDE } else { SIDE }) {
        let y = prepared(Values::Each(&axes.y[rows.clone()]), rows.len(), noise.wraps[1], y_room);
        let z = if noise.dims == 3 {
            prepared(Values::Same(axes.z), rows.len(), noise.wraps[2], z_room)
        } else {
            &[]
        };
        for columns in stretches(axes.x.len(), width) {
            let x = prepared(Values::Each(&axes.x[columns.clone()]), columns.len(), noise.wraps[0], x_room);
            let out = &mut out[rows.start * stride + columns.start..];
            let mut add = |octaves: &[Octave], sink: Sink<'_>| {
                let (mut tile, mut all_near) =
                    (Tile { x, y, z, rows: rows.len(), places, tables, sink }, true);
                for octave in octaves {
                    all_near &= add_to_tile(&mut tile, octave);
                    tile.sink.pour = Pour::Add(noise.style);
                }
                all_near
            };
            // The last octave can go straight to the output if its vectors fit there.
            let is_direct = is_lone || (is_plain && x.len() == columns.len());
            let (summed, last) = octaves.split_at(octaves.len() - usize::from(is_direct));
            let mut all_near = true;
            if !summed.is_empty() {
                let (samples, pour) = (
                    &mut sums[..x.len() * rows.len()],
                    if is_plain { Pour::Store } else { Pour::Add(noise.style) },
                );
                if !is_plain {
                    samples.fill(-0.0);
                }
                all_near =
                    add(summed, Sink { samples, stride: x.len(), columns: x.len(), spare: &mut [], pour });
            }
            let pour = if is_lone { Pour::Store } else { Pour::Finish };
            all_near &= add(last, Sink { samples: out, stride, columns: columns.len(), spare: sums, pour });
            for row in 0..if is_direct && all_near { 0 } else { rows.len() } {
                let out = &mut out[row * stride..][..columns.len()];
                if !is_direct {
                    out.copy_from_slice(&sums[row * x.len()..][..columns.len()]);
                }
                if !all_near {
                    canonical(out);
                }
            }
        }
    }
}

/// Cuts an axis of `count` samples into tiles. The last is never thinner than a vector, unless it
/// is the only one.
fn stretches(count: usize, side: usize) -> impl Iterator<Item = Range<usize>> {
    let tiles = count.saturating_sub(MAX_LANES).div_ceil(side).max(1);
    (0..tiles).map(move |tile| tile * side..if tile + 1 == tiles { count } else { (tile + 1) * side })
}
