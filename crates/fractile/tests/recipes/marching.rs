//! Ray-marched pictures, against the closed forms of balls.

use fractile::{Camera, Scene, SceneBuilder};

use crate::support::*;

const BALL: &str = "quaternion_julia((0, 0, 0, 0))";
const FLOOR: &str = "min(hypot(hypot(x, y), z - 1) - 1, z)";

pub(crate) fn scene(text: &str, set: impl for<'r> FnOnce(SceneBuilder<'r>) -> SceneBuilder<'r>) -> Scene {
    set(Scene::builder(&recipe(text))).build().unwrap()
}

pub(crate) fn draw(scene: &Scene, camera: &Camera, [columns, rows]: [usize; 2]) -> Vec<[u8; 4]> {
    let mut out = vec![[0; 4]; columns * rows];
    scene.draw(camera, [columns, rows], [0, 0, columns, rows], &mut out).unwrap();
    out
}

pub(crate) fn depths(scene: &Scene, camera: &Camera, side: usize) -> Vec<f64> {
    let mut out = vec![0.0; side * side];
    scene.depths(camera, [side; 2], [0, 0, side, side], &mut out).unwrap();
    out
}

/// The pixel in the middle of a narrow picture of `target`.
pub(crate) fn pixel(scene: &Scene, eye: [f64; 3], target: [f64; 3]) -> [u8; 4] {
    let mut camera = Camera::new(eye, target);
    camera.fov = 0.1;
    draw(scene, &camera, [1, 1])[0]
}

#[test]
fn every_ray_aimed_at_the_ball_hits_it_and_no_other_does() {
    const SIDE: usize = 150;
    // The last two are no bounds: they overstate.
    for text in [BALL, "hypot(hypot(x, y), z) - 1", "implicit(x^2 + y^2 + z^2 - 1)", "x^2 + y^2 + z^2 - 1"] {
        let scene = scene(text, |scene| scene);
        for (range, fov) in [(1.1, 150.0), (2.0, 70.0), (10.0, 14.0), (1e6, 1.4e-4_f64)] {
            let mut camera = Camera::new([0.0; 3], [0.0; 3]).orbit(range * 37.0, 50.0, range);
            camera.fov = fov;
            let spread = 2.0 * (fov.to_radians() / 2.0).tan() / SIDE as f64;
            for (index, depth) in depths(&scene, &camera, SIDE).into_iter().enumerate() {
                let [across, down] =
                    [index % SIDE, index / SIDE].map(|at| at as f64 + 0.5 - SIDE as f64 / 2.0);
                let (sine, cosine) = (across.hypot(down) * spread).atan().sin_cos();
                let (passes, cone) = (range * sine, spread * range);
                assert!(passes > 1.0 || depth.is_finite(), "`{text}` from {range}: ray {index} went through");
                let off_surface = (passes.hypot(range * cosine - depth) - 1.0).abs();
                assert!(
                    depth.is_infinite() || off_surface < cone,
                    "`{text}` from {range}: ray {index} hit nothing"
                );
            }
        }
    }
}

#[test]
fn any_rectangle_has_the_bits_of_the_whole_on_any_threads() {
    let (text, size) = (include_str!("../../../../examples/quaternion.frac"), [101, 70]);
    for count in [1, 3] {
        let shared = scene(text, |scene| scene.supersample(count));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let whole = pool.install(|| draw(&shared, &shared.camera(), size));
        let distance = recipe(text).solid().unwrap().single_threaded();
        let alone = scene(text, |scene| scene.supersample(count).distance(distance));
        for window @ [left, top, columns, rows] in
            [[0, 0, 101, 70], [50, 35, 1, 1], [33, 7, 68, 41], [9, 9, 0, 5]]
        {
            let mut part = vec![[0; 4]; columns * rows];
            alone.draw(&alone.camera(), size, window, &mut part).unwrap();
            assert!(part.iter().eq((top..top + rows).flat_map(|row| &whole[row * 101 + left..][..columns])));
        }
    }
}

#[test]
fn normals_do_not_show_the_jumps_of_a_sets_distance() {
    let text = "quaternion_julia((-0.2, 0.6, 0.2, 0.2), iterations: 8)";
    let scene = scene(text, |scene| scene.shadows(false).occlusion(false));
    let mut camera = scene.camera();
    camera.fov = 10.0;
    let picture = draw(&scene, &camera, [200, 200]);
    let jumps = picture
        .chunks(200)
        .flat_map(|row| row.windows(2))
        .filter(|pair| pair[0][1].abs_diff(pair[1][1]) > 30);
    // The solid's own edges make about 300, and normals from the distance itself make 800 more.
    assert!(jumps.count() < 500);
}

#[test]
fn the_camera_frames_a_solid_wherever_it_is() {
    for (center, radius) in [([0.0, 0.0, 0.0], 1e-3), ([40.0, -7.0, 300.0], 2.0), ([0.0, 500.0, 0.0], 900.0)]
    {
        let [x, y, z] = center;
        let scene = scene(&format!("hypot(hypot(x - {x}, y - {y}), z - {z}) - {radius}"), |scene| scene);
        let hits: Vec<bool> =
            depths(&scene, &scene.camera(), 100).iter().map(|depth| depth.is_finite()).collect();
        assert!((0..100).all(|at| !(hits[at] || hits[9900 + at] || hits[100 * at] || hits[100 * at + 99])));
        assert!(hits.iter().filter(|&&hit| hit).count() > 6000, "{center:?}");
    }
    let [early, late] =
        [0.0, 8.0].map(|time| scene("hypot(hypot(x - t, y), z) - 1", |scene| scene.time(time)));
    assert_near(early.camera_with([&late]).target[0], 4.0, 0.1);
    assert_near(early.camera_with([&late]).distance() / early.camera().distance(), 5.0, 0.3);
}

#[test]
fn east_is_right_and_up_is_up() {
    let text = "distance = hypot(hypot(x, y), z) - 1; colour = rgb(x > 0, y > 0, z > 0)";
    let scene = scene(text, |scene| scene.shadows(false));
    let quarters = |eye| {
        let picture = draw(&scene, &Camera::new(eye, [0.0; 3]), [8, 8]);
        [2 * 8 + 5, 5 * 8 + 2].map(|at| [0, 1, 2].map(|channel| picture[at][channel] > 50))
    };
    assert_eq!(quarters([0.0, -4.0, 0.0]), [[true, false, true], [false; 3]]);
    assert_eq!(quarters([0.0, 0.0, 4.0]), [[true; 3], [false, false, true]]);
}

#[test]
fn shadows_are_soft_and_creases_are_dark() {
    let ground = |scene: &Scene, x: f64| pixel(scene, [x, -6.0, 0.5], [x, 0.0, 0.0])[1];
    // From the west at 45 degrees, the shadow ends at 1 + √2.
    let lit = scene(FLOOR, |scene| scene.light(270.0, 45.0).occlusion(false));
    let [shade, edge, open] = [1.5, 2.6, 5.0].map(|x| ground(&lit, x));
    assert!(shade + 15 < edge && edge + 15 < open, "{shade} {edge} {open}");
    assert_eq!(
        ground(&scene(FLOOR, |scene| scene.light(270.0, 45.0).occlusion(false).shadows(false)), 1.5),
        open
    );

    let night = scene(FLOOR, |scene| scene.light(0.0, -90.0));
    let from_afar =
        |x: f64| draw(&night, &Camera::new([x, -12.0, 1.0], [x, 0.0, 0.0]), [301, 301])[301 * 301 / 2][1];
    assert!(from_afar(0.8) + 20 < from_afar(4.0), "{} {}", from_afar(0.8), from_afar(4.0));
}

#[test]
fn an_endless_solid_is_cut_and_the_background_may_be_clear() {
    let scene =
        scene("distance = z; background = \"#0000\"", |scene| scene.sphere([0.0; 3], 2.0).supersample(4));
    assert_near(depths(&scene, &Camera::new([0.0, 0.0, -9.0], [0.0; 3]), 1)[0], 7.0, 1e-9);
    let alphas =
        draw(&scene, &Camera::new([0.0, 0.0, 9.0], [0.0; 3]), [64, 64]).into_iter().map(|pixel| pixel[3]);
    let radius = 32.0 * (2.0 / 9.0) / 15_f64.to_radians().tan();
    assert_near(alphas.map(f64::from).sum::<f64>() / 255.0 / (radius * radius), std::f64::consts::PI, 0.02);
}

#[test]
fn odd_fields_draw_and_odd_requests_are_refused() {
    for text in [
        "0 / 0 * z",
        "1 / 0 + z",
        "0",
        "-1",
        "1e-300 * z",
        "sqrt(z) - 1",
        "1e300 * sin(1e9 * z)",
        "z - pixel",
    ] {
        let scene = scene(text, |scene| scene);
        for camera in [scene.camera(), Camera::new([0.0, 0.0, 0.1], [1.0, 0.0, 0.0])] {
            assert!(draw(&scene, &camera, [9, 7]).iter().all(|pixel| pixel[3] == 255), "{text}");
        }
    }
    let (ball, mut out) = (scene(BALL, |scene| scene), [[0; 4]; 4]);
    let mut refusal = |camera, window| ball.draw(&camera, [2, 2], window, &mut out).unwrap_err().to_string();
    assert!(refusal(Camera::new([1.0; 3], [1.0; 3]), [0, 0, 2, 2]).contains("two different points"));
    assert!(refusal(ball.camera(), [1, 0, 2, 2]).contains("outside the picture"));
    assert!(refusal(ball.camera(), [0, 0, 2, 1]).contains("room for 4"));
    assert!(Scene::builder(&recipe("\"#fff\"")).build().unwrap_err().to_string().contains("no solid"));
}
