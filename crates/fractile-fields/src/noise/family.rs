//! The choice between Perlin, simplex and value noise.

/// A kind of noise, in any number of dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Perlin,
    Simplex,
    Value,
}

/// Runs `$body` with `$basis` as the name of the [`Basis`](super::basis::Basis) that the fields `family` and
/// `dims` of `$noise` choose. Each of the six gets its own compiled copy of the body.
macro_rules! with_basis {
    ($noise:expr, $basis:ident => $body:expr) => {
        with_basis!(@match $noise, $basis, $body, Perlin, Simplex, Value)
    };
    (@match $noise:expr, $basis:ident, $body:expr, $($family:ident),*) => {
        match ($noise.family, $noise.dims) {
            $(
                ($crate::noise::family::Family::$family, 2) => {
                    type $basis = $crate::noise::basis::$family<2>;
                    $body
                }
                ($crate::noise::family::Family::$family, _) => {
                    type $basis = $crate::noise::basis::$family<3>;
                    $body
                }
            )*
        }
    };
}

pub(super) use with_basis;
