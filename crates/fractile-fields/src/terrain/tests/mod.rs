mod statistics;
mod whole_grid;

use std::collections::HashSet;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use self::whole_grid::WholeGrid;
use super::kriging::Kriging;
use super::{Edges, Terrain, TerrainBuilder};
use crate::generator::Axes;
use crate::same_bits::{assert_all_paths_agree, assert_grid_agrees, at_every_level, odd_axis, render};
use crate::{Detail, Generator, Grid, Point, Points};

/// The three surfaces, and the profile.
fn every_scheme(size: f64) -> [TerrainBuilder; 4] {
    [
        Terrain::diamond_square(size),
        Terrain::midpoint(size).dims(2),
        Terrain::brownian(size),
        Terrain::midpoint(size),
    ]
}

/// Compares `side` points each way, from `skip` points inside the whole grid.
fn assert_matches(terrain: &Terrain, origin: [i64; 2], roots: i64, skip: usize, side: usize) {
    let whole = WholeGrid::new(terrain, origin, roots);
    let [left, bottom] = origin.map(|root| root as f64 * terrain.size + skip as f64);
    let grid = Grid::new(side, side).with_origin([left, bottom + (side - 1) as f64]);
    at_every_level(|level| {
        for (index, found) in render(terrain, &grid).into_iter().enumerate() {
            let (x, y) = (skip + index % side, skip + side - 1 - index / side);
            let expected = whole.get(x as i64, if terrain.is_profile { 0 } else { y as i64 }).unwrap();
            assert_eq!(
                found.to_bits(),
                expected.to_bits(),
                "{:?} {:?} at {x}, {y} on {level}",
                terrain.scheme,
                terrain.edges
            );
        }
    });
}

#[test]
fn finite_squares_equal_the_whole_grid() {
    let [diamond_square, surface, _, profile] = every_scheme(512.0);
    for builder in [diamond_square, surface, profile].map(|builder| builder.depth(9).seed(11)) {
        for (edges, corners) in [(Edges::Wrap, [0.25; 4]), (Edges::Clamp, [-0.0, 2.0, -3.0, 0.5])] {
            assert_matches(&builder.clone().edges(edges).build().unwrap(), [0, 0], 1, 0, 513);
            assert_matches(
                &builder.clone().edges(edges).corners(&corners).build().unwrap(),
                [0, 0],
                1,
                0,
                513,
            );
        }
    }
}

#[test]
fn endless_and_periodic_terrains_equal_the_whole_grid() {
    for builder in &every_scheme(32.0).map(|builder| builder.depth(5).seed(u64::MAX))[..3] {
        for origin in [[-10, -8], [(1 << 28) - 9, -(1 << 40)]] {
            assert_matches(&builder.clone().build().unwrap(), origin, 22, 6 * 32, 300);
        }
        for roots in [1, 3] {
            assert_matches(
                &builder.clone().period(32.0 * roots as f64).build().unwrap(),
                [0, 0],
                roots,
                0,
                32 * roots as usize + 1,
            );
        }
    }
}

#[test]
fn offsets_shrink_by_the_hurst_exponent() {
    let profile = render(&Terrain::midpoint(8.0).depth(3).hurst(0.6).build().unwrap(), &Grid::new(80_001, 1));
    for (level, half) in [(1, 4), (2, 2), (3, 1)] {
        let offsets = (half..80_000)
            .step_by(2 * half)
            .map(|at| profile[at] - (profile[at - half] + profile[at + half]) / 2.0);
        let greatest = f64::from(offsets.fold(0.0, f32::max)) / libm::exp2(-0.6 * f64::from(level));
        assert!((0.998..1.00001).contains(&greatest), "level {level}: {greatest}");
    }
}

/// The error of a prediction has the variance `-Σ a_i a_j γ(i, j)`, where the predicted point has
/// the weight -1.
#[test]
fn kriging_weights_have_the_least_variance() {
    for hurst in [0.01, 0.3, 0.5, 0.8, 0.99] {
        let variance = |weights: [f64; 3]| {
            let known = (0..16).map(|index| [index % 4, index / 4].map(|at| f64::from(at) - 1.5));
            let known = known.map(|at| (at, weights[at.iter().filter(|at| at.abs() > 1.0).count()]));
            let points: Vec<_> = known.chain([([0.0; 2], -1.0)]).collect();
            let pairs = points.iter().flat_map(|a| points.iter().map(move |b| (a, b)));
            -pairs
                .map(|((p, a), (q, b))| {
                    a * b * libm::pow(libm::hypot(p[0] - q[0], p[1] - q[1]), 2.0 * hurst) / 2.0
                })
                .sum::<f64>()
        };
        let Kriging { weights: [inner, side, corner], deviation } = Kriging::new(hurst);
        assert!((4.0 * inner + 8.0 * side + 4.0 * corner - 1.0).abs() < 1e-12);
        assert!((variance([inner, side, corner]) - deviation * deviation).abs() < 1e-12);
        for (a, b) in [(1e-4, 0.0), (-1e-4, 0.0), (0.0, 1e-4), (0.0, -1e-4)] {
            assert!(variance([inner - 2.0 * a - b, side + a, corner + b]) > deviation * deviation);
        }
    }
}

#[test]
fn every_path_gives_the_same_bits() {
    for (index, builder) in every_scheme(100.0).into_iter().enumerate() {
        let builder = builder.depth(7);
        let mut builders = vec![builder.clone(), builder.clone().depth(Detail::Auto).period([300.0, 0.0])];
        if index != 2 {
            builders.push(builder.clone().edges(Edges::Clamp).corners(&[1.0, 2.0, 3.0, 4.0]));
            builders.push(builder.edges(Edges::Wrap));
        }
        for builder in builders {
            let (terrain, what) = (builder.clone().build().unwrap(), format!("{builder:?}"));
            for (columns, rows) in [(1, 1), (3, 5), (17, 2), (500, 3), (2, 400)] {
                assert_grid_agrees(
                    &terrain,
                    &Grid::new(columns, rows).with_step(0.57).with_offset(-9, -30),
                    &what,
                );
            }
            // Finer than the lattice; on it; on a coarser one; and off it, one to many levels coarser.
            for step in [0.1, 100.0 / 128.0, 100.0 / 16.0, 3.0, 9.0, 17.0, 40.0, 333.0, 1e7] {
                assert_grid_agrees(&terrain, &Grid::new(35, 19).with_step(step).with_offset(-3, -11), &what);
            }
            assert_grid_agrees(&terrain, &Grid::new(20, 20).with_origin([-1e12, 1e9]), &what);
            let (x, y) = (odd_axis(30, 50.0), odd_axis(20, -30.0));
            assert_all_paths_agree(&terrain, Axes { x: &x, y: &y, z: f64::NAN, t: 0.0, pixel: 2.0 }, &what);
        }
    }
}

#[test]
fn warped_and_scattered_batches_equal_single_points() {
    let mut rng = SmallRng::seed_from_u64(3);
    for (builder, depth) in every_scheme(64.0).into_iter().zip([30, 0, 8, 12]) {
        let terrain = builder.depth(depth).build().unwrap();
        for (step, jitter) in [(0.3, 2.0), (5.0, 9.0), (0.0, 1e4), (0.0, 1e20)] {
            let mut warp = |at: usize| at as f64 * step + rng.random_range(-jitter..jitter);
            let (x, y): (Vec<_>, Vec<_>) =
                (0..5000).map(|index| (warp(index % 70), warp(index / 70))).unzip();
            let mut heights = vec![0.0; x.len()];
            terrain.batch(Points::new(&x, &y), &mut heights).unwrap();
            assert!((0..x.len()).all(|at| heights[at].to_bits() == terrain.point([x[at], y[at]]).to_bits()));
        }
    }
}

#[test]
fn heights_between_lattice_points_are_bilinear_near_and_far() {
    for (builder, origin) in every_scheme(8.0).into_iter().zip([0.0, 1e9, -1e12, 1e6]) {
        let terrain = builder.depth(3).build().unwrap();
        let at = |x: f64, y: f64| f64::from(terrain.point([origin + x, origin + y]));
        let expected = 0.75 * (0.875 * at(2.0, 5.0) + 0.125 * at(3.0, 5.0))
            + 0.25 * (0.875 * at(2.0, 6.0) + 0.125 * at(3.0, 6.0));
        assert!((at(2.125, 5.25) - expected).abs() < 1e-6 && at(2.0, 5.0) != at(3.0, 5.0));
    }
}

#[test]
fn depth_adds_detail_and_moves_no_coarse_point() {
    // This size is no binary fraction, so samples meet the lattice only up to rounding.
    let coarse = Grid::new(129, 129).with_step(0.3 / 128.0).with_offset(-700, 90);
    for builder in every_scheme(0.3) {
        let heights = render(&builder.clone().depth(7).build().unwrap(), &coarse);
        for depth in [Detail::Fixed(16), Detail::Auto] {
            assert_eq!(heights, render(&builder.clone().depth(depth).build().unwrap(), &coarse));
        }
        let fine = Grid::new(1025, 1025).with_step(0.3 / 1024.0).with_offset(-5600, 720);
        let fine = render(&builder.clone().build().unwrap(), &fine);
        assert!(
            heights
                .iter()
                .enumerate()
                .all(|(at, &height)| height == fine[at / 129 * 8 * 1025 + at % 129 * 8])
        );

        let [auto, three, most] =
            [Detail::Auto, 3.into(), 30.into()].map(|depth| builder.clone().depth(depth).build().unwrap());
        let point = Point::new(0.123, 0.456);
        assert_eq!(auto.point(point.pixel(0.07)), three.point(point));
        assert_eq!(auto.point(point), most.point(point));
    }
}

#[test]
fn finite_squares_and_periods_continue_as_they_say() {
    let square = Terrain::diamond_square(100.0).depth(6);
    let clamped = square.clone().edges(Edges::Clamp).corners(&[1.0, 2.0, 3.0, 4.0]).build().unwrap();
    assert_eq!(
        [[0.0, 0.0], [100.0, -5.0], [-1e300, 100.0], [1e9, 1e9]].map(|at| clamped.point(at)),
        [1.0, 2.0, 3.0, 4.0]
    );
    assert_eq!(clamped.point([-7.0, 33.3]), clamped.point([0.0, 33.3]));
    assert!(clamped.point([f64::INFINITY, 0.0]).is_nan());

    let tile = Grid::new(50, 50).with_origin([-5.0, 5.0]).with_step(0.25);
    for builder in every_scheme(100.0 / 3.0)
        .map(|builder| builder.period(100.0))
        .into_iter()
        .chain([square.edges(Edges::Wrap)])
    {
        let terrain = builder.build().unwrap();
        assert_eq!(render(&terrain, &tile), render(&terrain, &tile.with_origin([95.0, 5.0 - 1e8])));
    }
}

#[test]
fn heights_stay_in_range_and_use_much_of_it() {
    for (builder, hurst) in
        every_scheme(16.0).iter().flat_map(|builder| [0.05, 0.7, 0.99].map(|hurst| (builder, hurst)))
    {
        let terrain = builder.clone().depth(4).hurst(hurst).build().unwrap();
        let heights = render(&terrain, &Grid::new(4000, 250));
        let (greatest, (low, high)) =
            (f64::from(heights.iter().fold(0.0, |most, height| height.abs().max(most))), terrain.range());
        assert!(
            low == -high && (0.45 * high..=high).contains(&greatest),
            "{builder:?} {hurst}: {greatest} of {high}"
        );
    }
    let (low, high) = Terrain::midpoint(1.0)
        .depth(1)
        .hurst(1.0)
        .edges(Edges::Clamp)
        .corners(&[10.0, 20.0])
        .build()
        .unwrap()
        .range();
    assert!((9.499..=9.5).contains(&low) && (20.5..20.501).contains(&high));
}

#[test]
fn brownian_is_held_to_its_limit_on_every_path() {
    let mut terrain = Terrain::brownian(8.0).depth(3).build().unwrap();
    // True heights reach the limit too seldom to be found, so raise level 0.
    terrain.levels[0].amplitudes[0] *= 5.0;
    for step in [1.0, 0.7, 50.5] {
        let grid = Grid::new(60, 40).with_step(step);
        let heights = render(&terrain, &grid);
        assert!(
            heights.contains(&4.0)
                && heights.contains(&-4.0)
                && heights.iter().all(|height| height.abs() <= 4.0)
        );
        assert_grid_agrees(&terrain, &grid, "raised");
    }
}

#[test]
fn seeds_differ_and_only_positions_without_a_cell_are_nan() {
    for builder in every_scheme(1.0) {
        let image = |seed| render(&builder.clone().seed(seed).build().unwrap(), &Grid::new(3, 1));
        let distinct: HashSet<Vec<u32>> =
            (0..1000).map(|seed| image(seed).into_iter().map(f32::to_bits).collect()).collect();
        assert_eq!(distinct.len(), 1000);
        let terrain = builder.build().unwrap();
        assert!([1.7e12, 2147483648.0, -4.5e15].iter().all(|&x| terrain.point([x, 0.0]).is_finite()));
        assert!([4.6e15, -1e300, f64::INFINITY, f64::NAN].iter().all(|&x| terrain.point([x, 0.0]).is_nan()));
        assert_eq!(terrain.point([0.0, f64::NAN]).is_nan(), !terrain.is_profile);
    }
}

#[test]
fn bad_arguments_are_named() {
    let (square, brownian) = (|| Terrain::diamond_square(8.0), || Terrain::brownian(8.0));
    for (builder, message) in [
        (Terrain::midpoint(-1.0), "`size` must be from"),
        (Terrain::midpoint(1.0).dims(3), "`dims` must be 1 or 2, not 3"),
        (square().dims(1), "`dims` must be 2, not 1"),
        (square().depth(31), "`depth` must be from 0 to 30, not 31"),
        (brownian().hurst(1.0), "`hurst` must be from 0.01 to 0.99, not 1"),
        (brownian().edges(Edges::Wrap), "`edges` must be endless"),
        (brownian().period(12.0), "`period` must be a whole multiple"),
        (square().edges(Edges::Clamp).period(8.0), "`period` needs endless"),
        (square().corners(&[0.0; 4]), "`corners` needs `edges`"),
        (square().edges(Edges::Clamp).corners(&[0.0; 2]), "`corners` must be four heights"),
        (square().edges(Edges::Clamp).corners(&[f64::NAN; 4]), "`corners` must be from"),
        (square().edges(Edges::Wrap).corners(&[0.0, 0.0, 0.0, 1.0]), "`corners` must be equal"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
