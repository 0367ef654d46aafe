//! What turns an SVG of regions into a finished map.

use fractile::{Field, Grid, Recipe};
use fractile_formats::{GreyRange, Picture, Svg};

use crate::run::error::{Error, Result, refuse};
use crate::run::job::Job;
use crate::sampling::{choose, planet};

/// The most pixels in a backdrop, which is held in memory.
const MOST_PIXELS: usize = 1 << 26;

/// What a finished SVG map shows beside the regions.
#[derive(Clone, Debug, Default)]
pub struct MapExtras {
    /// If capitals are drawn, the column of the site file that names them.
    pub capitals: Option<Option<String>>,
    /// If the rivers of the recipe's eroded land are drawn, the least area that one drains. The default suits the view.
    pub rivers: Option<Option<f64>>,
    /// A field to draw under the regions, such as shaded relief.
    pub backdrop: Option<String>,
}

impl MapExtras {
    /// Refuses them all, for a file that is no SVG.
    pub(super) fn check_none(&self, job: &Job<'_>) -> Result<()> {
        let given = [
            ("capitals", self.capitals.is_some()),
            ("rivers", self.rivers.is_some()),
            ("backdrop", self.backdrop.is_some()),
        ];
        match given.iter().find(|(_, is_given)| *is_given) {
            Some((name, _)) => refuse!("`{}` is for an .svg", job.option(name)),
            None => Ok(()),
        }
    }

    /// `countries` are the map's first layer, and `grid` is the one that they are traced on.
    pub(super) fn add_to(
        &self,
        mut svg: Svg,
        job: &Job<'_>,
        recipe: &Recipe,
        countries: &Field,
        grid: &Grid,
    ) -> Result<Svg> {
        if let Some(column) = &self.capitals {
            column.iter().try_for_each(|column| {
                fractile_formats::check_label(column, std::slice::from_ref(countries))
            })?;
            svg = svg.capitals(column.clone());
        }
        if let Some(least) = self.rivers {
            planet::check_flat(recipe, "only eroded land has rivers")?;
            svg = svg.rivers(job.adopt(recipe.eroded()?).rivers(grid, least)?);
        }
        if let Some(name) = &self.backdrop {
            if grid.len() > MOST_PIXELS {
                refuse!("a backdrop has a limit of {MOST_PIXELS} pixels; lower `{}`", job.option("size"));
            }
            let [x, y, z] = grid.origin;
            let middles = grid.with_origin([x + grid.step / 2.0, y - grid.step / 2.0, z]);
            let picture =
                Picture::draw(&choose::colour(job, recipe, name)?, &middles, 1, GreyRange::usual(false))?;
            svg = svg.backdrop(
                picture.png(recipe).map_err(|error| Error::writing("the backdrop".as_ref(), error))?,
            );
        }
        Ok(svg)
    }
}
