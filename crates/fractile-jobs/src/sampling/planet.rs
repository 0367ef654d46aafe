//! The map that a job draws a planet on.

use std::borrow::Cow;

use fractile::{Projection, Recipe};

use crate::run::error::{Result, refuse};
use crate::run::job::Job;
use crate::sampling::viewport::Viewport;

/// The recipe whose fields are those of a planet's map, and the view of that map. Any other recipe keeps its view.
///
/// In `view`, the centre is a longitude and a latitude, and the span is in degrees, whatever the projection. An origin
/// and a step are in the map's own units.
pub(crate) fn project<'r>(
    job: &Job<'_>,
    recipe: &'r Recipe,
    projection: Option<Projection>,
    view: &Viewport,
    time: f64,
) -> Result<(Cow<'r, Recipe>, Viewport)> {
    let Some(mut projection) = projection.or(recipe.projection()) else {
        return Ok((Cow::Borrowed(recipe), view.clone()));
    };
    let in_degrees = recipe.projected(Projection::Equirectangular)?;
    let mut view = view.or_size(match projection {
        Projection::Equirectangular => [2048, 1024],
        Projection::Cube => [3072, 512],
        _ => [1024, 1024],
    });
    let [columns, rows, _] = view.sides();
    if let Some([_, latitude, _]) = view.center.filter(|center| center[1].abs() > 90.0) {
        refuse!(
            "`{}` is a longitude and then a latitude, and {latitude} is no latitude",
            job.option("center")
        );
    }
    if projection == Projection::Cube && view.origin.is_none() {
        if view.center.is_some() || view.span.is_some() || view.zoom_to.is_some() {
            refuse!(
                "a cube map shows the whole globe, so it has no `{}` or `{}`",
                job.option("center"),
                job.option("span")
            );
        }
        if columns != 6 * rows && view.step.is_none() {
            refuse!(
                "a cube map is six squares in a row; try `{}`",
                job.option(&format!("size {}x{rows}", 6 * rows))
            );
        }
    }
    if view.origin.is_some() || projection == Projection::Equirectangular {
        return Ok((Cow::Owned(recipe.projected(projection)?), view));
    }

    let (framing, own) = (view.framing(job, &in_degrees, time)?, in_degrees.view(time)?);
    let center = framing.center.map_or(own.center, |[x, y, _]| [x, y]);
    let mut on_map = projection.view(center, framing.span.unwrap_or(own.span));
    if let Projection::Orthographic(facing) = &mut projection {
        // Plain `orthographic` faces (0, 0), and so takes the middle of the view.
        if framing.center.is_some() || *facing == [0.0; 2] {
            *facing = center;
        }
        // Unless it is given, the span leaves room for the whole disc.
        on_map.span = framing.span.unwrap_or(on_map.span * (columns as f64 / rows as f64).max(1.0));
    }
    (view.center, view.zoom_to) = (Some([on_map.center[0], on_map.center[1], 0.0]), None);
    view.span = view.step.is_none().then_some(on_map.span);
    Ok((Cow::Owned(recipe.projected(projection)?), view))
}

/// Refuses a planet, for a job that needs flat ground. `instead` says what to do.
pub(crate) fn check_flat(recipe: &Recipe, instead: &str) -> Result<()> {
    if recipe.projection().is_some() {
        refuse!("this needs flat ground, and the recipe is a planet; {instead}");
    }
    Ok(())
}
