//! Readers and streaming writers for fractile's worlds. Each format is a cargo feature, and all are
//! on by default.
//!
//! Writers take samples north row first, in runs of any length, over any [`std::io::Write`]. None
//! holds more than a row or a frame, so an output may be far larger than memory.

#[cfg(feature = "geojson")]
mod geojson;
#[cfg(feature = "gif")]
mod gif;
mod levels;
#[cfg(any(feature = "glb", feature = "obj", feature = "stl"))]
mod mesh;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "png")]
mod png;
mod provenance;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "csv")]
mod table;
mod writer;

#[cfg(feature = "gif")]
pub use self::gif::GifWriter;
#[cfg(feature = "png")]
pub use self::png::{ApngWriter, PngSample, PngWriter};
#[cfg(feature = "geojson")]
pub use geojson::GeoJson;
pub use levels::{Levels, Losses};
#[cfg(feature = "glb")]
pub use mesh::write_glb;
#[cfg(feature = "obj")]
pub use mesh::write_obj;
#[cfg(feature = "stl")]
pub use mesh::write_stl;
#[cfg(feature = "npy")]
pub use npy::{NpySample, NpyWriter};
pub use provenance::{Provenance, decimal, decimals};
#[cfg(feature = "svg")]
pub use svg::Svg;
#[cfg(feature = "csv")]
pub use table::{PointTable, Read, TableError, read_points, read_sites};
pub use writer::Writer;

/// `#rrggbb`, without the alpha.
#[cfg(any(feature = "geojson", feature = "svg"))]
fn hex_colour(colour: [u8; 4]) -> String {
    format!("#{:06x}", u32::from_be_bytes(colour) >> 8)
}
