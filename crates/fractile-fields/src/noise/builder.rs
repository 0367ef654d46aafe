//! Checks a noise's arguments, and lays out its octaves.

use super::basis::Basis;
use super::family::{Family, with_basis};
use super::generator::Noise;
use super::octave::Octave;
use super::octave_sum::OctaveSum;
use super::spacetime::{self, SpacetimeNoise};
use super::style::Style;
use crate::hash::Key;
use crate::lattice::{Wrap, check_size};
use crate::math::Binary;
use crate::{Detail, Error, Period, Seed};

/// How many times finer than the first an octave may be.
const MAX_REFINEMENT: f64 = (1_u64 << (Noise::MAX_OCTAVES - 1)) as f64;

/// Leaves room below 1 for the f32 rounding of every octave.
const HEADROOM: f64 = 1.0 - 1.0 / 65536.0;

/// The arguments of a [`Noise`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct NoiseBuilder {
    family: Family,
    size: f64,
    seed: Seed,
    octaves: Detail,
    hurst: f64,
    lacunarity: f64,
    style: Style,
    dims: u32,
    period: Period,
}

impl Noise {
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
}

impl NoiseBuilder {
    fn new(family: Family, size: f64) -> Self {
        Self {
            family,
            size,
            seed: Seed::default(),
            octaves: Detail::Fixed(1),
            hurst: 1.0,
            lacunarity: 2.0,
            style: Style::Plain,
            dims: 2,
            period: Period::default(),
        }
    }

    /// Chooses the world and the field. The default is 0.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// How many ever finer layers are added: from 1, the default, to [`Noise::MAX_OCTAVES`].
    ///
    /// [`Detail::Auto`] divides by the sum of all the octaves there could be, so zooming in adds
    /// detail and rescales nothing.
    pub fn octaves(self, octaves: impl Into<Detail>) -> Self {
        Self { octaves: octaves.into(), ..self }
    }

    /// How quickly octaves fade, from 0 (not at all: rough) to 4 (smooth). At the default, 1, an
    /// octave's height is in proportion to its size.
    pub fn hurst(self, hurst: f64) -> Self {
        Self { hurst, ..self }
    }

    /// How many times finer each octave is than the last, from 1 to 16. The default is 2.
    pub fn lacunarity(self, lacunarity: f64) -> Self {
        Self { lacunarity, ..self }
    }

    /// Folds each octave into ridges or billows. The default is [`Style::Plain`].
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// 2, the default, ignores z; 3 fills space.
    pub fn dims(self, dims: u32) -> Self {
        Self { dims, ..self }
    }

    /// Makes Perlin or value noise tile. The lacunarity must be a whole number.
    pub fn period(self, period: impl Into<Period>) -> Self {
        Self { period: period.into(), ..self }
    }

    /// The noise.
    ///
    /// # Errors
    /// If an argument is outside its range, or the finest octave would be more than 2^31 times
    /// finer than the first.
    pub fn build(self) -> Result<Noise, Error> {
        // A 3D noise is not an extrusion of the 2D one, so their keys differ.
        let key_set = self.dims.saturating_sub(2);
        Ok(Noise::new(self.octave_sum(key_set, with_basis!(self, B => B::PEAK))?))
    }

    /// The noise in four dimensions, whatever its `dims`. It repeats along t unless `time_period` is 0.
    #[doc(hidden)]
    pub fn build_in_spacetime(self, time_period: f64) -> Result<SpacetimeNoise, Error> {
        let (solid, peak) = (self.dims(3), spacetime::peak(self.family));
        let space = solid.octave_sum(2, peak)?;
        let time = solid.period([time_period, 0.0]).octave_sum(3, peak)?;
        Ok(SpacetimeNoise { space, time })
    }

    /// Octaves with different `key_set`s are unrelated. `peak` is the greatest value of the basis.
    fn octave_sum(&self, key_set: u32, peak: f64) -> Result<OctaveSum, Error> {
        let &Self { family, dims, style, lacunarity, .. } = self;
        check_size(self.size)?;
        Error::check_range("hurst", self.hurst, 0.0, 4.0)?;
        Error::check_range("lacunarity", lacunarity, 1.0, 16.0)?;
        if !matches!(dims, 2 | 3) {
            return Err(Error::argument("dims", format!("must be 2 or 3, not {dims}")));
        }
        if self.period != Period::default() {
            if family == Family::Simplex {
                return Err(Error::argument("period", "needs square cells: use Perlin or value noise"));
            }
            if lacunarity.fract() != 0.0 {
                let problem = format!("must be a whole number where there is a `period`, not {lacunarity}");
                return Err(Error::argument("lacunarity", problem));
            }
        }
        let mut wraps = self.period.wraps(self.size)?;
        wraps[dims as usize..].fill(None);

        Ok(OctaveSum {
            family,
            dims,
            style,
            octaves: self.lay_out_octaves(wraps, key_set, peak)?,
            stops_at_pixel: self.octaves == Detail::Auto,
            wraps,
            is_endless: wraps == [None; 3],
        })
    }

    /// Makes the octaves, and divides the range -1..1 among them.
    fn lay_out_octaves(
        &self,
        wraps: [Option<Wrap>; 3],
        key_set: u32,
        peak: f64,
    ) -> Result<Box<[Octave]>, Error> {
        let kind = with_basis!(self, B => B::KIND);
        let count = self.octave_count()?;
        let gain = Binary::Pow.apply(self.lacunarity, -self.hurst);
        let total_weight: f64 = powers(gain).take(count).sum();
        // Taking the absolute value halves an octave's range, so ridges and billows are stretched back.
        let stretch = if self.style == Style::Plain { 1.0 } else { 2.0 };
        let mut octaves = Vec::with_capacity(count);
        for (index, (refinement, weight)) in powers(self.lacunarity).zip(powers(gain)).take(count).enumerate()
        {
            let share = weight / total_weight * HEADROOM;
            // A share that is too small to matter would only make slow subnormal numbers.
            let share = if share < 1e-20 { 0.0 } else { share };
            let amplitude = share * stretch / peak;
            octaves.push(Octave::new(
                Key::new(self.seed, kind, key_set << 16 | index as u32),
                self.size,
                refinement,
                wraps,
                share as f32,
                amplitude as f32,
            ));
        }
        Ok(octaves.into())
    }

    /// How many octaves are laid out. [`Detail::Auto`] takes as many as there can be.
    fn octave_count(&self) -> Result<usize, Error> {
        let refinements = powers(self.lacunarity).take(Noise::MAX_OCTAVES as usize);
        let most = refinements.take_while(|&refinement| refinement <= MAX_REFINEMENT).count();
        match self.octaves {
            Detail::Auto => Ok(most),
            Detail::Fixed(count) if (1..=most).contains(&(count as usize)) => Ok(count as usize),
            Detail::Fixed(count) => {
                let why = if self.lacunarity > 2.0 {
                    format!(" at lacunarity {}", self.lacunarity)
                } else {
                    String::new()
                };
                Err(Error::argument("octaves", format!("must be from 1 to {most}{why}, not {count}")))
            }
        }
    }
}

/// 1, `base`, `base²` and so on.
fn powers(base: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), move |power| Some(power * base))
}
