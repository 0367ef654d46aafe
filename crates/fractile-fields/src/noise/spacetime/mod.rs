//! Noise in four dimensions: x, y, z and t.
//!
//! It takes the same three steps as the others, but has only a batch path. A grid would gain less from sharing
//! corners here, since the usual use moves z and t round a circle.

use fearless_simd::prelude::*;

use super::family::Family;
use super::nan::unify_nans;
use super::octave_sum::OctaveSum;
use crate::Points;
use crate::hash::{Key, finish};
use crate::lattice::{CELL_LIMIT, Cells, Wrap};
use crate::plan::Plan;
use crate::points::Values;
use crate::simd::{F32s, F64s, U32s, load, store};

/// The sum of all axes, times this, skews simplices into cubes. It is `(sqrt(5) - 1) / 4`.
const SKEW: f64 = 0.309_016_994_374_947_45;

/// Undoes the skew. It is `(5 - sqrt(5)) / 20`.
const UNSKEW: f32 = 0.138_196_6;

/// Perlin, simplex or value noise that also varies with the time. One unit of t counts as one of x.
#[derive(Clone, Debug)]
pub struct SpacetimeNoise {
    /// The octaves along x, y and z.
    pub(super) space: OctaveSum,
    /// The same octaves, whose first axis stands for t.
    pub(super) time: OctaveSum,
}

/// The greatest value that a basis can have. These were found by a numerical search, with every corner's slope
/// chosen to favour the sample, and are rounded up.
pub(super) fn peak(family: Family) -> f64 {
    match family {
        Family::Perlin => 1.536_583,
        Family::Simplex => 0.015_929_23,
        Family::Value => 1.0,
    }
}

/// Where the samples of one vector lie along one axis of a lattice.
#[derive(Clone, Copy)]
struct Located<S: Simd> {
    /// The hashes of the low and the high side of the cell.
    sides: [U32s<S>; 2],
    /// The way through the cell. It is NaN where the position has no cell.
    fraction: F32s<S>,
}

/// One axis of one octave.
struct Axis<'o> {
    key: &'o Key,
    /// Which of the key's axes this is.
    index: usize,
    frequency: f64,
    shift: f64,
    period: Option<i64>,
}

impl SpacetimeNoise {
    /// What its shader is written from: the lattices along x, y and z, and those along t as a first axis.
    pub fn plans(&self) -> [Plan; 2] {
        let skew = if self.space.family == Family::Simplex { SKEW } else { 0.0 };
        [&self.space, &self.time].map(|sum| sum.plan(skew))
    }

    /// Writes the noise at each of `points`.
    pub fn fill(&self, points: Points<'_>, out: &mut [f32]) {
        out.fill(0.0);
        for octave in 0..self.space.octaves_for(points.pixel).len() {
            dispatch!(large simd => self.add_octave(simd, octave, points, out));
        }
        unify_nans(out);
    }

    fn axis(&self, octave: usize, axis: usize) -> (Axis<'_>, Option<Wrap>) {
        let (sum, index) = if axis == 3 { (&self.time, 0) } else { (&self.space, axis) };
        let octave = &sum.octaves[octave];
        let shift = f64::from(octave.shifts[index]) / f64::from(1 << super::fixed_point::FRACTION_BITS);
        let (frequency, period) = (octave.frequencies[index], octave.periods[index]);
        (Axis { key: &octave.key, index, frequency, shift, period }, sum.wraps[index])
    }

    #[inline(always)]
    fn add_octave<S: Simd>(&self, simd: S, octave: usize, points: Points<'_>, out: &mut [f32]) {
        let OctaveSum { family, style, .. } = self.space;
        let axes = [0, 1, 2, 3].map(|axis| self.axis(octave, axis));
        let coordinates = [Values::Each(points.x), Values::Each(points.y), points.z, points.t];
        let octave = &self.space.octaves[octave];
        let zero = F64s::<S>::splat(simd, 0.0);
        for (vector, out) in out.chunks_mut(F32s::<S>::LEN).enumerate() {
            let mut positions = [[zero; 2]; 4];
            let mut skews = [zero; 2];
            for axis in 0..4 {
                positions[axis] = coordinates[axis].load_wide(simd, vector * F32s::<S>::LEN);
                for half in 0..2 {
                    if let Some(wrap) = axes[axis].1 {
                        positions[axis][half] = wrap.reduce(simd, positions[axis][half]);
                    }
                    if family == Family::Simplex {
                        skews[half] += positions[axis][half] * SKEW;
                    }
                }
            }
            let nowhere =
                Located { sides: [U32s::<S>::splat(simd, 0); 2], fraction: F32s::<S>::splat(simd, 0.0) };
            let mut located = [nowhere; 4];
            for axis in 0..4 {
                let [first, second] = positions[axis];
                located[axis] = axes[axis].0.locate(simd, [first + skews[0], second + skews[1]]);
            }
            let basis = match family {
                Family::Simplex => simplex(simd, &located),
                _ => hypercube(simd, &located, family == Family::Perlin),
            };
            let sum: F32s<S> = load(simd, out);
            store(sum + octave.styled::<S>(style, basis * octave.amplitude), out);
        }
    }
}

impl Axis<'_> {
    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, mut positions: [F64s<S>; 2]) -> Located<S> {
        outline!(simd, {
            let mut cells = [S::u64s::splat(simd, 0); 2];
            for half in 0..2 {
                let position = positions[half] * self.frequency + self.shift;
                let has_cell = position.abs().simd_lt(CELL_LIMIT);
                let whole = has_cell.select(position, F64s::<S>::splat(simd, 0.0)).floor();
                cells[half] = whole.to_int::<S::i64s>().cast_unsigned();
                positions[half] = has_cell.select(position - whole, F64s::<S>::splat(simd, f64::NAN));
            }
            let cells = Cells::<S>::from_words(cells);
            let low = self.key.wrapped_axis(self.index, cells, self.period);
            let high = self.key.wrapped_axis(self.index, cells.offset(1), self.period);
            Located { sides: [low, high], fraction: positions[0].narrow(positions[1]) }
        })
    }
}

/// A corner's slope times the sample's offset from it. The slope points at the middle of one of a hypercube's
/// 32 edges: the top two bits of the hash choose the axis that it leaves out, and the next four give the signs.
#[inline(always)]
fn along_slope<S: Simd>(simd: S, hash: U32s<S>, offsets: &[F32s<S>; 4]) -> F32s<S> {
    let zero = F32s::<S>::splat(simd, 0.0);
    let mut sum = zero;
    for (axis, offset) in (0..).zip(offsets) {
        let signed =
            (offset.bitcast::<U32s<S>>() ^ ((hash << (2 + axis)) & 0x8000_0000)).bitcast::<F32s<S>>();
        sum += (hash >> 30).simd_eq(axis).select(zero, signed);
    }
    sum
}

/// Blends the 16 corners of a cell, which have slopes or else heights.
#[inline(always)]
fn hypercube<S: Simd>(simd: S, located: &[Located<S>; 4], has_slopes: bool) -> F32s<S> {
    let zero = F32s::<S>::splat(simd, 0.0);
    let mut values = [zero; 16];
    for (corner, value) in values.iter_mut().enumerate() {
        let mut joined = U32s::<S>::splat(simd, 0);
        let mut offsets = [zero; 4];
        for axis in 0..4 {
            let side = corner >> axis & 1;
            joined ^= located[axis].sides[side];
            offsets[axis] = located[axis].fraction - side as f32;
        }
        let hash = finish::<S>(joined);
        *value = if has_slopes {
            along_slope(simd, hash, &offsets)
        } else {
            hash.cast_signed().to_float::<F32s<S>>() * (1.0 / 2_147_483_648.0)
        };
    }
    for (axis, Located { fraction: t, .. }) in located.iter().copied().enumerate() {
        let weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        for pair in 0..8 >> axis {
            values[pair] = values[2 * pair] + (values[2 * pair + 1] - values[2 * pair]) * weight;
        }
    }
    values[0]
}

/// Sums the five corners of a simplex. The way from a cell's low corner to its high one takes the axes in the order
/// of their fractions, the greatest first.
#[inline(always)]
fn simplex<S: Simd>(simd: S, located: &[Located<S>; 4]) -> F32s<S> {
    let zero = F32s::<S>::splat(simd, 0.0);
    // How many axes come before each one.
    let mut turns = [U32s::<S>::splat(simd, 0); 4];
    for later in 1..4 {
        for earlier in 0..later {
            let is_overtaken = located[earlier].fraction.simd_lt(located[later].fraction);
            turns[earlier] = is_overtaken.select(turns[earlier] + 1, turns[earlier]);
            turns[later] = is_overtaken.select(turns[later], turns[later] + 1);
        }
    }
    let mut sum = zero;
    for corner in 0..5 {
        let mut joined = U32s::<S>::splat(simd, 0);
        let mut offsets = [zero; 4];
        for axis in 0..4 {
            let Located { sides, fraction } = located[axis];
            let is_high = turns[axis].simd_lt(corner);
            joined ^= is_high.select(sides[1], sides[0]);
            offsets[axis] = is_high.select(fraction - 1.0, fraction);
        }
        let unskew = (offsets[0] + offsets[1] + offsets[2] + offsets[3]) * UNSKEW;
        let mut nearness = F32s::<S>::splat(simd, 0.5);
        for offset in &mut offsets {
            *offset -= unskew;
            nearness -= *offset * *offset;
        }
        let nearness = nearness.simd_lt(0.0).select(zero, nearness);
        let square = nearness * nearness;
        sum += square * square * along_slope(simd, finish::<S>(joined), &offsets);
    }
    sum
}

#[cfg(test)]
mod tests;
