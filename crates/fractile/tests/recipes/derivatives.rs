//! Derivatives, slopes and implicit distances, against closed forms and fine differences.

use fractile::{Grid, Point};

use crate::support::*;

#[test]
fn exact_derivatives_match_fine_differences() {
    let unary = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh abs fract floor";
    let formulas = [
        "x * y - x / y",
        "x ^ 3 + 2 ^ y + x ^ y + (x * y) ^ 2",
        "atan2(y, x * x) + hypot(x, 2 * y)",
        "min(x, y * y) * max(x * x, y) + (7 * x) % y",
        "if(x > y, x, x * y) + smoothstep(0, 2, x * y) + mix(x, y, x)",
        "(x * x * y).at(sin(y), x * y)",
    ];
    let texts = unary.split(' ').map(|name| format!("{name}(x * y + 0.1)")).chain(formulas.map(String::from));
    for (text, axis) in texts.flat_map(|text| [(text.clone(), "dx"), (text, "dy")]) {
        let exact = field(&format!("{axis}({text})"));
        assert!(!exact.uses_pixel(), "{text}");
        assert_near(
            exact.point([0.45, 0.8]).unwrap(),
            at(&format!("{axis}({text}, over: 1e-6)"), 0.45, 0.8),
            1e-7,
        );
    }
}

#[test]
fn noise_has_exact_gradients_through_a_warp() {
    for (noise, axis) in ["perlin", "simplex", "value"]
        .into_iter()
        .flat_map(|noise| ["dx", "dy", "dz"].map(|axis| (noise, axis)))
    {
        let text = format!("{noise}(40, octaves: 3, dims: 3).at(x + 9 * perlin(60), 0.5 * y, z + x)");
        let (exact, rough) =
            (field(&format!("{axis}({text})")), field(&format!("{axis}({text}, over: 0.02)")));
        assert!(!exact.uses_pixel());
        let grid = Grid::new(20, 20).with_origin([1e9, 0.0]).with_step(3.7);
        samples::<f64>(&exact, &grid)
            .into_iter()
            .zip(samples(&rough, &grid))
            .for_each(|(exact, rough)| assert_near(exact, rough, 1e-4));
    }
}

#[test]
fn other_generators_are_differenced_over_a_pixel() {
    let grid = Grid::new(30, 30).with_step(0.7);
    let both = ["dx(voronoi(9).f1)", "dx(voronoi(9).f1, over: pixel)"]
        .map(|text| bits(&field(text), Ask::Grid(&grid)));
    assert_same(&both[0], &both[1], "dx");
}

#[test]
fn slope_is_in_degrees() {
    assert_near(value("slope(0.6 * x - 0.8 * y)"), 45.0, 1e-12);
}

#[test]
fn an_implicit_distance_is_signed_and_never_nan_where_the_gradient_vanishes() {
    assert_near(at("implicit(3 * x + 4 * y - 5)", 0.0, 0.0), -1.0, 1e-15);
    assert_near(at("implicit(x^2 + y^2 - 1)", 0.1, 0.0), -4.95, 1e-12);
    assert_near(
        field("implicit(x + 2 * y + 2 * z)").point(Point::from([0.0, 0.0, 3.0])).unwrap(),
        2.0,
        1e-15,
    );
    assert_eq!(value("implicit(x * y)"), 0.0);
    assert!(
        (-1e31..-1e6).contains(&value("implicit(x^2 + y^2 - 1)"))
            && value("implicit(sqrt(x^2 + y^2) + 1)").is_finite()
    );
}
