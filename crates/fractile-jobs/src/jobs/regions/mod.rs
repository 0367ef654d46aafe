//! Regions as polygons in a GeoJSON or SVG file, or as a picture of numbered provinces.

mod map_extras;
mod provinces;

use std::io;
use std::path::{Path, PathBuf};

use fractile::{Crs, Field, Grid, Projection, Recipe};
use fractile_formats::{GeoJson, Svg};

pub use self::map_extras::MapExtras;
use crate::run::context::Context;
use crate::run::error::{Error, Result, refuse};
use crate::run::job::Job;
use crate::run::outputs::extension;
use crate::sampling::viewport::Viewport;
use crate::sampling::{choose, earth, planet};

/// The job of `fractile regions`.
#[derive(Clone, Debug)]
pub struct Tracing {
    /// The file to write.
    pub output: PathBuf,
    /// The regions of each layer. With none, there is one layer of the recipe's last regions.
    pub fields: Vec<String>,
    /// How far a border may move when it is thinned, in world units.
    pub simplify: f64,
    /// The column of the site file that names each region, or `id`.
    pub label: Option<String>,
    /// The degrees that the view is stretched over: west, south, east and north.
    pub lonlat: Option<[f64; 4]>,
    /// The system that the coordinates are said to be in. The default is that of the recipe's inputs.
    pub crs: Option<Crs>,
    /// A piece of a region that is smaller than this is merged into a neighbour.
    pub min_area: f64,
    /// What a finished SVG map shows beside the regions.
    pub extras: MapExtras,
    /// The map of a planet. The default is the recipe's own.
    pub projection: Option<Projection>,
    /// The samples that borders are traced between.
    pub view: Viewport,
    /// The value of t.
    pub time: f64,
}

impl Tracing {
    /// Writes the file, and for a picture of provinces its table too.
    ///
    /// # Errors
    /// If an option is wrong, a file cannot be written, or the job is interrupted.
    pub fn write(&self, recipe: &Recipe, context: &Context) -> Result<()> {
        let job = Job::start(context);
        let format = extension(&self.output);
        if !["geojson", "json", "svg", "png", "npy"].contains(&&*format) {
            return Err(Error::unknown_format(&self.output, ".geojson, .svg, .png or .npy"));
        }
        if format != "svg" {
            self.extras.check_none(&job)?;
        }
        let (recipe, view) = planet::project(&job, recipe, self.projection, &self.view, self.time)?;
        let fields = if self.fields.is_empty() {
            vec![choose::regions(&job, &recipe, None, "field")?]
        } else {
            choose::fields(&job, &recipe, &self.fields)?
        };
        if ["png", "npy"].contains(&&*format) {
            self.write_provinces(&job, &recipe, &fields, &view.grid(&job, &recipe, self.time)?)?;
        } else if format == "svg" && recipe.projection().is_some() {
            // A drawing keeps its own middle, even if it goes all round the globe.
            self.write_polygons(&job, &recipe, &fields, &view.grid_of_corners(&job, &recipe, self.time)?)?;
        } else {
            self.write_polygons(&job, &recipe, &fields, &view.polygon_grid(&job, &recipe, self.time)?)?;
        }
        job.finish()
    }

    fn write_polygons(&self, job: &Job<'_>, recipe: &Recipe, fields: &[Field], grid: &Grid) -> Result<()> {
        let failed = |error| Error::writing(&self.output, error);
        let is_svg = is_svg(job, &self.output, self.lonlat, self.crs.as_ref())?;
        if let Some(label) = &self.label {
            fractile_formats::check_label(label, fields)?;
        }
        let geojson = if is_svg {
            GeoJson::new()
        } else {
            placed_geojson(job, recipe, &fields[0], grid, self.lonlat, self.crs.as_ref())?
        };
        // Wrong degrees are refused before the long work.
        geojson.write(io::sink(), &[]).map_err(failed)?;
        let file = job.outputs().create(&self.output)?;
        let svg = self.extras.add_to(Svg::new(), job, recipe, &fields[0], grid)?;

        let progress = job.progress("tracing", fields.len() as u64);
        let mut layers = Vec::new();
        for (done, field) in fields.iter().enumerate() {
            let report = |share: f64| progress.set(done as f64 + share);
            layers.push(field.polygons_with_progress(grid, self.simplify, self.min_area, &report)?);
        }
        drop(progress);
        for (field, layer) in fields.iter().zip(&layers) {
            let missed = fractile::engine::missed_sites(field, layer, grid)?;
            if let Some(too_small) = missed.too_small.filter(|_| self.min_area == 0.0) {
                job.warn(&format!("{too_small}; raise `{}`", job.option("size")));
            }
            missed.elsewhere.iter().for_each(|note| job.note(note));
        }

        if is_svg {
            self.label.iter().fold(svg, Svg::label).write(file, &layers).map_err(failed)
        } else {
            self.label.iter().fold(geojson, GeoJson::label).write(file, &layers).map_err(failed)
        }
    }
}

/// Whether `output` is an SVG file, and not a GeoJSON one.
pub(super) fn is_svg(
    job: &Job<'_>,
    output: &Path,
    lonlat: Option<[f64; 4]>,
    crs: Option<&Crs>,
) -> Result<bool> {
    match &*extension(output) {
        "svg" if lonlat.is_some() => refuse!("`{}` is for GeoJSON", job.option("lonlat")),
        "svg" if crs.is_some() => refuse!("`{}` is for GeoJSON", job.option("crs")),
        "svg" => Ok(true),
        "geojson" | "json" => Ok(false),
        _ => Err(Error::unknown_format(output, ".geojson or .svg")),
    }
}

/// The writer of shapes that lie over `grid`. A note says if GIS tools will not know where that is.
pub(super) fn placed_geojson(
    job: &Job<'_>,
    recipe: &Recipe,
    field: &Field,
    grid: &Grid,
    lonlat: Option<[f64; 4]>,
    given: Option<&Crs>,
) -> Result<GeoJson> {
    if let Some(degrees) = lonlat {
        return Ok(GeoJson::new().lonlat(degrees));
    }
    let bounds = earth::bounds(grid);
    let crs = earth::crs(job, recipe, field, given, bounds)?;
    match &crs {
        Some(crs) if crs.is_geographic() && !GeoJson::fits_globe(bounds) => {
            job.warn("the view reaches off the globe, so GIS tools may refuse these shapes");
        }
        Some(crs) if !crs.is_geographic() && GeoJson::name_of_crs(crs).is_none() => job.warn(
            "the input's coordinate system has no EPSG code, which GeoJSON needs; assign it in your GIS tool",
        ),
        None if bounds.iter().any(|bound| bound.abs() > 360.0) => job.note(&format!(
            "GIS tools take GeoJSON for degrees, and these are world units; `{}` puts the view on the globe, and `{}` names a system",
            job.option("lonlat W,S,E,N"),
            job.option("crs EPSG:N")
        )),
        _ => {}
    }
    Ok(crs.into_iter().fold(GeoJson::new(), GeoJson::crs))
}
