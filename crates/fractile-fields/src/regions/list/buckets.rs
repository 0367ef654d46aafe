//! A uniform grid over the sites, which is a short cut past the tree wherever they are evenly spread.

use super::listed_site::ListedSite;
use crate::regions::metric::Metric;

/// With this many sites in a bucket on average, the 2x2 buckets around a point settle about 19 searches in
/// 20.
const SITES_IN_BUCKET: f64 = 3.5;

/// Where two buckets side by side hold more sites than this, the tree is quicker.
const MAX_SITES_IN_PAIR: usize = 32;

/// Square buckets of sites. The default has no buckets, and settles no search.
#[derive(Debug, Default)]
pub(super) struct Buckets {
    /// The south-west corner of the first bucket.
    corner: [f64; 2],
    /// The number of buckets in a world unit.
    scale: f64,
    /// The number of columns of buckets, and of rows.
    counts: [usize; 2],
    /// Where each bucket starts in `sites`, row by row, and then where the last one ends.
    starts: Vec<u32>,
    sites: Vec<ListedSite>,
}

impl Buckets {
    /// Sorts the sites into buckets. There are none at all if the box around the sites is too thin for them.
    pub(super) fn new(sites: &[ListedSite], [x0, y0, x1, y1]: [f64; 4]) -> Self {
        let side = ((x1 - x0) * (y1 - y0) * SITES_IN_BUCKET / sites.len() as f64).sqrt();
        if side == 0.0 || (x1 - x0).min(y1 - y0) < side {
            return Self::default();
        }
        // A border of empty buckets lets points among the outermost sites have their 2x2 buckets too.
        let mut buckets = Self { corner: [x0 - side, y0 - side], scale: 1.0 / side, ..Self::default() };
        buckets.counts = buckets.in_buckets([x1, y1]).map(|last| last as usize + 2);
        let bucket_of = |site: &ListedSite| {
            let [column, row] = buckets.in_buckets(site.position);
            row as usize * buckets.counts[0] + column as usize
        };

        // This is a counting sort. `starts` first holds where each bucket ends, and counts down as it is
        // filled.
        let mut starts = vec![0; buckets.counts[0] * buckets.counts[1] + 1];
        for site in sites {
            starts[bucket_of(site)] += 1;
        }
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        let mut sorted = sites.to_vec();
        for site in sites {
            let start = &mut starts[bucket_of(site)];
            *start -= 1;
            sorted[*start as usize] = *site;
        }
        Self { starts, sites: sorted, ..buckets }
    }

    /// A position, measured in buckets from the corner.
    #[inline(always)]
    fn in_buckets(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.corner[0]) * self.scale, (y - self.corner[1]) * self.scale]
    }

    /// The nearest site and its rank, if the 2x2 buckets around the point prove that it is the nearest.
    #[inline(always)]
    pub(super) fn nearest(&self, metric: Metric, point: [f64; 2]) -> Option<(ListedSite, f64)> {
        let [x, y] = self.in_buckets(point);
        let [columns, rows] = self.counts;
        if !(x >= 0.5 && y >= 0.5 && x < columns as f64 - 0.5 && y < rows as f64 - 0.5) {
            return None;
        }
        let column = (x - 0.5) as u32;
        let row = (y - 0.5) as u32;
        let south_west = row as usize * columns + column as usize;

        // `best` packs a site's rank, its row and its index. The bits of ranks sort as the ranks do, so one
        // comparison also breaks ties, with no branch.
        let mut best = u128::MAX;
        for first in [south_west, south_west + columns] {
            let pair = self.starts[first] as usize..self.starts[first + 2] as usize;
            if pair.len() > MAX_SITES_IN_PAIR {
                return None;
            }
            for (index, site) in pair.clone().zip(&self.sites[pair]) {
                let rank = metric.rank(site.position[0] - point[0], site.position[1] - point[1]);
                best =
                    best.min(u128::from(rank.to_bits()) << 64 | u128::from(site.row) << 32 | index as u128);
            }
        }
        let rank = f64::from_bits((best >> 64) as u64);

        // Any site outside the four buckets is at least `clearance` away, with room for rounding.
        let off_middle = (x - f64::from(column + 1)).abs().max((y - f64::from(row + 1)).abs());
        let clearance = (0.999 - off_middle) / self.scale;
        (rank < metric.rank(clearance, 0.0)).then(|| (self.sites[best as u32 as usize], rank))
    }
}
