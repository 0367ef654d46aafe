//! Each member's value, and the one rule.

use fractile_fields::{EscapeSet, Generator, Grid, SetMember, SimdLevel};

use crate::reference::Plain;

use SetMember::{Distance, Escape, Estimate, Inside, Potential, Trap, Upper};
const MEMBERS: [SetMember; 7] = [Distance, Estimate, Upper, Potential, Escape, Inside, Trap];

/// Short orbits, so that rounding cannot part the two ways of computing them.
fn sets() -> [Plain; 9] {
    [
        Plain::julia([-0.8, 0.156], 2, 60),
        Plain::julia([-0.123, 0.745], 2, 300),
        Plain::julia([0.1, 0.1], 2, 40),
        Plain::julia([0.4, 0.3], 3, 40),
        Plain::julia([-0.7, 0.4], 6, 20),
        Plain::mandelbrot(2, 70),
        Plain::mandelbrot(5, 30),
        Plain::quaternion([-0.2, 0.6, 0.2, 0.2], 0.1, 12),
        Plain::quaternion([-1.0, 0.0, 0.0, 0.0], -0.3, 30),
    ]
}

fn render(set: &EscapeSet, member: SetMember, grid: &Grid) -> Vec<f64> {
    let mut out = vec![0.0; grid.len()];
    set.member(member).grid(grid, &mut out).unwrap();
    out
}

#[test]
fn members_match_the_plain_orbit() {
    for (set, &member) in sets().iter().flat_map(|set| MEMBERS[1..].iter().map(move |member| (set, member))) {
        let points = set.uniform(3000);
        for (&point, found) in points.iter().zip(set.sample(member, &points)) {
            let expected = set.member(member, point);
            assert!(
                (found - expected).abs() <= 1e-7 * expected + if member == Trap { 1e-12 } else { 0.0 },
                "{member:?} of {set:?} at {point:?} is {found}, not {expected}"
            );
        }
    }
}

#[test]
fn the_disc_has_its_closed_forms() {
    let disc = EscapeSet::julia([0.0; 2]).build().unwrap();
    for radius in [1.1_f64, 2.0, 10.0, 1e20] {
        let log = radius.ln();
        for (member, expected) in [(Potential, log), (Estimate, radius * log), (Distance, radius - 1.0)] {
            let found = disc.member(member).point([0.6 * radius, -0.8 * radius]);
            assert!((found / expected - 1.0).abs() < 1e-12, "{member:?} at {radius} is {found}");
        }
    }
}

#[test]
fn areas_are_the_published_ones() {
    let area =
        |set: EscapeSet, grid: Grid| render(&set, Inside, &grid).iter().sum::<f64>() * grid.step.powi(2);
    let mandelbrot = EscapeSet::mandelbrot().iterations(5000).build().unwrap();
    let found = area(mandelbrot, Grid::new(1024, 1024).centered([-0.75, 0.0], 2.5));
    assert!((found / 1.506592 - 1.0).abs() < 0.002, "{found}");
    let found =
        area(EscapeSet::julia([-1.0, 0.0]).build().unwrap(), Grid::new(1024, 512).centered([0.0; 2], 3.4));
    assert!((found - 1.414).abs() < 0.003, "{found}");
}

#[test]
fn long_orbits_do_not_overflow() {
    // Past the cusp by e, an orbit takes about π / √e steps to get through the gap.
    let [near, nearer] = [1e-6, 1e-10].map(|gap: f64| {
        let mandelbrot = EscapeSet::mandelbrot().iterations(EscapeSet::MAX_ITERATIONS).build().unwrap();
        let [distance, estimate, upper, _, escape, ..] =
            MEMBERS.map(|member| mandelbrot.member(member).point([0.25 + gap, 0.0]));
        assert!((escape * gap.sqrt() / std::f64::consts::PI - 1.0).abs() < 0.01, "{escape}");
        assert!(0.0 < distance && distance < estimate && estimate < upper && upper < gap);
        distance
    });
    assert!(nearer < near);

    // On the segment of c = -2 the derivative doubles with each step, far past the largest f64.
    for set in [
        Plain::julia([-2.0, 0.0], 2, 50_000),
        Plain::mandelbrot(2, 50_000),
        Plain::julia([0.9, 0.3], 64, 9000),
    ] {
        let points: Vec<_> =
            (0..300).map(|index| [-1.9, 0.1_f64.powi(index), 0.0]).chain(set.uniform(200)).collect();
        for member in MEMBERS {
            assert!(
                set.sample(member, &points).iter().all(|value| (0.0..f64::MAX).contains(value)),
                "{member:?}"
            );
        }
    }
}

#[test]
fn a_span_of_1e_minus_12_is_sharp() {
    // The Mandelbrot set repeats itself around c = i at this scale, so deep views must look alike.
    let (mandelbrot, turn) = (EscapeSet::mandelbrot().iterations(2000).build().unwrap(), 32.0_f64.powi(4));
    let [shallow, deep] = [1e-12 * turn, 1e-12].map(|span| {
        let grid = Grid::new(256, 256).centered([0.0, 1.0], span);
        render(&mandelbrot, Estimate, &grid)
            .into_iter()
            .map(|estimate| estimate / grid.step)
            .collect::<Vec<_>>()
    });
    let worst = shallow.iter().zip(&deep).map(|(shallow, deep)| (shallow - deep).abs()).fold(0.0, f64::max);
    assert!(worst < 0.5, "{worst} pixels");
    assert!(deep.iter().any(|&pixels| pixels > 30.0));
}

/// The level is the whole process's, so this is the only test that sets it.
#[test]
fn points_batches_and_grids_agree_at_every_level_and_for_good() {
    let grid = Grid::new(531, 5).centered([0.0, 0.3, 0.2], 3.7);
    let points: Vec<_> = (0..grid.len()).map(|at| [grid.x(at % 531), grid.y(at / 531), grid.z(0)]).collect();
    let bits = |values: Vec<f64>| values.into_iter().map(f64::to_bits).collect::<Vec<_>>();
    let mut digest = 0_u64;
    for (set, member) in sets().into_iter().flat_map(|set| MEMBERS.map(|member| (set, member))) {
        let field = set.fast().member(member);
        let expected = bits(points.iter().map(|&point| field.point(point)).collect());
        for level in SimdLevel::available() {
            level.activate();
            assert!(bits(render(&set.fast(), member, &grid)) == expected, "{member:?} of {set:?} on {level}");
            assert!(bits(set.sample(member, &points)) == expected, "{member:?} of {set:?} on {level}");
        }
        digest = expected
            .iter()
            .fold(digest, |digest, bits| (digest.rotate_left(5) ^ bits).wrapping_mul(0x100_0000_01b3));
    }
    assert_eq!(digest, 11275599605437140141, "users' pictures have changed");
}

#[test]
fn odd_positions_are_nan_and_odd_arguments_are_refused() {
    for (set, member) in sets().into_iter().flat_map(|set| MEMBERS.map(|member| (set, member))) {
        let odd = [[f64::NAN, 0.0, 0.0], [0.0, f64::INFINITY, 0.0], [-1e300, 1.0, 0.0]];
        assert!(set.sample(member, &odd).iter().all(|value| value.to_bits() == f64::NAN.to_bits()));
    }
    let julia = EscapeSet::julia([0.0; 2]);
    for (builder, name) in [
        (julia.power(1), "power"),
        (julia.iterations(0), "iterations"),
        (julia.w(1.0), "w"),
        (EscapeSet::julia([f64::NAN, 0.0]), "c"),
        (EscapeSet::quaternion_julia([0.0; 4]).power(3), "power"),
    ] {
        assert!(builder.build().unwrap_err().to_string().starts_with(&format!("`{name}`")));
    }
}
