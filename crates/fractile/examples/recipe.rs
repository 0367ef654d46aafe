//! A recipe from Rust: a small map in text, and the same world asked at a single point.
//!
//! Run with `cargo run --example recipe`.

use fractile::{Error, Grid, NO_REGION, Recipe};

const WORLD: &str = "
    param sea = 0 in -0.5 .. 0.5
    height    = 900 * (perlin(size: 2400, octaves: 6) - sea)
    countries = partition(size: 1200, depth: 6).where(height > 0)
";

fn main() -> Result<(), Error> {
    let world = Recipe::builder(WORLD).seed(7).param("sea", -0.05).build()?;
    let (height, countries) = (world.field("height")?, world.field("countries")?);

    let view = Grid::new(48, 24).centered([0.0, 0.0], 8000.0);
    let mut ids = vec![0_i64; view.len()];
    countries.grid(&view, &mut ids)?;
    for row in ids.chunks(view.size[0]) {
        let letter = |&id: &i64| if id == NO_REGION { '.' } else { char::from(b'A' + (id % 23) as u8) };
        println!("{}", row.iter().map(letter).flat_map(|letter| [letter; 2]).collect::<String>());
    }

    let here = view.point(30, 10, 0);
    let (metres, country): (f64, i64) = (height.point(here)?, countries.point(here)?);
    assert_eq!(country, ids[10 * 48 + 30]);
    println!(
        "At ({:.0}, {:.0}) the height is {metres:.1}, and the country's id is {country}.",
        here.x, here.y
    );
    Ok(())
}
