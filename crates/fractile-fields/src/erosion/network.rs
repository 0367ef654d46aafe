//! The rivers in a box, as lines that run downstream and are split at junctions.

use rustc_hash::FxHashMap;

use super::cascade::{Cascade, Land};
use super::curves::{Curve, SEGMENTS};
use super::model::{greater, half_width, mix};
use super::nodes::STREAM;
use super::streams::Streams;
use crate::tiles::area::{Area, STEPS};

/// A stretch of river from one junction to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// The x and y of its middle, from upstream to downstream, and the level of the water there.
    /// The level never rises.
    pub points: Vec<[f64; 3]>,
    /// The index of the river that this one flows into, whose first point is this one's last.
    /// It is `None` at the sea, at a lake with no outlet, and where the river leaves the box.
    pub next: Option<usize>,
    /// The area that drains through its downstream end, times its rain.
    pub flow: f64,
    /// Its Strahler order among the rivers that were listed with it. One with no tributary has order 1.
    pub order: u32,
    /// The width of its water at its downstream end.
    pub width: f64,
}

/// One step of a river, from a node to its receiver.
struct Step {
    node: [i64; 2],
    receiver: [i64; 2],
    curve: Curve,
}

/// The rivers that drain at least `least` cells, and start from the nodes of `area`. It is `None` if there are
/// more than `most_steps` steps.
pub(super) fn rivers(
    cascade: &Cascade<'_>,
    layer: u32,
    area: Area,
    least: f32,
    most_steps: usize,
    progress: &dyn Fn(f64),
) -> Option<Vec<River>> {
    let steps = collect_steps(cascade, layer, area, least, most_steps, progress)?;
    let numbers: FxHashMap<[i64; 2], usize> =
        steps.iter().enumerate().map(|(number, step)| (step.node, number)).collect();
    let following: Vec<Option<usize>> =
        steps.iter().map(|step| numbers.get(&step.receiver).copied()).collect();
    let mut donors = vec![0_u8; steps.len()];
    following.iter().flatten().for_each(|&next| donors[next] += 1);

    // A river starts at each source and each junction.
    let starts: Vec<usize> = (0..steps.len()).filter(|&step| donors[step] != 1).collect();
    let cell = cascade.model.cell(layer);
    let trace = |&start: &usize| {
        let mut points = vec![point(&steps[start], 0, cell, cascade.model.sea)];
        let mut step = start;
        loop {
            points.extend((1..=SEGMENTS).map(|index| point(&steps[step], index, cell, cascade.model.sea)));
            match following[step] {
                Some(next) if donors[next] == 1 => step = next,
                _ => break,
            }
        }
        let next = following[step].and_then(|next| starts.binary_search(&next).ok());
        if let (Some(junction), Some(last)) = (following[step], points.last_mut()) {
            // The two curves meet there, but each has rounded the point in its own way.
            *last = point(&steps[junction], 0, cell, cascade.model.sea);
        }
        let flow = steps[step].curve.flow;
        River {
            points,
            next,
            flow: f64::from(flow) * (cell * cell),
            order: 1,
            width: 2.0 * f64::from(half_width(flow)) * cell,
        }
    };
    let mut rivers: Vec<River> = starts.iter().map(trace).collect();
    set_orders(&mut rivers, starts.iter().map(|&start| donors[start]).collect());
    Some(rivers)
}

/// The steps in order of their nodes, from the south-west, so that the tiles leave no trace.
fn collect_steps(
    cascade: &Cascade<'_>,
    layer: u32,
    area: Area,
    least: f32,
    most_steps: usize,
    progress: &dyn Fn(f64),
) -> Option<Vec<Step>> {
    let (mut steps, mut streams) = (Vec::new(), Streams::default());
    for square in
        area.tiles(cascade.model.side_of_tiles(layer)).take_while(|_| !cascade.context.should_stop())
    {
        let (nodes, own) = (cascade.tile(&Land, layer, square), square.overlap(area));
        streams.collect(&nodes, STREAM, least);
        for stream in &streams.nodes {
            let (node, index) = (nodes.area.node(stream.place()), stream.index as usize);
            if Area::square(node, 1).overlap(own).len() == 1
                && stream.height > cascade.model.sea
                && !nodes.input[index].is_nan()
            {
                let [east, north] = STEPS[usize::from(stream.direction)];
                let receiver = [node[0] + i64::from(east), node[1] + i64::from(north)];
                steps.extend(Curve::of(&streams, stream).map(|curve| Step { node, receiver, curve }));
            }
        }
        progress(own.len() as f64 / area.len() as f64);
        if steps.len() > most_steps {
            return None;
        }
    }
    steps.sort_unstable_by_key(|step| (step.node[1], step.node[0]));
    Some(steps)
}

fn point(step: &Step, index: usize, cell: f64, sea: f32) -> [f64; 3] {
    let [x, y] =
        [0, 1].map(|axis| (step.receiver[axis] as f64 + f64::from(step.curve.points[index][axis])) * cell);
    let [start, end] = step.curve.heights;
    let level =
        if index == SEGMENTS { end } else { greater(mix(start, end, index as f32 / SEGMENTS as f32), end) };
    [x, y, greater(level, sea).into()]
}

/// A river's order is the greatest of its tributaries', or one more if two of them have that.
fn set_orders(rivers: &mut [River], mut tributaries_left: Vec<u8>) {
    let mut greatest = vec![0; rivers.len()];
    let mut ready: Vec<usize> = (0..rivers.len()).filter(|&river| tributaries_left[river] == 0).collect();
    while let Some(river) = ready.pop() {
        let River { next: Some(next), order, .. } = rivers[river] else { continue };
        rivers[next].order = rivers[next].order.max(order + u32::from(order == greatest[next]));
        greatest[next] = greatest[next].max(order);
        tributaries_left[next] -= 1;
        if tributaries_left[next] == 0 {
            ready.push(next);
        }
    }
}
