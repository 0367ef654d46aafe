//! Listing the sites of regions: those in a box, those that a field keeps, and the nearest to a point.

use std::ops::ControlFlow;

use fractile_fields::engine::SiteBox;
use fractile_fields::{NO_REGION, Points, Site};

use super::Field;
use crate::functions::PlacedSites;
use crate::graph::{Builder, Graph};
use crate::{Error, FieldKind, limits};

/// Sites are tested and handed on in batches. The first is small, in case a few are enough.
const FIRST_BATCH: usize = 1 << 8;
const LARGEST_BATCH: usize = 1 << 15;

/// Which sites [`Field::find_sites`] gives. It needs `bounds`, `near` or both.
///
/// ```
/// use fractile::{Recipe, SiteSearch};
///
/// let world = Recipe::new("height = 90 * perlin(900)\nvillages = poisson(200)")?;
/// let mut search = SiteSearch::default();
/// search.keep = Some(world.field("height > 20")?);
/// search.near = Some([0.0, 0.0, 0.0]);
/// let nearest = world.field("villages")?.find_sites(&search)?;
///
/// let mut height = [0.0];
/// world.field("height")?.batch(nearest.points(), &mut height)?;
/// assert!(height[0] > 20.0);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SiteSearch {
    /// Only sites with `x0 <= x < x1` and `y0 <= y < y1`, as `[x0, y0, x1, y1]`.
    pub bounds: Option<[f64; 4]>,
    /// With `bounds`, only sites in space with `z0 <= z < z1`. The default is from 0 to one cell or spacing above.
    /// Sites on a plane ignore it.
    pub heights: Option<[f64; 2]>,
    /// Only sites where this number is not 0, or where these regions have one.
    pub keep: Option<Field>,
    /// Gives the nearest sites to this x, y and z, the nearest first. Without `bounds`, the search ends at
    /// [`limits::SEARCH_RADIUS`], so it may find fewer than `count`.
    pub near: Option<[f64; 3]>,
    /// The most sites to give. The default is 1 with `near`, and otherwise all.
    pub count: Option<usize>,
    /// The value of t.
    pub time: f64,
    /// The value of `pixel`, for `keep` and for [`FoundSites::points`].
    pub pixel: f64,
}

/// Sites as columns of one length. Positions are the world's, also for regions that `.at` has shifted or scaled.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FoundSites {
    /// The id of each site's region.
    pub id: Vec<i64>,
    /// East.
    pub x: Vec<f64>,
    /// North.
    pub y: Vec<f64>,
    /// Up, which is 0 for sites on a plane.
    pub z: Vec<f64>,
    /// The region's `.random`.
    pub random: Vec<f64>,
    /// The id of a partition's site in the layer above, or [`NO_REGION`] where there is no such layer.
    pub parent: Vec<i64>,
    /// Whether the sites fill space.
    pub is_3d: bool,
    time: f64,
    pixel: f64,
}

impl FoundSites {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.id.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }

    /// Their positions, with the search's time and pixel, for reading other fields at them.
    pub fn points(&self) -> Points<'_> {
        Points::new(&self.x, &self.y).z(&self.z).time(self.time).pixel(self.pixel)
    }

    fn push(&mut self, site: &Found) {
        self.id.push(site.id);
        self.x.push(site.position[0]);
        self.y.push(site.position[1]);
        self.z.push(site.position[2]);
        self.random.push(site.random);
        self.parent.push(site.parent);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) id: i64,
    pub(super) position: [f64; 3],
    random: f64,
    parent: i64,
}

/// Takes a batch of sites, and says whether to go on.
pub(super) type Take<'t> = dyn FnMut(&[Found]) -> ControlFlow<()> + 't;

impl Field {
    /// Visits each site with `x0 <= x < x1` and `y0 <= y < y1` at time `t`, with the id of its parent
    /// in the layer above. `.where` removes no site, since a region may keep land away from its own.
    ///
    /// # Errors
    /// If the field is not regions with sites, has been turned or warped by `.at`, or `bounds`, which is
    /// `[x0, y0, x1, y1]`, is no box or holds absurdly many.
    pub fn sites(
        &self,
        bounds: [f64; 4],
        t: f64,
        mut visit: impl FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.placed_sites(t)?.for_each(bounds.into(), &self.context, &mut visit)?;
        self.check_finished()
    }

    /// The sites of these regions that `search` asks for.
    ///
    /// # Errors
    /// As [`sites`](Self::sites), or if the search is not complete, `keep` is a colour, or more than
    /// [`limits::SITES`] are found.
    pub fn find_sites(&self, search: &SiteSearch) -> Result<FoundSites, Error> {
        let mut all = self.no_sites(search)?;
        self.search(search, &mut |batch| {
            batch.iter().for_each(|site| all.push(site));
            if all.len() > limits::SITES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if all.len() > limits::SITES {
            return Err(Error::Invalid(format!(
                "the box is past the limit of {} sites; ask in parts",
                limits::SITES
            )));
        }
        Ok(all)
    }

    /// As [`find_sites`](Self::find_sites), but in batches and so with no limit, for the jobs. If the search
    /// succeeds there is at least one batch, which may be empty.
    #[doc(hidden)]
    pub fn stream_sites(
        &self,
        search: &SiteSearch,
        visit: &mut dyn FnMut(&FoundSites) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let none = self.no_sites(search)?;
        self.search(search, &mut |batch| {
            let mut sites = none.clone();
            batch.iter().for_each(|site| sites.push(site));
            visit(&sites)
        })
    }

    fn no_sites(&self, search: &SiteSearch) -> Result<FoundSites, Error> {
        let is_3d = self.placed_sites(search.time)?.is_3d();
        Ok(FoundSites { is_3d, time: search.time, pixel: search.pixel, ..FoundSites::default() })
    }

    fn placed_sites(&self, time: f64) -> Result<PlacedSites<'_>, Error> {
        if self.planet.is_some() && self.kind == FieldKind::Regions {
            return Err(Error::Invalid(format!(
                "the sites of `{self}` are not listed on a planet; each of its polygons has its site's longitude and latitude"
            )));
        }
        self.regions()?.placed_sites(&Builder::new(Graph::clone(&self.graph)), time).ok_or_else(|| {
            Error::Invalid(format!(
                "`{self}` has no sites to list: it is made of classes, or `.at` has done more than shift and scale it"
            ))
        })
    }

    fn search(&self, search: &SiteSearch, take: &mut Take<'_>) -> Result<(), Error> {
        let sites = self.placed_sites(search.time)?;
        let area = search.bounds.map(|bounds| SiteBox { bounds, heights: search.heights });
        if area.is_none() && (search.near.is_none() || search.heights.is_some()) {
            return Err(Error::Invalid(
                "a search for sites needs bounds, or a point to be near and no heights".to_owned(),
            ));
        }
        area.as_ref().map(SiteBox::check).transpose()?;
        let list = |area: SiteBox, take: &mut Take<'_>| self.list_kept(&sites, area, search, take);
        if let Some(near) = search.near {
            let nearest = super::nearest_sites::find(&sites, near, search.count.unwrap_or(1), area, &list)?;
            let _ = take(&nearest);
            return Ok(());
        }
        let mut left = search.count.unwrap_or(usize::MAX);
        list(area.expect("a search with no point has bounds"), &mut |batch| {
            let batch = &batch[..batch.len().min(left)];
            left -= batch.len();
            take(batch)?;
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// Hands on the sites of a box that the search keeps, in at least one batch.
    fn list_kept(
        &self,
        sites: &PlacedSites<'_>,
        area: SiteBox,
        search: &SiteSearch,
        take: &mut Take<'_>,
    ) -> Result<(), Error> {
        let mut keep = search.keep.clone();
        // Whatever stops this search must also stop its test, which may be most of the work.
        if self.context.is_interruptible() {
            let context = self.context.clone();
            keep = keep.map(|keep| keep.interruptible(move || context.should_stop()));
        }
        let mut hand_on = |batch: &mut Vec<Found>| {
            self.check_not_interrupted()?;
            if let Some(keep) = &keep {
                keep.retain_sites(batch, search)?;
            }
            let flow = take(batch);
            batch.clear();
            Ok(flow)
        };
        let (mut batch, mut size) = (Vec::new(), FIRST_BATCH);
        let mut outcome: Result<_, Error> = Ok(ControlFlow::Continue(()));
        sites.for_each(area, &self.context, &mut |site, parent| {
            let Site { id, x, y, z, random, .. } = site;
            batch.push(Found { id, position: [x, y, z], random, parent: parent.unwrap_or(NO_REGION) });
            if batch.len() == size {
                size = LARGEST_BATCH.min(2 * size);
                outcome = hand_on(&mut batch);
            }
            *outcome.as_ref().unwrap_or(&ControlFlow::Break(()))
        })?;
        if outcome?.is_continue() { hand_on(&mut batch).map(drop) } else { Ok(()) }
    }

    /// Drops the sites where this number is 0, or where these regions have none.
    fn retain_sites(&self, sites: &mut Vec<Found>, search: &SiteSearch) -> Result<(), Error> {
        let dropped = match self.kind {
            FieldKind::Colour => {
                return Err(Error::Invalid(format!("`{self}` is not a number, so it can keep no sites")));
            }
            FieldKind::Regions => NO_REGION as f64,
            _ => 0.0,
        };
        let mut columns = FoundSites { time: search.time, pixel: search.pixel, ..FoundSites::default() };
        sites.iter().for_each(|site| columns.push(site));
        let mut values = vec![0.0; sites.len()];
        self.batch(columns.points(), &mut values)?;
        let mut values = values.into_iter();
        sites.retain(|_| values.next() != Some(dropped));
        Ok(())
    }
}
