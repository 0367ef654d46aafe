//! Polygons, rivers, meshes and shaders as files.

use fractile::{Mesh, RegionMap};
use fractile_formats::{GeoJson, MeshFormat, Svg};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::options::{FIELD, GRID, Options};
use crate::recipe::{Part, Recipe};

#[wasm_bindgen]
impl Recipe {
    /// Regions as an SVG file of polygons that fit together.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn svg(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PolygonOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let ((map, label), mut file) = (self.trace(options)?, Vec::new());
        label.into_iter().fold(Svg::new(), Svg::label).write(&mut file, &map)?;
        Ok(file)
    }

    /// Regions as a `GeoJSON` file, with each one's site, area and neighbours.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn geojson(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PolygonOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let ((map, label), mut file) = (self.trace(options)?, Vec::new());
        label.into_iter().fold(GeoJson::new(), GeoJson::label).write(&mut file, &map)?;
        Ok(file)
    }

    /// The rivers of eroded land as a `GeoJSON` or SVG file: lines that run downstream, and are split at junctions.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn rivers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RiverOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let options = Options::new(options, &[FIELD, GRID, &["least", "format"]])?;
        let is_svg = match options.get::<String>("format")?.as_deref() {
            None | Some("geojson") => false,
            Some("svg") => true,
            Some(_) => {
                return Err(fractile::Error::Invalid("`format` is \"geojson\" or \"svg\"".to_owned()).into());
            }
        };
        let grid = options.flat_framing()?.polygon_grid(&self.world)?;
        let land = self.field_or(&options, Part::Eroded)?;
        let rivers = land.rivers(&grid, options.get("least")?)?;
        let mut file = Vec::new();
        if is_svg {
            Svg::new().write_rivers(&mut file, &rivers, &grid)?;
        } else {
            land.crs()
                .cloned()
                .into_iter()
                .fold(GeoJson::new(), GeoJson::crs)
                .write_rivers(&mut file, &rivers, &grid)?;
        }
        Ok(file)
    }

    /// A field as a self-contained function in WGSL. The command line also writes other languages, whose
    /// translator would be too large a download.
    pub fn shader(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "ShaderOptions")] options: JsValue,
    ) -> Result<String> {
        let options = Options::new(options, &[FIELD, &["prefix", "uniforms"]])?;
        let shader = self.world.shader().time(options.get("time")?.unwrap_or(0.0));
        let shader =
            options.get::<String>("field")?.into_iter().fold(shader, |shader, field| shader.field(field));
        let shader =
            options.get::<String>("prefix")?.iter().fold(shader, |shader, prefix| shader.prefix(prefix));
        Ok(shader.uniforms(options.get("uniforms")?.unwrap_or(true)).source()?)
    }

    /// A number as a GLB file of terrain. Here `inclusive` is the default. A planet gives its whole globe, with as many steps
    /// round the equator as `size` has columns.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn glb(
        &self,
        #[wasm_bindgen(unchecked_param_type = "MeshOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let options = Options::new(options, &[FIELD, GRID, &["colour", "maxError"]])?;
        let (heights, mut framing) = (self.field_or(&options, Part::Heights)?, options.flat_framing()?);
        framing.inclusive = options.get("inclusive")?.unwrap_or(true);
        let colours = self.colour_or(&options, fractile::Recipe::heights_colour)?;
        let mesh = if self.world.projection().is_some() {
            Mesh::planet(&heights, colours.as_ref(), framing.size[0], framing.time)?
        } else {
            let mesh = Mesh::height_field(&heights, &framing.grid(&self.world)?);
            let mesh = colours.iter().fold(mesh, |mesh, colours| mesh.colour(colours));
            options.get("maxError")?.into_iter().fold(mesh, |mesh, error| mesh.max_error(error)).build()?
        };
        let mut file = Vec::new();
        MeshFormat::Glb.write(&mut file, &mesh)?;
        Ok(file)
    }
}

impl Recipe {
    /// The polygons, and the column that names them.
    fn trace(&self, options: JsValue) -> Result<([RegionMap; 1], Option<String>)> {
        let options = Options::new(options, &[FIELD, GRID, &["simplify", "label", "onNote"]])?;
        let grid = options.flat_framing()?.polygon_grid(&self.world)?;
        let regions = self.field_or(&options, Part::Regions)?;
        let label: Option<String> = options.get("label")?;
        label
            .iter()
            .try_for_each(|label| fractile_formats::check_label(label, std::slice::from_ref(&regions)))?;
        let map = regions.polygons(&grid, options.get("simplify")?.unwrap_or(0.0))?;
        if let Some(listener) = options.raw("onNote").dyn_ref::<js_sys::Function>() {
            let missed = fractile::engine::missed_sites(&regions, &map, &grid)?;
            for note in missed.too_small.into_iter().chain(missed.elsewhere) {
                listener.call1(&JsValue::UNDEFINED, &note.into()).map_err(Thrown::passed_on)?;
            }
        }
        Ok(([map], label))
    }
}
