//! The distance to a partition's border.
//!
//! The border is kept in quadtrees of patches, each 8x8 cells of one layer, that are opened only as
//! searches come near. A search takes the nearest patch first, so its cost follows the depth and
//! not the length of the border. Patches are remembered from one request to the next, but they are
//! a function of the partition alone. Lengths here are in finest cells.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use fearless_simd::prelude::*;

use super::border::{CELL_RADIUS, Segment, Tracer};
use super::stack::Stack;
use super::window::{APRON, Area, MIXED, Window, Workshop};
use crate::regions::layer::Layer;
use crate::regions::list::Closest;
use crate::regions::tile::Tile;
use crate::simd::{F64s, load};

const PATCH_BITS: usize = 3;
const PATCH: usize = 1 << PATCH_BITS;

/// Samples search together, in squares of this side on a grid.
const PACKET_SIDE: usize = 4;
const PACKET: usize = PACKET_SIDE * PACKET_SIDE;

/// An atlas starts afresh once it holds this many patches, which take about 10 MB.
const MAX_PATCHES: usize = 1 << 14;

/// How many partitions a thread remembers.
const MAX_ATLASES: usize = 4;

/// Far more than the rounding of a distance to a segment: a length, and a factor on its square.
const PADDING: f64 = 1e-6;
const SHRINK: f64 = 1.0 - 1e-14;

#[derive(Debug)]
struct Patch {
    /// Holds all the segments below it.
    bounds: [f64; 4],
    corner: [i64; 2],
    layer: usize,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    /// Not yet opened. All but a root have the window of the patch above.
    Unknown(Option<usize>),
    Patches(Range<usize>),
    Segments(Range<usize>),
}

/// What is known of one partition's border.
#[derive(Debug, Default)]
struct Atlas {
    roots: HashMap<[i64; 2], usize>,
    patches: Vec<Patch>,
    windows: Vec<Window>,
    segments: Vec<Segment>,
}

/// The layers, the serial of the list's index, the level and the depth. A weak pointer keeps its
/// address from being reused.
type Identity = (Weak<[Layer]>, [u64; 3]);

#[derive(Debug, Default)]
struct Scratch {
    /// The latest first.
    atlases: Vec<(Identity, Atlas)>,
    tools: Tools,
}

#[derive(Debug, Default)]
struct Tools {
    workshop: Workshop,
    tracer: Tracer,
    /// Patches to visit, each after the square of its distance, the nearest last.
    queue: Vec<(f64, usize)>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Writes the distance from each sample to the border, or `reach` if that is less.
pub(super) fn measure(
    layers: &Arc<[Layer]>,
    stack: Stack<'_>,
    reach: f64,
    tile: Tile<'_>,
    plane: &mut [f64],
) {
    let numbers = [stack.tree.map_or(0, |tree| tree.serial), stack.level as u64, stack.depth as u64];
    let owner = Arc::downgrade(layers);
    SCRATCH.with_borrow_mut(|Scratch { atlases, tools }| {
        let known =
            atlases.iter().position(|(identity, _)| identity.0.ptr_eq(&owner) && identity.1 == numbers);
        let entry = known.map_or_else(|| ((owner, numbers), Atlas::default()), |at| atlases.remove(at));
        atlases.truncate(MAX_ATLASES - 1);
        atlases.insert(0, entry);
        let mut survey = Survey { stack, reach, atlas: &mut atlases[0].1, tools };
        dispatch!(simd => survey.tile(simd, tile, plane));
    });
}

struct Survey<'a> {
    stack: Stack<'a>,
    reach: f64,
    atlas: &'a mut Atlas,
    tools: &'a mut Tools,
}

/// Positions that search together, and the square of the least distance that each has found.
struct Packet {
    at: [[f64; PACKET]; 2],
    least: [f64; PACKET],
}

impl Survey<'_> {
    #[inline(always)]
    fn tile<S: Simd>(&mut self, simd: S, tile: Tile<'_>, plane: &mut [f64]) {
        let (columns, rows) = (tile.columns(), tile.rows());
        let width = if rows == 1 { PACKET } else { PACKET_SIDE };
        let (mut at, mut indices) = ([[0.0; PACKET]; 2], [0; PACKET]);
        for top in (0..rows).step_by(PACKET_SIDE) {
            for left in (0..columns).step_by(width) {
                let mut count = 0;
                for row in top..rows.min(top + PACKET_SIDE) {
                    for column in left..columns.min(left + width) {
                        [at[0][count], at[1][count]] = tile.position(column, row);
                        indices[count] = tile.index(column, row);
                        count += 1;
                    }
                }
                let distances = self.packet(simd, [&at[0][..count], &at[1][..count]]);
                indices[..count].iter().zip(distances).for_each(|(&index, distance)| plane[index] = distance);
            }
        }
    }

    #[inline(always)]
    fn packet<S: Simd>(&mut self, simd: S, positions: [&[f64]; 2]) -> [f64; PACKET] {
        let (rulers, count) = (self.stack.layers[self.stack.depth].rulers, positions[0].len());
        let mut at = [[0.0; PACKET]; 2];
        for axis in 0..2 {
            for start in (0..PACKET).step_by(F64s::<S>::LEN) {
                let (cells, _, valid) =
                    rulers[axis].measure(simd, load(simd, &positions[axis][start.min(count - 1)..]));
                let cells = valid.select(cells, F64s::<S>::splat(simd, f64::NAN));
                cells.store_slice(&mut at[axis][start..start + F64s::<S>::LEN]);
            }
        }
        // A lattice region lies within 2√2 cells of its site, so a border is never farther than that.
        let (size, coarsest) = (rulers[0].size, self.root_width() / PATCH as f64);
        let limit = (self.reach / size).min(if self.stack.first_layer() == self.stack.level {
            3.0 * coarsest
        } else {
            f64::INFINITY
        });
        let together = at.iter().all(|axis| axis.iter().all(|cells| (cells - axis[0]).abs() <= coarsest));
        let mut distances = [f64::NAN; PACKET];
        for lane in 0..if together { 1 } else { count } {
            if at[0][lane].is_nan() || at[1][lane].is_nan() {
                // A list owns the points past the last cell too.
                if self.stack.list.is_some() && Closest::can_reach([positions[0][lane], positions[1][lane]]) {
                    distances[lane] = self.reach;
                }
                continue;
            }
            let mut packet = Packet { at, least: [limit * limit; PACKET] };
            if !together {
                packet.at = [[at[0][lane]; PACKET], [at[1][lane]; PACKET]];
            }
            self.search(simd, &mut packet, limit);
            let lanes = if together { 0..PACKET } else { lane..lane + 1 };
            for (distance, &least) in distances[lanes.clone()].iter_mut().zip(&packet.least[lanes]) {
                *distance =
                    if least < limit * limit { (least.sqrt() * size).min(self.reach) } else { self.reach };
            }
        }
        distances
    }

    fn root_width(&self) -> f64 {
        (1_u64 << (self.stack.depth - self.stack.first_layer() + PATCH_BITS)) as f64
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, packet: &mut Packet, limit: f64) {
        if self.atlas.patches.len() > MAX_PATCHES {
            *self.atlas = Atlas::default();
        }
        let (width, margin) = (self.root_width(), limit + 2.0 * CELL_RADIUS);
        let [columns, rows] = packet.at.each_ref().map(|cells| {
            let [low, high] =
                cells.iter().fold([cells[0]; 2], |[low, high], &cell| [low.min(cell), high.max(cell)]);
            ((low - margin) / width).floor() as i64..=((high + margin) / width).floor() as i64
        });
        self.tools.queue.clear();
        for row in rows {
            for column in columns.clone() {
                let root = self.root([column, row].map(|index| index << PATCH_BITS));
                self.enqueue(packet.gap(simd, self.atlas.patches[root].bounds), root);
            }
        }
        while let Some((_, index)) = self.tools.queue.pop() {
            // The samples that it was nearest to may have found something nearer since.
            let gap = packet.gap(simd, self.atlas.patches[index].bounds);
            if gap == f64::INFINITY || self.tools.queue.last().is_some_and(|&(next, _)| next < gap) {
                self.enqueue(gap, index);
                continue;
            }
            match self.atlas.patches[index].contents.clone() {
                Contents::Unknown(above) => {
                    self.open(index, above);
                    self.enqueue(gap, index);
                }
                Contents::Patches(patches) => {
                    for patch in patches {
                        self.enqueue(packet.gap(simd, self.atlas.patches[patch].bounds), patch);
                    }
                }
                Contents::Segments(segments) => packet.approach(simd, &self.atlas.segments[segments]),
            }
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, gap: f64, patch: usize) {
        let queue = &mut self.tools.queue;
        if gap < f64::INFINITY {
            let mut at = queue.len();
            queue.push((gap, patch));
            while at > 0 && queue[at - 1].0 < gap {
                queue[at] = queue[at - 1];
                at -= 1;
            }
            queue[at] = (gap, patch);
        }
    }

    fn root(&mut self, corner: [i64; 2]) -> usize {
        let (layer, Atlas { roots, patches, .. }) = (self.stack.first_layer(), &mut *self.atlas);
        *roots.entry(corner).or_insert_with(|| {
            let bounds =
                bounds_of_cells(corner, corner.map(|cell| cell + PATCH as i64 - 1), self.stack.depth - layer);
            patches.push(Patch { bounds, corner, layer, contents: Contents::Unknown(None) });
            patches.len() - 1
        })
    }

    #[inline(never)]
    fn open(&mut self, index: usize, above: Option<usize>) {
        let (stack, atlas, Tools { workshop, tracer, .. }) = (self.stack, &mut *self.atlas, &mut *self.tools);
        let Patch { corner, layer, .. } = atlas.patches[index];
        let side = PATCH + 2 * APRON;
        let area = Area { corner: corner.map(|cell| cell - APRON as i64), width: side, height: side };
        let mut window = Window::default();
        match above {
            Some(above) => workshop.refine(stack, layer, &atlas.windows[above], area, &mut window),
            None => workshop.start(stack, area, &mut window),
        }
        let mut bounds = NOTHING;
        let contents = if layer == stack.depth {
            let first = atlas.segments.len();
            tracer.trace(&stack.layers[layer], stack.tree, &window, &mut atlas.segments);
            for &Segment { start: [x, y], along: [dx, dy], .. } in &atlas.segments[first..] {
                bounds = union(union(bounds, [x, y, x, y]), [x + dx, y + dy, x + dx, y + dy]);
            }
            Contents::Segments(first..atlas.segments.len())
        } else {
            let first = atlas.patches.len();
            workshop.agree(&window, 2 * APRON + 1);
            for quarter in
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|quarter| quarter.map(|half| half * PATCH as i64 / 2))
            {
                let mixed = Area { corner: quarter, width: PATCH / 2, height: PATCH / 2 }.cells();
                let mixed =
                    mixed.filter(|&[x, y, _]| workshop.agreed[y as usize * side + x as usize] == MIXED);
                let cells = mixed.map(|[x, y, _]| [corner[0] + x, corner[1] + y]);
                if let Some(own) =
                    cells.map(|cell| bounds_of_cells(cell, cell, stack.depth - layer)).reduce(union)
                {
                    let (corner, above) =
                        ([0, 1].map(|axis| 2 * (corner[axis] + quarter[axis])), Some(atlas.windows.len()));
                    atlas.patches.push(Patch {
                        bounds: own,
                        corner,
                        layer: layer + 1,
                        contents: Contents::Unknown(above),
                    });
                    bounds = union(bounds, own);
                }
            }
            atlas.windows.push(window);
            Contents::Patches(first..atlas.patches.len())
        };
        atlas.patches[index] = Patch { bounds, corner, layer, contents };
    }
}

/// The box that holds nothing.
const NOTHING: [f64; 4] = [f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY];

fn union(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// A box around the Voronoi cells of all finest sites in some cells that are `2^halvings` wide.
fn bounds_of_cells(low: [i64; 2], high: [i64; 2], halvings: usize) -> [f64; 4] {
    let width = (1_u64 << halvings) as f64;
    // Far from the origin, a segment's ends are rounded to the spacing of f64.
    let side = |cell: i64, outwards: f64| {
        let wall = cell as f64 * width;
        wall + outwards * (CELL_RADIUS + wall.abs() * 1e-15)
    };
    [side(low[0], -1.0), side(low[1], -1.0), side(high[0] + 1, 1.0), side(high[1] + 1, 1.0)]
}

impl Packet {
    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, start: usize) -> [F64s<S>; 3] {
        let lanes = start..start + F64s::<S>::LEN;
        let x = F64s::<S>::from_slice(simd, &self.at[0][lanes.clone()]);
        let y = F64s::<S>::from_slice(simd, &self.at[1][lanes.clone()]);
        [x, y, F64s::<S>::from_slice(simd, &self.least[lanes])]
    }

    /// The least square of the distance to a box, among the samples that could find something
    /// nearer in it. Infinite if there are none.
    #[inline(always)]
    fn gap<S: Simd>(&self, simd: S, [x0, y0, x1, y1]: [f64; 4]) -> f64 {
        let mut gap = F64s::<S>::splat(simd, f64::INFINITY);
        for start in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, least] = self.lanes(simd, start);
            let dx = ((-x + x0).max(x - x1) - PADDING).max(0.0);
            let dy = ((-y + y0).max(y - y1) - PADDING).max(0.0);
            let square = (dx * dx + dy * dy) * SHRINK;
            gap = square.simd_lt(least).select(gap.min(square), gap);
        }
        gap.reduce_min()
    }

    #[inline(always)]
    fn approach<S: Simd>(&mut self, simd: S, segments: &[Segment]) {
        for start in (0..PACKET).step_by(F64s::<S>::LEN) {
            let [x, y, mut least] = self.lanes(simd, start);
            for &Segment { start, along, scale } in segments {
                let (x, y) = (x - start[0], y - start[1]);
                // The sign of a zero share is lost when the difference is squared.
                let share = ((x * along[0] + y * along[1]) * scale).max(0.0).min(1.0);
                let (dx, dy) = (x - share * along[0], y - share * along[1]);
                least = least.min(dx * dx + dy * dy);
            }
            least.store_slice(&mut self.least[start..start + F64s::<S>::LEN]);
        }
    }
}
