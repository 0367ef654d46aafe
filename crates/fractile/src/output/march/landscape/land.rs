//! The fields of a landscape, and reading them into patches.

use fractile_fields::{Grid, Point, Points};

use super::patch::{Patch, Square};
use crate::{Error, Field, Sample};

/// The fields of a landscape at one time. All are single-threaded, and stop when `heights` is interrupted.
#[derive(Clone, Debug)]
pub(super) struct Land {
    pub(super) heights: Field,
    /// The level of the water, which is NaN or below the ground where it is dry.
    pub(super) water: Option<Field>,
    pub(super) colour: Option<Field>,
    pub(super) time: f64,
    /// The height that patches are measured from, so that 32 bits are enough for land at any altitude.
    pub(super) datum: f64,
}

/// The shape of the land in one square.
#[derive(Debug)]
pub(super) struct Relief {
    /// The higher of the ground and the water, above the datum. It is NaN in a hole.
    pub(super) surface: Patch<f32>,
    /// The depth of the water, which is 0 only on dry ground. A square with no water has none.
    pub(super) depths: Option<Patch<f32>>,
}

impl Land {
    pub(super) fn relief(&self, square: Square) -> Relief {
        let grid = square.grid(self.time);
        let mut surface: Vec<f64> = read(&self.heights, &grid);
        let depths = self.water.as_ref().map(|water| {
            let flood = |(surface, level): (&mut f64, f64)| {
                let depth = level - *surface;
                if !(depth >= 0.0 && depth.is_finite()) {
                    return 0.0;
                }
                *surface = level;
                (depth as f32).clamp(f32::MIN_POSITIVE, f32::MAX)
            };
            Patch(surface.iter_mut().zip(read(water, &grid)).map(flood).collect())
        });
        let narrow = |height: &f64| Some((height - self.datum) as f32).filter(|height| height.is_finite());
        Relief {
            surface: Patch(surface.iter().map(|height| narrow(height).unwrap_or(f32::NAN)).collect()),
            depths: depths.filter(|depths| depths.0.iter().any(|&depth| depth > 0.0)),
        }
    }

    /// The values of `colour`, which is read with z at the ground.
    pub(super) fn colours(&self, colour: &Field, square: Square) -> Patch<[u8; 4]> {
        let grid = square.grid(self.time);
        if !colour.uses_z() {
            return Patch(read(colour, &grid));
        }
        let [columns, rows, _] = grid.size;
        let nodes = (0..rows).flat_map(|row| (0..columns).map(move |column| grid.point(column, row, 0)));
        let (x, y): (Vec<f64>, Vec<f64>) = nodes.map(|node| (node.x, node.y)).unzip();
        let ground: Vec<f64> = read(&self.heights, &grid);
        let mut colours = vec![[0; 4]; grid.len()];
        colour.uninterrupted_batch(
            Points::new(&x, &y).z(&ground).time(self.time).pixel(grid.step),
            &mut colours,
        );
        Patch(colours)
    }

    /// The higher of the ground and the water at one place, unless there is a hole.
    pub(super) fn surface_at(&self, [x, y]: [f64; 2], pixel: f64) -> Result<Option<f64>, Error> {
        let point = Point::new(x, y).time(self.time).pixel(pixel);
        let ground: f64 = self.heights.point(point)?;
        let level: Option<f64> = self.water.as_ref().map(|water| water.point(point)).transpose()?;
        let surface = level.filter(|level| level.is_finite()).map_or(ground, |level| level.max(ground));
        Ok(ground.is_finite().then_some(surface))
    }
}

/// The samples of a grid. The field's kind has been checked, so only an interrupt makes this fail. The picture
/// then fails too, so the blank samples that this gives are never seen.
fn read<T: Sample>(field: &Field, grid: &Grid) -> Vec<T> {
    field.grid_to_vec(grid).unwrap_or_else(|_| vec![T::default(); grid.len()])
}

/// The greatest power of two that is no more than `length`, which must be positive and normal.
pub(super) fn power_of_two_below(length: f64) -> f64 {
    const MANTISSA: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;
    f64::from_bits(length.to_bits() & !MANTISSA)
}
