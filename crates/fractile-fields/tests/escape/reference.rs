//! The textbook iteration in whole quaternions, one point at a time.

use fractile_fields::{EscapeSet, Generator, Points, SetMember};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

pub(crate) type Quaternion = [f64; 4];

fn times([a, b, c, d]: Quaternion, [e, f, g, h]: Quaternion) -> Quaternion {
    [
        a * e - b * f - c * g - d * h,
        a * f + b * e + c * h - d * g,
        a * g - b * h + c * e + d * f,
        a * h + b * g - c * f + d * e,
    ]
}

pub(crate) fn length(parts: &[f64]) -> f64 {
    parts.iter().map(|part| part * part).sum::<f64>().sqrt()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    /// `None` for the Mandelbrot set.
    pub(crate) c: Option<Quaternion>,
    /// `None` for a complex set.
    pub(crate) w: Option<f64>,
    pub(crate) power: u32,
    pub(crate) iterations: u32,
    radius: f64,
}

impl Plain {
    fn new(c: Option<Quaternion>, w: Option<f64>, power: u32, iterations: u32) -> Self {
        // The Mandelbrot set's radius is that of its farthest c.
        let excess = |radius: f64| radius.powi(power as i32) - radius - c.map_or(radius, |c| length(&c));
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if excess(middle) > 0.0 => (low, middle),
            middle => (middle, high),
        };
        Self { c, w, power, iterations, radius: (0..60).fold((1.0, 9.0), halve).0 }
    }

    pub(crate) fn julia([re, im]: [f64; 2], power: u32, iterations: u32) -> Self {
        Self::new(Some([re, im, 0.0, 0.0]), None, power, iterations)
    }

    pub(crate) fn mandelbrot(power: u32, iterations: u32) -> Self {
        Self::new(None, None, power, iterations)
    }

    pub(crate) fn quaternion(c: Quaternion, w: f64, iterations: u32) -> Self {
        Self::new(Some(c), Some(w), 2, iterations)
    }

    pub(crate) fn fast(&self) -> EscapeSet {
        let builder = match (self.c, self.w) {
            (None, _) => EscapeSet::mandelbrot(),
            (Some(c), None) => EscapeSet::julia([c[0], c[1]]),
            (Some(c), Some(w)) => EscapeSet::quaternion_julia(c).w(w),
        };
        builder.power(self.power).iterations(self.iterations).build().unwrap()
    }

    /// One member of the fast set, as a batch.
    pub(crate) fn sample(&self, member: SetMember, points: &[[f64; 3]]) -> Vec<f64> {
        let [x, y, z] = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
        let mut out = vec![0.0; points.len()];
        self.fast().member(member).batch(Points::new(&x, &y).z(&z), &mut out).unwrap();
        out
    }

    /// Points uniform in ±2.
    pub(crate) fn uniform(&self, count: usize) -> Vec<[f64; 3]> {
        let mut random = SmallRng::seed_from_u64(5);
        let mut part = |axis| if axis < 2 || self.w.is_some() { random.random_range(-2.0..2.0) } else { 0.0 };
        (0..count).map(|_| [0, 1, 2].map(&mut part)).collect()
    }

    /// The size of each point of the orbit, and of its derivative.
    fn orbit(&self, [x, y, z]: [f64; 3]) -> impl Iterator<Item = (f64, f64)> {
        let start = [x, y, z, self.w.unwrap_or(0.0)];
        let step = move |&(z, slope): &(Quaternion, Quaternion)| {
            let lower = (2..self.power).fold(z, |lower, _| times(lower, z));
            let (raised, c) = (times(lower, z), self.c.unwrap_or(start));
            let mut slope = times(lower, slope).map(|part| part * f64::from(self.power));
            slope[0] += f64::from(self.c.is_none());
            Some(([0, 1, 2, 3].map(|part| raised[part] + c[part]), slope))
        };
        std::iter::successors(Some((start, [1.0, 0.0, 0.0, 0.0])), step)
            .map(|(z, slope)| (length(&z), length(&slope)))
    }

    pub(crate) fn is_inside(&self, point: [f64; 3]) -> bool {
        self.orbit(point).take(self.iterations as usize + 1).all(|(size, _)| size <= self.radius)
    }

    /// Any member but the distance.
    pub(crate) fn member(&self, member: SetMember, point: [f64; 3]) -> f64 {
        let (power, last) = (f64::from(self.power), f64::from(self.iterations));
        if member == SetMember::Trap {
            let orbit = self.orbit(point).take(self.iterations as usize + 1);
            return orbit.map(|(size, _)| size).take_while(|&size| size < 1e9).fold(f64::INFINITY, f64::min);
        }
        if self.is_inside(point) {
            return match member {
                SetMember::Inside => 1.0,
                SetMember::Escape => last,
                _ => 0.0,
            };
        }
        let ((size, slope), steps) = self.orbit(point).zip(0..).find(|((size, _), _)| *size > 1e12).unwrap();
        let (potential, estimate) = (size.ln() / power.powi(steps), size * size.ln() / slope);
        match member {
            SetMember::Estimate => estimate,
            SetMember::Upper => 2.0 * estimate * potential.sinh() / potential,
            SetMember::Potential => potential,
            SetMember::Escape => (f64::from(steps) + 1.0 - size.log2().log(power)).clamp(0.0, last),
            _ => 0.0,
        }
    }
}
