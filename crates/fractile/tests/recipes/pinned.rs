//! Worlds never change. Each line of `pinned.txt` is a hash of a recipe's samples, and the recipe. Each of
//! `pinned_examples.txt` is such a hash, and the name of an example. `cargo xtask pin` writes both again.
//!
//! Lines of `pinned.txt` are only ever added. Another hash for an old line needs a new recipe version, unless
//! it corrects a wrong result. An example's hash changes only with its text.
//!
//! `cargo xtask test` also runs this on ARM, and `web/tests/pinned.test.ts` holds wasm to the same files.

use fractile_examples::EXAMPLES;

use crate::conformance::{at_every_level, cases, grids};
use crate::support::*;

/// 64-bit FNV-1a, written out so that no upgrade can move it. The samples are asked for as grids and as batches.
fn hash(text: &str) -> u64 {
    let field = try_recipe(text, u64::MAX - 6).and_then(|recipe| recipe.output()).unwrap();
    let samples = grids(text).into_iter().flat_map(|grid| {
        let samples = bits(&field, Ask::Grid(&grid));
        assert_same(&bits(&field, Ask::Batch(&positions(&grid))), &samples, text);
        samples
    });
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    samples.flat_map(u128::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, mix)
}

fn path(file: &str) -> String {
    format!("{}/tests/recipes/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn read(file: &str) -> String {
    std::fs::read_to_string(path(file)).unwrap()
}

/// Checks that `file` is a line for each of `recipes`, which are a label and a text.
fn check(file: &str, recipes: &[(&str, &str)]) {
    let lines = || recipes.iter().map(|(label, text)| format!("{:016x} {label}\n", hash(text)));
    if std::env::var_os("FRACTILE_PIN").is_some() {
        std::fs::write(path(file), lines().collect::<String>()).unwrap();
    }
    let pinned = read(file);
    at_every_level(|level| {
        let unlike: String = lines().filter(|line| !pinned.contains(line)).collect();
        assert!(
            unlike.is_empty(),
            "on {level}, these are not in {file}:\n{unlike}If that is meant, run `cargo xtask pin`."
        );
    });
    assert_eq!(pinned.lines().count(), recipes.len(), "{file} has other lines; run `cargo xtask pin`");
}

#[test]
fn every_function_gives_the_samples_that_it_always_has() {
    let pinned = read("pinned.txt");
    let mut texts: Vec<String> =
        pinned.lines().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect();
    for text in cases().map(|text| text.replace('\n', "; ")) {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    check("pinned.txt", &texts.iter().map(|text| (&**text, &**text)).collect::<Vec<_>>());
}

#[test]
fn every_example_gives_its_pinned_samples() {
    check("pinned_examples.txt", EXAMPLES);
}
