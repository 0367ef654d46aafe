//! Placing samples on a lattice, and grouping them by the tile that they lie in.

use std::ops::Range;

use super::area::Area;
use crate::engine::Samples;

/// Past this many cells from the origin, an `f64` no longer tells the nodes apart.
const FARTHEST_NODE: f64 = (1_u64 << 52) as f64;

/// A position this near to a node, in cells, is on it. A grid whose step is the cell then reads the nodes
/// exactly, even if that step is no power of two and its positions are rounded.
const ON_NODE: f64 = 1.0 / (1 << 24) as f64;

/// A lattice whose nodes lie at whole multiples of `cell`, cut into tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TiledLattice {
    pub(crate) cell: f64,
    /// The nodes along a side of a tile.
    pub(crate) side: usize,
    /// How many nodes a tile's planes hold before its own, along each axis.
    pub(crate) apron: i32,
    /// The length of each axis's period.
    pub(crate) periods: [Option<f64>; 2],
    /// If not, all times share their tiles, which are those of time 0.
    pub(crate) moves: bool,
}

/// One sample in a tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    /// Its index in the output.
    pub(crate) sample: usize,
    /// The column and row, in the tile's planes, of the node to its south-west.
    pub(crate) place: [i32; 2],
    /// How far past that node it lies, from 0 to 1.
    pub(crate) fraction: [f32; 2],
}

/// A position along one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coordinate {
    /// What it adds to a sample's index in the output.
    pub(crate) index: usize,
    /// The first node of its square.
    square: i64,
    pub(crate) place: i32,
    pub(crate) fraction: f32,
}

/// Samples in one row of one tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run<'a> {
    pub(crate) row: Coordinate,
    pub(crate) columns: &'a [Coordinate],
    /// Whether the columns lie on nodes, and follow each other both there and in the output.
    is_dense: bool,
}

impl Run<'_> {
    #[inline(always)]
    pub(crate) fn spot(&self, column: &Coordinate) -> Spot {
        let row = self.row;
        Spot {
            sample: row.index + column.index,
            place: [column.place, row.place],
            fraction: [column.fraction, row.fraction],
        }
    }

    /// The columns of the nodes that the samples lie on, if they are every node of a stretch of one row, in order.
    #[inline(always)]
    pub(crate) fn whole_nodes(&self) -> Option<Range<usize>> {
        let first = self.columns[0].place as usize;
        (self.is_dense && self.row.fraction == 0.0).then(|| first..first + self.columns.len())
    }

    pub(crate) fn spots(&self) -> impl Iterator<Item = Spot> {
        self.columns.iter().map(|column| self.spot(column))
    }
}

/// If the last tile along an axis is needed only for its first node, this reads that from the apron of the tile before.
/// A chunk that shares its edge with the next then needs no second tile.
fn lend_last_node(sorted: &mut [Coordinate], side: usize, apron: i32) {
    if let [.., before, last] = sorted
        && before.square + side as i64 == last.square
        && (last.place, last.fraction) == (apron, 0.0)
    {
        (last.square, last.place) = (before.square, last.place + side as i32);
    }
}

impl TiledLattice {
    fn coordinate(&self, axis: usize, index: usize, position: f64) -> Option<Coordinate> {
        let position = self.periods[axis].map_or(position, |length| position.rem_euclid(length));
        let cells = position / self.cell;
        if cells.is_nan() || cells.abs() >= FARTHEST_NODE {
            return None;
        }
        let node = (cells + ON_NODE).floor();
        let fraction = if cells - node <= ON_NODE { 0.0 } else { (cells - node) as f32 };
        let square = Area::tile_around([node as i64; 2], self.side).corner[0];
        Some(Coordinate { index, square, place: (node as i64 - square) as i32 + self.apron, fraction })
    }

    /// Visits each tile that holds samples, with its time and those samples. A position that lies on no lattice is left out.
    pub(crate) fn for_each_tile(&self, at: Samples<'_>, visit: &mut dyn FnMut(f64, Area, &[Run<'_>])) {
        let side = self.side;
        let time_of_tiles = |time: f64| if self.moves { time } else { 0.0 };
        match at {
            Samples::Axes(axes) => {
                let sorted = |axis: usize, positions: &[f64], stride: usize| {
                    let placed = (0..).step_by(stride).zip(positions);
                    let mut placed: Vec<Coordinate> =
                        placed.filter_map(|(index, &at)| self.coordinate(axis, index, at)).collect();
                    placed.sort_unstable_by_key(|coordinate| (coordinate.square, coordinate.index));
                    lend_last_node(&mut placed, side, self.apron);
                    placed
                };
                let (columns, rows) = (sorted(0, axes.x, 1), sorted(1, axes.y, axes.x.len().max(1)));
                let time = time_of_tiles(axes.t);
                for rows in rows.chunk_by(|a, b| a.square == b.square) {
                    for columns in columns.chunk_by(|a, b| a.square == b.square) {
                        let is_dense = (0..).zip(columns).all(|(steps, column)| {
                            (column.place, column.index, column.fraction)
                                == (columns[0].place + steps, columns[0].index + steps as usize, 0.0)
                        });
                        let runs: Vec<Run<'_>> =
                            rows.iter().map(|&row| Run { row, columns, is_dense }).collect();
                        visit(time, Area::square([columns[0].square, rows[0].square], side), &runs);
                    }
                }
            }
            Samples::Points(points) => {
                let placed = |index: usize| {
                    let column = self.coordinate(0, index, points.x[index])?;
                    let row = self.coordinate(1, 0, points.y[index])?;
                    let time = time_of_tiles(points.t.get(index));
                    Some(((time.to_bits(), row.square, column.square), row, [column]))
                };
                let mut placed: Vec<_> = (0..points.len()).filter_map(placed).collect();
                placed.sort_unstable_by_key(|&(tile, ..)| tile);
                for group in placed.chunk_by(|a, b| a.0 == b.0) {
                    let (time, south, west) = group[0].0;
                    let runs: Vec<Run<'_>> = group
                        .iter()
                        .map(|(_, row, columns)| Run { row: *row, columns, is_dense: false })
                        .collect();
                    visit(f64::from_bits(time), Area::square([west, south], side), &runs);
                }
            }
        }
    }
}
