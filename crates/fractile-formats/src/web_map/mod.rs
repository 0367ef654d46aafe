//! Zoomable web maps: a pyramid of PNG tiles in one PMTiles archive.

mod archive;
mod heights;
mod pyramid;

pub use archive::{PmTilesWriter, TileImage};
pub use heights::HeightEncoding;
pub use pyramid::{MapTile, Pyramid};
