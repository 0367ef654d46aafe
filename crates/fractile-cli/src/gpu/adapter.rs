//! The machine's GPU, which is opened when a job first needs it.

use std::sync::OnceLock;

use fractile::{Error, Field, Scene};
use fractile_gpu::Gpu;
use fractile_jobs::fronts::Device;

use crate::console;

pub(super) struct Adapter;

impl Device for Adapter {
    fn field(&self, field: &Field) -> Result<Field, Error> {
        gpu()?.field(field)
    }

    fn scene(&self, scene: &Scene) -> Result<Scene, Error> {
        gpu()?.scene(scene)
    }

    fn name(&self) -> Option<String> {
        Some(gpu().ok()?.name().to_owned())
    }
}

fn gpu() -> Result<&'static Gpu, Error> {
    static GPU: OnceLock<Result<Gpu, Error>> = OnceLock::new();
    let open = || {
        Gpu::new().inspect(|gpu| {
            if gpu.is_software() {
                console::note(&format!("the only GPU is {}, which runs on the CPU", gpu.name()));
            }
        })
    };
    let opened = GPU.get_or_init(open).as_ref();
    opened.map_err(|error| Error::Device(format!("{error}; leave out `--gpu` to use the CPU")))
}
