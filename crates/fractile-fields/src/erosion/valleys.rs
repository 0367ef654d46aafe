//! Giving large rivers their valley floors and their channels.
//!
//! Each is marked in the layers whose cells are about as wide as it is. Finer layers only interpolate
//! the mark, so a wide river costs no more than a narrow one.

use super::curves::Curve;
use super::model::{FLOOR_SLOPE, Layer, clamp, greater, half_width, lesser, mix};
use super::nodes::{FAR_FROM_BANK, LAKE, Nodes};
use super::streams::Streams;

/// A floor is marked where half its width is in this range, in cells. That is true of two layers.
const MARKED_FLOORS: std::ops::Range<f32> = 0.5..2.0;

/// A channel is marked where half its width is in this range, in cells. Narrower ones are cut when they are sampled.
pub(super) const MARKED_CHANNELS: std::ops::Range<f32> = 0.5..1.0;

/// The width of a floor, in widths of its river, on level land and beside a torrent.
const WIDEST_FLOOR: f32 = 20.0;
const NARROWEST_FLOOR: f32 = 5.0;

/// A river that is steeper than this has the narrowest floor.
const TORRENT_SLOPE: f32 = 0.03;

/// The floor that a node lies deepest inside.
#[derive(Clone, Copy, Debug)]
struct NearestFloor {
    /// How far inside its edge the node lies, in cells.
    inside: f32,
    height: f32,
}

#[derive(Debug, Default)]
pub(super) struct Valleys {
    nearest: Vec<NearestFloor>,
    /// The nodes that have a nearest floor.
    touched: Vec<usize>,
}

impl Valleys {
    /// Adds the marks of `streams` to the layer that they come from, and lowers its ground to the floors.
    pub(super) fn mark(&mut self, layer: &Layer<'_>, streams: &Streams, nodes: &mut Nodes) {
        const NONE: NearestFloor = NearestFloor { inside: 0.0, height: 0.0 };
        let sides = [nodes.area.width, nodes.area.height];
        self.nearest.resize(nodes.area.len(), NONE);
        for node in &streams.nodes {
            let bank = half_width(node.flow);
            if bank * WIDEST_FLOOR < MARKED_FLOORS.start || bank >= MARKED_CHANNELS.end {
                continue;
            }
            let Some(curve) = Curve::of(streams, node) else { continue };
            let slope = (curve.heights[0] - curve.heights[1]) / layer.cell;
            let floor = bank * mix(WIDEST_FLOOR, NARROWEST_FLOOR, lesser(slope / TORRENT_SLOPE, 1.0).sqrt());
            if MARKED_FLOORS.contains(&floor) && curve.heights[0] > layer.model.sea {
                curve.for_each_near(sides, floor + 0.5, |place, index| {
                    let (distance, river) = curve.distance_and_height(place, [0.0; 2]);
                    let inside = floor + 0.5 - distance;
                    if inside > self.nearest[index].inside {
                        self.touched.extend((self.nearest[index].inside == 0.0).then_some(index));
                        let height = greater(river, layer.model.sea) + FLOOR_SLOPE * distance * layer.cell;
                        self.nearest[index] = NearestFloor { inside, height };
                    }
                });
            }
            if MARKED_CHANNELS.contains(&bank) {
                curve.for_each_near(sides, bank - FAR_FROM_BANK, |place, index| {
                    let inside = bank - curve.distance_and_height(place, [0.0; 2]).0;
                    nodes.inside_bank[index] = greater(nodes.inside_bank[index], inside);
                });
            }
        }
        for index in self.touched.drain(..) {
            let NearestFloor { inside, height } = std::mem::replace(&mut self.nearest[index], NONE);
            if nodes.flags[index] & LAKE == 0 {
                let share = clamp(inside, 0.0, 1.0);
                nodes.valley_floor[index] = greater(nodes.valley_floor[index], share);
                nodes.ground[index] = lesser(nodes.ground[index], mix(nodes.ground[index], height, share));
            }
        }
    }
}
