//! The segments of a partition's border: edges of the finest Voronoi cells that part two regions.
//!
//! Lengths here are in cells of the layer that is traced.

use std::ops::ControlFlow;

use super::listed::{cell_at, cells_touched};
use super::window::{APRON, Window};
use crate::regions::canvas::{LISTED, Label};
use crate::regions::layer::Layer;
use crate::regions::list::{Entry, Node, Probe, Tree};
use crate::regions::polygon::{CellPolygon, dot};
use crate::regions::ruler::ONE;
use crate::regions::site::Cell;
use crate::regions::xy;

/// A Voronoi cell lies within this distance of its site, since no point is farther than √2 from the
/// site of its own square.
pub(super) const CELL_RADIUS: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) start: [f64; 2],
    pub(super) along: [f64; 2],
    /// One over the square of its length, or 0 if it is a point.
    pub(super) scale: f64,
}

impl Segment {
    /// Scales it about the origin by a power of two.
    pub(super) fn magnify(&mut self, factor: f64) {
        let scale = self.scale / (factor * factor);
        *self = Self {
            start: xy(|axis| self.start[axis] * factor),
            along: xy(|axis| self.along[axis] * factor),
            scale,
        };
    }
}

/// Cuts a polygon by the listed sites near it.
struct Neighbours<'a> {
    polygon: &'a mut CellPolygon,
    /// The polygon's site, in world units.
    site: [f64; 2],
    cell_size: f64,
}

impl Probe for Neighbours<'_> {
    fn promise(&self, node: &Node) -> f64 {
        let gaps = node.gaps(self.site).map(|gap| gap / self.cell_size);
        dot(gaps, gaps)
    }

    /// A site cuts only if it is nearer to some corner than the polygon's own site is.
    fn wants(&mut self, node: &Node, _: f64) -> bool {
        let sides: [f64; 4] =
            std::array::from_fn(|side| (node.bounds[side] - self.site[side % 2]) / self.cell_size);
        self.polygon.corners().iter().any(|&(corner, _)| {
            let gaps = xy(|axis| (sides[axis] - corner[axis]).max(corner[axis] - sides[axis + 2]).max(0.0));
            dot(gaps, gaps) <= dot(corner, corner) * (1.0 + 1e-14)
        })
    }

    fn take(&mut self, entry: &Entry, _: usize) -> ControlFlow<()> {
        self.polygon.cut(xy(|axis| (entry.at[axis] - self.site[axis]) / self.cell_size), LISTED | entry.row);
        ControlFlow::Continue(())
    }
}

/// Room to trace borders in.
#[derive(Debug, Default)]
pub(super) struct Tracer {
    polygon: CellPolygon,
    /// The site of each cell of the window, from its corner.
    sites: Vec<[f64; 2]>,
    listed: Vec<Entry>,
}

impl Tracer {
    /// Adds the segments around the sites inside the apron of a window. A
    /// segment is given by the side that has the lesser label.
    pub(super) fn trace(
        &mut self,
        layer: &Layer,
        tree: Option<&Tree>,
        window: &Window,
        out: &mut Vec<Segment>,
    ) {
        let (area, inner) = (window.area, window.area.without_apron());
        self.sites.clear();
        for row in 0..area.height as i64 {
            for column in 0..area.width as i64 {
                let place = layer.place_one([area.corner[0] + column, area.corner[1] + row, 0], 0.0);
                self.sites
                    .push(xy(|axis| [column, row][axis] as f64 + f64::from(place[axis]) / f64::from(ONE)));
            }
        }
        let (size, corner) = (layer.rulers[0].size, area.corner.map(|cell| cell as f64));
        for cell in inner.cells() {
            let (site, label) = (self.sites[area.index(cell)], window.label(cell));
            let row = |step: usize| {
                &window.labels[area.index(cell) + step * area.width - APRON * (area.width + 1)..]
                    [..2 * APRON + 1]
            };
            if !window.shared.is_empty()
                || (0..=2 * APRON).any(|step| row(step).iter().any(|&other| other > label))
            {
                let at = xy(|axis| (corner[axis] + site[axis]) * size);
                self.cut_out(window, cell, site, label, tree.map(|tree| (tree, at, size)));
                self.emit(corner, site, label, out);
            }
        }
        let Some(tree) = tree else { return };
        self.listed.clear();
        let _ = tree.sweep(
            |node| cells_touched(layer, node, inner).is_some(),
            |entry| {
                let cell = cell_at(layer, entry.at);
                self.listed.extend(inner.overlaps(cell, cell).then_some(*entry));
                ControlFlow::Continue(())
            },
        );
        for index in 0..self.listed.len() {
            let Entry { at, row } = self.listed[index];
            let site = xy(|axis| at[axis] / size - corner[axis]);
            self.cut_out(window, cell_at(layer, at), site, LISTED | row, Some((tree, at, size)));
            self.emit(corner, site, LISTED | row, out);
        }
    }

    /// Makes the polygon of a site in `cell`. `listed` gives the site and the cell size in world units.
    fn cut_out(
        &mut self,
        window: &Window,
        cell: Cell,
        site: [f64; 2],
        label: Label,
        listed: Option<(&Tree, [f64; 2], f64)>,
    ) {
        self.polygon.reset(CELL_RADIUS, label);
        // Ring by ring, so that the polygon shrinks early and the far neighbours are soon dismissed.
        for ring in 0..=APRON as i64 {
            if ring > 1 && !self.polygon.is_in_range(((ring - 1) * (ring - 1)) as f64) {
                break;
            }
            for row in -ring..=ring {
                for column in (-ring..=ring).step_by(if row.abs() == ring { 1 } else { 2 * ring as usize }) {
                    let index = window.area.index([cell[0] + column, cell[1] + row, 0]);
                    self.polygon.cut(xy(|axis| self.sites[index][axis] - site[axis]), window.labels[index]);
                }
            }
        }
        if let Some((tree, site, cell_size)) = listed {
            let _ = tree.search(&mut Neighbours { polygon: &mut self.polygon, site, cell_size });
        }
    }

    fn emit(&self, corner: [f64; 2], site: [f64; 2], label: Label, out: &mut Vec<Segment>) {
        let corners = self.polygon.corners();
        let placed = |point: [f64; 2]| xy(|axis| corner[axis] + (site[axis] + point[axis]));
        for (&(from, across), &(to, _)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if across > label {
                let (start, end) = (placed(from), placed(to));
                let along = [end[0] - start[0], end[1] - start[1]];
                let scale = 1.0 / dot(along, along);
                out.push(Segment { start, along, scale: if scale.is_finite() { scale } else { 0.0 } });
            }
        }
    }
}
