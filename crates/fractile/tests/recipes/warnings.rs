//! What functions warn of, and where.

use fractile::limits;

use crate::support::*;

#[test]
fn a_warning_points_at_its_argument_and_changes_no_sample() {
    let world = recipe("a = 1\nb = perlin(100, hurst: 0.5)");
    let [warning] = world.warnings() else { panic!("{:?}", world.warnings()) };
    assert_eq!((warning.line(), warning.column()), (2, 24));
    assert!(warning.to_string().starts_with("warning: `hurst` has no effect"), "{warning}");
    assert!(warning.help().unwrap().contains("octaves"));
    assert_eq!(at(world.text(), 3.0, 4.0), at("perlin(100)", 3.0, 4.0));

    assert!(
        recipe("raster(\"void.npy\")").warnings()[0].summary().contains("no sample of this file has data")
    );
}

#[test]
fn ordinary_recipes_have_no_warnings() {
    let examples = fractile_examples::EXAMPLES.iter().map(|(_, text)| *text);
    for text in examples.chain(fractile::functions().map(|(_, function)| function.example())) {
        assert_eq!(recipe(text).warnings(), [], "{text}");
    }
}

#[test]
fn a_warning_in_a_fn_is_given_once_and_names_its_call() {
    let world = recipe("fn hills(size) = value(size, lacunarity: 3)\nhills(10) + hills(20)");
    let [warning] = world.warnings() else { panic!("{:?}", world.warnings()) };
    assert_eq!(warning.line(), 1);
    assert!(warning.to_string().contains("in this call"), "{warning}");
}

#[test]
fn an_expression_has_only_its_own_warnings() {
    let world = recipe("a = perlin(100, hurst: 0.5)");
    assert_eq!(world.field("2 * a").unwrap().warnings(), []);
    let field = world.field("a + simplex(9, lacunarity: 3)").unwrap();
    let [warning] = field.warnings() else { panic!("{:?}", field.warnings()) };
    assert_eq!(warning.span(), 27..28);
}

#[test]
fn warnings_stop_at_their_limit() {
    let text: String = (1..100).map(|size| format!("a{size} = perlin({size}, hurst: 0.5)\n")).collect();
    assert_eq!(recipe(&text).warnings().len(), limits::WARNINGS);
}

#[test]
fn a_slope_of_hidden_steps_is_warned_of() {
    for text in ["dx(hash(floor(x / 10)))", "slope(100 * voronoi(9).random + y)", "dy(hash(partition(9).id))"]
    {
        assert!(recipe(text).warnings()[0].summary().contains("steps"), "{text}");
    }
    for text in [
        "dx(floor(x / 10))",
        "dx(hash(floor(x / 10)), over: pixel)",
        "dy(hash(floor(x)) * y)",
        "slope(brownian(9))",
    ] {
        assert!(recipe(text).warnings().is_empty(), "{text}");
    }
}

#[test]
fn a_habit_from_another_tool_gets_a_way_that_works() {
    for (text, way) in [
        ("distance(x, y)", "length(a - b)"),
        ("hypot((x, y))", "hypot(x, y)"),
        ("length(x, y)", "length((x, y))"),
    ] {
        assert!(error(text).contains(way), "{}", error(text));
        assert!(value(&format!("a = (1, 2); b = (x, y); {way}")).is_finite());
    }
}
