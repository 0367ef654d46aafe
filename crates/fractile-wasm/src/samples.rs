//! Samples as typed arrays.

use fractile::{Field, FieldKind, Grid, Points, Sample};
use js_sys::{BigInt64Array, Float32Array, Float64Array, Uint8ClampedArray};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::options::{FIELD, GRID, MAX_SAMPLES, Options};
use crate::recipe::Recipe;

// What these give depends on an option, which takes overloads, so their types and docs are in types.d.ts.
#[wasm_bindgen]
impl Recipe {
    /// Samples a grid.
    #[wasm_bindgen(skip_typescript)]
    pub fn render(&self, options: JsValue) -> Result<JsValue> {
        let options = Options::new(options, &[FIELD, GRID, &["dtype", "supersample"]])?;
        let field = self.field(&options)?.supersampled(options.get("supersample")?.unwrap_or(1))?;
        Positions::Grid(options.framing()?.grid(&self.world)?).typed_array(&field, &options)
    }

    /// Samples some points.
    #[wasm_bindgen(skip_typescript)]
    pub fn query(&self, points: &JsValue, options: JsValue) -> Result<JsValue> {
        let options = Options::new(options, &[FIELD, &["dtype", "dims", "step"]])?;
        let (coordinates, dims) = (coordinates(points)?, options.get("dims")?.unwrap_or(2));
        if !(2..=3).contains(&dims) || !coordinates.len().is_multiple_of(dims) {
            return Err(Thrown::new("each point takes two numbers, or three with `dims: 3`"));
        }
        let axis = |axis: usize| coordinates.iter().skip(axis).step_by(dims).copied().collect();
        let axes: Vec<Vec<f64>> = (0..dims).map(axis).collect();
        let points = Points::new(&axes[0], &axes[1])
            .time(options.get("time")?.unwrap_or(0.0))
            .pixel(options.get("step")?.unwrap_or(0.0));
        Positions::Points(axes.get(2).map_or(points, |z| points.z(z)))
            .typed_array(&self.field(&options)?, &options)
    }
}

fn coordinates(points: &JsValue) -> Result<Vec<f64>> {
    let is_flat = points.is_instance_of::<Float64Array>()
        || points.is_instance_of::<Float32Array>()
        || points.is_instance_of::<js_sys::Int32Array>()
        || points
            .dyn_ref::<js_sys::Array>()
            .is_some_and(|list| list.iter().all(|item| item.as_f64().is_some()));
    if !is_flat {
        return Err(Thrown::new("the points must be one flat array of numbers: [x0, y0, x1, y1, ...]"));
    }
    let coordinates = Float64Array::new(points);
    if coordinates.length() as usize > MAX_SAMPLES {
        return Err(Thrown::new(format!("one call takes at most {MAX_SAMPLES} coordinates")));
    }
    Ok(coordinates.to_vec())
}

#[derive(Clone, Copy)]
enum Positions<'p> {
    Grid(Grid),
    Points(Points<'p>),
}

impl Positions<'_> {
    fn samples<T: Sample>(self, field: &Field) -> Result<Vec<T>> {
        let mut out = Vec::new();
        match self {
            Self::Grid(grid) => {
                out.resize(grid.len(), T::default());
                field.grid(&grid, &mut out)?;
            }
            Self::Points(points) => {
                out.resize(points.len(), T::default());
                field.batch(points, &mut out)?;
            }
        }
        Ok(out)
    }

    fn typed_array(self, field: &Field, options: &Options) -> Result<JsValue> {
        let dtypes = match field.kind() {
            FieldKind::Colour => ["uint8", "float32"],
            FieldKind::Id | FieldKind::Regions => ["int64", "float64"],
            _ => ["float32", "float64"],
        };
        Ok(match options.get::<String>("dtype")?.as_deref().unwrap_or(dtypes[0]) {
            other if !dtypes.contains(&other) => {
                let (name, [usual, also]) = (field.to_string(), dtypes);
                return Err(Thrown::new(format!("`{name}` gives {usual} or {also}, not {other}")));
            }
            "uint8" => rgba(&self.samples(field)?).into(),
            "int64" => BigInt64Array::from(&*self.samples::<i64>(field)?).into(),
            "float64" => Float64Array::from(&*self.samples::<f64>(field)?).into(),
            _ if field.kind() == FieldKind::Colour => {
                Float32Array::from(self.samples::<[f32; 4]>(field)?.as_flattened()).into()
            }
            _ => Float32Array::from(&*self.samples::<f32>(field)?).into(),
        })
    }
}

pub(crate) fn rgba(pixels: &[[u8; 4]]) -> Uint8ClampedArray {
    pixels.as_flattened().into()
}
