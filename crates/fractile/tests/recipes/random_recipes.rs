//! Seeded random recipes: sound ones against a plain interpreter that works one point at a time, and broken ones.

use fractile::{Grid, Point};
use fractile_examples::EXAMPLES;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::support::*;

type Meaning = std::rc::Rc<dyn Fn(Point) -> f64>;

/// An expression, as text and as a function. Only exactly rounded operations are used, so the two
/// must agree to the bit.
#[derive(Clone)]
struct Sample(String, Meaning);

fn leaf(text: &str, meaning: fn(Point) -> f64) -> Sample {
    Sample(text.to_owned(), std::rc::Rc::new(meaning))
}

fn grow(rng: &mut SmallRng, earlier: &[Sample]) -> Sample {
    let [Sample(a, f), Sample(b, g), Sample(c, h)] = [(); 3].map(|()| earlier.choose(rng).unwrap().clone());
    let made = |text: String, meaning: Box<dyn Fn(Point) -> f64>| Sample(text, meaning.into());
    let moved = |mut point: Point, x, y| {
        (point.x, point.y) = (x, y);
        point
    };
    match rng.random_range(0..10) {
        0 => made(format!("{a} + {b}"), Box::new(move |p| f(p) + g(p))),
        1 => made(format!("{a} - {b} * {c}"), Box::new(move |p| f(p) - g(p) * h(p))),
        2 => made(format!("{a} / (1 + abs({b}))"), Box::new(move |p| f(p) / (1.0 + g(p).abs()))),
        3 => made(format!("floor({a})"), Box::new(move |p| f(p).floor())),
        4 | 5 => {
            made(format!("if({a} > {b}, {c}, {a})"), Box::new(move |p| if f(p) > g(p) { h(p) } else { f(p) }))
        }
        6 => made(format!("if({a}, {b}, {c})"), Box::new(move |p| if f(p) != 0.0 { g(p) } else { h(p) })),
        7 => made(format!("{a}.at({b}, {c})"), Box::new(move |p| f(moved(p, g(p), h(p))))),
        8 => made(
            format!("dx({a}, over: pixel)"),
            Box::new(move |p| {
                (f(moved(p, p.x + p.pixel, p.y)) - f(moved(p, p.x - p.pixel, p.y))) / (2.0 * p.pixel)
            }),
        ),
        _ => made(
            format!("dy({a}, over: pixel)"),
            Box::new(move |p| {
                (f(moved(p, p.x, p.y + p.pixel)) - f(moved(p, p.x, p.y - p.pixel))) / (2.0 * p.pixel)
            }),
        ),
    }
}

#[test]
fn random_recipes_equal_a_plain_interpreter_and_keep_their_range() {
    let mut rng = SmallRng::seed_from_u64(2);
    for round in 0..300 {
        let mut known = vec![
            leaf("x", |p| p.x),
            leaf("y", |p| p.y),
            leaf("t", |p| p.t),
            leaf("(3)", |_| 3.0),
            leaf("clamp(x, -2, 5)", |p| p.x.clamp(-2.0, 5.0)),
            leaf("clamp(y, -3, -1)", |p| p.y.clamp(-3.0, -1.0)),
        ];
        let mut text = String::new();
        for index in 0..8 {
            let Sample(expression, meaning) = grow(&mut rng, &known[known.len().saturating_sub(7)..]);
            text += &format!("v{index} = {expression}\n");
            known.push(Sample(format!("v{index}"), meaning));
        }
        let (field, meaning) = (field(&text), &known[known.len() - 1].1);
        let grid = Grid::new(70, 66)
            .with_step(if round % 4 == 0 { 0.3 } else { 0.25 })
            .with_offset(-50, -20)
            .with_time(1.5);
        let (low, high) = field.range().unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        for (point, found) in positions(&grid).into_iter().zip(samples::<f64>(&field, &grid)).step_by(13) {
            let expected = meaning(point);
            assert!(
                found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(),
                "{text}{point:?}: {found} {expected}"
            );
            assert!(
                found.is_nan() || (low..=high).contains(&found),
                "{text}{found} is outside {low}..{high}"
            );
        }
    }
}

#[test]
fn random_token_soup_is_a_recipe_or_a_diagnostic() {
    let words = [
        "a",
        "b",
        "x",
        "=",
        "=",
        "(",
        "(",
        ")",
        ")",
        ",",
        ".",
        "at",
        "perlin",
        "partition",
        "1",
        "2.5e",
        "1e9",
        "-",
        "^",
        "<",
        "\n",
        "\r",
        ";",
        "fn",
        "param",
        "in",
        "..",
        "view",
        "span",
        ":",
        "\"#fff\"",
        "\"",
        "\u{e9}",
        "\u{feff}",
        "#",
        "not",
        "auto",
        "if",
        "id",
        "[",
        "]",
        "\t",
    ];
    let (mut rng, mut accepted) = (SmallRng::seed_from_u64(3), 0);
    for _ in 0..30_000 {
        let joint = if rng.random() { " " } else { "" };
        let text = (0..rng.random_range(0..9))
            .map(|_| *words.choose(&mut rng).unwrap())
            .collect::<Vec<_>>()
            .join(joint);
        match try_recipe(&text, 0) {
            Ok(_) => accepted += 1,
            Err(fractile::Error::Recipe(diagnostic)) => {
                assert!(text.get(diagnostic.span()).is_some(), "{text:?}");
            }
            Err(other) => panic!("{text:?}: {other}"),
        }
    }
    assert!(accepted > 100);
}

#[test]
fn a_damaged_example_is_a_diagnostic_or_keeps_the_one_rule_and_has_a_valid_shader() {
    let texts: Vec<&str> =
        EXAMPLES.iter().map(|example| example.1).chain(crate::conformance::cases()).collect();
    let words = |text: &'static str| {
        let code = text.split_inclusive('\n').filter(|line| !line.starts_with('#'));
        code.flat_map(|line| line.split_inclusive(|letter: char| !letter.is_alphanumeric()))
            .collect::<Vec<_>>()
    };
    let odd = ["0", "-1", "1e308", "1e-320", "(0/0)", "(1/0)", "x", "t", "auto", "\"\"", "(1, 2)"];
    let (mut rng, mut accepted) = (SmallRng::seed_from_u64(4), 0);
    for _ in 0..3000 {
        let [mut text, other] = [(); 2].map(|()| words(texts.choose(&mut rng).unwrap()));
        let place = rng.random_range(0..text.len());
        let ending = text[place].trim_start_matches(char::is_alphanumeric);
        let new = match rng.random_range(0..4) {
            0 => vec![],
            1 => vec![*other.choose(&mut rng).unwrap()],
            _ => vec![*odd.choose(&mut rng).unwrap(), ending],
        };
        text.splice(place..=place, new);
        let text = text.concat();
        match try_recipe(&text, 0).and_then(|recipe| recipe.output()) {
            Ok(field) => {
                let grid = Grid::new(3, 2).with_origin([-0.7, 0.4]).with_step(0.37);
                assert_same(
                    &bits(&field, Ask::Grid(&grid)),
                    &bits(&field, Ask::Batch(&positions(&grid))),
                    &text,
                );
                #[cfg(feature = "translate")]
                if let Err(error) = recipe(&text).shader().language(fractile::Language::Glsl).source() {
                    assert!(error.to_string().contains("has no shader"), "{text}: {error}");
                }
                accepted += 1;
            }
            Err(fractile::Error::Recipe(diagnostic)) => {
                assert!(text.get(diagnostic.span()).is_some(), "{text}");
            }
            Err(other) => assert!(other.to_string().contains("cannot be sampled"), "{text}: {other}"),
        }
    }
    assert!(accepted > 300, "{accepted}");
}
