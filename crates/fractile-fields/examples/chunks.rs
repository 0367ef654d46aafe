//! Streams chunks around a walking player, as a game would, with typed generators and no parser.
//!
//! Run with `cargo run --release --example chunks`.

use std::collections::HashMap;
use std::thread;

use fractile_fields::{Error, Generator, Grid, Noise, Partition, Seed};

/// Quads along a chunk's side. It has one more sample, so that neighbours share an edge.
const SIDE: usize = 32;

/// Chunks that are kept on each side of the player's.
const RADIUS: i64 = 3;

struct World {
    ground: Noise,
    biomes: Partition,
}

struct Chunk {
    heights: Vec<f32>,
    biomes: Vec<i64>,
}

impl World {
    fn new(seed: u64) -> Result<Self, Error> {
        let ground = Noise::perlin(400.0).octaves(6).seed(seed).build()?;
        Ok(Self { ground, biomes: Partition::builder(300.0).seed(Seed::new(seed, 1)).build()? })
    }

    /// All chunks share an origin and differ in a whole-number offset, which makes their edges equal.
    fn grid([column, row]: [i64; 2]) -> Grid {
        Grid::new(SIDE + 1, SIDE + 1).with_offset(column * SIDE as i64, row * SIDE as i64)
    }

    fn chunk(&self, place: [i64; 2]) -> Result<Chunk, Error> {
        let grid = Self::grid(place);
        let mut chunk = Chunk { heights: vec![0.0; grid.len()], biomes: vec![0; grid.len()] };
        self.ground.grid(&grid, &mut chunk.heights)?;
        self.biomes.grid(&grid, &mut chunk.biomes)?;
        Ok(chunk)
    }
}

fn main() -> Result<(), Error> {
    let world = &World::new(2026)?;
    let mut loaded: HashMap<[i64; 2], Chunk> = HashMap::new();

    // Three steps east, then a jump of a trillion units.
    for player @ [column, row] in [[0, 0], [1, 0], [2, 0], [3, 0], [31_250_000_000, -5]] {
        loaded.retain(|place, _| (place[0] - column).abs() <= RADIUS && (place[1] - row).abs() <= RADIUS);
        let around = (-RADIUS..=RADIUS)
            .flat_map(|down| (-RADIUS..=RADIUS).map(move |across| [column + across, row + down]));
        let missing: Vec<[i64; 2]> = around.filter(|place| !loaded.contains_key(place)).collect();

        // Generators are `Sync`, so workers borrow the one world.
        let make = |places: &[[i64; 2]]| {
            places.iter().map(|&place| Ok((place, world.chunk(place)?))).collect::<Result<Vec<_>, Error>>()
        };
        thread::scope(|scope| {
            let workers: Vec<_> =
                missing.chunks(16).map(|places| scope.spawn(move || make(places))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("no panic").map(|chunks| loaded.extend(chunks)))
        })?;

        // A server that asks for one point gets the client's bits, and so does the next chunk.
        let (chunk, corner) = (&loaded[&player], World::grid(player).point(SIDE, 0, 0));
        assert_eq!(
            (world.ground.point(corner), world.biomes.point(corner)),
            (chunk.heights[SIDE], chunk.biomes[SIDE])
        );
        assert_eq!(loaded[&[column + 1, row]].heights[0], chunk.heights[SIDE]);
        println!(
            "x = {:>13}: made {:>2} chunks; height {:+.4}, biome {}",
            corner.x,
            missing.len(),
            chunk.heights[SIDE],
            chunk.biomes[SIDE]
        );
    }
    Ok(())
}
