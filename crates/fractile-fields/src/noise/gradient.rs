//! The exact gradient of a noise.

use fearless_simd::prelude::*;

use super::basis::Basis;
use super::batch::{Run, vectors};
use super::cubic::{Perlin, Value};
use super::place::RUN;
use super::scratch::Scratch;
use super::simplex::Simplex;
use super::{Family, Noise, Style};
use crate::Points;
use crate::generator::{Axes, Kernel};
use crate::points::Values;
use crate::simd::{F32s, load};

/// The rate of change of a [`Noise`] along x, y and z, per world unit. See [`Noise::gradient`].
#[derive(Clone, Copy, Debug)]
pub struct NoiseGradient<'a> {
    noise: &'a Noise,
}

impl Noise {
    /// This noise's gradient, as a [`Generator`](crate::Generator) of `[d/dx, d/dy, d/dz]`.
    ///
    /// It is the derivative of the formula, worked to f32 precision, and not a difference. 2D noise
    /// does not change along z. On the very crease of a ridge or billow, it is that of one side.
    ///
    /// ```
    /// use fractile_fields::{Generator, Noise};
    ///
    /// let hills = Noise::simplex(100.0).build()?;
    /// let [east, _, _] = hills.gradient().point([3.0, 4.0]);
    /// let difference = hills.point([3.5, 4.0]) - hills.point([2.5, 4.0]);
    /// assert!((east - f64::from(difference)).abs() < 1e-4);
    /// # Ok::<(), fractile_fields::Error>(())
    /// ```
    pub fn gradient(&self) -> NoiseGradient<'_> {
        NoiseGradient { noise: self }
    }

    /// Writes those components of the gradient that are asked for, each as long as `points`.
    #[doc(hidden)]
    pub fn gradient_planes(&self, points: Points<'_>, mut out: [Option<&mut [f64]>; 3]) {
        self.for_each_run(points, |start, axis, rates| {
            if let Some(plane) = &mut out[axis] {
                plane[start..][..rates.len()].copy_from_slice(rates);
            }
        });
    }

    /// Visits each component of the gradient of each run of points, with the index of its first.
    fn for_each_run(&self, points: Points<'_>, mut visit: impl FnMut(usize, usize, &[f64])) {
        let (mut sums, mut rates) = ([[0.0; RUN]; 3], [0.0; RUN]);
        for start in (0..points.len()).step_by(RUN) {
            let run = points.slice(start..points.len().min(start + RUN));
            Scratch::with(|scratch| with_basis!(self, B => sum_octaves::<B>(self, run, &mut sums, scratch)));
            for (axis, axis_sums) in sums.iter().enumerate() {
                let (frequency, rates) = (self.octaves[0].frequencies[axis], &mut rates[..run.len()]);
                for ((rate, &sum), along_x) in rates.iter_mut().zip(axis_sums).zip(&sums[0]) {
                    *rate = if along_x.is_nan() { f64::NAN } else { f64::from(sum) * frequency };
                }
                visit(start, axis, rates);
            }
        }
    }
}

impl Kernel for NoiseGradient<'_> {
    type Sample = [f64; 3];

    fn scattered(&self, points: Points<'_>, out: &mut [[f64; 3]]) {
        self.noise.for_each_run(points, |start, axis, rates| {
            out[start..].iter_mut().zip(rates).for_each(|(out, &rate)| out[axis] = rate);
        });
    }

    fn block(&self, axes: Axes<'_>, out: &mut [[f64; 3]], stride: usize) {
        for (row, &y) in axes.y.iter().enumerate() {
            let y = [y; RUN];
            for (x, out) in axes.x.chunks(RUN).zip(out[row * stride..][..axes.x.len()].chunks_mut(RUN)) {
                let points = Points::new(x, &y[..x.len()]).pixel(axes.pixel);
                self.scattered(Points { z: Values::Same(axes.z), ..points }, out);
            }
        }
    }
}

/// The gradient of up to [`RUN`] points, per cell of the first octave.
fn sum_octaves<B: Basis>(
    noise: &Noise,
    points: Points<'_>,
    sums: &mut [[f32; RUN]; 3],
    scratch: &mut Scratch,
) {
    dispatch!(simd => sum_octaves_lanes::<_, B>(simd, noise, points, sums, scratch));
}

#[inline(always)]
fn sum_octaves_lanes<S: Simd, B: Basis>(
    simd: S,
    noise: &Noise,
    points: Points<'_>,
    sums: &mut [[f32; RUN]; 3],
    scratch: &mut Scratch,
) {
    let (lanes, run) = (F32s::<S>::LEN, Run::new(noise, points, &mut scratch.rooms));
    sums.iter_mut().for_each(|sums| sums[..points.len().next_multiple_of(lanes)].fill(0.0));
    for octave in noise.octaves_for(points.pixel) {
        run.locate::<S, B>(simd, octave, &mut scratch.places);
        for start in (0..points.len()).step_by(lanes) {
            let places = vectors(simd, &scratch.places, start);
            let mut factor = F32s::<S>::splat(simd, octave.amplitude * octave.refinement);
            if noise.style != Style::Plain {
                let value = B::value(simd, &places, octave.amplitude);
                factor = factor.copysign(if noise.style == Style::Ridged { -value } else { value });
            }
            let gradient = B::gradient(simd, &places);
            for axis in 0..B::DIMS {
                let sums = &mut sums[axis][start..][..lanes];
                (gradient[axis] * factor + load::<S, F32s<S>>(simd, sums)).store_slice(sums);
            }
        }
    }
}
