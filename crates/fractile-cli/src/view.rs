//! The flags that choose which samples of a world are taken.

use fractile::{Field, Framing, Grid, Recipe};

use crate::choose;
use crate::console::{self, number, numbers};
use crate::failure::Result;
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
    #[arg(value_parser = RegionAt::parse, allow_hyphen_values = true)]
    zoom_to: Option<RegionAt>,

    /// The position of the north-west sample, in place of --center
    #[arg(long, value_name = "X,Y[,Z]", conflicts_with = "center", value_parser = Position::finite, allow_hyphen_values = true)]
    origin: Option<Position>,

    /// The distance between samples, in place of --span [default with --origin: 1]
    #[arg(long, value_name = "S", conflicts_with = "span", value_parser = flags::positive, allow_hyphen_values = true)]
    step: Option<f64>,

    /// Start this many samples east and south. Tiles that differ only in this match exactly
    #[arg(long, value_name = "COL,ROW[,SLICE]", value_parser = flags::offset, allow_hyphen_values = true)]
    pub(crate) offset: Option<[i64; 3]>,

    /// Sample both edges of the span, as a mesh needs
    #[arg(long)]
    pub(crate) inclusive: bool,
}

/// The region that a field has at a point.
#[derive(Clone, Debug)]
struct RegionAt {
    field: Option<String>,
    point: Position,
}

impl RegionAt {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let (field, point) =
            text.rsplit_once('@').map_or((None, text), |(field, point)| (Some(field), point));
        let point =
            Position::finite(point).map_err(|problem| format!("{problem}, as in provinces@-90,150"))?;
        Ok(Self { field: field.map(str::to_owned), point })
    }
}

impl ViewFlags {
    pub(crate) fn size(&self) -> Size {
        self.size.unwrap_or(Size::square(1024))
    }

    /// Whether any flag but `--size` is given.
    pub(crate) fn is_placed(&self) -> bool {
        self.center.or(self.origin).is_some()
            || self.span.or(self.step).is_some()
            || self.offset.is_some()
            || self.zoom_to.is_some()
    }

    /// The same flags with `--inclusive`, for the commands that imply it.
    pub(crate) fn with_both_edges(&self) -> Self {
        Self { inclusive: true, ..self.clone() }
    }

    /// The samples of `size` at `time`. What the flags leave out comes from the recipe's view.
    pub(crate) fn grid(&self, recipe: &Recipe, size: Size, time: f64) -> Result<Grid> {
        self.grids(recipe, size, time)?(time)
    }

    /// What gives those samples at any time. `--zoom-to` fits its region as that is at `start`, and holds still.
    pub(crate) fn grids<'r>(
        &self,
        recipe: &'r Recipe,
        size: Size,
        start: f64,
    ) -> Result<impl Fn(f64) -> Result<Grid> + use<'r>> {
        let framing = self.framing(recipe, size, start)?;
        Ok(move |time| {
            let mut framing = framing;
            framing.time = time;
            Ok(framing.grid(recipe).inspect(warn_if_unresolved)?)
        })
    }

    /// The grid whose polygons cover the view.
    pub(crate) fn polygon_grid(&self, recipe: &Recipe, time: f64) -> Result<Grid> {
        Ok(self.framing(recipe, self.size(), time)?.polygon_grid(recipe).inspect(warn_if_unresolved)?)
    }

    fn framing(&self, recipe: &Recipe, size: Size, time: f64) -> Result<Framing> {
        let mut framing = Framing::new([size.columns, size.rows, size.slices.unwrap_or(1)]);
        (framing.center, framing.span) = (self.center.map(Position::xyz), self.span);
        (framing.origin, framing.step) = (self.origin.map(Position::xyz), self.step);
        (framing.offset, framing.time, framing.inclusive) =
            (self.offset.unwrap_or_default(), time, self.inclusive);
        let Some(RegionAt { field, point }) = &self.zoom_to else { return Ok(framing) };
        let regions = choose::regions(recipe, field.as_deref(), "`--zoom-to REGIONS@X,Y`")?;
        let framing = framing.zoom_to(recipe, &regions, point.xyz())?;
        let center = numbers(&framing.center.unwrap_or_default()[..2 + usize::from(point.z.is_some())]);
        let span = framing.span.map(|span| format!(" --span {}", number(span))).unwrap_or_default();
        console::note(&format!("the view is `--center {center}{span}`"));
        Ok(framing)
    }
}

/// One warning says that 64-bit numbers have run out, however many frames show it.
static UNRESOLVED: std::sync::Once = std::sync::Once::new();

/// Warns if the first or the last of `frames` magnifies a set past what its arithmetic resolves.
pub(crate) fn warn_if_magnified_too_far(field: &Field, frames: &[Grid]) {
    let mut ends = frames.first().into_iter().chain(frames.last());
    if let Some(grid) = ends.find(|grid| grid.len() > 1 && !field.resolves(grid)) {
        let step = number(grid.step);
        let message = format!(
            "64-bit numbers cannot resolve a step of {step} in this part of the set, so samples repeat"
        );
        UNRESOLVED.call_once(|| console::warn(&message));
    }
}

/// Warns of a view whose neighbouring samples f64 cannot tell apart.
pub(crate) fn warn_if_unresolved(grid: &Grid) {
    let [columns, rows, _] = grid.size;
    let farthest = [grid.x(0), grid.x(columns), grid.y(0), grid.y(rows)]
        .into_iter()
        .fold(0.0_f64, |far, at| at.abs().max(far));
    let spacing = farthest.next_up() - farthest;
    if spacing > grid.step && columns.max(rows) > 1 {
        let (farthest, spacing, step) = (number(farthest), number(spacing), number(grid.step));
        let message = format!(
            "near {farthest}, 64-bit numbers are {spacing} apart and cannot resolve a step of {step}, so samples repeat"
        );
        UNRESOLVED.call_once(|| console::warn(&message));
    }
}
