//! The speed of partitions and Voronoi cells, on one thread.

#[path = "../tests/regions/reference.rs"]
mod reference;

use std::hint::black_box;

use fractile_fields::{BlendLayers, Generator, Grid, Partition, Points, SiteList, Voronoi};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use reference::Reference;
use timing::Race;

/// Enters a generator that covers a square of `side` samples with tiles of `tile`, in one buffer.
fn tiles<'a>(
    race: Race<'a>,
    name: &str,
    generator: impl Generator + 'a,
    side: usize,
    tile: usize,
) -> Race<'a> {
    let mut out = Vec::new();
    race.rival(name, side * side, move || {
        out.resize(tile * tile, Default::default());
        for grid in windows(side, tile) {
            generator.grid(&grid, black_box(&mut out)).unwrap();
        }
    })
}

fn windows(side: usize, tile: usize) -> impl Iterator<Item = Grid> {
    let starts = move || (0..side as i64).step_by(tile);
    starts().flat_map(move |top| starts().map(move |left| Grid::new(tile, tile).with_offset(left, top)))
}

/// Enters a generator that answers points in batches of 4,096.
fn batches<'a>(
    race: Race<'a>,
    name: &str,
    generator: impl Generator + 'a,
    points: &'a [Vec<f64>; 2],
) -> Race<'a> {
    let mut out = vec![Default::default(); 4096];
    race.rival(name, points[0].len(), move || {
        for (x, y) in points[0].chunks(4096).zip(points[1].chunks(4096)) {
            generator.batch(Points::new(x, y), black_box(&mut out)).unwrap();
        }
    })
}

fn main() {
    let mut rng = SmallRng::seed_from_u64(0);
    let scattered = [(); 2].map(|()| (0..1 << 16).map(|_| rng.random_range(-1e5..1e5)).collect());
    let samples = windows(1024, 64)
        .flat_map(|grid| (0..4096).map(move |index| [grid.x(index % 64), grid.y(index / 64)]));
    let warped: (Vec<_>, Vec<_>) =
        samples.map(|[x, y]| (x + 20.0 * (y / 50.0).sin(), y + 20.0 * (x / 60.0).sin())).unzip();
    let warped = warped.into();
    let partition = |depth: u32| Partition::builder(512.0).depth(depth).build().unwrap();

    let reference = Reference::new(512.0, 0, None);
    let race = tiles(Race::new("partition, size 512, depth 9"), "4096² at once", partition(9), 4096, 4096);
    let race = race.rival("the plain reference", 1 << 14, || {
        (0..1 << 14).for_each(|index| {
            _ = black_box(reference.id([index % 128 * 32, index / 128 * -32].map(f64::from), 9, 0));
        });
    });
    let race = tiles(race, "4096² in tiles of 64", partition(9), 4096, 64);
    let race = tiles(race, "4096² in tiles of 64, depth 6", partition(6), 4096, 64);
    let race = tiles(race, "2048² in tiles of 64, level 2", partition(9).level(2).unwrap(), 2048, 64);
    let race = tiles(race, "2048² in tiles of 64, depth 40", partition(40), 2048, 64);
    let race = batches(race, "warped points", partition(9), &warped);
    batches(race, "scattered points", partition(9), &scattered).run();

    // A new partition each time, because an old one remembers its border.
    for (depth, side) in [(7, 2048), (9, 2048), (40, 256)] {
        let mut out = vec![0.0; 64 * 64];
        let job = || {
            let edge = partition(depth).edge();
            windows(side, 64).for_each(|grid| edge.grid(&grid, black_box(&mut out)).unwrap());
        };
        Race::new(format!("edge at depth {depth}, size 512, reach 64"))
            .rival(format!("{side}² in tiles of 64"), side * side, job)
            .run();
    }

    let (cells, solid) =
        (Voronoi::builder(32.0).build().unwrap(), Voronoi::builder(32.0).dims(3).build().unwrap());
    let race = tiles(Race::new("voronoi, size 32"), "f1, tiles of 512", cells.f1(), 1024, 512);
    let race = tiles(race, "f1, tiles of 64", cells.f1(), 1024, 64);
    let race = tiles(race, "id, tiles of 512", cells.clone(), 1024, 512);
    let race = tiles(race, "id, tiles of 64", cells.clone(), 1024, 64);
    let race = tiles(race, "f2, tiles of 64", cells.f2(), 1024, 64);
    let race = tiles(race, "edge, tiles of 64", cells.edge(), 1024, 64);
    let race = tiles(race, "3D f1, tiles of 64", solid.f1(), 1024, 64);
    let race = batches(race, "scattered f1", cells.f1(), &scattered);
    let race = batches(race, "scattered id", cells.clone(), &scattered);
    let race = batches(race, "scattered edge", cells.edge(), &scattered);
    batches(race, "scattered 3D f1", solid.f1(), &scattered).run();

    let (blend, mut layers) = (partition(9).blended(64.0).unwrap(), BlendLayers::default());
    let job = || windows(1024, 64).for_each(|grid| blend.grid(&grid, black_box(&mut layers)).unwrap());
    Race::new("blend, size 512, width 64").rival("1024² in tiles of 64", 1 << 20, job).run();

    for count in [100, 1_000_000] {
        let sites = || SiteList::scatter(count, [0.0, -4096.0, 4096.0, 0.0], 0.0, 0).unwrap();
        let (race, list) = (Race::new(format!("{count} listed sites on 4096²")), sites());
        let cells = Voronoi::of_sites(list.clone()).build().unwrap();
        let race = tiles(race, "voronoi id", cells.clone(), 4096, 512);
        let race = tiles(race, "voronoi edge, 1024² of it", cells.edge(), 1024, 64);
        let race = tiles(race, "partition id", Partition::of_sites(list).build().unwrap(), 4096, 512);
        let index = || _ = black_box(Voronoi::of_sites(sites()).build().unwrap().point([0.0; 2]));
        race.rival("scattering and indexing, a site", count, index).run();
    }
}
