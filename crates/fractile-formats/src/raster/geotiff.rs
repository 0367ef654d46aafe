//! TIFF and BigTIFF, with GeoTIFF's placement and GDAL's ways of saying "no data".

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fractile::Raster;
use tiff_reader::source::TiffSource;
use tiff_reader::{ByteOrder, ExtraSample, Ifd, OpenOptions, TagValue, TiffError, TiffFile};

use super::binary::Number;
use super::{File, RasterError, Result};
use crate::geotiff::tags;

/// About this many samples are decoded at a time.
const BAND: usize = 1 << 20;

const GDAL_METADATA: u16 = 42112;

/// The compression that the decoder gets wrong in a big-endian file.
const LERC: u16 = 34887;

const REMEDY: &str = "`gdal_translate -ot Float32 -co COMPRESS=DEFLATE` makes one that can be";

pub(super) fn read(file: File) -> Result<Raster> {
    let source = Arc::new(Source { len: file.len, file: Mutex::new(file) });
    // Each block is wanted once.
    let options = OpenOptions { block_cache_bytes: 0, ..OpenOptions::default() };
    let tiff = TiffFile::from_source_with_options(source, options).map_err(refusal)?;
    let image = tiff.ifd(0).map_err(refusal)?;
    if image.compression() == LERC && tiff.byte_order() == ByteOrder::BigEndian {
        return Err(RasterError(format!("a big-endian TIFF with LERC cannot be read; {REMEDY}")));
    }
    let [columns, rows] = size(image);
    let mut raster = Raster::builder(columns, rows)?;
    let (mask, placement) = (mask(&tiff, image), Placement::of(image));
    let south_first = placement.as_ref().is_some_and(|placement| placement.steps[1] > 0.0);

    let height = BAND.div_ceil(columns).next_multiple_of(block_height(image));
    let mut tops: Vec<usize> = (0..rows).step_by(height).collect();
    if south_first {
        tops.reverse();
    }
    let (gaps, void, [scale, offset]) = (gaps(image), void(image).unwrap_or(f64::NAN), scaling(image));
    for top in tops {
        let window = [top, height.min(rows - top)];
        let mut samples = band(&tiff, (image, 0), window)?;
        for sample in &mut samples {
            *sample = if super::is_void(*sample, void) { f64::NAN } else { *sample * scale + offset };
        }
        for [columns_left_out, rows_left_out] in &gaps {
            for row in rows_left_out.start.max(top)..rows_left_out.end.min(top + window[1]) {
                samples[(row - top) * columns..][columns_left_out.clone()].fill(f64::NAN);
            }
        }
        if let Some(mask) = mask {
            let cover = band(&tiff, mask, window)?;
            samples
                .iter_mut()
                .zip(cover)
                .filter(|&(_, cover)| cover == 0.0)
                .for_each(|(sample, _)| *sample = f64::NAN);
        }
        if south_first {
            raster.extend(samples.rchunks(columns).flatten().copied());
        } else {
            raster.extend(samples);
        }
    }
    let raster = raster.build()?;
    Ok(match placement {
        Some(placement) => raster.with_bounds(placement.bounds([columns, rows])),
        None => raster,
    })
}

fn size(image: &Ifd) -> [usize; 2] {
    [image.width() as usize, image.height() as usize]
}

/// Whole rows of one band of an image.
fn band(tiff: &TiffFile, (image, band): (&Ifd, usize), [top, rows]: [usize; 2]) -> Result<Vec<f64>> {
    let (layout, columns) = (image.raster_layout().map_err(refusal)?, size(image)[0]);
    let kind = match layout.sample_format {
        1 => 'u',
        2 => 'i',
        3 => 'f',
        _ => '?',
    };
    let number =
        Number::new(kind, layout.bytes_per_sample, cfg!(target_endian = "big")).ok_or_else(|| {
            RasterError("the samples of the TIFF are neither whole nor real numbers".to_owned())
        })?;
    let bytes = tiff.read_band_window_bytes_from_ifd(image, band, top, 0, rows, columns).map_err(refusal)?;
    let mut samples = Vec::new();
    number.read(&bytes[..], rows * columns, f64::NAN, &mut samples)?;
    Ok(samples)
}

fn value(image: &Ifd, tag: u16) -> Option<&TagValue> {
    Some(&image.tag(tag)?.value)
}

fn void(image: &Ifd) -> Option<f64> {
    let text = value(image, tags::NO_DATA).and_then(TagValue::as_str);
    text?.trim().parse().ok()
}

/// What GDAL's metadata says to multiply the first band by, and then to add.
fn scaling(image: &Ifd) -> [f64; 2] {
    let metadata = value(image, GDAL_METADATA).and_then(TagValue::as_str).unwrap_or_default();
    let item = |role: &str| {
        metadata.split_once(&format!(r#"sample="0" role="{role}">"#))?.1.split('<').next()?.parse().ok()
    };
    // Adding -0 changes no number, not even -0.
    [item("scale").unwrap_or(1.0), item("offset").unwrap_or(-0.0)]
}

/// The columns and rows of each block that a sparse file leaves out for having no data. They decode as zeros.
fn gaps(image: &Ifd) -> Vec<[Range<usize>; 2]> {
    let [columns, rows] = size(image);
    let width = image.tile_width().map_or(columns, |width| width as usize).max(1);
    let (height, across) = (block_height(image), columns.div_ceil(width));
    let lengths = void(image).and_then(|_| image.tile_byte_counts().or_else(|| image.strip_byte_counts()));
    let blocks = lengths.into_iter().flatten().take(across * rows.div_ceil(height)).enumerate();
    let corners = blocks
        .filter(|&(_, len)| len == 0)
        .map(|(block, _)| [block % across * width, block / across * height]);
    corners.map(|[left, top]| [left..left + width.min(columns - left), top..top + height]).collect()
}

fn block_height(image: &Ifd) -> usize {
    image.tile_height().unwrap_or(image.rows_per_strip()).min(image.height()).max(1) as usize
}

/// The image and band that are 0 where there is no data: an alpha band, or a mask stored beside the image.
fn mask<'t>(tiff: &'t TiffFile, image: &'t Ifd) -> Option<(&'t Ifd, usize)> {
    const IS_MASK: u32 = 4;
    let is_mask = |other: &&Ifd| {
        value(other, tags::SUBFILE_TYPE).and_then(TagValue::as_u32) == Some(IS_MASK)
            && size(other) == size(image)
    };
    let alpha = || {
        let last = image.extra_samples().ok()?.pop()?;
        matches!(last, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
            .then(|| (image, usize::from(image.samples_per_pixel().saturating_sub(1))))
    };
    tiff.ifds().iter().find(is_mask).map(|mask| (mask, 0)).or_else(alpha)
}

/// Where the first sample is, and how far along x and y the next column and row are.
struct Placement {
    first: [f64; 2],
    steps: [f64; 2],
}

impl Placement {
    /// None if the file does not say, or is turned.
    fn of(image: &Ifd) -> Option<Self> {
        let numbers = |tag| match value(image, tag) {
            Some(TagValue::Double(numbers)) => &numbers[..],
            _ => &[],
        };
        let (corner, steps) = match [tags::PIXEL_SCALE, tags::TIE_POINT, tags::TRANSFORMATION].map(numbers) {
            [&[across, down, ..], &[column, row, _, x, y, _], _] => {
                ([x - column * across, y + row * down], [across, -down])
            }
            [_, _, &[across, 0.0, _, x, 0.0, up, _, y, ..]] => ([x, y], [across, up]),
            _ => return None,
        };
        let are_points = matches!(
            value(image, tags::GEO_KEYS),
            Some(TagValue::Short(keys)) if keys.as_chunks().0.contains(&tags::PIXEL_IS_POINT)
        );
        let inset = if are_points { 0.0 } else { 0.5 };
        Some(Self { first: [0, 1].map(|axis| corner[axis] + inset * steps[axis]), steps })
    }

    fn bounds(&self, size: [usize; 2]) -> [f64; 4] {
        let ([x, y], [last_x, last_y]) =
            (self.first, [0, 1].map(|axis| self.first[axis] + (size[axis] - 1) as f64 * self.steps[axis]));
        [x, y.min(last_y), last_x, y.max(last_y)]
    }
}

struct Source {
    file: Mutex<File>,
    len: u64,
}

impl TiffSource for Source {
    fn len(&self) -> u64 {
        self.len
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> std::result::Result<Vec<u8>, TiffError> {
        if offset.saturating_add(len as u64) > self.len {
            return Err(TiffError::OffsetOutOfBounds { offset, length: len as u64, data_len: self.len });
        }
        let (mut file, mut bytes) = (self.file.lock().unwrap_or_else(PoisonError::into_inner), vec![0; len]);
        let read = file.bytes.seek(SeekFrom::Start(offset)).and_then(|_| file.bytes.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|error| TiffError::Io(error, String::new()))
    }
}

fn refusal(error: TiffError) -> RasterError {
    match error {
        TiffError::Io(error, _) => error.into(),
        TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => RasterError::truncated(),
        TiffError::DecompressionFailed { .. } => {
            RasterError(format!("the TIFF is truncated or damaged: {error}"))
        }
        TiffError::InvalidMagic => RasterError("the file is no TIFF".to_owned()),
        other => RasterError(format!("the TIFF cannot be read: {other}; {REMEDY}")),
    }
}
