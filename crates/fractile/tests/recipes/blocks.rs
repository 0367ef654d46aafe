//! The shortcuts that the evaluator takes in a whole block, against single points, which take none of them.
//!
//! Those shortcuts are chains of arithmetic, bounds, packed branches, copied neighbours, and work that slices share.

use fractile::Grid;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::support::*;

const LEAVES: [&str; 14] = [
    "x / 9",
    "y / 16",
    "z",
    "0",
    "(-0)",
    "1",
    "0.4",
    "perlin(40, 2)",
    "simplex(9)",
    "perlin(30, dims: 3)",
    "diamond_square(64, depth: 6)",
    "voronoi(90).random",
    "sqrt(x + 20)",
    "1 / floor(y / 8)",
];

/// In each, `A`, `B` and `C` stand for earlier values.
const FORMS: [&str; 28] = [
    "A + B",
    "A - B",
    "A * B + C",
    "A / B",
    "-A * A",
    "mix(A, B, C)",
    "min(A, B)",
    "max(A, B)",
    "clamp(4 * A, 0, 1) * B",
    "smoothstep(0.2, 0.3, A)",
    "abs(A) ^ 2.5",
    "A ^ 3",
    "floor(A) + A % 4",
    "hypot(A, B)",
    "sin(A) + exp(B)",
    "(A < B) + (B <= C) + (A != C)",
    "A > 0 and B > 0 or C == 0",
    "if(A > B, C, A)",
    "if(A, B, C)",
    "if(abs(A - B) < 0.05, sin(A) * cos(C) + atan(B * x) + perlin(7).at(x + A, y), C)",
    "if(perlin(11) < 0.4, B, if(A > 0, exp(C) + log(A + y), simplex(5) * tanh(A) + sin(B)))",
    "ramp(A, ((0, \"#f00\"), (0.3, \"#0f08\"), (1, \"#00f\"))).a + ramp(B, \"terrain\", 0, 1).g",
    "hillshade(A)",
    "dx(A, over: 2)",
    "A.at(x + 3 * B, y)",
    "A.at(y, x)",
    "voronoi(30).edge.at(x + clamp(A, -3, 3), y + clamp(B, -3, 3))",
    "perlin(20).at(voronoi(25).site_x, voronoi(25).site_y) * A",
];

fn random_recipe(rng: &mut SmallRng) -> String {
    let mut names: Vec<String> = (0..4).map(|_| format!("({})", LEAVES.choose(rng).unwrap())).collect();
    let mut text = String::new();
    for index in 0..7 {
        let mut expression = (*FORMS.choose(rng).unwrap()).to_owned();
        for letter in ['A', 'B', 'C'] {
            expression =
                expression.replace(letter, names[names.len().saturating_sub(5)..].choose(rng).unwrap());
        }
        text += &format!("v{index} = {expression}\n");
        names.push(format!("v{index}"));
    }
    text + "all = v6 + 0.5 * v5"
}

#[test]
fn grids_volumes_and_batches_of_random_recipes_equal_their_single_points() {
    let (mut rng, mut checked) = (SmallRng::seed_from_u64(5), 0);
    for round in 0..400 {
        let text = random_recipe(&mut rng);
        // A recipe that divides by a constant 0, for example, is refused.
        let Ok(field) = try_recipe(&text, 0).and_then(|recipe| recipe.output()) else { continue };
        let grid = match round % 4 {
            0 => Grid::new(70, 66).with_step(0.25),
            1 => Grid::new(70, 66).with_step(0.3),
            2 if round % 8 == 2 => Grid::new(23, 19).with_slices(5).with_step(0.7),
            2 => Grid::new(41, 33).with_slices(3).with_step(0.7),
            _ => Grid::new(67, 21).with_origin([1e9, 3.0]).with_step(0.3),
        };
        let grid = grid.with_offset(rng.random_range(-150..50), rng.random_range(-90..50));
        let (points, on_grid) = (positions(&grid), bits(&field, Ask::Grid(&grid)));
        assert_same(&bits(&field, Ask::Batch(&points)), &on_grid, &text);
        for (point, &found) in points.iter().zip(&on_grid).step_by(37) {
            assert_same(&[found], &bits(&field, Ask::Batch(&[*point])), &text);
        }
        checked += 1;
    }
    assert!(checked > 350, "{checked}");
}

#[test]
fn shades_and_outlines_at_an_uneven_step_equal_their_batches_near_and_far() {
    let heights = [
        "perlin(90, 9)",
        "simplex(90, 9)",
        "perlin(8, 3, period: 32)",
        "brownian(64, depth: 9)",
        "voronoi(8).f1",
    ];
    let shades = heights.map(|height| format!("hillshade(hillshade(9 * {height}))"));
    for text in shades.iter().map(String::as_str).chain(["outline(partition(64, depth: 12))"]) {
        // Between these, a rounding error of a position goes from never mattering to always mattering.
        for origin in [0.0, 1e3, 1e5, 1e6, 1e7, 1e9] {
            let grid = Grid::new(130, 70).with_origin([origin - 19.2, origin + 9.6]).with_step(0.3);
            let field = field(text);
            assert_same(&bits(&field, Ask::Grid(&grid)), &bits(&field, Ask::Batch(&positions(&grid))), text);
        }
    }
}

#[test]
fn repaired_columns_and_copies_of_warped_generators_equal_their_batches() {
    let warp = ".at(x + 16 * perlin(64, seed: 1), y + 16 * perlin(64, seed: 2))";
    let texts = [
        // These generators have borders between their roundings at whole numbers, which the steps below hit.
        "hillshade(voronoi(8).edge) + outline(partition(16, depth: 20))".to_owned(),
        format!("r = voronoi(32, period: 128){warp}\nhillshade(r.edge + r.random) + outline(r)"),
        format!("hillshade(40 * simplex(50, 9){warp}) + hillshade(perlin(8, period: 32){warp})"),
        format!("hillshade(hillshade(9 * brownian(64, depth: 7){warp}))"),
        "hillshade(if(x > 9, sin(x), perlin(20) * y)) + dx(x, over: pixel) + dy(y, over: pixel)".to_owned(),
        "r = partition(40)\nhillshade(r.blend(r.random * sin(x + y), 20))".to_owned(),
        // With this width, the steps below also hit the borders between the roundings of a blend's probes.
        "r = voronoi(40)\nr.blend(r.site_x, 24) + hillshade(r.blend(r.random * x + r.site_y, 24))".to_owned(),
        // The sample in the middle of a block may have no cell, while others are near.
        "hillshade(voronoi(8).f1.at(x + if(perlin(9) > 0, 1e40, 0), y + perlin(7)))".to_owned(),
        "outline(partition(8, depth: 3).at(x + exp(400 * perlin(5)), y + exp(400 * perlin(5))))".to_owned(),
        // Far away, a rounding error is as long as a period.
        "hillshade(perlin(8, period: 32).at(1e17 + 40 * x + 9 * y, y))".to_owned(),
    ];
    for text in &texts {
        for (origin, first) in [(0.0, 0), (0.0, 300), (-1024.0, 1900), (1e9, 0)] {
            for step in [8.0 / 15.0, 0.1] {
                let grid = Grid::new(130, 70)
                    .with_origin([origin, -origin])
                    .with_offset(first, first)
                    .with_step(step);
                let (field, what) = (field(text), format!("`{text}` from {origin} + {first} x {step}"));
                assert_same(
                    &bits(&field, Ask::Grid(&grid)),
                    &bits(&field, Ask::Batch(&positions(&grid))),
                    &what,
                );
            }
        }
    }
}

#[test]
fn an_edge_is_looked_for_only_as_far_as_it_matters_and_keeps_its_bits() {
    let grid = Grid::new(90, 70).with_step(3.0);
    for depth in [0, 4] {
        for form in
            ["smoothstep(5, 23, E)", "min(E, 9.5)", "E < 12", "clamp((E - 30) / 0.7, -50, -9)", "min(E, -1)"]
        {
            let regions = format!("r = partition(150, depth: {depth})\n");
            // A second reader of the edge keeps the search from stopping early.
            let [capped, whole] = ["", " + if(t > 1, r.edge, -0)"]
                .map(|more| field(&format!("{regions}({}){more}", form.replace('E', "r.edge"))));
            assert_same(&bits(&capped, Ask::Grid(&grid)), &bits(&whole, Ask::Grid(&grid)), form);
        }
    }
}

#[test]
fn blends_that_share_their_weights_equal_each_alone() {
    let grid = Grid::new(90, 70).with_step(2.0);
    let blends = [
        "r.blend(r.random, 20)",
        "r.blend(r.random * x, 20)",
        "r.blend(r.site_x, 20)",
        "r.blend(r.site_x, 9)",
    ];
    let sampled = |expression: &str| samples::<f64>(&field(&format!("r = voronoi(50)\n{expression}")), &grid);
    let mut sums = vec![0.0; grid.len()];
    for blend in blends {
        sums.iter_mut().zip(sampled(blend)).for_each(|(sum, value)| *sum += value);
    }
    assert!(sampled(&blends.join(" + ")) == sums);
}

#[test]
fn a_long_loop_needs_no_memory_for_each_of_its_turns() {
    let (grid, mut out) = (Grid::new(64, 64).with_step(0.001), vec![0.0_f64; 64 * 64]);
    let field = field("fn f(v) = abs(v * x + y)\nrepeat(5000, x + y, f)").single_threaded();
    let memory = allocation_counter::measure(|| field.grid(&grid, &mut out).unwrap()).bytes_max;
    assert!(memory < 1 << 20, "{memory}");
    let (x, y) = (grid.x(63), grid.y(63));
    assert_eq!(out[64 * 64 - 1], (0..5000).fold(x + y, |v, _| (v * x + y).abs()));
}

#[test]
fn ramps_past_their_ends_and_opaque_colours_equal_their_single_points() {
    // Along x, whole blocks lie before the first stop, between the stops, and past the last.
    let grid = Grid::new(320, 40).with_origin([-130.0, 0.0]);
    for (stops, is_opaque) in
        [("(0, \"#f00\"), (50, \"#08f\")", true), ("(0, \"#f000\"), (50, \"#08f8\")", false)]
    {
        let field = field(&format!("ramp(x + perlin(9), ({stops}))"));
        let bytes: Vec<[u8; 4]> = field.grid_to_vec(&grid).unwrap();
        let floats: Vec<[f32; 4]> = field.grid_to_vec(&grid).unwrap();
        for (index, point) in positions(&grid).into_iter().enumerate().step_by(7) {
            assert_eq!(bytes[index], field.point::<[u8; 4]>(point).unwrap(), "{stops} at {point:?}");
            assert_eq!(floats[index], field.point::<[f32; 4]>(point).unwrap(), "{stops} at {point:?}");
        }
        let ends = if is_opaque {
            [[255, 0, 0, 255], [0, 136, 255, 255]]
        } else {
            [[255, 0, 0, 0], [0, 136, 255, 136]]
        };
        assert_eq!([bytes[0], bytes[319]], ends);
        assert_eq!(floats[0][3], if is_opaque { 1.0 } else { 0.0 });
    }
}
