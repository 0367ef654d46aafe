//! The lattice's Voronoi diagram, with a search for each sample.

use fearless_simd::prelude::*;

use super::bisector::{approach, range};
use super::{Diagram, Scratch};
use crate::regions::canvas::{Canvas, Labels, Legend};
use crate::regions::layer::Placement;
use crate::regions::ruler::{FRACTION_BITS, Reading};
use crate::regions::search::{MAX_RADIUS, Nearest, Search, Spot, step_along};
use crate::regions::site::{Cell, NOWHERE};
use crate::regions::tile::{Frame, Tile};
use crate::simd::{F32s, MAX_LANES, U32s, load_wide, store, store_wide};

impl Diagram<'_> {
    pub(super) fn search(&self) -> Search {
        Search { placement: self.naming.layer.placement, metric: self.metric, second: self.second }
    }

    pub(super) fn draw_points(&self, tile: Tile<'_>, canvas: &mut Canvas<'_>, scratch: &mut Scratch) {
        const SOLID: Search =
            Search { placement: Placement { dims: 3, ..Placement::PLAIN }, ..Search::PLAIN };
        for tile in tile.pieces(32) {
            let (search, cells) = (self.search(), &mut scratch.cells);
            cells.clear();
            match search {
                Search::PLAIN if !self.bisectors && !self.owners => {
                    dispatch!(simd => Diagram { owners: false, ..*self }.search_each(simd, Search::PLAIN, false, &tile, canvas, cells));
                }
                Search::PLAIN if !self.bisectors => {
                    dispatch!(simd => self.search_each(simd, Search::PLAIN, false, &tile, canvas, cells));
                }
                SOLID if !self.bisectors => {
                    dispatch!(simd => self.search_each(simd, SOLID, false, &tile, canvas, cells));
                }
                _ => dispatch!(simd => self.search_each(simd, search, self.bisectors, &tile, canvas, cells)),
            }
            if self.owners {
                let legend = Legend { naming: self.naming, cells, times: tile.times() };
                canvas.paint(tile.frame(), Labels::Own, legend, &mut scratch.palette);
            }
        }
    }

    /// Writes the distances to the canvas, and the owners to `cells`.
    #[inline(always)]
    fn search_each<S: Simd>(
        &self,
        simd: S,
        search: Search,
        bisectors: bool,
        tile: &Tile<'_>,
        canvas: &mut Canvas<'_>,
        cells: &mut Vec<Cell>,
    ) {
        let (layer, lanes, columns) = (self.naming.layer, U32s::<S>::LEN, tile.columns());
        let short_unit = self.short_unit();
        for row in 0..tile.rows() {
            // Reading runs a vector ahead, so that a search does not wait for its divisions.
            let mut ahead = self.read(simd, search, tile, [0, row]);
            for column in (0..columns).step_by(lanes) {
                let [x, y, z] = ahead;
                if column + lanes < columns {
                    ahead = self.read(simd, search, tile, [column + lanes, row]);
                }
                let (mut valid, mut turn) = (x.valid & y.valid & z.valid, [F32s::<S>::splat(simd, 0.0); 2]);
                if search.placement.drift != 0.0 {
                    let times = tile.times().load_wide(simd, column);
                    turn = layer.turn(simd, times);
                    valid &= times[0].is_finite().narrow(times[1].is_finite());
                }
                let spot = Spot {
                    cells: [x.cells, y.cells, z.cells],
                    fractions: [x.fraction, y.fraction, z.fraction],
                    turn,
                };
                let nearest = search.nearest(simd, layer, &spot);
                let bisector = if bisectors {
                    self.nearest_bisector(simd, search, &spot, &nearest)
                } else {
                    nearest.first
                };
                let (start, count) = (tile.index(column, row), lanes.min(columns - column));
                let frame = Frame { start, columns: count, rows: 1, stride: 0 };
                match canvas.f1_singles.as_mut().zip(short_unit) {
                    Some((plane, unit)) => store(nearest.first.sqrt() * unit, &mut plane[start..][..count]),
                    None => self.store_distances::<S, 1>(
                        [[nearest.first], [nearest.second], [bisector]],
                        canvas,
                        frame,
                    ),
                }
                if self.owners {
                    let mut owners = [[0; MAX_LANES]; 3];
                    for (axis, reading) in [x, y, z].into_iter().enumerate().take(search.placement.dims) {
                        let (low, high) = step_along::<S>(nearest.steps, axis as u32).widen();
                        store_wide(
                            [reading.unwrapped[0] + low, reading.unwrapped[1] + high],
                            &mut owners[axis],
                        );
                    }
                    cells.extend((0..count).map(|lane| [owners[0][lane], owners[1][lane], owners[2][lane]]));
                }
                if valid.any_false() {
                    self.blank_lanes(!valid.to_bitmask(), start, count, canvas, cells);
                }
            }
        }
    }

    /// The vector of samples that begins at a column of a row.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        search: Search,
        tile: &Tile<'_>,
        [column, row]: [usize; 2],
    ) -> [Reading<S>; 3] {
        let rulers = &self.naming.layer.rulers;
        let x = rulers[0].read(simd, load_wide(simd, &tile.axes()[0][column..]));
        let y = rulers[1].read(simd, tile.row_y(row).load_wide(simd, column));
        [
            x,
            y,
            if search.placement.dims == 3 {
                rulers[2].read(simd, tile.heights().load_wide(simd, column))
            } else {
                x
            },
        ]
    }

    /// Gives no region to those of the last `count` samples whose bits are set.
    #[cold]
    fn blank_lanes(
        &self,
        bits: u64,
        start: usize,
        count: usize,
        canvas: &mut Canvas<'_>,
        cells: &mut [Cell],
    ) {
        for lane in (0..count).filter(|lane| bits >> lane & 1 == 1) {
            canvas.blank(Frame { start: start + lane, columns: 1, rows: 1, stride: 1 });
            if self.owners {
                cells[cells.len() - count + lane] = NOWHERE;
            }
        }
    }

    /// The square of the distance to the nearest bisector of the owner and another site.
    #[inline(always)]
    fn nearest_bisector<S: Simd>(
        &self,
        simd: S,
        search: Search,
        spot: &Spot<S>,
        nearest: &Nearest<S>,
    ) -> F32s<S> {
        let (layer, dims) = (self.naming.layer, search.placement.dims);
        let place = layer.place::<S>(search.placement, nearest.joined, spot.turn);
        let mut owner = [S::i32s::splat(simd, 0); 3];
        for (axis, owner) in owner.iter_mut().enumerate() {
            let cells = step_along::<S>(nearest.steps, axis as u32) << FRACTION_BITS;
            *owner = (place[axis] - spot.fractions[axis]).cast_signed() + cells;
        }
        let mut least = F32s::<S>::splat(simd, f32::INFINITY);
        for radius in 2..=MAX_RADIUS {
            search.for_each_site(
                simd,
                layer,
                spot,
                &search.hashes(simd, layer, spot, radius),
                radius,
                #[inline(always)]
                |site| least = approach::<S>(dims, least, owner, site.offset),
            );
            if range::<S>(nearest.first, least).simd_le(search.clearance(spot, radius)).all_true() {
                break;
            }
        }
        least
    }
}
