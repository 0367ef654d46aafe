//! What is thrown.

use std::io;

use serde_json::json;
use wasm_bindgen::prelude::*;

pub(crate) type Result<T> = std::result::Result<T, Thrown>;

/// A JavaScript `Error`.
#[derive(Debug)]
pub struct Thrown(js_sys::Error);

impl Thrown {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self(js_sys::Error::new(message.as_ref()))
    }

    /// A `RecipeError` if the mistake has a place in `text`.
    pub(crate) fn in_text(error: fractile::Error, text: &str) -> Self {
        let thrown = Self::new(error.to_string());
        if let fractile::Error::Recipe(diagnostic) = error {
            let utf16 = |byte: usize| text.get(..byte).unwrap_or(text).encode_utf16().count();
            let place = json!({
                "name": "RecipeError",
                "summary": diagnostic.summary(),
                "help": diagnostic.help(),
                "line": diagnostic.line(),
                "column": diagnostic.column(),
                "from": utf16(diagnostic.span().start),
                "to": utf16(diagnostic.span().end),
            });
            js_sys::Object::assign(
                thrown.0.unchecked_ref::<js_sys::Object>(),
                crate::plain(&place).unchecked_ref::<js_sys::Object>(),
            );
        }
        thrown
    }
}

impl From<fractile::Error> for Thrown {
    fn from(error: fractile::Error) -> Self {
        match error {
            fractile::Error::NeedsPixel(_) => Self::new(format!("{error}: add the option `step`")),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<io::Error> for Thrown {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0.into()
    }
}
