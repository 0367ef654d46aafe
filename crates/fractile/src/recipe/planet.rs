//! The maps of a recipe that is a planet.

use crate::functions::{Earth, Value};
use crate::graph::Builder;
use crate::{Error, Field, Projection, Recipe};

impl Recipe {
    /// The radius that the recipe's `planet` statement gives, if it has one.
    pub fn planet_radius(&self) -> Option<f64> {
        self.checked.world.planet.map(|planet| planet.radius)
    }

    /// What x and y mean to the fields of a planet. It is equirectangular, unless it has been [projected](Self::projected).
    pub fn projection(&self) -> Option<Projection> {
        self.checked.world.planet.map(|_| self.projection)
    }

    /// The same planet, whose fields and view are those of another map. This is quick, since nothing is checked again.
    ///
    /// ```
    /// use fractile::{Projection, Recipe};
    ///
    /// let world = Recipe::new("planet(radius: 6371)\nlat")?;
    /// assert_eq!(world.output()?.point::<f64>([30.0, 45.0])?, 45.0);
    /// let globe = world.projected(Projection::Orthographic([0.0, 90.0]))?;
    /// assert_eq!(globe.output()?.point::<f32>([0.0, 0.0])?, 90.0);
    /// # Ok::<(), fractile::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the recipe is no planet, or an orthographic map faces no place.
    pub fn projected(&self, projection: Projection) -> Result<Self, Error> {
        if self.projection().is_none() {
            let problem =
                "only a planet has a projection; start the recipe with a line such as `planet(radius: 6371)`";
            return Err(Error::Invalid(problem.to_owned()));
        }
        Ok(Self { projection: projection.check()?, ..self.clone() })
    }

    /// A value as its field is sampled: as it is, or on a planet's map.
    pub(super) fn on_map(&self, graph: &Builder, value: Value) -> Value {
        match self.checked.world.planet {
            Some(planet) if value.kind().is_some() => planet.on_map(graph, self.projection, &value),
            _ => value,
        }
    }

    /// The same field, with what is known of its place.
    pub(super) fn placed(&self, field: Field, earth: &Earth) -> Field {
        match self.planet_radius() {
            Some(radius) => field.on_planet(radius, self.projection),
            None => field.placed(earth),
        }
    }
}
