//! The public list of sites: its checks, its motion, and the trees that index it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fearless_simd::prelude::*;

use super::tree::SiteTree;
use crate::hash::{Key, Kind, unit};
use crate::math::sin_cos;
use crate::plan::ListPlan;
use crate::regions::plane::{bounds_of, check_bounds, xy};
use crate::simd::scalar;
use crate::{Error, Seed};

/// Coordinates, speeds and times stay below this, so that their products and squares are finite.
const LARGEST: f64 = 1e100;

/// No coordinate but 0 is nearer to 0 than this, so the square of a distance never rounds to 0.
const SMALLEST: f64 = 1e-100;

/// A list that moves keeps the trees of this many of the latest times.
const KEPT_TREES: usize = 3;

/// Positions to use as sites, in place of a lattice. Clones are cheap, and share a spatial index.
///
/// A site's id is its row, from 0. Of several sites in one place the first owns the region.
///
/// ```
/// use fractile_fields::{Generator, SiteList, Voronoi};
///
/// let towns = SiteList::new([[0.0, 0.0], [2.0, 0.0]])?;
/// let nearest = Voronoi::of_sites(towns).build()?;
/// assert_eq!(nearest.point([1.5, 3.0]), 1);
/// assert_eq!(nearest.edge().point([1.5, 3.0]), 0.5);
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone)]
pub struct SiteList(Arc<Shared>);

/// What the clones of a list share.
struct Shared {
    /// Where the sites are at time 0.
    positions: Arc<[[f64; 2]]>,
    /// This is empty if nothing moves.
    velocities: Vec<[f64; 2]>,
    bounds: [f64; 4],
    /// The one that was used last comes first.
    trees: Mutex<VecDeque<KeptTree>>,
}

/// The tree for one time. Threads that want the same one wait for the first of them to build it.
#[derive(Clone)]
struct KeptTree {
    time_bits: u64,
    tree: Arc<OnceLock<Arc<SiteTree>>>,
}

impl SiteList {
    /// The most sites that a list can hold, 2^24.
    pub const MAX_LEN: usize = 1 << 24;

    /// Sites that stand still.
    ///
    /// # Errors
    /// If there are none or too many, or a coordinate is neither 0 nor from 1e-100 to 1e100 in size.
    pub fn new(positions: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, Error> {
        let positions = positions.into_iter().take(Self::MAX_LEN + 1);
        // Adding 0 turns -0 into 0, so that equal positions have equal bits.
        let positions: Arc<[[f64; 2]]> = positions.map(|position| position.map(|part| part + 0.0)).collect();
        check_count("sites", positions.len())?;
        let usable = |part: &f64| *part == 0.0 || (SMALLEST..=LARGEST).contains(&part.abs());
        if let Some(row) = positions.iter().position(|position| !position.iter().all(usable)) {
            let rule = "must have coordinates that are 0 or from 1e-100 to 1e100 in size";
            return Err(Error::argument(
                "sites",
                format!("{rule}, but site {row} is at {:?}", positions[row]),
            ));
        }
        let bounds = bounds_of(positions.iter().copied());
        Ok(Self::from_parts(positions, Vec::new(), bounds))
    }

    /// What a shader that searches these sites is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> ListPlan {
        let Shared { positions, velocities, bounds, .. } = &*self.0;
        ListPlan { positions: positions.clone(), velocities: velocities.clone(), bounds: *bounds }
    }

    /// The same sites, each moving at its own velocity from time 0 and bouncing off the walls of
    /// `bounds`, which is `[x0, y0, x1, y1]`. Any time is computed directly, as a triangle wave.
    ///
    /// # Errors
    /// If there is not one finite velocity for each site, or a site starts outside the box.
    pub fn moving(
        &self,
        velocities: impl IntoIterator<Item = [f64; 2]>,
        bounds: [f64; 4],
    ) -> Result<Self, Error> {
        let [x0, y0, x1, y1] = check_walls(bounds)?;
        let mut velocities: Vec<[f64; 2]> = velocities.into_iter().take(self.len() + 1).collect();
        if velocities.len() != self.len() {
            return Err(Error::argument(
                "sites",
                format!("must have one velocity each, {} in all", self.len()),
            ));
        }
        for (row, (&[x, y], velocity)) in self.0.positions.iter().zip(&velocities).enumerate() {
            if !velocity.iter().all(|part| part.abs() <= LARGEST) {
                let problem = format!("must have speeds of at most 1e100, but site {row} has {velocity:?}");
                return Err(Error::argument("sites", problem));
            }
            if !((x0..=x1).contains(&x) && (y0..=y1).contains(&y)) {
                return Err(Error::argument(
                    "bounds",
                    format!("must hold every site, but site {row} is at ({x}, {y})"),
                ));
            }
        }
        if velocities.iter().all(|&velocity| velocity == [0.0; 2]) {
            velocities = Vec::new();
        }
        Ok(Self::from_parts(self.0.positions.clone(), velocities, bounds))
    }

    /// `count` sites at random in `bounds`, each moving at `speed` in a direction of its own. A
    /// greater count adds sites, and keeps those of a lesser one.
    ///
    /// # Errors
    /// If the count or speed is out of range, or the box is inside out or not finite.
    pub fn scatter(count: usize, bounds: [f64; 4], speed: f64, seed: impl Into<Seed>) -> Result<Self, Error> {
        check_count("count", count)?;
        let [x0, y0, x1, y1] = check_walls(bounds)?;
        Error::check_range("speed", speed, 0.0, LARGEST)?;
        let key = Key::new(seed.into(), Kind::Scatter, 0);
        let random = |row: usize, part: i64| unit(key.cell([row as i64, part]));
        let place = |row| [x0 + (x1 - x0) * random(row, 0), y0 + (y1 - y0) * random(row, 1)];
        let list = Self::new((0..count).map(place))?;
        if speed == 0.0 {
            return Ok(Self::from_parts(list.0.positions.clone(), Vec::new(), bounds));
        }
        let velocity = |row| {
            let (sin, cos) =
                sin_cos(scalar(), SimdBase::splat(scalar(), random(row, 2) * std::f64::consts::TAU));
            [speed * cos[0], speed * sin[0]]
        };
        list.moving((0..count).map(velocity), bounds)
    }

    fn from_parts(positions: Arc<[[f64; 2]]>, velocities: Vec<[f64; 2]>, bounds: [f64; 4]) -> Self {
        Self(Arc::new(Shared { positions, velocities, bounds, trees: Mutex::default() }))
    }

    /// How many sites there are, duplicates included.
    #[expect(clippy::len_without_is_empty, reason = "a list is never empty")]
    pub fn len(&self) -> usize {
        self.0.positions.len()
    }

    /// The box `[x0, y0, x1, y1]` that was given, or else the least that holds the sites.
    pub fn bounds(&self) -> [f64; 4] {
        self.0.bounds
    }

    /// Whether any site moves.
    pub fn moves(&self) -> bool {
        !self.0.velocities.is_empty()
    }

    /// Where a site is at time `t`. `None` if there is no such row, or sites move and `t` is not
    /// within 1e100 of 0.
    pub fn position(&self, row: usize, t: f64) -> Option<[f64; 2]> {
        (row < self.len() && self.effective_time(t).is_some()).then(|| self.position_at(row, t))
    }

    /// [`Self::position`], for a row and a time that are known to be valid.
    #[inline]
    pub(crate) fn position_at(&self, row: usize, t: f64) -> [f64; 2] {
        let start = self.0.positions[row];
        let Some(velocity) = self.0.velocities.get(row) else { return start };
        let walls = self.0.bounds;
        xy(|axis| bounce(start[axis], velocity[axis] * t, walls[axis], walls[axis + 2]))
    }

    /// What the mean distance between neighbours would be, if the sites were spread evenly over their bounds.
    pub(crate) fn spacing(&self) -> f64 {
        let [x0, y0, x1, y1] = self.bounds();
        let count = self.len() as f64;
        let over_area = ((x1 - x0) * (y1 - y0) / count).sqrt();
        // Sites that lie on a line have no area, and sites in one place have no length either.
        let along_line = (x1 - x0).max(y1 - y0) / count;
        if along_line == 0.0 { 1.0 } else { over_area.max(along_line).clamp(SMALLEST, LARGEST / 2.0) }
    }

    /// The time whose tree serves for `t`, or `None` if the sites have no position then. It is always 0 for
    /// a list that stands still, and it is never -0.
    fn effective_time(&self, t: f64) -> Option<f64> {
        if self.moves() { (t.abs() <= LARGEST).then_some(t + 0.0) } else { Some(0.0) }
    }

    fn positions_at(&self, t: f64) -> impl Iterator<Item = [f64; 2]> {
        (0..self.len()).map(move |row| self.position_at(row, t))
    }

    /// The tree of the sites at time `t`, or `None` if they have no position then. It is built on first use.
    pub(crate) fn tree_at(&self, t: f64) -> Option<Arc<SiteTree>> {
        let t = self.effective_time(t)?;
        let mut trees = self.0.trees.lock().unwrap_or_else(PoisonError::into_inner);
        let index = trees.iter().position(|kept| kept.time_bits == t.to_bits());
        let kept = index.and_then(|index| trees.remove(index));
        let kept = kept.unwrap_or_else(|| KeptTree { time_bits: t.to_bits(), tree: Arc::default() });
        trees.truncate(KEPT_TREES - 1);
        trees.push_front(kept.clone());
        // The lock is released first, so that the trees of other times can be built meanwhile.
        drop(trees);
        Some(kept.tree.get_or_init(|| Arc::new(SiteTree::new(self.positions_at(t)))).clone())
    }

    /// [`Self::tree_at`] for a few samples. The tree has only one leaf, and is not kept.
    pub(crate) fn flat_tree_at(&self, t: f64) -> Option<Arc<SiteTree>> {
        Some(Arc::new(SiteTree::flat(self.positions_at(self.effective_time(t)?))))
    }
}

impl fmt::Debug for SiteList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SiteList")
            .field("len", &self.len())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}

fn check_count(name: &'static str, count: usize) -> Result<(), Error> {
    match count {
        0 => Err(Error::argument(name, "must give at least one site, but there are none")),
        1..=SiteList::MAX_LEN => Ok(()),
        _ => Err(Error::argument(name, format!("must give at most {} sites", SiteList::MAX_LEN))),
    }
}

/// Passes a box for sites to bounce in.
fn check_walls(bounds: [f64; 4]) -> Result<[f64; 4], Error> {
    for side in check_bounds(bounds)? {
        Error::check_range("bounds", side, -LARGEST, LARGEST)?;
    }
    Ok(bounds)
}

/// Where a point is after it has travelled so far from `start`, bouncing between walls at `low` and `high`.
fn bounce(start: f64, travel: f64, low: f64, high: f64) -> f64 {
    let width = high - low;
    if travel == 0.0 || width == 0.0 {
        return start;
    }
    let lap = (start - low + travel).rem_euclid(2.0 * width);
    (low + if lap <= width { lap } else { 2.0 * width - lap }).min(high) + 0.0
}
