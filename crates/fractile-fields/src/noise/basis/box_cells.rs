//! Perlin and value noise, which blend the corners of squares or cubes.
//!
//! The corners are blended along x first, then along z, and along y last. That order suits a grid: for a
//! given column, everything but the last blend is the same in all the rows that cross a cell.
//!
//! ```text
//!   +-------x-------+    `side` blends the north corners into a `Line`.
//!   |       |       |
//!   |       o       |    `profile` joins the two lines into a `CellProfile`,
//!   |       |       |    and `along_profile` reads that at the sample's y.
//!   +-------x-------+    `side` blends the south corners into a `Line`.
//! ```

use fearless_simd::prelude::*;

use super::corner::{CornerSource, CornerValue, HashedCorners};
use super::formula::Basis;
use crate::hash::Kind;
use crate::noise::locate::AxisPosition;
use crate::simd::{F32s, U32s};

/// Noise on squares or cubes. Corners have a random slope if `SLOPED`, and otherwise a random height.
pub(crate) struct BoxCells<const DIMS: usize, const SLOPED: bool>;
pub(crate) type Perlin<const DIMS: usize> = BoxCells<DIMS, true>;
pub(crate) type Value<const DIMS: usize> = BoxCells<DIMS, false>;

/// How much the low and the high side of a cell count for, along one axis.
#[derive(Clone, Copy)]
pub(crate) struct AxisWeights<S: Simd> {
    /// The [sides](AxisPosition::sides) themselves.
    sides: [U32s<S>; 2],
    /// The weights of the two sides' heights. They add up to the amplitude.
    weights: [F32s<S>; 2],
    /// The weights of their slopes along this axis: each weight times the signed distance from its side.
    slope_weights: [F32s<S>; 2],
}

impl<S: Simd> AxisWeights<S> {
    /// The octave's amplitude goes into the weights of x, where a grid pays for it only once a column.
    #[inline(always)]
    pub(crate) fn new(simd: S, AxisPosition { fraction, sides }: AxisPosition<S>, amplitude: f32) -> Self {
        let high = fade(fraction) * amplitude;
        let low = F32s::<S>::splat(simd, amplitude) - high;
        Self { sides, weights: [low, high], slope_weights: [low * fraction, high * (fraction - 1.0)] }
    }
}

/// The linear function `height + rise * y`. Value noise never reads the rise.
#[derive(Clone, Copy)]
pub(crate) struct Line<S: Simd> {
    pub(crate) height: F32s<S>,
    pub(crate) rise: F32s<S>,
}

/// The noise on a line from south to north through one cell: `south(y) + fade(y) * change(y)`, where y goes
/// from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct CellProfile<S: Simd> {
    /// What the south corners alone would give.
    pub(crate) south: Line<S>,
    /// How much more the north corners alone would give.
    pub(crate) change: Line<S>,
}

/// The corners of the cell of each sample, and how much each counts for.
#[derive(Clone, Copy)]
pub(crate) struct CellCorners<S: Simd> {
    x: AxisWeights<S>,
    z: AxisWeights<S>,
    y: F32s<S>,
    faded_y: F32s<S>,
    south: SideIndices<S>,
    north: SideIndices<S>,
}

/// The indices of the west and the east corner on one side of a cell. The lower pair comes first, and in 2D the upper
/// one is ignored.
type SideIndices<S> = [[U32s<S>; 2]; 2];

/// Perlin's curve `6t⁵ - 15t⁴ + 10t³`, which is the weight of a cell's high side.
#[inline(always)]
pub(crate) fn fade<S: Simd, V: SimdFloat<S, Element = f32>>(t: V) -> V {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn weighted_sum<S: Simd>(weights: [F32s<S>; 2], low: F32s<S>, high: F32s<S>) -> F32s<S> {
    weights[0] * low + weights[1] * high
}

impl<const DIMS: usize, const SLOPED: bool> BoxCells<DIMS, SLOPED> {
    /// Blends a west and an east corner. Returns the height, the slope along y and the slope along z.
    #[inline(always)]
    fn edge<S: Simd>(
        source: &impl CornerSource,
        x: &AxisWeights<S>,
        [west, east]: [U32s<S>; 2],
    ) -> [F32s<S>; 3] {
        let flat = F32s::<S>::splat(west.token(), 0.0);
        let west = source.read::<S>(west);
        let east = source.read::<S>(east);
        if const { SLOPED } {
            [
                weighted_sum::<S>(x.slope_weights, west[0], east[0]),
                weighted_sum::<S>(x.weights, west[1], east[1]),
                weighted_sum::<S>(x.weights, west[2], east[2]),
            ]
        } else {
            [weighted_sum::<S>(x.weights, west[0], east[0]), flat, flat]
        }
    }

    /// Blends all the corners on the south or the north side of a cell, given that side's axis hash. The
    /// line is a function of the distance north of that side.
    #[inline(always)]
    pub(crate) fn side<S: Simd>(x: &AxisWeights<S>, y_hash: U32s<S>, z: &AxisWeights<S>) -> Line<S> {
        let indices = Self::side_indices::<S, HashedCorners<DIMS, SLOPED>>(x, y_hash, z);
        Self::blend_side(&HashedCorners::<DIMS, SLOPED>, x, indices, z)
    }

    #[inline(always)]
    fn side_indices<S: Simd, T: CornerSource>(
        x: &AxisWeights<S>,
        y_side: U32s<S>,
        z: &AxisWeights<S>,
    ) -> SideIndices<S> {
        if const { DIMS == 2 } {
            return [Self::edge_indices::<S, T>(x, y_side); 2];
        }
        [
            Self::edge_indices::<S, T>(x, T::join::<S>(y_side, z.sides[0])),
            Self::edge_indices::<S, T>(x, T::join::<S>(y_side, z.sides[1])),
        ]
    }

    #[inline(always)]
    fn edge_indices<S: Simd, T: CornerSource>(x: &AxisWeights<S>, other_sides: U32s<S>) -> [U32s<S>; 2] {
        [
            T::index::<S>(T::join::<S>(x.sides[0], other_sides)),
            T::index::<S>(T::join::<S>(x.sides[1], other_sides)),
        ]
    }

    #[inline(always)]
    fn blend_side<S: Simd>(
        source: &impl CornerSource,
        x: &AxisWeights<S>,
        indices: SideIndices<S>,
        z: &AxisWeights<S>,
    ) -> Line<S> {
        let below = Self::edge(source, x, indices[0]);
        if const { DIMS == 2 } {
            return Line { height: below[0], rise: below[1] };
        }
        let above = Self::edge(source, x, indices[1]);
        let mut height = weighted_sum::<S>(z.weights, below[0], above[0]);
        if const { SLOPED } {
            height += weighted_sum::<S>(z.slope_weights, below[2], above[2]);
        }
        Line { height, rise: weighted_sum::<S>(z.weights, below[1], above[1]) }
    }

    /// Joins the two [sides](Self::side) of a cell.
    #[inline(always)]
    pub(crate) fn profile<S: Simd>(south: Line<S>, north: Line<S>) -> CellProfile<S> {
        // The north line is moved one cell south, so that both lines measure y from the same place.
        let north_height = if const { SLOPED } { north.height - north.rise } else { north.height };
        let change = Line { height: north_height - south.height, rise: north.rise - south.rise };
        CellProfile { south, change }
    }

    /// The noise at the fraction `y` of the way north through a cell. `faded_y` is [`fade`] of `y`.
    #[inline(always)]
    pub(crate) fn along_profile<S: Simd>(
        CellProfile { south, change }: CellProfile<S>,
        y: F32s<S>,
        faded_y: F32s<S>,
    ) -> F32s<S> {
        if const { SLOPED } {
            (south.height + south.rise * y) + faded_y * (change.height + change.rise * y)
        } else {
            south.height + faded_y * change.height
        }
    }
}

impl<const DIMS: usize, const SLOPED: bool> Basis for BoxCells<DIMS, SLOPED> {
    const KIND: Kind = if SLOPED { Kind::Perlin } else { Kind::Value };
    const DIMS: usize = DIMS;
    const SKEW: f64 = 0.0;
    const PEAK: f64 = match (SLOPED, DIMS) {
        (false, _) => 1.0,
        (true, 2) => 0.695353,
        (true, _) => 1.036354,
    };

    type Hashed = HashedCorners<DIMS, SLOPED>;
    type Corners<S: Simd> = CellCorners<S>;

    #[inline(always)]
    fn find_corners<S: Simd, T: CornerSource>(
        simd: S,
        [x, y, z]: &[AxisPosition<S>; 3],
        amplitude: f32,
    ) -> CellCorners<S> {
        let x = AxisWeights::new(simd, *x, amplitude);
        let z = if const { DIMS == 3 } { AxisWeights::new(simd, *z, 1.0) } else { x };
        let south = Self::side_indices::<S, T>(&x, y.sides[0], &z);
        let north = Self::side_indices::<S, T>(&x, y.sides[1], &z);
        CellCorners { x, z, y: y.fraction, faded_y: fade(y.fraction), south, north }
    }

    #[inline(always)]
    fn blend<S: Simd, T: CornerSource>(source: &T, corners: CellCorners<S>, _: f32) -> F32s<S> {
        let CellCorners { x, z, y, faded_y, south, north } = corners;
        let south = Self::blend_side(source, &x, south, &z);
        let north = Self::blend_side(source, &x, north, &z);
        Self::along_profile(Self::profile(south, north), y, faded_y)
    }

    #[inline(always)]
    fn gradient<S: Simd>(simd: S, position: &[AxisPosition<S>; 3]) -> [F32s<S>; 3] {
        Self::gradient_in_cell(simd, position, &Self::corner_values(simd, position))
    }
}

impl<const DIMS: usize, const SLOPED: bool> BoxCells<DIMS, SLOPED> {
    /// The corners of each sample's cell. Bit `axis` of a corner's number says whether it is on the high side along
    /// that axis.
    #[inline(always)]
    pub(crate) fn corner_values<S: Simd>(simd: S, position: &[AxisPosition<S>; 3]) -> [CornerValue<S>; 8] {
        let mut values = [[F32s::<S>::splat(simd, 0.0); 3]; 8];
        for (corner, value) in values[..1 << DIMS].iter_mut().enumerate() {
            let mut joined = U32s::<S>::splat(simd, 0);
            for (axis, position) in position[..DIMS].iter().enumerate() {
                joined ^= position.sides[corner >> axis & 1];
            }
            *value =
                HashedCorners::<DIMS, SLOPED>.read::<S>(HashedCorners::<DIMS, SLOPED>::index::<S>(joined));
        }
        values
    }

    /// The noise is the sum over the corners of `weight * (height + slope · offset)`, where the weight is a
    /// product with one factor for each axis. This applies the product rule to that.
    #[inline(always)]
    pub(crate) fn gradient_in_cell<S: Simd>(
        simd: S,
        position: &[AxisPosition<S>; 3],
        values: &[CornerValue<S>; 8],
    ) -> [F32s<S>; 3] {
        let zero = F32s::<S>::splat(simd, 0.0);
        let one = F32s::<S>::splat(simd, 1.0);
        let mut gradient = [zero; 3];
        for (corner, &value) in values[..1 << DIMS].iter().enumerate() {
            let mut weights = [one; 3];
            let mut weight_rates = [zero; 3];
            let mut offsets = [zero; 3];
            for axis in 0..DIMS {
                let side = corner >> axis & 1;
                let t = position[axis].fraction;
                let faded = fade(t);
                let fade_rate = (t * (t - 1.0)) * (t * (t - 1.0)) * 30.0;
                weights[axis] = if side == 0 { one - faded } else { faded };
                weight_rates[axis] = if side == 0 { -fade_rate } else { fade_rate };
                offsets[axis] = if side == 0 { t } else { t - 1.0 };
            }
            let (slope, height) = if const { SLOPED } {
                (value, value[0] * offsets[0] + value[1] * offsets[1] + value[2] * offsets[2])
            } else {
                ([zero; 3], value[0])
            };
            for axis in 0..DIMS {
                let other_weights = weights[(axis + 1) % 3] * weights[(axis + 2) % 3];
                gradient[axis] += other_weights * (weights[axis] * slope[axis] + weight_rates[axis] * height);
            }
        }
        gradient
    }
}
