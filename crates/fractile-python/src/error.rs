//! What is raised, and what is warned of.

use std::fmt::Display;

use fractile::Diagnostic;
use pyo3::prelude::*;

pyo3::import_exception!(fractile._errors, Error);
pyo3::import_exception!(fractile._errors, RecipeError);
pyo3::import_exception!(fractile._errors, RecipeWarning);

/// A `fractile.Error`.
pub(crate) fn refusal(problem: impl Display) -> PyErr {
    Error::new_err(problem.to_string())
}

/// A `RecipeError` if the mistake has a place in a recipe's text.
pub(crate) fn raise(error: fractile::Error) -> PyErr {
    match error {
        fractile::Error::Recipe(found) => RecipeError::new_err(arguments(&found)),
        fractile::Error::NeedsPixel(_) => refusal(format!("{error}: add `step=`")),
        _ => refusal(error),
    }
}

/// Issues a `RecipeWarning`, which raises if the user has made warnings errors.
pub(crate) fn warn_of(py: Python<'_>, warning: &Diagnostic) -> PyResult<()> {
    report(py, "warn", RecipeWarning::new_err(arguments(warning)))
}

/// Hands something to a `function` of `fractile._reports`.
pub(crate) fn report<'py>(py: Python<'py>, function: &str, what: impl IntoPyObject<'py>) -> PyResult<()> {
    py.import("fractile._reports")?.call_method1(function, (what,)).map(drop)
}

/// The arguments of a `RecipeError` or a `RecipeWarning`.
fn arguments(found: &Diagnostic) -> (String, String, Option<String>, usize, usize, Option<String>) {
    let shown = found.to_string();
    // Python puts the name of a warning's class in this place.
    let shown = shown.strip_prefix("warning: ").unwrap_or(&shown).to_owned();
    (
        shown,
        found.summary().to_owned(),
        found.help().map(str::to_owned),
        found.line(),
        found.column(),
        found.file().map(str::to_owned),
    )
}
