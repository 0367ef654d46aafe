//! Choosing the numbers that the lowest and the highest level stand for.

use fractile::{Field, FieldKind};

use crate::Levels;

/// The numbers that black and white stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum GreyRange {
    /// The field's range, or without one the picture's own.
    #[default]
    KnownOrOwn,
    /// The field's range, which it must have. Tiles need this or [`Given`](Self::Given) to match.
    Known,
    /// The least and the greatest finite sample.
    Own,
    /// These two.
    Given(f64, f64),
}

/// Where a [`GreyRange`] finds its two numbers for one field.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RangeSource {
    /// They are known without sampling.
    Fixed(f64, f64),
    /// They are the [`Extremes`] of the samples.
    Samples,
    /// Only the field's range will do, and it has none.
    Missing,
}

impl GreyRange {
    /// The choice when a user makes none. A tile may not fall back on its own range, or it would not match the others.
    #[doc(hidden)]
    pub fn usual(is_tile: bool) -> Self {
        if is_tile { Self::Known } else { Self::KnownOrOwn }
    }

    /// Where this choice finds the range of `field`.
    #[doc(hidden)]
    pub fn source(self, field: &Field) -> RangeSource {
        let is_usable =
            |&(low, high): &(f64, f64)| field.kind() == FieldKind::Number && Levels::new(low, high).is_some();
        match (self, field.range().filter(is_usable)) {
            (Self::Given(low, high), _) | (Self::Known | Self::KnownOrOwn, Some((low, high))) => {
                RangeSource::Fixed(low, high)
            }
            (Self::Known, None) => RangeSource::Missing,
            (Self::Own | Self::KnownOrOwn, _) => RangeSource::Samples,
        }
    }
}

/// The least and the greatest of the finite samples that have been seen so far.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    low: f64,
    high: f64,
}

impl Extremes {
    /// Before any finite sample has been seen.
    pub const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// The extremes after `values` have been seen too.
    #[must_use]
    pub fn including(mut self, values: &[f64]) -> Self {
        for &value in values.iter().filter(|value| value.is_finite()) {
            self.low = self.low.min(value);
            self.high = self.high.max(value);
        }
        self
    }

    /// The least and the greatest.
    pub fn range(self) -> (f64, f64) {
        (self.low, self.high)
    }
}
