//! The partition of space.
//!
//! Every sample walks up through the layers. Neighbouring samples soon arrive at the same site, and from there on they
//! share one walker. A grid whose step is about the finest cell so takes under two searches for each sample, at any depth.

use fearless_simd::prelude::*;

use super::generator::Partition;
use crate::lattice::Cells;
use crate::points::Values;
use crate::regions::lattice::{FRACTION_BITS, Layer, LocatedAxis, ONE_CELL, Query, Search, step_along};
use crate::regions::metric::Metric;
use crate::regions::request::{Block, LabelTable, Labels, MemberBuffers, Outputs};
use crate::regions::site::{Cell, NO_CELL, NOWHERE, Site, listed_cell, row_of};
use crate::simd::{F32s, U32s, load, store};
use crate::{Points, regions::site_set::BEYOND_ROWS};

/// The side of the blocks of a grid whose samples walk together.
const BLOCK_SIDE: usize = 64;

/// The slots of the table that finds walkers at one site. It may miss some, which only costs time.
const SLOTS: usize = 1 << 12;

/// Sites in space that replace those of a partition's layer 0, and are added to those of every other layer.
pub trait Capitals {
    /// The row of the nearest to a position, if its squared distance is at most `within`.
    fn nearest(&self, position: [f64; 3], within: f64) -> Option<u32>;
}

/// Positions on their way up, in the layer that they have reached.
#[derive(Default)]
struct Walkers {
    /// They are not wrapped by a period.
    cells: [Vec<i64>; 3],
    fractions: [Vec<u32>; 3],
}

/// The nearest site of each walker.
#[derive(Default)]
struct Found {
    /// The low and the high words of the walkers' wrapped cells.
    words: [[Vec<u32>; 2]; 3],
    joined: Vec<u32>,
    steps: [Vec<u32>; 3],
    places: [Vec<u32>; 3],
}

impl Walkers {
    fn len(&self) -> usize {
        self.cells[0].len()
    }

    fn cell(&self, walker: usize) -> Cell {
        [self.cells[0][walker], self.cells[1][walker], self.cells[2][walker]]
    }

    fn position(&self, layer: &Layer, walker: usize) -> [f64; 3] {
        [0, 1, 2]
            .map(|axis| layer.axes[axis].position(self.cells[axis][walker], self.fractions[axis][walker]))
    }

    /// Measures the same positions in the layer above.
    fn rise(&mut self) {
        for (cells, fractions) in self.cells.iter_mut().zip(&mut self.fractions) {
            for (cell, fraction) in cells.iter_mut().zip(fractions) {
                *fraction = ((*cell as u32 & 1) << (FRACTION_BITS - 1)) | (*fraction >> 1);
                *cell >>= 1;
            }
        }
    }

    /// Moves each to the nearest site of the layer that it is measured in.
    fn step(&mut self, layer: &Layer, found: &mut Found) {
        for (axis, [low, high]) in found.words.iter_mut().enumerate() {
            let wrapped = self.cells[axis].iter().map(|&cell| layer.axes[axis].wrapped(cell));
            low.clear();
            low.extend(wrapped.clone().map(|cell| cell as u32));
            high.clear();
            high.extend(wrapped.map(|cell| (cell >> 32) as u32));
        }
        for plane in found.steps.iter_mut().chain(&mut found.places).chain([&mut found.joined]) {
            plane.resize(self.len(), 0);
        }
        dispatch!(simd => self.search(simd, layer, found));
        for (cells, steps) in self.cells.iter_mut().zip(&found.steps) {
            cells.iter_mut().zip(steps).for_each(|(cell, &step)| *cell += i64::from(step as i32));
        }
        std::mem::swap(&mut self.fractions, &mut found.places);
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, layer: &Layer, found: &mut Found) {
        let search = Search { placement: layer.placement, metric: Metric::Euclidean, wants_second: false };
        let (turn, zero) = ([F32s::<S>::splat(simd, 0.0); 2], U32s::<S>::splat(simd, 0));
        for first in (0..self.len()).step_by(U32s::<S>::LEN) {
            let mut query = Query { cells: [Cells { low: zero, high: zero }; 3], fractions: [zero; 3], turn };
            for (axis, [low, high]) in found.words.iter().enumerate() {
                query.cells[axis] =
                    Cells { low: load(simd, &low[first..]), high: load(simd, &high[first..]) };
                query.fractions[axis] = load(simd, &self.fractions[axis][first..]);
            }
            let nearest = search.nearest(simd, layer, &query);
            let places = layer.place_solid_sites::<S>(nearest.joined);
            store(nearest.joined, &mut found.joined[first..]);
            for (axis, place) in places.into_iter().enumerate() {
                store(step_along::<S>(nearest.steps, axis).cast_unsigned(), &mut found.steps[axis][first..]);
                store(place, &mut found.places[axis][first..]);
            }
        }
    }

    /// Keeps one of the walkers that are at each site, and gives the new number of each. `hashes` are those of their cells.
    fn merge(&mut self, hashes: &[u32]) -> Vec<u32> {
        let (mut slots, mut kept) = ([0_u32; SLOTS], 0);
        let ([x, y, z], [along_x, along_y, along_z]) = (&mut self.cells, &mut self.fractions);
        let mut numbers = Vec::with_capacity(hashes.len());
        for (walker, &hash) in hashes.iter().enumerate() {
            // It is written in any case, since a branch here could not be predicted.
            (x[kept], y[kept], z[kept]) = (x[walker], y[walker], z[walker]);
            (along_x[kept], along_y[kept], along_z[kept]) =
                (along_x[walker], along_y[walker], along_z[walker]);
            let slot = &mut slots[(hash.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize];
            let other = *slot as usize;
            let is_new =
                (other == kept) | ((x[other] ^ x[kept]) | (y[other] ^ y[kept]) | (z[other] ^ z[kept]) != 0);
            *slot = if is_new { kept as u32 } else { *slot };
            numbers.push(*slot);
            kept += usize::from(is_new);
        }
        self.cells.iter_mut().for_each(|cells| cells.truncate(kept));
        self.fractions.iter_mut().for_each(|fractions| fractions.truncate(kept));
        numbers
    }
}

/// The owners of some samples: a table of cells, and the index of each sample's.
struct Owners {
    cells: Vec<Cell>,
    labels: Vec<u32>,
}

impl Partition {
    /// Walks positions from layer `depth` up to the level.
    fn walk(&self, positions: [&[f64]; 3], depth: usize, capitals: Option<&dyn Capitals>) -> Owners {
        let (mut walkers, mut found, mut lost) = (Walkers::default(), Found::default(), Vec::new());
        for (axis, positions) in positions.into_iter().enumerate() {
            let mut located = LocatedAxis::default();
            self.layers[depth].axes[axis].locate_all(positions, &mut located);
            for (sample, cell) in located.cells.iter_mut().enumerate().filter(|(_, cell)| **cell == NO_CELL) {
                lost.push(sample);
                *cell = 0;
            }
            located.fixed.iter_mut().for_each(|fixed| *fixed &= ONE_CELL - 1);
            (walkers.cells[axis], walkers.fractions[axis]) = (located.cells, located.fixed);
        }

        // For each layer: the new number of each walker, and the walkers that a capital has stopped.
        let mut history = Vec::new();
        for layer in self.layers[self.level as usize..=depth].iter().rev() {
            if !history.is_empty() {
                walkers.rise();
            }
            let starts: Vec<[f64; 3]> = match capitals {
                Some(_) if history.is_empty() => {
                    (0..walkers.len()).map(|sample| positions.map(|axis| axis[sample])).collect()
                }
                Some(_) => (0..walkers.len()).map(|walker| walkers.position(layer, walker)).collect(),
                None => Vec::new(),
            };
            walkers.step(layer, &mut found);
            let stop = |(walker, start): (usize, [f64; 3])| {
                let way = walkers
                    .position(layer, walker)
                    .into_iter()
                    .zip(start)
                    .map(|(to, from)| (to - from) * (to - from));
                Some((
                    walker,
                    capitals?.nearest(start, if layer.number == 0 { f64::INFINITY } else { way.sum() })?,
                ))
            };
            let stopped: Vec<(usize, u32)> = starts.into_iter().enumerate().filter_map(stop).collect();
            history.push((walkers.merge(&found.joined), stopped));
        }

        let mut cells: Vec<Cell> = (0..walkers.len()).map(|walker| walkers.cell(walker)).collect();
        let mut labels: Vec<u32> = (0..cells.len() as u32).collect();
        for (mut numbers, stopped) in history.into_iter().rev() {
            numbers.iter_mut().for_each(|number| *number = labels[*number as usize]);
            for (walker, row) in stopped {
                numbers[walker] = cells.len() as u32;
                cells.push(listed_cell(row));
            }
            labels = numbers;
        }
        if !lost.is_empty() {
            lost.into_iter().for_each(|sample| labels[sample] = cells.len() as u32);
            cells.push(NOWHERE);
        }
        Owners { cells, labels }
    }

    /// Writes every output that depends on the owners of the samples.
    pub(super) fn fill_solid(&self, whole: Block<'_>, depth: usize, outputs: &mut Outputs<'_>) {
        let (mut buffers, mut positions) = (MemberBuffers::default(), [const { Vec::new() }; 3]);
        for block in whole.pieces(BLOCK_SIDE) {
            positions.iter_mut().for_each(Vec::clear);
            let (columns, z) = (block.columns(), block.z_values());
            for row in 0..block.rows() {
                positions[0].extend(block.coordinates()[0]);
                for (axis, values) in [(1, block.row_y(row)), (2, z)] {
                    match values {
                        Values::Each(each) => positions[axis].extend(each),
                        Values::Same(same) => positions[axis].resize((row + 1) * columns, same),
                    }
                }
            }
            let Owners { cells, labels } = self.walk(positions.each_ref().map(|axis| &axis[..]), depth, None);
            let table = LabelTable {
                sites: self.sites_of_layer(self.level as usize),
                cells: &cells,
                times: Values::Same(0.0),
            };
            outputs.write_members(block.rect(), Labels::Each(&labels), table, &mut buffers);
        }
    }

    /// The cell of the nearest site in the layer above a site's own.
    pub(super) fn solid_parent(&self, site: &Site) -> Cell {
        let place = self.layers[site.layer as usize].place_site(site.cell, 0.0);
        let mut walkers = Walkers {
            cells: site.cell.map(|cell| vec![cell]),
            fractions: place.map(|fraction| vec![fraction]),
        };
        walkers.rise();
        walkers.step(&self.layers[site.layer as usize - 1], &mut Found::default());
        walkers.cell(0)
    }

    /// The owner of each point in a partition of space that has these capitals, for a planet. A capital's id is its row, and
    /// its position is left at NaN.
    #[doc(hidden)]
    pub fn owners_among(&self, capitals: &dyn Capitals, points: Points<'_>) -> (Vec<Option<Site>>, Vec<u32>) {
        let z: Vec<f64> = (0..points.len()).map(|index| points.z.get(index)).collect();
        let Owners { cells, labels } =
            self.walk([points.x, points.y, &z], self.depth_at(points.pixel), Some(capitals));
        let sites = self.sites_of_layer(self.level as usize);
        let site = |cell: Cell| match row_of(cell) {
            Some(row) => {
                let (id, random) = (row.into(), sites.layer.random(cell));
                Site { id, x: f64::NAN, y: f64::NAN, z: f64::NAN, random, layer: self.level, cell, t: 0.0 }
            }
            None => Site { id: BEYOND_ROWS | sites.id(cell), ..sites.site(cell, 0.0) },
        };
        (cells.into_iter().map(|cell| (cell != NOWHERE).then(|| site(cell))).collect(), labels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Grid};

    /// A position in 2^-24 of a cell.
    type Fixed = [i128; 3];

    fn site(layer: &Layer, cell: Cell) -> Fixed {
        let place = layer.place_site(cell, 0.0);
        [0, 1, 2].map(|axis| (i128::from(cell[axis]) << FRACTION_BITS) + i128::from(place[axis]))
    }

    /// Looks at all 125 cells around a position.
    fn nearest(layer: &Layer, point: Fixed) -> Cell {
        let cells = (0..125).map(|index| {
            [0, 1, 2]
                .map(|axis| (point[axis] >> FRACTION_BITS) as i64 + index / 5_i64.pow(axis as u32) % 5 - 2)
        });
        let rank = |cell: &Cell| {
            let [x, y, z] = [0, 1, 2].map(|axis| (site(layer, *cell)[axis] - point[axis]) as i32 as f32);
            (x * x + (y * y + z * z)).to_bits()
        };
        cells.min_by_key(rank).expect("there are cells")
    }

    #[test]
    fn every_path_equals_a_plain_walk() {
        for (origin, step, period, level) in [
            ([-20.0, 9.0, -1.5], 1.3, 0.0, 0),
            ([1e12, -3e9, 7e5], 9.0, 0.0, 2),
            ([-70.0, 5.0, 0.0], 6.0, 128.0, 1),
        ] {
            let regions = Partition::builder(64.0)
                .dims(3)
                .depth(5)
                .seed(3)
                .period(period)
                .build()
                .unwrap()
                .level(level)
                .unwrap();
            let grid = Grid::new(70, 9).with_slices(2).with_origin(origin).with_step(step);
            let ids = regions.grid_to_vec(&grid).unwrap();
            for (index, &id) in ids.iter().enumerate().step_by(3) {
                let point = grid.point(index % 70, index / 70 % 9, index / 630);
                let fixed =
                    [point.x, point.y, point.z].map(|at| (at / 2.0 * f64::from(ONE_CELL)).floor() as i128);
                let mut cell = nearest(&regions.layers[5], fixed);
                for layer in (level as usize..5).rev() {
                    cell = nearest(
                        &regions.layers[layer],
                        site(&regions.layers[layer + 1], cell).map(|fixed| fixed >> 1),
                    );
                }
                let owner = regions.site(point).unwrap();
                assert_eq!((id, owner.cell), (regions.layers[level as usize].id(cell), cell), "{point:?}");
                assert_eq!(regions.root(&owner).id, regions.level(0).unwrap().point(point));
            }
            assert!(ids.iter().any(|&id| id != ids[0]));
        }
    }
}
