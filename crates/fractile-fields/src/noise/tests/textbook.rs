//! The three noises as a textbook gives them, in f64, and the greatest value that each can have.

use std::f64::consts::TAU;

use crate::hash::{Key, Kind};

/// Every slope that a corner can have.
fn slopes(dims: usize) -> Vec<[f64; 3]> {
    if dims == 2 {
        let angles = (0..16).map(|index| (f64::from(index) + 0.5) * TAU / 16.0);
        return angles.map(|angle| [libm::cos(angle), libm::sin(angle), 0.0]).collect();
    }
    let signs = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    [signs.map(|(a, b)| [a, b, 0.0]), signs.map(|(a, b)| [a, 0.0, b]), signs.map(|(a, b)| [0.0, a, b])]
        .concat()
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Each corner of a cell, its weight at these fractions, and the offset from it. Simplex corners
/// that are out of range weigh nothing, so there is no need to find the simplex.
fn corners(kind: Kind, dims: usize, fractions: [f64; 3]) -> impl Iterator<Item = ([i64; 3], f64, [f64; 3])> {
    (0..1_i64 << dims).map(move |bits| {
        let corner = [0, 1, 2].map(|axis| bits >> axis & 1);
        let mut offset =
            [0, 1, 2].map(|axis| if axis < dims { fractions[axis] - corner[axis] as f64 } else { 0.0 });
        if kind == Kind::Simplex {
            let unskew = offset.iter().sum::<f64>() * (1.0 - 1.0 / (dims as f64 + 1.0).sqrt()) / dims as f64;
            offset[..dims].iter_mut().for_each(|offset| *offset -= unskew);
            return (corner, (0.5 - dot(offset, offset)).max(0.0).powi(4), offset);
        }
        let fade = |t: f64| 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3);
        (corner, offset.iter().map(|offset| 1.0 - fade(offset.abs())).product(), offset)
    })
}

/// One octave at a position in cells, before it is divided by its peak.
pub(super) fn octave(kind: Kind, dims: usize, key: &Key, position: [f64; 3]) -> f64 {
    let skew = if kind == Kind::Simplex { ((dims as f64 + 1.0).sqrt() - 1.0) / dims as f64 } else { 0.0 };
    let skew = skew * position[..dims].iter().sum::<f64>();
    let lattice = [0, 1, 2].map(|axis| position[axis] + skew + crate::hash::unit(key.word(axis as u32)));
    let slopes = slopes(dims);
    let terms = corners(kind, dims, lattice.map(|at| at - at.floor())).map(|(corner, weight, offset)| {
        let [x, y, z] = [0, 1, 2].map(|axis| lattice[axis].floor() as i64 + corner[axis]);
        let hash = if dims == 2 { key.cell([x, y]) } else { key.cell([x, y, z]) };
        match kind {
            Kind::Value => weight * f64::from(hash as i32) / 2147483648.0,
            _ => weight * dot(slopes[((hash >> 16) as usize * slopes.len()) >> 16], offset),
        }
    });
    terms.sum()
}

/// Gives every corner its best slope, and climbs to the best place from many starts.
pub(super) fn peak(kind: Kind, dims: usize) -> f64 {
    let slopes = slopes(dims);
    let best = |offset| match kind {
        Kind::Value => 1.0,
        _ => slopes.iter().map(|&slope| dot(slope, offset)).fold(0.0, f64::max),
    };
    let height = |at| corners(kind, dims, at).map(|(_, weight, offset)| weight * best(offset)).sum::<f64>();
    let climb = |start: u32| {
        let mut at = [start % 5, start / 5 % 5, start / 25].map(|index| f64::from(index) * 0.21 + 0.07);
        for round in 0..150 {
            for (axis, sign) in (0..dims).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let mut next = at;
                next[axis] = (next[axis] + sign * 0.1 * 0.93_f64.powi(round)).clamp(0.0, 1.0);
                at = if height(next) > height(at) { next } else { at };
            }
        }
        height(at)
    };
    (0..5_u32.pow(dims as u32)).map(climb).fold(0.0, f64::max)
}
