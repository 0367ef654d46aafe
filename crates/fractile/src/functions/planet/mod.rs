//! Recipes that live on a sphere.
//!
//! Inside such a recipe, x, y and z are a point of the sphere, so its fields are those of space and have no seam.
//! [`ground`] measures slopes along the surface. When a field is asked for, [`map`] replaces x, y and z by a projection's
//! formulas. So every front samples a planet as it does a plane.

mod ground;
mod map;

use fractile_fields::engine::Binary;

pub(crate) use self::ground::Ground;
use super::maths::degrees;
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Id, Input, Interval};

/// The `planet` statement, which is checked like a call.
pub(crate) static PLANET: Function =
    Function::new("planet", "Puts the recipe on a sphere about the origin.", planet).takes(&[
        Parameter::new("radius", Accepts::Constant(1e-12, 1e15), "In the unit of heights and sizes."),
    ]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Planet {
    pub(crate) radius: f64,
    /// `lon` and `lat`.
    pub(crate) place: [Id; 2],
}

fn planet(call: &Call<'_>) -> Result<Value, Problem> {
    let radius = call.constant("radius");
    let [x, y, z] = [Input::X, Input::Y, Input::Z].map(|axis| call.input(axis));
    let longitude = degrees(y.binary(Binary::Atan2, x)).within(Interval::new(-180.0, 180.0));
    let latitude =
        degrees(z.binary(Binary::Atan2, (x * x + y * y).sqrt())).within(Interval::new(-90.0, 90.0));
    call.prefer_view([0.0; 2], 360.0);
    call.world.borrow_mut().planet = Some(Planet { radius, place: [longitude.id, latitude.id] });
    Ok(Value::Auto)
}

impl Call<'_> {
    pub(super) fn planet(&self) -> Option<Planet> {
        self.world.borrow().planet
    }

    pub(super) fn ground(&self) -> Ground {
        Ground(self.planet())
    }

    /// Refuses, on a planet, a call that would ignore z and so give the south a mirror image of the north.
    pub(super) fn check_fits_planet(&self, instead: Option<&str>) -> Result<(), Problem> {
        match (self.planet(), instead) {
            (Some(_), Some(instead)) => {
                let message =
                    format!("`{}` knows only the plane, so it cannot be used on a planet", self.name());
                Err(Problem::new(message).help(instead.to_owned()))
            }
            (Some(_), None) if self.optional_constant("dims") == Some(2.0) => {
                let message = "with `dims: 2`, a planet's south would be a mirror image of its north";
                Err(Problem::with("dims", message).help("leave `dims` out; on a planet it is 3".to_owned()))
            }
            _ => Ok(()),
        }
    }
}
