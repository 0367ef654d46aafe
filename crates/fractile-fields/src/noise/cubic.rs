//! Perlin and value noise, which blend the corners of squares or cubes.
//!
//! Blending along x and z first leaves a [`Side`] to the south and one to the north, and between them
//! a [`Span`] that depends on y alone. A grid keeps that for as long as it stays in a row of cells.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, f32x4};

use super::Style;
use super::basis::{Basis, Octave};
use super::lookup::{four_slopes, random_slope};
use super::place::{Place, Places, locate};
use super::point::{Square, shuffle};
use super::tile::{Pour, Sink, Tile, pour};
use crate::hash::{Kind, finish};
use crate::simd::{F32s, MAX_LANES, U32s, load, scalar};

/// Where this many rows share a cell, storing them takes longer than working out their spans.
const LONG_RUN: usize = 8;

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

/// The places of a tile's rows.
struct Rows<'a> {
    places: &'a Places,
    fades: &'a [f32],
    /// Where each run of rows that share a cell ends.
    ends: &'a [u32],
}

impl<'a> Rows<'a> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, places: &'a Places, count: usize, room: &'a mut Places) -> Self {
        let (lanes, Places { fractions: fades, words: [ends, _] }) = (F32s::<S>::LEN, room);
        let mut runs = 0;
        for start in (0..count).step_by(lanes) {
            let (here, next) = (places.vector(simd, start), places.vector(simd, start + 1));
            fade(here.fraction).store_slice(&mut fades[start..][..lanes]);
            let same = here.hashes[0].simd_eq(next.hashes[0]) & here.hashes[1].simd_eq(next.hashes[1]);
            let mut changes = (!same).to_bitmask() & ((1 << lanes.min(count - start - 1)) - 1);
            while changes != 0 {
                ends[runs] = start as u32 + changes.trailing_zeros() + 1;
                (runs, changes) = (runs + 1, changes & (changes - 1));
            }
        }
        ends[runs] = count as u32;
        Self { places, fades, ends: &ends[..=runs] }
    }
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

    /// Keeps the spans of a whole row in memory, and so writes in the order that memory is fastest at.
    #[inline(always)]
    fn store_by_rows<S: Simd>(
        simd: S,
        octave: &Octave,
        columns: &Places,
        rows: &Rows<'_>,
        z: &Blend<S>,
        sink: &mut Sink<'_>,
    ) {
        const ROWS_AT_ONCE: usize = 4;
        let (lanes, Sink { samples, spare, stride, columns: width, .. }) = (F32s::<S>::LEN, sink.local());
        let spans = &mut spare[..4 * width.next_multiple_of(lanes)];
        let mut top = 0;
        for &end in rows.ends {
            let Place { hashes: [south, north], .. } = rows.places.splat(simd, top);
            for (left, kept) in (0..).step_by(lanes).zip(spans.chunks_exact_mut(4 * lanes)) {
                let x = Blend::new(simd, columns.vector(simd, left.min(width - lanes)), octave.amplitude);
                let Span { south, change } =
                    Self::span(Self::side(simd, &x, south, z), Self::side(simd, &x, north, z));
                for (part, kept) in [south.height, south.rise, change.height, change.rise]
                    .into_iter()
                    .zip(kept.chunks_exact_mut(lanes))
                {
                    part.store_slice(kept);
                }
            }
            // Several rows share each load, and memory takes a few streams faster than one.
            for first in (top..end as usize).step_by(ROWS_AT_ONCE) {
                let (mut starts, mut places) = ([0; ROWS_AT_ONCE], [[z.weights[0]; 2]; ROWS_AT_ONCE]);
                for index in 0..ROWS_AT_ONCE {
                    let row = (first + index).min(end as usize - 1);
                    starts[index] = row * stride;
                    places[index] = [
                        F32s::<S>::splat(simd, rows.places.fractions[row]),
                        F32s::<S>::splat(simd, rows.fades[row]),
                    ];
                }
                for (left, kept) in (0..).step_by(lanes).zip(spans.chunks_exact(4 * lanes)) {
                    let south = Side { height: load(simd, kept), rise: load(simd, &kept[lanes..]) };
                    let change =
                        Side { height: load(simd, &kept[2 * lanes..]), rise: load(simd, &kept[3 * lanes..]) };
                    for index in 0..ROWS_AT_ONCE {
                        let value =
                            Self::across::<S>(Span { south, change }, places[index][0], places[index][1]);
                        value.store_slice(&mut samples[starts[index] + left.min(width - lanes)..][..lanes]);
                    }
                }
            }
            top = end as usize;
        }
    }

    /// Runs down `VECTORS` vectors of columns, keeping their spans in registers.
    #[inline(always)]
    fn add_to_strip<S: Simd, const VECTORS: usize>(
        simd: S,
        octave: &Octave,
        (columns, left): (&Places, usize),
        rows: &Rows<'_>,
        z: &Blend<S>,
        sink: &mut Sink<'_>,
    ) {
        let lanes = F32s::<S>::LEN;
        let mut x = [*z; VECTORS];
        for (index, x) in x.iter_mut().enumerate() {
            *x = Blend::new(simd, columns.vector(simd, left + index * lanes), octave.amplitude);
        }
        let unset = Side { height: z.weights[0], rise: z.weights[0] };
        let mut spans = [Span { south: unset, change: unset }; VECTORS];
        let (mut top, mut last_south) = (0, None);
        let Sink { samples, spare, stride, columns: width, pour: how } = sink.local();
        for &end in rows.ends {
            // Rows usually run south, so that the last cell's south side is this one's north.
            let [south, north] = [rows.places.words[0][top], rows.places.words[1][top]];
            if last_south != Some(north) {
                for index in 0..VECTORS {
                    spans[index].south = Self::side(simd, &x[index], U32s::<S>::splat(simd, north), z);
                }
            }
            for index in 0..VECTORS {
                let side = Self::side(simd, &x[index], U32s::<S>::splat(simd, south), z);
                spans[index] = Self::span(side, spans[index].south);
            }

            let run = top..end as usize;
            let places = run.clone().zip(rows.places.fractions[run.clone()].iter().zip(&rows.fades[run]));
            // The usual styles get loops of their own, which are little more than their arithmetic.
            macro_rules! pour_rows {
                ($how:expr) => {
                    for (row, (&fraction, &fade)) in places {
                        let to = &mut samples[row * stride + left..][..VECTORS * lanes];
                        let sums = if $how == Pour::Finish {
                            &spare[row * width + left..][..VECTORS * lanes]
                        } else {
                            &[]
                        };
                        let (fraction, fade) =
                            (F32s::<S>::splat(simd, fraction), F32s::<S>::splat(simd, fade));
                        for index in 0..VECTORS {
                            pour(
                                simd,
                                octave,
                                $how,
                                Self::across(spans[index], fraction, fade),
                                &mut to[index * lanes..],
                                sums.get(index * lanes..).unwrap_or_default(),
                            );
                        }
                    }
                };
            }
            match how {
                Pour::Store => pour_rows!(Pour::Store),
                Pour::Add(Style::Plain) => pour_rows!(Pour::Add(Style::Plain)),
                Pour::Add(folded) => pour_rows!(Pour::Add(folded)),
                Pour::Finish => pour_rows!(Pour::Finish),
            }
            (top, last_south) = (end as usize, Some(south));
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
        let [x, y, z, room, ..] = &mut *tile.places;
        let mut all_near = locate(simd, octave, 0, [(tile.x, octave.frequencies[0])], x);
        all_near &= locate(simd, octave, 1, [(tile.y, octave.frequencies[1])], y);
        if DIMS == 3 {
            all_near &= locate(simd, octave, 2, [(&tile.z[..MAX_LANES], octave.frequencies[2])], z);
        }
        let (rows, z) = (Rows::new(simd, y, tile.rows, room), Blend::new(simd, z.splat(simd, 0), 1.0));

        if tile.sink.is_wide() && rows.ends.len() * LONG_RUN <= tile.rows {
            Self::store_by_rows(simd, octave, x, &rows, &z, &mut tile.sink);
            return all_near;
        }
        // A span takes four registers, of which AVX-512 has 32 and most others 16.
        for (left, vectors) in tile.sink.strips::<S>(if F32s::<S>::LEN == 16 { 4 } else { 2 }) {
            if vectors == 1 {
                Self::add_to_strip::<S, 1>(simd, octave, (x, left), &rows, &z, &mut tile.sink);
            } else if const { F32s::<S>::LEN == 16 } {
                Self::add_to_strip::<S, 4>(simd, octave, (x, left), &rows, &z, &mut tile.sink);
            } else {
                Self::add_to_strip::<S, 2>(simd, octave, (x, left), &rows, &z, &mut tile.sink);
            }
        }
        all_near
    }
}
