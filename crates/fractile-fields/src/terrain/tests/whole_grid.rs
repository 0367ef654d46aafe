//! The three schemes as they are usually written: in place, on one whole square of points.

use crate::hash::finish_one;
use crate::terrain::level::{Level, Scheme};
use crate::terrain::{Edges, Terrain};

pub(super) struct WholeGrid<'a> {
    terrain: &'a Terrain,
    /// The square's south-west corner, in cells of level 0.
    origin: [i64; 2],
    /// The cells of the finest level along a side.
    cells: i64,
    heights: Vec<f32>,
}

impl<'a> WholeGrid<'a> {
    /// `roots` cells of level 0 each way from `origin`. A periodic terrain needs its whole period.
    /// An endless one is wrong within a few roots of the border.
    pub(super) fn new(terrain: &'a Terrain, origin: [i64; 2], roots: i64) -> Self {
        let mut step = 1 << (terrain.levels.len() - 1);
        let cells = roots * step;
        let mut grid =
            Self { terrain, origin, cells, heights: vec![0.0; ((cells + 1) * (cells + 1)) as usize] };
        for (x, y) in grid.points([0, 0], step) {
            let random = grid.random(0, [x / step, y / step], 0) * terrain.levels[0].amplitudes[0];
            grid.set(
                x,
                y,
                terrain.corners.map_or(random, |corners| corners[(x / step + 2 * (y / step)) as usize]),
            );
        }
        for (index, level) in terrain.levels.iter().enumerate().skip(1) {
            let half = step / 2;
            for (start, salt, amplitude) in [([half, half], 2, 0), ([half, 0], 0, 1), ([0, half], 1, 1)] {
                for (x, y) in grid.points(start, step) {
                    let offset = grid.random(index, [x / step, y / step], level.salts[salt])
                        * level.amplitudes[amplitude];
                    grid.set(x, y, grid.displaced(level, x, y, half, offset));
                }
            }
            step = half;
        }
        grid
    }

    /// The height so many of the finest cells from the origin. Outside a clamped square there is none.
    pub(super) fn get(&self, x: i64, y: i64) -> Option<f32> {
        let inside = |at: i64| match self.terrain.wraps[0] {
            Some(_) if !(0..=self.cells).contains(&at) => Some(at.rem_euclid(self.cells)),
            _ => (0..=self.cells).contains(&at).then_some(at),
        };
        Some(self.heights[(inside(y)? * (self.cells + 1) + inside(x)?) as usize])
    }

    fn set(&mut self, x: i64, y: i64, height: f32) {
        self.heights[(y * (self.cells + 1) + x) as usize] = height;
    }

    fn points(&self, [x, y]: [i64; 2], step: i64) -> impl Iterator<Item = (i64, i64)> + use<> {
        let (cells, step) = (self.cells, step as usize);
        (y..=cells).step_by(step).flat_map(move |y| (x..=cells).step_by(step).map(move |x| (x, y)))
    }

    fn random(&self, level: usize, cell: [i64; 2], salt: u32) -> f32 {
        let [x, y] = [0, 1].map(|axis| {
            let doublings = level.saturating_sub(1);
            let cell = (self.origin[axis] << doublings) + cell[axis];
            let cell = self.terrain.wraps[axis].map_or(cell, |wrap| cell.rem_euclid(wrap.cells << doublings));
            self.terrain.levels[level].key.axis_one(axis, cell)
        });
        let hash = finish_one(x ^ y ^ salt);
        if self.terrain.scheme != Scheme::Brownian {
            return hash as i32 as f32;
        }
        let [a, b, c, d] = hash.to_le_bytes().map(i32::from);
        ((a + b + c + d - 510) * 65536 + (a + b - 255)) as f32
    }

    fn displaced(&self, level: &Level, x: i64, y: i64, half: i64, offset: f32) -> f32 {
        let at = |east: i64, north: i64| self.get(x + east * half, y + north * half).unwrap_or(0.0);
        let ring = |a: i64, b: i64| (at(a, b) + at(-a, -b)) + (at(-b, a) + at(b, -a));
        let on_edge = self.terrain.edges == Edges::Clamp && (x % self.cells == 0 || y % self.cells == 0);
        let kriged = |inner: f32, sides: f32, corners: f32| {
            inner / 4.0
                + ((sides - 2.0 * inner) * level.weights[1] + (corners - inner) * level.weights[2] + offset)
        };
        match (self.terrain.scheme, x / half % 2, y / half % 2) {
            (Scheme::Brownian, 1, 1) => kriged(ring(1, 1), ring(3, 1) + ring(1, 3), ring(3, 3)),
            (Scheme::Brownian, ..) => kriged(ring(1, 0), ring(2, 1) + ring(1, 2), ring(3, 0)),
            (_, 1, 1) => ring(1, 1) / 4.0 + offset,
            (Scheme::Midpoint, 1, _) => (at(-1, 0) + at(1, 0)) / 2.0 + offset,
            (Scheme::Midpoint, ..) => (at(0, -1) + at(0, 1)) / 2.0 + offset,
            _ if on_edge => ring(1, 0) * (1.0 / 3.0) + offset,
            _ => ring(1, 0) / 4.0 + offset,
        }
    }
}
