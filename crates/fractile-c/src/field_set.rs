//! Several fields, sampled in one pass.

use std::ffi::c_char;

use fractile::{Buffer, FieldSet};

use crate::arguments::{read_structs, reference, slice, text};
use crate::boundary::{free_handle, guard, new_handle};
use crate::error::{FractileStatus, Result};
use crate::recipe::FractileRecipe;
use crate::run::{FractileRun, Runnable};
use crate::samples::{
    Addresses, FractileBuffer, FractileGrid, FractilePoints, addresses, buffer, read_points, with_grid,
    with_sample_type,
};

/// Some fields of one recipe, compiled together. What they have in common is computed once, and each sample has the
/// bits that its field gives alone.
#[derive(Debug)]
pub struct FractileFieldSet {
    set: Runnable<FieldSet>,
}

/// Compiles from 1 to 64 definitions or expressions together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_set_new(
    recipe: *const FractileRecipe,
    expressions: *const *const c_char,
    count: usize,
    out: *mut *mut FractileFieldSet,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    unsafe {
        new_handle(out, || {
            let FractileRecipe { recipe, cache, .. } = reference("recipe", recipe)?;
            let expressions = slice("expressions", expressions, count)?
                .iter()
                .map(|&expression| text("expressions", expression));
            let expressions = expressions.collect::<Result<Vec<_>>>()?;
            let set =
                recipe.field_set(&expressions.iter().map(|expression| &**expression).collect::<Vec<_>>())?;
            Ok(FractileFieldSet { set: Runnable::new(set, cache.as_ref()) })
        })
    }
}

/// Frees a set, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_set_free(set: *mut FractileFieldSet) {
    // SAFETY: The crate's contract.
    unsafe { free_handle(set) }
}

/// Writes the samples at `points` to `buffers`, which has one for each field. `run` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_set_batch(
    set: *const FractileFieldSet,
    points: *const FractilePoints,
    buffers: *const FractileBuffer,
    buffer_count: usize,
    run: *const FractileRun,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    guard(|| unsafe {
        let (set, (points, in_use)) = (&reference("set", set)?.set, read_points(points)?);
        let mut buffers = read_buffers(buffers, buffer_count, points.len(), in_use.into())?;
        set.run(run, &mut |set| set.batch(points, &mut buffers))
    })
}

/// Writes the samples of a grid or a volume to `buffers`, which has one for each field. `run` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_set_grid(
    set: *const FractileFieldSet,
    grid: *const FractileGrid,
    buffers: *const FractileBuffer,
    buffer_count: usize,
    run: *const FractileRun,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    guard(|| unsafe {
        let set = &reference("set", set)?.set;
        with_grid(grid, |grid, layout| {
            let mut buffers = read_buffers(buffers, buffer_count, grid.len(), Vec::new())?;
            set.run(run, &mut |set| set.grid(grid, layout.unwrap_or_default(), &mut buffers))
        })
    })
}

/// Room for `samples` samples in each of the caller's buffers.
///
/// # Safety
/// The crate's contract holds for `buffers`, and for their own pointers.
unsafe fn read_buffers<'a>(
    buffers: *const FractileBuffer,
    count: usize,
    samples: usize,
    mut in_use: Vec<Addresses>,
) -> Result<Vec<Buffer<'a>>> {
    let mut checked = Vec::new();
    // SAFETY: The contract is passed on.
    for given in unsafe { read_structs("buffers", buffers, count) }? {
        checked.push(with_sample_type!(given.sample_type, T => {
            // SAFETY: The contract is passed on.
            let out = unsafe { buffer::<T>(given.data, given.bytes, samples, &in_use) }?;
            in_use.push(addresses(out.as_ptr(), out.len()));
            Ok(Buffer::from(out))
        })?);
    }
    Ok(checked)
}
