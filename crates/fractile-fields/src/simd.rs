//! Run-time choice of an instruction set, and moving slices in and out of its lanes.
//!
//! A kernel is an `#[inline(always)]` function generic over `S: Simd`, entered through
//! `dispatch!`. It must not call `mul_add` or `approximate_recip`, nor `min` or `max` where a NaN
//! or a pair of zeros can reach them: those differ between instruction sets. A closure that
//! touches lanes needs `#[inline(always)]` too, or it is compiled without them.
//!
//! Each kernel is compiled once for each instruction set, with all that it calls inlined, so kernels are
//! most of the crate's build time and code size. Four things keep them small:
//!
//! - `outline!` makes a part that is seldom run, or that many kernels share, a function of its own.
//! - A branch on a generic constant is written `if const { .. }`. The other arm is then never compiled.
//! - `dispatch!(large ..)` leaves out the copy for SSE4.2, for large kernels that are seldom a recipe's main cost.
//! - [`has_fast_paths`] leaves the optional paths out of the instruction sets that few processors use.
//!
//! For one value, run the same kernel on [`scalar`] and read lane 0: the compiler drops the others.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level};

pub(crate) type F32s<S> = <S as Simd>::f32s;
pub(crate) type F64s<S> = <S as Simd>::f64s;
pub(crate) type U32s<S> = <S as Simd>::u32s;
pub(crate) type Mask32s<S> = <S as Simd>::mask32s;
pub(crate) type Mask64s<S> = <S as Simd>::mask64s;

/// The most 32-bit lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 16;

/// An instruction set that this processor can run. All give the same bits; only speed differs.
///
/// The fastest is used unless another is [activated](Self::activate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimdLevel {
    rank: usize,
}

impl SimdLevel {
    /// Every level of this processor, from plain scalar code to the fastest. WebAssembly that was built with
    /// SIMD has only that one level.
    pub fn available() -> impl Iterator<Item = Self> {
        (0..BACKENDS.len()).map(|rank| Self { rank })
    }

    /// The level in use.
    pub fn active() -> Self {
        Self { rank: BACKENDS.len() - 1 - STEPS_BELOW_FASTEST.load(Ordering::Relaxed) }
    }

    /// Uses this level from now on, in every thread. For tests and benchmarks.
    pub fn activate(self) {
        STEPS_BELOW_FASTEST.store(BACKENDS.len() - 1 - self.rank, Ordering::Relaxed);
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(BACKENDS[self.rank].0)
    }
}

/// The instruction sets that kernels are compiled for. Bare SSE2 has no `floor` or 32-bit multiply,
/// so it would gain little over scalar code for a fifth copy of every kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    /// WebAssembly chooses its instruction set when it is built, so with SIMD it has no use for this.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Scalar(Fallback),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(fearless_simd::WasmSimd128),
}

const MAX_BACKENDS: usize = 4;

static STEPS_BELOW_FASTEST: AtomicUsize = AtomicUsize::new(0);

static BACKENDS: LazyLock<Vec<(&'static str, Backend)>> = LazyLock::new(|| {
    let candidates = [
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        ("scalar", Some(Backend::Scalar(scalar()))),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", Level::new().as_sse4_2().map(Backend::Sse4)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", Level::new().as_avx2().map(Backend::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", Level::new().as_avx512().map(Backend::Avx512)),
        #[cfg(target_arch = "aarch64")]
        ("neon", Level::new().as_neon().map(Backend::Neon)),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        ("simd128", Level::new().as_wasm_simd128().map(Backend::Wasm)),
    ];
    assert!(candidates.len() <= MAX_BACKENDS);
    candidates.into_iter().filter_map(|(name, backend)| Some((name, backend?))).collect()
});

#[inline]
pub(crate) fn backend() -> Backend {
    /// From the fastest down, so that a call for one point does not pay for more.
    static BY_STEPS: LazyLock<[Backend; MAX_BACKENDS]> =
        LazyLock::new(|| std::array::from_fn(|steps| BACKENDS[(BACKENDS.len() - 1).saturating_sub(steps)].1));
    BY_STEPS[STEPS_BELOW_FASTEST.load(Ordering::Relaxed) % MAX_BACKENDS]
}

/// The instruction set of plain scalar code.
#[inline(always)]
pub(crate) fn scalar() -> Fallback {
    Fallback::new()
}

/// Whether kernels for `S` get their optional fast paths. Test it in a `const` block, so that the
/// compiler never sees the paths that are left out.
///
/// An x86 build holds four copies of every kernel, and almost every processor runs the one for AVX2 or
/// for AVX-512. The two narrow copies therefore keep only the general paths, which give the same bits.
/// Unit tests keep every path, because ARM and WebAssembly run them on four lanes.
pub(crate) const fn has_fast_paths<S: Simd>() -> bool {
    U32s::<S>::LEN > 4 || cfg!(any(test, not(any(target_arch = "x86", target_arch = "x86_64"))))
}

/// Runs `body` as a function of its own, with the instruction set of `simd`.
///
/// The compiler's time grows faster than a function's size, and a kernel is otherwise inlined whole into
/// each of its callers. A generic function that only calls this is compiled once for each instruction
/// set, however many kernels use it.
#[inline(never)]
pub(crate) fn outlined<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// As [`outlined`], for the instruction set that the whole build has anyway. That needs no `vectorize`, through
/// whose two layers of calls the compiler would optimise `body` twice more.
#[inline(never)]
pub(crate) fn outlined_baseline<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Calls [`outlined`] with `$body` as its closure, which must be inlined to get the instruction set.
macro_rules! outline {
    ($simd:expr, $body:expr) => {
        $crate::simd::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// Compiles `$body` for each instruction set, bound to `$simd`, and runs the active one, or the one
/// that it is `in`.
///
/// Each copy is a function of its own. That comes by itself for the x86 extensions, which cannot be inlined
/// into a caller that lacks them. The other instruction sets are outlined.
///
/// After the word `large`, no copy is compiled for SSE4.2, and those few processors run the scalar one.
macro_rules! dispatch {
    (large $simd:ident => $body:expr) => {
        dispatch!(large $simd in $crate::simd::backend() => $body)
    };
    (large $simd:ident in $backend:expr => $body:expr) => {
        dispatch!(@match $simd, $backend.without_sse(), $body, { let _ = $simd; unreachable!() })
    };
    ($simd:ident => $body:expr) => {
        dispatch!($simd in $crate::simd::backend() => $body)
    };
    ($simd:ident in $backend:expr => $body:expr) => {
        dispatch!(@match $simd, $backend, $body, dispatch!(@enter $simd, $body))
    };
    (@match $simd:ident, $backend:expr, $body:expr, $on_sse:expr) => {
        match $backend {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            $crate::simd::Backend::Scalar($simd) => dispatch!(@baseline $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Backend::Sse4($simd) => $on_sse,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Backend::Avx2($simd) => dispatch!(@enter $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Backend::Avx512($simd) => dispatch!(@enter $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($simd) => dispatch!(@baseline $body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::Backend::Wasm($simd) => dispatch!(@baseline $body),
        }
    };
    (@baseline $body:expr) => {
        $crate::simd::outlined_baseline(#[inline(always)] || $body)
    };
    (@enter $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}

impl Backend {
    /// Scalar code in place of SSE4.2. Both have four lanes.
    #[inline(always)]
    pub(crate) fn without_sse(self) -> Self {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4(_) => Self::Scalar(scalar()),
            other => other,
        }
    }

    /// How many 32-bit lanes it has.
    pub(crate) fn lanes(self) -> usize {
        #[inline(always)]
        fn lanes_of<S: Simd>(_: S) -> usize {
            U32s::<S>::LEN
        }
        dispatch!(simd in self => lanes_of(simd))
    }
}

/// Runs two stages on each of `items`, with the first stage one item ahead of the second.
///
/// The arithmetic of a kernel is mostly one long chain, in which each result waits for the one before. The processor
/// looks too few instructions ahead to overlap several such chains by itself. This gives it two of half the length,
/// which is about a third faster. The first stage runs twice on the last item, which saves a branch.
#[inline(always)]
pub(crate) fn pipelined<T>(
    items: Range<usize>,
    mut first: impl FnMut(usize) -> T,
    mut second: impl FnMut(usize, T),
) {
    if items.is_empty() {
        return;
    }
    let last = items.end - 1;
    let mut ahead = first(items.start);
    for item in items {
        second(item, std::mem::replace(&mut ahead, first(last.min(item + 1))));
    }
}

/// The first lanes' worth of `values`. Where the slice ends sooner, its last item fills the rest.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element]) -> V {
    match values.get(..V::LEN) {
        Some(whole) => V::from_slice(simd, whole),
        None => V::from_slice(simd, &padded(values)[..V::LEN]),
    }
}

#[cold]
fn padded<T: Copy + Default>(values: &[T]) -> [T; MAX_LANES] {
    let mut lanes = [values.last().copied().unwrap_or_default(); MAX_LANES];
    lanes[..values.len()].copy_from_slice(values);
    lanes
}

/// Writes as many lanes as fit to the start of `out`.
#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(lanes: V, out: &mut [V::Element]) {
    match out.get_mut(..V::LEN) {
        Some(whole) => lanes.store_slice(whole),
        None => store_part(lanes.to_array().as_ref(), out),
    }
}

#[cold]
#[inline(never)]
fn store_part<T: Copy>(lanes: &[T], out: &mut [T]) {
    out.copy_from_slice(&lanes[..out.len()]);
}

/// As many f64 values as there are 32-bit lanes, in two vectors. Short slices are padded as by [`load`].
#[inline(always)]
pub(crate) fn load_wide<S: Simd>(simd: S, values: &[f64]) -> [F64s<S>; 2] {
    let second = F64s::<S>::LEN.min(values.len().saturating_sub(1));
    [load(simd, values), load(simd, &values[second..])]
}

/// Writes as many lanes of two vectors as fit to the start of `out`.
#[inline(always)]
pub(crate) fn store_wide<S: Simd, V: SimdBase<S>>(lanes: [V; 2], out: &mut [V::Element]) {
    store(lanes[0], out);
    if let Some(rest) = out.get_mut(V::LEN..) {
        store(lanes[1], rest);
    }
}

/// Whole-number division, for numbers below 2^20.
#[inline(always)]
pub(crate) fn quotient<S: Simd>(numbers: U32s<S>, divisor: u32) -> U32s<S> {
    let numbers = numbers.cast_signed().to_float::<S::f32s>();
    ((numbers + 0.5) / divisor as f32).to_int::<S::i32s>().cast_unsigned()
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> U32s<S> {
    U32s::<S>::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15][..U32s::<S>::LEN])
}

/// The same as `narrow`, which takes AVX-512 three instructions for this one.
#[inline(always)]
pub(crate) fn low_words<S: Simd>(first: S::u64s, second: S::u64s) -> U32s<S> {
    if cfg!(target_endian = "little") {
        first.bitcast::<U32s<S>>().unzip_low(second.bitcast::<U32s<S>>())
    } else {
        first.narrow(second)
    }
}

/// The other halves of those lanes.
#[inline(always)]
pub(crate) fn high_words<S: Simd>(first: S::u64s, second: S::u64s) -> U32s<S> {
    if cfg!(target_endian = "little") {
        first.bitcast::<U32s<S>>().unzip_high(second.bitcast::<U32s<S>>())
    } else {
        (first >> 32).narrow(second >> 32)
    }
}

/// Asks for the memory at an address, which need not be valid, ahead of its use. It changes no result.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(level) = simd.level().as_sse4_2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(_simd: Sse4_2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(address);
            }
        );
        ask(level, address.cast());
    }
    let _ = (simd, address);
}

/// [`prefetch`]es the `count` items that begin `start` items into `items`, or past their end.
#[inline(always)]
pub(crate) fn prefetch_items<S: Simd, T>(simd: S, items: &[T], start: usize, count: usize) {
    for index in (0..count).step_by(64 / size_of::<T>()) {
        prefetch(simd, items.as_ptr().wrapping_add(start + index));
    }
}

/// Asks for memory that is about to be used.
pub fn warm<T>(items: &[T]) {
    dispatch!(simd => prefetch_items(simd, items, 0, items.len()));
}
