//! Noise on a grid: one tile at a time, and in it one octave at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::place::{Places, RUN};
use super::scratch::{Scratch, prepared};
use super::{Noise, Style, canonical};
use crate::generator::Axes;
use crate::points::Values;
use crate::simd::{F32s, MAX_LANES};

/// The sum of a tile's octaves stays in the fastest cache.
const SIDE: usize = 64;

/// The last tile of a row or column may be this large, which spares the evaluator's blocks of 66 a
/// second tile.
pub(super) const MAX_SIDE: usize = SIDE + MAX_LANES;

/// The samples being worked on. The coordinates are [`prepared`].
pub(super) struct Tile<'a> {
    pub(super) x: &'a [f64],
    pub(super) y: &'a [f64],
    /// As long as `y` in 3D.
    pub(super) z: &'a [f64],
    pub(super) rows: usize,
    pub(super) places: &'a mut [Places; 6],
    pub(super) sink: Sink<'a>,
}

/// Where an octave goes.
pub(super) struct Sink<'a> {
    pub(super) samples: &'a mut [f32],
    pub(super) stride: usize,
    columns: usize,
    /// How the octave is added to what is there. With none, it is stored as it is.
    pub(super) style: Option<Style>,
}

impl Sink<'_> {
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

/// Stores or adds one vector of `octave`'s basis, as [`Sink::style`] says.
#[inline(always)]
pub(super) fn pour<S: Simd>(simd: S, octave: &Octave, style: Option<Style>, value: F32s<S>, to: &mut [f32]) {
    let to = &mut to[..F32s::<S>::LEN];
    match style {
        None => value.store_slice(to),
        Some(style) => (octave.styled::<S>(style, value) + F32s::<S>::from_slice(simd, to)).store_slice(to),
    }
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
    Scratch { sums, rooms: [x_room, y_room, z_room], places }: &mut Scratch,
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
            let sink = if is_lone {
                Sink { samples: &mut *out, stride, columns: columns.len(), style: None }
            } else {
                Sink {
                    samples: &mut sums[..x.len() * rows.len()],
                    stride: x.len(),
                    columns: x.len(),
                    style: None,
                }
            };
            let mut tile = Tile { x, y, z, rows: rows.len(), places, sink };
            if !is_plain {
                tile.sink.samples.fill(-0.0);
                tile.sink.style = Some(noise.style);
            }
            let mut all_near = true;
            for octave in octaves {
                all_near &= add_to_tile(&mut tile, octave);
                tile.sink.style = Some(noise.style);
            }
            for row in 0..if is_lone && all_near { 0 } else { rows.len() } {
                let out = &mut out[row * stride..][..columns.len()];
                if !is_lone {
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
