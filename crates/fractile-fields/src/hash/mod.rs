//! The stateless hash behind all randomness. It is part of every world, so it can never change.
//!
//! A [`Key`] comes from the two seeds, the kind of generator and the layer. Each axis of a cell is
//! hashed on its own, so that a grid does that work once for a whole row or column. The axis
//! hashes are joined by xor and [`finish`]ed. Only 32-bit operations are used, as in a shader.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, i32x4, u32x4};

use crate::lattice::Cells;
use crate::points::Values;
use crate::simd::{F64s, U32s, load_wide, scalar, store};

/// Chooses one world, and one of the independent fields in it.
///
/// The two numbers are hashed, never added: `(1, 2)` and `(2, 1)` have nothing in common. A bare
/// `u64` is a world seed with field seed 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed {
    world: u64,
    field: u64,
}

impl Seed {
    /// `world` is the command line's `--seed`, and `field` is the `seed:` of a call in a recipe.
    pub const fn new(world: u64, field: u64) -> Self {
        Self { world, field }
    }
}

impl From<u64> for Seed {
    fn from(world: u64) -> Self {
        Self::new(world, 0)
    }
}

/// Keeps the randomness of different generators apart. The numbers are hashed: never reuse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number = 1,
    Perlin = 2,
    Simplex = 3,
    Value = 4,
    /// Lattice sites, shared by Voronoi cells and the partition, whose layer 0 they are.
    Site = 5,
    Midpoint = 10,
    DiamondSquare = 11,
    Brownian = 12,
    Scatter = 20,
    /// The points that a blend sums its weights over.
    Blend = 21,
    Poisson = 22,
    Tiling = 23,
    Capital = 24,
    /// The random part of the cost of travel between capitals.
    Travel = 25,
    Erosion = 30,
}

// The multipliers of Chris Wellons's lowbias32, and 2^32 over the golden ratio.
const MIX_A: u32 = 0x7feb_352d;
const MIX_B: u32 = 0x846c_a68b;
const GOLDEN: u32 = 0x9e37_79b9;

/// The secret of one layer or octave of one generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    state: [u32; 4],
    axes: [[u32; 2]; 3],
}

impl Key {
    pub(crate) fn new(seed: Seed, kind: Kind, layer: u32) -> Self {
        let halves = |whole: u64| [whole as u32, (whole >> 32) as u32];
        let ([a, b], [c, d]) = (halves(seed.world), halves(seed.field));
        let mut state = stir([a, b, c, d]);
        state[0] ^= kind as u32;
        state[1] ^= layer;
        let state = stir(state);
        Self { state, axes: [0, 1, 2].map(|axis| [squeeze(state, 2 * axis), squeeze(state, 2 * axis + 1)]) }
    }

    /// For each axis, what the low and the high word of a cell are hashed with.
    pub(crate) fn axes(&self) -> [[u32; 2]; 3] {
        self.axes
    }

    /// Further random words that belong to the layer as a whole, such as an octave's shift.
    pub(crate) fn word(&self, index: u32) -> u32 {
        squeeze(self.state, 6 + index)
    }

    /// The hash of cell indices along `axis` (0, 1 or 2), to be joined by xor and [`finish`]ed.
    ///
    /// The high word enters after a non-linear round, so no stretch of 2^32 cells is a shifted copy
    /// of another; within one stretch no two cells collide.
    #[inline(always)]
    pub(crate) fn axis<S: Simd>(&self, axis: usize, cells: Cells<S>) -> U32s<S> {
        let [first, second] = self.axes[axis];
        axis_hash(U32s::<S>::splat(cells.low.token(), first), cells.low, high_hash::<S>(second, cells.high))
    }

    /// What [`Self::axis`] needs for cells within 2^31 of the origin.
    pub(crate) fn near_axis(&self, axis: usize) -> NearAxis {
        let [first, second] = self.axes[axis];
        let [positive, negative] =
            [0, u32::MAX].map(|high| high_hash::<Fallback>(second, SimdBase::splat(scalar(), high))[0]);
        NearAxis { first, positive, flip: positive ^ negative }
    }

    /// [`Self::axis`] of cells [wrapped](Cells::wrapped) into a period, if there is one.
    #[inline(always)]
    pub(crate) fn wrapped_axis<S: Simd>(&self, axis: usize, cells: Cells<S>, period: Option<i64>) -> U32s<S> {
        self.axis(axis, if let Some(period) = period { cells.wrapped(period) } else { cells })
    }

    /// [`Self::axis`] for one cell.
    #[inline(always)]
    pub(crate) fn axis_one(&self, axis: usize, cell: i64) -> u32 {
        self.axis(axis, Cells::splat(scalar(), cell))[0]
    }

    /// The finished hash of one cell, in as many dimensions as it has.
    #[inline(always)]
    pub(crate) fn cell<const DIMS: usize>(&self, cell: [i64; DIMS]) -> u32 {
        finish_one((0..DIMS).fold(0, |joined, axis| joined ^ self.axis_one(axis, cell[axis])))
    }
}

/// One axis of a [`Key`], for cells whose high word is only their sign, and so is hashed already.
/// Its words may differ from lane to lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NearAxis<Word = u32> {
    pub(crate) first: Word,
    pub(crate) positive: Word,
    /// Turns the hashed high word of a positive cell into that of a negative one.
    pub(crate) flip: Word,
}

impl NearAxis {
    /// The same as [`Key::axis`].
    #[inline(always)]
    pub(crate) fn hash<S: Simd>(self, cells: S::i32s) -> U32s<S> {
        let high = ((cells >> 31).cast_unsigned() & self.flip) ^ self.positive;
        axis_hash(U32s::<S>::splat(cells.token(), self.first), cells.cast_unsigned(), high)
    }

    /// The hashes of the low and the high side of each cell.
    #[inline(always)]
    pub(crate) fn hash_sides<S: Simd>(self, cells: S::i32s) -> [U32s<S>; 2] {
        [self.hash::<S>(cells), self.hash::<S>(cells + 1)]
    }

    /// The hashes of the cell before each of `cells`, of the cell itself, and of the one after.
    #[inline(always)]
    pub(crate) fn hash_around<S: Simd>(self, cells: S::i32s) -> [U32s<S>; 3] {
        [self.hash::<S>(cells - 1), self.hash::<S>(cells), self.hash::<S>(cells + 1)]
    }
}

impl NearAxis<[u32; 4]> {
    /// Hashes four cells, each along the axis of its lane.
    #[inline(always)]
    pub(crate) fn hash<S: Simd>(&self, simd: S, cells: i32x4<S>) -> u32x4<S> {
        let high = ((cells >> 31).bitcast::<u32x4<S>>() & u32x4::simd_from(simd, self.flip))
            ^ u32x4::simd_from(simd, self.positive);
        axis_hash(u32x4::simd_from(simd, self.first), cells.bitcast(), high)
    }
}

#[inline(always)]
fn high_hash<S: Simd>(key: u32, high: U32s<S>) -> U32s<S> {
    (high ^ (high >> 16) ^ key) * MIX_A
}

#[inline(always)]
fn axis_hash<S: Simd, V: SimdInt<S, Element = u32>>(key: V, low: V, hashed_high: V) -> V {
    let low = (low ^ (low >> 16) ^ key) * GOLDEN;
    let hash = (low ^ (low >> 15) ^ hashed_high) * MIX_B;
    hash ^ (hash >> 16)
}

/// Turns the xor of a cell's axis hashes into 32 random bits.
///
/// For more bits from the same cell, finish the joined hash again after an xor with a [`Key::word`].
#[inline(always)]
pub(crate) fn finish<S: Simd>(joined: U32s<S>) -> U32s<S> {
    let hash = mix(joined);
    hash ^ (hash >> 16)
}

/// [`finish`] but for its last step, which xors the high half into the low half.
#[inline(always)]
pub(crate) fn mix<S: Simd, V: SimdInt<S, Element = u32>>(joined: V) -> V {
    let hash = joined * MIX_A;
    (hash ^ (hash >> 15)) * MIX_B
}

/// [`finish`] for one cell.
#[inline(always)]
pub(crate) fn finish_one(joined: u32) -> u32 {
    finish::<Fallback>(U32s::<Fallback>::splat(scalar(), joined))[0]
}

/// A hash as a number from 0 up to, but not including, 1.
#[inline(always)]
pub(crate) fn unit(hash: u32) -> f64 {
    f64::from(hash) * UNIT
}

const UNIT: f64 = 1.0 / (1_u64 << 32) as f64;

/// A permutation of 128 bits in which every bit depends on every other.
fn stir(mut state: [u32; 4]) -> [u32; 4] {
    for round in 0..12 {
        let constant = GOLDEN.wrapping_mul(round as u32 + 1);
        let mixed = state[round % 4].wrapping_add(state[(round + 3) % 4]).wrapping_add(constant);
        state[round % 4] = finish_one(mixed ^ (mixed >> 16));
    }
    state
}

fn squeeze([a, b, c, d]: [u32; 4], index: u32) -> u32 {
    stir([a, b, c, d ^ index])[3]
}

/// A recipe's `hash(number)`: an independent random value in 0..1 for each number.
#[derive(Clone, Copy, Debug)]
pub struct NumberHash {
    key: Key,
}

impl NumberHash {
    /// The hash that `seed` chooses.
    pub fn new(seed: Seed) -> Self {
        Self { key: Key::new(seed, Kind::Number, 0) }
    }

    /// As [`LayerPlan::key`](crate::engine::LayerPlan::key).
    pub fn key(&self) -> [[u32; 2]; 3] {
        self.key.axes
    }

    /// Hashes each of `numbers` into `out`. Zero is one number whatever its sign; NaN stays NaN.
    pub fn map(&self, numbers: &[f64], out: &mut [f64]) {
        dispatch!(simd => self.map_lanes(simd, numbers, out));
    }

    #[inline(always)]
    fn map_lanes<S: Simd>(&self, simd: S, numbers: &[f64], out: &mut [f64]) {
        for (numbers, out) in numbers.chunks(U32s::<S>::LEN).zip(out.chunks_mut(U32s::<S>::LEN)) {
            let numbers = load_wide(simd, numbers);
            let bits = Cells::<S>::from_words([(numbers[0] + 0.0).bitcast(), (numbers[1] + 0.0).bitcast()]);
            // Whole numbers differ only in their high word, so each word gets an axis to itself.
            let swapped = Cells::<S> { low: bits.high, high: bits.low };
            let (first, second) = finish::<S>(self.key.axis(0, bits) ^ self.key.axis(1, swapped)).widen();
            for (half, out) in out.chunks_mut(F64s::<S>::LEN).enumerate() {
                let random = [first, second][half].to_float::<F64s<S>>() * UNIT;
                store(numbers[half].is_nan().select(F64s::<S>::splat(simd, f64::NAN), random), out);
            }
        }
    }
}

/// A recipe's `hash(a, b, ...)`: an independent random value in 0..1 for each list of numbers.
#[derive(Clone, Debug)]
pub struct ListHash {
    /// One for each place in the list, so that the order of the numbers matters.
    places: Vec<NumberHash>,
}

impl ListHash {
    /// The hash that `seed` chooses, for lists of this length.
    pub fn new(seed: Seed, length: usize) -> Self {
        let place = |place: usize| NumberHash { key: Key::new(seed, Kind::Number, 1 + place as u32) };
        Self { places: (0..length).map(place).collect() }
    }

    /// The hash of each place.
    pub fn places(&self) -> &[NumberHash] {
        &self.places
    }

    /// Hashes one list for each item of `out`. A list that holds NaN gives NaN.
    pub fn map(&self, lists: &[Values<'_>], out: &mut [f64]) {
        const RUN: usize = 256;
        for (run, out) in out.chunks_mut(RUN).enumerate() {
            let mut hashes = [0.0; RUN];
            let hashes = &mut hashes[..out.len()];
            out.fill(0.0);
            for (place, numbers) in self.places.iter().zip(lists) {
                match numbers.slice(run * RUN..run * RUN + out.len()) {
                    Values::Each(numbers) => place.map(numbers, hashes),
                    Values::Same(number) => {
                        place.map(&[number], &mut hashes[..1]);
                        hashes.fill(hashes[0]);
                    }
                }
                for (so_far, &hash) in out.iter_mut().zip(&*hashes) {
                    let joined = finish_one((*so_far / UNIT) as u32 ^ (hash / UNIT) as u32);
                    *so_far = if (*so_far + hash).is_nan() { f64::NAN } else { unit(joined) };
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
