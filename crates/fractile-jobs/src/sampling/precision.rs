//! Warning of views that need more bits than the CPU's 64 or a GPU's 32.

use fractile::engine::Positions;
use fractile::{Field, FieldKind, Grid};
use fractile_formats::{Extremes, decimal};

use crate::run::error::Result;
use crate::run::job::Job;

/// A GPU's spot check takes this many rows, of at most this many samples.
const CHECKED_ROWS: usize = 4;
const CHECKED_LENGTH: usize = 128;

/// A sample is unlike the CPU's if it is off by this share of the range, besides this share of itself.
const NOTICEABLE: f64 = 0.02;
const ROUNDING: f64 = 1e-6;

/// Fewer unlike samples than this share are usual near a set, where orbits magnify any rounding.
const UNLIKE: f64 = 0.25;

/// Warns of a view whose neighbouring samples f64 cannot tell apart.
pub(crate) fn warn_if_unresolved(job: &Job<'_>, grid: &Grid) {
    let [columns, rows, _] = grid.size;
    let edges = [grid.x(0), grid.x(columns), grid.y(0), grid.y(rows)];
    let farthest = edges.into_iter().map(f64::abs).fold(0.0, f64::max);
    let spacing = farthest.next_up() - farthest;
    if spacing > grid.step && columns.max(rows) > 1 {
        let [farthest, spacing, step] = [farthest, spacing, grid.step].map(decimal);
        job.warn_of_precision(&format!(
            "near {farthest}, 64-bit numbers are {spacing} apart and cannot resolve a step of {step}, so samples repeat"
        ));
    }
}

/// Warns if the first or the last of `frames` magnifies a set past what its arithmetic resolves.
pub(crate) fn warn_if_magnified_too_far(job: &Job<'_>, field: &Field, frames: &[Grid]) {
    if let Some(grid) = ends(frames).find(|grid| grid.len() > 1 && !field.resolves(grid)) {
        let step = decimal(grid.step);
        job.warn_of_precision(&format!(
            "64-bit numbers cannot resolve a step of {step} in this part of the set, so samples repeat"
        ));
    }
}

/// Warns if a GPU's 32 bits do not do for these frames: far out, deep in a set, or with large whole numbers.
pub(crate) fn warn_if_unlike_cpu(
    job: &Job<'_>,
    on_gpu: &Field,
    on_cpu: &Field,
    frames: &[Grid],
) -> Result<()> {
    for grid in ends(frames) {
        let found = spot_check(on_gpu, grid)?;
        let expected = spot_check(on_cpu, grid)?;
        let (low, high) = Extremes::NONE.including(&expected).range();
        let allowed = |value: f64| match on_cpu.kind() {
            FieldKind::Number => NOTICEABLE * (high - low) + ROUNDING * value.abs(),
            FieldKind::Colour => NOTICEABLE,
            _ => 0.0,
        };
        let unlike = found.iter().zip(&expected).filter(|&(found, expected)| {
            found.is_nan() != expected.is_nan() || (found - expected).abs() > allowed(*expected)
        });
        let share = unlike.count() as f64 / expected.len() as f64;
        if share > UNLIKE {
            let (percent, option) = ((100.0 * share).round(), job.option("gpu"));
            job.warn(&format!(
                "a GPU's 32 bits are too few here: {percent}% of a spot check is unlike the CPU's; leave out `{option}`"
            ));
            break;
        }
    }
    Ok(())
}

/// The first frame, and the last if that is another.
fn ends(frames: &[Grid]) -> impl Iterator<Item = &Grid> {
    frames.first().into_iter().chain(frames.iter().skip(1).next_back())
}

/// The numbers or channels of a few short rows, spread along the grid's diagonal.
fn spot_check(field: &Field, grid: &Grid) -> Result<Vec<f64>> {
    let [columns, rows, _] = grid.size;
    let length = columns.min(CHECKED_LENGTH);
    let mut values = Vec::new();
    for row in 0..CHECKED_ROWS {
        let along = |room: usize| (room * (2 * row + 1) / (2 * CHECKED_ROWS)) as i64;
        let window = Positions::Grid(grid.slice(0).window(along(columns - length), along(rows), length, 1));
        if field.kind() == FieldKind::Colour {
            values.extend(window.samples::<[f32; 4]>(field)?.as_flattened().iter().copied().map(f64::from));
        } else {
            values.extend(window.samples::<f64>(field)?);
        }
    }
    Ok(values)
}
