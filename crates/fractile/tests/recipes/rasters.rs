//! `raster`: where a file's samples lie, and what is between and around them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fractile::{Grid, InputError, Inputs, Raster, RawLayout, Recipe};

use crate::support::*;

#[test]
fn samples_lie_on_the_bounds_with_the_first_row_north() {
    let given = "raster(\"tilt.tif\", (-2, -1, 2, 1))";
    assert_eq!([at(given, -2.0, 1.0), at(given, 2.0, 1.0), at(given, 2.0, -1.0)], [10.0, 12.0, 2.0]);
    assert_eq!(at(given, 1.0, 0.5), 1.5 + 7.5);
    assert_eq!(at("raster(\"tilt.tif\")", 130.0, 80.0), 11.0);
    assert_eq!(at("raster(\"bowl.npy\")", 3.0, 8.0), 9.0);
    assert_eq!(at("raster(\"dot.npy\")", 0.5, 0.5), 0.1);
    assert_eq!(recipe("raster(\"tilt.tif\")").view(0.0).unwrap().center, [130.0, 65.0]);
}

#[test]
fn a_grid_that_ends_on_the_bounds_stays_inside() {
    let field = field("raster(\"bowl.npy\", (0.1, 0.1, 0.8, 0.8), outside: -1)");
    for side in 2..60 {
        let grid = Grid::new(side, side).centered_inclusive([0.45, 0.45], 0.7);
        assert!(samples::<f64>(&field, &grid).iter().all(|&height| height >= 0.0), "{side}");
    }
}

#[test]
fn white_is_one_and_the_range_takes_in_the_outside() {
    assert_eq!(at("raster(\"island.png\")", 7.0, 6.0), 1.0);
    assert_eq!(field("raster(\"tilt.tif\", outside: -5)").range(), Some((-5.0, 12.0)));
}

#[test]
fn outside_shows_beyond_the_bounds_and_through_holes() {
    for interpolation in ["linear", "cubic", "nearest"] {
        let text = format!("raster(\"holed.npy\", outside: 100 + x, interpolation: \"{interpolation}\")");
        assert_eq!(
            [at(&text, -0.5, 1.0), at(&text, 1.0, 4.25), at(&text, 2.25, 2.25)],
            [99.5, 101.0, 102.25]
        );
        // The hole is no larger than its own sample.
        assert_eq!([at(&text, 1.0, 2.0), at(&text, 1.25, 2.0)], [2.0, 2.0]);
        assert!(at(&text, 1.0, f64::NAN).is_nan());
    }
}

#[test]
fn cubic_follows_a_parabola_and_nearest_invents_no_value() {
    let bowl = |how: &str, x, y| at(&format!("raster(\"bowl.npy\", interpolation: \"{how}\")"), x, y);
    assert_near(bowl("cubic", 3.3, 5.25), 3.3 * 3.3 + 2.0 * 2.75 * 2.75, 1e-12);
    assert_eq!([bowl("nearest", 3.3, 5.25), bowl("nearest", 3.5, 5.5)], [9.0 + 18.0, 16.0 + 18.0]);
}

#[test]
fn a_file_is_read_once_however_often_it_is_placed() {
    #[derive(Debug, Default)]
    struct Counted(AtomicUsize);

    impl Inputs for Counted {
        fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
            self.0.fetch_add(1, Ordering::Relaxed);
            Files.raster(name, layout)
        }
    }

    let inputs = Arc::new(Counted::default());
    let text = "a = raster(\"bowl.npy\"); b = raster(\"bowl.npy\", (0, 0, 1, 1))";
    let recipe = Recipe::builder(text).inputs(inputs.clone()).build().unwrap();
    recipe.field("a + raster(\"bowl.npy\", outside: 3)").unwrap();
    assert_eq!(inputs.0.load(Ordering::Relaxed), 1);
}

#[test]
fn mistakes_are_named() {
    assert!(error("raster(\"lost.png\")").contains("no file lost.png"));
    assert!(error("raster(\"bowl.npy\", (0, 9, 9, 0))").contains("south-west"));
    assert!(Recipe::new("raster(\"a.png\")").unwrap_err().to_string().contains("was supplied"));
    assert!(Raster::builder(1 << 20, 1 << 20).unwrap_err().to_string().contains("limit"));
    assert!(Raster::builder(2, 2).unwrap().build().is_err());
}

#[test]
fn the_view_stays_inside_and_edges_can_go_on() {
    assert_eq!(recipe("raster(\"tilt.tif\")").view(0.0).unwrap().span, 30.0);
    let clamped = "raster(\"tilt.tif\", outside: -1, edges: \"clamp\")";
    assert_eq!([at(clamped, 130.0, 1e9), at(clamped, 999.0, 65.0)], [11.0, 7.0]);
}
