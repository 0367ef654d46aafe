//! One layer of a noise.

use fearless_simd::prelude::*;

use super::fixed_point::FRACTION_BITS;
use super::style::Style;
use crate::hash::{Key, NearAxis};
use crate::lattice::{Cells, Wrap};
use crate::simd::{F32s, U32s};

/// The lattice of one layer of a noise, and how much the layer counts for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Octave {
    pub(super) key: Key,
    /// The key of each axis again, prepared for cells near the origin, which are quicker to hash.
    pub(super) near_axes: [NearAxis; 3],
    /// The width of a cell.
    pub(super) size: f64,
    /// How many of these cells fit across one cell of the first octave.
    pub(super) refinement: f32,
    /// The number of cells in a world unit, along each axis. The axes differ only because a period must
    /// hold a whole number of cells.
    pub(super) frequencies: [f64; 3],
    /// The random shift of the lattice along each axis. It is less than a cell, and in fixed point.
    pub(super) shifts: [u32; 3],
    /// The number of cells in the period of each axis that has one.
    pub(super) periods: [Option<i64>; 3],
    /// The part of the range -1..1 that this octave may use.
    pub(super) share: f32,
    /// What the basis is multiplied by.
    pub(super) amplitude: f32,
}

impl Octave {
    /// The octave that is `refinement` times finer than the first, whose cells are `first_size` wide.
    pub(super) fn new(
        key: Key,
        first_size: f64,
        refinement: f64,
        wraps: [Option<Wrap>; 3],
        share: f32,
        amplitude: f32,
    ) -> Self {
        let frequency = |wrap: Option<Wrap>| match wrap {
            Some(wrap) => wrap.cells as f64 * refinement / wrap.length,
            None => refinement / first_size,
        };
        Self {
            key,
            near_axes: std::array::from_fn(|axis| key.near_axis(axis)),
            size: first_size / refinement,
            refinement: refinement as f32,
            frequencies: wraps.map(frequency),
            shifts: std::array::from_fn(|axis| key.word(axis as u32) >> (32 - FRACTION_BITS)),
            periods: wraps.map(|wrap| wrap.map(|wrap| wrap.cells * refinement as i64)),
            share,
            amplitude,
        }
    }

    /// The weights of x, y and z in the lattice coordinate along `axis`: the cells that one world unit of
    /// each adds. `skew` is 0 for square cells, and then only the axis's own weight is not 0.
    #[inline(always)]
    pub(super) fn weights(&self, skew: f64, axis: usize) -> [f64; 3] {
        let frequency = self.frequencies[axis];
        let mut weights = [frequency * skew; 3];
        weights[axis] = frequency * (1.0 + skew);
        weights
    }

    /// The axis hashes of any cells. They are wrapped first if the axis has a period.
    #[inline(always)]
    pub(super) fn axis_hashes<S: Simd>(&self, axis: usize, cells: Cells<S>) -> U32s<S> {
        self.key.wrapped_axis(axis, cells, self.periods[axis])
    }

    /// What this octave adds to the sum, where `value` is its basis times its amplitude.
    #[inline(always)]
    pub(super) fn styled<S: Simd>(&self, style: Style, value: F32s<S>) -> F32s<S> {
        match style {
            Style::Plain => value,
            Style::Ridged => F32s::<S>::splat(value.token(), self.share) - value.abs(),
            Style::Billow => value.abs() - self.share,
        }
    }
}
