//! Where GLSL and HLSL differ.

use crate::types::{Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Glsl,
    Hlsl,
}

impl Dialect {
    /// The name of a type. That of an array is the name of its items.
    pub(crate) fn type_name(self, of: &Type<'_>) -> String {
        match *of {
            Type::Struct(name) => name.to_owned(),
            Type::Array(ref item, _) => self.type_name(item),
            Type::Vector(scalar, width) => {
                let (name, letter) = match scalar {
                    Scalar::Float => ("float", ""),
                    Scalar::Signed => ("int", "i"),
                    Scalar::Unsigned => ("uint", "u"),
                    Scalar::Bool => ("bool", "b"),
                };
                match self {
                    _ if width == 1 => name.to_owned(),
                    Self::Glsl => format!("{letter}vec{width}"),
                    Self::Hlsl => format!("{name}{width}"),
                }
            }
        }
    }

    /// A variable, a parameter or a member, with its type.
    pub(crate) fn declared(self, of: &Type<'_>, name: &str) -> String {
        let length = if let Type::Array(_, length) = of { format!("[{length}]") } else { String::new() };
        format!("{} {name}{length}", self.type_name(of))
    }

    /// A value that is made of `arguments`, which have commas between them. `is_splat` says that they are one scalar.
    pub(crate) fn constructed(self, of: &Type<'_>, arguments: &str, is_splat: bool) -> String {
        let name = self.type_name(of);
        match (self, of) {
            (Self::Glsl, Type::Array(_, length)) => format!("{name}[{length}]({arguments})"),
            (Self::Hlsl, Type::Array(..)) => format!("{{{arguments}}}"),
            (Self::Hlsl, Type::Struct(name)) => format!("{}({arguments})", struct_maker(name)),
            (Self::Hlsl, &Type::Vector(_, width @ 2..)) if is_splat => {
                let is_plain =
                    arguments.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
                if is_plain {
                    format!("{name}({})", vec![arguments; width].join(", "))
                } else {
                    format!("(({name})({arguments}))")
                }
            }
            _ => format!("{name}({arguments})"),
        }
    }

    /// The name of a built-in function.
    pub(crate) fn function(self, name: &str) -> &str {
        match (self, name) {
            (Self::Glsl, "atan2") => "atan",
            (Self::Glsl, "round") => "roundEven",
            (Self::Hlsl, "fract") => "frac",
            (Self::Hlsl, "mix") => "lerp",
            _ => name,
        }
    }

    /// The function that reads the bits of a float as an unsigned number, or else the other way round.
    pub(crate) fn bit_cast(self, to: Scalar) -> &'static str {
        match (self, to) {
            (Self::Glsl, Scalar::Float) => "uintBitsToFloat",
            (Self::Glsl, _) => "floatBitsToUint",
            (Self::Hlsl, Scalar::Float) => "asfloat",
            (Self::Hlsl, _) => "asuint",
        }
    }

    /// The function that compares two vectors lane by lane, where the operator does not.
    pub(crate) fn vector_comparison(self, operator: &str) -> Option<&'static str> {
        let function = match operator {
            "<" => "lessThan",
            "<=" => "lessThanEqual",
            ">" => "greaterThan",
            ">=" => "greaterThanEqual",
            "==" => "equal",
            _ => "notEqual",
        };
        (self == Self::Glsl).then_some(function)
    }
}

/// HLSL has no constructors, so each struct gets a function of this name. No other function ends in an underscore.
pub(crate) fn struct_maker(name: &str) -> String {
    format!("{name}_new_")
}
