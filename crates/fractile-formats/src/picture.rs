//! Any field as a picture in memory.

use std::io;

use fractile::{Error, Field, FieldKind, Grid, Recipe, Sample};

use crate::{Levels, Losses, Provenance, encode_png};

/// The numbers that black and white stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum GreyRange {
    /// The field's range, or without one the picture's own.
    #[default]
    KnownOrOwn,
    /// The field's range, which it must have. Tiles need this or [`Given`](Self::Given) to match.
    Known,
    /// The least and the greatest finite sample.
    Own,
    /// These two.
    Given(f64, f64),
}

/// What `fractile render` draws of a field: a colour as it is, regions in their palette, and a number in grey.
///
/// ```
/// use fractile::{Grid, Recipe};
/// use fractile_formats::{GreyRange, Picture};
///
/// let slope = Recipe::new("x")?.output()?;
/// let picture = Picture::draw(&slope, &Grid::new(2, 1), 1, GreyRange::Own)?;
/// assert_eq!(picture.into_pixels(), [[0, 0, 0, 255], [255; 4]]);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    field: Field,
    grid: Grid,
    supersample: u32,
    pixels: Pixels,
    losses: Losses,
}

#[derive(Clone, Debug)]
enum Pixels {
    Colours(Vec<[u8; 4]>),
    Heights(Vec<u16>, Levels),
}

impl Picture {
    /// Samples `field` over `grid`, `supersample` times each way in each pixel.
    ///
    /// # Errors
    /// As [`Field::supersampled`] and [`Field::grid`], or if a number has no finite `range`.
    pub fn draw(field: &Field, grid: &Grid, supersample: u32, range: GreyRange) -> Result<Self, Error> {
        let field = field.clone().pictured()?.supersampled(supersample)?;
        let mut losses = Losses::default();
        let pixels = if field.kind() == FieldKind::Colour {
            Pixels::Colours(samples(&field, grid)?)
        } else {
            let values = samples(&field, grid)?;
            let (levels, mut heights) = (range.levels(&field, &values)?, vec![0; values.len()]);
            losses = levels.quantize(&values, &mut heights);
            Pixels::Heights(heights, levels)
        };
        Ok(Self { field, grid: *grid, supersample, pixels, losses })
    }

    /// The samples of a number that had no grey of their own.
    pub fn losses(&self) -> Losses {
        self.losses
    }

    /// Red, green, blue and alpha, north row first.
    pub fn into_pixels(self) -> Vec<[u8; 4]> {
        match self.pixels {
            Pixels::Colours(colours) => colours,
            Pixels::Heights(heights, _) => heights.into_iter().map(Levels::grey).collect(),
        }
    }

    /// A PNG file, in which a number is a 16-bit height map. It says how `recipe` made it.
    ///
    /// # Errors
    /// If the grid is empty or a volume.
    pub fn png(&self, recipe: &Recipe) -> io::Result<Vec<u8>> {
        let provenance = Provenance::new(recipe, &self.field, &self.grid).supersample(self.supersample);
        let size = [self.grid.size[0], self.grid.size[1]];
        match &self.pixels {
            Pixels::Colours(colours) => encode_png(colours, size, &provenance.text()),
            Pixels::Heights(heights, levels) => encode_png(heights, size, &provenance.levels(*levels).text()),
        }
    }
}

fn samples<T: Sample>(field: &Field, grid: &Grid) -> Result<Vec<T>, Error> {
    let mut out = vec![T::default(); grid.len()];
    field.grid(grid, &mut out).map(|()| out)
}

impl GreyRange {
    fn levels(self, field: &Field, values: &[f64]) -> Result<Levels, Error> {
        let (name, known) = (field.to_string(), field.range().filter(|_| field.kind() == FieldKind::Number));
        let (low, high) = match (self, known) {
            (Self::Given(low, high), _) | (Self::Known | Self::KnownOrOwn, Some((low, high))) => (low, high),
            (Self::Known, None) => {
                return Err(Error::Invalid(format!(
                    "`{name}` has no known range, so its tiles would not match; give a `range`"
                )));
            }
            (Self::Own | Self::KnownOrOwn, _) => (values.iter().filter(|value| value.is_finite()))
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
                    (low.min(value), high.max(value))
                }),
        };
        Levels::new(low, high)
            .ok_or_else(|| Error::Invalid(format!("`{name}` needs a finite `range`, from low to high")))
    }
}
