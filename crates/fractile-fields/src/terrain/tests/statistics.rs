//! How rough the terrains really are. With `--nocapture` these print the manual's tables.

use crate::generator::Kernel;
use crate::same_bits::render;
use crate::{Grid, Noise, Terrain};

const HURSTS: [f64; 6] = [0.1, 0.2, 0.4, 0.5, 0.7, 0.9];
const SIDE: usize = 1025;

/// One cell of level 0, with a sample on each point of level 10.
fn square(generator: &impl Kernel<Sample = f32>) -> Vec<f32> {
    render(generator, &Grid::new(SIDE, SIDE).with_origin([0.0, 1024.0]))
}

/// The second differences along the row and the column at every `every`th sample.
fn bends(heights: &[f32], lag: usize, every: usize) -> impl Iterator<Item = [f64; 2]> {
    let inner = move || (lag.next_multiple_of(every)..SIDE - lag).step_by(every);
    inner().flat_map(move |row| inner().map(move |column| row * SIDE + column)).map(move |at| {
        [lag, lag * SIDE].map(|by| f64::from(heights[at - by] - 2.0 * heights[at] + heights[at + by]))
    })
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Half the slope of log(mean squared second difference) against log(lag), at lags 2 to 32.
fn hurst(heights: &[f32]) -> f64 {
    let power =
        |lag| libm::log2(mean(bends(heights, lag, 1).map(|[across, down]| across * across + down * down)));
    let slope: f64 =
        [2, 4, 8, 16, 32].into_iter().zip(-2..).map(|(lag, x)| f64::from(x) * power(lag) / 10.0).sum();
    slope / 2.0
}

/// The mean size of the Laplacian on every 32nd lattice point, over its mean everywhere.
fn crease_ratio(heights: &[f32]) -> f64 {
    let [coarse, all] =
        [32, 1].map(|every| mean(bends(heights, 1, every).map(|[across, down]| (across + down).abs())));
    coarse / all
}

/// The measured exponent and crease ratio for each of [`HURSTS`].
fn measure(name: &str, render: impl Fn(f64) -> Vec<f32>) -> [(f64, f64); 6] {
    let measured = HURSTS.map(render).map(|heights| (hurst(&heights), crease_ratio(&heights)));
    println!(
        "{name}: exponents {:.2?}, crease ratios {:.1?}",
        measured.map(|pair| pair.0),
        measured.map(|pair| pair.1)
    );
    measured
}

fn assert_exponents(measured: [(f64, f64); 6], expected: [f64; 6]) {
    for ((found, _), expected) in measured.into_iter().zip(expected) {
        assert!((found - expected).abs() < 0.03, "{found} for {expected}");
    }
}

#[test]
fn brownian_has_the_exponent_asked_for_and_no_creases() {
    let measured =
        measure("brownian", |hurst| square(&Terrain::brownian(1024.0).hurst(hurst).build().unwrap()));
    assert_exponents(measured, HURSTS);
    assert!(measured.iter().all(|(_, creases)| (0.8..1.2).contains(creases)));
}

#[test]
fn diamond_square_misses_its_exponent_as_documented() {
    let measured = measure("diamond_square", |hurst| {
        square(&Terrain::diamond_square(1024.0).hurst(hurst).build().unwrap())
    });
    assert_exponents(measured, [0.19, 0.24, 0.37, 0.44, 0.62, 0.81]);
    assert!((2.5..3.3).contains(&measured[5].1));
}

#[test]
fn midpoint_and_octave_noise_measure_as_documented() {
    let midpoint =
        measure("midpoint", |hurst| square(&Terrain::midpoint(1024.0).dims(2).hurst(hurst).build().unwrap()));
    let perlin =
        measure("perlin", |hurst| square(&Noise::perlin(1024.0).octaves(11).hurst(hurst).build().unwrap()));
    assert_exponents(midpoint, [0.18, 0.24, 0.38, 0.46, 0.64, 0.84]);
    assert_exponents(perlin, [0.21, 0.28, 0.43, 0.52, 0.71, 0.90]);
    assert!(perlin.iter().all(|(_, creases)| (0.8..1.2).contains(creases)));
}

#[test]
fn brownian_differences_follow_their_law() {
    for hurst in [0.1, 0.5, 0.7, 0.9] {
        let terrain = Terrain::brownian(64.0).depth(6).hurst(hurst).build().unwrap();
        let mut ratios = Vec::new();
        for (east, south) in [(1, 0), (0, 1), (3, 4), (16, 0), (15, 15), (0, 32), (64, 0)] {
            // An odd step meets every kind of lattice point, and spreads over thousands of roots.
            let grid = Grid::new(128, 128).with_step(61.0);
            let (here, there) =
                (render(&terrain, &grid), render(&terrain, &grid.with_origin([east, -south].map(f64::from))));
            let rms =
                mean(here.iter().zip(there).map(|(here, there)| f64::from(here - there).powi(2))).sqrt();
            ratios.push(rms / libm::pow(libm::hypot(east.into(), south.into()) / 64.0, hurst));
        }
        println!(
            "brownian {hurst}: RMS difference over the law at 1, 1, 5, 16, 21, 32 and 64 of 64: {ratios:.3?}"
        );
        assert!(ratios[..6].iter().all(|ratio| (ratio - 1.0).abs() < 0.03), "{hurst}: {ratios:?}");
    }
}
