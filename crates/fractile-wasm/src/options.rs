//! The object of options that each method takes.

use fractile::Framing;
use js_sys::{Object, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};

/// The most samples in one call. Their array and its copy must fit in wasm's 4 GiB.
pub(crate) const MAX_SAMPLES: usize = 1 << 26;

pub(crate) const FIELD: &[&str] = &["field", "time"];
pub(crate) const GRID: &[&str] = &["size", "center", "span", "origin", "step", "offset", "inclusive"];

pub(crate) struct Options(Object);

impl Options {
    /// Refuses a name that is not `known`, since a misspelt option would otherwise change the world in silence.
    pub(crate) fn new(value: JsValue, known: &[&[&str]]) -> Result<Self> {
        let object = if value.is_undefined() { Ok(Object::new()) } else { value.dyn_into::<Object>() };
        let object = object.map_err(|_| Thrown::new("the options must be an object"))?;
        let known = known.concat();
        let mut names = Object::keys(&object).into_iter().filter_map(|name| name.as_string());
        match names.find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                Err(Thrown::new(format!("there is no option `{name}`; there is `{}`", known.join("`, `"))))
            }
            None => Ok(Self(object)),
        }
    }

    pub(crate) fn raw(&self, name: &str) -> JsValue {
        Reflect::get(&self.0, &name.into()).unwrap_or_default()
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        serde_wasm_bindgen::from_value(self.raw(name)).map_err(|error| {
            Thrown::new(format!("the option `{name}`: {}", error.to_string().trim_start_matches("Error: ")))
        })
    }

    pub(crate) fn framing(&self) -> Result<Framing> {
        let size =
            self.axes("size", 1_usize)?.ok_or_else(|| Thrown::new("give a `size`, such as [256, 256]"))?;
        if !(1..=MAX_SAMPLES).contains(&size.into_iter().fold(1, usize::saturating_mul)) {
            return Err(Thrown::new(format!(
                "a `size` holds from 1 to {MAX_SAMPLES} samples; make more in tiles"
            )));
        }
        let mut framing = Framing::new(size);
        (framing.center, framing.span) = (self.axes("center", 0.0)?, self.get("span")?);
        (framing.origin, framing.step) = (self.axes("origin", 0.0)?, self.get("step")?);
        framing.offset = self.axes("offset", 0)?.unwrap_or_default();
        framing.time = self.get("time")?.unwrap_or_default();
        framing.inclusive = self.get("inclusive")?.unwrap_or_default();
        Ok(framing)
    }

    /// The same, for what has no slices.
    pub(crate) fn flat_framing(&self) -> Result<Framing> {
        Some(self.framing()?)
            .filter(|framing| framing.size[2] == 1)
            .ok_or_else(|| Thrown::new("a `size` of three is a volume, which only `render` makes"))
    }

    /// Two or three numbers.
    fn axes<T: DeserializeOwned + Copy>(&self, name: &str, third: T) -> Result<Option<[T; 3]>> {
        match self.get::<Vec<T>>(name)?.as_deref() {
            None => Ok(None),
            Some(&[x, y]) => Ok(Some([x, y, third])),
            Some(&[x, y, z]) => Ok(Some([x, y, z])),
            Some(_) => Err(Thrown::new(format!("the option `{name}` takes two or three numbers"))),
        }
    }
}
