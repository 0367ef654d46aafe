//! Why a generator could not be built or asked.

use std::fmt;

/// A generator's argument, or a request to one, is wrong. Nothing is ever clamped to fit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument is outside what the generator accepts.
    #[non_exhaustive]
    Argument {
        /// The argument's name, the same in a builder and in a recipe.
        name: &'static str,
        /// What is wrong, as the rest of a sentence that starts with the name.
        problem: String,
    },
    /// A slice does not hold one item for each sample.
    #[non_exhaustive]
    Length {
        /// Which slice.
        what: &'static str,
        /// The number of samples asked for.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
}

// Not derived: with a macro among its dependencies, this crate is compiled again for each front whose other
// macros want other features of `syn`.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument { name, problem } => write!(f, "`{name}` {problem}"),
            Self::Length { what, expected, found } => {
                write!(f, "{what} has room for {found} samples, but there are {expected}")
            }
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn argument(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Argument { name, problem: problem.into() }
    }

    /// Passes `value` if it lies in `low..=high`. NaN lies in no range.
    pub(crate) fn check_range(name: &'static str, value: f64, low: f64, high: f64) -> Result<f64, Self> {
        if (low..=high).contains(&value) {
            return Ok(value);
        }
        let [low, high, value] = [low, high, value].map(|number| format!("{number:?}"));
        let [low, high, value] = [&low, &high, &value].map(|text| text.trim_end_matches(".0"));
        Err(Self::argument(name, format!("must be from {low} to {high}, not {value}")))
    }

    #[doc(hidden)]
    pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}
