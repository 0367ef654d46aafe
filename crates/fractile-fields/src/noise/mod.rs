//! Perlin, simplex and value noise, summed over octaves.

/// Runs `$body` with `$basis` as the type of `$noise`'s basis.
macro_rules! with_basis {
    ($noise:expr, $basis:ident => $body:expr) => {
        with_basis!(@match $noise, $basis, $body,
            (Perlin, 2) Perlin<2>, (Perlin, _) Perlin<3>, (Value, 2) Value<2>, (Value, _) Value<3>,
            (Simplex, 2) Simplex<2>, (Simplex, _) Simplex<3>)
    };
    (@match $noise:expr, $basis:ident, $body:expr, $(($family:ident, $dims:pat) $type:ty),*) => {
        match ($noise.family, $noise.dims) {
            $((Family::$family, $dims) => {
                type $basis = $type;
                $body
            })*
        }
    };
}

mod basis;
mod batch;
mod builder;
mod cubic;
mod gradient;
mod lookup;
mod nearby;
mod patch;
mod place;
mod point;
mod scratch;
mod simplex;
mod skewed;
mod slope;
mod tile;

pub use builder::NoiseBuilder;
pub use gradient::NoiseGradient;

use self::basis::{Basis, Octave};
use self::cubic::{Perlin, Value};
use self::scratch::Scratch;
use self::simplex::Simplex;
use crate::generator::{Axes, Kernel};
use crate::lattice::Wrap;
use crate::plan::{LayerPlan, Plan, lengths};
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
    family: Family,
    dims: u32,
    style: Style,
    octaves: Box<[Octave]>,
    stops_at_pixel: bool,
    wraps: [Option<Wrap>; 3],
    is_endless: bool,
    answer: point::Answer,
}

/// How each octave `n` of a [`Noise`] is shaped before it is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// `n`: rolling hills.
    #[default]
    Plain,
    /// `1 - 2|n|`: sharp crests, like mountain ridges.
    Ridged,
    /// `2|n| - 1`: rounded lumps with sharp folds between them, like cumulus.
    Billow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Perlin,
    Simplex,
    Value,
}

impl Noise {
    /// The most octaves there can be. The finest cell is never smaller than `size / 2^31`, so that
    /// two thousand million coarse cells either side of the origin keep their indices.
    pub const MAX_OCTAVES: u32 = 32;

    /// Gradient noise on square cells `size` wide (Perlin 2002).
    ///
    /// Each corner has a random slope: one of 16 directions that avoid the axes in 2D, or of a
    /// cube's 12 edges in 3D. The fade `6t⁵ - 15t⁴ + 10t³` blends them, so slope and curvature are
    /// continuous. One octave has a standard deviation of 0.31 in 2D and 0.26 in 3D. It is 0 at
    /// every corner, and its features lean slightly towards the axes.
    pub fn perlin(size: f64) -> NoiseBuilder {
        NoiseBuilder::new(Family::Perlin, size)
    }

    /// Gradient noise on triangles or tetrahedra (Perlin 2001), whose edges are about `0.82 * size`.
    ///
    /// Each corner adds `(0.5 - r²)⁴` times its random slope. It looks finer and bolder than Perlin
    /// noise of the same size, and does not favour the axes. One octave has a standard deviation of
    /// 0.54 in 2D and 0.39 in 3D. It cannot have a period.
    pub fn simplex(size: f64) -> NoiseBuilder {
        NoiseBuilder::new(Family::Simplex, size)
    }

    /// Random heights at the corners of square cells `size` wide, blended as in [`Self::perlin`].
    ///
    /// It is the fastest, but its cells show. One octave has a standard deviation of 0.45 in 2D and
    /// 0.40 in 3D.
    pub fn value(size: f64) -> NoiseBuilder {
        NoiseBuilder::new(Family::Value, size)
    }

    /// What its shader is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> Plan {
        let layer = |octave: &Octave| {
            LayerPlan::new(&octave.key, octave.periods, octave.size, [octave.share, octave.amplitude])
        };
        Plan {
            skew: with_basis!(self, B => B::SKEW),
            dims: self.dims as usize,
            layers: self.octaves.iter().map(layer).collect(),
            stops_at_pixel: self.stops_at_pixel,
            periods: lengths(self.wraps),
        }
    }

    /// The octaves that a sample of this step has. There is always one.
    #[inline]
    fn octaves_for(&self, pixel: f64) -> &[Octave] {
        if self.stops_at_pixel
            && let Some(last) = self.octaves.iter().position(|octave| octave.size <= pixel.abs())
        {
            return &self.octaves[..=last];
        }
        &self.octaves
    }
}

impl Kernel for Noise {
    type Sample = f32;

    #[inline]
    fn one(&self, point: Point) -> f32 {
        (self.answer)(self, &point)
    }

    fn scattered(&self, points: Points<'_>, out: &mut [f32]) {
        Scratch::with(|scratch| with_basis!(self, B => batch::scattered::<B>(self, points, out, scratch)));
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f32], stride: usize) {
        Scratch::with(|scratch| with_basis!(self, B => tile::block::<B>(self, axes, out, stride, scratch)));
    }
}

/// Makes every NaN the one NaN.
fn canonical(samples: &mut [f32]) {
    for sample in samples {
        let is_nan = sample.abs().to_bits() > f32::INFINITY.to_bits();
        *sample = f32::from_bits(if is_nan { f32::NAN.to_bits() } else { sample.to_bits() });
    }
}

#[cfg(test)]
mod tests;
