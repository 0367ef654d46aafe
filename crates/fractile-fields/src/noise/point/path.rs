//! Chooses how a noise answers one point.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, f32x4};

use super::general::value_anywhere;
use super::square::{SquareBasis, SquareOctave};
use crate::Point;
use crate::noise::basis::{Perlin, Simplex, Value};
use crate::noise::family::{Family, with_basis};
use crate::noise::octave_sum::OctaveSum;
use crate::noise::style::Style;
use crate::simd::scalar;

/// The quickest way to sample one noise at single points.
#[derive(Clone, Debug)]
pub(crate) struct PointPath {
    function: PointFunction,
    /// One for each octave of the noise. There are none if the function is the general one.
    squares: Box<[SquareOctave]>,
}

type PointFunction = fn(&OctaveSum, &[SquareOctave], &Point) -> f32;

impl PointPath {
    pub(crate) fn new(sum: &OctaveSum) -> Self {
        if sum.dims != 2 || !sum.is_endless {
            let function: PointFunction =
                with_basis!(sum, B => |sum, _, point| value_anywhere::<B>(sum, point));
            return Self { function, squares: Box::default() };
        }
        match sum.family {
            Family::Perlin => Self::in_squares::<Perlin<2>>(sum),
            Family::Simplex => Self::in_squares::<Simplex<2>>(sum),
            Family::Value => Self::in_squares::<Value<2>>(sum),
        }
    }

    fn in_squares<B: SquareBasis>(sum: &OctaveSum) -> Self {
        let is_single = sum.octaves.len() == 1 && sum.style == Style::Plain;
        Self {
            function: if is_single { single_octave::<B> } else { many_octaves::<B> },
            squares: sum.octaves.iter().map(|octave| SquareOctave::new(octave, B::SKEW)).collect(),
        }
    }

    /// The noise at a point. `sum` must be the one that this path was made for.
    #[inline]
    pub(crate) fn sample(&self, sum: &OctaveSum, point: &Point) -> f32 {
        (self.function)(sum, &self.squares, point)
    }
}

/// One plain octave needs no loop and no sum.
fn single_octave<B: SquareBasis>(sum: &OctaveSum, squares: &[SquareOctave], point: &Point) -> f32 {
    dispatch!(simd => match squares[0].value::<_, B>(simd, point) {
        Some(value) => value,
        None => value_anywhere::<B>(sum, point),
    })
}

fn many_octaves<B: SquareBasis>(sum: &OctaveSum, squares: &[SquareOctave], point: &Point) -> f32 {
    dispatch!(simd => sum_squares::<_, B>(simd, sum, squares, point))
}

#[inline(always)]
fn sum_squares<S: Simd, B: SquareBasis>(
    simd: S,
    sum: &OctaveSum,
    squares: &[SquareOctave],
    point: &Point,
) -> f32 {
    // Adding a number to -0 leaves its bits as they are, even if it is a zero.
    let mut total = -0.0;
    for (octave, square) in sum.octaves_for(point.pixel).iter().zip(squares) {
        let Some(value) = square.value::<S, B>(simd, point) else {
            return value_anywhere::<B>(sum, point);
        };
        total += octave.styled::<Fallback>(sum.style, f32x4::splat(scalar(), value))[0];
    }
    total
}
