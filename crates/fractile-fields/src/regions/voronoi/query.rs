//! What one request wants to know about each of its samples.

use crate::regions::label::Label;
use crate::regions::lattice::{Layer, Search};
use crate::regions::metric::Metric;
use crate::regions::request::{MemberBuffers, Outputs};
use crate::regions::site::Cell;
use crate::regions::site_set::SiteSet;

/// The sites of a diagram, and what must be found out about each sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct VoronoiQuery<'a> {
    pub(super) sites: SiteSet<'a>,
    pub(super) metric: Metric,
    /// Whether it matters which site is the nearest, and not only how far away it is.
    pub(super) wants_owners: bool,
    /// Whether the distance to the second nearest site is needed. It gives `f2`, and the edge in metrics
    /// that are not Euclidean.
    pub(super) wants_second: bool,
    /// Whether the Euclidean edge is wanted, which is the distance to the nearest bisector.
    pub(super) wants_bisectors: bool,
}

impl<'a> VoronoiQuery<'a> {
    pub(super) fn new(sites: SiteSet<'a>, metric: Metric, outputs: &Outputs<'_>) -> Self {
        let wants_edge = outputs.planes.edge.is_some();
        let is_euclidean = metric == Metric::Euclidean;
        Self {
            sites,
            metric,
            wants_owners: outputs.wants_owners(),
            wants_second: outputs.planes.f2.is_some() || (wants_edge && !is_euclidean),
            wants_bisectors: wants_edge && is_euclidean,
        }
    }

    #[inline(always)]
    pub(super) fn layer(&self) -> &'a Layer {
        self.sites.layer
    }

    /// Whether any site but the nearest matters.
    #[inline(always)]
    pub(super) fn looks_past_nearest(&self) -> bool {
        self.wants_second || self.wants_bisectors
    }

    /// The search of the lattice that answers it.
    #[inline(always)]
    pub(super) fn search(&self) -> Search {
        Search { placement: self.layer().placement, metric: self.metric, wants_second: self.wants_second }
    }
}

/// Where every path keeps the owners of a block until their members are written.
#[derive(Debug, Default)]
pub(super) struct OwnerBuffers {
    /// The label of each sample.
    pub(super) labels: Vec<Label>,
    /// The site that each label names.
    pub(super) cells: Vec<Cell>,
    pub(super) members: MemberBuffers,
}
