//! OpenEXR, in scan lines or tiles.

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::error::Error;
use exr::meta::attribute::{ChannelDescription, SampleType};
use exr::prelude::{Vec2, f16};
use fractile::Raster;

use super::{File, RasterError, Result};

pub(super) fn read(File { bytes, len }: File) -> Result<Raster> {
    let reader = exr::block::read(bytes, false).map_err(refusal)?;
    let header = reader.headers()[0].clone();
    let Vec2(columns, rows) = header.layer_size;
    let mut raster = Raster::builder(columns, rows)?;
    // Each chunk has an offset of eight bytes.
    if reader.headers().iter().any(|header| header.chunk_count as u64 > len / 8) {
        return Err(RasterError::truncated());
    }
    let channel = height_channel(&header.channels.list);
    let sample_type = header.channels.list[channel].sample_type;

    let (mut heights, mut count) = (Vec::new(), 0);
    let chunks = reader.filter_chunks(false, |_, _, block| block.layer == 0 && block.level == Vec2(0, 0));
    let read = chunks.map_err(refusal)?.decompress_sequential(false, |_, block| {
        for line in block.lines(&header.channels).filter(|line| line.location.channel == channel) {
            let start = line.location.position.y() * columns + line.location.position.x();
            let end = start + line.location.sample_count;
            heights.resize(heights.len().max(end), f32::NAN);
            count += end - start;
            read_line(line, sample_type, &mut heights[start..end])?;
        }
        Ok(())
    });
    read.map_err(refusal)?;
    if count != columns * rows {
        return Err(RasterError::truncated());
    }
    raster.extend(heights.into_iter().map(f64::from));
    Ok(raster.build()?)
}

/// Red, where engines look for heights, or else grey, depth or whatever there is.
fn height_channel(channels: &[ChannelDescription]) -> usize {
    let named = |name: &str| {
        channels.iter().position(|channel| channel.name.to_string().rsplit('.').next() == Some(name))
    };
    ["R", "Y", "Z"].into_iter().find_map(named).unwrap_or(0)
}

fn read_line(line: LineRef<'_>, sample_type: SampleType, out: &mut [f32]) -> exr::error::UnitResult {
    let mut fill = |samples: &mut dyn Iterator<Item = exr::error::Result<f32>>| {
        out.iter_mut().zip(samples).try_for_each(|(out, sample)| sample.map(|sample| *out = sample))
    };
    match sample_type {
        SampleType::F32 => line.read_samples_into_slice(out),
        SampleType::F16 => fill(&mut line.read_samples::<f16>().map(|sample| sample.map(f32::from))),
        SampleType::U32 => {
            fill(&mut line.read_samples::<u32>().map(|sample| sample.map(|whole| whole as f32)))
        }
    }
}

fn refusal(error: Error) -> RasterError {
    match error {
        Error::Io(error) => error.into(),
        // How the library reports the end of the file.
        Error::Invalid(problem) if problem.contains("missing bytes") => RasterError::truncated(),
        Error::NotSupported(what) => RasterError(format!("this kind of EXR cannot be read: {what}")),
        other => RasterError(format!("the file is no EXR, or a damaged one: {other}")),
    }
}
