//! `fractile regions`.

mod missed;

use std::path::PathBuf;

use fractile::{Field, RegionMap};
use fractile_formats::{GeoJson, Svg};

use crate::failure::{Failure, Result, refuse};
use crate::view::ViewFlags;
use crate::world::WorldFlags;
use crate::{choose, console, flags, output};

/// Steps of the progress bar for each field.
const STEPS: usize = 1000;

#[derive(Debug, clap::Args)]
pub(crate) struct Regions {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .geojson or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The regions, by name or as an expression; repeat it for layers [default: the last that the recipe defines]
    #[arg(long = "field", value_name = "NAME")]
    fields: Vec<String>,

    /// Thin each border, once for both its sides, moving it by at most this many world units
    #[arg(long, value_name = "D", default_value = "0", value_parser = flags::finite, allow_hyphen_values = true)]
    simplify: f64,

    /// Name each region by this column of its site file, or by `id`
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,

    /// Stretch the view over these degrees of longitude and latitude, in GeoJSON
    #[arg(long, value_name = "W,S,E,N", value_parser = flags::numbers::<4>, allow_hyphen_values = true)]
    lonlat: Option<[f64; 4]>,

    #[command(flatten)]
    view: ViewFlags,
}

impl Regions {
    pub(crate) fn run(self) -> Result<()> {
        let is_svg = match &*output::extension(&self.output) {
            "svg" if self.lonlat.is_some() => refuse!("`--lonlat` is for GeoJSON"),
            "svg" => true,
            "geojson" | "json" => false,
            _ => refuse!("cannot tell the format of {}: end it in .geojson or .svg", self.output.display()),
        };
        let recipe = self.world.recipe()?;
        let fields = if self.fields.is_empty() {
            vec![choose::regions(&recipe, None, "`--field`")?]
        } else {
            choose::fields(&recipe, &self.fields)?
        };
        self.label.iter().try_for_each(|label| fractile_formats::check_label(label, &fields))?;
        let geojson = self.lonlat.into_iter().fold(GeoJson::new(), GeoJson::lonlat);
        // Wrong degrees are refused before the long work.
        geojson.write(std::io::sink(), &[]).map_err(|error| Failure::writing(&self.output, &error))?;
        let grid = self.view.polygon_grid(&recipe, self.world.time)?;
        let file = output::create(&self.output)?;
        let bar = console::progress("tracing", STEPS * fields.len());
        let trace = |(done, field): (usize, &Field)| {
            let progress = |share: f64| bar.set_position(((done as f64 + share) * STEPS as f64) as u64);
            Ok(field.polygons_with_progress(&grid, self.simplify, &progress)?)
        };
        let layers: Vec<RegionMap> = fields.iter().enumerate().map(trace).collect::<Result<_>>()?;
        drop(bar);
        fields.iter().zip(&layers).try_for_each(|(field, layer)| missed::report(field, layer, &grid))?;

        let written = if is_svg {
            self.label.iter().fold(Svg::new(), Svg::label).write(file, &layers)
        } else {
            if self.lonlat.is_none() && layers[0].bounds.iter().any(|bound| bound.abs() > 360.0) {
                console::note(
                    "GIS tools take GeoJSON for degrees, and these are world units; `--lonlat W,S,E,N` puts the view on the globe",
                );
            }
            self.label.iter().fold(geojson, GeoJson::label).write(file, &layers)
        };
        written.map_err(|error| Failure::writing(&self.output, &error))
    }
}
