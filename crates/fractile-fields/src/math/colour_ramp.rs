//! Reading a colour ramp at a vector of positions.
//!
//! Each lane first finds its *piece* of the ramp, and how far along that it lies. Every channel is then
//! `start + change * along`, where the start and the change come from a table with an item for each piece.
//!
//! ```text
//!   stops:        0       1       2
//!           ------+-------+-------+------      NaN
//!   pieces:   0       1       2       3         4
//! ```
//!
//! The pieces past the ends, and the one for NaN, are flat.

use fearless_simd::prelude::*;

use super::splat;
use crate::lookup::{SHORT_TABLE, has_short_tables, lookup_doubles};
use crate::simd::{F64s, MAX_LANES};

/// The most numbers that a vector of f64 holds.
const MOST_LANES: usize = MAX_LANES / 2;

/// Two or more colours at rising positions, joined by straight lines in each channel. Past its ends it keeps their
/// colours, and at NaN every channel is 0.
#[derive(Clone, Debug)]
pub struct ColourRamp {
    stops: Vec<f64>,
    /// Whether the stops divide 0..1 evenly, so that a piece is found without a search.
    is_even: bool,
    /// Where each piece lies.
    positions: Pieces,
    channels: [Pieces; 4],
}

/// One number over the whole ramp: its value at the start of each piece, and how much it changes over that piece.
#[derive(Clone, Debug)]
struct Pieces {
    starts: Vec<f64>,
    changes: Vec<f64>,
}

impl Pieces {
    fn new(at_stops: &[f64]) -> Self {
        // A change of -0 leaves the bits of every start as they are.
        let mut starts = [&at_stops[..1], at_stops, &[0.0]].concat();
        let mut changes = vec![-0.0];
        changes.extend(at_stops.windows(2).map(|pair| pair[1] - pair[0]));
        let len = starts.len().max(SHORT_TABLE);
        starts.resize(len, 0.0);
        changes.resize(len, -0.0);
        Self { starts, changes }
    }

    /// Lends the tables to `work`. Short ones are copies whose length the compiler knows, so they stay in registers.
    #[inline(always)]
    fn with_table<S: Simd>(&self, mut work: impl FnMut(Table<'_>)) {
        if const { has_short_tables::<S>() } && self.starts.len() == SHORT_TABLE {
            let starts: [f64; SHORT_TABLE] = self.starts.as_chunks().0[0];
            let changes: [f64; SHORT_TABLE] = self.changes.as_chunks().0[0];
            work([&starts, &changes]);
        } else {
            work([&self.starts, &self.changes]);
        }
    }
}

/// The starts and the changes of some [`Pieces`].
type Table<'a> = [&'a [f64]; 2];

#[inline(always)]
fn read<S: Simd>(simd: S, [starts, changes]: Table<'_>, pieces: S::u64s) -> [F64s<S>; 2] {
    [lookup_doubles(simd, starts, pieces), lookup_doubles(simd, changes, pieces)]
}

impl ColourRamp {
    /// The ramp that has one of `colours` at each of `stops`. `is_even` promises that they divide 0..1 evenly.
    pub fn new(stops: &[f64], colours: &[[f64; 4]], is_even: bool) -> Self {
        let channel =
            |index: usize| Pieces::new(&colours.iter().map(|colour| colour[index]).collect::<Vec<_>>());
        Self {
            stops: stops.to_vec(),
            is_even,
            positions: Pieces::new(stops),
            channels: [0, 1, 2, 3].map(channel),
        }
    }

    /// Writes those channels that are given, for each of `positions`.
    pub fn map(&self, positions: &[f64], mut out: [Option<&mut [f64]>; 4]) {
        let (whole, rest) = positions.split_at(positions.len() / MOST_LANES * MOST_LANES);
        if !whole.is_empty() {
            self.map_whole(whole, &mut out);
        }
        if !rest.is_empty() {
            let (mut padded, mut channels) = ([0.0; MOST_LANES], [[0.0; MOST_LANES]; 4]);
            padded[..rest.len()].copy_from_slice(rest);
            self.map_whole(&padded, &mut channels.each_mut().map(|channel| Some(&mut channel[..])));
            for (out, channel) in out.into_iter().zip(channels) {
                out.into_iter().for_each(|out| out[whole.len()..].copy_from_slice(&channel[..rest.len()]));
            }
        }
    }

    /// The same, for a whole number of vectors.
    fn map_whole(&self, positions: &[f64], out: &mut [Option<&mut [f64]>; 4]) {
        dispatch!(large simd => self.map_lanes(simd, positions, out));
    }

    #[inline(always)]
    fn map_lanes<S: Simd>(&self, simd: S, positions: &[f64], out: &mut [Option<&mut [f64]>; 4]) {
        // A whole run is located first. Each channel's tables then stay in registers for all of it.
        const RUN: usize = 16;
        let lanes = F64s::<S>::LEN;
        let mut located = [(S::u64s::splat(simd, 0), splat(simd, 0.0)); RUN];
        for (first, positions) in (0..).step_by(RUN * lanes).zip(positions.chunks(RUN * lanes)) {
            if !self.is_even {
                self.count_stops(simd, positions, &mut located);
            }
            self.positions.with_table::<S>(
                #[inline(always)]
                |table| {
                    for (located, position) in located.iter_mut().zip(positions.chunks_exact(lanes)) {
                        *located = self.locate(simd, table, F64s::<S>::from_slice(simd, position), located.0);
                    }
                },
            );
            for (channel, out) in self.channels.iter().zip(&mut *out) {
                let Some(out) = out else { continue };
                channel.with_table::<S>(
                    #[inline(always)]
                    |table| {
                        let vectors = out[first..][..positions.len()].chunks_exact_mut(lanes);
                        for (out, &(pieces, along)) in vectors.zip(&located) {
                            let [start, change] = read(simd, table, pieces);
                            (start + change * along).store_slice(out);
                        }
                    },
                );
            }
        }
    }

    /// The piece that each position lies in, and the way along it from 0 to 1. An uneven ramp needs the
    /// [count of stops](Self::count_stops).
    #[inline(always)]
    fn locate<S: Simd>(
        &self,
        simd: S,
        places: Table<'_>,
        position: F64s<S>,
        stops: S::u64s,
    ) -> (S::u64s, F64s<S>) {
        let last = self.stops.len() - 1;
        let number = |piece: usize| S::u64s::splat(simd, piece as u64);
        let (is_past_start, is_past_end) =
            (position.simd_ge(self.stops[0]), position.simd_ge(self.stops[last]));
        let (piece, along) = if self.is_even {
            let scaled = position * last as f64;
            // Adding 0 turns -0 into 0.
            let whole = scaled.floor() + 0.0;
            let whole = whole.simd_lt(last as f64).select(whole, splat(simd, (last - 1) as f64));
            // Adding 2^52 leaves a whole number in the low bits.
            ((whole + ((1_u64 << 52) + 1) as f64).to_bits() & u64::from(u32::MAX), scaled - whole)
        } else {
            let [start, length] = read(simd, places, stops);
            (stops, (position - start) / length)
        };
        let is_inside = is_past_start & !is_past_end;
        if is_inside.all_true() {
            return (piece, along);
        }
        let flat =
            is_past_end.select(number(last + 1), position.is_nan().select(number(last + 2), number(0)));
        (is_inside.select(piece, flat), is_inside.select(along, splat(simd, 0.0)))
    }

    /// Sets the first part of each item of `located` to how many stops are at or before each position of its vector.
    #[inline(always)]
    fn count_stops<S: Simd>(&self, simd: S, positions: &[f64], located: &mut [(S::u64s, F64s<S>)]) {
        let lanes = F64s::<S>::LEN;
        if self.stops.len() > SHORT_TABLE {
            for ((count, _), positions) in located.iter_mut().zip(positions.chunks_exact(lanes)) {
                *count = S::u64s::from_fn(simd, |lane| {
                    self.stops.partition_point(|&stop| stop <= positions[lane]) as u64
                });
            }
            return;
        }
        // Each stop is compared with a few vectors at once, so that their counts do not wait for each other.
        const GROUP: usize = 4;
        for (located, positions) in located.chunks_exact_mut(GROUP).zip(positions.chunks(GROUP * lanes)) {
            let mut vectors = [splat(simd, 0.0); GROUP];
            for (vector, positions) in vectors.iter_mut().zip(positions.chunks_exact(lanes)) {
                *vector = F64s::<S>::from_slice(simd, positions);
            }
            let mut counts = [S::u64s::splat(simd, 0); GROUP];
            for &stop in &self.stops {
                for (count, vector) in counts.iter_mut().zip(vectors) {
                    *count = vector.simd_ge(stop).select(*count + 1, *count);
                }
            }
            located.iter_mut().zip(counts).for_each(
                #[inline(always)]
                |(located, count)| located.0 = count,
            );
        }
    }
}

/// Makes each item of `channel` darker by up to `share`, by the digits of a `random` number after its first ten bits.
/// Where that is NaN, the item becomes 0.
pub fn darken_by_digits(random: &[f64], share: f64, channel: &mut [f64]) {
    dispatch!(_simd => for (value, &random) in channel.iter_mut().zip(random) {
        let digits = random * 1024.0;
        *value = if random.is_nan() { 0.0 } else { *value * (1.0 - share * (digits - digits.floor())) };
    });
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::ColourRamp;

    fn plain_colour(stops: &[f64], colours: &[[f64; 4]], is_even: bool, position: f64) -> [f64; 4] {
        let last = stops.len() - 1;
        let (segment, along) = if position >= stops[last] {
            return colours[last];
        } else if position < stops[0] {
            return colours[0];
        } else if position.is_nan() {
            return [0.0; 4];
        } else if is_even {
            let segment = ((position * last as f64) as usize).min(last - 1);
            (segment, position * last as f64 - segment as f64)
        } else {
            let segment = stops.partition_point(|&stop| stop <= position) - 1;
            (segment, (position - stops[segment]) / (stops[segment + 1] - stops[segment]))
        };
        let (from, to) = (colours[segment], colours[segment + 1]);
        std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * along)
    }

    #[test]
    fn short_and_long_ramps_have_the_bits_of_a_plain_search() {
        let mut rng = SmallRng::seed_from_u64(1);
        for (count, is_even) in (2..40).flat_map(|count| [(count, true), (count, false)]) {
            let mut stops: Vec<f64> = (0..count).map(|stop| f64::from(stop) / f64::from(count - 1)).collect();
            if !is_even {
                // Some of these repeat, which makes a hard edge.
                stops = (0..count).map(|_| f64::from(rng.random_range(-2..20)) / 17.0).collect();
                stops.sort_by(f64::total_cmp);
            }
            let colours: Vec<[f64; 4]> =
                stops.iter().map(|_| [rng.random(), rng.random(), -0.0, 1.0]).collect();
            let mut positions = vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0];
            positions.extend(stops.iter().flat_map(|&stop| [stop.next_down(), stop, stop.next_up()]));
            positions.extend((0..300).map(|_| rng.random_range(-0.3..1.3)));

            let mut planes = [(); 4].map(|()| vec![9.0; positions.len()]);
            let out = planes.each_mut().map(|plane| Some(&mut plane[..]));
            ColourRamp::new(&stops, &colours, is_even).map(&positions, out);
            for (index, &position) in positions.iter().enumerate() {
                let expected = plain_colour(&stops, &colours, is_even, position).map(f64::to_bits);
                assert_eq!(
                    planes.each_ref().map(|plane| plane[index].to_bits()),
                    expected,
                    "{stops:?} at {position}"
                );
            }
        }
    }
}
