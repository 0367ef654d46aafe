//! The cascade written plainly, for a world that repeats after `size`.
//!
//! Each layer is one array, whose edges wrap around. So there are no tiles, margins, vectors or tables here, and each
//! pass is a function of one node. It shares only the model's constants, its hash and the reading of its inputs.

mod land;
mod streams;
mod top;

use std::ops::{Index, IndexMut};

use crate::context::Context;
use crate::erosion::inputs::Reader;
use crate::erosion::model::{LEAST_SLOPE, Layer, Model, TOP_LAYER};
use crate::tiles::area::{Area, SINK, STEPS};
use crate::tiles::plane::Plane;

pub(super) type Place = [i64; 2];

/// A value for each node of a layer.
#[derive(Clone, Debug)]
pub(super) struct Torus<T> {
    pub(super) side: i64,
    values: Vec<T>,
}

impl<T> Torus<T> {
    fn new(side: i64, value: impl Fn(Place) -> T) -> Self {
        Self { side, values: places(side).map(value).collect() }
    }

    /// Runs a pass some number of times, each on the result of the one before.
    fn repeated(self, times: usize, pass: impl Fn(&Self, Place) -> T) -> Self {
        (0..times).fold(self, |before, _| Self::new(before.side, |at| pass(&before, at)))
    }
}

impl<T> Index<Place> for Torus<T> {
    type Output = T;

    fn index(&self, [x, y]: Place) -> &T {
        &self.values[((y & (self.side - 1)) * self.side + (x & (self.side - 1))) as usize]
    }
}

impl<T> IndexMut<Place> for Torus<T> {
    fn index_mut(&mut self, [x, y]: Place) -> &mut T {
        &mut self.values[((y & (self.side - 1)) * self.side + (x & (self.side - 1))) as usize]
    }
}

pub(super) fn places(side: i64) -> impl Iterator<Item = Place> {
    (0..side).flat_map(move |y| (0..side).map(move |x| [x, y]))
}

/// The places up to `reach` away on each axis, from the south-west.
fn square([x, y]: Place, reach: i64) -> impl Iterator<Item = Place> {
    places(2 * reach + 1).map(move |[east, north]| [x + east - reach, y + north - reach])
}

fn step(at: Place, direction: u8) -> Place {
    [0, 1].map(|axis| at[axis] + i64::from(STEPS[usize::from(direction)][axis]))
}

/// The neighbours that drain to a node, in the order of the directions.
fn donors(at: Place, receiver: impl Fn(Place) -> u8) -> impl Iterator<Item = Place> {
    (0..8)
        .filter(move |&direction| receiver(step(at, direction)) == direction ^ 4)
        .map(move |direction| step(at, direction))
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::INFINITY, f32::min)
}

fn lowest_neighbour(heights: &Torus<f32>, at: Place) -> f32 {
    least((0..8).map(|direction| heights[step(at, direction)]))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub(super) surface: f32,
    pub(super) ground: f32,
    pub(super) input: f32,
    pub(super) hardness: f32,
    pub(super) flow: f32,
    pub(super) inflow: f32,
    pub(super) valley_floor: f32,
    pub(super) inside_bank: f32,
    pub(super) offset: [f32; 2],
    pub(super) receiver: u8,
    pub(super) is_stream: bool,
    pub(super) is_handed_down: bool,
    pub(super) is_lake: bool,
}

/// Every layer of a model, from the top to its last.
pub(super) fn layers(model: &Model) -> Vec<Torus<Node>> {
    let reader =
        |number: u32| Reader { layer: model.layer(number), time: 0.0, context: <&Context>::default() };
    let mut layers = vec![top::top_layer(&reader(TOP_LAYER))];
    for number in TOP_LAYER + 1..=model.last_layer {
        layers.push(land::finer_layer(&reader(number), &layers[layers.len() - 1]));
    }
    layers
}

fn read(side: i64, fill: impl FnOnce(Area, &mut Plane<f32>, &mut Plane<f32>)) -> Torus<f32> {
    let area = Area::square([0, 0], side as usize);
    let mut plane = Plane::filled(area.len(), 1.0);
    fill(area, &mut plane, &mut Plane::default());
    Torus { side, values: plane.to_vec() }
}

/// How far a node's straight and diagonal neighbours count, in cells.
fn distances(layer: &Layer<'_>, at: Place) -> [f32; 2] {
    let [first, second, ..] = layer.hash(at).to_le_bytes().map(|byte| f32::from(byte) * (0.7 / 255.0) + 0.65);
    [first, second * std::f32::consts::SQRT_2]
}

fn next_above(height: f32) -> f32 {
    height + (height.abs() * (1.25 / 16_777_216.0) + 1e-25)
}

/// Steps down until the last `bits` bits are 0.
fn lowered(mut height: f32, bits: u32) -> f32 {
    while height.to_bits().trailing_zeros() < bits {
        height = height.next_down();
    }
    height
}

fn rounded(height: f32, bits: u32) -> f32 {
    if height.abs() < 1e-20 { 0.0 } else { lowered(height, bits) }
}

/// The stream-power law at one node.
#[derive(Clone, Copy, Debug)]
struct Law {
    target: f32,
    least: f32,
    most: f32,
    shares: [f32; 2],
    lower_bound: f32,
}

impl Law {
    /// `node` has the input, the inherited ground and the hardness.
    fn new(
        layer: &Layer<'_>,
        at: Place,
        node: &Node,
        smoothness: f32,
        root_flow: f32,
        steepest: f32,
    ) -> Self {
        let (model, cell) = (layer.model, layer.cell);
        let smoothness = if node.input.max(node.ground) > model.sea { smoothness } else { 1.0 };
        let length = (root_flow * cell + layer.hillslope) * model.amount;
        let by_law = distances(layer, at).map(|cells| {
            let distance = cells * cell * node.hardness;
            (1.0 - smoothness) * distance / (distance + length)
        });
        let shares = by_law.map(|share| share + smoothness);
        let target = node.ground + (node.input - node.ground).max(0.0) * (by_law[0] * (1.0 / shares[0]));
        let run = distances(layer, at)[0] * cell * (1.0 / shares[0]);
        let law = Self {
            target,
            least: run * LEAST_SLOPE,
            most: run * steepest,
            shares,
            lower_bound: f32::NEG_INFINITY,
        };
        if target > model.sea { Self { lower_bound: law.above(model.sea, 0), ..law } } else { law }
    }

    fn above(&self, neighbour: f32, direction: u8) -> f32 {
        neighbour
            + (self.target - neighbour).min(self.most).max(self.least)
                * self.shares[usize::from(direction % 2)]
    }
}

fn relax(heights: Torus<f32>, laws: &Torus<Law>, sweeps: usize, spare_bits: u32) -> Torus<f32> {
    heights.repeated(sweeps, |heights, at| {
        let lowest = |kind: u8| least((kind..8).step_by(2).map(|direction| heights[step(at, direction)]));
        let by_law = lowered(least([0, 1].map(|kind| laws[at].above(lowest(kind), kind))), spare_bits);
        heights[at].min(by_law.max(next_above(lowest_neighbour(heights, at))).max(laws[at].lower_bound))
    })
}

fn steepest_descent(layer: &Layer<'_>, heights: &Torus<f32>, at: Place) -> u8 {
    let height = |direction: u8| heights[step(at, direction)];
    let lowest = |kind: u8| {
        (kind..8).step_by(2).reduce(|best, other| if height(other) < height(best) { other } else { best })
    };
    let ([straight, diagonal], [beside, across]) =
        ([0, 1].map(|kind| lowest(kind).unwrap()), distances(layer, at));
    let is_steeper = (heights[at] - height(diagonal)) * beside > (heights[at] - height(straight)) * across;
    let direction = if height(diagonal) < height(straight) && is_steeper { diagonal } else { straight };
    if height(direction) < heights[at] { direction } else { SINK }
}

/// The rain on each node and on those up to `steps` upstream, and the longest path that this counts.
fn gather(receivers: &Torus<u8>, rain: &Torus<f32>, steps: usize) -> Torus<(f32, usize)> {
    Torus::new(rain.side, |at| (rain[at], 0)).repeated(steps, |before, at| {
        donors(at, |donor| receivers[donor]).fold((rain[at], 0), |(flow, length), donor| {
            (flow + before[donor].0, length.max(before[donor].1 + 1))
        })
    })
}
