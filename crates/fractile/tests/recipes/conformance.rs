//! The one rule, and the stated ranges, for the example of every function's descriptor. A new
//! function joins these tests by having one.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use fractile::generators::SimdLevel;
use fractile::{Field, FieldKind, Function, Grid, Point, functions};

use crate::support::*;

/// What no single example reaches: rarer arguments, and each path of the evaluator.
const MORE: &[&str] = &[
    "s = mandelbrot()\ns.distance + s.upper + s.trap",
    "s = julia((-0.123, 0.745), iterations: 100)\ns.distance + s.potential + s.estimate",
    "julia((0.3 * t, 0.6), iterations: 30).at(t: floor(4 * x)).distance",
    "quaternion_julia((-0.2, 0.6, 0.2, 0.2), w: t).at(y, z, x)",
    "perlin(90, octaves: auto, dims: 3, style: \"billow\", period: (180, 0, 90))",
    "simplex(90, octaves: 3, dims: 3, lacunarity: 2.7, hurst: 0.4)",
    "value(90, octaves: 2, dims: 3, style: \"ridged\").at(z: x + t)",
    "partition(128, depth: auto, period: 256).level(1).random",
    "partition(sites: scatter(30, (0, 0, 500, 500), speed: 40), depth: 5).edge",
    "voronoi(60, metric: \"chebyshev\", dims: 3, period: 120).edge",
    "voronoi(60, drift: 1).at(t: x / 200).f2",
    "perlin(100, octaves: 3).at(y, x) + partition(90).at(-y, abs(x)).random",
    "perlin(100).at(y: 3) * voronoi(70).f1.at(x: 1) + simplex(50).at(t, 2)",
    "hillshade(99 * perlin(200, dims: 3)).at(z: x / 2)",
    "hillshade(40 * outline(partition(150)) + 200 * hillshade(80 * perlin(99))).at(x + 7, y)",
    "hillshade(5 * outline(classes(hillshade(80 * perlin(99)) * 4)))",
    "if(x > 3, if(y > 0, perlin(3), sin(x)), if(x * y < -9, voronoi(2).f1, y))",
    "r = partition(150, depth: 4)\nr.blend(palette(r) * hillshade(60 * r.random * perlin(50)), 30)",
    "a = voronoi(200)\nb = partition(90, depth: 3)\na.blend(b.blend(a.random * b.random + x, 20), 50)",
    "c = classes(3 * perlin(150))\nc.blend(c.random * simplex(40), 25)",
    "c = classes(sqrt(9 * perlin(150, dims: 3).at(z: z + 9 * t)), period: 200)\nc.blend(c.id, 25)",
    "palette(partition(120).where(perlin(200) > 0).at(x + 30 * simplex(80), y))",
    "raster(\"holed.npy\", outside: perlin(2), interpolation: \"cubic\").at(x + sin(y), y)",
    "a = erode(300 * perlin(2000, octaves: 9) + 200, 4096, depth: 13, rain: 2 + perlin(900), hardness: 2 + sin(z / 9))\n\
     (a + a.wear + sqrt(a.flow) + a.river(900)).at(1e12 + 20 * sin(x), 1e12 + 20 * sin(y))",
    "raster(\"holed.npy\", voids: \"fill\").at(x + sin(y), y)",
    "raster(\"degrees.asc\", place: \"metres\")",
    "r = voronoi(sites: scatter(30, (-170, -80, 170, 80)), metric: \"sphere\")\nr.random + r.f2 + r.edge",
    "p = poisson(30, density: 0.3 + perlin(200).at(x + 50 * t, y), period: (120, 0))\np.f1 + p.f2 + p.edge + p.site_x",
    "p = poisson(90, dims: 3, density: smoothstep(-200, 200, x))\np.random + p.edge + p.site_z",
    "p = poisson(20, density: x < 0)\np.blend(p.random, 30)",
    "view(span: 7)\nstroke(implicit(y - tanh(1000 * x + 7)))",
    "perlin(90, octaves: 2, dims: 4, period: (180, 0, 0, 90)).at(t: 40 * t + y) + value(70, dims: 4, style: \"billow\")",
    "simplex(90, octaves: auto, lacunarity: 8, dims: 4, style: \"ridged\").at(z: 30 * cos(t), t: 30 * sin(t))",
    "r = hexes(70, top: \"flat\", period: (240, 280))\nr.f1 + r.f2 + r.edge + r.site_x + r.blend(r.random, 20)",
    "r = bricks(90, 30, shift: 0.3, jitter: 1, period: (270, 0))\nr.edge + r.site_x + r.random",
    "hash(floor((x, y) * 3), t, seed: 5) + ramp(x / 5, (\"#f00\", \"#0f0\", \"#00f\"), cyclic: 1).g",
    "r = territories(90, 2 + perlin(70), depth: 6, where: simplex(200) > -0.4, weight: 1.5 + perlin(99))\nr.edge + r.site_x + r.level(1).random",
    "r = territories(200, depth: auto, period: 400)\nr.blend(r.random + r.site_y, 30)",
    "territories(sites: sites(\"capitals.csv\"), depth: 6).level(1).at(x % 700, y % 700)",
    "classes(3 * perlin(150), reach: 200, depth: 4).edge + classes(simplex(200) > 0).edge",
    "r = partition(120, depth: 5, dims: 3, period: (0, 0, 240))\nr.level(1).random + r.site_z + r.blend(r.random, 30)",
    "planet(radius: 900)\nr = partition(500, depth: 4)\npalette(r) * hillshade(99 * perlin(300)) * (1 - max(outline(r), grid(), dots(r)))",
    "planet(radius: 9)\ns = sites(\"square.csv\")\npartition(sites: s, depth: 4).random + voronoi(sites: s).edge + raster(\"bowl.npy\")",
];

pub(crate) fn cases() -> impl Iterator<Item = &'static str> {
    functions().map(|(_, function)| function.example()).chain(MORE.iter().copied())
}

/// The natural view, where neighbouring samples are exactly a pixel apart, and a far, uneven volume
/// at another time, where they are not. Both are a little more than one block wide and high.
pub(crate) fn grids(text: &str) -> [Grid; 2] {
    let view = recipe(text).view(0.0).unwrap();
    let near = view.grid(64, 64).window(-3, -2, 71, 67);
    let far = Grid::new(69, 9).with_slices(2).with_origin([-1e9 - 0.1, 7e5, 0.3]).with_step(0.37 * near.step);
    [near, far.with_offset(-40, 1000).with_time(1.3)]
}

fn tiled(field: &Field, grid: &Grid, [width, height]: [usize; 2]) -> Vec<u128> {
    let [columns, rows, slices] = grid.size;
    let mut whole = vec![0; grid.len()];
    for (slice, top) in (0..slices).flat_map(|slice| (0..rows).step_by(height).map(move |top| (slice, top))) {
        for left in (0..columns).step_by(width) {
            let tile = grid.slice(slice).window(
                left as i64,
                top as i64,
                width.min(columns - left),
                height.min(rows - top),
            );
            for (row, bits) in bits(field, Ask::Grid(&tile)).chunks(tile.size[0]).enumerate() {
                whole[(slice * rows + top + row) * columns + left..][..bits.len()].copy_from_slice(bits);
            }
        }
    }
    whole
}

/// Runs `check` at each instruction set. The level is the whole process's, so the tests that set it take turns.
pub(crate) fn at_every_level(mut check: impl FnMut(SimdLevel)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    assert!(
        !cfg!(target_arch = "aarch64") || SimdLevel::available().any(|level| level.to_string() == "neon")
    );
    for level in SimdLevel::available() {
        level.activate();
        check(level);
    }
}

/// Whether a recipe computes a large tile around each point, which makes it slow.
pub(crate) fn computes_tiles(text: &str) -> bool {
    text.contains("erode(") || text.contains("territories(")
}

#[test]
fn point_batch_grid_and_tiles_agree_at_every_simd_level() {
    for (text, grid) in cases().flat_map(|text| grids(text).map(|grid| (text, grid))) {
        let points = positions(&grid);
        let backwards: Vec<Point> = points.iter().rev().copied().collect();
        let expected = bits(&field(text), Ask::Batch(&points));
        at_every_level(|level| {
            let (field, what) = (field(text), |how: &str| format!("{how} of `{text}` on {level}"));
            assert_same(&bits(&field, Ask::Grid(&grid)), &expected, &what("the grid"));
            assert_same(&tiled(&field, &grid, [17, 29]), &expected, &what("tiles"));
            let mut reversed = bits(&field, Ask::Batch(&backwards));
            reversed.reverse();
            assert_same(&reversed, &expected, &what("a batch"));
            for index in (0..points.len()).step_by(197) {
                assert_same(
                    &bits(&field, Ask::Batch(&points[index..=index])),
                    &expected[index..=index],
                    &what("a point"),
                );
            }
        });
    }
}

/// These recipes share work between the samples of a grid, or between one point and the next.
#[test]
fn shared_work_at_an_uneven_step_changes_no_bit() {
    let texts = [
        "hillshade(90 * simplex(50, 4) - hypot(x, y))",
        "hillshade(40 * voronoi(9).f1 + x * brownian(64, depth: 6)) + outline(classes(perlin(20) + y / 9))",
        "hillshade(if(x > 50, 9 * perlin(30), y) + perlin(30))",
        "implicit(perlin(20, octaves: 4)) + implicit(value(17, octaves: 2)) + implicit(simplex(23))",
        "partition(40, depth: 6).edge",
        "brownian(512, depth: 9) + diamond_square(256, depth: 8)",
    ];
    for (text, step) in texts.into_iter().flat_map(|text| [(text, 0.3), (text, 2.7)]) {
        let grid = Grid::new(90, 70).with_origin([40.1, -7.3]).with_step(step);
        let points = positions(&grid);
        let expected = bits(&field(text), Ask::Batch(&points));
        at_every_level(|level| {
            let (field, what) = (field(text), format!("`{text}` at a step of {step} on {level}"));
            assert_same(&bits(&field, Ask::Grid(&grid)), &expected, &what);
            for index in (0..points.len()).step_by(23) {
                assert_same(
                    &bits(&field, Ask::Batch(&points[index..=index])),
                    &expected[index..=index],
                    &what,
                );
            }
        });
    }
}

#[test]
fn threads_change_no_bit() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for text in cases() {
        let (field, near) = (field(text), grids(text)[0]);
        // Large enough to be shared out, even as a lone generator, and more than one task wide.
        let grid = near.with_step(near.step / 8.0).window(0, 0, 700, 190);
        let alone = bits(&field.clone().single_threaded(), Ask::Grid(&grid));
        assert_same(&pool.install(|| bits(&field, Ask::Grid(&grid))), &alone, text);
        let points = positions(&grid.window(0, 0, 700, 25));
        assert_same(&pool.install(|| bits(&field, Ask::Batch(&points))), &alone[..points.len()], text);
    }
}

#[test]
fn small_windows_equal_points() {
    for text in cases() {
        let field = field(text);
        for (column, row, columns, rows) in [(0, 0, 1, 1), (-7, -3, 3, 5), (-9, 4, 17, 2), (5, -70, 1, 66)] {
            let window = Grid::new(columns, rows).with_step(0.37).with_offset(column, row);
            assert_same(
                &bits(&field, Ask::Grid(&window)),
                &bits(&field, Ask::Batch(&positions(&window))),
                text,
            );
        }
    }
}

#[test]
fn numbers_stay_in_their_range() {
    let stated = functions().map(|(_, function)| (function.example(), function.range()));
    for (text, stated) in stated.chain(MORE.iter().map(|text| (*text, None))) {
        let field = field(text);
        if let Some((low, high)) = stated {
            let found = field.range().unwrap_or_else(|| panic!("`{text}` has no range"));
            assert!(low <= found.0 && found.1 <= high, "`{text}` has {found:?}");
        }
        let Some((low, high)) = field.range() else { continue };
        let rounding = 1e-12 * low.abs().max(high.abs());
        for value in grids(text).iter().flat_map(|grid| samples::<f64>(&field, grid)) {
            assert!(
                value.is_nan() || low - rounding <= value && value <= high + rounding,
                "`{text}` gives {value}"
            );
        }
    }
}

#[test]
fn odd_positions_give_a_value_or_the_one_nan() {
    let odd = [
        0.0,
        -0.0,
        1.7e12,
        2_f64.powi(31),
        -2_f64.powi(63),
        1e300,
        5e-324,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
        -f64::NAN,
    ];
    let points: Vec<Point> = (0..odd.len().pow(2))
        .map(|index| Point::from([odd[index % odd.len()], odd[index / odd.len()], odd[index % 7]]).pixel(1.0))
        .collect();
    for (text, seed) in cases().flat_map(|text| [(text, 0), (text, u64::MAX)]) {
        let field = try_recipe(text, seed).unwrap().output().unwrap();
        // A slow recipe gets only the points whose x and y are equal.
        let stride = if computes_tiles(text) { odd.len() + 1 } else { 1 };
        let points: Vec<Point> = points.iter().step_by(stride).copied().collect();
        let whole = bits(&field, Ask::Batch(&points));
        for (index, point) in points.iter().enumerate().step_by(5) {
            let grid = Grid::new(3, 2).with_origin(*point);
            assert_same(&bits(&field, Ask::Grid(&grid)), &bits(&field, Ask::Batch(&positions(&grid))), text);
            assert_same(&bits(&field, Ask::Batch(&[*point])), &whole[index..=index], text);
        }
        if field.kind() != FieldKind::Colour {
            assert!(
                batch::<f64>(&field, &points)
                    .iter()
                    .all(|value| !value.is_nan() || value.to_bits() == f64::NAN.to_bits())
            );
        }
    }
}

#[test]
fn a_thousand_seeds_give_a_thousand_images() {
    let is_random =
        |function: &Function| function.parameters().iter().any(|parameter| parameter.name() == "seed");
    let random: Vec<_> = functions().filter(|(_, function)| is_random(function)).collect();
    assert!(random.len() >= 8);
    for (_, function) in random {
        let grid = recipe(function.example()).view(0.0).unwrap().grid(8, 8);
        let image =
            |seed| bits(&try_recipe(function.example(), seed).unwrap().output().unwrap(), Ask::Grid(&grid));
        let seeds = if computes_tiles(function.example()) { 20 } else { 1000 };
        assert_eq!((0..seeds).map(image).collect::<HashSet<_>>().len() as u64, seeds, "{}", function.name());
    }
}

#[test]
fn each_example_uses_its_function_and_shows_something() {
    let mut signatures = HashSet::new();
    for (_, function) in functions() {
        let text = function.example();
        assert!(
            signatures.insert(function.signature()) && function.summary().ends_with('.'),
            "{}",
            function.name()
        );
        assert!(text.contains(function.name()), "`{text}` does not use {}", function.name());
        let picture: HashSet<u128> = bits(&field(text), Ask::Grid(&grids(text)[0])).into_iter().collect();
        assert!(picture.len() > 1, "`{text}` is flat");
    }
}
