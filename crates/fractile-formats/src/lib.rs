//! Readers and streaming writers for fractile's worlds. Each format is a cargo feature, and all are
//! on by default.
//!
//! Writers take samples north row first, in runs of any length, over any [`std::io::Write`]. None
//! holds more than a row or a frame, so an output may be far larger than memory.

#[cfg(feature = "gif")]
mod gif;
mod levels;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "csv")]
mod table;
mod writer;

#[cfg(feature = "gif")]
pub use self::gif::GifWriter;
#[cfg(feature = "png")]
pub use self::png::{ApngWriter, PngSample, PngWriter};
pub use levels::{Levels, Losses};
#[cfg(feature = "npy")]
pub use npy::{NpySample, NpyWriter};
#[cfg(feature = "csv")]
pub use table::{PointTable, Read, TableError, read_points, read_sites};
pub use writer::Writer;
