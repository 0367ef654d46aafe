//! `fractile tiles`.

use std::path::PathBuf;

use fractile_formats::{HeightEncoding, MapTile};
use fractile_jobs::Context;
use fractile_jobs::fronts::WebMap;

use crate::failure::Result;
use crate::flags::Size;
use crate::view::ViewFlags;
use crate::world::WorldFlags;

#[derive(Debug, clap::Args)]
#[command(mut_arg("size", |arg| arg.long("tile-size").value_name("N").value_parser(tile_size).help(
    "The pixels along a tile's side, a power of two from 64 to 2048 [default: 512]"
)))]
#[command(mut_arg("step", |arg| arg.help("The distance between the root tile's samples, in place of --span")))]
#[command(mut_arg("offset", |arg| arg.hide(true)), mut_arg("inclusive", |arg| arg.hide(true)))]
pub(crate) struct Tiles {
    #[command(flatten)]
    world: WorldFlags,

    /// The archive to write: .pmtiles
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The last zoom. Each has four times the tiles of the one before
    #[arg(long, value_name = "Z", allow_hyphen_values = true)]
    max_zoom: u8,

    /// A colour or regions to draw, or a number to store as heights [default: the last definition]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// How heights are stored [default: terrain-rgb]
    #[arg(long, ignore_case = true)]
    encoding: Option<Encoding>,

    /// The tile of the web map that the view fills. The default is the whole Earth
    #[arg(long, value_name = "Z/X/Y", default_value = "0/0/0", value_parser = address)]
    root: MapTile,

    /// Average N by N samples in each pixel, for smooth edges
    #[arg(long, value_name = "N", default_value = "1")]
    supersample: u32,

    #[command(flatten)]
    view: ViewFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Encoding {
    /// Steps of 0.1, from -10,000. MapLibre assumes this one
    #[value(alias = "mapbox")]
    TerrainRgb,
    /// Steps of 1/256, from -32,768 to 32,768
    Terrarium,
}

fn tile_size(text: &str) -> std::result::Result<Size, &'static str> {
    let side =
        text.trim().parse().ok().filter(|side: &usize| side.is_power_of_two() && (64..=2048).contains(side));
    side.map(Size::square).ok_or("a tile's side is a power of two from 64 to 2048")
}

fn address(text: &str) -> std::result::Result<MapTile, String> {
    let parts: Option<Vec<u32>> = text.split(['/', ',']).map(|part| part.trim().parse().ok()).collect();
    let tile = match parts.as_deref() {
        Some(&[zoom, x, y]) => zoom.try_into().ok().and_then(|zoom| MapTile::new(zoom, x, y)),
        _ => None,
    };
    tile.ok_or_else(|| format!("expected Z/X/Y, with Z up to {}, and X and Y below 2^Z", MapTile::MAX_ZOOM))
}

impl Tiles {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let job = WebMap {
            output: self.output,
            max_zoom: self.max_zoom,
            field: self.field,
            encoding: self.encoding.map(|encoding| match encoding {
                Encoding::TerrainRgb => HeightEncoding::TerrainRgb,
                Encoding::Terrarium => HeightEncoding::Terrarium,
            }),
            root: self.root,
            supersample: self.supersample,
            view: self.view.viewport(),
            time: self.world.time,
        };
        Ok(job.write(&self.world.recipe()?, context)?)
    }
}
