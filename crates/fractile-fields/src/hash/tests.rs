//! The statistical checks that the hash had to pass before worlds were built on it.

use std::collections::HashSet;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::*;

fn key(world: u64) -> Key {
    Key::new(world.into(), Kind::Site, 0)
}

/// The largest distance, in standard deviations, of any bit's share of ones from a half.
fn worst_bias(words: impl Iterator<Item = u32>) -> f64 {
    let (mut ones, mut count) = ([0_u32; 32], 0.0);
    for word in words {
        (0..32).for_each(|bit| ones[bit] += (word >> bit) & 1);
        count += 1.0;
    }
    ones.iter().map(|&ones| (2.0 * f64::from(ones) - count).abs() / f64::sqrt(count)).fold(0.0, f64::max)
}

/// Chance exceeds this once in 5e8 tries, and these tests make about 1e5.
const SIGMAS: f64 = 6.0;

fn window(half: i64) -> impl Iterator<Item = (i64, i64)> {
    (-half..half).flat_map(move |y| (-half..half).map(move |x| (x, y)))
}

#[test]
fn the_bias_measure_catches_a_known_bad_hash() {
    let bad = |x: i64, y: i64| (x as u32).wrapping_mul(MIX_A) ^ (y as u32).wrapping_mul(MIX_B);
    assert!(worst_bias(window(64).map(|(x, y)| bad(x, y) ^ bad(-x, -y))) > 10.0 * SIGMAS);
}

#[test]
fn every_bit_of_a_cell_avalanches() {
    let mut rng = SmallRng::seed_from_u64(1);
    for (world, reach) in [(0, 1 << 10), (u64::MAX, 1_i64 << 61)] {
        let key = key(world);
        for (axis, bit) in (0..3).flat_map(|axis| (0..64).map(move |bit| (axis, bit))) {
            let bias = worst_bias((0..20_000).map(|_| {
                let cell = [(); 3].map(|()| rng.random_range(-reach..reach));
                let mut flipped = cell;
                flipped[axis] ^= 1 << bit;
                key.cell(cell) ^ key.cell(flipped)
            }));
            assert!(bias < SIGMAS, "bit {bit} of axis {axis}: {bias}");
        }
    }
}

#[test]
fn every_bit_of_both_seeds_avalanches() {
    let hash =
        |seeds: u128| Key::new(Seed::new(seeds as u64, (seeds >> 64) as u64), Kind::Site, 0).cell([0, 0]);
    for bit in 0..128 {
        // Seeds that people type: small and consecutive.
        let seeds = (0..2000).map(|small: u128| small << 12 >> if bit < 12 { 0 } else { 12 });
        let bias = worst_bias(seeds.map(|seeds| hash(seeds) ^ hash(seeds ^ (1 << bit))));
        assert!(bias < SIGMAS, "bit {bit}: {bias}");
    }
}

#[test]
fn neighbouring_seeds_kinds_and_layers_share_no_values() {
    let base = Key::new(Seed::new(1, 2), Kind::Perlin, 3);
    let values: HashSet<u32> = window(64).map(|(x, y)| base.cell([x, y])).collect();
    for other in [
        Key::new(Seed::new(2, 1), Kind::Perlin, 3),
        Key::new(Seed::new(0, 3), Kind::Perlin, 3),
        Key::new(Seed::new(1, 3), Kind::Perlin, 2),
        Key::new(Seed::new(1, 2), Kind::Simplex, 2),
        Key::new(Seed::new(1, 2), Kind::Perlin, 4),
        Key::new(Seed::new(1 + (1 << 32), 2), Kind::Perlin, 3),
    ] {
        // A shifted or shuffled copy would share thousands; chance shares 0.06.
        assert!(window(64).filter(|&(x, y)| values.contains(&other.cell([x, y]))).count() < 4);
        assert!(worst_bias(window(64).map(|(x, y)| base.cell([x, y]) ^ other.cell([x, y]))) < SIGMAS);
    }
}

#[test]
fn no_mirror_turn_or_diagonal_maps_the_plane_to_itself() {
    for key in [0, 1, 2, u64::MAX].map(key) {
        for symmetry in 1..32 {
            let flip = |index: i64, bits: u32| [index, -index, -1 - index, 1 - index][bits as usize & 3];
            let bias = worst_bias(window(64).filter(|(x, y)| x > y && *y > 1).map(|(x, y)| {
                let (u, v) = (flip(x, symmetry), flip(y, symmetry >> 2));
                key.cell([x, y]) ^ key.cell(if symmetry < 16 { [u, v] } else { [v, u] })
            }));
            assert!(bias < SIGMAS, "symmetry {symmetry}: {bias}");
        }
    }
}

#[test]
fn the_corners_of_a_cell_are_independent() {
    // Before `finish`, the four corners xor to zero.
    let key = key(0);
    let corners = |x, y| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|cell| key.cell(cell));
    let all = || window(256).map(|(x, y)| corners(x, y));
    assert!(worst_bias(all().map(|[a, b, c, d]| a ^ b ^ c ^ d)) < SIGMAS);
    assert!(worst_bias(all().map(|[a, b, c, d]| a.wrapping_sub(b).wrapping_sub(c).wrapping_add(d))) < SIGMAS);
}

#[test]
fn nothing_repeats_at_a_power_of_two_or_a_short_offset() {
    let key = key(0);
    let powers = (0..62).flat_map(|bit| [(1 << bit, 0), (0, 1 << bit), (1 << bit, 1 << bit)]);
    for (dx, dy) in powers.chain(window(6).filter(|&offset| offset != (0, 0))).chain([(32285, 15639)]) {
        let bias = worst_bias(window(48).map(|(x, y)| key.cell([x, y]) ^ key.cell([x + dx, y + dy])));
        assert!(bias < SIGMAS, "offset ({dx}, {dy}): {bias}");
        // Changes on the two axes that cancelled would copy single cells, which a bias hardly shows.
        let copies = window(128).filter(|&(x, y)| key.cell([x, y]) == key.cell([x + dx, y + dy])).count();
        assert!(copies < 4, "offset ({dx}, {dy}) copies {copies} cells");
    }
}

#[test]
fn no_patch_of_a_large_window_repeats_at_any_offset() {
    // A repeat at any offset would show as two equal runs of three cells.
    let key = key(7);
    let mut seen = HashSet::new();
    for (x, y) in window(512) {
        assert!(seen.insert([0, 1, 2].map(|dx| key.cell([x + dx, y]))), "({x}, {y}) repeats");
    }
}

#[test]
fn hashed_whole_numbers_are_uniform_and_uncorrelated() {
    let numbers: Vec<f64> = (-50_000..50_001).map(f64::from).collect();
    let mut hashes = vec![0.0; numbers.len()];
    NumberHash::new(Seed::default()).map(&numbers, &mut hashes);
    let words: Vec<u32> = hashes.iter().map(|hash| (hash / UNIT) as u32).collect();
    assert!(worst_bias(words.iter().copied()) < SIGMAS);
    assert!(worst_bias(words.windows(2).map(|pair| pair[0] ^ pair[1])) < SIGMAS);
    assert!(worst_bias((1..50_000).map(|n| words[50_000 - n] ^ words[50_000 + n])) < SIGMAS);
}

#[test]
fn both_zeros_hash_alike_and_nan_stays_nan() {
    let mut out = [0.0; 3];
    NumberHash::new(Seed::default()).map(&[0.0, -0.0, -f64::NAN], &mut out);
    assert_eq!(out[0], out[1]);
    assert_eq!(out[2].to_bits(), f64::NAN.to_bits());
}
