//! `fractile regions`.

use std::path::PathBuf;

use fractile::Crs;
use fractile_jobs::Context;
use fractile_jobs::fronts::{MapExtras, Tracing};

use crate::failure::Result;
use crate::flags;
use crate::view::{ProjectionFlag, ViewFlags};
use crate::world::WorldFlags;

#[derive(Debug, clap::Args)]
pub(crate) struct Regions {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .geojson or .svg. A .png or .npy gets the provinces, numbered from 1, and `NAME_table.csv` beside it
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

    /// Merge each piece that is smaller than this area into the neighbour that it shares the longest border with
    #[arg(long, value_name = "AREA", default_value = "0", value_parser = flags::finite, allow_hyphen_values = true)]
    min_area: f64,

    /// Draw the first layer's capitals in an .svg. With =COLUMN, that column of the site file names them
    #[arg(long, value_name = "COLUMN", require_equals = true)]
    capitals: Option<Option<String>>,

    /// Draw the rivers of the recipe's eroded land in an .svg. With =AREA, only those that drain so much
    #[arg(long, value_name = "AREA", require_equals = true, value_parser = flags::positive)]
    rivers: Option<Option<f64>>,

    /// Draw this field, such as shaded relief, under the regions of an .svg
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    backdrop: Option<String>,

    /// Stretch the view over these degrees of longitude and latitude, in GeoJSON
    #[arg(long, value_name = "W,S,E,N", value_parser = flags::numbers::<4>, allow_hyphen_values = true)]
    lonlat: Option<[f64; 4]>,

    /// The coordinate system that GeoJSON is said to be in. Nothing is converted [default: that of the input files]
    #[arg(long, value_name = "EPSG:N", conflicts_with = "lonlat")]
    crs: Option<Crs>,

    #[command(flatten)]
    view: ViewFlags,

    #[command(flatten)]
    projection: ProjectionFlag,
}

impl Regions {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let job = Tracing {
            output: self.output,
            fields: self.fields,
            simplify: self.simplify,
            label: self.label,
            lonlat: self.lonlat,
            crs: self.crs,
            min_area: self.min_area,
            extras: MapExtras { capitals: self.capitals, rivers: self.rivers, backdrop: self.backdrop },
            projection: self.projection.projection,
            view: self.view.viewport(),
            time: self.world.time,
        };
        Ok(job.write(&self.world.recipe()?, context)?)
    }
}
