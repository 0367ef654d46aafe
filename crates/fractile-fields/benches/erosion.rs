//! Chunks of eroded land, as a game asks for them: `cargo bench -p fractile-fields --bench erosion`.

use std::hint::black_box;

use fractile_fields::{Erosion, Generator, Grid, Noise};
use timing::Race;

const SIDE: usize = 64;

/// The length of a walk, in chunks.
const WALK: usize = 256;

/// Land with an empty cache, whose finest cell is 8 wide.
fn land() -> Erosion {
    let hills = Noise::perlin(24_000.0).octaves(8).build().unwrap();
    let heights = move |grid: &Grid, heights: &mut [f32]| {
        hills.grid(grid, heights).unwrap();
        heights.iter_mut().for_each(|height| *height = 1500.0 * *height + 600.0);
    };
    Erosion::builder(32_768.0, heights).depth(12).build().unwrap()
}

fn walk(chunks: usize) {
    let (land, mut heights) = (land(), vec![0.0; SIDE * SIDE]);
    for chunk in 0..chunks {
        let grid = Grid::new(SIDE, SIDE).with_step(8.0).with_offset((700 + chunk * SIDE) as i64, 300);
        land.grid(&grid, black_box(&mut heights)).unwrap();
    }
}

fn main() {
    Race::new("erosion, in nanoseconds for each chunk of 64²")
        .rival("the first chunk", 1, || walk(1))
        .rival("a walk east from it", WALK, || walk(WALK))
        .run();
}
