//! Noise and plane arithmetic on one thread: `cargo bench -p fractile-fields --bench noise [-- NAME]`.

use std::hint::black_box;

use fractile_fields::engine::{Binary, Unary, Values};
use fractile_fields::{Generator, Grid, Noise, NoiseBuilder, Points, SimdLevel};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use timing::{Race, aligned};

const SIDE: usize = 1024;
const SAMPLES: usize = SIDE * SIDE;

type NewNoise = fn(f64) -> NoiseBuilder;

const FAMILIES: [(&str, NewNoise); 3] =
    [("perlin", Noise::perlin), ("simplex", Noise::simplex), ("value", Noise::value)];

fn main() {
    for (name, new) in FAMILIES {
        grids(name, new);
        points(name, new);
    }
    instruction_sets();
    arithmetic();
}

/// Renders `count` windows of `grid`'s size, side by side, into one buffer.
fn windows(builder: NoiseBuilder, grid: Grid, count: usize) -> impl FnMut() {
    let (noise, mut storage) = (builder.build().unwrap(), Vec::new());
    move || {
        let out = aligned(&mut storage, grid.len());
        for index in 0..count {
            let window = grid.with_offset((index * grid.size[0]) as i64, 0);
            noise.grid(&window, black_box(out)).unwrap();
        }
    }
}

fn grids(name: &str, new: NewNoise) {
    let (square, one, six) = (Grid::new(SIDE, SIDE), new(128.0), new(128.0).octaves(6));
    let mut race = Race::new(format!("{name} grids"));
    for (rival, builder, grid, count) in [
        ("1024²", one, square, 1),
        ("32² chunks", one, Grid::new(32, 32), 256),
        ("64² chunks", one, Grid::new(64, 64), 64),
        ("1024², 6 octaves", six, square, 1),
        ("1024², 6 octaves, size 100", new(100.0).octaves(6), square, 1),
        ("1024², 6 octaves, at 1e12", six, square.with_origin([1e12; 2]), 1),
        ("32² chunks, 6 octaves", six, Grid::new(32, 32), 256),
        ("64² chunks, 6 octaves", six, Grid::new(64, 64), 64),
        ("66² chunks, 6 octaves", six, Grid::new(66, 66), 64),
        ("128³", one.dims(3), Grid::new(128, 128).with_slices(128), 1),
    ] {
        race = race.rival(rival, grid.len() * count, windows(builder, grid, count));
    }
    race.run();
}

fn points(name: &str, new: NewNoise) {
    let mut rng = SmallRng::seed_from_u64(1);
    let mut random = || (0..SAMPLES).map(|_| rng.random_range(0.0..16384.0)).collect::<Vec<f64>>();
    let (x, y) = (random(), random());
    let near = |along: fn(usize) -> usize, jitter: &[f64]| -> Vec<f64> {
        (0..SAMPLES / 16).map(|index| along(index) as f64 + jitter[index] * 1e-4).collect()
    };
    let (warped_x, warped_y) = (near(|index| index % 64, &x), near(|index| index / 64, &y));
    let (scattered, warped) = (Points::new(&x, &y), Points::new(&warped_x, &warped_y));

    let mut race = Race::new(format!("{name} points"));
    for (rival, builder, points) in [
        ("scattered", new(128.0), scattered),
        ("scattered, 3D", new(128.0).dims(3), scattered.z(&x)),
        ("warped grid, 6 octaves", new(128.0).octaves(6), warped),
    ] {
        let (noise, mut out) = (builder.build().unwrap(), vec![0.0; points.len()]);
        race = race.rival(rival, points.len(), move || noise.batch(points, black_box(&mut out)).unwrap());
    }
    let (noise, mut rates) = (new(128.0).build().unwrap(), vec![[0.0; 3]; warped.len()]);
    race.rival("gradients", warped.len(), || noise.gradient().batch(warped, black_box(&mut rates)).unwrap())
        .rival("one at a time", 4096, || {
            black_box((0..4096).map(|index| noise.point([x[index], y[index]])).sum::<f32>());
        })
        .run();
}

fn instruction_sets() {
    let fastest = SimdLevel::active();
    for (name, new) in FAMILIES {
        let mut race = Race::new(format!("{name}, 6 octaves, by instruction set"));
        for level in SimdLevel::available() {
            let mut job = windows(new(128.0).octaves(6), Grid::new(256, 256), 1);
            race = race.rival(level.to_string(), 256 * 256, move || {
                level.activate();
                job();
            });
        }
        race.run();
    }
    fastest.activate();
}

fn arithmetic() {
    const PLANE: usize = 4096;
    let plane = &(0..PLANE).map(|index| 0.1 + index as f64 * 0.01).collect::<Vec<f64>>();
    let mut race = Race::new("arithmetic");
    for function in [Binary::Add, Binary::Min, Binary::Mod, Binary::Pow, Binary::Atan2, Binary::Hypot] {
        let mut out = vec![0.0; PLANE];
        race = race.rival(format!("{function:?}"), 64 * PLANE, move || {
            (0..64).for_each(|_| function.map(Values::Each(plane), Values::Same(1.7), black_box(&mut out)));
        });
    }
    for function in [Unary::Floor, Unary::Sqrt, Unary::Cbrt, Unary::Exp, Unary::Log, Unary::Sin, Unary::Tanh]
    {
        let mut out = vec![0.0; PLANE];
        race = race.rival(format!("{function:?}"), 64 * PLANE, move || {
            (0..64).for_each(|_| function.map(plane, black_box(&mut out)));
        });
    }
    race.run();
}
