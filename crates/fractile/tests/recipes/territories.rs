//! What a recipe gets from `territories`, and from the `.edge` of classes.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fractile::{Framing, Grid, NO_REGION, Point};

use crate::support::*;

#[test]
fn provinces_nest_and_their_capitals_are_listed_with_their_parents() {
    let world = recipe(
        "r = territories(128, 1 + 20 * (perlin(90) > 0.2), depth: 7, where: perlin(300, seed: 1) > -0.2)",
    );
    let grid = Grid::new(400, 400).with_offset(-200, -200);
    for level in 1..4 {
        let [countries, provinces] =
            [level - 1, level].map(|level| world.field(&format!("r.level({level})")).unwrap());
        let mut parents = BTreeMap::new();
        for (province, country) in
            samples::<i64>(&provinces, &grid).into_iter().zip(samples::<i64>(&countries, &grid))
        {
            assert_eq!(*parents.entry(province).or_insert(country), country);
        }
        let mut count = 0;
        let listed = provinces.sites([-190.0, -190.0, 190.0, 190.0], 0.0, |site, parent| {
            count += 1;
            assert_eq!(
                (provinces.point([site.x, site.y]).unwrap(), parent),
                (site.id, Some(parents[&site.id]))
            );
            ControlFlow::Continue(())
        });
        assert!(listed.is_ok() && count > 1 << (2 * level), "level {level} has {count} capitals");
    }
}

#[test]
fn listed_capitals_lie_in_their_own_land_however_close() {
    for file in ["capitals.csv", "line.csv", "square.csv", "one.csv", "close.csv"] {
        let depth = if file == "close.csv" { 24 } else { 8 };
        let regions = field(&format!("territories(sites: sites(\"{file}\"), depth: {depth})"));
        let found = regions.sites([-1e3, -1e3, 1e3, 1e3], 0.0, |site, _| {
            assert_eq!(regions.point::<i64>([site.x, site.y]).unwrap(), site.id, "{file}");
            ControlFlow::Continue(())
        });
        assert!(found.is_ok());
        assert_eq!(regions.point::<i64>([1e9, 0.0]).unwrap(), NO_REGION);
    }
}

#[test]
fn a_wall_of_cost_becomes_the_border() {
    // The wall is far from the middle between the two capitals, and the finest cell is 2 / 256.
    let wall = "territories(2, 1 + 250 * stroke(x - 0.4 - 0.1 * sin(9 * y), 2), sites: sites(\"pair.csv\"))";
    let regions = field(wall);
    for y in (-20..20).map(|step| f64::from(step) / 25.0) {
        let x = 0.4 + 0.1 * (9.0 * y).sin();
        assert_eq!([x - 0.03, x + 0.03].map(|x| regions.point::<i64>([x, y]).unwrap()), [0, 1], "at {y}");
    }
}

#[test]
fn a_period_repeats_regions_and_moves_their_sites() {
    let world = recipe(
        "r = territories(64, 2 + perlin(32, period: 128), depth: 6, period: 128)\nr.id + r.edge + r.level(1).random",
    );
    let [here, there] = [0, 3 * 128].map(|offset| Grid::new(150, 40).with_offset(offset - 9, -offset));
    assert_eq!(
        samples::<f64>(&world.output().unwrap(), &here),
        samples::<f64>(&world.output().unwrap(), &there)
    );
    let way = world.field("r.site_x - x").unwrap();
    assert_eq!(samples::<f64>(&way, &here), samples::<f64>(&way, &there));
}

#[test]
fn a_view_zooms_to_a_territory() {
    let world = recipe("r = territories(100, depth: 6)");
    let regions = world.regions().unwrap();
    let grid =
        Framing::new([64, 64, 1]).zoom_to(&world, &regions, [30.0, 40.0]).unwrap().grid(&world).unwrap();
    let (own, ids) = (regions.point::<i64>([30.0, 40.0]).unwrap(), samples::<i64>(&regions, &grid));
    assert!(ids.iter().filter(|&&id| id == own).count() > 64 * 64 / 5);
    assert!(ids[..64].iter().chain(&ids[63 * 64..]).chain(ids.iter().step_by(64)).all(|&id| id != own));
}

#[test]
fn the_edge_of_classes_is_the_distance_to_their_border() {
    let ring = "hypot(x - 3, y + 5) > 70";
    for (options, reach, tolerance) in
        [("reach: 40", 40.0, 0.25), ("reach: 200, depth: 8", 200.0, 0.3), ("seed: 0", 64.0, 0.4)]
    {
        let (edge, grid) = (
            field(&format!("classes({ring}, {options}).edge")),
            Grid::new(300, 90).with_origin([-150.3, 44.6]),
        );
        for (point, found) in positions(&grid).into_iter().zip(samples::<f64>(&edge, &grid)) {
            let expected = ((point.x - 3.0).hypot(point.y + 5.0) - 70.0).abs().min(reach);
            assert!((found - expected).abs() < tolerance, "{options} at {point:?}: {found}, not {expected}");
        }
    }
    assert_near(at("classes(x > 0, reach: 64).at(x - 10, y).edge", 25.0, 3.0), 15.0, 0.1);
    assert!(field("classes(sqrt(x), reach: 9).edge").point::<f64>(Point::new(-1.0, 0.0)).unwrap().is_nan());
}

#[test]
fn each_misuse_has_its_own_message() {
    for (text, expected) in [
        ("territories()", "needs its argument `size`"),
        ("territories(9).f1", "have no `.f1`"),
        ("territories(9).level(4)", "`level` must be"),
        ("territories(9, depth: 5).level(2)", "needs a `depth` of at least 6"),
        ("territories(9, range: 1000)", "`range` must be"),
        ("territories(sites: scatter(5, (0, 0, 9, 9), speed: 1))", "cannot move"),
        ("territories(sites: scatter(5, (0, 0, 9, 9)), period: 9)", "cannot be used with a list"),
        ("partition(sites: scatter(5, (0, 0, 9, 9)), dims: 3)", "must be 2 with a list"),
        ("classes(perlin(9, dims: 3)).edge", "depend on z"),
    ] {
        assert!(error(text).contains(expected), "{text}: {}", error(text));
    }
}
