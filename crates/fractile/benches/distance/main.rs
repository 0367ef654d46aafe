//! Distance fields on one thread: `cargo bench -p fractile --bench distance [-- NAME]`.

mod plain;

use std::hint::black_box;

use fractile::{Field, Grid, Mesh, Recipe, Scene};
use timing::Race;

const SIDE: usize = 1024;
const QUATERNION: [f64; 4] = [-0.2, 0.6, 0.2, 0.2];

fn field(text: &str) -> Field {
    Recipe::new(text).and_then(|recipe| recipe.output()).expect("a valid recipe").single_threaded()
}

fn fast(text: &str, grid: Grid) -> impl FnMut() + use<> {
    let (field, mut out) = (field(text), vec![0.0; grid.len()]);
    move || field.grid::<f64>(&grid, black_box(&mut out)).expect("a fitting buffer")
}

fn one_by_one(grid: Grid, mut sample: impl FnMut(f64, f64) -> f64) -> impl FnMut() {
    let mut out = vec![0.0; grid.len()];
    move || {
        out.iter_mut().enumerate().for_each(|(at, out)| *out = sample(grid.x(at % SIDE), grid.y(at / SIDE)));
        black_box(&mut out);
    }
}

fn main() {
    let grid = Grid::new(SIDE, SIDE).centered([0.0; 2], 3.2);
    for (name, c @ [re, im]) in [("lace", [-0.8, 0.156]), ("rabbit", [-0.123, 0.745]), ("dust", [0.3, 0.6])] {
        let (set, mut plain) = (format!("julia(({re}, {im}))"), plain::Set::new([re, im, 0.0, 0.0], 256));
        Race::new(format!("julia 1024², {name}"))
            .rival(".distance", grid.len(), fast(&format!("{set}.distance"), grid))
            .rival(
                "plain loop, same bound",
                grid.len(),
                one_by_one(grid, |x, y| plain.complex_distance(x, y)),
            )
            .rival(".estimate", grid.len(), fast(&format!("{set}.estimate"), grid))
            .rival("plain loop, estimate", grid.len(), one_by_one(grid, |x, y| plain::estimate(c, x, y)))
            .run();
    }
    march();

    let solid = field(&format!("quaternion_julia({QUATERNION:?})"));
    let mesh = || drop(black_box(Mesh::solid(&solid).build().expect("a solid")));
    Race::new("solid mesh 256³").rival("quaternion_julia", 256_usize.pow(3), mesh).run();
}

fn march() {
    const RADIUS: f64 = 1.5;
    let recipe = Recipe::new(&format!("quaternion_julia({QUATERNION:?})")).expect("a valid recipe");
    let distance = recipe.solid().expect("a solid").single_threaded();
    let scene = Scene::builder(&recipe).distance(distance).sphere([0.0; 3], RADIUS).build().expect("a scene");
    let (camera, mut fast, mut slow) = (scene.camera(), vec![[0; 4]; SIDE * SIDE], vec![[0; 4]; SIDE * SIDE]);
    let mut marcher = plain::Marcher::new(plain::Set::new(QUATERNION, 12), RADIUS, &camera, SIDE);
    Race::new("march 1024², quaternion")
        .rival("Scene", SIDE * SIDE, || {
            scene.draw(&camera, [SIDE; 2], [0, 0, SIDE, SIDE], &mut fast).expect("a picture");
        })
        .rival("plain marcher", SIDE * SIDE, || {
            slow.iter_mut().enumerate().for_each(|(at, pixel)| *pixel = marcher.pixel(at % SIDE, at / SIDE));
        })
        .run();

    // The race is fair only while both draw much the same picture. Their bounds and normals differ a little.
    let apart = fast.iter().zip(&slow).map(|(fast, slow)| f64::from(fast[1].abs_diff(slow[1])));
    let apart = apart.sum::<f64>() / fast.len() as f64;
    assert!(apart < 5.0, "the pictures are {apart} levels apart");
}
