//! Following a ray over the terrain: to where it lands, or to find the horizon.
//!
//! A ray visits the quarters of each square from near to far, and skips any that it passes wholly above.

use super::patch::{CELLS, NodeIndex, bilinear, corners};
use super::terrain::{Inside, Node, ROOTS, Terrain, quarter_corner};
use crate::data::vector::Vector;

/// The points `origin + direction * t`. x and y are measured from the eye, and z from the datum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub(super) origin: Vector,
    pub(super) direction: Vector,
}

impl Ray {
    #[inline]
    pub(super) fn at(&self, t: f64) -> Vector {
        self.origin + self.direction * t
    }

    #[inline]
    fn height_at(&self, t: f64) -> f64 {
        self.origin.0[2] + self.direction.0[2] * t
    }
}

/// The first and last `t` of a part of a ray.
type Stretch = [f64; 2];

impl Terrain {
    /// The first `t` at which the ray is on or under the surface.
    pub(super) fn hit(&self, ray: Ray, stretch: Stretch) -> Option<f64> {
        let mut hit = None;
        self.walk(ray, stretch, |ray, cell, [near, far]| {
            let gap = |t: f64| ray.height_at(t) - cell.height_under(ray, t);
            let share = first_root(gap(near), gap(0.5 * (near + far)), gap(far));
            hit = share.map(|share| near + (far - near) * share);
            hit.is_some()
        });
        hit
    }

    /// The slope from the ray's origin to the horizon, if that is between the ray's own slope and `steepest`, or else
    /// the nearer of those two. The level part of the ray's direction must have length 1.
    pub(super) fn horizon(&self, ray: Ray, stretch: Stretch, steepest: f64) -> f64 {
        let mut horizon = ray.direction.0[2];
        self.walk(ray, stretch, |ray, cell, [_, far]| {
            horizon = horizon.max((cell.height_under(ray, far) - ray.origin.0[2]) / far);
            // Only land that stands higher still matters now, so the ray is raised to skip the rest.
            ray.direction.0[2] = horizon;
            horizon >= steepest
        });
        horizon.min(steepest)
    }

    /// Calls `visit` with each cell that the ray may touch, in order, until it returns true.
    fn walk(&self, ray: Ray, stretch: Stretch, visit: impl FnMut(&mut Ray, &Cell, Stretch) -> bool) {
        if stretch[0] < stretch[1] {
            let inverse = [0, 1].map(|axis| 1.0 / ray.direction.0[axis]);
            Walk { terrain: self, ray, inverse, visit }.roots([0, 0], ROOTS as isize, stretch);
        }
    }
}

/// Where a parabola first falls to 0, between 0 and 1, given its values at 0, 1/2 and 1. The gap between a ray and a
/// bilinear cell is such a parabola. In a hole it is NaN, which has no root.
#[inline]
fn first_root(start: f64, middle: f64, end: f64) -> Option<f64> {
    if start <= 0.0 {
        return Some(0.0);
    }
    let quadratic = 2.0 * (start - 2.0 * middle + end);
    let linear = end - start - quadratic;
    let root = 2.0 * start / ((linear * linear - 4.0 * quadratic * start).sqrt() - linear);
    (0.0..=1.0).contains(&root).then_some(root)
}

/// One cell of a leaf.
struct Cell {
    corner: [f64; 2],
    inverse_step: f64,
    heights: [f64; 4],
}

impl Cell {
    #[inline]
    fn height_under(&self, ray: &Ray, t: f64) -> f64 {
        let Vector([x, y, _]) = ray.at(t);
        let within = [(x - self.corner[0]) * self.inverse_step, (y - self.corner[1]) * self.inverse_step];
        bilinear(self.heights, within)
    }
}

/// A ray on its way. Each method returns whether `visit` has ended it.
struct Walk<'t, V> {
    terrain: &'t Terrain,
    ray: Ray,
    /// The reciprocals of the direction's x and y.
    inverse: [f64; 2],
    visit: V,
}

impl<V: FnMut(&mut Ray, &Cell, Stretch) -> bool> Walk<'_, V> {
    /// Crosses a square of `side` by `side` roots.
    fn roots(&mut self, first: NodeIndex, side: isize, stretch: Stretch) -> bool {
        if side == 1 {
            return self.node(self.terrain.root(first.map(|index| index as usize)), stretch);
        }
        let (corner, step) = self.terrain.root_layout();
        self.quarters(middle(corner, step, first, side), stretch, |walk, quarter, stretch| {
            walk.roots(quarter_corner(first, side, quarter), side / 2, stretch)
        })
    }

    fn node(&mut self, node: &Node, stretch: Stretch) -> bool {
        let side = CELLS as isize;
        match &node.inside {
            Inside::Leaf(ceilings) => {
                self.dips_to(ceilings[0], stretch) && self.block(node, ceilings, 0, [0, 0], side, stretch)
            }
            Inside::Branch(branch) => {
                let middle = middle(node.corner, node.square.step, [0, 0], side);
                self.quarters(middle, stretch, |walk, quarter, stretch| {
                    walk.dips_to(branch.ceilings[quarter], stretch)
                        && walk.node(walk.terrain.child(node, branch, quarter), stretch)
                })
            }
        }
    }

    /// Crosses a block of `side` by `side` cells of a leaf.
    fn block(
        &mut self,
        leaf: &Node,
        ceilings: &[f32],
        block: usize,
        first: NodeIndex,
        side: isize,
        stretch: Stretch,
    ) -> bool {
        self.quarters(
            middle(leaf.corner, leaf.square.step, first, side),
            stretch,
            |walk, quarter, stretch| {
                let (block, first) = (4 * block + 1 + quarter, quarter_corner(first, side, quarter));
                if side == 2 {
                    return walk.cell(leaf, first, stretch);
                }
                walk.dips_to(ceilings[block], stretch)
                    && walk.block(leaf, ceilings, block, first, side / 2, stretch)
            },
        )
    }

    #[inline]
    fn cell(&mut self, leaf: &Node, index: NodeIndex, stretch: Stretch) -> bool {
        let (step, surface) = (leaf.square.step, &leaf.relief.surface);
        let [a, b, c, d] = corners(index);
        let cell = Cell {
            corner: middle(leaf.corner, step, index, 0),
            inverse_step: 1.0 / step,
            heights: [surface.at(a).into(), surface.at(b).into(), surface.at(c).into(), surface.at(d).into()],
        };
        (self.visit)(&mut self.ray, &cell, stretch)
    }

    #[inline]
    fn dips_to(&self, ceiling: f32, [near, far]: Stretch) -> bool {
        let lowest = if self.ray.direction.0[2] < 0.0 { far } else { near };
        self.ray.height_at(lowest) <= f64::from(ceiling)
    }

    /// Splits a stretch where it crosses the two lines through `middle`, and hands each piece to `cross`.
    #[inline(always)]
    fn quarters(
        &mut self,
        middle: [f64; 2],
        [mut near, far]: Stretch,
        mut cross: impl FnMut(&mut Self, usize, Stretch) -> bool,
    ) -> bool {
        let mut quarter = 0;
        let mut crossings = [f64::INFINITY; 2];
        for axis in 0..2 {
            let (to_middle, heading) = (middle[axis] - self.ray.origin.0[axis], self.ray.direction.0[axis]);
            let crossing = to_middle * self.inverse[axis];
            let is_ahead = heading != 0.0 && crossing > near;
            let starts_high = if heading == 0.0 { to_middle <= 0.0 } else { is_ahead == (heading < 0.0) };
            quarter |= usize::from(starts_high) << axis;
            if is_ahead {
                crossings[axis] = crossing;
            }
        }
        loop {
            let axis = usize::from(crossings[1] < crossings[0]);
            let is_last = crossings[axis] >= far;
            let end = if is_last { far } else { crossings[axis] };
            if cross(self, quarter, [near, end]) {
                return true;
            }
            if is_last {
                return false;
            }
            near = end;
            quarter ^= 1 << axis;
            crossings[axis] = f64::INFINITY;
        }
    }
}

/// The middle of a block of `side` steps, whose own corner is `first` steps from `corner`.
#[inline]
fn middle(corner: [f64; 2], step: f64, first: NodeIndex, side: isize) -> [f64; 2] {
    [corner[0] + (first[0] + side / 2) as f64 * step, corner[1] + (first[1] + side / 2) as f64 * step]
}
