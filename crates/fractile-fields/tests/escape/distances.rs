//! The bounds, against true distances.

use std::collections::HashMap;
use std::f64::consts::TAU;

use fractile_fields::SetMember::{Distance, Upper};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::reference::{Plain, length};

/// Checks the bounds against `truth`, which may be up to `slack` too large.
fn check(set: Plain, connected: bool, slack: f64, truth: impl Fn([f64; 3]) -> f64) {
    let points = set.uniform(1500);
    let (distances, uppers) = (set.sample(Distance, &points), set.sample(Upper, &points));
    let mut shares = Vec::new();
    for ((&point, distance), upper) in points.iter().zip(distances).zip(uppers) {
        if set.is_inside(point) {
            assert_eq!(distance, 0.0, "{set:?} at {point:?}");
            continue;
        }
        let truth = truth(point);
        assert!(distance <= truth + 1e-14, "{set:?} at {point:?}: {distance} is above {truth}");
        assert!(!connected || upper >= truth - slack, "{set:?} at {point:?}: {upper} is below {truth}");
        shares.push(distance / truth);
    }
    shares.sort_by(f64::total_cmp);
    let median = shares[shares.len() / 2];
    println!("{set:?}: the median share is {median:.3}");
    assert!(median >= 0.25, "{set:?}: {median}");
}

fn nearest(samples: Vec<[f64; 3]>) -> impl Fn([f64; 3]) -> f64 {
    assert!(samples.len() > 100, "only {} samples", samples.len());
    move |[x, y, z]| {
        let squared = |[a, b, c]: &[f64; 3]| (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z);
        samples.iter().map(squared).fold(f64::INFINITY, f64::min).sqrt()
    }
}

/// Points of a complex Julia set, by going backwards from one, with a few in each small square.
fn preimages([re, im]: [f64; 2], power: u32) -> Vec<[f64; 3]> {
    let root = |[x, y]: [f64; 2], branch: u32| {
        let (x, y, power) = (x - re, y - im, f64::from(power));
        let (size, angle) = (x.hypot(y).powf(1.0 / power), (y.atan2(x) + TAU * f64::from(branch)) / power);
        [size * angle.cos(), size * angle.sin()]
    };
    let mut pending = vec![(0..500).fold([2.0, 1.0], |z, _| root(z, 0))];
    let mut squares = HashMap::new();
    while let Some(z) = pending.pop() {
        let (visits, _) = squares.entry(z.map(|part| (part * 500.0).floor() as i32)).or_insert((0, z));
        *visits += 1;
        if *visits <= 8 {
            pending.extend((0..power).map(|branch| root(z, branch)));
        }
    }
    squares.into_values().map(|(_, [x, y])| [x, y, 0.0]).collect()
}

/// The inside points of a lattice over ±2 that are next to an outside one.
fn rim(set: Plain, side: usize) -> Vec<[f64; 3]> {
    let strides = &[1, side, side * side][..if set.w.is_some() { 3 } else { 2 }];
    let point = |index: usize| {
        let along = |stride| (index / stride % side) as f64 * 4.0 / side as f64 - 2.0;
        [0, 1, 2].map(|axis| strides.get(axis).map_or(0.0, along))
    };
    let inside: Vec<bool> = (0..side.pow(strides.len() as u32)).map(|at| set.is_inside(point(at))).collect();
    let is_inside = |index: usize| inside.get(index) == Some(&true);
    let is_buried =
        |at: usize| strides.iter().all(|&by| is_inside(at + by) && is_inside(at.wrapping_sub(by)));
    (0..inside.len()).filter(|&at| inside[at] && !is_buried(at)).map(point).collect()
}

#[test]
fn the_disc_the_ball_and_the_segment() {
    for power in [2, 3, 7] {
        check(Plain::julia([0.0; 2], power, 256), true, 0.0, |point| length(&point) - 1.0);
    }
    check(Plain::quaternion([0.0; 4], 0.0, 12), true, 0.0, |point| length(&point) - 1.0);
    check(Plain::quaternion([0.0; 4], 0.6, 12), false, 0.0, |point| length(&point) - 0.8);
    check(Plain::julia([-2.0, 0.0], 2, 256), true, 0.0, |[_, y, _]| y.abs());
    check(Plain::quaternion([-2.0, 0.0, 0.0, 0.0], 0.0, 40), true, 0.0, |[_, y, z]| y.hypot(z));
}

#[test]
fn connected_julia_sets() {
    for (c, power) in [([-1.0, 0.0], 2), ([-0.123, 0.745], 2), ([0.0, 1.0], 2), ([0.3, 0.3], 3)] {
        check(Plain::julia(c, power, 256), true, 0.01, nearest(preimages(c, power)));
    }
}

#[test]
fn disconnected_julia_sets() {
    for (c, power) in [([1.0, 0.0], 2), ([0.3, 0.6], 2), ([-0.8, 0.3], 2), ([-2.5, 0.0], 2), ([0.9, 0.6], 4)]
    {
        check(Plain::julia(c, power, 256), false, 0.0, nearest(preimages(c, power)));
    }
    // Near the critical point, where the usual estimate is 50 times too large.
    let (set, point) = (Plain::julia([1.0, 0.0], 2, 256), [0.01, 0.0, 0.0]);
    assert!((0.2..nearest(preimages([1.0, 0.0], 2))(point)).contains(&set.sample(Distance, &[point])[0]));
}

#[test]
fn mandelbrot_sets() {
    for set in [Plain::mandelbrot(2, 10), Plain::mandelbrot(3, 7)] {
        check(set, true, 0.01, nearest(rim(set, 800)));
    }
    // A lattice misses the filaments of this one, so it cannot test the upper bound.
    let set = Plain::mandelbrot(2, 256);
    check(set, false, 0.0, nearest(rim(set, 600)));
}

#[test]
fn quaternion_julia_sets() {
    for set in [
        Plain::quaternion([-0.2, 0.6, 0.2, 0.2], 0.0, 12),
        Plain::quaternion([-1.0, 0.2, 0.0, 0.0], 0.2, 12),
        // Outside the Mandelbrot set, so in pieces.
        Plain::quaternion([-0.8, 0.2, 0.3, 0.0], 0.0, 8),
    ] {
        check(set, false, 0.0, nearest(rim(set, 100)));
    }
}

/// A ray that steps by the distance gets as near as it likes, which no lattice of samples does.
#[test]
fn no_step_by_the_distance_ends_inside() {
    let mut random = SmallRng::seed_from_u64(1);
    for set in [
        Plain::julia([-0.8, 0.156], 2, 25),
        Plain::julia([1.0, 0.0], 2, 3),
        Plain::julia([0.5, 0.5], 5, 9),
        Plain::mandelbrot(2, 1),
        Plain::mandelbrot(2, 40),
        Plain::mandelbrot(4, 5),
        Plain::quaternion([-0.2, 0.6, 0.2, 0.2], 0.3, 12),
        Plain::quaternion([0.4, 0.5, 0.0, 0.6], 0.0, 4),
    ] {
        let mut points: Vec<_> =
            set.uniform(100).into_iter().filter(|&point| !set.is_inside(point)).collect();
        let mut least = f64::INFINITY;
        for _ in 0..40 {
            for (distance, point) in set.sample(Distance, &points).into_iter().zip(&mut points) {
                let mut step = |_| {
                    let reaches = [1.0, 1.0, f64::from(set.w.is_some())];
                    let way = reaches.map(|reach| reach * random.random_range(-1.0..1.0));
                    [0, 1, 2].map(|axis| point[axis] + way[axis] / length(&way) * distance * 0.999)
                };
                if distance > 1e-9 {
                    let ends: Vec<_> = (0..12).map(&mut step).collect();
                    assert!(!ends.iter().any(|&end| set.is_inside(end)), "{set:?} at {point:?}");
                    let ends = set.sample(Distance, &ends).into_iter().zip(ends);
                    *point = ends.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
                }
                least = least.min(distance);
            }
        }
        assert!(least < 1e-5, "{set:?} came no nearer than {least}");
    }
}
