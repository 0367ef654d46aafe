//! Voronoi cells and partitions over a list of sites.

use fractile_fields::engine::{Kernel, Values};
use fractile_fields::{
    Generator, Grid, Metric, NO_REGION, Partition, Point, Points, Site, SiteList, Voronoi,
};

use crate::support::{
    METRICS, brute_force, by_every_path, distance, in_batch, list, on_grid, points_of, towns,
};

fn check_voronoi(sites: &[[f64; 2]], grid: &Grid) {
    let solid: Vec<[f64; 3]> = sites.iter().map(|&[x, y]| [x, y, 0.0]).collect();
    for metric in METRICS {
        let cells = Voronoi::of_sites(list(sites)).metric(metric).build().unwrap();
        let (ids, [f1, f2, edge]) = (
            by_every_path(&cells, grid),
            [cells.f1(), cells.f2(), cells.edge()].map(|member| by_every_path(&member, grid)),
        );
        for (index, [x, y]) in points_of(grid).into_iter().enumerate() {
            let (owner, expected) = brute_force(metric, &solid, [x, y, 0.0]);
            assert_eq!([f1[index], f2[index]], expected[..2], "{metric:?} at {x}, {y}");
            // Two squares that differ can have the same root.
            let rounded_tie = metric == Metric::Euclidean && expected[0] == expected[1] && x.fract() != 0.0;
            assert!(ids[index] == owner as i64 || rounded_tie, "{metric:?} at {x}, {y}");
            // The plain formula for the edge cancels badly where two sites are close, or both far.
            if expected[1] - expected[0] > 1e-5 * expected[0] {
                assert!(
                    edge[index] == expected[2]
                        || (edge[index] - expected[2]).abs() < 1e-8 * (1.0 + expected[0])
                );
            }
        }
    }
}

#[test]
fn clustered_sites_equal_brute_force() {
    for (center, span) in
        [([0.1, 0.0], 300.0), ([20.1, -30.0], 20.0), ([-50.0, 10.0], 3e-3), ([1e9 + 0.1, -3e9], 1e3)]
    {
        check_voronoi(&towns(), &Grid::new(70, 41).centered(center, span));
    }
}

#[test]
fn degenerate_sites_equal_brute_force() {
    let squares: Vec<[f64; 2]> =
        (0..100).rev().map(|index| [f64::from(index % 10 * 2), f64::from(index / 10 * 2)]).collect();
    let cases = [
        &[[1.0, 1.0]][..],
        &[[0.0, 0.0], [-0.0, 0.0], [2.0, 0.0]],
        &[[0.0, 0.0], [2.0, 2.0], [4.0, 4.0]],
        &[[3.0, 3.0]; 40],
        &squares,
    ];
    for sites in cases {
        check_voronoi(sites, &Grid::new(30, 30).with_origin([-4.0, 24.0]));
    }
}

#[test]
fn the_edge_is_not_half_of_f2_less_f1() {
    let edge = Voronoi::of_sites(list(&[[0.0, 0.0], [2.0, 0.0]])).build().unwrap().edge();
    assert_eq!([edge.point([0.5, 0.0]), edge.point([0.5, 3.0])], [0.5; 2]);
}

/// The published climb, over the sites that the partition lists.
fn plain_owner(regions: &Partition, all: &[Site], mut at: [f64; 2], depth: u32, level: u32) -> i64 {
    let mut id = NO_REGION;
    for layer in (level..=depth).rev() {
        let reach = 2.0 * regions.size() / f64::from(1 << layer);
        let bounds = [at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach];
        let sites =
            if layer == 0 { all.to_vec() } else { regions.sites(layer, bounds, 0.0).unwrap().collect() };
        let rank = |site: &Site| (site.x - at[0]).powi(2) + (site.y - at[1]).powi(2);
        let nearest = sites.into_iter().min_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap();
        (id, at) = (nearest.id, [nearest.x, nearest.y]);
    }
    id
}

#[test]
fn a_listed_partition_equals_the_plain_climb() {
    for (depth, level) in [(0, 0), (1, 0), (6, 0), (5, 2), (2, 2)] {
        let regions =
            Partition::of_sites(list(&towns())).seed(2).depth(depth).build().unwrap().level(level).unwrap();
        let all: Vec<Site> = regions.sites(0, [-1e3, -1e3, 1e3, 1e3], 0.0).unwrap().collect();
        assert_eq!(all.len(), towns().len() - 2);
        for (center, span) in [([0.0, 0.0], 900.0), ([20.0, -30.0], 40.0), ([-50.0, 10.0], 2.0)] {
            let grid = Grid::new(60, 50).centered(center, span);
            for (id, point) in by_every_path(&regions, &grid).into_iter().zip(points_of(&grid)) {
                assert_eq!(
                    id,
                    plain_owner(&regions, &all, point, depth, level),
                    "{point:?}, depth {depth}, level {level}"
                );
                assert_eq!(regions.adaptive(point, depth).unwrap().unwrap().site.id, id);
            }
        }
    }
}

#[test]
fn every_distinct_site_is_in_its_own_region_whatever_the_seed() {
    let close = vec![[0.0, 0.0], [1e-100, 0.0], [0.0, 1e-6], [1e6, 1e6], [1e6f64.next_up(), 1e6]];
    for sites in [
        towns(),
        close.clone(),
        close[3..].to_vec(),
        vec![[5.0, 0.0], [6.0, 0.0], [9.0, 0.0]],
        vec![[1.0; 2]],
    ] {
        let rows: Vec<i64> =
            sites.iter().map(|site| sites.iter().position(|first| first == site).unwrap() as i64).collect();
        for (seed, depth) in [(0, 1), (1, 8), (2, 40)] {
            let regions = Partition::of_sites(list(&sites)).seed(seed).depth(depth).build().unwrap();
            assert_eq!(in_batch(&regions, &sites), rows);
            assert_eq!(in_batch(&regions.level(1).unwrap(), &sites), rows);
        }
    }
    let map =
        |seed| on_grid(&Partition::of_sites(list(&towns())).seed(seed).build().unwrap(), &Grid::new(50, 50));
    assert_ne!(map(0), map(1));
}

#[test]
fn listed_levels_nest() {
    let regions =
        Partition::of_sites(SiteList::scatter(20, [0.0, -99.0, 99.0, 0.0], 3.0, 1).unwrap()).build().unwrap();
    let grid = Grid::new(40, 40).with_step(2.5).with_time(11.0);
    let [countries, provinces] = [0, 2].map(|level| on_grid(&regions.level(level).unwrap().owners(), &grid));
    assert!(
        countries
            .iter()
            .zip(provinces)
            .all(|(country, province)| *country == Some(regions.root(&province.unwrap())))
    );
}

#[test]
fn the_default_size_is_twice_the_spacing() {
    let size = |sites: &[[f64; 2]]| Partition::of_sites(list(sites)).build().unwrap().size();
    assert_eq!(size(&[[0.0, 0.0], [8.0, 0.0], [0.0, 8.0], [1.0, 1.0]]), 8.0);
    assert_eq!(size(&[[0.0, 3.0], [8.0, 3.0]]), 8.0);
}

#[test]
fn moving_sites_bounce_as_a_simulation_does() {
    let sites =
        list(&[[1.0, 2.0], [9.0, 0.5]]).moving([[3.0, -1.5], [0.0, 0.25]], [0.0, 0.0, 10.0, 4.0]).unwrap();
    let (mut at, mut velocity) = ([1.0, 2.0], [3.0, -1.5]);
    for step in 0..2000 {
        assert!(distance(sites.position(0, f64::from(step) / 64.0).unwrap(), at) < 1e-9);
        for (axis, wall) in [10.0, 4.0].into_iter().enumerate() {
            at[axis] += velocity[axis] / 64.0;
            if !(0.0..=wall).contains(&at[axis]) {
                (at[axis], velocity[axis]) =
                    (if at[axis] < 0.0 { -at[axis] } else { 2.0 * wall - at[axis] }, -velocity[axis]);
            }
        }
    }
    assert_eq!((sites.position(2, 0.0), sites.position(0, f64::NAN)), (None, None));
}

#[test]
fn a_moving_list_is_a_still_one_at_each_time() {
    let sites = SiteList::scatter(50, [0.0, -40.0, 40.0, 0.0], 2.0, 9).unwrap();
    assert!(
        (distance(sites.position(3, 0.0).unwrap(), sites.position(3, 0.01).unwrap()) - 0.02).abs() < 1e-12
    );
    let cells = Voronoi::of_sites(sites.clone()).build().unwrap();
    let times = [0.0, 7.5, -1e6, 3.0, 0.0, 99.0, 7.5];
    for t in times {
        let still = SiteList::new((0..50).map(|row| sites.position(row, t).unwrap())).unwrap();
        let grid = Grid::new(40, 40).with_time(t);
        assert_eq!(
            on_grid(&cells.f1(), &grid),
            on_grid(&Voronoi::of_sites(still).build().unwrap().f1(), &grid)
        );
    }
    let (mut points, mut f1) = (Points::new(&[5.0; 7], &[-9.0; 7]), [0.0; 7]);
    points.t = Values::Each(&times);
    cells.f1().scattered(points, &mut f1);
    assert_eq!(f1, times.map(|t| cells.f1().point(Point::new(5.0, -9.0).time(t))));
    assert_eq!(cells.point(Point::new(5.0, -9.0).time(f64::INFINITY)), NO_REGION);
}

#[test]
fn bad_lists_are_refused_and_odd_points_have_no_region() {
    let message = |result: Result<SiteList, _>| {
        result.map_or_else(|error: fractile_fields::Error| error.to_string(), |_| String::new())
    };
    assert!(message(SiteList::new([])).contains("at least one site"));
    assert!(message(SiteList::new([[0.0; 2], [f64::NAN, 0.0]])).contains("site 1"));
    assert!(
        message(SiteList::scatter(usize::MAX, [0.0, 0.0, 1.0, 1.0], 0.0, 0)).contains("at most 16777216")
    );
    assert!(message(SiteList::scatter(1, [1.0, 0.0, 0.0, 1.0], 0.0, 0)).starts_with("`bounds`"));
    assert!(message(list(&[[5.0; 2]]).moving([[1.0; 2]], [0.0, 0.0, 1.0, 1.0])).contains("site 0"));
    assert!(message(list(&[[0.0; 2]]).moving([], [0.0, 0.0, 1.0, 1.0])).contains("one velocity"));
    assert!(Voronoi::of_sites(list(&towns())).jitter(0.5).build().is_err());
    assert!(Partition::of_sites(list(&towns())).size(1.0).period(4.0).build().is_err());
    let (cells, regions) = (
        Voronoi::of_sites(list(&towns())).build().unwrap(),
        Partition::of_sites(list(&towns())).build().unwrap(),
    );
    for odd in [f64::NAN, 1e300, f64::INFINITY, -1e140, 3e17, 1.7e12] {
        let grid = Grid::new(9, 9).with_origin([odd, 0.0]);
        let has_region = odd.abs() < 1e150;
        for ids in [by_every_path(&cells, &grid), by_every_path(&regions, &grid)] {
            assert!(ids.iter().all(|&id| (id != NO_REGION) == has_region), "{odd}");
        }
        for edge in [cells.edge(), regions.edge()] {
            assert!(by_every_path(&edge, &grid).iter().all(|edge| edge.is_nan() != has_region), "{odd}");
        }
    }
}
