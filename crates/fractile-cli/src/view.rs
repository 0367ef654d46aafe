//! The flags that choose which samples of a world are taken.

use fractile::Projection;
use fractile_jobs::{RegionAt, Viewport};

use crate::flags::{self, Position, Size};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "View (by default, the recipe's own)")]
pub(crate) struct ViewFlags {
    /// Columns and rows of samples, and slices for a volume [default: 1024x1024]
    #[arg(long, value_name = "WxH[xD]", value_parser = Size::parse)]
    pub(crate) size: Option<Size>,

    /// The middle of the view
    #[arg(long, alias = "centre", value_name = "X,Y[,Z]", value_parser = Position::finite, allow_hyphen_values = true)]
    center: Option<Position>,

    /// The width of the view, in world units
    #[arg(long, value_name = "W", value_parser = flags::positive, allow_hyphen_values = true)]
    span: Option<f64>,

    /// Fit the view to the region at this point, as in provinces@-90,150 [default REGIONS: the recipe's last]
    #[arg(long, value_name = "[REGIONS@]X,Y[,Z]", conflicts_with_all = ["center", "origin"])]
    #[arg(value_parser = region_at, allow_hyphen_values = true)]
    zoom_to: Option<RegionAt>,

    /// The position of the north-west sample, in place of --center
    #[arg(long, value_name = "X,Y[,Z]", conflicts_with = "center", value_parser = Position::finite, allow_hyphen_values = true)]
    origin: Option<Position>,

    /// The distance between samples, in place of --span [default with --origin: 1]
    #[arg(long, value_name = "S", conflicts_with = "span", value_parser = flags::positive, allow_hyphen_values = true)]
    step: Option<f64>,

    /// Start this many samples east and south. Tiles that differ only in this match exactly
    #[arg(long, value_name = "COL,ROW[,SLICE]", value_parser = flags::offset, allow_hyphen_values = true)]
    offset: Option<[i64; 3]>,

    /// Sample both edges of the span, as a mesh needs
    #[arg(long)]
    inclusive: bool,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ProjectionFlag {
    /// The map of a planet: equirectangular, mercator, orthographic or cube. In each, --center is LON,LAT and --span is in degrees [default: equirectangular, at 2048x1024]
    #[arg(long, value_name = "NAME")]
    pub(crate) projection: Option<Projection>,
}

/// `[REGIONS@]X,Y[,Z]`.
fn region_at(text: &str) -> Result<RegionAt, String> {
    let (field, point) = text.rsplit_once('@').map_or((None, text), |(field, point)| (Some(field), point));
    let point = Position::finite(point).map_err(|problem| format!("{problem}, as in provinces@-90,150"))?;
    let mut region = RegionAt::new([point.x, point.y]);
    region.field = field.map(str::to_owned);
    region.z = point.z;
    Ok(region)
}

impl ViewFlags {
    /// Whether any flag but `--size` is given.
    pub(crate) fn is_placed(&self) -> bool {
        self.center.or(self.origin).is_some()
            || self.span.or(self.step).is_some()
            || self.offset.is_some()
            || self.zoom_to.is_some()
    }

    pub(crate) fn viewport(&self) -> Viewport {
        let mut view = Viewport::default();
        view.size = self.size.map(|size| [size.columns, size.rows]);
        view.slices = self.size.and_then(|size| size.slices);
        view.center = self.center.map(Position::xyz);
        view.span = self.span;
        view.origin = self.origin.map(Position::xyz);
        view.step = self.step;
        view.offset = self.offset;
        view.inclusive = self.inclusive;
        view.zoom_to = self.zoom_to.clone();
        view
    }
}
