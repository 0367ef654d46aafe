//! The files that a recipe names, for fronts that get each one as its bytes.

use std::fmt;
use std::io::Cursor;
use std::sync::{Mutex, OnceLock, PoisonError};

use fractile::{CoordinateColumns, InputError, Inputs, Raster, RawLayout, SiteTable};

use crate::RasterFormat;

type Fetch = dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync;

/// [`Inputs`] that read site lists, height files and used recipes from the bytes that a function fetches.
pub struct FetchedFiles {
    fetch: Box<Fetch>,
    warnings: Mutex<Vec<String>>,
    missing: OnceLock<String>,
}

impl FetchedFiles {
    /// `fetch` gives the contents of a file, by its path in the recipe. It is also asked for the files that may
    /// lie beside a height file, such as a `.prj`.
    pub fn new(fetch: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self { fetch: Box::new(fetch), warnings: Mutex::default(), missing: OnceLock::new() }
    }

    /// What was passed over in the files that have been read.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The first file that the recipe named, and that could not be fetched.
    pub fn missing(&self) -> Option<String> {
        self.missing.get().cloned()
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, InputError> {
        (self.fetch)(path).ok_or_else(|| {
            self.missing.get_or_init(|| path.to_owned());
            format!("the file \"{path}\" was not supplied").into()
        })
    }
}

impl Inputs for FetchedFiles {
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        let read =
            crate::read_sites(&self.bytes(name)?, columns).map_err(|error| format!("{name}: {error}"))?;
        let warnings = read.warnings.iter().map(|warning| format!("{name}: {warning}"));
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
        Ok(read.table)
    }

    fn recipe(&self, name: &str) -> Result<String, InputError> {
        Ok(encoding_rs::UTF_8.decode(&self.bytes(name)?).0.into_owned())
    }

    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        let file = Cursor::new(self.bytes(name)?);
        let folder = name.trim_end_matches(|letter| !['/', '\\'].contains(&letter));
        let mut beside = |other: &str| (self.fetch)(&format!("{folder}{other}"));
        let read =
            RasterFormat::of(name).and_then(|format| format.read_placed(name, file, layout, &mut beside));
        Ok(read.map_err(|error| format!("{name}: {error}"))?)
    }
}

impl fmt::Debug for FetchedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FetchedFiles").field("missing", &self.missing).finish_non_exhaustive()
    }
}
