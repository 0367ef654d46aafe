//! FastNoise2, in C++, which picks its instruction set when it runs.

use fastnoise2::SafeNode;
use fastnoise2::generator::cellular::{CellularDistanceReturnType, cellular_distance, cellular_value};
use fastnoise2::generator::prelude::*;
use fastnoise2::generator::{DistanceFunction, GeneratorWrapper};
use timing::workload::{Domain, Pattern, WARP, Workload, scattered};

use crate::Job;

pub fn job(Workload { pattern, size, octaves, domain, .. }: Workload) -> Option<Job> {
    let frequency = size.recip();
    let summed = |basis: GeneratorWrapper<SafeNode>| match octaves {
        1 => basis,
        _ => basis.fbm(0.5, 0.0, octaves as i32, 2.0).build(),
    };
    // It is spared the square root, as by default.
    let squared = DistanceFunction::EuclideanSquared;
    let node = match pattern {
        Pattern::Perlin => summed(perlin().build()),
        Pattern::Simplex => summed(simplex().build()),
        Pattern::Value => summed(value().build()),
        Pattern::Worley => cellular_distance(1.0, squared, 0, 1, CellularDistanceReturnType::Index0).build(),
        Pattern::CellId => cellular_value(1.0, squared, 0).build(),
        Pattern::WarpedSimplex => {
            summed(simplex().build()).domain_warp_gradient(WARP * frequency, 1.0).build()
        }
        Pattern::Curve => return None,
    };
    Some(match domain {
        Domain::Square(side) => Box::new(move |out| {
            _ = node.gen_uniform_grid_2d(out, 0, 0, side as i32, side as i32, frequency, 1)
        }),
        Domain::Cube(side) => {
            let side = side as i32;
            Box::new(move |out| _ = node.gen_uniform_grid_3d(out, 0, 0, 0, side, side, side, frequency, 1))
        }
        Domain::Batch(count) => {
            let ([x, y], scaled) = (scattered(count), node.domain_scale(frequency).build());
            Box::new(move |out| _ = scaled.gen_position_array_2d(out, &x, &y, 0.0, 0.0, 1))
        }
        Domain::Singles(_) => return None,
    })
}
