//! The flag `--gpu`, which works only with the cargo feature `gpu`.

#[cfg(feature = "gpu")]
mod adapter;

use fractile_jobs::Context;

use crate::failure::Result;

#[derive(Debug, clap::Args)]
pub(crate) struct GpuFlag {
    /// Compute on the GPU, in 32 bits: the same world, but not the same bits
    #[arg(long)]
    gpu: bool,
}

impl GpuFlag {
    /// `context`, with a GPU if the flag asks for one.
    pub(crate) fn apply(&self, context: &Context) -> Result<Context> {
        if self.gpu { with_gpu(context.clone()) } else { Ok(context.clone()) }
    }
}

#[cfg(feature = "gpu")]
fn with_gpu(context: Context) -> Result<Context> {
    Ok(context.on_device(&adapter::Adapter))
}

#[cfg(not(feature = "gpu"))]
fn with_gpu(_: Context) -> Result<Context> {
    crate::failure::refuse!(
        "this fractile was built without `--gpu`; leave the flag out to use the CPU, or install fractile-cli \
         again without `--no-default-features`"
    )
}
