//! Whole recipes through the evaluator, on one thread.

use fractile::{Grid, Recipe, Sample};
use timing::Race;

const SIDE: usize = 1024;

fn enter<T: Sample>(race: Race<'static>, name: &str, text: &str, step: f64) -> Race<'static> {
    let field =
        Recipe::new(text).and_then(|recipe| recipe.output()).expect("a valid recipe").single_threaded();
    let (grid, mut out) = (Grid::new(SIDE, SIDE).with_step(step), vec![T::default(); SIDE * SIDE]);
    race.rival(name, grid.len(), move || field.grid(&grid, &mut out).expect("a fitting buffer"))
}

fn main() {
    let heights = [
        ("alone", "perlin(128, 6)", 1.0),
        ("scaled and offset", "900 * (perlin(128, 6) - 0.1)", 1.0),
        ("hillshade, step 1", "hillshade(90 * perlin(128, 6))", 1.0),
        ("hillshade, step 0.9", "hillshade(90 * perlin(128, 6))", 0.9),
        ("warped", "perlin(128, 6).at(x + 32 * perlin(128, seed: 1), y + 32 * perlin(128, seed: 2))", 1.0),
    ];
    let race = Race::new("recipe: six-octave Perlin");
    heights.into_iter().fold(race, |race, (name, text, step)| enter::<f32>(race, name, text, step)).run();

    let pictures = [
        ("ramp of noise", "ramp(perlin(128, 6), \"terrain\")", 1.0),
        ("palette and outline", "r = partition(512, 9)\npalette(r) * (1 - outline(r))", 1.0),
        ("blend", "r = partition(512, 7)\nr.blend(palette(r), 40)", 1.0),
        ("atlas", include_str!("../../../examples/atlas.frac"), 8.0),
    ];
    let race = Race::new("recipe: pictures");
    pictures
        .into_iter()
        .fold(race, |race, (name, text, step)| enter::<[u8; 4]>(race, name, text, step))
        .run();
}
