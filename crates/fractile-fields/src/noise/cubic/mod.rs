//! Perlin and value noise, which blend the corners of squares or cubes.
//!
//! Blending along x and z first leaves a [`Side`] to the south and one to the north, and between them
//! a [`Span`] that depends on y alone.

mod grid;

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, f32x4};

use super::basis::{Basis, Octave};
use super::place::Place;
use super::point::{Square, shuffle};
use super::slope::{four_slopes, random_slope};
use super::tile::Tile;
use crate::hash::{Kind, finish};
use crate::simd::{F32s, U32s, scalar};

/// Corners have a random slope if `SLOPED`, and otherwise a random height.
pub(super) struct Cubic<const DIMS: usize, const SLOPED: bool>;
pub(super) type Perlin<const DIMS: usize> = Cubic<DIMS, true>;
pub(super) type Value<const DIMS: usize> = Cubic<DIMS, false>;

/// What the two sides of a cell along one axis count for.
#[derive(Clone, Copy)]
struct Blend<S: Simd> {
    hashes: [U32s<S>; 2],
    weights: [F32s<S>; 2],
    /// The weights times the signed distances from the sides.
    moments: [F32s<S>; 2],
}

impl<S: Simd> Blend<S> {
    #[inline(always)]
    fn new(simd: S, Place { fraction, hashes }: Place<S>, amplitude: f32) -> Self {
        let high = fade(fraction) * amplitude;
        let low = F32s::<S>::splat(simd, amplitude) - high;
        Self { hashes, weights: [low, high], moments: [low * fraction, high * (fraction - 1.0)] }
    }
}

/// The blend of the corners that share a y: `height + rise * (distance north of them)`.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    height: F32s<S>,
    rise: F32s<S>,
}

/// The noise across one cell: `south(y) + fade(y) * change(y)`.
#[derive(Clone, Copy)]
struct Span<S: Simd> {
    south: Side<S>,
    change: Side<S>,
}

#[inline(always)]
fn fade<S: Simd, V: SimdFloat<S, Element = f32>>(t: V) -> V {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn random_height<S: Simd>(joined: U32s<S>) -> F32s<S> {
    finish::<S>(joined).cast_signed().to_float::<F32s<S>>() * (1.0 / 2147483648.0)
}

#[inline(always)]
fn mix<S: Simd>(weights: [F32s<S>; 2], low: F32s<S>, high: F32s<S>) -> F32s<S> {
    weights[0] * low + weights[1] * high
}

impl<const DIMS: usize, const SLOPED: bool> Cubic<DIMS, SLOPED> {
    /// Two corners blended along x: their height, and their slopes along y and z.
    #[inline(always)]
    fn edge<S: Simd>(simd: S, x: &Blend<S>, joined: U32s<S>) -> [F32s<S>; 3] {
        let (west, east) = (x.hashes[0] ^ joined, x.hashes[1] ^ joined);
        if !SLOPED {
            let flat = F32s::<S>::splat(simd, 0.0);
            return [mix::<S>(x.weights, random_height::<S>(west), random_height::<S>(east)), flat, flat];
        }
        let (west, east) = (random_slope(simd, DIMS, west), random_slope(simd, DIMS, east));
        [
            mix::<S>(x.moments, west[0], east[0]),
            mix::<S>(x.weights, west[1], east[1]),
            mix::<S>(x.weights, west[2], east[2]),
        ]
    }

    #[inline(always)]
    fn side<S: Simd>(simd: S, x: &Blend<S>, y_hash: U32s<S>, z: &Blend<S>) -> Side<S> {
        if DIMS == 2 {
            let [height, rise, _] = Self::edge(simd, x, y_hash);
            return Side { height, rise };
        }
        let (below, above) =
            (Self::edge(simd, x, y_hash ^ z.hashes[0]), Self::edge(simd, x, y_hash ^ z.hashes[1]));
        let height = mix::<S>(z.weights, below[0], above[0]);
        Side {
            height: if SLOPED { height + mix::<S>(z.moments, below[2], above[2]) } else { height },
            rise: mix::<S>(z.weights, below[1], above[1]),
        }
    }

    #[inline(always)]
    fn span<S: Simd>(south: Side<S>, north: Side<S>) -> Span<S> {
        let north_height = if SLOPED { north.height - north.rise } else { north.height };
        Span { south, change: Side { height: north_height - south.height, rise: north.rise - south.rise } }
    }

    #[inline(always)]
    fn across<S: Simd>(Span { south, change }: Span<S>, fraction: F32s<S>, fade: F32s<S>) -> F32s<S> {
        if SLOPED {
            (south.height + south.rise * fraction) + fade * (change.height + change.rise * fraction)
        } else {
            south.height + fade * change.height
        }
    }
}

impl<const DIMS: usize, const SLOPED: bool> Basis for Cubic<DIMS, SLOPED> {
    const KIND: Kind = if SLOPED { Kind::Perlin } else { Kind::Value };
    const DIMS: usize = DIMS;
    const SKEW: f64 = 0.0;
    const PEAK: f64 = match (SLOPED, DIMS) {
        (false, _) => 1.0,
        (true, 2) => 0.695353,
        (true, _) => 1.036354,
    };

    #[inline(always)]
    fn value<S: Simd>(simd: S, [x, y, z]: &[Place<S>; 3], amplitude: f32) -> F32s<S> {
        let (x, z) = (Blend::new(simd, *x, amplitude), Blend::new(simd, *z, 1.0));
        let span = Self::span(Self::side(simd, &x, y.hashes[0], &z), Self::side(simd, &x, y.hashes[1], &z));
        Self::across(span, y.fraction, fade(y.fraction))
    }

    /// The lanes are the south-west, south-east, north-west and north-east corners.
    #[inline(always)]
    fn in_square<S: Simd>(simd: S, Square { fractions, hashes }: Square<S>, amplitude: f32) -> f32 {
        let (joined, fades) =
            (shuffle(hashes, [0, 1, 0, 1]) ^ shuffle(hashes, [2, 2, 3, 3]), fade(fractions));
        let high = shuffle(fades * amplitude, [0; 4]);
        let weights = (f32x4::splat(simd, amplitude) - high).zip_low(high);
        let (heights, rises) = if SLOPED {
            let (moments, [x, y]) = (
                weights * (shuffle(fractions, [0; 4]) - f32x4::simd_from(simd, [0.0, 1.0, 0.0, 1.0])),
                four_slopes(simd, joined),
            );
            (moments * x, weights * y)
        } else {
            (
                weights
                    * f32x4::from_slice(
                        simd,
                        &random_height::<S>(U32s::<S>::block_splat(joined)).as_slice()[..4],
                    ),
                weights,
            )
        };
        let sides = heights.unzip_low(rises) + heights.unzip_high(rises);
        let one = |value| f32x4::splat(scalar(), value);
        let (south, north) = (
            Side { height: one(sides[0]), rise: one(sides[2]) },
            Side { height: one(sides[1]), rise: one(sides[3]) },
        );
        Self::across::<Fallback>(Self::span(south, north), one(fractions[2]), one(fades[2]))[0]
    }

    /// The product rule on the sum over corners of `weight * (height + slope · offset)`.
    #[inline(always)]
    fn gradient<S: Simd>(simd: S, places: &[Place<S>; 3]) -> [F32s<S>; 3] {
        let (zero, one) = (F32s::<S>::splat(simd, 0.0), F32s::<S>::splat(simd, 1.0));
        let mut gradient = [zero; 3];
        for corner in 0..1 << DIMS {
            let (mut weights, mut rates, mut offsets) = ([one; 3], [zero; 3], [zero; 3]);
            let mut joined = U32s::<S>::splat(simd, 0);
            for axis in 0..DIMS {
                let (side, t) = (corner >> axis & 1, places[axis].fraction);
                let (fade, rate) = (fade(t), (t * (t - 1.0)) * (t * (t - 1.0)) * 30.0);
                (weights[axis], rates[axis], offsets[axis]) =
                    if side == 0 { (one - fade, -rate, t) } else { (fade, rate, t - 1.0) };
                joined ^= places[axis].hashes[side];
            }
            let (height, slope) = if SLOPED {
                let slope = random_slope(simd, DIMS, joined);
                (slope[0] * offsets[0] + slope[1] * offsets[1] + slope[2] * offsets[2], slope)
            } else {
                (random_height::<S>(joined), [zero; 3])
            };
            for axis in 0..DIMS {
                let others = weights[(axis + 1) % 3] * weights[(axis + 2) % 3];
                gradient[axis] += others * (weights[axis] * slope[axis] + rates[axis] * height);
            }
        }
        gradient
    }

    #[inline(always)]
    fn add_to_tile<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
        Self::add_to_grid(simd, tile, octave)
    }
}
