//! The three ways to ask any generator.

use crate::{Error, Grid, Point, Points};

/// A pure function of position that answers a point, a batch or a grid, always with the same bits.
///
/// A grid is the fastest way to ask, because neighbouring samples share work. Where a position is
/// not finite, or lies 2^62 cells from the origin, the answer is NaN or no region.
///
/// | Generator | Sample |
/// |---|---|
/// | [`Noise`](crate::Noise), [`Terrain`](crate::Terrain) | `f32` |
/// | [`NoiseGradient`](crate::NoiseGradient) | `[f64; 3]` |
/// | [`Voronoi`](crate::Voronoi), [`Partition`](crate::Partition) | `i64`, a region's id |
/// | [`Owners`](crate::Owners) | `Option<Site>` |
/// | [`Distance`](crate::Distance), [`SetField`](crate::SetField) | `f64` |
///
/// This trait cannot be implemented outside fractile.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait Generator: Send + Sync + Sealed {
    /// What it gives at each position.
    type Sample: Copy + Default;

    /// The sample at one position.
    fn point(&self, point: impl Into<Point>) -> Self::Sample;

    /// Writes the sample at each of `points` to `out`.
    ///
    /// # Errors
    /// If the slices differ in length.
    fn batch(&self, points: Points<'_>, out: &mut [Self::Sample]) -> Result<(), Error>;

    /// Writes the samples of `grid` to `out`, north row first.
    ///
    /// # Errors
    /// If `out` does not hold exactly one item for each sample.
    fn grid(&self, grid: &Grid, out: &mut [Self::Sample]) -> Result<(), Error>;

    /// The samples of `grid` in a new vector, north row first. To fill many grids of one size,
    /// [`grid`](Self::grid) saves allocating each time.
    ///
    /// # Errors
    /// If there is no memory for so many samples.
    fn grid_to_vec(&self, grid: &Grid) -> Result<Vec<Self::Sample>, Error> {
        let mut samples = grid.buffer()?;
        self.grid(grid, &mut samples)?;
        Ok(samples)
    }
}

trait Sealed {}

impl<K: Kernel> Sealed for K {}

impl<K: Kernel> Generator for K {
    type Sample = K::Sample;

    #[inline]
    fn point(&self, point: impl Into<Point>) -> K::Sample {
        self.one(point.into())
    }

    fn batch(&self, points: Points<'_>, out: &mut [K::Sample]) -> Result<(), Error> {
        points.check(out.len())?;
        self.scattered(points, out);
        Ok(())
    }

    fn grid(&self, grid: &Grid, out: &mut [K::Sample]) -> Result<(), Error> {
        Error::check_length("the output", grid.len(), out.len())?;
        Axes::for_each_block(grid, |axes, start| self.block(axes, &mut out[start..], grid.size[0]));
        Ok(())
    }
}

/// What a generator implements. Lengths have been checked before these are called.
pub trait Kernel: Send + Sync {
    /// What the generator gives at each position.
    type Sample: Copy + Default;

    /// The sample at one position.
    fn one(&self, point: Point) -> Self::Sample {
        let mut out = [Self::Sample::default()];
        self.scattered(Points::from(&point), &mut out);
        out[0]
    }

    /// Fills `out`, which is as long as `points`.
    fn scattered(&self, points: Points<'_>, out: &mut [Self::Sample]);

    /// Writes the sample of each column and row to `out[row * stride + column]`, and nothing else.
    fn block(&self, axes: Axes<'_>, out: &mut [Self::Sample], stride: usize);
}

/// Every crossing of some columns and some rows.
///
/// Neither axis is empty. They usually run evenly east and south, but a recipe's `.at` can make
/// them anything: uneven, reversed, folded, repeated or NaN.
#[derive(Clone, Copy, Debug)]
pub struct Axes<'a> {
    /// The x of each column.
    pub x: &'a [f64],
    /// The y of each row.
    pub y: &'a [f64],
    /// The z of every sample.
    pub z: f64,
    /// The time of every sample.
    pub t: f64,
    /// The step that automatic detail stops at.
    pub pixel: f64,
}

/// Some short ranges of one coordinate. Each holds all that rounding errors can make of one position.
///
/// The sample one pixel east of `x` lies at about `x + pixel`, but seldom to the last bit. Most generators round
/// positions far more coarsely than that, and so are *steady*: they have one value all over each range.
#[derive(Clone, Copy, Debug)]
pub struct RoundingRanges<'a> {
    /// 0 for x, and 1 for y.
    pub axis: usize,
    /// The two ends of each range, in either order. There are at most 64 ranges.
    pub ends: [&'a [f64]; 2],
    /// The step that automatic detail stops at.
    pub pixel: f64,
}

/// A set of indices into a list of at most 64 items, such as the columns of a block. Bit `i` stands for the index `i`.
///
/// The bits past the end of the list mean nothing.
pub type IndexSet = u64;

/// The members of a set, in order. The bitmask of a vector's lanes is such a set too.
#[inline(always)]
pub fn indices(mut set: IndexSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let first = set.trailing_zeros() as usize;
            set &= set.checked_sub(1)?;
            Some(first)
        },
    )
}

impl Axes<'_> {
    /// Cuts `grid` into blocks, and visits each with the index of its first sample.
    #[inline]
    pub fn for_each_block(grid: &Grid, visit: impl FnMut(Axes<'_>, usize)) {
        /// Large enough to spread a block's set-up thin, small enough for the axes to sit on the stack.
        const SIDE: usize = 512;
        /// Clearing that much stack would take longer than sampling a game's chunk.
        const CHUNK: usize = 64;
        match grid.size {
            [0, _, _] | [_, 0, _] | [_, _, 0] => {}
            [..=CHUNK, ..=CHUNK, _] => Self::visit_blocks::<CHUNK>(grid, visit),
            _ => Self::visit_blocks::<SIDE>(grid, visit),
        }
    }

    fn visit_blocks<const SIDE: usize>(grid: &Grid, mut visit: impl FnMut(Axes<'_>, usize)) {
        let [columns, rows, slices] = grid.size;
        let (mut x, mut y) = ([0.0; SIDE], [0.0; SIDE]);
        for top in (0..rows).step_by(SIDE) {
            let y = &mut y[..SIDE.min(rows - top)];
            for left in (0..columns).step_by(SIDE) {
                let x = &mut x[..SIDE.min(columns - left)];
                grid.fill_axes([left, top], x, y);
                for slice in 0..slices {
                    let axes = Axes { x, y, z: grid.z(slice), t: grid.time, pixel: grid.step };
                    visit(axes, (slice * rows + top) * columns + left);
                }
            }
        }
    }
}
