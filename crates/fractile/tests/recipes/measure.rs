//! `Raster::measure`, on heights whose second differences are known. The command's tests add an exact fBm.

use fractile::{Grid, Measurement, Raster};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::support::*;

fn measure(raster: &Raster) -> Measurement {
    raster.measure(&Measurement::LAGS).unwrap()
}

#[test]
fn a_paraboloid_has_exponent_two_at_any_scale_and_tilt() {
    for scale in [1.0, 1e-200, 1e200] {
        let found = measure(&raster([70, 90], |x, y| scale * (3.0 * x * x + 4.0 * y * y + 17.0 * x)));
        assert_near(found.hurst, 2.0, 1e-9);
        assert_near(found.r_squared, 1.0, 1e-9);
        // The second differences are 6 and 8 times the square of the lag.
        assert_near(found.amplitude / scale, 50_f64.sqrt(), 1e-6);
        assert_eq!(found.curve.iter().map(|&(lag, _)| lag).collect::<Vec<_>>(), [1, 2, 4, 8, 16, 32]);
    }
}

#[test]
fn a_random_walk_has_exponent_a_half_and_the_dimension_of_a_curve() {
    const STEPS: usize = 100_000;
    let (mut random, mut height) = (SmallRng::seed_from_u64(1), 0.0);
    let mut builder = Raster::builder(STEPS, 1).unwrap();
    builder.extend((0..STEPS).map(|_| {
        height += random.random_range(-1.0..1.0);
        height
    }));
    let found = measure(&builder.build().unwrap());
    assert_near(found.hurst, 0.5, 0.02);
    assert_eq!(found.dimension, 2.0 - found.hurst);
}

#[test]
fn samples_with_no_data_count_in_nothing() {
    let land = Raster::sample(&field("brownian(256, depth: 8)"), &Grid::new(200, 100)).unwrap();
    let height = |column: f64, row: f64| land.get(column as usize, row as usize);
    let holed = measure(&raster([200, 100], |x, y| if x < 120.0 { height(x, y) } else { f64::NAN }));
    let cropped = measure(&raster([120, 100], height));
    assert_eq!(
        (holed.hurst, holed.min, holed.max, holed.mean),
        (cropped.hurst, cropped.min, cropped.max, cropped.mean)
    );
    assert_eq!((holed.missing, cropped.missing), (8000, 0));
}

#[test]
fn what_cannot_be_measured_is_named() {
    let rough = |x: f64, y: f64| (x * x * y) % 7.0;
    let cases = [
        (raster([99, 99], |_, _| 4.0), &Measurement::LAGS[..], "flat"),
        (raster([99, 99], |x, y| 0.1 * x - 0.7 * y), &Measurement::LAGS, "plane"),
        (raster([99, 99], |x, y| f64::from((0.1 * x - 0.7 * y) as f32)), &Measurement::LAGS, "plane"),
        (raster([99, 99], |_, _| f64::NAN), &Measurement::LAGS, "no sample has data"),
        (
            raster([99, 99], |x, y| if x.max(y) < 9.0 { rough(x, y) } else { f64::NAN }),
            &Measurement::LAGS,
            "too few",
        ),
        (raster([99, 99], |x, _| x % 8.0), &Measurement::LAGS, "repeat every 8"),
        (raster([99, 40], rough), &Measurement::LAGS, "lags up to 19 would fit"),
        (raster([1, 1], rough), &Measurement::LAGS, "too small"),
        (raster([99, 99], rough), &[2, usize::MAX], "too small"),
        (raster([99, 99], rough), &[4, 4], "different lags"),
        (raster([99, 99], rough), &[0, 4], "above 0"),
    ];
    for (raster, lags, cause) in cases {
        let message = raster.measure(lags).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
