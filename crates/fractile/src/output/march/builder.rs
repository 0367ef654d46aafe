//! The settings of a scene, and what a recipe supplies for those that are left out.

use super::Scene;
use super::camera::compass;
use crate::analysis::solid_search::{Extent, check_kinds};
use crate::data::vector::Vector;
use crate::field::check_supersampling;
use crate::{Error, Field, Recipe};

/// The settings of a [`Scene`], from [`Scene::builder`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct SceneBuilder<'r> {
    recipe: &'r Recipe,
    distance: Option<Field>,
    colour: Option<Field>,
    background: Option<Field>,
    time: f64,
    sphere: Option<(Vector, f64)>,
    light: Option<[f64; 2]>,
    shadows: bool,
    occlusion: bool,
    supersampling: u32,
}

impl<'r> SceneBuilder<'r> {
    pub(super) fn new(recipe: &'r Recipe) -> Self {
        let (distance, colour, background, time, sphere, light) = Default::default();
        Self {
            recipe,
            distance,
            colour,
            background,
            time,
            sphere,
            light,
            shadows: true,
            occlusion: true,
            supersampling: 1,
        }
    }

    /// The distance to the solid, in place of the [recipe's own](Recipe::solid). If it is
    /// [single-threaded](Field::single_threaded) or [interruptible](Field::interruptible), so is the scene.
    pub fn distance(self, distance: Field) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// The colour of its surface, in place of the [recipe's own](Recipe::solid_colour). Alpha is ignored.
    pub fn colour(self, colour: Field) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// The colour of rays that miss, in place of the recipe's `background`. It is read at the ray's
    /// direction, of length 1, and may be clear.
    pub fn background(self, background: Field) -> Self {
        Self { background: Some(background), ..self }
    }

    /// The value of t. The default is 0.
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Cuts the solid to this ball. By default it is one that is found to hold the solid, or for an
    /// endless solid one as wide as the recipe's view.
    pub fn sphere(self, center: [f64; 3], radius: f64) -> Self {
        Self { sphere: Some((Vector(center), radius)), ..self }
    }

    /// Puts the sun `azimuth` degrees clockwise from north and `altitude` degrees up. By default it stays
    /// over the camera's left shoulder.
    pub fn light(self, azimuth: f64, altitude: f64) -> Self {
        Self { light: Some([azimuth, altitude]), ..self }
    }

    /// Whether the sun casts soft shadows, as it does by default.
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// Whether creases get less light from the sky, as they do by default.
    pub fn occlusion(self, occlusion: bool) -> Self {
        Self { occlusion, ..self }
    }

    /// Makes each pixel the mean of `count` by `count` rays, which keep the pixel's tolerance.
    pub fn supersample(self, count: u32) -> Self {
        Self { supersampling: count, ..self }
    }

    /// The scene. Finding the solid takes a few hundred thousand samples, unless the sphere is given.
    ///
    /// # Errors
    /// If the recipe has no solid, a field is of the wrong kind, or a number is out of range.
    pub fn build(self) -> Result<Scene, Error> {
        self.check()?;
        let Self { recipe, time, shadows, occlusion, supersampling, .. } = self;
        let distance = self.distance.map_or_else(|| recipe.solid(), Ok)?;
        let colour = self.colour.or_else(|| recipe.solid_colour());
        let background = self.background.or_else(|| recipe.colour_named("background"));
        check_kinds(&distance, colour.iter().chain(&background))?;

        let view = recipe.view(time)?;
        let (center, radius, snug, is_cut_to_view) = match self.sphere {
            Some((center, radius)) => (center, radius, radius, false),
            None => {
                let found = Extent::find(&distance, 0.0, view, time);
                let Extent { center, radius, snug, .. } = found.unwrap_or(Extent::of_view(view));
                (center, radius, snug, found.is_none())
            }
        };
        let framed = if recipe.states_view() && self.sphere.is_none() {
            (Vector([view.center[0], view.center[1], center.0[2]]), view.span / 2.0)
        } else {
            (center, snug)
        };
        Ok(Scene {
            parallel: distance.is_parallel(),
            is_estimate: distance.is_estimate(),
            smooth: distance.smoothed()?.single_threaded(),
            distance: distance.single_threaded(),
            colour: colour.map(Field::single_threaded),
            background: background.map(Field::single_threaded),
            light: self.light.map(|[azimuth, altitude]| compass(azimuth, altitude)),
            kernel: None,
            time,
            center,
            radius,
            is_cut_to_view,
            framed,
            shadows,
            occlusion,
            supersampling: supersampling as usize,
        })
    }

    fn check(&self) -> Result<(), Error> {
        check_supersampling(self.supersampling)?;
        let is_ball = |(center, radius): (Vector, f64)| {
            center.is_finite() && radius > 0.0 && (radius * radius).is_normal()
        };
        let problem = if !self.sphere.is_none_or(is_ball) {
            "a bounding sphere needs a finite center, and a radius from about 1e-150 to 1e150"
        } else if self
            .light
            .is_some_and(|[azimuth, altitude]| !(azimuth.is_finite() && altitude.abs() <= 90.0))
        {
            "the light needs a finite azimuth, and an altitude from -90 to 90 degrees"
        } else if !self.time.is_finite() {
            "the time must be finite"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem.to_owned()))
    }
}
