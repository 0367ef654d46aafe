//! What the recipe evaluator asks of any generator of regions.

use std::ops::ControlFlow;

use super::blend::BlendLayers;
use super::site::Site;
use crate::context::Context;
use crate::generator::Axes;
use crate::{Error, Points};

/// The positions of a dense plane: one item for each point, or rows of `x.len()` items.
#[derive(Clone, Copy, Debug)]
pub enum Samples<'a> {
    /// Scattered positions.
    Points(Points<'a>),
    /// Every crossing of some columns and some rows.
    Axes(Axes<'a>),
}

/// The members of each sample's region. Only those given are computed. Where there is no region,
/// the id is -1 and the others are NaN; so are `f1` and `f2` of a partition.
#[derive(Debug, Default)]
#[expect(missing_docs, reason = "each is the recipe's member of that name")]
pub struct RegionPlanes<'a> {
    pub id: Option<&'a mut [f64]>,
    pub random: Option<&'a mut [f64]>,
    pub site_x: Option<&'a mut [f64]>,
    pub site_y: Option<&'a mut [f64]>,
    pub site_z: Option<&'a mut [f64]>,
    pub f1: Option<&'a mut [f64]>,
    pub f2: Option<&'a mut [f64]>,
    pub edge: Option<&'a mut [f64]>,
}

/// A generator of regions.
pub trait RegionKernel: Send + Sync {
    /// Fills the planes that are given, each of which has one item for each sample.
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, context: &Context);

    /// Visits the sites with `x0 <= x < x1` and `y0 <= y < y1` at time `t`, each with the id of its
    /// parent in the layer above.
    ///
    /// # Errors
    /// If the box is inside out, not finite, or covers too many cells.
    fn each_site(
        &self,
        bounds: [f64; 4],
        t: f64,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error>;

    /// Passes a width that [`Self::blend`] can use.
    ///
    /// # Errors
    /// If it is not positive, or is greater than a period.
    fn check_blend_width(&self, width: f64) -> Result<(), Error>;

    /// Finds the regions within `width` of each sample, and their weights. A width that
    /// [`Self::check_blend_width`] refuses gives each sample's own region.
    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers);
}
