//! The flag `--gpu`.

use std::sync::OnceLock;

use fractile::{Field, Grid, Scene};
use fractile_gpu::Gpu;

use crate::console;
use crate::failure::{Failure, Result};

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

    pub(crate) fn warn_if_magnified_too_far(&self, field: &Field, frames: &[Grid]) {
        // 32 bits resolve a step where 64 bits resolve one that is this much smaller.
        const FINER: f64 = f64::EPSILON / f32::EPSILON as f64;
        let is_blurred = |grid: &Grid| {
            let middle = Grid::new(1, 1).with_origin(grid.point(grid.size[0] / 2, grid.size[1] / 2, 0));
            !field.resolves(&middle.with_time(grid.time).with_step(grid.step * FINER))
        };
        if self.gpu && frames.first().into_iter().chain(frames.last()).any(is_blurred) {
            console::warn(
                "a GPU's 32 bits cannot resolve this part of the set, so samples repeat; leave out `--gpu`",
            );
        }
    }

    /// What a picture's text says of the GPU, since the CPU would not give its bits again.
    pub(crate) fn text(&self) -> Option<(String, String)> {
        Some(("fractile:gpu".to_owned(), self.gpu.then(adapter)?.ok()?.name().to_owned()))
    }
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
