//! The files that a recipe has read, kept so that each is read only once.

use std::sync::Arc;

use crate::data::inputs::NoInputs;
use crate::{CoordinateColumns, InputError, Inputs, Raster, RawLayout, SiteTable, limits};

/// A recipe's [`Inputs`], and all that they have supplied.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadedInputs {
    supplier: Option<Arc<dyn Inputs>>,
    rasters: Files<RawLayout, Raster>,
    tables: Files<CoordinateColumns, Arc<SiteTable>>,
    recipes: Files<(), Arc<str>>,
}

impl LoadedInputs {
    pub(crate) fn new(supplier: Arc<dyn Inputs>) -> Self {
        Self { supplier: Some(supplier), ..Self::default() }
    }

    /// The inputs for checking the same text again. The files that this recipe uses need not be read again.
    pub(crate) fn for_rebuild(&self) -> Self {
        Self {
            supplier: self.supplier.clone(),
            rasters: self.rasters.for_rebuild(),
            tables: self.tables.for_rebuild(),
            recipes: self.recipes.for_rebuild(),
        }
    }

    /// The raster of one file, or of several tiles. Only the joined raster is kept.
    pub(super) fn raster(&mut self, names: &[&str], layout: RawLayout) -> Result<Raster, InputError> {
        let supplier = self.supplier.as_deref().unwrap_or(&NoInputs);
        self.rasters.get(&names.join("\n"), &layout, || {
            if let [name] = names {
                return supplier.raster(name, layout);
            }
            let (mut tiles, mut samples) = (Vec::new(), 0);
            for &name in names {
                let tile = supplier.raster(name, layout)?;
                samples += tile.size().iter().product::<usize>();
                if samples > limits::RASTER_SAMPLES {
                    return Err(format!(
                        "the tiles are past the limit of {} samples",
                        limits::RASTER_SAMPLES
                    )
                    .into());
                }
                tiles.push((name, tile));
            }
            super::raster::mosaic::join(&tiles)
        })
    }

    pub(super) fn sites(
        &mut self,
        name: &str,
        columns: &CoordinateColumns,
    ) -> Result<Arc<SiteTable>, InputError> {
        let supplier = self.supplier.as_deref().unwrap_or(&NoInputs);
        self.tables.get(name, columns, || supplier.sites(name, columns).map(Arc::new))
    }

    pub(crate) fn recipe(&mut self, name: &str) -> Result<Arc<str>, InputError> {
        let supplier = self.supplier.as_deref().unwrap_or(&NoInputs);
        self.recipes.get(name, &(), || supplier.recipe(name).map(Arc::from))
    }

    /// How many samples all of this recipe's rasters hold.
    pub(super) fn raster_samples(&self) -> u64 {
        self.rasters.used.iter().map(|(.., raster)| raster.size().iter().product::<usize>() as u64).sum()
    }
}

/// Files of one kind. Each is a name, the options that it was read with, and its contents.
#[derive(Clone, Debug)]
struct Files<Options, Contents> {
    /// Those that this recipe has asked for.
    used: Vec<(String, Options, Contents)>,
    /// Those of the recipe that this one was rebuilt from.
    inherited: Vec<(String, Options, Contents)>,
}

impl<Options, Contents> Default for Files<Options, Contents> {
    fn default() -> Self {
        Self { used: Vec::new(), inherited: Vec::new() }
    }
}

impl<Options: Clone + PartialEq, Contents: Clone> Files<Options, Contents> {
    fn for_rebuild(&self) -> Self {
        Self { used: Vec::new(), inherited: self.used.clone() }
    }

    fn get(
        &mut self,
        name: &str,
        options: &Options,
        read: impl FnOnce() -> Result<Contents, InputError>,
    ) -> Result<Contents, InputError> {
        let find = |files: &[(String, Options, Contents)]| {
            files.iter().find(|file| file.0 == name && file.1 == *options).map(|file| file.2.clone())
        };
        if let Some(contents) = find(&self.used) {
            return Ok(contents);
        }
        let contents = find(&self.inherited).map_or_else(read, Ok)?;
        self.used.push((name.to_owned(), options.clone(), contents.clone()));
        Ok(contents)
    }
}
