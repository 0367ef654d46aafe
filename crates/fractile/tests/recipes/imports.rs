//! `use`: what it brings in, and how it fails.

use std::sync::{Arc, Mutex};

use fractile::{
    Diagnostic, Error, ErrorKind, InputError, Inputs, Raster, RawLayout, Recipe, RecipeBuilder, limits,
};

use crate::support::raster;

/// Recipes by their paths. It notes every file that is asked for.
#[derive(Debug, Default)]
struct Shelf {
    texts: Vec<(String, String)>,
    asked: Mutex<Vec<String>>,
}

impl Inputs for Shelf {
    fn recipe(&self, name: &str) -> Result<String, InputError> {
        self.asked.lock().unwrap().push(name.to_owned());
        let found = self.texts.iter().find(|(path, _)| path == name);
        Ok(found.ok_or(format!("no file {name}"))?.1.clone())
    }

    fn raster(&self, name: &str, _: RawLayout) -> Result<Raster, InputError> {
        self.asked.lock().unwrap().push(name.to_owned());
        Ok(raster([2, 2], |column, row| column + row))
    }
}

fn shelf(files: &[(&str, &str)]) -> Arc<Shelf> {
    let texts = files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
    Arc::new(Shelf { texts, ..Shelf::default() })
}

fn builder(text: &str, files: &[(&str, &str)]) -> RecipeBuilder {
    Recipe::builder(text).name("worlds/main.frac").inputs(shelf(files))
}

fn at_3_4(builder: RecipeBuilder) -> f64 {
    builder.build().unwrap_or_else(|error| panic!("{error}")).output().unwrap().point([3.0, 4.0]).unwrap()
}

fn diagnostic(text: &str, files: &[(&str, &str)]) -> Diagnostic {
    match builder(text, files).build() {
        Err(Error::Recipe(diagnostic)) => *diagnostic,
        other => panic!("{text} gave {other:?}"),
    }
}

const STONE: (&str, &str) = (
    "stone.frac",
    "version 1\nparam gain = 2 in 0 .. 9\nview(span: 7)\nfn twice(a) = gain * a\nreach = hypot(x, y)\nreach + 1",
);

#[test]
fn a_used_file_gives_its_functions_definitions_and_params() {
    assert_eq!(at_3_4(builder("use \"stone.frac\"\ntwice(reach) + gain", &[STONE])), 12.0);
    assert_eq!(at_3_4(builder("use \"stone.frac\"\ntwice(reach)", &[STONE]).param("gain", 3.0)), 15.0);
    let aliased = "use \"stone.frac\" as s\nas = 1; reach = 100\ns.twice(s.reach.at(6, 8)) + reach + as";
    assert_eq!(at_3_4(builder(aliased, &[STONE]).param("s.gain", 3.0)), 131.0);
    assert_eq!(at_3_4(builder("use 'stone.frac' as s; repeat(3, x, s.twice)", &[STONE])), 24.0);

    let recipe = builder("use \"stone.frac\"; own = reach", &[STONE]).build().unwrap();
    assert_eq!(recipe.fields().map(|(name, _)| name).collect::<Vec<_>>(), ["reach", "own"]);
    assert_eq!(recipe.used_files().collect::<Vec<_>>(), [STONE]);
    assert_ne!(recipe.view(0.0).unwrap().span, 7.0);
    assert_eq!(recipe.field("twice(4)").unwrap().point::<f64>([0.0, 0.0]).unwrap(), 8.0);
}

#[test]
fn a_files_functions_see_only_its_own_names() {
    let library = ("a.frac", "k = 10\nfn scaled(v) = k * v");
    assert_eq!(
        at_3_4(builder("use \"a.frac\"\nbefore = k\nk = 1\nscaled(x) + k + before", &[library])),
        41.0
    );
    assert_eq!(at_3_4(builder("k = 1\nuse \"a.frac\"\nscaled(x) + k", &[library])), 31.0);
    let found = diagnostic("mine = 1\nuse \"b.frac\"\nmine", &[("b.frac", "theirs = mine")]);
    assert_eq!(found.summary(), "unknown name `mine`");
}

#[test]
fn paths_are_relative_to_their_file_and_each_file_is_read_once() {
    let files = shelf(&[
        ("lib/a.frac", "use \"../base.frac\"\na = base + raster(\"hill.npy\")\nfn read(path) = raster(path)"),
        ("lib/b.frac", "use \"./../lib/../base.frac\"\nuse \"a.frac\" as a2\nb = base + a2.base"),
        ("base.frac", "param base = 5"),
    ]);
    let text = "use \"lib/a.frac\"; use \"lib\\b.frac\"; mine = read(\"mine.npy\"); base + b + a2.base";
    let recipe = Recipe::builder(text).inputs(files.clone()).build().unwrap();
    let changed = recipe.to_builder().param("base", 1.0);
    assert_eq!((recipe.params().len(), at_3_4(changed)), (1, 4.0));
    assert_eq!(
        *files.asked.lock().unwrap(),
        ["lib/a.frac", "base.frac", "lib/b.frac", "lib/hill.npy", "mine.npy"]
    );
}

#[test]
fn a_mistake_names_its_own_file_and_line() {
    let text = "x2 = 2 * x\nuse \"lib/a.frac\"\nf(\"#fff\")";
    let broken =
        diagnostic(text, &[("lib/a.frac", "use \"b.frac\""), ("lib/b.frac", "\r\n\r\nh = perlni(9)")]);
    assert_eq!((broken.file(), broken.line(), broken.column()), (Some("lib/b.frac"), 3, 5));
    assert_eq!(&text[broken.span()], "\"lib/a.frac\"");
    let shown = broken.to_string();
    assert!(
        ["worlds/lib/b.frac:3:5", "worlds/main.frac:2", "used here", "`perlin`"]
            .iter()
            .all(|part| shown.contains(part)),
        "{shown}"
    );

    let misused = diagnostic(text, &[("lib/a.frac", "\nfn f(a) = sin(a)")]);
    assert_eq!(
        (misused.file(), misused.line(), &text[misused.span()]),
        (Some("lib/a.frac"), 2, "f(\"#fff\")")
    );

    let warned =
        builder("use \"a.frac\"; h2 = h", &[("a.frac", "h = perlin(9, hurst: 0.5)")]).build().unwrap();
    assert_eq!(warned.warnings()[0].file(), Some("a.frac"));
}

#[test]
fn each_misuse_has_its_own_message() {
    let files = [
        STONE,
        ("other.frac", "reach = 1"),
        ("gain.frac", "param gain = 1"),
        ("a.frac", "use \"b.frac\""),
        ("b.frac", "use \"a.frac\""),
        ("image.png", "\u{89}PNG\0"),
    ];
    for (text, expected) in [
        ("use stone", "write `use \"stone.frac\"`"),
        ("import \"stone.frac\"", "write `use \"stone.frac\"`"),
        ("use \"lost.frac\"; x", "no file lost.frac"),
        ("use \"image.png\"; x", "is not text"),
        ("use \"a.frac\"; x", "cycle: \"a.frac\" uses \"b.frac\" uses \"a.frac\""),
        (
            "use \"stone.frac\"; use \"other.frac\"; reach",
            "both \"stone.frac\" and \"other.frac\" define `reach`",
        ),
        ("use \"stone.frac\"; use \"gain.frac\"; x", "another file has a param `gain`"),
        ("use \"stone.frac\" as s; s.raech", "did you mean `reach`?"),
        ("use \"stone.frac\" as s; fn f(a) = s.raech; x", "did you mean `reach`?"),
        ("use \"stone.frac\" as s; reach", "did you mean `s.reach`?"),
        ("use \"stone.frac\" as s; s + 1", "stands for a whole file"),
        ("use \"stone.frac\" as s; s.reach(1)", "is not a function"),
        ("use \"stone.frac\" as s; s.sin(1)", "defines no `sin`"),
        ("fn f(a) = { use \"stone.frac\"; a }", "cannot stand in a block"),
    ] {
        let found = diagnostic(text, &files).to_string();
        assert!(found.contains(expected), "{text}: {found}");
    }
    assert_eq!(at_3_4(builder("use \"stone.frac\"; use \"other.frac\"; twice(x)", &files)), 6.0);
}

#[test]
fn limits_hold_for_chains_crowds_and_diamonds() {
    let build = |files: Vec<(String, String)>| {
        Recipe::builder("use \"0\"; x").inputs(Arc::new(Shelf { texts: files, ..Shelf::default() })).build()
    };
    let chain = |length: usize, copies: usize| {
        let link = |index: usize| {
            if index + 1 < length {
                format!("use \"{}\"\n", index + 1).repeat(copies)
            } else {
                "a = 1".to_owned()
            }
        };
        (0..length).map(|index| (index.to_string(), link(index))).collect::<Vec<_>>()
    };
    assert!(build(chain(limits::USE_NESTING, 9)).is_ok());
    assert_eq!(build(chain(limits::USE_NESTING + 1, 1)).unwrap_err().kind(), ErrorKind::Limit);

    let crowd = |count: usize, text: &str| {
        let uses = (1..=count).map(|index| format!("use \"{index}\"\n")).collect();
        [("0".to_owned(), uses)]
            .into_iter()
            .chain((1..=count).map(|index| (index.to_string(), text.to_owned())))
            .collect()
    };
    assert!(build(crowd(limits::USED_FILES - 1, "")).is_ok());
    assert_eq!(build(crowd(limits::USED_FILES, "")).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(build(crowd(5, &" ".repeat(limits::TEXT_BYTES))).unwrap_err().kind(), ErrorKind::Limit);
}
