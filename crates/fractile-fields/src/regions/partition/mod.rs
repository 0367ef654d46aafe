//! Regions with fractal borders: the fractal jittered Voronoi partition.

mod border;
mod border_index;
mod border_tile;
mod builder;
mod climb;
mod edge;
mod listed;
mod owners;
mod packet;
mod stack;
mod window;

use std::sync::Arc;

use self::border_index::Border;
pub use self::builder::PartitionBuilder;
use self::owners::SCRATCH;
use self::stack::Stack;
use self::window::Area;
use super::blend::Blend;
use super::canvas::{Canvas, cell_of};
use super::kernel::{RegionPlanes, Samples};
use super::layer::Layer;
use super::list::{SiteList, Tree};
use super::metric::Metric;
use super::naming::Naming;
use super::ruler::{NO_CELL, Readings};
use super::site::{NOWHERE, Site, row_of};
use super::tile::Tile;
use super::views::{Distance, Member, Owners, Regions, SiteVisitor, region_generator};
use super::voronoi;
use crate::context::GeneratorId;
use crate::plan::Plan;
use crate::{Detail, Error, Point, Seed};

/// Countries with fractal borders, and provinces that nest exactly inside them.
///
/// Layer `l` is an endless lattice of cells `size / 2^l` wide, with one hashed site anywhere in each
/// cell. A site's parent is the nearest site of the layer above. A point belongs to the site that
/// it reaches by taking its nearest site in layer `depth` and climbing from parent to parent, up to
/// layer 0 or to the [level](Self::level) asked for. The method is Boris the Brave's.
///
/// As a [`Generator`](crate::Generator) it gives the region's id, or [`NO_REGION`](crate::NO_REGION).
/// Borders have a dimension of about 1.225 down to the finest cell, and are straight below it. Of
/// sites equally near, the one in the southmost, then westmost, cell wins.
///
/// A region may have tiny exclaves, and need not contain its own site.
///
/// ```
/// use fractile_fields::{Generator, Grid, Partition};
///
/// let countries = Partition::builder(512.0).seed(7).depth(9).build()?;
/// let mut ids = vec![0; 256 * 256];
/// countries.grid(&Grid::new(256, 256), &mut ids)?;
/// assert_eq!(ids[3], countries.point([3.0, 0.0]));
///
/// let province = countries.level(2)?.site([3.0, 0.0]).unwrap();
/// assert_eq!(countries.root(&province).id, ids[3]);
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Partition {
    /// Every layer that there can be.
    layers: Arc<[Layer]>,
    /// Names the tiles of its border in the tile cache.
    id: GeneratorId,
    list: Option<SiteList>,
    seed: Seed,
    size: f64,
    reach: f64,
    depth: Detail,
    level: u32,
}

/// The answer of [`Partition::adaptive`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adaptive {
    /// The site that owns the point at the greatest depth allowed.
    pub site: Site,
    /// Whether it is known to own the point at every greater depth too.
    pub certain: bool,
    /// The finest layer that had to be looked at.
    pub depth: u32,
}

fn check_layer(name: &'static str, layer: u32, low: u32, high: u32) -> Result<usize, Error> {
    Error::check_range(name, layer.into(), low.into(), high.into()).map(|_| layer as usize)
}

impl Partition {
    /// The greatest depth: near the origin, a border can be magnified a trillion times.
    pub const MAX_DEPTH: u32 = 40;

    /// The width of a cell of layer 0.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// The greatest value of [`Self::edge`].
    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// The same world, divided among the sites of layer `level`. Each region of a level lies wholly
    /// in one region of the level above. Level 0 is the partition as it was built.
    ///
    /// # Errors
    /// If `level` is greater than the depth.
    pub fn level(&self, level: u32) -> Result<Self, Error> {
        check_layer("level", level, 0, self.depth_at(0.0) as u32)?;
        Ok(Self { level, ..self.clone() })
    }

    /// The site that owns a point, or `None` where there is no region.
    pub fn site(&self, point: impl Into<Point>) -> Option<Site> {
        self.owner(point.into())
    }

    /// A generator of [`Self::site`].
    pub fn owners(&self) -> Owners {
        Owners::new(self)
    }

    /// The distance to the nearest border of this level, or the reach if that is less.
    ///
    /// The border is made of the edges of the finest layer's Voronoi cells that part two regions.
    /// The distance is continuous, and never changes faster than the point moves.
    ///
    /// The border near the samples is traced once, and kept in the [tile cache](crate::TileCache).
    /// So samples many finest cells apart cost far more than those that are close together.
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

    /// The owner of a point at depth `max_depth`, whatever depth the partition was built with.
    ///
    /// It works from coarse to fine, and stops at the first layer in which all the sites that the
    /// point could descend from are in one region. `None` where there is no region.
    ///
    /// # Errors
    /// If `max_depth` is less than the level or greater than 40.
    pub fn adaptive(&self, point: impl Into<Point>, max_depth: u32) -> Result<Option<Adaptive>, Error> {
        let (point, depth) =
            (point.into(), check_layer("max_depth", max_depth, self.level, Self::MAX_DEPTH)?);
        let mut readings = Readings::default();
        let cell = [(0, point.x), (1, point.y)].map(|(axis, position)| {
            self.layers[depth].rulers[axis].read_all(&[position], &mut readings);
            readings.cells[0]
        });
        let settle = |stack: Stack<'_>| {
            SCRATCH.with_borrow_mut(|scratch| {
                let layer = stack.descend(cell, cell, usize::MAX, scratch)?;
                let cell = cell_of(scratch.window.sole_label()?, &scratch.cells);
                let site = stack.naming(stack.level).site(cell, point.t);
                Some(Adaptive { site, certain: true, depth: layer as u32 })
            })
        };
        let early = self.at_time(point.t, depth, |stack| {
            if cell.contains(&NO_CELL) || depth < stack.first_layer() { None } else { settle(stack) }
        });
        let fixed = || Self { depth: Detail::Fixed(max_depth), ..self.clone() }.site(point);
        Ok(early.or_else(|| Some(Adaptive { site: fixed()?, certain: false, depth: max_depth })))
    }

    /// The sites of `layer` with `x0 <= x < x1` and `y0 <= y < y1`, where `bounds` is
    /// `[x0, y0, x1, y1]`. They are made as they are asked for, row by row from the south-west,
    /// after any listed sites, which are where they are at time `t`.
    ///
    /// # Errors
    /// If `layer` is above 40, or the box is inside out, not finite, or covers over a billion cells.
    pub fn sites(&self, layer: u32, bounds: [f64; 4], t: f64) -> Result<impl Iterator<Item = Site>, Error> {
        self.naming_in(check_layer("layer", layer, 0, Self::MAX_DEPTH)?).sites(bounds, t)
    }

    /// The nearest site of the layer above, or `None` for a site of layer 0. A listed site is its own
    /// parent.
    pub fn parent(&self, site: &Site) -> Option<Site> {
        let (layer, mut cell) = (site.layer as usize, site.cell);
        let above = self.naming_in(layer.checked_sub(1)?);
        match row_of(cell) {
            Some(row) => self.list.as_ref().filter(|list| (row as usize) < list.len()).map(|_| ())?,
            None => self.at_time(site.t, layer, |stack| {
                SCRATCH.with_borrow_mut(|scratch| {
                    let (area, party) = (
                        Area { corner: [cell[0], cell[1]], width: 1, height: 1 },
                        &mut scratch.workshop.party,
                    );
                    stack.find_parents(layer, area, &[0], party);
                    cell = party.cell(0);
                    Some(())
                })
            })?,
        }
        (cell != NOWHERE).then(|| above.site(cell, site.t))
    }

    /// The site of layer 0 that a site descends from.
    pub fn root(&self, site: &Site) -> Site {
        std::iter::successors(Some(*site), |site| self.parent(site)).last().unwrap_or(*site)
    }

    /// What its shader is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> Plan {
        Layer::plan(&self.layers[..=self.depth_at(0.0)], self.depth == Detail::Auto)
    }

    fn depth_at(&self, pixel: f64) -> usize {
        let fits = |depth: &u32| self.size / (1_u64 << depth) as f64 <= pixel.abs();
        match self.depth {
            Detail::Fixed(depth) => depth as usize,
            Detail::Auto => (self.level..Self::MAX_DEPTH).find(fits).unwrap_or(Self::MAX_DEPTH) as usize,
        }
    }

    fn naming_in(&self, layer: usize) -> Naming<'_> {
        Naming { layer: &self.layers[layer], list: self.list.as_ref() }
    }

    fn stack<'a>(&'a self, depth: usize, tree: Option<&'a Tree>, t: f64) -> Stack<'a> {
        Stack { layers: &self.layers, list: self.list.as_ref(), tree, t, level: self.level as usize, depth }
    }

    /// Calls `work` unless listed sites are nowhere at time `t`.
    fn at_time<T>(&self, t: f64, depth: usize, work: impl FnOnce(Stack<'_>) -> Option<T>) -> Option<T> {
        match &self.list {
            Some(list) => work(self.stack(depth, Some(&*list.tree(t)?), t)),
            None => work(self.stack(depth, None, t)),
        }
    }

    fn draw_stack(&self, stack: Stack<'_>, tile: Tile<'_>, canvas: &mut Canvas<'_>) {
        if canvas.wants_owners() {
            SCRATCH.with_borrow_mut(|scratch| stack.paint(tile, canvas, scratch));
        }
        if let Some(plane) = &mut canvas.planes.edge {
            let border = Border { stack, generator: self.id, context: canvas.context };
            edge::measure(border, self.reach, tile, plane);
        }
    }
}

impl Regions for Partition {
    fn draw(&self, at: Samples<'_>, mut canvas: Canvas<'_>) {
        let whole = Tile::whole(at, canvas.stride);
        if whole.len() == 0 {
            return;
        }
        let RegionPlanes { f1, f2, .. } = &mut canvas.planes;
        [f1.take(), f2.take()].into_iter().flatten().for_each(|plane| whole.frame().fill(plane, f64::NAN));
        let depth = self.depth_at(whole.pixel());
        if depth == self.level as usize && (depth == 0 || self.list.is_none()) {
            // With no layer to climb from, the regions are one layer's Voronoi cells.
            voronoi::draw(self.naming(), Metric::Euclidean, whole, &mut canvas);
            let rows = canvas.planes.edge.into_iter().flat_map(|plane| whole.frame().rows_of(plane));
            rows.flatten().filter(|edge| **edge > self.reach).for_each(|edge| *edge = self.reach);
        } else if let Some(list) = &self.list {
            list.for_each_moment(whole, &mut canvas, |tile, tree, t, canvas| {
                self.draw_stack(self.stack(depth, Some(tree), t), tile, canvas);
            });
        } else {
            self.draw_stack(self.stack(depth, None, 0.0), whole, &mut canvas);
        }
    }

    fn naming(&self) -> Naming<'_> {
        self.naming_in(self.level as usize)
    }

    fn seed(&self) -> Seed {
        self.seed
    }

    fn visit_sites(&self, bounds: [f64; 4], t: f64, visit: &mut SiteVisitor<'_>) -> Result<(), Error> {
        let mut sites = self.naming().sites(bounds, t)?;
        let _ = sites.try_for_each(|site| visit(site, self.parent(&site).map(|parent| parent.id)));
        Ok(())
    }
}

region_generator!(Partition);
