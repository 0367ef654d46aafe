//! What the tests share.

use std::sync::{Mutex, PoisonError};

use fractile_fields::{Generator, Grid, Metric, Points, SimdLevel, SiteList};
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

pub(crate) const METRICS: [Metric; 3] = [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev];

pub(crate) fn length(metric: Metric, offset: [f64; 3]) -> f64 {
    let [x, y, z] = offset.map(f64::abs);
    match metric {
        Metric::Manhattan => x + y + z,
        Metric::Chebyshev => x.max(y).max(z),
        _ => (x * x + y * y + z * z).sqrt(),
    }
}

/// The index of the nearest site, f1, f2 and the edge, from every site in turn.
pub(crate) fn brute_force(metric: Metric, sites: &[[f64; 3]], point: [f64; 3]) -> (usize, [f64; 3]) {
    let between = |a: [f64; 3], b: [f64; 3]| length(metric, [0, 1, 2].map(|axis| a[axis] - b[axis]));
    let distances: Vec<f64> = sites.iter().map(|&site| between(site, point)).collect();
    let owner = (0..sites.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap();
    let (f1, mut f2, mut edge) = (distances[owner], f64::INFINITY, f64::INFINITY);
    for (&site, &distance) in sites.iter().zip(&distances).filter(|(site, _)| **site != sites[owner]) {
        f2 = f2.min(distance);
        edge = edge.min((distance * distance - f1 * f1) / (2.0 * between(site, sites[owner])));
    }
    (owner, [f1, f2, if metric == Metric::Euclidean { edge } else { (f2 - f1) / 2.0 }])
}

/// The samples of a grid, which must have the same bits as a batch and as single points.
pub(crate) fn by_every_path<G: Generator>(generator: &G, grid: &Grid) -> Vec<G::Sample>
where
    G::Sample: Bits,
{
    let bits = |samples: &[G::Sample]| samples.iter().map(Bits::bits).collect::<Vec<_>>();
    let expected = on_grid(generator, grid);
    let (x, y): (Vec<f64>, Vec<f64>) = points_of(grid).iter().map(|&[x, y]| (x, y)).unzip();
    let (z, mut batch) = (vec![grid.origin[2]; x.len()], expected.clone());
    at_every_level(|| {
        assert!(bits(&on_grid(generator, grid)) == bits(&expected), "{} grid {grid:?}", SimdLevel::active());
        generator.batch(Points::new(&x, &y).z(&z).time(grid.time), &mut batch).unwrap();
        assert!(bits(&batch) == bits(&expected), "{} batch {grid:?}", SimdLevel::active());
    });
    for (index, sample) in expected.iter().enumerate().step_by(53) {
        assert_eq!(
            generator.point(grid.point(index % grid.size[0], index / grid.size[0], 0)).bits(),
            sample.bits()
        );
    }
    expected
}

pub(crate) trait Bits {
    fn bits(&self) -> u64;
}

impl Bits for f64 {
    fn bits(&self) -> u64 {
        self.to_bits()
    }
}

impl Bits for i64 {
    fn bits(&self) -> u64 {
        *self as u64
    }
}

/// Towns in a box about 200 wide: clusters of very different density, duplicates and a far outpost.
pub(crate) fn towns() -> Vec<[f64; 2]> {
    let mut towns =
        [cloud(30, [0.0; 2], 100.0), cloud(200, [20.0, -30.0], 8.0), cloud(60, [-50.0, 10.0], 1e-3)].concat();
    towns.extend([
        towns[4],
        towns[40],
        [towns[7][0] + 1e-6, towns[7][1]],
        [towns[8][0].next_up(), towns[8][1]],
        [400.0, 0.0],
    ]);
    towns
}

pub(crate) fn list(positions: &[[f64; 2]]) -> SiteList {
    SiteList::new(positions.iter().copied()).unwrap()
}
