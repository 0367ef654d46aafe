//! Requests that are given up.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fractile::{Error, Field, Grid, Points};

use crate::support::{field, samples};

/// The field on one thread, told to stop once only, when it has been asked `blocks` times.
fn stopping_after(text: &str, blocks: usize) -> Field {
    let asked = Arc::new(AtomicUsize::new(0));
    field(text).single_threaded().interruptible(move || asked.fetch_add(1, Ordering::Relaxed) == blocks)
}

#[test]
fn an_interrupted_grid_fails_and_skips_the_rest() {
    let grid = Grid::new(1100, 600);
    // A lone generator takes a path of its own.
    for text in ["perlin(50)", "perlin(50) / 2"] {
        let mut out = vec![9.0_f32; grid.len()];
        assert_eq!(stopping_after(text, 1).grid(&grid, &mut out), Err(Error::Interrupted));
        assert!(out[0] <= 1.0 && out[600..1100].iter().chain(out.last()).all(|&sample| sample == 9.0));

        assert_eq!(field(text).interruptible(|| true).grid(&grid, &mut out), Err(Error::Interrupted));
        let never = field(text).interruptible(|| false);
        assert_eq!(samples::<f32>(&never, &grid), samples::<f32>(&field(text), &grid));
    }
}

#[test]
fn batches_and_polygons_are_interrupted_too() {
    let (along, mut out) = (vec![1.0; 20_000], vec![0.0; 20_000]);
    let outcome = stopping_after("x + y", 2).batch(Points::new(&along, &along), &mut out);
    assert_eq!((outcome, out[0], out[19_999]), (Err(Error::Interrupted), 2.0, 0.0));

    // Wherever it is stopped, a tracing is whole or an error.
    let (text, grid) = ("partition(40, depth: 2)", Grid::new(70, 70));
    let traced = |blocks| stopping_after(text, blocks).polygons(&grid, 0.0);
    let blocks = (0..).find(|&blocks| traced(blocks) != Err(Error::Interrupted)).expect("an end");
    assert!(blocks > 3);
    assert_eq!(traced(blocks), field(text).polygons(&grid, 0.0));
}
