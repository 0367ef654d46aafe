//! The best prediction of a fractional Brownian surface at the middle of a 4x4 lattice.

use crate::math::Binary;

/// Ordinary kriging with the variogram `d^(2 hurst) / 2`, on a lattice of unit spacing.
#[derive(Debug)]
pub(super) struct Kriging {
    /// For each of the 4 inner points, the 8 on the sides and the 4 corners.
    pub(super) weights: [f64; 3],
    /// The standard deviation of the prediction's error.
    pub(super) deviation: f64,
}

impl Kriging {
    pub(super) fn new(hurst: f64) -> Self {
        const COORDINATES: [f64; 4] = [-1.5, -0.5, 0.5, 1.5];
        let variogram = |x: f64, y: f64| Binary::Pow.apply(x * x + y * y, hurst) / 2.0;

        // By symmetry there is one equation for each ring, and one to make the weights add up to 1.
        // The unknowns are the three weights and a Lagrange multiplier.
        let mut system = [[0.0; 5], [0.0; 5], [0.0; 5], [4.0, 8.0, 4.0, 0.0, 1.0]];
        for (equation, (x, y)) in system.iter_mut().zip([(0.5, 0.5), (0.5, 1.5), (1.5, 1.5)]) {
            for (other_x, other_y) in COORDINATES.into_iter().flat_map(|x| COORDINATES.map(|y| (x, y))) {
                let ring = usize::from(other_x.abs() > 1.0) + usize::from(other_y.abs() > 1.0);
                equation[ring] += variogram(x - other_x, y - other_y);
            }
            (equation[3], equation[4]) = (1.0, variogram(x, y));
        }
        let [inner, side, corner, multiplier] = solve(system);
        let variance =
            4.0 * inner * system[0][4] + 8.0 * side * system[1][4] + 4.0 * corner * system[2][4] + multiplier;
        Self { weights: [inner, side, corner], deviation: variance.sqrt() }
    }
}

/// Gauss-Jordan elimination, with the largest pivot of each column.
fn solve(mut system: [[f64; 5]; 4]) -> [f64; 4] {
    for column in 0..4 {
        for row in column + 1..4 {
            if system[row][column].abs() > system[column][column].abs() {
                system.swap(row, column);
            }
        }
        let pivot = system[column].map(|entry| entry / system[column][column]);
        for equation in &mut system {
            let factor = equation[column];
            equation.iter_mut().zip(pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        system[column] = pivot;
    }
    system.map(|equation| equation[4])
}
