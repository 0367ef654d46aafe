//! The exact gradient of a noise. Points go through the runs of the batch path. So does a grid of simplex noise, and
//! [`grid`] serves those of Perlin and value noise.

mod grid;

use fearless_simd::prelude::*;

use self::grid::{for_each_row, has_grid_path};
use super::basis::Basis;
use super::batch::{BatchBuffers, OctaveWriter, PointRun, add_located};
use super::family::with_basis;
use super::generator::Noise;
use super::locate::MAX_RUN;
use super::octave::Octave;
use super::octave_sum::OctaveSum;
use super::style::Style;
use crate::Points;
use crate::generator::{Axes, Kernel};
use crate::points::Values;
use crate::simd::F32s;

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
        self.for_each_run(points, &mut |start, axis, rates| {
            if let Some(plane) = &mut out[axis] {
                plane[start..][..rates.len()].copy_from_slice(rates);
            }
        });
    }

    /// The same for a grid, whose rows lie end to end in the planes. Returns false, with nothing written, if this kind of
    /// noise gains nothing from a grid.
    #[doc(hidden)]
    pub fn gradient_planes_of_grid(&self, axes: Axes<'_>, out: &mut [Option<&mut [f64]>; 3]) -> bool {
        let is_suited = has_grid_path(&self.sum);
        if is_suited {
            for_each_row(&self.sum, axes, &mut |[column, row], per_cell| {
                for (axis, plane) in out.iter_mut().enumerate() {
                    if let Some(plane) = plane {
                        to_world_units(&self.sum, per_cell, axis, &mut plane[row * axes.x.len() + column..]);
                    }
                }
            });
        }
        is_suited
    }

    /// Cuts the points into runs. For each run and axis, calls `visit` with the index of the run's first
    /// point, the axis, and the rates of change along it.
    fn for_each_run(&self, points: Points<'_>, visit: &mut dyn FnMut(usize, usize, &[f64])) {
        let sum = &self.sum;
        let mut per_cell = [[0.0; MAX_RUN]; 3];
        let mut per_unit = [0.0; MAX_RUN];
        for start in (0..points.len()).step_by(MAX_RUN) {
            let run = points.slice(start..points.len().min(start + MAX_RUN));
            BatchBuffers::with(|buffers| {
                with_basis!(sum, B => {
                    dispatch!(simd => sum_gradients::<_, B>(simd, sum, run, &mut per_cell, buffers));
                });
            });
            for axis in 0..3 {
                let rates = &mut per_unit[..run.len()];
                to_world_units(sum, per_cell.each_ref().map(|rates| &rates[..run.len()]), axis, rates);
                visit(start, axis, rates);
            }
        }
    }
}

impl Kernel for NoiseGradient<'_> {
    type Sample = [f64; 3];

    fn scattered(&self, points: Points<'_>, out: &mut [[f64; 3]]) {
        self.noise.for_each_run(points, &mut |start, axis, rates| {
            out[start..].iter_mut().zip(rates).for_each(|(out, &rate)| out[axis] = rate);
        });
    }

    fn block(&self, axes: Axes<'_>, out: &mut [[f64; 3]], stride: usize) {
        let sum = &self.noise.sum;
        if has_grid_path(sum) {
            let mut rates = [0.0; grid::SIDE];
            return for_each_row(sum, axes, &mut |[column, row], per_cell| {
                let out = &mut out[row * stride + column..][..per_cell[0].len()];
                for axis in 0..3 {
                    to_world_units(sum, per_cell, axis, &mut rates);
                    out.iter_mut().zip(rates).for_each(|(out, rate)| out[axis] = rate);
                }
            });
        }
        for (row, &y) in axes.y.iter().enumerate() {
            let y = [y; MAX_RUN];
            for (x, out) in
                axes.x.chunks(MAX_RUN).zip(out[row * stride..][..axes.x.len()].chunks_mut(MAX_RUN))
            {
                let points = Points::new(x, &y[..x.len()]).pixel(axes.pixel);
                self.scattered(Points { z: Values::Same(axes.z), ..points }, out);
            }
        }
    }
}

/// Writes the rates of change along one axis to the start of `out`, given the gradients per cell of the first octave.
fn to_world_units(sum: &OctaveSum, per_cell: [&[f32]; 3], axis: usize, out: &mut [f64]) {
    let frequency = sum.octaves[0].frequencies[axis];
    dispatch!(large _simd => for ((rate, &along_axis), along_x) in out.iter_mut().zip(per_cell[axis]).zip(per_cell[0]) {
        // A point that has no cell is NaN along every axis, even along the z of a 2D noise.
        *rate = if along_x.is_nan() { f64::NAN } else { f64::from(along_axis) * frequency };
    });
}

/// Adds one octave's gradient to the totals from `start` on. `value` is the octave's own, and is read only if it has a style.
#[inline(always)]
fn add_gradient<S: Simd, const LEN: usize>(
    octave: &Octave,
    style: Style,
    value: F32s<S>,
    gradient: &[F32s<S>],
    totals: &mut [[f32; LEN]; 3],
    start: usize,
) {
    let simd = value.token();
    let mut factor = F32s::<S>::splat(simd, octave.amplitude * octave.refinement);
    if style != Style::Plain {
        // Ridges and billows turn the octave over on one side of 0, so its value gives the gradient's sign.
        factor = factor.copysign(if style == Style::Ridged { -value } else { value });
    }
    for (&rate, totals) in gradient.iter().zip(totals) {
        let total = &mut totals[start..][..F32s::<S>::LEN];
        (rate * factor + F32s::<S>::from_slice(simd, total)).store_slice(total);
    }
}

/// Sets `gradients` to the gradient at up to [`MAX_RUN`] points, as the change per cell of the first octave.
#[inline(always)]
fn sum_gradients<S: Simd, B: Basis>(
    simd: S,
    sum: &OctaveSum,
    points: Points<'_>,
    gradients: &mut [[f32; MAX_RUN]; 3],
    buffers: &mut BatchBuffers,
) {
    let lanes = F32s::<S>::LEN;
    let count = points.len().next_multiple_of(lanes);
    let BatchBuffers { samples, coordinates, located } = buffers;
    let values = &mut samples[..count];
    let run = PointRun::new(sum, points, coordinates);
    for along_axis in gradients.iter_mut() {
        along_axis[..count].fill(0.0);
    }
    for octave in sum.octaves_for(points.pixel) {
        located.locate::<S, B>(simd, &run, octave, None);
        if sum.style != Style::Plain {
            add_located::<S, B>(
                simd,
                OctaveWriter { octave, style: Style::Plain, is_first: true },
                &run,
                located,
                values,
            );
        }
        for start in (0..count).step_by(lanes) {
            let value = F32s::<S>::from_slice(simd, &values[start..][..lanes]);
            let gradient = B::gradient(simd, &located.vector::<S, B>(simd, start));
            add_gradient::<S, MAX_RUN>(octave, sum.style, value, &gradient[..B::DIMS], gradients, start);
        }
    }
}
