//! The rules of the cascade, checked at its nodes. The recipes' tests check the land as users sample it.

use super::area::{Area, SINK, STEPS, direction_of};
use super::nodes::{LAKE, Nodes, STREAM};
use super::{Erosion, ErosionBuilder};
use crate::context::Context;
use crate::hash::{Key, Kind, unit};
use crate::{Grid, Seed, TileCache};

const SIZE: f64 = 8192.0;

/// Three octaves of bilinear value noise, from 0 to about 1.
fn hills(key: &Key, x: f64, y: f64) -> f64 {
    let octave = |width: f64| {
        let [(column, east), (row, north)] =
            [x / width, y / width].map(|at| (at.floor() as i64, at - at.floor()));
        let corner = |right: i64, up: i64| unit(key.cell([column + right, row + up]));
        let along = |up: i64| corner(0, up) + (corner(1, up) - corner(0, up)) * east;
        (along(0) + (along(1) - along(0)) * north) * width / 4096.0
    };
    octave(3001.0) + octave(701.0) + octave(97.0)
}

/// Hills by the sea, hills with no sea, a cone, a tilted plane, and terraces with voids and uneven rain and rock.
fn land(kind: u64, seed: u64) -> ErosionBuilder {
    let key = Key::new(Seed::new(seed, kind), Kind::Erosion, 99);
    let height = move |x: f64, y: f64| match kind {
        0 => 900.0 * hills(&key, x, y) - 350.0,
        1 => 500.0 * hills(&key, x, y) + 2000.0,
        2 => 700.0 - 0.3 * (x * x + y * y).sqrt(),
        3 => 3000.0 + 0.1 * x + 0.03 * y,
        _ if hills(&key, 9.0 * x, 9.0 * y) > 0.7 => f64::NAN,
        _ => 100.0 * (8.0 * hills(&key, x, y)).floor() - 600.0,
    };
    let fill = move |grid: &Grid, out: &mut [f32]| {
        for (index, out) in out.iter_mut().enumerate() {
            *out = height(grid.x(index % grid.size[0]), grid.y(index / grid.size[0])) as f32;
        }
    };
    let builder = Erosion::builder(SIZE, fill)
        .seed(seed)
        .lakes(1.0)
        .amount([1.5, 0.2, 4.0][(seed + kind) as usize % 3]);
    if kind < 4 {
        return builder;
    }
    builder.sea(-500.0).rain(|at| 1.0 + at.x / 500.0).hardness(|at| 1.0 + (at.z / 40.0).rem_euclid(3.0))
}

fn nodes(builder: ErosionBuilder, layer: u32, area: Area) -> (Nodes, f32) {
    let model = builder.build().unwrap().model;
    let context = Context::default().with_cache(TileCache::new(1 << 28));
    (model.cascade(0.0, &context).nodes_of(layer, area), model.sea)
}

fn check_rules(nodes: &Nodes, sea: f32, what: &str) {
    let area = nodes.area;
    let inner =
        (1..area.height - 1).flat_map(|row| (1..area.width - 1).map(move |column| row * area.width + column));
    let mut next = vec![None; area.len()];
    for at in inner {
        let (receiver, surface) = (nodes.receiver[at], nodes.surface[at]);
        assert!(surface.is_finite() && nodes.ground[at] <= surface, "{what}: a node is at {surface}");
        if receiver == SINK {
            assert!(surface <= sea || nodes.flags[at] & LAKE != 0, "{what}: a dry pit");
            continue;
        }
        let below = area.neighbour(at, receiver);
        next[at] = Some(below);
        assert!(nodes.surface[below] <= surface, "{what}: a step rises");
        if nodes.flags[at] & STREAM != 0 {
            assert!(nodes.flags[below] & STREAM != 0, "{what}: a stream ends");
            assert!(nodes.flow[below] >= nodes.flow[at], "{what}: a stream shrinks");
        }
        if receiver & 1 == 1 {
            let [east, north] = STEPS[usize::from(receiver)];
            let beside = nodes.receiver[area.neighbour(at, direction_of([east, 0]))];
            assert_ne!(beside, direction_of([-east, north]), "{what}: two steps cross");
        }
    }
    // Doubling the steps 20 times leads every node out of the area or to a sink, unless it is on a loop.
    for _ in 0..20 {
        next = next.iter().map(|step| step.and_then(|below| next[below])).collect();
    }
    assert!(next.iter().all(Option::is_none), "{what}: water runs in a loop");
}

#[test]
fn water_runs_downhill_and_streams_never_shrink_or_end() {
    let seeds = std::env::var("FRACTILE_EROSION_SEEDS").map_or(1, |count| count.parse().unwrap());
    for (kind, seed) in (0..5).flat_map(|kind| (0..seeds).map(move |seed| (kind, seed))) {
        let model = land(kind, seed).build().unwrap().model;
        let context = Context::default().with_cache(TileCache::new(1 << 28));
        for layer in [5, 6, 8, 10, 13] {
            let nodes = model.cascade(0.0, &context).nodes_of(layer, Area::square([-60, -60], 120));
            check_rules(&nodes, model.sea, &format!("kind {kind}, seed {seed}, layer {layer}"));
        }
    }
}

#[test]
fn small_tiles_have_the_bits_of_one_large_array() {
    let bits = |nodes: Nodes| {
        let planes = [&nodes.surface, &nodes.ground, &nodes.flow, &nodes.valley_floor, &nodes.inside_bank];
        let numbers = planes.into_iter().flatten().chain(nodes.offset.as_flattened());
        (
            numbers.map(|number| number.to_bits()).collect::<Vec<_>>(),
            nodes.receiver.clone(),
            nodes.flags.clone(),
        )
    };
    for kind in [0, 1, 4] {
        let [small, large] = [44, 256].map(|tile_side| {
            let mut builder = land(kind, 7);
            builder.tile_side = tile_side;
            bits(nodes(builder, 9, Area::square([-100, -100], 200)).0)
        });
        assert!(small == large, "kind {kind}");
    }
}
