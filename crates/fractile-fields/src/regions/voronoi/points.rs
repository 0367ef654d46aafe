//! The lattice's Voronoi diagram, with a search for each sample.

use fearless_simd::prelude::*;

use super::bisector::{approach, range};
use super::{Diagram, Scratch};
use crate::regions::canvas::{Canvas, Labels, Legend};
use crate::regions::ruler::{FRACTION_BITS, Reading};
use crate::regions::search::{MAX_RADIUS, MAX_SIDE, Nearest, Search, Spot, step_along};
use crate::regions::site::{Cell, NOWHERE};
use crate::regions::tile::{Frame, Tile};
use crate::simd::{F32s, MAX_LANES, U32s, has_fast_paths, load_wide, store, store_wide};

impl Diagram<'_> {
    pub(super) fn search(&self) -> Search {
        Search { placement: self.naming.layer.placement, metric: self.metric, second: self.second }
    }

    pub(super) fn draw_points(&self, tile: Tile<'_>, canvas: &mut Canvas<'_>, scratch: &mut Scratch) {
        for tile in tile.pieces(32) {
            let cells = &mut scratch.cells;
            cells.clear();
            dispatch!(simd => self.search_tile(simd, &tile, canvas, cells));
            if self.owners {
                let legend = Legend { naming: self.naming, cells, times: tile.times() };
                canvas.paint(tile.frame(), Labels::Own, legend, &mut scratch.palette);
            }
        }
    }

    #[inline(always)]
    fn search_tile<S: Simd>(&self, simd: S, tile: &Tile<'_>, canvas: &mut Canvas<'_>, cells: &mut Vec<Cell>) {
        if const { has_fast_paths::<S>() }
            && self.search() == Search::PLAIN
            && !self.bisectors
            && !self.owners
        {
            outline!(simd, self.search_each::<S, true>(simd, tile, canvas, cells));
        } else {
            self.search_each::<S, false>(simd, tile, canvas, cells);
        }
    }

    /// Writes the distances to the canvas, and the owners to `cells`.
    #[inline(always)]
    fn search_each<S: Simd, const PLAIN_F1: bool>(
        &self,
        simd: S,
        tile: &Tile<'_>,
        canvas: &mut Canvas<'_>,
        cells: &mut Vec<Cell>,
    ) {
        let (layer, lanes, columns) = (self.naming.layer, U32s::<S>::LEN, tile.columns());
        let short_unit = self.short_unit();
        let search = if PLAIN_F1 { Search::PLAIN } else { self.search() };
        for row in 0..tile.rows() {
            // Reading runs a vector ahead, so that a search does not wait for its divisions.
            let mut ahead = [Reading::none(simd); 3];
            for next in (0..columns + lanes).step_by(lanes) {
                let [x, y, z] = ahead;
                if next < columns {
                    ahead = self.read::<S, PLAIN_F1>(simd, tile, [next, row]);
                }
                let Some(column) = next.checked_sub(lanes) else { continue };
                let (mut valid, mut turn) = (x.valid & y.valid & z.valid, [F32s::<S>::splat(simd, 0.0); 2]);
                if const { !PLAIN_F1 } && search.placement.drift != 0.0 {
                    let times = tile.times().load_wide(simd, column);
                    turn = layer.turn(simd, times);
                    valid &= times[0].is_finite().narrow(times[1].is_finite());
                }
                let spot = Spot {
                    cells: [x.cells, y.cells, z.cells],
                    fractions: [x.fraction, y.fraction, z.fraction],
                    turn,
                };
                let nearest = if const { PLAIN_F1 } {
                    search.nearest_inlined(simd, layer, &spot)
                } else {
                    search.nearest(simd, layer, &spot)
                };
                let bisector = if const { !PLAIN_F1 } && self.bisectors {
                    self.nearest_bisector(simd, search, &spot, &nearest)
                } else {
                    nearest.first
                };
                let (start, count) = (tile.index(column, row), lanes.min(columns - column));
                let frame = Frame { start, columns: count, rows: 1, stride: 0 };
                if let Some((plane, unit)) = canvas.f1_singles.as_mut().zip(short_unit) {
                    store(nearest.first.sqrt() * unit, &mut plane[start..][..count]);
                } else if const { PLAIN_F1 }
                    && let Some(plane) = &mut canvas.planes.f1
                {
                    let (low, high) = nearest.first.sqrt().widen();
                    store_wide([low * self.unit(), high * self.unit()], &mut plane[start..][..count]);
                } else {
                    self.store_distances::<S, 1>(
                        [[nearest.first], [nearest.second], [bisector]],
                        canvas,
                        frame,
                    );
                }
                if const { !PLAIN_F1 } && self.owners {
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
    fn read<S: Simd, const PLAIN_F1: bool>(
        &self,
        simd: S,
        tile: &Tile<'_>,
        [column, row]: [usize; 2],
    ) -> [Reading<S>; 3] {
        let rulers = &self.naming.layer.rulers;
        let x = rulers[0].read(simd, load_wide(simd, &tile.axes()[0][column..]));
        let y = rulers[1].read(simd, tile.row_y(row).load_wide(simd, column));
        [
            x,
            y,
            if const { !PLAIN_F1 } && self.naming.layer.placement.dims == 3 {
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
        outline!(simd, {
            let (layer, dims) = (self.naming.layer, search.placement.dims);
            let place = layer.place::<S>(search.placement, nearest.joined, spot.turn);
            let mut owner = [S::i32s::splat(simd, 0); 3];
            for (axis, owner) in owner.iter_mut().enumerate() {
                let cells = step_along::<S>(nearest.steps, axis as u32) << FRACTION_BITS;
                *owner = (place[axis] - spot.fractions[axis]).cast_signed() + cells;
            }
            let mut least = F32s::<S>::splat(simd, f32::INFINITY);
            let mut room = [[nearest.joined; MAX_SIDE]; 3];
            for radius in 2..MAX_RADIUS + 1 {
                search.for_each_site(
                    simd,
                    layer,
                    spot,
                    search.hashes(simd, layer, spot, radius, &mut room),
                    radius,
                    #[inline(always)]
                    |site| least = approach::<S>(dims, least, owner, site.offset),
                );
                if range::<S>(nearest.first, least).simd_le(search.clearance(spot, radius)).all_true() {
                    break;
                }
            }
            least
        })
    }
}
