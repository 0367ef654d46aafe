//! Sampling each kind of surface into triangles.

use fractile::{Field, Mesh, Recipe};

use super::options::{HeightField, Meshing, Solid};
use crate::run::error::{Result, refuse};
use crate::run::job::Job;
use crate::sampling::viewport::Viewport;
use crate::sampling::{choose, earth, planet};

/// The percentage of the triangles that `keep_largest` may drop without a note.
const NOTED_LOSS: usize = 10;

impl Meshing {
    pub(super) fn height_field(
        &self,
        job: &Job<'_>,
        recipe: &Recipe,
        options: &HeightField,
        colours: Option<&Field>,
        is_for_printing: bool,
    ) -> Result<Mesh> {
        let heights = choose::heights(job, recipe, self.field.as_deref(), &[])?;
        if heights.uses_z() {
            let solid = job.option("solid");
            job.note(&format!("this is the height field at one z; `{solid}` meshes a 3D distance field"));
        }
        let grid = options.view.with_both_edges().grid(job, recipe, self.time)?;
        earth::warn_of_degrees(job, &heights);
        job.warn_if_slow(&heights, grid.step);
        let samples = grid.len() * (1 + colours.iter().count());
        let progress = job.progress("meshing", samples as u64);
        progress.follow(samples);
        let mut builder = Mesh::height_field(&heights, &grid);
        if let Some(colours) = colours {
            builder = builder.colour(colours);
        }
        if let Some(max_error) = options.max_error {
            builder = builder.max_error(max_error);
        }
        builder = match options.base {
            Some(base) => builder.base(base),
            None if options.closed || is_for_printing => builder.closed(),
            None => builder,
        };
        let mesh = builder.build()?;
        progress.advance(samples);
        Ok(mesh)
    }

    /// The columns of the view are the steps round the equator. A planet that has no heights is a plain sphere.
    pub(super) fn globe(
        &self,
        job: &Job<'_>,
        recipe: &Recipe,
        options: &HeightField,
        colours: Option<&Field>,
    ) -> Result<Mesh> {
        if options.view != (Viewport { size: options.view.size, ..Viewport::default() })
            || options.max_error.or(options.base).is_some()
        {
            refuse!("a planet's mesh is its whole globe, so only `{}` shapes it", job.option("size"));
        }
        let has_heights = self.field.is_some() || recipe.heights().is_ok();
        let heights =
            choose::heights(job, recipe, self.field.as_deref().or((!has_heights).then_some("0")), &[])?;
        let _progress = job.progress("meshing", 1);
        Ok(Mesh::planet(&heights, colours, options.view.sides()[0], self.time)?)
    }

    pub(super) fn solid(
        &self,
        job: &Job<'_>,
        recipe: &Recipe,
        options: &Solid,
        colours: Option<&Field>,
    ) -> Result<Mesh> {
        planet::check_flat(recipe, &format!("without `{}`, its globe is meshed", job.option("solid")))?;
        let distance = choose::solid(job, recipe, self.field.as_deref())?;
        let progress = job.progress("meshing", 1);
        let report = |share: f64| progress.set(share);
        let note_cut = || choose::note_cut(job, &distance, "bounds");
        let mut builder = Mesh::solid(&distance).time(self.time).progress(&report);
        builder = match options.bounds {
            Some(bounds) => builder.bounds(bounds),
            None => builder.near(recipe.view(self.time)?).on_cut_to_view(&note_cut),
        };
        if let Some(resolution) = options.resolution {
            builder = builder.resolution(resolution);
        }
        if let Some(iso) = options.iso {
            builder = builder.iso(iso);
        }
        if let Some(colours) = colours {
            builder = builder.colour(colours);
        }
        let mut mesh = builder.build()?;
        if options.keep_largest {
            let all = mesh.triangles.len();
            mesh.keep_largest()?;
            let percent = 100 * (all - mesh.triangles.len()) / all;
            if percent >= NOTED_LOSS {
                job.note(&format!(
                    "{percent}% of the surface was other pieces or cavities, and is left out; a greater `{}` joins pieces",
                    job.option("iso")
                ));
            }
        }
        Ok(mesh)
    }
}
