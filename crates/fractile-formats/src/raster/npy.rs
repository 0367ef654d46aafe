//! NumPy's `.npy`, in any version.
//!
//! The header is a Python dictionary with three keys, which are looked up directly in its text. The crates `npyz` and
//! `ndarray-npy` parse it with `py_literal`, whose time grows exponentially with nesting: a damaged header of 16
//! opening braces stalls it. That parser would also add a tenth to the time of a build.

use std::io::Read;

use fractile::Raster;

use super::binary::Number;
use super::{File, RasterError, Result};

/// NumPy itself reads no longer header.
const MAX_HEADER: u64 = 10_000;

pub(super) fn read(File { mut bytes, len }: File) -> Result<Raster> {
    let header = header(&mut bytes)?;
    let damaged = || RasterError("the header of the .npy is damaged".to_owned());
    let entry = |key: &str, end: &[char]| {
        let value = header.split_once(key)?.1.split_once(':')?.1.trim_start_matches([' ', '\'', '"', '(']);
        Some(value.split_once(end)?.0)
    };
    let dtype = entry("descr", &['\'', '"']).ok_or_else(damaged)?;
    let by_columns = entry("fortran_order", &[',', '}']).ok_or_else(damaged)?.trim() == "True";
    let shape = entry("shape", &[')']).ok_or_else(damaged)?;

    let sides = shape.split(',').map(str::trim).filter(|side| !side.is_empty());
    let sides: Vec<usize> = sides.map(|side| side.parse().map_err(|_| damaged())).collect::<Result<_>>()?;
    let [rows, columns] = match sides[..] {
        [columns] => [1, columns],
        [rows, columns] | [rows, columns, 1] | [1, rows, columns] => [rows, columns],
        _ => {
            return Err(RasterError(format!(
                "heights are an array of rows and columns, not one of shape ({shape})"
            )));
        }
    };
    let number = number(dtype).ok_or_else(|| {
        RasterError(format!("heights are real numbers of up to 64 bits or booleans, not of dtype `{dtype}`"))
    })?;

    let mut raster = Raster::builder(columns, rows)?;
    if len < (columns * rows) as u64 {
        return Err(RasterError::truncated());
    }
    if by_columns {
        let mut stored = Vec::new();
        number.read(bytes, columns * rows, f64::NAN, &mut stored)?;
        (0..rows).for_each(|row| raster.extend(stored[row..].iter().step_by(rows).copied()));
    } else {
        number.read(bytes, columns * rows, f64::NAN, &mut raster)?;
    }
    Ok(raster.build()?)
}

/// The text of the Python dictionary before the data.
fn header(bytes: &mut impl Read) -> Result<String> {
    let (mut start, mut len) = ([0; 8], [0; 8]);
    bytes.read_exact(&mut start)?;
    let Some(&[version, _]) = start.strip_prefix(b"\x93NUMPY") else {
        return Err(RasterError("the file is no .npy".to_owned()));
    };
    bytes.read_exact(&mut len[..if version == 1 { 2 } else { 4 }])?;
    let len = u64::from_le_bytes(len);
    if len > MAX_HEADER {
        return Err(RasterError(format!("a header of {len} bytes is past the limit of {MAX_HEADER}")));
    }
    let mut text = vec![0; len as usize];
    bytes.read_exact(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The number of a dtype such as `<f4`.
fn number(dtype: &str) -> Option<Number> {
    let mut letters = dtype.chars();
    let (order, kind) = (letters.next()?, letters.next()?);
    Number::new(if kind == 'b' { 'u' } else { kind }, letters.as_str().parse().ok()?, order == '>')
}
