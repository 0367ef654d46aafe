//! The types of WGSL that fractile uses.

use crate::tokens::Tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Float,
    Signed,
    Unsigned,
    Bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type<'s> {
    /// A scalar has a width of 1.
    Vector(Scalar, usize),
    Struct(&'s str),
    Array(Box<Self>, usize),
}

impl Scalar {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "f32" => Some(Self::Float),
            "i32" => Some(Self::Signed),
            "u32" => Some(Self::Unsigned),
            "bool" => Some(Self::Bool),
            _ => None,
        }
    }

    pub(crate) fn of_literal(literal: &str) -> Self {
        match literal {
            _ if literal.ends_with('u') => Self::Unsigned,
            _ if !literal.starts_with("0x") && literal.contains(['.', 'e']) => Self::Float,
            _ => Self::Signed,
        }
    }
}

/// The width of the vector type of this name, such as `vec3`.
pub(crate) fn vector_width(name: &str) -> Option<usize> {
    name.strip_prefix("vec")?.parse().ok()
}

impl<'s> Type<'s> {
    pub(crate) fn read(tokens: &mut Tokens<'s>) -> Result<Self, String> {
        let name = tokens.next()?;
        Self::read_rest(name, tokens)
    }

    /// Reads what follows the first word of a type.
    pub(crate) fn read_rest(name: &'s str, tokens: &mut Tokens<'s>) -> Result<Self, String> {
        if name != "array" && vector_width(name).is_none() {
            return Ok(Scalar::named(name).map_or(Self::Struct(name), |scalar| Self::Vector(scalar, 1)));
        }
        tokens.expect("<")?;
        let inner = Self::read(tokens)?;
        let whole = match vector_width(name) {
            Some(width) => Self::Vector(inner.numeric()?.0, width),
            None => {
                tokens.expect(",")?;
                Self::Array(
                    inner.into(),
                    tokens.next()?.parse().map_err(|_| "an array's length is no number")?,
                )
            }
        };
        tokens.expect(">").map(|()| whole)
    }

    /// The scalar and the width of a scalar or a vector.
    pub(crate) fn numeric(&self) -> Result<(Scalar, usize), String> {
        match *self {
            Self::Vector(scalar, width) => Ok((scalar, width)),
            _ => Err(format!("{self:?} is no number or vector")),
        }
    }
}
