//! `Recipe.mesh`, and the files of its meshes.

use std::path::PathBuf;

use fractile::Mesh;
use fractile_jobs::{Colouring, HeightField, Meshing, Shape, Solid};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use super::Running;
use super::options::{View, one_of};
use crate::world::World;

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Options {
    field: Option<String>,
    colour: Option<String>,
    no_colour: bool,
    fit: Option<f64>,
    solid: bool,
    bounds: Option<[f64; 6]>,
    resolution: Option<usize>,
    iso: Option<f64>,
    keep: String,
    max_error: Option<f64>,
    base: Option<f64>,
    closed: bool,
    view: View,
}

impl Options {
    fn job(self) -> PyResult<Meshing> {
        let time = self.view.time;
        let mut job = Meshing::new(if self.solid {
            let mut solid = Solid::default();
            solid.bounds = self.bounds;
            solid.resolution = self.resolution;
            solid.iso = self.iso;
            solid.keep_largest = one_of("keep", &self.keep, &[("all", false), ("largest", true)])?;
            Shape::Solid(solid)
        } else {
            let mut height_field = HeightField::default();
            height_field.view = self.view.viewport();
            height_field.max_error = self.max_error;
            height_field.base = self.base;
            height_field.closed = self.closed;
            Shape::HeightField(height_field)
        });
        job.field = self.field;
        job.colour = match self.colour {
            Some(name) => Colouring::Field(name),
            None if self.no_colour => Colouring::None,
            None => Colouring::Usual,
        };
        job.fit = self.fit;
        job.time = time;
        Ok(job)
    }
}

/// A mesh before it is fitted, which is kept so that saving it need not sample the field again.
#[pyclass(frozen, module = "fractile._native")]
#[derive(Debug)]
pub(crate) struct UnfittedMesh(Mesh);

/// A dict of the arrays of `fractile.Mesh`, each as one row.
#[derive(IntoPyObject)]
pub(crate) struct Arrays<'py> {
    positions: Flat<'py, f32>,
    triangles: Flat<'py, u32>,
    normals: Option<Flat<'py, f32>>,
    colours: Option<Flat<'py, u8>>,
    origin: (f64, f64, f64),
}

#[pyfunction]
pub(crate) fn mesh<'py>(
    py: Python<'py>,
    world: &World,
    options: Options,
    running: Running,
) -> PyResult<(Arrays<'py>, UnfittedMesh)> {
    let job = options.job()?;
    let (mesh, unfitted) = running.run(py, Some(&world.files), |context| {
        let unfitted = job.build_unfitted(&world.recipe, context)?;
        Ok((job.fitted(unfitted.clone())?, unfitted))
    })?;
    let arrays = Arrays {
        positions: mesh.positions.into_flattened().into_pyarray(py),
        triangles: mesh.triangles.into_flattened().into_pyarray(py),
        normals: mesh.normals.map(|normals| normals.into_flattened().into_pyarray(py)),
        colours: mesh.colours.map(|colours| colours.into_flattened().into_pyarray(py)),
        origin: mesh.origin.into(),
    };
    Ok((arrays, UnfittedMesh(unfitted)))
}

#[pyfunction]
pub(crate) fn save_mesh(
    py: Python<'_>,
    world: &World,
    options: Options,
    built: Option<&UnfittedMesh>,
    path: PathBuf,
    running: Running,
) -> PyResult<()> {
    let (job, built) = (options.job()?, built.map(|built| &built.0));
    running.run(py, Some(&world.files), |context| {
        job.write_reusing(built, &world.recipe, &path, context).map(drop)
    })
}
