//! Terrain by subdivision: midpoint displacement, diamond-square and the kriged `brownian`.
//!
//! Level 0 is a lattice of independent heights. Each level halves its spacing, keeping the old
//! points and predicting the new ones from their neighbours, plus an offset hashed from their cell.
//! Samples that are close together share one dense `window` of a level. Where they are too far
//! apart for the finest levels to be dense, each makes its own `descent` from there.

/// Runs `$body` with the constant `$reach` as `$scheme`'s [reach](Scheme::reach).
macro_rules! with_reach {
    ($scheme:expr, $reach:ident => $body:expr) => {
        with_reach!(@match $scheme, $reach, $body, Midpoint, DiamondSquare, Brownian)
    };
    (@match $scheme:expr, $reach:ident, $body:expr, $($name:ident),*) => {
        match $scheme {
            $(Scheme::$name => {
                const $reach: usize = Scheme::$name.reach();
                $body
            })*
        }
    };
}

mod builder;
mod descent;
mod interpolation;
mod kriging;
mod level;
mod plane;
mod sampler;
mod ticks;
mod window;

pub use builder::TerrainBuilder;

use self::level::{Level, Scheme};
use crate::Points;
use crate::context::GeneratorId;
use crate::generator::{Axes, IndexSet, Kernel, RoundingRanges};
use crate::lattice::Wrap;
use crate::plan::{LayerPlan, Plan, lengths};

/// Fractal heights made by subdividing a lattice of random ones, `size` apart, `depth` times.
///
/// Offsets are hashed from the lattice point, so the terrain is endless and seamless, and any window
/// is computed alone. Between the points of the finest lattice, `size / 2^depth` apart, heights are
/// interpolated bilinearly. A greater depth only adds detail: it moves no point of a coarser lattice.
///
/// A grid is fastest when its step is `size / 2^n` and its samples lie on the lattice; then levels
/// finer than the step cost nothing.
///
/// ```
/// use fractile_fields::{Edges, Generator, Grid, Terrain};
///
/// // The classic square of 2^8 + 1 points a side, rising to the north-east.
/// let terrain = Terrain::diamond_square(256.0).depth(8).edges(Edges::Clamp).corners(&[0.0, 0.0, 0.0, 2.0]).build()?;
/// let grid = Grid::new(257, 257).with_origin([0.0, 256.0]);
/// let mut heights = vec![0.0; grid.len()];
/// terrain.grid(&grid, &mut heights)?;
/// assert_eq!(heights[256], 2.0);
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terrain {
    /// Tells a window of this terrain from those of others.
    id: GeneratorId,
    scheme: Scheme,
    size: f64,
    levels: Box<[Level]>,
    stops_at_pixel: bool,
    is_profile: bool,
    edges: Edges,
    wraps: [Option<Wrap>; 2],
    /// South-west, south-east, north-west and north-east.
    corners: Option<[f32; 4]>,
    range: (f64, f64),
}

/// Whether a [`Terrain`] is endless or the square from `(0, 0)` to `(size, size)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// There are no edges.
    #[default]
    Endless,
    /// Opposite edges are joined, and the square repeats.
    Wrap,
    /// A point on an edge uses the neighbours that exist, and the edge's heights extend outwards.
    Clamp,
}

impl Terrain {
    /// The greatest depth. Heights are f32, so offsets below about 1e-7 are lost in rounding, which
    /// happens past a depth of `23 / hurst`.
    pub const MAX_DEPTH: u32 = 30;

    /// No height of [`Self::brownian`] is further than this from 0.
    const BROWNIAN_LIMIT: f32 = 4.0;

    /// Midpoint displacement: a jagged skyline along x, or with `dims(2)` a surface.
    ///
    /// Level 0 is uniform in ±1. At level `l`, the middle of each segment is the mean of its ends,
    /// and the middle of each square that of its corners, plus a uniform offset in
    /// `±2^(-hurst * l)`. The profile is the line `y = 0` of the surface. The surface has marked
    /// creases along the lines of the coarse lattices.
    pub fn midpoint(size: f64) -> TerrainBuilder {
        TerrainBuilder::new(Scheme::Midpoint, size)
    }

    /// Diamond-square (Fournier, Fussell and Carpenter 1982): craggy mountains.
    ///
    /// Level 0 is uniform in ±1. At level `l`, the middle of each square is the mean of its corners,
    /// and then the middle of each side is the mean of the diamond around it, each plus a uniform
    /// offset in `±2^(-hurst * l)`. The measured Hurst exponent is squeezed towards 0.3 (0.61
    /// for 0.7), and points of the coarse lattices stand out as spikes and pits.
    pub fn diamond_square(size: f64) -> TerrainBuilder {
        TerrainBuilder::new(Scheme::DiamondSquare, size)
    }

    /// A fractional Brownian surface, with no creases or spikes and the roughness asked for.
    ///
    /// The RMS height difference over a distance `d` is `(d / size)^hurst`, from the finest spacing
    /// up to `size / 2`; places more than about `size` apart are independent. It takes the two steps
    /// of diamond-square, but predicts each point from the 16 nearest by ordinary kriging, and adds a
    /// near-normal offset with the kriging variance (after Lewis 1987). The standard deviation is
    /// about 0.7, and heights are held to ±4.
    ///
    /// ```
    /// use fractile_fields::{Generator, Terrain};
    ///
    /// let land = Terrain::brownian(4096.0).hurst(0.75).depth(12).seed(7).build()?;
    /// let metres = 900.0 * land.point([1e9, -250.0]);
    /// assert!(metres.abs() <= 3600.0);
    /// # Ok::<(), fractile_fields::Error>(())
    /// ```
    pub fn brownian(size: f64) -> TerrainBuilder {
        TerrainBuilder::new(Scheme::Brownian, size)
    }

    /// The least and greatest height there can be, rounding included. Nearly all lie in the middle half.
    pub fn range(&self) -> (f64, f64) {
        self.range
    }

    /// What its shader is written from.
    #[doc(hidden)]
    pub fn plan(&self) -> Plan {
        let layer = |(index, level): (usize, &Level)| {
            let [x, y] = level.periods;
            LayerPlan::new(&level.key, [x, y, None], self.size / (1_u64 << index) as f64, level.amplitudes)
        };
        Plan {
            skew: 0.0,
            dims: if self.is_profile { 1 } else { 2 },
            layers: self.levels.iter().enumerate().map(layer).collect(),
            stops_at_pixel: self.stops_at_pixel,
            periods: lengths([self.wraps[0], self.wraps[1], None]),
        }
    }

    /// The heights that were given to its corners: south-west, south-east, north-west and north-east.
    #[doc(hidden)]
    pub fn corners(&self) -> Option<[f32; 4]> {
        self.corners
    }

    /// Whether it is a skyline, which is the same at every y.
    #[doc(hidden)]
    pub fn is_profile(&self) -> bool {
        self.is_profile
    }

    /// The indices of the `ranges` within which the heights may change.
    #[doc(hidden)]
    pub fn unsteady(&self, ranges: RoundingRanges<'_>) -> IndexSet {
        sampler::unsteady(self, ranges)
    }

    /// The finest level that a sample of this step has.
    fn depth_for(&self, pixel: f64) -> usize {
        let deepest = self.levels.len() - 1;
        let is_fine_enough = |&level: &usize| self.size <= pixel.abs() * (1_u64 << level) as f64;
        if self.stops_at_pixel { (0..deepest).find(is_fine_enough).unwrap_or(deepest) } else { deepest }
    }
}

impl Kernel for Terrain {
    type Sample = f32;

    fn scattered(&self, points: Points<'_>, out: &mut [f32]) {
        sampler::scattered(self, points, out);
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f32], stride: usize) {
        sampler::block(self, axes, out, stride);
    }
}

#[cfg(test)]
mod tests;
