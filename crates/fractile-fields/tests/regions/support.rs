//! What the tests share.

use std::sync::{Mutex, PoisonError};

use fractile_fields::{Generator, Grid, Points, SimdLevel};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// Runs `check` with each instruction set active in turn.
pub(crate) fn at_every_level(mut check: impl FnMut()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for level in SimdLevel::available() {
        level.activate();
        check();
    }
}

/// Points in the square that reaches `spread` from `center`.
pub(crate) fn cloud(count: usize, center: [f64; 2], spread: f64) -> Vec<[f64; 2]> {
    let mut rng = SmallRng::seed_from_u64(count as u64);
    (0..count).map(|_| center.map(|middle| middle + spread * rng.random_range(-1.0..1.0))).collect()
}

pub(crate) fn points_of(grid: &Grid) -> Vec<[f64; 2]> {
    (0..grid.len()).map(|index| [grid.x(index % grid.size[0]), grid.y(index / grid.size[0])]).collect()
}

pub(crate) fn on_grid<G: Generator>(generator: &G, grid: &Grid) -> Vec<G::Sample> {
    let mut out = vec![G::Sample::default(); grid.len()];
    generator.grid(grid, &mut out).unwrap();
    out
}

pub(crate) fn in_batch<G: Generator>(generator: &G, points: &[[f64; 2]]) -> Vec<G::Sample> {
    let (x, y): (Vec<f64>, Vec<f64>) = points.iter().map(|&[x, y]| (x, y)).unzip();
    let mut out = vec![G::Sample::default(); points.len()];
    generator.batch(Points::new(&x, &y), &mut out).unwrap();
    out
}

/// A pair of points at most `gap` apart in different regions, between two that are in different ones.
pub(crate) fn straddle(
    id: impl Fn([f64; 2]) -> i64,
    mut a: [f64; 2],
    mut b: [f64; 2],
    gap: f64,
) -> [[f64; 2]; 2] {
    assert_ne!(id(a), id(b));
    while distance(a, b) > gap {
        let middle = [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0];
        *(if id(middle) == id(a) { &mut a } else { &mut b }) = middle;
    }
    [a, b]
}

pub(crate) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
