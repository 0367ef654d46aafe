//! Polygons, meshes and shaders as files.

use fractile::{Field, Mesh, RegionMap};
use fractile_formats::{GeoJson, Svg};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::options::{FIELD, GRID, Options};
use crate::recipe::Recipe;

#[wasm_bindgen]
impl Recipe {
    /// Regions as an SVG file of polygons that fit together.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn svg(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PolygonOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let ((map, label), mut file) = (self.trace(options)?, Vec::new());
        label.into_iter().fold(Svg::new(), Svg::label).write(&mut file, &[map])?;
        Ok(file)
    }

    /// Regions as a `GeoJSON` file, with each one's site, area and neighbours.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn geojson(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PolygonOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let ((map, label), mut file) = (self.trace(options)?, Vec::new());
        label.into_iter().fold(GeoJson::new(), GeoJson::name_column).write(&mut file, &[map])?;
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

    /// A number as a GLB file of terrain. Here `inclusive` is the default.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn glb(
        &self,
        #[wasm_bindgen(unchecked_param_type = "MeshOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let options = Options::new(options, &[FIELD, GRID, &["colour", "maxError"]])?;
        let (heights, mut framing) = (self.field(&options)?, options.flat_framing()?);
        framing.inclusive = options.get("inclusive")?.unwrap_or(true);
        let colours = options.get("colour")?.map(|name| self.named(Some(name))).transpose()?;
        let colours = colours.map(Field::pictured).transpose()?;
        let mesh = Mesh::height_field(&heights, &framing.grid(&self.world)?);
        let mesh = colours.iter().fold(mesh, |mesh, colours| mesh.colours(colours));
        let mesh = options.get("maxError")?.into_iter().fold(mesh, |mesh, error| mesh.max_error(error));
        let mut file = Vec::new();
        fractile_formats::write_glb(&mut file, &mesh.build()?)?;
        Ok(file)
    }
}

impl Recipe {
    /// The polygons, and the column that names them.
    fn trace(&self, options: JsValue) -> Result<(RegionMap, Option<String>)> {
        let options = Options::new(options, &[FIELD, GRID, &["simplify", "label"]])?;
        let framing = options.flat_framing()?;
        let mut grid = framing.grid(&self.world)?;
        if framing.inclusive {
            // Polygons run to the sample after the last, and here the last is on the edge already.
            grid = grid.window(0, 0, grid.size[0] - 1, grid.size[1] - 1);
        }
        let map = self.field(&options)?.polygons(&grid, options.get("simplify")?.unwrap_or(0.0))?;
        Ok((map, options.get("label")?))
    }
}
