//! The members of regions as typed generators: ids, sites and distances.

use std::sync::Arc;

use super::regions_trait::Regions;
use super::request::{Outputs, Samples};
use super::site::Site;
use crate::Points;
use crate::generator::{Axes, Kernel};

/// Makes a type that implements [`Regions`] a generator of their ids.
macro_rules! generate_ids {
    ($name:ty) => {
        impl $crate::generator::Kernel for $name {
            type Sample = i64;

            fn scattered(&self, points: $crate::Points<'_>, out: &mut [i64]) {
                self.fill(Samples::Points(points), Outputs { ids: Some(out), ..Outputs::default() });
            }

            fn block(&self, axes: $crate::generator::Axes<'_>, out: &mut [i64], stride: usize) {
                self.fill(Samples::Axes(axes), Outputs { ids: Some(out), stride, ..Outputs::default() });
            }
        }
    };
}

pub(crate) use generate_ids;

/// A generator of the [`Site`] that owns each position, or `None` where there is no region.
///
/// It comes from [`Voronoi::owners`](crate::Voronoi::owners) or
/// [`Partition::owners`](crate::Partition::owners).
#[derive(Clone, Debug)]
pub struct Owners {
    regions: Arc<dyn Regions>,
}

impl Owners {
    pub(crate) fn new(regions: &(impl Regions + Clone + 'static)) -> Self {
        Self { regions: Arc::new(regions.clone()) }
    }
}

impl Kernel for Owners {
    type Sample = Option<Site>;

    fn scattered(&self, points: Points<'_>, out: &mut [Option<Site>]) {
        self.regions.fill(Samples::Points(points), Outputs { sites: Some(out), ..Outputs::default() });
    }

    fn block(&self, axes: Axes<'_>, out: &mut [Option<Site>], stride: usize) {
        self.regions.fill(Samples::Axes(axes), Outputs { sites: Some(out), stride, ..Outputs::default() });
    }
}

/// Which distance a [`Distance`] gives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DistanceKind {
    /// To the nearest site.
    F1,
    /// To the second nearest site.
    F2,
    /// To the nearest border.
    Edge,
}

/// A generator of the distance to a site or a border, in world units. NaN where there is no region.
///
/// It comes from [`Voronoi::f1`](crate::Voronoi::f1), [`Voronoi::f2`](crate::Voronoi::f2),
/// [`Voronoi::edge`](crate::Voronoi::edge) or [`Partition::edge`](crate::Partition::edge).
#[derive(Clone, Debug)]
pub struct Distance {
    regions: Arc<dyn Regions>,
    kind: DistanceKind,
}

impl Distance {
    pub(crate) fn new(regions: &(impl Regions + Clone + 'static), kind: DistanceKind) -> Self {
        Self { regions: Arc::new(regions.clone()), kind }
    }

    fn fill(&self, at: Samples<'_>, out: &mut [f64], stride: usize) {
        let mut outputs = Outputs { stride, ..Outputs::default() };
        match self.kind {
            DistanceKind::F1 => outputs.planes.f1 = Some(out),
            DistanceKind::F2 => outputs.planes.f2 = Some(out),
            DistanceKind::Edge => outputs.planes.edge = Some(out),
        }
        self.regions.fill(at, outputs);
    }
}

impl Kernel for Distance {
    type Sample = f64;

    fn scattered(&self, points: Points<'_>, out: &mut [f64]) {
        self.fill(Samples::Points(points), out, 0);
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f64], stride: usize) {
        self.fill(Samples::Axes(axes), out, stride);
    }
}
