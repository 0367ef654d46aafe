//! `Recipe.march`, and the files of its pictures.

use std::path::PathBuf;

use fractile_jobs::{Animation, Error, Frames, March};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::{Running, explain};
use crate::world::World;

/// The keywords and texts that each frame's PNG holds.
type Text = Vec<Vec<(String, String)>>;

/// How many frames there are, and how many a second. None is a still picture.
type Film = Option<(u32, f64)>;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Options {
    field: Option<String>,
    size: [usize; 2],
    landscape: bool,
    water: Option<String>,
    colour: Option<String>,
    background: Option<String>,
    supersample: u32,
    radius: Option<f64>,
    center: Option<[f64; 3]>,
    light: Option<[f64; 2]>,
    shadows: bool,
    occlusion: bool,
    eye: Option<[f64; 3]>,
    target: Option<[f64; 3]>,
    fov: Option<f64>,
    orbit: Option<[f64; 2]>,
    zoom: Option<f64>,
    time: f64,
    film: Film,
    turn: Option<f64>,
}

fn animation(film: Film) -> Option<Animation> {
    let (frames, fps) = film?;
    let mut animation = Animation::new(frames);
    animation.fps = fps;
    Some(animation)
}

/// Gives the channels of all pixels of all frames, and the frames' text.
#[pyfunction]
pub(crate) fn march<'py>(
    py: Python<'py>,
    world: &World,
    options: Options,
    running: Running,
) -> PyResult<(Bound<'py, PyArray1<u8>>, Text)> {
    let mut job = March::new(options.size);
    job.field = options.field;
    job.landscape = options.landscape;
    job.water = options.water;
    job.colour = options.colour;
    job.background = options.background;
    job.supersample = options.supersample;
    job.radius = options.radius;
    job.center = options.center;
    job.light = options.light;
    job.shadows = options.shadows;
    job.occlusion = options.occlusion;
    job.aim.eye = options.eye;
    job.aim.target = options.target;
    job.aim.fov = options.fov;
    job.aim.orbit = options.orbit;
    job.aim.zoom = options.zoom;
    job.time = options.time;
    job.animation = animation(options.film);
    job.turn = options.turn;
    let frames = running.run(py, Some(&world.files), |context| job.draw(&world.recipe, context))?;
    let (pixels, text) = frames.into_parts();
    Ok((pixels.into_flattened().into_pyarray(py), text))
}

/// What [`march`] gave, as Python hands it back: the size, the film, the channels and the text.
#[derive(FromPyObject)]
pub(crate) struct Drawn<'py>([usize; 2], Film, PyReadonlyArray1<'py, u8>, Text);

impl Drawn<'_> {
    fn frames(self) -> PyResult<Result<Frames, Error>> {
        let Self(size, film, channels, text) = self;
        Ok(Frames::from_parts(size, animation(film), channels.as_slice()?.as_chunks().0.to_vec(), text))
    }
}

#[pyfunction]
pub(crate) fn save_frames(py: Python<'_>, drawn: Drawn<'_>, path: PathBuf, running: Running) -> PyResult<()> {
    let frames = drawn.frames()?;
    running.run(py, None, |context| frames?.write(path, context))
}

#[pyfunction]
pub(crate) fn first_png(py: Python<'_>, drawn: Drawn<'_>) -> PyResult<Vec<u8>> {
    let frames = drawn.frames()?;
    py.detach(|| frames?.first_png()).map_err(|error| explain(py, error, None))
}
