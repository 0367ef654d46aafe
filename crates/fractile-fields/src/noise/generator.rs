//! The public generator, which hands each request to its path.

use super::basis::Basis;
use super::batch::fill_batch;
use super::family::with_basis;
use super::grid::fill_grid;
use super::octave_sum::OctaveSum;
use super::point::PointPath;
use crate::generator::{Axes, Kernel};
use crate::plan::Plan;
use crate::{Point, Points};

/// Smooth random hills in -1..1: Perlin, simplex or value noise, in one octave or many.
///
/// ```text
/// noise(p) = Σ gain^k · style(basis_k(p · lacunarity^k / size + shift_k)) / Σ gain^k
/// gain     = lacunarity^-hurst
/// ```
///
/// Each octave `k` has its own random lattice and its own random shift, so nothing is special about
/// the origin or whole-number positions. Positions are resolved to 2^-23 of a cell, however far out.
///
/// No sample leaves -1..1, rounding included, and the ends are as near as the basis allows. Most
/// samples lie well inside: see each basis for its standard deviation. Octaves narrow it further, to
/// about 0.6 of that with the default gain.
///
/// ```
/// use fractile_fields::{Generator, Grid, Noise};
///
/// let hills = Noise::perlin(100.0).seed(7).octaves(6).build()?;
/// let grid = Grid::new(64, 64).with_origin([1e9, 0.0]);
/// let mut heights = vec![0.0; grid.len()];
/// hills.grid(&grid, &mut heights)?;
/// assert_eq!(heights[3], hills.point([1e9 + 3.0, 0.0]));
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Noise {
    pub(super) sum: OctaveSum,
    point_path: PointPath,
}

impl Noise {
    /// The most octaves there can be. The finest cell is never smaller than `size / 2^31`, so that
    /// two thousand million coarse cells either side of the origin keep their indices.
    pub const MAX_OCTAVES: u32 = 32;

    pub(super) fn new(sum: OctaveSum) -> Self {
        Self { point_path: PointPath::new(&sum), sum }
    }

    /// What its shader is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> Plan {
        self.sum.plan(with_basis!(self.sum, B => B::SKEW))
    }
}

impl Kernel for Noise {
    type Sample = f32;

    #[inline]
    fn one(&self, point: Point) -> f32 {
        self.point_path.sample(&self.sum, &point)
    }

    fn scattered(&self, points: Points<'_>, out: &mut [f32]) {
        fill_batch(&self.sum, points, out);
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f32], stride: usize) {
        fill_grid(&self.sum, axes, out, stride);
    }
}
