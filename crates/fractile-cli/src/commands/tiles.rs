//! `fractile tiles`.

use std::io;
use std::path::PathBuf;

use fractile::{Field, FieldKind, Grid};
use fractile_formats::{HeightEncoding, Losses, MapTile, PmTilesWriter, Provenance, Pyramid, TileImage};
use rayon::prelude::*;

use crate::failure::{Failure, Result, refuse};
use crate::flags::Size;
use crate::view::{self, ViewFlags};
use crate::world::WorldFlags;
use crate::{choose, console, heights, output};

/// The tiles made at once for each thread. A sea tile is done long before a coast, so each needs several.
const TILES_A_THREAD: usize = 16;

/// Heights that span fewer levels than this are visibly terraced.
const FEW_LEVELS: f64 = 1024.0;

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
    pub(crate) fn run(self) -> Result<()> {
        if output::extension(&self.output) != "pmtiles" {
            refuse!("cannot tell the format of {}: end it in .pmtiles", self.output.display());
        }
        if self.view.inclusive || self.view.offset.is_some() {
            refuse!("a web map has no `--inclusive` or `--offset`; place it with `--center` and `--span`");
        }
        let recipe = self.world.recipe()?;
        let field = choose::field(&recipe, self.field.as_deref())?;
        let field = field.pictured()?;
        let (encoding, field) = (self.encoding(&field)?, field.supersampled(self.supersample)?);
        let top = self.view.grid(&recipe, self.view.size.unwrap_or(Size::square(512)), self.world.time)?;
        let pyramid = Pyramid::new(self.root, &top, self.max_zoom)?;
        view::warn_if_unresolved(&pyramid.finest());
        view::warn_if_magnified_too_far(&field, &[pyramid.finest()]);

        let mut text = Provenance::new(&recipe, &field, &top).supersample(self.supersample).text();
        text.push(("name".to_owned(), field.name().to_owned()));
        let losses = self.write(&pyramid, &field, encoding, &text)?;
        encoding.inspect(|encoding| heights::report(losses, encoding.range(), "height 0"));
        Ok(())
    }

    /// That of a number. A colour has none.
    fn encoding(&self, field: &Field) -> Result<Option<HeightEncoding>> {
        let name = field.to_string();
        let encoding = match (field.kind(), self.encoding) {
            (FieldKind::Number, None | Some(Encoding::TerrainRgb)) => HeightEncoding::TerrainRgb,
            (FieldKind::Number, Some(Encoding::Terrarium)) => HeightEncoding::Terrarium,
            (FieldKind::Colour, None) => return Ok(None),
            (FieldKind::Colour, Some(_)) => {
                refuse!(
                    "`--encoding` is for heights, and `{name}` is not a number; choose one with `--field NAME`"
                )
            }
            _ => {
                refuse!("`{name}` gives ids, which are neither colours nor heights; draw its regions instead")
            }
        };
        if field.range().is_some_and(|(low, high)| low < high && high - low < FEW_LEVELS * encoding.step()) {
            let step = console::number(encoding.step());
            console::note(&format!(
                "`{name}` spans few of the encoding's steps of {step}, so it will be terraced; scale it up to metres"
            ));
        }
        Ok(Some(encoding))
    }

    fn write(
        &self,
        pyramid: &Pyramid,
        field: &Field,
        encoding: Option<HeightEncoding>,
        text: &[(String, String)],
    ) -> Result<Losses> {
        let failed = |error: io::Error| Failure::writing(&self.output, &error);
        let mut archive =
            PmTilesWriter::new(output::create(&self.output)?, pyramid, encoding, text).map_err(failed)?;
        let progress = console::progress("making tiles", pyramid.tile_count() as usize);
        // With a tile for each thread, none waits inside one tile and starts on another, so memory is bounded.
        let field = field.clone().single_threaded();
        let make = |(tile, grid): (MapTile, Grid)| {
            let (pixels, losses) = paint(&field, &grid, encoding)?;
            let image = TileImage::new(&pixels).map_err(failed)?;
            progress.inc(1);
            Ok((tile, image, losses))
        };
        let (mut tiles, mut total) = (pyramid.tiles().peekable(), Losses::default());
        while tiles.peek().is_some() {
            let batch: Vec<_> = tiles.by_ref().take(TILES_A_THREAD * rayon::current_num_threads()).collect();
            for (tile, image, losses) in
                batch.into_par_iter().with_max_len(1).map(make).collect::<Result<Vec<_>>>()?
            {
                archive.write(tile, &image).map_err(failed)?;
                total += losses;
            }
        }
        archive.finish().map_err(failed).map(|()| total)
    }
}

fn paint(field: &Field, grid: &Grid, encoding: Option<HeightEncoding>) -> Result<(Vec<[u8; 4]>, Losses)> {
    let mut pixels = vec![[0; 4]; grid.len()];
    let losses = if let Some(encoding) = encoding {
        let mut heights = vec![0.0; grid.len()];
        field.grid(grid, &mut heights)?;
        encoding.encode(&heights, &mut pixels)
    } else {
        field.grid(grid, &mut pixels)?;
        Losses::default()
    };
    Ok((pixels, losses))
}
