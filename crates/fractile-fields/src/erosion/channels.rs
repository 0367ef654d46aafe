//! Finding the river curves near a sample quickly.

use super::curves::Curve;
use super::nodes::{LAKE, Nodes, STREAM};
use super::streams::Streams;
use crate::context::Tile;
use crate::tiles::spots::Spot;

/// The curves of the rivers in an area that drain at least `least` cells. Steps under a lake or the sea are left out.
pub(super) fn river_curves(nodes: &Nodes, least: f32, sea: f32) -> Vec<Curve> {
    let mut streams = Streams::default();
    streams.collect(nodes, STREAM, least);
    let on_land = streams
        .nodes
        .iter()
        .filter(|node| node.height > sea && node.flags & streams.next(node).flags & LAKE == 0);
    on_land.filter_map(|node| Curve::of(&streams, node)).collect()
}

/// Curves, and for each cell of a tile a linked list of those that pass near it.
#[derive(Debug, Default)]
pub(super) struct CurveIndex {
    curves: Vec<Curve>,
    width: usize,
    /// For each cell, its first link. It is empty if there are no curves.
    firsts: Vec<u32>,
    /// The number of a curve, and the next link. Link 0 ends a list.
    links: Vec<(u32, u32)>,
}

impl CurveIndex {
    /// `reach` says how far from each curve a sample must still find it, in cells.
    pub(super) fn new(curves: Vec<Curve>, sides: [usize; 2], reach: impl Fn(&Curve) -> f32) -> Self {
        if curves.is_empty() {
            return Self::default();
        }
        let (mut firsts, mut links) = (vec![0; sides[0] * sides[1]], vec![(0, 0)]);
        for (number, curve) in (0..).zip(&curves) {
            let [columns, rows] = curve.cells_near(sides, reach(curve));
            for row in rows {
                for first in &mut firsts[row * sides[0]..][columns.clone()] {
                    links.push((number, std::mem::replace(first, links.len() as u32)));
                }
            }
        }
        Self { curves, width: sides[0], firsts, links }
    }

    /// The first link of each cell in a row. It is 0, or the row is empty, where no curve is near.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[u32] {
        self.firsts.get(row * self.width..(row + 1) * self.width).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn near(&self, spot: &Spot) -> impl Iterator<Item = &Curve> {
        let mut link = self.row(spot.place[1] as usize).get(spot.place[0] as usize).copied().unwrap_or(0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (number, next) = (link != 0).then(|| self.links[link as usize])?;
                link = next;
                Some(&self.curves[number as usize])
            },
        )
    }
}

impl Tile for CurveIndex {
    fn heap_bytes(&self) -> usize {
        self.curves.capacity() * size_of::<Curve>()
            + size_of_val(&self.firsts[..])
            + self.links.capacity() * size_of::<(u32, u32)>()
    }
}
