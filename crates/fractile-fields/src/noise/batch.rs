//! Noise at scattered points.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use super::Noise;
use super::basis::Basis;
use super::place::{Locator, Reach, Wide};
use crate::lattice::Wrap;
use crate::points::Values;
use crate::simd::{F32s, F64s, load, load_wide, scalar, store};
use crate::{Point, Points};

/// A batch takes this many points through each octave in turn.
pub(super) const RUN: usize = 512;

/// Up to [`RUN`] points, moved into the noise's period.
pub(super) struct Run<'a> {
    x: &'a [f64],
    y: &'a [f64],
    z: Values<'a>,
    pub(super) reach: Reach,
}

/// Where a [`Run`] keeps the coordinates that it had to move.
pub(super) type Room = Option<[[f64; RUN]; 3]>;

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) fn new<B: Basis>(noise: &Noise, points: Points<'a>, room: &'a mut Room) -> Self {
        let Points { mut x, mut y, z, .. } = points;
        let mut z = if B::DIMS == 3 { z } else { Values::Same(0.0) };
        if noise.wraps.iter().any(Option::is_some) {
            let [x_room, y_room, z_room] = room.get_or_insert_with(|| [[0.0; RUN]; 3]);
            (x, y) = (reduced(noise.wraps[0], x, x_room), reduced(noise.wraps[1], y, y_room));
            z = match z {
                Values::Same(z) => Values::Same(reduced(noise.wraps[2], &[z], z_room)[0]),
                Values::Each(z) => Values::Each(reduced(noise.wraps[2], z, z_room)),
            };
        }
        let reach = Reach::default().including(x).including(y);
        let reach = match z {
            Values::Same(z) => reach.including(&[z]),
            Values::Each(z) => reach.including(z),
        };
        Self { x, y, z, reach }
    }

    /// The vector of points that begins at `start`.
    #[inline(always)]
    pub(super) fn position<S: Simd, B: Basis>(&self, simd: S, start: usize) -> [Wide<S>; 3] {
        let (x, y) = (load_wide(simd, &self.x[start..]), load_wide(simd, &self.y[start..]));
        [x, y, if B::DIMS == 3 { self.z.load_wide(simd, start) } else { x }]
    }
}

/// `coordinates` moved into their period, if there is one, by way of `room`.
#[inline(always)]
pub(super) fn reduced<'a>(wrap: Option<Wrap>, coordinates: &'a [f64], room: &'a mut [f64]) -> &'a [f64] {
    let Some(wrap) = wrap else { return coordinates };
    let room = &mut room[..coordinates.len()];
    reduce(wrap, coordinates, room);
    room
}

#[inline(never)]
fn reduce(wrap: Wrap, coordinates: &[f64], out: &mut [f64]) {
    #[inline(always)]
    fn reduce_lanes<S: Simd>(simd: S, wrap: Wrap, coordinates: &[f64], out: &mut [f64]) {
        for (coordinates, out) in coordinates.chunks(F64s::<S>::LEN).zip(out.chunks_mut(F64s::<S>::LEN)) {
            store(wrap.reduce(simd, load(simd, coordinates)), out);
        }
    }
    dispatch!(simd => reduce_lanes(simd, wrap, coordinates, out));
}

/// Makes every NaN the one NaN.
#[inline(always)]
pub(super) fn canonical(samples: &mut [f32]) {
    for sample in samples {
        let is_nan = sample.to_bits() << 1 > f32::INFINITY.to_bits() << 1;
        *sample = f32::from_bits(if is_nan { f32::NAN.to_bits() } else { sample.to_bits() });
    }
}

pub(super) fn one<B: Basis>(noise: &Noise, point: Point) -> f32 {
    let mut position = [point.x, point.y, if B::DIMS == 3 { point.z } else { 0.0 }];
    for (coordinate, wrap) in position.iter_mut().zip(noise.wraps).take(B::DIMS) {
        *coordinate = reduced(wrap, &[*coordinate], &mut [0.0])[0];
    }
    let reach = Reach::default().including(&position);
    let position = position.map(|coordinate| [F64s::<Fallback>::splat(scalar(), coordinate); 2]);
    let mut sum = [-0.0];
    for octave in noise.octaves_for(point.pixel) {
        let places = Locator::new(scalar(), octave, reach).places::<B>(&position);
        sum[0] += octave.styled::<Fallback>(noise.style, B::value(scalar(), &places, octave.amplitude))[0];
    }
    canonical(&mut sum);
    sum[0]
}

pub(super) fn scattered<B: Basis>(noise: &Noise, points: Points<'_>, out: &mut [f32]) {
    dispatch!(simd => scattered_lanes::<_, B>(simd, noise, points, out));
}

#[inline(always)]
fn scattered_lanes<S: Simd, B: Basis>(simd: S, noise: &Noise, points: Points<'_>, out: &mut [f32]) {
    let (octaves, lanes, mut room) = (noise.octaves_for(points.pixel), F32s::<S>::LEN, None);
    for (index, out) in out.chunks_mut(RUN).enumerate() {
        let run = Run::new::<B>(noise, points.slice(index * RUN..index * RUN + out.len()), &mut room);
        for (layer, octave) in octaves.iter().enumerate() {
            let mut locator = Locator::new(simd, octave, run.reach);
            for (vector, out) in out.chunks_mut(lanes).enumerate() {
                let places = locator.places::<B>(&run.position::<S, B>(simd, vector * lanes));
                let value = octave.styled::<S>(noise.style, B::value(simd, &places, octave.amplitude));
                store(if layer == 0 { value } else { value + load::<S, F32s<S>>(simd, out) }, out);
            }
        }
        if !run.reach.is_near(&octaves[octaves.len() - 1]) {
            canonical(out);
        }
    }
}
