//! A dense rectangle of one level, made from those of the levels before it.

use fearless_simd::prelude::*;

use super::Terrain;
use super::level::{CENTRE, Known, Level, Marks, SOUTH, Scheme, WEST};
use super::plane::{Plane, SIDE};
use crate::context::GeneratorId;
use crate::lattice::Cells;
use crate::simd::{F32s, MAX_LANES, U32s};

/// Some neighbouring points of a lattice along one axis, both ends included.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    pub(super) first: i64,
    pub(super) last: i64,
}

impl Stretch {
    /// The points of the level before that these depend on.
    fn parents(self, reach: usize) -> Self {
        Self { first: (self.first - reach as i64 + 1) >> 1, last: (self.last + reach as i64) >> 1 }
    }

    /// How far `wanted` sticks out of this stretch.
    fn miss(self, wanted: Self) -> u64 {
        self.first
            .saturating_sub(wanted.first)
            .max(wanted.last.saturating_sub(self.last))
            .max(0)
            .cast_unsigned()
    }

    /// `wanted` with a `margin` at each end, and with twice that at an end that it has moved away from.
    fn widened_for(self, wanted: Self, margin: i64) -> Self {
        let behind = |gap: i64| margin + gap.clamp(0, margin);
        Self {
            first: wanted.first - behind(wanted.first - self.first),
            last: wanted.last + behind(self.last - wanted.last),
        }
    }

    /// The point in a plane's first column or row. It is even, so pairs of points stay together.
    pub(super) fn start(self) -> i64 {
        self.first & !1
    }

    /// How many columns or rows of a plane this takes.
    pub(super) fn len(self) -> u64 {
        self.last.abs_diff(self.start()) + 1
    }

    #[inline(always)]
    pub(super) fn index(self, point: i64) -> usize {
        (point - self.start()) as usize
    }
}

/// How far the `wanted` columns and rows stick out of those that are `held`.
fn miss(held: [Stretch; 2], wanted: [Stretch; 2]) -> u64 {
    held[0].miss(wanted[0]).max(held[1].miss(wanted[1]))
}

/// A window of at most this many columns and rows is kept after the next level has been made from it.
const KEPT_SIDE: usize = 16;

/// A small window of a coarse level. The next samples are often so near that they can start from it.
#[derive(Clone, Copy)]
struct KeptWindow {
    terrain: GeneratorId,
    stretches: [Stretch; 2],
    rows: [[f32; KEPT_SIDE]; KEPT_SIDE],
}

/// The heights of a rectangle of one level, and the memory in which the next level is made from them.
pub(super) struct HeightWindow {
    pub(super) heights: Plane,
    pub(super) stretches: [Stretch; 2],
    /// The terrain and the level that `heights` are of.
    contents: Option<(GeneratorId, usize)>,
    /// The columns and rows that the present window was first wanted for.
    first_read: [Stretch; 2],
    /// The most that a later read has stuck out of those.
    needed_margin: u64,
    centres: Plane,
    next: Plane,
    /// The axis hashes of the columns and rows of `heights`, for the level being made.
    hashes: [[u32; SIDE + MAX_LANES]; 2],
    /// The last small window of each level.
    kept: [Option<KeptWindow>; Terrain::MAX_DEPTH as usize + 1],
}

impl HeightWindow {
    pub(super) fn new() -> Self {
        let [heights, centres, next] = [SIDE; 3].map(Plane::new);
        Self {
            heights,
            centres,
            next,
            contents: None,
            first_read: Default::default(),
            needed_margin: 0,
            stretches: Default::default(),
            hashes: [[0; _]; 2],
            kept: [None; _],
        }
    }

    /// Whether it already holds these columns and rows of `level`.
    pub(super) fn holds(&self, terrain: &Terrain, level: usize, wanted: [Stretch; 2]) -> bool {
        self.contents == Some((terrain.id, level)) && miss(self.stretches, wanted) == 0
    }

    /// Comes to hold at least these columns and rows of `level`, which must fit a plane.
    ///
    /// A slope or a shade reads a terrain several times, a little to each side. So if the last window only just missed
    /// them, the new one gets that much margin all round, and serves the reads that follow. The next block of samples
    /// starts with the margin that this one needed.
    pub(super) fn cover(&mut self, terrain: &Terrain, level: usize, wanted: [Stretch; 2]) {
        let is_slight = |margin: u64| {
            wanted
                .iter()
                .all(|stretch| margin <= stretch.len() / 4 && stretch.len() + 4 * margin < SIDE as u64)
        };
        let is_same = self.contents.replace((terrain.id, level)) == Some((terrain.id, level));
        let gap = miss(self.stretches, wanted);
        let stretches = if is_same && (gap == 0 || is_slight(gap)) {
            self.needed_margin = self.needed_margin.max(miss(self.first_read, wanted));
            if gap == 0 {
                return;
            }
            [0, 1].map(|axis| self.stretches[axis].widened_for(wanted[axis], gap as i64))
        } else {
            let margin = std::mem::take(&mut self.needed_margin);
            let margin = if is_same && is_slight(margin) { margin as i64 } else { 0 };
            self.first_read = wanted;
            wanted.map(|stretch| stretch.widened_for(stretch, margin))
        };
        self.fill(terrain, level, stretches);
    }

    fn fill(&mut self, terrain: &Terrain, level: usize, stretches: [Stretch; 2]) {
        let mut plan = [stretches; Terrain::MAX_DEPTH as usize + 1];
        for coarser in (0..level).rev() {
            plan[coarser] = plan[coarser + 1].map(|stretch| stretch.parents(terrain.scheme.reach()));
        }
        let plan = &plan[..=level];
        let first = self.resume(terrain.id, plan);
        with_reach!(terrain.scheme, REACH => dispatch!(large simd => self.follow::<_, REACH>(simd, terrain, plan, first)));
    }

    /// Starts from the finest kept window that holds its part of the `plan`, and returns the level to make next.
    fn resume(&mut self, terrain: GeneratorId, plan: &[[Stretch; 2]]) -> usize {
        for (level, (wanted, kept)) in plan.iter().zip(&self.kept).enumerate().rev() {
            if let Some(kept) = kept
                && kept.terrain == terrain
                && miss(kept.stretches, *wanted) == 0
            {
                self.stretches = kept.stretches;
                for (row, heights) in kept.rows[..kept.stretches[1].len() as usize].iter().enumerate() {
                    self.heights.at_mut(0, row)[..KEPT_SIDE].copy_from_slice(heights);
                }
                return level + 1;
            }
        }
        self.stretches = plan[0];
        0
    }

    /// Keeps the window, which is of this `level`, if it is small.
    #[inline(always)]
    fn keep(&mut self, terrain: GeneratorId, level: usize) {
        let stretches = self.stretches;
        if stretches.iter().all(|stretch| stretch.len() <= KEPT_SIDE as u64) {
            let kept = self.kept[level].get_or_insert(KeptWindow { terrain, stretches, rows: [[0.0; _]; _] });
            (kept.terrain, kept.stretches) = (terrain, stretches);
            for (row, heights) in kept.rows[..stretches[1].len() as usize].iter_mut().enumerate() {
                heights.copy_from_slice(&self.heights.at(0, row)[..KEPT_SIDE]);
            }
        }
    }

    /// Makes the levels of the `plan` from `first` on.
    #[inline(always)]
    fn follow<S: Simd, const REACH: usize>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        plan: &[[Stretch; 2]],
        first: usize,
    ) {
        for (index, (&level, &stretches)) in terrain.levels.iter().zip(plan).enumerate().skip(first) {
            self.hash_axes(simd, &terrain.levels[index]);
            if index == 0 {
                self.add_roots::<S, REACH>(simd, &level, terrain.corners);
            } else {
                self.add_centres::<S, REACH>(simd, &level);
                self.add_sides::<S, REACH>(simd, &level, stretches);
            }
            self.keep(terrain.id, index);
        }
    }

    /// Sets `hashes` for the level that is made next. Every scheme shares this code.
    #[inline(always)]
    fn hash_axes<S: Simd>(&mut self, simd: S, level: &Level) {
        outline!(simd, {
            for (axis, stretch) in self.stretches.into_iter().enumerate() {
                for start in (0..stretch.len() as usize).step_by(U32s::<S>::LEN) {
                    let marks = level.marks(axis, Cells::counting(simd, stretch.start() + start as i64));
                    marks.hashes.store_slice(&mut self.hashes[axis][start..][..U32s::<S>::LEN]);
                }
            }
        });
    }

    #[inline(always)]
    fn add_roots<S: Simd, const REACH: usize>(&mut self, simd: S, level: &Level, corners: Option<[f32; 4]>) {
        for row in 0..self.stretches[1].len() as usize {
            let y = self.row_marks(simd, row);
            for column in (0..self.stretches[0].len() as usize).step_by(F32s::<S>::LEN) {
                let heights = level.root::<S, REACH>(simd, corners, self.column_marks(simd, column), y);
                self.heights.set::<S>(column, row, heights);
            }
        }
    }

    /// Fills in the centre of every cell that has all its stencil.
    #[inline(always)]
    fn add_centres<S: Simd, const REACH: usize>(&mut self, simd: S, level: &Level) {
        let ([columns, rows], apron) = (self.stretches, REACH / 4);
        for row in rows.index(rows.first) + apron..rows.index(rows.last) - apron {
            let y = self.row_marks(simd, row);
            let mut column = columns.index(columns.first) + apron;
            while column < columns.index(columns.last) - apron {
                let corners = self.heights.around(column, row);
                let known = Known::<1> { corners, centres: corners };
                let heights =
                    level.point::<S, REACH, CENTRE, 1>(simd, known, self.column_marks(simd, column), y);
                self.centres.set::<S>(column, row, heights);
                column += F32s::<S>::LEN;
            }
        }
    }

    /// Weaves corners, centres and sides into the next level.
    #[inline(always)]
    fn add_sides<S: Simd, const REACH: usize>(
        &mut self,
        simd: S,
        level: &Level,
        [columns, rows]: [Stretch; 2],
    ) {
        let (lanes, left) = (F32s::<S>::LEN, self.stretches[0].index(columns.first >> 1));
        for fine_row in rows.first..rows.last + 1 {
            let row = self.stretches[1].index(fine_row >> 1);
            let y = self.row_marks(simd, row);
            for vector in 0..(columns.len() as usize).div_ceil(2 * lanes) {
                let column = left + vector * lanes;
                let known = Known::<1> {
                    corners: self.heights.around(column, row),
                    centres: self.centres.around(column, row),
                };
                let x = self.column_marks(simd, column);
                let (even, odd) = if fine_row & 1 == 0 {
                    (known.corners.get(simd, 0, 0), level.point::<S, REACH, SOUTH, 1>(simd, known, x, y))
                } else {
                    (level.point::<S, REACH, WEST, 1>(simd, known, x, y), known.centres.get(simd, 0, 0))
                };
                let (first, second) = even.interleave(odd);
                let to = &mut self.next.at_mut(2 * vector * lanes, rows.index(fine_row))[..2 * lanes];
                first.store_slice(&mut to[..lanes]);
                second.store_slice(&mut to[lanes..]);
            }
        }
        std::mem::swap(&mut self.heights, &mut self.next);
        self.stretches = [columns, rows];
    }

    #[inline(always)]
    fn column_marks<S: Simd>(&self, simd: S, column: usize) -> Marks<S> {
        let indices = Cells::counting(simd, self.stretches[0].start() + column as i64).low;
        Marks { hashes: U32s::<S>::from_slice(simd, &self.hashes[0][column..][..U32s::<S>::LEN]), indices }
    }

    #[inline(always)]
    fn row_marks<S: Simd>(&self, simd: S, row: usize) -> Marks<S> {
        let indices = U32s::<S>::splat(simd, (self.stretches[1].start() + row as i64) as u32);
        Marks { hashes: U32s::<S>::splat(simd, self.hashes[1][row]), indices }
    }
}
