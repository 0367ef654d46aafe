//! What makes small requests quick: a lone generator skips the evaluator, and scratch memory is kept.

use fractile::{Field, Grid, Points, Sample};

use crate::support::*;

const LONE: [&str; 11] = [
    "perlin(20)",
    "simplex(20, 4, style: \"ridged\")",
    "value(20, dims: 3)",
    "perlin(20, 3, period: 40)",
    "brownian(64, depth: 5)",
    "voronoi(32).f1",
    "voronoi(32).random",
    "voronoi(9).random",
    "voronoi(sites: scatter(9, (0, 0, 50, 50))).random",
    "voronoi(9.1, dims: 3, metric: \"manhattan\").f1",
    "voronoi(sites: scatter(9, (0, 0, 50, 50))).f1",
];

/// As a grid, as a batch and as points.
fn three_ways<T: Sample + Into<f64>>(field: &Field, grid: &Grid) -> [Vec<u64>; 3] {
    let points = positions(grid);
    let (x, y): (Vec<f64>, Vec<f64>) = points.iter().map(|point| (point.x, point.y)).unzip();
    let (mut on_grid, mut in_batch) = (vec![T::default(); grid.len()], vec![T::default(); grid.len()]);
    field.grid(grid, &mut on_grid).unwrap();
    field.batch(Points::new(&x, &y), &mut in_batch).unwrap();
    let singly = points.iter().map(|&point| field.point(point).unwrap()).collect();
    [on_grid, in_batch, singly]
        .map(|samples| samples.into_iter().map(|sample| sample.into().to_bits()).collect())
}

#[test]
fn a_lone_generator_gives_the_evaluators_bits() {
    for text in LONE {
        let (lone, evaluated) = (field(text), field(&format!("if(t > 5, 0, {text})")));
        let near = Grid::new(83, 70).with_offset(-30, -9).with_step(0.6);
        for grid in
            [near, Grid::new(5, 3).with_origin([1e13, -7.0]), Grid::new(3, 2).with_origin([f64::NAN, 0.0])]
        {
            assert!(three_ways::<f32>(&lone, &grid) == three_ways::<f32>(&evaluated, &grid), "f32 of {text}");
            assert!(three_ways::<f64>(&lone, &grid) == three_ways::<f64>(&evaluated, &grid), "f64 of {text}");
        }
    }
}

#[test]
fn a_wide_grid_is_the_same_wherever_its_buffer_starts() {
    let grid = Grid::new(272, 19).with_offset(-30, -9);
    for text in ["voronoi(32).f1", "voronoi(32).random"] {
        let expected: Vec<f32> = batch(&field(text), &positions(&grid));
        for start in 0..16 {
            let mut buffer = vec![f32::NAN; start + grid.len()];
            field(text).grid(&grid, &mut buffer[start..]).unwrap();
            assert!(buffer[start..] == expected, "{text} from {start}");
        }
    }
}

#[test]
fn chunks_and_points_allocate_nothing_once_warm() {
    for text in [
        "perlin(128)",
        "perlin(128, 6)",
        "simplex(128, 6)",
        "value(9, dims: 3)",
        "9 * simplex(50).at(x + perlin(9), y)",
    ] {
        let (field, mut out) = (field(text), [0.0_f32; 32 * 32]);
        let mut visit = |chunk: i64| {
            field.grid(&Grid::new(32, 32).with_offset(32 * chunk, -32 * chunk), &mut out).unwrap();
            field.point::<f32>([chunk as f64, 0.5]).unwrap();
        };
        visit(0);
        assert_eq!(allocation_counter::measure(|| (1..40).for_each(visit)).count_total, 0, "{text}");
    }
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
}
