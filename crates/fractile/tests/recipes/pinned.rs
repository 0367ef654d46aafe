//! Worlds never change. Each line of `pinned.txt` is a hash of a recipe's samples, and the recipe.
//!
//! Lines are only ever added. Another hash for an old line needs a new recipe version, unless it
//! corrects a wrong result.

use crate::conformance::{cases, grids};
use crate::support::*;

const PINNED: &str = include_str!("pinned.txt");

/// 64-bit FNV-1a, written out so that no upgrade can move it.
fn hash(text: &str) -> u64 {
    let field = try_recipe(text, u64::MAX - 6).and_then(|recipe| recipe.output()).unwrap();
    let samples = grids(text).into_iter().flat_map(|grid| bits(&field, Ask::Grid(&grid)));
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    samples.flat_map(u128::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, mix)
}

fn line(text: &str) -> String {
    format!("{:016x} {}", hash(text), text.replace('\n', "; "))
}

fn pinned_recipes() -> impl Iterator<Item = &'static str> {
    PINNED.lines().map(|line| line.split_once(' ').unwrap().1)
}

#[test]
fn pinned_recipes_give_the_samples_that_they_always_have() {
    for (pinned, text) in PINNED.lines().zip(pinned_recipes()) {
        assert_eq!(line(text), pinned);
    }
}

#[test]
fn every_function_is_pinned() {
    let is_pinned = |text: &str| pinned_recipes().any(|pinned| pinned == text.replace('\n', "; "));
    let missing: Vec<String> = cases().filter(|text| !is_pinned(text)).map(line).collect();
    assert!(missing.is_empty(), "add these lines to pinned.txt:\n{}\n", missing.join("\n"));
}
