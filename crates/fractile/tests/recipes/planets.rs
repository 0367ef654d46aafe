//! Planets: no seam, slopes along the surface, and no mirrored world.

use fractile::{FieldKind, Point, Projection, functions};

use crate::support::*;

const EARTH: &str = "planet(radius: 6371)\n";

fn on_earth(text: &str, longitude: f64, latitude: f64) -> f64 {
    let point = Point::new(longitude, latitude).pixel(0.01);
    field(&format!("{EARTH}{text}")).point(point).unwrap()
}

#[test]
fn the_date_line_and_the_poles_have_one_value() {
    let world = field(&format!(
        "{EARTH}r = partition(900)\nperlin(800, 6) + r.random + hillshade(300 * simplex(500))"
    ));
    let sample = |longitude: f64, latitude: f64| {
        world.point::<f64>(Point::new(longitude, latitude).pixel(0.1)).unwrap().to_bits()
    };
    for latitude in [-89.0, -31.7, 0.0, 66.6] {
        assert_eq!(sample(-180.0, latitude), sample(180.0, latitude));
        assert_eq!(sample(-170.5, latitude), sample(189.5, latitude));
        assert_ne!(sample(20.0, latitude + 0.5), sample(20.0, -latitude - 0.5));
    }
    for (pole, longitude) in [(90.0, 77.0), (90.0, -180.0), (-90.0, -12.5), (-90.0, 130.0)] {
        assert_eq!(sample(longitude, pole), sample(0.0, pole));
    }
    assert!(on_earth("1", 0.0, 90.01).is_nan());

    // The file has 9 columns, whose first and last differ by 64.
    let file = |longitude: f64, latitude: f64| on_earth("raster(\"bowl.npy\")", longitude, latitude);
    assert_near(file(179.999_999, 0.0), file(-180.0, 0.0), 1e-4);
    assert_near(file(180.0, 0.0), file(160.0, 0.0).midpoint(file(-160.0, 0.0)), 1e-9);
    assert_near(file(100.0, -89.999_999), file(-30.0, -90.0), 1e-4);
}

#[test]
fn slopes_and_distances_are_measured_along_the_surface() {
    let kilometres = 6371_f64.to_radians();
    for (longitude, latitude) in [(10.0, 0.0), (-120.0, 60.0), (179.0, -80.0)] {
        let narrowing = f64::cos(f64::to_radians(latitude));
        for (text, expected) in [
            ("dy(lat)", 1.0 / kilometres),
            ("dy(lat, over: 2)", 1.0 / kilometres),
            ("dx(lon)", 1.0 / (kilometres * narrowing)),
            ("dx(lat) + dy(lon)", 0.0),
            ("slope(6371 * radians(lat))", 45.0),
            ("dz(length((x, y, z)))", 1.0),
            ("hillshade(6371 * radians(lat), azimuth: 180)", 1.0),
            ("pixel", 0.01 * kilometres),
            ("blur(length((x, y, z)), 500)", 6371.0),
            ("implicit(lat - 5) / 1000", (latitude - 5.0) * kilometres / 1000.0),
        ] {
            let found = on_earth(text, longitude, latitude);
            assert!((found - expected).abs() < 1e-6, "{text} at {latitude} is {found}, not {expected}");
        }
    }
}

#[test]
fn listed_sites_own_what_is_nearest_along_the_surface() {
    // The sites are (0, 0) and (2, 0), so the far side of the globe is shared along 179 degrees west.
    let cells = "cells = voronoi(sites: sites(\"pair.csv\"))\n";
    assert_eq!(
        [-178.9, -179.1].map(|longitude| on_earth(&format!("{cells}cells.id"), longitude, 10.0)),
        [0.0, 1.0]
    );
    assert_near(on_earth(&format!("{cells}cells.f1"), -50.0, 0.0), 6371.0 * 50_f64.to_radians(), 1e-9);
    assert_near(on_earth(&format!("{cells}cells.edge"), -50.0, 0.0), 6371.0 * 51_f64.to_radians(), 1e-9);
    assert_near(on_earth(&format!("{cells}lon.at(cells.site)"), 30.0, 40.0), 2.0, 1e-12);

    for seed in 0..10 {
        let countries = format!("partition(3000, sites: sites(\"close.csv\"), seed: {seed})");
        for (row, place) in [[5.0, 5.0], [5.000001, 5.0], [1.0, 1.0]].into_iter().enumerate() {
            assert_eq!(on_earth(&format!("{countries}.id"), place[0], place[1]), row as f64);
            assert_eq!(on_earth(&format!("{countries}.level(2).id"), place[0], place[1]), row as f64);
        }
    }
}

#[test]
fn each_projection_shows_the_place_that_its_formula_gives() {
    let earth = recipe(&format!("{EARTH}lat"));
    let place = |projection: Projection, at: [f64; 2]| {
        ["lon", "lat"]
            .map(|name| earth.projected(projection).unwrap().field(name).unwrap().point::<f64>(at).unwrap())
    };
    let (radius, corner) = (1_f64.to_degrees(), 0.5_f64.sqrt().atan().to_degrees());
    for (projection, at, expected) in [
        // London and the top of the web map, in the metres of EPSG:3857.
        (Projection::Mercator, [-14_204.367, 6_711_506.705], [-0.1276, 51.5072]),
        (Projection::Mercator, [0.0, 20_037_508.343], [0.0, 85.051_128_78]),
        (Projection::Orthographic([30.0, 45.0]), [0.0, 0.0], [30.0, 45.0]),
        (Projection::Orthographic([30.0, 45.0]), [0.0, radius / 2.0], [30.0, 75.0]),
        (Projection::Orthographic([30.0, 0.0]), [radius / 2.0, 0.0], [60.0, 0.0]),
        (Projection::Cube, [-225.0, 0.0], [0.0, 0.0]),
        (Projection::Cube, [-270.0, 45.0], [-45.0, corner]),
        (Projection::Cube, [135.0, 0.0], [-90.0, 0.0]),
        (Projection::Cube, [-45.0, -45.0], [-90.0, 45.0]),
    ] {
        let found = place(projection, at);
        assert!(
            (0..2).all(|axis| (found[axis] - expected[axis]).abs() < 1e-5),
            "{projection} at {at:?} gives {found:?}"
        );
        assert_eq!(projection.to_string().to_uppercase().parse::<Projection>().unwrap(), projection);
    }
    assert!(place(Projection::Orthographic([0.0; 2]), [41.0, 41.0])[0].is_nan());
    assert!(recipe("x").projected(Projection::Cube).unwrap_err().to_string().contains("only a planet"));
    assert!("mercater".parse::<Projection>().unwrap_err().to_string().contains("`mercator`"));
}

#[test]
fn no_generator_gives_a_mirrored_world() {
    let (mut refused, mut tried) = (0, 0);
    let is_generator = |function: &&fractile::Function| {
        function.parameters().iter().any(|parameter| ["seed", "iterations"].contains(&parameter.name()))
    };
    for function in functions().map(|(_, function)| function).filter(is_generator) {
        let text = format!("planet(radius: 500)\n{}", function.example());
        let Ok(world) = try_recipe(&text, 0) else {
            refused += 1;
            continue;
        };
        let field = world.output().unwrap().pictured().unwrap();
        // Arithmetic on x and y alone is the author's own choice.
        if function.name() == "hash" || function.name() == "quaternion_julia" || field.kind() == FieldKind::Id
        {
            continue;
        }
        let north: Vec<Point> = (0..200)
            .map(|step| Point::new(1.7 * f64::from(step), 10.0 + 0.3 * f64::from(step)).pixel(1.0))
            .collect();
        let south: Vec<Point> = north.iter().map(|point| Point::new(point.x, -point.y).pixel(1.0)).collect();
        assert_ne!(bits(&field, Ask::Batch(&north)), bits(&field, Ask::Batch(&south)), "{text}");
        tried += 1;
    }
    assert!(refused >= 8 && tried >= 6, "{refused} were refused, and {tried} tried");
}

#[test]
fn each_misuse_has_its_own_message() {
    for (text, expected) in [
        ("planet(radius: 9)\nbrownian(100)", "`brownian` knows only the plane"),
        ("planet(radius: 9)\nerode(perlin(9), 64)", "`erode` knows only the plane"),
        ("planet(radius: 9)\nperlin(9, dims: 2)", "mirror image"),
        ("planet(radius: 9)\npartition(9).edge", "has no `.edge`"),
        ("planet(radius: 9)\nclasses(lon).edge", "have no `.edge`"),
        ("planet(radius: 9)\nraster(\"tilt.tif\", bounds: (0, 0, 500, 500))", "must lie in degrees"),
        ("a = perlin(9)\nplanet(radius: 9)\na", "must come before"),
        ("planet(radius: 9)\nplanet(radius: 9)\nx", "only one `planet`"),
        ("planet(radius: 0)\nx", "`radius` must be"),
        ("a = planet(9)", "is a statement"),
    ] {
        assert!(error(text).contains(expected), "{text}: {}", error(text));
    }
    // `planet`, `lon` and `lat` are no reserved words.
    assert_eq!(value("fn planet(a) = a + 1\nlat = 2\nplanet(lat)"), 3.0);
    assert_eq!(on_earth("lat = 7\nlat", 0.0, 30.0), 7.0);
}
