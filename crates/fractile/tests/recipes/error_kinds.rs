//! Every error can be told apart by its kind.

use fractile::ErrorKind::{self, *};
use fractile::{Error, Grid, Mesh, Raster, Recipe, limits};

use crate::support::*;

#[track_caller]
fn assert_kind<T>(outcome: Result<T, Error>, kind: ErrorKind) {
    let error = outcome.map(drop).expect_err("an error");
    assert_eq!(error.kind(), kind, "{error}");
}

#[test]
fn mistakes_in_a_recipe_have_kinds() {
    let deep = format!("{}1{}", "(".repeat(200), ")".repeat(200));
    let long = " ".repeat(limits::TEXT_BYTES + 1);
    let wide = format!("({})", "1, ".repeat(limits::TUPLE_VALUES + 1));
    let doubling =
        (1..30).map(|n| format!("fn f{n}(a) = f{0}(a) + f{0}(a + 1)\n", n - 1)).collect::<String>();
    let exploding = format!("fn f0(a) = a\n{doubling}f29(x)");
    for (kind, texts) in [
        (Syntax, &["1 +", "\"open", "a = = 2"][..]),
        (UnknownName, &["heigth", "prelin(3)", "x.idd", "a = b; b = 1"]),
        (UnknownName, &["voronoi(sites: sites(\"capitals.csv\")).column(\"area\")"]),
        (Input, &["raster(\"lost.tif\")", "voronoi(sites: sites(\"lost.csv\"))"]),
        (Limit, &[&deep, &long, &wide, &exploding]),
        (WrongFieldKind, &["(1, 2, 3)"]),
        (Invalid, &["perlin(-3)", "perlin()", "param a = 5 in 0 .. 1; a"]),
    ] {
        for text in texts {
            assert_kind(try_recipe(text, 0).and_then(|recipe| recipe.output()), kind);
        }
    }
}

#[test]
fn mistakes_in_a_request_have_kinds() {
    let world =
        recipe("h = brownian(9); cells = voronoi(sites: sites(\"capitals.csv\")); c = ramp(h, \"magma\")");
    let [height, cells, colour] = ["h", "cells", "c"].map(|name| world.field(name).unwrap());
    let grid = Grid::new(2, 2);

    assert_kind(world.field("h +"), Syntax);
    assert_kind(world.field("water"), UnknownName);
    assert_kind(world.to_builder().param("tall", 1.0).build(), UnknownName);
    assert_kind(recipe("x").regions(), UnknownName);
    assert_kind(cells.root_column("area"), UnknownName);

    assert_kind(colour.point::<f32>([0.0, 0.0]), WrongFieldKind);
    assert_kind(height.level(1), WrongFieldKind);
    assert_kind(cells.level(1), WrongFieldKind);
    assert_kind(world.field("c # a ` mark").unwrap().typed::<f32>(), WrongFieldKind);
    assert_kind(colour.normal_map(true), WrongFieldKind);
    assert_kind(cells.clone().supersampled(2), WrongFieldKind);
    assert_kind(Mesh::solid(&colour).build(), WrongFieldKind);
    assert_kind(field("classes(x)").sites([0.0; 4], 0.0, |_, _| unreachable!()), WrongFieldKind);

    assert_kind(Raster::builder(1 << 20, 1 << 20), Limit);
    assert_kind(Mesh::solid(&height).resolution(5000).build(), Limit);
    assert_kind(Mesh::height_field(&height, &Grid::new(9000, 9000)).build(), Limit);
    assert_kind(field("pixel").point::<f64>([0.0, 0.0]), NeedsPixel);
    assert_kind(height.grid(&grid, &mut [0.0; 3]), BufferLength);
    assert_kind(world.shader().source(), NoShader);
    assert_kind(height.clone().interruptible(|| true).grid_to_vec::<f32>(&grid), Interrupted);
    assert_kind(height.clone().supersampled(99), Limit);
    assert_kind(height.supersampled(0), Invalid);
}

#[test]
fn the_words_of_a_user_do_not_change_the_kind() {
    let colour = Recipe::new("x").unwrap().field("\"#fff\" # past the limit of it").unwrap();
    let error = colour.point::<f32>([0.0, 0.0]).unwrap_err();
    assert!(error.to_string().contains(" the limit of "));
    assert_eq!(error.kind(), WrongFieldKind);
}
