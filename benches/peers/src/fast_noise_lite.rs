//! fastnoise-lite, the usual choice for one point at a time.

use std::hint::black_box;

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use timing::workload::{Domain, Pattern, Workload, scattered};

use crate::Job;

pub fn job(Workload { pattern, size, octaves, domain, .. }: Workload) -> Option<Job> {
    let Domain::Singles(count) = domain else { return None };
    let mut noise = FastNoiseLite::new();
    noise.set_frequency(Some(size.recip()));
    noise.set_fractal_type((octaves > 1).then_some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves as i32));
    noise.set_noise_type(Some(match pattern {
        Pattern::Perlin => NoiseType::Perlin,
        Pattern::Simplex => NoiseType::OpenSimplex2,
        _ => return None,
    }));
    let [x, y] = scattered(count);
    Some(Box::new(move |out| {
        for ((out, &x), &y) in out.iter_mut().zip(&x).zip(&y) {
            // Hidden, so that the calls are not merged into a batch.
            *out = black_box(&noise).get_noise_2d(x, y);
        }
    }))
}
