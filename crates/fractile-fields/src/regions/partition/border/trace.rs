//! Finds the segments of the border within one window.
//!
//! Each site near a border gets its Voronoi cell as a polygon, whose edges know the label of the site
//! across them. An edge between two different labels is part of the border. It is reported by the side with
//! the lesser label, so that it is reported only once.
//!
//! Lengths here are in cells of the layer that is traced, and positions are measured from the corner of the
//! window.

use std::ops::ControlFlow;

use super::segment::Segment;
use crate::regions::label::{LISTED, Label};
use crate::regions::lattice::{Layer, ONE_CELL};
use crate::regions::list::{ListedSite, Node, SiteTree, TreeVisitor};
use crate::regions::partition::cell_rect::APRON;
use crate::regions::partition::listed_cells::{cell_at, cells_touched};
use crate::regions::partition::window::LabelWindow;
use crate::regions::plane::{dot, xy};
use crate::regions::polygon::CellPolygon;
use crate::regions::site::Cell;

/// A Voronoi cell lies within this distance of its site, because no point is farther than √2 from the site
/// of its own square.
pub(super) const CELL_RADIUS: f64 = 1.5;

/// The site whose Voronoi cell is traced. It may be from the lattice or from the list.
#[derive(Clone, Copy)]
struct TracedSite {
    /// The lattice cell that it lies in.
    cell: Cell,
    position: [f64; 2],
    world_position: [f64; 2],
    label: Label,
}

/// Traces borders, in memory that it uses again.
#[derive(Debug, Default)]
pub(super) struct Tracer {
    polygon: CellPolygon,
    /// The position of the site in each cell of the window.
    lattice_sites: Vec<[f64; 2]>,
    /// The listed sites inside the window's apron.
    listed_sites: Vec<ListedSite>,
}

impl Tracer {
    /// Adds the segments around the sites that are inside the apron of a window of `layer`. They are
    /// measured from the origin.
    pub(super) fn trace(
        &mut self,
        layer: &Layer,
        tree: Option<&SiteTree>,
        window: &LabelWindow,
        out: &mut Vec<Segment>,
    ) {
        let rect = window.rect;
        let inner = rect.without_apron();
        let size = layer.cell_size();
        let corner = xy(|axis| rect.corner[axis] as f64);
        self.lattice_sites.clear();
        for cell in rect.cells() {
            let place = layer.place_site(cell, 0.0);
            self.lattice_sites.push(xy(|axis| {
                (cell[axis] - rect.corner[axis]) as f64 + f64::from(place[axis]) / f64::from(ONE_CELL)
            }));
        }

        for cell in inner.cells() {
            let label = window.label(cell);
            if !window.contested.is_empty() || has_greater_label_nearby(window, cell, label) {
                let position = self.lattice_sites[rect.index(cell)];
                let world_position = xy(|axis| (corner[axis] + position[axis]) * size);
                self.trace_site(
                    layer,
                    tree,
                    window,
                    TracedSite { cell, position, world_position, label },
                    out,
                );
            }
        }

        let Some(tree) = tree else { return };
        self.listed_sites.clear();
        let _ = tree.sweep(
            |node| cells_touched(layer, node, inner).is_some(),
            |site| {
                if inner.contains(cell_at(layer, site.position)) {
                    self.listed_sites.push(*site);
                }
                ControlFlow::Continue(())
            },
        );
        for index in 0..self.listed_sites.len() {
            let ListedSite { position: world_position, row } = self.listed_sites[index];
            let position = xy(|axis| world_position[axis] / size - corner[axis]);
            let site = TracedSite {
                cell: cell_at(layer, world_position),
                position,
                world_position,
                label: LISTED | row,
            };
            self.trace_site(layer, Some(tree), window, site, out);
        }
    }

    /// Makes the polygon of one site, and adds those of its edges that have a greater label across them.
    fn trace_site(
        &mut self,
        layer: &Layer,
        tree: Option<&SiteTree>,
        window: &LabelWindow,
        site: TracedSite,
        out: &mut Vec<Segment>,
    ) {
        self.polygon.reset(CELL_RADIUS, site.label);
        self.cut_by_lattice(window, site);
        if let Some(tree) = tree {
            let _ = tree.search(&mut ListedCutter {
                polygon: &mut self.polygon,
                site: site.world_position,
                cell_size: layer.cell_size(),
            });
        }
        let from_origin = |point: [f64; 2]| {
            xy(|axis| window.rect.corner[axis] as f64 + (site.position[axis] + point[axis]))
        };
        let corners = self.polygon.corners();
        for (&(from, across), &(to, _)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if across > site.label {
                out.push(Segment::new(from_origin(from), from_origin(to)));
            }
        }
    }

    /// Cuts the polygon by the lattice sites around it. They are taken ring by ring, so that the polygon
    /// shrinks early and the far ones are soon dismissed.
    fn cut_by_lattice(&mut self, window: &LabelWindow, site: TracedSite) {
        for ring in 0..=APRON as i64 {
            if ring > 1 && !self.polygon.is_in_range(((ring - 1) * (ring - 1)) as f64) {
                break;
            }
            for row in -ring..=ring {
                // The first and the last row of a ring are whole, and the others have only their two ends.
                let step = if row.abs() == ring { 1 } else { 2 * ring as usize };
                for column in (-ring..=ring).step_by(step) {
                    let index = window.rect.index([site.cell[0] + column, site.cell[1] + row, 0]);
                    self.polygon.cut(
                        xy(|axis| self.lattice_sites[index][axis] - site.position[axis]),
                        window.labels[index],
                    );
                }
            }
        }
    }
}

/// Whether any site within the apron's width of a cell has a label greater than `label`. If none has, the
/// cell reports no segment.
fn has_greater_label_nearby(window: &LabelWindow, cell: Cell, label: Label) -> bool {
    let width = window.rect.width;
    let south_west = window.rect.index(cell) - APRON * (width + 1);
    (0..=2 * APRON).any(|row| {
        window.labels[south_west + row * width..][..2 * APRON + 1].iter().any(|&other| other > label)
    })
}

/// Cuts a polygon by the listed sites near it.
struct ListedCutter<'a> {
    polygon: &'a mut CellPolygon,
    /// The polygon's site, in world units.
    site: [f64; 2],
    cell_size: f64,
}

impl TreeVisitor for ListedCutter<'_> {
    fn distance_to(&self, node: &Node) -> f64 {
        let gaps = node.gaps(self.site);
        let gaps = xy(|axis| gaps[axis] / self.cell_size);
        dot(gaps, gaps)
    }

    /// A site cuts the polygon only if it is nearer to some corner than the polygon's own site is.
    fn wants(&mut self, node: &Node, _: f64) -> bool {
        let low = xy(|axis| (node.bounds[axis] - self.site[axis]) / self.cell_size);
        let high = xy(|axis| (node.bounds[axis + 2] - self.site[axis]) / self.cell_size);
        self.polygon.corners().iter().any(|&(corner, _)| {
            let gaps = xy(|axis| (low[axis] - corner[axis]).max(corner[axis] - high[axis]).max(0.0));
            dot(gaps, gaps) <= dot(corner, corner) * (1.0 + 1e-14)
        })
    }

    fn visit(&mut self, site: &ListedSite, _: usize) -> ControlFlow<()> {
        self.polygon
            .cut(xy(|axis| (site.position[axis] - self.site[axis]) / self.cell_size), LISTED | site.row);
        ControlFlow::Continue(())
    }
}
