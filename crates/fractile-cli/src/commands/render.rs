//! `fractile render`.

use std::path::PathBuf;

use fractile::{Crs, Layout, engine};
use fractile_jobs::fronts::{self, Seeds};
use fractile_jobs::{Context, GreyRange};

use crate::failure::{Result, refuse};
use crate::film::FilmFlags;
use crate::flags::{self, ByteOrder};
use crate::gpu::GpuFlag;
use crate::view::{ProjectionFlag, ViewFlags};
use crate::world::WorldFlags;

#[derive(Debug, clap::Args)]
pub(crate) struct Render {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .png (colour, or 16-bit grey for numbers), .tif, .exr, .r16, .npy, .gif or .apng. With several fields, give one for each, or one that their names are put into
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,

    /// The definition to draw, or any expression of the recipe's names. It may be repeated, and each may then be named, as in 'rough = 1 - wet' [default: the last]
    #[arg(long = "field", value_name = "NAME", allow_hyphen_values = true)]
    fields: Vec<String>,

    /// The numbers that the lowest and highest level stand for, or `auto` for this output's own [default: the recipe's]
    #[arg(long, value_name = "LO,HI", value_parser = flags::range, allow_hyphen_values = true)]
    range: Option<GreyRange>,

    /// The type of an .npy or .tif [default: float32 for numbers, int64 for regions, uint8 for colours]
    #[arg(long, ignore_case = true)]
    dtype: Option<Dtype>,

    /// The directions that an .npy's samples run in, the fastest first, such as east,up,north [default: east,south,up]
    #[arg(long, value_name = "DIRECTIONS")]
    layout: Option<Layout>,

    /// Compress a .tif or .exr without loss, which takes longer
    #[arg(long)]
    compress: bool,

    /// The coordinate system that a .tif is said to be in. Nothing is converted [default: that of the input files]
    #[arg(long, value_name = "EPSG:N")]
    crs: Option<Crs>,

    /// That of an .r16 [default: little]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    byte_order: Option<ByteOrder>,

    /// Average N by N samples in each pixel, for smooth edges
    #[arg(long, value_name = "N", default_value = "1")]
    supersample: u32,

    /// Draw a captioned sheet of the seeds from A to B, both included, or of a list such as 3,7,9. --size is each picture's [default: 256x256]
    #[arg(long, value_name = "A..B", value_parser = flags::seeds, conflicts_with_all = ["seed", "frames", "zoom_to"], allow_hyphen_values = true)]
    seeds: Option<Seeds>,

    #[command(flatten)]
    gpu: GpuFlag,

    #[command(flatten)]
    view: ViewFlags,

    #[command(flatten)]
    projection: ProjectionFlag,

    #[command(flatten)]
    film: FilmFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Dtype {
    Float32,
    Float64,
    Int64,
    Uint8,
    Uint16,
}

impl Render {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let context = self.gpu.apply(context)?;
        let job = fronts::Render {
            output: self.output[0].clone(),
            field: self.fields.first().cloned(),
            range: self.range,
            dtype: self.dtype.map(|dtype| match dtype {
                Dtype::Float32 => engine::Dtype::Float32,
                Dtype::Float64 => engine::Dtype::Float64,
                Dtype::Int64 => engine::Dtype::Int64,
                Dtype::Uint8 => engine::Dtype::Uint8,
                Dtype::Uint16 => engine::Dtype::Uint16,
            }),
            layout: self.layout,
            compress: self.compress,
            crs: self.crs,
            big_endian: self.byte_order.map(|order| order == ByteOrder::Big),
            supersample: self.supersample,
            projection: self.projection.projection,
            view: self.view.viewport(),
            time: self.world.time,
            animation: self.film.animation(),
        };
        let has_several = self.fields.len() > 1;
        if !has_several {
            if self.output.len() > 1 {
                refuse!("give one output, or one for each `--field`");
            }
            job.check(&context)?;
        }
        let recipe = match &self.seeds {
            Some(seeds) => self.world.first_of_seeds(seeds.each[0] as u64)?,
            None => self.world.recipe()?,
        };
        let fields: Vec<_> = self.fields.iter().map(|text| flags::named_field(text)).collect();
        let jobs = if has_several {
            job.for_each_field(&fields, &self.output, &recipe, &context)?
        } else {
            vec![job]
        };
        for job in jobs {
            match &self.seeds {
                Some(seeds) => job.write_sheet(seeds, &recipe, &context)?,
                None => job.write(&recipe, &context)?,
            }
        }
        Ok(())
    }
}
