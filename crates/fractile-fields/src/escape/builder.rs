//! Checks a set's arguments, and finds its escape radius.

use super::{EscapeSet, Family};
use crate::Error;
use crate::math::{Binary, Unary};

/// The largest size of any part of c, or of w. Every set is the thinnest dust long before it.
const MAX_PART: f64 = 1e6;

/// The arguments of an [`EscapeSet`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct EscapeSetBuilder {
    family: Family,
    c: [f64; 4],
    w: f64,
    power: u32,
    iterations: u32,
}

impl EscapeSetBuilder {
    pub(super) fn new(family: Family, c: [f64; 4], iterations: u32) -> Self {
        Self { family, c, w: 0.0, power: 2, iterations }
    }

    /// The power of a complex set, from 2, the default, to [`EscapeSet::MAX_POWER`].
    pub fn power(self, power: u32) -> Self {
        Self { power, ..self }
    }

    /// How many steps an orbit must stay bounded for, from 1 to [`EscapeSet::MAX_ITERATIONS`]. The
    /// default is 256, or 12 for quaternions.
    pub fn iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }

    /// Which slice of a quaternion set fills space. The default is 0.
    pub fn w(self, w: f64) -> Self {
        Self { w, ..self }
    }

    /// The set.
    ///
    /// # Errors
    /// If an argument is outside its range, or is for another kind of set.
    pub fn build(self) -> Result<EscapeSet, Error> {
        let Self { family, c: [re, i, j, k], w, power, iterations } = self;
        for (name, part) in [("c", re), ("c", i), ("c", j), ("c", k), ("w", w)] {
            Error::check_range(name, part, -MAX_PART, MAX_PART)?;
        }
        Error::check_range("power", power.into(), 2.0, EscapeSet::MAX_POWER.into())?;
        Error::check_range("iterations", iterations.into(), 1.0, EscapeSet::MAX_ITERATIONS.into())?;
        match family {
            Family::Quaternion if power != 2 => return Err(Error::argument("power", "is 2 for quaternions")),
            Family::Julia | Family::Mandelbrot if w != 0.0 => {
                return Err(Error::argument("w", "is only for quaternions"));
            }
            _ => {}
        }

        let hypot = |a, b| Binary::Hypot.apply(a, b);
        let (im, axis) = match hypot(j, k) {
            0.0 => (i, [1.0, 0.0, 0.0]),
            rest => (hypot(i, rest), [i, j, k].map(|part| part / hypot(i, rest))),
        };
        let radius = match family {
            Family::Mandelbrot => Unary::Exp2.apply(1.0 / f64::from(power - 1)),
            Family::Julia | Family::Quaternion => julia_radius(hypot(re, im), power),
        };
        let bailout = radius * radius * Unary::Exp2.apply(128.0 / f64::from(power));
        let log2_power = Unary::Log2.apply(power.into());
        Ok(EscapeSet { family, power, iterations, c: [re, im], axis, w, radius, bailout, log2_power })
    }
}

/// The root of `R^power - R = size` that is at least 1.
fn julia_radius(size: f64, power: u32) -> f64 {
    if power == 2 {
        return 0.5 + (0.25 + size).sqrt();
    }
    // From above, Newton's method falls towards the root until rounding stops it.
    let mut radius = Binary::Pow.apply(2.0 + size, 1.0 / f64::from(power - 1));
    loop {
        let raised = Binary::Pow.apply(radius, f64::from(power - 1));
        let next = radius - ((raised - 1.0) * radius - size) / (f64::from(power) * raised - 1.0);
        if next >= radius {
            return radius;
        }
        radius = next;
    }
}
