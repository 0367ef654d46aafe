//! Whole recipes through the evaluator, on one thread.

use fractile::{Grid, Recipe, Sample, TileCache};
use timing::Race;

const SIDE: usize = 1024;

fn enter<T: Sample>(race: Race<'static>, name: &str, text: &str, step: f64) -> Race<'static> {
    let field =
        Recipe::new(text).and_then(|recipe| recipe.output()).expect("a valid recipe").single_threaded();
    let (grid, mut out) = (Grid::new(SIDE, SIDE).with_step(step), vec![T::default(); SIDE * SIDE]);
    race.rival(name, grid.len(), move || field.grid(&grid, &mut out).expect("a fitting buffer"))
}

/// Each run starts with an empty cache of tiles.
fn enter_cold(race: Race<'static>, text: &str, grid: Grid) -> Race<'static> {
    let field =
        Recipe::new(text).and_then(|recipe| recipe.output()).expect("a valid recipe").single_threaded();
    let mut out = vec![0.0_f64; grid.len()];
    race.rival(text, grid.len(), move || {
        field.clone().with_cache(&TileCache::new(192 << 20)).grid(&grid, &mut out).expect("a fitting buffer");
    })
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

    let ship = "fn next(z) = cmul(abs(z), abs(z)) + (x, y) / 340 - (2, -1.5)
                fn escaped(z) = length(z) > 2
                length(repeat(1000, (0, 0), next, until: escaped))";
    let library = [
        ("perlin, 3D", "perlin(64, dims: 3)"),
        ("perlin, 4D", "perlin(64, dims: 4)"),
        ("simplex, 4D", "simplex(64, dims: 4)"),
        ("hexes", "hexes(64).edge"),
        ("bricks with jitter", "bricks(64, jitter: 0.5).edge"),
        ("curve of five points", "curve(perlin(256), ((-1, 0), (-0.1, 60), (0.1, 70), (0.4, 90), (1, 200)))"),
        ("hash of two numbers", "hash(x, y)"),
        ("Burning Ship, 1,000 turns", ship),
    ];
    let race = Race::new("recipe: library");
    library.into_iter().fold(race, |race, (name, text)| enter::<f32>(race, name, text, 1.0)).run();
    let check = move || drop(Recipe::new(ship).and_then(|recipe| recipe.output()).expect("a valid recipe"));
    Race::new("recipe: checking").rival("1,000 turns of `repeat`, each", 1000, check).run();

    let countries = [
        ("territories(256)", Grid::new(4096, 4096)),
        ("territories(1024, depth: 10)", Grid::new(4096, 4096)),
        ("territories(256, 1 + 200 * (abs(perlin(90, 2)) < 0.03))", Grid::new(4096, 4096)),
        ("territories(1024, 1 + 200 * (abs(perlin(360, 2)) < 0.03), depth: 10)", Grid::new(4096, 4096)),
        ("planet(radius: 6371); partition(2500)", Grid::new(4096, 2048).centered([0.0, 0.0], 360.0)),
    ];
    let race = Race::new("recipe: countries");
    countries.into_iter().fold(race, |race, (text, grid)| enter_cold(race, text, grid)).run();

    let borders = ["territories(256)", "territories(256).edge", "territories(256).level(1)"];
    let race = Race::new("recipe: borders");
    borders.into_iter().fold(race, |race, text| enter_cold(race, text, Grid::new(SIDE, SIDE))).run();
}
