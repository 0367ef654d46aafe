//! PNG of any depth and colour type.

use fractile::Raster;
use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::{File, RasterError, Result};

/// Deflate makes nothing smaller than this many times.
const GREATEST_COMPRESSION: u64 = 1032;

pub(super) fn read(File { bytes, len }: File) -> Result<Raster> {
    let mut decoder = Decoder::new(bytes);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info().map_err(refusal)?;
    let (columns, rows) = (header.width as usize, header.height as usize);
    let mut raster = Raster::builder(columns, rows)?;
    if (columns * rows) as u64 * header.bits_per_pixel() as u64 / 8 > len * GREATEST_COMPRESSION {
        return Err(RasterError::truncated());
    }

    let mut reader = decoder.read_info().map_err(refusal)?;
    // The decoder would panic.
    if reader.info().palette.as_ref().is_some_and(|palette| !palette.len().is_multiple_of(3)) {
        return Err(RasterError("the PNG is damaged: its palette ends partway through a colour".to_owned()));
    }
    let mut pixels =
        vec![0; reader.output_buffer_size().ok_or_else(|| refusal(DecodingError::LimitsExceeded))?];
    let frame = reader.next_frame(&mut pixels).map_err(refusal)?;
    let (depth, white) =
        if frame.bit_depth == BitDepth::Sixteen { (2, u16::MAX) } else { (1, u8::MAX.into()) };
    let channels = frame.color_type.samples();
    raster.extend(pixels[..frame.buffer_size()].chunks_exact(depth * channels).map(|pixel| {
        let level = |channel: usize| {
            pixel[channel * depth..][..depth].iter().fold(0.0, |level, &byte| 256.0 * level + f64::from(byte))
        };
        // Rec. 709's luma, in whole weights so that a grey stays exact.
        let luma = || (2126.0 * level(0) + 7152.0 * level(1) + 722.0 * level(2)) / 10_000.0;
        let grey = if channels < 3 { level(0) } else { luma() };
        let cover = if channels % 2 == 0 { level(channels - 1) / f64::from(white) } else { 1.0 };
        if cover == 0.0 { f64::NAN } else { f64::from((grey * cover) as f32) }
    }));
    Ok(raster.build()?.with_white(white))
}

fn refusal(error: DecodingError) -> RasterError {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => RasterError(format!("the file is no PNG, or a damaged one: {other}")),
    }
}
