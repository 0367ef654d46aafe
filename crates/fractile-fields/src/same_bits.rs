//! For tests: checks that a generator of heights gives the same bits however it is asked.

use std::sync::{Mutex, PoisonError};

use crate::generator::{Axes, Kernel};
use crate::{Generator, Grid, Point, Points, SimdLevel};

/// Runs `check` at each instruction set, while no other test changes it.
pub(crate) fn at_every_level(mut check: impl FnMut(SimdLevel)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for level in SimdLevel::available() {
        level.activate();
        check(level);
    }
}

pub(crate) fn render(generator: &impl Kernel<Sample = f32>, grid: &Grid) -> Vec<f32> {
    let mut samples = vec![0.0; grid.len()];
    generator.grid(grid, &mut samples).unwrap();
    samples
}

/// Axes that only a recipe's `.at` can make: uneven, folded, repeated, and with no cell.
pub(crate) fn odd_axis(count: usize, scale: f64) -> Vec<f64> {
    let mut axis: Vec<f64> = (0..count).map(|index| libm::sin(index as f64 * 0.21) * scale).collect();
    let odd = [axis[2], f64::NAN, -f64::NAN, f64::INFINITY, 1e300, -1.7e12, 2147483648.0, -0.0];
    axis[3..][..odd.len()].copy_from_slice(&odd);
    axis
}

/// Compares a block and a batch of its samples, at every instruction set, with single points.
pub(crate) fn assert_all_paths_agree(generator: &impl Kernel<Sample = f32>, axes: Axes<'_>, what: &str) {
    const UNTOUCHED: f32 = 99.0;
    let (x, y): (Vec<_>, Vec<_>) = axes.y.iter().flat_map(|&y| axes.x.iter().map(move |&x| (x, y))).unzip();
    let z = vec![axes.z; x.len()];
    let point = |index: usize| Point::from([x[index], y[index], axes.z]).pixel(axes.pixel);
    let expected: Vec<f32> = (0..x.len()).map(|index| generator.point(point(index))).collect();
    assert!(
        expected.iter().all(|sample| !sample.is_nan() || sample.to_bits() == f32::NAN.to_bits()),
        "{what}"
    );

    at_every_level(|level| {
        let (columns, stride) = (axes.x.len(), axes.x.len() + 3);
        let (mut block, mut batch) = (vec![UNTOUCHED; stride * axes.y.len()], vec![UNTOUCHED; x.len()]);
        generator.block(axes, &mut block[..(axes.y.len() - 1) * stride + columns], stride);
        generator.batch(Points::new(&x, &y).z(&z).pixel(axes.pixel), &mut batch).unwrap();
        for (index, expected) in expected.iter().enumerate() {
            for (path, found) in
                [("block", block[index / columns * stride + index % columns]), ("batch", batch[index])]
            {
                let same = found.to_bits() == expected.to_bits();
                assert!(same, "{what}: {path} on {level} has {found}, not {expected}, at {:?}", point(index));
            }
        }
        assert!(
            block.chunks(stride).all(|row| row[columns..] == [UNTOUCHED; 3]),
            "{what}: wrote between rows"
        );
    });
}

/// [`assert_all_paths_agree`] for the samples of a grid.
pub(crate) fn assert_grid_agrees(generator: &impl Kernel<Sample = f32>, grid: &Grid, what: &str) {
    Axes::for_each_block(grid, |axes, _| assert_all_paths_agree(generator, axes, what));
}
