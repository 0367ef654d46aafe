//! The distance to borders that are only known where they cross the lines of a lattice.
//!
//! Each node gets its exact distance to the nearest crossing, in whole numbers, so neighbouring tiles agree. A sample
//! interpolates the four nodes around it. Nodes across a border count as negative, which makes the result fall to 0 there.

use crate::context::Tile;
use crate::tiles::area::Area;
use crate::tiles::spots::Spot;

/// A crossing lies a whole number of these parts of a cell from a node.
pub(super) const PARTS: i32 = 16;

/// The greatest reach, in cells.
pub(super) const LONGEST_REACH: usize = 256;

/// A tile holds this many nodes past its east and north sides, for the samples in its last cells.
pub(super) const OVERLAP: usize = 2;

/// The nodes that the tile of a square holds.
pub(super) fn with_overlap(square: Area) -> Area {
    Area::square(square.corner, square.width + OVERLAP)
}

/// Where borders cross the lines that run east, and those that run north, from the nodes of a square.
///
/// A crossing is two numbers. The first is its distance along its line from the side of the square, in parts. The second is
/// the row or the column of that line.
#[derive(Debug, Default)]
pub(super) struct Crossings(pub(super) [Vec<[i32; 2]>; 2]);

impl Crossings {
    /// Those in the middle of each step between two nodes that differ. `owners` cover the square and its overlap.
    pub(super) fn between<T: PartialEq>(square: Area, owners: &[T]) -> Self {
        let (mut crossings, stride) = (Self::default(), square.width + OVERLAP);
        for row in 0..square.height {
            let (here, north) = (&owners[row * stride..][..stride], &owners[(row + 1) * stride..][..stride]);
            for column in 0..square.width {
                if here[column] != here[column + 1] {
                    crossings.0[0].push([column as i32 * PARTS + PARTS / 2, row as i32]);
                }
                if here[column] != north[column] {
                    crossings.0[1].push([row as i32 * PARTS + PARTS / 2, column as i32]);
                }
            }
        }
        crossings
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.iter().map(|list| list.capacity() * size_of::<[i32; 2]>()).sum()
    }
}

/// The distance from each node of a tile to the nearest crossing, in cells.
#[derive(Debug)]
pub(super) struct Distances {
    /// It is empty if no node has a crossing within reach.
    cells: Vec<f32>,
    stride: usize,
}

impl Tile for Distances {
    fn heap_bytes(&self) -> usize {
        self.cells.capacity() * size_of::<f32>()
    }
}

impl Distances {
    /// The squares whose crossings a tile needs, for a reach of this many cells.
    pub(super) fn squares_needed(square: Area, reach: usize) -> impl Iterator<Item = Area> {
        with_overlap(square).grown(Self::margin(reach)).tiles(square.width)
    }

    /// Nodes are measured a little past the reach, so that a sample between them can reach it.
    fn margin(reach: usize) -> usize {
        reach + 2
    }

    /// `around` has the crossings of each of the [squares that are needed](Self::squares_needed).
    pub(super) fn measure(square: Area, reach: usize, around: &[(Area, &Crossings)]) -> Self {
        let (side, margin) = (square.width + OVERLAP, Self::margin(reach));
        let along_axis = |axis: usize| {
            let moved = around.iter().flat_map(|&(other, crossings)| {
                let [along, across] =
                    [axis, 1 - axis].map(|axis| (other.corner[axis] - square.corner[axis]) as i32);
                crossings.0[axis].iter().map(move |[parts, line]| [parts + along * PARTS, line + across])
            });
            squared_distances(&moved.collect::<Vec<_>>(), side, margin)
        };
        let (by_rows, by_columns) = (along_axis(0), along_axis(1));
        let mut cells = Vec::new();
        if by_rows.iter().chain(&by_columns).any(|&square| square < far(margin)) {
            cells.reserve_exact(side * side);
            for (row, squares) in by_rows.chunks(side).enumerate() {
                let least =
                    squares.iter().zip(by_columns[row..].iter().step_by(side)).map(|(a, b)| *a.min(b));
                cells.extend(least.map(|square| (square as f32).sqrt() / PARTS as f32));
            }
        }
        Self { cells, stride: side }
    }

    /// The distance of a sample, in cells. `is_own` says whether the node of an index is in the sample's region.
    #[inline]
    pub(super) fn at(&self, spot: Spot, is_own: impl Fn(usize) -> bool) -> f32 {
        if self.cells.is_empty() {
            return f32::INFINITY;
        }
        let signed = |index: usize| {
            let distance = self.cells[index];
            if distance > 2.0 || is_own(index) { distance } else { -distance }
        };
        let ([east, north], first) =
            (spot.fraction, spot.place[1] as usize * self.stride + spot.place[0] as usize);
        let row = |first: usize| signed(first) * (1.0 - east) + signed(first + 1) * east;
        let distance = row(first) * (1.0 - north) + row(first + self.stride) * north;
        if distance > 0.0 { distance } else { 0.0 }
    }
}

/// The square of a margin, in parts.
fn far(margin: usize) -> i32 {
    (margin as i32 * PARTS).pow(2)
}

/// The squared distance from each node to the nearest of some crossings on parallel lines, line by line.
fn squared_distances(crossings: &[[i32; 2]], side: usize, margin: usize) -> Vec<i32> {
    let mut nearest = vec![far(margin); side * side];
    // First along each line. A line that has no crossing stays empty.
    let mut lines = vec![Vec::new(); side + 2 * margin];
    dispatch!(large _simd => {
        for &[parts, line] in crossings {
            let Some(squares) = lines.get_mut((line + margin as i32) as usize) else { continue };
            squares.resize(side, far(margin));
            for (node, square) in (0..).zip(squares.iter_mut()) {
                *square = (*square).min((node * PARTS - parts) * (node * PARTS - parts));
            }
        }
        // Then across the lines, outwards, until no farther one can be nearer.
        for (line, nearest) in (margin..).zip(nearest.chunks_mut(side)) {
            let mut farthest = far(margin);
            for gap in 0..margin {
                if far(gap) >= farthest {
                    break;
                }
                for squares in [&lines[line - gap], &lines[line + gap]] {
                    for (nearest, square) in nearest.iter_mut().zip(squares) {
                        *nearest = (*nearest).min(square + far(gap));
                    }
                }
                if gap % 8 == 7 {
                    farthest = nearest.iter().fold(0, |most, &square| most.max(square));
                }
            }
        }
    });
    nearest
}
