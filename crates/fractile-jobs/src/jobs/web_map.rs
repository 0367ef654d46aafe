//! A zoomable web map of colours or heights, as PMTiles.

use std::borrow::Cow;
use std::path::PathBuf;

use fractile::engine::map_tasks;
use fractile::{Field, FieldKind, Grid, Projection, Recipe};
use fractile_formats::{
    HeightEncoding, Losses, MapTile, PmTilesWriter, Provenance, Pyramid, TileImage, decimal,
};

use crate::run::context::Context;
use crate::run::error::{Error, Result, refuse};
use crate::run::job::Job;
use crate::run::outputs::extension;
use crate::sampling::viewport::Viewport;
use crate::sampling::{choose, precision, quantizer};

/// The pixels of a tile, unless they are given.
const USUAL_TILE: [usize; 2] = [512, 512];

/// The tiles made at once for each thread. A sea tile is done long before a coast, so each needs several.
const TILES_A_THREAD: usize = 16;

/// Heights that span fewer levels than this are visibly terraced.
const FEW_LEVELS: f64 = 1024.0;

/// The job of `fractile tiles`.
#[derive(Clone, Debug)]
pub struct WebMap {
    /// The archive to write.
    pub output: PathBuf,
    /// The last zoom.
    pub max_zoom: u8,
    /// A colour or regions to draw, or a number to store as heights. The default is the last definition.
    pub field: Option<String>,
    /// How heights are stored. The default is Terrain-RGB.
    pub encoding: Option<HeightEncoding>,
    /// The tile of the web map that the view fills.
    pub root: MapTile,
    /// Each pixel is the mean of this many samples, squared.
    pub supersample: u32,
    /// The samples of the root tile.
    pub view: Viewport,
    /// The value of t.
    pub time: f64,
}

impl WebMap {
    /// Writes the archive.
    ///
    /// # Errors
    /// If an option is wrong, the file cannot be written, or the job is interrupted.
    pub fn write(&self, recipe: &Recipe, context: &Context) -> Result<()> {
        let job = Job::start(context);
        if extension(&self.output) != "pmtiles" {
            return Err(Error::unknown_format(&self.output, ".pmtiles"));
        }
        if self.view.inclusive || self.view.offset.is_some() {
            let [inclusive, offset, center, span] =
                ["inclusive", "offset", "center", "span"].map(|name| job.option(name));
            refuse!("a web map has no `{inclusive}` or `{offset}`; place it with `{center}` and `{span}`");
        }
        let (recipe, view) = self.map_of(&job, recipe)?;
        let recipe = &*recipe;
        let field = choose::field(&job, recipe, self.field.as_deref())?.pictured()?;
        let encoding = self.encoding(&job, &field)?;
        let field = field.supersampled(self.supersample)?;
        let top = view.grid(&job, recipe, self.time)?;
        let pyramid = Pyramid::new(self.root, &top, self.max_zoom)?;
        precision::warn_if_unresolved(&job, &pyramid.finest());
        precision::warn_if_magnified_too_far(&job, &field, &[pyramid.finest()]);

        job.warn_if_slow(&field, top.step);

        let mut text = Provenance::new(recipe, &field, &top).supersample(self.supersample).text();
        text.push(("name".to_owned(), field.name().to_owned()));
        let losses = self.write_tiles(&job, &pyramid, &field, encoding, &text)?;
        if let Some(encoding) = encoding {
            quantizer::report_losses(&job, losses, encoding.range(), "height 0");
        }
        job.finish()
    }

    /// The recipe and the view of the root tile. A planet lies where it does on the globe, so the root chooses its view.
    fn map_of<'r>(&self, job: &Job<'_>, recipe: &'r Recipe) -> Result<(Cow<'r, Recipe>, Viewport)> {
        let mut view = self.view.or_size(USUAL_TILE);
        if recipe.projection().is_none() {
            return Ok((Cow::Borrowed(recipe), view));
        }
        if view != (Viewport { size: view.size, ..Viewport::default() }) {
            refuse!(
                "a planet's web map is the whole globe; `{}` chooses a part of it",
                job.option("root Z/X/Y")
            );
        }
        let world = Projection::Mercator.view([0.0; 2], 360.0).span;
        let ([column, row], side) =
            (self.root.place().map(f64::from), world / f64::from(1 << self.root.zoom()));
        (view.origin, view.span) =
            (Some([column * side - world / 2.0, world / 2.0 - row * side, 0.0]), Some(side));
        Ok((Cow::Owned(recipe.projected(Projection::Mercator)?), view))
    }

    /// The encoding of a number. A colour has none.
    fn encoding(&self, job: &Job<'_>, field: &Field) -> Result<Option<HeightEncoding>> {
        let encoding = match (field.kind(), self.encoding) {
            (FieldKind::Number, encoding) => encoding.unwrap_or(HeightEncoding::TerrainRgb),
            (FieldKind::Colour, None) => return Ok(None),
            (FieldKind::Colour, Some(_)) => refuse!(
                "`{}` is for heights, and `{field}` is not a number; choose one with `{}`",
                job.option("encoding"),
                job.option("field NAME")
            ),
            _ => refuse!(
                "`{field}` gives ids, which are neither colours nor heights; draw its regions instead"
            ),
        };
        if field.range().is_some_and(|(low, high)| low < high && high - low < FEW_LEVELS * encoding.step()) {
            let step = decimal(encoding.step());
            job.note(&format!(
                "`{field}` spans few of the encoding's steps of {step}, so it will be terraced; scale it up to metres"
            ));
        }
        Ok(Some(encoding))
    }

    fn write_tiles(
        &self,
        job: &Job<'_>,
        pyramid: &Pyramid,
        field: &Field,
        encoding: Option<HeightEncoding>,
        text: &[(String, String)],
    ) -> Result<Losses> {
        let failed = |error| Error::writing(&self.output, error);
        let file = job.outputs().create(&self.output)?;
        let mut archive = PmTilesWriter::new(file, pyramid, encoding, text).map_err(failed)?;
        let progress = job.progress("making tiles", pyramid.tile_count());
        // With a tile for each thread, none waits inside one tile and starts on another, so memory is bounded.
        let field = field.clone().single_threaded();
        let make = |(tile, grid): (MapTile, Grid)| {
            let (pixels, losses) = paint(&field, &grid, encoding)?;
            let image = TileImage::new(&pixels).map_err(failed)?;
            progress.advance(1);
            Result::Ok((tile, image, losses))
        };
        let (mut tiles, mut total) = (pyramid.tiles().peekable(), Losses::default());
        while tiles.peek().is_some() {
            let batch: Vec<_> = tiles.by_ref().take(TILES_A_THREAD * rayon::current_num_threads()).collect();
            for made in map_tasks(batch.into_iter(), make) {
                let (tile, image, losses) = made?;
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
