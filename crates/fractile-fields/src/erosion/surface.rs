//! The land and its water between the nodes of the finest layer.
//!
//! Heights are interpolated by Catmull-Rom splines, so they are smooth and pass through the nodes. Still
//! water lies level on that. A river's water lies on it too, and its bed is cut below.

use std::ops::Range;

use super::cascade::{Cascade, Land};
use super::channels::{CurveIndex, river_curves};
use super::curves::Curve;
use super::interpolation::Interpolation;
use super::model::{LEAST_RIVER_CELLS, Model, greater, half_width, lesser};
use super::nodes::{FAR_FROM_BANK, LAKE, Nodes};
use super::row_splines::RowSplines;
use super::valleys::MARKED_CHANNELS;
use crate::context::Tile;
use crate::tiles::area::Area;
use crate::tiles::spots::{Run, Spot};

/// The kind of the tiles that hold [`Waters`].
const WATERS: u64 = 1;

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

/// What sampling needs to know of a tile, besides its nodes.
#[derive(Debug)]
struct Waters {
    /// The rivers that carry water, but are too narrow for the lattice to have marked.
    channels: CurveIndex,
    has_voids: bool,
}

impl Waters {
    fn new(model: &Model, layer: u32, nodes: &Nodes) -> Self {
        let least = greater(LEAST_WET_CELLS, LEAST_WET_SHARE * (1_u64 << layer) as f32) / half_width(1.0);
        let mut curves = river_curves(nodes, least * least, model.sea);
        curves.retain(|curve| half_width(curve.flow) < 2.0 * MARKED_CHANNELS.start);
        let reach = |curve: &Curve| greater(half_width(curve.flow), LEAST_HALF_WIDTH);
        Self {
            channels: CurveIndex::new(curves, [nodes.area.width, nodes.area.height], reach),
            has_voids: nodes.input.iter().fold(false, |any, height| any | height.is_nan()),
        }
    }
}

impl Tile for Waters {
    fn heap_bytes(&self) -> usize {
        self.channels.heap_bytes()
    }
}

/// Writes the members at the samples of one tile.
pub(super) fn sample(
    cascade: &Cascade<'_>,
    layer: u32,
    square: Area,
    runs: &[Run<'_>],
    out: &mut ErosionPlanes<'_>,
) {
    let nodes = cascade.tile(&Land, layer, square);
    let waters = cascade
        .context
        .tile(cascade.key(WATERS, layer, square), || Waters::new(cascade.model, layer, &nodes));
    let surface =
        Surface { model: cascade.model, cell: cascade.model.cell(layer), nodes: &nodes, waters: &waters };
    let mut row_splines = RowSplines::default();
    let (mut lands, mut inside_banks) = (Vec::new(), Vec::new());
    for run in runs {
        match run.whole_nodes() {
            Some(columns) if !waters.has_voids => surface.at_nodes(run, columns, out),
            _ => {
                row_splines.read(nodes.area, nodes.ground(), run, &mut lands);
                row_splines.read(nodes.area, &nodes.inside_bank, run, &mut inside_banks);
                surface.between_nodes(run, &lands, &inside_banks, out);
            }
        }
    }
}

/// Raises the flow of the samples of a smooth layer to that of the water which runs off as a sheet.
///
/// `square` is of the last carved layer, whose flow that is. The sheet is shared among more nodes in each finer layer.
pub(super) fn add_sheet_flow(
    cascade: &Cascade<'_>,
    layer: u32,
    square: Area,
    runs: &[Run<'_>],
    flows: &mut [f64],
) {
    let (model, nodes) = (cascade.model, cascade.tile(&Land, cascade.model.last_carved, square));
    let share = model.cell(cascade.model.last_carved) * model.cell(layer);
    for spot in runs.iter().flat_map(Run::spots) {
        let sheet =
            f64::from(lesser(Interpolation::new(nodes.area, &spot).linear(&nodes.flow), LEAST_RIVER_CELLS))
                * share;
        // The flow in a void stays NaN.
        if flows[spot.sample] < sheet {
            flows[spot.sample] = sheet;
        }
    }
}

/// The two planes that every member is made from, interpolated at one sample.
#[derive(Clone, Copy)]
struct Splines {
    /// The ground, before the beds of rivers are cut into it.
    land: f32,
    /// As [`Nodes::inside_bank`].
    inside_wide_bank: f32,
}

/// One tile, ready to be sampled.
struct Surface<'a> {
    model: &'a Model,
    cell: f64,
    nodes: &'a Nodes,
    waters: &'a Waters,
}

impl Surface<'_> {
    /// The quick way for a run that is every node of a stretch of one row. It first takes each node for dry land
    /// or still water, which needs no interpolation, and then samples again those that lie near a river.
    fn at_nodes(&self, run: &Run<'_>, columns: Range<usize>, out: &mut ErosionPlanes<'_>) {
        let (nodes, row) = (self.nodes, run.row.place as usize);
        let indices = row * nodes.area.width + columns.start..row * nodes.area.width + columns.end;
        let (ground, first) = (&nodes.ground()[indices.clone()], run.spot(&run.columns[0]).sample);
        let (levels, flags) = (&nodes.surface[indices.clone()], &nodes.flags[indices.clone()]);
        let (inputs, on_floors) =
            (&nodes.input[indices.clone()], nodes.valley_floor.get(indices.clone()).unwrap_or_default());
        let surface = |at: usize| {
            let lake_level = if flags[at] & LAKE != 0 { levels[at] } else { f32::NEG_INFINITY };
            greater(ground[at], greater(lake_level, self.model.sea))
        };
        let deposit = |at: usize| {
            self.sediment_and_wear(ground[at], inputs[at], on_floors.get(at).copied().unwrap_or(0.0))
        };

        let [heights, waters, surfaces, flows, sediments, wears] = out;
        let samples = first..first + columns.len();
        write_each(heights, &samples, |at| ground[at].into());
        write_each(waters, &samples, |at| water_level(ground[at], surface(at)).into());
        write_each(surfaces, &samples, |at| surface(at).into());
        write_each(flows, &samples, |at| self.world_area(nodes.flow[indices.start + at]));
        write_each(sediments, &samples, |at| deposit(at)[0].into());
        write_each(wears, &samples, |at| deposit(at)[1].into());

        let channels = self.waters.channels.row(row).get(columns).unwrap_or_default();
        let inside_banks = nodes.inside_bank.get(indices).unwrap_or_default();
        let mut sample_again = |at: usize| {
            let inside_wide_bank = inside_banks.get(at).copied().unwrap_or(FAR_FROM_BANK);
            self.members(&run.spot(&run.columns[at]), Splines { land: ground[at], inside_wide_bank }, out);
        };
        (0..channels.len()).filter(|&at| channels[at] != 0).for_each(&mut sample_again);
        (0..inside_banks.len()).filter(|&at| inside_banks[at] > 0.0).for_each(sample_again);
    }

    /// The two lists hold the [`Splines`] of the run's samples. The second is empty if its plane is.
    fn between_nodes(&self, run: &Run<'_>, lands: &[f32], inside_banks: &[f32], out: &mut ErosionPlanes<'_>) {
        let samples = run.spots().zip(lands).enumerate().map(|(index, (spot, &land))| {
            (
                spot,
                Splines { land, inside_wide_bank: inside_banks.get(index).copied().unwrap_or(FAR_FROM_BANK) },
            )
        });
        let ([Some(heights), None, None, None, None, None], false) = (&mut *out, self.waters.has_voids)
        else {
            return samples.for_each(|(spot, splines)| self.members(&spot, splines, out));
        };
        // Only the ground is wanted most often, and away from rivers that is just the spline.
        let channels = self.waters.channels.row(run.row.place as usize);
        for (spot, splines) in samples {
            let is_near_river = channels.get(spot.place[0] as usize).is_some_and(|&link| link != 0)
                || splines.inside_wide_bank > 0.0;
            heights[spot.sample] =
                if is_near_river { self.ground_and_surface(&spot, splines).0 } else { splines.land }.into();
        }
    }

    #[inline(always)]
    fn ground_and_surface(&self, spot: &Spot, Splines { land, inside_wide_bank }: Splines) -> (f32, f32) {
        let (nodes, at) = (self.nodes, Interpolation::new(self.nodes.area, spot));
        let surface = greater(land, greater(at.lake_level(nodes), self.model.sea));
        let narrow_banks = self.waters.channels.near(spot).map(|curve| inside_narrow_bank(curve, spot));
        let inside = narrow_banks.fold(inside_wide_bank, greater) * self.cell as f32;
        if inside <= 0.0 {
            return (land, surface);
        }
        let depth = 0.5 * inside / (1.0 + inside / (BANK_SHARE * self.model.size as f32)).sqrt();
        (lesser(land, surface - depth), surface)
    }

    fn members(&self, spot: &Spot, splines: Splines, out: &mut ErosionPlanes<'_>) {
        let (nodes, at) = (self.nodes, Interpolation::new(self.nodes.area, spot));
        if self.waters.has_voids && at.touches_void(nodes) {
            return;
        }
        let [heights, waters, surfaces, flows, sediments, wears] = out;
        let set = |plane: &mut Option<&mut [f64]>, value: f32| {
            if let Some(plane) = plane {
                plane[spot.sample] = value.into();
            }
        };
        let (height, surface) = self.ground_and_surface(spot, splines);
        set(heights, height);
        set(waters, water_level(height, surface));
        set(surfaces, surface);
        if let Some(flows) = flows {
            flows[spot.sample] = self.world_area(at.linear(&nodes.flow));
        }
        if sediments.is_some() || wears.is_some() {
            let input = at.cubic(&nodes.input);
            let input = if input.is_nan() { at.linear(&nodes.input) } else { input };
            let on_floor = if nodes.valley_floor.is_empty() { 0.0 } else { at.linear(&nodes.valley_floor) };
            let [sediment, wear] = self.sediment_and_wear(height, input, on_floor);
            set(sediments, sediment);
            set(wears, wear);
        }
    }

    #[inline(always)]
    fn world_area(&self, cells: f32) -> f64 {
        f64::from(cells) * (self.cell * self.cell)
    }

    #[inline(always)]
    fn sediment_and_wear(&self, height: f32, input: f32, on_floor: f32) -> [f32; 2] {
        let sediment = greater(height - input, 0.0) + on_floor * (ALLUVIUM_SHARE * self.model.size as f32);
        [sediment, greater(sediment + (input - height), 0.0)]
    }
}

#[inline(always)]
fn water_level(ground: f32, surface: f32) -> f32 {
    if ground < surface { surface } else { f32::NAN }
}

/// If a plane is wanted, sets each of these samples to the `value` of its place among them.
#[inline(always)]
fn write_each(plane: &mut Option<&mut [f64]>, samples: &Range<usize>, value: impl Fn(usize) -> f64) {
    if let Some(plane) = plane {
        plane[samples.clone()].iter_mut().enumerate().for_each(|(at, out)| *out = value(at));
    }
}

/// How far a sample lies inside the bank of a curve, in cells. A channel that had to be widened keeps its true depth.
#[inline]
fn inside_narrow_bank(curve: &Curve, spot: &Spot) -> f32 {
    let half_width = half_width(curve.flow);
    half_width * (1.0 - curve.distance(spot.place, spot.fraction) / greater(half_width, LEAST_HALF_WIDTH))
}
