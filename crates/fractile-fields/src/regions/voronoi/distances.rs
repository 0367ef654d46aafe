//! Turns ranks on the lattice, which are in fixed point, into distances in world units, and writes them out.

use fearless_simd::prelude::*;

use super::query::VoronoiQuery;
use crate::regions::metric::Metric;
use crate::regions::request::{OutputRect, Outputs};
use crate::simd::{F32s, store, store_wide};

/// What a search found for `ROWS` rows of one vector of columns. Only those that the query wants are read.
pub(super) struct Ranks<S: Simd, const ROWS: usize> {
    pub(super) first: [F32s<S>; ROWS],
    pub(super) second: [F32s<S>; ROWS],
    /// The square of the distance to the nearest bisector.
    pub(super) bisector: [F32s<S>; ROWS],
}

/// How ranks become distances, for one query.
#[derive(Clone, Copy)]
pub(super) struct DistanceScale {
    /// The world length of one step in fixed point.
    unit: f64,
    /// Whether ranks are the squares of distances.
    is_squared: bool,
}

impl DistanceScale {
    #[inline(always)]
    pub(super) fn new(query: &VoronoiQuery<'_>) -> Self {
        Self { unit: query.layer().axes[0].fixed_unit(), is_squared: query.metric == Metric::Euclidean }
    }

    /// The unit as an f32, if `f1_singles` may be computed as `rank.sqrt() * unit` without ever widening to
    /// f64.
    ///
    /// That needs a unit that an f32 holds exactly. The product of two f32 is exact in f64, so it is then
    /// rounded only once either way.
    #[inline(always)]
    pub(super) fn single_unit(self) -> Option<f32> {
        let unit = self.unit as f32;
        (self.is_squared && f64::from(unit) == self.unit).then_some(unit)
    }

    /// The distances that a vector of ranks stands for.
    #[inline(always)]
    pub(super) fn distances<S: Simd>(self, ranks: F32s<S>) -> [S::f64s; 2] {
        let (low, high) = if self.is_squared { ranks.sqrt() } else { ranks }.widen();
        [low * self.unit, high * self.unit]
    }

    /// Writes every distance that is wanted to a rectangle that is at most one vector wide. Its first row is
    /// `first_row` of the ranks.
    #[inline(always)]
    pub(super) fn write<S: Simd, const ROWS: usize>(
        self,
        simd: S,
        ranks: &Ranks<S, ROWS>,
        first_row: usize,
        outputs: &mut Outputs<'_>,
        rect: OutputRect,
    ) {
        let Ranks { first, second, bisector } = ranks;
        if let Some(plane) = &mut outputs.f1_singles {
            self.write_singles(simd, &first[first_row..], plane, rect);
        }
        if let Some(plane) = &mut outputs.planes.f1 {
            self.write_doubles(simd, &first[first_row..], plane, rect);
        }
        if let Some(plane) = &mut outputs.planes.f2 {
            self.write_doubles(simd, &second[first_row..], plane, rect);
        }
        if let Some(plane) = &mut outputs.planes.edge {
            let mut edge = *bisector;
            if !self.is_squared {
                for row in 0..ROWS {
                    edge[row] = (second[row] - first[row]) * 0.5;
                }
            }
            self.write_doubles(simd, &edge[first_row..], plane, rect);
        }
    }

    #[inline(always)]
    fn write_doubles<S: Simd>(self, simd: S, rows: &[F32s<S>], plane: &mut [f64], rect: OutputRect) {
        outline!(simd, {
            let lanes = F32s::<S>::LEN;
            for (row, &ranks) in rows.iter().enumerate().take(rect.rows) {
                let out = &mut plane[rect.start + row * rect.stride..];
                // The usual width is a constant, which spares its stores their tests.
                if rect.columns == lanes {
                    store_wide(self.distances::<S>(ranks), &mut out[..lanes]);
                } else {
                    store_wide(self.distances::<S>(ranks), &mut out[..rect.columns]);
                }
            }
        });
    }

    #[inline(always)]
    fn write_singles<S: Simd>(self, simd: S, rows: &[F32s<S>], plane: &mut [f32], rect: OutputRect) {
        outline!(simd, {
            for (row, &ranks) in rows.iter().enumerate().take(rect.rows) {
                let [low, high] = self.distances::<S>(ranks);
                store(low.narrow(high), &mut plane[rect.start + row * rect.stride..][..rect.columns]);
            }
        });
    }
}
