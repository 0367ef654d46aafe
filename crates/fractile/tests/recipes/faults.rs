//! Faults that users of other tools have met, each kept as a test. Those that can touch any function
//! are in `conformance`, and those of files are in the tests of the command line.

use std::collections::HashSet;

use fractile::{Grid, Point};

use crate::support::*;

const SMOOTH: [&str; 7] = [
    "perlin(1)",
    "simplex(1)",
    "value(1)",
    "perlin(1, dims: 3)",
    "simplex(1, dims: 3)",
    "value(1, dims: 3)",
    "voronoi(1).f1",
];

#[test]
fn the_world_is_as_smooth_far_away_as_at_the_origin() {
    for (text, start) in SMOOTH.iter().flat_map(|text| [0.0, 1e6, 1e9, -1e12].map(|start| (text, start))) {
        let row = samples::<f64>(
            &field(text),
            &Grid::new(256, 1).with_origin([start, start, start]).with_step(1.0 / 64.0),
        );
        assert!(
            row.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len() > 250,
            "{text} is terraced at {start}"
        );
        assert!(row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 8.0 / 64.0), "{text} jumps at {start}");
    }
}

#[test]
fn whole_numbers_and_the_origin_are_not_always_zero() {
    for text in SMOOTH {
        let distinct = |values: Vec<f64>| values.into_iter().map(f64::to_bits).collect::<HashSet<_>>().len();
        assert!(distinct(samples(&field(text), &Grid::new(10, 10))) > 50, "{text}");
        let origin = |seed| try_recipe(text, seed).unwrap().output().unwrap().point([0.0, 0.0]).unwrap();
        assert_eq!(distinct((0..100).map(origin).collect()), 100, "{text}");
    }
}

#[test]
fn a_period_tiles_exactly_at_full_contrast() {
    for (size, period) in [(8.0, 32.0), (25.0, 100.0), (100.0 / 3.0, 100.0)] {
        let lattice = format!("{size}, period: {period}");
        for text in [
            format!("perlin({lattice}, octaves: 4)"),
            format!("value({lattice}, octaves: 3, lacunarity: 3)"),
            format!("partition({lattice}).level(1).random"),
            format!("voronoi({lattice}).f1"),
            format!("voronoi({lattice}).edge"),
            // A whole number of 64ths, so that the warped position plus the period is exact.
            format!("perlin({lattice}).at(x + round(999 * value({lattice})) / 64, y)"),
        ] {
            let (field, tile) =
                (field(&text), Grid::new(40, 40).with_step(0.125 * (period / 4.0_f64).floor()));
            let shifted =
                |x: f64, y: f64| bits(&field, Ask::Grid(&tile.with_origin([x * period, y * period])));
            for (x, y) in [(1.0, 0.0), (0.0, -1.0), (-1000.0, 7.0)] {
                assert_same(&shifted(x, y), &shifted(0.0, 0.0), &text);
            }
            let contrast = |column: f64| {
                let spread = |seed| {
                    let field = try_recipe(&text, seed).unwrap().output().unwrap();
                    let [a, b] = [0.0, period / 2.0].map(|y| field.point::<f64>([column, y]).unwrap());
                    (a - b).abs()
                };
                (0..200).map(spread).sum::<f64>()
            };
            assert_near(contrast(0.0) / contrast(size), 1.0, 0.3);
        }
    }
}

#[test]
fn another_size_is_the_same_world() {
    let field = field("perlin(300, octaves: 6) + partition(200).random");
    let extent =
        |side| samples::<f64>(&field, &Grid::new(side, side).centered_inclusive([123.4, -5.0], 1000.0));
    let (coarse, fine) = (extent(129), extent(1025));
    assert!((0..129 * 129).all(|index| coarse[index] == fine[index / 129 * 8 * 1025 + index % 129 * 8]));
}

#[test]
fn automatic_detail_never_rescales_the_coarse_levels() {
    let with = |text: &str, pixel: f64| field(text).point::<f64>(Point::new(13.7, 5.1).pixel(pixel)).unwrap();
    let steps = [64.0, 32.0, 16.0, 8.0].map(|pixel| with("perlin(64, octaves: auto)", pixel));
    assert!((1..4).all(|octave| steps[octave] != steps[octave - 1]
        && (steps[octave] - steps[octave - 1]).abs() <= 0.5_f64.powi(octave as i32 + 1)));
    assert_eq!(with("perlin(64, octaves: auto)", 15.9), steps[3]);
    let grid = Grid::new(90, 90).with_step(5.0);
    assert_eq!(
        samples::<i64>(&field("partition(128, depth: auto)"), &grid),
        samples(&field("partition(128, depth: 5)"), &grid)
    );
}

#[test]
fn edge_is_a_true_distance() {
    for y in [0.0, 3.0] {
        assert_eq!(at("voronoi(sites: sites(\"pair.csv\")).edge", 0.5, y), 0.5);
    }
}

#[test]
fn degenerate_sites_give_polygons_that_fill_the_box() {
    let lists = [
        ("one", vec![0]),
        ("duplicates", vec![0, 1]),
        ("close", vec![0, 1, 2]),
        ("line", vec![0, 1, 2]),
        ("square", vec![0, 1, 2, 3]),
    ];
    for ((name, ids), function) in lists.iter().flat_map(|list| [(list, "voronoi"), (list, "partition")]) {
        let regions = field(&format!("{function}(sites: sites(\"{name}.csv\"))"));
        let map =
            regions.polygons(&Grid::new(80, 80).with_origin([0.0, 10.0]).with_step(0.125), 0.0).unwrap();
        assert_eq!(map.regions.iter().map(|region| region.area).sum::<f64>(), 100.0, "{name}");
        // Of two capitals a millionth apart, one may keep too little to hold a sample.
        let found: Vec<i64> = map.regions.iter().map(|region| region.id).collect();
        assert!(
            found == *ids || (*name, function) == ("close", "partition"),
            "{function} of {name}: {found:?}"
        );
    }
    let close = field("partition(sites: sites(\"close.csv\"))");
    assert_eq!([[5.0, 5.0], [5.000001, 5.0]].map(|site| close.point::<i64>(site).unwrap()), [0, 1]);
}
