//! Files that are nothing but 16-bit samples: SRTM's `.hgt`, and `.r16`.

use fractile::Raster;

use super::binary::Number;
use super::{File, RasterError, Result};

#[cfg(feature = "hgt")]
pub(super) fn read_hgt(file: File) -> Result<Raster> {
    const SIDES: &str = "an .hgt is 1201 or 3601 samples of 2 bytes on a side";
    let size @ [side, _] = size(&file, None, SIDES)?;
    // A tile holds both its edges, so its side is odd. A download that stops at a round length can leave an even one.
    if side > 256 && side.is_multiple_of(2) {
        return Err(RasterError(format!("a square of {side} samples a side is probably truncated; {SIDES}")));
    }
    read(file, size, Number::new('i', 2, true), i16::MIN.into())
}

#[cfg(feature = "r16")]
pub(super) fn read_r16(file: File, layout: fractile::RawLayout) -> Result<Raster> {
    let size = size(&file, layout.columns, "if it is not square, give its size")?;
    Ok(read(file, size, Number::new('u', 2, layout.big_endian), f64::NAN)?.with_white(u16::MAX))
}

fn size(&File { len, .. }: &File, columns: Option<usize>, advice: &str) -> Result<[usize; 2]> {
    let samples = usize::try_from(len / 2).unwrap_or(usize::MAX);
    let width = columns.unwrap_or(samples.isqrt()).max(1);
    let rows = if columns.is_some() { samples / width } else { width };
    if 2 * (width * rows) as u64 == len {
        return Ok([width, rows]);
    }
    Err(RasterError(match columns {
        Some(_) => format!(
            "{len} bytes are not whole rows of {width} 16-bit samples: the file is truncated, or has another width"
        ),
        None => {
            format!("{len} bytes are no square of 16-bit samples, so the file may be truncated; {advice}")
        }
    }))
}

fn read(file: File, [columns, rows]: [usize; 2], number: Option<Number>, void: f64) -> Result<Raster> {
    let mut raster = Raster::builder(columns, rows)?;
    number.expect("16 bits are a known size").read(file.bytes, columns * rows, void, &mut raster)?;
    Ok(raster.build()?)
}
