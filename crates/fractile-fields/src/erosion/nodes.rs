//! What is known at the nodes of one layer. A tile of the cache is a square of these.

use super::area::Area;
use crate::context::Tile;

/// The flag of a node that lies on a stream which the layer above handed down. Its flow never shrinks downstream.
pub(super) const STREAM: u8 = 1;

/// The flag of a node that is handed down as a stream to the layer below. Every node drains into
/// one of these within three steps, and so does each of these.
pub(super) const HANDED_DOWN: u8 = 2;

/// The flag of a node under the water of a lake.
pub(super) const LAKE: u8 = 4;

/// Where no wide river is near, the distance inside its bank is this, in cells.
pub(super) const FAR_FROM_BANK: f32 = -3.0;

/// A plane for each quantity. Heights are in world units, and lengths and areas in the layer's own cells.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub(super) area: Area,
    /// The height that water runs on: the ground, or the level of a lake. No step to a receiver rises.
    pub(super) surface: Vec<f32>,
    /// The same, but the bed of a lake. River beds are cut only when the ground is sampled.
    pub(super) ground: Vec<f32>,
    /// The height that was given, before erosion. It is NaN where that was not finite.
    pub(super) input: Vec<f32>,
    pub(super) hardness: Vec<f32>,
    /// The area that drains through the node, times its rain.
    pub(super) flow: Vec<f32>,
    /// The part of the flow that arrives by no node that is [`HANDED_DOWN`].
    pub(super) inflow: Vec<f32>,
    /// 1 on the flat floor of a valley, and 0 away from any.
    pub(super) valley_floor: Vec<f32>,
    /// How far the node lies inside the bank of a river that is more than two cells wide.
    pub(super) inside_bank: Vec<f32>,
    /// Where a stream passes, measured from its node.
    pub(super) offset: Vec<[f32; 2]>,
    /// The direction of the neighbour that the node drains to, or [`SINK`](super::area::SINK).
    pub(super) receiver: Vec<u8>,
    pub(super) flags: Vec<u8>,
    /// For a stream, the node of the layer above whose step it lies on, as [`source_code`] writes it.
    pub(super) source: Vec<u8>,
}

/// Where a stream node's source lies, in one byte. `way` leads there from the coarse node at or before the fine one.
pub(super) fn source_code(way: [i32; 2]) -> u8 {
    ((way[0] + 2) & 7 | ((way[1] + 2) & 7) << 3) as u8
}

/// The node of the layer above that a [`source_code`] stands for.
pub(super) fn source_of(node: [i64; 2], code: u8) -> [i64; 2] {
    [(node[0] >> 1) + i64::from(code & 7) - 2, (node[1] >> 1) + i64::from(code >> 3) - 2]
}

/// Applies a macro to the name of each plane.
macro_rules! each_plane {
    ($apply:ident) => {
        $apply!(
            surface,
            ground,
            input,
            hardness,
            flow,
            inflow,
            valley_floor,
            inside_bank,
            offset,
            receiver,
            flags,
            source
        )
    };
}

impl Nodes {
    /// Makes every plane the size of `area`. What they hold is left over from earlier use.
    pub(super) fn reset(&mut self, area: Area) {
        self.area = area;
        macro_rules! resize {
            ($($plane:ident),*) => { $(self.$plane.resize(area.len(), Default::default());)* };
        }
        each_plane!(resize);
    }

    /// Copies the nodes that lie both here and in `other`.
    pub(super) fn copy_from(&mut self, other: &Self) {
        macro_rules! copy {
            ($($plane:ident),*) => { $(self.area.copy(&mut self.$plane, other.area, &other.$plane);)* };
        }
        each_plane!(copy);
    }

    /// A copy of an area that lies wholly in this one.
    pub(super) fn cropped(&self, area: Area) -> Self {
        fn crop<T: Copy>(area: Area, from: Area, values: &[T]) -> Vec<T> {
            let mut plane = Vec::with_capacity(area.len());
            for y in area.corner[1]..area.end()[1] {
                plane.extend_from_slice(&values[from.index([area.corner[0], y])..][..area.width]);
            }
            plane
        }
        macro_rules! cropped {
            ($($plane:ident),*) => { Self { area, $($plane: crop(area, self.area, &self.$plane)),* } };
        }
        each_plane!(cropped)
    }
}

impl Tile for Nodes {
    fn heap_bytes(&self) -> usize {
        macro_rules! bytes {
            ($($plane:ident),*) => { 0 $(+ size_of_val(&self.$plane[..]))* };
        }
        each_plane!(bytes)
    }
}
