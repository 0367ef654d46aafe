//! The rivers of eroded land.

use fractile::River;

use crate::arguments::{check_pointer, growing, item, reference, write_struct};
use crate::boundary::{free_handle, guard, new_handle};
use crate::error::FractileStatus;
use crate::field::FractileField;
use crate::run::FractileRun;
use crate::samples::{FractileGrid, with_grid};

/// The rivers in a box.
#[derive(Debug)]
pub struct FractileRivers {
    rivers: Vec<River>,
}

/// A stretch of river from one junction to the next. Its points stay valid until the rivers are freed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FractileRiver {
    /// The size of this struct.
    pub struct_size: usize,
    /// Three numbers for each point, from upstream to downstream: x, y and the level of the water.
    pub points: *const f64,
    /// How many points there are.
    pub point_count: usize,
    /// Its Strahler order among these rivers. One with no tributary has order 1.
    pub order: u32,
    /// The index of the river that it flows into. It is -1 at the sea, at a closed lake, and where it leaves the box.
    pub next: i64,
    /// The area that drains through its downstream end, times its rain.
    pub flow: f64,
    /// The width of its water at its downstream end.
    pub width: f64,
}

growing!(FractileRiver, width: f64);

/// Finds the rivers that start in the ground that `grid` covers, and drain at least the area `least`. With 0, that
/// is a square a 32nd as wide as the grid. `land` is any field that is made from one `erode`. `run` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_rivers_find(
    land: *const FractileField,
    grid: *const FractileGrid,
    least: f64,
    run: *const FractileRun,
    out: *mut *mut FractileRivers,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    unsafe {
        new_handle(out, || {
            let land = &reference("land", land)?.field;
            let grid = with_grid(grid, |grid, _| Ok(*grid))?;
            let least = Some(least).filter(|&least| least != 0.0);
            Ok(FractileRivers { rivers: land.run(run, &mut |land| land.rivers(&grid, least))? })
        })
    }
}

/// Writes how many rivers there are to `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_rivers_count(
    rivers: *const FractileRivers,
    out: *mut usize,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    guard(|| unsafe {
        check_pointer("out", out)?;
        out.write(reference("rivers", rivers)?.rivers.len());
        Ok(())
    })
}

/// Describes the river at `index`. The struct_size of `out` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_rivers_get(
    rivers: *const FractileRivers,
    index: usize,
    out: *mut FractileRiver,
) -> FractileStatus {
    guard(|| {
        // SAFETY: The crate's contract.
        let River { points, next, flow, order, width, .. } =
            item(&unsafe { reference("rivers", rivers) }?.rivers, index, "rivers")?;
        let river = FractileRiver {
            struct_size: 0,
            points: points.as_flattened().as_ptr(),
            point_count: points.len(),
            order: *order,
            next: next.map_or(-1, |next| next as i64),
            flow: *flow,
            width: *width,
        };
        // SAFETY: The crate's contract.
        unsafe { write_struct("out", out, river) }
    })
}

/// Frees rivers, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_rivers_free(rivers: *mut FractileRivers) {
    // SAFETY: The crate's contract.
    unsafe { free_handle(rivers) }
}
