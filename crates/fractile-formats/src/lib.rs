//! Readers and streaming writers for fractile's worlds. Each format is a cargo feature, and all are
//! on by default.
//!
//! Writers take samples north row first, in runs of any length, over any [`std::io::Write`]; EXR,
//! GeoTIFF and PMTiles also seek. None holds more than a band of rows or a frame, so an output may be far
//! larger than memory. Nothing here opens a file.

mod csv_rows;
mod engine;
#[cfg(feature = "exr")]
mod exr;
#[cfg(all(feature = "csv", feature = "raster"))]
mod fetched_files;
#[cfg(feature = "geojson")]
mod geojson;
#[cfg(feature = "geotiff")]
mod geotiff;
#[cfg(feature = "gif")]
mod gif;
mod grey_range;
#[cfg(any(feature = "geojson", feature = "svg"))]
mod label;
mod levels;
mod masks;
#[cfg(any(feature = "glb", feature = "obj", feature = "stl"))]
mod mesh;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "png")]
mod picture;
#[cfg(feature = "png")]
mod png;
mod provenance;
mod provinces;
#[cfg(feature = "r16")]
mod r16;
#[cfg(feature = "raster")]
mod raster;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "csv")]
mod table;
#[cfg(feature = "pmtiles")]
mod web_map;
#[allow(dead_code, reason = "each format uses only some of what they share")]
mod writer;

#[cfg(feature = "exr")]
pub use self::exr::{ExrSample, ExrWriter};
#[cfg(feature = "gif")]
pub use self::gif::GifWriter;
#[cfg(feature = "png")]
pub use self::png::{ApngWriter, PngSample, PngWriter, encode_png};
#[doc(hidden)]
pub use csv_rows::{Cells, csv_header, csv_rows};
pub use engine::{Engine, Setting, TerrainTile, Tiling, TilingError, is_landscape, layer_levels};
#[cfg(all(feature = "csv", feature = "raster"))]
#[doc(hidden)]
pub use fetched_files::FetchedFiles;
#[cfg(feature = "geojson")]
pub use geojson::GeoJson;
#[cfg(feature = "geotiff")]
pub use geotiff::{GeoTiffSample, GeoTiffWriter};
pub use grey_range::GreyRange;
#[doc(hidden)]
pub use grey_range::{Extremes, RangeSource};
#[cfg(any(feature = "geojson", feature = "svg"))]
pub use label::check_label;
#[doc(hidden)]
pub use levels::Whole;
pub use levels::{Levels, Losses};
#[doc(hidden)]
pub use masks::{MaskLevels, Masks};
#[cfg(any(feature = "glb", feature = "obj", feature = "stl"))]
#[doc(hidden)]
pub use mesh::MeshFormat;
#[cfg(feature = "glb")]
pub use mesh::write_glb;
#[cfg(feature = "obj")]
pub use mesh::write_obj;
#[cfg(feature = "stl")]
pub use mesh::write_stl;
#[cfg(feature = "npy")]
pub use npy::{NpySample, NpyWriter};
#[cfg(feature = "png")]
pub use picture::Picture;
pub use provenance::{Provenance, decimal, decimals, push_decimal};
#[doc(hidden)]
pub use provinces::{province_colour, province_table};
#[cfg(feature = "r16")]
pub use r16::R16Writer;
#[cfg(feature = "raster")]
pub use raster::{RasterError, RasterFormat};
#[cfg(feature = "svg")]
pub use svg::Svg;
#[cfg(feature = "csv")]
pub use table::{Parsed, PointTable, TableError, is_latitude, read_points, read_sites, usual_coordinates};
#[cfg(feature = "pmtiles")]
pub use web_map::{HeightEncoding, MapTile, PmTilesWriter, Pyramid, TileImage};
pub use writer::Writer;

/// `#rrggbb`, without the alpha.
#[cfg(any(feature = "geojson", feature = "svg"))]
fn hex_colour(colour: [u8; 4]) -> String {
    format!("#{:06x}", u32::from_be_bytes(colour) >> 8)
}
