//! The public partition.

use std::sync::Arc;

use super::border::{Border, fill_distances};
use super::cell_rect::CellRect;
use super::fill::PartitionBuffers;
use super::stack::LayerStack;
use crate::context::GeneratorId;
use crate::generator::{IndexSet, RoundingRanges};
use crate::plan::Plan;
use crate::regions::blend::Blend;
use crate::regions::lattice::Layer;
use crate::regions::list::{SiteList, SiteTree};
use crate::regions::metric::Metric;
use crate::regions::regions_trait::Regions;
use crate::regions::request::{Block, Outputs, Samples, for_each_list_time};
use crate::regions::site::{NOWHERE, Site, row_of};
use crate::regions::site_set::SiteSet;
use crate::regions::views::{Distance, DistanceKind, Owners, generate_ids};
use crate::regions::voronoi::fill_voronoi;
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
    pub(super) layers: Arc<[Layer]>,
    /// Names the tiles of its border in the tile cache.
    pub(super) id: GeneratorId,
    pub(super) list: Option<SiteList>,
    pub(super) seed: Seed,
    pub(super) size: f64,
    pub(super) reach: f64,
    pub(super) depth: Detail,
    /// The layer whose sites own the regions.
    pub(super) level: u32,
}

/// Passes the number of a layer that is from `low` to `high`. `name` is the argument that gave it.
pub(super) fn check_layer(name: &'static str, layer: u32, low: u32, high: u32) -> Result<usize, Error> {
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

    /// The same partition, with a reach of at most `reach`. It shares this one's tiles.
    #[doc(hidden)]
    pub fn with_shorter_reach(&self, reach: f64) -> Self {
        Self { reach: self.reach.min(reach), ..self.clone() }
    }

    /// The distance to the nearest border of this level, or the reach if that is less.
    ///
    /// The border is made of the edges of the finest layer's Voronoi cells that part two regions.
    /// The distance is continuous, and never changes faster than the point moves.
    ///
    /// The border near the samples is traced once, and kept in the [tile cache](crate::TileCache).
    /// So samples many finest cells apart cost far more than those that are close together.
    ///
    /// A partition of [space](crate::PartitionBuilder::dims) has no traced border, and gives NaN.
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

    /// The sites of `layer` with `x0 <= x < x1` and `y0 <= y < y1`, where `bounds` is
    /// `[x0, y0, x1, y1]`. They are made as they are asked for, row by row from the south-west,
    /// after any listed sites, which are where they are at time `t`.
    ///
    /// # Errors
    /// If `layer` is above 40, or the box is inside out, not finite, or covers over a billion cells.
    pub fn sites(&self, layer: u32, bounds: [f64; 4], t: f64) -> Result<impl Iterator<Item = Site>, Error> {
        self.sites_of_layer(check_layer("layer", layer, 0, Self::MAX_DEPTH)?).sites_in(bounds.into(), t)
    }

    /// The nearest site of the layer above, or `None` for a site of layer 0. A listed site is its own
    /// parent.
    pub fn parent(&self, site: &Site) -> Option<Site> {
        let layer = site.layer as usize;
        let above = self.sites_of_layer(layer.checked_sub(1)?);
        if let Some(row) = row_of(site.cell) {
            // The site may have come from another partition, whose list is longer.
            let is_in_list = self.list.as_ref().is_some_and(|list| (row as usize) < list.len());
            return is_in_list.then(|| above.site(site.cell, site.t));
        }
        if self.is_solid() {
            return Some(above.site(self.solid_parent(site), 0.0));
        }
        let rect = CellRect { corner: [site.cell[0], site.cell[1]], width: 1, height: 1 };
        let cell = self.with_stack(site.t, layer, |stack| {
            PartitionBuffers::with(|buffers| {
                let ancestors = &mut buffers.descent.builder.ancestors;
                ancestors.find_parents(stack, layer, rect, &[0]);
                ancestors.cell(0)
            })
        })?;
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

    /// The finest layer for samples that are `pixel` apart.
    pub(super) fn depth_at(&self, pixel: f64) -> usize {
        let fits = |depth: &u32| self.size / (1_u64 << depth) as f64 <= pixel.abs();
        match self.depth {
            Detail::Fixed(depth) => depth as usize,
            Detail::Auto => (self.level..Self::MAX_DEPTH).find(fits).unwrap_or(Self::MAX_DEPTH) as usize,
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        self.layers[0].placement.dims == 3
    }

    pub(super) fn sites_of_layer(&self, layer: usize) -> SiteSet<'_> {
        SiteSet { layer: &self.layers[layer], list: self.list.as_ref() }
    }

    fn stack<'a>(&'a self, depth: usize, tree: Option<&'a SiteTree>, t: f64) -> LayerStack<'a> {
        LayerStack {
            layers: &self.layers,
            list: self.list.as_ref(),
            tree,
            t,
            level: self.level as usize,
            depth,
        }
    }

    /// Calls `work` with the partition at this time and depth. It gives `None` if listed sites have no
    /// position at that time.
    pub(super) fn with_stack<T>(
        &self,
        t: f64,
        depth: usize,
        work: impl FnOnce(LayerStack<'_>) -> T,
    ) -> Option<T> {
        let tree = match &self.list {
            Some(list) => Some(list.tree_at(t)?),
            None => None,
        };
        Some(work(self.stack(depth, tree.as_deref(), t)))
    }

    /// Fills the outputs for samples that are all at the stack's time.
    fn fill_with(&self, stack: LayerStack<'_>, block: Block<'_>, outputs: &mut Outputs<'_>) {
        if outputs.wants_owners() {
            PartitionBuffers::with(|buffers| buffers.fill_owners(stack, block, outputs));
        }
        if let Some(plane) = &mut outputs.planes.edge {
            let border = Border { stack, generator: self.id, context: outputs.context };
            fill_distances(border, self.reach, block, plane);
        }
    }

    /// Fills the outputs where the finest layer is the level itself, so that the regions are that layer's
    /// Voronoi cells.
    fn fill_as_voronoi(&self, block: Block<'_>, outputs: &mut Outputs<'_>) {
        fill_voronoi(self.site_set(), Metric::Euclidean, block, outputs);
        let Some(plane) = &mut outputs.planes.edge else { return };
        for edge in block.rect().rows_of(plane).flatten() {
            // A NaN fails this test, and so stays as it is.
            if *edge > self.reach {
                *edge = self.reach;
            }
        }
    }
}

impl Regions for Partition {
    fn fill(&self, samples: Samples<'_>, mut outputs: Outputs<'_>) {
        let whole = Block::whole(samples, outputs.stride);
        if whole.len() == 0 {
            return;
        }
        // A partition has no distances to sites.
        for plane in [outputs.planes.f1.take(), outputs.planes.f2.take()].into_iter().flatten() {
            whole.rect().fill(plane, f64::NAN);
        }
        let depth = self.depth_at(whole.pixel());
        if self.is_solid() {
            outputs.planes.edge.take().into_iter().for_each(|plane| whole.rect().fill(plane, f64::NAN));
            return self.fill_solid(whole, depth, &mut outputs);
        }
        // One layer is a Voronoi diagram. The exception is a finer layer of a list. That mixes listed sites
        // with those of a lattice, which the Voronoi code cannot do.
        if depth == self.level as usize && (depth == 0 || self.list.is_none()) {
            self.fill_as_voronoi(whole, &mut outputs);
        } else if let Some(list) = &self.list {
            for_each_list_time(list, whole, &mut outputs, |block, tree, t, outputs| {
                self.fill_with(self.stack(depth, Some(tree), t), block, outputs);
            });
        } else {
            self.fill_with(self.stack(depth, None, 0.0), whole, &mut outputs);
        }
    }

    fn site_set(&self) -> SiteSet<'_> {
        self.sites_of_layer(self.level as usize)
    }

    fn seed(&self) -> Seed {
        self.seed
    }

    fn unsteady(&self, ranges: RoundingRanges<'_>, with_edge: bool) -> IndexSet {
        // The edge and the sites of a list are measured in f64, and all else from the finest layer's fixed point.
        let finest = &self.layers[self.depth_at(ranges.pixel)];
        if with_edge || self.list.is_some() {
            IndexSet::MAX
        } else {
            finest.axes[ranges.axis].unsteady(ranges.ends)
        }
    }

    fn parent_of(&self, site: &Site) -> Option<Site> {
        self.parent(site)
    }
}

generate_ids!(Partition);
