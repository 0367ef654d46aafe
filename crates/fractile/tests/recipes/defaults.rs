//! Which definition is meant when none is named.

use fractile::{Error, Field, Recipe};

fn chosen(text: &str, part: fn(&Recipe) -> Result<Field, Error>) -> String {
    part(&Recipe::new(text).unwrap()).unwrap().to_string()
}

#[test]
fn heights_and_solids_follow_one_rule() {
    for (usual, part) in [("height", Recipe::heights as fn(&Recipe) -> _), ("distance", Recipe::solid)] {
        let chosen = |text: &str| chosen(&text.replace("USUAL", usual), part);
        assert_eq!(chosen("USUAL = z - 1; glow = exp(-USUAL)"), usual);
        assert_eq!(chosen("USUAL = z - 1; glow = exp(-USUAL); ramp(glow, \"magma\")"), usual);
        assert_eq!(chosen("USUAL = z - 1; 2 * z"), "2 * z");
        assert_eq!(chosen("ball = z - 1; shell = abs(ball)"), "shell");
        assert_eq!(chosen("USUAL = \"#fff\"; ball = z - 1; paint = USUAL"), "ball");
    }
}

#[test]
fn behind_a_colour_a_solid_depends_on_z() {
    let text = "ball = z - 1; tint = x; paint = ramp(tint, \"magma\")";
    assert_eq!([chosen(text, Recipe::solid), chosen(text, Recipe::heights)], ["ball", "tint"]);
    let flat = Recipe::new("tint = x; paint = ramp(tint, \"magma\")").unwrap();
    assert!(flat.solid().unwrap_err().to_string().contains("has no solid"));
}

#[test]
fn a_bare_expression_has_a_name_of_its_own() {
    for (text, name) in
        [("7", "value"), ("value = 1; 7", "value_"), ("param value = 1; value_ = 2; 7", "value__")]
    {
        let recipe = Recipe::new(text).unwrap();
        assert_eq!(recipe.output().unwrap().name(), name);
        assert_eq!(recipe.field(name).unwrap().point([0.0, 0.0]), Ok(7.0));
    }
}
