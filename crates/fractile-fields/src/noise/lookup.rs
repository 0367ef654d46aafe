//! Small tables held in registers, and the random slopes that are drawn from them.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4};

use crate::hash::mix;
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

/// The x, y and z of the middles of a cube's 12 edges, and padding.
const EDGES: [[f32; 16]; 3] = [
    [1., -1., 1., -1., 1., -1., 1., -1., 0., 0., 0., 0., 0., 0., 0., 0.],
    [1., 1., -1., -1., 0., 0., 0., 0., 1., -1., 1., -1., 0., 0., 0., 0.],
    [0., 0., 0., 0., 1., 1., -1., -1., 1., 1., -1., -1., 0., 0., 0., 0.],
];

/// The slope at the corner whose axis hashes are `joined`.
#[inline(always)]
pub(super) fn random_slope<S: Simd>(simd: S, dims: usize, joined: U32s<S>) -> [F32s<S>; 3] {
    // Only the high half is used, which finishing would not change.
    let hash = mix(joined);
    if dims == 2 {
        let index = hash >> 28;
        [
            lookup(simd, &DIRECTIONS[0], index),
            lookup(simd, &DIRECTIONS[1], index),
            F32s::<S>::splat(simd, 0.0),
        ]
    } else {
        let index = ((hash >> 16) * 12) >> 16;
        [lookup(simd, &EDGES[0], index), lookup(simd, &EDGES[1], index), lookup(simd, &EDGES[2], index)]
    }
}

/// [`random_slope`] for four corners in the plane.
#[inline(always)]
pub(super) fn four_slopes<S: Simd>(simd: S, joined: u32x4<S>) -> [f32x4<S>; 2] {
    let index = U32s::<S>::block_splat(mix(joined) >> 28);
    let (x, y) = (lookup(simd, &DIRECTIONS[0], index), lookup(simd, &DIRECTIONS[1], index));
    [f32x4::from_slice(simd, &x.as_slice()[..4]), f32x4::from_slice(simd, &y.as_slice()[..4])]
}

#[inline(always)]
pub(super) fn lookup<S: Simd>(simd: S, table: &[f32; 16], index: U32s<S>) -> F32s<S> {
    let lanes = F32s::<S>::LEN;
    if lanes < 8 {
        return F32s::<S>::from_fn(
            simd,
            #[inline(always)]
            |lane| table[index[lane] as usize % 16],
        );
    }
    let first = permute(simd, F32s::<S>::from_slice(simd, &table[..lanes]).to_bits(), index);
    if lanes == 16 {
        return first.bitcast();
    }
    let second = permute(simd, F32s::<S>::from_slice(simd, &table[lanes..]).to_bits(), index);
    index.cast_signed().simd_lt(8).select(first, second).bitcast()
}

/// [`lookup`] in a table twice as long, which AVX-512 does as quickly.
#[inline(always)]
pub(super) fn long_lookup<S: Simd>(simd: S, table: &[f32; 32], index: U32s<S>) -> F32s<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(level) = simd.level().as_avx512().filter(|_| U32s::<S>::LEN == 16) {
        use std::arch::x86_64::{__m512, __m512i, _mm512_permutex2var_ps};

        use fearless_simd::{f32x16, kernel, u32x16};

        kernel!(
            #[inline(always)]
            fn pick(_simd: Avx512, first: __m512, second: __m512, index: __m512i) -> __m512 {
                _mm512_permutex2var_ps(first, index, second)
            }
        );
        let (first, second) =
            (f32x16::from_slice(level, &table[..16]), f32x16::from_slice(level, &table[16..]));
        let picked =
            pick(level, first.into(), second.into(), u32x16::from_slice(level, index.as_slice()).into());
        return F32s::<S>::from_slice(simd, f32x16::simd_from(level, picked).as_slice());
    }
    F32s::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| table[index[lane] as usize % 32],
    )
}

/// The lane of `table` that each lane of `index` names, modulo the number of lanes.
#[inline(always)]
pub(super) fn permute<S: Simd>(simd: S, table: U32s<S>, index: U32s<S>) -> U32s<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m256i, __m512i, _mm256_permutevar8x32_epi32, _mm512_permutexvar_epi32};

        use fearless_simd::{kernel, u32x8, u32x16};

        kernel!(
            #[inline(always)]
            fn sixteen(_simd: Avx512, table: __m512i, index: __m512i) -> __m512i {
                _mm512_permutexvar_epi32(index, table)
            }
        );
        kernel!(
            #[inline(always)]
            fn eight(_simd: Avx2, table: __m256i, index: __m256i) -> __m256i {
                _mm256_permutevar8x32_epi32(table, index)
            }
        );
        macro_rules! permute_on {
            ($level:expr, $lanes:ident, $instruction:ident) => {
                if let Some(level) = $level {
                    let table = $lanes::from_slice(level, table.as_slice()).into();
                    let index = $lanes::from_slice(level, index.as_slice()).into();
                    let picked = $lanes::simd_from(level, $instruction(level, table, index));
                    return U32s::<S>::from_slice(simd, picked.as_slice());
                }
            };
        }
        match U32s::<S>::LEN {
            16 => permute_on!(simd.level().as_avx512(), u32x16, sixteen),
            8 => permute_on!(simd.level().as_avx2(), u32x8, eight),
            _ => {}
        }
    }
    if cfg!(target_endian = "little") && !simd.level().is_fallback() {
        let bytes = (index & (U32s::<S>::LEN as u32 - 1)) * 0x0404_0404 + 0x0302_0100;
        return table.swizzle_dyn(bytes.to_bytes());
    }
    U32s::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| table[index[lane] as usize % U32s::<S>::LEN],
    )
}
