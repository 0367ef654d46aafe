//! Traced regions, whose files are written when they are asked for.

use std::io;

use fractile::RegionMap;
use fractile_formats::{GeoJson, Svg};
use pyo3::prelude::*;

use crate::error::refusal;

#[pyclass(frozen, module = "fractile._native")]
#[derive(Debug)]
pub(crate) struct Polygons {
    layers: [RegionMap; 1],
    geojson: GeoJson,
    svg: Svg,
}

impl Polygons {
    pub(crate) fn new(map: RegionMap, label: Option<String>, lonlat: Option<[f64; 4]>) -> PyResult<Self> {
        let layers = [map];
        let geojson =
            label.iter().fold(lonlat.into_iter().fold(GeoJson::new(), GeoJson::lonlat), GeoJson::label);
        // Wrong degrees are refused now, and not when the file is first read.
        geojson.write(io::sink(), &[]).map_err(refusal)?;
        Ok(Self { layers, geojson, svg: label.iter().fold(Svg::new(), Svg::label) })
    }
}

#[pymethods]
impl Polygons {
    fn count(&self) -> usize {
        self.layers[0].regions.len()
    }

    fn geojson(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        written(py, |file| self.geojson.write(file, &self.layers))
    }

    fn svg(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        written(py, |file| self.svg.write(file, &self.layers))
    }
}

fn written(py: Python<'_>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()> + Send) -> PyResult<Vec<u8>> {
    let mut file = Vec::new();
    py.detach(|| write(&mut file)).map_err(refusal)?;
    Ok(file)
}
