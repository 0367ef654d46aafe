//! Vectors, blocks and `repeat`, against the same formulas written out with plain numbers.

use fractile::{ErrorKind, Grid, limits};

use crate::support::*;

#[track_caller]
fn assert_alike(short: &str, long: &str) {
    let grid = Grid::new(70, 9).with_origin([-2.1, 0.9, 0.4]).with_step(0.043).with_time(0.7);
    let [found, expected] = [short, long].map(|text| {
        samples::<f64>(&field(text), &grid)
            .into_iter()
            .map(|value| value.to_bits().into())
            .collect::<Vec<_>>()
    });
    assert_same(&found, &expected, short);
}

#[test]
fn vectors_work_part_by_part() {
    for (short, long) in [
        ("(2 * (x, y) - (1, z) / t).y", "2 * y - z / t"),
        ("(-(x, y, z) ^ 2 % (3, 0.1, 1)).y", "-y ^ 2 % 0.1"),
        ("sin(floor(7 * (x, y))).x", "sin(floor(7 * x))"),
        ("max((x, y), 0.8, (y, x)).y", "max(y, 0.8, x)"),
        ("clamp((x, y), (0, 0.6), 0.7).y", "clamp(y, 0.6, 0.7)"),
        ("mix((x, y), (z, t), (0.1, y)).y", "mix(y, t, y)"),
        ("if(x > 0, (x, y), 5).y + select(x, (1, 2), (3, 4)).x", "if(x > 0, y, 5) + select(x, 1, 3)"),
        ("smoothstep(0, (1, 2), (x, y)).y", "smoothstep(0, 2, y)"),
        ("(x, y, z, t).wzy.yx.x", "z"),
        ("((x, y), \"#f00\").x.y", "y"),
        ("length((x, y, z))", "sqrt(x ^ 2 + y ^ 2 + z ^ 2)"),
        ("dot((x, y), (z, 3))", "x * z + y * 3"),
        ("cmul((x, y), (z, t)).y", "x * t + y * z"),
        ("perlin(1, dims: 3).at(2 * (y, x), z: t)", "perlin(1, dims: 3).at(2 * y, 2 * x, t)"),
        ("(x * t, perlin(1)).at((y, z, 0, x)).x", "y * x"),
        ("r = voronoi(1); perlin(2).at(r.site)", "r = voronoi(1); perlin(2).at(r.site_x, r.site_y)"),
        ("hash(floor((x, y)), 3)", "hash(floor(x), floor(y), 3)"),
    ] {
        assert_alike(short, long);
    }
}

#[test]
fn products_and_turns_have_their_closed_forms() {
    for (text, expected) in [
        ("dot(cross((1, 2, 3), (4, 5, 7)), (1, 10, 100))", -1.0 + 50.0 - 300.0),
        ("cross((2, 0), (1, 3))", 6.0),
        ("normalize((3, 4)).y", 0.8),
        ("length(normalize((x, y, z)))", 0.0),
        ("rotate((2, 0), pi / 6).y", 1.0),
        ("dot(rotate((1, 0, 5), pi / 2), (1, 10, 100))", 510.0),
        // A third of a turn about a cube's diagonal takes each axis to the next.
        ("dot(rotate((1, 2, 3), tau / 3, axis: (5, 5, 5)), (1, 10, 100))", 213.0),
        ("perlin(length((30, 40))).at(7, 9) - perlin(50).at(7, 9)", 0.0),
    ] {
        assert_near(value(text), expected, 1e-12);
    }
}

#[test]
fn a_block_has_its_own_names() {
    let ring = "away = 100\nfn ring(p, radius) = {\n    away = length(p) - radius\n\n    -abs(away)\n}\nring((x, y), 1) + away";
    assert_alike(ring, "-abs(sqrt(x ^ 2 + y ^ 2) - 1) + 100");
    assert_alike("max({ a = x\n  b = { a = a + 1; 2 * a }\n  a + b }, 0)", "max(x + 2 * (x + 1), 0)");
    assert_alike("fn f(k) = { fn g(v) = k * v; k = 3; g(k) }\nf(x)", "x * 3");
    assert!(recipe("fn f(a) = { inner = a; inner }\nf(x)").field("inner").is_err());
}

#[test]
fn repeat_is_its_turns_written_out() {
    assert_alike("fn f(v) = sin(v) + y; repeat(3, x, f)", "sin(sin(sin(x) + y) + y) + y");
    assert_alike("fn f(v) = v + 1; repeat(0, x, f)", "x");
    assert_alike(
        "fn add(sum, i) = sum + perlin(2 / 2 ^ i, seed: i); repeat(3, 0, add)",
        "0 + perlin(2) + perlin(1, seed: 1) + perlin(0.5, seed: 2)",
    );
    assert_alike("fn f(s) = ((s.y, s.x.x), s.x.y); repeat(2, ((x, y), z), f).x.x", "y");
    assert_alike("fn f(c) = c * x; repeat(2, \"#fff\", f).g", "1 * x * x");
}

/// Counts around the sizes of the groups that turns are skipped in. The test is one that can stop being true.
#[test]
fn until_stops_at_the_first_state_that_passes() {
    let grid = Grid::new(150, 70).with_origin([-2.0, 1.2]).with_step(0.03);
    for count in [1, 7, 8, 9, 63, 64, 65, 600] {
        let text = format!(
            "fn next(s) = {{ z = cmul(s.xy, s.xy) + (x, y); (z.x, z.y, s.z + 1) }}
             fn done(s) = s.x > 0.3 or s.x < -2 or abs(s.y) > 2
             repeat({count}, (0, 0, 0), next, until: done).z"
        );
        for (found, point) in samples::<f64>(&field(&text), &grid).into_iter().zip(positions(&grid)) {
            let (mut z, mut turns) = ([0.0_f64; 2], 0);
            while turns < count && (-2.0..=0.3).contains(&z[0]) && z[1].abs() <= 2.0 {
                z = [z[0] * z[0] - z[1] * z[1] + point.x, z[0] * z[1] + z[1] * z[0] + point.y];
                turns += 1;
            }
            assert_eq!(found, f64::from(turns), "{count} turns at {point:?}");
        }
    }
}

#[test]
fn loops_keep_to_the_limits() {
    let kind = |text: &str| try_recipe(text, 0).unwrap_err().kind();
    assert!(try_recipe(&format!("fn f(v) = sin(v); repeat({}, x, f)", limits::REPEATS), 0).is_ok());
    let nested =
        "fn f(v) = sin(v); fn g(v) = repeat(9999, v, f); fn h(v) = repeat(9999, v, g); repeat(9999, x, h)";
    assert_eq!(kind(nested), ErrorKind::Limit);
    assert_eq!(kind(&nested.replace("sin(v)", "v")), ErrorKind::Limit);
    assert_eq!(kind(&format!("{}x{}", "{".repeat(500), "}".repeat(500))), ErrorKind::Limit);
    let names: String = (0..=limits::LOCAL_NAMES).map(|index| format!("a{index} = x\n")).collect();
    assert_eq!(kind(&format!("{{{names} x }}")), ErrorKind::Limit);
    let closures = (0..40).fold("x".to_owned(), |inner, _| format!("{{ fn f(a) = {inner}; f(1) + f(2) }}"));
    assert_eq!(kind(&closures), ErrorKind::Limit);
}

#[test]
fn mistakes_are_explained() {
    for (text, expected) in [
        ("(x, y) + (x, y, z)", "a vector of 2 does not go with a vector of 3"),
        ("mix((1, 0, 0), \"#fff\", x).x", "does not go with a colour"),
        ("(x, y).z", "a vector of 2 has no `.z`"),
        ("(x, y) < 1", "does not work on a vector"),
        ("2 * (x, y)", "a vector gives numbers by `.x`"),
        ("length(x, y)", "brackets of its own"),
        ("vec2(x, y)", "a vector is a tuple"),
        ("perlin(9).at((x, y), 3)", "the vector already gives y"),
        ("sphere((x, y), 1)", "must be a vector of 3"),
        ("{ a = 1 }", "this block has no value"),
        ("{ a = 1\n a", "never closed"),
        ("{ x\n y }", "only the last line of a block"),
        ("{ a = 1; a = 2; a }", "already defined"),
        ("fn f(a) { a }", "write `fn name(a, b) = { ... }`"),
        ("fn f(a) = { return a }", "a block's value is its last line"),
        ("fn f(a) = { size = a; szie }", "did you mean `size`?"),
        ("repeat(3, x, sin)", "must be the name of a `fn`"),
        ("fn next(a) = a; repeat(3, x, next(x))", "write only its name"),
        ("fn next(a) = a; repeat(3, x, nxet)", "did you mean `next`?"),
        ("fn f(a) = (a, a); repeat(3, x, f)", "`f` gives a vector of 2, but the state is a number"),
        ("fn f(a, b, c) = a; repeat(3, x, f)", "must take the state as one parameter"),
        ("fn f(a) = a; repeat(x, x, f)", "`count` must be a whole constant"),
        ("fn f(a) = a; repeat(3, (x, y), f, until: f)", "`f` must give a number, not a vector"),
        ("curve(x, ((0, 0), (0, 1)))", "each must be above the one before it"),
        ("lookup(x, y, ((1, 2), (3, 4, 5)))", "row 2 of the table has 3 entries"),
        ("lookup(x, y, ((1, 2), (3, 4)), rows: (0, 1))", "must hold the number between them"),
        ("hsv(0.2, 80)", "write `80 / 100`"),
        ("blur(x, 1, samples: 6)", "a multiple of 4"),
        ("hexes(10, period: (0, 10))", "would distort hexagons"),
        ("bricks(10, 4, period: 10)", "a whole multiple of `height`"),
    ] {
        assert!(error(text).contains(expected), "{text}: {}", error(text));
    }
}

#[test]
fn no_new_word_is_reserved() {
    let text = "fn smin(a, b, k) = a; fn repeat(a) = a; length = 1; as = 2; until = 3; box = 4; smin(length + as + until + repeat(box), 0, 9)";
    assert_eq!(value(text), 10.0);
}
