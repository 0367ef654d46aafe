//! Where samples are taken, and the buffers that they go into.

use std::ffi::c_void;
use std::ops::Range;

use fractile::{Direction, Grid, Layout, Points};

use crate::arguments::{bad_pointer, check_slice, current_struct, growing, read_struct, slice};
use crate::error::{FRACTILE_ERROR_SHORT_BUFFER, Failure, Result};

/// The type of the samples in a buffer.
pub type FractileType = u32;

/// A float, for a number.
pub const FRACTILE_F32: FractileType = 1;
/// A double, for a number or an id. It is the value as the recipe computed it.
pub const FRACTILE_F64: FractileType = 2;
/// An int64_t, for an id or regions. It is -1 where there is no region.
pub const FRACTILE_I64: FractileType = 3;
/// A uint8_t, for a number or an id, rounded down and held from 0 to 255. NaN and no region give 0.
pub const FRACTILE_U8: FractileType = 4;
/// The same as a uint16_t, from 0 to 65535.
pub const FRACTILE_U16: FractileType = 5;
/// Four uint8_t, for a colour: red, green, blue and alpha.
pub const FRACTILE_RGBA8: FractileType = 6;
/// Four floats, for a colour. They are not clamped.
pub const FRACTILE_RGBA_F32: FractileType = 7;

/// A way through the world, for a grid's layout.
pub type FractileDirection = u32;

/// Along x.
pub const FRACTILE_EAST: FractileDirection = 1;
/// Against x.
pub const FRACTILE_WEST: FractileDirection = 2;
/// Against y.
pub const FRACTILE_SOUTH: FractileDirection = 3;
/// Along y.
pub const FRACTILE_NORTH: FractileDirection = 4;
/// Along z.
pub const FRACTILE_UP: FractileDirection = 5;
/// Against z.
pub const FRACTILE_DOWN: FractileDirection = 6;

/// A rectangle or a box of evenly spaced samples. Sample (column, row, slice) is at
///
///     x = origin[0] + (offset[0] + column) * step
///     y = origin[1] - (offset[1] + row) * step
///     z = origin[2] + (offset[2] + slice) * step
///
/// Give all chunks one origin and their own offsets, and the samples that they share have the same bits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FractileGrid {
    /// The size of this struct.
    pub struct_size: usize,
    /// The samples from west to east.
    pub columns: u32,
    /// The samples from north to south.
    pub rows: u32,
    /// The samples from the bottom up. 0 counts as 1.
    pub slices: u32,
    /// The directions that the buffer runs in, the fastest first, with one along each axis. They only reorder the
    /// samples. Three zeros stand for FRACTILE_EAST, FRACTILE_SOUTH and FRACTILE_UP.
    pub layout: [u32; 3],
    /// The position of the sample at offset zero.
    pub origin: [f64; 3],
    /// The column, row and slice of the first sample.
    pub offset: [i64; 3],
    /// The distance between neighbouring samples, and the recipe's `pixel`. It must be above 0.
    pub step: f64,
    /// The value of `t`.
    pub time: f64,
}

growing!(FractileGrid, time: f64);

/// Scattered positions.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FractilePoints {
    /// The size of this struct.
    pub struct_size: usize,
    /// How many there are.
    pub count: usize,
    /// The x of each.
    pub x: *const f64,
    /// The y of each.
    pub y: *const f64,
    /// The z of each, or null for 0.
    pub z: *const f64,
    /// The value of `t`.
    pub time: f64,
    /// The value of `pixel`, for a field that depends on it. Pass the step of your grids to get their bits.
    pub pixel: f64,
}

growing!(FractilePoints, pixel: f64);

/// The caller's memory for the samples of one field.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FractileBuffer {
    /// The size of this struct.
    pub struct_size: usize,
    /// The type of each sample.
    pub sample_type: FractileType,
    /// It must be aligned for that type, and overlap no other argument.
    pub data: *mut c_void,
    /// Its size in bytes. Any room past the samples is left as it is.
    pub bytes: usize,
}

growing!(FractileBuffer, bytes: usize);

/// Evaluates `$work` with `$sample` as the Rust type of a [`FractileType`]. Any other code is an error, or is passed to
/// the function after `else`.
macro_rules! with_sample_type {
    ($code:expr, $sample:ident => $work:expr) => {
        with_sample_type!($code, $sample => $work, else |other| Err($crate::samples::no_such_type(other)))
    };
    ($code:expr, $sample:ident => $work:expr, else $otherwise:expr) => {
        with_sample_type!($code, $sample => $work, $otherwise; FRACTILE_F32 f32, FRACTILE_F64 f64, FRACTILE_I64 i64,
            FRACTILE_U8 u8, FRACTILE_U16 u16, FRACTILE_RGBA8 [u8; 4], FRACTILE_RGBA_F32 [f32; 4])
    };
    ($code:expr, $sample:ident => $work:expr, $otherwise:expr; $($constant:ident $type:ty),*) => {
        match $code {
            $($crate::samples::$constant => {
                type $sample = $type;
                $work
            })*
            other => $otherwise(other),
        }
    };
}

pub(crate) use with_sample_type;

#[cold]
pub(crate) fn no_such_type(code: FractileType) -> Box<Failure> {
    Failure::invalid(&format!("{code} is no type of sample"))
}

/// Checks the caller's grid, and lends it to `work` with its layout, which is `None` if the caller chose none. To
/// return them would take copies, which add a twentieth to the time of a cheap chunk.
///
/// # Safety
/// The crate's contract holds for `grid`.
#[inline(always)]
pub(crate) unsafe fn with_grid<R>(
    grid: *const FractileGrid,
    work: impl FnOnce(&Grid, Option<Layout>) -> Result<R>,
) -> Result<R> {
    let copy;
    // SAFETY: The contract is passed on.
    let given = unsafe {
        if let Some(given) = current_struct(grid) {
            given
        } else {
            copy = read_struct("grid", grid)?;
            &copy
        }
    };
    // A step of 0 is what a forgotten member looks like.
    if !(f64::from_bits(1)..=f64::MAX).contains(&given.step) {
        return Err(bad_step(given.step));
    }
    let layout = if given.layout == [0; 3] { None } else { Some(read_layout(given.layout)?) };
    let mut grid = Grid::new(given.columns as usize, given.rows as usize);
    grid.size[2] = given.slices.max(1) as usize;
    grid.origin = given.origin;
    grid.offset = given.offset;
    grid.step = given.step;
    grid.time = given.time;
    work(&grid, layout)
}

#[cold]
fn bad_step(step: f64) -> Box<Failure> {
    Failure::invalid(&format!("a grid's step must be finite and above 0, not {step}"))
}

fn read_layout(codes: [FractileDirection; 3]) -> Result<Layout> {
    let [first, second, third] = codes.map(direction);
    Ok(Layout::new([first?, second?, third?])?)
}

fn direction(code: FractileDirection) -> Result<Direction> {
    Ok(match code {
        FRACTILE_EAST => Direction::East,
        FRACTILE_WEST => Direction::West,
        FRACTILE_SOUTH => Direction::South,
        FRACTILE_NORTH => Direction::North,
        FRACTILE_UP => Direction::Up,
        FRACTILE_DOWN => Direction::Down,
        other => return Err(Failure::invalid(&format!("{other} is no direction of a layout"))),
    })
}

/// The addresses of some memory.
pub(crate) type Addresses = Range<usize>;

pub(crate) fn addresses<T>(first: *const T, len: usize) -> Addresses {
    first.addr()..first.addr().saturating_add(len * size_of::<T>())
}

/// The points, and where their coordinates lie in memory.
///
/// # Safety
/// The crate's contract holds for `points`.
pub(crate) unsafe fn read_points<'a>(points: *const FractilePoints) -> Result<(Points<'a>, [Addresses; 3])> {
    // SAFETY: The contract is passed on.
    unsafe {
        let FractilePoints { count, x, y, z, time, pixel, .. } = read_struct("points", points)?;
        let (x, y) = (slice("x", x, count)?, slice("y", y, count)?);
        let z = if z.is_null() { &[] } else { slice("z", z, count)? };
        let points = Points::new(x, y).time(time).pixel(pixel);
        Ok((
            if z.is_empty() { points } else { points.z(z) },
            [x, y, z].map(|axis| addresses(axis.as_ptr(), axis.len())),
        ))
    }
}

/// The first `count` samples of a buffer, which must not lie in any of the memory that is `in_use`.
///
/// # Safety
/// The crate's contract holds for `data` and `bytes`.
#[inline(always)]
pub(crate) unsafe fn buffer<'a, T>(
    data: *mut c_void,
    bytes: usize,
    count: usize,
    in_use: &[Addresses],
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    let data = data.cast::<T>();
    check_slice("data", data, bytes.min(1))?;
    if bytes / size_of::<T>() < count {
        return Err(short_buffer(bytes, count, size_of::<T>()));
    }
    check_slice("data", data, count)?;
    let own = addresses(data, count);
    if in_use.iter().any(|other| own.start < other.end && other.start < own.end && !other.is_empty()) {
        return Err(bad_pointer("data", "overlaps the points, or another buffer"));
    }
    // SAFETY: It is aligned, long enough, and apart from all else that the call has borrowed. The samples are plain
    // numbers, which are only written.
    Ok(unsafe { std::slice::from_raw_parts_mut(data, count) })
}

#[cold]
fn short_buffer(bytes: usize, count: usize, size: usize) -> Box<Failure> {
    Failure::new(
        FRACTILE_ERROR_SHORT_BUFFER,
        &format!("a buffer of {bytes} bytes has no room for {count} samples of {size} bytes"),
    )
}
