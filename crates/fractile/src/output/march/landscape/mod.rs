//! Pictures of heights as a landscape, with sun, water, haze and sky.
//!
//! Rays never sample the recipe, because scattered points of eroded land are very slow. The heights are read as
//! grids into a [`Terrain`], more coarsely with distance, and rays are traced through that.

mod cover;
mod land;
mod mixing;
mod patch;
mod shading;
mod sky;
mod spot;
mod survey;
mod terrain;
mod trace;

use std::sync::{Arc, Mutex, PoisonError};

use self::land::Land;
use self::shading::Shader;
use self::sky::Sky;
use self::survey::Survey;
use self::terrain::{LEAST_RANGE, Terrain, Viewpoint};
use self::trace::Ray;
use super::builder::SceneBuilder;
use super::camera::{Camera, Lens, compass};
use super::light::{Radiance, develop, radiance};
use super::tiles::Tiles;
use crate::analysis::solid_search::Probe;
use crate::data::vector::Vector;
use crate::{Error, Field};

/// The default sun's azimuth and altitude. It is low and to the left of the default camera, which shows relief best.
const SUN: [f64; 2] = [245.0, 24.0];

/// The default camera's azimuth, least elevation and field of view, and its distance in spans of the view.
const AZIMUTH: f64 = 155.0;
const ELEVATION: f64 = 13.0;
const FOV: f64 = 40.0;
const DISTANCE: f64 = 0.7;

/// An eye that is placed for the user stays this share of its distance from the target above the ground.
const HEADROOM: f64 = 0.04;

/// How far the land is read, in scales of the picture. Eroded land of a fixed depth costs as much far away as near,
/// so less of it is read.
const REACH: f64 = 10.0;
const FIXED_DEPTH_REACH: f64 = 3.5;

/// The narrowest that a cell looks, in pixels. The widest is twice that.
const CELL_PIXELS: f64 = 0.8;

/// The greatest range of a patch, in its own cells. This bounds what a very narrow field of view samples.
const MOST_RANGE: f64 = 8192.0;

/// A terrain that has grown to this many bytes is dropped, and sampled again where it is still needed.
const MOST_BYTES: usize = 384 << 20;

#[derive(Debug)]
pub(super) struct Landscape {
    land: Land,
    background: Option<Field>,
    survey: Survey,
    /// Whether the lowest part of the view is under water.
    has_sea: bool,
    /// How far the land is read, in scales of the picture.
    reach: f64,
    pub(super) camera: Camera,
    sky: Sky,
    shadows: bool,
    occlusion: bool,
    pub(super) supersampling: usize,
    parallel: bool,
    /// The terrain that was last drawn, which the next window of the same picture needs again.
    kept: Mutex<Option<Arc<Terrain>>>,
}

impl Landscape {
    pub(super) fn new(settings: SceneBuilder<'_>, heights: Field) -> Result<Self, Error> {
        let SceneBuilder { recipe, time, shadows, occlusion, .. } = settings;
        let colour = settings.colour.or_else(|| recipe.solid_colour());
        let background = settings.background.or_else(|| recipe.colour_named("background"));
        check_heights(&heights)?;
        colour.iter().chain(&background).try_for_each(Field::check_colour)?;
        let view = recipe.view(time)?;
        check_resolved(view.center, view.span)?;

        let survey = Survey::new(&heights, view, time)?;
        let water = match settings.water {
            Some(water) => water,
            None => recipe.water_on(&heights, survey.low < 0.0)?,
        };
        water.iter().try_for_each(check_heights)?;
        let beside_heights = |field: Field| field.sampled_like(&heights).single_threaded();
        let mut land = Land {
            heights: heights.clone().single_threaded(),
            water: water.map(beside_heights),
            colour: colour.map(beside_heights),
            time,
            datum: 0.0,
        };
        let lowest_surface = land.surface_at(survey.lowest_place, survey.step)?.unwrap_or(survey.low);
        let has_sea = lowest_surface > survey.low;
        let survey = survey.flooded(lowest_surface);
        land.datum = survey.low;

        let [azimuth, altitude] = settings.light.unwrap_or(SUN);
        let mut landscape = Self {
            camera: first_camera(&land, &survey)?,
            reach: if heights.is_eroded() && !heights.uses_pixel() { FIXED_DEPTH_REACH } else { REACH },
            sky: Sky::new(compass(azimuth, altitude))?,
            supersampling: settings.supersampling as usize,
            parallel: heights.is_parallel(),
            kept: Mutex::default(),
            land,
            background: background.map(Field::single_threaded),
            survey,
            has_sea,
            shadows,
            occlusion,
        };
        landscape.camera = landscape.above_ground(landscape.camera)?;
        Ok(landscape)
    }

    pub(super) fn heights(&self) -> &Field {
        &self.land.heights
    }

    pub(super) fn uses_time(&self) -> bool {
        let Land { heights, water, colour, .. } = &self.land;
        heights.uses_time() || water.iter().chain(colour).chain(&self.background).any(Field::uses_time)
    }

    /// The same camera, with its eye raised if that is under the surface or only just above it.
    pub(super) fn above_ground(&self, mut camera: Camera) -> Result<Camera, Error> {
        let [x, y, z] = camera.eye;
        if let Some(surface) = self.land.surface_at([x, y], self.survey.step / 8.0)? {
            camera.eye[2] = z.max(surface + HEADROOM * camera.distance());
        }
        Ok(camera)
    }

    pub(super) fn draw(&self, lens: &Lens, tiles: Tiles, out: &mut [[u8; 4]]) -> Result<(), Error> {
        let (viewpoint, scale) = self.viewpoint(lens)?;
        tiles.fill(lens, self.supersampling, self.heights(), self.parallel, out, |directions| {
            let shader = Shader { landscape: self, terrain: &self.terrain(viewpoint), scale };
            let mut seen = self.behind(lens, directions);
            for (seen, &direction) in seen.iter_mut().zip(directions) {
                let ray = self.ray(lens, direction);
                if let Some(distance) = shader.terrain.hit(ray, [0.0, viewpoint.reach]) {
                    let (light, opacity) = shader.land(ray, distance);
                    for (seen, land) in seen.iter_mut().zip(opaque(light)) {
                        *seen += (land - *seen) * opacity;
                    }
                }
            }
            seen.chunks_exact(self.supersampling.pow(2)).map(develop).collect()
        })
    }

    pub(super) fn depths(&self, lens: &Lens, tiles: Tiles, out: &mut [f64]) -> Result<(), Error> {
        let (viewpoint, _) = self.viewpoint(lens)?;
        tiles.fill(lens, 1, self.heights(), self.parallel, out, |directions| {
            let terrain = self.terrain(viewpoint);
            let hit = |&direction: &Vector| terrain.hit(self.ray(lens, direction), [0.0, viewpoint.reach]);
            directions.iter().map(|direction| hit(direction).unwrap_or(f64::INFINITY)).collect()
        })
    }

    fn ray(&self, lens: &Lens, direction: Vector) -> Ray {
        Ray { origin: Vector([0.0, 0.0, lens.eye.0[2] - self.land.datum]), direction }
    }

    /// The background in each direction, or else the sky.
    fn behind(&self, lens: &Lens, directions: &[Vector]) -> Vec<Radiance> {
        let directions = directions.iter().copied();
        match &self.background {
            Some(field) => Probe::new(self.land.time, lens.pixel)
                .read(field, directions)
                .into_iter()
                .map(radiance)
                .collect(),
            None => directions.map(|direction| opaque(self.sky.colour(direction))).collect(),
        }
    }

    /// How a lens needs the land to be sampled, and the scale of its picture. The scale is the span of the view,
    /// or more if the camera stands far back, so that haze never hides what the camera is aimed at.
    fn viewpoint(&self, lens: &Lens) -> Result<(Viewpoint, f64), Error> {
        let Vector([x, y, z]) = lens.eye;
        let to_target = lens.pixel / lens.spread;
        let scale = self.survey.view.span.max(to_target).max(z - self.survey.high);
        check_resolved([x, y], scale)?;
        let below = self.land.surface_at([x, y], self.survey.step / 8.0)?.unwrap_or(self.survey.low);
        // A slope beside the eye can be nearer than the ground below it.
        let clearance = (0.7 * (z - below)).max(scale / 65536.0);
        // Cells are never finer than 64 bits can tell apart.
        let clearance = clearance.max(x.abs().max(y.abs()) * f64::EPSILON * MOST_RANGE);
        // Finer rays get finer cells, up to a point: past it, they cost much more and show little more.
        let fineness = if self.supersampling > 1 { 1.5 } else { 1.0 };
        let range = (fineness / (CELL_PIXELS * lens.spread)).clamp(LEAST_RANGE, MOST_RANGE);
        Ok((Viewpoint { eye: [x, y], clearance, range, reach: self.reach * scale }, scale))
    }

    fn terrain(&self, viewpoint: Viewpoint) -> Arc<Terrain> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|terrain| terrain.viewpoint != viewpoint || terrain.bytes() > MOST_BYTES);
        kept.get_or_insert_with(|| Arc::new(Terrain::new(self.land.clone(), viewpoint))).clone()
    }
}

/// Looks at the middle of the view, from higher than any land in it. So a turntable clears the peaks too.
fn first_camera(land: &Land, survey: &Survey) -> Result<Camera, Error> {
    let [x, y] = survey.view.center;
    let target = [x, y, land.surface_at([x, y], survey.step / 8.0)?.unwrap_or(survey.low)];
    let distance = (DISTANCE * survey.view.span).max(2.0 * survey.relief());
    let mut camera = Camera { fov: FOV, ..Camera::new(target, target) }.orbit(AZIMUTH, ELEVATION, distance);
    camera.eye[2] = camera.eye[2].max(survey.high + HEADROOM * distance);
    Ok(camera)
}

fn opaque(Vector([red, green, blue]): Vector) -> Radiance {
    [red.min(1.0), green.min(1.0), blue.min(1.0), 1.0]
}

fn check_heights(heights: &Field) -> Result<(), Error> {
    heights.check_number()?;
    if heights.uses_z() {
        return Err(Error::Invalid(format!(
            "`{heights}` depends on z, so it cannot be a height in a landscape"
        )));
    }
    Ok(())
}

/// Checks that patches around `place` can be numbered in 64 bits, and their heights held in 32.
fn check_resolved(place: [f64; 2], scale: f64) -> Result<(), Error> {
    if !(1e-20..=1e20).contains(&scale) {
        return Err(Error::Invalid(format!("a landscape is from 1e-20 to 1e20 wide, not {scale:e}")));
    }
    if place.iter().any(|at| at.abs() > 1e13 * scale) {
        return Err(Error::Invalid(
            "64 bits cannot resolve a landscape so far from the origin; widen the view".to_owned(),
        ));
    }
    Ok(())
}
