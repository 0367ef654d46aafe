//! The text of shaders. Their values are held to the CPU's in `tests/test_shaders.py`, which needs a GPU's driver.

use crate::support::*;

fn wgsl(text: &str) -> String {
    recipe(text).shader().source().unwrap()
}

fn refusal(text: &str) -> String {
    recipe(text).shader().source().unwrap_err().to_string()
}

#[test]
fn a_shader_has_only_the_helpers_that_it_needs() {
    assert_eq!(wgsl("x + y").matches("fn ").count(), 1);
    let noise = wgsl("cells = voronoi(9)\nperlin(9) + perlin(9).at(y, x)");
    assert_eq!(noise.matches("_sample(p:").count(), 1);
    assert!(
        ["Region", "simplex", "into_period", "tile_origin", "$"].iter().all(|word| !noise.contains(word))
    );
}

#[test]
fn generators_of_one_kind_share_their_code() {
    let source = wgsl("perlin(9) + perlin(30, octaves: 4, seed: 1) + perlin(9, style: \"ridged\")");
    assert_eq!(source.matches("_sample(p:").count(), 2);
    assert!(
        source
            .contains("// perlin(size: 30, octaves: 4, seed: 1)\nfn fractile_perlin_30(p: vec2<f32>) -> f32")
    );
}

#[test]
fn many_calls_of_one_field_share_a_loop() {
    let source = wgsl("height = 9 * perlin(9); hillshade(height) + blur(perlin(5), 2)");
    assert_eq!(
        ["= fractile_height(", "= fractile_perlin_5("].map(|call| source.matches(call).count()),
        [1, 1]
    );
}

/// The part of a shader that its reader would edit, without the prefix.
fn own_part(text: &str) -> String {
    wgsl(text).rsplit("----\n\n").next().unwrap().replace("fractile_", "")
}

#[test]
fn a_shader_keeps_the_recipes_shape() {
    let text = "
        fn ring(q, radius) = {
            away = length(q) - radius
            abs(away)
        }
        c = 0.5 * (x, y) + (1, 2)
        fn square(z) = cmul(z, z) + c
        fn escaped(z) = ring(z, 0) > 2
        last = repeat(1000, (0, 0), square, until: escaped)
        shade = mix(\"#ff0000\", \"#0000ff\", smoothstep(0, 2, ring(last, 1))) * sin(t)";
    let expected = "\
fn ring(q: vec2<f32>, radius: f32) -> f32 {
    let away = length(q) - radius;
    return abs(away);
}

fn escaped(z: vec2<f32>) -> bool {
    return ring(z, 0.0) > 2.0;
}

fn cmul(a: vec2<f32>, b: vec2<f32>) -> vec2<f32> {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn square(z: vec2<f32>, c: vec2<f32>) -> vec2<f32> {
    return cmul(z, z) + c;
}

fn repeat_square(start: vec2<f32>, c: vec2<f32>) -> vec2<f32> {
    var z = start;
    for (var turn = 0; turn < 1000; turn++) {
        if escaped(z) {
            break;
        }
        z = square(z, c);
    }
    return z;
}

fn shade_at(p: vec3<f32>, t: f32, pixel: f32) -> vec4<f32> {
    let c = 0.5 * p.xy + vec2(1.0, 2.0);
    let last = repeat_square(vec2(0.0), c);
    let shade = mix(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), smoothstep(0.0, 2.0, ring(last, 1.0))) * sin(t);
    return vec4(shade, 1.0);
}
";
    assert_eq!(own_part(text), expected);
}

#[test]
fn a_definition_is_written_once_wherever_it_is_needed() {
    let source = own_part(
        "cells = voronoi(9); a = sin(cells.f1); b = cos(a); c = tan(a); b.at(y, x) + c.at(x + 1, y) + cells.f2",
    );
    assert_eq!(
        ["sin(", "cos(", "tan(", "voronoi_9("].map(|call| source.matches(call).count()),
        [1; 4],
        "{source}"
    );
    let source = own_part("fn least(a) = min(a, 1); least(x) + least(sqrt(y))");
    assert_eq!(source.matches("fn least").count(), 1, "{source}");
}

#[test]
fn the_words_of_wgsl_are_no_names() {
    for word in naga::keywords::wgsl::RESERVED {
        let text = format!("{word} = sin(x); fn f({word}) = 2 * {word}; f({word})");
        if let Ok(recipe) = try_recipe(&text, 0) {
            assert_valid(&recipe.shader().source().unwrap());
        }
    }
}

#[test]
fn a_param_is_a_uniform_unless_it_sets_a_structure() {
    let source = wgsl(
        "param size = 50; param tall = 2; param lift = 1; param idle = 0; param rough = 0; param ends = 3
         land = if(rough, brownian(9), tall * perlin(2 * size)) + lift
         ramp(land, \"gray\", 0, 1) * ramp(ends * perlin(7), \"magma\")",
    );
    let is_uniform = |name: &str| source.contains(&format!("fractile_params.{name}_param"));
    let is_fixed = |name: &str| source.contains(&format!("`{name}` is fixed at"));
    assert!(["tall", "lift"].into_iter().all(|name| is_uniform(name) && !is_fixed(name)));
    assert!(["size", "rough", "ends"].into_iter().all(|name| is_fixed(name) && !is_uniform(name)));
    assert!(!source.contains("idle"));

    let fixed = recipe("param tall = 2.5; tall * x").shader().uniforms(false).source().unwrap();
    assert!(fixed.contains("2.5 * p.x") && !fixed.contains("uniform"));
}

#[test]
fn what_has_no_shader_is_named() {
    for (text, cause) in [
        ("1 + brownian(9)", "`brownian`"),
        ("raster(\"island.png\")", "`raster`"),
        ("r = voronoi(9); r.blend(r.random, 2)", "`.blend`"),
        ("partition(9).edge", "a partition's `.edge`"),
        ("voronoi(sites: scatter(257, (0, 0, 9, 9))).f1", "more than 256 sites"),
        ("partition(9).id / 3", "arithmetic on an `.id`"),
        ("hash(x)", "round that with `floor`"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
    let steps: String = (0..11_000).map(|step| format!("a{} = sin(a{step}) + y\n", step + 1)).collect();
    assert!(refusal(&format!("a0 = x\n{steps}")).contains("more than 20000 operations"));
}

#[test]
fn a_prefix_is_a_plain_name() {
    let source = |prefix: &str| recipe("perlin(9)").shader().prefix(prefix).source();
    assert_eq!(source("land"), source("land_"));
    assert!(!source("land").unwrap().contains("fractile_"));
    for bad in ["", "_", "9a", "a b", "a__", "a__b", "é", "a(){}//", "gl", "GL_x", &"a".repeat(33)] {
        assert!(source(bad).unwrap_err().to_string().contains("the prefix"), "{bad}");
    }
}

#[test]
fn every_shader_is_valid_wgsl() {
    let odd = [
        "param loop = 1; param _1 = 2; struct = loop * x; let = struct + _1",
        "1e300 * x + 1e-300 / y + 1 / 0",
        "7",
        "0 / 0",
    ];
    let sources: Vec<String> =
        crate::conformance::cases().filter_map(|text| recipe(text).shader().source().ok()).collect();
    assert!(sources.len() > 100);
    sources.into_iter().chain(odd.map(wgsl)).for_each(|source| assert_valid(&source));
}

fn assert_valid(source: &str) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).expect(source);
}
