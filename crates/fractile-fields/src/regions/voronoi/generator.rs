//! The public Voronoi diagram.

use std::sync::Arc;

use super::fill::fill_voronoi;
use crate::generator::{Axes, IndexSet, Kernel, RoundingRanges};
use crate::plan::Plan;
use crate::regions::blend::Blend;
use crate::regions::lattice::Layer;
use crate::regions::list::SiteList;
use crate::regions::metric::Metric;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{Block, Outputs, Samples};
use crate::regions::site::Site;
use crate::regions::site_set::SiteSet;
use crate::regions::views::{Distance, DistanceKind, Owners, generate_ids};
use crate::{Error, Point, Points, Seed};

/// Cells with straight borders: each point belongs to its nearest site.
///
/// The sites are a list, or one in each cell of an endless lattice, at
/// `middle + jitter * (random - 1/2) * size` along each axis. As a [`Generator`](crate::Generator) it
/// gives the region's id, or [`NO_REGION`](crate::NO_REGION); [`f1`](Self::f1) and [`f2`](Self::f2)
/// give Worley's cellular textures.
///
/// The search is exact at any jitter and in every metric. Of lattice sites equally near, the one in
/// the lowest, then southmost, then westmost cell wins; of listed sites, the first. On the lattice,
/// distances are resolved to about 1e-7 of the size at any position, and sites are more evenly
/// spread than truly random ones.
///
/// ```
/// use fractile_fields::{Generator, Grid, Metric, Voronoi};
///
/// let crystals = Voronoi::builder(32.0).seed(7).metric(Metric::Manhattan).build()?;
/// let mut shade = vec![0.0; 64 * 64];
/// crystals.f1().grid(&Grid::new(64, 64), &mut shade)?;
///
/// let site = crystals.site([0.0, 0.0]).unwrap();
/// assert!((shade[0] - (site.x.abs() + site.y.abs())).abs() < 1e-4);
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Voronoi {
    pub(super) layer: Layer,
    /// If there is a list, it replaces the sites of the layer, which then only gives random numbers.
    pub(super) list: Option<SiteList>,
    pub(super) metric: Metric,
    pub(super) seed: Seed,
}

impl Voronoi {
    /// What its shader is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> Plan {
        Layer::plan(std::slice::from_ref(&self.layer), false)
    }

    /// The nearest site to a point, or `None` where there is no region.
    pub fn site(&self, point: impl Into<Point>) -> Option<Site> {
        self.owner(point.into())
    }

    /// A generator of [`Self::site`].
    pub fn owners(&self) -> Owners {
        Owners::new(self)
    }

    /// The distance to the nearest site. On the lattice it is typically 0.4 of the size, and never
    /// more than the distance between opposite corners of a cell.
    pub fn f1(&self) -> Distance {
        Distance::new(self, DistanceKind::F1)
    }

    /// [`Self::f1`] rounded to f32, which takes less time on the lattice. It is `None` for a list.
    #[doc(hidden)]
    pub fn f1_singles(&self) -> Option<Arc<dyn Kernel<Sample = f32>>> {
        let singles = Singles {
            voronoi: self.clone(),
            outputs: |out| Outputs { f1_singles: Some(out), ..Outputs::default() },
        };
        self.list.is_none().then(|| Arc::new(singles) as _)
    }

    /// Each region's random number, rounded to f32.
    #[doc(hidden)]
    pub fn random_singles(&self) -> Arc<dyn Kernel<Sample = f32>> {
        Arc::new(Singles {
            voronoi: self.clone(),
            outputs: |out| Outputs { random_singles: Some(out), ..Outputs::default() },
        })
    }

    /// The distance to the second nearest site. Infinite if a list has only one.
    pub fn f2(&self) -> Distance {
        Distance::new(self, DistanceKind::F2)
    }

    /// The distance to the border of the cell. It is exact for [`Metric::Euclidean`]; for the others
    /// it is `(f2 - f1) / 2`, a lower bound. Infinite if a list has only one site.
    pub fn edge(&self) -> Distance {
        Distance::new(self, DistanceKind::Edge)
    }

    /// Smooth weights for the regions within `width` of each point.
    ///
    /// # Errors
    /// If `width` is not positive, or is greater than the period.
    pub fn blended(&self, width: f64) -> Result<Blend, Error> {
        Blend::new(self, width)
    }

    /// The sites with `x0 <= x < x1` and `y0 <= y < y1` at time `t`, where `bounds` is
    /// `[x0, y0, x1, y1]`. In three dimensions, those of the cells just above z = 0.
    ///
    /// # Errors
    /// If the box is inside out, not finite, or covers over a billion cells.
    pub fn sites(&self, bounds: [f64; 4], t: f64) -> Result<impl Iterator<Item = Site>, Error> {
        self.site_set().sites_in(bounds.into(), t)
    }
}

impl Regions for Voronoi {
    fn fill(&self, samples: Samples<'_>, mut outputs: Outputs<'_>) {
        fill_voronoi(self.site_set(), self.metric, Block::whole(samples, outputs.stride), &mut outputs);
    }

    fn site_set(&self) -> SiteSet<'_> {
        SiteSet { layer: &self.layer, list: self.list.as_ref() }
    }

    fn seed(&self) -> Seed {
        self.seed
    }

    fn unsteady(&self, ranges: RoundingRanges<'_>, _: bool) -> IndexSet {
        if self.list.is_some() { IndexSet::MAX } else { self.layer.axes[ranges.axis].unsteady(ranges.ends) }
    }
}

generate_ids!(Voronoi);

/// A generator of one member as f32.
struct Singles {
    voronoi: Voronoi,
    /// Asks for that member in a buffer.
    outputs: fn(&mut [f32]) -> Outputs<'_>,
}

impl Kernel for Singles {
    type Sample = f32;

    fn scattered(&self, points: Points<'_>, out: &mut [f32]) {
        self.voronoi.fill(Samples::Points(points), (self.outputs)(out));
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f32], stride: usize) {
        /// The singles in a cache line.
        const LINE: usize = 16;
        // Patches that share cache lines take half as long again, and a caller's buffer seldom starts on one. So in a
        // wide grid, the columns before the first whole line are done apart.
        let is_wide = axes.x.len() >= 16 * LINE && stride.is_multiple_of(LINE);
        let ragged = if is_wide { out.as_ptr().align_offset(LINE * size_of::<f32>()) % LINE } else { 0 };
        for columns in [0..ragged, ragged..axes.x.len()].into_iter().filter(|columns| !columns.is_empty()) {
            let outputs = Outputs { stride, ..(self.outputs)(&mut out[columns.start..]) };
            self.voronoi.fill(Samples::Axes(Axes { x: &axes.x[columns], ..axes }), outputs);
        }
    }
}
