//! The fractal partition on the endless lattice.

use std::collections::{HashMap, HashSet};

use fractile_fields::engine::{Axes, Kernel};
use fractile_fields::{Detail, Generator, Grid, NO_REGION, Partition};

use crate::reference::Reference;
use crate::support::{at_every_level, cloud, distance, in_batch, list, on_grid, points_of, straddle, towns};

const SIZE: f64 = 64.0;

fn partition(depth: u32) -> Partition {
    Partition::builder(SIZE).seed(7).depth(depth).build().unwrap()
}

/// Holds the grid, batch, point and adaptive paths to the reference.
fn check(grid: &Grid, depth: u32, level: u32, period: Option<i64>) {
    let builder = Partition::builder(SIZE).seed(7).depth(depth).period(period.unwrap_or(0) as f64 * SIZE);
    let (regions, reference) =
        (builder.build().unwrap().level(level).unwrap(), Reference::new(SIZE, 7, period));
    let points = points_of(grid);
    let expected: Vec<i64> = points.iter().map(|&point| reference.id(point, depth, level)).collect();
    let case = format!("{grid:?}, depth {depth}, level {level}, period {period:?}");
    at_every_level(|| {
        assert!(on_grid(&regions, grid) == expected, "grid: {case}");
        assert!(in_batch(&regions, &points) == expected, "batch: {case}");
    });
    for (&point, &id) in points.iter().zip(&expected) {
        let adaptive = regions.adaptive(point, depth).unwrap();
        assert_eq!(adaptive.map_or(NO_REGION, |found| found.site.id), id, "adaptive at {point:?}: {case}");
    }
    assert!(
        points.iter().zip(&expected).step_by(97).all(|(&point, &id)| regions.point(point) == id),
        "{case}"
    );
}

#[test]
fn every_path_equals_the_reference_on_a_million_points() {
    for origin in [[-250.0, 250.0], [1e9, -1e9], [-1e12, 3e12], [SIZE * 2f64.powi(26) - 200.0, 0.5]] {
        check(&Grid::new(500, 500).with_origin(origin).with_step(0.97), 6, 0, None);
    }
}

#[test]
fn any_step_level_and_period_equals_the_reference() {
    for step in [1e-3, 0.11, 1.0, 7.3, 500.0, 1e17] {
        for (depth, level, period) in
            [(0, 0, None), (1, 1, None), (9, 2, None), (5, 0, Some(1)), (6, 1, Some(3))]
        {
            check(&Grid::new(66, 37).with_offset(-40, -9).with_step(step), depth, level, period);
        }
    }
    for (columns, rows) in [(1, 1), (3, 5), (17, 2), (1, 300), (700, 1)] {
        check(&Grid::new(columns, rows).with_offset(-5, -7).with_step(0.37), 7, 1, None);
    }
}

#[test]
fn a_border_can_be_magnified_a_trillion_times() {
    let (regions, finest) = (partition(40), SIZE / 2f64.powi(40));
    let [border, _] = straddle(|point| regions.point(point), [-90.0, 5.0], [90.0, 9.0], finest);
    for step in [finest / 3.0, finest * 1e3, 1.0] {
        let grid = Grid::new(48, 48).centered(border, 48.0 * step);
        assert!(on_grid(&regions, &grid).iter().collect::<HashSet<_>>().len() > 1);
        check(&grid, 40, 0, None);
    }
    check(&Grid::new(32, 32).with_origin([-3e8, 2e8]).with_step(3e6), 40, 37, Some(2));
}

#[test]
fn scattered_points_and_odd_axes_equal_the_reference() {
    let (regions, reference) = (partition(8), Reference::new(SIZE, 7, None));
    let odd = [f64::NAN, f64::INFINITY, 1e300, -1e300, 1.7e12, 2f64.powi(31), -0.0, 2f64.powi(60) - 128.0];
    for (spread, extra) in [(30.0, &odd[..0]), (1e15, &odd[..0]), (30.0, &odd[..]), (30.0, &odd[4..])] {
        let (mut x, mut y): (Vec<f64>, Vec<f64>) =
            cloud(50, [0.0; 2], spread).iter().map(|&[x, y]| (x, y)).unzip();
        x.extend(extra);
        y.extend(extra.iter().map(|odd| -odd));
        let points: Vec<[f64; 2]> = y.iter().flat_map(|&y| x.iter().map(move |&x| [x, y])).collect();
        let expected: Vec<i64> = points.iter().map(|&point| reference.id(point, 8, 0)).collect();
        let stride = x.len() + 3;
        let mut block = vec![-7; stride * y.len()];
        regions.block(Axes { x: &x, y: &y, z: 0.0, t: 0.0, pixel: 1.0 }, &mut block, stride);
        for (row, expected) in block.chunks(stride).zip(expected.chunks(x.len())) {
            assert_eq!(row, [expected, &[-7; 3]].concat());
        }
        assert_eq!(in_batch(&regions, &points), expected);
    }
}

#[test]
fn a_certain_answer_holds_at_every_greater_depth() {
    let (regions, deepest) = (partition(3), partition(40));
    let points = cloud(3000, [0.0; 2], 500.0);
    let found = points.iter().map(|&point| (point, regions.adaptive(point, 7).unwrap().unwrap()));
    let certain: Vec<_> = found.filter(|(_, found)| found.certain).collect();
    assert!((1500..3000).contains(&certain.len()), "{}", certain.len());
    assert!(certain.iter().all(|&(point, found)| deepest.site(point) == Some(found.site)));
    assert!(certain.iter().any(|(_, found)| found.depth < 5));
}

#[test]
fn the_border_has_the_published_dimension() {
    let crossings = |depth: u32| {
        let side = 12 << depth;
        let ids = on_grid(&partition(depth), &Grid::new(side, side).with_step(SIZE / f64::from(1 << depth)));
        ids.chunks(side).map(|row| row.windows(2).filter(|pair| pair[0] != pair[1]).count()).sum::<usize>()
            as f64
    };
    let dimension = (crossings(8) / crossings(4)).log2() / 4.0;
    assert!((dimension - 1.225).abs() < 0.03, "{dimension}");
}

#[test]
fn levels_nest_and_a_parent_is_the_nearest_site_above() {
    let regions = partition(7);
    let levels = [0, 1, 2, 3].map(|level| regions.level(level).unwrap());
    for point in cloud(500, [-1e6, 0.0], 300.0) {
        let sites = levels.each_ref().map(|level| level.site(point).unwrap());
        assert!(sites.windows(2).all(|pair| regions.parent(&pair[1]) == Some(pair[0])));
        assert_eq!((regions.parent(&sites[0]), regions.root(&sites[3])), (None, sites[0]));
        let (x, y) = (sites[2].x, sites[2].y);
        let near = regions.sites(1, [x - 70.0, y - 70.0, x + 70.0, y + 70.0], 0.0).unwrap();
        let nearest =
            near.min_by(|a, b| distance([a.x, a.y], [x, y]).total_cmp(&distance([b.x, b.y], [x, y])));
        assert_eq!(nearest, Some(sites[1]));
    }
}

#[test]
fn a_box_lists_each_site_once() {
    let regions = partition(4);
    let list = |layer, bounds| regions.sites(layer, bounds, 0.0).unwrap().collect::<Vec<_>>();
    let sites = list(2, [-160.0, -80.0, 160.0, 80.0]);
    assert_eq!(sites.iter().map(|site| site.id).collect::<HashSet<_>>().len(), 200);
    assert_eq!(
        list(2, [-160.0, -80.0, sites[7].x, 80.0]).len() + list(2, [sites[7].x, -80.0, 160.0, 80.0]).len(),
        200
    );
    assert!(sites.iter().all(|site| (0..1 << 53).contains(&site.id) && (0.0..1.0).contains(&site.random)));
    assert_ne!(list(0, [0.0, 0.0, 64.0, 64.0])[0].random, list(1, [0.0, 0.0, 32.0, 32.0])[0].random);
    for bad in [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, f64::NAN, 1.0], [-1e9, -1e9, 1e9, 1e9], [1e300; 4]] {
        assert!(regions.sites(0, bad, 0.0).is_err_and(|error| error.to_string().starts_with("`bounds`")));
    }
}

#[test]
fn a_period_repeats_the_region_and_moves_its_site() {
    for (size, period) in [(32.0, 32.0), (100.0 / 3.0, 100.0)] {
        let regions = Partition::builder(size).period([period, 0.0]).build().unwrap().level(1).unwrap();
        let mut randoms = HashMap::new();
        for [x, y] in points_of(&Grid::new(40, 10).with_offset(-20, 0).with_step(3.25)) {
            let [here, there] = [x, x - 5.0 * period].map(|x| regions.site([x, y]).unwrap());
            assert_eq!((here.id, here.random, here.y), (there.id, there.random, there.y));
            assert!((here.x - there.x - 5.0 * period).abs() < 1e-9 && (here.x - x).abs() < 1.5 * size);
            assert_eq!(*randoms.entry(here.id).or_insert(here.random), here.random);
        }
    }
}

#[test]
fn automatic_depth_stops_at_the_first_cell_within_a_pixel() {
    let auto = Partition::builder(SIZE).seed(7).depth(Detail::Auto).build().unwrap();
    for (step, level, depth) in [(1.0, 0, 6), (0.99, 0, 7), (100.0, 0, 0), (20.0, 4, 4)] {
        let grid = Grid::new(90, 90).with_step(step);
        let [auto, fixed] =
            [&auto, &partition(depth)].map(|regions| on_grid(&regions.level(level).unwrap(), &grid));
        assert!(auto == fixed, "step {step}");
    }
}

#[test]
fn bad_settings_are_refused() {
    assert!(Partition::builder(0.0).build().is_err() && Partition::builder(f64::NAN).build().is_err());
    assert!(Partition::builder(1.0).depth(41).build().is_err());
    assert!(Partition::builder(30.0).period(100.0).build().is_err());
    assert_eq!(partition(3).level(4).unwrap_err().to_string(), "`level` must be from 0 to 3, not 4");
    assert!(partition(3).adaptive([0.0; 2], 41).is_err() && partition(3).sites(41, [0.0; 4], 0.0).is_err());
}

/// A batch is never quartered, so it is an independent way to the same ids.
#[test]
fn a_large_grid_of_few_regions_equals_a_batch() {
    let listed = Partition::of_sites(list(&towns())).size(SIZE).depth(7).build().unwrap();
    for regions in [partition(8), partition(4), partition(12).level(1).unwrap(), listed] {
        for grid in
            [Grid::new(611, 530).with_step(0.23), Grid::new(900, 7), Grid::new(1, 4100).with_step(0.05)]
        {
            let grid = grid.with_origin([-70.0, 60.0]);
            let expected = in_batch(&regions, &points_of(&grid));
            assert!(expected.iter().collect::<HashSet<_>>().len() > 1);
            at_every_level(|| assert!(on_grid(&regions, &grid) == expected, "{grid:?}"));
        }
    }
}
