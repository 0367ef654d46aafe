//! What is raised.

use std::fmt::Display;

use pyo3::prelude::*;

pyo3::import_exception!(fractile._errors, Error);
pyo3::import_exception!(fractile._errors, RecipeError);

/// A `fractile.Error`.
pub(crate) fn refusal(problem: impl Display) -> PyErr {
    Error::new_err(problem.to_string())
}

/// A `RecipeError` if the mistake has a place in a recipe's text.
pub(crate) fn raise(error: fractile::Error) -> PyErr {
    match error {
        fractile::Error::Recipe(found) => {
            let (summary, help) = (found.summary().to_owned(), found.help().map(str::to_owned));
            RecipeError::new_err((found.to_string(), summary, help, found.line(), found.column()))
        }
        fractile::Error::NeedsPixel(_) => refusal(format!("{error}: add `step=`")),
        _ => refusal(error),
    }
}
