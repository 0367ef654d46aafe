//! Checks a noise's arguments, and lays out its octaves.

use super::basis::{Basis, Octave};
use super::cubic::{Perlin, Value};
use super::simplex::Simplex;
use super::{Family, Noise, Style, point};
use crate::hash::{Key, Kind};
use crate::lattice::check_size;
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

impl NoiseBuilder {
    pub(super) fn new(family: Family, size: f64) -> Self {
        let (seed, style, period) = Default::default();
        Self {
            family,
            size,
            seed,
            octaves: Detail::Fixed(1),
            hurst: 1.0,
            lacunarity: 2.0,
            style,
            dims: 2,
            period,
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
        let Self { family, dims, style, lacunarity, .. } = self;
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

        let (kind, peak, skew) = with_basis!(self, B => (B::KIND, B::PEAK, B::SKEW));
        let count = self.count()?;
        let gain = Binary::Pow.apply(lacunarity, -self.hurst);
        let total: f64 = powers(gain).take(count).sum();
        let octaves = (0..count as u32).zip(powers(lacunarity).zip(powers(gain))).map(
            |(layer, (refinement, weight))| {
                let share = weight / total * HEADROOM;
                // Shares too small to matter would only make slow subnormal numbers.
                let share = if share < 1e-20 { 0.0 } else { share };
                let stretch = if style == Style::Plain { 1.0 } else { 2.0 };
                let heights = [share, share * stretch / peak].map(|height| height as f32);
                Octave::new(self.key(kind, layer), self.size, refinement, skew, wraps, heights)
            },
        );
        let (stops_at_pixel, is_endless) = (self.octaves == Detail::Auto, wraps == [None; 3]);
        let answer = with_basis!(self, B => point::answer::<B>(is_endless, count, style));
        Ok(Noise {
            family,
            dims,
            style,
            octaves: octaves.collect(),
            stops_at_pixel,
            wraps,
            is_endless,
            answer,
        })
    }

    /// A 3D noise is not an extrusion of the 2D one, so they share nothing.
    fn key(&self, kind: Kind, octave: u32) -> Key {
        Key::new(self.seed, kind, (self.dims - 2) << 16 | octave)
    }

    fn count(&self) -> Result<usize, Error> {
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

fn powers(base: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), move |power| Some(power * base))
}
