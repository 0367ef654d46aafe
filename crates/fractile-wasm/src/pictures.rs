//! Any field as the picture that `fractile render` draws of it.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use fractile::{Field, FieldKind, Grid};
use fractile_formats::{Levels, PngSample, PngWriter, Provenance, Writer};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::options::{FIELD, GRID, Options};
use crate::recipe::Recipe;
use crate::samples::{Positions, rgba};

#[wasm_bindgen]
impl Recipe {
    /// The pixels for an `ImageData`: a colour as it is, regions in their palette, and a number in grey.
    #[wasm_bindgen(unchecked_return_type = "Arrays['uint8']")]
    pub fn picture(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PictureOptions")] options: JsValue,
    ) -> Result<JsValue> {
        let pixels = match self.draw(options)?.pixels {
            Pixels::Colours(colours) => colours,
            Pixels::Heights(heights, _) => heights.into_iter().map(Levels::grey).collect(),
        };
        Ok(rgba(&pixels).into())
    }

    /// The same picture as a PNG file, in which a number is a 16-bit height map.
    #[wasm_bindgen(unchecked_return_type = "Bytes")]
    pub fn png(
        &self,
        #[wasm_bindgen(unchecked_param_type = "PictureOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let Picture { field, grid, supersample, pixels } = self.draw(options)?;
        let provenance = Provenance::new(&self.world, &field, &grid).supersample(supersample);
        Ok(match pixels {
            Pixels::Colours(colours) => encode(&colours, &grid, &provenance.text()),
            Pixels::Heights(heights, levels) => encode(&heights, &grid, &provenance.levels(levels).text()),
        }?)
    }
}

struct Picture {
    field: Field,
    grid: Grid,
    supersample: u32,
    pixels: Pixels,
}

enum Pixels {
    Colours(Vec<[u8; 4]>),
    Heights(Vec<u16>, Levels),
}

impl Recipe {
    fn draw(&self, options: JsValue) -> Result<Picture> {
        let options = Options::new(options, &[FIELD, GRID, &["range", "supersample"]])?;
        let (grid, supersample) =
            (options.flat_framing()?.grid(&self.world)?, options.get("supersample")?.unwrap_or(1));
        let field = self.field(&options)?;
        let field = if field.kind() == FieldKind::Regions { field.palette()? } else { field }
            .supersampled(supersample)?;
        let pixels = if field.kind() == FieldKind::Colour {
            Pixels::Colours(Positions::Grid(grid).samples(&field)?)
        } else {
            let values = Positions::Grid(grid).samples(&field)?;
            let (levels, mut heights) = (levels(&options, &field, &values)?, vec![0; values.len()]);
            levels.quantize(&values, &mut heights);
            Pixels::Heights(heights, levels)
        };
        Ok(Picture { field, grid, supersample, pixels })
    }
}

fn levels(options: &Options, field: &Field, values: &[f64]) -> Result<Levels> {
    let name = field.name();
    let is_auto = options.raw("range") == "auto";
    let given = if is_auto { None } else { options.get::<(f64, f64)>("range")? };
    let declared = field.range().filter(|_| field.kind() == FieldKind::Number && !is_auto);
    let (low, high) = match given.or(declared) {
        Some(range) => range,
        None if !is_auto && !options.raw("offset").is_undefined() => {
            return Err(Thrown::new(format!(
                "`{name}` has no known range, so its tiles would not match; give a `range`"
            )));
        }
        None => (values.iter().filter(|value| value.is_finite()))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
                (low.min(value), high.max(value))
            }),
    };
    Levels::new(low, high)
        .ok_or_else(|| Thrown::new(format!("`{name}` needs a finite `range`, from low to high")))
}

pub(crate) fn encode<T: PngSample>(
    pixels: &[T],
    grid: &Grid,
    text: &[(String, String)],
) -> io::Result<Vec<u8>> {
    let file = SharedFile::default();
    let mut writer = PngWriter::new(file.clone(), [grid.size[0], grid.size[1]], text)?;
    writer.write(pixels)?;
    writer.finish()?;
    Ok(file.0.take())
}

/// Bytes that can be had back from a writer that keeps its output.
#[derive(Clone, Default)]
struct SharedFile(Rc<RefCell<Vec<u8>>>);

impl Write for SharedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
