//! Terrain on one thread: `cargo bench -p fractile-fields --bench terrain [-- NAME]`.

use std::hint::black_box;

use fractile_fields::{Generator, Grid, Points, Terrain, TerrainBuilder};
use timing::Race;

const SIDE: usize = 4097;
const SIZE: f64 = 4096.0;

fn main() {
    let schemes = [
        ("diamond_square", Terrain::diamond_square(SIZE)),
        ("brownian", Terrain::brownian(SIZE)),
        ("midpoint", Terrain::midpoint(SIZE).dims(2)),
    ]
    .map(|(name, builder)| (name, builder.depth(12)));

    let mut race = Race::new("4097²");
    for (name, builder) in &schemes {
        race = race.rival(*name, SIDE * SIDE, blocks(builder, Grid::new(SIDE, SIDE), 1));
    }
    let mut heights = vec![0.0; SIDE * SIDE];
    race.rival("plain diamond-square", SIDE * SIDE, || plain_diamond_square(black_box(&mut heights))).run();

    for (name, builder) in &schemes {
        views(name, builder);
    }
}

/// The usual loops over one whole square, with about the cheapest hash that would do.
fn plain_diamond_square(heights: &mut [f32]) {
    let random = |x: usize, y: usize| {
        let hash = (x as u32).wrapping_mul(0x9e37_79b9) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
        let hash = (hash ^ (hash >> 16)).wrapping_mul(0x7feb_352d);
        (hash ^ (hash >> 15)).wrapping_mul(0x846c_a68b) as i32 as f32 / 2147483648.0
    };
    let last = SIDE - 1;
    let (mut step, mut amplitude) = (last, 1.0);
    while step > 1 {
        let half = step / 2;
        amplitude *= 0.6156;
        for y in (half..SIDE).step_by(step) {
            for x in (half..SIDE).step_by(step) {
                let corners =
                    [y - half, y + half].map(|y| heights[y * SIDE + x - half] + heights[y * SIDE + x + half]);
                heights[y * SIDE + x] = (corners[0] + corners[1]) / 4.0 + amplitude * random(x, y);
            }
        }
        for y in (0..SIDE).step_by(half) {
            for x in ((y + half) % step..SIDE).step_by(step) {
                let at = |x: usize, y: usize| heights[y % last * SIDE + x % last];
                let diamond =
                    at(x + last - half, y) + at(x + half, y) + at(x, y + last - half) + at(x, y + half);
                heights[y * SIDE + x] = diamond / 4.0 + amplitude * random(x % last, y % last);
            }
        }
        step = half;
    }
}

/// Renders `count` blocks like `grid`, along a diagonal.
fn blocks(builder: &TerrainBuilder, grid: Grid, count: i64) -> impl FnMut() + use<> {
    let (terrain, mut out) = (builder.clone().build().unwrap(), vec![0.0; grid.len()]);
    move || {
        (0..count)
            .for_each(|at| terrain.grid(&grid.with_offset(64 * at, 64 * at), black_box(&mut out)).unwrap());
    }
}

/// Views in blocks of 66, as the evaluator asks for them. The finest cell is 1 wide.
fn views(name: &str, builder: &TerrainBuilder) {
    const BLOCK: usize = 66 * 66;
    let terrain = &builder.clone().build().unwrap();
    let mut race = Race::new(format!("{name} views"));
    for step in [1.0, 16.0, 0.1, 0.9, 3.7, 7.3, 15.0, 300.0] {
        race = race.rival(
            format!("step {step}"),
            8 * BLOCK,
            blocks(builder, Grid::new(66, 66).with_step(step), 8),
        );
    }
    for step in [1.0, 3.7, 15.0, 1e4] {
        let warp =
            |along: usize, across: usize| step * (along as f64 + 6.0 * libm::sin(across as f64 / 20.0));
        let (x, y): (Vec<_>, Vec<_>) =
            (0..BLOCK).map(|at| (warp(at % 66, at / 66), warp(at / 66, at % 66))).unzip();
        let mut out = vec![0.0; BLOCK];
        race = race.rival(format!("warped, step {step}"), BLOCK, move || {
            terrain.batch(Points::new(&x, &y), black_box(&mut out)).unwrap();
        });
    }
    race.rival("one at a time", 100, || {
        black_box((0..100).map(|at| terrain.point([f64::from(at) * 77.7, 0.3])).sum::<f32>());
    })
    .run();
}
