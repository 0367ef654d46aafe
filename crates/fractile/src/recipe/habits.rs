//! Advice for words that users bring from other tools and languages.

type Advice = &'static [(&'static [&'static str], &'static str)];

const FUNCTIONS: Advice = &[
    (&["lerp"], "did you mean `mix`?"),
    (&["ln"], "did you mean `log`?"),
    (&["frac"], "did you mean `fract`?"),
    (&["noise", "cnoise", "pnoise", "fbm"], "did you mean `perlin`?"),
    (&["snoise"], "did you mean `simplex`?"),
    (&["dFdx", "dFdy", "ddx", "ddy"], "`dx(f)` and `dy(f)` give slopes in world units"),
    (&["worley", "cellular"], "did you mean `voronoi`?"),
    (&["random", "rand"], "did you mean `hash`?"),
    (&["distance", "dist"], "the distance between two points is `length(a - b)`"),
    (&["saturate"], "did you mean `clamp`?"),
    (&["fmod"], "did you mean `mod`? Its remainder has the sign of the divisor"),
    (&["where"], "did you mean `if`?"),
    (&["arcsin"], "did you mean `asin`?"),
    (&["arccos"], "did you mean `acos`?"),
    (&["arctan"], "did you mean `atan`?"),
    (&["ridged"], "it is a style of noise: `perlin(100, octaves: 5, style: \"ridged\")`"),
    (&["billow"], "it is a style of noise: `perlin(100, octaves: 5, style: \"billow\")`"),
    (&["map", "fit", "rescale", "inverse_lerp"], "did you mean `remap`?"),
    (&["gaussian", "smooth", "convolve"], "did you mean `blur`?"),
    (&["spline", "interp", "bezier"], "did you mean `curve`?"),
    (&["ao"], "did you mean `occlusion`?"),
    (&["hsl", "hsb", "hsv2rgb"], "did you mean `hsv`?"),
    (&["for", "while", "loop", "iterate"], "did you mean `repeat`?"),
    (
        &["sdCircle", "sdSphere", "sdBox", "sdTorus", "sdCapsule", "sdSegment"],
        "the shapes are `circle`, `sphere`, `box`, `torus` and `capsule`",
    ),
    (&["vec2", "float2"], "a vector is a tuple of numbers, such as `(x, y)`"),
    (
        &["vec3", "vec4", "float3", "float4"],
        "a vector is a tuple of numbers, such as `(x, y, z)`, and a colour is `rgb(r, g, b)` or `rgba(r, g, b, a)`",
    ),
];

const VALUES: Advice = &[
    (
        &["lon", "lat", "longitude", "latitude"],
        "a recipe that starts with `planet(radius: 6371)` has `lon` and `lat`",
    ),
    (&["time", "iTime", "u_time"], "the time is `t`"),
    (&["uv", "fragCoord", "gl_FragCoord", "position"], "the position is `(x, y)`, or `(x, y, z)`"),
    (&["exact"], "leave `over` out for the exact derivative"),
    (&["true", "false"], "true is 1, and false is 0"),
];

/// Each entry holds only where the function has the parameter that it starts with.
const ARGUMENTS: [(&str, &[&str], &str); 4] = [
    (
        "hurst",
        &["gain", "persistence", "roughness"],
        "`hurst` sets how detail fades: a gain g is `hurst: -log(g) / log(lacunarity)`",
    ),
    ("size", &["frequency", "freq"], "`size` is the width of a cell: a frequency f is `size: 1 / f`"),
    ("size", &["scale", "wavelength"], "`size` is the width of a cell, in world units"),
    ("octaves", &["period"], "`perlin` and `value` can repeat"),
];

const STATEMENTS: Advice = &[
    (
        &["let", "var", "const", "float", "int", "double", "vec2", "vec3"],
        "a definition is just `name = expression`",
    ),
    (&["return"], "a block's value is its last line, with no word before it"),
    (&["import", "include", "require"], "write `use \"stone.frac\"`"),
    (&["for", "while"], "a loop is `repeat(count, start, step)`, where `step` names a `fn`"),
];

pub(super) fn for_function(name: &str) -> Option<&'static str> {
    find(FUNCTIONS, name)
}

pub(super) fn for_value(name: &str) -> Option<&'static str> {
    find(VALUES, name)
}

/// For an argument that is none of these `parameters`.
pub(super) fn for_argument(name: &str, parameters: &[&str]) -> Option<&'static str> {
    let fits = |(ours, theirs, _): &&(&str, &[&str], &str)| parameters.contains(ours) && has(theirs, name);
    ARGUMENTS.iter().find(fits).map(|&(.., advice)| advice)
}

/// For a function of ours that elsewhere takes this many arguments.
pub(super) fn for_call(name: &str, arguments: usize) -> Option<&'static str> {
    Some(match (name, arguments) {
        ("atan", 2) => "write `atan2(y, x)`",
        ("length" | "normalize", 2..) => "a vector has brackets of its own, as in `length((x, y))`",
        ("circle" | "sphere", 3..) => "the position has brackets of its own, as in `circle((x, y), 3)`",
        ("hypot", 1) => "`length` takes a vector, and `hypot` takes its parts one by one: `hypot(x, y)`",
        ("min" | "max", 1) => "give the values one by one, with no brackets of their own",
        _ => return None,
    })
}

/// For a word that starts a statement in another language.
pub(super) fn for_statement(word: &str) -> Option<&'static str> {
    find(STATEMENTS, word)
}

fn find(advice: Advice, name: &str) -> Option<&'static str> {
    advice.iter().find(|(theirs, _)| has(theirs, name)).map(|&(_, advice)| advice)
}

fn has(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
