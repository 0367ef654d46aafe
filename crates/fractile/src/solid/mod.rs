//! What marching and meshing share: finding a solid, sampling it, and telling where it is not.

mod extent;
mod probe;

pub(crate) use extent::{Extent, is_clear};
pub(crate) use probe::Probe;

use crate::suggest::brief;
use crate::{Error, Field, FieldKind};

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
