//! What every kind of noise provides.

use fearless_simd::prelude::*;

use super::corner::CornerSource;
use crate::hash::Kind;
use crate::noise::locate::AxisPosition;
use crate::simd::F32s;

/// One kind of noise in one number of dimensions.
///
/// Positions and gradients are arrays of x, y and z. In 2D the third item is ignored.
///
/// A value is computed in two stages, [`find_corners`](Self::find_corners) and [`blend`](Self::blend), so that a loop
/// can be [`pipelined`](crate::simd::pipelined).
pub(crate) trait Basis {
    /// Keeps its random numbers apart from those of other generators.
    const KIND: Kind;
    const DIMS: usize;

    /// Each lattice coordinate is its own world axis plus this much of the sum of all the axes. It is 0
    /// for square cells.
    const SKEW: f64;

    /// The greatest value that any choice of corners gives, rounded up.
    const PEAK: f64;

    /// The source of its corners, for positions whose sides are axis hashes.
    type Hashed: CornerSource + Default;

    /// The indices of the corners around a vector of samples, and all else that needs no corner's value.
    type Corners<S: Simd>: Copy;

    fn find_corners<S: Simd, T: CornerSource>(
        simd: S,
        position: &[AxisPosition<S>; 3],
        amplitude: f32,
    ) -> Self::Corners<S>;

    /// The noise times `amplitude`, which must be the same in both stages.
    fn blend<S: Simd, T: CornerSource>(source: &T, corners: Self::Corners<S>, amplitude: f32) -> F32s<S>;

    /// Both stages, with hashed corners.
    #[inline(always)]
    fn value<S: Simd>(simd: S, position: &[AxisPosition<S>; 3], amplitude: f32) -> F32s<S> {
        let corners = Self::find_corners::<S, Self::Hashed>(simd, position, amplitude);
        Self::blend::<S, _>(&Self::Hashed::default(), corners, amplitude)
    }

    /// The gradient of the noise, as its change per cell.
    fn gradient<S: Simd>(simd: S, position: &[AxisPosition<S>; 3]) -> [F32s<S>; 3];
}
