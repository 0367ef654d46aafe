//! Any field as the picture that `fractile render` draws of it.

use fractile_formats::{GreyRange, Picture};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::options::{FIELD, GRID, Options};
use crate::recipe::Recipe;
use crate::samples::rgba;

#[wasm_bindgen]
impl Recipe {
    /// The pixels for an `ImageData`: a colour as it is, regions in their palette, and a number in grey.
    #[wasm_bindgen(unchecked_return_type = "Arrays['uint8']")]
    pub fn picture(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PictureOptions")] options: JsValue,
    ) -> Result<JsValue> {
        Ok(rgba(&self.draw(options)?.into_pixels()).into())
    }

    /// The same picture as a PNG file, in which a number is a 16-bit height map.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn png(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PictureOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        Ok(self.draw(options)?.png(&self.world)?)
    }
}

impl Recipe {
    fn draw(&self, options: JsValue) -> Result<Picture> {
        let options = Options::new(options, &[FIELD, GRID, &["range", "supersample"]])?;
        let (grid, supersample) =
            (options.flat_framing()?.grid(&self.world)?, options.get("supersample")?.unwrap_or(1));
        let range = if options.raw("range") == "auto" {
            GreyRange::Own
        } else if let Some([low, high]) = options.get::<[f64; 2]>("range")? {
            GreyRange::Given(low, high)
        } else {
            GreyRange::usual(!options.raw("offset").is_null_or_undefined())
        };
        Ok(Picture::draw(&self.field(&options)?, &grid, supersample, range)?)
    }
}
