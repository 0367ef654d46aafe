//! Rectangles of lattice nodes, and the eight directions between neighbouring nodes.

use std::ops::Range;

use super::plane::Plane;

/// The steps to a node's eight neighbours, anticlockwise from the east, and that of a [`SINK`]. Odd directions are diagonal.
pub(crate) const STEPS: [[i32; 2]; 9] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1], [0, 0]];

/// In place of a direction: the node is a sink, and drains to no neighbour.
pub(crate) const SINK: u8 = 8;

/// The direction of a step to a neighbour.
pub(crate) fn direction_of([east, north]: [i32; 2]) -> u8 {
    [[5, 6, 7], [4, SINK, 0], [3, 2, 1]][(north + 1) as usize][(east + 1) as usize]
}

/// A rectangle of one layer's nodes. Its planes run row by row from the south-west.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    /// The south-west node.
    pub(crate) corner: [i64; 2],
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Area {
    /// The tile of this side that holds a node. The origin lies in the middle of one, since most worlds are first seen there.
    #[inline]
    pub(crate) fn tile_around(node: [i64; 2], side: usize) -> Self {
        let length = side as i64;
        Self::square(node.map(|node| (node + length / 2).div_euclid(length) * length - length / 2), side)
    }

    /// The tiles of this side that cover it, row by row.
    pub(crate) fn tiles(self, side: usize) -> impl Iterator<Item = Self> {
        let ([west, south], [east, north]) = (Self::tile_around(self.corner, side).corner, self.end());
        (south..north)
            .step_by(side)
            .flat_map(move |y| (west..east).step_by(side).map(move |x| Self::square([x, y], side)))
    }

    pub(crate) fn square(corner: [i64; 2], side: usize) -> Self {
        Self { corner, width: side, height: side }
    }

    pub(crate) fn len(self) -> usize {
        self.width * self.height
    }

    /// The node just past the north-east one, on both axes.
    pub(crate) fn end(self) -> [i64; 2] {
        [self.corner[0] + self.width as i64, self.corner[1] + self.height as i64]
    }

    pub(crate) fn grown(self, margin: usize) -> Self {
        let corner = self.corner.map(|node| node - margin as i64);
        Self { corner, width: self.width + 2 * margin, height: self.height + 2 * margin }
    }

    pub(crate) fn shrunk(self, margin: usize) -> Self {
        let corner = self.corner.map(|node| node + margin as i64);
        Self { corner, width: self.width - 2 * margin, height: self.height - 2 * margin }
    }

    /// The nodes of the layer above that lie on or around these. Node `n` there is node `2n` here.
    pub(crate) fn parents(self) -> Self {
        let corner = self.corner.map(|node| node >> 1);
        let [width, height] = [0, 1].map(|axis| ((self.end()[axis] >> 1) + 1 - corner[axis]) as usize);
        Self { corner, width, height }
    }

    /// The nodes that are in both areas.
    pub(crate) fn overlap(self, other: Self) -> Self {
        let corner = [0, 1].map(|axis| self.corner[axis].max(other.corner[axis]));
        let side = |axis: usize| (self.end()[axis].min(other.end()[axis]) - corner[axis]).max(0) as usize;
        Self { corner, width: side(0), height: side(1) }
    }

    /// The index of a node that is in the area.
    #[inline(always)]
    pub(crate) fn index(self, [x, y]: [i64; 2]) -> usize {
        (y - self.corner[1]) as usize * self.width + (x - self.corner[0]) as usize
    }

    /// The index of the node at this column and row, if that is in the area.
    #[inline(always)]
    pub(crate) fn checked_index(self, [column, row]: [i32; 2]) -> Option<usize> {
        let (column, row) = (column as usize, row as usize);
        (column < self.width && row < self.height).then(|| row * self.width + column)
    }

    /// The node at this column and row.
    #[inline(always)]
    pub(crate) fn node(self, [column, row]: [i32; 2]) -> [i64; 2] {
        [self.corner[0] + i64::from(column), self.corner[1] + i64::from(row)]
    }

    /// The index of the neighbour in a direction, which must be in the area.
    #[inline(always)]
    pub(crate) fn neighbour(self, index: usize, direction: u8) -> usize {
        let [east, north] = STEPS[usize::from(direction)];
        index.wrapping_add_signed(north as isize * self.width as isize + east as isize)
    }

    /// The indices of each row of a part of the area.
    #[inline(always)]
    pub(crate) fn rows(self, part: Self) -> impl Iterator<Item = Range<usize>> {
        let (first, rows) = if part.len() == 0 { (0, 0) } else { (self.index(part.corner), part.height) };
        (0..rows).map(move |row| first + row * self.width..first + row * self.width + part.width)
    }

    /// Copies the nodes of `part`, which lie in both areas, from a plane of `from` to a plane of this one.
    pub(crate) fn copy<T: Copy>(self, out: &mut [T], from: Self, values: &[T], part: Self) {
        self.rows(part).zip(from.rows(part)).for_each(|(to, from)| out[to].copy_from_slice(&values[from]));
    }

    /// The plane of a part of the area.
    pub(crate) fn crop<T: Copy>(self, values: &[T], part: Self) -> Plane<T> {
        let mut plane = Vec::with_capacity(part.len());
        self.rows(part).for_each(|row| plane.extend_from_slice(&values[row]));
        plane.into()
    }
}
