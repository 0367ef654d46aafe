//! Members of regions, as generators of their own.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::canvas::Canvas;
use super::kernel::Samples;
use super::naming::Naming;
use super::site::Site;
use crate::generator::{Axes, Kernel};
use crate::{Error, Point, Points, Seed};

pub(crate) type SiteVisitor<'a> = dyn FnMut(Site, Option<i64>) -> ControlFlow<()> + 'a;

/// What a generator of regions implements. [`region_generator`] derives the rest.
pub(crate) trait Regions: Debug + Send + Sync {
    /// Fills all that the canvas asks for.
    fn draw(&self, at: Samples<'_>, canvas: Canvas<'_>);

    /// The sites that own regions.
    fn naming(&self) -> Naming<'_>;

    fn seed(&self) -> Seed;

    /// As [`RegionKernel::each_site`](super::RegionKernel::each_site).
    fn visit_sites(&self, bounds: [f64; 4], t: f64, visit: &mut SiteVisitor<'_>) -> Result<(), Error>;

    fn owner(&self, point: Point) -> Option<Site> {
        let mut site = [None];
        self.draw(
            Samples::Points(Points::from(&point)),
            Canvas { sites: Some(&mut site), ..Canvas::default() },
        );
        site[0]
    }
}

/// Makes a type that has [`Regions`] a generator of ids, and gives it to the recipe evaluator.
macro_rules! region_generator {
    ($name:ty) => {
        impl $crate::generator::Kernel for $name {
            type Sample = i64;

            fn scattered(&self, points: $crate::Points<'_>, out: &mut [i64]) {
                self.draw(Samples::Points(points), Canvas { ids: Some(out), ..Canvas::default() });
            }

            fn block(&self, axes: $crate::generator::Axes<'_>, out: &mut [i64], stride: usize) {
                self.draw(Samples::Axes(axes), Canvas { ids: Some(out), stride, ..Canvas::default() });
            }
        }

        impl $crate::regions::RegionKernel for $name {
            fn members(
                &self,
                at: Samples<'_>,
                out: $crate::regions::RegionPlanes<'_>,
                context: &$crate::context::Context,
            ) {
                self.draw(at, Canvas::of_planes(out, at, context));
            }

            fn each_site(&self, bounds: [f64; 4], t: f64, visit: &mut SiteVisitor<'_>) -> Result<(), Error> {
                self.visit_sites(bounds, t, visit)
            }

            fn check_blend_width(&self, width: f64) -> Result<(), Error> {
                $crate::regions::blend::Territory::check_width(&$crate::regions::blend::Sited(self), width)
            }

            fn blend(&self, at: Samples<'_>, width: f64, out: &mut $crate::BlendLayers) {
                out.fill(self, width, at);
            }
        }
    };
}

pub(crate) use region_generator;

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
        self.regions.draw(Samples::Points(points), Canvas { sites: Some(out), ..Canvas::default() });
    }

    fn block(&self, axes: Axes<'_>, out: &mut [Option<Site>], stride: usize) {
        self.regions.draw(Samples::Axes(axes), Canvas { sites: Some(out), stride, ..Canvas::default() });
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Member {
    F1,
    F2,
    Edge,
}

/// A generator of the distance to a site or a border, in world units. NaN where there is no region.
///
/// It comes from [`Voronoi::f1`](crate::Voronoi::f1), [`Voronoi::f2`](crate::Voronoi::f2),
/// [`Voronoi::edge`](crate::Voronoi::edge) or [`Partition::edge`](crate::Partition::edge).
#[derive(Clone, Debug)]
pub struct Distance {
    regions: Arc<dyn Regions>,
    member: Member,
}

impl Distance {
    pub(crate) fn new(regions: &(impl Regions + Clone + 'static), member: Member) -> Self {
        Self { regions: Arc::new(regions.clone()), member }
    }

    fn draw(&self, at: Samples<'_>, out: &mut [f64], stride: usize) {
        let mut canvas = Canvas { stride, ..Canvas::default() };
        match self.member {
            Member::F1 => canvas.planes.f1 = Some(out),
            Member::F2 => canvas.planes.f2 = Some(out),
            Member::Edge => canvas.planes.edge = Some(out),
        }
        self.regions.draw(at, canvas);
    }
}

impl Kernel for Distance {
    type Sample = f64;

    fn scattered(&self, points: Points<'_>, out: &mut [f64]) {
        self.draw(Samples::Points(points), out, 0);
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f64], stride: usize) {
        self.draw(Samples::Axes(axes), out, stride);
    }
}
