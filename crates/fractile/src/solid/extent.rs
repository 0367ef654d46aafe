//! Where a solid is, found from its distance alone.

use super::Probe;
use crate::vector::Vector;
use crate::{Field, View};

/// Cells along each side of the box that is searched.
const CELLS: usize = 32;

/// The search starts from a box this many views wide.
const REACH: f64 = 1024.0;

/// A round that leaves more than this share of every side is the last.
const SETTLED: f64 = 0.8;

/// Stops the box from closing in on a single point for ever.
const ROUNDS: usize = 24;

/// A field may be this much steeper inside a box than between its corners.
const STEEPER: f64 = 1.5;

/// Whether a box with these `sides` has the same sign throughout. Bit `n` of a corner's index is its
/// place along axis `n`.
///
/// For a distance that never overstates, a yes is certain. A field that is seen to be steeper than a
/// distance is trusted that much less.
pub(crate) fn is_clear(corners: &[f64; 8], sides: Vector) -> bool {
    let reach = sides.length() / 2.0;
    if !(corners.iter().all(|&value| value > reach) || corners.iter().all(|&value| value < -reach)) {
        return false;
    }
    let slope = |axis: usize| {
        let rise = |corner: usize| (corners[corner] - corners[corner ^ 1 << axis]).abs();
        (0..8).map(rise).fold(0.0, f64::max) / sides.0[axis]
    };
    let reach = reach * STEEPER * Vector([0, 1, 2].map(slope)).length();
    corners.iter().all(|value| value.abs() > reach)
}

/// A box and a ball that both hold a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) corners: [Vector; 2],
    pub(crate) center: Vector,
    pub(crate) radius: f64,
    /// A smaller radius, which the solid about fills.
    pub(crate) snug: f64,
}

impl Extent {
    /// Of the solid where `distance` is `level` or less. One that is endless, or is not found, gets the
    /// view's: a ball as wide as the view, around its centre at height 0.
    pub(crate) fn of(distance: &Field, level: f64, view: View, time: f64) -> Self {
        let (center, radius) = (Vector([view.center[0], view.center[1], 0.0]), view.span / 2.0);
        let cube = |radius: f64| [center - Vector([radius; 3]), center + Vector([radius; 3])];
        let search = Search { distance, level, time };
        let found = search.close_in(cube(REACH * radius)).or_else(|| search.close_in(cube(radius)));
        found.unwrap_or(Self { corners: cube(radius), center, radius, snug: radius })
    }
}

struct Search<'f> {
    distance: &'f Field,
    level: f64,
    time: f64,
}

impl Search<'_> {
    fn close_in(&self, start: [Vector; 2]) -> Option<Extent> {
        let sides = |[low, high]: [Vector; 2]| high - low;
        let mut extent = self.narrow(start)?;
        let margins = [extent.corners[0] - start[0], start[1] - extent.corners[1]];
        let half_cell = sides(start).0[0] / (2 * CELLS) as f64;
        if margins.iter().any(|margin| margin.0.iter().any(|&margin| margin < half_cell)) {
            return None;
        }
        for _ in 0..ROUNDS {
            let before = sides(extent.corners);
            extent = self.narrow(extent.corners)?;
            if sides(extent.corners)
                .zip(before, |now, before| now / before)
                .0
                .iter()
                .all(|&left| left > SETTLED)
            {
                break;
            }
        }
        Some(extent).filter(|extent| extent.radius.is_normal() && extent.center.is_finite())
    }

    /// The extent of the cells of a box that may hold some of the solid.
    fn narrow(&self, [low, high]: [Vector; 2]) -> Option<Extent> {
        const ROW: usize = CELLS + 1;
        let sides = (high - low) * (1.0 / CELLS as f64);
        let place = |index: usize| [index % ROW, index / ROW % ROW, index / (ROW * ROW)];
        let point =
            |index: usize| low + Vector(place(index).map(|at| at as f64)).zip(sides, |at, side| at * side);
        let half_diagonal = sides.length() / 2.0;
        let values: Vec<f64> =
            Probe::new(self.time, half_diagonal).read(self.distance, (0..ROW.pow(3)).map(point));
        let value = |index: usize| values[index] - self.level;

        let may_hold = |&first: &usize| {
            let corner = |at: usize| value(first + (at & 1) + (at >> 1 & 1) * ROW + (at >> 2) * ROW * ROW);
            let corners = std::array::from_fn(corner);
            // NaN and infinity are outside.
            corners.iter().any(|&value| value < f64::INFINITY)
                && !(corners[0] > 0.0 && is_clear(&corners, sides))
        };
        let cells = (0..values.len()).filter(|&index| !place(index).contains(&CELLS));
        let middles: Vec<Vector> = cells.filter(may_hold).map(|first| point(first) + sides * 0.5).collect();
        let farthest = |pick: fn(f64, f64) -> f64| middles.iter().copied().reduce(|a, b| a.zip(b, pick));
        let corners = [farthest(f64::min)? - sides * 0.5, farthest(f64::max)? + sides * 0.5];

        let center = (corners[0] + corners[1]) * 0.5;
        let radius =
            middles.iter().map(|&middle| (middle - center).length()).fold(0.0, f64::max) + half_diagonal;
        let near = (0..values.len()).filter(|&index| value(index) <= half_diagonal / 2.0);
        let snug =
            near.map(|index| (point(index) - center).length() - value(index).max(0.0)).fold(0.0, f64::max);
        Some(Extent { corners, center, radius, snug: snug.max(radius / 2.0).min(radius) })
    }
}
