//! Making an output band by band, in bounded memory, while the band before is being written.

use std::io;
use std::path::Path;

use fractile::{Field, Grid, Sample};
use fractile_formats::Writer;
use indicatif::ProgressBar;

use crate::failure::{Failure, Result};

/// A band has about this many samples, enough to keep many cores busy.
const USUAL_SAMPLES: usize = 1 << 21;

/// A wide output gets up to this many, so that its bands are still tall enough to share work.
const MOST_SAMPLES: usize = 1 << 23;
const TALL: usize = 256;

/// Computes the samples of a window of frame `.0` into a buffer.
pub(crate) type Painter<'p, T> = dyn Fn(usize, &Grid, &mut [T]) -> Result<()> + Sync + 'p;

/// The painter of a field, which is the same in every frame.
pub(crate) fn painter<T: Sample>(field: &Field) -> impl Fn(usize, &Grid, &mut [T]) -> Result<()> + Sync {
    |_, band, out| Ok(field.grid(band, out)?)
}

/// The windows that cover `grid` from north to south, slice by slice.
pub(crate) fn bands(grid: Grid) -> impl Iterator<Item = Grid> {
    let [columns, rows, slices] = grid.size;
    let height = (USUAL_SAMPLES / columns).max(TALL.min(MOST_SAMPLES / columns)).max(1);
    let in_slice = move |slice| {
        (0..rows)
            .step_by(height)
            .map(move |top| grid.slice(slice).window(0, top as i64, columns, height.min(rows - top)))
    };
    (0..slices).flat_map(in_slice)
}

/// Paints each band, which comes with the number of its frame, and hands it to `take` in order.
pub(crate) fn each_band<T: Copy + Default + Send + Sync>(
    bands: impl Iterator<Item = (usize, Grid)>,
    paint: &Painter<'_, T>,
    progress: &ProgressBar,
    mut take: impl FnMut(&[T]) -> Result<()>,
) -> Result<()> {
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    for (frame, band) in bands {
        next.resize(band.len(), T::default());
        let mut painted = Ok(());
        if rayon::current_num_threads() == 1 {
            take(&ready)?;
            painted = paint(frame, &band, &mut next);
        } else {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| painted = paint(frame, &band, &mut next));
                take(&ready)
            })?;
        }
        painted?;
        progress.inc(next.len() as u64);
        std::mem::swap(&mut ready, &mut next);
    }
    take(&ready)
}

/// Paints bands into the file at `path`, through the writer that `start` makes of it.
pub(crate) fn write<T: Copy + Default + Send + Sync, W: Writer<T>>(
    path: &Path,
    start: impl FnOnce(io::BufWriter<std::fs::File>) -> io::Result<W>,
    bands: impl Iterator<Item = (usize, Grid)>,
    paint: &Painter<'_, T>,
    progress: &ProgressBar,
) -> Result<()> {
    let failed = |error: io::Error| Failure::writing(path, &error);
    let mut writer = start(crate::output::create(path)?).map_err(failed)?;
    each_band(bands, paint, progress, |samples| writer.write(samples).map_err(failed))?;
    writer.finish().map_err(failed)
}
