//! What the recipe evaluator asks of any generator of regions.

use std::ops::ControlFlow;

use super::blend::{BlendLayers, Blendable, SiteRegions, unsteady_weights};
use super::regions_trait::Regions;
use super::request::{Outputs, RegionPlanes, Samples};
use super::site::Site;
use super::site_box::SiteBox;
use crate::Error;
use crate::context::Context;
use crate::generator::{IndexSet, RoundingRanges};

/// A generator of regions.
pub trait RegionKernel: Send + Sync {
    /// Fills the planes that are given, each of which has one item for each sample.
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, context: &Context);

    /// Visits the sites in a box at time `t`, each with the id of its parent in the layer above. If the context
    /// stops, some may be left out.
    ///
    /// # Errors
    /// If the box is inside out, not finite, or covers too many cells.
    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error>;

    /// The indices of the `ranges` within which the members may change. The edge counts only if asked for.
    fn unsteady(&self, _ranges: RoundingRanges<'_>, _with_edge: bool) -> IndexSet {
        IndexSet::MAX
    }

    /// The same for the weights of [`Self::blend`].
    fn unsteady_weights(&self, _width: f64, _ranges: RoundingRanges<'_>) -> IndexSet {
        IndexSet::MAX
    }

    /// About how far apart the sites are, if they are endless. A list has no spacing.
    fn site_spacing(&self) -> Option<f64>;

    /// Passes a width that [`Self::blend`] can use.
    ///
    /// # Errors
    /// If it is not positive, or is greater than a period.
    fn check_blend_width(&self, width: f64) -> Result<(), Error>;

    /// Finds the regions within `width` of each sample, and their weights. A width that
    /// [`Self::check_blend_width`] refuses gives each sample's own region.
    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, context: &Context);
}

impl<R: Regions> RegionKernel for R {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, context: &Context) {
        self.fill(at, Outputs { planes: out, context, stride: at.columns(), ..Outputs::default() });
    }

    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        _: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        for site in self.site_set().sites_in(area, t)? {
            if visit(site, self.parent_of(&site).map(|parent| parent.id)).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn unsteady(&self, ranges: RoundingRanges<'_>, with_edge: bool) -> IndexSet {
        Regions::unsteady(self, ranges, with_edge)
    }

    fn unsteady_weights(&self, width: f64, ranges: RoundingRanges<'_>) -> IndexSet {
        unsteady_weights(&SiteRegions(self), width, ranges)
    }

    fn site_spacing(&self) -> Option<f64> {
        let sites = self.site_set();
        sites.has_lattice().then(|| sites.layer.cell_size())
    }

    fn check_blend_width(&self, width: f64) -> Result<(), Error> {
        SiteRegions(self).check_width(width)
    }

    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, _: &Context) {
        out.fill(self, width, at);
    }
}
