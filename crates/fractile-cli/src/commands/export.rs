//! `fractile export`.

mod layers;
mod report;
mod tiles;

use std::collections::HashSet;
use std::path::PathBuf;

use clap::ValueEnum;
use fractile::{Field, FieldKind, Grid, Recipe};
use fractile_formats::{Engine, ExrWriter, PngWriter, R16Writer, TerrainTile};
use indicatif::ProgressBar;

use self::layers::{LayerFlags, Layers};
use self::report::Report;
use self::tiles::TileFlags;
use crate::failure::{Result, refuse};
use crate::heights::{Heights, RangeFlag};
use crate::view::ViewFlags;
use crate::world::WorldFlags;
use crate::{choose, console, output, stream};

/// A terrain that is this many times as tall as it is wide has its axes in different units.
const STEEPEST: f64 = 100.0;

#[derive(Debug, clap::Args)]
#[command(mut_arg("size", |arg| arg.help(
    "Columns and rows of the whole terrain [default: 1025 for Unity, 1009 for Unreal, 1024 for Godot]"
)))]
#[command(mut_arg("inclusive", |arg| arg.hide(true)))]
pub(crate) struct Export {
    #[command(flatten)]
    world: WorldFlags,

    /// The engine that will import the terrain
    #[arg(long = "for", value_name = "ENGINE", ignore_case = true)]
    target: Target,

    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The heights, in metres [default: `height`, or else the last number that is no mask]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// What the files' names start with [default: the recipe's name]
    #[arg(long, value_parser = file_name)]
    name: Option<String>,

    /// The kind of height file [default: raw for Unity, png for Unreal, exr for Godot]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// The heights of the lowest and highest level, or `auto` for those of the whole terrain
    #[arg(long, value_name = "LO,HI", default_value = "auto", value_parser = RangeFlag::parse, allow_hyphen_values = true)]
    range: RangeFlag,

    /// Also write a normal map, with green as the engine wants it
    #[arg(long, alias = "normals")]
    normal: bool,

    /// Also write this definition as a colour map
    #[arg(long, alias = "color", value_name = "NAME")]
    colour: Option<String>,

    #[command(flatten)]
    layers: LayerFlags,

    #[command(flatten)]
    tiles: TileFlags,

    #[command(flatten)]
    view: ViewFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    Unity,
    Unreal,
    Godot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Raw,
    R16,
    Png,
    Exr,
}

/// A value as its flag takes it.
fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn file_name(text: &str) -> std::result::Result<String, &'static str> {
    let is_odd = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    if text.is_empty() || text.starts_with('.') || text.contains(is_odd) {
        return Err(r#"a name is not empty, does not start with a dot, and has none of /\:*?"<>|"#);
    }
    Ok(text.to_owned())
}

impl Export {
    pub(crate) fn run(self) -> Result<()> {
        let (engine, format) = self.engine_and_format()?;
        let tiling = self.tiles.tiling(engine, self.view.size)?;
        let recipe = self.world.recipe()?;
        let layers = self.layers.layers(&recipe, engine)?;
        let field = choose::heights(&recipe, self.field.as_deref(), &layers.fields)?;
        let whole = self.view.with_both_edges().grid(&recipe, tiles::size(&tiling), self.world.time)?;
        let mut pictures = Vec::new();
        if self.normal {
            pictures.push(("normal", field.normal_map(engine.green_up())?));
        }
        if let Some(name) = &self.colour {
            pictures.push(("colour", colour(&recipe, name)?));
        }
        check_distinct(layers.labels().chain(pictures.iter().map(|(label, _)| (*label).to_owned())))?;

        output::create_folder(&self.output)?;
        let heights = Heights::new(Some(self.range), false, &[(&field, whole)])?;
        if self.view.offset.is_some() && matches!(self.range, RangeFlag::Auto) && format != Format::Exr {
            console::note(
                "the range is this export's own; for levels that match another's, give both one `--range`",
            );
        }
        let (low, high) = heights.levels.range();
        if high - low > STEEPEST * whole.step * whole.size[0] as f64 {
            console::warn(
                "the terrain is far taller than it is wide; if a `raster` is in degrees, give it `bounds` in metres",
            );
        }
        let tiles: Vec<TerrainTile> = tiling.tiles(&whole).collect();
        let passes = 1 + pictures.len() + usize::from(!layers.is_empty());
        let progress = console::progress("exporting", passes * tiles.len() * tiles[0].grid.len());
        let job = Job { export: &self, engine, format, field, heights, pictures, layers, progress };

        let mut report = Report::new(&self, &recipe, &job, tiling, &whole);
        for tile in &tiles {
            report.add(tile, job.write(tile)?);
        }
        job.progress.finish_and_clear();
        job.heights.report();
        job.layers.report();
        report.finish(&self.output.join(format!("{}.json", self.name())))
    }

    fn engine_and_format(&self) -> Result<(Engine, Format)> {
        let (engine, formats) = match self.target {
            Target::Unity => (Engine::Unity, [Format::Raw, Format::R16]),
            Target::Unreal => (Engine::Unreal, [Format::Png, Format::R16]),
            Target::Godot => (Engine::Godot, [Format::Exr, Format::R16]),
        };
        let format = self.format.unwrap_or(formats[0]);
        if !formats.contains(&format) {
            refuse!("{engine:?} takes heights as {} or {}", word(&formats[0]), word(&formats[1]));
        }
        if format == Format::Exr && !matches!(self.range, RangeFlag::Auto) {
            refuse!("an .exr holds the heights themselves, so `--range` is only for `--format r16`");
        }
        Ok((engine, format))
    }

    fn name(&self) -> String {
        let stem = self.world.path.as_ref().and_then(|path| path.file_stem()).filter(|&stem| stem != "-");
        self.name
            .clone()
            .unwrap_or_else(|| stem.map_or("terrain".into(), |stem| stem.to_string_lossy().into()))
    }
}

fn colour(recipe: &Recipe, name: &str) -> Result<Field> {
    let field = choose::colour(recipe, name)?;
    if field.kind() != FieldKind::Colour {
        refuse!("`{field}` is no colour; `ramp` makes one of a number");
    }
    Ok(field)
}

/// Windows and macOS take names that differ only in case for one file.
fn check_distinct(mut labels: impl Iterator<Item = String>) -> Result<()> {
    let mut seen = HashSet::new();
    match labels.find(|label| !seen.insert(label.to_lowercase())) {
        Some(label) => {
            refuse!("two files would be named after `{label}`; give each mask once, under a name of its own")
        }
        None => Ok(()),
    }
}

/// What is written for every tile.
struct Job<'e> {
    export: &'e Export,
    engine: Engine,
    format: Format,
    field: Field,
    heights: Heights,
    pictures: Vec<(&'static str, Field)>,
    layers: Layers,
    progress: ProgressBar,
}

impl Job<'_> {
    /// Writes the files of one tile, and gives their names, that of the heights first.
    fn write(&self, tile: &TerrainTile) -> Result<Vec<String>> {
        let (name, suffix) = (self.export.name(), &tile.suffix);
        let mut names = Vec::new();
        let mut place = |file: String| {
            let path = self.export.output.join(&file);
            names.push(file);
            path
        };
        self.write_heights(&place(format!("{name}{suffix}.{}", word(&self.format))), &tile.grid)?;

        let mut picture = |label: &str| place(format!("{name}_{label}{suffix}.png"));
        for (label, field) in &self.pictures {
            let (bands, paint) =
                (stream::bands(tile.grid).map(|band| (0, band)), stream::painter::<[u8; 4]>(field));
            let start = |file| PngWriter::new(file, sides(&tile.grid), &[]);
            stream::write(&picture(label), start, bands, &paint, &self.progress)?;
        }
        let paths: Vec<PathBuf> = self.layers.labels().map(|label| picture(&label)).collect();
        self.layers.write(&paths, &tile.grid, &self.progress)?;
        Ok(names)
    }

    fn write_heights(&self, path: &std::path::Path, grid: &Grid) -> Result<()> {
        let (size, flipped) = (sides(grid), self.engine.south_row_first());
        let mut bands: Vec<_> = stream::bands(*grid).map(|band| (0, band)).collect();
        if flipped {
            bands.reverse();
        }
        let levels = |_, band: &Grid, out: &mut [u16]| {
            self.heights.paint(&self.field, band, out)?;
            if flipped {
                out.reverse();
                out.chunks_mut(size[0]).for_each(<[u16]>::reverse);
            }
            Ok(())
        };
        let metres = |_, band: &Grid, out: &mut [f32]| self.heights.paint_finite(&self.field, band, out);
        let (bands, progress) = (bands.into_iter(), &self.progress);
        match self.format {
            Format::Raw | Format::R16 => {
                stream::write(path, |file| Ok(R16Writer::new(file, size)), bands, &levels, progress)
            }
            Format::Png => {
                stream::write(path, |file| PngWriter::new(file, size, &[]), bands, &levels, progress)
            }
            Format::Exr => {
                stream::write(path, |file| ExrWriter::new(file, size, true), bands, &metres, progress)
            }
        }
    }
}

fn sides(grid: &Grid) -> [usize; 2] {
    [grid.size[0], grid.size[1]]
}
