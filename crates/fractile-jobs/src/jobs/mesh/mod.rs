//! A triangle mesh of a height field or a solid, in memory or as a file.

mod options;
mod surfaces;

use std::path::Path;

use fractile::{Field, Mesh, Recipe};
use fractile_formats::{MeshFormat, decimals};

pub use self::options::{Colouring, HeightField, Meshing, Shape, Solid};
use crate::run::context::Context;
use crate::run::error::{Error, Result, refuse};
use crate::run::job::Job;
use crate::run::outputs::extension;
use crate::sampling::choose;

impl Meshing {
    /// The mesh, with z up. If it is [fitted](Self::fit), it is in millimetres.
    ///
    /// # Errors
    /// If an option is wrong, there is nothing to mesh, or the job is interrupted.
    pub fn build(&self, recipe: &Recipe, context: &Context) -> Result<Mesh> {
        self.fitted(self.build_unfitted(recipe, context)?)
    }

    /// Writes the mesh to a `.glb`, `.obj` or `.stl` file, and returns it.
    ///
    /// In the first two, Y is up. An STL has Z up and no colours, and is closed. A fitted GLB is in metres, and
    /// the others are in millimetres.
    ///
    /// # Errors
    /// As [`build`](Self::build), or if the file cannot be written.
    pub fn write(&self, recipe: &Recipe, path: impl AsRef<Path>, context: &Context) -> Result<Mesh> {
        self.write_reusing(None, recipe, path.as_ref(), context)
    }

    /// The mesh in world units. A file's bits depend on its being scaled from these, and only once.
    ///
    /// # Errors
    /// As [`build`](Self::build).
    #[doc(hidden)]
    pub fn build_unfitted(&self, recipe: &Recipe, context: &Context) -> Result<Mesh> {
        self.sample(&Job::start(context), recipe, false)
    }

    /// Turns what [`build_unfitted`](Self::build_unfitted) gave into what [`build`](Self::build) gives.
    ///
    /// # Errors
    /// As [`Mesh::fit`].
    #[doc(hidden)]
    pub fn fitted(&self, mut mesh: Mesh) -> Result<Mesh> {
        if let Some(millimetres) = self.fit {
            mesh.fit(millimetres)?;
        }
        Ok(mesh)
    }

    /// Like [`write`](Self::write), but takes what [`build_unfitted`](Self::build_unfitted) gave, if that suits
    /// the file, in place of sampling again.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    #[doc(hidden)]
    pub fn write_reusing(
        &self,
        built: Option<&Mesh>,
        recipe: &Recipe,
        path: &Path,
        context: &Context,
    ) -> Result<Mesh> {
        let job = Job::start(context);
        let format = MeshFormat::of_extension(&extension(path))
            .ok_or_else(|| Error::unknown_format(path, ".glb, .obj or .stl"))?;
        let is_for_printing = format.is_for_printing();
        if is_for_printing && matches!(self.colour, Colouring::Field(_)) {
            refuse!("an .stl has no colours; use .glb or .obj");
        }
        job.outputs().check(path)?;
        let mut mesh = match built {
            Some(built) if self.is_closed() || !is_for_printing => built.clone(),
            _ => self.sample(&job, recipe, is_for_printing)?,
        };
        if let Some(millimetres) = self.fit {
            format.fit(&mut mesh, millimetres)?;
            note_size(&job, &mesh, format);
        }
        if is_for_printing && mesh.origin != [0.0; 3] {
            let origin = decimals(&mesh.origin);
            job.note(&format!("the mesh is too far out for an .stl, so it is measured from {origin}"));
        }
        let written = format.write(&mut job.outputs().create(path)?, &mesh);
        written.map_err(|error| Error::writing(path, error))?;
        job.finish()?;
        Ok(mesh)
    }

    fn is_closed(&self) -> bool {
        match &self.shape {
            Shape::HeightField(options) => options.closed || options.base.is_some(),
            Shape::Solid(_) => true,
        }
    }

    fn sample(&self, job: &Job<'_>, recipe: &Recipe, is_for_printing: bool) -> Result<Mesh> {
        let colours = if is_for_printing { None } else { self.colours(job, recipe)? };
        match &self.shape {
            Shape::HeightField(options) if recipe.projection().is_some() => {
                self.globe(job, recipe, options, colours.as_ref())
            }
            Shape::HeightField(options) => {
                self.height_field(job, recipe, options, colours.as_ref(), is_for_printing)
            }
            Shape::Solid(options) => self.solid(job, recipe, options, colours.as_ref()),
        }
    }

    fn colours(&self, job: &Job<'_>, recipe: &Recipe) -> Result<Option<Field>> {
        let usual = match (&self.colour, &self.shape) {
            (Colouring::Field(name), _) => return choose::colour(job, recipe, name).map(Some),
            (Colouring::None, _) => None,
            (Colouring::Usual, Shape::HeightField(_)) => recipe.heights_colour(),
            (Colouring::Usual, Shape::Solid(_)) => recipe.solid_colour(),
        };
        Ok(usual.map(|field| job.adopt(field)))
    }
}

fn note_size(job: &Job<'_>, mesh: &Mesh, format: MeshFormat) {
    let [low, high] = mesh.bounds().unwrap_or_default();
    let [x, y, z] = [0, 1, 2].map(|axis| (high[axis] - low[axis]) * format.unit() as f32);
    let triangles = mesh.triangles.len();
    job.note(&format!("the mesh is {x:.1} by {y:.1} mm and {z:.1} mm tall, in {triangles} triangles"));
}
