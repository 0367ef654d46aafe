//! The settings of a scene, and what a recipe supplies for those that are left out.

use std::sync::Arc;

use super::landscape::Landscape;
use super::solid::Solid;
use super::{Scene, Subject};
use crate::data::vector::Vector;
use crate::field::check_supersampling;
use crate::{Error, Field, Recipe};

/// The settings of a [`Scene`], from [`Scene::builder`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct SceneBuilder<'r> {
    pub(super) recipe: &'r Recipe,
    pub(super) distance: Option<Field>,
    heights: Option<Field>,
    /// The water's level if it has been set, which may be to no water.
    pub(super) water: Option<Option<Field>>,
    pub(super) colour: Option<Field>,
    pub(super) background: Option<Field>,
    pub(super) time: f64,
    pub(super) sphere: Option<(Vector, f64)>,
    pub(super) light: Option<[f64; 2]>,
    pub(super) shadows: bool,
    pub(super) occlusion: bool,
    pub(super) supersampling: u32,
}

impl<'r> SceneBuilder<'r> {
    pub(super) fn new(recipe: &'r Recipe) -> Self {
        let (distance, colour, background, time, sphere, light) = Default::default();
        Self {
            recipe,
            distance,
            heights: None,
            water: None,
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
        Self { distance: Some(distance), heights: None, ..self }
    }

    /// Shows these heights as a landscape, in place of any solid. If they are
    /// [single-threaded](Field::single_threaded) or [interruptible](Field::interruptible), so is the scene.
    pub fn heights(self, heights: Field) -> Self {
        Self { heights: Some(heights), distance: None, ..self }
    }

    /// The level of a landscape's water, or `None` for no water. Where the level is NaN or below the ground, it is dry.
    ///
    /// The default is the recipe's number named `water`. Without one, it is the `.water` of the eroded land that
    /// the heights are, or else a sea at height 0 if the ground in the recipe's view dips below that.
    pub fn water(self, level: Option<Field>) -> Self {
        Self { water: Some(level), ..self }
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
    /// over the camera's left shoulder for a solid, and is low in the west-south-west for a landscape.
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
    /// If the recipe has no solid and no heights, a field is of the wrong kind, a number is out of range, a landscape
    /// is given a sphere, or a solid is given water.
    pub fn build(self) -> Result<Scene, Error> {
        self.check()?;
        let subject = match self.landscape_heights()? {
            Some(_) if self.sphere.is_some() => {
                return Err(Error::Invalid("a landscape has no end, so it takes no radius".to_owned()));
            }
            Some(heights) => Subject::Landscape(Arc::new(Landscape::new(self, heights)?)),
            None if self.water.is_some() => {
                return Err(Error::Invalid("only a landscape has water, and this is a solid".to_owned()));
            }
            None => Subject::Solid(Box::new(Solid::new(self)?)),
        };
        Ok(Scene { subject })
    }

    /// The heights to draw, unless the scene is of a solid.
    fn landscape_heights(&self) -> Result<Option<Field>, Error> {
        if self.heights.is_none() && self.distance.is_none() && self.recipe.is_landscape(None) {
            return self.recipe.heights().map(Some);
        }
        Ok(self.heights.clone())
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
