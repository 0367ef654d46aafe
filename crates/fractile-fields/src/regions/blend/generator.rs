//! The public blend of regions that have sites.

use std::sync::Arc;

use super::blendable::{Blendable, SiteRegions};
use super::layers::BlendLayers;
use super::weights::Weights;
use crate::generator::Axes;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{Block, Samples};
use crate::regions::site::{NOWHERE, Site};
use crate::{Error, Grid, Point, Points};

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

impl Blend {
    pub(crate) fn new(regions: &(impl Regions + Clone + 'static), width: f64) -> Result<Self, Error> {
        SiteRegions(regions).check_width(width)?;
        Ok(Self { regions: Arc::new(regions.clone()), width })
    }

    /// The regions that have weight at a point, in order of id. Empty where there is no region.
    pub fn point(&self, point: impl Into<Point>) -> Vec<(Site, f64)> {
        let point = point.into();
        let mut weights = Weights::default();
        weights.reset(1);
        weights.add(
            &SiteRegions(&*self.regions),
            self.width,
            Block::whole(Samples::Points(Points::from(&point)), 0),
        );
        let mut found = Vec::new();
        for layer in weights.layers.as_slice() {
            let cell = weights.cells[layer.labels[0] as usize];
            if cell != NOWHERE {
                found.push((self.regions.site_set().site(cell, point.t), layer.weights[0]));
            }
        }
        found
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
        out.weights.reset(grid.len());
        Axes::for_each_block(grid, |axes, start| {
            let block = Block { samples: Samples::Axes(axes), start, stride: grid.size[0] };
            out.weights.add(&SiteRegions(&*self.regions), self.width, block);
        });
        out.write_members(&*self.regions);
        Ok(())
    }
}
