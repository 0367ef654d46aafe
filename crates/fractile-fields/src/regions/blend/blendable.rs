//! What a blend needs to know of the regions that it weighs.

use crate::lattice::Wrap;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{Outputs, Samples};
use crate::regions::site::Cell;
use crate::{Error, Points, Seed};

/// Any division of the world into regions, whether or not they have sites.
pub(crate) trait Blendable {
    /// The seed that places the probes.
    fn seed(&self) -> Seed;

    /// It is 3 if the regions depend on z, and otherwise 2.
    fn dims(&self) -> usize;

    /// The period along one axis, if there is one.
    fn wrap(&self, axis: usize) -> Option<Wrap>;

    /// Whether the regions depend on the time.
    fn moves(&self) -> bool;

    /// Writes a cell that identifies the region of each point.
    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]);

    /// The regions at a sample are listed in rising order of this number.
    fn sort_key(&self, owner: Cell) -> i64;

    /// Passes a width that can be used. The probes repeat with the regions, so a period must hold a few of
    /// them, and no more than can be counted.
    fn check_width(&self, width: f64) -> Result<(), Error> {
        let mut least = 1e-100_f64;
        let mut greatest = 1e100_f64;
        for period in (0..self.dims()).filter_map(|axis| self.wrap(axis)) {
            least = least.max(period.length * 1e-15);
            greatest = greatest.min(period.length);
        }
        Error::check_range("width", width, least, greatest).map(|_| ())
    }
}

/// Regions that belong to sites, such as those of a Voronoi diagram or a partition.
pub(crate) struct SiteRegions<'a>(pub(crate) &'a dyn Regions);

impl Blendable for SiteRegions<'_> {
    fn seed(&self) -> Seed {
        self.0.seed()
    }

    fn dims(&self) -> usize {
        self.0.site_set().layer.placement.dims
    }

    fn wrap(&self, axis: usize) -> Option<Wrap> {
        self.0.site_set().layer.axes[axis].wrap
    }

    fn moves(&self) -> bool {
        self.0.site_set().moves()
    }

    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]) {
        self.0.fill(Samples::Points(points), Outputs { cells: Some(out), ..Outputs::default() });
    }

    fn sort_key(&self, owner: Cell) -> i64 {
        self.0.site_set().id(owner)
    }
}
