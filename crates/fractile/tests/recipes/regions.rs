//! Members, masks, classes, columns and blends, as recipes use them.

use std::ops::ControlFlow;

use fractile::{Grid, NO_REGION, Point};

use crate::support::*;

const WINDOW: fn() -> Grid = || Grid::new(150, 150).centered([0.0, 0.0], 750.0);

#[test]
fn a_mask_leaves_no_region() {
    let text = |member: &str| format!("r = partition(100).where(x > 0).where(y > 0).level(1)\n{member}");
    assert_eq!(at(&text("r.id"), 5.0, 5.0), at("partition(100).level(1).id", 5.0, 5.0));
    for (x, y) in [(-5.0, 5.0), (5.0, -5.0)] {
        assert_eq!([at(&text("r.id"), x, y), at(&text("palette(r).a"), x, y)], [NO_REGION as f64, 0.0]);
        assert!(
            ["r.random", "r.site_x", "r.edge", "r.blend(r.random, 9)"].iter().all(|member| at(
                &text(member),
                x,
                y
            )
            .is_nan())
        );
    }
}

#[test]
fn classes_have_an_id_for_each_whole_value() {
    let id = |x| field("classes(x)").point::<i64>([x, 0.0]).unwrap();
    assert_eq!([2.9, -0.0, -1.0, f64::NAN, 1e300].map(id), [2, 0, (1 << 53) - 1, NO_REGION, NO_REGION]);
    assert!(
        at("classes(x).random", 2.1, 0.0) == at("classes(x).random", 2.9, 5.0)
            && at("classes(x).random", f64::NAN, 0.0).is_nan()
    );
}

/// For each side of each border, the most that a channel of the colour changes across it.
fn colour_gaps(text: &str) -> Vec<u8> {
    let regions = field(text).polygons(&Grid::new(300, 300), 0.0).unwrap().regions;
    let colour = |id| regions.iter().find(|region| region.id == id).unwrap().colour;
    let gap = |a: [u8; 4], b: [u8; 4]| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap();
    regions
        .iter()
        .flat_map(|region| region.neighbours.iter().map(|other| gap(region.colour, colour(other.id))))
        .collect()
}

#[test]
fn listed_voronoi_neighbours_have_colours_that_differ() {
    for (count, seed) in [(3, 0), (20, 1), (20, 2), (200, 3)] {
        let text = format!("voronoi(sites: scatter({count}, (0, -300, 300, 0), seed: {seed}))");
        assert!(colour_gaps(&text).into_iter().min() >= Some(20), "{text}");
    }
}

#[test]
fn listed_neighbours_in_a_partition_seldom_look_alike() {
    for (count, seeds) in [(20, 0..30), (200, 0..8)] {
        let text = |seed| {
            format!(
                "partition(sites: scatter({count}, (0, -300, 300, 0), seed: {seed}), depth: 5, seed: {seed})"
            )
        };
        let gaps: Vec<u8> = seeds.flat_map(|seed| colour_gaps(&text(seed))).collect();
        let alike = gaps.iter().filter(|&&gap| gap < 20).count();
        assert!(250 * alike < gaps.len(), "{count} sites: {alike} of {}", gaps.len());
    }
}

#[test]
fn a_listed_region_keeps_its_colour_for_a_new_seed_or_a_new_row() {
    let colours = |count: usize, seed: u64| {
        let regions = field(&format!("partition(sites: scatter({count}, (0, -99, 99, 0)), seed: {seed})"));
        let map = regions.polygons(&Grid::new(99, 99), 0.0).unwrap();
        map.regions[..15].iter().map(|region| (region.id, region.colour)).collect::<Vec<_>>()
    };
    assert_eq!(colours(15, 0), colours(18, 1));
}

#[test]
fn columns_are_read_by_row() {
    let text = |member: &str| format!("r = partition(sites: sites(\"capitals.csv\"))\n{member}");
    assert_eq!(at(&text("r.column(\"population\")"), 40.0, 260.0), 20.0);
    assert_eq!(at(&text("r.level(2).column(\"population\")"), -80.0, -220.0), 40.0);
    assert!(at(&text("r.column(\"population\")"), 210.0, -90.0).is_nan());
    assert_eq!(field(&text("r.column(\"flag\")")).point::<[u8; 4]>([40.0, 260.0]), Ok([0, 255, 0, 255]));
    assert_eq!(field(&text("r.column(\"population\")")).range(), Some((10.0, 50.0)));
}

#[test]
fn listed_sites_agree_with_queries() {
    let (countries, provinces) = (field("partition(100)"), field("partition(100).level(1)"));
    let (nearest, nearest_above) = (field("partition(100, depth: 1).level(1)"), field("voronoi(100)"));
    let mut count = 0;
    let visit = |site: fractile::Site, parent| {
        assert_eq!(nearest.point([site.x, site.y]), Ok(site.id));
        assert_eq!(nearest_above.point([site.x, site.y]).ok(), parent);
        count += 1;
        ControlFlow::Continue(())
    };
    provinces.sites([-200.0, -100.0, 100.0, 100.0], 0.0, visit).unwrap();
    assert_eq!(count, 6 * 4);
    assert_eq!(
        samples::<i64>(&countries.level(1).unwrap(), &WINDOW()),
        samples::<i64>(&provinces, &WINDOW())
    );
    assert!(
        field("partition(9).at(2 * x, y)")
            .sites([0.0, 0.0, 9.0, 9.0], 0.0, |_, _| ControlFlow::Continue(()))
            .is_err()
    );
}

#[test]
fn f1_is_the_distance_to_the_site_and_stays_in_range() {
    for (metric, distance) in
        [("euclidean", "hypot(a, b)"), ("manhattan", "a + b"), ("chebyshev", "max(a, b)")]
    {
        let cells = format!(
            "r = voronoi(20, metric: \"{metric}\", drift: 0.4)\na = abs(x - r.site_x)\nb = abs(y - r.site_y)\n"
        );
        let grid = WINDOW().with_time(0.3);
        samples::<f64>(&field(&format!("{cells}r.f1 - ({distance})")), &grid)
            .into_iter()
            .for_each(|gap| assert_near(gap, 0.0, 1e-4));
        for member in ["f1", "f2", "edge"].map(|member| field(&format!("{cells}r.{member}"))) {
            let (most, bound) =
                (samples::<f64>(&member, &grid).into_iter().fold(0.0, f64::max), member.range().unwrap().1);
            assert!(most <= bound && most > 0.3 * bound, "{metric}: {most} of {bound}");
        }
    }
}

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
