//! Perlin and value noise on a grid, which keeps each [`Span`] for as long as it stays in a row of cells.

use fearless_simd::prelude::*;

use super::{Blend, Cubic, Side, Span, fade};
use crate::noise::Style;
use crate::noise::basis::Octave;
use crate::noise::place::{Place, Places, locate};
use crate::noise::tile::{Pour, Sink, Tile, pour};
use crate::simd::{F32s, MAX_LANES, U32s, load};

/// Where this many rows share a cell, storing them takes longer than working out their spans.
const LONG_RUN: usize = 8;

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

impl<const DIMS: usize, const SLOPED: bool> Cubic<DIMS, SLOPED> {
    /// [`Basis::add_to_tile`](crate::noise::basis::Basis::add_to_tile) for these noises.
    #[inline(always)]
    pub(super) fn add_to_grid<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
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
