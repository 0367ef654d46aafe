//! The grammar and the meaning of recipes.

use fractile::generators::{Noise, Partition, Seed};
use fractile::{Error, FieldKind, Generator, Grid, Point, Points, Recipe};

use crate::support::*;

#[test]
fn operators_bind_as_documented() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1 * 4", 2.0),
        ("2 * -3 + +1", -5.0),
        ("-7 % 3", 2.0),
        ("7 % -3", -2.0),
        ("1 + 1 == 2", 1.0),
        ("(2 >= 2) + (2 > 2) + (1 <= 2) + (1 != 1)", 2.0),
        ("not 1 > 2 and 5", 1.0),
        ("1 or 1 and 0", 1.0),
        ("1_000 + .5 + 1. + 2e-1 + 1.E1", 1011.7),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn shader_functions_take_glsl_order() {
    for (text, expected) in [
        ("step(2, 2) + 2 * step(2, 1)", 1.0),
        ("smoothstep(1, 3, 1.5)", 0.15625),
        ("mix(10, 20, 0.25)", 12.5),
        ("clamp(7, 0, 5)", 5.0),
        ("mod(-1, 4)", 3.0),
        ("min(4, 2, 3) + max(1, 9)", 11.0),
        ("hypot(2, 3, 6)", 7.0),
        ("degrees(atan2(1, 0))", 90.0),
        ("if(-0.5, 1, 2) + if(0, 10, 20)", 21.0),
        ("select(1.9, 5, 6, 7) + select(-3, 10, 20) + select(9, 100, 200, 300)", 316.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
    assert!(value("min(1, 0 / 0)").is_nan() && value("max(x / x, 1)").is_nan());
}

#[test]
fn each_maths_function_is_the_one_it_is_named_after() {
    let functions = [
        ("sin", libm::sin as fn(f64) -> f64),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("exp", libm::exp),
        ("exp2", libm::exp2),
        ("expm1", libm::expm1),
        ("log", libm::log),
        ("log2", libm::log2),
        ("log10", libm::log10),
        ("log1p", libm::log1p),
        ("sqrt", libm::sqrt),
        ("cbrt", libm::cbrt),
        ("ceil", libm::ceil),
        ("round", libm::round),
        ("trunc", libm::trunc),
    ];
    for (name, reference) in functions {
        assert_near(at(&format!("{name}(x)"), 0.7, 0.0), reference(0.7), 1e-15);
        // Its range must hold wherever the argument's lies.
        for (low, high) in [(-9.0, -4.0), (-2.0, 0.5), (0.2, 0.9), (1.0, 2.0), (3.0, 40.0)] {
            let bounded = field(&format!("{name}(clamp(x, {low}, {high}))"));
            let (least, most) = bounded.range().unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
            let values =
                samples::<f64>(&bounded, &Grid::new(500, 1).with_origin([-10.0, 0.0]).with_step(0.11));
            assert!(
                values.iter().all(|value| value.is_nan() || (least..=most).contains(value)),
                "{name} on {low}..{high}"
            );
        }
    }
}

#[test]
fn ranges_follow_by_interval_arithmetic() {
    for (text, expected) in [
        ("900 * (perlin(9) - 0.5)", Some((-1350.0, 450.0))),
        ("clamp(x, 2, 5)", Some((2.0, 5.0))),
        ("abs(simplex(9)) + (x > 0)", Some((0.0, 2.0))),
        ("(2 * value(9)) ^ 2", Some((0.0, 4.0))),
        ("if(x > 0, 3, perlin(9)).at(y, x)", Some((-1.0, 3.0))),
        ("mix(2, 4, hash(x))", Some((2.0, 4.0))),
        ("x % 8", Some((0.0, 8.0))),
        ("partition(80).edge", Some((0.0, 10.0))),
        ("1 / perlin(9)", None),
        ("x", None),
    ] {
        assert_eq!(field(text).range(), expected, "{text}");
    }
}

#[test]
fn recipes_read_the_same_however_they_were_typed() {
    let clean =
        "param k = 2 in -1 .. 3\nfn f(a, b) = a - b\nh = f(perlin(size: 9, style: \"ridged\"), x) * k\n";
    let expected = at(clean, 1.5, 2.5);
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " ;"),
        clean.replace('\n', "  # why (\n\n\t"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(" .. ", ".."),
        clean.replace(')', ",)"),
        clean.replace('(', "(\n  ").replace(',', ", # more\n").replace(')', "\n)"),
        clean.replace(" * ", " *\n  "),
        clean.replace(" * ", "\n  * "),
        clean.replace("h = ", "h =\n  "),
        clean.replace("\"ridged\"", "\u{201c}Ridged\u{201d}").replace('-', "\u{2212}"),
        clean.replace('"', "'"),
        format!("# title\nversion 1\n{}", clean.trim_end()),
    ] {
        assert_eq!(at(&text, 1.5, 2.5), expected, "{text:?}");
    }
}

#[test]
fn names_may_shadow_built_ins_from_where_they_are_defined() {
    assert_eq!(at("a = x\nx = 5\na + x", 1.0, 0.0), 6.0);
    assert_eq!(value("step = 2\nstep(1, step)"), 1.0);
    assert_eq!(value("fn early(v) = abs(v)\nfn abs(v) = abs(v) + 10\nearly(-1) + abs(-2)"), 13.0);
    assert_eq!(value("k = 1\nfn f(k, j) = k - j\nf(j: 2, k: 7) + k"), 6.0);
}

#[test]
fn at_substitutes_all_coordinates_at_once() {
    let point = Point::from([1.0, 2.0, 3.0]).time(4.0).pixel(5.0);
    let moved = |moves: &str| {
        field(&format!("(x + 10*y + 100*z + 1000*t + 10000*pixel){moves}")).point::<f64>(point).unwrap()
    };
    assert_eq!(moved(".at(y, x)"), 54312.0);
    assert_eq!(moved(".at(t: z, z: 0)"), 53021.0);
    assert_eq!(moved(".at(x + 1, y).at(2 * x, y)"), 54323.0);
}

#[test]
fn typed_generators_give_the_recipes_bits() {
    let (grid, seed) = (Grid::new(40, 30).with_step(7.3), Seed::new(u64::MAX - 1, u64::MAX));
    let made = |text: &str| try_recipe(text, u64::MAX - 1).unwrap().output().unwrap();
    let (mut heights, mut ids) = (vec![0.0; grid.len()], vec![0; grid.len()]);
    Noise::simplex(50.0).octaves(3).seed(seed).build().unwrap().grid(&grid, &mut heights).unwrap();
    Partition::builder(50.0).seed(seed).build().unwrap().grid(&grid, &mut ids).unwrap();
    assert_eq!(samples::<f32>(&made("1 * simplex(50, 3, seed: 18446744073709551615)"), &grid), heights);
    assert_eq!(samples::<i64>(&made("partition(50, seed: -1)"), &grid), ids);
    assert_ne!(samples::<i64>(&made("partition(50, seed: 18446744073709551614)"), &grid), ids);
}

#[test]
fn params_are_set_by_name_within_their_range() {
    let text = "param a = 1 in 0 .. 4\nparam b = 2 * a\nperlin(b) * 0 + b";
    let recipe = Recipe::builder(text).param("a", 3.0).build().unwrap();
    assert_eq!(recipe.output().unwrap().point::<f64>([0.0, 0.0]), Ok(6.0));
    assert_eq!((recipe.params()[0].default, recipe.params()[0].range), (1.0, Some((0.0, 4.0))));
    let refusal =
        |name: &str, value| Recipe::builder(text).param(name, value).build().unwrap_err().to_string();
    assert!(refusal("a", 5.0).contains("from 0 to 4, not 5"));
    assert!(refusal("A", 1.0).contains("did you mean `a`"));
    assert!(refusal("sea", 1.0).contains("its params are `a`, `b`"));
    assert!(refusal("b", f64::NAN).contains("finite"));
}

#[test]
fn fields_are_found_by_name_or_expression() {
    let recipe = recipe("param p = 1\nr = partition(9)\nstops = (1, 2)\nh = x + p\npalette(r)");
    assert_eq!(recipe.fields().collect::<Vec<_>>(), [("r", FieldKind::Regions), ("h", FieldKind::Number)]);
    assert_eq!(
        (recipe.output().unwrap().name(), recipe.field("value").unwrap().kind()),
        ("value", FieldKind::Colour)
    );
    assert_eq!(recipe.field("r.id").unwrap().kind(), FieldKind::Id);
    assert_eq!(recipe.field("2 * h").unwrap().point::<f64>([4.0, 0.0]), Ok(10.0));
    assert!(recipe.field("height").unwrap_err().to_string().contains("the recipe defines `r`, `h`"));
    assert!(recipe.field("stops").unwrap_err().to_string().contains("cannot be sampled"));
}

#[test]
fn the_view_is_stated_or_natural_and_may_move() {
    let view = |text: &str, t| recipe(text).view(t).map(|view| (view.center, view.span));
    assert_eq!(view("view(center: (3 * t, -1), span: 100 / t)\nx", 2.0), Ok(([6.0, -1.0], 50.0)));
    assert!(view("view(span: 100 / t)\nx", 0.0).is_err());
    assert_eq!(view("perlin(10) + simplex(99)", 0.0), Ok(([0.0, 0.0], 80.0)));
    assert_eq!(view("view(center: (1, 2))\nvalue(10, period: 30)", 0.0), Ok(([1.0, 2.0], 30.0)));
    assert_eq!(view("voronoi(sites: scatter(9, (0, 0, 40, 20)))", 0.0), Ok(([20.0, 10.0], 40.0)));
}

#[test]
fn a_wrong_request_is_an_error() {
    let (number, shade) = (field("perlin(9)"), field("hillshade(perlin(9))"));
    assert!(number.grid(&Grid::new(2, 2), &mut [0.0_f32; 3]).is_err());
    assert!(number.grid(&Grid::new(usize::MAX, 9), &mut [0.0_f32; 3]).is_err());
    assert!(number.batch(Points::new(&[0.0], &[]), &mut [0.0_f32]).is_err());
    assert!(number.point::<i64>([0.0, 0.0]).is_err() && number.point::<[u8; 4]>([0.0, 0.0]).is_err());
    assert!(matches!(shade.point::<f64>([0.0, 0.0]), Err(Error::NeedsPixel(_))));
    assert!(shade.uses_pixel() && !number.uses_pixel() && field("partition(9, depth: auto)").uses_pixel());
    assert_eq!(number.grid::<f32>(&Grid::new(0, 5), &mut []), Ok(()));
}
