//! What is known at the nodes of one layer. A tile of the cache is a square of these.

use crate::context::Tile;
use crate::tiles::area::{Area, STEPS};
use crate::tiles::plane::Plane;

/// A tile also holds this many nodes on every side of its square, so that sampling it needs no other.
pub(super) const APRON: usize = 4;

/// The flag of a node that lies on a stream which the layer above handed down. Its flow never shrinks downstream.
pub(super) const STREAM: u8 = 1;

/// The flag of a node that is handed down as a stream to the layer below. Every node drains into
/// one of these within three steps, and each of these drains into another.
pub(super) const HANDED_DOWN: u8 = 2;

/// The flag of a node under the water of a lake.
pub(super) const LAKE: u8 = 4;

/// The flags of a stream node, shifted right by this, are its place in the [ring](super::gates) of the coarse node that owns it.
pub(super) const RING_SHIFT: u32 = 4;

/// Where no wide river is near, the distance inside its bank is this, in cells.
pub(super) const FAR_FROM_BANK: f32 = -3.0;

/// An offset is stored in these parts of a cell.
pub(super) const OFFSET_PARTS: f32 = 128.0;

/// A plane for each quantity. Heights are in world units, and lengths and areas in the layer's own cells.
///
/// To save time and memory, a plane may be left empty if all of it has the default that its comment names.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub(super) area: Area,
    /// The height that water runs on: the ground, or the level of a lake. No step to a receiver rises.
    pub(super) surface: Plane<f32>,
    /// The bed of a lake, and elsewhere the surface. River beds are cut only when the ground is sampled.
    /// The default is the surface.
    pub(super) ground: Plane<f32>,
    /// The height that was given, before erosion. It is NaN where that was not finite.
    pub(super) input: Plane<f32>,
    /// The default is 1.
    pub(super) hardness: Plane<f32>,
    /// The area that drains through the node, times its rain.
    pub(super) flow: Plane<f32>,
    /// The part of the flow that arrives by no node that is [`HANDED_DOWN`]. A layer that hands nothing down has none.
    pub(super) inflow: Plane<f32>,
    /// 1 on the flat floor of a valley. The default is 0.
    pub(super) valley_floor: Plane<f32>,
    /// How far the node lies inside the bank of a river that is more than two cells wide. The default is [`FAR_FROM_BANK`].
    pub(super) inside_bank: Plane<f32>,
    /// Where a stream passes, measured from its node, in [`OFFSET_PARTS`].
    pub(super) offset: Plane<[i8; 2]>,
    /// The direction of the neighbour that the node drains to, or [`SINK`](crate::tiles::area::SINK).
    pub(super) receiver: Plane<u8>,
    pub(super) flags: Plane<u8>,
}

/// The node of the layer above that owns a stream node with these flags.
pub(super) fn owner_of(node: [i64; 2], flags: u8) -> [i64; 2] {
    let step = STEPS[usize::from(flags >> RING_SHIFT)];
    [0, 1].map(|axis| (node[axis] - i64::from(step[axis])) >> 1)
}

impl Nodes {
    /// Makes the planes that have no default the size of `area`, and the ground too. What they hold is left over from earlier use.
    /// The others become empty.
    pub(super) fn reset(&mut self, area: Area) {
        self.area = area;
        for plane in [&mut self.surface, &mut self.ground, &mut self.input, &mut self.flow] {
            plane.reset(area.len());
        }
        for plane in [&mut self.hardness, &mut self.inflow, &mut self.valley_floor, &mut self.inside_bank] {
            plane.reset(0);
        }
        self.offset.reset(area.len());
        self.receiver.reset(area.len());
        self.flags.reset(area.len());
    }

    /// The plane of the ground, also of a tile that has left it empty.
    #[inline(always)]
    pub(super) fn ground(&self) -> &[f32] {
        if self.ground.is_empty() { &self.surface } else { &self.ground }
    }

    #[inline(always)]
    pub(super) fn hardness_at(&self, index: usize) -> f32 {
        self.hardness.get(index).copied().unwrap_or(1.0)
    }

    #[inline(always)]
    pub(super) fn valley_floor_at(&self, index: usize) -> f32 {
        self.valley_floor.get(index).copied().unwrap_or(0.0)
    }

    /// Becomes the nodes of `area`, from tiles that cover it. Only their squares are read, since not every plane of an apron is right.
    pub(super) fn assemble(&mut self, area: Area, tiles: &[&Self]) {
        fn join<T: Copy>(area: Area, out: &mut [T], tiles: &[&Nodes], plane: fn(&Nodes) -> &[T], default: T) {
            for tile in tiles {
                let part = tile.area.shrunk(APRON).overlap(area);
                match plane(tile) {
                    [] => area.rows(part).for_each(|row| out[row].fill(default)),
                    values => area.copy(out, tile.area, values, part),
                }
            }
        }
        self.area = area;
        let join_numbers = |out: &mut Plane<f32>, plane: fn(&Nodes) -> &[f32], default: f32| {
            let is_empty = tiles.iter().all(|tile| plane(tile).is_empty());
            out.reset(if is_empty { 0 } else { area.len() });
            if !is_empty {
                join(area, out, tiles, plane, default);
            }
        };
        join_numbers(&mut self.surface, |tile| &tile.surface, 0.0);
        join_numbers(&mut self.ground, Self::ground, 0.0);
        join_numbers(&mut self.input, |tile| &tile.input, 0.0);
        join_numbers(&mut self.hardness, |tile| &tile.hardness, 1.0);
        join_numbers(&mut self.flow, |tile| &tile.flow, 0.0);
        join_numbers(&mut self.inflow, |tile| &tile.inflow, 0.0);
        join_numbers(&mut self.valley_floor, |tile| &tile.valley_floor, 0.0);
        join_numbers(&mut self.inside_bank, |tile| &tile.inside_bank, FAR_FROM_BANK);
        join(area, self.offset.reset(area.len()), tiles, |tile| &tile.offset, [0; 2]);
        join(area, self.receiver.reset(area.len()), tiles, |tile| &tile.receiver, 0);
        join(area, self.flags.reset(area.len()), tiles, |tile| &tile.flags, 0);
    }
}

impl Tile for Nodes {
    fn heap_bytes(&self) -> usize {
        let Self { surface, ground, input, hardness, flow, inflow, valley_floor, inside_bank, .. } = self;
        let planes = [surface, ground, input, hardness, flow, inflow, valley_floor, inside_bank];
        planes.iter().map(|plane| plane.heap_bytes()).sum::<usize>()
            + self.offset.heap_bytes()
            + self.receiver.heap_bytes()
            + self.flags.heap_bytes()
    }
}
