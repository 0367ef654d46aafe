//! Why a recipe could not be read or sampled.

use crate::Diagnostic;

/// A wrong recipe or request. Sampling itself cannot fail: odd positions give NaN or no region.
///
/// Show it to people as it displays. To act on it in code, match on its [`kind`](Self::kind).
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

/// What went wrong, in terms that a program can act on. The wording of messages may change, and kinds do not.
///
/// ```
/// use fractile::{ErrorKind, Recipe};
///
/// let world = Recipe::new("height = perlin(size: 100)")?;
/// let water = match world.field("water") {
///     Err(error) if error.kind() == ErrorKind::UnknownName => None,
///     other => Some(other?),
/// };
/// assert!(water.is_none());
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text of a recipe or of an expression cannot be parsed.
    Syntax,
    /// There is no such definition, function, member, param or column, or no field to play a default part.
    UnknownName,
    /// A field is not of the kind that the request needs, such as a colour that is sampled as `f32`.
    WrongFieldKind,
    /// A file that the recipe names could not be supplied.
    Input,
    /// One of the [limits](crate::limits) was passed.
    Limit,
    /// A field that depends on `pixel` was asked for points that have none.
    NeedsPixel,
    /// A slice does not hold one item for each sample.
    BufferLength,
    /// The field uses something that has no shader.
    NoShader,
    /// The request was told to stop.
    Interrupted,
    /// A GPU could not be had, or failed at its work.
    Device,
    /// Any other mistake in a recipe or a request, such as an argument that is out of range.
    Invalid,
}

/// [`Error::Invalid`] was released with only a message, and programs match on it, so it can gain no field
/// and its cases cannot move to other variants. The library therefore marks their kinds by these phrases.
/// `tests/recipes/error_kinds.rs` raises each of them.
const MARKING_PHRASES: &[(ErrorKind, &[&str])] = &[
    (ErrorKind::NoShader, &[" has no shader: "]),
    (ErrorKind::Limit, &[" limit of ", " is past that limit"]),
    (ErrorKind::UnknownName, &["the recipe has no ", " has no column "]),
    (
        ErrorKind::WrongFieldKind,
        &[
            ", which does not fit in ",
            ", which cannot be sampled",
            ", not regions",
            " is not a number",
            " is not a colour",
            " is not a field of ",
            " is not a single eroded land",
            " have levels",
            " gives ids, ",
            " has no sites ",
        ],
    ),
];

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Recipe(diagnostic) => diagnostic.kind,
            Self::NeedsPixel(_) => ErrorKind::NeedsPixel,
            Self::Generator(fractile_fields::Error::Length { .. }) => ErrorKind::BufferLength,
            Self::Generator(_) => ErrorKind::Invalid,
            Self::Interrupted => ErrorKind::Interrupted,
            Self::Device(_) => ErrorKind::Device,
            Self::Invalid(message) => {
                // The user's own text stands between backticks, and must not be taken for a phrase.
                let ours = || message.split('`').step_by(2);
                let is_used = |phrase: &&str| ours().any(|part| part.contains(phrase));
                let marked = MARKING_PHRASES.iter().find(|(_, phrases)| phrases.iter().any(is_used));
                marked.map_or(ErrorKind::Invalid, |&(kind, _)| kind)
            }
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Recipe(Box::new(diagnostic))
    }
}
