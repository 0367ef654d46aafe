//! Voronoi cells and Worley distances, on the endless lattice or over a list of sites.

mod bisector;
mod builder;
mod contenders;
mod grid;
mod listed;
mod patches;
mod points;

use std::cell::RefCell;
use std::sync::Arc;

pub use self::builder::VoronoiBuilder;
use super::blend::Blend;
use super::canvas::{Canvas, Label, Palette};
use super::kernel::Samples;
use super::layer::Layer;
use super::list::SiteList;
use super::metric::Metric;
use super::naming::Naming;
use super::site::{Cell, Site};
use super::tile::Tile;
use super::views::{Distance, Member, Owners, Regions, SiteVisitor, region_generator};
use crate::generator::{Axes, Kernel};
use crate::plan::Plan;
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
    layer: Layer,
    list: Option<SiteList>,
    metric: Metric,
    seed: Seed,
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
        Distance::new(self, Member::F1)
    }

    /// [`Self::f1`] rounded to f32, which takes less time on the lattice. A list has none.
    #[doc(hidden)]
    pub fn f1_singles(&self) -> Option<Arc<dyn Kernel<Sample = f32>>> {
        self.list.is_none().then(|| Arc::new(F1Singles(self.clone())) as _)
    }

    /// The distance to the second nearest site. Infinite if a list has only one.
    pub fn f2(&self) -> Distance {
        Distance::new(self, Member::F2)
    }

    /// The distance to the border of the cell. It is exact for [`Metric::Euclidean`]; for the others
    /// it is `(f2 - f1) / 2`, a lower bound. Infinite if a list has only one site.
    pub fn edge(&self) -> Distance {
        Distance::new(self, Member::Edge)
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
        self.naming().sites(bounds, t)
    }
}

impl Regions for Voronoi {
    fn draw(&self, at: Samples<'_>, mut canvas: Canvas<'_>) {
        draw(self.naming(), self.metric, Tile::whole(at, canvas.stride), &mut canvas);
    }

    fn naming(&self) -> Naming<'_> {
        Naming { layer: &self.layer, list: self.list.as_ref() }
    }

    fn seed(&self) -> Seed {
        self.seed
    }

    fn visit_sites(&self, bounds: [f64; 4], t: f64, visit: &mut SiteVisitor<'_>) -> Result<(), Error> {
        let _ = self.sites(bounds, t)?.try_for_each(|site| visit(site, None));
        Ok(())
    }
}

region_generator!(Voronoi);

struct F1Singles(Voronoi);

impl Kernel for F1Singles {
    type Sample = f32;

    fn scattered(&self, points: Points<'_>, out: &mut [f32]) {
        self.0.draw(Samples::Points(points), Canvas { f1_singles: Some(out), ..Canvas::default() });
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f32], stride: usize) {
        self.0.draw(Samples::Axes(axes), Canvas { f1_singles: Some(out), stride, ..Canvas::default() });
    }
}

/// One request: the sites, and what must be found out about each sample.
#[derive(Clone, Copy, Debug)]
struct Diagram<'a> {
    naming: Naming<'a>,
    metric: Metric,
    owners: bool,
    second: bool,
    /// Whether the edge is wanted, and is the Euclidean one.
    bisectors: bool,
}

#[derive(Debug, Default)]
struct Scratch {
    cells: Vec<Cell>,
    labels: Vec<Label>,
    palette: Palette,
    grid: grid::Scratch,
    listed: listed::Scratch,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Fills the canvas with the Voronoi diagram of a list, or else of a layer's lattice.
pub(super) fn draw(naming: Naming<'_>, metric: Metric, tile: Tile<'_>, canvas: &mut Canvas<'_>) {
    let (edge, straight) = (canvas.planes.edge.is_some(), metric == Metric::Euclidean);
    let (second, bisectors) = (canvas.planes.f2.is_some() || (edge && !straight), edge && straight);
    let diagram = Diagram { naming, metric, owners: canvas.wants_owners(), second, bisectors };
    if tile.len() == 0 {
        return;
    }
    SCRATCH.with_borrow_mut(|scratch| match (naming.list, tile.at) {
        (Some(list), _) => list.for_each_moment(tile, canvas, |tile, tree, t, canvas| {
            diagram.draw_listed(tree, t, tile, canvas, scratch);
        }),
        (None, Samples::Axes(_)) => diagram.draw_grid(tile, canvas, scratch),
        (None, Samples::Points(_)) => diagram.draw_points(tile, canvas, scratch),
    });
}
