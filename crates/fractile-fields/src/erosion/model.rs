//! The settings of an erosion, and the numbers that follow from them for each layer.
//!
//! Every length in the model is a share of `size`, so a world can be scaled without changing its look.
//! The comments give examples for a size of 32,768 m.

use std::sync::Arc;

use super::inputs::ErosionInput;
use crate::Seed;
use crate::context::GeneratorId;
use crate::hash::{Key, Kind, finish_one};
use crate::lattice::Wrap;
use crate::tiles::area::Area;

/// The coarsest layer. It has 2^5 cells along `size`.
pub(super) const TOP_LAYER: u32 = 5;

/// The finest *carved* layer, whose cells are 16 m wide. Real hillsides are smooth below that scale, since soil creeps there
/// faster than water cuts it. So the *smooth* layers below this one get no new streams, and keep only the rivers.
pub(super) const LAST_CARVED_LAYER: u32 = 11;

/// A river drains at least this many cells of a carved layer. The flow of a lesser stream is only an estimate.
pub(super) const LEAST_RIVER_CELLS: f32 = 64.0;

/// A tile computes a margin around its own nodes. Larger tiles would waste less on it, but the first chunk
/// of a world would take longer.
pub(super) const TILE_SIDE: usize = 128;

/// The top layer has a far wider margin, which a larger tile spreads more thinly. In a browser, the first picture
/// matters more than that.
const TOP_TILE_SCALE: usize = if cfg!(target_family = "wasm") { 1 } else { 2 };

/// The least slope of dry land. It gives the water on plains a direction.
pub(super) const LEAST_SLOPE: f32 = 4e-4;

/// The greatest slope of a valley's floor.
pub(super) const FLOOR_SLOPE: f32 = 0.012;

/// The length over which a slope without streams rises to the input's height, at an `amount` of 1: 128 m.
const HILLSLOPE: f32 = 1.0 / 256.0;

/// The cell of a layer whose [smoothness](Layer::smoothness) is a half: about 11 m.
const HALF_SMOOTH_CELL: f32 = 1.0 / 3072.0;

/// Half a river's width, over the root of the area that it drains: 20 m for 100 km².
const HALF_WIDTH: f32 = 0.002;

#[derive(Debug)]
pub(super) struct Model {
    pub(super) id: GeneratorId,
    pub(super) seed: Seed,
    pub(super) size: f64,
    pub(super) height: Arc<dyn ErosionInput>,
    pub(super) rain: Option<Arc<dyn ErosionInput>>,
    pub(super) hardness: Option<Arc<dyn ErosionInput>>,
    pub(super) amount: f32,
    /// The tangent of the steepest slope in rock of hardness 1.
    pub(super) talus: f32,
    pub(super) sea: f32,
    pub(super) lakes: f32,
    pub(super) periods: [Option<Wrap>; 2],
    /// No layer is finer than this.
    pub(super) last_layer: u32,
    /// This is [`LAST_CARVED_LAYER`]. Tests lower it, so that a small world has smooth layers.
    pub(super) last_carved: u32,
    /// The nodes along a tile's side. It is a multiple of 4, and changes the speed but no result.
    pub(super) tile_side: usize,
}

impl Model {
    pub(super) fn cell(&self, layer: u32) -> f64 {
        self.size / (1_u64 << layer) as f64
    }

    /// The nodes along a side of a layer's tiles of land.
    pub(super) fn side_of_tiles(&self, layer: u32) -> usize {
        self.tile_side * if layer == TOP_LAYER { TOP_TILE_SCALE } else { 1 }
    }

    pub(super) fn reads_time(&self) -> bool {
        [&self.rain, &self.hardness]
            .into_iter()
            .flatten()
            .chain([&self.height])
            .any(|input| input.reads_time())
    }

    pub(super) fn layer(&self, number: u32) -> Layer<'_> {
        let cell = self.cell(number) as f32;
        let coarseness = cell / (self.size as f32 * HALF_SMOOTH_CELL);
        Layer {
            model: self,
            number,
            cell,
            hillslope: self.size as f32 * HILLSLOPE,
            smoothness: 1.0 / (1.0 + coarseness * coarseness),
            periods: self.periods.map(|period| period.map(|period| period.cells << number)),
            key: Key::new(self.seed, Kind::Erosion, number),
        }
    }
}

/// One lattice of the cascade. Its node `n` lies at `n * size / 2^number`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer<'a> {
    pub(super) model: &'a Model,
    pub(super) number: u32,
    /// The distance between nodes.
    pub(super) cell: f32,
    /// [`HILLSLOPE`] in world units.
    pub(super) hillslope: f32,
    /// From 0 to 1: how far soil creep outweighs the cutting of streams. It grows from one layer to the next.
    pub(super) smoothness: f32,
    /// The period of each axis, in nodes.
    pub(super) periods: [Option<i64>; 2],
    key: Key,
}

impl Layer<'_> {
    pub(super) fn coarser(&self) -> Self {
        self.model.layer(self.number - 1)
    }

    pub(super) fn is_carved(&self) -> bool {
        self.number <= self.model.last_carved
    }

    /// Whether a carved layer may be computed from this one.
    pub(super) fn hands_down_streams(&self) -> bool {
        self.number < self.model.last_layer.min(self.model.last_carved)
    }

    /// The least flow of a river that smooth layers keep, in cells of this layer. This must be the last carved layer, or a smooth one.
    pub(super) fn least_smooth_river(&self) -> f32 {
        LEAST_RIVER_CELLS * (1 << (2 * (self.number - self.model.last_carved))) as f32
    }

    /// The length `L` of the stream-power law: land rises by what it lacks of the input's height, over `L`.
    /// `root_flow` is the square root of the flow, in cells.
    #[inline(always)]
    pub(super) fn erosion_length(&self, root_flow: f32, hardness: f32) -> f32 {
        self.model.amount * (root_flow * self.cell + self.hillslope) / hardness
    }

    /// A node's place along an axis, moved into the period if there is one.
    #[inline(always)]
    pub(super) fn wrapped(&self, axis: usize, node: i64) -> i64 {
        self.periods[axis].map_or(node, |period| node.rem_euclid(period))
    }

    /// The hashes of an area's columns and of its rows. [`random_bits`] joins one of each.
    pub(super) fn axis_hashes(&self, area: Area) -> [Vec<u32>; 2] {
        let along = |axis: usize| {
            (area.corner[axis]..area.end()[axis])
                .map(move |node| self.key.axis_one(axis, self.wrapped(axis, node)))
        };
        [along(0).collect(), along(1).collect()]
    }

    /// A number below 2^52 that names a node among those of all layers.
    pub(super) fn id(&self, [x, y]: [i64; 2]) -> i64 {
        let [x, y] = [self.wrapped(0, x), self.wrapped(1, y)];
        i64::from(self.key.cell([x, y, 0]) >> 12) << 32 | i64::from(self.key.cell([y, 1, x]))
    }

    /// Random bits for a node.
    pub(super) fn hash(&self, [x, y]: [i64; 2]) -> u32 {
        self.key.cell([self.wrapped(0, x), self.wrapped(1, y)])
    }
}

/// The random bits of the node in this column and row. They are those of [`Layer::hash`].
#[inline(always)]
pub(super) fn random_bits(column_hash: u32, row_hash: u32) -> u32 {
    finish_one(column_hash ^ row_hash)
}

/// One of the four bytes of some random bits, as a number between -1 and 1.
#[inline(always)]
pub(super) fn signed_byte(bits: u32, byte: u32) -> f32 {
    (((bits >> (8 * byte)) & 0xff) as i32 as f32 - 127.5) / 128.0
}

/// Half the width of a river. The flow and the result are both in cells.
#[inline(always)]
pub(super) fn half_width(flow: f32) -> f32 {
    HALF_WIDTH * flow.sqrt()
}

/// The lesser of two numbers, neither of which is NaN. Unlike `f32::min`, it is one vector instruction.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// As [`lesser`].
#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    lesser(greater(value, low), high)
}

#[inline(always)]
pub(super) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
