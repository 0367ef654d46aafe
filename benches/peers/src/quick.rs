//! quick-noise has two paths: one shares a lattice across a grid, and one takes each point alone.

use quick_noise::simd::SimdSliceIterExt;
use quick_noise::{BatchGenerator, BatchNoise, Cellular, Fbm, Grid, GridGenerator, Perlin, Simplex, Value};
use timing::workload::{Domain, Pattern, WARP, Workload, scattered};

use crate::Job;

pub fn on_lattice(workload: Workload) -> Option<Job> {
    match (workload.pattern, workload.domain) {
        (Pattern::Perlin, Domain::Square(side)) => Some(lattice::<Perlin, _>(square(side), workload)),
        (Pattern::Value, Domain::Square(side)) => Some(lattice::<Value, _>(square(side), workload)),
        (Pattern::Worley, Domain::Square(side)) => Some(lattice::<Cellular, _>(square(side), workload)),
        (Pattern::Perlin, Domain::Cube(side)) => Some(lattice::<Perlin, _>(cube(side), workload)),
        _ => None,
    }
}

pub fn by_point(workload: Workload) -> Option<Job> {
    match (workload.pattern, workload.domain) {
        (Pattern::Perlin, _) => points::<Perlin>(workload),
        (Pattern::Simplex, _) => points::<Simplex>(workload),
        (Pattern::Value, _) => points::<Value>(workload),
        (Pattern::Worley, _) => points::<Cellular>(workload),
        (Pattern::WarpedSimplex, Domain::Square(side)) => Some(warped(side, workload)),
        _ => None,
    }
}

fn square(side: usize) -> Grid<2> {
    Grid::<2>::new(side, side)
}

fn cube(side: usize) -> Grid<3> {
    Grid::<3>::new(side, side, side)
}

fn lattice<G: GridGenerator<DIMS>, const DIMS: usize>(grid: Grid<DIMS>, workload: Workload) -> Job {
    let Workload { size, octaves, .. } = workload;
    Box::new(move |out| grid.builder::<Fbm, G>().frequency(size.recip()).octaves(octaves).fill(out))
}

fn points<G: BatchGenerator<2> + BatchGenerator<3>>(workload: Workload) -> Option<Job> {
    let (frequency, octaves) = (workload.size.recip(), workload.octaves);
    Some(match workload.domain {
        Domain::Square(side) => Box::new(move |out| {
            let grid = square(side);
            let noise = BatchNoise::<2, Fbm, G>::builder(grid.x_iter(), grid.y_iter());
            noise.frequency(frequency).octaves(octaves).fill(out);
        }),
        Domain::Cube(side) => Box::new(move |out| {
            let grid = cube(side);
            let noise = BatchNoise::<3, Fbm, G>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter());
            noise.frequency(frequency).octaves(octaves).fill(out);
        }),
        Domain::Batch(count) => {
            let [x, y] = scattered(count);
            Box::new(move |out| {
                let noise = BatchNoise::<2, Fbm, G>::builder(x.simd_iter_static(), y.simd_iter_static());
                noise.frequency(frequency).octaves(octaves).fill(out);
            })
        }
        Domain::Singles(_) => return None,
    })
}

/// The offsets come from the faster path.
fn warped(side: usize, Workload { size, octaves, .. }: Workload) -> Job {
    let (grid, mut offsets) = (square(side), [vec![0.0; side * side], vec![0.0; side * side]]);
    Box::new(move |out| {
        for (seed, offsets) in (1..).zip(&mut offsets) {
            grid.builder::<Fbm, Perlin>().seed(seed).frequency(size.recip()).fill(offsets);
        }
        let [east, north] = &offsets;
        let noise =
            grid.warp_builder::<Fbm, Simplex>(WARP, east.simd_iter_static(), north.simd_iter_static());
        noise.frequency(size.recip()).octaves(octaves).fill(out);
    })
}
