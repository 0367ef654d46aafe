//! The random slope or height at a corner of a lattice.
//!
//! A corner is one of the [`sides`](crate::noise::locate::AxisPosition::sides) from each axis. Those sides are
//! *joined* into one number, which gives an index, and the index then gives the slope or height.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4};

use super::formula::Basis;
use crate::hash::{finish, mix};
use crate::lookup::{lookup_16, lookup_32, permute};
use crate::simd::{F32s, U32s};

/// The cosines of 11.25°, 33.75°, 56.25° and 78.75°.
const A: f32 = 0.98078525;
const B: f32 = 0.8314696;
const C: f32 = 0.55557024;
const D: f32 = 0.19509032;

/// The x and y of 16 evenly spread unit vectors. None lies along an axis, which would leave
/// straight flat stretches along the sides of cells.
const DIRECTIONS: [[f32; 16]; 2] = [
    [A, B, C, D, -D, -C, -B, -A, -A, -B, -C, -D, D, C, B, A],
    [D, C, B, A, A, B, C, D, -D, -C, -B, -A, -A, -B, -C, -D],
];

/// The x, y and z of the middles of a cube's 12 edges. The last four items are padding.
const EDGES: [[f32; 16]; 3] = [
    [1., -1., 1., -1., 1., -1., 1., -1., 0., 0., 0., 0., 0., 0., 0., 0.],
    [1., 1., -1., -1., 0., 0., 0., 0., 1., -1., 1., -1., 0., 0., 0., 0.],
    [0., 0., 0., 0., 1., 1., -1., -1., 1., 1., -1., -1., 0., 0., 0., 0.],
];

/// The x, y and z of a corner's slope. Value noise has the corner's height in the first place instead.
pub(crate) type CornerValue<S> = [F32s<S>; 3];

/// Where the values of corners come from.
pub(crate) trait CornerSource {
    /// Combines the sides of two axes. Joining 0 with a side gives that side.
    fn join<S: Simd>(first: U32s<S>, second: U32s<S>) -> U32s<S>;

    /// The index of the corner whose sides were joined.
    fn index<S: Simd>(joined: U32s<S>) -> U32s<S>;

    fn read<S: Simd>(&self, index: U32s<S>) -> CornerValue<S>;
}

/// The usual source, in which the sides are axis hashes and each sample hashes its own corners. They have a slope if
/// `SLOPED`, and otherwise a height.
#[derive(Default)]
pub(crate) struct HashedCorners<const DIMS: usize, const SLOPED: bool>;

impl<const DIMS: usize, const SLOPED: bool> CornerSource for HashedCorners<DIMS, SLOPED> {
    #[inline(always)]
    fn join<S: Simd>(first: U32s<S>, second: U32s<S>) -> U32s<S> {
        first ^ second
    }

    #[inline(always)]
    fn index<S: Simd>(joined: U32s<S>) -> U32s<S> {
        // A slope uses only the high half of the hash, and the last step of `finish` would not change that.
        if const { !SLOPED } {
            finish::<S>(joined)
        } else if const { DIMS == 2 } {
            mix(joined) >> 28
        } else {
            ((mix(joined) >> 16) * 12) >> 16
        }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, index: U32s<S>) -> CornerValue<S> {
        let simd = index.token();
        let zero = F32s::<S>::splat(simd, 0.0);
        if const { !SLOPED } {
            [index.cast_signed().to_float::<F32s<S>>() * (1.0 / 2147483648.0), zero, zero]
        } else if const { DIMS == 2 && F32s::<S>::LEN == 8 } {
            // One shuffle reads eight directions, and the other eight are their opposites.
            let sign = (index >> 3) << 31;
            let x = permute(simd, F32s::<S>::from_slice(simd, &DIRECTIONS[0][..8]).to_bits(), index);
            let y = permute(simd, F32s::<S>::from_slice(simd, &DIRECTIONS[1][..8]).to_bits(), index);
            [(x ^ sign).bitcast(), (y ^ sign).bitcast(), zero]
        } else if const { DIMS == 2 } {
            [lookup_16(simd, &DIRECTIONS[0], index), lookup_16(simd, &DIRECTIONS[1], index), zero]
        } else {
            [
                lookup_16(simd, &EDGES[0], index),
                lookup_16(simd, &EDGES[1], index),
                lookup_16(simd, &EDGES[2], index),
            ]
        }
    }
}

/// The values of up to `LEN` corners in a small box, hashed once for all the samples in it. `LEN` is 16 or 32.
///
/// The sides of a position are then no hashes. They are each axis's part of an index into the table.
#[repr(C, align(64))]
pub(crate) struct CornerTable<const LEN: usize> {
    parts: [[f32; 32]; 3],
}

impl<const LEN: usize> CornerTable<LEN> {
    pub(crate) const EMPTY: Self = Self { parts: [[0.0; 32]; 3] };

    /// Sets a vector of corners from index `start` on, given the xor of their axis hashes.
    #[inline(always)]
    pub(crate) fn set<S: Simd, B: Basis>(&mut self, start: usize, joined: U32s<S>) {
        let value = B::Hashed::default().read::<S>(B::Hashed::index::<S>(joined));
        for (part, table) in value.into_iter().zip(&mut self.parts).take(B::DIMS) {
            part.store_slice(&mut table[start..][..F32s::<S>::LEN]);
        }
    }
}

impl<const LEN: usize> CornerSource for CornerTable<LEN> {
    #[inline(always)]
    fn join<S: Simd>(first: U32s<S>, second: U32s<S>) -> U32s<S> {
        first + second
    }

    #[inline(always)]
    fn index<S: Simd>(joined: U32s<S>) -> U32s<S> {
        joined
    }

    /// The compiler drops the parts that a basis does not use.
    #[inline(always)]
    fn read<S: Simd>(&self, index: U32s<S>) -> CornerValue<S> {
        let simd = index.token();
        let mut value = [F32s::<S>::splat(simd, 0.0); 3];
        for (part, table) in value.iter_mut().zip(&self.parts) {
            *part = if const { LEN == 16 } {
                lookup_16(simd, &table.as_chunks().0[0], index)
            } else {
                lookup_32(simd, table, index)
            };
        }
        value
    }
}

/// The x and y of the slopes of four corners in the plane, given the xor of their axis hashes.
#[inline(always)]
pub(crate) fn four_slopes<S: Simd>(simd: S, joined: u32x4<S>) -> [f32x4<S>; 2] {
    let index = U32s::<S>::block_splat(mix(joined) >> 28);
    let x = lookup_16(simd, &DIRECTIONS[0], index);
    let y = lookup_16(simd, &DIRECTIONS[1], index);
    [f32x4::from_slice(simd, &x.as_slice()[..4]), f32x4::from_slice(simd, &y.as_slice()[..4])]
}

/// A corner's height, from -1 to 1, given the xor of its axis hashes.
#[inline(always)]
pub(crate) fn random_height<S: Simd>(joined: U32s<S>) -> F32s<S> {
    HashedCorners::<2, false>.read::<S>(HashedCorners::<2, false>::index::<S>(joined))[0]
}
