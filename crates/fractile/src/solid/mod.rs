//! What marching and meshing share: finding a recipe's solid, sampling it, and telling where it is not.

mod extent;
mod probe;

pub(crate) use extent::{Extent, is_clear};
pub(crate) use probe::Probe;

use crate::suggest::brief;
use crate::{Error, Field, FieldKind, Recipe};

impl Recipe {
    /// The distance to the recipe's solid, which is 0 or less inside it. That is the last definition
    /// if it is a number, or else `distance`, or else the last number that depends on z.
    ///
    /// # Errors
    /// If there is none of those.
    pub fn solid(&self) -> Result<Field, Error> {
        let numbers: Vec<&str> =
            self.fields().filter(|&(_, kind)| kind == FieldKind::Number).map(|(name, _)| name).collect();
        match self.output() {
            Ok(output) if output.kind() == FieldKind::Number => Ok(output),
            _ if numbers.contains(&"distance") => self.field("distance"),
            _ => {
                numbers.iter().rev().filter_map(|name| self.field(name).ok()).find(Field::uses_z).ok_or_else(
                    || {
                        Error::Invalid(
                        "the recipe has no solid; define one, as in `distance = sqrt(x^2 + y^2 + z^2) - 1`"
                            .to_owned(),
                    )
                    },
                )
            }
        }
    }

    /// The colour of the recipe's solid: `colour` or `color`, or else the last definition if it is a
    /// colour other than `background`.
    pub fn solid_colour(&self) -> Option<Field> {
        let last = || {
            self.output().ok().filter(|last| last.kind() == FieldKind::Colour && last.name() != "background")
        };
        self.colour_named("colour").or_else(|| self.colour_named("color")).or_else(last)
    }

    pub(crate) fn colour_named(&self, name: &str) -> Option<Field> {
        self.fields().any(|field| field == (name, FieldKind::Colour)).then(|| self.field(name).ok())?
    }
}

/// Checks that a solid's distance is a number, and that its `colours` are colours.
pub(crate) fn check_kinds<'f>(
    distance: &Field,
    colours: impl IntoIterator<Item = &'f Field>,
) -> Result<(), Error> {
    let problem = if distance.kind() != FieldKind::Number {
        format!("`{}` is not a number, so it cannot be a distance", brief(distance.name()))
    } else if let Some(field) = colours.into_iter().find(|field| field.kind() != FieldKind::Colour) {
        format!("`{}` is not a colour", brief(field.name()))
    } else {
        return Ok(());
    };
    Err(Error::Invalid(problem))
}
