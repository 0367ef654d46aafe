//! The PMTiles file.

use std::fmt;
use std::io::{self, Seek, Write};

use pmtiles::{CallerKey, PmTilesStreamWriter, PmtError, TileType};
use serde_json::{Value, json};

use super::{HeightEncoding, MapTile, Pyramid};
use crate::encode_png;
use crate::writer::invalid;

/// One tile as a PNG. Compressing is the slow part of writing a map, so it is apart, for any thread to do.
#[derive(Clone, Debug)]
pub struct TileImage {
    png: Vec<u8>,
    /// The colour of every pixel, if they have just one.
    flat: Option<[u8; 4]>,
}

impl TileImage {
    /// Compresses a square of pixels, north row first. If all are opaque, alpha is left out.
    ///
    /// # Errors
    /// If the pixels are no square.
    pub fn new(pixels: &[[u8; 4]]) -> io::Result<Self> {
        let size = [pixels.len().isqrt(); 2];
        let png = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
            encode_png(&pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>(), size, &[])
        } else {
            encode_png(pixels, size, &[])
        }?;
        Ok(Self { png, flat: Some(pixels[0]).filter(|first| pixels.iter().all(|pixel| pixel == first)) })
    }
}

/// Streams the tiles of a [`Pyramid`] to a PMTiles archive of version 3. Tiles of one flat colour, such as
/// open sea, are stored once.
pub struct PmTilesWriter<W: Write + Seek> {
    archive: PmTilesStreamWriter<W, CallerKey<[u8; 4]>>,
    missing: u64,
}

impl<W: Write + Seek> PmTilesWriter<W> {
    /// Starts an archive of colours, or of heights in some encoding. Its metadata has each keyword of `text`.
    ///
    /// # Errors
    /// If the output fails.
    pub fn new(
        out: W,
        pyramid: &Pyramid,
        heights: Option<HeightEncoding>,
        text: &[(String, String)],
    ) -> io::Result<Self> {
        let (root, grid, side) = (pyramid.root, pyramid.grid, pyramid.grid.size[0]);
        let mut metadata = json!({
            "format": "png",
            "tileSize": side,
            "fractile:bounds": [grid.x(0), grid.y(side), grid.x(side), grid.y(0)],
        });
        let encoding = heights.map(|heights| ("encoding", heights.source_encoding()));
        for (keyword, text) in text.iter().map(|(keyword, text)| (&**keyword, &**text)).chain(encoding) {
            metadata[keyword] = Value::from(text);
        }
        let [[west, south], [east, north], [longitude, latitude]] =
            [[0.0, 1.0], [1.0, 0.0], [0.5, 0.5]].map(|[east, south]| root.degrees(east, south));
        let settings = pmtiles::PmTilesWriter::new(TileType::Png)
            .dedup_by_key()
            .min_zoom(root.zoom())
            .max_zoom(pyramid.max_zoom)
            .bounds(west, south, east, north)
            .center(longitude, latitude)
            .center_zoom(root.zoom())
            .metadata(metadata.to_string());
        Ok(Self { archive: settings.create(out).map_err(into_io)?, missing: pyramid.tile_count() })
    }

    /// Adds the next of [`Pyramid::tiles`].
    ///
    /// # Errors
    /// If the output fails, or the pyramid has no more tiles.
    pub fn write(&mut self, tile: MapTile, image: &TileImage) -> io::Result<()> {
        self.missing = self.missing.checked_sub(1).ok_or_else(|| invalid("more tiles than the pyramid's"))?;
        self.archive.add_tile(tile.0, &image.png, image.flat).map_err(into_io)
    }

    /// Writes the index and flushes. Without this, the file is incomplete.
    ///
    /// # Errors
    /// If the output fails, or tiles are missing.
    pub fn finish(self) -> io::Result<()> {
        if self.missing > 0 {
            return Err(invalid(format!("the archive lacks {} tiles", self.missing)));
        }
        self.archive.finalize().map_err(into_io)
    }
}

/// Keeps the kind of an I/O error, such as a full disk.
fn into_io(error: PmtError) -> io::Error {
    if let PmtError::Reading(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write + Seek> fmt::Debug for PmTilesWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PmTilesWriter").field("missing", &self.missing).finish_non_exhaustive()
    }
}
