//! How a recipe gets at the files that it names.

use std::fmt::Debug;

use crate::{Raster, SiteTable};

/// Why an input could not be supplied. It is shown at the call that names the input.
pub type InputError = Box<dyn std::error::Error + Send + Sync>;

/// Supplies the files that a recipe names. This crate never touches a file system itself, so a
/// name can as well be a key in an asset pack.
///
/// Every method refuses by default, so a later kind of input breaks no implementation.
pub trait Inputs: Debug + Send + Sync {
    /// The table that `sites(name, x:, y:)` asks for.
    ///
    /// # Errors
    /// If there is no such table, or it cannot be read.
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        let _ = columns;
        Err(format!("no site list \"{name}\" was supplied").into())
    }

    /// The heights that `raster(name, ...)` asks for.
    ///
    /// # Errors
    /// If there is no such raster, or it cannot be read.
    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        let _ = layout;
        Err(format!("no raster \"{name}\" was supplied").into())
    }

    /// The text that `use name` asks for. The name is relative to the recipe, even if another file uses it, and its
    /// folders are parted by `/`.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn recipe(&self, name: &str) -> Result<String, InputError> {
        Err(format!("no recipe \"{name}\" was supplied").into())
    }
}

/// What a height file cannot say of itself: the layout of one with no header, or what its colours mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RawLayout {
    /// The samples in a row, unless the file is square.
    pub columns: Option<usize>,
    /// Whether the high byte of each sample comes first.
    pub big_endian: bool,
    /// What number each pixel of a colour file stands for.
    pub encoding: PixelEncoding,
}

/// How the pixels of a file are read as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelEncoding {
    /// The file's own numbers, or its shades of grey.
    #[default]
    Plain,
    /// Heights in 256ths from -32,768, with red as the highest byte.
    Terrarium,
    /// Heights in tenths from -10,000, with red as the highest byte.
    TerrainRgb,
    /// One channel, from 0 for red to 3 for alpha.
    Channel(u8),
}

/// Which columns of a table hold x and y, where the recipe says so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoordinateColumns {
    /// The name of the x column, or its number from 1.
    pub x: Option<String>,
    /// The name of the y column, or its number from 1.
    pub y: Option<String>,
    /// The name of the workbook's sheet that holds the table.
    pub sheet: Option<String>,
}

/// What a recipe has when its builder was given no inputs.
#[derive(Debug)]
pub(crate) struct NoInputs;

impl Inputs for NoInputs {}
