//! What every kind of noise provides.

use fearless_simd::prelude::*;

use crate::hash::Kind;
use crate::noise::locate::AxisPosition;
use crate::simd::F32s;

/// One kind of noise in one number of dimensions.
///
/// Positions and gradients are arrays of x, y and z. In 2D the third item is ignored.
pub(crate) trait Basis {
    /// Keeps its random numbers apart from those of other generators.
    const KIND: Kind;
    const DIMS: usize;

    /// Each lattice coordinate is its own world axis plus this much of the sum of all the axes. It is 0
    /// for square cells.
    const SKEW: f64;

    /// The greatest value that any choice of corners gives, rounded up.
    const PEAK: f64;

    /// The noise times `amplitude`.
    fn value<S: Simd>(simd: S, position: &[AxisPosition<S>; 3], amplitude: f32) -> F32s<S>;

    /// The gradient of the noise, as its change per cell.
    fn gradient<S: Simd>(simd: S, position: &[AxisPosition<S>; 3]) -> [F32s<S>; 3];
}
