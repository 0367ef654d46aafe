//! One of a recipe's numbers in a shader, and what is known of it.

use super::code::{Code, float_type};
use crate::wgsl::{Far, Type};

/// What is known of a number's sign. A shader's text must not depend on ranges, which a uniform would change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Sign {
    Unknown,
    NotNegative,
    Positive,
}

/// What decides how operations on a number are written. For example, `min` needs a helper only where NaN can reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Traits {
    pub(super) of: Type,
    pub(super) may_be_nan: bool,
    pub(super) sign: Sign,
}

impl Traits {
    pub(super) fn of(of: Type) -> Self {
        Self {
            of,
            may_be_nan: false,
            sign: if of == Type::Truth { Sign::NotNegative } else { Sign::Unknown },
        }
    }

    /// Those of the same number as an `f32`. An id stays an id.
    pub(super) fn as_number(self) -> Self {
        Self { of: if self.of == Type::Truth { Type::Whole } else { self.of }, ..self }
    }

    /// What holds for both of two numbers, unless only one of them is an id.
    pub(super) fn either(self, other: Self) -> Option<Self> {
        let of = match (self.of, other.of) {
            (own, other) if own == other => own,
            (Type::Id, _) | (_, Type::Id) => return None,
            _ => Type::Number,
        };
        Some(Self { of, may_be_nan: self.may_be_nan || other.may_be_nan, sign: self.sign.min(other.sign) })
    }
}

/// The WGSL type of a number or a vector whose lanes have these traits.
pub(super) fn type_of(lanes: &[Traits]) -> String {
    match lanes {
        [Traits { of: Type::Truth, .. }] => "bool".to_owned(),
        [Traits { of: Type::Id, .. }] => "vec2<u32>".to_owned(),
        [Traits { of: Type::Struct(name), .. }] => (*name).to_owned(),
        _ => float_type(lanes.len()),
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub(super) code: Code,
    pub(super) traits: Traits,
    /// What is still to be added to it.
    pub(super) far: Far,
    pub(super) constant: Option<f64>,
}

impl Operand {
    pub(super) fn new(code: Code, of: Type) -> Self {
        Self::with_traits(code, Traits::of(of))
    }

    pub(super) fn with_traits(code: Code, traits: Traits) -> Self {
        Self { code, traits, far: Far::NONE, constant: None }
    }

    pub(super) fn or_nan(mut self, may_be_nan: bool) -> Self {
        self.traits.may_be_nan |= may_be_nan;
        self
    }

    /// The same, but NaN wherever one of `inputs` is.
    pub(super) fn after(self, inputs: &[Self]) -> Self {
        self.or_nan(inputs.iter().any(|input| input.traits.may_be_nan))
    }

    pub(super) fn signed(mut self, sign: Sign) -> Self {
        self.traits.sign = sign;
        self
    }

    pub(super) fn is_whole(&self) -> bool {
        self.traits.of != Type::Number
    }

    /// Whether it is passed to functions as it is, since no `f32` can hold it.
    pub(super) fn is_no_float(&self) -> bool {
        matches!(self.traits.of, Type::Id | Type::Struct(_))
    }

    pub(super) fn is_id(&self) -> bool {
        self.traits.of == Type::Id
    }
}
