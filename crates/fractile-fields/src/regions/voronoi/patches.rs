//! A block of a grid, a patch at a time. Each keeps only the sites that can win somewhere in it, and
//! a rank is then one term of the column and one of the row.

use fearless_simd::prelude::*;

use super::Diagram;
use super::bisector::{approach, range};
use super::contenders::{Choice, Sites, span};
use crate::regions::canvas::Canvas;
use crate::regions::metric::Metric;
use crate::regions::ruler::ONE;
use crate::regions::tile::{Frame, Tile};
use crate::simd::{F32s, U32s, has_fast_paths, load, prefetch_items, store};

/// The side of a patch. A large one has more contenders, but chooses them for more samples, which
/// pays where cells are at least `COARSE` samples wide.
pub(super) const SMALL_PATCH: usize = 16;
const LARGE_PATCH: usize = 32;
const COARSE: usize = 24;

/// How many rows are held in registers at a time.
const BAND: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// Each contender's term for each row of a patch.
    row_terms: Vec<[f32; LARGE_PATCH]>,
    /// The least and the greatest x of each patch in a row of them.
    x_spans: Vec<[i32; 2]>,
}

/// Samples, and the sites that can win among them, in one fixed point.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) tile: Tile<'a>,
    pub(super) columns: &'a [u32],
    pub(super) rows: &'a [u32],
    pub(super) near: &'a Sites,
}

impl Diagram<'_> {
    /// Writes the distances to the canvas, and to `labels` each owner's index among the near sites.
    pub(super) fn draw_patches(
        &self,
        block: Block<'_>,
        room: (&mut Choice, &mut Scratch),
        labels: &mut [u32],
        canvas: &mut Canvas<'_>,
    ) {
        dispatch!(simd => self.patches_for_members(simd, block, room, labels, canvas));
    }

    #[inline(always)]
    fn patches_for_members<S: Simd>(
        &self,
        simd: S,
        block: Block<'_>,
        room: (&mut Choice, &mut Scratch),
        labels: &mut [u32],
        canvas: &mut Canvas<'_>,
    ) {
        if const { !has_fast_paths::<S>() } || self.second || self.bisectors {
            outline!(simd, self.patches::<S, true, true>(simd, block, room, labels, canvas));
        } else if self.owners {
            outline!(simd, self.patches::<S, true, false>(simd, block, room, labels, canvas));
        } else {
            outline!(simd, self.patches::<S, false, false>(simd, block, room, labels, canvas));
        }
    }

    #[inline(always)]
    fn patches<S: Simd, const OWNER: bool, const SECOND: bool>(
        &self,
        simd: S,
        Block { tile, columns, rows, near }: Block<'_>,
        (choice, Scratch { row_terms, x_spans }): (&mut Choice, &mut Scratch),
        labels: &mut [u32],
        canvas: &mut Canvas<'_>,
    ) {
        let (lanes, metric, short_unit) = (U32s::<S>::LEN, self.metric, self.short_unit());
        // Each contender costs a bisector a division, so there patches are as small as can be.
        let [width, height] = match self.bisectors {
            true => [lanes, SMALL_PATCH],
            false if is_coarse(columns) && is_coarse(rows) => [LARGE_PATCH; 2],
            false => [SMALL_PATCH; 2],
        };
        x_spans.clear();
        x_spans.extend(columns.chunks(width).map(span));
        for (top, rows) in (0..).step_by(height).zip(rows.chunks(height)) {
            let (y_span, mut y) = (span(rows), [rows[0] as i32; LARGE_PATCH]);
            y.iter_mut().zip(rows).for_each(|(y, &fixed)| *y = fixed as i32);
            for (index, x) in columns.chunks(width).enumerate() {
                let limit = choice.bound_ranks(
                    simd,
                    metric,
                    self.second || self.bisectors,
                    near,
                    [x_spans[index], y_span],
                );
                choice.select(simd, limit);
                find_row_terms(simd, metric, near, choice.indices(), &y, row_terms);
                let patch = Patch { near, choice, row_terms };
                for first_row in (0..rows.len()).step_by(BAND) {
                    for (left, x) in (index * width..).step_by(lanes).zip(x.chunks(lanes)) {
                        let (start, rows) =
                            (tile.index(left, top + first_row), BAND.min(rows.len() - first_row));
                        let frame = Frame { start, columns: x.len(), rows, stride: tile.stride };
                        let x = load::<S, U32s<S>>(simd, x).cast_signed();
                        // A loop for each metric, with no test inside it.
                        let band = match metric {
                            Metric::Euclidean => {
                                patch.band::<S, OWNER, SECOND>(Metric::Euclidean, x, first_row)
                            }
                            Metric::Manhattan => {
                                patch.band::<S, OWNER, SECOND>(Metric::Manhattan, x, first_row)
                            }
                            Metric::Chebyshev => {
                                patch.band::<S, OWNER, SECOND>(Metric::Chebyshev, x, first_row)
                            }
                        };
                        if const { !OWNER } && band.store_singles(simd, short_unit, canvas, frame, width) {
                            continue;
                        }
                        let mut bisectors = band.first;
                        if const { SECOND } && self.bisectors {
                            for (row, least) in bisectors[..rows].iter_mut().enumerate() {
                                *least = patch.nearest_bisector(
                                    simd,
                                    x,
                                    y[first_row + row],
                                    *least,
                                    band.owners[row],
                                );
                            }
                        }
                        self.store_distances::<S, BAND>([band.first, band.second, bisectors], canvas, frame);
                        if const { OWNER } && self.owners {
                            let labels = &mut labels[(top + first_row) * columns.len() + left..];
                            band.store_owners(simd, labels, columns.len(), canvas, frame);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn is_coarse(fixed: &[u32]) -> bool {
    let [low, high] = span(fixed);
    high.abs_diff(low) as usize / fixed.len() <= ONE as usize / COARSE
}

#[inline(always)]
fn find_row_terms<S: Simd>(
    simd: S,
    metric: Metric,
    near: &Sites,
    contenders: &[u32],
    y: &[i32; LARGE_PATCH],
    out: &mut Vec<[f32; LARGE_PATCH]>,
) {
    outline!(simd, {
        let lanes = F32s::<S>::LEN;
        out.resize(out.len().max(contenders.len()), [0.0; LARGE_PATCH]);
        for (terms, &site) in out.iter_mut().zip(contenders) {
            let height = F32s::<S>::splat(simd, near.height_term[site as usize]);
            for (terms, y) in terms.chunks_exact_mut(lanes).zip(y.chunks_exact(lanes)) {
                let offset = S::i32s::from_slice(simd, y) - near.at[1][site as usize];
                metric.join(metric.term(offset.to_float::<F32s<S>>()), height).store_slice(terms);
            }
        }
    });
}

/// The nearest sites so far, for some rows of one vector of columns.
struct Band<S: Simd> {
    first: [F32s<S>; BAND],
    second: [F32s<S>; BAND],
    owners: [U32s<S>; BAND],
}

impl<S: Simd> Band<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let far = [F32s::<S>::splat(simd, f32::INFINITY); BAND];
        Self { first: far, second: far, owners: [U32s::<S>::splat(simd, 0); BAND] }
    }

    #[inline(always)]
    fn admit<const OWNER: bool, const SECOND: bool>(
        &mut self,
        metric: Metric,
        site: u32,
        term: F32s<S>,
        row_terms: &[f32],
    ) {
        let simd = term.token();
        for (row, &row_term) in row_terms[..BAND].iter().enumerate() {
            let rank = metric.join(term, F32s::<S>::splat(simd, row_term));
            if const { OWNER } {
                self.owners[row] =
                    rank.simd_lt(self.first[row]).select(U32s::<S>::splat(simd, site), self.owners[row]);
            }
            if const { SECOND } {
                self.second[row] = self.second[row].min(self.first[row].max(rank));
            }
            self.first[row] = self.first[row].min(rank);
        }
    }

    /// Writes a whole band of `f1_singles` straight from registers, if it can, and asks for the memory
    /// of the band that is `ahead` columns further on.
    #[inline(always)]
    fn store_singles(
        &self,
        simd: S,
        unit: Option<f32>,
        canvas: &mut Canvas<'_>,
        frame: Frame,
        ahead: usize,
    ) -> bool {
        let lanes = F32s::<S>::LEN;
        let (Some(plane), Some(unit), true) =
            (&mut canvas.f1_singles, unit, [frame.columns, frame.rows] == [lanes, BAND])
        else {
            return false;
        };
        for row in 0..BAND {
            let start = frame.start + row * frame.stride;
            (self.first[row].sqrt() * unit).store_slice(&mut plane[start..][..lanes]);
            prefetch_items(simd, plane, start + ahead, lanes);
        }
        true
    }

    /// Also asks for the memory of their ids, which are painted once the whole block has labels.
    #[inline(always)]
    fn store_owners(&self, simd: S, labels: &mut [u32], stride: usize, canvas: &Canvas<'_>, frame: Frame) {
        // A loop of fixed length leaves the owners in registers.
        for row in 0..BAND {
            if row < frame.rows {
                store(self.owners[row], &mut labels[row * stride..][..frame.columns]);
                if let Some(ids) = &canvas.ids {
                    prefetch_items(simd, ids, frame.start + row * frame.stride, U32s::<S>::LEN);
                }
            }
        }
    }
}

/// What is known of the sites around a patch.
struct Patch<'a> {
    near: &'a Sites,
    choice: &'a Choice,
    row_terms: &'a [[f32; LARGE_PATCH]],
}

impl Patch<'_> {
    /// Tries each contender on [`BAND`] rows of one vector of columns.
    #[inline(always)]
    fn band<S: Simd, const OWNER: bool, const SECOND: bool>(
        &self,
        metric: Metric,
        x: S::i32s,
        first_row: usize,
    ) -> Band<S> {
        let mut band = Band::<S>::new(x.token());
        for (terms, &site) in self.row_terms.iter().zip(self.choice.indices()) {
            let term = metric.term((x - self.near.at[0][site as usize]).to_float::<F32s<S>>());
            band.admit::<OWNER, SECOND>(metric, site, term, &terms[first_row..first_row + BAND]);
        }
        band
    }

    /// The square of the distance to the nearest bisector, for one row. The contenders give a bound,
    /// and the few other sites within it are then tried too.
    #[inline(always)]
    fn nearest_bisector<S: Simd>(
        &self,
        simd: S,
        x: S::i32s,
        y: i32,
        first: F32s<S>,
        owners: U32s<S>,
    ) -> F32s<S> {
        let mut owner = [x; 3];
        for &site in self.choice.indices() {
            let (owns, offset) = (owners.simd_eq(site), self.offset::<S>(site as usize, x, y));
            for axis in 0..3 {
                owner[axis] = owns.select(offset[axis], owner[axis]);
            }
        }
        let mut least = F32s::<S>::splat(simd, f32::INFINITY);
        for &site in self.choice.indices() {
            least = approach::<S>(3, least, owner, self.offset::<S>(site as usize, x, y));
        }
        let range = range::<S>(first, least).reduce_max();
        for (start, ranks) in
            (0..).step_by(F32s::<S>::LEN).zip(self.choice.least_ranks.chunks_exact(F32s::<S>::LEN))
        {
            let ranks = F32s::<S>::from_slice(simd, ranks);
            for lane in
                set_bits((ranks.simd_gt(self.choice.limit) & ranks.simd_le(range * range)).to_bitmask())
            {
                least = approach::<S>(3, least, owner, self.offset::<S>(start + lane as usize, x, y));
            }
        }
        least
    }

    #[inline(always)]
    fn offset<S: Simd>(&self, site: usize, x: S::i32s, y: i32) -> [S::i32s; 3] {
        let (near, simd) = (self.near, x.token());
        [
            -x + near.at[0][site],
            S::i32s::splat(simd, near.at[1][site] - y),
            S::i32s::splat(simd, near.height[site]),
        ]
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
