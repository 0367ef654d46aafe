//! The land and its water between the nodes of the finest layer.
//!
//! Heights are interpolated by Catmull-Rom splines, so they are smooth and pass through the nodes. Still
//! water lies level on that. A river's water lies on it too, and its bed is cut below.

use super::area::Area;
use super::cascade::{Cascade, Land};
use super::channels::{CurveIndex, river_curves};
use super::curves::Curve;
use super::model::{Model, greater, half_width, lesser, mix};
use super::nodes::{LAKE, Nodes};
use super::spots::Spot;
use super::valleys::MARKED_CHANNELS;

/// The kind of the tiles that index a layer's narrow channels.
const CHANNELS: u64 = 1;

/// A stream whose half-width is less than this many cells is left dry, since the lattice has no room for its bed.
const LEAST_WET_CELLS: f32 = 0.2;

/// So is one whose half-width is less than this share of `size`: half a metre of 32,768.
const LEAST_WET_SHARE: f32 = 1.0 / 65536.0;

/// Water is at least this wide on each side, in cells, so that a grid of the nodes shows no gaps in it.
const LEAST_HALF_WIDTH: f32 = 0.55;

/// A bed falls steeply for this share of `size` from its bank, and ever less after that: a metre of 32,768.
const BANK_SHARE: f32 = 1.0 / 32768.0;

/// The gravel on a valley's floor is this share of `size` deep: four metres of 32,768.
const ALLUVIUM_SHARE: f32 = 1.0 / 8192.0;

/// A plane for each member that is wanted, in the order of [`ErosionMember`](super::ErosionMember).
pub type ErosionPlanes<'a> = [Option<&'a mut [f64]>; 6];

/// Writes the members at the samples of one tile.
pub(super) fn sample(
    cascade: &Cascade<'_>,
    layer: u32,
    square: Area,
    spots: &[Spot],
    out: &mut ErosionPlanes<'_>,
) {
    let (model, cell) = (cascade.model, cascade.model.cell(layer));
    let nodes = cascade.tile(&Land, layer, square);
    let channels =
        cascade.context.tile(cascade.key(CHANNELS, layer, square), || narrow_channels(model, layer, &nodes));
    let bank = BANK_SHARE * model.size as f32;
    let [heights, waters, surfaces, flows, sediments, wears] = out;
    for spot in spots {
        let at = Interpolation::new(nodes.area, spot);
        if at.touches_void(&nodes) {
            continue;
        }
        let land = at.cubic(&nodes.ground);
        let still_water = greater(at.lake_level(&nodes), model.sea);
        let surface = greater(land, still_water);
        let inside_bank = channels.near(spot).fold(at.cubic(&nodes.inside_bank), |inside, curve| {
            greater(inside, inside_narrow_bank(curve, spot))
        });
        let inside_bank = inside_bank * cell as f32;
        let height = if inside_bank > 0.0 {
            lesser(land, surface - 0.5 * inside_bank / (1.0 + inside_bank / bank).sqrt())
        } else {
            land
        };

        let set = |plane: &mut Option<&mut [f64]>, value: f32| {
            if let Some(plane) = plane {
                plane[spot.sample] = value.into();
            }
        };
        set(heights, height);
        set(waters, if height < surface { surface } else { f32::NAN });
        set(surfaces, surface);
        if let Some(flows) = flows {
            flows[spot.sample] = f64::from(at.linear(&nodes.flow)) * (cell * cell);
        }
        if sediments.is_some() || wears.is_some() {
            let input = at.cubic(&nodes.input);
            let input = if input.is_nan() { at.linear(&nodes.input) } else { input };
            let sediment = greater(height - input, 0.0)
                + at.linear(&nodes.valley_floor) * (ALLUVIUM_SHARE * model.size as f32);
            set(sediments, sediment);
            set(wears, greater(sediment + (input - height), 0.0));
        }
    }
}

/// The rivers that carry water, but are too narrow for the lattice to have marked.
fn narrow_channels(model: &Model, layer: u32, nodes: &Nodes) -> CurveIndex {
    let least = greater(LEAST_WET_CELLS, LEAST_WET_SHARE * (1_u64 << layer) as f32) / half_width(1.0);
    let mut curves = river_curves(nodes, least * least, model.sea);
    curves.retain(|curve| half_width(curve.flow) < 2.0 * MARKED_CHANNELS.start);
    CurveIndex::new(curves, [nodes.area.width, nodes.area.height], |curve| {
        greater(half_width(curve.flow), LEAST_HALF_WIDTH)
    })
}

/// How far a sample lies inside the bank of a curve, in cells. A channel that had to be widened keeps its true depth.
#[inline]
fn inside_narrow_bank(curve: &Curve, spot: &Spot) -> f32 {
    let half_width = half_width(curve.flow);
    half_width
        * (1.0
            - curve.distance_and_height(spot.place, spot.fraction).0 / greater(half_width, LEAST_HALF_WIDTH))
}

/// The nodes around one sample.
#[derive(Clone, Copy)]
pub(super) struct Interpolation {
    /// The index of the node to its south-west.
    index: usize,
    width: usize,
    fraction: [f32; 2],
    is_on_node: bool,
}

impl Interpolation {
    #[inline(always)]
    pub(super) fn new(area: Area, spot: &Spot) -> Self {
        let index = spot.place[1] as usize * area.width + spot.place[0] as usize;
        Self { index, width: area.width, fraction: spot.fraction, is_on_node: spot.fraction == [0.0; 2] }
    }

    /// The index of the nearest node.
    #[inline(always)]
    pub(super) fn nearest(self) -> usize {
        self.index + usize::from(self.fraction[0] >= 0.5) + self.width * usize::from(self.fraction[1] >= 0.5)
    }

    /// The indices of the nodes that have a weight in [`linear`](Self::linear). Some may be repeated.
    #[inline(always)]
    fn corners(self) -> [usize; 4] {
        let (east, north) =
            (usize::from(self.fraction[0] > 0.0), self.width * usize::from(self.fraction[1] > 0.0));
        [self.index, self.index + east, self.index + north, self.index + north + east]
    }

    #[inline(always)]
    pub(super) fn linear(self, plane: &[f32]) -> f32 {
        let ([a, b, c, d], [east, north]) = (self.corners().map(|corner| plane[corner]), self.fraction);
        mix(mix(a, b, east), mix(c, d, east), north)
    }

    #[inline(always)]
    fn cubic(self, plane: &[f32]) -> f32 {
        if self.is_on_node {
            return plane[self.index];
        }
        let row = |step: usize| &plane[self.index + step * self.width - self.width - 1..][..4];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        let column = |at: usize| spline([a[at], b[at], c[at], d[at]], self.fraction[1]);
        spline([column(0), column(1), column(2), column(3)], self.fraction[0])
    }

    #[inline(always)]
    pub(super) fn touches_void(self, nodes: &Nodes) -> bool {
        if self.is_on_node { nodes.input[self.index].is_nan() } else { self.linear(&nodes.input).is_nan() }
    }

    /// The level of a lake that covers one of the corners, or else minus infinity.
    #[inline(always)]
    fn lake_level(self, nodes: &Nodes) -> f32 {
        let level = |corner: usize| {
            if nodes.flags[corner] & LAKE != 0 { nodes.surface[corner] } else { f32::NEG_INFINITY }
        };
        if self.is_on_node {
            return level(self.index);
        }
        let [a, b, c, d] = self.corners();
        greater(greater(level(a), level(b)), greater(level(c), level(d)))
    }
}

/// The Catmull-Rom spline through four values, `along` of the way from the second to the third.
#[inline(always)]
fn spline([a, b, c, d]: [f32; 4], along: f32) -> f32 {
    let [a, c, d] = [a - b, c - b, d - b];
    b + 0.5 * along * (c - a + along * (2.0 * a + 4.0 * c - d + along * (d - a - 3.0 * c)))
}
