//! Merging the small pieces of regions into their neighbours, before the borders are traced.
//!
//! The samples are held as runs of one id along each row. Runs of one id that touch, from row to row, are one piece.

use std::ops::Range;

use rustc_hash::FxHashMap;

use fractile_fields::NO_REGION;

#[derive(Clone, Copy)]
struct Run {
    id: i64,
    /// Its first column, and the one after its last.
    columns: [u32; 2],
}

/// The ids of a grid's samples.
#[derive(Default)]
pub(super) struct Runs {
    runs: Vec<Run>,
    rows: Vec<Range<usize>>,
    /// Whether each row goes all round a planet, so that its ends touch.
    is_ring: bool,
}

/// Sets of runs that have been joined. Each is known by one of its runs.
struct Pieces {
    leaders: Vec<usize>,
    /// The samples in each piece.
    sizes: Vec<u64>,
}

impl Pieces {
    fn of(&mut self, mut run: usize) -> usize {
        while self.leaders[run] != run {
            self.leaders[run] = self.leaders[self.leaders[run]];
            run = self.leaders[run];
        }
        run
    }

    /// Makes one piece a part of another.
    fn join(&mut self, part: usize, whole: usize) {
        let (part, whole) = (self.of(part), self.of(whole));
        if part != whole {
            self.leaders[part] = whole;
            self.sizes[whole] += self.sizes[part];
        }
    }
}

impl Runs {
    pub(super) fn new(is_ring: bool) -> Self {
        Self { is_ring, ..Self::default() }
    }

    /// The ids at the two ends of each row, if those touch.
    pub(super) fn ends(&self) -> impl Iterator<Item = [i64; 2]> {
        self.rows
            .iter()
            .filter(|_| self.is_ring)
            .map(|row| [self.runs[row.start].id, self.runs[row.end - 1].id])
    }

    pub(super) fn len(&self) -> usize {
        self.runs.len()
    }

    pub(super) fn add_row(&mut self, ids: &[i64]) {
        let (first, mut column) = (self.runs.len(), 0);
        for same in ids.chunk_by(|a, b| a == b) {
            self.runs.push(Run { id: same[0], columns: [column, column + same.len() as u32] });
            column += same.len() as u32;
        }
        self.rows.push(first..self.runs.len());
    }

    /// The ids of a row's samples.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = i64> {
        let samples =
            |&Run { id, columns: [first, end] }: &Run| std::iter::repeat_n(id, (end - first) as usize);
        self.runs[self.rows[row].clone()].iter().flat_map(samples)
    }

    /// Visits each two runs that touch, with the length of their contact.
    fn for_each_contact(&self, visit: &mut dyn FnMut(usize, usize, u32)) {
        for row in &self.rows {
            (row.start + 1..row.end).for_each(|run| visit(run - 1, run, 1));
            if self.is_ring {
                visit(row.end - 1, row.start, 1);
            }
        }
        for rows in self.rows.windows(2) {
            let (mut north, mut south) = (rows[0].start, rows[1].start);
            while north < rows[0].end {
                let ([a, b], [c, d]) = (self.runs[north].columns, self.runs[south].columns);
                visit(north, south, b.min(d) - a.max(c));
                (north, south) = (north + usize::from(b <= d), south + usize::from(d <= b));
            }
        }
    }

    /// Gives each piece of fewer than `least` samples to the neighbour that it shares the longest border with, the smallest
    /// first. An island has no neighbour, and stays. It returns the column and row of a sample that each region has kept.
    pub(super) fn merge_crumbs(&mut self, least: f64) -> FxHashMap<i64, [u32; 2]> {
        let sizes = self.runs.iter().map(|run| u64::from(run.columns[1] - run.columns[0])).collect();
        let mut pieces = Pieces { leaders: (0..self.runs.len()).collect(), sizes };
        self.for_each_contact(&mut |a, b, _| {
            if self.runs[a].id == self.runs[b].id {
                pieces.join(b, a);
            }
        });
        // The neighbours of each crumb, with the length of each contact.
        let mut borders: FxHashMap<usize, Vec<(usize, u32)>> = FxHashMap::default();
        self.for_each_contact(&mut |a, b, length| {
            let (a, b) = (pieces.of(a), pieces.of(b));
            if a != b && self.runs[a].id != NO_REGION && self.runs[b].id != NO_REGION {
                for (crumb, other) in
                    [(a, b), (b, a)].into_iter().filter(|&(own, _)| (pieces.sizes[own] as f64) < least)
                {
                    borders.entry(crumb).or_default().push((other, length));
                }
            }
        });
        let mut crumbs: Vec<[i64; 2]> =
            borders.keys().map(|&crumb| [pieces.sizes[crumb] as i64, crumb as i64]).collect();
        crumbs.sort_unstable();
        for crumb in crumbs.into_iter().map(|[_, crumb]| crumb as usize) {
            let contacts = borders.remove(&crumb).unwrap_or_default();
            let mut lengths: FxHashMap<usize, u64> = FxHashMap::default();
            contacts.into_iter().for_each(|(other, length)| {
                *lengths.entry(pieces.of(other)).or_default() += u64::from(length);
            });
            lengths.remove(&crumb);
            let longest = lengths.iter().max_by_key(|&(&other, &length)| (length, other));
            if let Some((&neighbour, _)) = longest.filter(|_| (pieces.sizes[crumb] as f64) < least) {
                pieces.join(crumb, neighbour);
                // A neighbour that is a crumb too has its turn later, and then has these borders as well.
                if let Some(contacts) = borders.get_mut(&neighbour) {
                    contacts.extend(lengths.into_iter().map(|(other, length)| (other, length as u32)));
                }
            }
        }
        let mut kept = FxHashMap::default();
        for (runs, row) in self.rows.iter().zip(0..) {
            for run in runs.clone() {
                let leader = pieces.of(run);
                self.runs[run].id = self.runs[leader].id;
                if leader == run {
                    kept.entry(self.runs[run].id).or_insert([self.runs[run].columns[0], row]);
                }
            }
        }
        kept
    }
}
