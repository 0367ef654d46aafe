//! A sample that has no cell is NaN, and processors disagree on the sign and payload that it gets.

/// Gives every NaN among the samples the bits of [`f32::NAN`].
pub(super) fn unify_nans(samples: &mut [f32]) {
    for sample in samples {
        // This works on the bits, because the compiler may treat one NaN as being as good as another.
        let is_nan = sample.abs().to_bits() > f32::INFINITY.to_bits();
        *sample = f32::from_bits(if is_nan { f32::NAN.to_bits() } else { sample.to_bits() });
    }
}
