//! Curves drawn by `stroke(implicit(f))`, and the paper under them.

use fractile::{Grid, Point};

use crate::support::*;

/// Each sample of a square view around the origin, with its ink.
fn plot(text: &str, side: usize, span: f64) -> Vec<(Point, f64)> {
    let grid = Grid::new(side, side).centered([0.0; 2], span);
    positions(&grid).into_iter().zip(samples(&field(text), &grid)).collect()
}

#[test]
fn a_circle_has_one_width_however_it_is_written() {
    for f in
        ["x^2 + y^2 - 1", "1e-9 * (exp(4 * hypot(x, y)) - exp(4))", "(x^2 + y^2 - 1)^2", "(x^2 + y^2 - 1)^3"]
    {
        for (Point { x, y, pixel, .. }, ink) in plot(&format!("stroke(implicit({f}), width: 3)"), 256, 2.5) {
            let expected = (2.0 - (x.hypot(y) - 1.0).abs() / pixel).clamp(0.0, 1.0);
            assert!((ink - expected).abs() < 0.1, "`{f}` has {ink} at ({x}, {y}), not {expected}");
        }
    }
}

#[test]
fn a_pole_draws_nothing() {
    // The first two have samples on their poles, but for rounding.
    for f in ["y - tan(pi * x)", "y - 1 / (x - 0.1 * 5)", "y - 1 / (x - 0.503)^2", "y - tan(3.13 * x)"] {
        let plot = plot(&format!("stroke(implicit({f}), width: 3)"), 256, 4.0);
        assert!(plot.iter().all(|(at, ink)| (at.x - 0.5).abs() > 0.08 || *ink == 0.0), "{f}");
        assert!(plot.iter().any(|(_, ink)| *ink == 1.0), "{f}");
    }
}

#[test]
fn endless_waves_fill_their_band_and_no_more() {
    let plot = plot("stroke(implicit(y - sin(1 / x)))", 400, 4.0);
    assert!(plot.iter().all(|(at, ink)| at.y.abs() < 1.07 || *ink == 0.0));
    let band = plot.iter().filter(|(at, _)| at.x != 0.0 && at.x.abs() < 0.045 && at.y.abs() < 0.95);
    let inks: Vec<f64> = band.map(|(_, ink)| *ink).collect();
    assert!(inks.iter().sum::<f64>() > 0.93 * inks.len() as f64);
}

#[test]
fn a_noise_contour_has_no_gaps() {
    let noise = "perlin(0.7, octaves: 3) - 0.1";
    let (heights, inks) =
        (plot(noise, 200, 4.0), plot(&format!("stroke(implicit({noise}), width: 2)"), 200, 4.0));
    let crosses = |&at: &usize| at % 200 > 0 && heights[at - 1].1 * heights[at].1 < 0.0;
    let crossings: Vec<usize> = (0..heights.len()).filter(crosses).collect();
    assert!(crossings.len() > 500 && crossings.iter().all(|&at| inks[at - 1].1.max(inks[at].1) > 0.9));
}

#[test]
fn paper_is_ruled_at_round_numbers() {
    for (span, spacing) in [(4.0, 1.0), (1.5, 0.5), (7000.0, 2000.0)] {
        for (Point { x, y, pixel, .. }, ink) in plot("grid()", 200, span) {
            let gap = |at: f64| (at - (at / spacing).round() * spacing).abs() / pixel;
            assert_near(ink, (1.0 - gap(x).min(gap(y))).max(0.0), 1e-9);
        }
    }
    let axes = |x, y| at("axes(spacing: 10)", x, y);
    assert_eq!(
        [axes(5.0, 0.0), axes(0.0, -7.0), axes(20.0, 3.0), axes(25.0, 3.0), axes(20.0, 6.0)],
        [1.0, 1.0, 1.0, 0.0, 0.0]
    );
}
