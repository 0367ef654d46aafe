//! The typed generator, and the choice of the layer that a request reads.

use std::sync::Arc;

use super::basins::BasinIds;
use super::cascade::{Pyramid, Tiling};
use super::distance::RiverDistance;
use super::inputs::GREATEST_HEIGHT;
use super::members::ErosionMember;
use super::model::{LEAST_RIVER_CELLS, Model, TOP_LAYER};
use super::network::{self, River};
use crate::tiles::area::Area;

use super::surface::{self, ErosionPlanes};
use crate::context::Context;
use crate::engine::Samples;
use crate::points::Values;
use crate::{Detail, Error, Points};

/// With automatic depth a cell is about a pixel, so rivers are thinned further, as on any map of a large area.
const LEAST_RIVER_PIXELS: f64 = 1024.0;

/// The most nodes in a box whose rivers are listed, and the most steps of those rivers.
const MOST_LISTED_NODES: f64 = (1_u64 << 32) as f64;
const MOST_LISTED_STEPS: usize = 10_000_000;

/// Land shaped by water: valleys, ridges, lakes, and rivers that run downhill to the sea.
///
/// As a [`Generator`](crate::Generator) it gives the height of the ground. [`field`](Self::field) gives its
/// water, flow and sediment, and [`rivers`](Self::rivers) its rivers as lines.
///
/// The land is worked out on a lattice whose nodes lie at whole multiples of `size / 2^depth`, and is smooth between
/// them. It is endless: any tile can be computed alone, and all tiles join to the bit. At the nodes:
///
/// - The surface has no hollow above the sea, except for lakes that have no outlet.
/// - No river runs uphill, shrinks, or ends anywhere but in the sea or in such a lake.
///
/// Where the input is NaN or infinite, every member is NaN, up to the next node. Water runs on through a small void.
///
/// Tiles of 128 by 128 nodes are computed when they are first needed, and kept in the [tile cache](crate::TileCache).
/// So samples that lie close together are quick, and one that lies far from all others takes tens of milliseconds.
///
/// ```
/// use fractile_fields::{Erosion, ErosionMember, Generator, Grid, Noise};
///
/// let hills = Noise::perlin(24_000.0).octaves(8).build()?;
/// let land = Erosion::builder(32_768.0, move |grid, heights| {
///     hills.grid(grid, heights).expect("the buffer fits the grid");
///     heights.iter_mut().for_each(|height| *height = 1500.0 * *height + 300.0);
/// });
/// let land = land.depth(8).build()?;
///
/// let grid = Grid::new(64, 64).with_step(128.0);
/// let ground = land.grid_to_vec(&grid)?;
/// let surface = land.field(ErosionMember::Surface).grid_to_vec(&grid)?;
/// assert!(ground.iter().zip(&surface).all(|(ground, surface)| f64::from(*ground) <= *surface));
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Erosion {
    pub(super) model: Arc<Model>,
    pub(super) depth: Detail,
    /// That of typed requests. A recipe brings its own.
    pub(super) context: Context,
}

impl Erosion {
    /// The greatest depth: nodes 2 mm apart, at a size of 32,768 m.
    pub const MAX_DEPTH: u32 = 24;

    /// The rivers that drain at least the area `least`, in the box `[x0, y0, x1, y1]`.
    ///
    /// They are the rivers of [`river_distance`](Self::river_distance), and also run on through lakes. A line may
    /// reach up to three cells past the box. `pixel` matters only with automatic depth.
    ///
    /// # Errors
    /// If the box is inside out or not finite, holds more than 2^32 nodes, or its rivers have more than ten million steps.
    pub fn rivers(&self, bounds: [f64; 4], least: f64, pixel: f64) -> Result<Vec<River>, Error> {
        self.list_rivers(bounds, least, pixel, 0.0, &self.context, &|_| {})
    }

    /// `progress` is told the share of the box that each finished tile has.
    #[doc(hidden)]
    pub fn list_rivers(
        &self,
        bounds: [f64; 4],
        least: f64,
        pixel: f64,
        t: f64,
        context: &Context,
        progress: &dyn Fn(f64),
    ) -> Result<Vec<River>, Error> {
        let [x0, y0, x1, y1] = bounds;
        Error::check_range("least", least, 0.0, f64::MAX)?;
        if !(x0 <= x1 && y0 <= y1 && bounds.iter().all(|side| side.is_finite())) {
            return Err(Error::argument(
                "bounds",
                "must be finite, and run from the south-west corner to the north-east",
            ));
        }
        let Some(layer) = self.layer_for(pixel) else { return Ok(Vec::new()) };
        let cell = self.model.cell(layer);
        let [west, south, east, north] = bounds.map(|side| (side / cell).ceil());
        let nodes = (east - west).max(1.0) * (north - south).max(1.0);
        if nodes > MOST_LISTED_NODES || [west, south, east, north].iter().any(|node| node.abs() > 4e15) {
            let problem = "is past the limit of 2^32 nodes, or too far away; list the rivers in parts, or at a lesser depth";
            return Err(Error::argument("bounds", problem));
        }
        let area = Area {
            corner: [west as i64, south as i64],
            width: (east - west) as usize,
            height: (north - south) as usize,
        };
        let least = (self.least_river(least, layer) / (cell * cell)) as f32;
        network::rivers(&self.model.cascade(t, context), layer, area, least, MOST_LISTED_STEPS, progress).ok_or_else(|| {
            Error::argument("least", "gives rivers that are past the limit of ten million steps; raise it, or list them in parts")
        })
    }

    /// Whether two erosions are clones of one.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
    }

    /// Fills the planes that are given, each of which has one item for each sample.
    #[doc(hidden)]
    pub fn members(&self, at: Samples<'_>, mut out: ErosionPlanes<'_>, context: &Context) {
        out.iter_mut().flatten().for_each(|plane| plane.fill(f64::NAN));
        let Some(layer) = self.layer_for(at.pixel()) else { return self.uneroded(at, out, context) };
        self.model.for_each_tile(self.model.land_tiling(layer), at, context, &mut |cascade, square, runs| {
            surface::sample(cascade, layer, square, runs, &mut out);
        });
        if let Some(flows) =
            out[ErosionMember::Flow as usize].as_mut().filter(|_| layer > self.model.last_carved)
        {
            self.model.for_each_tile(
                self.model.land_tiling(self.model.last_carved),
                at,
                context,
                &mut |cascade, square, runs| {
                    surface::add_sheet_flow(cascade, layer, square, runs, flows);
                },
            );
        }
    }

    #[doc(hidden)]
    pub fn river_distances(&self, least: f64, at: Samples<'_>, out: &mut [f64], context: &Context) {
        let Some(layer) = self.layer_for(at.pixel()) else { return out.fill(4.0 * at.pixel().abs()) };
        out.fill(f64::NAN);
        let distance = RiverDistance::new(&self.model, self.least_river(least, layer));
        let tiling = Tiling { layer, side: distance.side(&self.model, layer) };
        self.model.for_each_tile(tiling, at, context, &mut |cascade, square, runs| {
            distance.sample(cascade, layer, square, runs, out);
        });
    }

    /// The greatest distance that [`river_distance`](Self::river_distance) gives, unless the depth is automatic.
    #[doc(hidden)]
    pub fn river_reach(&self, least: f64) -> Option<f64> {
        let Detail::Fixed(depth) = self.depth else { return None };
        Some(RiverDistance::new(&self.model, self.least_river(least, depth)).reach)
    }

    /// Writes the id of each sample's basin, or NaN where there is none.
    #[doc(hidden)]
    pub fn basin_ids(&self, at: Samples<'_>, out: &mut [f64], context: &Context) {
        out.fill(f64::NAN);
        if let Some(layer) = self.layer_for(at.pixel()) {
            // A last layer that is smooth has receivers only along its rivers.
            let layer = layer - u32::from(layer == self.model.last_layer && layer > self.model.last_carved);
            self.model.for_each_tile(
                self.model.land_tiling(layer),
                at,
                context,
                &mut |cascade, square, runs| {
                    BasinIds::sample(cascade, layer, square, runs, out);
                },
            );
        }
    }

    /// The finest layer that samples of this step read. It is `None` if even the top layer is far finer than they are.
    fn layer_for(&self, pixel: f64) -> Option<u32> {
        match self.depth {
            Detail::Fixed(depth) => Some(depth),
            Detail::Auto => {
                let fits = |&layer: &u32| self.model.cell(layer) <= pixel.abs();
                Some((TOP_LAYER - 1..Self::MAX_DEPTH).find(fits).unwrap_or(Self::MAX_DEPTH))
                    .filter(|&layer| layer >= TOP_LAYER)
            }
        }
    }

    fn least_river(&self, least: f64, layer: u32) -> f64 {
        let area = |cells: f64, layer: u32| cells * self.model.cell(layer) * self.model.cell(layer);
        let thinned = if self.depth == Detail::Auto { area(LEAST_RIVER_PIXELS, layer) } else { 0.0 };
        least.max(thinned).max(area(LEAST_RIVER_CELLS.into(), layer.min(self.model.last_carved)))
    }

    /// From so far away that the largest valley is a few pixels long, the land is its input.
    fn uneroded(&self, at: Samples<'_>, out: ErosionPlanes<'_>, context: &Context) {
        let (mut x, mut y) = (Vec::new(), Vec::new());
        let mut points = match at {
            Samples::Points(points) => {
                (x, y) = (points.x.to_vec(), points.y.to_vec());
                points
            }
            Samples::Axes(axes) => {
                for &row in axes.y {
                    x.extend_from_slice(axes.x);
                    y.resize(x.len(), row);
                }
                Points::new(&[], &[]).time(axes.t).pixel(axes.pixel)
            }
        };
        for (positions, period) in [&mut x, &mut y].into_iter().zip(self.model.periods) {
            positions
                .iter_mut()
                .for_each(|at| *at = period.map_or(*at, |period| at.rem_euclid(period.length)));
        }
        (points.x, points.y, points.z) = (&x, &y, Values::Same(0.0));
        let mut heights = vec![0.0; x.len()];
        self.model.height.batch(points, &mut heights, context);

        let sea = f64::from(self.model.sea);
        let members: [&dyn Fn(f64) -> f64; 6] = [
            &|height| height,
            &|height| if height < sea { sea } else { f64::NAN },
            &|height| if height < sea { sea } else { height },
            &|_| points.pixel * points.pixel,
            &|_| 0.0,
            &|_| 0.0,
        ];
        for (plane, member) in out.into_iter().zip(members) {
            let known = plane
                .into_iter()
                .flatten()
                .zip(&heights)
                .filter(|(_, height)| height.abs() <= GREATEST_HEIGHT);
            known.for_each(|(out, &height)| *out = member(height.into()));
        }
    }
}
