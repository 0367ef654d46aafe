//! Square grids of samples, on lattices that are fixed in the world.

use fractile_fields::Grid;

/// The cells along each side of a patch.
pub(super) const CELLS: usize = 64;

/// The nodes along each side. One more ring than the cells need lies around them, for slopes and blurring.
pub(super) const NODES: usize = CELLS + 3;

/// Where a patch lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Square {
    /// Its south-west corner, in steps east and north of the world's origin.
    pub(super) corner: [i64; 2],
    /// The side of a cell, which is a power of two.
    pub(super) step: f64,
}

impl Square {
    /// One of its quarters, with as many cells. Bit 0 of `quarter` says east, and bit 1 says north.
    pub(super) fn quarter(self, quarter: usize) -> Self {
        let corner = [0, 1].map(|axis| 2 * self.corner[axis] + (CELLS * (quarter >> axis & 1)) as i64);
        Self { corner, step: self.step / 2.0 }
    }

    /// The grid of its nodes.
    pub(super) fn grid(self, time: f64) -> Grid {
        let [west, south] = self.corner;
        let grid = Grid::new(NODES, NODES).with_step(self.step).with_time(time);
        grid.with_offset(west - 1, -(south + CELLS as i64 + 1))
    }
}

/// A value at each node of a [`Square`], in the order of its grid.
#[derive(Debug)]
pub(super) struct Patch<T>(pub(super) Vec<T>);

/// A node's place, in cells east and north of the corner. Each is from -1 to `CELLS + 1`.
pub(super) type NodeIndex = [isize; 2];

impl<T: Copy> Patch<T> {
    pub(super) fn from_fn(value: impl Fn(NodeIndex) -> T) -> Self {
        let places = -1..=CELLS as isize + 1;
        let mut values = Vec::with_capacity(NODES * NODES);
        for north in places.clone().rev() {
            values.extend(places.clone().map(|east| value([east, north])));
        }
        Self(values)
    }

    #[inline]
    pub(super) fn at(&self, [east, north]: NodeIndex) -> T {
        self.0[(CELLS as isize + 1 - north) as usize * NODES + (east + 1) as usize]
    }
}

/// The corners of a cell: south-west, south-east, north-west and north-east.
#[inline]
pub(super) fn corners([east, north]: NodeIndex) -> [NodeIndex; 4] {
    [[east, north], [east + 1, north], [east, north + 1], [east + 1, north + 1]]
}

/// Interpolates bilinearly between the values at a cell's [`corners`].
#[inline]
pub(super) fn bilinear(values: [f64; 4], [east, north]: [f64; 2]) -> f64 {
    let south_edge = values[0] + (values[1] - values[0]) * east;
    let north_edge = values[2] + (values[3] - values[2]) * east;
    south_edge + (north_edge - south_edge) * north
}

/// Interpolates the values of nodes at a place that is measured in cells from the patch's corner.
#[inline]
pub(super) fn interpolate<const N: usize>(
    place: [f64; 2],
    value: impl Fn(NodeIndex) -> [f32; N],
) -> [f64; N] {
    let cell = place.map(|along| (along as isize).clamp(0, CELLS as isize - 1));
    let within = [place[0] - cell[0] as f64, place[1] - cell[1] as f64];
    let [a, b, c, d] = corners(cell).map(value);
    std::array::from_fn(|at| bilinear([a[at].into(), b[at].into(), c[at].into(), d[at].into()], within))
}
