//! Escape-time sets as values of a recipe.

use fractile::generators::{EscapeSet, SetMember};
use fractile::{Generator, Grid, Point};

use crate::support::*;

#[test]
fn a_recipe_gives_the_typed_generators_bits() {
    let point = Point::from([0.31, 0.93, -0.2]).time(0.25);
    for (text, set) in [
        (
            "julia((-0.4, t), power: 3, iterations: 50)",
            EscapeSet::julia([-0.4, 0.25]).power(3).iterations(50),
        ),
        ("mandelbrot()", EscapeSet::mandelbrot()),
        (
            "quaternion_julia((-1, t, 0.1, 0), w: t)",
            EscapeSet::quaternion_julia([-1.0, 0.25, 0.1, 0.0]).w(0.25),
        ),
    ] {
        for (name, member) in [
            ("", SetMember::Distance),
            (".distance", SetMember::Distance),
            (".estimate", SetMember::Estimate),
            (".upper", SetMember::Upper),
            (".potential", SetMember::Potential),
            (".escape", SetMember::Escape),
            (".inside", SetMember::Inside),
            (".trap", SetMember::Trap),
        ] {
            let expected = set.build().unwrap().member(member).point(point);
            assert_eq!(field(&format!("{text}{name}")).point(point), Ok(expected), "{text}{name}");
        }
    }
}

#[test]
fn a_field_knows_when_it_is_magnified_past_f64() {
    let resolves =
        |text, center: [f64; 2], span| field(text).resolves(&Grid::new(1024, 1024).centered(center, span));
    assert!(
        resolves("mandelbrot().escape", [-0.74, 0.13], 1e-12) && resolves("perlin(1e-20)", [0.0; 2], 1e-20)
    );
    assert!(!resolves("mandelbrot().escape", [-0.74, 0.13], 1e-14));
    assert!(!resolves("mandelbrot().at(x * 1e-15 - 0.74, y * 1e-15)", [0.0; 2], 4.0));
    // Near 0 the positions are fine, but their squares are lost beside c.
    assert!(resolves("julia((0, 1))", [0.0; 2], 1e-5) && !resolves("julia((0, 1))", [0.0; 2], 1e-9));
}

#[test]
fn mistakes_with_sets_are_explained() {
    for (text, cause) in [
        ("julia((0, x))", "expressions of `t`"),
        ("julia((0, 0), power: 2.5)", "whole constant from 2 to 64"),
        ("julia((1e9, 0))", "`c` must be from"),
        ("mandelbrot(iterations: 1e7)", "1 to 1000000"),
        ("mandelbrot() + 1", "`.distance`"),
    ] {
        assert!(error(text).contains(cause), "{}", error(text));
    }
}
