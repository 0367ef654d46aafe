//! Placing samples on a layer's lattice, and grouping them by the tile that they lie in.

use super::area::Area;
use super::cascade::{APRON, Cascade};
use super::model::Model;
use crate::context::Context;
use crate::engine::Samples;

/// Past this many cells from the origin, an `f64` no longer tells the nodes apart.
const FARTHEST_NODE: f64 = (1_u64 << 52) as f64;

/// A position this near to a node, in cells, is on it. A grid whose step is the cell then reads the nodes
/// exactly, even if that step is no power of two and its positions are rounded.
const ON_NODE: f64 = 1.0 / (1 << 24) as f64;

/// One sample in a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// Its index in the output.
    pub(super) sample: usize,
    /// The column and row, in the tile's planes, of the node to its south-west.
    pub(super) place: [i32; 2],
    /// How far past that node it lies, from 0 to 1.
    pub(super) fraction: [f32; 2],
}

/// A position along one axis.
#[derive(Clone, Copy, Debug)]
struct Coordinate {
    /// Its index among the columns, the rows or the points.
    index: usize,
    /// The first node of its square.
    square: i64,
    place: i32,
    fraction: f32,
}

impl Model {
    fn coordinate(&self, layer: u32, axis: usize, index: usize, position: f64) -> Option<Coordinate> {
        let position = self.periods[axis].map_or(position, |period| position.rem_euclid(period.length));
        let cells = position / self.cell(layer);
        if cells.is_nan() || cells.abs() >= FARTHEST_NODE {
            return None;
        }
        let node = (cells + ON_NODE).floor();
        let fraction = if cells - node <= ON_NODE { 0.0 } else { (cells - node) as f32 };
        let square = self.square_of(layer, [node as i64; 2]).corner[0];
        Some(Coordinate { index, square, place: (node as i64 - square) as i32 + APRON as i32, fraction })
    }

    /// Visits each tile of `layer` that holds samples, with those samples. A position that lies on no lattice is left out.
    pub(super) fn for_each_tile(
        &self,
        layer: u32,
        at: Samples<'_>,
        context: &Context,
        visit: &mut dyn FnMut(&Cascade<'_>, Area, &[Spot]),
    ) {
        let side = self.square_of(layer, [0; 2]).width;
        let spot = |sample: usize, x: &Coordinate, y: &Coordinate| Spot {
            sample,
            place: [x.place, y.place],
            fraction: [x.fraction, y.fraction],
        };
        let mut spots = Vec::new();
        match at {
            Samples::Axes(axes) => {
                let sorted = |axis: usize, positions: &[f64]| {
                    let placed = positions
                        .iter()
                        .enumerate()
                        .filter_map(|(index, &at)| self.coordinate(layer, axis, index, at));
                    let mut placed: Vec<Coordinate> = placed.collect();
                    placed.sort_by_key(|coordinate| coordinate.square);
                    placed
                };
                let (columns, rows) = (sorted(0, axes.x), sorted(1, axes.y));
                let cascade = self.cascade(axes.t, context);
                for rows in rows.chunk_by(|a, b| a.square == b.square) {
                    for columns in columns.chunk_by(|a, b| a.square == b.square) {
                        spots.clear();
                        for y in rows {
                            spots
                                .extend(columns.iter().map(|x| spot(y.index * axes.x.len() + x.index, x, y)));
                        }
                        visit(&cascade, Area::square([columns[0].square, rows[0].square], side), &spots);
                    }
                }
            }
            Samples::Points(points) => {
                let placed = |index: usize| {
                    let (x, y) = (
                        self.coordinate(layer, 0, index, points.x[index])?,
                        self.coordinate(layer, 1, index, points.y[index])?,
                    );
                    let time = self.cascade(points.t.get(index), context).time;
                    Some(((time.to_bits(), y.square, x.square), spot(index, &x, &y)))
                };
                let mut placed: Vec<_> = (0..points.len()).filter_map(placed).collect();
                placed.sort_unstable_by_key(|&(tile, _)| tile);
                for group in placed.chunk_by(|a, b| a.0 == b.0) {
                    let (time, south, west) = group[0].0;
                    spots.clear();
                    spots.extend(group.iter().map(|&(_, spot)| spot));
                    visit(
                        &self.cascade(f64::from_bits(time), context),
                        Area::square([west, south], side),
                        &spots,
                    );
                }
            }
        }
    }

    /// If no input moves, all times share their tiles.
    pub(super) fn cascade<'a>(&'a self, time: f64, context: &'a Context) -> Cascade<'a> {
        Cascade { model: self, time: if self.reads_time() { time } else { 0.0 }, context }
    }
}
