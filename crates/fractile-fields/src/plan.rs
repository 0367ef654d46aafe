//! A generator's keys and scales as plain numbers, from which its shader is written.

use crate::hash::Key;
use crate::lattice::Wrap;

/// The lattices of a generator, and the keys that their cells are hashed with.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Each lattice coordinate is its own axis plus this much of the sum of all axes. It is 0 for square cells.
    pub skew: f64,
    /// How many axes it varies along.
    pub dims: usize,
    /// The octaves, levels or layers, coarsest first.
    pub layers: Vec<LayerPlan>,
    /// Whether it stops at the first layer whose cells are no larger than a pixel.
    pub stops_at_pixel: bool,
    /// Each axis's period in world units, or 0.
    pub periods: [f64; 3],
}

/// One octave, level or layer.
#[derive(Clone, Copy, Debug)]
pub struct LayerPlan {
    /// For each axis, what the low and the high word of a cell are hashed with.
    pub key: [[u32; 2]; 3],
    /// The layer's first further random words.
    pub words: [u32; 3],
    /// The hashed cells in each axis's period, or 0.
    pub periods: [i64; 3],
    /// The width of a cell.
    pub size: f64,
    /// An octave's share and amplitude, or a terrain's amplitudes.
    pub heights: [f32; 2],
}

impl LayerPlan {
    pub(crate) fn new(key: &Key, periods: [Option<i64>; 3], size: f64, heights: [f32; 2]) -> Self {
        let (words, periods) =
            ([0, 1, 2].map(|index| key.word(index)), periods.map(Option::unwrap_or_default));
        Self { key: key.axes(), words, periods, size, heights }
    }
}

/// A list of sites.
#[derive(Clone, Debug)]
pub struct ListPlan {
    /// Where they are at time 0.
    pub positions: std::sync::Arc<[[f64; 2]]>,
    /// Empty if nothing moves.
    pub velocities: Vec<[f64; 2]>,
    /// The box that holds them.
    pub bounds: [f64; 4],
}

pub(crate) fn lengths(wraps: [Option<Wrap>; 3]) -> [f64; 3] {
    wraps.map(|wrap| wrap.map_or(0.0, |wrap| wrap.length))
}
