//! Smooth weights for nearby regions.

use std::collections::BTreeMap;

use fractile_fields::{Blend, BlendLayers, Distance, Generator, Grid, Partition, Points, Voronoi};

use crate::support::{at_every_level, list, on_grid, points_of, towns};

const WIDTH: f64 = 8.0;

fn every_kind() -> Vec<(Blend, Distance)> {
    let cells = [
        Voronoi::builder(50.0),
        Voronoi::builder(50.0).dims(3).drift(0.3),
        Voronoi::of_sites(list(&towns())),
    ];
    let regions = [Partition::builder(50.0).period(100.0), Partition::of_sites(list(&towns()))];
    let cells = cells
        .map(|builder| builder.build().unwrap())
        .map(|cells| (cells.blended(WIDTH).unwrap(), cells.edge()));
    let regions = regions.map(|builder| builder.reach(20.0).build().unwrap());
    cells
        .into_iter()
        .chain(regions.map(|regions| (regions.blended(WIDTH).unwrap(), regions.edge())))
        .collect()
}

/// Each sample's weight, id, random and site for each layer, as bits.
fn entries(out: &BlendLayers, index: usize) -> Vec<[u64; 6]> {
    assert!(out.layers().iter().all(|at| at.id[index] as f64 == at.id_number[index]));
    let layers = out
        .layers()
        .iter()
        .map(|at| [&at.weight, &at.id_number, &at.random, &at.site_x, &at.site_y, &at.site_z]);
    layers.map(|planes| planes.map(|plane| plane[index].to_bits())).collect()
}

fn all_entries(blend: &Blend, grid: &Grid) -> Vec<Vec<[u64; 6]>> {
    let mut out = BlendLayers::default();
    blend.grid(grid, &mut out).unwrap();
    (0..grid.len()).map(|index| entries(&out, index)).collect()
}

#[test]
fn grid_batch_and_point_agree() {
    let mut out = BlendLayers::default();
    for (blend, _) in every_kind() {
        for grid in [
            Grid::new(70, 33).centered([9.0, -20.0], 80.0),
            Grid::new(19, 5).with_step(7.0),
            Grid::new(5, 4).with_step(1e5),
        ] {
            let expected = all_entries(&blend, &grid);
            let (x, y): (Vec<f64>, Vec<f64>) = points_of(&grid).iter().map(|&[x, y]| (x, y)).unzip();
            at_every_level(|| {
                blend.batch(Points::new(&x, &y).z(&vec![0.0; x.len()]), &mut out).unwrap();
                assert!(
                    expected.iter().enumerate().all(|(index, expected)| *expected == entries(&out, index))
                );
            });
            for (index, expected) in expected.iter().enumerate().step_by(7) {
                let found = blend.point([x[index], y[index]]);
                let found = found
                    .iter()
                    .map(|(site, weight)| [*weight, site.id as f64, site.random, site.x, site.y, site.z]);
                let mut found: Vec<[u64; 6]> = found.map(|entry| entry.map(f64::to_bits)).collect();
                let [_, id, random, x, y, z] = found[0];
                found.resize(expected.len(), [0, id, random, x, y, z]);
                assert_eq!(&found, expected);
            }
        }
    }
}

#[test]
fn weights_sum_to_1_and_one_region_has_them_all_away_from_borders() {
    let (grid, mut out) = (Grid::new(120, 120).centered([0.0; 2], 150.0), BlendLayers::default());
    for (blend, edge) in every_kind() {
        blend.grid(&grid, &mut out).unwrap();
        let edges = on_grid(&edge, &grid);
        assert!(out.layers().len() >= 3 && edges.iter().any(|&edge| edge > WIDTH));
        for (index, edge) in edges.into_iter().enumerate() {
            assert!((out.layers().iter().map(|layer| layer.weight[index]).sum::<f64>() - 1.0).abs() < 1e-14);
            assert!(edge <= WIDTH || out.layers()[0].weight[index] == 1.0);
        }
    }
}

#[test]
fn the_region_that_has_all_the_weight_is_the_owner() {
    let regions = Partition::builder(50.0).build().unwrap();
    for width in [1e-30, 1e-3, 2.0] {
        let blend = regions.blended(width).unwrap();
        for point in points_of(&Grid::new(20, 20).with_step(9.0))
            .into_iter()
            .filter(|&point| regions.edge().point(point) > width)
        {
            assert_eq!(blend.point(point), [(regions.site(point).unwrap(), 1.0)]);
        }
    }
}

/// A crease keeps its change of slope as the step shrinks, so its second difference over the square
/// of the step would be hundreds of times this bound.
#[test]
fn weights_have_no_crease_even_where_three_regions_meet() {
    let step = WIDTH / 1000.0;
    for (blend, _) in every_kind() {
        let mut most_regions = 0;
        for y in [-31.0, -9.0, 14.0, 37.0] {
            let line = all_entries(&blend, &Grid::new(12_000, 1).with_origin([-50.0, y]).with_step(step));
            for three in line.windows(3) {
                let mut bends = BTreeMap::new();
                for (entries, factor) in three.iter().zip([1.0, -2.0, 1.0]) {
                    for entry in entries.iter().filter(|entry| entry[0] != 0) {
                        *bends.entry([entry[3], entry[4]]).or_insert(0.0) +=
                            factor * f64::from_bits(entry[0]);
                    }
                }
                most_regions = most_regions.max(bends.len());
                assert!(
                    bends.values().all(|bend: &f64| bend.abs() < 8.0 * (step / WIDTH).powi(2)),
                    "{bends:?}"
                );
            }
        }
        assert!(most_regions >= 3);
    }
}

#[test]
fn weights_tile_and_any_width_has_a_bounded_cost() {
    let cells = Voronoi::builder(25.0).period(100.0).build().unwrap();
    for width in [7.0, 100.0] {
        let weights = |origin: [f64; 2]| {
            let entries = all_entries(
                &cells.blended(width).unwrap(),
                &Grid::new(40, 40).with_origin(origin).with_step(2.75),
            );
            entries.into_iter().flatten().map(|entry| [entry[0], entry[1]]).collect::<Vec<_>>()
        };
        assert!(weights([0.0; 2]) == weights([-300.0, 1e4]));
    }
    assert!([0.0, -1.0, f64::NAN, 101.0].into_iter().all(|width| cells.blended(width).is_err()));
    let vast = Voronoi::builder(1.0).build().unwrap().blended(1e9).unwrap();
    assert!((20..=49).contains(&vast.point([0.0; 2]).len()));
    assert_eq!(vast.point([f64::NAN, 0.0]), []);
    let nan = f64::NAN.to_bits();
    let nowhere = all_entries(&vast, &Grid::new(2, 1).with_origin([f64::NAN, 0.0]));
    assert_eq!(nowhere, [[[1f64.to_bits(), (-1f64).to_bits(), nan, nan, nan, nan]]; 2]);
}
