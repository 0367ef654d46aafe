//! What a recipe's author is told.

use fractile::Error;

use crate::support::*;

#[test]
fn a_diagnostic_has_a_line_a_caret_and_a_suggestion() {
    let text = "# caf\u{e9}\r\nheight = perlin(9)\r\nshade  = 2 * hieght\r\n";
    let Err(Error::Recipe(diagnostic)) = try_recipe(text, 0) else { panic!("accepted") };
    assert_eq!((diagnostic.line(), diagnostic.column(), &text[diagnostic.span()]), (3, 14, "hieght"));
    let expected = [
        "unknown name `hieght`",
        " --> recipe:3:14",
        "  |",
        "3 | shade  = 2 * hieght",
        "  |              ^^^^^^",
        "  |",
        "  = help: did you mean `height`?",
    ];
    assert_eq!(diagnostic.to_string().lines().map(str::trim_end).collect::<Vec<_>>(), expected);
}

#[test]
fn each_mistake_is_named() {
    for (text, expected) in [
        ("", "defines nothing"),
        ("Perlin(9)", "did you mean `perlin`"),
        ("lerp(0, 1, x)", "did you mean `mix`"),
        ("perlin(9, octavs: 2)", "did you mean `octaves`"),
        ("perlin(9, style: \"rigded\")", "did you mean `ridged`"),
        ("perlin(9, style: ridged)", "in quotes"),
        ("partition(9).rnadom", "did you mean `random`"),
        ("ramp(x, \"virids\")", "did you mean `viridis`"),
        ("perlin()", "needs its argument `size`"),
        ("perlin(9, size: 3)", "given twice"),
        ("perlin(octaves: 2, 9)", "needs a name too"),
        ("sin(1, 2)", "takes only 1 argument"),
        ("perlin(size = 9)", "named as `size: 100`"),
        ("perlin(x)", "a number that varies"),
        ("perlin(-1)", "above 0, not -1"),
        ("perlin(9, octaves: 2.5)", "whole constant"),
        ("perlin(9, seed: 0.5)", "whole constant"),
        ("perlin(9, seed: 2 ^ 53 + 1)", "below 2^53"),
        ("h = 9 * x\n- 50", "could go on from the line above"),
        ("c = #ff0000\n3", "goes in quotes"),
        ("mix(#fff, #000, x)", "goes in quotes"),
        ("rgba(0, 0, 0, 255)", "255 / 255"),
        ("r = partition(9); r.level(1).blend(r.random, 2)", "and the level"),
        ("c = classes(x); c.blend(floor(y), 2)", "reads nothing of these regions"),
        ("c = classes(x); c.blend(c.id.at(x + 5, y), 2)", "outside the blend"),
        ("classes(x, period: -1)", "0 or more"),
        ("c = classes(x, period: 8); c.blend(c.id, 9)", "`width`"),
        ("perlin(9, gain: 0.5)", "`hurst: -log(g) / log(lacunarity)`"),
        ("atan(y, x)", "`atan2(y, x)`"),
        ("1.0f", "no suffix"),
        ("n = x / 9; c = classes(n); c.blend(c.id + (n > 1), 2)", "would not be blended"),
        ("n = x / 9; c = classes(n); c.blend(c.id + (n < 1.5), 2)", "would not be blended"),
        ("voronoi(Frequency: 2)", "`size: 1 / f`"),
        ("sin(gain: 2)", "its arguments are"),
        ("ridged(9)", "style: \"ridged\""),
        ("fit(x, 0, 1, 2, 3)", "`remap`"),
        ("sin(iTime)", "the time is `t`"),
        ("a = time\ntime = 2", "before it is defined"),
        ("float a = 2", "just `name = expression`"),
        ("a = 2\na += 1", "defined once"),
        ("= 2", "found `=`"),
        ("fn f(a, b = 2) = a", "no defaults"),
        ("perlin(30, period: 100)", "whole multiple"),
        ("perlin(10, 3, lacunarity: 2.5, period: 100)", "lacunarity"),
        ("simplex(10, period: 100)", "`perlin` and `value` can repeat"),
        ("partition(9, depth: 41)", "from 0 to 40"),
        ("partition(9, depth: 3).level(4)", "level"),
        ("partition(9).level", "needs arguments"),
        ("partition(9).f1", "only `voronoi`"),
        ("partition(9) * 2", "`.random`"),
        ("voronoi(9).level(1)", "only a `partition`"),
        ("voronoi(sites: \"a.csv\")", "sites(\"a.csv\")"),
        ("voronoi(sites: sites(\"none.csv\"))", "site"),
        ("voronoi(sites: sites(\"lost.csv\"))", "no file lost.csv"),
        ("voronoi(sites: sites(\"capitals.csv\")).column(\"populaton\")", "did you mean `Population`"),
        ("voronoi(sites: sites(\"capitals.csv\")).column(\"name\")", "site 0 has \"Ash\""),
        ("outline(x)", "classes"),
        ("\"#12345\" * 2", "#rrggbb"),
        ("rgb(255, 128, 0)", "not to 255"),
        ("ramp(x, ((1, \"#000\"), (0, \"#fff\")))", "rise"),
        ("clamp(x, 1, 0)", "`lo` is above `hi`"),
        ("a = 1\na = 2", "already defined"),
        ("a = b\nb = 2", "before it is defined"),
        ("fn f(v) = f(v)\n1", "before it is defined"),
        ("fn f(v) = w\n1", "unknown name `w`"),
        ("fn f(v) = perlin(v)\nf(x)", "in this call"),
        ("view = 3", "reserved"),
        ("version 2\nx", "version 2"),
        ("x\ny = 1", "only the last"),
        ("a = x\n  - y", "could go on from the line above"),
        ("a = x +\nb = 2", "expected an expression after this"),
        ("a = sin(x\nb = 2", "never closed"),
        ("a = 0,5", "with a point"),
        ("0 < x < 1", "do not chain"),
        ("2x", "`2 * x`"),
        ("x ** 2", "`a ^ b`"),
        ("x // half", "starts with `#`"),
        ("1e999", "too large"),
        ("param p = x\np", "same everywhere"),
        ("view(span: x)\nx", "expression of `t`"),
    ] {
        assert!(error(text).contains(expected), "{text:?} gave:\n{}", error(text));
    }
}
