//! The nearest lattice sites to scattered positions, one position in each lane.

use fearless_simd::prelude::*;

use super::layer::{Layer, Placement, Turn};
use super::metric::Metric;
use super::ruler::{FRACTION_BITS, ONE};
use crate::lattice::Cells;
use crate::simd::{F32s, U32s, has_fast_paths};

/// No search goes farther than this many cells from a position's own.
pub(crate) const MAX_RADIUS: i32 = 4;
pub(crate) const MAX_SIDE: usize = 2 * MAX_RADIUS as usize + 1;

/// Positions, as cells that are within a few of the first period and fixed-point fractions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot<S: Simd> {
    pub(crate) cells: [Cells<S>; 3],
    pub(crate) fractions: [U32s<S>; 3],
    pub(crate) turn: Turn<S>,
}

/// What a search is for. Where this is a constant, the work that it rules out is compiled away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Search {
    pub(crate) placement: Placement,
    pub(crate) metric: Metric,
    /// Whether the second nearest site matters.
    pub(crate) second: bool,
}

/// One site for each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate<S: Simd> {
    /// The xor of its cell's axis hashes.
    pub(crate) joined: U32s<S>,
    /// The way to its cell, for [`step_along`].
    pub(crate) steps: U32s<S>,
    /// The way from the position to it, in fixed point.
    pub(crate) offset: [S::i32s; 3],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<S: Simd> {
    /// The [rank](Metric) of the nearest site, in fixed-point units.
    pub(crate) first: F32s<S>,
    /// The rank of the second nearest, if it was asked for.
    pub(crate) second: F32s<S>,
    pub(crate) joined: U32s<S>,
    pub(crate) steps: U32s<S>,
}

/// How many cells along `axis` a site is from the position that found it.
#[inline(always)]
pub(crate) fn step_along<S: Simd>(steps: U32s<S>, axis: u32) -> S::i32s {
    ((steps >> (8 * axis)) & 0xff).cast_signed() - MAX_RADIUS
}

impl Search {
    /// The search that every layer of a partition uses.
    pub(crate) const PLAIN: Self =
        Self { placement: Placement::PLAIN, metric: Metric::Euclidean, second: false };

    /// The same in three dimensions.
    const SOLID: Self = Self { placement: Placement { dims: 3, ..Placement::PLAIN }, ..Self::PLAIN };

    /// The two nearest sites are always within this many cells. A position's own cell and the
    /// closest one beside it each hold a site less than 2 away, or 3 for Manhattan distance in 3D.
    #[inline(always)]
    pub(crate) fn sure_radius(self) -> i32 {
        if self.metric == Metric::Manhattan && self.placement.dims == 3 { 3 } else { 2 }
    }

    /// Of sites with the same rank, the one in the lowest, then southmost, then westmost cell wins.
    ///
    /// This is unrolled into its caller, which pays only if `self` is a constant.
    #[inline(always)]
    pub(crate) fn nearest_inlined<S: Simd>(self, simd: S, layer: &Layer, spot: &Spot<S>) -> Nearest<S> {
        let [x, y, z] = &self.near_hashes(simd, layer, spot);
        let near = self.best_of(simd, layer, spot, [x, y, z], 1);
        if self.is_proven(spot, &near) {
            return near;
        }
        let Nearest { first, second, joined, steps } = self.search_widely(simd, layer, *spot);
        Nearest { first, second, joined, steps }
    }

    /// [`Self::nearest_inlined`] as a call, for a search that is only known at run time.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(self, simd: S, layer: &Layer, spot: &Spot<S>) -> Nearest<S> {
        outline!(simd, {
            if const { has_fast_paths::<S>() } && self == Self::SOLID {
                return Self::SOLID.nearest_inlined(simd, layer, spot);
            }
            if const { has_fast_paths::<S>() } && self == Self::PLAIN {
                return Self::PLAIN.nearest_inlined(simd, layer, spot);
            }
            if const { has_fast_paths::<S>() } && self.placement.dims == 2 && self.placement.drift == 0.0 {
                let placement = Placement { jitter: self.placement.jitter, ..Placement::PLAIN };
                return Self { placement, ..self }.nearest_inlined(simd, layer, spot);
            }
            let near = self.search_within(simd, layer, spot, 1);
            if self.is_proven(spot, &near) {
                near
            } else {
                self.search_within(simd, layer, spot, self.sure_radius())
            }
        })
    }

    /// Whether no site beyond the cells next to each position can be nearer than those found in them.
    #[inline(always)]
    fn is_proven<S: Simd>(self, spot: &Spot<S>, near: &Nearest<S>) -> bool {
        let farthest = if self.second { near.second } else { near.first };
        farthest.simd_lt(self.metric.term(self.clearance(spot, 1))).all_true()
    }

    #[cold]
    #[inline(never)]
    fn search_widely<S: Simd>(self, simd: S, layer: &Layer, spot: Spot<S>) -> Nearest<S> {
        self.search_within(simd, layer, &spot, self.sure_radius())
    }

    /// The nearest of the sites within `radius` cells, in loops that are not unrolled.
    #[inline(always)]
    fn search_within<S: Simd>(self, simd: S, layer: &Layer, spot: &Spot<S>, radius: i32) -> Nearest<S> {
        outline!(simd, {
            let mut room = [[spot.fractions[0]; MAX_SIDE]; 3];
            self.best_of(simd, layer, spot, self.hashes(simd, layer, spot, radius, &mut room), radius)
        })
    }

    /// The distance to the nearest cell that is more than `radius` cells away.
    #[inline(always)]
    pub(crate) fn clearance<S: Simd>(self, spot: &Spot<S>, radius: i32) -> F32s<S> {
        let mut wall = spot.fractions[0];
        for &fraction in &spot.fractions[..self.placement.dims] {
            wall = wall.min(fraction).min(fraction ^ (ONE - 1));
        }
        (wall + radius as u32 * ONE).cast_signed().to_float()
    }

    /// Along each axis, the hashes of the cells within `radius`.
    #[inline(always)]
    pub(crate) fn hashes<'a, S: Simd>(
        self,
        simd: S,
        layer: &Layer,
        spot: &Spot<S>,
        radius: i32,
        room: &'a mut [[U32s<S>; MAX_SIDE]; 3],
    ) -> [&'a [U32s<S>]; 3] {
        for (axis, hashes) in room[..self.placement.dims].iter_mut().enumerate() {
            hashes_around(simd, layer, axis, spot.cells[axis], &mut hashes[..2 * radius as usize + 1]);
        }
        // If the compiler saw these lengths, it would unroll the loops over sites 9 by 9 by 9 times.
        std::hint::black_box([&room[0], &room[1], &room[2]])
    }

    /// [`Self::hashes`] for a radius of 1, written out so that they stay in registers.
    #[inline(always)]
    fn near_hashes<S: Simd>(self, simd: S, layer: &Layer, spot: &Spot<S>) -> [[U32s<S>; 3]; 3] {
        let (x, y) =
            (three_hashes(simd, layer, 0, spot.cells[0]), three_hashes(simd, layer, 1, spot.cells[1]));
        [x, y, if self.placement.dims == 3 { three_hashes(simd, layer, 2, spot.cells[2]) } else { x }]
    }

    #[inline(always)]
    fn best_of<S: Simd>(
        self,
        simd: S,
        layer: &Layer,
        spot: &Spot<S>,
        hashes: [&[U32s<S>]; 3],
        radius: i32,
    ) -> Nearest<S> {
        let (far, none) = (F32s::<S>::splat(simd, f32::INFINITY), U32s::<S>::splat(simd, 0));
        let mut best = Nearest::<S> { first: far, second: far, joined: none, steps: none };
        self.for_each_site(
            simd,
            layer,
            spot,
            hashes,
            radius,
            #[inline(always)]
            |site| {
                let rank = self.rank::<S>(site.offset);
                let nearer = rank.simd_lt(best.first);
                if self.second {
                    best.second = best.second.min(best.first.max(rank));
                }
                best.first = best.first.min(rank);
                best.joined = nearer.select(site.joined, best.joined);
                best.steps = nearer.select(site.steps, best.steps);
            },
        );
        best
    }

    #[inline(always)]
    fn rank<S: Simd>(self, [x, y, z]: [S::i32s; 3]) -> F32s<S> {
        let metric = self.metric;
        let mut rest = metric.term(y.to_float::<F32s<S>>());
        if self.placement.dims == 3 {
            rest = metric.join(rest, metric.term(z.to_float::<F32s<S>>()));
        }
        metric.join(metric.term(x.to_float::<F32s<S>>()), rest)
    }

    /// Visits the sites of the cells within `radius`, in the order that breaks ties.
    #[inline(always)]
    pub(crate) fn for_each_site<S: Simd>(
        self,
        simd: S,
        layer: &Layer,
        spot: &Spot<S>,
        hashes: [&[U32s<S>]; 3],
        radius: i32,
        mut visit: impl FnMut(Candidate<S>),
    ) {
        let (none, solid) = (U32s::<S>::splat(simd, 0), self.placement.dims == 3);
        let count = 2 * radius as usize + 1;
        for slice in 0..if solid { count } else { 1 } {
            for row in 0..count {
                for column in 0..count {
                    let joined =
                        hashes[0][column] ^ hashes[1][row] ^ if solid { hashes[2][slice] } else { none };
                    let place = layer.place::<S>(self.placement, joined, spot.turn);
                    let way = [
                        column as i32 - radius,
                        row as i32 - radius,
                        if solid { slice as i32 - radius } else { 0 },
                    ];
                    let steps =
                        way.iter().rev().fold(0, |steps, step| steps << 8 | (step + MAX_RADIUS) as u32);
                    let offset = [
                        (place[0] - (spot.fractions[0] - (way[0] << FRACTION_BITS) as u32)).cast_signed(),
                        (place[1] - (spot.fractions[1] - (way[1] << FRACTION_BITS) as u32)).cast_signed(),
                        (place[2] - (spot.fractions[2] - (way[2] << FRACTION_BITS) as u32)).cast_signed(),
                    ];
                    visit(Candidate { joined, steps: U32s::<S>::splat(simd, steps), offset });
                }
            }
        }
    }
}

#[inline(always)]
fn three_hashes<S: Simd>(simd: S, layer: &Layer, axis: usize, cells: Cells<S>) -> [U32s<S>; 3] {
    if is_near(layer, axis, cells) {
        let (key, low) = (layer.near_axes[axis], cells.low.cast_signed());
        return [key.hash::<S>(low - 1), key.hash::<S>(low), key.hash::<S>(low + 1)];
    }
    let mut three = [cells.low; 3];
    hashes_around(simd, layer, axis, cells, &mut three);
    [three[0], three[1], three[2]]
}

#[inline(always)]
fn is_near<S: Simd>(layer: &Layer, axis: usize, cells: Cells<S>) -> bool {
    let sign = (cells.low.cast_signed() >> 31).cast_unsigned();
    let fits = ((cells.high ^ sign) | ((cells.low + (1 << 30)) >> 31)).simd_eq(0);
    layer.rulers[axis].wrap.is_none() && fits.all_true()
}

/// Fills `out` with the axis hashes of consecutive cells, with `cells` in the middle.
#[inline(always)]
fn hashes_around<S: Simd>(simd: S, layer: &Layer, axis: usize, cells: Cells<S>, out: &mut [U32s<S>]) {
    outline!(simd, {
        let steps = (-(out.len() as i32 / 2)..).zip(out);
        if is_near(layer, axis, cells) {
            for (step, hash) in steps {
                *hash = layer.near_axes[axis].hash::<S>(cells.low.cast_signed() + step);
            }
        } else {
            for (step, hash) in steps {
                *hash = layer.axis_hash(axis, layer.rulers[axis].wrapped_lanes(cells.offset(step.into())));
            }
        }
    });
}
