//! Why a recipe could not be read or sampled.

use crate::Diagnostic;

/// A wrong recipe or request. Sampling itself cannot fail: odd positions give NaN or no region.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake at one place in a recipe's text.
    #[error(transparent)]
    Recipe(Box<Diagnostic>),
    /// A field that depends on `pixel` was asked for points that have none.
    #[error("`{0}` depends on `pixel`, the step between samples, so its points need a step")]
    NeedsPixel(String),
    /// A generator refused an argument, or a buffer has the wrong length.
    #[error(transparent)]
    Generator(#[from] fractile_fields::Error),
    /// An [interruptible](crate::Field::interruptible) field was told to stop.
    #[error("interrupted")]
    Interrupted,
    /// A GPU could not be had, or failed at its work.
    #[error("{0}")]
    Device(String),
    /// Any other request that cannot be met. The text says why.
    #[error("{0}")]
    Invalid(String),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Recipe(Box::new(diagnostic))
    }
}
