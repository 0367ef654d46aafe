//! The flags that choose which samples of a world are taken.

use fractile::{Grid, Recipe};

use crate::console::{number, numbers};
use crate::failure::{Result, refuse};
use crate::flags::{self, Position, Size};

#[derive(Clone, Copy, Debug, clap::Args)]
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

    /// The position of the north-west sample, in place of --center
    #[arg(long, value_name = "X,Y[,Z]", conflicts_with = "center", value_parser = Position::finite, allow_hyphen_values = true)]
    origin: Option<Position>,

    /// The distance between samples, in place of --span [default with --origin: 1]
    #[arg(long, value_name = "S", conflicts_with = "span", value_parser = flags::positive, allow_hyphen_values = true)]
    step: Option<f64>,

    /// Start this many samples east and south. Tiles that differ only in this match exactly
    #[arg(long, value_name = "COL,ROW", value_parser = flags::offset, allow_hyphen_values = true)]
    pub(crate) offset: Option<[i64; 3]>,

    /// Sample both edges of the span, as a mesh needs
    #[arg(long)]
    pub(crate) inclusive: bool,
}

impl ViewFlags {
    pub(crate) fn size(&self) -> Size {
        self.size.unwrap_or(Size::square(1024))
    }

    /// The same flags with `--inclusive`, for the commands that imply it.
    pub(crate) fn with_both_edges(self) -> Self {
        Self { inclusive: true, ..self }
    }

    /// The samples of `size` at `time`. What the flags leave out comes from the recipe's view.
    pub(crate) fn grid(&self, recipe: &Recipe, size: Size, time: f64) -> Result<Grid> {
        let blank = Grid::new(size.columns, size.rows).with_slices(size.slices.unwrap_or(1)).with_time(time);
        let spanning = |center: [f64; 3], span: f64| {
            if self.inclusive { blank.centered_inclusive(center, span) } else { blank.centered(center, span) }
        };
        let center = || -> Result<[f64; 3]> {
            let own = || recipe.view(time).map(|view| [view.center[0], view.center[1], 0.0]);
            Ok(self.center.map_or_else(own, |center| Ok(center.xyz()))?)
        };
        let mut grid = match (self.origin, self.step, self.span) {
            (Some(origin), _, Some(span)) => spanning([0.0; 3], span).with_origin(origin.xyz()),
            (Some(origin), step, None) => blank.with_origin(origin.xyz()).with_step(step.unwrap_or(1.0)),
            (None, Some(step), _) => {
                // Laid out at step 1 and scaled, so that the step is exactly the one asked for.
                let unit =
                    spanning([0.0; 3], (size.columns - usize::from(self.inclusive)).max(1) as f64).origin;
                let center = center()?;
                blank.with_origin([0, 1, 2].map(|axis| center[axis] + unit[axis] * step)).with_step(step)
            }
            (None, None, Some(span)) => spanning(center()?, span),
            (None, None, None) => spanning(center()?, recipe.view(time)?.span),
        };
        grid.offset = self.offset.unwrap_or_default();
        check_resolved(&grid)?;
        Ok(grid)
    }
}

/// Refuses a view that f64 cannot hold, and warns of one whose neighbouring samples it cannot tell apart.
fn check_resolved(grid: &Grid) -> Result<()> {
    let [columns, rows, _] = grid.size;
    let farthest = [grid.x(0), grid.x(columns), grid.y(0), grid.y(rows)]
        .into_iter()
        .fold(0.0, |far, at| at.abs().max(far));
    if !(farthest.is_finite() && grid.step > 0.0) {
        refuse!("the view is too wide or too narrow for 64-bit numbers");
    }
    let spacing = farthest.next_up() - farthest;
    if spacing > grid.step && columns.max(rows) > 1 {
        static ONCE: std::sync::Once = std::sync::Once::new();
        let (farthest, spacing, step) = (number(farthest), number(spacing), number(grid.step));
        let message = format!(
            "near {farthest}, 64-bit numbers are {spacing} apart and cannot resolve a step of {step}, so samples repeat"
        );
        ONCE.call_once(|| crate::console::warn(&message));
    }
    Ok(())
}

/// The flags that give exactly this grid.
pub(crate) fn as_flags(grid: &Grid) -> String {
    let ([columns, rows, _], [column, row, _]) = (grid.size, grid.offset);
    let origin = numbers(&grid.origin[..if grid.z(0) == 0.0 { 2 } else { 3 }]);
    let (step, time) = (number(grid.step), number(grid.time));
    format!("--size {columns}x{rows} --origin {origin} --step {step} --offset {column},{row} --time {time}")
}
