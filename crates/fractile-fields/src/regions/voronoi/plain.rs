//! The batch path for `f1` and the owners on the default lattice, near the origin.
//!
//! Each axis is located and hashed in a pass of its own, and a last pass compares the nine sites around each sample. The
//! processor overlaps the turns of these three short loops far better than those of one long loop.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::distances::DistanceScale;
use super::points::{PIECE_SIDE, push_owners};
use super::query::VoronoiQuery;
use crate::lattice::Cells;
use crate::points::Values;
use crate::regions::lattice::{Layer, Query, Search};
use crate::regions::request::{Block, Outputs};
use crate::regions::site::Cell;
use crate::simd::{F32s, U32s, has_fast_paths, pipelined, prefetch_items, store, store_wide};

/// The most samples in a row of a piece.
const MAX_ROW: usize = PIECE_SIDE * PIECE_SIDE;

/// Where the samples of a row lie along one axis.
#[repr(C, align(64))]
struct HashedAxis {
    cells: [i32; MAX_ROW],
    fractions: [u32; MAX_ROW],
    /// Those of the cell before each sample's own, of its own, and of the one after.
    hashes: [[u32; MAX_ROW]; 3],
}

thread_local! {
    static AXES: RefCell<Box<[HashedAxis; 2]>> = RefCell::new(HashedAxis::new_pair());
}

/// Writes `f1` for a piece, and adds each sample's owner to `cells` if owners are wanted.
///
/// Returns false if the request is for more than that, or the lattice is not the default one, or some sample is far away.
/// `cells` is then left as it was.
pub(super) fn try_plain(
    query: &VoronoiQuery<'_>,
    piece: &Block<'_>,
    outputs: &mut Outputs<'_>,
    cells: &mut Vec<Cell>,
) -> bool {
    let is_endless = query.layer().axes.iter().all(|axis| axis.wrap.is_none());
    if query.search() != Search::PLAIN || query.wants_bisectors || !is_endless {
        return false;
    }
    let known = cells.len();
    let is_done = AXES.with_borrow_mut(
        |axes| dispatch!(large simd => search_piece(simd, query, piece, axes, outputs, cells)),
    );
    if !is_done {
        cells.truncate(known);
    }
    is_done
}

#[inline(always)]
fn search_piece<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    piece: &Block<'_>,
    axes: &mut [HashedAxis; 2],
    outputs: &mut Outputs<'_>,
    cells: &mut Vec<Cell>,
) -> bool {
    let (layer, columns) = (query.layer(), piece.columns());
    if const { !has_fast_paths::<S>() }
        || !axes[0].fill(simd, layer, 0, Values::Each(piece.coordinates()[0]), columns)
    {
        return false;
    }
    for row in 0..piece.rows() {
        if !axes[1].fill(simd, layer, 1, piece.row_y(row), columns) {
            return false;
        }
        if query.wants_owners {
            outline!(simd, search_row::<S, true>(simd, query, piece, row, axes, outputs, cells));
        } else {
            outline!(simd, search_row::<S, false>(simd, query, piece, row, axes, outputs, cells));
        }
    }
    true
}

impl HashedAxis {
    #[cold]
    fn new_pair() -> Box<[Self; 2]> {
        Box::new([(); 2].map(|()| Self { cells: [0; _], fractions: [0; _], hashes: [[0; _]; _] }))
    }

    /// Locates and hashes `count` samples. Returns false if some sample is far away.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        layer: &Layer,
        axis: usize,
        coordinates: Values<'_>,
        count: usize,
    ) -> bool {
        outline!(simd, {
            let (lanes, key, axis) = (U32s::<S>::LEN, layer.near_axes[axis], layer.axes[axis]);
            let mut are_near = S::mask64s::splat(simd, true);
            pipelined(
                0..count.min(MAX_ROW).div_ceil(lanes),
                #[inline(always)]
                |vector| axis.locate_near::<S>(coordinates.load_wide(simd, vector * lanes)),
                #[inline(always)]
                |vector, (cells, fraction, is_near)| {
                    let place = vector * lanes..(vector + 1) * lanes;
                    are_near &= is_near;
                    cells.store_slice(&mut self.cells[place.clone()]);
                    fraction.store_slice(&mut self.fractions[place.clone()]);
                    for (hash, hashes) in key.hash_around::<S>(cells).into_iter().zip(&mut self.hashes) {
                        hash.store_slice(&mut hashes[place.clone()]);
                    }
                },
            );
            are_near.all_true()
        })
    }

    /// The cells, fractions and hashes of the vector of samples that begins at `start`.
    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, start: usize) -> (S::i32s, U32s<S>, [U32s<S>; 3]) {
        let place = start..start + U32s::<S>::LEN;
        let mut hashes = [U32s::<S>::splat(simd, 0); 3];
        for (hash, hashes) in hashes.iter_mut().zip(&self.hashes) {
            *hash = U32s::<S>::from_slice(simd, &hashes[place.clone()]);
        }
        (
            S::i32s::from_slice(simd, &self.cells[place.clone()]),
            U32s::<S>::from_slice(simd, &self.fractions[place]),
            hashes,
        )
    }
}

#[inline(always)]
fn search_row<S: Simd, const OWNERS: bool>(
    simd: S,
    query: &VoronoiQuery<'_>,
    piece: &Block<'_>,
    row: usize,
    axes: &[HashedAxis; 2],
    outputs: &mut Outputs<'_>,
    cells: &mut Vec<Cell>,
) {
    let (layer, lanes, columns) = (query.layer(), U32s::<S>::LEN, piece.columns().min(MAX_ROW));
    let [all_x, all_y] = piece.coordinates();
    let scale = DistanceScale::new(query);
    let single_unit = scale.single_unit();
    for vector in 0..columns.div_ceil(lanes) {
        let column = vector * lanes;
        // The passes over the axes do too little arithmetic to hide the wait for the next piece of a batch.
        prefetch_items(simd, all_x, MAX_ROW + column, lanes);
        prefetch_items(simd, all_y, MAX_ROW + column, lanes);

        let (x_cells, x_fraction, x_hashes) = axes[0].vector(simd, column);
        let (y_cells, y_fraction, y_hashes) = axes[1].vector(simd, column);
        let around = Query {
            cells: [Cells::from_signed(x_cells), Cells::from_signed(y_cells), Cells::from_signed(x_cells)],
            fractions: [x_fraction, y_fraction, x_fraction],
            turn: [F32s::<S>::splat(simd, 0.0); 2],
        };
        let adjacent = Search::PLAIN.nearest_adjacent(simd, layer, &around, &[x_hashes, y_hashes, x_hashes]);
        let (mut rank, mut steps) = (adjacent.first, adjacent.steps);
        if !Search::PLAIN.is_settled(&around, &adjacent) {
            let nearest = Search::PLAIN.nearest_anywhere(simd, layer, around);
            (rank, steps) = (nearest.first, nearest.steps);
        }

        let (start, count) = (piece.index(column, row), lanes.min(columns - column));
        if let Some(plane) = &mut outputs.f1_singles {
            let singles = if let Some(unit) = single_unit {
                rank.sqrt() * unit
            } else {
                let [low, high] = scale.distances::<S>(rank);
                low.narrow(high)
            };
            store(singles, &mut plane[start..][..count]);
        } else if let Some(plane) = &mut outputs.planes.f1 {
            store_wide(scale.distances::<S>(rank), &mut plane[start..][..count]);
        }
        if const { OWNERS } {
            push_owners::<S>(&[x_cells.widen().into(), y_cells.widen().into()], steps, count, cells);
        }
    }
}
