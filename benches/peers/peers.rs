//! A default release build of fractile, through the recipe API, against FastNoise2 on one thread.

use fractile::{Grid, Recipe};
use timing::Race;

const SIDE: usize = 1024;
const SIZE: f32 = 128.0;
const OCTAVES: i32 = 6;

fn main() {
    let recipe = Recipe::new(&format!("perlin(size: {SIZE}, octaves: {OCTAVES})")).expect("a valid recipe");
    let field = recipe.output().expect("a number").single_threaded();
    let (grid, mut out) = (Grid::new(SIDE, SIDE), vec![0.0_f32; SIDE * SIDE]);
    let race = Race::new("peers: six-octave Perlin on a grid")
        .rival("fractile", grid.len(), move || field.grid(&grid, &mut out).expect("a fitting buffer"));
    #[cfg(feature = "fastnoise2")]
    let race = race.rival("FastNoise2", grid.len(), fastnoise2_perlin());
    race.run();
}

#[cfg(feature = "fastnoise2")]
fn fastnoise2_perlin() -> impl FnMut() {
    use fastnoise2::generator::prelude::*;

    let (node, mut out) = (perlin().fbm(0.5, 0.0, OCTAVES, 2.0).build(), vec![0.0; SIDE * SIDE]);
    move || {
        node.gen_uniform_grid_2d(&mut out, 0, 0, SIDE as i32, SIDE as i32, 1.0 / SIZE, 1);
    }
}
