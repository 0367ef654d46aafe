//! How much one job may make.

use super::error::{Result, refuse};

/// The longest side of an output.
pub const SIDE: usize = 1 << 20;

/// The most samples in one output: 65537 squared fits, and so does 2048 cubed.
pub const SAMPLES: u128 = 1 << 33;

/// The most frames in a film.
pub const FRAMES: u32 = 100_000;

/// The product of some sides, which cannot overflow for three that are within [`SIDE`].
pub fn samples(sides: &[usize]) -> u128 {
    sides.iter().map(|&side| side as u128).product()
}

/// Checks the sides that an `option` gives, so that no later arithmetic overflows or divides by 0.
pub(crate) fn check_sides(option: &str, sides: &[usize]) -> Result<()> {
    if sides.contains(&0) {
        refuse!("each side of `{option}` is at least 1, not 0");
    }
    if let Some(side) = sides.iter().find(|&&side| side > SIDE) {
        refuse!("each side of `{option}` is from 1 to the limit of {SIDE}, not {side}");
    }
    if samples(sides) > SAMPLES {
        refuse!("`{option}` is past the limit of {SAMPLES} samples; make it in tiles");
    }
    Ok(())
}
