//! A uniform grid over the sites: a short cut past the tree wherever they are evenly spread.

use super::tree::Entry;
use crate::regions::metric::Metric;

/// With this many, the 2x2 buckets around a point settle about 19 searches in 20.
const SITES_IN_BUCKET: f64 = 3.5;

/// Where two buckets hold more than this, the tree is quicker.
const CROWD: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Buckets {
    corner: [f64; 2],
    /// Buckets in a unit of length.
    scale: f64,
    counts: [usize; 2],
    /// Where each bucket starts in `entries`, row by row, and where the last one ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Buckets {
    /// No buckets at all if `bounds` is too thin for them.
    pub(super) fn new(sites: &[Entry], [x0, y0, x1, y1]: [f64; 4]) -> Self {
        let side = ((x1 - x0) * (y1 - y0) * SITES_IN_BUCKET / sites.len() as f64).sqrt();
        if side == 0.0 || (x1 - x0).min(y1 - y0) < side {
            return Self::default();
        }
        // A border of empty buckets gives the outermost sites their 2x2 too.
        let (corner, scale) = ([x0 - side, y0 - side], 1.0 / side);
        let mut buckets = Self { corner, scale, ..Self::default() };
        buckets.counts = buckets.measure([x1, y1]).map(|last| last as usize + 2);
        let index = |entry: &Entry| {
            let [column, row] = buckets.measure(entry.at);
            row as usize * buckets.counts[0] + column as usize
        };
        let mut starts = vec![0; buckets.counts[0] * buckets.counts[1] + 1];
        sites.iter().for_each(|entry| starts[index(entry)] += 1);
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        let mut entries = sites.to_vec();
        for entry in sites {
            let start = &mut starts[index(entry)];
            *start -= 1;
            entries[*start as usize] = *entry;
        }
        Self { starts, entries, ..buckets }
    }

    #[inline(always)]
    fn measure(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.corner[0]) * self.scale, (y - self.corner[1]) * self.scale]
    }

    /// The nearest site and its rank, if the 2x2 buckets around the point prove it so.
    #[inline(always)]
    pub(super) fn nearest(&self, metric: Metric, point: [f64; 2]) -> Option<(Entry, f64)> {
        let ([x, y], [columns, rows]) = (self.measure(point), self.counts);
        if !(x >= 0.5 && y >= 0.5 && x < columns as f64 - 0.5 && y < rows as f64 - 0.5) {
            return None;
        }
        let (column, row) = ((x - 0.5) as u32, (y - 0.5) as u32);
        // The bits of ranks sort as they do, so one comparison also breaks ties, with no branch.
        let mut best = u128::MAX;
        for first in
            [row as usize * columns + column as usize, (row as usize + 1) * columns + column as usize]
        {
            let run = self.starts[first] as usize..self.starts[first + 2] as usize;
            if run.len() > CROWD {
                return None;
            }
            for (index, entry) in run.clone().zip(&self.entries[run]) {
                let rank = metric.rank(entry.at[0] - point[0], entry.at[1] - point[1]);
                best =
                    best.min(u128::from(rank.to_bits()) << 64 | u128::from(entry.row) << 32 | index as u128);
            }
        }
        let off_middle = (x - f64::from(column + 1)).abs().max((y - f64::from(row + 1)).abs());
        let (rank, clearance) = (f64::from_bits((best >> 64) as u64), (0.999 - off_middle) / self.scale);
        (rank < metric.rank(clearance, 0.0)).then(|| (self.entries[best as u32 as usize], rank))
    }
}
