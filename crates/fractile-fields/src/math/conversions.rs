//! Converting planes of f64 to the types that samples are stored in, and back.

use fearless_simd::prelude::*;

use super::exact::TWO_52;
use crate::simd::{F32s, F64s, U32s, high_words};

/// Rounds `values` into `out`. Processors disagree on a NaN's sign and payload, so all become one.
pub fn narrow(values: &[f64], out: &mut [f32]) {
    dispatch!(_simd => for (out, &value) in out.iter_mut().zip(values) {
        *out = if value.is_nan() { f32::NAN } else { value as f32 };
    });
}

/// Rounds `values` down into `out`, as the cast `as u8` does.
pub fn narrow_to_u8(values: &[f64], out: &mut [u8]) {
    dispatch!(_simd => for (out, &value) in out.iter_mut().zip(values) {
        *out = low_bits(floor_within(value, u8::MAX.into())) as u8;
    });
}

/// Rounds `values` down into `out`, as the cast `as u16` does.
pub fn narrow_to_u16(values: &[f64], out: &mut [u16]) {
    dispatch!(_simd => for (out, &value) in out.iter_mut().zip(values) {
        *out = low_bits(floor_within(value, u16::MAX.into())) as u16;
    });
}

/// Packs planes of red, green, blue and alpha into pixels. Each byte is `(channel * 255.0 + 0.5) as u8`. With an empty
/// alpha, the pixels are opaque.
pub fn narrow_to_rgba8(channels: [&[f64]; 4], out: &mut [[u8; 4]]) {
    dispatch!(simd => pack_pixels(simd, channels, out));
}

#[inline(always)]
fn pack_pixels<S: Simd>(simd: S, [red, green, blue, alpha]: [&[f64]; 4], out: &mut [[u8; 4]]) {
    let (count, lanes) = (out.len(), U32s::<S>::LEN);
    let [red, green, blue] = [&red[..count], &green[..count], &blue[..count]];
    if count < lanes {
        for (index, out) in out.iter_mut().enumerate() {
            *out = [red, green, blue, alpha]
                .map(|channel| (channel.get(index).unwrap_or(&1.0) * 255.0 + 0.5) as u8);
        }
        return;
    }
    for start in (0..count).step_by(lanes) {
        // The last vector overlaps the one before it, which is quicker than taking the rest one by one.
        let start = start.min(count - lanes);
        let alpha = if alpha.is_empty() { U32s::<S>::splat(simd, 255) } else { bytes(simd, alpha, start) };
        let pixels = bytes(simd, red, start)
            | bytes(simd, green, start) << 8
            | bytes(simd, blue, start) << 16
            | alpha << 24;
        for (out, pixel) in out[start..start + lanes].iter_mut().zip(pixels.as_slice()) {
            *out = pixel.to_le_bytes();
        }
    }
}

/// The bytes of a vector of one channel.
///
/// The high word of an f64 has the sign, the exponent and 20 more bits, which is enough to round it down to a byte. A
/// vector holds twice as many of those, so all further steps are done on them.
#[inline(always)]
fn bytes<S: Simd>(simd: S, channel: &[f64], start: usize) -> U32s<S> {
    /// Adding this makes the high word of every NaN negative or tiny, and leaves all numbers in order.
    const PAST_NAN: i32 = 1 << 19;
    /// The high word of the f64 that has the bits of zero as an f32, in which the exponent is 3 bits further left.
    const SINGLE_ZERO: i32 = (1023 - 127) << 20;
    let high_word = |number: f64| (number.to_bits() >> 32) as i32 + PAST_NAN;

    let (first, second) = channel[start..][..U32s::<S>::LEN].split_at(F64s::<S>::LEN);
    let first = F64s::<S>::from_slice(simd, first) * 255.0 + 0.5;
    let second = F64s::<S>::from_slice(simd, second) * 255.0 + 0.5;
    let words = high_words::<S>(first.to_bits(), second.to_bits()).cast_signed() + PAST_NAN;
    let held = words.max(high_word(0.5)).min(high_word(255.0));
    ((held - (PAST_NAN + SINGLE_ZERO)) << 3).bitcast::<F32s<S>>().to_int::<S::i32s>().cast_unsigned()
}

/// `value`, held from 0 to `most` and rounded down. NaN gives 0.
#[inline(always)]
fn floor_within(value: f64, most: f64) -> f64 {
    let value = if value > 0.0 { value } else { 0.0 };
    (if value < most { value } else { most }).floor()
}

/// A word whose low bits are this whole number. Unlike a saturating cast, it is vectorised.
#[inline(always)]
fn low_bits(whole: f64) -> u64 {
    (whole + TWO_52).to_bits()
}

/// Copies `values` into `out`, with one NaN as [`narrow`] has.
pub fn widen(values: &[f32], out: &mut [f64]) {
    dispatch!(_simd => for (out, &value) in out.iter_mut().zip(values) {
        *out = widen_one(value);
    });
}

/// [`widen`] for one number.
#[inline(always)]
pub fn widen_one(value: f32) -> f64 {
    if value.is_nan() { f64::NAN } else { value.into() }
}

#[cfg(test)]
mod tests {
    use super::narrow_to_rgba8;

    #[test]
    fn a_channel_rounds_half_up_to_a_byte() {
        let halves = (-4..520).map(|half| f64::from(half) / 510.0);
        let near = halves.flat_map(|value| [value.next_down(), value, value.next_up()]);
        let values: Vec<f64> = near
            .chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 1e300, -f64::NAN, f64::MAX, -1e-300])
            .collect();
        let mut pixels = vec![[0; 4]; values.len()];
        narrow_to_rgba8([&values; 4], &mut pixels);
        for (value, pixel) in values.into_iter().zip(pixels) {
            assert_eq!(pixel, [(value * 255.0 + 0.5) as u8; 4], "{value}");
        }
    }
}
