//! Points and directions in space.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub(crate) [f64; 3]);

impl Vector {
    #[inline]
    pub(crate) fn dot(self, Self([x, y, z]): Self) -> f64 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline]
    pub(crate) fn cross(self, Self([x, y, z]): Self) -> Self {
        let Self([a, b, c]) = self;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline]
    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length 1, if it has one.
    #[inline]
    pub(crate) fn unit(self) -> Option<Self> {
        let length = self.length();
        length.is_normal().then(|| self * (1.0 / length))
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.iter().all(|part| part.is_finite())
    }

    #[inline]
    pub(crate) fn zip(self, Self([x, y, z]): Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self([join(self.0[0], x), join(self.0[1], y), join(self.0[2], z)])
    }
}

impl From<[f32; 3]> for Vector {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self([x.into(), y.into(), z.into()])
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        self.zip(Self([factor; 3]), f64::mul)
    }
}
