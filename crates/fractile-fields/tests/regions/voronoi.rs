//! Voronoi cells on the endless lattice.

use std::collections::HashSet;

use fractile_fields::engine::{Axes, Context, RegionKernel, RegionPlanes, Samples, Values};
use fractile_fields::{Generator, Grid, Metric, NO_REGION, Partition, Point, Points, Site, Voronoi};

use crate::support::{
    METRICS, at_every_level, brute_force, by_every_path, cloud, distance, length, on_grid, points_of,
};

/// The site of a unit cell: a point in it is nearest to that site, or to one that lies elsewhere.
fn site_of_cell(cells: &Voronoi, cell: [f64; 3], t: f64) -> Site {
    let steps = (2..40).flat_map(|side| (0..side * side * side).map(move |index| (side, index)));
    let mut sites = steps.filter_map(|(side, index)| {
        let step = |place: i32| (f64::from(index / place % side) + 0.5) / f64::from(side);
        cells
            .site(Point::from([cell[0] + step(1), cell[1] + step(side), cell[2] + step(side * side)]).time(t))
    });
    sites.find(|site| [site.x, site.y, site.z].map(f64::floor) == cell).unwrap()
}

/// The sites of the unit cells within `radius` of those around `center`.
fn sites_around(cells: &Voronoi, dims: u32, center: [f64; 3], radius: i32, t: f64) -> Vec<Site> {
    let span = |axis: usize| (-radius..=radius).map(move |step| center[axis].floor() + f64::from(step));
    let heights: Vec<f64> = if dims == 3 { span(2).collect() } else { vec![0.0] };
    let corners =
        heights.into_iter().flat_map(|z| span(1).flat_map(move |y| span(0).map(move |x| [x, y, z])));
    corners.map(|corner| site_of_cell(cells, corner, t)).collect()
}

fn check_against_brute_force(cells: &Voronoi, metric: Metric, sites: &[Site], grid: &Grid) {
    let positions: Vec<[f64; 3]> = sites.iter().map(|site| [site.x, site.y, site.z]).collect();
    let (ids, distances) = (
        by_every_path(cells, grid),
        [cells.f1(), cells.f2(), cells.edge()].map(|member| by_every_path(&member, grid)),
    );
    for (index, &id) in ids.iter().enumerate() {
        let point = grid.point(index % grid.size[0], index / grid.size[0], 0);
        let (owner, expected) = brute_force(metric, &positions, [point.x, point.y, point.z]);
        assert!(id == sites[owner].id || expected[1] - expected[0] < 1e-6, "{metric:?} at {point:?}");
        for (found, expected) in distances.iter().zip(expected) {
            assert!(
                (found[index] - expected).abs() < 2e-6,
                "{metric:?} at {point:?}: {} for {expected}",
                found[index]
            );
        }
    }
}

#[test]
fn every_member_equals_brute_force() {
    for (dims, jitter, drift, period) in
        [(2, 1.0, 0.0, 0.0), (3, 1.0, 0.0, 0.0), (2, 0.6, 0.7, 1.0), (3, 0.3, 1.0, 3.0), (2, 0.0, 0.0, 0.0)]
    {
        for metric in METRICS {
            let builder = Voronoi::builder(1.0).seed(3).dims(dims).jitter(jitter).drift(drift).period(period);
            let (cells, center) =
                (builder.metric(metric).build().unwrap(), [-1e6, 0.0, if dims == 3 { -0.3 } else { 0.0 }]);
            let sites = sites_around(&cells, dims, center, 7, 0.4);
            for (columns, rows, span) in [(67, 35, 5.9), (9, 9, 6.1), (20, 20, 0.01)] {
                check_against_brute_force(
                    &cells,
                    metric,
                    &sites,
                    &Grid::new(columns, rows).centered(center, span).with_time(0.4),
                );
            }
        }
    }
}

/// Random samples seldom have an owner outside the 3x3 cells around them, so this hunts for such
/// samples along the walls of cells, where they lie.
#[test]
fn a_site_two_cells_away_is_found() {
    for (dims, metric) in [(2, Metric::Euclidean), (2, Metric::Manhattan), (3, Metric::Manhattan)] {
        let cells = Voronoi::builder(1.0).dims(dims).metric(metric).build().unwrap();
        let walls = Grid::new(600, 600).with_origin([1e-4, 1e-4, if dims == 3 { 1e-4 } else { 0.0 }]);
        let far = on_grid(&cells.f1(), &walls).into_iter().enumerate().filter(|&(_, f1)| f1 > 1.0);
        let far = far.map(|(index, _)| walls.point(index % 600, index / 600, 0));
        let two_away = |point: &Point| cells.site(*point).is_some_and(|site| site.x < point.x.floor() - 1.0);
        let points: Vec<Point> = far.filter(two_away).take(3).collect();
        assert_eq!(points.len(), 3, "{metric:?} in {dims}D");
        for point in points {
            let sites = sites_around(&cells, dims, [point.x, point.y, point.z], 4, 0.0);
            check_against_brute_force(
                &cells,
                metric,
                &sites,
                &Grid::new(17, 17).with_origin(point).with_step(0.01),
            );
        }
    }
}

#[test]
fn a_tie_goes_to_the_southmost_then_westmost_cell() {
    let squares = Voronoi::builder(2.0).jitter(0.0).build().unwrap();
    let ids = by_every_path(&squares, &Grid::new(20, 20).with_step(0.25));
    assert_eq!(ids[0], squares.point([-1.0, -1.0]));
    assert_eq!(ids[4], squares.point([1.0, -1.0]));
}

/// A grid rules out sites that are behind another all over a patch, which a batch never does. On a
/// nearly regular lattice, whole edges of patches lie within rounding of a border.
#[test]
fn a_site_that_only_just_wins_is_not_ruled_out() {
    for (jitter, dims, metric) in
        [(0.0, 2, METRICS[0]), (1e-6, 2, METRICS[0]), (1e-6, 3, METRICS[0]), (1e-6, 2, METRICS[1])]
    {
        let cells = Voronoi::builder(32.0).jitter(jitter).dims(dims).metric(metric).build().unwrap();
        for (origin, step) in [(0.0, 1.0), (1.0, 1.0), (4e-6, 2.0), (-3e-5, 1e-6)] {
            let grid = Grid::new(97, 97).with_origin([origin, -origin]).with_step(step);
            by_every_path(&cells, &grid);
            by_every_path(&cells.f1(), &grid);
        }
    }
}

#[test]
fn depth_0_of_a_partition_is_the_voronoi_diagram() {
    let (cells, regions) = (
        Voronoi::builder(9.0).seed(5).build().unwrap(),
        Partition::builder(9.0).seed(5).depth(0).build().unwrap(),
    );
    let grid = Grid::new(70, 70).with_offset(-30, -30);
    assert_eq!(on_grid(&cells.owners(), &grid), on_grid(&regions.owners(), &grid));
}

#[test]
fn drifting_sites_circle_in_their_cells_and_the_texture_tiles_and_loops() {
    let cells = Voronoi::builder(8.0).drift(0.5).period(32.0).build().unwrap();
    let sites =
        |t| cells.sites([0.0, 0.0, 32.0, 32.0], t).unwrap().map(|site| [site.x, site.y]).collect::<Vec<_>>();
    let [start, quarter, half] = [0.0, 0.25, 0.5].map(sites);
    assert_eq!((start.len(), &start), (16, &sites(-3.0)));
    for index in 0..16 {
        assert!((distance(start[index], half[index]) - 4.0).abs() < 1e-3);
        assert!((distance(start[index], quarter[index]) - 8f64.sqrt()).abs() < 1e-3);
    }
    let grid = Grid::new(40, 40).with_step(0.75).with_time(0.125);
    assert_eq!(
        on_grid(&cells.edge(), &grid),
        on_grid(&cells.edge(), &grid.with_origin([-64.0, 3200.0]).with_time(7.125))
    );
}

#[test]
fn each_point_can_have_its_own_time() {
    let cells = Voronoi::builder(1.0).drift(1.0).build().unwrap();
    let (x, mut times): (Vec<f64>, Vec<f64>) = cloud(50, [0.0; 2], 9.0).iter().map(|&[x, t]| (x, t)).unzip();
    times[20] = f64::NAN;
    let (mut points, mut site_x) = (Points::new(&x, &x), [0.0; 50]);
    points.t = Values::Each(&times);
    cells.members(
        Samples::Points(points),
        RegionPlanes { site_x: Some(&mut site_x), ..RegionPlanes::default() },
        &Context::default(),
    );
    for (index, found) in site_x.into_iter().enumerate() {
        assert_eq!(cells.site(points.get(index)).map_or(f64::NAN, |site| site.x).to_bits(), found.to_bits());
    }
    assert!(site_x[20].is_nan());
}

#[test]
fn distances_stay_smooth_far_from_the_origin() {
    for (metric, far) in METRICS.into_iter().zip([1e6, 1e9, -1e12]) {
        let cells = Voronoi::builder(1.0).metric(metric).build().unwrap();
        for member in [cells.f1(), cells.f2(), cells.edge()] {
            let row =
                by_every_path(&member, &Grid::new(256, 1).with_origin([far, far]).with_step(1.0 / 64.0));
            assert!(
                row.windows(2)
                    .all(|pair| (pair[0] - pair[1]).abs() <= length(metric, [1.0 / 64.0, 0.0, 0.0]) + 1e-6)
            );
            assert!(row.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len() > 64);
        }
    }
}

#[test]
fn odd_positions_have_no_region_and_odd_settings_are_refused() {
    let cells = Voronoi::builder(1.0).dims(3).period([4.0, 0.0, 0.0]).build().unwrap();
    for odd in [f64::NAN, f64::NEG_INFINITY, 1e300, 2f64.powi(62)] {
        for origin in [[odd, 0.0, 0.0], [0.0, odd, 0.0], [0.0, 0.0, odd]] {
            let grid = Grid::new(3, 2).with_origin(origin);
            assert_eq!(by_every_path(&cells, &grid), [NO_REGION; 6]);
            assert!(
                by_every_path(&cells.edge(), &grid).iter().all(|edge| edge.to_bits() == f64::NAN.to_bits())
            );
        }
    }
    assert!((0..1 << 53).contains(&cells.point([-4e18, 4e18, -4e18])));
    let builder = || Voronoi::builder(1.0);
    assert!(
        [builder().dims(4), builder().jitter(1.1), builder().drift(-0.1), builder().period(1.5)]
            .map(|bad| bad.build())
            .iter()
            .all(Result::is_err)
    );
}

#[test]
fn a_thousand_seeds_give_a_thousand_pictures() {
    let picture = |seed| on_grid(&Voronoi::builder(1.0).seed(seed).build().unwrap().f1(), &Grid::new(2, 2));
    let seeds = (0..999).chain([u64::MAX]);
    assert_eq!(
        seeds
            .map(|seed| picture(seed).iter().map(|f1| f1.to_bits()).collect())
            .collect::<HashSet<Vec<u64>>>()
            .len(),
        1000
    );
}

#[test]
fn f1_as_singles_is_f1_rounded() {
    // A cell of 32 has a unit that f32 holds, and one of 0.1 does not.
    for (size, dims, metric) in
        [(32.0, 2, METRICS[0]), (0.1, 2, METRICS[0]), (25.0, 3, METRICS[0]), (32.0, 2, METRICS[1])]
    {
        let cells = Voronoi::builder(size).dims(dims).metric(metric).build().unwrap();
        let singles = cells.f1_singles().unwrap();
        for samples_in_a_cell in [40.0, 9.0, 0.7] {
            let grid = Grid::new(147, 75).with_offset(-60, -20).with_step(size / samples_in_a_cell);
            let expected: Vec<f32> =
                by_every_path(&cells.f1(), &grid).into_iter().map(|f1| f1 as f32).collect();
            by_every_path(&cells, &grid);
            let (x, y): (Vec<f64>, Vec<f64>) = points_of(&grid).iter().map(|&[x, y]| (x, y)).unzip();
            at_every_level(|| {
                let (mut block, mut batch) = (vec![0.0; grid.len()], vec![0.0; grid.len()]);
                Axes::for_each_block(&grid, |axes, _| singles.block(axes, &mut block, grid.size[0]));
                singles.scattered(Points::new(&x, &y), &mut batch);
                assert!(block == expected && batch == expected, "{cells:?} on {grid:?}");
            });
        }
        assert_eq!(singles.one([f64::NAN, 0.0].into()).to_bits(), f32::NAN.to_bits());
    }
}
