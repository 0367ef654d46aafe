//! Reading the user's files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fractile::{CoordinateColumns, InputError, Inputs, Raster, RawLayout, SiteTable, limits};
use fractile_examples::EXAMPLES;
use fractile_formats::{RasterFormat, TableError};

use crate::{console, output};

/// The largest table of sites or points.
const MAX_TABLE_BYTES: u64 = 1 << 30;

/// The largest file that describes a height file beside it. GDAL may keep a histogram there.
const MAX_SIDECAR_BYTES: u64 = 1 << 24;

/// All of a file, or of standard input for `-`, unless it is longer than `slack` times `limit`.
fn read(path: &Path, limit: u64, slack: u64) -> Result<Vec<u8>, String> {
    let too_long = || io::Error::other(format!("it is longer than the limit of {limit} bytes"));
    let limit = slack * limit;
    let attempt = || {
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            let file = output::open_input(path)?;
            if file.metadata()?.len() > limit {
                return Err(too_long());
            }
            Box::new(file)
        };
        let mut bytes = Vec::new();
        if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            Err(too_long())
        } else {
            Ok(bytes)
        }
    };
    attempt().map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// The text of a recipe's file.
pub(crate) fn read_recipe(path: &Path) -> Result<String, String> {
    // UTF-16 takes two bytes for each that counts. The exact limit is checked on the text.
    let bytes = read(path, limits::TEXT_BYTES as u64, 2).map_err(|problem| {
        match path
            .file_stem()
            .and_then(|name| name.to_str())
            .filter(|name| !path.exists() && EXAMPLES.iter().any(|(known, _)| known == name))
        {
            Some(name) => {
                format!("{problem}; `fractile examples {name} > {name}.frac` saves the example of that name")
            }
            None => problem,
        }
    })?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\0') {
        return Err(format!(
            "{} is not text, so it is no recipe; a recipe reads heights with `raster`",
            path.display()
        ));
    }
    Ok(text.into_owned())
}

/// Reads a table with `reader`, and shows its warnings.
pub(crate) fn read_table<T>(
    path: &Path,
    reader: impl FnOnce(&[u8]) -> Result<fractile_formats::Parsed<T>, TableError>,
) -> Result<T, String> {
    let read =
        reader(&read(path, MAX_TABLE_BYTES, 1)?).map_err(|error| format!("{}: {error}", path.display()))?;
    read.warnings.iter().for_each(|warning| console::warn(&format!("{}: {warning}", path.display())));
    Ok(read.table)
}

/// Reads a height file, of the format that its name ends in.
pub(crate) fn read_raster(path: &Path, layout: RawLayout) -> Result<Raster, String> {
    let attempt = || -> Result<Raster, InputError> {
        let format = RasterFormat::of(&path.to_string_lossy())?;
        if path.is_dir() {
            return Err("it is a folder".into());
        }
        let mut beside = |name: &str| {
            Some(path.with_file_name(name))
                .filter(|path| path.is_file())
                .and_then(|path| read(&path, MAX_SIDECAR_BYTES, 1).ok())
        };
        Ok(format.read_placed(&path.to_string_lossy(), output::open_input(path)?, layout, &mut beside)?)
    };
    attempt().map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// The folder that a recipe's paths are relative to.
#[derive(Debug)]
pub(crate) struct Folder(pub(crate) PathBuf);

impl Inputs for Folder {
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        Ok(read_table(&self.0.join(name), |bytes| fractile_formats::read_sites(bytes, columns))?)
    }

    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        Ok(read_raster(&self.0.join(name), layout)?)
    }

    fn recipe(&self, name: &str) -> Result<String, InputError> {
        Ok(read_recipe(&self.0.join(name))?)
    }
}

/// A folder that reads each height file once. Worlds that are built from one another share their recipe's files
/// anyway, but not those that only a `--field` names.
#[derive(Debug)]
pub(crate) struct CachedFolder {
    folder: Folder,
    rasters: Mutex<Vec<(String, RawLayout, Raster)>>,
}

impl CachedFolder {
    pub(crate) fn new(folder: Folder) -> Self {
        Self { folder, rasters: Mutex::default() }
    }
}

impl Inputs for CachedFolder {
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        self.folder.sites(name, columns)
    }

    fn recipe(&self, name: &str) -> Result<String, InputError> {
        self.folder.recipe(name)
    }

    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        let mut rasters = self.rasters.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., raster)) = rasters.iter().find(|known| known.0 == name && known.1 == layout) {
            return Ok(raster.clone());
        }
        let raster = self.folder.raster(name, layout)?;
        rasters.push((name.to_owned(), layout, raster.clone()));
        Ok(raster)
    }
}
