//! Finding the river curves near a sample quickly.

use super::curves::Curve;
use super::nodes::{LAKE, Nodes, STREAM};
use super::spots::Spot;
use super::streams::Streams;
use crate::context::Tile;

/// The curves of the rivers in an area that drain at least `least` cells. Steps under a lake or the sea are left out.
pub(super) fn river_curves(nodes: &Nodes, least: f32, sea: f32) -> Vec<Curve> {
    let mut streams = Streams::default();
    streams.collect(nodes, |flags, flow| flags & STREAM != 0 && flow >= least);
    let is_in_lake = |index: u32| nodes.flags[index as usize] & LAKE != 0;
    let on_land = streams.nodes.iter().filter(|node| {
        node.height > sea
            && !(is_in_lake(node.index) && streams.get(node.next).is_none_or(|next| is_in_lake(next.index)))
    });
    on_land.filter_map(|node| Curve::of(&streams, node)).collect()
}

/// Curves, and for each cell of a tile those that pass near it.
#[derive(Debug, Default)]
pub(super) struct CurveIndex {
    curves: Vec<Curve>,
    width: usize,
    /// Where each cell's curves start in `numbers`. It is empty if there are no curves.
    starts: Vec<u32>,
    numbers: Vec<u32>,
}

impl CurveIndex {
    /// `reach` says how far from each curve a sample must still find it, in cells.
    pub(super) fn new(curves: Vec<Curve>, sides: [usize; 2], reach: impl Fn(&Curve) -> f32) -> Self {
        if curves.is_empty() {
            return Self::default();
        }
        let mut starts = vec![0_u32; sides[0] * sides[1] + 1];
        curves.iter().for_each(|curve| curve.for_each_near(sides, reach(curve), |_, cell| starts[cell] += 1));
        // Each entry becomes the end of its cell's list, and moves back to the start as the list is filled.
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut numbers = vec![0; total as usize];
        for (number, curve) in (0..).zip(&curves) {
            curve.for_each_near(sides, reach(curve), |_, cell| {
                starts[cell] -= 1;
                numbers[starts[cell] as usize] = number;
            });
        }
        Self { curves, width: sides[0], starts, numbers }
    }

    #[inline(always)]
    pub(super) fn near(&self, spot: &Spot) -> impl Iterator<Item = &Curve> {
        let cell = spot.place[1] as usize * self.width + spot.place[0] as usize;
        let numbers = match self.starts.get(cell..cell + 2) {
            Some(&[start, end]) => &self.numbers[start as usize..end as usize],
            _ => &[],
        };
        numbers.iter().map(|&number| &self.curves[number as usize])
    }
}

impl Tile for CurveIndex {
    fn heap_bytes(&self) -> usize {
        self.curves.capacity() * size_of::<Curve>()
            + size_of_val(&self.starts[..])
            + size_of_val(&self.numbers[..])
    }
}
