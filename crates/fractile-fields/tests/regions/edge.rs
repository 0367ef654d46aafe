//! The distance to a partition's border.

use fractile_fields::{Generator, Grid, Partition};

use crate::support::{by_every_path, cloud, distance, in_batch, list, on_grid, straddle, towns};

/// Holds the edge to the distance transform of a raster whose pixels are far finer than a cell.
fn check_against_a_raster(regions: &Partition, center: [f64; 2], span: f64) {
    const SIDE: usize = 1024;
    let raster = Grid::new(SIDE, SIDE).centered(center, span + 2.0 * regions.reach());
    let owners = on_grid(&regions.owners(), &raster);
    let differs = |index: usize| [1, SIDE].iter().any(|step| owners[index] != owners[index + step]);
    let border = (0..SIDE * (SIDE - 1)).filter(|&index| index % SIDE < SIDE - 1 && differs(index));
    let border: Vec<[f64; 2]> =
        border.map(|index| [raster.x(index % SIDE), raster.y(index / SIDE)]).collect();
    let grid = Grid::new(41, 30).centered(center, span);
    let edges = by_every_path(&regions.edge(), &grid);
    for (index, &edge) in edges.iter().enumerate() {
        let point = [grid.x(index % 41), grid.y(index / 41)];
        let expected = border.iter().map(|&pixel| distance(pixel, point)).fold(regions.reach(), f64::min);
        assert!(edge < expected + 2.0 * raster.step, "{edge} for {expected} at {point:?}");
        // The raster loses the tip of a spike that is thinner than a pixel, so look closer there.
        if edge < expected - 2.0 * raster.step {
            let radius = edge + 2.0 * raster.step;
            let turns = (0..200_000).map(|step| f64::from(step).sin_cos());
            let ring: Vec<_> =
                turns.map(|(sin, cos)| [point[0] + radius * cos, point[1] + radius * sin]).collect();
            let own = regions.site(point);
            assert!(
                in_batch(&regions.owners(), &ring).iter().any(|&other| other != own),
                "{edge} at {point:?}"
            );
        }
    }
    assert!(edges.iter().filter(|&&edge| edge < regions.reach()).count() > 100);
}

#[test]
fn the_edge_agrees_with_a_distance_transform() {
    let builder = || Partition::builder(64.0).seed(4).reach(16.0);
    check_against_a_raster(&builder().depth(4).build().unwrap(), [0.0; 2], 130.0);
    check_against_a_raster(&builder().depth(0).build().unwrap(), [0.0; 2], 130.0);
    check_against_a_raster(&builder().depth(5).build().unwrap().level(2).unwrap(), [-1e9, 3e7], 60.0);
    check_against_a_raster(&builder().depth(3).period(64.0).build().unwrap(), [0.0; 2], 130.0);
}

#[test]
fn a_listed_edge_agrees_with_a_distance_transform() {
    let builder = || Partition::of_sites(list(&towns()[..230])).reach(6.0);
    check_against_a_raster(&builder().depth(4).build().unwrap(), [10.0, -20.0], 70.0);
    check_against_a_raster(&builder().depth(1).build().unwrap(), [10.0, -20.0], 70.0);
    check_against_a_raster(&builder().depth(1).build().unwrap().level(1).unwrap(), [10.0, -20.0], 70.0);
    check_against_a_raster(&builder().depth(3).build().unwrap().level(1).unwrap(), [10.0, -20.0], 70.0);
}

#[test]
fn the_edge_is_0_on_a_border_and_never_outruns_the_point() {
    let listed = Partition::of_sites(list(&towns())).depth(6).build().unwrap();
    for regions in [
        Partition::builder(64.0).depth(7).build().unwrap(),
        Partition::builder(64.0).depth(40).build().unwrap(),
        listed,
    ] {
        let edge = regions.edge();
        let [border, _] = straddle(|point| regions.point(point), [-90.0, 5.0], [90.0, 9.0], 1e-12);
        assert!(edge.point(border) < 1e-6);
        for (center, spread) in [(border, 1e-9), (border, 1e-3), (border, 5.0), ([-50.0, 10.0], 0.01)] {
            let points = cloud(200, center, spread);
            let edges = in_batch(&edge, &points);
            for (a, b) in (0..200).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!((edges[a] - edges[b]).abs() <= distance(points[a], points[b]) + 1e-13);
            }
        }
    }
}

#[test]
fn no_other_region_is_nearer_than_the_edge_at_depth_40() {
    let regions = Partition::builder(64.0).depth(40).reach(100.0).build().unwrap();
    let grid = Grid::new(9, 9).with_step(3.0);
    for (index, edge) in by_every_path(&regions.edge(), &grid).into_iter().enumerate() {
        let [x, y] = [grid.x(index % 9), grid.y(index / 9)];
        let ring = |radius: f64| {
            (0..2000)
                .map(move |step| f64::from(step).sin_cos())
                .map(move |(sin, cos)| [x + radius * cos, y + radius * sin])
        };
        let is_alone = |radius| {
            in_batch(&regions, &ring(radius).collect::<Vec<_>>())
                .iter()
                .all(|&id| id == regions.point([x, y]))
        };
        assert!(is_alone(0.999 * edge) && !is_alone(1.1 * edge), "at {x}, {y}");
    }
}

#[test]
fn the_edge_tiles_and_is_capped() {
    let regions = Partition::builder(32.0).period(96.0).build().unwrap();
    let grid = Grid::new(50, 50).with_origin([-40.0, 40.0]).with_step(2.25);
    let edges = by_every_path(&regions.edge(), &grid);
    assert_eq!(edges, on_grid(&regions.edge(), &grid.with_origin([-40.0 + 96e6, 40.0 - 96.0])));
    assert_eq!(edges.into_iter().fold(0.0, f64::max), 4.0);
    for step in [1e3, 1e14, 1e300] {
        by_every_path(&Partition::builder(32.0).build().unwrap().edge(), &Grid::new(9, 9).with_step(step));
    }
    assert!(Partition::builder(1.0).reach(33.0).build().is_err());
}

#[test]
fn detail_finer_than_f64_does_not_slow_or_move_the_edge() {
    let edge = |depth: u32| Partition::builder(1.0).depth(depth).reach(3.0).build().unwrap().edge();
    let grid = Grid::new(4, 3).with_origin([4e6, -4e6]).with_step(0.1);
    let (finest, coarser) = (by_every_path(&edge(40), &grid), on_grid(&edge(20), &grid));
    assert!(finest.iter().zip(coarser).all(|(finest, coarser)| (finest - coarser).abs() < 1e-4));
    assert!(
        by_every_path(&edge(8), &grid.with_origin([1e16, -1e16]).with_step(2.0))
            .iter()
            .all(|&edge| edge <= 3.0)
    );
}
