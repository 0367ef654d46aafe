//! `.blend`, over cells and over classes.

use fractile::{Grid, Point};

use crate::support::*;

const WINDOW: fn() -> Grid = || Grid::new(150, 150).centered([0.0, 0.0], 750.0);

const BLENDED: [&str; 4] = [
    "partition(200, depth: 6)",
    "voronoi(200)",
    "partition(sites: sites(\"capitals.csv\"))",
    "classes(3 * perlin(300))",
];

#[test]
fn blend_weights_sum_to_one() {
    for regions in BLENDED {
        // This depends on the region, and is 7 for each.
        let sum = field(&format!("r = {regions}\nr.blend(7 + floor(r.random), 40)"));
        samples::<f64>(&sum, &WINDOW()).into_iter().for_each(|sum| assert_near(sum, 7.0, 1e-12));
    }
}

#[test]
fn a_blend_is_plain_f_away_from_borders() {
    for regions in ["partition(200, depth: 6, reach: 50)", "voronoi(200)"] {
        let text = |output: &str| {
            field(&format!("r = {regions}\nf = r.random * perlin(70).at(x - r.site_x, y)\n{output}"))
        };
        let [blended, plain, edge] =
            ["r.blend(f, 30)", "f", "r.edge"].map(|output| samples::<f64>(&text(output), &WINDOW()));
        let (far, near): (Vec<usize>, Vec<usize>) = (0..edge.len()).partition(|&index| edge[index] > 30.0);
        assert!(far.len() > 1000 && far.iter().all(|&index| blended[index] == plain[index]), "{regions}");
        assert!(
            near.iter().filter(|&&index| blended[index] != plain[index]).count() > near.len() / 2,
            "{regions}"
        );
    }
}

#[test]
fn a_blend_has_no_cliff_or_crease() {
    // Over a step h, a cliff's second difference stays about 1 and a crease's about h / width.
    // A smooth field's is about (h / width) squared.
    let (width, step) = (40.0, 0.1);
    for regions in BLENDED {
        let text = |output: &str| field(&format!("r = {regions}\n{output}"));
        let worst_bend = |field: &fractile::Field| {
            let line = |row: i32| {
                (0..6000).map(move |index| {
                    Point::new(
                        -300.0 + step * f64::from(index),
                        f64::from(row) * 25.0 + 0.03 * f64::from(index),
                    )
                })
            };
            let bends = |row| {
                batch::<f64>(field, &line(row).collect::<Vec<_>>())
                    .windows(3)
                    .map(|v| (v[0] - 2.0 * v[1] + v[2]).abs())
                    .fold(0.0, f64::max)
            };
            (-12..6).map(bends).fold(0.0, f64::max)
        };
        assert!(worst_bend(&text("r.random")) > 0.1);
        let bend = worst_bend(&text(&format!("r.blend(r.random, {width})")));
        assert!(bend < 25.0 * (step / width) * (step / width), "{regions}: {bend}");
    }
}

#[test]
fn a_blend_reaches_members_through_warps_and_shading() {
    let blend = |f: &str| samples::<f64>(&field(&format!("r = partition(120)\nr.blend({f}, 30)")), &WINDOW());
    let warp = "at(x + 8 * simplex(40), y)";
    assert!(
        blend(&format!("(r.random * perlin(50)).{warp}")) == blend(&format!("r.random * perlin(50).{warp}"))
    );
    // Each region's own ground is level, whatever the step between them.
    assert!(blend("slope(60 * r.random)").iter().all(|&slope| slope == 0.0));
}

#[test]
fn shading_inside_a_blend_of_classes_sees_each_class_alone() {
    for kind in ["x > y", "perlin(200) > 0", "1 + 0.99 * perlin(200)"] {
        let sample = |output: &str| {
            let grounds = "low = 30 * perlin(50)\nhigh = 400 + 9 * simplex(70)";
            let text = format!("kind = {kind}\nc = classes(kind)\n{grounds}\n{output}");
            samples::<f64>(&field(&text), &WINDOW())
        };
        let blend = |f: &str| sample(&format!("c.blend({f}, 40)"));
        let each_shaded = blend("(1 + c.id) * select(kind, hillshade(low), hillshade(high))");
        for choice in ["kind", "c.id"] {
            let shaded = blend(&format!("(1 + c.id) * hillshade(select({choice}, low, high))"));
            assert!(shaded == each_shaded, "{kind}, {choice}");
        }
        assert!(blend("hillshade(60 * c.random, altitude: 90)").iter().all(|&light| light > 0.999), "{kind}");

        let f = "hillshade(select(kind, low, high))";
        for at in ["at(x + 7, y)", "at(2 * x, 2 * y)", "at(x + 9 * perlin(60), y + 7)"] {
            let moved = sample(&format!("c.{at}.blend({f}.{at}, 40)"));
            assert!(moved == sample(&format!("c.blend({f}, 40).{at}")), "{kind}, {at}");
        }
    }
}

/// The mean of the field along the line at `x`.
fn mean_at(text: &str, x: f64) -> f64 {
    let line: Vec<_> = (0..2000).map(|row| Point::new(x, 7.3 * f64::from(row))).collect();
    batch::<f64>(&field(text), &line).iter().sum::<f64>() / line.len() as f64
}

#[test]
fn a_straight_border_fades_as_the_kernel_does() {
    // The kernel's mass east of a line u widths to the west, from its marginal (1 - u^2)^3.5.
    let mass = |u: f64| {
        (-1000..(1000.0 * u) as i32).map(|at| (1.0 - (f64::from(at) / 1e3).powi(2)).powf(3.5)).sum::<f64>()
    };
    for regions in ["classes(x > 1)", "voronoi(sites: sites(\"pair.csv\"))"] {
        let text = format!("r = {regions}\nr.blend(r.id, 100)");
        for u in [-1.0, -0.5, -0.2, 0.0, 0.2, 0.5, 1.0] {
            assert_near(mean_at(&text, 1.0 + 100.0 * u), mass(u) / mass(1.0), 0.02);
        }
    }
}

#[test]
fn the_whole_number_that_classes_come_from_stands_for_their_id() {
    let blend = |kind: &str, f: &str| {
        samples::<f64>(&field(&format!("kind = {kind}\nc = classes(kind)\nc.blend({f}, 40)")), &WINDOW())
    };
    for kind in [
        "x > y",
        "if(x > 0, 2, y > 50)",
        "floor(2 + 2 * perlin(200))",
        "2 + 2 * perlin(200)",
        "2.1 * (x > 0)",
    ] {
        assert!(blend(kind, "select(kind, 1, x, 7, y)") == blend(kind, "select(c.id, 1, x, 7, y)"), "{kind}");
    }
    assert!(blend("abs(x) / 99", "floor(kind)") == blend("abs(x) / 99", "c.id"));
    assert!(
        blend("abs(x) / 99", "(kind < 1) + 2 * (kind >= 2)")
            == blend("abs(x) / 99", "(c.id < 1) + 2 * (c.id >= 2)")
    );
    assert!(blend("voronoi(200).id % 3", "kind") == blend("voronoi(200).id % 3", "c.id"));
    // A number with fractions has no steps, and is the sample's own.
    assert!(blend("x / 99", "kind") == samples::<f64>(&field("x / 99"), &WINDOW()));
}

#[test]
fn negative_classes_blend_by_their_value() {
    assert_near(mean_at("classes(x / 500).blend(floor(x / 500), 40)", 0.0), -0.5, 0.02);
}

#[test]
fn where_there_is_no_class_there_is_no_weight() {
    let text = "c = classes(sqrt(x) * 0 + 3)\nc.blend(c.id, 40)";
    assert!(at(text, -1.0, 0.0).is_nan());
    for x in [0.5, 10.0, 30.0] {
        assert_near(mean_at(text, x), 3.0, 1e-12);
    }
    // No scattered point falls on this islet.
    assert_eq!(at("c = classes(if(hypot(x, y) < 0.01, 3, 0 / 0))\nc.blend(c.id, 100)", 0.0, 0.0), 3.0);
}

#[test]
fn blended_classes_follow_height_time_and_warps() {
    let blend = |number: &str| field(&format!("c = classes({number} > 0)\nc.blend(c.id, 10)"));
    for (number, far, near) in [
        ("z", Point::from([0.0, 0.0, 11.0]), Point::from([0.0, 0.0, 1.0])),
        ("x + t", Point::new(0.0, 0.0).time(11.0), Point::new(0.0, 0.0).time(1.0)),
    ] {
        let [far, near] = [far, near].map(|point| blend(number).point::<f64>(point).unwrap());
        assert!(far == 1.0 && near > 0.2 && near < 0.95, "{number}: {far}, {near}");
    }
    let plain = at("c = classes(x > 0)\nc.blend(c.id, 10)", 2.0, 5.0);
    assert_eq!(at("c = classes(x > 0)\nc.blend(c.id, 10).at(x / 10 - 30, y)", 320.0, 5.0), plain);
    assert_eq!(at("c = classes(x > 0).at(x / 10 - 30, y)\nc.blend(c.id, 10)", 320.0, 5.0), plain);
}

#[test]
fn blended_classes_repeat_with_their_period() {
    let tiles = |period: u32| {
        let blend =
            format!("c = classes(3 * perlin(64, period: 256), period: {period})\nc.blend(c.random, 20)");
        let tile = |at: &str| samples::<f64>(&field(&format!("{blend}.at({at})")), &WINDOW());
        tile("x, y") == tile("x + 256, y - 512")
    };
    assert!(tiles(256) && !tiles(0));
}
