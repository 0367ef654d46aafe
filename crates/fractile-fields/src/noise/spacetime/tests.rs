//! Four-dimensional noise against a plain reference in 64 bits.

use super::*;
use crate::{Noise, NoiseBuilder};

/// One octave, straight from its definition: a sum over all 16 corners of the cell.
fn reference_octave(noise: &SpacetimeNoise, octave: usize, point: [f64; 4]) -> f64 {
    let family = noise.space.family;
    let skew =
        if family == Family::Simplex { point.iter().sum::<f64>() * (5_f64.sqrt() - 1.0) / 4.0 } else { 0.0 };
    let axes = [0, 1, 2, 3].map(|axis| noise.axis(octave, axis).0);
    let at = [0, 1, 2, 3].map(|axis| (point[axis] + skew) * axes[axis].frequency + axes[axis].shift);
    let mut sum = 0.0;
    for corner in 0..16 {
        let cells = [0, 1, 2, 3].map(|axis| at[axis].floor() as i64 + (corner >> axis & 1));
        let side = |axis: usize| {
            let Axis { key, index, period, .. } = axes[axis];
            key.axis_one(index, period.map_or(cells[axis], |period| cells[axis].rem_euclid(period)))
        };
        let hash = crate::hash::finish_one(side(0) ^ side(1) ^ side(2) ^ side(3));
        let mut offsets = [0, 1, 2, 3].map(|axis| at[axis] - cells[axis] as f64);
        let weight = if family == Family::Simplex {
            let unskew = offsets.iter().sum::<f64>() * (5.0 - 5_f64.sqrt()) / 20.0;
            offsets = offsets.map(|offset| offset - unskew);
            (0.5 - offsets.iter().map(|offset| offset * offset).sum::<f64>()).max(0.0).powi(4)
        } else {
            let fade = |t: f64| 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3);
            offsets.iter().map(|offset| fade(1.0 - offset.abs())).product()
        };
        let slope = |axis: usize| match (hash >> 30 == axis as u32, hash >> (29 - axis) & 1) {
            (true, _) => 0.0,
            (_, 0) => 1.0,
            _ => -1.0,
        };
        sum += weight
            * match family {
                Family::Value => f64::from(hash.cast_signed()) / 2_f64.powi(31),
                _ => (0..4).map(|axis| slope(axis) * offsets[axis]).sum(),
            };
    }
    sum * f64::from(noise.space.octaves[octave].amplitude)
}

fn scattered(count: usize) -> [Vec<f64>; 4] {
    [0.7548, 0.5698, 0.4301, 0.3247]
        .map(|rate| (0..count).map(|n| (n as f64 * rate).fract() * 4e3 - 2e3).collect())
}

fn sampled(noise: &SpacetimeNoise, [x, y, z, t]: &[Vec<f64>; 4]) -> Vec<f32> {
    let mut points = Points::new(x, y).z(z);
    points.t = Values::Each(t);
    let mut out = vec![0.0; x.len()];
    noise.fill(points, &mut out);
    out
}

#[test]
fn it_equals_its_definition() {
    let cases: [(NoiseBuilder, f64); 4] = [
        (Noise::perlin(37.0), 0.0),
        (Noise::simplex(37.0), 0.0),
        (Noise::value(37.0), 0.0),
        (Noise::perlin(37.0).period([74.0, 0.0, 111.0]), 148.0),
    ];
    let axes = scattered(1001);
    for (builder, time_period) in cases {
        let noise = builder.seed(3).octaves(3).build_in_spacetime(time_period).unwrap();
        let found = sampled(&noise, &axes);
        assert!(found.iter().any(|value| value.abs() > 0.3));
        for (index, &value) in found.iter().enumerate() {
            let point = [0, 1, 2, 3].map(|axis| axes[axis][index]);
            let expected: f64 = (0..3).map(|octave| reference_octave(&noise, octave, point)).sum();
            assert!((f64::from(value) - expected).abs() < 1e-5, "{value} is not {expected} for {builder:?}");
        }
    }
}

#[test]
fn it_loops_in_time_to_the_bit() {
    let noise = Noise::perlin(32.0).octaves(4).build_in_spacetime(64.0).unwrap();
    let mut axes = scattered(100);
    axes[3] = (0..100).map(|step| f64::from(step) * 0.75).collect();
    let before = sampled(&noise, &axes);
    axes[3].iter_mut().for_each(|t| *t += 32.0);
    assert_ne!(sampled(&noise, &axes), before);
    axes[3].iter_mut().for_each(|t| *t += 32.0);
    assert_eq!(sampled(&noise, &axes), before);
}
