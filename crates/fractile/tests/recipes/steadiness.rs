//! Shades copy a generator wherever it calls a range of coordinates steady, so it must have one value all over that range.

use fractile_fields::engine::{IndexSet, RegionKernel, RoundingRanges};
use fractile_fields::{Generator, Noise, Partition, Terrain, Voronoi};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// Checks random ranges, from far shorter than a rounding error to longer than the world.
fn check(name: &str, unsteady: impl Fn(RoundingRanges<'_>) -> IndexSet, bits_at: impl Fn([f64; 2]) -> u64) {
    let (mut rng, mut steady) = (SmallRng::seed_from_u64(3), 0);
    for round in 0..200 {
        let (lows, highs): (Vec<f64>, Vec<f64>) = (0..rng.random_range(1..=64))
            .map(|_| {
                let middle = [0.0, 8.0, -0.37, 1e6, 1e17].choose(&mut rng).unwrap()
                    * f64::from(rng.random_range(-9..9));
                let reach =
                    [1e-13, 1e-13, 1e-8, 1e-6, 16.0, 32.0, 1e25, f64::INFINITY].choose(&mut rng).unwrap();
                (middle - reach, middle + reach)
            })
            .unzip();
        let axis = round % 2;
        let set = unsteady(RoundingRanges { axis, ends: [&lows, &highs], pixel: 1.0 });
        for index in (0..lows.len()).filter(|index| set >> index & 1 == 0) {
            let (low, high) = (lows[index], highs[index]);
            let at = |inside: f64| bits_at(if axis == 0 { [inside, 3.3] } else { [3.3, inside] });
            for inside in [high, low + 0.37 * (high - low), 1.7_f64.clamp(low, high)] {
                assert_eq!(at(inside), at(low), "{name} along axis {axis}, from {low} to {high}");
            }
            steady += 1;
        }
    }
    assert!(steady > 500, "{name} has only {steady} steady ranges");
}

#[test]
fn a_steady_range_has_one_value() {
    let noises = [Noise::perlin(8.0).octaves(3), Noise::simplex(8.0), Noise::perlin(8.0).period(32.0)];
    for noise in noises.map(|noise| noise.build().unwrap()) {
        check("noise", |ranges| noise.unsteady(ranges), |at| noise.point(at).to_bits().into());
    }
    for terrain in [Terrain::brownian(16.0), Terrain::diamond_square(16.0).period(32.0)] {
        let terrain = terrain.depth(3).build().unwrap();
        check("terrain", |ranges| terrain.unsteady(ranges), |at| terrain.point(at).to_bits().into());
    }
    for cells in
        [Voronoi::builder(8.0), Voronoi::builder(8.0).period(32.0)].map(|cells| cells.build().unwrap())
    {
        check("voronoi", |ranges| cells.unsteady(ranges, true), |at| cells.edge().point(at).to_bits());
    }
    let regions = Partition::builder(8.0).depth(3).build().unwrap();
    check("partition", |ranges| regions.unsteady(ranges, false), |at| regions.point(at).cast_unsigned());
}
