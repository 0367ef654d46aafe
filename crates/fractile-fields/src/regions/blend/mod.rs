//! Smooth weights for the regions near each sample.

mod classes;
mod scatter;
mod territory;
mod weights;

use std::sync::Arc;

pub use self::classes::ClassBlend;
pub(crate) use self::territory::{Sited, Territory};
use self::weights::Weights;
use super::canvas::{Canvas, Labels, Legend, Palette};
use super::kernel::{RegionPlanes, Samples};
use super::tile::{Frame, Tile};
use super::views::Regions;
use crate::generator::Axes;
use crate::points::Values;
use crate::{Error, Grid, Point, Points, Site};

/// Weights for mixing whatever each region has of its own, such as a biome's terrain.
///
/// Points are scattered about `width / 3` apart, and each belongs to a region. A region's weight is
/// the sum of `(1 - (d / width)^2)^3` over its points within `width`, divided by the sum over all.
/// So weights sum to 1, have no creases even where three regions meet, and are exactly 1 farther
/// than `width` from any border.
///
/// A region much narrower than `width` may hold none of the points, and then has no weight. Where
/// sites move, weights change in small steps as borders cross the points.
///
/// ```
/// use fractile_fields::Partition;
///
/// let biomes = Partition::builder(1000.0).build()?.blended(150.0)?;
/// let height: f64 = biomes.point([40.0, 75.0]).iter().map(|(site, weight)| weight * 300.0 * site.random).sum();
/// assert!((0.0..300.0).contains(&height));
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blend {
    regions: Arc<dyn Regions>,
    width: f64,
}

/// The regions near each sample, as layers that each hold one region for every sample. Keep one and
/// use it again, and it allocates nothing once it is large enough.
///
/// At each sample the regions that have weight come first, in order of id. The layers after them
/// have weight 0 there, and repeat the members of the first. Where there is no region, the first
/// layer has weight 1, id -1 and NaN for the rest.
#[derive(Debug, Default)]
pub struct BlendLayers {
    layers: Vec<BlendLayer>,
    weights: Weights,
    palette: Palette,
    /// Room for a [`ClassBlend`].
    numbers: Vec<f64>,
}

/// One region for each sample. The members are those of [`Site`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BlendLayer {
    /// From 0 to 1.
    pub weight: Vec<f64>,
    /// The region's id.
    pub id: Vec<i64>,
    /// The same, as a recipe computes with it.
    #[doc(hidden)]
    pub id_number: Vec<f64>,
    /// The region's random number.
    pub random: Vec<f64>,
    /// The x of the region's site.
    pub site_x: Vec<f64>,
    /// The y of the region's site.
    pub site_y: Vec<f64>,
    /// The z of the region's site.
    pub site_z: Vec<f64>,
}

impl Blend {
    pub(crate) fn new(regions: &(impl Regions + Clone + 'static), width: f64) -> Result<Self, Error> {
        Sited(regions).check_width(width)?;
        Ok(Self { regions: Arc::new(regions.clone()), width })
    }

    /// The regions that have weight at a point, in order of id. Empty where there is no region.
    pub fn point(&self, point: impl Into<Point>) -> Vec<(Site, f64)> {
        let (point, mut weights) = (point.into(), Weights::default());
        weights.begin(1);
        weights.add(
            &Sited(&*self.regions),
            self.width,
            Tile::whole(Samples::Points(Points::from(&point)), 0),
        );
        let found =
            weights.layers().iter().map(|layer| (weights.cells[layer.labels[0] as usize], layer.weights[0]));
        let found = found.filter(|(cell, _)| *cell != super::site::NOWHERE);
        found.map(|(cell, weight)| (self.regions.naming().site(cell, point.t), weight)).collect()
    }

    /// Sets `out` to the regions near each of `points`.
    ///
    /// # Errors
    /// If the slices differ in length.
    pub fn batch(&self, points: Points<'_>, out: &mut BlendLayers) -> Result<(), Error> {
        points.check(points.len())?;
        out.fill(&*self.regions, self.width, Samples::Points(points));
        Ok(())
    }

    /// Sets `out` to the regions near each sample of `grid`, north row first.
    ///
    /// # Errors
    /// If the grid has more than 2^26 samples. Each layer takes 68 bytes a sample, so ask for tiles.
    pub fn grid(&self, grid: &Grid, out: &mut BlendLayers) -> Result<(), Error> {
        if grid.len() > 1 << 26 {
            return Err(Error::argument("grid", "must have at most 2^26 samples to be blended at once"));
        }
        out.weights.begin(grid.len());
        Axes::for_each_block(grid, |axes, start| {
            out.weights.add(
                &Sited(&*self.regions),
                self.width,
                Tile { at: Samples::Axes(axes), start, stride: grid.size[0] },
            );
        });
        out.finish(&*self.regions);
        Ok(())
    }
}

impl BlendLayers {
    /// As many layers as the most regions that have weight at any one sample.
    pub fn layers(&self) -> &[BlendLayer] {
        &self.layers[..self.weights.layers().len()]
    }

    pub(crate) fn fill(&mut self, regions: &dyn Regions, width: f64, at: Samples<'_>) {
        self.weigh(&Sited(regions), width, at);
        self.finish(regions);
    }

    fn weigh(&mut self, regions: &dyn Territory, width: f64, at: Samples<'_>) {
        let tile = Tile::whole(at, Tile::whole(at, 0).columns());
        self.weights.begin(tile.len());
        self.weights.add(regions, width, tile);
    }

    fn copy_weights(&mut self) {
        self.weights.fill_gaps();
        let found = self.weights.layers();
        self.layers.resize_with(self.layers.len().max(found.len()), BlendLayer::default);
        self.layers.iter_mut().zip(found).for_each(|(out, found)| out.weight.clone_from(&found.weights));
    }

    fn finish(&mut self, regions: &dyn Regions) {
        self.copy_weights();
        let (found, cells) = (self.weights.layers(), &self.weights.cells);
        let legend = Legend { naming: regions.naming(), cells, times: Values::Each(&self.weights.times) };
        for (out, found) in self.layers.iter_mut().zip(found) {
            let len = found.labels.len();
            out.id.resize(len, 0);
            let planes =
                [&mut out.id_number, &mut out.random, &mut out.site_x, &mut out.site_y, &mut out.site_z];
            let [id, random, site_x, site_y, site_z] = planes.map(|plane| {
                plane.resize(len, 0.0);
                Some(&mut plane[..])
            });
            let planes = RegionPlanes { id, random, site_x, site_y, site_z, ..RegionPlanes::default() };
            let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(&found.labels) };
            let frame = Frame { start: 0, columns: len, rows: 1, stride: len };
            let mut canvas = Canvas { ids: Some(&mut out.id), planes, ..Canvas::default() };
            canvas.paint(frame, labels, legend, &mut self.palette);
        }
    }
}
