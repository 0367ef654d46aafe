//! Fields of one sample type, and grids that allocate their own buffers.

use fractile::generators::Noise;
use fractile::{ErrorKind, Generator, Grid, Point};

use crate::support::*;

#[test]
fn a_typed_point_has_the_bits_of_its_grid() {
    let grid = Grid::new(5, 4).with_origin([-3.0, 1e9]).with_step(0.25);
    // The first two are lone generators, which answer without a program.
    for text in ["perlin(7)", "perlin(7, octaves: auto)", "x * pixel + voronoi(3).edge"] {
        let field = field(text);
        let typed = field.clone().interruptible(|| true).typed_with_pixel::<f32>(grid.step).unwrap();
        let points: Vec<f32> =
            positions(&grid).iter().map(|at| typed.point(Point::new(at.x, at.y))).collect();
        assert_eq!(points, field.grid_to_vec::<f32>(&grid).unwrap(), "{text}");
        assert_eq!(points, samples::<f32>(&field, &grid), "{text}");
    }
}

#[test]
fn a_type_and_a_pixel_are_checked_when_the_field_is_typed() {
    assert_eq!(field("voronoi(9)").typed::<f32>().unwrap_err().kind(), ErrorKind::WrongFieldKind);
    assert_eq!(field("pixel").typed::<f32>().unwrap_err().kind(), ErrorKind::NeedsPixel);
    assert_eq!(field("pixel").typed_with_pixel::<f32>(f64::NAN).unwrap_err().kind(), ErrorKind::NeedsPixel);
    assert_eq!(field("\"#ff8000\"").typed::<[u8; 4]>().unwrap().point([0.0, 0.0]), [255, 128, 0, 255]);
}

#[test]
fn a_grid_that_fits_in_no_memory_is_an_error() {
    let noise = Noise::perlin(7.0).build().unwrap();
    let small = Grid::new(3, 2);
    assert_eq!(noise.grid_to_vec(&small).unwrap(), samples::<f32>(&field("perlin(7)"), &small));

    let huge = Grid::new(1 << 31, 1 << 31);
    assert!(noise.grid_to_vec(&huge).unwrap_err().to_string().contains("does not fit in memory"));
    assert!(field("x").grid_to_vec::<f64>(&huge).unwrap_err().to_string().contains("does not fit in memory"));
}
