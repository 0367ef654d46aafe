//! The cascade, checked at its nodes. The recipes' tests check the land as users sample it.

mod reference;

use std::sync::Arc;

use self::reference::{Node, places};
use super::model::Model;
use super::nodes::{FAR_FROM_BANK, HANDED_DOWN, LAKE, Nodes, OFFSET_PARTS, STREAM};
use super::{Erosion, ErosionBuilder, ErosionMember};
use crate::context::Context;
use crate::hash::{Key, Kind, unit};
use crate::tiles::area::{Area, SINK, STEPS, direction_of};
use crate::{Generator, Grid, Points, Seed, TileCache};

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

fn model(builder: ErosionBuilder) -> Model {
    Arc::into_inner(builder.build().unwrap().model).unwrap()
}

/// One node of a tile, as the reference has it.
fn node_at(nodes: &Nodes, index: usize) -> Node {
    let has = |flag: u8| nodes.flags[index] & flag != 0;
    Node {
        surface: nodes.surface[index],
        ground: nodes.ground[index],
        input: nodes.input[index],
        hardness: nodes.hardness_at(index),
        flow: nodes.flow[index],
        inflow: nodes.inflow.get(index).copied().unwrap_or(0.0),
        valley_floor: nodes.valley_floor_at(index),
        inside_bank: nodes.inside_bank.get(index).copied().unwrap_or(FAR_FROM_BANK),
        offset: nodes.offset[index].map(|parts| f32::from(parts) / OFFSET_PARTS),
        receiver: nodes.receiver[index],
        is_stream: has(STREAM),
        is_handed_down: has(HANDED_DOWN),
        is_lake: has(LAKE),
    }
}

/// Whether all their numbers are equal, or both NaN.
fn are_same(a: Node, b: Node) -> bool {
    let without_nan =
        |node: Node| Node { input: if node.input.is_nan() { f32::INFINITY } else { node.input }, ..node };
    without_nan(a) == without_nan(b)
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
        let model = model(land(kind, seed).depth(24));
        let context = Context::default().with_cache(TileCache::new(1 << 28));
        for layer in [5, 6, 8, 11, 12, 14, 23] {
            let nodes = model.cascade(0.0, &context).nodes_of(layer, Area::square([-60, -60], 120));
            check_rules(&nodes, model.sea, &format!("kind {kind}, seed {seed}, layer {layer}"));
        }
    }
}

/// Asserts that the tiles of every layer, at the origin and 2^40 periods from it, are the reference's array.
/// It returns the reference's last layer.
fn assert_matches_reference(model: &Model) -> Vec<Node> {
    let context = Context::default().with_cache(TileCache::new(1 << 30));
    let layers = reference::layers(model);
    for (layer, expected) in (5..).zip(&layers) {
        for corner in [0, expected.side << 40] {
            let area = Area::square([corner, -corner], expected.side as usize);
            let nodes = model.cascade(0.0, &context).nodes_of(layer, area);
            for (index, at) in places(expected.side).enumerate() {
                let (mut node, expected) = (node_at(&nodes, index), expected[at]);
                if layer == model.last_layer && layer > model.last_carved && !node.is_stream {
                    // Such a layer may leave these nodes unrouted.
                    node.receiver = expected.receiver;
                }
                assert!(are_same(node, expected), "layer {layer}, at {at:?}:\n{node:?}\n{expected:?}");
            }
        }
    }
    let last = &layers[layers.len() - 1];
    places(last.side).map(|at| last[at]).collect()
}

#[test]
fn tiles_have_the_bits_of_a_plain_reference_on_one_array() {
    let mut seen = Vec::new();
    // Heavy rain gives a small world rivers that are wide enough to have their channels marked.
    for (builder, tile_side) in [(land(0, 7), 128), (land(1, 3).rain(|_| 64.0), 44), (land(4, 1), 64)] {
        let model = model(builder.period(SIZE).depth(9));
        seen.extend(assert_matches_reference(&Model { last_carved: 7, tile_side, ..model }));
    }
    assert!(seen.iter().any(|node| node.is_lake) && seen.iter().any(|node| node.input.is_nan()));
    assert!(
        seen.iter().any(|node| node.valley_floor == 1.0) && seen.iter().any(|node| node.inside_bank > 0.0)
    );
}

#[test]
fn samples_do_not_depend_on_the_size_of_tiles() {
    let grid = Grid::new(150, 150).with_origin([-900.0, 700.0]).with_step(11.3);
    let [small, large] = [44, 256].map(|tile_side| {
        let builder = || land(1, 3).rain(|_| 64.0).depth(9);
        let model = Arc::new(Model { last_carved: 7, tile_side, ..model(builder()) });
        let land = Erosion { model, ..builder().build().unwrap() };
        let (heights, basins) = (land.grid_to_vec(&grid).unwrap(), land.basins().grid_to_vec(&grid).unwrap());
        let [flows, distances] = [land.field(ErosionMember::Flow), land.river_distance(1e7).unwrap()];
        (heights, basins, flows.grid_to_vec(&grid).unwrap(), distances.grid_to_vec(&grid).unwrap())
    });
    assert!(small.3.iter().any(|&distance| distance < 5.0), "no river is near");
    assert!(small == large);
}

#[test]
fn rows_of_nodes_have_the_bits_of_their_points_in_every_member() {
    use ErosionMember::{Flow, Height, Sediment, Surface, Water, Wear};

    let builder = || land(1, 3).rain(|_| 64.0).period(SIZE).depth(9);
    let model = Arc::new(Model { last_carved: 7, ..model(builder()) });
    let land = Erosion { model, ..builder().build().unwrap() };
    let grid = Grid::new(512, 512).with_step(SIZE / 512.0);
    let (x, y): (Vec<f64>, Vec<f64>) = (0..grid.len()).map(|at| (grid.x(at % 512), grid.y(at / 512))).unzip();
    for member in [Height, Water, Surface, Flow, Sediment, Wear] {
        let (field, mut by_points) = (land.field(member), vec![0.0; grid.len()]);
        field.batch(Points::new(&x, &y), &mut by_points).unwrap();
        let by_rows = field.grid_to_vec(&grid).unwrap();
        assert!(by_rows.iter().zip(&by_points).all(|(a, b)| a.to_bits() == b.to_bits()), "{member:?}");
    }
    let nodes = land.model.cascade(0.0, &land.context).nodes_of(9, Area::square([0, 0], 512));
    assert!(nodes.flags.iter().any(|flags| flags & LAKE != 0), "there is no lake");
    assert!(nodes.inside_bank.iter().any(|&cells| cells > 0.0), "there is no wide river");
}
