//! Regions with fractal borders: the fractal jittered Voronoi partition.

mod climb;
mod owners;
mod window;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::owners::{SCRATCH, Stack, TILE};
use super::canvas::{Canvas, Tile};
use super::kernel::{RegionKernel, RegionPlanes, Samples};
use super::layer::{Layer, Placement};
use super::ruler::{NO_CELL, Readings, Ruler};
use super::site::Site;
use crate::generator::{Axes, Kernel};
use crate::hash::Kind;
use crate::lattice::check_size;
use crate::{Detail, Error, Period, Point, Points, Seed};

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
    size: f64,
    depth: Detail,
    level: u32,
}

/// The settings of a [`Partition`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PartitionBuilder {
    size: f64,
    seed: Seed,
    depth: Detail,
    period: Period,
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

impl PartitionBuilder {
    /// Chooses the world. The default is 0.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// How many times the cells are halved, from 0 to 40: each doubles the detail of the borders.
    /// The default is 8.
    pub fn depth(self, depth: impl Into<Detail>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// Makes the regions repeat. Copies share their id and random number.
    pub fn period(self, period: impl Into<Period>) -> Self {
        Self { period: period.into(), ..self }
    }

    /// The partition.
    ///
    /// # Errors
    /// If a setting is out of range, or the period is not a whole multiple of the size.
    pub fn build(self) -> Result<Partition, Error> {
        let size = check_size(self.size)?;
        if let Detail::Fixed(depth) = self.depth {
            check_layer("depth", depth, 0, Partition::MAX_DEPTH)?;
        }
        let rulers = self.period.wraps(size)?.map(|wrap| Ruler::new(size, wrap));
        let layer = |number| Layer::new(self.seed, Kind::Site, number, rulers, Placement::PLAIN);
        Ok(Partition {
            layers: (0..=Partition::MAX_DEPTH).map(layer).collect(),
            size,
            depth: self.depth,
            level: 0,
        })
    }
}

fn check_layer(name: &'static str, layer: u32, low: u32, high: u32) -> Result<usize, Error> {
    Error::check_range(name, layer.into(), low.into(), high.into()).map(|_| layer as usize)
}

impl Partition {
    /// The greatest depth: near the origin, a border can be magnified a trillion times.
    pub const MAX_DEPTH: u32 = 40;

    /// Starts a partition whose regions are about `size` across.
    pub fn builder(size: f64) -> PartitionBuilder {
        PartitionBuilder { size, seed: Seed::default(), depth: Detail::Fixed(8), period: Period::default() }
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
        let mut site = [None];
        let canvas = Canvas { sites: Some(&mut site), ..Canvas::default() };
        self.draw(Samples::Points(Points::from(&point.into())), canvas);
        site[0]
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
        if cell.contains(&NO_CELL) {
            return Ok(None);
        }
        let early = SCRATCH.with_borrow_mut(|scratch| {
            let layer = self.stack(depth).descend(cell, cell, usize::MAX, scratch)?;
            let cell = scratch.cells[scratch.window.sole_label()? as usize];
            Some(Adaptive {
                site: self.layers[self.level as usize].site(cell, 0.0),
                certain: true,
                depth: layer as u32,
            })
        });
        let fixed = || Self { depth: Detail::Fixed(max_depth), ..self.clone() }.site(point);
        Ok(early.or_else(|| Some(Adaptive { site: fixed()?, certain: false, depth: max_depth })))
    }

    /// The sites of `layer` with `x0 <= x < x1` and `y0 <= y < y1`, where `bounds` is
    /// `[x0, y0, x1, y1]`. They are made as they are asked for, row by row from the south-west.
    ///
    /// # Errors
    /// If `layer` is above 40, or the box is inside out, not finite, or covers over a billion cells.
    pub fn sites(&self, layer: u32, bounds: [f64; 4]) -> Result<impl Iterator<Item = Site>, Error> {
        self.layers[check_layer("layer", layer, 0, Self::MAX_DEPTH)?].sites(bounds, 0.0)
    }

    /// The nearest site of the layer above, or `None` for a site of layer 0.
    pub fn parent(&self, site: &Site) -> Option<Site> {
        let [above, layer] = self.layers.get(site.layer.checked_sub(1)? as usize..)?.first_chunk()?;
        let [x, y, _] = site.cell?;
        SCRATCH.with_borrow_mut(|scratch| {
            let climbers = &mut scratch.workshop.climbers;
            climbers.start_at_sites(layer, [x, y], 1, &[0]);
            climbers.step(above);
            Some(above.site(climbers.cell(0)?, 0.0))
        })
    }

    /// The site of layer 0 that a site descends from.
    pub fn root(&self, site: &Site) -> Site {
        std::iter::successors(Some(*site), |site| self.parent(site)).last().unwrap_or(*site)
    }

    fn depth_at(&self, pixel: f64) -> usize {
        let fits = |depth: &u32| self.size / (1_u64 << depth) as f64 <= pixel.abs();
        match self.depth {
            Detail::Fixed(depth) => depth as usize,
            Detail::Auto => (self.level..Self::MAX_DEPTH).find(fits).unwrap_or(Self::MAX_DEPTH) as usize,
        }
    }

    fn stack(&self, depth: usize) -> Stack<'_> {
        Stack { layers: &self.layers, level: self.level as usize, depth }
    }

    fn draw(&self, at: Samples<'_>, mut canvas: Canvas<'_>) {
        let whole = Tile::whole(at, canvas.stride);
        let stack = self.stack(self.depth_at(whole.pixel()));
        if canvas.wants_owners() {
            SCRATCH.with_borrow_mut(|scratch| {
                whole.pieces(TILE).for_each(|tile| stack.paint(&tile, &mut canvas, scratch))
            });
        }
        let RegionPlanes { f1, f2, edge, .. } = canvas.planes;
        [f1, f2, edge].into_iter().flatten().for_each(|plane| plane.fill(f64::NAN));
    }
}

impl Kernel for Partition {
    type Sample = i64;

    fn scattered(&self, points: Points<'_>, out: &mut [i64]) {
        self.draw(Samples::Points(points), Canvas::of_ids(out, 0));
    }

    fn block(&self, axes: Axes<'_>, out: &mut [i64], stride: usize) {
        self.draw(Samples::Axes(axes), Canvas::of_ids(out, stride));
    }
}

impl RegionKernel for Partition {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>) {
        self.draw(at, Canvas::of_planes(out, at));
    }

    fn each_site(
        &self,
        bounds: [f64; 4],
        _t: f64,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut sites = self.sites(self.level, bounds)?;
        let _ = sites.try_for_each(|site| visit(site, self.parent(&site).map(|parent| parent.id)));
        Ok(())
    }
}
