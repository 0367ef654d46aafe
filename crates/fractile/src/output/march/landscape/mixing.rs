//! Small curves for mixing colours. They use only arithmetic that has the same bits on every platform.

use crate::data::vector::Vector;

#[inline]
pub(super) fn mix(from: Vector, to: Vector, share: f64) -> Vector {
    from + (to - from) * share
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline]
pub(super) fn smoothstep(low: f64, high: f64, value: f64) -> f64 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Close to `exp(-amount)` for an amount of 0 or more, and much quicker.
#[inline]
pub(super) fn decay(amount: f64) -> f64 {
    1.0 / (1.0 + amount * (1.0 + amount * (0.5 + amount * 0.25)))
}

/// The product of each channel, as when light falls on a colour.
#[inline]
pub(super) fn tint(light: Vector, colour: Vector) -> Vector {
    light.zip(colour, |light, colour| light * colour)
}
