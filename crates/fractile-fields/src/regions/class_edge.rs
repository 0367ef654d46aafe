//! The distance to the nearest border between classes, such as a coast.
//!
//! The classes are read at the nodes of a lattice. Between two nodes that differ, bisection finds the border.

use std::sync::Arc;

use super::border_distance::{Crossings, Distances, OVERLAP, PARTS, with_overlap};
use super::request::Samples;
use crate::Points;
use crate::context::{Context, GeneratorId, Tile, TileKey};
use crate::points::Values;
use crate::tiles::area::Area;
use crate::tiles::input::{FieldInput, read_area};
use crate::tiles::spots::{Run, TiledLattice};

const TILE_SIDE: usize = 128;

/// The reach of [`EdgeLattice::ByPixel`], in pixels.
const PIXELS: f64 = 64.0;

/// How far borders are looked for, and how finely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EdgeLattice {
    /// Cells are `reach / 2^depth` wide.
    Fixed {
        /// The greatest distance.
        reach: f64,
        /// At most 8.
        depth: u32,
    },
    /// Cells are the greatest power of two that is no larger than the pixel, and the reach is 64 pixels.
    ByPixel,
}

/// The distance to the nearest border between the classes of a field.
#[derive(Debug)]
pub struct ClassEdge {
    id: GeneratorId,
    classes: Arc<dyn FieldInput>,
    lattice: EdgeLattice,
    periods: [Option<f64>; 2],
}

/// The classes at the nodes of a tile, as their bits.
#[derive(Debug)]
struct ClassTile {
    /// There is only one if all are the same.
    classes: Vec<u64>,
    crossings: Crossings,
}

impl Tile for ClassTile {
    fn heap_bytes(&self) -> usize {
        self.classes.capacity() * size_of::<u64>() + self.crossings.heap_bytes()
    }
}

/// Bits that are equal just where two classes are. All places that have no class count as one more.
fn bits_of(class: f64) -> u64 {
    if class.is_nan() { u64::MAX } else { (class + 0.0).to_bits() }
}

impl ClassEdge {
    /// `classes` gives whole numbers, or NaN for none. A `period` of 0 leaves its axis endless.
    pub fn new(classes: Arc<dyn FieldInput>, lattice: EdgeLattice, period: [f64; 2]) -> Self {
        let periods = period.map(|length| (length > 0.0).then_some(length));
        Self { id: GeneratorId::unique(), classes, lattice, periods }
    }

    /// Writes the distance of each sample, given its `own` class. It is NaN where there is none.
    pub fn fill(&self, at: Samples<'_>, own: Values<'_>, out: &mut [f64], context: &Context) {
        out.fill(f64::NAN);
        let (reach, mut cell, mut cells) = match self.lattice {
            EdgeLattice::Fixed { reach, depth } => (reach, reach / f64::from(1 << depth), 1 << depth),
            EdgeLattice::ByPixel => {
                let pixel = at.pixel().abs();
                let power_of_two = f64::from_bits(pixel.to_bits() & f64::INFINITY.to_bits());
                (PIXELS * pixel, power_of_two, 2 * PIXELS as usize)
            }
        };
        if let Some(length) = self.periods.into_iter().flatten().next().filter(|&length| length >= cell) {
            // A whole number of cells must fill the period.
            let fitted = length / (length / cell).ceil();
            (cell, cells) = (fitted, (cells as f64 * cell / fitted).ceil() as usize);
        }
        let moves = self.classes.reads_time();
        let lattice = TiledLattice { cell, side: TILE_SIDE, apron: 0, periods: self.periods, moves };
        lattice.for_each_tile(at, &mut |time, square, runs| {
            let tiles = Tiles { edge: self, cell, time, context };
            let (distances, nodes) = (tiles.distances(square, cells), tiles.classes(square));
            for spot in runs.iter().flat_map(Run::spots) {
                let class = own.get(spot.sample);
                let is_own =
                    |index: usize| *nodes.classes.get(index).unwrap_or(&nodes.classes[0]) == bits_of(class);
                if !class.is_nan() {
                    out[spot.sample] = (f64::from(distances.at(spot, is_own)) * cell).min(reach);
                }
            }
        });
    }
}

/// The tiles of one lattice at one time.
struct Tiles<'a> {
    edge: &'a ClassEdge,
    cell: f64,
    time: f64,
    context: &'a Context,
}

impl Tiles<'_> {
    /// `reach` is 0 for a tile of classes.
    fn key(&self, square: Area, reach: usize) -> TileKey {
        let variant = [self.time.to_bits(), self.cell.to_bits()];
        TileKey { generator: self.edge.id, variant, layer: reach as u32, corner: square.corner }
    }

    fn distances(&self, square: Area, reach: usize) -> Arc<Distances> {
        self.context.tile(self.key(square, reach), || {
            let tiles: Vec<_> =
                Distances::squares_needed(square, reach).map(|other| (other, self.classes(other))).collect();
            let around: Vec<_> = tiles.iter().map(|(other, tile)| (*other, &tile.crossings)).collect();
            Distances::measure(square, reach, &around)
        })
    }

    fn classes(&self, square: Area) -> Arc<ClassTile> {
        self.context.tile(self.key(square, 0), || {
            let numbers =
                read_area(&*self.edge.classes, with_overlap(square), self.cell, self.time, self.context);
            let classes: Vec<u64> = numbers.into_iter().map(bits_of).collect();
            if classes.iter().all(|&class| class == classes[0]) {
                return ClassTile { classes: vec![classes[0]], crossings: Crossings::default() };
            }
            let mut crossings = Crossings::between(square, &classes);
            for (axis, crossings) in crossings.0.iter_mut().enumerate() {
                self.bisect(square, axis, &classes, crossings);
            }
            ClassTile { classes, crossings }
        })
    }

    /// Moves each crossing from the middle of its step to where the class of the step's first node ends.
    fn bisect(&self, square: Area, axis: usize, classes: &[u64], crossings: &mut [[i32; 2]]) {
        let mut found = vec![0.0; crossings.len()];
        for shift in [PARTS / 4, PARTS / 8, PARTS / 16] {
            let positions = |own: usize| -> Vec<f64> {
                let cells = |&[parts, line]: &[i32; 2]| {
                    if own == axis { f64::from(parts) / f64::from(PARTS) } else { line.into() }
                };
                crossings
                    .iter()
                    .map(|crossing| (square.corner[own] as f64 + cells(crossing)) * self.cell)
                    .collect()
            };
            let (x, y) = (positions(0), positions(1));
            self.edge.classes.batch(
                Points::new(&x, &y).time(self.time).pixel(self.cell),
                &mut found,
                self.context,
            );
            for ([parts, line], &class) in crossings.iter_mut().zip(&found) {
                let node = [(*parts / PARTS) as usize, *line as usize];
                let first = classes[node[1 - axis] * (square.width + OVERLAP) + node[axis]];
                *parts += if bits_of(class) == first { shift } else { -shift };
            }
        }
    }
}
