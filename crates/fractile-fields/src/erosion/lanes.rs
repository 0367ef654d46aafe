//! Reading planes a vector at a time, with each node's eight neighbours.
//!
//! No height here is NaN, and a zero's sign never decides a result. So `min` and `max`, which treat
//! only those differently from one instruction set to another, are safe to use.

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::v128;
use std::ops::Range;

use fearless_simd::prelude::*;

use crate::simd::{F32s, MAX_LANES};
use crate::tiles::area::Area;

/// The indices from the first to the last node that lie at least `margin` nodes inside an area.
///
/// Whole rows lie between those two. So the first and last node of a row see the far end of another
/// row as a neighbour, which spoils only the ring of nodes that every pass loses anyway.
#[inline(always)]
pub(super) fn interior(area: Area, margin: usize) -> Range<usize> {
    // Where there is room, the run starts a little sooner, on a whole vector.
    let skipped = (margin * (area.width + 1) / MAX_LANES * MAX_LANES).max(area.width + 1);
    skipped..area.len() - skipped
}

/// Where each vector starts in a run of `len` nodes. The last may overlap the one before it, so a pass
/// must not write a plane that it reads.
#[inline(always)]
pub(super) fn vector_starts(len: usize, lanes: usize) -> impl Iterator<Item = usize> {
    assert!(len >= lanes);
    (0..len.div_ceil(lanes)).map(move |vector| (vector * lanes).min(len - lanes))
}

#[inline(always)]
pub(super) fn read<S: Simd, V: SimdBase<S>>(simd: S, plane: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &plane[at..at + V::LEN])
}

/// As [`read`], for a plane that is left empty if all of it has the default.
#[inline(always)]
pub(super) fn read_or<S: Simd>(simd: S, plane: &[f32], at: usize, default: f32) -> F32s<S> {
    if plane.is_empty() { splat(simd, default) } else { read(simd, plane, at) }
}

#[inline(always)]
pub(super) fn write<S: Simd, V: SimdBase<S>>(lanes: V, plane: &mut [V::Element], at: usize) {
    lanes.store_slice(&mut plane[at..at + V::LEN]);
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> F32s<S> {
    F32s::<S>::splat(simd, value)
}

/// The lesser and the greater of each lane. WebAssembly's own `min` and `max` take care over NaN and the sign of zero,
/// which costs several instructions on x86, so there these are its plain comparisons.
pub(super) trait Extremes<S: Simd>: SimdFloat<S, Element = f32> {
    #[inline(always)]
    fn lesser(self, other: impl SimdInto<Self, S>) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return in_wasm(self, other.simd_into(self.token()), std::arch::wasm32::f32x4_pmin);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.min(other)
    }

    #[inline(always)]
    fn greater(self, other: impl SimdInto<Self, S>) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return in_wasm(self, other.simd_into(self.token()), std::arch::wasm32::f32x4_pmax);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.max(other)
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Extremes<S> for V {}

/// Applies an instruction to two vectors of four lanes. The compiler removes the copying of each lane.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn in_wasm<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V, instruction: fn(v128, v128) -> v128) -> V {
    use std::arch::wasm32::{f32x4, f32x4_extract_lane as lane};

    let out = instruction(f32x4(a[0], a[1], a[2], a[3]), f32x4(b[0], b[1], b[2], b[3]));
    V::from_slice(a.token(), &[lane::<0>(out), lane::<1>(out), lane::<2>(out), lane::<3>(out)])
}

/// A run of a plane, and the rows above and below it.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood<'a, T> {
    /// The south, middle and north row. Each starts one node to the west of the run.
    rows: [&'a [T]; 3],
}

impl<'a, T> Neighbourhood<'a, T> {
    #[inline(always)]
    pub(super) fn new(area: Area, plane: &'a [T], run: &Range<usize>) -> Self {
        let row = |start: usize| &plane[start - 1..][..run.len() + 2];
        Self { rows: [row(run.start - area.width), row(run.start), row(run.start + area.width)] }
    }

    /// The values of some nodes of the run, and of their neighbours in the order of the directions.
    #[inline(always)]
    pub(super) fn read<S: Simd, V: SimdBase<S, Element = T>>(&self, simd: S, at: usize) -> (V, [V; 8]) {
        let [south, middle, north] = self.rows;
        let (south, middle, north) =
            (&south[at..at + V::LEN + 2], &middle[at..at + V::LEN + 2], &north[at..at + V::LEN + 2]);
        let around = [
            read(simd, middle, 2),
            read(simd, north, 2),
            read(simd, north, 1),
            read(simd, north, 0),
            read(simd, middle, 0),
            read(simd, south, 0),
            read(simd, south, 1),
            read(simd, south, 2),
        ];
        (read(simd, middle, 1), around)
    }
}
