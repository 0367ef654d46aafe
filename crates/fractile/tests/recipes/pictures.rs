//! Colours, shades and supersampling, against values worked out by hand.

use fractile::{Grid, Point};

use crate::support::*;

fn colour(text: &str, x: f64) -> [u8; 4] {
    field(text).point(Point::new(x, 0.0).pixel(1.0)).unwrap()
}

#[test]
fn colour_arithmetic_leaves_alpha_alone() {
    assert_eq!(colour("\"#80402080\" * 0.5", 0.0), [0x40, 0x20, 0x10, 0x80]);
    assert_eq!(colour("1 - \"#F80\"", 0.0), [0, 0x77, 0xff, 0xff]);
    assert_eq!(colour("rgba(x + 2, x - 1, x / x, 0.5) + \"#00000000\"", 0.0), [255, 0, 0, 128]);
    assert_eq!(colour("mix(\"#00000000\", \"#ffffff\", x)", 0.2), [51; 4]);
    assert_eq!(colour("if(x, \"#123456\", 1)", 0.0), [255; 4]);
    assert_eq!(value("rgb(0.1, 0.2, 0.3).g"), 0.2);
}

#[test]
fn ramps_run_through_their_stops() {
    let even = "ramp(x, (\"#000000\", \"#ff0000\", \"#ffffff\"), 10, 30)";
    assert_eq!(
        [-5.0, 12.0, 20.0, 22.0, 99.0].map(|x| colour(even, x)),
        [[0, 0, 0, 255], [51, 0, 0, 255], [255, 0, 0, 255], [255, 51, 51, 255], [255; 4]]
    );
    let stepped = "ramp(x, [(-4, \"#000\"), (0, \"#00f\"), (0, \"#0f0\"), (8, \"#fff\")])";
    assert_eq!([-1e-9, 0.0].map(|x| colour(stepped, x)), [[0, 0, 255, 255], [0, 255, 0, 255]]);
    assert_eq!(colour(even, f64::NAN), [0; 4]);
    assert_eq!(colour("ramp(clamp(x, 2, 7), \"gray\")", 3.0), [51, 51, 51, 255]);
    // The published ends of viridis.
    assert_eq!(
        [0.0, 1.0].map(|x| colour("ramp(x, \"viridis\", 0, 1)", x)),
        [[0x44, 0x01, 0x54, 255], [0xfd, 0xe7, 0x25, 255]]
    );
}

#[test]
fn the_sun_is_in_the_north_west() {
    assert_near(value("hillshade(0)"), 0.5_f64.sqrt(), 1e-15);
    assert_near(value("hillshade((x - y) / sqrt(2))"), 1.0, 1e-15);
    assert_near(value("hillshade((y - x) / sqrt(2))"), 0.0, 1e-15);
    assert_near(value("hillshade(-x, azimuth: 90, altitude: 0)"), 0.5_f64.sqrt(), 1e-15);
}

#[test]
fn a_normal_map_leans_away_from_the_rise() {
    assert_eq!(colour("normal(0)", 0.0), [128, 128, 255, 255]);
    assert_eq!(colour("normal(0.75 * x)", 0.0), [51, 128, 230, 255]);
    assert_eq!(colour("normal(y, strength: 0.75)", 0.0), [128, 51, 230, 255]);
    assert_eq!(colour("normal(0.75 * y, green: \"down\")", 0.0), [128, 204, 230, 255]);
}

#[test]
fn an_outline_marks_the_samples_west_and_north_of_a_border() {
    let marks = samples::<f64>(&field("outline(classes(x >= 2 and y <= -2))"), &Grid::new(4, 4));
    let rows: Vec<String> = marks
        .chunks(4)
        .map(|row| row.iter().map(|&mark| if mark == 1.0 { '#' } else { '.' }).collect())
        .collect();
    assert_eq!(rows, ["....", "..##", ".#..", ".#.."]);
}

#[test]
fn a_stroke_has_its_width_in_ink_wherever_it_falls() {
    for (width, offset) in
        [0.5, 1.5, 4.0].into_iter().flat_map(|width| [0.0, 0.03, 0.05].map(|offset| (width, offset)))
    {
        let ink = samples::<f64>(
            &field(&format!("stroke(x - 1 - {offset}, {width})")),
            &Grid::new(20, 1).with_step(0.1),
        );
        assert_near(ink.iter().sum(), width, 1e-9);
    }
}

#[test]
fn dots_have_the_area_of_their_radius() {
    let ink = samples::<f64>(
        &field("dots(voronoi(sites: sites(\"one.csv\")), radius: 6)"),
        &Grid::new(40, 40).centered([5.0, 5.0], 4.0),
    );
    assert_near(ink.iter().sum(), 36.0 * std::f64::consts::PI, 1.0);
}

#[test]
fn supersampling_averages_around_the_sample_and_keeps_the_pixel() {
    let smooth = |text: &str, count| field(text).supersampled(count).unwrap();
    let grid = Grid::new(70, 1).with_step(2.0);
    assert_eq!(samples::<f64>(&smooth("x + pixel", 4), &grid), samples::<f64>(&field("x + 2"), &grid));
    assert_eq!(samples::<f64>(&smooth("x > 0 and y > -0.5", 4), &grid)[..2], [0.375, 0.75]);
    // What is clear adds no colour of its own.
    assert_eq!(
        samples::<[u8; 4]>(&smooth("if(x > 0, \"#ff0000\", \"#00ff0000\")", 2), &grid)[0],
        [255, 0, 0, 128]
    );
    let shade = smooth("hillshade(50 * perlin(90))", 3);
    assert_eq!(samples::<f64>(&shade, &grid)[60..], samples::<f64>(&shade, &grid.window(60, 0, 10, 1)));
    assert!(field("partition(9)").supersampled(2).is_err() && field("x").supersampled(0).is_err());
}
