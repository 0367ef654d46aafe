//! `Recipe.shader`.

use fractile::Language;
use fractile_jobs::Shader;
use pyo3::prelude::*;

use super::Running;
use super::options::one_of;
use crate::world::World;

const TARGETS: [(&str, Language); 5] = [
    ("wgsl", Language::Wgsl),
    ("glsl", Language::Glsl),
    ("hlsl", Language::Hlsl),
    ("shadertoy", Language::Shadertoy),
    ("godot", Language::Godot),
];

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Options {
    field: Option<String>,
    target: String,
    prefix: String,
    uniforms: bool,
    time: f64,
}

#[pyfunction]
pub(crate) fn shader(py: Python<'_>, world: &World, options: Options, running: Running) -> PyResult<String> {
    let mut job = Shader::new(one_of("target", &options.target, &TARGETS)?);
    job.field = options.field;
    job.prefix = Some(options.prefix);
    job.uniforms = options.uniforms;
    job.time = options.time;
    running.run(py, Some(&world.files), |context| job.source(&world.recipe, context))
}
