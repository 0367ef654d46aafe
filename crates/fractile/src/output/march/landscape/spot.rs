//! What the terrain is like at one place.

use super::patch::{CELLS, NodeIndex, interpolate};
use super::terrain::{Inside, Node, ROOTS, Terrain};
use crate::data::vector::Vector;

/// A point of the surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub(super) position: Vector,
    pub(super) normal: Vector,
    /// The recipe's colour as an image stores it, from 0 to 1.
    pub(super) colour: Option<Vector>,
    /// The share of the pixel that water covers, and the mean depth of that water.
    pub(super) wetness: f64,
    pub(super) depth: f64,
    /// The sum, over all scales, of the slope up to the land around. It is negative on a ridge.
    pub(super) hollowness: f64,
}

impl Terrain {
    /// The spot at a position on the surface.
    pub(super) fn spot(&self, position: Vector) -> Spot {
        let Vector([x, y, height]) = position;
        let place = [x, y];
        let (corner, side) = self.root_layout();
        let mut leaf =
            self.root([0, 1].map(|axis| (((place[axis] - corner[axis]) / side) as usize).min(ROOTS - 1)));
        let mut parent = None;
        let mut hollowness = 0.0;
        let mut finest_hollowness = 0.0;
        while let Inside::Branch(branch) = &leaf.inside {
            let cells = leaf.in_cells(place);
            let [around] = interpolate(cells, |node| [branch.blurred.at(node)]);
            finest_hollowness = or_zero((around - height) / leaf.square.step).clamp(-1.0, 1.0);
            hollowness += finest_hollowness;
            let [is_east, is_north] = cells.map(|along| usize::from(along >= CELLS as f64 / 2.0));
            parent = Some(leaf);
            leaf = self.child(leaf, branch, is_east + 2 * is_north);
        }

        // Everything fades into the parent as the heights do, so that no seam shows in the light or the colour.
        let fade = parent.map_or(0.0, |_| self.viewpoint.fade(place, leaf.square.step));
        let mut values = self.read(leaf, place);
        if let Some(parent) = parent.filter(|_| fade > 0.0) {
            for (value, coarse) in values.iter_mut().zip(self.read(parent, place)) {
                *value += (coarse - *value) * fade;
            }
        }
        let [east, north, wetness, depth, red, green, blue] = values;
        Spot {
            position,
            normal: Vector([-east, -north, 1.0]).unit().unwrap_or(Vector([0.0, 0.0, 1.0])),
            colour: self.land.colour.as_ref().map(|_| Vector([red, green, blue]) * (1.0 / 255.0)),
            wetness,
            depth: or_zero(depth / wetness),
            hollowness: hollowness - finest_hollowness * fade,
        }
    }

    /// The slopes to the east and north, the wetness, the depth, and red, green and blue.
    fn read(&self, node: &Node, place: [f64; 2]) -> [f64; 7] {
        let (surface, colours) = (&node.relief.surface, self.colours(node));
        let per_two_cells = (0.5 / node.square.step) as f32;
        let values = |at @ [east, north]: NodeIndex| {
            let eastward = (surface.at([east + 1, north]) - surface.at([east - 1, north])) * per_two_cells;
            let northward = (surface.at([east, north + 1]) - surface.at([east, north - 1])) * per_two_cells;
            let depth = node.relief.depths.as_ref().map_or(0.0, |depths| depths.at(at));
            let [red, green, blue, _] = colours.map_or([0; 4], |colours| colours.at(at));
            [eastward, northward, f32::from(depth > 0.0), depth, red.into(), green.into(), blue.into()]
        };
        interpolate(node.in_cells(place), values).map(or_zero)
    }
}

/// Beside a hole, what cannot be measured counts as 0.
#[inline]
fn or_zero(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
}
