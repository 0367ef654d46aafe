//! The flag `--gpu`.

use std::sync::OnceLock;

use fractile::{Field, FieldKind, Grid, Scene};
use fractile_gpu::Gpu;

use crate::console;
use crate::failure::{Failure, Result};

const CHECKED_ROWS: usize = 4;
const CHECKED_LENGTH: usize = 128;

/// A sample is unlike the CPU's if it is off by this share of the range, besides this share of itself.
const NOTICEABLE: f64 = 0.02;
const ROUNDING: f64 = 1e-6;

/// Fewer unlike samples than this share are usual near a set, where orbits magnify any rounding.
const UNLIKE: f64 = 0.25;

#[derive(Debug, clap::Args)]
pub(crate) struct GpuFlag {
    /// Compute on the GPU, in 32 bits: the same world, but not the same bits
    #[arg(long)]
    gpu: bool,
}

impl GpuFlag {
    pub(crate) fn field(&self, field: Field) -> Result<Field> {
        Ok(if self.gpu { adapter()?.field(&field)? } else { field })
    }

    pub(crate) fn scene(&self, scene: Scene) -> Result<Scene> {
        Ok(if self.gpu { adapter()?.scene(&scene)? } else { scene })
    }

    /// Warns if 32 bits do not do for these frames: far out, deep in a set, or with large whole numbers.
    pub(crate) fn warn_if_unlike(&self, on_gpu: &Field, on_cpu: &Field, frames: &[Grid]) -> Result<()> {
        let ends = [frames.first(), frames[1..].last()].into_iter().flatten().filter(|_| self.gpu);
        for grid in ends {
            let (found, expected) = (spot_check(on_gpu, grid)?, spot_check(on_cpu, grid)?);
            let finite = || expected.iter().copied().filter(|value| value.is_finite());
            let range = finite().fold(f64::MIN, f64::max) - finite().fold(f64::MAX, f64::min);
            let allowed = |value: f64| match on_cpu.kind() {
                FieldKind::Number => NOTICEABLE * range + ROUNDING * value.abs(),
                FieldKind::Colour => NOTICEABLE,
                _ => 0.0,
            };
            let unlike = found.iter().zip(&expected).filter(|&(found, expected)| {
                found.is_nan() != expected.is_nan() || (found - expected).abs() > allowed(*expected)
            });
            let share = unlike.count() as f64 / expected.len() as f64;
            if share > UNLIKE {
                let percent = (100.0 * share).round();
                console::warn(&format!(
                    "a GPU's 32 bits are too few here: {percent}% of a spot check is unlike the CPU's; leave out `--gpu`"
                ));
                break;
            }
        }
        Ok(())
    }

    /// What a picture's text says of the GPU, since the CPU would not give its bits again.
    pub(crate) fn text(&self) -> Option<(String, String)> {
        Some(("fractile:gpu".to_owned(), self.gpu.then(adapter)?.ok()?.name().to_owned()))
    }
}

/// The numbers or channels of a few short rows, spread along the grid's diagonal.
fn spot_check(field: &Field, grid: &Grid) -> Result<Vec<f64>> {
    let ([columns, rows, _], mut values) = (grid.size, Vec::new());
    let length = columns.min(CHECKED_LENGTH);
    for row in 0..CHECKED_ROWS {
        let along = |room: usize| (room * (2 * row + 1) / (2 * CHECKED_ROWS)) as i64;
        let window = grid.slice(0).window(along(columns - length), along(rows), length, 1);
        if field.kind() == FieldKind::Colour {
            let mut colours = vec![[0.0_f32; 4]; length];
            field.grid(&window, &mut colours)?;
            values.extend(colours.as_flattened().iter().copied().map(f64::from));
        } else {
            let start = values.len();
            values.resize(start + length, 0.0);
            field.grid(&window, &mut values[start..])?;
        }
    }
    Ok(values)
}

fn adapter() -> Result<&'static Gpu> {
    static GPU: OnceLock<std::result::Result<Gpu, fractile::Error>> = OnceLock::new();
    let open = || {
        Gpu::new().inspect(|gpu| {
            if gpu.is_software() {
                console::note(&format!("the only GPU is {}, which runs on the CPU", gpu.name()));
            }
        })
    };
    GPU.get_or_init(open)
        .as_ref()
        .map_err(|error| Failure::Failed(format!("{error}; leave out `--gpu` to use the CPU")))
}
