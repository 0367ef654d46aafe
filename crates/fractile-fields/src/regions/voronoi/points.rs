//! The batch path on the lattice, which searches around each sample. A grid comes here too if its samples
//! are too far apart to share any work.

use fearless_simd::prelude::*;

use super::bisector::{bisector_range, nearer_bisector};
use super::distances::{DistanceScale, Ranks};
use super::plain::try_plain;
use super::query::{OwnerBuffers, VoronoiQuery};
use crate::regions::lattice::{
    FRACTION_BITS, Layer, LocatedVector, MAX_RADIUS, Nearest, Query, for_each_site_within, step_along,
};
use crate::regions::request::{Block, LabelTable, Labels, OutputRect, Outputs};
use crate::regions::site::{Cell, NOWHERE};
use crate::simd::{F32s, MAX_LANES, U32s, load_wide, store_wide};

/// The samples are taken in pieces of this side, whose owners stay in the cache until their members are
/// written.
pub(super) const PIECE_SIDE: usize = 32;

pub(super) fn fill_points(
    query: &VoronoiQuery<'_>,
    whole: Block<'_>,
    outputs: &mut Outputs<'_>,
    owners: &mut OwnerBuffers,
) {
    for block in whole.pieces(PIECE_SIDE) {
        let cells = &mut owners.cells;
        cells.clear();
        if !try_plain(query, &block, outputs, cells) {
            dispatch!(simd => write_any(simd, query, &block, outputs, cells));
        }
        if query.wants_owners {
            let table = LabelTable { sites: query.sites, cells, times: block.times() };
            outputs.write_members(block.rect(), Labels::Own, table, &mut owners.members);
        }
    }
}

/// The general loop, which serves any diagram and any outputs. It writes the distances to the outputs, and adds each
/// sample's owner to `cells` if owners are wanted.
#[inline(always)]
fn write_any<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    block: &Block<'_>,
    outputs: &mut Outputs<'_>,
    cells: &mut Vec<Cell>,
) {
    let layer = query.layer();
    let lanes = U32s::<S>::LEN;
    let scale = DistanceScale::new(query);
    for row in 0..block.rows() {
        for column in (0..block.columns()).step_by(lanes) {
            let [x, y] = locate_in_plane(simd, layer, block, column, row);
            let z = if layer.placement.dims == 3 {
                layer.axes[2].locate(simd, block.z_values().load_wide(simd, column))
            } else {
                x
            };
            let mut has_region = x.has_cell & y.has_cell & z.has_cell;
            let mut turn = [F32s::<S>::splat(simd, 0.0); 2];
            if layer.placement.drift != 0.0 {
                let times = block.times().load_wide(simd, column);
                turn = Layer::turn(simd, times);
                has_region &= times[0].is_finite().narrow(times[1].is_finite());
            }

            let around = Query {
                cells: [x.cells, y.cells, z.cells],
                fractions: [x.fraction, y.fraction, z.fraction],
                turn,
            };
            let nearest = query.search().nearest(simd, layer, &around);
            let bisector = if query.wants_bisectors {
                nearest_bisector(simd, layer, &around, &nearest)
            } else {
                nearest.first
            };

            let rect = OutputRect::row(block.index(column, row), lanes.min(block.columns() - column));
            scale.write(
                simd,
                &Ranks { first: [nearest.first], second: [nearest.second], bisector: [bisector] },
                0,
                outputs,
                rect,
            );
            let first_owner = cells.len();
            if query.wants_owners {
                push_owners::<S>(
                    &[x.unwrapped, y.unwrapped, z.unwrapped][..layer.placement.dims],
                    nearest.steps,
                    rect.columns,
                    cells,
                );
            }
            if has_region.any_false() {
                clear_lanes(!has_region.to_bitmask(), rect, outputs, &mut cells[first_owner..]);
            }
        }
    }
}

/// Locates the x and y of the vector of samples that begins at a column of a row.
#[inline(always)]
fn locate_in_plane<S: Simd>(
    simd: S,
    layer: &Layer,
    block: &Block<'_>,
    column: usize,
    row: usize,
) -> [LocatedVector<S>; 2] {
    let x = layer.axes[0].locate(simd, load_wide(simd, &block.coordinates()[0][column..]));
    let y = layer.axes[1].locate(simd, block.row_y(row).load_wide(simd, column));
    [x, y]
}

/// Adds the owners of the first `count` lanes to `cells`, given the samples' own cells and the steps to
/// their owners.
#[inline(always)]
pub(super) fn push_owners<S: Simd>(
    own_cells: &[[S::i64s; 2]],
    steps: U32s<S>,
    count: usize,
    cells: &mut Vec<Cell>,
) {
    let mut owners = [[0; MAX_LANES]; 3];
    for (axis, (own, owners)) in own_cells.iter().zip(&mut owners).enumerate() {
        let (low, high) = step_along::<S>(steps, axis).widen();
        store_wide([own[0] + low, own[1] + high], owners);
    }
    cells.extend((0..count).map(|lane| [owners[0][lane], owners[1][lane], owners[2][lane]]));
}

/// Gives no region to each sample of one vector whose bit is set. `owners` is empty if owners are not wanted.
#[cold]
fn clear_lanes(bits: u64, vector: OutputRect, outputs: &mut Outputs<'_>, owners: &mut [Cell]) {
    for lane in (0..vector.columns).filter(|lane| bits >> lane & 1 == 1) {
        outputs.write_no_region(OutputRect::row(vector.start + lane, 1));
        if let Some(owner) = owners.get_mut(lane) {
            *owner = NOWHERE;
        }
    }
}

/// The square of the distance to the nearest bisector of the owner and another site. The search widens
/// until no site beyond it can matter.
#[inline(always)]
fn nearest_bisector<S: Simd>(simd: S, layer: &Layer, around: &Query<S>, nearest: &Nearest<S>) -> F32s<S> {
    outline!(simd, {
        let dims = layer.placement.dims;
        let place = layer.place_sites::<S>(layer.placement, nearest.joined, around.turn);
        let mut owner = [S::i32s::splat(simd, 0); 3];
        for (axis, owner) in owner.iter_mut().enumerate() {
            let whole_cells = step_along::<S>(nearest.steps, axis) << FRACTION_BITS;
            *owner = (place[axis] - around.fractions[axis]).cast_signed() + whole_cells;
        }
        let mut least = F32s::<S>::splat(simd, f32::INFINITY);
        for radius in 2..MAX_RADIUS + 1 {
            for_each_site_within(
                simd,
                layer,
                around,
                radius,
                #[inline(always)]
                |site| least = nearer_bisector::<S>(dims, least, owner, site.offset),
            );
            if bisector_range::<S>(nearest.first, least).simd_le(around.clearance(dims, radius)).all_true() {
                break;
            }
        }
        least
    })
}
