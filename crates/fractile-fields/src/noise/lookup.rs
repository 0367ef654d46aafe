//! Small tables held in registers, and the random slopes that are drawn from them.

use fearless_simd::prelude::*;

use crate::hash::finish;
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
    let hash = finish::<S>(joined);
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

#[inline(always)]
fn lookup<S: Simd>(simd: S, table: &[f32; 16], index: U32s<S>) -> F32s<S> {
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
