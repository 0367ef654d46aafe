//! The Rust side of `overhead.py`. For each line of input, `THREADS RECIPE`, it prints the least seconds that one
//! 1024² call took.

use std::error::Error;
use std::time::{Duration, Instant};

use fractile::{Grid, Recipe};

const TURN: Duration = Duration::from_millis(50);

fn main() -> Result<(), Box<dyn Error>> {
    let (grid, mut out) = (Grid::new(1024, 1024), vec![0.0_f32; 1024 * 1024]);
    for line in std::io::stdin().lines() {
        let line = line?;
        let (threads, text) = line.split_once(' ').ok_or("expected THREADS RECIPE")?;
        let field = Recipe::new(text)?.output()?;
        let field = if threads == "1" { field.single_threaded() } else { field };
        let (turn, mut least) = (Instant::now(), Duration::MAX);
        while turn.elapsed() < TURN {
            let start = Instant::now();
            field.grid(&grid, &mut out)?;
            least = least.min(start.elapsed());
        }
        println!("{}", least.as_secs_f64());
    }
    Ok(())
}
