//! What one octave is, and what a kind of noise must provide.

use fearless_simd::prelude::*;

use super::Style;
use super::place::{Place, shift};
use super::point::{Square, SquareKey};
use super::tile::Tile;
use crate::hash::{Key, Kind, NearAxis};
use crate::lattice::{Cells, Wrap};
use crate::simd::{F32s, U32s};

/// One layer of a noise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Octave {
    pub(super) key: Key,
    pub(super) near_axes: [NearAxis; 3],
    pub(super) square_key: SquareKey,
    /// The width of a cell.
    pub(super) size: f64,
    /// How many of these cells fit across one of the first octave's.
    pub(super) refinement: f32,
    /// Cells to a unit, along each axis. They differ only in that a period holds a whole number.
    pub(super) frequencies: [f64; 3],
    /// The random shift along each axis.
    pub(super) shifts: [u32; 3],
    /// The cells in each axis's period.
    pub(super) periods: [Option<i64>; 3],
    /// The part of -1..1 that this octave may use.
    pub(super) share: f32,
    /// What the basis is multiplied by.
    pub(super) amplitude: f32,
}

impl Octave {
    pub(super) fn new(
        key: Key,
        size: f64,
        refinement: f64,
        skew: f64,
        wraps: [Option<Wrap>; 3],
        [share, amplitude]: [f32; 2],
    ) -> Self {
        let frequency = |wrap: Wrap| wrap.cells as f64 * refinement / wrap.length;
        let near_axes = [0, 1, 2].map(|axis| key.near_axis(axis));
        let shifts = [0, 1, 2].map(|axis| shift(key.word(axis)));
        Self {
            key,
            near_axes,
            square_key: SquareKey::new(
                near_axes,
                shifts,
                [0, 1].map(|axis| weights(refinement / size, skew, axis)),
            ),
            size: size / refinement,
            refinement: refinement as f32,
            frequencies: wraps.map(|wrap| wrap.map_or(refinement / size, frequency)),
            shifts,
            periods: wraps.map(|wrap| wrap.map(|wrap| wrap.cells * refinement as i64)),
            share,
            amplitude,
        }
    }

    /// The cells along the lattice's `axis` that a unit of x, y and z adds.
    #[inline(always)]
    pub(super) fn weights<B: Basis>(&self, axis: usize) -> [f64; 3] {
        weights(self.frequencies[axis], B::SKEW, axis)
    }

    /// The axis hashes of cells, wrapped if there is a period.
    #[inline(always)]
    pub(super) fn hashes<S: Simd>(&self, axis: usize, cells: Cells<S>) -> U32s<S> {
        self.key.wrapped_axis(axis, cells, self.periods[axis])
    }

    /// What this octave adds where its basis, times its amplitude, is `value`.
    #[inline(always)]
    pub(super) fn styled<S: Simd>(&self, style: Style, value: F32s<S>) -> F32s<S> {
        match style {
            Style::Plain => value,
            Style::Ridged => F32s::<S>::splat(value.token(), self.share) - value.abs(),
            Style::Billow => value.abs() - self.share,
        }
    }
}

#[inline(always)]
fn weights(frequency: f64, skew: f64, axis: usize) -> [f64; 3] {
    let mut weights = [frequency * skew; 3];
    weights[axis] = frequency * (1.0 + skew);
    weights
}

/// One kind of noise in one number of dimensions. In 2D, the third of any three is ignored.
pub(super) trait Basis {
    const KIND: Kind;
    const DIMS: usize;

    /// Each lattice coordinate is its own axis plus this much of the sum of all axes.
    const SKEW: f64;

    /// The greatest value that any choice of corners gives, rounded up.
    const PEAK: f64;

    /// The noise times `amplitude`.
    fn value<S: Simd>(simd: S, places: &[Place<S>; 3], amplitude: f32) -> F32s<S>;

    /// The bits of [`Self::value`] for one point, in 2D.
    fn in_square<S: Simd>(simd: S, square: Square<S>, amplitude: f32) -> f32;

    /// The gradient of the noise, per cell.
    fn gradient<S: Simd>(simd: S, places: &[Place<S>; 3]) -> [F32s<S>; 3];

    /// Adds the bits of [`Self::value`] for one octave to a tile, and says whether its places
    /// were all near.
    fn add_to_tile<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool;
}
