//! Small tables held in registers.

use fearless_simd::prelude::*;

use crate::simd::{F32s, U32s};

/// The item of `table` that each lane of `index` names.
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
