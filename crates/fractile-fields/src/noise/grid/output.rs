//! Where one octave of a tile goes.

use fearless_simd::prelude::*;

use crate::noise::octave::Octave;
use crate::noise::style::Style;
use crate::simd::{F32s, MAX_LANES};

/// The usual width and height of a tile. The sum of its octaves then fits the fastest cache.
pub(super) const SIDE: usize = 64;

/// The last tile of a row or a column may be this large. That spares the evaluator's blocks, which are 66
/// samples wide, a second tile.
pub(super) const MAX_SIDE: usize = SIDE + MAX_LANES;

/// A noise of one plain octave keeps no sum, so its tiles may be this tall.
pub(super) const MAX_ROWS: usize = 2 * SIDE + MAX_LANES;

/// What is done with the values of an octave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WriteMode {
    /// They replace the samples. This is for the first octave of a plain noise.
    Store,
    /// They are shaped, and added to the samples.
    Add(Style),
    /// They are added to the sum of the earlier octaves, and replace the samples. This takes the last
    /// octave of a plain noise straight to the caller's buffer, whose slow stores then overlap its
    /// arithmetic.
    StoreTotal,
}

impl WriteMode {
    /// Writes one vector to the start of `samples`. Only [`Self::StoreTotal`] reads `earlier_sum`.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        self,
        simd: S,
        octave: &Octave,
        value: F32s<S>,
        samples: &mut [f32],
        earlier_sum: &[f32],
    ) {
        let samples = &mut samples[..F32s::<S>::LEN];
        let result = match self {
            Self::Store => value,
            Self::Add(style) => octave.styled::<S>(style, value) + F32s::<S>::from_slice(simd, samples),
            Self::StoreTotal => value + F32s::<S>::from_slice(simd, &earlier_sum[..F32s::<S>::LEN]),
        };
        result.store_slice(samples);
    }
}

/// The samples of a tile, either in the thread's buffer for sums or in the caller's output.
pub(super) struct TileOutput<'a> {
    /// Begins at the tile's first sample.
    pub(super) samples: &'a mut [f32],
    /// How far apart the rows of `samples` are.
    pub(super) stride: usize,
    /// How many columns are written. There is at least a vector of them.
    pub(super) columns: usize,
    /// For [`WriteMode::StoreTotal`], this is the sum so far, in rows of `columns` samples. A noise of one
    /// plain octave has no sum, and may use it as working memory.
    pub(super) earlier_sum: &'a mut [f32],
    pub(super) mode: WriteMode,
}

impl TileOutput<'_> {
    /// Whether this is the caller's output, in rows so long that writing a strip at a time would be slow.
    #[inline(always)]
    pub(super) fn is_wide(&self) -> bool {
        self.columns > MAX_SIDE
    }

    /// Writes the vector that begins at column `left` of a row.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        octave: &Octave,
        left: usize,
        row: usize,
        value: F32s<S>,
    ) {
        let earlier_sum = if self.mode == WriteMode::StoreTotal {
            &self.earlier_sum[row * self.columns + left..]
        } else {
            &[]
        };
        self.mode.write(simd, octave, value, &mut self.samples[row * self.stride + left..], earlier_sum);
    }

    /// A copy whose fields the compiler can keep in registers.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> TileOutput<'_> {
        TileOutput { samples: self.samples, earlier_sum: self.earlier_sum, ..*self }
    }

    /// The first column of each vector. If the last would stick out, it overlaps the one before instead.
    ///
    /// Overlapping is safe because only [`WriteMode::Add`] reads the samples, and the buffer for sums is a
    /// whole number of vectors wide.
    #[inline(always)]
    pub(super) fn vectors<S: Simd>(&self, from_column: usize) -> impl Iterator<Item = usize> + use<S> {
        let lanes = F32s::<S>::LEN;
        let last = self.columns - lanes;
        (from_column / lanes..self.columns.div_ceil(lanes)).map(move |vector| last.min(vector * lanes))
    }
}
