//! Placing grids and cameras. The tests of the command line also hold a zoom to a region to the polygons of GEOS.

use fractile::{Aim, Camera, Error, Framing};

use crate::support::*;

fn zoom(text: &str, framing: Framing, at: [f64; 2]) -> Result<Framing, Error> {
    let world = recipe(text);
    framing.zoom_to(&world, &world.regions()?, at)
}

fn square() -> Framing {
    Framing::new([100, 100, 1])
}

/// Holds a view to the box `[x0, y0, x1, y1]` with a 16th to spare on each side.
#[track_caller]
fn assert_fits(framing: Framing, [x0, y0, x1, y1]: [f64; 4]) {
    let ([x, y, _], [columns, rows, _]) = (framing.center.unwrap(), framing.size);
    let span = 1.125 * f64::max(x1 - x0, (y1 - y0) * columns as f64 / rows as f64);
    for (found, expected) in [(x, (x0 + x1) / 2.0), (y, (y0 + y1) / 2.0), (framing.span.unwrap(), span)] {
        assert!((found - expected).abs() < 0.02 * span, "{found} is not {expected}");
    }
}

#[test]
fn an_ellipse_of_any_size_and_place_is_fitted_from_its_rim() {
    for (middle, radius) in [(0.0, 1e-5), (-3.0, 1.0), (700.0, 1e5), (1e12, 40.0)] {
        let text = format!("classes(0).where(hypot((x - {middle}) / 2, y + {middle}) < {radius})");
        let bounds = [middle - 2.0 * radius, -middle - radius, middle + 2.0 * radius, -middle + radius];
        for size in [[100, 100, 1], [400, 100, 1], [100, 400, 1]] {
            assert_fits(zoom(&text, Framing::new(size), [middle + 1.99 * radius, -middle]).unwrap(), bounds);
        }
    }
}

#[test]
fn an_islet_brings_its_mainland() {
    let text = "classes(0).where(hypot(x, y) < 0.01 or hypot(x - 300, y - 100) < 50)";
    assert_fits(zoom(text, square(), [0.0, 0.0]).unwrap(), [0.0, 0.0, 350.0, 150.0]);
}

#[test]
fn a_small_island_off_the_coast_is_shown() {
    for (east, radius) in [(80.0, 1.5), (168.0, 3.0), (168.0, 11.0), (600.0, 9.0)] {
        let text = format!(
            "view(span: 1024); classes(0).where(hypot(x, y) < 30 or hypot(x - {east}, y - 8) < {radius})"
        );
        assert_fits(zoom(&text, square(), [0.0, 0.0]).unwrap(), [-30.0, -30.0, east + radius, 30.0]);
    }
}

#[test]
fn a_far_cell_with_the_same_id_is_another_region() {
    // Cells 2^32 apart are among the samples.
    let text = "view(span: 2^20); voronoi(1, jitter: 0)";
    assert_fits(zoom(text, square(), [3.25, 5.25]).unwrap(), [3.0, 5.0, 4.0, 6.0]);
}

#[test]
fn the_region_is_that_of_the_time_and_a_given_scale_is_kept() {
    let (text, mut framing) = ("classes(0).where(hypot(x - t, y) < 1)", square());
    framing.time = 9.0;
    assert_fits(zoom(text, framing, [9.5, 0.0]).unwrap(), [8.0, -1.0, 10.0, 1.0]);
    framing.step = Some(0.5);
    let zoomed = zoom(text, framing, [9.5, 0.0]).unwrap();
    assert_eq!((zoomed.center, zoomed.span, zoomed.step), (Some([9.0, 0.0, 0.0]), None, Some(0.5)));
}

#[test]
fn what_cannot_be_fitted_is_refused_with_the_cause() {
    for (text, expected) in [
        ("partition(100).where(x > 5)", "no region at (1, 1)"),
        ("classes(x > 0)", "has no end"),
        ("classes(y)", "has no end"),
        ("classes((x - 0.37 * y) / 3)", "has no end"),
        ("classes(perlin(10) > 0)", "has no end"),
        ("voronoi(10, period: 80)", "has no end"),
        ("partition(sites: scatter(2, (0, 0, 9, 9)))", "has no end"),
        ("classes(x == 1 and y == 1)", "too small"),
    ] {
        let error = zoom(text, square(), [1.0, 1.0]).expect_err(text).to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    let (world, mut placed) = (recipe("r = voronoi(9); h = x"), square());
    assert!(
        placed
            .zoom_to(&world, &world.output().unwrap(), [0.0; 2])
            .unwrap_err()
            .to_string()
            .contains("not regions")
    );
    placed.origin = Some([0.0; 3]);
    assert!(zoom("voronoi(9)", placed, [0.0; 2]).unwrap_err().to_string().contains("takes no `center`"));
}

#[test]
fn a_setter_replaces_what_it_conflicts_with() {
    let world = recipe("x");
    let centred =
        square().with_origin([9.0, 9.0]).with_step(7.0).with_center([10.0, 20.0, 3.0]).with_span(200.0);
    let grid = centred.with_time(1.5).with_offset([4, 5, 0]).grid(&world).unwrap();
    assert_eq!((grid.origin, grid.step, grid.time, grid.offset), ([-90.0, 120.0, 3.0], 2.0, 1.5, [4, 5, 0]));
    let grid = centred.with_origin([1.0, 2.0]).with_step(0.5).grid(&world).unwrap();
    assert_eq!((grid.origin, grid.step), ([1.0, 2.0, 0.0], 0.5));
    assert_eq!(centred.with_span(99.0).with_inclusive(true).grid(&world).unwrap().step, 1.0);

    let usual = Camera::new([0.0, -8.0, 6.0], [0.0; 3]);
    let placed =
        Aim::default().with_zoom(2.0).with_eye([1.0, 2.0, 3.0]).with_target([0.0, 2.0, 0.0]).with_fov(20.0);
    let camera = placed.camera(usual).unwrap();
    assert_eq!((camera.eye, camera.target, camera.fov), ([1.0, 2.0, 3.0], [0.0, 2.0, 0.0], 20.0));
    let eye = placed.with_orbit(90.0, 0.0).with_zoom(2.0).camera(usual).unwrap().eye;
    eye.into_iter().zip([5.0, 2.0, 0.0]).for_each(|(found, expected)| assert_near(found, expected, 1e-9));
}
