//! The formulas for the new points of one level.
//!
//! Each cell of the coarser lattice gains three points, all hashed from that cell:
//!
//! ```text
//!     o-------+-------o        o  the coarser lattice: the corners
//!     |               |
//!    WEST   CENTRE    +        Centres come first, from the corners.
//!     |               |        The sides may then use both.
//!     o-----SOUTH-----o
//! ```

use fearless_simd::prelude::*;

use super::plane::Neighbourhood;
use crate::hash::{Key, finish};
use crate::lattice::Cells;
use crate::simd::{F32s, U32s};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scheme {
    Midpoint,
    DiamondSquare,
    Brownian,
}

impl Scheme {
    /// How far, in steps of its own level, a point depends on the level before. Kernels take this
    /// as their constant `REACH`, and tell the schemes apart by it.
    pub(super) const fn reach(self) -> usize {
        match self {
            Self::Midpoint => 1,
            Self::DiamondSquare => 2,
            Self::Brownian => 6,
        }
    }
}

const MIDPOINT: usize = Scheme::Midpoint.reach();
const BROWNIAN: usize = Scheme::Brownian.reach();

/// Which new point of a cell: bit 0 is set if it is half a cell east, and bit 1 if half a cell north.
pub(super) const SOUTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const CENTRE: usize = 3;

/// The standard deviation of the sum of four random bytes, times 2^16.
pub(super) const BELL_DEVIATION: f64 = 65536.0 * 147.80054127099805;

#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub(super) key: Key,
    /// Set the three points of a cell apart.
    pub(super) salts: [u32; 3],
    /// What a random number is multiplied by: in the centre or at level 0, and on a side.
    pub(super) amplitudes: [f32; 2],
    /// The kriging weights of `brownian`.
    pub(super) weights: [f32; 3],
    /// The cells in each axis's period.
    pub(super) periods: [Option<i64>; 2],
    /// The cells across a clamped square.
    pub(super) clamped_cells: Option<u32>,
}

/// What a level needs to know of cells along one axis.
#[derive(Clone, Copy)]
pub(super) struct Marks<S: Simd> {
    pub(super) hashes: U32s<S>,
    /// The low words of the indices, which is all that a clamped square has.
    pub(super) indices: U32s<S>,
}

/// The known heights around a vector of cells, whose columns are `STEP` apart in their planes.
#[derive(Clone, Copy)]
pub(super) struct Known<'a, const STEP: usize> {
    pub(super) corners: Neighbourhood<'a>,
    pub(super) centres: Neighbourhood<'a>,
}

impl<const STEP: usize> Known<'_, STEP> {
    /// The height that is `(x, y)` steps of the finer lattice from `POINT`.
    #[inline(always)]
    fn get<S: Simd, const POINT: usize>(self, simd: S, x: isize, y: isize) -> F32s<S> {
        let (x, y) = (x + (POINT & 1) as isize, y + (POINT >> 1) as isize);
        let plane = if x & 1 == 0 { self.corners } else { self.centres };
        plane.get(simd, (x >> 1) * STEP as isize, y >> 1)
    }

    /// The sum of the heights at `(x, y)`, its opposite, and that pair turned a quarter to the left.
    #[inline(always)]
    fn ring<S: Simd, const POINT: usize>(self, simd: S, x: isize, y: isize) -> F32s<S> {
        (self.get::<S, POINT>(simd, x, y) + self.get::<S, POINT>(simd, -x, -y))
            + (self.get::<S, POINT>(simd, -y, x) + self.get::<S, POINT>(simd, y, -x))
    }
}

impl Level {
    #[inline(always)]
    pub(super) fn marks<S: Simd>(&self, axis: usize, cells: Cells<S>) -> Marks<S> {
        Marks { hashes: self.key.wrapped_axis(axis, cells, self.periods[axis]), indices: cells.low }
    }

    /// The heights of level 0.
    #[inline(always)]
    pub(super) fn root<S: Simd, const REACH: usize>(
        &self,
        simd: S,
        corners: Option<[f32; 4]>,
        x: Marks<S>,
        y: Marks<S>,
    ) -> F32s<S> {
        let Some([south_west, south_east, north_west, north_east]) = corners else {
            return random::<S, REACH>(x.hashes ^ y.hashes) * self.amplitudes[0];
        };
        let (east, north) = (x.indices.cast_signed().simd_gt(0), y.indices.cast_signed().simd_gt(0));
        north.select(
            east.select(F32s::<S>::splat(simd, north_east), F32s::<S>::splat(simd, north_west)),
            east.select(F32s::<S>::splat(simd, south_east), F32s::<S>::splat(simd, south_west)),
        )
    }

    /// The height of `POINT` in a vector of cells.
    #[inline(always)]
    pub(super) fn point<S: Simd, const REACH: usize, const POINT: usize, const STEP: usize>(
        &self,
        simd: S,
        known: Known<'_, STEP>,
        x: Marks<S>,
        y: Marks<S>,
    ) -> F32s<S> {
        let joined = x.hashes ^ (y.hashes ^ self.salts[POINT - 1]);
        let offset = random::<S, REACH>(joined) * self.amplitudes[usize::from(POINT != CENTRE)];
        if const { REACH == MIDPOINT && POINT != CENTRE } {
            let (along_x, along_y) = (isize::from(POINT == SOUTH), isize::from(POINT == WEST));
            let ends = known.get::<S, POINT>(simd, along_x, along_y)
                + known.get::<S, POINT>(simd, -along_x, -along_y);
            return ends * 0.5 + offset;
        }
        let inner = known.ring::<S, POINT>(simd, 1, isize::from(POINT == CENTRE));
        if const { REACH == BROWNIAN } {
            let [(a, b), (c, d)] = if POINT == CENTRE { [(3, 1), (3, 3)] } else { [(2, 1), (3, 0)] };
            let sides = known.ring::<S, POINT>(simd, a, b) + known.ring::<S, POINT>(simd, b, a);
            let corners = known.ring::<S, POINT>(simd, c, d);
            // Weights rounded to f32 do not add up to 1, so they are applied to differences only.
            let bend = (sides - (inner + inner)) * self.weights[1] + (corners - inner) * self.weights[2];
            return inner * 0.25 + (bend + offset);
        }
        match self.clamped_cells {
            // Centres outside a clamped square are 0, so a side on its edge sums the other three.
            Some(cells) if POINT == CENTRE => {
                let inside = x.indices.simd_lt(cells) & y.indices.simd_lt(cells);
                inside.select(inner * 0.25 + offset, F32s::<S>::splat(simd, 0.0))
            }
            Some(cells) => {
                let line = if POINT == SOUTH { y.indices } else { x.indices };
                let on_edge = line.simd_eq(0) | line.simd_eq(cells);
                on_edge.select(inner * (1.0 / 3.0), inner * 0.25) + offset
            }
            None => inner * 0.25 + offset,
        }
    }
}

/// A random number with mean 0: uniform in ±2^31, or for `brownian` bell-shaped.
#[inline(always)]
fn random<S: Simd, const REACH: usize>(joined: U32s<S>) -> F32s<S> {
    let mut hash = finish::<S>(joined);
    if const { REACH == BROWNIAN } {
        // The high half becomes the sum of the four bytes. Two of them stay below it, as a fraction.
        let pairs = (hash & 0x00ff_00ff) + ((hash >> 8) & 0x00ff_00ff);
        hash = pairs + (pairs << 16) - ((510 << 16) + 255);
    }
    hash.cast_signed().to_float()
}
