//! What a generator of regions must provide. Its views, its blend and its kernel are all built on this.

use std::fmt::Debug;

use super::request::{Outputs, Samples};
use super::site::Site;
use super::site_set::SiteSet;
use crate::generator::{IndexSet, RoundingRanges};
use crate::{Point, Points, Seed};

/// A division of the world into regions that belong to sites.
pub(crate) trait Regions: Debug + Send + Sync {
    /// Fills every output that is asked for, at each of the samples.
    fn fill(&self, samples: Samples<'_>, outputs: Outputs<'_>);

    /// The sites that own the regions.
    fn site_set(&self) -> SiteSet<'_>;

    fn seed(&self) -> Seed;

    /// The site that one of these descends from in the layer above, if there is such a layer.
    fn parent_of(&self, _site: &Site) -> Option<Site> {
        None
    }

    /// As [`RegionKernel::unsteady`](super::RegionKernel::unsteady).
    fn unsteady(&self, _ranges: RoundingRanges<'_>, _with_edge: bool) -> IndexSet {
        IndexSet::MAX
    }

    /// The site that owns one point, or `None` where there is no region.
    fn owner(&self, point: Point) -> Option<Site> {
        let mut site = [None];
        self.fill(
            Samples::Points(Points::from(&point)),
            Outputs { sites: Some(&mut site), ..Outputs::default() },
        );
        site[0]
    }
}
