//! PNG, still and animated.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

use crate::Writer;
use crate::writer::{Frames, RUN, Remaining, invalid};

/// What a PNG can hold: `[u8; 4]` or `[u8; 3]` for colours, `u16` for heights and `u8` for masks.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait PngSample: Pixel {}

impl<T: Pixel> PngSample for T {}

trait Pixel: Copy {
    const LAYOUT: (ColorType, BitDepth);

    fn big_endian(self) -> impl IntoIterator<Item = u8>;
}

impl Pixel for [u8; 4] {
    const LAYOUT: (ColorType, BitDepth) = (ColorType::Rgba, BitDepth::Eight);

    fn big_endian(self) -> impl IntoIterator<Item = u8> {
        self
    }
}

impl Pixel for [u8; 3] {
    const LAYOUT: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

    fn big_endian(self) -> impl IntoIterator<Item = u8> {
        self
    }
}

impl Pixel for u16 {
    const LAYOUT: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Sixteen);

    fn big_endian(self) -> impl IntoIterator<Item = u8> {
        self.to_be_bytes()
    }
}

impl Pixel for u8 {
    const LAYOUT: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Eight);

    fn big_endian(self) -> impl IntoIterator<Item = u8> {
        [self]
    }
}

fn bytes<T: Pixel>(pixels: &[T]) -> Vec<u8> {
    pixels.iter().flat_map(|pixel| pixel.big_endian()).collect()
}

/// Up to this many pixels, a picture is compressed well, since it is likely to be shared. Above it,
/// and for heights, whose low bits hardly compress, that would take far longer than making them.
const SMALL_PICTURE: usize = 1 << 22;

/// Bytes in each chunk of image data.
const CHUNK: usize = 1 << 18;

fn encoder<W: Write, T: Pixel>(
    out: W,
    [columns, rows]: [usize; 2],
    text: &[(String, String)],
) -> io::Result<Encoder<'static, W>> {
    let side = |side: usize| {
        i32::try_from(side).map(i32::cast_unsigned).map_err(|_| invalid("a PNG's side is below 2^31"))
    };
    let mut encoder = Encoder::new(out, side(columns)?, side(rows)?);
    let (colour, depth) = T::LAYOUT;
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if depth == BitDepth::Eight && columns.saturating_mul(rows) <= SMALL_PICTURE {
        encoder.set_compression(Compression::Balanced);
    } else {
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Paeth);
    }
    for (keyword, text) in text {
        encoder.add_itxt_chunk(keyword.clone(), text.clone()).map_err(into_io)?;
    }
    Ok(encoder)
}

/// Keeps the kind of an I/O error, such as a full disk.
fn into_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => invalid(other.to_string()),
    }
}

/// A whole PNG file in memory, with the bytes that [`PngWriter`] would write.
///
/// # Errors
/// As [`PngWriter::new`], or if the pixels are too few or too many for `size`.
pub fn encode_png<T: PngSample>(
    pixels: &[T],
    size: [usize; 2],
    text: &[(String, String)],
) -> io::Result<Vec<u8>> {
    let (mut remaining, mut file) = (Remaining::new(&size), Vec::new());
    remaining.take(pixels.len()).and_then(|()| remaining.check_none())?;
    let mut writer = encoder::<_, T>(&mut file, size, text)?.write_header().map_err(into_io)?;
    let mut stream = writer.stream_writer_with_size(CHUNK).map_err(into_io)?;
    pixels.chunks(RUN).try_for_each(|run| stream.write_all(&bytes(run)))?;
    stream.finish().map_err(into_io)?;
    writer.finish().map_err(into_io)?;
    Ok(file)
}

/// Streams one picture to a PNG file.
pub struct PngWriter<W: Write + 'static, T> {
    stream: png::StreamWriter<'static, Watched<W>>,
    failure: Failure,
    remaining: Remaining,
    sample: PhantomData<T>,
}

impl<W: Write, T: PngSample> PngWriter<W, T> {
    /// Starts a picture of `[columns, rows]`, with a text chunk for each keyword and its text.
    ///
    /// # Errors
    /// If the output fails, a side is 0 or too long, or a keyword is not 1 to 79 Latin-1 letters.
    pub fn new(out: W, size: [usize; 2], text: &[(String, String)]) -> io::Result<Self> {
        let failure = Failure::default();
        let writer =
            encoder::<_, T>(Watched(out, failure.clone()), size, text)?.write_header().map_err(into_io)?;
        let stream = writer.into_stream_writer_with_size(CHUNK).map_err(into_io)?;
        Ok(Self { stream, failure, remaining: Remaining::new(&size), sample: PhantomData })
    }
}

impl<W: Write, T: PngSample> Writer<T> for PngWriter<W, T> {
    fn write(&mut self, samples: &[T]) -> io::Result<()> {
        self.remaining.take(samples.len())?;
        for run in samples.chunks(RUN) {
            self.stream.write_all(&bytes(run))?;
            self.failure.check()?;
        }
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        self.remaining.check_none()?;
        self.stream.finish().map_err(into_io)?;
        self.failure.check()
    }
}

/// The first error of a [`Watched`] output.
#[derive(Clone, Default)]
struct Failure(Arc<OnceLock<(io::ErrorKind, String)>>);

impl Failure {
    fn check(&self) -> io::Result<()> {
        self.0.get().map_or(Ok(()), |(kind, message)| Err(io::Error::new(*kind, message.clone())))
    }
}

/// An output that notes its first error in place of returning it. The stream encoder writes its
/// last chunks while it is dropped, where errors are lost.
struct Watched<W: Write>(W, Failure);

impl<W: Write> Watched<W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) {
        if self.1.0.get().is_none()
            && let Err(error) = action(&mut self.0)
        {
            self.1.0.get_or_init(|| (error.kind(), error.to_string()));
        }
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Write> Drop for Watched<W> {
    fn drop(&mut self) {
        self.attempt(W::flush);
    }
}

impl<W: Write, T> fmt::Debug for PngWriter<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PngWriter").field("remaining", &self.remaining).finish_non_exhaustive()
    }
}

/// Writes an animated PNG that loops for ever, one frame at a time.
pub struct ApngWriter<W: Write, T> {
    writer: png::Writer<W>,
    frames: Frames<T>,
}

impl<W: Write, T: PngSample> ApngWriter<W, T> {
    /// Starts `frames` frames of `[columns, rows]`, shown at `fps` a second.
    ///
    /// # Errors
    /// As [`PngWriter::new`], or if there are no frames, or `fps` is not from 0.01 to 600.
    pub fn new(
        out: W,
        size: [usize; 2],
        frames: usize,
        fps: f64,
        text: &[(String, String)],
    ) -> io::Result<Self> {
        if !(0.01..=600.0).contains(&fps) {
            return Err(invalid(format!("an APNG shows from 0.01 to 600 frames a second, not {fps}")));
        }
        let mut encoder = encoder::<_, T>(out, size, text)?;
        encoder
            .set_animated(u32::try_from(frames).map_err(|_| invalid("too many frames"))?, 0)
            .map_err(into_io)?;
        encoder.set_frame_delay(100, (100.0 * fps).round() as u16).map_err(into_io)?;
        Ok(Self { frames: Frames::new(size, frames)?, writer: encoder.write_header().map_err(into_io)? })
    }
}

impl<W: Write, T: PngSample> Writer<T> for ApngWriter<W, T> {
    fn write(&mut self, samples: &[T]) -> io::Result<()> {
        self.frames.push(samples, |frame| self.writer.write_image_data(&bytes(frame)).map_err(into_io))
    }

    fn finish(self) -> io::Result<()> {
        self.frames.check_complete()?;
        self.writer.finish().map_err(into_io)
    }
}

impl<W: Write, T> fmt::Debug for ApngWriter<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ApngWriter").finish_non_exhaustive()
    }
}
