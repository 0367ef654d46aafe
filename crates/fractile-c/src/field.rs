//! One compiled field.

use std::ffi::{CString, c_char, c_void};

use fractile::{Field, Point, Sample};

use crate::arguments::{c_string, growing, optional_text, reference, write_struct};
use crate::boundary::{free_handle, guard, new_handle};
use crate::error::{FractileStatus, Result};
use crate::recipe::{FractileKind, FractileRecipe, kind_code};
use crate::run::{FractileRun, Runnable};
use crate::samples::{
    FractileGrid, FractilePoints, FractileType, buffer, no_such_type, read_points, with_grid,
    with_sample_type,
};

/// A function of position from a recipe. A point, a batch and a grid give the same bits for the same position.
#[derive(Debug)]
pub struct FractileField {
    pub(crate) field: Runnable<Field>,
    warnings: CString,
}

/// What is known of a field without sampling it. Its text stays valid until the field is freed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FractileFieldInfo {
    /// The size of this struct.
    pub struct_size: usize,
    /// What it gives.
    pub kind: FractileKind,
    /// 1 if it depends on z, and otherwise 0.
    pub uses_z: u32,
    /// 1 if it depends on `t`.
    pub uses_time: u32,
    /// 1 if it depends on `pixel`.
    pub uses_pixel: u32,
    /// No sample is below this. It is minus infinity if the recipe sets no bounds.
    pub low: f64,
    /// No sample is above this. It is infinity if the recipe sets no bounds.
    pub high: f64,
    /// The warnings about the field's own expression. It is empty if there are none.
    pub warnings: *const c_char,
}

growing!(FractileFieldInfo, warnings: usize);

/// Compiles a definition, or any expression of the recipe's names. If `expression` is null, it is the last definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_new(
    recipe: *const FractileRecipe,
    expression: *const c_char,
    out: *mut *mut FractileField,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    unsafe {
        new_handle(out, || {
            FractileField::new(
                reference("recipe", recipe)?,
                optional_text("expression", expression)?.as_deref(),
            )
        })
    }
}

impl FractileField {
    fn new(FractileRecipe { recipe, cache, .. }: &FractileRecipe, expression: Option<&str>) -> Result<Self> {
        let field = expression.map_or_else(|| recipe.output(), |expression| recipe.field(expression))?;
        let warnings: Vec<String> = field.warnings().iter().map(ToString::to_string).collect();
        Ok(Self { field: Runnable::new(field, cache.as_ref()), warnings: c_string(&warnings.join("\n")) })
    }
}

/// Frees a field, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_free(field: *mut FractileField) {
    // SAFETY: The crate's contract.
    unsafe { free_handle(field) }
}

/// Fills `out`, whose struct_size must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_info(
    field: *const FractileField,
    out: *mut FractileFieldInfo,
) -> FractileStatus {
    guard(|| {
        // SAFETY: The crate's contract.
        let FractileField { field: Runnable { alone: field, .. }, warnings } =
            unsafe { reference("field", field) }?;
        let (low, high) = field.range().unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        let info = FractileFieldInfo {
            struct_size: 0,
            kind: kind_code(field.kind()),
            uses_z: field.uses_z().into(),
            uses_time: field.uses_time().into(),
            uses_pixel: field.uses_pixel().into(),
            low,
            high,
            warnings: warnings.as_ptr(),
        };
        // SAFETY: The crate's contract.
        unsafe { write_struct("out", out, info) }
    })
}

/// Writes the sample at one position to `data`, which has `bytes` bytes. `time` and `pixel` may be 0 for a field that
/// does not depend on them. For more than a few samples, a batch or a grid is far faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_point(
    field: *const FractileField,
    x: f64,
    y: f64,
    z: f64,
    time: f64,
    pixel: f64,
    sample_type: FractileType,
    data: *mut c_void,
    bytes: usize,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    guard(|| unsafe {
        let (field, point) =
            (&reference("field", field)?.field.alone, Point::from([x, y, z]).time(time).pixel(pixel));
        with_sample_type!(sample_type, T => {
            let out = buffer::<T>(data, bytes, 1, &[])?;
            out[0] = field.point(point)?;
            Ok(())
        })
    })
}

/// Writes the sample at each of `points` to `data`, which has `bytes` bytes. `run` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_batch(
    field: *const FractileField,
    points: *const FractilePoints,
    sample_type: FractileType,
    data: *mut c_void,
    bytes: usize,
    run: *const FractileRun,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    guard(|| unsafe {
        let (field, (points, in_use)) = (&reference("field", field)?.field, read_points(points)?);
        with_sample_type!(sample_type, T => {
            let out = buffer::<T>(data, bytes, points.len(), &in_use)?;
            field.run(run, &mut |field| field.batch(points, out))
        })
    })
}

/// Writes the samples of a grid or a volume to `data`, which has `bytes` bytes. `run` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fractile_field_grid(
    field: *const FractileField,
    grid: *const FractileGrid,
    sample_type: FractileType,
    data: *mut c_void,
    bytes: usize,
    run: *const FractileRun,
) -> FractileStatus {
    // SAFETY: The crate's contract.
    unsafe {
        with_sample_type!(sample_type, T => fill_grid::<T>(field, grid, data, bytes, run), else unknown_type)
    }
}

#[cold]
fn unknown_type(code: FractileType) -> FractileStatus {
    no_such_type(code).report()
}

/// A cheap chunk takes 200 ns, to which each further call on the way would add a percent. So each type of sample has one
/// function that does all the checking.
///
/// # Safety
/// As [`fractile_field_grid`].
#[inline(never)]
unsafe fn fill_grid<T: Sample>(
    field: *const FractileField,
    grid: *const FractileGrid,
    data: *mut c_void,
    bytes: usize,
    run: *const FractileRun,
) -> FractileStatus {
    // SAFETY: The contract is passed on.
    guard(
        #[inline(always)]
        move || unsafe {
            let field = &reference("field", field)?.field;
            with_grid(
                grid,
                #[inline(always)]
                |grid, layout| {
                    let out = buffer::<T>(data, bytes, grid.len(), &[])?;
                    if run.is_null() && layout.is_none() {
                        return Ok(field.alone.grid(grid, out)?);
                    }
                    field.run(run, &mut |field| field.grid_in(grid, layout.unwrap_or_default(), out))
                },
            )
        },
    )
}
