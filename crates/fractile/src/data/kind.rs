//! The kinds of field.

/// What a [`Field`](crate::Field) gives at each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldKind {
    /// A number.
    Number,
    /// The `.id` of some regions: a whole number, or -1.
    Id,
    /// A region, sampled as its id.
    Regions,
    /// Red, green, blue and alpha.
    Colour,
}

impl FieldKind {
    /// `"number"`, `"id"`, `"regions"` or `"colour"`, as Python and JavaScript call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Id => "id",
            Self::Regions => "regions",
            Self::Colour => "colour",
        }
    }
}
