//! Any field as a picture in memory.

use std::io;

use fractile::engine::Positions;
use fractile::{Error, Field, FieldKind, Grid, Recipe};

use crate::{Extremes, GreyRange, Levels, Losses, Provenance, RangeSource, encode_png};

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
            Pixels::Colours(Positions::Grid(*grid).samples(&field)?)
        } else {
            let values = Positions::Grid(*grid).samples(&field)?;
            let (levels, mut heights) = (levels(range, &field, &values)?, vec![0; values.len()]);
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

/// The levels that `range` gives to `values`, which are the samples of `field`.
fn levels(range: GreyRange, field: &Field, values: &[f64]) -> Result<Levels, Error> {
    let (low, high) = match range.source(field) {
        RangeSource::Fixed(low, high) => (low, high),
        RangeSource::Samples => Extremes::NONE.including(values).range(),
        RangeSource::Missing => {
            return Err(Error::Invalid(format!(
                "`{field}` has no known range, so its tiles would not match; give a `range`"
            )));
        }
    };
    Levels::new(low, high)
        .ok_or_else(|| Error::Invalid(format!("`{field}` needs a finite `range`, from low to high")))
}
