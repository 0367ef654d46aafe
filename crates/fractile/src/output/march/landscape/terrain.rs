//! The land around one eye, as a quadtree of patches that are sampled when a ray first needs them.
//!
//! A patch is split in four if it is near enough for its cells to be wider than a pixel or so. Towards the far
//! end of its range, a leaf fades into its parent, so that it meets coarser leaves without a seam. This is Strugar's
//! continuous distance-dependent level of detail (CDLOD).
//!
//! What a node holds depends only on the [`Viewpoint`], and never on which rays came before. So the tree is a
//! cache, and any window of a picture has the bits of the whole.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::land::{Land, Relief, power_of_two_below};
use super::patch::{CELLS, NODES, NodeIndex, Patch, Square, corners, interpolate};

/// The roots of the tree lie in a square of this many along each side, with the eye in the middle.
pub(super) const ROOTS: usize = 32;

/// The share of its range at which a leaf starts to fade into its parent.
const FADE_START: f64 = 0.7;

/// The least range of a patch, in its own cells. With less, a leaf could meet a coarser one that has itself
/// begun to fade.
pub(super) const LEAST_RANGE: f64 = 512.0;

/// A leaf's blocks, from the whole of it down to 2 by 2 cells.
const BLOCKS: usize = (CELLS * CELLS - 1) / 3;

/// All that decides how finely each place is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewpoint {
    /// The x and y of the eye. All other positions are measured from it, to keep their precision.
    pub(super) eye: [f64; 2],
    /// No land counts as nearer than this.
    pub(super) clearance: f64,
    /// How far from the eye a patch is used, in its own cells.
    pub(super) range: f64,
    /// How far from the eye the land is read.
    pub(super) reach: f64,
}

impl Viewpoint {
    /// The width of cell that suits a place.
    #[inline]
    pub(super) fn cell_at(&self, [x, y]: [f64; 2]) -> f64 {
        (x * x + y * y + self.clearance * self.clearance).sqrt() / self.range
    }

    /// How far a leaf with cells of `step` has faded into its parent at a place, from 0 to 1.
    #[inline]
    pub(super) fn fade(&self, place: [f64; 2], step: f64) -> f64 {
        ((self.cell_at(place) / step - FADE_START) / (1.0 - FADE_START)).clamp(0.0, 1.0)
    }
}

#[derive(Debug)]
pub(super) struct Terrain {
    pub(super) land: Land,
    pub(super) viewpoint: Viewpoint,
    /// The south-west root.
    first: Square,
    roots: Vec<OnceLock<Box<Node>>>,
    patches: AtomicUsize,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) square: Square,
    /// Its south-west corner, from the eye.
    pub(super) corner: [f64; 2],
    pub(super) relief: Relief,
    colours: OnceLock<Patch<[u8; 4]>>,
    pub(super) inside: Inside,
}

#[derive(Debug)]
pub(super) enum Inside {
    Branch(Branch),
    /// The greatest height in each block of a leaf. The quarters of block `n` are `4n + 1` to `4n + 4`.
    Leaf(Vec<f32>),
}

#[derive(Debug)]
pub(super) struct Branch {
    /// A height that each quarter is expected to stay under, so that a ray above it need not sample it.
    pub(super) ceilings: [f32; 4],
    /// The mean of the surface around each node. Land that lies below it is in a hollow.
    pub(super) blurred: Patch<f32>,
    children: [OnceLock<Box<Node>>; 4],
}

impl Terrain {
    pub(super) fn new(land: Land, viewpoint: Viewpoint) -> Self {
        // The eye is anywhere in its root, so one root fewer than half of them must cover the reach.
        let side = 2.0 * power_of_two_below(viewpoint.reach / (ROOTS / 2 - 1) as f64);
        let corner = viewpoint.eye.map(|at| ((at / side).floor() as i64 - ROOTS as i64 / 2) * CELLS as i64);
        let first = Square { corner, step: side / CELLS as f64 };
        let roots = (0..ROOTS * ROOTS).map(|_| OnceLock::new()).collect();
        Self { land, viewpoint, first, roots, patches: AtomicUsize::new(0) }
    }

    /// About how much memory it has come to hold.
    pub(super) fn bytes(&self) -> usize {
        self.patches.load(Ordering::Relaxed) * NODES * NODES * size_of::<f32>()
    }

    /// The south-west corner of all the roots, from the eye, and the side of each.
    pub(super) fn root_layout(&self) -> ([f64; 2], f64) {
        (self.corner_of(self.first), self.first.step * CELLS as f64)
    }

    /// The root that is this many east and north of the first.
    #[inline]
    pub(super) fn root(&self, index: [usize; 2]) -> &Node {
        self.roots[index[1] * ROOTS + index[0]].get_or_init(|| {
            let corner = [0, 1].map(|axis| self.first.corner[axis] + (index[axis] * CELLS) as i64);
            self.sample(Square { corner, ..self.first }, None)
        })
    }

    /// A quarter of `node`, whose inside is `branch`.
    #[inline]
    pub(super) fn child<'t>(&self, node: &Node, branch: &'t Branch, quarter: usize) -> &'t Node {
        branch.children[quarter].get_or_init(|| self.sample(node.square.quarter(quarter), Some(node)))
    }

    /// The recipe's colours in a node, if it has any. They are sampled only where a ray has landed.
    pub(super) fn colours<'t>(&self, node: &'t Node) -> Option<&'t Patch<[u8; 4]>> {
        let colour = self.land.colour.as_ref()?;
        Some(node.colours.get_or_init(|| {
            self.patches.fetch_add(1, Ordering::Relaxed);
            self.land.colours(colour, node.square)
        }))
    }

    fn corner_of(&self, square: Square) -> [f64; 2] {
        [0, 1].map(|axis| square.corner[axis] as f64 * square.step - self.viewpoint.eye[axis])
    }

    #[cold]
    fn sample(&self, square: Square, parent: Option<&Node>) -> Box<Node> {
        let corner = self.corner_of(square);
        let mut relief = self.land.relief(square);
        let nearest = corner.map(|low| 0.0_f64.clamp(low, low + square.step * CELLS as f64));
        let inside = if self.viewpoint.cell_at(nearest) < square.step / 2.0 {
            Inside::Branch(Branch::new(&relief.surface, square.step))
        } else {
            if let Some(parent) = parent {
                relief.surface = self.faded(&relief.surface, square, parent);
            }
            let mut ceilings = vec![0.0; BLOCKS];
            fill_ceilings(&relief.surface, 0, [0, 0], CELLS as isize, &mut ceilings);
            Inside::Leaf(ceilings)
        };
        self.patches.fetch_add(2 + usize::from(relief.depths.is_some()), Ordering::Relaxed);
        Box::new(Node { square, corner, relief, colours: OnceLock::new(), inside })
    }

    /// A leaf's surface, moved towards its parent's as far as each node has faded.
    fn faded(&self, surface: &Patch<f32>, square: Square, parent: &Node) -> Patch<f32> {
        let corner = self.corner_of(square);
        Patch::from_fn(|node| {
            let place = [0, 1].map(|axis| corner[axis] + node[axis] as f64 * square.step);
            let (own, fade) = (surface.at(node), self.viewpoint.fade(place, square.step));
            if fade == 0.0 {
                return own;
            }
            let [coarse] = interpolate(parent.in_cells(place), |node| [parent.relief.surface.at(node)]);
            if coarse.is_nan() { own } else { own + (coarse as f32 - own) * fade as f32 }
        })
    }
}

impl Node {
    /// A place that is measured from the eye, in cells from this node's corner.
    #[inline]
    pub(super) fn in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.corner[0]) / self.square.step, (y - self.corner[1]) / self.square.step]
    }
}

impl Branch {
    fn new(surface: &Patch<f32>, step: f64) -> Self {
        let ceilings = [0, 1, 2, 3].map(|quarter| estimate_ceiling(surface, quarter) + step as f32);
        let blurred = Patch::from_fn(|node| {
            let [east, north] = node.map(|along| along.clamp(0, CELLS as isize));
            let row = |north| (east - 1..=east + 1).map(|east| surface.at([east, north])).sum::<f32>();
            (row(north - 1) + row(north) + row(north + 1)) / 9.0
        });
        Self { ceilings, blurred, children: Default::default() }
    }
}

/// Finer samples can find a peak between these nodes. So each cell is allowed to rise above its highest corner by
/// twice as much as its corners differ. Only a spire that is thinner than a cell rises more.
fn estimate_ceiling(surface: &Patch<f32>, quarter: usize) -> f32 {
    let half = CELLS as isize / 2;
    let [west, south] = [0, 1].map(|axis| half * (quarter >> axis & 1) as isize);
    let mut ceiling = f32::NEG_INFINITY;
    for north in south - 1..=south + half {
        for east in west - 1..=west + half {
            let [a, b, c, d] = corners([east, north]).map(|node| surface.at(node));
            let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
            ceiling = ceiling.max(high + 2.0 * (high - low));
        }
    }
    ceiling
}

/// Finds the greatest height in a block of `side` cells and in each block within it. Holes do not count.
fn fill_ceilings(surface: &Patch<f32>, block: usize, corner: NodeIndex, side: isize, out: &mut [f32]) -> f32 {
    let mut ceiling = f32::NEG_INFINITY;
    if side == 2 {
        for north in corner[1]..=corner[1] + 2 {
            for east in corner[0]..=corner[0] + 2 {
                ceiling = ceiling.max(surface.at([east, north]));
            }
        }
    } else {
        for quarter in 0..4 {
            let corner = quarter_corner(corner, side, quarter);
            ceiling = ceiling.max(fill_ceilings(surface, 4 * block + 1 + quarter, corner, side / 2, out));
        }
    }
    out[block] = ceiling;
    ceiling
}

/// The corner of a quarter of the block that has this `corner` and `side`.
#[inline]
pub(super) fn quarter_corner([east, north]: NodeIndex, side: isize, quarter: usize) -> NodeIndex {
    [east + side / 2 * (quarter & 1) as isize, north + side / 2 * (quarter >> 1) as isize]
}
