//! Grids that are filled tile by tile elsewhere than in the evaluator, such as on a GPU.

use std::fmt::Debug;

use fractile_fields::Grid;
use fractile_fields::engine::Context;

use crate::Error;
use crate::eval::Stored;

/// A tile's side. Its 1 MB of output is within every device's limits, it is quickly done, and 32 bits place its
/// samples to 1e-4 of a pixel.
pub(crate) const TILE: usize = 256;

pub(crate) trait TileSampler: Debug + Send + Sync {
    /// The channels of one slice of at most [`TILE`] samples a side.
    fn tile(&self, tile: &Grid, supersampling: u32) -> Result<[Vec<f64>; 4], Error>;
}

pub(crate) fn grid<T: Stored>(
    sampler: &dyn TileSampler,
    grid: &Grid,
    supersampling: u32,
    out: &mut [T],
    context: &Context,
) -> Result<(), Error> {
    let [columns, rows, slices] = grid.size;
    let corners =
        (0..rows).step_by(TILE).flat_map(|top| (0..columns).step_by(TILE).map(move |left| [left, top]));
    let tiles = (0..slices).flat_map(|slice| corners.clone().map(move |corner| (slice, corner)));
    for (slice, [left, top]) in tiles.take_while(|_| !context.should_stop()) {
        let (width, height) = (TILE.min(columns - left), TILE.min(rows - top));
        let tile = grid.slice(slice).window(left as i64, top as i64, width, height);
        let planes = sampler.tile(&tile, supersampling)?;
        for row in 0..height {
            let out = &mut out[(slice * rows + top + row) * columns + left..][..width];
            T::store(&planes.each_ref().map(Vec::as_slice), row * width, out);
        }
    }
    Ok(())
}
