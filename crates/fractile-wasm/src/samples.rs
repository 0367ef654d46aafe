//! Samples as typed arrays.

use fractile::engine::{Dtype, Positions};
use fractile::{Field, FieldKind, Points};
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
        typed_array(Positions::Grid(options.framing()?.grid(&self.world)?), &field, &options)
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
        let points = axes.get(2).map_or(points, |z| points.z(z));
        typed_array(Positions::Points(points), &self.field(&options)?, &options)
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

/// The samples of `field`, in the type of array that the option `dtype` asks for.
fn typed_array(positions: Positions<'_>, field: &Field, options: &Options) -> Result<JsValue> {
    let offered = field.kind().dtypes();
    let dtype = match options.get::<String>("dtype")? {
        None => offered[0],
        Some(asked) => offered.into_iter().find(|dtype| dtype.name() == asked).ok_or_else(|| {
            let [usual, other] = offered.map(Dtype::name);
            Thrown::new(format!("`{field}` gives {usual} or {other}, not {asked}"))
        })?,
    };
    Ok(match dtype {
        Dtype::Uint8 => rgba(&positions.samples(field)?).into(),
        Dtype::Int64 => BigInt64Array::from(&*positions.samples::<i64>(field)?).into(),
        Dtype::Float64 => Float64Array::from(&*positions.samples::<f64>(field)?).into(),
        Dtype::Float32 if field.kind() == FieldKind::Colour => {
            Float32Array::from(positions.samples::<[f32; 4]>(field)?.as_flattened()).into()
        }
        Dtype::Float32 => Float32Array::from(&*positions.samples::<f32>(field)?).into(),
    })
}

pub(crate) fn rgba(pixels: &[[u8; 4]]) -> Uint8ClampedArray {
    pixels.as_flattened().into()
}
